//! Pairing and discovery, against the simulated server. The addresses are text; none is dialled.

use std::time::Duration;

use nxready_core::{ErrorKind, workflow::QrPairing};
use nxready_sim::{Handset, Pairing, PairingSupport, Server, profiles};

use crate::world::*;

const CONNECT: &str = "192.0.2.7:41235";
const PAIR: &str = "192.0.2.7:37001";

fn offer(server: &Server, code: &str, name: Option<&str>) {
    let pairing = Pairing {
        address: PAIR.into(),
        code: code.into(),
        name: name.map(Into::into),
    };
    server.offer_pairing(&Handset::new(profiles::nx_phone()), CONNECT, pairing);
}

fn showing_a_code() -> Computer {
    let server = Server::default();
    offer(&server, "123456", None);
    Computer::new(&server, "ada")
}

#[tokio::test(start_paused = true)]
async fn a_discovered_handset_pairs_by_code_and_is_then_connected() {
    let ada = showing_a_code();
    let found = ada.wireless().discover().await.unwrap();
    let pairing = found.iter().find(|found| found.is_pairing).unwrap();
    let report = ada
        .wireless()
        .pair(&pairing.address, " 123 456 ")
        .await
        .unwrap();
    assert_eq!((report.connected, report.address.as_str()), (true, CONNECT));
    assert_eq!(
        ada.only().await.identity().await.unwrap().model,
        "Demo NX Phone"
    );
}

#[tokio::test(start_paused = true)]
async fn without_discovery_pairing_works_and_explains_the_other_port() {
    let ada = showing_a_code();
    ada.server.configure(|options| options.mdns = false);
    assert!(
        ada.wireless()
            .discover()
            .await
            .unwrap_err()
            .remedy
            .contains("pair with a code")
    );
    assert!(
        ada.wireless()
            .connect(CONNECT)
            .await
            .unwrap_err()
            .remedy
            .contains("Pair with the device first")
    );
    let report = ada.wireless().pair(PAIR, "123456").await.unwrap();
    assert!(
        !report.connected
            && report
                .remedy
                .unwrap()
                .contains("not the one beside the pairing code")
    );
    assert!(
        ada.wireless()
            .connect(PAIR)
            .await
            .unwrap_err()
            .remedy
            .contains("not the one beside the pairing code")
    );
    assert!(ada.wireless().connect(CONNECT).await.unwrap().connected);
}

#[tokio::test(start_paused = true)]
async fn each_servers_way_of_failing_is_understood() {
    for (support, cause) in [
        (PairingSupport::FailsInText, "code was wrong"),
        (PairingSupport::FailsAfterOkay, "code was wrong"),
        (PairingSupport::TooOld, "too old to pair"),
    ] {
        let ada = showing_a_code();
        ada.server.configure(|options| options.pairing = support);
        let error = ada.wireless().pair(PAIR, "000000").await.unwrap_err();
        assert!(error.message.contains(cause), "{support:?}: {error}");
    }
}

#[tokio::test(start_paused = true)]
async fn a_qr_code_pairs_with_the_handset_that_scanned_it_and_no_other() {
    let ada = showing_a_code();
    let qr = QrPairing::new().unwrap();
    assert_ne!(qr.password, QrPairing::new().unwrap().password);
    assert_eq!(
        ada.wireless().pair_by_qr(&qr).await.unwrap_err().kind,
        ErrorKind::Timeout
    );

    let ada = Computer::new(&Server::default(), "ada");
    let scan = async {
        tokio::time::sleep(Duration::from_secs(20)).await;
        offer(&ada.server, &qr.password, Some(&qr.name));
    };
    assert!(
        tokio::join!(ada.wireless().pair_by_qr(&qr), scan)
            .0
            .unwrap()
            .connected
    );
}

#[tokio::test(start_paused = true)]
async fn bad_addresses_and_codes_never_reach_the_server() {
    let ada = showing_a_code();
    ada.server.stop();
    for (address, code) in [
        ("192.0.2.7", "123456"),
        ("a b:1", "123456"),
        (":1", "123456"),
        ("h:70000", "123456"),
        (PAIR, "12345"),
        (PAIR, "12345:"),
    ] {
        assert_eq!(
            ada.wireless().pair(address, code).await.unwrap_err().kind,
            ErrorKind::BadInput,
            "{address} {code}"
        );
    }
    assert_eq!(
        ada.wireless()
            .connect("[2001:db8::7]")
            .await
            .unwrap_err()
            .kind,
        ErrorKind::NoServer
    );
}

#[tokio::test(start_paused = true)]
async fn pairing_leaves_one_row_however_late_the_server_connects() {
    type Hold = fn(&Server, bool);
    let holds: [Hold; 2] = [Server::connect_by_itself, Server::resolve_hosts];
    for (hold, seconds) in holds.into_iter().flat_map(|hold| [(hold, 0), (hold, 6)]) {
        let ada = showing_a_code();
        hold(&ada.server, seconds == 0);
        let release = async {
            tokio::time::sleep(Duration::from_secs(seconds)).await;
            hold(&ada.server, true);
        };
        let report = tokio::join!(ada.wireless().pair(PAIR, "123456"), release)
            .0
            .unwrap();
        let rows = ada.rows().await.unwrap();
        assert_eq!((report.connected, rows.len()), (true, 1));
        assert_eq!(report.serial.unwrap(), rows[0].serial);
        assert_eq!(
            ada.wireless().discover().await.unwrap(),
            [],
            "it is not offered again"
        );
    }
}

#[tokio::test(start_paused = true)]
async fn where_the_server_does_not_connect_by_itself_we_do() {
    let ada = showing_a_code();
    ada.server.connect_by_itself(false);
    assert!(ada.wireless().pair(PAIR, "123456").await.unwrap().connected);
    let rows = ada.rows().await.unwrap();
    assert_eq!((rows.len(), rows[0].serial.as_str()), (1, CONNECT));
}

#[tokio::test(start_paused = true)]
async fn a_port_with_no_host_is_waited_for_and_never_offered_or_dialled() {
    let ada = showing_a_code();
    ada.server.resolve_hosts(false);
    assert_eq!(ada.wireless().discover().await.unwrap(), []);
    let report = ada.wireless().pair(PAIR, "123456").await.unwrap();
    assert!(!report.connected && report.remedy.is_some());

    let qr = QrPairing::new().unwrap();
    offer(&ada.server, &qr.password, Some(&qr.name));
    let error = ada.wireless().pair_by_qr(&qr).await.unwrap_err();
    assert!(
        error.message.contains("did not learn its address"),
        "{error}"
    );

    let resolve = async {
        tokio::time::sleep(Duration::from_secs(5)).await;
        ada.server.resolve_hosts(true);
    };
    assert!(
        tokio::join!(ada.wireless().pair_by_qr(&qr), resolve)
            .0
            .unwrap()
            .connected
    );
}
