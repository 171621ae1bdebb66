//! One file for each family of commands: its arguments, its call to the engine, and its page.

mod app;
mod apps;
mod changes;
mod check;
mod devices;
mod explain;
mod manual;
mod monitor;
mod prepare;
mod rehearse;
mod reports;
mod request;
mod statistics;
mod wireless;

use nxready_core::Result;
use serde::Serialize;

use crate::{args::Cli, exit::Exit, output::Output, session::Session};

#[derive(Debug, clap::Subcommand)]
pub enum Command {
    /// List the handsets that adb sees
    Devices(devices::Args),
    /// List the debuggable apps, with their launch activities
    Apps(apps::ListArgs),
    /// Say whether Streamline can capture, and if not, why; changes nothing
    Check(check::Args),
    /// Switch on what the capture needs, recording each old value
    Prepare(prepare::Args),
    /// Show or set the NX statistics mode
    Statistics(statistics::Args),
    /// List the changes that have not been restored
    Changes(changes::ListArgs),
    /// Put back every setting that NX Ready changed
    Restore(changes::RestoreArgs),
    /// Find the GPU and the driver in any text, or explain an error message; needs no handset
    Explain(explain::Args),
    /// Restart an app, and show its crash log if it dies
    Launch(apps::LaunchArgs),
    /// Install an APK, keeping the app's data
    Install(apps::InstallArgs),
    /// Pair with a handset for wireless debugging
    Pair(wireless::PairArgs),
    /// Connect to a paired handset over Wi-Fi
    Connect(wireless::ConnectArgs),
    /// Record a short trace to prove that the GPU timeline works, then undo its changes
    Rehearse(rehearse::Args),
    /// Measure a running app's frame rate, the GPU clock and the heat; changes nothing
    Monitor(monitor::Args),
    /// Print the script that lets a shell complete commands and options
    Completions(manual::CompletionsArgs),
    /// Write the man pages into a folder
    #[command(hide = true)]
    ManPages(manual::ManPagesArgs),
    /// Write a report, its transcript and the log to a zip file, for support
    Bundle(reports::BundleArgs),
}

/// The JSON of a command that has one result for each handset.
#[derive(Serialize)]
struct Handsets<'a, T> {
    handsets: &'a [T],
}

impl Command {
    /// Whether a bundle's replies are enough for it.
    fn can_replay(&self) -> bool {
        match self {
            Self::Devices(_) | Self::Apps(_) | Self::Check(_) => true,
            Self::Explain(_) | Self::Completions(_) | Self::ManPages(_) => true,
            Self::Prepare(args) => args.dry_run,
            Self::Restore(args) => args.dry_run,
            Self::Statistics(args) => args.mode.is_none(),
            Self::Changes(args) => !args.forget,
            Self::Launch(_) | Self::Install(_) | Self::Pair(_) | Self::Connect(_) => false,
            Self::Rehearse(_) | Self::Monitor(_) | Self::Bundle(_) => false,
        }
    }
}

pub async fn run(cli: Cli, output: &Output) -> Result<Exit> {
    cli.files.check()?;
    let can_replay = cli.command.can_replay();
    let session = || -> Result<Session> {
        let session = Session::open(&cli.global, output)?;
        if !can_replay {
            session.engine.refuse_in_replay()?;
        }
        Ok(session)
    };
    match cli.command {
        Command::Devices(args) => devices::run(args, &session()?).await,
        Command::Apps(args) => apps::list(args, &session()?).await,
        Command::Check(args) => check::run(args, &session()?).await,
        Command::Prepare(args) => prepare::run(args, &session()?).await,
        Command::Statistics(args) => statistics::run(args, &session()?).await,
        Command::Changes(args) => changes::list(args, &session()?).await,
        Command::Restore(args) => changes::restore(args, &session()?).await,
        Command::Completions(args) => Ok(manual::completions(&args, output)),
        Command::ManPages(args) => manual::man_pages(&args, output),
        Command::Explain(args) => explain::run(args, output),
        Command::Launch(args) => apps::launch(args, &session()?).await,
        Command::Install(args) => apps::install(args, &session()?).await,
        Command::Pair(args) => wireless::pair(args, &session()?).await,
        Command::Rehearse(args) => rehearse::run(args, &session()?).await,
        Command::Monitor(args) => monitor::run(args, &session()?).await,
        Command::Connect(args) => wireless::connect(args, &session()?).await,
        Command::Bundle(args) => reports::bundle(args, &session()?).await,
    }
}
