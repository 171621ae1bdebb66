//! Kills the real program at every step of a recorded run. One plain restore must then give the
//! starting state, from the same data folder and from an empty one.

use std::{
    process::Stdio,
    sync::{
        Arc,
        atomic::{AtomicUsize, Ordering::SeqCst},
    },
};

use anyhow::{Context, Result};
use nxready_e2e::wait_until;
use nxready_sim::{Action, State};

use crate::desk::*;

/// Lets `steps` steps through, freezes the handset at the next, and counts all that arrive.
fn freeze_after(desk: &Desk, steps: usize) -> Arc<AtomicUsize> {
    let arrived = Arc::new(AtomicUsize::new(0));
    let counter = arrived.clone();
    desk.phone.intercept(move |_| {
        if counter.fetch_add(1, SeqCst) < steps {
            Action::Proceed
        } else {
            Action::Hang
        }
    });
    arrived
}

async fn sweep(earlier: &[&str], victim: &str, from_an_empty_folder: bool) -> Result<()> {
    let desk = Desk::new().await?;
    // With no delay to wait through, every run takes the same steps.
    desk.phone
        .edit(|state| state.traced = nxready_sim::Traced::StartsAfter(Default::default()));
    desk.phone.set_prop(MODE, "0");
    let (start, before) = (desk.phone.state(), desk.phone.snapshot());
    let set_up = async || -> Result<_> {
        desk.phone.edit(|state| *state = State::clone(&start));
        let computer = desk.colleague()?;
        for line in earlier {
            computer.run(line, 0).await?;
        }
        Ok(computer)
    };

    let computer = set_up().await?;
    let recorded = freeze_after(&desk, usize::MAX);
    computer.run(victim, 0).await?;
    let steps = recorded.load(SeqCst);
    assert!(steps > 10, "only {steps} steps were recorded");

    for step in 0..steps {
        let computer = set_up().await?;
        let arrived = freeze_after(&desk, step);
        let mut child = computer
            .call(victim)?
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .spawn()?;
        // A run that has to poll less often than the recorded one ends by itself.
        wait_until("the step", || {
            arrived.load(SeqCst) > step || !matches!(child.try_wait(), Ok(None))
        })
        .await?;
        child.kill().await.ok();
        // Requests still on their way must not land in the middle of the restore.
        desk.phone.unplug();
        desk.phone.stop_intercepting();
        desk.phone.replug();
        desk.cable.settle().await?;

        let restorer = if from_an_empty_folder {
            desk.colleague()?
        } else {
            computer
        };
        let place = format!("killed at step {step} of {steps} of `{victim}`");
        restorer.run("restore", 0).await.context(place.clone())?;
        assert_eq!(desk.phone.snapshot(), before, "{place}");
    }
    Ok(())
}

#[tokio::test]
async fn prepare() -> Result<()> {
    sweep(&[], "prepare", false).await
}

#[tokio::test]
async fn prepare_restored_elsewhere() -> Result<()> {
    sweep(&[], "prepare", true).await
}

#[tokio::test]
async fn a_toggle() -> Result<()> {
    sweep(&["statistics 2"], "statistics 1", false).await
}

#[tokio::test]
async fn a_toggle_restored_elsewhere() -> Result<()> {
    sweep(&["statistics 2"], "statistics 1", true).await
}

#[tokio::test]
async fn restore() -> Result<()> {
    sweep(&["prepare"], "restore", false).await
}

#[tokio::test]
async fn restore_finished_elsewhere() -> Result<()> {
    sweep(&["prepare"], "restore", true).await
}
