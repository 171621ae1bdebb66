//! `nxready statistics`.

use nxready_core::{
    Result,
    checks::{Mode, Status},
    journal::describe,
    workflow::StatisticsReport,
};

use crate::{
    args::parsed,
    draw,
    exit::Exit,
    output::{Page, waiting},
    session::Session,
};

#[derive(Debug, clap::Args)]
pub struct Args {
    /// 0 is off, 1 gives cycles for each section, 2 counters for each unit [default: only show the mode]
    #[arg(value_parser = parsed::<Mode>(["0", "1", "2"]))]
    pub mode: Option<Mode>,
}

pub async fn run(args: Args, session: &Session<'_>) -> Result<Exit> {
    let handset = session.handset().await?;
    let report = waiting(
        "Asking the handset",
        session.engine.statistics(&handset, args.mode),
    )
    .await?;
    session
        .output
        .result(&report, |page| draw_report(page, &report));
    Ok(Exit::DONE)
}

fn draw_report(page: &mut Page, report: &StatisticsReport) {
    page.line(&match Mode::of_value(&report.value) {
        Some(mode) => format!("The statistics mode is {mode}: {}.", mode.meaning()),
        None => format!(
            "The statistics mode is {}, so NX statistics are not switched on.",
            describe(&Some(report.value.clone()))
        ),
    });
    for warning in &report.warnings {
        page.item(Status::Warn, "Warning", warning);
    }
    if !report.changes.is_empty() {
        draw::changes(page, &report.changes, None);
        page.line(
            "An app reads the mode as it starts, so restart yours: `nxready launch -p PACKAGE`.",
        );
    }
}
