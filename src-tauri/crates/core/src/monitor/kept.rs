//! The wizard's runs, which it keeps by itself as `runs/START.csv` in the data folder.

use std::{fs, path::PathBuf};

use jiff::{Timestamp, civil::DateTime, tz::Offset};
use serde::Serialize;
use specta::Type;

use super::Run;
use crate::{
    Error, Result,
    host::{self, DataFolder},
};

/// Beyond this, the oldest goes.
pub const RUNS_KEPT: usize = 50;
const FILE_NAME: &str = "%Y%m%d-%H%M%S.csv";

#[derive(Debug, Clone, PartialEq, Serialize, Type)]
pub struct KeptRun {
    #[specta(type = String)]
    pub started: Timestamp,
    pub setup: String,
    pub package: String,
    pub handset: String,
    pub seconds: usize,
}

pub struct KeptRuns(PathBuf);

impl KeptRuns {
    pub fn new(data: &DataFolder) -> Self {
        Self(data.path().join("runs"))
    }

    /// Replaces what was kept of the same run before.
    pub fn keep(&self, started: Timestamp, run: &Run) -> Result<()> {
        let path = self.path(started);
        let stored = run.to_csv().and_then(|csv| host::store(&path, &csv));
        stored.map_err(|cause| Error::storage("write", &path, &cause))?;
        // With a clock that was set back, the new run may seem the oldest.
        let others = self
            .starts()
            .into_iter()
            .map(|start| self.path(start))
            .filter(|it| *it != path);
        for old in others.skip(RUNS_KEPT - 1) {
            fs::remove_file(old).ok();
        }
        Ok(())
    }

    /// Newest first.
    pub fn list(&self) -> Vec<KeptRun> {
        let describe = |started| {
            let Run {
                setup,
                package,
                handset,
                samples,
                ..
            } = self.load_at(started).ok()?;
            Some(KeptRun {
                setup,
                started,
                package,
                handset,
                seconds: samples.len(),
            })
        };
        self.starts().into_iter().filter_map(describe).collect()
    }

    /// `started` is a [`KeptRun`]'s.
    pub fn load(&self, started: &str) -> Result<Run> {
        let unknown =
            |_| Error::bad_input(format!("No run started at {started}."), "Choose another.");
        self.load_at(started.parse().map_err(unknown)?)
    }

    fn load_at(&self, started: Timestamp) -> Result<Run> {
        Run::load(&self.path(started))
    }

    fn path(&self, started: Timestamp) -> PathBuf {
        self.0.join(started.strftime(FILE_NAME).to_string())
    }

    /// A file with any other name is someone's own, and is left alone.
    fn starts(&self) -> Vec<Timestamp> {
        let start = |entry: fs::DirEntry| {
            let time = DateTime::strptime(FILE_NAME, entry.file_name().to_str()?).ok()?;
            Offset::UTC.to_timestamp(time).ok()
        };
        let entries = fs::read_dir(&self.0).into_iter().flatten().flatten();
        let mut starts: Vec<_> = entries.filter_map(start).collect();
        starts.sort_by(|first, second| second.cmp(first));
        starts
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::monitor::Sample;

    #[test]
    fn the_newest_runs_stay_and_so_do_other_files() {
        let folder = tempfile::tempdir().unwrap();
        let kept = KeptRuns::new(&DataFolder::at(folder.path()));
        let run = Run {
            package: "com.game".into(),
            samples: vec![Sample::default()],
            ..Run::default()
        };
        let at = |second: usize| Timestamp::from_second(1_800_000_000 + second as i64).unwrap();
        kept.keep(at(0), &run).unwrap();
        fs::write(kept.0.join("mine.csv"), "").unwrap();
        (1..=RUNS_KEPT).for_each(|second| kept.keep(at(second), &run).unwrap());

        let starts: Vec<_> = kept.list().iter().map(|it| it.started).collect();
        assert_eq!(starts, (1..=RUNS_KEPT).rev().map(at).collect::<Vec<_>>());
        assert_eq!(kept.load(&at(1).to_string()).unwrap(), run);
        assert!(kept.0.join("mine.csv").exists() && kept.load("../mine").is_err());
    }
}
