//! Picking a free handset for a job, so that no two jobs get the same one.

use futures_util::future::join_all;

use super::{Engine, Handset, HandsetReport};
use crate::{
    Action, Error, ErrorKind, Result,
    android::processes,
    checks::{Request, Verdict},
    journal::{Applied, Setting, Term},
    remedy, text,
};

/// A change in the handset's journal, made under its lock while the journal was empty. Like any
/// other, it keeps the handset from the next job until it is set back or restored.
pub struct Claim {
    pub handset: Handset,
    /// Empty for a job that only looks.
    applied: Vec<Applied>,
}

impl Engine {
    /// The first of `handsets` that meets `request`, has no open change, and is in no capture.
    pub async fn claim_any(
        &self,
        handsets: Vec<Handset>,
        request: &Request,
        only_looks: bool,
    ) -> Result<Claim> {
        let judged = join_all(
            handsets
                .iter()
                .map(|it| Box::pin(self.why_unfit(it, request))),
        )
        .await;
        let mut reasons = Vec::new();
        for (handset, why_not) in handsets.into_iter().zip(judged) {
            let applied = match why_not {
                Some(why) => Err(why),
                None if only_looks => Ok(Vec::new()),
                None => Box::pin(self.claim(&handset))
                    .await
                    .map_err(|error| error.message),
            };
            match applied {
                Ok(applied) => return Ok(Claim { handset, applied }),
                Err(why) => reasons.push(format!("{}: {}", handset.id, why.trim_end_matches('.'))),
            }
        }
        let reasons = if reasons.is_empty() {
            "None is connected".into()
        } else {
            text::shorten(&reasons.join("; "), 2000).into_owned()
        };
        Err(Error::new(
            ErrorKind::NoHandset,
            format!("No free device meets the requirements. {reasons}."),
            remedy![
                "Try again when another job has ended. If one was killed, restore what it left",
                Action::RestoreAll,
                "."
            ],
        ))
    }

    pub async fn release(&self, claim: Claim) -> Result<()> {
        self.set_back(&claim.handset, &claim.applied)
            .await
            .error
            .map_or(Ok(()), Err)
    }

    /// For a job whose changes stay: they hold the handset, and the claim stays only if there are none.
    pub async fn hand_over(&self, claim: Claim, report: &mut HandsetReport) {
        let is_other = |name: &String| *name != Setting::Claim.name();
        if report
            .changes
            .iter()
            .any(|it| it.outcome.is_open() && is_other(&it.name))
            || report.error.is_some()
        {
            match self.release(claim).await {
                Ok(()) => report.changes.retain(|it| is_other(&it.name)),
                Err(error) => report.warnings.push(error.into_remedy()),
            }
        }
    }

    async fn why_unfit(&self, handset: &Handset, request: &Request) -> Option<String> {
        let report = self.check(handset, request).await;
        if report.verdict > Verdict::Preparable {
            return report.first_reason().map(|check| check.finding.clone());
        }
        match processes::of_gatord(handset.device().ok()?).await {
            _ if report.changes.iter().any(|it| it.outcome.is_open())
                || !report.damage.is_empty() =>
            {
                Some(IN_USE.into())
            }
            Ok(gatord) => (!gatord.is_empty()).then(|| "Streamline is using it".into()),
            Err(error) => Some(error.message),
        }
    }

    async fn claim(&self, handset: &Handset) -> Result<Vec<Applied>> {
        let mut session = self
            .journals()
            .open(handset.device()?, handset.identity().await?)
            .await?;
        let in_use = || Error::new(ErrorKind::Busy, IN_USE, "");
        if !self.view_journal(handset).await?.open_changes().is_empty() {
            return Err(in_use());
        }
        // No two are alike, so it is written even where a wiped journal has left an old one.
        let mark = format!("{:08x}", fastrand::u32(..));
        let applied = session
            .set(Setting::Claim, Some(mark), Term::UntilRestored)
            .await?;
        Ok(vec![applied.ok_or_else(in_use)?])
    }
}

const IN_USE: &str = "It has open changes";
