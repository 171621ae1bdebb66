//! The options that say what to check for. Flags override a team's requirements file.

use std::path::PathBuf;

use nxready_core::{Result, checks::Request, mali::Goal, requirements::Requirements};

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
        let in_file = file.as_ref().and_then(|team| team.package.as_ref());
        let app = AppArgs {
            package: self
                .app
                .package
                .clone()
                .or(in_file.map(ToString::to_string)),
            ..self.app.clone()
        };
        Request::new(self.goal, app.target()?, file)
    }

    /// Each option that was given, with its value.
    pub fn as_given(&self) -> Vec<(&'static str, String)> {
        let options = [
            ("--for", self.goal.map(|goal| goal.name().into())),
            (
                "--require",
                self.require.as_ref().map(|file| file.display().to_string()),
            ),
            ("-p", self.app.package.clone()),
            ("--activity", self.app.activity.clone()),
            ("--user", self.app.user.map(|user| user.to_string())),
        ];
        let given = options
            .into_iter()
            .filter_map(|(flag, value)| Some((flag, value?)));
        given.collect()
    }
}
