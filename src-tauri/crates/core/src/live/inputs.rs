//! Typed text that can't be used. It stays in its field with the reason, and nothing is launched
//! meanwhile, so an earlier value is never sent in its place.

use serde::Serialize;
use specta::Type;

use super::state::State;
use crate::{Error, Result, android::arguments};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Type)]
#[serde(rename_all = "snake_case")]
pub enum Field {
    Activity,
    User,
    Arguments,
    UnrealMap,
    UnrealCommands,
}

#[derive(Debug, Clone, PartialEq, Serialize, Type)]
pub struct RefusedInput {
    pub field: Field,
    pub text: String,
    pub error: Error,
}

impl State {
    /// `None` if the text is refused, and `Some(None)` if it is blank.
    pub fn take_input<T>(
        &mut self,
        field: Field,
        text: String,
        parse: impl FnOnce(&str) -> Result<T>,
    ) -> Option<Option<T>> {
        self.refused.retain(|input| input.field != field);
        let parsed = Some(text.trim())
            .filter(|text| !text.is_empty())
            .map(parse)
            .transpose();
        parsed
            .map_err(|error| self.refused.push(RefusedInput { field, text, error }))
            .ok()
    }

    pub fn refused_inputs(&self) -> Vec<RefusedInput> {
        let text = &self.preferences.arguments;
        let arguments = arguments::split(text).err().map(|error| RefusedInput {
            field: Field::Arguments,
            text: text.clone(),
            error,
        });
        self.refused.iter().cloned().chain(arguments).collect()
    }
}

pub(super) fn parse_user(text: &str) -> Result<u32> {
    text.parse().map_err(|_| {
        Error::bad_input(
            format!("{text:?} is not the number of an Android user."),
            "Type a number, such as 10, or leave it blank.",
        )
    })
}
