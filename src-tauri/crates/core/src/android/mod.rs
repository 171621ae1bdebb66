//! One module for each tool on the handset: it builds the command and parses the reply.
//!
//! Parsers are pure functions of a [`Reply`]. Many tools fail with exit code 0, so the text
//! decides too, and a reply that fits no known shape is an error, never a value. The replies in
//! these modules' tests are made up, in the shapes that Android's source prints.

pub mod activities;
pub mod gpu;
pub mod gpu_clock;
pub mod identity;
pub mod install;
pub mod launch;
pub mod layers;
pub mod packages;
pub mod perfetto;
pub mod processes;
pub mod properties;
pub mod root;
pub mod run_as;
pub mod screen;
pub mod settings;
pub mod surface_flinger;
pub mod thermal;
pub mod traced;
pub mod users;
pub mod vkjson;

mod device;
mod evidence;
mod names;
#[cfg(test)]
mod noise;
mod reply;

pub use device::{Device, quote};
pub use evidence::{Evidence, Reading};
pub use identity::Identity;
pub use names::{Component, PackageName, parse_app};
pub use reply::Reply;
