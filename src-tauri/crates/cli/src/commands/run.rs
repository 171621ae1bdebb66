//! `nxready run`.

use nxready_core::{
    Error, Exit, Result,
    checks::{Request, Status, connection},
    host::HostSystem,
    requirements::{Requirements, Setup},
    text::first_few,
    workflow::{Handset, Launcher, Preferences, Ran, Watch, Wishes},
};
use serde::Serialize;

use super::{apps::draw_launch, install::draw_install, request::GoalArg};
use crate::{
    context::Context,
    draw,
    output::{Page, following},
    signals::Signals,
};

#[derive(Debug, clap::Args)]
pub struct Args {
    /// The name of a setup: one in the file of --require, or one of the wizard's
    setup: String,

    #[command(flatten)]
    goal: GoalArg,

    /// Stop the app and leave the launch to Streamline [default: only if Streamline is connected]
    #[arg(long)]
    no_launch: bool,

    /// Every connected device, except those that someone else prepared
    #[arg(long)]
    all: bool,

    /// With --all, also the devices that someone else prepared
    #[arg(long, requires = "all")]
    everyone: bool,
}

/// A setup, with what it asks of a handset.
pub struct Job {
    pub setup: Setup,
    pub request: Request,
    pub wishes: Wishes,
}

impl Job {
    pub fn called(
        name: &str,
        goal: Option<nxready_core::mali::Goal>,
        context: &Context,
    ) -> Result<Self> {
        let setup = find(name, context)?;
        let request = Request::new(goal, Some(setup.target(None)?), context.team.clone())?;
        Ok(Self {
            wishes: Wishes::for_goal(request.goal, setup.mode.unwrap_or_default()),
            request: Request {
                requirements_file: context.team_file.clone(),
                ..request
            },
            setup,
        })
    }

    pub async fn handset(&self, context: &Context<'_>) -> Result<Handset> {
        match self.setup.apk {
            Some(_) => context.handset_to_install_on(Some(self.request.goal)).await,
            None => context.handset_for(&self.request).await,
        }
    }

    pub async fn run(
        &self,
        context: &Context<'_>,
        handset: &Handset,
        launcher: Option<Launcher>,
        watch: &Watch,
    ) -> Ran {
        let mut ran = Box::pin(context.engine.run(
            handset,
            &self.request,
            &self.setup,
            self.wishes,
            launcher,
            watch,
        ))
        .await;
        context.keep_claim(&mut ran.report).await;
        let call = nxready_core::Call {
            options: self.request.options(),
            handset: Some(handset.id.clone()),
            ..context.engine.call()
        };
        call.address(&mut ran.report.checks);
        ran
    }
}

/// With `--require`, only that file counts, so that a job runs the same on every computer.
pub fn find(name: &str, context: &Context) -> Result<Setup> {
    let setups = match &context.team {
        Some(team) => team.setups.clone(),
        None => {
            let Preferences {
                mut setups,
                requirements_file,
                ..
            } = Preferences::load(context.engine.data())?;
            if !setups.iter().any(|setup| setup.is_called(name))
                && let Some(file) = requirements_file
            {
                setups.extend(Requirements::load(&file)?.setups);
            }
            setups
        }
    };
    let remedy = match &setups.iter().map(|it| format!("{:?}", it.name)).collect::<Vec<_>>()[..] {
        [] => "Choose an app in the wizard, or add [[setups]] to a team's file and name that with --require.".into(),
        names => format!("Choose from {}.", first_few(names)),
    };
    let found = setups.into_iter().find(|setup| setup.is_called(name));
    found.ok_or_else(|| Error::bad_input(format!("There is no setup called {name:?}."), remedy))
}

pub async fn run(args: Args, context: &Context<'_>) -> Result<Exit> {
    #[derive(Serialize)]
    struct Json<'a> {
        setup: &'a str,
        handsets: &'a [Ran],
    }
    let mut job = Job::called(&args.setup, args.goal.goal, context)?;
    job.wishes.spare_others = args.all && !args.everyone;
    context.output.hints.borrow_mut().call.options = job.request.options();
    let launcher = args.no_launch.then_some(Launcher::Streamline);
    let show = |ran: &Ran| {
        context
            .output
            .text(|page| draw_ran(page, ran, &job.request))
    };
    let all = if args.all {
        let each = async |cancel| {
            let watch = Watch::new(cancel, drop);
            context
                .on_all(
                    "Running",
                    async |handset| job.run(context, &handset, launcher, &watch).await,
                    show,
                )
                .await
        };
        Signals::cancelling(each).await?.0?
    } else {
        let handset = job.handset(context).await?;
        let ran = following("Running", async |_, watch| {
            Ok(job.run(context, &handset, launcher, &watch).await)
        })
        .await?;
        show(&ran);
        vec![ran]
    };
    if all.is_empty() {
        return Err(connection::no_handset(HostSystem::CURRENT));
    }
    context.output.json(&Json {
        setup: &job.setup.name,
        handsets: &all,
    });
    Ok(Exit::worst(all.iter().map(Ran::exit)))
}

pub fn draw_ran(page: &mut Page, ran: &Ran, request: &Request) {
    draw::handset(page, &ran.report, true);
    // The report's error has said how either failed.
    ran.install
        .iter()
        .filter(|it| it.installed)
        .for_each(|it| draw_install(page, it));
    match &ran.launch {
        Some(launch) if launch.running => draw_launch(page, launch),
        Some(launch) => _ = page.verbatim(launch.crash_log.as_deref().unwrap_or_default()),
        None => {}
    }
    match &ran.finding {
        Some(finding) => _ = page.conclusion(Status::Pass, "Done", finding),
        None => draw::conclusion(page, &ran.report, request.goal),
    }
}
