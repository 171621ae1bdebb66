//! A team's requirements file in the wizard.

use std::{
    collections::HashSet,
    path::{Path, PathBuf},
};

use super::{Choice, Live, connection::Connection, state::load_requirements};
use crate::{
    Error, Result, host,
    requirements::{Requirements, RosterEntry},
};

impl Live {
    /// The file's goal and app become the chosen ones, which the user may then change again.
    /// A file that can't be used changes nothing.
    pub fn choose_requirements(&self, file: Option<PathBuf>) -> Result<()> {
        let team = file.as_deref().map(Requirements::load).transpose()?;
        self.update(|state| state.preferences.requirements_file = file);
        self.reload_requirements();
        let Requirements { goal, package, .. } = team.unwrap_or_default();
        let package = package.map(|name| Choice::Package(Some(name.to_string())));
        let mut choices = goal.map(Choice::Goal).into_iter().chain(package);
        choices.try_for_each(|choice| self.choose(choice))
    }

    /// The rows with these ids, as the roster of a team's file.
    pub fn save_roster(&self, ids: &[String], file: &Path) -> Result<()> {
        let says_more = |team| {
            Requirements {
                handsets: Vec::new(),
                ..team
            } != Requirements::default()
        };
        if Requirements::load(file).is_ok_and(says_more) {
            return Err(Error::bad_input(
                format!(
                    "{} holds more than a roster, so it was not replaced.",
                    file.display()
                ),
                "Save under another name, and paste the entries into your team's file.",
            ));
        }
        let snapshot = self.snapshot();
        let state = self.state();
        let present = state
            .handsets()
            .filter(|it| ids.contains(&it.handset.id))
            .map(|it| (it.serial(), it.name(&state.request())));
        let absent = snapshot
            .absent
            .into_iter()
            .filter(|row| ids.contains(&row.id))
            .map(|row| (row.serial, row.name));
        let mut entries: Vec<_> = present.chain(absent).collect();
        // A roster lists a serial once, though twins may share it.
        let mut serials = HashSet::new();
        entries.retain(|(serial, _)| serials.insert(serial.to_ascii_lowercase()));
        drop(state);
        let tables = entries.into_iter().map(|(serial, name)| {
            RosterEntry {
                serial,
                name: Some(name),
            }
            .to_toml()
        });
        host::save(file, tables.collect::<Vec<_>>().join("\n").as_bytes())
    }

    /// Picks up an edit to the file's minimums, roster or setups.
    pub(super) fn reload_requirements(&self) {
        let preferences = self.state().preferences.clone();
        let loaded = load_requirements(&preferences, self.engine().replay());
        if self.state().requirements != loaded {
            self.update(|state| {
                state.requirements = loaded;
                state.refresh_setup();
                // The app's version code is read with the app, and only when it is asked for.
                state
                    .connections
                    .iter_mut()
                    .for_each(Connection::forget_app);
            });
        }
    }
}

#[cfg(test)]
mod tests {
    use std::{fs, sync::Arc, time::Duration};

    use nxready_sim::{Handset, Server, profiles};
    use tokio::time::sleep;

    use super::*;
    use crate::{
        checks::Verdict,
        host::DataFolder,
        live::Focus,
        mali::Goal,
        workflow::{DEFAULT_TIMEOUT, Engine},
    };

    const TEAM: &str = r#"
        goal = "timeline"
        package = "com.example.neuralupscale"
        min_version_code = 42
        handsets = [{ serial = "DEMO-NX-PHONE", name = "Shelf 1" }, { serial = "GONE" }]"#;

    #[tokio::test(start_paused = true)]
    async fn a_chosen_file_is_applied_followed_and_remembered() {
        let folder = tempfile::tempdir().unwrap();
        let file = folder.path().join("team.toml");
        let start = || {
            let server = Arc::new(Server::with(&Handset::new(profiles::ready_phone())));
            let data = DataFolder::at(folder.path());
            let live = Live::start(Engine::with_connector(server, data, DEFAULT_TIMEOUT));
            live.look_at(Focus::Bench, true);
            live
        };
        let settled = async |live: &Live| {
            sleep(Duration::from_secs(30)).await;
            live.snapshot()
        };

        let live = start();
        assert!(live.choose_requirements(Some(file.clone())).is_err());
        fs::write(&file, TEAM).unwrap();
        live.choose_requirements(Some(file.clone())).unwrap();
        let seen = settled(&live).await;
        assert_eq!(seen.preferences.goal, Goal::Timeline);
        assert_eq!(
            (seen.handsets[0].name.as_str(), seen.handsets[0].verdict),
            ("Shelf 1", Some(Verdict::Ready))
        );
        assert_eq!(seen.absent[0].serial, "GONE");
        let ids = ["DEMO-NX-PHONE".into(), seen.absent[0].id.clone()];
        assert_eq!(live.report(&ids).await.handsets[1].state, "absent");
        assert_eq!(live.report(&ids[..1]).await.handsets.len(), 1);

        fs::write(&file, TEAM.replace("42", "43")).unwrap();
        assert_eq!(
            settled(&live).await.handsets[0].verdict,
            Some(Verdict::Blocked)
        );
        live.stop();

        let again = start();
        assert_eq!(
            settled(&again).await.handsets[0].verdict,
            Some(Verdict::Blocked)
        );
        fs::write(&file, "gaol = 1").unwrap();
        let seen = settled(&again).await;
        assert!(seen.problems[0].message.contains("line 1"));
        assert_eq!(seen.handsets[0].verdict, Some(Verdict::Blocked));
        assert_eq!(seen.handsets[0].prepare, None);
    }
}
