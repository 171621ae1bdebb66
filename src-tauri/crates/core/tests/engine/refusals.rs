//! A check remembers what a handset has refused, until it restarts or a retry succeeds.

use nxready_core::{
    checks::{CheckId, Request, Status, Verdict},
    workflow::Wishes,
};
use nxready_sim::{Behaviour, Refusal, Reply, Traced};

use crate::world::*;

async fn verdict(computer: &Computer) -> Verdict {
    computer.check_only(&Request::default()).await.verdict
}

#[tokio::test(start_paused = true)]
async fn a_service_that_would_not_start_blocks_until_a_restart() {
    let (phone, ada) = world(nx_phone_with(|state| state.traced = Traced::Removed));
    assert_eq!(verdict(&ada).await, Verdict::Preparable);
    let error = ada.prepare_only(nx()).await.report.error.unwrap();

    let report = ada.check_only(&Request::default()).await;
    let check = check_of(&report, CheckId::Perfetto);
    assert_eq!(
        (report.exit().code(), check.status, &check.finding),
        (1, Status::Fail, &error.message)
    );
    phone.reboot();
    assert_eq!(verdict(&ada).await, Verdict::Preparable);
}

#[tokio::test(start_paused = true)]
async fn a_refused_mode_blocks_until_a_retry_succeeds() {
    let (phone, ada) = world(nx_phone_with(|state| {
        state.quirks.refused_props.push(Refusal::value(MODE, "2"))
    }));
    for _ in ["the first try", "a retry"] {
        phone.clear_logs();
        assert_eq!(ada.prepare_only(nx()).await.exit().code(), 1);
        assert!(phone.commands().contains(&format!("setprop {MODE} 2")));
        assert_eq!(verdict(&ada).await, Verdict::Blocked);
    }
    phone.edit(|state| state.quirks.refused_props.clear());
    assert_eq!(ada.prepare_only(nx()).await.exit().code(), 0);
    ada.restore_only().await;
    assert_eq!(verdict(&ada).await, Verdict::Preparable);
}

#[tokio::test(start_paused = true)]
async fn refused_settings_are_tested_again_by_any_prepare() {
    let (phone, ada) = nx_world();
    ada.prepare_only(nx()).await;
    let refusal = Reply::error(255, "Security exception: Permission denial");
    phone.edit(|state| state.on_next(1, "settings put", Behaviour::Reply(refusal)));
    assert_eq!(
        ada.prepare_only(Wishes {
            keep_awake: true,
            ..nx()
        })
        .await
        .exit()
        .code(),
        1
    );
    assert_eq!(verdict(&ada).await, Verdict::Blocked);
    assert_eq!(ada.prepare_only(nx()).await.exit().code(), 0);
    assert_eq!(verdict(&ada).await, Verdict::Ready);
}

#[tokio::test(start_paused = true)]
async fn a_stored_refusal_of_version_1_is_read() {
    let (phone, ada) = nx_world();
    let file = ada
        .data()
        .path()
        .join(format!("refusals/{}.json", phone.state().boot_id));
    let sample = r#"{"version":1,"refusals":{"statistics":{"message":"No.","remedy":"Ask.","evidence":[]}}}"#;
    nxready_core::host::store(&file, sample.as_bytes()).unwrap();
    let report = ada.check_only(&Request::default()).await;
    assert_eq!(check_of(&report, CheckId::Statistics).finding, "No.");
}
