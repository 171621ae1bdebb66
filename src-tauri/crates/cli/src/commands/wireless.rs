//! `nxready pair` and `connect`.

use nxready_core::{Exit, Result, checks::Status, workflow::WirelessReport};

use crate::{context::Context, draw, output::waiting};

#[derive(Debug, clap::Args)]
pub struct PairArgs {
    /// IP:PORT, as shown under "Pair device with pairing code", or a whole `adb pair` command
    address: String,
    /// The six digits shown there
    code: Vec<String>,
}

#[derive(Debug, clap::Args)]
pub struct ConnectArgs {
    /// IP:PORT, as shown on the Wireless debugging page itself: not the pairing port. A whole `adb connect` command will do
    #[arg(required = true)]
    address: Vec<String>,
}

pub async fn pair(args: PairArgs, context: &Context<'_>) -> Result<Exit> {
    // A command that was pasted without quotes arrives as several words.
    let words = format!("{} {}", args.address, args.code.join(" "));
    let report = waiting("Pairing", context.engine.wireless().pair(&words, "")).await?;
    Ok(show(&report, context))
}

pub async fn connect(args: ConnectArgs, context: &Context<'_>) -> Result<Exit> {
    let words = args.address.join(" ");
    let report = waiting("Connecting", context.engine.wireless().connect(&words)).await?;
    Ok(show(&report, context))
}

fn show(report: &WirelessReport, context: &Context) -> Exit {
    context.output.result(report, |page| {
        draw::finding(
            page,
            Status::Pass,
            "Wireless",
            &report.finding,
            report.remedy.clone(),
        );
    });
    Exit::Done
}
