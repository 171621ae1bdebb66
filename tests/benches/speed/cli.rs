//! The command's rows. Each run's answer is checked: a quick wrong one is no figure.

use anyhow::{Context, Result, ensure};
use futures_util::future::try_join_all;
use nxready_e2e::{Attached, Rig, Run, cli_path};
use nxready_sim::profiles::NX_APP;

use crate::figures::{Table, megabytes, race};
use crate::modelled_phone;

const CHECK_ALL: [&str; 5] = ["check", "--all", "--json", "-p", NX_APP];
const DEBUGGABLE_APPS: usize = 5;
/// As Arm's scripts find debuggable apps.
const RUN_AS_EACH: &str = "for line in $(pm list packages -3); do \
                           run-as ${line#package:} true 2>/dev/null && echo $line; done";

/// A server with this many handsets.
struct Shelf {
    rig: Rig,
    handsets: Vec<Attached>,
}

impl Shelf {
    async fn of(count: usize) -> Result<Self> {
        let rig = Rig::start().await?;
        let plugged = try_join_all((0..count).map(|n| rig.plug(modelled_phone(n)))).await?;
        Ok(Self {
            handsets: plugged.into_iter().map(|(_, attached)| attached).collect(),
            rig,
        })
    }

    async fn adb(&self, arguments: &[&str]) -> Result<String> {
        let run = Run::of(self.rig.server.adb().args(arguments)).await?;
        ensure!(run.stderr.is_empty(), "{run:?}");
        Ok(run.stdout)
    }

    async fn check(&self, arguments: &[&str]) -> Result<()> {
        self.verify(&self.rig.computer.nxready(arguments).await?)
    }

    fn verify(&self, run: &Run) -> Result<()> {
        let verdicts = run.stdout.matches(r#""verdict":"preparable""#).count();
        ensure!(
            verdicts == self.handsets.len(),
            "{verdicts} right verdicts: {:.2000}",
            run.stdout
        );
        Ok(())
    }

    /// The most memory that `check --all` holds at once, in megabytes.
    async fn peak_memory(&self) -> Result<f64> {
        let mut time = self.rig.computer.command("time");
        let run = Run::of(time.arg("--format=%M").arg(cli_path()?).args(CHECK_ALL)).await?;
        self.verify(&run)?;
        Ok(megabytes(
            run.stderr
                .lines()
                .last()
                .context("time said nothing")?
                .parse()?,
        ))
    }
}

pub async fn one_handset(table: &mut Table) -> Result<()> {
    let shelf = Shelf::of(1).await?;
    let shell = async |line: &str| shelf.adb(&["shell", line]).await;
    let check = async || shelf.check(&["check", "--json", "-p", NX_APP]).await;

    let (ours, theirs) = race(check, async || shell("cmd gpu vkjson").await.map(drop)).await?;
    table.ratio(
        "`check -p`",
        ours,
        ("`adb shell cmd gpu vkjson`", theirs),
        1.1,
    );

    let guide = async || {
        shelf.adb(&["devices", "-l"]).await?;
        shell("pidof traced").await?;
        shell("cmd gpu vkjson").await?;
        shell(&format!("run-as {NX_APP} id")).await?;
        shell(&format!("cmd package resolve-activity --brief {NX_APP}")).await?;
        shell("getprop debug.mali.statistics_mode").await.map(drop)
    };
    let (ours, theirs) = race(check, guide).await?;
    table.ratio(
        "`check -p`",
        ours,
        ("the guide's six commands, in turn", theirs),
        1.0,
    );

    let apps = async || {
        let listed = shelf
            .rig
            .computer
            .nxready(&["apps", "--json"])
            .await?
            .json()?;
        ensure!(
            listed["apps"].as_array().map(Vec::len) == Some(DEBUGGABLE_APPS),
            "{listed}"
        );
        Ok(())
    };
    let run_as_each = async || {
        ensure!(shell(RUN_AS_EACH).await?.lines().count() == DEBUGGABLE_APPS);
        Ok(())
    };
    let (ours, theirs) = race(apps, run_as_each).await?;
    table.ratio(
        "`apps`",
        ours,
        ("`run-as` on each package, in one shell", theirs),
        0.25,
    );
    Ok(())
}

pub async fn many_handsets(table: &mut Table) -> Result<()> {
    let (one, twenty, many) = (
        Shelf::of(1).await?,
        Shelf::of(20).await?,
        Shelf::of(200).await?,
    );
    let race_shelves = async |work: &Shelf, baseline: &Shelf| {
        race(
            async || work.check(&CHECK_ALL).await,
            async || baseline.check(&CHECK_ALL).await,
        )
        .await
    };

    let work = "`check --all`, 20 devices";
    let (ours, theirs) = race_shelves(&twenty, &one).await?;
    table.ratio(work, ours, ("one device", theirs), 2.0);
    let small = twenty.peak_memory().await?;
    table.row(
        [work, &format!("{small:.0} MB"), "", "under 60 MB"],
        small < 60.0,
    );

    let work = "`check --all`, 200 devices";
    let (ours, theirs) = race_shelves(&many, &twenty).await?;
    table.ratio(work, ours, ("20 devices", theirs), 10.0);
    let large = many.peak_memory().await?;
    let measured = format!("{large:.0} MB, {:.2} ×", large / small);
    let baseline = format!("20 devices: {small:.0} MB");
    table.row(
        [work, &measured, &baseline, "at most 10 ×"],
        large <= small * 10.0,
    );
    Ok(())
}
