//! `nxready install`.

use std::path::PathBuf;

use nxready_core::{
    Exit, Result,
    checks::Status,
    host,
    text::list,
    workflow::{InstallReport, LocalBuild},
};

use crate::{
    context::Context,
    draw,
    output::{Page, following},
};

#[derive(Debug, clap::Args)]
pub struct Args {
    /// An APK with any splits, an .xapk, a universal .apks, or a build's folder. Nothing is ever uninstalled
    #[arg(required = true, value_name = "APK")]
    apks: Vec<PathBuf>,

    /// Also copy this OBB file to the app's folder; may be repeated
    #[arg(long, value_name = "FILE")]
    obb: Vec<PathBuf>,
}

pub async fn run(args: Args, context: &Context<'_>) -> Result<Exit> {
    let handset = context.handset().await?;
    let report = following("Installing", async |progress, watch| {
        let local = LocalBuild::gather(&args.apks, &watch)
            .await?
            .with_obbs(&args.obb)?;
        // There is still time for Ctrl-C.
        let objection = local.objection().await;
        progress.make_way(|| context.output.aside(|page| draw::checks(page, &objection)));
        context.engine.install(&handset, &local, &watch).await
    })
    .await?;
    context
        .output
        .result(&report, |page| draw_install(page, &report));
    Ok(report.exit())
}

pub fn draw_install(page: &mut Page, report: &InstallReport) {
    draw::outcome(
        page,
        report.installed,
        "Install",
        &report.finding,
        report.remedy.clone().map(Into::into),
    );
    if !report.obbs.is_empty() {
        page.item(
            Status::Pass,
            "Data",
            &format!("Copied {}.", list(&report.obbs)),
        );
    }
    for note in &report.notes {
        page.item(Status::Warn, "Note", note);
    }
    if !report.obbs_beside.is_empty() {
        let options = report
            .obbs_beside
            .iter()
            .flat_map(|obb| ["--obb".into(), obb.display().to_string()]);
        page.remedy(
            &format!(
                "Add `{}`, or install the whole folder.",
                host::command_line(options.collect::<Vec<String>>())
            )
            .into(),
        );
    }
}
