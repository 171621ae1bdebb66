//! `nxready changes` and `restore`.

use nxready_core::{
    Action, ErrorKind, Exit, Result,
    checks::{Status, connection},
    host::HostSystem,
    journal::{OnConflict, Outcome},
    remedy,
    workflow::{ChangesReport, Handset, RestoreOptions},
};

use super::Handsets;
use crate::{
    context::Context,
    draw,
    output::{Page, waiting},
};

#[derive(Debug, clap::Args)]
pub struct ListArgs {
    /// Every handset, and those with open changes that are not connected
    #[arg(long)]
    all: bool,
    /// Give up the changes without restoring them, and set their journal aside. With --all: those of the handsets that are not connected
    #[arg(long)]
    pub forget: bool,
}

#[derive(Debug, clap::Args)]
pub struct RestoreArgs {
    /// Every handset, except those that someone else prepared
    #[arg(long)]
    all: bool,
    /// With --all, also the handsets that someone else prepared
    #[arg(long, requires = "all")]
    everyone: bool,
    /// In a conflict, write the original anyway. If one copy of the journal is damaged, use the other
    #[arg(long, conflicts_with = "keep")]
    force: bool,
    /// In a conflict, keep the present value
    #[arg(long)]
    keep: bool,
    /// First stop a gatord that a dead capture left behind. This would end a live capture too
    #[arg(long, conflicts_with_all = ["all", "dry_run"])]
    stop_gatord: bool,
    /// Show what would be restored, and write nothing
    #[arg(long)]
    pub dry_run: bool,
}

pub async fn list(args: ListArgs, context: &Context<'_>) -> Result<Exit> {
    let engine = &context.engine;
    let work = async |handset: Handset| match args.forget && !args.all {
        true => engine.forget(&handset, None).await,
        false => engine.changes(&handset).await,
    };
    let (mut reports, absent) = gather(context, args.all, "Reading", work).await?;
    for report in absent {
        let report = if args.forget {
            engine.absent().forget(report)
        } else {
            report
        };
        show(context, &report);
        reports.push(report);
    }
    if reports.is_empty() {
        context.output.text(|page| {
            page.line("No handset is connected, and this computer knows of no open changes.");
        });
    }
    context.output.json(&Handsets { handsets: &reports });
    Ok(Exit::worst(reports.iter().map(ChangesReport::exit)))
}

pub async fn restore(args: RestoreArgs, context: &Context<'_>) -> Result<Exit> {
    let engine = &context.engine;
    let options = RestoreOptions {
        seen: None,
        on_conflict: match (args.force, args.keep) {
            (true, _) => OnConflict::Force,
            (_, true) => OnConflict::Keep,
            _ => OnConflict::Ask,
        },
        only: None,
        is_dry_run: args.dry_run,
        spare_others: args.all && !args.everyone,
    };
    if args.stop_gatord {
        waiting(
            "Stopping gatord",
            engine.stop_capture(&context.handset().await?),
        )
        .await?;
    }
    let work = async |handset: Handset| engine.restore(&handset, &options).await;
    let (mut reports, absent) = gather(context, args.all, "Restoring", work).await?;
    absent.iter().for_each(|report| show(context, report));
    reports.extend(absent);
    if reports.is_empty() {
        return Err(connection::no_handset(HostSystem::CURRENT));
    }
    if args.all && !args.dry_run {
        context.output.text(|page| sum_up(page, &reports));
    }
    context.output.json(&Handsets { handsets: &reports });
    Ok(Exit::worst(reports.iter().map(ChangesReport::restore_exit)))
}

/// Does `work` on the connected handsets that the call is about, showing each report. Gives those
/// reports, and those of the handsets that it is about that are not connected.
async fn gather(
    context: &Context<'_>,
    all: bool,
    verb: &'static str,
    work: impl AsyncFn(Handset) -> ChangesReport,
) -> Result<(Vec<ChangesReport>, Vec<ChangesReport>)> {
    if all {
        let connected = context
            .on_all(verb, work, |report| show(context, report))
            .await?;
        let absent = context.engine.absent().besides(&connected)?;
        return Ok((connected, absent));
    }
    match (context.handset().await, context.wanted()) {
        (Ok(handset), _) => {
            let report = waiting(verb, work(handset)).await;
            show(context, &report);
            Ok((vec![report], Vec::new()))
        }
        (Err(error), Some(serial)) if error.kind == ErrorKind::NoHandset => {
            let absent = context.engine.absent().with_serial(&serial)?;
            if absent.is_empty() {
                Err(error)
            } else {
                Ok((Vec::new(), absent))
            }
        }
        (Err(error), _) => Err(error),
    }
}

/// The reports come as each handset finishes, so one that is not clean may be far up the page.
fn sum_up(page: &mut Page, reports: &[ChangesReport]) {
    let unclean = reports
        .iter()
        .filter(|report| report.restore_exit() != Exit::Done);
    let ids: Vec<&str> = unclean.map(|report| report.id.as_str()).collect();
    match ids.is_empty() {
        true => page
            .gap()
            .conclusion(Status::Pass, "Clean", "no handset has an open change."),
        false => page.gap().conclusion(
            Status::Fail,
            "Not finished",
            &format!("see {} above.", ids.join(", ")),
        ),
    };
}

fn show(context: &Context, report: &ChangesReport) {
    context.output.text(|page| draw_report(page, report));
}

pub fn draw_report(page: &mut Page, report: &ChangesReport) {
    let name = draw::name(report.model.as_deref(), &report.id);
    page.about(&report.id).heading(&if report.connected {
        name
    } else {
        format!("{name}, not connected")
    });
    draw::changes(page, &report.changes, report.opened.as_ref());
    draw::troubles(page, &report.damage, report.error.as_ref());
    for note in &report.notes {
        page.item(Status::Warn, "Note", note);
    }
    let has = |outcome| {
        report
            .changes
            .iter()
            .any(|change| change.outcome == outcome)
    };
    page.advice(&if report.skipped {
        remedy![
            "Left alone, as someone else has a change open on it. Restore it anyway",
            Action::Restore,
            ", or add --everyone."
        ]
    } else if !report.connected && report.has_open_changes() {
        remedy![
            "Connect it and restore it",
            Action::Restore,
            ", or give up",
            Action::Forget,
            "."
        ]
    } else if has(Outcome::Open) {
        format!(
            "`{}` puts the originals back.",
            page.command(Action::Restore)
        )
        .into()
    } else if report.changes.is_empty() && report.damage.is_empty() && report.error.is_none() {
        "No open changes: there is nothing to restore.".into()
    } else {
        // Each conflict, and each change that a capture holds up, has said its own.
        return;
    });
}
