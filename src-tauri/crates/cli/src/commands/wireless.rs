//! `nxready pair` and `connect`.

use nxready_core::{Result, checks::Status, workflow::WirelessReport};

use crate::{draw, exit::Exit, output::waiting, session::Session};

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

pub async fn pair(args: PairArgs, session: &Session<'_>) -> Result<Exit> {
    // A command that was pasted without quotes arrives as several words.
    let words = format!("{} {}", args.address, args.code.join(" "));
    let report = waiting("Pairing", session.engine.pair(&words, "")).await?;
    Ok(show(&report, session))
}

pub async fn connect(args: ConnectArgs, session: &Session<'_>) -> Result<Exit> {
    let words = args.address.join(" ");
    let report = waiting("Connecting", session.engine.connect(&words)).await?;
    Ok(show(&report, session))
}

fn show(report: &WirelessReport, session: &Session) -> Exit {
    session.output.result(report, |page| {
        draw::finding(
            page,
            Status::Pass,
            "Wireless",
            &report.finding,
            report.remedy.as_deref(),
        );
    });
    Exit::DONE
}
