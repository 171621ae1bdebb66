//! `nxready check`, and what `prepare` shares with it.

use nxready_core::{
    Result,
    checks::{Check, Request, Verdict, connection},
    host::HostSystem,
    mali::Goal,
    report::Report,
    workflow::{Handset, HandsetReport, worst_exit_code},
};

use super::app::AppArgs;
use crate::{
    args::parsed,
    draw,
    exit::Exit,
    output::{Page, waiting},
    session::Session,
};

#[derive(Debug, clap::Args)]
pub struct Args {
    #[command(flatten)]
    survey: Survey,
    /// Exit with 0, not 4, when all that is left is `prepare`
    #[arg(long)]
    allow_preparable: bool,
}

/// What to check, and on which handsets.
#[derive(Debug, clap::Args)]
pub struct Survey {
    #[command(flatten)]
    app: AppArgs,
    /// What you want to capture [default: nx]
    #[arg(long = "for", value_name = "GOAL", ignore_case = true, value_parser = parsed::<Goal>(Goal::ALL.map(Goal::name)))]
    goal: Option<Goal>,
    /// Every connected handset, all at once
    #[arg(long)]
    pub all: bool,
    /// Ask for vkjson even though it seems to have restarted this handset before
    #[arg(long)]
    retry_vkjson: bool,
}

/// What a command made of one handset.
pub trait Surveyed {
    fn report(&self) -> &HandsetReport;

    /// Whatever goes between the report and its conclusion.
    fn draw_more(&self, _: &mut Page) {}
}

impl Surveyed for HandsetReport {
    fn report(&self) -> &HandsetReport {
        self
    }
}

pub async fn run(args: Args, session: &Session<'_>) -> Result<Exit> {
    let request = args.survey.request()?;
    let check = async |handset: Handset| session.engine.check(&handset, &request).await;
    let (report, _) = args
        .survey
        .run(session, &request, "Checking", check)
        .await?;
    match worst_exit_code(report.handsets.iter().map(HandsetReport::exit_code)) {
        code if code == Verdict::Preparable.exit_code() && args.allow_preparable => Ok(Exit::DONE),
        code => Ok(code.into()),
    }
}

impl Survey {
    pub fn request(&self) -> Result<Request> {
        Ok(Request {
            goal: self.goal.unwrap_or_default(),
            app: self.app.target()?,
            ..Request::default()
        })
    }

    /// Does `work` on each handset, checks this computer meanwhile, and prints it all.
    pub async fn run<T: Surveyed>(
        &self,
        session: &Session<'_>,
        request: &Request,
        verb: &'static str,
        work: impl AsyncFn(Handset) -> T,
    ) -> Result<(Report, Vec<T>)> {
        let (engine, output) = (&session.engine, session.output);
        let work = async |handset: Handset| {
            if self.retry_vkjson {
                engine.allow_vkjson(&handset).await;
            }
            work(handset).await
        };
        let draw_one = |page: &mut Page, result: &T| {
            draw::handset(page, result.report(), self.all);
            result.draw_more(page);
            draw::conclusion(
                if self.all { page } else { page.gap() },
                result.report(),
                request.goal,
            );
        };
        let handsets = async {
            match self.all {
                true => {
                    session
                        .on_all(verb, work, |result| {
                            output.text(|page| draw_one(page, result))
                        })
                        .await
                }
                false => Ok(vec![waiting(verb, work(session.handset().await?)).await]),
            }
        };
        // Only one of the two may start a server.
        engine.ensure_server().await?;
        let host = async { Ok(engine.host_checks(request.goal).await) };
        let (results, host) = tokio::try_join!(biased; handsets, host)?;

        let reports: Vec<_> = results
            .iter()
            .map(|result| result.report().clone())
            .collect();
        if reports.is_empty() {
            return Err(connection::no_handset(HostSystem::CURRENT));
        }
        let report = Report::new(request, host, reports, session.is_demo);
        output.result(&report, |page| {
            draw::checks(page.heading("This computer"), &report.host);
            match self.all {
                true => draw_summary(page, &report.handsets),
                false => results.iter().for_each(|result| draw_one(page, result)),
            }
        });
        Ok((report, results))
    }
}

fn draw_summary(page: &mut Page, reports: &[HandsetReport]) {
    let cells = |report: &HandsetReport| {
        let or_dash = |cell: Option<&str>| cell.unwrap_or("-").to_owned();
        let reason = report.first_reason().map(|check: &Check| check.id.title());
        [
            report.id.clone(),
            or_dash(report.android.as_deref()),
            or_dash(report.graphics.gpu.as_deref()),
            or_dash(report.graphics.ddk.map(|ddk| ddk.to_string()).as_deref()),
            draw::verdict(report.verdict).1.into(),
            or_dash(reason),
        ]
    };
    page.gap().table(
        ["ID", "ANDROID", "GPU", "DRIVER", "VERDICT", "LOOK AT"],
        reports.iter().map(cells),
    );
}
