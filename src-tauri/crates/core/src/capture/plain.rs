//! Makes whatever a capture says into one short line of text.

use super::limits::MAX_NAME_CHARS;

pub fn name(text: &str) -> String {
    line(text, MAX_NAME_CHARS)
}

/// Each run of white space and control characters becomes one space.
pub fn line(text: &str, max_chars: usize) -> String {
    let words = text.split(|c: char| c.is_whitespace() || c.is_control());
    let spaced = words
        .filter(|word| !word.is_empty())
        .flat_map(|word| [" ", word]);
    let mut chars = spaced.skip(1).flat_map(str::chars);
    let mut line: String = chars.by_ref().take(max_chars).collect();
    line.extend(chars.next().map(|_| '…'));
    line
}
