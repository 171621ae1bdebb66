//! Preparing a handset: all of a plan's writes, or none.

use super::{ChangesReport, Engine, Handset, HandsetReport, Plan, Topic, Wishes, plan::check_of};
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
}

impl Prepared {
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
pub struct Applying {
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

impl Applying {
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
        let mut inspection = self.inspect(handset, request).await;
        if wishes.keep_awake
            && handset.known_identity().is_some()
            && let Some(fact) = self.read(handset, Topic::ScreenTimeout, request).await
        {
            fact.store(&mut inspection.facts);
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
                };
            }
        };

        let applying = self.apply(handset, &plan).await;
        let mut topics = Topic::needed_for(request);
        topics.retain(|topic| matches!(topic, Topic::Traced | Topic::Statistics | Topic::Layers));
        self.refresh(&mut inspection, handset, &topics, request)
            .await;
        applying.teach(&mut inspection.facts);

        let mut report = inspection.report(handset, request);
        report.changes.splice(
            ..0,
            applying
                .undone
                .into_iter()
                .filter(|change| !change.outcome.is_open()),
        );
        report.warnings.extend(applying.warnings);
        report.error = applying.error.or_else(|| came_undone(&report));
        Prepared {
            report,
            applied: applying.applied,
        }
    }

    /// Makes a plan's writes through the journal. If one fails, the earlier ones are undone.
    pub async fn apply(&self, handset: &Handset, plan: &Plan) -> Applying {
        let mut applying = Applying::default();
        applying.error = match handset.device().map(Device::recorded) {
            Ok(device) => {
                let result = self.apply_on(&device, handset, plan, &mut applying).await;
                applying.evidence = device.take_evidence();
                result.err()
            }
            Err(error) => Some(error),
        };
        applying
    }

    async fn apply_on(
        &self,
        device: &Device,
        handset: &Handset,
        plan: &Plan,
        applying: &mut Applying,
    ) -> Result<()> {
        let mut session = self
            .journals()
            .open(device, handset.identity().await?)
            .await?;
        applying.warnings.extend(session.warning());
        session.refuse_if_damaged()?;
        let result = write_all(&mut session, plan, applying).await;
        applying.are_settings_writable =
            session.are_settings_writable() && applying.failed_check.is_none();

        if let Err(error) = &result
            && !applying.applied.is_empty()
        {
            // A silent handset gets one try. What stays is in the journal, for a later restore.
            match session.set_back(&applying.applied).await {
                Ok(undone) => (applying.undone, applying.applied) = (undone, Vec::new()),
                Err(second) if second == *error => {}
                Err(second) => log::warn!("The undo failed as well: {second}"),
            }
            if !applying.applied.is_empty()
                || applying
                    .undone
                    .iter()
                    .any(|change| change.outcome.is_open())
            {
                applying.warnings.push("Some of this run's changes could not be undone. Restore the handset (`nxready restore`).".into());
            }
        }
        result
    }

    /// Rule 10: gives back what `applied` found, even if the handset has reconnected since.
    pub async fn set_back(&self, handset: &Handset, applied: &[Applied]) -> ChangesReport {
        let mut report = ChangesReport::of(handset);
        let set_back = async {
            let handset = self.find_again(handset).await?;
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

async fn write_all(session: &mut Session<'_>, plan: &Plan, applying: &mut Applying) -> Result<()> {
    for write in &plan.writes {
        let is_probe = write.setting == Setting::WriteProbe;
        // Another writer may have settled it while we waited for the lock.
        if is_probe && session.are_settings_writable() {
            continue;
        }
        match session.set(write.setting, write.to.clone()).await {
            Ok(Some(probe)) if is_probe => drop(session.set_back(&[probe]).await?),
            Ok(applied) => applying.applied.extend(applied),
            Err(error) => {
                if error.kind == ErrorKind::Refused {
                    applying.failed_check = Some(check_of(write.setting).from_error(&error));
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
