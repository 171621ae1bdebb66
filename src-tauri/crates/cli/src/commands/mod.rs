//! One file for each family of commands: its arguments, its call to the engine, and its page.

mod explain;

use nxready_core::Result;

use crate::{args::Cli, exit::Exit, output::Output};

#[derive(Debug, clap::Subcommand)]
pub enum Command {
    /// Find the GPU and the driver in any text, or explain an error message; needs no handset
    Explain(explain::Args),
}

pub async fn run(cli: Cli, output: &Output) -> Result<Exit> {
    match cli.command {
        Command::Explain(args) => explain::run(args, output),
    }
}
