//! Looking at what Streamline is recording. This only reads, and never connects to gatord.

use std::time::Duration;

use serde::Serialize;
use tokio::time::{Instant, sleep};

use super::{Engine, Handset};
use crate::{
    Result,
    android::gatord::RecordingState,
    checks::{
        Case, Check, CheckId, Evaluation, Facts, QUICKLY, Request, Step, Topic,
        recording::{self, GATORD},
        screen::SCREEN,
        topics_of,
    },
};

#[derive(Debug, Clone, Default, PartialEq, Serialize)]
pub struct RecordingReport {
    pub state: RecordingState,
    pub checks: Vec<Check>,
}

impl RecordingReport {
    /// `None` until gatord has been looked for. A check that is still unread is left out.
    pub(crate) fn of(case: Case) -> Option<Self> {
        case.facts.get(&GATORD)?;
        let mut checks = Evaluation::of_recording(case).checks;
        checks.extend(
            CheckId::Screen
                .evaluate(case)
                .filter(|_| recording::is_on(case.facts)),
        );
        Some(Self {
            state: recording::state(case.facts).unwrap_or_default(),
            checks,
        })
    }
}

/// What takes many commands is read this seldom.
const THOROUGHLY_EVERY: Duration = Duration::from_secs(5);

/// Looks at one handset, once or again and again.
pub struct Onlooker<'a> {
    engine: &'a Engine,
    handset: &'a Handset,
    request: &'a Request,
    facts: Facts,
    thorough_at: Option<Instant>,
}

impl Engine {
    pub fn onlooker<'a>(&'a self, handset: &'a Handset, request: &'a Request) -> Onlooker<'a> {
        Onlooker {
            engine: self,
            handset,
            request,
            facts: Facts::default(),
            thorough_at: None,
        }
    }
}

impl Onlooker<'_> {
    pub async fn look(&mut self) -> Result<RecordingReport> {
        let Self {
            engine,
            handset,
            request,
            facts,
            thorough_at,
        } = self;
        handset.device()?;
        engine
            .read_into(facts, handset, vec![Topic(&GATORD)], request)
            .await;
        facts.required(&GATORD)?;
        thorough_at.take_if(|at| !recording::is_on(facts) || at.elapsed() >= THOROUGHLY_EVERY);
        if recording::is_on(facts) && thorough_at.is_none() {
            let mut topics = topics_of(Step::Capture, request, facts);
            topics.retain(|topic| *topic != Topic(&GATORD));
            topics.push(Topic(&SCREEN));
            Box::pin(engine.refresh(facts, handset, topics, request)).await;
            *thorough_at = Some(Instant::now());
        }
        Ok(RecordingReport::of(Case {
            row: handset.row(),
            facts,
            request,
        })
        .unwrap_or_default())
    }

    /// Looks each second, until a finding differs from `last`.
    pub async fn change_from(&mut self, last: &RecordingReport) -> Result<RecordingReport> {
        loop {
            sleep(QUICKLY).await;
            let now = self.look().await?;
            if !now
                .checks
                .iter()
                .map(|it| &it.finding)
                .eq(last.checks.iter().map(|it| &it.finding))
            {
                return Ok(now);
            }
        }
    }
}
