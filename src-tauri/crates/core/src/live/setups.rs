//! Setups in the wizard. Every choice about the app goes straight into the one in use.

use serde::Serialize;
use specta::Type;

use super::{Field, Focus, Live, state::State};
use crate::{
    Error, Result,
    android::{
        PackageName,
        arguments::{self, UnrealCommandLine},
    },
    checks::Step,
    requirements::Setup,
    workflow::{LocalBuild, Watch},
};

/// The one in use.
#[derive(Debug, Clone, PartialEq, Serialize, Type)]
pub struct SetupView {
    pub name: String,
    /// The team's file has one of this name, which deleting this one goes back to.
    pub is_teams: bool,
    /// It is the user's own, or differs from the team's.
    pub is_own: bool,
    /// For a team's file. Null while the arguments can't be used.
    pub toml: Option<String>,
    /// An argument that `am start` would not take as it is meant.
    pub caution: Option<String>,
    pub unreal: UnrealCommandLine,
}

impl State {
    fn teams_setups(&self) -> &[Setup] {
        self.requirements
            .as_ref()
            .and_then(|team| team.as_ref().ok())
            .map_or(&[], |team| &team.setups)
    }

    /// The user's own, and then those of the team's that none of these stands in for.
    pub fn setups(&self) -> Vec<Setup> {
        let own = &self.preferences.setups;
        let teams = self
            .teams_setups()
            .iter()
            .filter(|it| own.iter().all(|own| !own.is_called(&it.name)));
        own.iter().chain(teams).cloned().collect()
    }

    pub fn setup_called(&self, name: &str) -> Result<Setup> {
        let found = self.setups().into_iter().find(|it| it.is_called(name));
        found.ok_or_else(|| {
            Error::bad_input(
                format!("There is no setup called {name:?}."),
                "Choose another.",
            )
        })
    }

    /// One that the user only passed through is not worth keeping.
    pub fn take_up(&mut self, setup: Option<Setup>) {
        let is_idle = |it: &Setup| {
            *it == Setup {
                mode: it.mode,
                ..Setup::plain(it.package.clone())
            }
        };
        let left = self
            .preferences
            .current_setup()
            .filter(|it| is_idle(it) && !self.preferences.workload_runs);
        self.preferences
            .setups
            .retain(|it| Some(it) != left.as_ref());
        self.refused.retain(|input| input.field == Field::User);
        self.preferences.take_up(setup);
    }

    /// Takes up the app's first setup, or a new one, unless the one in use is for it.
    pub fn choose_app(&mut self, package: Option<PackageName>) {
        if package != self.preferences.package {
            let setup = package.map(|package| {
                let known = self.setups().into_iter().find(|it| it.package == package);
                known.unwrap_or_else(|| Setup {
                    name: self.free_name(package.as_str()),
                    ..Setup::plain(package)
                })
            });
            self.take_up(setup);
        }
    }

    /// A team's setup becomes the user's own only while it differs.
    pub fn keep_setup(&mut self) {
        let Some(setup) = self.preferences.current_setup() else {
            return;
        };
        let is_teams = self.teams_setups().iter().any(|it| {
            setup
                == Setup {
                    mode: it.mode.or(setup.mode),
                    ..it.clone()
                }
        });
        let own = &mut self.preferences.setups;
        match (
            own.iter().position(|it| it.is_called(&setup.name)),
            is_teams,
        ) {
            (Some(at), true) => drop(own.remove(at)),
            (Some(at), false) => own[at] = setup,
            (None, false) => own.push(setup),
            (None, true) => {}
        }
    }

    /// Follows an edit to the team's file. A setup that has gone from it stays, as the user's own.
    pub fn refresh_setup(&mut self) {
        match self
            .preferences
            .setup
            .clone()
            .map(|name| self.setup_called(&name))
        {
            Some(Ok(setup)) => self.preferences.take_up(Some(setup)),
            _ if matches!(self.requirements, Some(Err(_))) => {}
            _ => self.keep_setup(),
        }
    }

    pub fn rename_setup(&mut self, name: &str) -> Result<()> {
        let (name, old) = (
            name.trim(),
            self.preferences.setup.clone().unwrap_or_default(),
        );
        if name.is_empty()
            || self
                .setup_called(name)
                .is_ok_and(|other| !other.is_called(&old))
        {
            return Err(Error::bad_input(
                "A setup needs a name that no other has.",
                "Type another, such as NSS on.",
            ));
        }
        self.preferences
            .setups
            .iter_mut()
            .filter(|it| it.is_called(&old))
            .for_each(|it| it.name = name.into());
        self.preferences.setup = Some(name.into());
        Ok(())
    }

    pub fn copy_setup(&mut self) {
        self.preferences.setup = self
            .preferences
            .setup
            .as_ref()
            .map(|name| self.free_name(name));
    }

    pub fn delete_setup(&mut self) {
        let name = self.preferences.setup.clone().unwrap_or_default();
        self.preferences.setups.retain(|it| !it.is_called(&name));
        self.take_up(
            self.setup_called(&name)
                .ok()
                .or(self.setups().into_iter().next()),
        );
    }

    pub fn edit_unreal_line(
        &mut self,
        field: Field,
        text: String,
        part: fn(&mut UnrealCommandLine) -> &mut String,
    ) -> Result<()> {
        self.refused.retain(|input| input.field != field);
        let words = arguments::split(&self.preferences.arguments)?;
        let mut line = UnrealCommandLine::of(&words);
        part(&mut line).clone_from(&text);
        match line.put_into(words) {
            Ok(words) => self.preferences.arguments = arguments::join(&words),
            Err(error) => self
                .refused
                .push(super::RefusedInput { field, text, error }),
        }
        Ok(())
    }

    pub fn setup_view(&self) -> Option<SetupView> {
        let setup = self.preferences.current_setup()?;
        let words = arguments::split(&setup.arguments).unwrap_or_default();
        Some(SetupView {
            is_teams: self
                .teams_setups()
                .iter()
                .any(|it| it.is_called(&setup.name)),
            is_own: self
                .preferences
                .setups
                .iter()
                .any(|it| it.is_called(&setup.name)),
            toml: setup
                .to_toml(
                    self.preferences
                        .requirements_file
                        .as_deref()
                        .and_then(|file| file.parent()),
                )
                .ok(),
            caution: arguments::caution(&words),
            unreal: UnrealCommandLine::of(&words),
            name: setup.name,
        })
    }

    fn free_name(&self, wanted: &str) -> String {
        let mut names = [wanted.to_owned()]
            .into_iter()
            .chain((2..).map(|number| format!("{wanted} {number}")));
        names
            .find(|name| self.setup_called(name).is_err())
            .unwrap_or_default()
    }
}

impl Live {
    /// Notices a new build while the app's step is shown. An archive is not unpacked just for this.
    pub(super) async fn look_at_setups_apk(&self) {
        let (apk, focus) = {
            let state = self.state();
            (state.preferences.apk.clone(), state.focus)
        };
        let is_plain = |path: &std::path::PathBuf| {
            path.extension()
                .is_some_and(|it| it.eq_ignore_ascii_case("apk"))
        };
        let Some(apk) = apk.filter(|path| {
            focus == Focus::Step(Step::Workload) && (path.is_dir() || is_plain(path))
        }) else {
            return;
        };
        let digest = async {
            LocalBuild::gather(std::slice::from_ref(&apk), &Watch::default())
                .await?
                .survey()
                .await
        };
        let found = digest.await.ok().map(|build| (apk.clone(), build.digest));
        if self.state().setups_apk != found {
            self.update(|state| state.setups_apk = found);
        }
    }
}
