//! Text in the one form that GPU names and driver versions are searched in.

use std::ops::Range;

use regex::{Regex, RegexBuilder};

/// How far along a line [`Folded::before`] and [`Folded::after`] look. The bound keeps a search
/// linear when a whole file is one line.
const CONTEXT: usize = 80;

/// Lower-case ASCII with no terminal colours, indents or repeated gaps, so that a name reads the
/// same whether it came from a handset, a web page or a Japanese keyboard.
#[derive(Debug)]
pub struct Folded(String);

impl Folded {
    pub fn new(text: &str) -> Self {
        let mut folded = String::with_capacity(text.len());
        let mut chars = text.chars().peekable();
        while let Some(c) = chars.next() {
            if c == '\x1b' && chars.next_if_eq(&'[').is_some() {
                // `grep --color` splits a name around its match.
                while chars.next_if(|c| c.is_ascii_digit() || *c == ';').is_some() {}
                chars.next_if(char::is_ascii_alphabetic);
            } else if let Some(c) = fold(c) {
                let repeats_a_gap = matches!(c, ' ' | '\n') && folded.ends_with([c, '\n']);
                folded.extend((!repeats_a_gap).then_some(c));
            }
        }
        Self(folded)
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }

    /// What leads up to `span` on its line.
    pub fn before(&self, span: &Range<usize>) -> &str {
        let window = &self.0[span.start.saturating_sub(CONTEXT)..span.start];
        window.rsplit('\n').next().unwrap_or(window)
    }

    /// [`Self::before`], or the line above if there is nothing: a copied table has a cell a line.
    pub fn label_of(&self, span: &Range<usize>) -> &str {
        match self.before(span) {
            "" => self.before(&(span.start.saturating_sub(1)..span.end)),
            label => label,
        }
    }

    /// What follows `span` on its line.
    pub fn after(&self, span: &Range<usize>) -> &str {
        let window = &self.0[span.end..self.0.len().min(span.end + CONTEXT)];
        window.split('\n').next().unwrap_or(window)
    }
}

fn fold(c: char) -> Option<char> {
    const FULL_WIDTH_OFFSET: u32 = 0xfee0;
    let plain = match c {
        '\n' | '\r' => '\n',
        ' '..='~' => c,
        '\u{ff01}'..='\u{ff5e}' => char::from_u32(u32::from(c) - FULL_WIDTH_OFFSET)?,
        '\u{2010}'..='\u{2015}' | '\u{2212}' => '-',
        '‘' | '’' => '\'',
        '“' | '”' => '"',
        '\0' | '™' | '®' | '\u{ad}' | '\u{200b}'..='\u{200f}' | '\u{feff}' => return None,
        _ => ' ',
    };
    Some(plain.to_ascii_lowercase())
}

/// Compiles a pattern for [`Folded`] text. White space in it is layout: write a space as `\s`.
pub fn pattern(source: &str) -> Regex {
    RegexBuilder::new(source)
        .ignore_whitespace(true)
        .build()
        .expect("patterns are constants, and the tests use each one")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn typography_and_colours_fold_away() {
        for text in [
            "Mali™\u{2011}G610",
            "Ｍａｌｉ－Ｇ６１０",
            "\x1b[01;31m\x1b[KMali\x1b[m\x1b[K-G610",
        ] {
            assert_eq!(Folded::new(text).as_str(), "mali-g610");
        }
    }

    #[test]
    fn context_ends_with_the_line() {
        let text = Folded::new("one\r\ntwo three four\nfive");
        let span = 8..13;
        assert_eq!((text.before(&span), text.after(&span)), ("two ", " four"));
    }
}
