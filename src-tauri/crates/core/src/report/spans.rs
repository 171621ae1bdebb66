//! A sentence in pieces: plain text, what is to be typed, and links.

use std::sync::LazyLock;

use regex::Regex;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Span<'a> {
    Text(&'a str),
    Code(&'a str),
    Link(&'a str),
}

/// Only the two download sites: a sentence may quote a handset, which must not plant a link.
static CODE_OR_LINK: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"`([^`]+)`|https://developer\.(?:arm|android)\.com/[-\w./#?=&%+~]*[\w/]")
        .expect("it is a constant")
});

/// A lone backtick stays text.
pub fn spans(sentence: &str) -> Vec<Span<'_>> {
    let (mut spans, mut done) = (Vec::new(), 0);
    for found in CODE_OR_LINK.captures_iter(sentence) {
        let whole = found.get_match();
        spans.push(Span::Text(&sentence[done..whole.start()]));
        spans.push(
            found
                .get(1)
                .map_or(Span::Link(whole.as_str()), |code| Span::Code(code.as_str())),
        );
        done = whole.end();
    }
    spans.push(Span::Text(&sentence[done..]));
    spans
}

#[cfg(test)]
mod tests {
    use super::{Span::*, *};

    #[test]
    fn a_link_keeps_its_fragment_and_code_its_marks() {
        let link = "https://developer.arm.com/Tools%20and%20Software/Studio#Downloads";
        assert_eq!(
            spans(&format!("Run `a_b #1` or see {link}. `")),
            [
                Text("Run "),
                Code("a_b #1"),
                Text(" or see "),
                Link(link),
                Text(". `")
            ]
        );
    }
}
