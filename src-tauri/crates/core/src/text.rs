//! Text as people save it and as people read it.

use std::borrow::Cow;

/// UTF-8, or whatever a byte order mark says: PowerShell's `>` writes UTF-16.
pub fn decode(bytes: &[u8]) -> Cow<'_, str> {
    encoding_rs::UTF_8.decode(bytes).0
}

/// Joins items as a sentence does: "a, b and c".
pub fn list<T: AsRef<str>>(items: &[T]) -> String {
    let items: Vec<&str> = items.iter().map(T::as_ref).collect();
    match items.split_last() {
        Some((last, rest)) if !rest.is_empty() => format!("{} and {last}", rest.join(", ")),
        _ => items.concat(),
    }
}

/// Cuts text to `max_chars`, and shows that it did.
pub fn shorten(text: &str, max_chars: usize) -> Cow<'_, str> {
    match text.char_indices().nth(max_chars) {
        Some((end, _)) => format!("{}…", &text[..end]).into(),
        None => text.into(),
    }
}

/// The first line that says anything, short enough to quote in a sentence.
pub fn first_line(text: &str) -> Cow<'_, str> {
    shorten(
        text.trim_start()
            .lines()
            .next()
            .unwrap_or_default()
            .trim_end(),
        200,
    )
}

/// One line of a tool's output, without the codes that would colour it in a terminal.
pub fn uncoloured(line: &str) -> Cow<'_, str> {
    match line.contains('\x1b') {
        true => anstream::adapter::strip_str(line).to_string().into(),
        false => line.into(),
    }
}

/// Whether a terminal would act on `c`, or reorder the line for it, rather than show it. XML forbids most of these too.
pub fn is_unsafe(c: char) -> bool {
    c.is_control()
        || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{fffe}' | '\u{ffff}')
}

/// Spells out each such character, as `\n` or `\u{1b}`.
pub fn harmless(text: &str) -> String {
    let mut shown = String::with_capacity(text.len());
    for c in text.chars() {
        match is_unsafe(c) {
            true => shown.extend(c.escape_default()),
            false => shown.push(c),
        }
    }
    shown
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lists_of_every_length() {
        let lists = [0, 1, 2, 3].map(|count| list(&["a", "b", "c"][..count]));
        assert_eq!(lists, ["", "a", "a and b", "a, b and c"]);
    }

    #[test]
    fn shortening_counts_characters_not_bytes() {
        assert_eq!(shorten("模拟点击", 2), "模拟…");
        assert_eq!(shorten("模拟", 2), "模拟");
    }
}
