//! `nxready compare`.

use std::{
    path::{Path, PathBuf},
    time::Duration,
};

use nxready_core::{
    Error, ErrorKind, Exit, Result,
    monitor::{Comparison, LONGEST_RUN, Run, RunAverages, compare},
    workflow::Launcher,
};
use serde::Serialize;

use super::run::{Job, draw_ran};
use crate::{
    args::seconds_up_to,
    context::Context,
    output::{Output, Page, following, waiting},
};

#[derive(Debug, clap::Args)]
pub struct Args {
    /// A run that the monitor saved, or the name of a setup to run and monitor now
    #[arg(value_name = "A")]
    first: PathBuf,

    /// The same, to compare with A
    #[arg(value_name = "B")]
    second: PathBuf,

    /// How long to monitor each setup
    #[arg(long, default_value = "20", value_parser = seconds_up_to(LONGEST_RUN))]
    seconds: Duration,
}

#[derive(Serialize)]
struct Json<'a> {
    #[serde(flatten)]
    comparison: &'a Comparison,
    /// What A and B are runs of.
    runs: [serde_json::Value; 2],
}

pub async fn run<'a>(
    args: Args,
    output: &Output,
    context: impl FnOnce() -> Result<&'a Context<'a>>,
) -> Result<Exit> {
    let is_file = |path: &Path| {
        path.exists()
            || path.extension().is_some_and(|it| {
                ["csv", "tsv", "txt"]
                    .iter()
                    .any(|known| it.eq_ignore_ascii_case(known))
            })
    };
    let runs = match is_file(&args.first) || is_file(&args.second) {
        true => [Run::load(&args.first)?, Run::load(&args.second)?],
        false => Box::pin(measure(&args, context()?)).await?,
    };
    let comparison = compare(&runs[0], &runs[1]);
    let about = |run: &Run| serde_json::json!({ "package": run.package, "setup": run.setup, "build": run.build, "mode": run.mode, "seconds": run.samples.len() });
    output.result(
        &Json {
            comparison: &comparison,
            runs: runs.each_ref().map(about),
        },
        |page| draw(page, &runs, &comparison),
    );
    Ok(
        if comparison.first.fps.and(comparison.second.fps).is_some() {
            Exit::Done
        } else {
            Exit::CouldNotTell
        },
    )
}

async fn measure(args: &Args, context: &Context<'_>) -> Result<[Run; 2]> {
    let job = |name: &Path| Job::called(&name.to_string_lossy(), None, context);
    let jobs = [job(&args.first)?, job(&args.second)?];
    let handset = jobs[0].handset(context).await?;
    let mut runs = <[Run; 2]>::default();
    for (job, run) in jobs.iter().zip(&mut runs) {
        let ran = following("Running", async |_, watch| {
            Ok(job
                .run(context, &handset, Some(Launcher::Nxready), &watch)
                .await)
        })
        .await?;
        context
            .output
            .aside(|page| draw_ran(page, &ran, &job.request));
        if ran.finding.is_none() {
            let blocked = ran.report.first_reason().map(|check| check.to_error());
            return Err(ran.report.error.or(blocked).unwrap_or(Error::new(
                ErrorKind::Blocked,
                "The setup did not run.",
                "See above.",
            )));
        }
        let (app, never) = (job.setup.target(None)?, Default::default());
        let measured = waiting(
            "Monitoring",
            context
                .engine
                .monitor(&handset, &app, args.seconds, &never, |_, _| {}),
        )
        .await?;
        measured.interruption.map_or(Ok(()), Err)?;
        *run = Run {
            setup: job.setup.name.clone(),
            ..measured.run
        };
    }
    Ok(runs)
}

fn draw(page: &mut Page, runs: &[Run; 2], comparison: &Comparison) {
    let row = |letter: &str, run: &Run, averages: &RunAverages| {
        let figure = |value: Option<f64>| value.map_or("-".into(), |value| format!("{value:.1}"));
        let word = |text: &String| {
            if text.is_empty() {
                "-".into()
            } else {
                text.clone()
            }
        };
        let name = if run.setup.is_empty() {
            &run.package
        } else {
            &run.setup
        };
        [
            letter.into(),
            word(name),
            figure(averages.fps),
            figure(averages.frame_ms),
            figure(averages.gpu_mhz),
            word(&run.mode),
            word(&run.build),
        ]
    };
    let rows = [
        row("A", &runs[0], &comparison.first),
        row("B", &runs[1], &comparison.second),
    ];
    page.table(
        [
            "RUN", "SETUP", "FPS", "FRAME MS", "GPU MHZ", "MODE", "BUILD",
        ],
        rows,
    )
    .gap()
    .line(&comparison.finding);
    page.warnings(
        &comparison
            .cautions
            .iter()
            .map(Into::into)
            .collect::<Vec<_>>(),
    );
}
