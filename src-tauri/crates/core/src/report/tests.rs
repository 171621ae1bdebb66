//! Reports of simulated handsets, from the requirements that go in to the files that come out.

use std::{fs, sync::Arc};

use futures_util::future::join_all;
use nxready_sim::{Handset, Server, State, profiles};

use super::*;
use crate::{
    android::Evidence,
    checks::{CheckId, Finding, Status, Target},
    host::DataFolder,
    mali::Ddk,
    requirements::RosterEntry,
    workflow::{DEFAULT_TIMEOUT, Engine},
};

const JUNIT: Format = Format::Junit {
    allow_preparable: false,
};

async fn report_on(phones: Vec<State>, team: Requirements) -> Report {
    let (server, data) = (Server::default(), tempfile::tempdir().unwrap());
    for phone in phones {
        server.plug_usb(&Handset::new(phone));
    }
    let engine = Engine::with_connector(
        Arc::new(server),
        DataFolder::at(data.path()),
        DEFAULT_TIMEOUT,
    );
    let request = Request {
        app: Target::parse(profiles::NX_APP, None, None).ok(),
        requirements: Some(Ok(team.into())),
        ..Request::default()
    };
    let rows = engine.rows().await.unwrap();
    let check = async |row| engine.check(&engine.handset(row), &request).await;
    let mut handsets = join_all(rows.iter().map(check)).await;
    handsets.extend(engine.absent().of_roster(&request, &rows, &handsets));
    let report = Report::new(
        &engine,
        &request,
        vec![found("adb.ok", "A server answers.")],
        handsets,
    );
    Report {
        at: Timestamp::UNIX_EPOCH,
        version: "1.2.3",
        demo: true,
        ..report
    }
}

fn found(code: &str, finding: &str) -> Check {
    Finding::with_code(code).unwrap().saying(finding)
}

fn roster(entries: &[(&str, &str)]) -> Requirements {
    let entry = |&(serial, name): &(&str, &str)| RosterEntry {
        serial: serial.into(),
        name: Some(name.into()),
    };
    Requirements {
        handsets: entries.iter().map(entry).collect(),
        ..Default::default()
    }
}

#[tokio::test(start_paused = true)]
async fn each_minimum_is_met_missed_or_beyond_telling() {
    let android = |least| Requirements {
        min_android: Some(least),
        ..Default::default()
    };
    let ddk = |major| Requirements {
        min_ddk: Some(Ddk::r(major, 0)),
        ..Default::default()
    };
    let build = |least| Requirements {
        min_version_code: Some(least),
        ..Default::default()
    };
    let mut without_app = profiles::nx_phone();
    without_app.uninstall(profiles::NX_APP);
    let mut told = String::new();
    for (phone, team, status) in [
        (profiles::nx_phone(), Requirements::default(), Status::Pass),
        (profiles::nx_phone(), android(16), Status::Pass),
        (profiles::nx_phone(), android(17), Status::Fail),
        (profiles::nx_phone(), ddk(56), Status::Pass),
        (profiles::nx_phone(), ddk(57), Status::Fail),
        (profiles::rockchip_board(), ddk(10), Status::Unknown),
        (profiles::non_mali_phone(), ddk(10), Status::Fail),
        (profiles::nx_phone(), build(42), Status::Pass),
        (profiles::nx_phone(), build(43), Status::Fail),
        (without_app, build(1), Status::Fail),
        (profiles::waiting_phone(), android(1), Status::Skip),
        (
            profiles::older_mali_phone(),
            Requirements {
                min_android: Some(13),
                min_version_code: Some(50),
                ..ddk(50)
            },
            Status::Fail,
        ),
    ] {
        let report = report_on(vec![phone], team).await;
        let check = report.handsets[0].checks.last().unwrap();
        assert_eq!(
            (check.id, check.status),
            (CheckId::Requirements, status),
            "{check:?}"
        );
        told += &format!("{status:?}: {}\n", check.finding);
        told.extend(check.remedy.iter().map(|remedy| format!("    {remedy}\n")));
    }
    insta::assert_snapshot!(told);
}

#[tokio::test(start_paused = true)]
async fn the_roster_names_those_present_and_adds_those_absent() {
    let team = roster(&[("demo-nx-phone", "Shelf 1"), ("GONE", "Shelf 2")]);
    let report = report_on(
        vec![profiles::ready_phone(), profiles::waiting_phone()],
        team,
    )
    .await;
    let rows = report
        .handsets
        .iter()
        .map(|it| (it.name.as_deref(), it.state.as_str(), it.exit().code()));
    let expected = [
        (Some("Shelf 1"), "device", 0),
        (None, "unauthorized", 1),
        (Some("Shelf 2"), "absent", 3),
    ];
    assert_eq!(rows.collect::<Vec<_>>(), expected);
}

#[tokio::test(start_paused = true)]
async fn markdown_and_junit_of_a_small_shelf() {
    let mut report = report_on(vec![profiles::nx_phone()], roster(&[("GONE", "Shelf 2")])).await;
    let evidence = Evidence {
        command: "adb shell pidof traced".into(),
        stdout: String::new(),
        stderr: "No.".into(),
        exit: Some(1),
    };
    report.handsets[0].checks = vec![
        found("gpu.ok", "It has NX."),
        found("perfetto.off", "It is off.").with_evidence(&[evidence]),
    ];
    insta::assert_snapshot!("markdown", report.render(Format::Markdown).unwrap());
    insta::assert_snapshot!("junit", report.render(JUNIT).unwrap());
}

#[tokio::test(start_paused = true)]
async fn junit_fails_when_the_exit_code_does() {
    let fails = |report: &Report, allow_preparable| {
        let xml = report.render(Format::Junit { allow_preparable }).unwrap();
        xml.contains("<failure") || xml.contains("<error")
    };
    let mut report = report_on(vec![profiles::nx_phone()], Requirements::default()).await;
    report
        .host
        .push(found("streamline.too-old", "It is too old."));
    assert!(fails(&report, false) && !fails(&report, true));
    report.handsets[0].error = Some(Error::new(ErrorKind::Locked, "It is locked.", "Wait."));
    assert!(fails(&report, true));
}

#[tokio::test(start_paused = true)]
async fn a_hostile_name_stays_text_in_every_format() {
    let name = "<script>x</script> ]]> & \x1b[2J\x07\u{202e}\u{ffff} ``` [a](b) | c";
    let mut phone = profiles::nx_phone();
    phone.set_prop("ro.product.model", name);
    let report = report_on(vec![phone], roster(&[("GONE", &format!("{name}\n# d"))])).await;
    for format in [Format::Html, Format::Json, Format::Markdown, JUNIT] {
        let text = report.render(format).unwrap();
        assert!(
            !text.contains(|c| c != '\n' && crate::text::is_unsafe(c)),
            "{format:?}"
        );
        assert!(
            text.contains("script") && !text.contains("\n# d"),
            "{format:?}"
        );
    }
    for format in [Format::Html, JUNIT] {
        assert!(
            !report.render(format).unwrap().contains("<script"),
            "{format:?}"
        );
    }
    let markdown = report.render(Format::Markdown).unwrap();
    let outside_fences: String = markdown.split("\n````").step_by(2).collect();
    assert!(
        outside_fences.contains(r"\<script\>x\</script\>") && !outside_fences.contains("<script>")
    );
    assert!(outside_fences.contains(r"\`\`\` \[a\](b) \| c"));
}

#[tokio::test(start_paused = true)]
async fn the_page_is_self_contained_and_says_what_when_and_by_which_version() {
    let report = report_on(vec![profiles::nx_phone()], Requirements::default()).await;
    let page = report.render(Format::Html).unwrap();
    for said in [
        profiles::NX_APP,
        "1970-01-01 00:00:00 UTC",
        "NX Ready 1.2.3",
        "$ adb shell cmd gpu vkjson",
        "simulated",
    ] {
        assert!(page.contains(said), "{said}");
    }
    assert!(
        !["src=", "<link", "url(", "@import"]
            .iter()
            .any(|fetch| page.contains(fetch))
    );
}

#[tokio::test]
async fn a_report_that_cannot_be_written_leaves_nothing_behind() {
    let folder = tempfile::tempdir().unwrap();
    let report = report_on(Vec::new(), Requirements::default()).await;
    for path in [
        folder.path().join("no/such/report.html"),
        folder.path().into(),
    ] {
        assert_eq!(
            report.save(Format::Html, &path).unwrap_err().kind,
            ErrorKind::BadInput
        );
    }
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 0);
}

#[test]
fn generated_schema() {
    let fresh = serde_json::to_string_pretty(&json::schema()).unwrap() + "\n";
    expect_test::expect_file!["../../../../../docs/report.schema.json"].assert_eq(&fresh);
}

#[tokio::test(start_paused = true)]
async fn json_has_each_code_the_remedy_with_its_command_and_a_whole_call_for_each_action() {
    let report = report_on(vec![profiles::nx_phone()], Requirements::default()).await;
    let json: serde_json::Value =
        serde_json::from_str(&report.render(Format::Json).unwrap()).unwrap();
    let checks = json["handsets"][0]["checks"].as_array().unwrap();
    let perfetto = checks
        .iter()
        .find(|it| it["code"] == "perfetto.off")
        .unwrap();
    assert_eq!(
        perfetto["remedy"],
        "Start it (`nxready prepare`). Restore turns it off again."
    );
    let command = [
        "nxready",
        "prepare",
        "--for",
        "nx",
        "-p",
        profiles::NX_APP,
        "-s",
        "DEMO-NX-PHONE",
    ];
    let action = serde_json::json!({ "label": "Start Perfetto", "command": command, "kind": "start_perfetto" });
    assert_eq!(perfetto["actions"], serde_json::json!([action]));
}
