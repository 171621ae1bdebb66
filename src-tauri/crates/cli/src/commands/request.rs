//! The options that say what to check for. Flags override a team's requirements file.

use std::{path::PathBuf, sync::Arc};

use nxready_core::{Error, Result, checks::Request, mali::Goal, requirements::Requirements};

use super::app::AppArgs;
use crate::args::parsed;

#[derive(Debug, clap::Args)]
pub struct RequestArgs {
    #[command(flatten)]
    app: AppArgs,
    /// What you want to capture [default: nx]
    #[arg(long = "for", value_name = "GOAL", ignore_case = true, value_parser = parsed::<Goal>(Goal::ALL.map(Goal::name)))]
    goal: Option<Goal>,
    /// Your team's requirements, in TOML: goal, app, minimum versions and a roster of handsets
    #[arg(long, value_name = "FILE")]
    require: Option<PathBuf>,
}

impl RequestArgs {
    pub fn request(&self) -> Result<Request> {
        let file = self
            .require
            .as_deref()
            .map(Requirements::load)
            .transpose()?;
        let team = file.clone().unwrap_or_default();
        let package = self
            .app
            .package
            .clone()
            .or(team.package.map(|name| name.to_string()));
        let app = AppArgs {
            package,
            ..self.app.clone()
        }
        .target()?;
        if team.min_version_code.is_some() && app.is_none() {
            return Err(Error::bad_input(
                "The requirements set min_version_code, but no app is named.",
                "Add package = \"...\" to the file, or name the app with -p PACKAGE.",
            ));
        }
        Ok(Request {
            goal: self.goal.or(team.goal).unwrap_or_default(),
            app,
            requirements: file.map(Arc::new),
        })
    }
}
