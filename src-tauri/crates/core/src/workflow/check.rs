//! Checking a handset. This never writes to it.

use schemars::JsonSchema;
use serde::Serialize;
use ts_rs::TS;

use super::{Engine, Handset, Topic};
use crate::{
    Error, ErrorKind, Result,
    android::{Component, Reading},
    checks::{self, Check, CheckId, Facts, Request, Verdict, graphics::GpuSummary},
    host::HostSystem,
    journal::{Change, Damage, JournalView, Stamp},
};

#[derive(Debug, Clone, PartialEq, Serialize, TS, JsonSchema)]
pub struct HandsetReport {
    pub id: String,
    pub serial: String,
    /// adb's word, or `absent` for a handset of the roster that adb doesn't list.
    pub state: String,
    /// The handset's own serial number, which is the same by every route.
    pub serial_number: Option<String>,
    /// What the team's roster calls it.
    pub name: Option<String>,
    pub model: Option<String>,
    /// As the handset names its version.
    pub android: Option<String>,
    pub verdict: Verdict,
    pub checks: Vec<Check>,
    #[serde(flatten)]
    pub graphics: GpuSummary,
    pub activity: Option<Component>,
    /// The journal's changes, newest first.
    pub changes: Vec<Change>,
    /// Who opened the journal, and when.
    pub opened: Option<Stamp>,
    pub damage: Vec<Damage>,
    pub warnings: Vec<String>,
    /// `prepare --all` left it alone, as someone else has a change open on it.
    pub skipped: bool,
    /// Why `prepare` did not finish.
    pub error: Option<Error>,
}

impl HandsetReport {
    /// `journal` is `None` for a handset that could not be asked.
    pub fn new(
        handset: &Handset,
        facts: &Facts,
        journal: Option<&Result<JournalView>>,
        request: &Request,
    ) -> Self {
        let row = handset.row();
        let evaluation = checks::evaluate(row, facts, request, HostSystem::CURRENT);
        let (view, warnings) = match journal {
            Some(Ok(view)) => (view.clone(), Vec::new()),
            Some(Err(error)) => (
                JournalView::default(),
                vec![format!("The open changes could not be read. {error}")],
            ),
            None => Default::default(),
        };
        let serial_number = facts
            .identity()
            .map(|identity| identity.serial.clone())
            .filter(|serial| !serial.is_empty());
        let unread = |id: &CheckId| {
            id.unknown(
                "This had not been read yet.",
                "Wait for the handset to answer, then make the report again.",
            )
        };
        let mut checks = evaluation.checks;
        checks.extend(evaluation.pending.iter().map(unread));
        checks.sort_by_key(|check| check.id);
        Self {
            name: handset.roster_name(request),
            serial_number,
            id: handset.id.clone(),
            serial: row.serial.clone(),
            state: row.state.to_string(),
            model: handset.model(),
            android: facts
                .identity()
                .map(|identity| identity.release.clone())
                .filter(|name| !name.is_empty()),
            verdict: Verdict::of(&checks),
            checks,
            graphics: GpuSummary::of(facts.gpu.as_ref().and_then(Reading::known), facts.android()),
            activity: facts.activity().cloned(),
            changes: view.changes,
            opened: view.opened,
            damage: view.damage,
            warnings,
            skipped: false,
            error: None,
        }
    }

    /// The first of the most pressing checks, unless all is well.
    pub fn first_reason(&self) -> Option<&Check> {
        Check::most_pressing(&self.checks)
    }

    pub fn exit_code(&self) -> u8 {
        let damage = self.damage.first().map(Damage::to_error);
        let errors = self
            .error
            .iter()
            .chain(&damage)
            .map(|error| error.kind.exit_code());
        super::worst_exit_code(errors.chain([self.verdict.exit_code()]))
    }
}

/// All that is known of a handset at one moment.
pub(super) struct Inspection {
    pub facts: Facts,
    pub journal: Option<Result<JournalView>>,
}

impl Inspection {
    pub fn report(&self, handset: &Handset, request: &Request) -> HandsetReport {
        HandsetReport::new(handset, &self.facts, self.journal.as_ref(), request)
    }
}

impl Engine {
    pub async fn check(&self, handset: &Handset, request: &Request) -> HandsetReport {
        self.inspect(handset, request, Facts::default())
            .await
            .report(handset, request)
    }

    /// Reads all that `request` needs, but a GPU that `facts` knows already.
    pub(super) async fn inspect(
        &self,
        handset: &Handset,
        request: &Request,
        facts: Facts,
    ) -> Inspection {
        let mut topics = Topic::needed_for(request);
        let knows_gpu = facts.gpu.as_ref().and_then(Reading::known).is_some();
        topics.retain(|topic| *topic != Topic::Gpu || !knows_gpu);
        let mut inspection = Inspection {
            facts,
            journal: None,
        };
        // A handset that can't say who it is would keep every other command waiting in turn.
        let is_alive = async {
            match handset.identity().await {
                Err(error) if error.kind == ErrorKind::Timeout => Err(()),
                _ => Ok(()),
            }
        };
        let read = async {
            self.refresh(&mut inspection, handset, &topics, request)
                .await;
            Ok(())
        };
        tokio::try_join!(biased; is_alive, read).ok();
        inspection.facts.identity = Some(handset.identity_reading().await.clone());
        inspection
    }

    /// Reads these topics and the journal, all at once.
    pub(super) async fn refresh(
        &self,
        inspection: &mut Inspection,
        handset: &Handset,
        topics: &[Topic],
        request: &Request,
    ) {
        let read = self.read_into(&mut inspection.facts, handset, topics, request);
        let ((), journal) = tokio::join!(biased; read, self.view_journal(handset));
        inspection.facts.are_settings_writable |= journal
            .as_ref()
            .is_ok_and(|view| view.are_settings_writable);
        inspection.journal = handset.known_identity().map(|_| journal);
    }

    pub async fn view_journal(&self, handset: &Handset) -> Result<JournalView> {
        self.journals()
            .view(handset.device()?, handset.identity().await?)
            .await
    }
}
