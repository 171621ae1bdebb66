//! The options that name an app, wherever `-p` is taken.

use nxready_core::{Error, Result, checks::Target};

#[derive(Debug, Clone, clap::Args)]
pub struct AppArgs {
    /// The app's package name, as `nxready apps` lists it, or PACKAGE/ACTIVITY
    #[arg(short, long)]
    pub package: Option<String>,
    /// The activity to start [default: the app's launcher]
    #[arg(long)]
    pub activity: Option<String>,
    /// The Android user or work profile that has the app [default: the one in the foreground]
    #[arg(long, value_name = "ID")]
    pub user: Option<u32>,
}

impl AppArgs {
    /// For a command to which the app is optional.
    pub fn target(&self) -> Result<Option<Target>> {
        match (&self.package, &self.activity, self.user) {
            (None, None, None) => Ok(None),
            _ => self.required_target().map(Some),
        }
    }

    pub fn required_target(&self) -> Result<Target> {
        let package = self.package.as_deref().ok_or_else(no_app)?;
        Target::parse(package, self.activity.as_deref(), self.user)
    }
}

pub fn no_app() -> Error {
    Error::bad_input(
        "This call needs an app.",
        "Name it with -p PACKAGE. `nxready apps` lists the debuggable ones.",
    )
}
