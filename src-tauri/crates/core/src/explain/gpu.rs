//! Which of the GPUs that a text names it is about.

use std::{ops::Range, sync::LazyLock};

use regex::Regex;

use super::{distinct, several};
use crate::mali::{Folded, Gpu, GpuMention, Weight, pattern};

static BEFORE_A_MINIMUM: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?: requires? | required | needs? | at\ least | minimum | >= | short\ of ) [^.,;!?]{0,30} $",
    )
});
static AFTER_A_MINIMUM: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"^ (?: \+ | (?: \ [a-z]+ )? ,? \ \(? (?: (?: or | and ) \ (?: later | newer | higher | above | up )
            | onwards? | (?: is\  )? (?: required | needed ) | the\ minimum ) )",
    )
});

/// People quote the manual, as in "it needs r43p0 or later", next to what they have.
pub fn is_a_minimum(text: &Folded, span: &Range<usize>) -> bool {
    BEFORE_A_MINIMUM.is_match(text.before(span)) || AFTER_A_MINIMUM.is_match(text.after(span))
}

pub fn find(text: &Folded, notes: &mut Vec<String>) -> Option<GpuMention> {
    let mentions = || {
        Gpu::mentions(text)
            .filter(|m| m.weight != Weight::MaliInPassing || !is_a_minimum(text, &m.span))
    };
    let best = mentions().reduce(|best, next| {
        let says_more = next.weight == best.weight && completes(&next.gpu, &best.gpu);
        if next.weight > best.weight || says_more {
            next
        } else {
            best
        }
    })?;
    if best.gpu.mali().is_some() {
        let rivals =
            mentions().filter(|m| m.weight == best.weight && !completes(&best.gpu, &m.gpu));
        let all = distinct(
            [best.gpu.clone()]
                .into_iter()
                .chain(rivals.map(|mention| mention.gpu)),
        );
        notes.extend(several("GPU", &all));
    }
    Some(best)
}

/// `Mali-G2-Pro-NX` completes `Mali-G2`.
fn completes(longer: &Gpu, shorter: &Gpu) -> bool {
    longer != shorter && longer.to_string().starts_with(&format!("{shorter}-"))
}
