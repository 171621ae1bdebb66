//! gatord's summary opens with every kind of line end, so that any conversion of them shows.

use std::sync::LazyLock;

use regex::bytes::Regex;

/// What follows the frame's type: the summary's code, the canary's length, and the canary.
pub const SUMMARY_OPENING: &[u8] = b"\x01\x0b1\n2\r\n3\r4\n\r5";
/// The summary is among the first frames, though never the very first.
pub const CANARY_WITHIN_BYTES: u64 = 16 << 20;

static ANY_OPENING: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"\x01\x0b1[\r\n]*2[\r\n]*3[\r\n]*4[\r\n]*5").expect("the pattern is valid")
});

/// Searches the raw bytes, because a conversion also shifts the records before the summary.
pub fn has_converted_canary(data: &[u8]) -> bool {
    let opening = ANY_OPENING.find(data);
    opening.is_some_and(|opening| opening.as_bytes() != SUMMARY_OPENING)
}
