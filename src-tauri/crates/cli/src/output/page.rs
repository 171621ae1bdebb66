//! Text for people: marks, tables and wrapped sentences.
//!
//! Whatever goes onto a page is made harmless first, since much of it comes from a handset.

use std::fmt::Write;

use anstyle::{AnsiColor, Style};
use nxready_core::{Action, Call, Remedy, checks::Status, host, mali::Capability, text::harmless};
use textwrap::{Options, WordSplitter, core::display_width};

const BOLD: Style = Style::new().bold();
const DIM: Style = Style::new().dimmed();
/// Fits the longest title of a check.
const LABEL_WIDTH: usize = 14;
/// Where an item's sentences start: after `[✓] ` and the label.
const TEXT_COLUMN: usize = 4 + LABEL_WIDTH + 1;

/// A symbol as well as a colour, so that it survives a log file.
#[derive(Debug, Clone, Copy)]
pub struct Mark(char, Style);

impl From<Status> for Mark {
    fn from(status: Status) -> Self {
        match status {
            Status::Pass => Self('✓', AnsiColor::Green.on_default()),
            Status::Warn => Self('!', AnsiColor::Yellow.on_default()),
            Status::Todo => Self('○', AnsiColor::Cyan.on_default()),
            Status::Fail => Self('✗', AnsiColor::Red.on_default()),
            Status::Unknown => Self('?', AnsiColor::Magenta.on_default()),
            Status::Skip => Self('-', DIM),
        }
    }
}

impl From<Capability> for Mark {
    fn from(capability: Capability) -> Self {
        Self::from(match capability {
            Capability::Yes => Status::Pass,
            Capability::No => Status::Fail,
            Capability::Unknown => Status::Unknown,
        })
    }
}

/// What suggested commands are completed with, so that they can be typed as printed.
#[derive(Debug, Clone, Default)]
pub struct Hints {
    pub call: Call,
    /// The call is about every handset, so each suggestion names its own.
    pub is_about_all: bool,
}

#[derive(Debug)]
pub struct Page {
    text: String,
    width: usize,
    follows_another: bool,
    hints: Hints,
}

impl Page {
    /// With no `width`, each sentence stays on one line, where `grep` can find it.
    pub fn new(width: Option<usize>) -> Self {
        Self {
            text: String::new(),
            width: width.unwrap_or(usize::MAX),
            follows_another: false,
            hints: Hints::default(),
        }
    }

    pub(super) fn with_hints(self, hints: Hints) -> Self {
        Self { hints, ..self }
    }

    /// What follows is about the handset with this id.
    pub fn about(&mut self, id: &str) -> &mut Self {
        if self.hints.is_about_all {
            self.hints.call.handset = Some(id.into());
        }
        self
    }

    pub fn command(&self, action: Action) -> String {
        match action.is_option() {
            true => action.hint(),
            false => host::command_line(self.hints.call.words(action)),
        }
    }

    pub fn worded(&self, remedy: &Remedy) -> String {
        remedy.worded(|action| Some(self.command(action)))
    }

    pub fn advice(&mut self, remedy: &Remedy) -> &mut Self {
        self.line(&self.worded(remedy))
    }

    pub fn warnings(&mut self, warnings: &[Remedy]) {
        for warning in warnings {
            self.item(Status::Warn, "Warning", &self.worded(warning));
        }
    }

    /// With colour codes, which the stream strips where they don't belong.
    pub fn styled(&self) -> &str {
        &self.text
    }

    pub(super) fn follows_another(&mut self, it_does: bool) {
        self.follows_another = it_does;
    }

    /// One blank line, unless nothing has been printed yet or there has just been one.
    pub fn gap(&mut self) -> &mut Self {
        let has_one = self.text == "\n" || self.text.ends_with("\n\n");
        if (self.follows_another || !self.text.is_empty()) && !has_one {
            self.text.push('\n');
        }
        self
    }

    pub fn heading(&mut self, text: &str) -> &mut Self {
        self.gap().wrapped("", 0, text, BOLD)
    }

    pub fn line(&mut self, text: &str) -> &mut Self {
        self.wrapped("", 0, text, Style::new())
    }

    pub fn bullet(&mut self, text: &str) -> &mut Self {
        self.wrapped("• ", 2, text, Style::new())
    }

    /// `Blocked: the reason`, with the first word in the mark's colour.
    pub fn conclusion(&mut self, mark: impl Into<Mark>, word: &str, text: &str) -> &mut Self {
        let style = mark.into().1.bold();
        let lead = format!("{style}{word}:{style:#} ");
        self.wrapped(&lead, display_width(&lead), text, Style::new())
    }

    /// `[✓] Label          The finding.`
    pub fn item(&mut self, mark: impl Into<Mark>, label: &str, text: &str) -> &mut Self {
        let Mark(symbol, style) = mark.into();
        let lead = format!(
            "{style}[{symbol}]{style:#} {:LABEL_WIDTH$} ",
            harmless(label)
        );
        self.wrapped(&lead, TEXT_COLUMN, text, Style::new())
    }

    /// What to do about the item above.
    pub fn remedy(&mut self, remedy: &Remedy) -> &mut Self {
        let lead = format!("{:TEXT_COLUMN$}{BOLD}→{BOLD:#} ", "");
        self.wrapped(&lead, TEXT_COLUMN + 2, &self.worded(remedy), Style::new())
    }

    /// Commands, replies and logs under the item above, line for line.
    pub fn verbatim(&mut self, text: &str) -> &mut Self {
        for line in text.lines() {
            let line = harmless(&line.replace('\t', "  "));
            let _ = writeln!(self.text, "{:TEXT_COLUMN$}{DIM}{line}{DIM:#}", "");
        }
        self
    }

    pub fn table<const N: usize>(
        &mut self,
        header: [&str; N],
        rows: impl IntoIterator<Item = [String; N]>,
    ) -> &mut Self {
        self.columns(
            [header.map(String::from)]
                .into_iter()
                .chain(rows)
                .map(Vec::from),
            true,
        )
    }

    pub fn columns(
        &mut self,
        rows: impl IntoIterator<Item = Vec<String>>,
        has_header: bool,
    ) -> &mut Self {
        let rows: Vec<Vec<_>> = rows
            .into_iter()
            .map(|row| row.iter().map(|cell| harmless(cell)).collect())
            .collect();
        let width_of = |column: usize| {
            rows.iter()
                .flat_map(|row| row.get(column))
                .map(|cell| display_width(cell))
                .max()
        };
        let widths: Vec<usize> = (0..).map_while(width_of).collect();
        for (index, row) in rows.iter().enumerate() {
            let pad = |(cell, width): (&String, usize)| {
                cell.clone() + &" ".repeat(width + 2 - display_width(cell))
            };
            let line: String = row.iter().zip(widths.iter().copied()).map(pad).collect();
            let style = if index == 0 && has_header {
                BOLD
            } else {
                Style::new()
            };
            let _ = writeln!(self.text, "{style}{}{style:#}", line.trim_end());
        }
        self
    }

    fn wrapped(&mut self, lead: &str, indent: usize, text: &str, style: Style) -> &mut Self {
        let indent = " ".repeat(indent);
        // Links, names and commands stay whole, so that they can be copied.
        let options = Options::new(self.width)
            .break_words(false)
            .word_splitter(WordSplitter::NoHyphenation)
            .initial_indent(lead)
            .subsequent_indent(&indent);
        let _ = writeln!(
            self.text,
            "{style}{}{style:#}",
            textwrap::fill(&harmless(text), options)
        );
        self
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn plain(page: &Page) -> String {
        anstream::adapter::strip_str(page.styled()).to_string()
    }

    #[test]
    fn sentences_wrap_under_their_own_column() {
        let mut page = Page::new(Some(40));
        page.item(
            Status::Fail,
            "Driver",
            "Mali-G2-Ultra-NX needs a newer one.",
        )
        .remedy(&"Install the system updates.".into());
        let expected = "\
[✗] Driver         Mali-G2-Ultra-NX
                   needs a newer one.
                   → Install the system
                     updates.
";
        assert_eq!(plain(&page), expected);
    }

    #[test]
    fn columns_line_up_whatever_the_script() {
        let mut page = Page::new(None);
        page.table(
            ["A", "B"],
            [["模拟".into(), "1".into()], ["x".into(), String::new()]],
        );
        assert_eq!(plain(&page), "A     B\n模拟  1\nx\n");
    }

    #[test]
    fn escapes_from_a_handset_are_shown_not_obeyed() {
        let mut page = Page::new(None);
        page.line("a\x1b[2Jb\nc\u{9b}\u{202e}");
        assert_eq!(page.styled(), "a\\u{1b}[2Jb\\nc\\u{9b}\\u{202e}\n");
    }
}
