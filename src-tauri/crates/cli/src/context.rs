//! What every command that talks to a handset starts from: the engine, and which handsets to use.

use std::env;

use futures_util::{StreamExt, stream::FuturesUnordered};
use nxready_adb::ServerAddress;
use nxready_core::{
    Call, Error, Result,
    checks::Status,
    host::DataFolder,
    replay::Replay,
    workflow::{Engine, Handset},
};
use nxready_sim::demo;

use crate::{
    args::{self, Global},
    output::{Output, Progress},
};

pub struct Context<'a> {
    pub engine: Engine,
    pub output: &'a Output,
    /// What `-s` said.
    pub serial: Option<String>,
    /// The simulated server, with `--demo`.
    pub demo: Option<nxready_sim::Server>,
}

impl<'a> Context<'a> {
    pub fn open(global: &Global, output: &'a Output) -> Result<Self> {
        let mut simulated = None;
        let engine = if let Some(bundle) = &global.replay {
            // The parser misses a clash of two options that stand either side of the command.
            if global.demo {
                return Err(Error::bad_input(
                    "--demo and --replay cannot be used together.",
                    "Leave out one of them.",
                ));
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
                    "These handsets are simulated. No real one is read or changed.",
                );
            });
            engine
        } else {
            let data = DataFolder::from_env()?;
            Engine::new(ServerAddress::from_env(variable)?, data, global.timeout)
        };
        output.hints.borrow_mut().call = Call {
            handset: global.serial.clone(),
            ..engine.call()
        };
        Ok(Self {
            engine,
            output,
            serial: global.serial.clone(),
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
        self.engine.select(self.wanted().as_deref()).await
    }

    /// Does `work` on every handset at once, and calls `arrived` as each finishes. The results
    /// come back in adb's order.
    pub async fn on_all<T>(
        &self,
        verb: &'static str,
        work: impl AsyncFn(Handset) -> T,
        arrived: impl Fn(&T),
    ) -> Result<Vec<T>> {
        if self.serial.is_some() {
            return Err(Error::bad_input(
                "--all and -s cannot be used together.",
                "Leave out one of them.",
            ));
        }
        self.output.hints.borrow_mut().is_about_all = true;
        let (handsets, work) = (self.engine.each_handset().await?, &work);
        let progress = Progress::of_handsets(verb, handsets.len());
        let mut running: FuturesUnordered<_> = (handsets.into_iter().enumerate())
            .map(|(index, handset)| async move { Some((index, work(handset.await?).await)) })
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
