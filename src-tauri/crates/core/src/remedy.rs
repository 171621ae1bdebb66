//! A next step: a sentence, and the typed actions that belong at places in it.

use std::{
    cell::Cell,
    fmt,
    ops::{Add, Deref, Range},
};

use schemars::JsonSchema;
use serde::{Serialize, Serializer};
use specta::Type;

use crate::Action;

/// Joins text, actions and other remedies: `remedy!["Start it", Action::StartPerfetto, "."]`.
#[macro_export]
macro_rules! remedy {
    ($($part:expr),* $(,)?) => { $crate::Remedy::default() $(+ $part)* };
}

/// As text, it has each action's command in brackets.
#[derive(Debug, Clone, Default, PartialEq, Eq, Type, JsonSchema)]
#[specta(type = String)]
#[schemars(with = "String", inline)]
pub struct Remedy {
    text: String,
    /// Where in `text` each one's brackets are.
    actions: Vec<(Range<usize>, Action)>,
}

thread_local!(static IS_FOR_SCRIPTS: Cell<bool> = const { Cell::new(false) });

impl Remedy {
    pub fn actions(&self) -> impl Iterator<Item = Action> {
        self.actions.iter().map(|(_, action)| *action)
    }

    /// The sentence, with the command that `typed` gives for each action, if any.
    pub fn worded(&self, typed: impl Fn(Action) -> Option<String>) -> String {
        let mut text = self.text.clone();
        for (place, action) in self.actions.iter().rev() {
            text.replace_range(
                place.clone(),
                &typed(*action).map(bracketed).unwrap_or_default(),
            );
        }
        text
    }

    /// Within `serialise`, remedies keep their commands. Elsewhere they go to the window, which
    /// has buttons instead. Serde has no other way to tell a value who will read it.
    pub(crate) fn for_scripts<T>(serialise: impl FnOnce() -> T) -> T {
        let was = IS_FOR_SCRIPTS.replace(true);
        let json = serialise();
        IS_FOR_SCRIPTS.set(was);
        json
    }
}

fn bracketed(command: String) -> String {
    format!(" (`{command}`)")
}

impl Serialize for Remedy {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(&self.worded(|action| IS_FOR_SCRIPTS.get().then(|| action.hint())))
    }
}

impl<T: Into<String>> From<T> for Remedy {
    fn from(text: T) -> Self {
        Self {
            text: text.into(),
            actions: Vec::new(),
        }
    }
}

impl From<Action> for Remedy {
    fn from(action: Action) -> Self {
        let text = bracketed(action.hint());
        Self {
            actions: vec![(0..text.len(), action)],
            text,
        }
    }
}

impl<T: Into<Remedy>> Add<T> for Remedy {
    type Output = Self;

    fn add(mut self, more: T) -> Self {
        let (more, shift): (Self, _) = (more.into(), self.text.len());
        let moved = |(at, action): (Range<usize>, _)| (at.start + shift..at.end + shift, action);
        self.actions.extend(more.actions.into_iter().map(moved));
        self.text += &more.text;
        self
    }
}

impl Deref for Remedy {
    type Target = str;

    fn deref(&self) -> &str {
        &self.text
    }
}

impl fmt::Display for Remedy {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_reader_gets_its_own_form_and_quoted_text_is_no_action() {
        let quoted = "It said (`nxready restore`). ";
        let remedy = remedy![quoted, remedy!["Start it", Action::StartPerfetto, "."]];
        assert_eq!(
            remedy.actions().collect::<Vec<_>>(),
            [Action::StartPerfetto]
        );

        let json = || serde_json::to_value(&remedy).unwrap();
        assert_eq!(
            Remedy::for_scripts(json),
            format!("{quoted}Start it (`nxready prepare`).")
        );
        assert_eq!(json(), format!("{quoted}Start it."));
        assert_eq!(
            remedy.worded(|it| Some(it.label())),
            format!("{quoted}Start it (`Start Perfetto`).")
        );
    }
}
