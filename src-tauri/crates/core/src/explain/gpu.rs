//! Which of the GPUs that a text names it is about.

use std::{ops::Range, sync::LazyLock};

use regex::Regex;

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

/// After this, a sentence is no longer about what is needed: "it needs r56p0 but mine is r54p1".
static TURN: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"(?-u:\b) (?: but | mine | my | i ) (?-u:\b)"));

/// People quote the manual, as in "it needs r43p0 or later", next to what they have.
pub fn is_a_minimum(text: &Folded, span: &Range<usize>) -> bool {
    let lead_up = BEFORE_A_MINIMUM.find(text.before(span));
    lead_up.is_some_and(|words| !TURN.is_match(words.as_str()))
        || AFTER_A_MINIMUM.is_match(text.after(span))
}

fn mentions(text: &Folded) -> impl Iterator<Item = GpuMention> {
    Gpu::mentions(text)
        .filter(|m| m.weight != Weight::MaliInPassing || !is_a_minimum(text, &m.span))
}

pub fn find(text: &Folded) -> Option<GpuMention> {
    mentions(text).reduce(|best, next| {
        let says_more = next.weight == best.weight && completes(&next.gpu, &best.gpu);
        if next.weight > best.weight || says_more {
            next
        } else {
            best
        }
    })
}

/// The Malis that the text may be about. With several drivers, even one in passing may own one.
pub fn rivals(text: &Folded, has_several_drivers: bool) -> impl Iterator<Item = GpuMention> {
    let best = find(text).map(|mention| mention.weight);
    mentions(text)
        .filter(move |m| m.gpu.mali().is_some() && (has_several_drivers || Some(m.weight) == best))
}

pub fn is_same(first: &Gpu, second: &Gpu) -> bool {
    first == second || completes(first, second) || completes(second, first)
}

/// `Mali-G2-Pro-NX` completes `Mali-G2`.
fn completes(longer: &Gpu, shorter: &Gpu) -> bool {
    longer != shorter && longer.to_string().starts_with(&format!("{shorter}-"))
}
