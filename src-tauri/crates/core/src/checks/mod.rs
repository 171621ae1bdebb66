//! Facts in, findings and remedies out. Pure: nothing here touches a handset or a file.

mod check;
pub mod graphics;
pub mod host;
pub mod vendor;

pub use check::{Check, CheckId, Status, Verdict};
