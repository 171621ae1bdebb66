//! The engine's journal, with its files moved by toybox and its lock held by mksh and the kernel.

use std::fs;

use anyhow::Result;
use futures_util::future::try_join_all;
use nxready_core::host::DataFolder;
use nxready_core::journal::{OnConflict, Outcome, Session, Setting, Term};
use nxready_core::workflow::Engine;
use nxready_e2e::{PATIENCE, wait_for};
use tempfile::TempDir;

use crate::board::Board;

const MODE: &str = "/data/props/debug.mali.statistics_mode";
const TMP: &str = "/data/local/tmp";

/// One of several that use the board.
struct Computer {
    engine: Engine,
    _data: TempDir,
}

impl Computer {
    fn new(board: &Board) -> Result<Self> {
        let data = tempfile::tempdir()?;
        let engine = Engine::new(
            board.server.address(),
            DataFolder::at(data.path()),
            PATIENCE,
        );
        Ok(Self {
            engine,
            _data: data,
        })
    }

    async fn in_session<T>(&self, work: impl AsyncFnOnce(&mut Session) -> Result<T>) -> Result<T> {
        let handset = self.engine.select(None).await?;
        let mut session = self
            .engine
            .journals()
            .open(handset.device()?, handset.identity().await?)
            .await?;
        assert_eq!(session.take_warnings(), [""; 0], "the lock must be real");
        work(&mut session).await
    }

    async fn set_mode(&self, mode: &str) -> Result<()> {
        self.in_session(async |session| {
            session
                .set(
                    Setting::StatisticsMode,
                    Some(mode.into()),
                    Term::UntilRestored,
                )
                .await?;
            Ok(())
        })
        .await
    }

    async fn restore(&self) -> Result<Vec<Outcome>> {
        self.in_session(async |session| {
            let changes = session
                .restore(OnConflict::Ask, None, &mut Vec::new())
                .await?;
            Ok(changes.iter().map(|change| change.outcome).collect())
        })
        .await
    }
}

/// Whether toybox's `flock` finds the journal's lock free.
async fn is_unlocked(board: &Board) -> bool {
    let tried = board.adb.shell(&format!("flock -x -n 9 9<{TMP}")).await;
    tried.is_ok_and(|output| output.exit == 0)
}

#[tokio::test]
async fn another_computer_restores_any_value_byte_for_byte_and_leaves_no_file() -> Result<()> {
    let board = Board::start().await?;
    for original in ["", "1", " a 'b' \"c\" $d; `e` \\n *", "two\nlines\n", "-n"] {
        fs::write(board.path(MODE), original)?;
        Computer::new(&board)?.set_mode("2").await?;
        assert_eq!(fs::read_to_string(board.path(MODE))?, "2");
        assert!(board.path(TMP).join("nxready/journal.json").is_file());

        assert_eq!(Computer::new(&board)?.restore().await?, [Outcome::Restored]);
        assert_eq!(fs::read_to_string(board.path(MODE))?, original);
        assert_eq!(fs::read_dir(board.path(TMP))?.count(), 0);
    }
    Ok(())
}

#[tokio::test]
async fn the_lock_is_held_for_a_session_and_ends_with_its_stream() -> Result<()> {
    let board = &Board::start().await?;
    let computer = Computer::new(board)?;
    assert!(
        !computer
            .in_session(async |_| Ok(is_unlocked(board).await))
            .await?
    );
    wait_for("the lock to end", || async {
        is_unlocked(board).await.then_some(())
    })
    .await
}

#[tokio::test]
async fn eight_computers_at_once_keep_the_true_original() -> Result<()> {
    let board = Board::start().await?;
    fs::write(board.path(MODE), "0")?;
    let computers = (0..8)
        .map(|_| Computer::new(&board))
        .collect::<Result<Vec<_>>>()?;
    let modes = ["1", "2"].into_iter().cycle();
    try_join_all(
        computers
            .iter()
            .zip(modes)
            .map(|(it, mode)| it.set_mode(mode)),
    )
    .await?;
    assert_eq!(Computer::new(&board)?.restore().await?, [Outcome::Restored]);
    assert_eq!(fs::read_to_string(board.path(MODE))?, "0");
    Ok(())
}
