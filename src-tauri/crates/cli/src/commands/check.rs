//! `nxready check`, and what `prepare` shares with it.

use nxready_core::{
    Result,
    checks::{Check, CheckId, Request, Verdict, connection},
    host::HostSystem,
    report::Report,
    workflow::{Handset, HandsetReport, worst_exit_code},
};

use super::{reports::ReportFiles, request::RequestArgs};
use crate::{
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
    request: RequestArgs,
    /// Every connected handset, all at once
    #[arg(long)]
    pub all: bool,
    /// Ask for vkjson even though it seems to have restarted this handset before
    #[arg(long)]
    retry_vkjson: bool,
    #[command(flatten)]
    files: ReportFiles,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Job {
    Check {
        allow_preparable: bool,
    },
    Prepare,
    /// Preparing one handset for a command.
    Wrap,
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
    let request = args.survey.request(session)?;
    let check = async |handset: Handset| session.engine.check(&handset, &request).await;
    let job = Job::Check {
        allow_preparable: args.allow_preparable,
    };
    let (report, _) = args.survey.run(session, &request, job, check).await?;
    match worst_exit_code(report.handsets.iter().map(HandsetReport::exit_code)) {
        code if code == Verdict::Preparable.exit_code() && args.allow_preparable => Ok(Exit::DONE),
        code => Ok(code.into()),
    }
}

impl Survey {
    pub fn request(&self, session: &Session) -> Result<Request> {
        self.files.check()?;
        self.request.request(session)
    }

    /// Does `work` on each handset, checks this computer meanwhile, and prints and saves it all.
    pub async fn run<T: Surveyed>(
        &self,
        session: &Session<'_>,
        request: &Request,
        job: Job,
        work: impl AsyncFn(Handset) -> T,
    ) -> Result<(Report, Vec<T>)> {
        session.output.hints.borrow_mut().request = self.request.as_given();
        let allow_preparable = job
            != Job::Check {
                allow_preparable: false,
            };
        let (report, results) = match Box::pin(self.gather(session, request, job, work)).await {
            Ok(gathered) => gathered,
            Err(error) => {
                // Otherwise a CI server would show the files of an earlier run.
                let host = vec![CheckId::Connection.from_error(&error)];
                let report = session.report(request, host, Vec::new());
                self.files.save(&report, allow_preparable).ok();
                return Err(error);
            }
        };
        session.output.text(|page| {
            draw::checks(page.heading("This computer"), &report.host);
            if !self.all {
                results
                    .iter()
                    .for_each(|result| self.draw(page, result, request));
            }
            for absent in &report.handsets[results.len()..] {
                draw::handset(page, absent, true);
            }
            if self.all {
                draw_summary(page, &report.handsets);
            }
        });
        self.files.save(&report, allow_preparable)?;
        session.output.json(&report);
        Ok((report, results))
    }

    /// The report has a handset for each result, and then those of the roster that are absent.
    async fn gather<T: Surveyed>(
        &self,
        session: &Session<'_>,
        request: &Request,
        job: Job,
        work: impl AsyncFn(Handset) -> T,
    ) -> Result<(Report, Vec<T>)> {
        let (engine, output) = (&session.engine, session.output);
        let verb = if matches!(job, Job::Check { .. }) {
            "Checking"
        } else {
            "Preparing"
        };
        let work = async |handset: Handset| {
            if self.retry_vkjson {
                engine.allow_vkjson(&handset).await;
            }
            work(handset).await
        };
        let arrived = |result: &T| output.text(|page| self.draw(page, result, request));
        let handsets = async {
            match self.all {
                true => session.on_all(verb, work, arrived).await,
                false => Ok(vec![waiting(verb, work(session.handset().await?)).await]),
            }
        };
        // Only one of the two may start a server.
        engine.ensure_server().await?;
        let host = async { Ok(engine.host_checks(request.goal).await) };
        let (results, host) = tokio::try_join!(biased; handsets, host)?;

        let mut reports: Vec<_> = results
            .iter()
            .map(|result| result.report().clone())
            .collect();
        let is_about_one = !self.all && (job == Job::Wrap || session.wanted().is_some());
        if request.requirements.is_some() && !is_about_one {
            reports.extend(engine.absentees(
                request,
                &engine.rows().await.unwrap_or_default(),
                &reports,
            ));
        }
        if reports.is_empty() {
            return Err(connection::no_handset(HostSystem::CURRENT));
        }
        Ok((session.report(request, host, reports), results))
    }

    fn draw(&self, page: &mut Page, result: &impl Surveyed, request: &Request) {
        draw::handset(page, result.report(), self.all);
        result.draw_more(page);
        draw::conclusion(
            if self.all { page } else { page.gap() },
            result.report(),
            request.goal,
        );
    }
}

fn draw_summary(page: &mut Page, reports: &[HandsetReport]) {
    let cells = |report: &HandsetReport| {
        let or_dash = |cell: Option<&str>| cell.unwrap_or("-").to_owned();
        let reason = report.first_reason().map(|check: &Check| check.id.title());
        let is_changed = report.changes.iter().any(|change| change.outcome.is_open());
        let changed_by = report
            .opened
            .as_ref()
            .filter(|_| is_changed)
            .map(|stamp| stamp.author.user.clone());
        [
            report.id.clone(),
            or_dash(report.name.as_deref().or(report.model.as_deref())),
            or_dash(report.android.as_deref()),
            or_dash(report.graphics.gpu.as_deref()),
            or_dash(report.graphics.ddk.map(|ddk| ddk.to_string()).as_deref()),
            draw::verdict(report.verdict).1.into(),
            or_dash(reason),
            or_dash(changed_by.as_deref()),
        ]
    };
    page.gap().table(
        [
            "ID",
            "NAME",
            "ANDROID",
            "GPU",
            "DRIVER",
            "VERDICT",
            "LOOK AT",
            "CHANGED BY",
        ],
        reports.iter().map(cells),
    );
}
