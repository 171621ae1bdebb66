//! The `nxready` command. It parses, calls the engine and prints: every decision is the engine's.

mod args;
mod child;
mod commands;
mod draw;
mod exit;
mod family;
mod files;
mod output;
mod session;
mod signals;

use std::{env, io, process};

use nxready_core::{Error, ErrorKind};

use crate::{args::Cli, exit::Exit, output::Output};

#[tokio::main]
async fn main() {
    let arguments: Vec<_> = env::args_os().collect();
    let output = Output::new(args::asks_for_json(&arguments));
    let exit = match Cli::read(&arguments) {
        Ok(cli) => {
            output::start_logging(cli.global.verbose);
            Box::pin(commands::run(cli, &output))
                .await
                .unwrap_or_else(|error| {
                    output.error(&error);
                    Exit::from(&error)
                })
        }
        Err(wrong_call) => args::report(&wrong_call, &output),
    };
    process::exit(unless_output_was_lost(exit, &output).0);
}

/// `nxready devices | head -1` is no failure, but a result lost to a full disk is.
fn unless_output_was_lost(exit: Exit, output: &Output) -> Exit {
    match output.failure() {
        Some(cause) if cause.kind() != io::ErrorKind::BrokenPipe => {
            output.error(&Error::new(
                ErrorKind::Storage,
                format!("Could not print the result: {cause}."),
                "Send it somewhere else, or free some disk space.",
            ));
            if exit == Exit::DONE {
                Exit::FAILED
            } else {
                exit
            }
        }
        _ => exit,
    }
}
