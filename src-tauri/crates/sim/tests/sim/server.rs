//! The server front. Every address here is only text.

use std::sync::Arc;
use std::time::Duration;

use nxready_adb::{Client, ConnectOutcome, Error, PairOutcome, ServerAddress, Tracker};
use nxready_sim::{Handset, Pairing, PairingSupport, Route, Server, profiles};

use crate::{Phone, client, transport};

async fn next_states(tracker: &mut Tracker) -> Vec<String> {
    let rows = tracker.next().await.expect("the server pushes a list");
    rows.iter().map(|row| row.state.to_string()).collect()
}

#[tokio::test(start_paused = true)]
async fn each_change_to_the_list_is_pushed() {
    let (server, phone) = (Server::default(), Handset::new(profiles::waiting_phone()));
    let tracker = &mut client(&server).track_devices().await.unwrap();
    assert!(next_states(tracker).await.is_empty());
    let row = server.plug_usb(&phone);
    assert_eq!(next_states(tracker).await, ["unauthorized"]);
    phone.authorise();
    assert_eq!(next_states(tracker).await, ["device"]);
    server.set_state(row, "offline");
    assert_eq!(next_states(tracker).await, ["offline"]);
    phone.unplug();
    assert!(next_states(tracker).await.is_empty());
    server.stop();
    assert_eq!(tracker.next().await, Err(Error::Disconnected));
    assert!(matches!(
        client(&server).version().await,
        Err(Error::NoServer { .. })
    ));
    server.start();
    assert_eq!(client(&server).version().await, Ok(41));
}

#[tokio::test(start_paused = true)]
async fn a_transport_id_does_not_survive_a_replug() {
    let phone = Phone::new();
    let old = phone.adb().await;
    phone.handset.unplug();
    phone.handset.replug();
    let refusal = old.shell("true").await.unwrap_err();
    assert_eq!(
        refusal,
        Error::Refused("no device with transport id '1'".into())
    );
    phone.out("true").await;
}

#[tokio::test(start_paused = true)]
async fn two_routes_reach_one_handset() {
    let phone = Phone::new();
    let row = phone
        .server
        .plug(&phone.handset, Route::WiFi, "192.0.2.7:5555");
    let wireless = transport(&phone.server, "192.0.2.7:5555").await;
    wireless.shell("setprop debug.x 1").await.unwrap();
    phone.server.unplug(row);
    assert!(wireless.shell("true").await.is_err());
    assert_eq!(phone.out("getprop debug.x").await, "1\n");
}

#[tokio::test(start_paused = true)]
async fn pairing_comes_before_connecting_and_uses_another_port() {
    let (to_connect, to_pair) = ("192.0.2.7:41000", "192.0.2.7:37000");
    for support in [PairingSupport::FailsInText, PairingSupport::FailsAfterOkay] {
        let (server, phone) = (Server::default(), Handset::new(profiles::nx_phone()));
        server.configure(|options| options.pairing = support);
        let pairing = Pairing {
            address: to_pair.into(),
            code: "123456".into(),
            name: None,
        };
        server.offer_pairing(&phone, to_connect, pairing);
        let client = client(&server);
        assert_eq!(client.mdns_services().await.unwrap().unwrap().len(), 2);
        assert!(matches!(
            client.connect(to_connect).await,
            Ok(ConnectOutcome::Failed(_))
        ));
        assert!(matches!(
            client.pair(to_pair, "000000").await,
            Ok(PairOutcome::WrongCode(_))
        ));
        assert!(matches!(
            client.pair(to_pair, "123456").await,
            Ok(PairOutcome::Paired { .. })
        ));
        assert!(matches!(
            client.connect(to_connect).await,
            Ok(ConnectOutcome::Connected(_))
        ));
        assert_eq!(client.devices().await.unwrap().len(), 2);

        server.configure(|options| options.pairing = PairingSupport::TooOld);
        assert!(matches!(
            client.pair(to_pair, "1").await,
            Ok(PairOutcome::ServerTooOld(_))
        ));
    }
}

#[tokio::test]
async fn it_also_serves_on_a_loopback_port() {
    let address = Phone::new().server.listen().await.unwrap();
    let address: ServerAddress = address.to_string().parse().unwrap();
    let client = Client::new(Arc::new(address), Duration::from_secs(60));
    let rows = client.devices().await.unwrap();
    assert_eq!(rows[0].model.as_deref(), Some("Demo_NX_Phone"));
    assert_eq!(
        client
            .transport(&rows[0])
            .shell("exit 7")
            .await
            .unwrap()
            .exit,
        7
    );
}
