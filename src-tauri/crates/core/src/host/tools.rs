//! Finding the other tools of Arm Performance Studio, which sit beside Streamline.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use specta::Type;

use super::{Environment, HostSystem, StreamlineInstall, computer::Computer, streamline::names_in};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, Type)]
#[serde(rename_all = "snake_case")]
pub enum Tool {
    Streamline,
    FrameAdvisor,
    RenderDoc,
    OfflineCompiler,
}

impl Tool {
    pub const ALL: [Self; 4] = [
        Self::Streamline,
        Self::FrameAdvisor,
        Self::RenderDoc,
        Self::OfflineCompiler,
    ];

    pub fn title(self) -> &'static str {
        match self {
            Self::Streamline => "Streamline",
            Self::FrameAdvisor => "Frame Advisor",
            Self::RenderDoc => "RenderDoc",
            Self::OfflineCompiler => "Mali Offline Compiler",
        }
    }

    pub fn has_window(self) -> bool {
        self != Self::OfflineCompiler
    }
}

/// The tool's program, in the first of `studios` that has it, or installed by itself.
pub fn find_tool(tool: Tool, studios: &[StreamlineInstall]) -> Option<PathBuf> {
    find_on(&Computer::this(), tool, studios)
}

fn find_on(computer: &Computer, tool: Tool, studios: &[StreamlineInstall]) -> Option<PathBuf> {
    let (folder, programs): (&str, &[&str]) = match tool {
        Tool::Streamline => return studios.iter().find_map(|studio| studio.gui.clone()),
        Tool::FrameAdvisor => ("frame_advisor", &["FrameAdvisor-gui", "FrameAdvisor"]),
        Tool::RenderDoc => ("renderdoc_for_arm_gpus", &["qrenderdoc", "bin/qrenderdoc"]),
        Tool::OfflineCompiler => ("mali_offline_compiler", &["malioc"]),
    };
    let program_in = |folder: PathBuf| {
        programs
            .iter()
            .find_map(|name| computer.program(&folder, name))
    };
    let in_studio = |studio: &StreamlineInstall| {
        let folder = studio.folder.parent()?.join(folder);
        let is_bundled = computer.system == HostSystem::Macos && tool.has_window();
        is_bundled
            .then(|| app_in(&folder))
            .flatten()
            .or_else(|| program_in(folder))
    };
    // RenderDoc's own Windows installer leaves PATH alone.
    let upstream = computer.under("ProgramFiles", "RenderDoc");
    let by_itself = || {
        upstream
            .into_iter()
            .chain(computer.path_folders())
            .find_map(program_in)
    };
    studios.iter().find_map(in_studio).or_else(by_itself)
}

fn app_in(folder: &Path) -> Option<PathBuf> {
    names_in(folder)
        .into_iter()
        .find(|name| name.ends_with(".app"))
        .map(|name| folder.join(name))
}

/// How to open the window of any of the Studio's tools.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct ToolLaunch {
    pub program: PathBuf,
    pub arguments: Vec<PathBuf>,
    pub environment: Environment,
}

impl ToolLaunch {
    pub fn new(gui: PathBuf, environment: Environment, system: HostSystem) -> Self {
        let is_app = gui.extension().is_some_and(|extension| extension == "app");
        let (program, arguments) = match system {
            // `open` hands its environment only to an app that it starts. Without `-n` it would
            // bring forward one that is running.
            HostSystem::Macos if is_app => ("/usr/bin/open".into(), vec!["-n".into(), gui]),
            _ => (gui, Vec::new()),
        };
        Self {
            program,
            arguments,
            environment,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::{super::computer::made_up::Tree, *};

    fn found(tree: &Tree, tool: Tool) -> Option<PathBuf> {
        let studio = |name| StreamlineInstall {
            folder: tree.at(name).join("streamline"),
            version: None,
            gui: None,
            cli: None,
        };
        find_on(&tree.computer, tool, &["new", "old"].map(studio))
    }

    #[test]
    fn each_system_has_its_own_layout() {
        for (system, file, expected) in [
            (HostSystem::Linux, "bin/qrenderdoc", "bin/qrenderdoc"),
            (HostSystem::Windows, "qrenderdoc.exe", "qrenderdoc.exe"),
            (
                HostSystem::Macos,
                "RenderDoc.app/Contents/Info.plist",
                "RenderDoc.app",
            ),
        ] {
            let tree = Tree::new(system);
            tree.add(&format!("old/renderdoc_for_arm_gpus/{file}"), "");
            assert_eq!(
                found(&tree, Tool::RenderDoc),
                Some(tree.at("old/renderdoc_for_arm_gpus").join(expected))
            );
            assert_eq!(found(&tree, Tool::FrameAdvisor), None);
        }
    }

    #[test]
    fn a_window_is_always_a_new_process() {
        let environment = Environment::new(None, None, None);
        for (system, gui, expected) in [
            (HostSystem::Windows, "S.exe", &["S.exe"][..]),
            (HostSystem::Linux, "S", &["S"]),
            (
                HostSystem::Macos,
                "S.app",
                &["/usr/bin/open", "-n", "S.app"],
            ),
            (HostSystem::Macos, "qrenderdoc", &["qrenderdoc"]),
        ] {
            let launch = ToolLaunch::new(gui.into(), environment.clone(), system);
            let words = [vec![launch.program], launch.arguments].concat();
            assert_eq!(words, expected.iter().map(Path::new).collect::<Vec<_>>());
        }
    }

    #[test]
    fn a_studios_tool_comes_before_one_on_the_path() {
        let mut tree = Tree::new(HostSystem::Linux);
        tree.set("PATH", "usr/bin");
        let on_path = tree.add("usr/bin/malioc", "");
        assert_eq!(found(&tree, Tool::OfflineCompiler), Some(on_path));
        let in_studio = tree.add("new/mali_offline_compiler/malioc", "");
        assert_eq!(found(&tree, Tool::OfflineCompiler), Some(in_studio));
    }
}
