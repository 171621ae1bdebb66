//! Two wrapped commands on one handset.

use std::{fs, process::Stdio};

use anyhow::Result;
use nxready_e2e::{PATIENCE, wait_until};
use tokio::time::timeout;

use crate::desk::*;

#[tokio::test]
async fn the_first_to_end_leaves_the_handset_to_the_second_which_sets_it_back() -> Result<()> {
    let desk = Desk::new().await?;
    let before = desk.phone.snapshot();
    let mut jobs = Vec::new();
    for mode in ["1", "2"] {
        let mut wrap = desk.call(&format!("prepare --mode {mode} -- sh -c"))?;
        wrap.arg(format!(
            "touch {mode}; while [ -e {mode} ]; do sleep 0.05; done"
        ));
        let marker = desk.computer().folder().join(mode);
        let job = wrap.stderr(Stdio::null()).spawn()?;
        wait_until("the job to start", || marker.exists()).await?;
        jobs.push((job, marker));
    }
    for (mut job, marker) in jobs {
        assert!(desk.phone.traced_running() && desk.phone.prop(MODE) == "2");
        fs::remove_file(marker)?;
        assert_eq!(timeout(PATIENCE, job.wait()).await??.code(), Some(0));
    }
    assert_eq!(desk.phone.snapshot(), before);
    Ok(())
}
