//! Facts in, findings and remedies out. Pure: nothing here touches a handset or a file.
//!
//! A remedy serves the wizard and the terminal alike: it says what to do, with the command in
//! brackets.

pub mod connection;
pub mod graphics;
pub mod host;
pub mod install;
pub mod requirements;
pub mod vendor;
pub mod workload;

mod check;
mod facts;
mod handset;
mod layers;
mod perfetto;
mod statistics;
mod system;

pub use check::{Check, CheckId, Status, Verdict};
pub use facts::{Facts, Request, Target, Workload};
pub use handset::{Evaluation, evaluate, is_beyond_preparing};
pub use statistics::Mode;
