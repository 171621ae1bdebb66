//! Splits a tool's arguments as Android's tools do: options end at the first operand.

use crate::State;

pub struct Options<'a> {
    /// Each option with the values that follow it.
    pub given: Vec<(&'a str, &'a [&'a str])>,
    pub operands: &'a [&'a str],
}

impl<'a> Options<'a> {
    /// For a tool whose options stand alone, apart from `with_value`.
    pub fn parse(args: &'a [&'a str], with_value: &[&str]) -> Self {
        Self::parse_by(args, |option| usize::from(with_value.contains(&option)))
    }

    /// `values_of` says how many values follow an option.
    pub fn parse_by(mut args: &'a [&'a str], values_of: impl Fn(&str) -> usize) -> Self {
        let mut given = Vec::new();
        while let [option, rest @ ..] = args
            && option.starts_with('-')
        {
            let values;
            (values, args) = rest.split_at(values_of(option).min(rest.len()));
            if *option == "--" {
                break;
            }
            given.push((*option, values));
        }
        Self {
            given,
            operands: args,
        }
    }

    pub fn has(&self, option: &str) -> bool {
        self.given.iter().any(|(name, _)| *name == option)
    }

    /// Whether a toybox option is there, alone or in a bunch such as `-rf`.
    pub fn has_letter(&self, letter: char) -> bool {
        self.given.iter().any(|(name, _)| name.contains(letter))
    }

    pub fn value(&self, option: &str) -> Option<&'a str> {
        self.given
            .iter()
            .rfind(|(name, _)| *name == option)?
            .1
            .first()
            .copied()
    }

    /// The user that `--user` names, if it names one.
    pub fn user(&self, state: &State) -> Option<u32> {
        match self.value("--user")? {
            "current" | "cur" => Some(state.current_user),
            id => id.parse().ok(),
        }
    }
}
