//! Pairing and connecting, against the simulator's server: its addresses are only text, and
//! Debian's adb is too old to pair.

use anyhow::Result;
use nxready_sim::{Handset, Pairing, PairingSupport, profiles};

use crate::desk::*;

#[tokio::test]
async fn a_handset_is_paired_and_then_connected() -> Result<()> {
    let adb = SimulatedServer::start().await?;
    let pairing = Pairing {
        address: "192.0.2.7:37001".into(),
        code: "123456".into(),
        name: None,
    };
    adb.server.offer_pairing(
        &Handset::new(profiles::ready_phone()),
        "192.0.2.7:41002",
        pairing,
    );

    assert_eq!(
        adb.json("pair 192.0.2.7:37001 654321", 1).await?["error"]["kind"],
        "refused"
    );
    let paired = adb.json("pair adb pair 192.0.2.7:37001 123456", 0).await?;
    assert_eq!(
        each(&adb.json("devices", 0).await?["handsets"], "serial"),
        [text(&paired["serial"])]
    );
    let wrong_port = adb.json("connect 192.0.2.7:37001", 1).await?;
    assert!(
        text(&wrong_port["error"]["remedy"]).contains("port"),
        "{wrong_port}"
    );
    adb.json("connect adb connect 192.0.2.7:41002", 0).await?;
    expect(adb.call("connect")?.arg("adb connect 192.0.2.7:41002"), 0).await?;
    assert_eq!(
        adb.json("check", 0).await?["handsets"][0]["verdict"],
        "ready"
    );
    Ok(())
}

#[tokio::test]
async fn a_server_too_old_to_pair_is_told_so() -> Result<()> {
    let adb = SimulatedServer::start().await?;
    adb.server
        .configure(|options| options.pairing = PairingSupport::TooOld);
    let error = &adb.json("pair 192.0.2.7:37001 123456", 1).await?["error"];
    assert!(text(&error["remedy"]).contains("Platform Tools"), "{error}");
    Ok(())
}

#[tokio::test]
async fn a_phone_on_usb_and_wi_fi_is_one_handset_reached_over_usb() -> Result<()> {
    let adb = SimulatedServer::start().await?;
    let phone = Handset::new(profiles::ready_phone());
    adb.server.put_on_network(&phone, "192.0.2.7:41002");
    adb.json("connect 192.0.2.7:41002", 0).await?;
    adb.server.plug_usb(&phone);

    assert_eq!(
        each(&adb.json("devices", 0).await?["handsets"], "serial").len(),
        2
    );
    for line in ["check", "check --all"] {
        assert_eq!(
            each(&adb.json(line, 0).await?["handsets"], "serial"),
            [phone.prop("ro.serialno")]
        );
    }
    Ok(())
}
