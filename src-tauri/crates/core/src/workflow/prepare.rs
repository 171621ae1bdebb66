//! Preparing a handset: all of a plan's writes, or none.

use super::{
    ChangesReport, Engine, Handset, HandsetReport, LaunchReport, Plan, Topic, Wishes,
    plan::check_of,
};
use crate::{
    Error, ErrorKind, Result,
    android::{Device, Evidence},
    checks::{Check, Facts, Request, Verdict},
    journal::{Applied, Change, Session, Setting},
};

#[derive(Debug, Clone, PartialEq)]
pub struct Prepared {
    /// The state afterwards.
    pub report: HandsetReport,
    /// This run's writes that stand, for [`Engine::set_back`].
    pub applied: Vec<Applied>,
    attempt: Attempt,
}

impl Prepared {
    /// The outcome alone, in which a blocked handset is an error.
    pub fn into_attempt(self) -> Attempt {
        let blocked = self
            .report
            .first_reason()
            .and_then(|check| check.require().err());
        Attempt {
            error: self.report.error.or(blocked),
            ..self.attempt
        }
    }

    /// Whether a capture may follow. Our own ignorance does not stop it.
    pub fn may_go_on(&self) -> bool {
        self.report.error.is_none() && self.report.verdict != Verdict::Blocked
    }

    pub fn exit_code(&self) -> u8 {
        match self.report.exit_code() {
            // Only a dry run leaves work to do.
            code if code == Verdict::Preparable.exit_code() => 0,
            code => code,
        }
    }
}

/// How carrying out a plan went.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Attempt {
    /// Empty after a failure, unless the handset went out of reach and they could not be undone.
    pub applied: Vec<Applied>,
    /// The earlier writes of a run that failed.
    pub undone: Vec<Change>,
    pub error: Option<Error>,
    pub warnings: Vec<String>,
    pub evidence: Vec<Evidence>,
    failed_check: Option<Check>,
    are_settings_writable: bool,
}

impl Attempt {
    /// Adds what the attempt showed of the handset.
    pub fn teach(&self, facts: &mut Facts) {
        facts.are_settings_writable |= self.are_settings_writable;
        if let Some(check) = &self.failed_check {
            facts
                .failed_fixes
                .insert(check.id, check.clone().with_evidence(&self.evidence));
        }
    }
}

impl Engine {
    /// Changes nothing on a blocked handset, and goes ahead on an unknown one.
    pub async fn prepare(
        &self,
        handset: &Handset,
        request: &Request,
        wishes: Wishes,
        is_dry_run: bool,
    ) -> Prepared {
        self.prepare_knowing(handset, request, wishes, Facts::default(), is_dry_run)
            .await
    }

    /// [`Self::prepare`] for a caller that has read the costly facts before.
    pub async fn prepare_knowing(
        &self,
        handset: &Handset,
        request: &Request,
        wishes: Wishes,
        facts: Facts,
        is_dry_run: bool,
    ) -> Prepared {
        let mut inspection = self.inspect(handset, request, facts).await;
        if wishes.keep_awake && handset.known_identity().is_some() {
            self.read_into(
                &mut inspection.facts,
                handset,
                &[Topic::ScreenTimeout],
                request,
            )
            .await;
        }
        let mut report = inspection.report(handset, request);
        let plan = match (handset.identity().await, report.damage.first()) {
            (_, Some(damage)) => Err(damage.to_error()),
            _ if report.verdict == Verdict::Blocked => Ok(Plan::default()),
            (Err(error), _) => Err(error),
            (Ok(_), None) => Plan::new(wishes, &inspection.facts),
        };
        let plan = match plan {
            Ok(plan) if !plan.is_empty() && !is_dry_run => plan,
            unapplied => {
                report
                    .changes
                    .splice(..0, unapplied.iter().flat_map(Plan::changes));
                report.error = unapplied.err();
                return Prepared {
                    report,
                    applied: Vec::new(),
                    attempt: Attempt::default(),
                };
            }
        };

        let attempt = self.apply(handset, &plan).await;
        let mut topics = Topic::needed_for(request);
        topics.retain(|topic| matches!(topic, Topic::Traced | Topic::Statistics | Topic::Layers));
        self.refresh(&mut inspection, handset, &topics, request)
            .await;
        attempt.teach(&mut inspection.facts);

        let mut report = inspection.report(handset, request);
        report.changes.splice(
            ..0,
            attempt
                .undone
                .clone()
                .into_iter()
                .filter(|change| !change.outcome.is_open()),
        );
        report.warnings.extend(attempt.warnings.clone());
        report.error = attempt.error.clone().or_else(|| came_undone(&report));
        Prepared {
            report,
            applied: attempt.applied.clone(),
            attempt,
        }
    }

    /// Restarts the app if a capture may follow. An app that dies becomes the report's error.
    pub async fn relaunch(
        &self,
        handset: &Handset,
        request: &Request,
        prepared: &mut Prepared,
    ) -> Option<LaunchReport> {
        let app = request.app.as_ref().filter(|_| prepared.may_go_on())?;
        let launched = self.launch(handset, app, &[]).await;
        prepared.report.error = launched
            .as_ref()
            .map_or_else(|error| Some(error.clone()), LaunchReport::error);
        launched.ok()
    }

    /// Fulfils single wishes, whatever the verdict. Of `facts`, those that can change are read anew.
    pub async fn fulfil(&self, handset: &Handset, wishes: Wishes, mut facts: Facts) -> Attempt {
        self.read_into(&mut facts, handset, &wishes.topics(), &Request::default())
            .await;
        match Plan::new(wishes, &facts) {
            Ok(plan) => self.apply(handset, &plan).await,
            Err(error) => Attempt {
                error: Some(error),
                ..Attempt::default()
            },
        }
    }

    /// Makes a plan's writes through the journal. If one fails, the earlier ones are undone.
    pub async fn apply(&self, handset: &Handset, plan: &Plan) -> Attempt {
        let mut attempt = Attempt::default();
        attempt.error = match handset.device().map(Device::recorded) {
            Ok(device) => {
                let result = self.apply_on(&device, handset, plan, &mut attempt).await;
                attempt.evidence = device.take_evidence();
                result.err()
            }
            Err(error) => Some(error),
        };
        attempt
    }

    async fn apply_on(
        &self,
        device: &Device,
        handset: &Handset,
        plan: &Plan,
        attempt: &mut Attempt,
    ) -> Result<()> {
        let mut session = self
            .journals()
            .open(device, handset.identity().await?)
            .await?;
        session.refuse_if_damaged()?;
        let result = write_all(&mut session, plan, attempt).await;
        attempt.warnings.extend(session.take_warnings());
        attempt.are_settings_writable =
            session.are_settings_writable() && attempt.failed_check.is_none();

        if let Err(error) = &result
            && !attempt.applied.is_empty()
        {
            // A silent handset gets one try. What stays is in the journal, for a later restore.
            match session.set_back(&attempt.applied).await {
                Ok(undone) => (attempt.undone, attempt.applied) = (undone, Vec::new()),
                Err(second) if second == *error => {}
                Err(second) => log::warn!("The undo failed as well: {second}"),
            }
            if !attempt.applied.is_empty()
                || attempt.undone.iter().any(|change| change.outcome.is_open())
            {
                attempt.warnings.push("Some of this run's changes could not be undone. Restore the handset (`nxready restore`).".into());
            }
        }
        result
    }

    /// Rule 10: gives back what `applied` found, even if the handset has reconnected since.
    pub async fn set_back(&self, handset: &Handset, applied: &[Applied]) -> ChangesReport {
        let mut report = ChangesReport::of(handset);
        let set_back = async {
            let handset = self.find_again(handset, applied).await?;
            let mut session = self
                .journals()
                .open(handset.device()?, handset.identity().await?)
                .await?;
            session.set_back(applied).await
        };
        if !applied.is_empty() {
            match set_back.await {
                Ok(changes) => report.changes = changes,
                Err(error) => {
                    report.changes = applied.iter().rev().map(Applied::to_change).collect();
                    report.error = Some(error);
                }
            }
        }
        report
    }
}

async fn write_all(session: &mut Session<'_>, plan: &Plan, attempt: &mut Attempt) -> Result<()> {
    for write in &plan.writes {
        let is_probe = write.setting == Setting::WriteProbe;
        // Another writer may have settled it while we waited for the lock.
        if is_probe && session.are_settings_writable() {
            continue;
        }
        match session.set(write.setting, write.to.clone()).await {
            Ok(Some(probe)) if is_probe => drop(session.set_back(&[probe]).await?),
            Ok(applied) => attempt.applied.extend(applied),
            Err(error) => {
                attempt.applied.extend(session.take_write_in_doubt());
                if error.kind == ErrorKind::Refused {
                    attempt.failed_check = Some(check_of(write.setting).from_error(&error));
                }
                return Err(error);
            }
        }
    }
    Ok(())
}

/// Every write read back, yet a check is still to do: something else is writing too.
fn came_undone(report: &HandsetReport) -> Option<Error> {
    let check = report
        .first_reason()
        .filter(|_| report.verdict == Verdict::Preparable)?;
    Some(Error::new(
        ErrorKind::Refused,
        format!("The handset did not stay prepared. {}", check.finding),
        "Make sure that nobody else is changing or restoring it, then prepare it again.",
    ))
}
