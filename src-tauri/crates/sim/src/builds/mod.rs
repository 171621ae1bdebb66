//! Makes up Android builds, and reads back what a package manager needs of one.
//!
//! The formats are real: `aapt` reads the APKs, and `readelf` the libraries. What they hold is made
//! up and cannot run. The same calls always give the same bytes.

mod apk;
mod library;
mod manifest;
pub mod marks;
pub mod models;
mod samples;
mod summary;

pub use self::{
    apk::{Apk, zip_of},
    library::Library,
    samples::Sample,
    summary::Summary,
};
