//! Handsets that share a serial number and a model (rule 12).

use nxready_core::journal::{OnConflict, Outcome};
use nxready_sim::Handset;

use crate::world::*;

/// A prepared handset that has lost its journal and been unplugged, and its twin in its place.
async fn swapped(is_restarted: bool) -> (Handset, Handset, Computer) {
    let (own, ada) = nx_world();
    ada.prepare_only(nx()).await;
    if is_restarted {
        own.reboot();
    }
    own.edit(|state| state.wipe_tmp());
    own.unplug();
    let twin = Handset::new(nx_phone_with(|state| state.boot_id = "twin".into()));
    ada.server.plug_usb(&twin);
    (own, twin, ada)
}

#[tokio::test(start_paused = true)]
async fn nothing_done_to_a_twin_costs_a_handset_its_backup() {
    for is_restarted in [false, true] {
        for deed in ["check", "restore", "prepare", "force", "keep"] {
            let (own, twin, ada) = swapped(is_restarted).await;
            match deed {
                "check" => drop(ada.check_only(&Default::default()).await),
                "restore" => drop(ada.restore_only().await),
                "prepare" => drop((ada.prepare_only(nx()).await, ada.restore_only().await)),
                _ => {
                    twin.set_prop(TRACED, "1");
                    ada.settle(if deed == "keep" {
                        OnConflict::Keep
                    } else {
                        OnConflict::Force
                    })
                    .await;
                }
            }
            assert!(!ada.changes_only().await.has_open_changes(), "{deed}");
            twin.unplug();
            own.replug();

            assert!(
                outcomes(&ada.changes_only().await.changes).contains(&(TRACED, Outcome::Conflict)),
                "{deed}"
            );
            assert_eq!(
                ada.absent().besides(&[]).unwrap().len(),
                1,
                "{deed}: it is awake again"
            );
            assert_eq!(ada.settle(OnConflict::Force).await.restore_exit().code(), 0);
            assert_eq!(
                (own.prop(TRACED), own.prop(MODE)),
                ("".into(), "".into()),
                "{deed}"
            );
            assert_eq!(ada.absent().besides(&[]).unwrap(), [], "{deed}");
        }
    }
}

#[tokio::test(start_paused = true)]
async fn a_handset_restarted_and_restored_elsewhere_stays_clean() {
    let (phone, ada) = nx_world();
    ada.prepare_only(nx()).await;
    phone.reboot();
    ada.other().restore_only().await;
    for value in ["", "0"] {
        phone.set_prop(TRACED, value);
        assert_eq!(ada.changes_only().await.changes, []);
        assert_eq!(ada.restore_only().await.changes, []);
        assert_eq!(ada.absent().besides(&[]).unwrap(), []);
        phone.reboot();
    }
}
