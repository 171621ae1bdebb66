//! `nxready prepare`, alone or around a command.

use std::{cell::RefCell, ffi::OsString};

use nxready_core::{
    Action, Exit, Result,
    checks::Request,
    journal::Term,
    mali::Mode,
    workflow::{Handset, HandsetReport, LaunchReport, Prepared, Wishes},
};

use super::{
    app::no_app,
    apps::draw_launch,
    changes::draw_report,
    check::{Job, Survey, Surveyed},
};
use crate::{
    args::parsed,
    child,
    context::Context,
    output::{Page, Progress},
    signals::Signals,
};

#[derive(Debug, clap::Args)]
pub struct Args {
    #[command(flatten)]
    survey: Survey,
    /// The NX statistics mode: 1 gives cycles for each section, 2 counters for each unit
    #[arg(long, default_value = "2", value_parser = parsed::<Mode>(["1", "2"]))]
    mode: Mode,
    /// Raise the screen time-out to 30 minutes
    #[arg(long)]
    keep_awake: bool,
    /// Switch off the GPU layers that other tools left behind
    #[arg(long)]
    clear_layers: bool,
    /// Test whether adb may write settings, as Streamline must, even if nothing else is to change
    #[arg(long)]
    test_settings: bool,
    /// With --all, also the devices on which someone else has a change open
    #[arg(long, requires = "all")]
    everyone: bool,
    /// Launch the app again afterwards, so that it picks up the mode
    #[arg(long)]
    launch: bool,
    /// Show what would change, and write nothing
    #[arg(long)]
    pub dry_run: bool,
    /// Run this with ANDROID_SERIAL set, then restore what was found, however it ends
    #[arg(last = true, conflicts_with_all = ["all", "dry_run"])]
    command: Vec<OsString>,
}

struct Done {
    prepared: Prepared,
    launch: Option<LaunchReport>,
}

impl Surveyed for Done {
    fn report(&self) -> &HandsetReport {
        &self.prepared.report
    }

    fn draw_more(&self, page: &mut Page) {
        match &self.launch {
            Some(launch) if launch.running => draw_launch(page.gap(), launch),
            // The report's error has said the rest.
            Some(LaunchReport {
                crash_log: Some(log),
                ..
            }) => {
                page.heading("Crash log").verbatim(log);
            }
            _ => {}
        }
    }
}

pub async fn run(args: Args, context: &Context<'_>) -> Result<Exit> {
    let request = args.survey.request(context)?;
    if args.launch && request.app.is_none() {
        return Err(no_app());
    }
    if !args.command.is_empty() {
        return around_command(&args, context, &request).await;
    }
    let work = async |handset: Handset| args.prepare(context, &handset, &request).await;
    let (report, done) = args
        .survey
        .run(context, &request, Job::Prepare, work)
        .await?;
    if done.iter().any(|done| !done.prepared.applied.is_empty()) {
        context.output.text(|page| {
            let restore = page.command(if args.survey.all {
                Action::RestoreAll
            } else {
                Action::Restore
            });
            page.line(&format!(
                "When you have finished, `{restore}` restores every setting."
            ));
        });
    }
    // A handset of the roster that is not there has a report, though nothing was done to it.
    let absent = report.handsets[done.len()..]
        .iter()
        .map(HandsetReport::exit);
    Ok(Exit::worst(
        done.iter().map(|done| done.prepared.exit()).chain(absent),
    ))
}

impl Args {
    async fn prepare(&self, context: &Context<'_>, handset: &Handset, request: &Request) -> Done {
        let wishes = Wishes {
            keep_awake: self.keep_awake,
            clear_layers: self.clear_layers,
            test_settings: self.test_settings,
            spare_others: self.survey.all && !self.everyone,
            term: if self.command.is_empty() {
                Term::UntilRestored
            } else {
                Term::ThisRun
            },
            ..Wishes::for_goal(request.goal, self.mode)
        };
        let mut prepared = context
            .engine
            .prepare(handset, request, wishes, self.dry_run)
            .await;
        let launch = match self.launch && !self.dry_run {
            true => {
                context
                    .engine
                    .relaunch(handset, request, &mut prepared)
                    .await
            }
            false => None,
        };
        if self.command.is_empty() {
            context.keep_claim(&mut prepared.report).await;
        }
        Done { prepared, launch }
    }
}

async fn around_command(args: &Args, context: &Context<'_>, request: &Request) -> Result<Exit> {
    context.output.leave_stdout_to_command()?;
    // From here on nothing may end this process before the handset is set back.
    let mut signals = Signals::listen()?;
    // Kept apart from the survey's result, which a report that can't be saved would take with it.
    let written = RefCell::new(None);
    let work = async |handset: Handset| {
        let done = args.prepare(context, &handset, request).await;
        written.replace(Some((handset, done.prepared.clone())));
        done
    };
    let surveyed = args.survey.run(context, request, Job::Wrap, work).await;
    let Some((handset, prepared)) = written.take() else {
        return surveyed.map(|_| Exit::CouldNotTell);
    };
    let mut spinner = None;
    let job = async {
        let exit = match &surveyed {
            Ok(_) => {
                child::run(
                    &args.command,
                    &context.engine,
                    &handset.row().serial,
                    &mut signals,
                )
                .await
            }
            Err(error) => error.kind.exit(),
        };
        spinner = Some(Progress::spinner("Restoring"));
        exit
    };
    let (exit, set_back) = context.engine.wrap(&handset, &prepared, job).await;
    drop(spinner);
    if let Some(report) = set_back {
        context.output.text(|page| draw_report(page, &report));
    }
    surveyed.map(|_| exit)
}
