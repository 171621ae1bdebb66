//! `nxready verify`.

use std::path::{Path, PathBuf};

use nxready_core::{
    Call, Error, Exit, Result,
    android::PackageName,
    checks::{Check, CheckId},
    host::{self, DataFolder},
    report::Findings,
    workflow::Verification,
};
use nxready_sim::demo;

use super::findings::{FindingsArgs, draw_checks, draw_digest};
use crate::{
    args::Global,
    output::{Output, following},
};

#[derive(Debug, clap::Args)]
pub struct Args {
    /// A .apc folder or its zip. With --demo, also the samples good.apc and empty.apc
    capture: PathBuf,

    #[command(flatten)]
    findings: FindingsArgs,
}

pub async fn run(args: Args, global: &Global, output: &Output) -> Result<Exit> {
    args.findings.files.check()?;
    let goal = args.findings.goal();
    let path = if global.demo {
        sample_or_itself(&args.capture)?
    } else {
        args.capture
    };
    let read = following("Reading the capture", async |_, watch| {
        Verification::read(&path, &watch).await
    })
    .await;
    let read = read.inspect_err(|error| {
        args.findings
            .save_failure("NX Ready capture report", CheckId::File, error)
    })?;
    // The path may have named only something in the capture, or near it.
    host::check_apart(&args.findings.files.paths(), &[&read.0], None)?;
    let mut verification = Verification::new(read, goal);

    let app = verification
        .summary
        .subject
        .app
        .as_ref()
        .and_then(|name| name.parse::<PackageName>().ok());
    let call = Call {
        options: [("--for", goal.name().into())]
            .into_iter()
            .chain(app.map(|app| ("-p", app.to_string())))
            .collect(),
        handset: global.serial.clone(),
        source: Vec::from_iter(global.demo.then(|| "--demo".into())),
    };
    call.address(&mut verification.checks);
    output.hints.borrow_mut().call = call;
    let findings = Findings::of_capture(&verification, goal, global.demo);
    output.text(|page| {
        if let Some(answer) = verification.answer() {
            page.heading(&answer.finding).gap();
        }
        draw_checks(page, &verification.checks);
        draw_digest(page, &findings.digest);
    });
    args.findings.save(&findings)?;
    output.json(&verification);
    Ok(Check::exit(&verification.checks))
}

fn sample_or_itself(path: &Path) -> Result<PathBuf> {
    if path.exists() {
        return Ok(path.into());
    }
    let data = DataFolder::from_env()?.demo();
    let sample = demo::sample_capture(data.path(), path)
        .map_err(|cause| Error::storage("write", data.path(), &cause))?;
    Ok(sample.unwrap_or(path.into()))
}
