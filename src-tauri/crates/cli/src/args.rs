//! The command line as a whole, and the options that every command takes.

use std::{ffi::OsString, path::PathBuf, str::FromStr, time::Duration};

use clap::{
    CommandFactory, FromArgMatches, Parser,
    builder::{PossibleValuesParser, StringValueParser, TypedValueParser},
};
use nxready_core::Error;

use crate::{commands::Command, exit::Exit, files::NamedFiles, output::Output};

const DAY: Duration = Duration::from_secs(86_400);
const AFTER_HELP: &str = "\
A first session:
  nxready check -p com.example.game      see what the handset lacks; changes nothing
  nxready prepare -p com.example.game    switch on what Streamline needs
  nxready restore                        put everything back

No handset at hand? Add --demo.

Exit codes: 0 ready or done, 1 blocked or refused, 2 wrong call, 3 could not tell, 4 only prepare is left.";

/// Gets an Android handset ready for profiling neural accelerator (NX) work with Arm Streamline,
/// and puts its settings back.
#[derive(Debug, Parser)]
#[command(name = "nxready", bin_name = "nxready", version, max_term_width = 100, after_help = AFTER_HELP)]
pub struct Cli {
    #[command(flatten)]
    pub global: Global,
    #[command(subcommand)]
    pub command: Command,
    #[arg(skip)]
    pub files: NamedFiles,
}

impl Cli {
    pub fn read(arguments: &[OsString]) -> Result<Self, clap::Error> {
        let matches = Self::command().try_get_matches_from(arguments)?;
        Ok(Self {
            files: NamedFiles::of(&matches),
            ..Self::from_arg_matches(&matches)?
        })
    }
}

#[derive(Debug, clap::Args)]
#[command(next_help_heading = "Options for every command")]
pub struct Global {
    /// The handset: adb's serial, or an id from `nxready devices` [default: ANDROID_SERIAL, or the only one]
    #[arg(short, long, global = true, value_parser = StringValueParser::new().map(serial))]
    pub serial: Option<String>,
    /// Print one JSON object instead of text
    #[arg(long, global = true)]
    json: bool,
    /// Use simulated handsets instead of adb
    #[arg(long, global = true)]
    pub demo: bool,
    /// Use the handsets recorded in a support bundle instead of adb; read-only
    #[arg(long, global = true, value_name = "BUNDLE")]
    pub replay: Option<PathBuf>,
    /// How long to wait for each command sent to a handset
    #[arg(long, global = true, value_name = "SECONDS", default_value = "15", value_parser = seconds_up_to(DAY))]
    pub timeout: Duration,
    /// Show each command sent to a handset, and its reply
    #[arg(short, long, global = true)]
    pub verbose: bool,
}

/// adb pads its list with spaces, which get copied along. No serial ends in one.
pub fn serial(text: String) -> String {
    text.trim_end().into()
}

/// One of `words`, which help and completions list, read by the engine's own parser.
pub fn parsed<T>(words: impl Into<PossibleValuesParser>) -> impl TypedValueParser<Value = T>
where
    T: FromStr<Err = Error> + Clone + Send + Sync + 'static,
{
    words.into().try_map(|word| word.parse())
}

/// Parses a length of time, which may have a fraction.
pub fn seconds_up_to(most: Duration) -> impl Fn(&str) -> Result<Duration, String> + Clone {
    let most = most.as_secs_f64();
    move |text| match text.trim().parse::<f64>() {
        Ok(seconds) if (0.001..=most).contains(&seconds) => Ok(Duration::from_secs_f64(seconds)),
        _ => Err(format!(
            "give a number of seconds, above 0 and up to {most}"
        )),
    }
}

/// Looked for without the parser, because a call that it rejects gets its error in JSON too.
pub fn asks_for_json(arguments: &[OsString]) -> bool {
    arguments
        .iter()
        .take_while(|word| *word != "--")
        .any(|word| word == "--json")
}

/// Prints help, the version, or what is wrong with the call.
pub fn report(outcome: &clap::Error, output: &Output) -> Exit {
    if outcome.use_stderr() {
        let text = outcome.to_string();
        let complaint = text.split("\n\n").next().unwrap_or_default();
        let words: Vec<_> = complaint
            .trim_start_matches("error:")
            .split_whitespace()
            .collect();
        output.json_error(&Error::bad_input(
            words.join(" "),
            "Run `nxready --help` to see the commands and options.",
        ));
    }
    let _ = outcome.print();
    Exit(outcome.exit_code())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_definition_is_consistent() {
        Cli::command().debug_assert();
    }

    #[test]
    fn the_reference_has_every_command_and_option() {
        const PAGE: &str = include_str!("../../../../docs/commands.md");
        let cli = Cli::command();
        let commands = || {
            cli.get_subcommands()
                .filter(|command| !command.is_hide_set())
        };
        let headings = commands().map(|command| format!("### `{}`", command.get_name()));
        let arguments = commands()
            .chain([&cli])
            .flat_map(clap::Command::get_arguments);
        let options = arguments.filter_map(|argument| Some(format!("--{}", argument.get_long()?)));
        let missing: Vec<_> = headings
            .chain(options)
            .filter(|name| !PAGE.contains(name))
            .collect();
        assert!(missing.is_empty(), "docs/commands.md lacks {missing:?}");
    }
}
