//! From actions to the buttons that a window draws. Pure.

use super::{Card, Choice, Fix};
use crate::{
    Action, Remedy,
    checks::{Check, Facts, Status, common},
    workflow::{Plan, Preferences, Wishes},
};

/// `facts` are those of the chosen handset, while it takes commands.
pub(super) fn card(check: &Check, facts: Option<&Facts>, preferences: &Preferences) -> Card {
    let standing = (check.id.definition().buttons)(check.status)
        .iter()
        .copied();
    let mut buttons: Vec<Fix> = Vec::new();
    for action in check
        .remedy
        .iter()
        .flat_map(Remedy::actions)
        .chain(standing)
    {
        // Prepare changes more than one check is about, so it has a place of its own.
        let is_due = check.status != Status::Skip && action != Action::Prepare;
        if is_due && buttons.iter().all(|button| button.action != action) {
            buttons.extend(facts.and_then(|facts| fix(facts, action, preferences)));
        }
    }
    for button in &mut buttons {
        if check.is(common::REFUSED.of(check.id)) && !button.changes.is_empty() {
            button.label = "Try again".into();
        }
    }
    Card {
        check: check.clone(),
        title: check.id.title(),
        buttons,
    }
}

/// A button that writes is offered only once it can say what it would change, and from which value.
pub(super) fn fix(facts: &Facts, action: Action, preferences: &Preferences) -> Option<Fix> {
    let changes = match Choice::of(action) {
        Some(_) => Vec::new(),
        None => {
            let wishes = Wishes::of(action, preferences)?;
            let is_read = wishes
                .topics()
                .iter()
                .all(|topic| facts.readings.contains_key(topic));
            Plan::new(wishes, facts)
                .ok()
                .filter(|plan| is_read && !plan.is_empty())?
                .changes()
        }
    };
    Some(Fix {
        action,
        label: action.label(),
        changes,
    })
}
