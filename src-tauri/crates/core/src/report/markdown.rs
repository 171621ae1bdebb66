//! For a ticket or a forum post, in the dialect of GitHub, GitLab and Discourse.

use super::sheet::{CheckLine, Mark, Sheet};

pub fn render(sheet: &Sheet) -> String {
    let mut blocks = vec![
        format!("## {}", sheet.title),
        format!("**{}**", sheet.summary),
    ];
    blocks.extend(
        sheet
            .notice
            .iter()
            .map(|(word, text)| format!("> {word}: {}", escape(text))),
    );
    blocks.push(facts(&sheet.about));
    if sheet.handsets.len() > 1 {
        let rows = sheet.handsets.iter();
        let rows = rows.map(|it| [escape(&it.title), badge(&it.mark), escape(&it.reason)]);
        blocks.push(table(["Handset", "Verdict", "First reason"], rows));
    }
    for handset in &sheet.handsets {
        blocks.push(format!(
            "### {}: {}",
            escape(&handset.title),
            badge(&handset.mark)
        ));
        blocks.push(facts(&handset.facts));
        blocks.extend(
            handset
                .troubles
                .iter()
                .map(|trouble| format!("> **Note:** {}", escape(trouble))),
        );
        blocks.extend(checks(&handset.checks));
        if !handset.changes.is_empty() {
            let rows = handset
                .changes
                .iter()
                .map(|row| row.each_ref().map(|cell| escape(cell)));
            blocks.push(table(Sheet::CHANGE_HEADINGS, rows));
        }
    }
    if !sheet.host.is_empty() {
        blocks.push("### This computer".to_owned());
        blocks.extend(checks(&sheet.host));
    }
    blocks.retain(|block| !block.is_empty());
    blocks.join("\n\n") + "\n"
}

fn facts(facts: &[(&str, String)]) -> String {
    let items = facts
        .iter()
        .map(|(label, value)| format!("- **{label}:** {}", escape(value)));
    items.collect::<Vec<_>>().join("\n")
}

/// The table of findings, and the evidence folded away below it.
fn checks(checks: &[CheckLine]) -> Vec<String> {
    let rows = checks.iter().map(|check| {
        let mut finding = escape(&check.finding);
        finding.extend(check.remedy.iter().map(|_| " **Next:** "));
        finding.extend(check.remedy_spans().map(span));
        [check.title.to_owned(), badge(&check.mark), finding]
    });
    let mut blocks = vec![table(["Check", "Status", "Finding"], rows)];
    let evidence = CheckLine::transcript(checks);
    if !evidence.is_empty() {
        // A fence closes only on a run of backticks as long as itself.
        let longest_run = evidence
            .split(|c| c != '`')
            .map(str::len)
            .max()
            .unwrap_or(0);
        let fence = "`".repeat(longest_run.max(2) + 1);
        blocks.push(format!(
            "<details><summary>Commands and replies</summary>\n\n\
             {fence}text\n{evidence}\n{fence}\n\n</details>"
        ));
    }
    blocks
}

fn badge(Mark { symbol, word, .. }: &Mark) -> String {
    format!("{symbol} {word}")
}

fn table<const N: usize>(headings: [&str; N], rows: impl Iterator<Item = [String; N]>) -> String {
    let head = [headings.join(" | "), ["---"; N].join(" | ")];
    let lines = head.into_iter().chain(rows.map(|row| row.join(" | ")));
    lines
        .map(|line| format!("| {line} |"))
        .collect::<Vec<_>>()
        .join("\n")
}

fn span((text, is_code): (&str, bool)) -> String {
    match is_code && !text.is_empty() && !text.contains('|') {
        true => format!("`{text}`"),
        false => escape(text),
    }
}

/// Keeps one line of text from becoming markup, a link, a mention or a new cell.
fn escape(text: &str) -> String {
    let mut escaped = String::with_capacity(text.len());
    for c in text.chars() {
        if r"\`*_[]<>|&~#@$".contains(c) {
            escaped.push('\\');
        }
        escaped.push(c);
    }
    escaped
}
