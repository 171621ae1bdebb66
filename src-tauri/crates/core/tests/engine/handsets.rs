//! Which handset is meant.

use futures_util::{StreamExt, stream::FuturesUnordered};
use nxready_core::{ErrorKind, Exit};
use nxready_sim::{Behaviour, Handset, Route, Server, profiles};

use crate::world::*;

const WIFI: &str = "192.0.2.7:5555";

#[tokio::test(start_paused = true)]
async fn one_phone_on_usb_and_two_wireless_routes_is_one_handset_reached_over_usb() {
    let (phone, server) = (Handset::new(profiles::nx_phone()), Server::default());
    server.plug(&phone, Route::WiFi, WIFI);
    server.plug(&phone, Route::WiFi, "adb-X-Ab12Cd._adb-tls-connect._tcp");
    let ada = Computer::new(&server, "ada");
    assert!(ada.only().await.row().is_wireless());

    server.plug_usb(&phone);
    assert_eq!(ada.rows().await.unwrap().len(), 3);
    for wanted in [None, Some(WIFI)] {
        assert_eq!(
            ada.select(wanted).await.unwrap().id,
            phone.prop("ro.serialno")
        );
    }
}

#[tokio::test(start_paused = true)]
async fn none_an_unknown_one_and_several_each_say_what_to_do() {
    let server = Server::default();
    let ada = Computer::new(&server, "ada");
    let error = async |wanted| ada.select(wanted).await.err().unwrap();
    assert!(error(None).await.remedy.contains("USB debugging"));

    server.plug(
        &Handset::new(profiles::nx_phone()),
        Route::Usb,
        "CDC Data port",
    );
    assert!(error(Some("B")).await.remedy.contains("CDC Data port"));
    server.plug(
        &Handset::new(profiles::older_mali_phone()),
        Route::Usb,
        "CDC Data port",
    );
    for wanted in [None, Some("CDC Data port")] {
        assert_eq!(error(wanted).await.kind, ErrorKind::SeveralHandsets);
    }
    let second = ada
        .select(Some(&ada.rows().await.unwrap()[1].id))
        .await
        .unwrap();
    assert_eq!(
        second.identity().await.unwrap().model,
        "Demo Older Mali Phone"
    );

    server.stop();
    assert_eq!(error(None).await.kind, ErrorKind::NoServer);
}

#[tokio::test(start_paused = true)]
async fn a_server_without_transport_ids_is_still_served() {
    let (phone, ada) = nx_world();
    ada.server
        .configure(|options| options.protocol_version = 39);
    assert_eq!(
        (ada.prepare_only(nx()).await.exit().code(), phone.prop(MODE)),
        (0, "2".into())
    );
}

#[tokio::test(start_paused = true)]
async fn a_silent_handset_delays_no_other() {
    let server = Server::default();
    server.plug(
        &Handset::new(nx_phone_with(|state| state.on("", Behaviour::Hang))),
        Route::WiFi,
        "192.0.2.1:5555",
    );
    server.plug(
        &Handset::new(profiles::nx_phone().with_serial("B")),
        Route::WiFi,
        WIFI,
    );
    let mut each: FuturesUnordered<_> = Computer::new(&server, "ada")
        .each_handset()
        .await
        .unwrap()
        .into_iter()
        .collect();
    let started = tokio::time::Instant::now();
    assert_eq!(each.next().await.flatten().unwrap().id, WIFI);
    assert!(started.elapsed().is_zero(), "simulated time");
}

#[test]
fn the_worst_handset_decides() {
    use Exit::*;
    assert_eq!(
        [
            &[][..],
            &[Done, Preparable],
            &[Preparable, CouldNotTell, Done],
            &[CouldNotTell, Failed, Preparable]
        ]
        .map(|exits| Exit::worst(exits.iter().copied()).code()),
        [0, 4, 3, 1]
    );
}

#[tokio::test(start_paused = true)]
async fn a_wireless_handset_is_found_by_its_own_serial_and_its_changes_outlast_its_absence() {
    let server = Server::default();
    let phone = Handset::new(profiles::nx_phone().with_serial("SHELF-1"));
    server.plug(&phone, Route::WiFi, "192.0.2.7:5555");
    let ada = Computer::new(&server, "ada");
    assert_eq!(
        ada.select(Some("SHELF-1")).await.unwrap().id,
        "192.0.2.7:5555"
    );

    ada.set_mode("2").await.unwrap();
    phone.unplug();
    let entry = nxready_core::requirements::RosterEntry {
        serial: "SHELF-1".into(),
        name: None,
    };
    assert_eq!(ada.absent().report(&entry).changes[0].name, MODE);
}
