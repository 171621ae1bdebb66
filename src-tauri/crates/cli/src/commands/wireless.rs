//! `nxready pair` and `connect`.

use nxready_core::{Result, checks::Status, workflow::WirelessReport};

use crate::{draw, exit::Exit, output::waiting, session::Session};

#[derive(Debug, clap::Args)]
pub struct PairArgs {
    /// IP:PORT, as shown under "Pair device with pairing code"
    address: String,
    /// The six digits shown there
    code: String,
}

#[derive(Debug, clap::Args)]
pub struct ConnectArgs {
    /// IP:PORT, as shown on the Wireless debugging page itself: not the pairing port
    address: String,
}

pub async fn pair(args: PairArgs, session: &Session<'_>) -> Result<Exit> {
    let report = waiting("Pairing", session.engine.pair(&args.address, &args.code)).await?;
    Ok(show(&report, session))
}

pub async fn connect(args: ConnectArgs, session: &Session<'_>) -> Result<Exit> {
    let report = waiting("Connecting", session.engine.connect(&args.address)).await?;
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
