//! Typed text that can't be used. It stays in its field with the reason, and nothing is launched
//! meanwhile, so an earlier value is never sent in its place.

use serde::Serialize;
use specta::Type;

use super::state::State;
use crate::{Error, Result};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Type)]
#[serde(rename_all = "snake_case")]
pub enum Field {
    Activity,
    User,
    Arguments,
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
        let arguments = split_arguments(text).err().map(|error| RefusedInput {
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

/// Spaces part words, quotes join them, and `\"` is a quote mark. A shell's other rules would lose
/// text: it takes `#ff0000` for a comment, and drops the backslashes of a path.
pub(super) fn split_arguments(text: &str) -> Result<Vec<String>> {
    let (mut words, mut word, mut quote) = (Vec::new(), None::<String>, None);
    let mut chars = text.chars().peekable();
    while let Some(c) = chars.next() {
        match (c, quote) {
            ('\\', None | Some('"')) if chars.next_if_eq(&'"').is_some() => {
                word.get_or_insert_default().push('"')
            }
            ('"' | '\'', None) => (quote, word) = (Some(c), word.or(Some(String::new()))),
            _ if Some(c) == quote => quote = None,
            (_, None) if c.is_whitespace() => words.extend(word.take()),
            _ => word.get_or_insert_default().push(c),
        }
    }
    match quote {
        None => Ok(words.into_iter().chain(word).collect()),
        Some(mark) => Err(Error::bad_input(
            format!("The launch arguments open a quote with {mark} and never close it."),
            "Add the closing mark. To pass a quote mark itself, put it inside the other kind.",
        )),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn arguments_lose_nothing_but_their_quotes() {
        for (typed, words) in [
            (
                "--es c #ff0000 --ei n 5",
                &["--es", "c", "#ff0000", "--ei", "n", "5"][..],
            ),
            (r"--es dir C:\data\x\", &["--es", "dir", r"C:\data\x\"]),
            (r#" a  "b c"d '' "it's" "#, &["a", "b cd", "", "it's"]),
            (
                r#""{\"a\":1}" '\"' $HOME;"#,
                &[r#"{"a":1}"#, r#"\""#, "$HOME;"],
            ),
            (" ", &[]),
        ] {
            assert_eq!(split_arguments(typed).unwrap(), words, "{typed}");
        }
        assert!(split_arguments("--es a it's").is_err());
    }
}
