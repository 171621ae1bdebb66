//! This computer. Every difference between Windows, macOS and Linux lives here.

mod data_folder;
mod system;

pub use data_folder::{DataFolder, read_at_most, store, write_atomically};
pub use system::HostSystem;
