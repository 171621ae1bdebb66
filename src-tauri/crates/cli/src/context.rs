//! What every command that talks to a handset starts from: the engine, and which handsets to use.

use std::{cell::RefCell, env, path::PathBuf};

use futures_util::{StreamExt, future::join_all, stream::FuturesUnordered};
use nxready_adb::ServerAddress;
use nxready_core::{
    Call, Error, Result,
    checks::{Request, Status, Target},
    host::DataFolder,
    replay::Replay,
    requirements::Requirements,
    workflow::{Claim, Engine, Handset, HandsetReport},
};
use nxready_sim::demo;

use crate::{
    args::{self, Global},
    output::{Output, Progress},
};

pub struct Context<'a> {
    pub engine: Engine,
    pub output: &'a Output,
    /// What `-s` said, with a name from the roster turned into its serial.
    pub serial: Option<String>,
    pub any: bool,
    pub team_file: Option<PathBuf>,
    pub team: Option<Requirements>,
    /// `--all` and `--any` are limited to the team's roster.
    keeps_to_roster: bool,
    /// The command changes nothing, so `--any` need reserve nothing.
    only_looks: bool,
    claim: RefCell<Option<Claim>>,
    /// The simulated server, with `--demo`.
    pub demo: Option<nxready_sim::Server>,
}

impl<'a> Context<'a> {
    pub fn open(global: &Global, output: &'a Output, only_looks: bool) -> Result<Self> {
        let team = global
            .require
            .as_deref()
            .map(Requirements::load)
            .transpose()?;
        let serial = match (&global.serial, &team) {
            (Some(_), _) if global.any => return Err(clash("--any and -s")),
            (Some(name), Some(team)) => Some(team.serial_for(name)?),
            (serial, _) => serial.clone(),
        };
        if global.roster && team.as_ref().is_none_or(|team| team.handsets.is_empty()) {
            return Err(Error::bad_input(
                "--roster needs a team's file that has a roster.",
                "Name one with --require, and list each device in it under [[handsets]].",
            ));
        }
        let mut simulated = None;
        let engine = if let Some(bundle) = &global.replay {
            // The parser misses a clash of two options that stand either side of the command.
            if global.demo {
                return Err(clash("--demo and --replay"));
            }
            let replay = Replay::open(bundle)?;
            output.aside(|page| {
                page.conclusion(Status::Warn, "replay", &replay.mark().sentence());
            });
            Engine::for_replay(replay, global.timeout)
        } else if global.demo {
            let data = DataFolder::from_env()?;
            let (engine, server) = Engine::for_demo(&data, global.timeout, demo::open)?;
            simulated = Some(server);
            output.aside(|page| {
                page.conclusion(
                    Status::Warn,
                    "demo",
                    "These devices are simulated. No real one is read or changed.",
                );
            });
            engine
        } else {
            let data = DataFolder::from_env()?;
            Engine::new(ServerAddress::from_env(variable)?, data, global.timeout)
        };
        output.hints.borrow_mut().call = Call {
            handset: serial.clone(),
            ..engine.call()
        };
        Ok(Self {
            engine,
            output,
            serial,
            any: global.any,
            team_file: global.require.clone(),
            team,
            keeps_to_roster: global.roster,
            only_looks,
            claim: RefCell::default(),
            demo: simulated,
        })
    }

    /// The handset that the user named, one way or another.
    pub fn wanted(&self) -> Option<String> {
        // ANDROID_SERIAL is about a real handset.
        self.serial.clone().or_else(|| match self.engine.replay() {
            Some(replay) => replay.chosen().map(Into::into),
            None if self.engine.is_demo() => Some(demo::NX_PHONE.into()),
            None => variable("ANDROID_SERIAL")
                .map(args::serial)
                .filter(|serial| !serial.is_empty()),
        })
    }

    pub async fn handset(&self) -> Result<Handset> {
        if !self.any {
            return self.handset_for(&Request::default()).await;
        }
        let package = self.team.as_ref().and_then(|team| team.package.clone());
        let app = package.map(|package| Target {
            package,
            activity: None,
            user: None,
        });
        self.handset_for(&Request::new(None, app, self.team.clone())?)
            .await
    }

    /// For a job that brings the app with it, and so asks nothing of the one that is installed.
    pub async fn handset_to_install_on(
        &self,
        goal: Option<nxready_core::mali::Goal>,
    ) -> Result<Handset> {
        let team = self.team.clone().map(|team| Requirements {
            min_version_code: None,
            ..team
        });
        self.handset_for(&Request::new(goal, None, team)?).await
    }

    /// `request` is what `--any` picks by.
    pub async fn handset_for(&self, request: &Request) -> Result<Handset> {
        if !self.any {
            return match self.keeps_to_roster {
                true => Err(Error::bad_input(
                    "--roster goes with --all or --any.",
                    "Add one of them, or leave it out.",
                )),
                false => self.engine.select(self.wanted().as_deref()).await,
            };
        }
        let each = self
            .engine
            .each_handset()
            .await?
            .into_iter()
            .map(|handset| self.if_allowed(handset));
        let handsets = join_all(each).await.into_iter().flatten().collect();
        let claim = Box::pin(self.engine.claim_any(handsets, request, self.only_looks)).await?;
        let handset = claim.handset.clone();
        self.output.hints.borrow_mut().call.handset = Some(handset.id.clone());
        self.claim.replace(Some(claim));
        Ok(handset)
    }

    /// For a command whose changes outlast it: the handset stays taken until it is restored.
    pub async fn keep_claim(&self, report: &mut HandsetReport) {
        if let Some(claim) = self.claim.take() {
            self.engine.hand_over(claim, report).await;
        }
    }

    pub async fn release_claim(&self) -> Result<()> {
        match self.claim.take() {
            Some(claim) => Box::pin(self.engine.release(claim)).await,
            None => Ok(()),
        }
    }

    pub fn roster(&self) -> Option<&Requirements> {
        self.team.as_ref().filter(|_| self.keeps_to_roster)
    }

    async fn if_allowed(&self, handset: impl Future<Output = Option<Handset>>) -> Option<Handset> {
        let handset = handset.await?;
        match self.roster() {
            Some(team) => handset.is_on_roster(team).await.then_some(handset),
            None => Some(handset),
        }
    }

    /// Does `work` on every handset at once, and calls `arrived` as each finishes. The results
    /// come back in adb's order.
    pub async fn on_all<T>(
        &self,
        verb: &'static str,
        work: impl AsyncFn(Handset) -> T,
        arrived: impl Fn(&T),
    ) -> Result<Vec<T>> {
        if self.serial.is_some() || self.any {
            return Err(clash(if self.any {
                "--all and --any"
            } else {
                "--all and -s"
            }));
        }
        self.output.hints.borrow_mut().is_about_all = true;
        let (handsets, work) = (self.engine.each_handset().await?, &work);
        let progress = Progress::of_handsets(verb, handsets.len());
        let mut running: FuturesUnordered<_> = (handsets.into_iter().enumerate())
            .map(|(index, handset)| async move {
                Some((index, work(self.if_allowed(handset).await?).await))
            })
            .collect();
        let mut results = Vec::new();
        while let Some(finished) = running.next().await {
            if let Some((index, result)) = finished {
                progress.make_way(|| arrived(&result));
                results.push((index, result));
            }
            progress.advance();
        }
        results.sort_by_key(|(index, _)| *index);
        Ok(results.into_iter().map(|(_, result)| result).collect())
    }
}

/// A value that is not UTF-8 must be refused as what it is, not taken for unset.
fn variable(name: &str) -> Option<String> {
    Some(env::var_os(name)?.to_string_lossy().into())
}

fn clash(options: &str) -> Error {
    Error::bad_input(
        format!("{options} cannot be used together."),
        "Leave out one of them.",
    )
}
