//! What a user asks for: check, prepare, restore, launch. Each is a method of [`Engine`].
//!
//! Work on a handset returns a report even when it fails, so that one handset's trouble stays in
//! its own row. Reports serialise to the JSON that `docs/commands.md` promises.

mod apply;
mod apps;
mod changes;
mod check;
mod engine;
mod gpu_probe;
mod handsets;
mod install;
mod launch;
mod monitor;
mod plan;
mod preferences;
mod prepare;
mod read;
mod refusals;
mod rehearse;
mod roster;
mod statistics;
mod survey;
mod wireless;

pub use apply::Attempt;
pub use apps::App;
pub use changes::{ChangesReport, RestoreOptions};
pub use check::HandsetReport;
pub use engine::{DEFAULT_TIMEOUT, Engine};
pub use handsets::{Handset, ListedRow, list_rows};
pub use install::{InstallProgress, InstallReport};
pub use launch::LaunchReport;
pub use plan::{KEEP_AWAKE, Plan, Wishes};
pub use preferences::{Preferences, RememberedHandset};
pub use prepare::Prepared;
pub use read::{Fact, Topic};
pub use rehearse::{
    LONGEST_REHEARSAL, Rehearsal, RehearsalLink, RehearsalOutcome, RehearsalReport, RehearsalStage,
};
pub use statistics::StatisticsReport;
pub use wireless::{Discovered, QrPairing, WirelessReport};

/// With several handsets the worst decides: blocked, then could not tell, then preparable.
pub fn worst_exit_code(codes: impl IntoIterator<Item = u8>) -> u8 {
    let gravity = |code: &u8| [0, 4, 3, 1, 2].iter().position(|ranked| ranked == code);
    codes.into_iter().max_by_key(gravity).unwrap_or(0)
}
