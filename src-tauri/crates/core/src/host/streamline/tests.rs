//! The folder trees are made up, after Arm's install guides and public build scripts.

use super::*;
use crate::host::computer::made_up::Tree;

fn install(tree: &Tree, studio: &str, version: &str) {
    let gui = match tree.computer.system {
        HostSystem::Windows => "Streamline-gui.exe",
        HostSystem::Macos => "Streamline.app/Contents/Info.plist",
        HostSystem::Linux => "Streamline",
    };
    tree.add(&format!("{studio}/streamline/{gui}"), "");
    for jar in [
        format!("streamline_{version}.v20260901_1940"),
        "streamline.ui_99.0.0".into(),
    ] {
        tree.add(
            &format!("{studio}/streamline/plugins/com.arm.{jar}.jar"),
            "",
        );
    }
}

async fn versions(tree: &Tree, chosen: Option<&str>) -> Vec<String> {
    let installs = find_on(&tree.computer, chosen.map(|path| tree.at(path)).as_deref()).await;
    installs
        .iter()
        .map(|found| found.version.map_or("?".into(), |v| v.to_string()))
        .collect()
}

#[tokio::test]
async fn each_systems_releases_are_listed_newest_first() {
    for (system, studios) in [
        (
            HostSystem::Windows,
            [
                "Program Files/Arm/Arm Mobile Studio 2023.0",
                "Program Files/Arm/Arm Performance Studio 2027.0",
                "Arm/Development Studio 2026.1",
            ],
        ),
        (
            HostSystem::Macos,
            [
                "Applications/Arm_Performance_Studio_2024.0",
                "Applications/Arm Performance Studio 2027.0",
                "me/Applications/Arm Performance Studio 2026.6",
            ],
        ),
        (
            HostSystem::Linux,
            [
                "me/Arm_Mobile_Studio_2023.0",
                "me/Downloads/Arm_Performance_Studio_2027.0",
                "opt/arm/developmentstudio-2026.1/sw",
            ],
        ),
    ] {
        let mut tree = Tree::new(system);
        tree.set("HOME", "me");
        tree.set("ProgramFiles", "Program Files");
        for (studio, version) in studios.into_iter().zip(["8.4.0", "9.10.0", "9.9.1"]) {
            install(&tree, studio, version);
        }
        assert_eq!(
            versions(&tree, None).await,
            ["9.10", "9.9.1", "8.4"],
            "{system:?}"
        );
    }
}

#[tokio::test]
async fn a_chosen_install_comes_first_however_it_is_pointed_at() {
    let tree = Tree::new(HostSystem::Linux);
    install(&tree, "opt/Arm_Performance_Studio_2026.5", "9.9.0");
    install(&tree, "disk/studio", "9.2.2");
    for chosen in [
        "disk",
        "disk/studio",
        "disk/studio/streamline",
        "disk/studio/streamline/Streamline",
    ] {
        assert_eq!(
            versions(&tree, Some(chosen)).await,
            ["9.2.2", "9.9"],
            "{chosen}"
        );
    }
    assert_eq!(versions(&tree, Some("opt")).await, ["9.9"]);
    assert_eq!(versions(&tree, Some("deleted")).await, ["9.9"]);
}

#[tokio::test]
async fn the_variable_rules_out_every_other_install() {
    let mut tree = Tree::new(HostSystem::Linux);
    install(&tree, "opt/Arm_Performance_Studio_2026.5", "9.9.0");
    tree.add("named/Streamline", "");
    tree.set("NXREADY_STREAMLINE", "named/Streamline");
    assert_eq!(versions(&tree, None).await, ["?"]);
    tree.set("NXREADY_STREAMLINE", "named/deleted");
    assert!(versions(&tree, None).await.is_empty());
}

#[test]
fn a_printed_version_counts_only_if_it_is_arms() {
    let printed = StreamlineVersion::printed;
    let arms = "Streamline 9.9 (Build 9.9.1.v20260901_1940)\nCopyright Arm Limited";
    assert_eq!(printed(arms), Some(StreamlineVersion([9, 9, 1])));
    assert_eq!(
        printed("Streamline 8.4\nARM Limited"),
        Some(StreamlineVersion([8, 4, 0]))
    );
    assert_eq!(printed("Streamline 12.0.1\nA video packager"), None);
}
