//! This computer. Every difference between Windows, macOS and Linux lives here.

mod adb;
mod computer;
mod data_folder;
mod open_files;
mod program;
mod streamline;
mod system;
mod tools;

pub use adb::{find_adb, is_adb, start_adb_server};
pub use data_folder::{DataFolder, read_at_most, start_writing, store, write_atomically};
pub use open_files::allow_many_sockets;
pub use program::detached;
pub use streamline::{
    StreamlineInstall, StreamlineLaunch, StreamlineVersion, find_streamline, has_streamline,
    launch_window,
};
pub use system::HostSystem;
pub use tools::{Tool, find_tool};
