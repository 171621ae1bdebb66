//! One module for each tool on the handset: it builds the command and parses the reply.
//!
//! Parsers are pure functions of a [`Reply`]. Many tools fail with exit code 0, so the text
//! decides too, and a reply that fits no known shape is an error, never a value.

mod device;
mod evidence;
pub mod gpu;
mod reply;
pub mod vkjson;

pub use device::{Device, quote};
pub use evidence::{Evidence, Reading};
pub use reply::{LineEnds, Reply};
