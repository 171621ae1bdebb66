//! From checks to the status of each of the wizard's steps. Pure.

use super::{Chosen, Step, StepStatus, StepView, state::State};
use crate::{
    checks::{Check, CheckId, Evaluation, Status, Verdict, connection},
    host::HostSystem,
    journal::Outcome,
    mali::Goal,
};

impl Step {
    const ALL: [Self; 8] = [
        Self::Streamline,
        Self::Connect,
        Self::Perfetto,
        Self::Gpu,
        Self::Workload,
        Self::Statistics,
        Self::Capture,
        Self::Restore,
    ];

    pub(super) fn of(id: CheckId) -> Self {
        use CheckId::*;
        match id {
            Streamline => Self::Streamline,
            Adb | Connection | Android | Permissions | Requirements => Self::Connect,
            Perfetto => Self::Perfetto,
            Gpu | Driver => Self::Gpu,
            App | Activity | Screen => Self::Workload,
            Statistics | Layers => Self::Statistics,
        }
    }
}

impl From<Status> for StepStatus {
    fn from(status: Status) -> Self {
        match status {
            Status::Skip => Self::Skip,
            Status::Pass => Self::Pass,
            Status::Warn => Self::Warn,
            Status::Todo => Self::Todo,
            Status::Unknown => Self::Unknown,
            Status::Fail => Self::Fail,
        }
    }
}

/// `handset` is the chosen handset's checks, if it is connected.
pub(super) fn steps(
    state: &State,
    chosen: Option<&Chosen>,
    handset: Option<Evaluation>,
) -> Vec<StepView> {
    let Evaluation { checks, pending } = with_host(state, chosen, handset);
    let is_reachable = checks
        .iter()
        .any(|check| check.id == CheckId::Connection && check.status == Status::Pass);
    let view = |step: Step| {
        let mut checks: Vec<Check> = checks
            .iter()
            .filter(|check| Step::of(check.id) == step)
            .cloned()
            .collect();
        if !is_reachable {
            checks.retain(|check| check.status != Status::Skip);
        }
        let worst = checks
            .iter()
            .map(|check| check.status)
            .max()
            .unwrap_or(Status::Skip);
        let status = match (step, chosen.filter(|_| is_reachable)) {
            _ if worst != Status::Fail && pending.iter().any(|id| Step::of(*id) == step) => {
                StepStatus::Checking
            }
            (Step::Streamline | Step::Connect, _) => worst.into(),
            (_, None) => StepStatus::Waiting,
            (Step::Workload, Some(chosen)) => worst.max(workload(state, chosen)).into(),
            // Only the layers were checked, and "NX statistics: passed" would say more than that.
            (Step::Statistics, _)
                if state.preferences.goal != Goal::Nx && worst == Status::Pass =>
            {
                StepStatus::Skip
            }
            (Step::Capture, Some(chosen)) => capture(state, chosen),
            (Step::Restore, Some(chosen)) => restore(chosen),
            (_, Some(_)) => worst.into(),
        };
        StepView {
            step,
            status,
            checks,
        }
    };
    Step::ALL.map(view).into()
}

fn with_host(state: &State, chosen: Option<&Chosen>, handset: Option<Evaluation>) -> Evaluation {
    let checks = state.host_checks();
    let mut pending = vec![CheckId::Streamline, CheckId::Adb];
    pending.retain(|id| checks.iter().all(|check| check.id != *id));
    let mut all = Evaluation { checks, pending };
    match handset {
        Some(handset) => {
            all.checks.extend(handset.checks);
            all.pending.extend(handset.pending);
        }
        None if state.server.check.is_some() && state.server.trouble.is_none() => {
            all.checks.push(nothing_chosen(state, chosen))
        }
        None => {}
    }
    all
}

fn nothing_chosen(state: &State, away: Option<&Chosen>) -> Check {
    let id = CheckId::Connection;
    let none = connection::no_handset(HostSystem::CURRENT);
    match (away, state.handsets().count()) {
        (Some(away), 0) => id.todo(
            format!("{} is not connected.", away.name),
            "Plug it in again and unlock it, and it is picked up by itself.",
        ),
        (Some(away), _) => id.todo(
            format!("{} is not connected.", away.name),
            "Plug it in again, or choose another handset.",
        ),
        (None, 0) => id.todo(none.message, none.remedy),
        (None, count) => id.todo(
            format!("{count} handsets are connected."),
            "Choose the one to work with.",
        ),
    }
}

/// Only the user can say that the ML workload really runs.
fn workload(state: &State, chosen: &Chosen) -> Status {
    match &chosen.workload.last_launch {
        Some(launch) if !launch.running => Status::Fail,
        _ if state.preferences.package.is_none() || !state.preferences.workload_runs => {
            Status::Todo
        }
        _ if chosen.workload.has_new_build => Status::Warn,
        _ => Status::Pass,
    }
}

fn capture(state: &State, chosen: &Chosen) -> StepStatus {
    match chosen.verdict {
        None => StepStatus::Checking,
        Some(Verdict::Blocked | Verdict::Preparable) => StepStatus::Waiting,
        Some(_) if state.preferences.package.is_none() => StepStatus::Waiting,
        Some(_) if workload(state, chosen) == Status::Fail => StepStatus::Waiting,
        Some(Verdict::Unknown) => StepStatus::Unknown,
        Some(Verdict::Ready) => StepStatus::Pass,
    }
}

fn restore(chosen: &Chosen) -> StepStatus {
    match &chosen.journal {
        None if chosen.journal_error.is_some() => StepStatus::Unknown,
        None => StepStatus::Checking,
        Some(journal) if !journal.damage.is_empty() => StepStatus::Fail,
        Some(journal)
            if journal
                .changes
                .iter()
                .any(|change| change.outcome == Outcome::Conflict) =>
        {
            StepStatus::Warn
        }
        Some(_) if chosen.open_changes > 0 => StepStatus::Todo,
        Some(_) if chosen.last_restore.is_some() => StepStatus::Pass,
        Some(_) => StepStatus::Skip,
    }
}
