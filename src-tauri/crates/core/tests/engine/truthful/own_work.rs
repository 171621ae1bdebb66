//! NX Ready's own work, in this window or beside it, is never taken for someone else's.

use super::prelude::*;

#[tokio::test(start_paused = true)]
async fn a_mode_that_is_set_during_a_launch_waits_its_turn() {
    let (phone, ada) = nx_world();
    let live = with_app(&ada, Step::Statistics).await;
    let id = id(&live);
    let set_mode = press(
        &live,
        Action::SetMode {
            mode: Mode::Counters,
        },
    );
    let (launched, set) = tokio::join!(Box::pin(live.launch(&id)), Box::pin(set_mode));
    assert_eq!((launched.unwrap().running, set), (true, Ok(())));
    assert_eq!(phone.prop(MODE), "2");
}

#[tokio::test(start_paused = true)]
async fn a_rehearsals_changes_are_shown_on_its_own_handset() {
    let (phone, ada) = nx_world();
    let live = with_app(&ada, Step::Restore).await;
    let watch = async {
        let mut most_open = 0;
        for _ in 0..16 {
            seconds(1).await;
            assert_eq!(shown(&live).absent, []);
            if phone.traced_running() {
                assert_ne!(word(&live, Step::Restore), Some("Clean"));
            }
            most_open = most_open.max(open_changes(&live));
        }
        most_open
    };
    assert_eq!(tokio::join!(rehearse(&live), watch).1, 2);
}

#[tokio::test(start_paused = true)]
async fn the_command_beside_the_wizard_changes_a_handset_that_is_still_connected() {
    let (_, ada) = nx_world();
    let live = open(&ada, Step::Gpu).await;
    ada.prepare_only(nx()).await;
    for _ in 0..40 {
        tokio::time::sleep(Duration::from_millis(100)).await;
        assert_eq!(shown(&live).absent, []);
    }
    assert_eq!(
        (open_changes(&live), status(&live, Step::Restore)),
        (2, StepStatus::Todo)
    );
    assert!(!shown(&live).outstanding[0].is_someone_elses);
}
