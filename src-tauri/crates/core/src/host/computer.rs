//! The places on this computer where programs may be, as a value that a test can make up.

use std::{
    env,
    ffi::OsString,
    fs,
    path::{Path, PathBuf},
};

use super::HostSystem;

#[derive(Debug, Clone)]
pub(super) struct Computer {
    pub system: HostSystem,
    /// `/`, or on Windows each drive.
    pub roots: Vec<PathBuf>,
    pub variables: Vec<(OsString, OsString)>,
}

impl Computer {
    pub fn this() -> Self {
        let system = HostSystem::CURRENT;
        let roots = match system {
            // Later letters tend to be network drives, which take long to fail.
            HostSystem::Windows => ('C'..='G')
                .map(|drive| format!("{drive}:\\").into())
                .collect(),
            HostSystem::Macos | HostSystem::Linux => vec!["/".into()],
        };
        Self {
            system,
            roots,
            variables: env::vars_os().collect(),
        }
    }

    /// A variable that holds a path. A blank one counts as unset.
    pub fn variable(&self, name: &str) -> Option<PathBuf> {
        // Windows spells it `Path`.
        let ignore_case = self.system == HostSystem::Windows;
        let is_named =
            |key: &OsString| key == name || ignore_case && key.eq_ignore_ascii_case(name);
        let (_, value) = self.variables.iter().find(|(key, _)| is_named(key))?;
        (!value.is_empty()).then(|| value.into())
    }

    /// `path` inside the folder that a variable names.
    pub fn under(&self, variable: &str, path: &str) -> Option<PathBuf> {
        Some(self.variable(variable)?.join(path))
    }

    /// Each of `paths` from each root.
    pub fn rooted(&self, paths: &[&str]) -> Vec<PathBuf> {
        let within = |root: &PathBuf| paths.iter().map(|path| root.join(path)).collect::<Vec<_>>();
        self.roots.iter().flat_map(within).collect()
    }

    pub fn path_folders(&self) -> Vec<PathBuf> {
        let path = self.variable("PATH").unwrap_or_default();
        // A blank entry means the current folder, which is no place to trust a program from.
        env::split_paths(&path)
            .filter(|folder| folder.is_absolute())
            .collect()
    }

    /// The program called `name` in `folder`, if it is there and can be run.
    pub fn program(&self, folder: &Path, name: &str) -> Option<PathBuf> {
        let suffix = if self.system == HostSystem::Windows {
            ".exe"
        } else {
            ""
        };
        Some(folder.join(format!("{name}{suffix}"))).filter(|file| is_program(file))
    }
}

pub(super) fn is_program(file: &Path) -> bool {
    #[cfg(unix)]
    let may_run = |info: &fs::Metadata| std::os::unix::fs::MetadataExt::mode(info) & 0o111 != 0;
    #[cfg(not(unix))]
    let may_run = |_: &fs::Metadata| true;
    fs::metadata(file).is_ok_and(|info| info.is_file() && may_run(&info))
}

#[cfg(test)]
pub(super) mod made_up {
    use tempfile::TempDir;

    use super::*;

    /// A folder tree that stands for a whole computer.
    pub struct Tree {
        root: TempDir,
        pub computer: Computer,
    }

    impl Tree {
        pub fn new(system: HostSystem) -> Self {
            let root = TempDir::new().unwrap();
            let computer = Computer {
                system,
                roots: vec![root.path().into()],
                variables: vec![],
            };
            Self { root, computer }
        }

        pub fn at(&self, path: &str) -> PathBuf {
            self.root.path().join(path)
        }

        pub fn set(&mut self, variable: &str, path: &str) {
            let entry = (variable.into(), self.at(path).into());
            self.computer.variables.insert(0, entry);
        }

        /// Adds a file that anyone may run.
        pub fn add(&self, path: &str, contents: &str) -> PathBuf {
            let file = self.at(path);
            fs::create_dir_all(file.parent().unwrap()).unwrap();
            fs::write(&file, contents).unwrap();
            #[cfg(unix)]
            fs::set_permissions(&file, std::os::unix::fs::PermissionsExt::from_mode(0o755))
                .unwrap();
            file
        }
    }
}
