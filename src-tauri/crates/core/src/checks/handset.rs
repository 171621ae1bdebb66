//! All of one handset's checks, and which of them a request calls for.

use nxready_adb::{DeviceRow, DeviceState};
use strum::IntoEnumIterator;

use super::{
    Check, CheckId, Facts, Request, Status, Verdict, connection, graphics, layers, perfetto,
    requirements, statistics, system, workload,
};
use crate::{host::HostSystem, mali::Goal};

/// A handset's checks in the wizard's order.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Evaluation {
    pub checks: Vec<Check>,
    /// The checks whose facts have not been read yet.
    pub pending: Vec<CheckId>,
}

impl Evaluation {
    /// `None` while a check that is still to be read could change it.
    pub fn verdict(&self) -> Option<Verdict> {
        Some(Verdict::of(&self.checks))
            .filter(|verdict| self.pending.is_empty() || *verdict == Verdict::Blocked)
    }
}

pub fn evaluate(
    row: &DeviceRow,
    facts: &Facts,
    request: &Request,
    system: HostSystem,
) -> Evaluation {
    let connection = connection::connection(row, facts.identity.as_ref(), system);
    let is_reachable = row.state == DeviceState::Device && connection.status == Status::Pass;
    let mut evaluation = Evaluation {
        checks: vec![connection],
        pending: Vec::new(),
    };
    let has_team = request.requirements.is_some() || request.requirements_error.is_some();
    let is_due =
        |id: &CheckId| *id > CheckId::Connection && (has_team || *id != CheckId::Requirements);
    for id in CheckId::iter().filter(is_due) {
        let check = match is_reachable {
            true => one(id, facts, request),
            false => Some(id.skip("This needs a working connection to the handset.")),
        };
        match (check, facts.failed_fixes.get(&id)) {
            // Any other check shows by itself that the trouble is over, but this one goes by the brand.
            (Some(check), Some(failure))
                if check.status == Status::Todo
                    || check.status != Status::Skip && id == CheckId::Permissions =>
            {
                evaluation.checks.push(failure.clone());
            }
            (Some(check), _) => evaluation.checks.push(check),
            (None, _) => evaluation.pending.push(id),
        }
    }
    if evaluation.verdict() == Some(Verdict::Blocked) {
        // Their usual remedy is to prepare, which changes nothing on a blocked handset.
        for check in evaluation
            .checks
            .iter_mut()
            .filter(|check| check.status == Status::Todo)
        {
            check.remedy = Some(
                "Leave this for now: it makes no difference while another check fails.".into(),
            );
        }
    }
    evaluation
}

/// Whether the handset is blocked by more than a refusal, which may always be tried again.
pub fn is_beyond_preparing(row: &DeviceRow, facts: &Facts, request: &Request) -> bool {
    let untried = Facts {
        failed_fixes: Default::default(),
        ..facts.clone()
    };
    evaluate(row, &untried, request, HostSystem::CURRENT).verdict() == Some(Verdict::Blocked)
}

fn one(id: CheckId, facts: &Facts, request: &Request) -> Option<Check> {
    let goal = request.goal;
    Some(match (id, &request.app) {
        (CheckId::Android, _) => system::android(facts.identity.as_ref()?, goal),
        (CheckId::Permissions, _) => {
            system::permissions(facts.identity.as_ref()?, facts.are_settings_writable)
        }
        (CheckId::Perfetto, _) if !goal.needs_perfetto() => {
            id.skip("Hardware counters don't need Perfetto.")
        }
        (CheckId::Perfetto, _) => perfetto::perfetto(facts.traced.as_ref()?, facts.identity()),
        (CheckId::Gpu, _) => graphics::gpu(facts.gpu.as_ref()?, goal),
        (CheckId::Driver, _) => graphics::driver(facts.gpu.as_ref()?, goal),
        (CheckId::App | CheckId::Activity | CheckId::Screen, None) => id.skip("No app is chosen."),
        (CheckId::App, Some(target)) => workload::app(facts.workload.as_ref()?, target),
        (CheckId::Activity, Some(target)) => workload::activity(facts.workload.as_ref()?, target),
        (CheckId::Screen, Some(_)) => workload::screen(facts.screen.as_ref()?),
        (CheckId::Statistics, _) if goal != Goal::Nx => id.skip(format!(
            "The statistics mode has no bearing on {}.",
            goal.title()
        )),
        (CheckId::Statistics, _) => statistics::statistics(facts.statistics.as_ref()?),
        (CheckId::Layers, _) => layers::layers(facts.layers.as_ref()?),
        (CheckId::Requirements, app) => match &request.requirements_error {
            Some(error) => id.unknown(&error.message, &error.remedy),
            None => {
                requirements::requirements(request.requirements.as_ref()?, facts, app.as_ref())?
            }
        },
        (CheckId::Streamline | CheckId::Adb | CheckId::Connection, _) => {
            return None;
        }
    })
}
