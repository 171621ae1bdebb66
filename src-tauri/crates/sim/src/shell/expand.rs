//! From words to arguments: variables, substitutions, splitting and wildcards.

use super::io::{Io, Sink};
use super::run::Shell;
use super::syntax::{Piece, Word};
use crate::Files;

/// An argument in the making. Each character says whether it was unquoted, so may be a wildcard.
type Field = Vec<(char, bool)>;

impl Shell {
    pub(super) async fn arguments(&mut self, words: &[Word], io: &Io) -> Vec<String> {
        let mut fields = Vec::new();
        for word in words {
            // None until something makes an argument of it, as even `''` does.
            let mut field: Option<Field> = None;
            for part in word {
                let splits = !part.quoted && !matches!(part.piece, Piece::Text(_));
                if !splits {
                    field.get_or_insert_default();
                }
                for c in self.value(&part.piece, io).await.chars() {
                    if splits && matches!(c, ' ' | '\t' | '\n') {
                        fields.extend(field.take());
                    } else {
                        field.get_or_insert_default().push((c, !part.quoted));
                    }
                }
            }
            fields.extend(field);
        }
        fields
            .iter()
            .flat_map(|field| expand_wildcards(field, io))
            .collect()
    }

    /// A word as one piece of text, as in an assignment.
    pub(super) async fn text(&mut self, word: &Word, io: &Io) -> String {
        let mut text = String::new();
        for part in word {
            text += &self.value(&part.piece, io).await;
        }
        text
    }

    async fn value(&mut self, piece: &Piece, io: &Io) -> String {
        match piece {
            Piece::Text(text) => text.clone(),
            Piece::Variable { name, .. } if name == "?" => self.status.to_string(),
            Piece::Variable { name, prefix } => {
                let value = self.variables.get(name).map_or("", String::as_str);
                value.strip_prefix(prefix).unwrap_or(value).to_owned()
            }
            Piece::Substitution(list) => {
                let (stdout, buffer) = Sink::buffer();
                let mut subshell = self.clone();
                subshell
                    .list(
                        list,
                        &Io {
                            stdout,
                            ..io.clone()
                        },
                    )
                    .await;
                self.substitution_status = subshell.status;
                String::from_utf8_lossy(&buffer.take())
                    .trim_end_matches('\n')
                    .to_owned()
            }
        }
    }
}

fn expand_wildcards(field: &Field, io: &Io) -> Vec<String> {
    let paths = match field.iter().any(|c| matches!(c, ('*' | '?', true))) {
        true => io.handset.read(|state| matching_paths(&state.files, field)),
        false => Vec::new(),
    };
    if paths.is_empty() {
        vec![field.iter().map(|(c, _)| c).collect()]
    } else {
        paths
    }
}

fn matching_paths(files: &Files, pattern: &Field) -> Vec<String> {
    // The shell's working folder is the root.
    let skipped = usize::from(!matches!(pattern.first(), Some(('/', _))));
    let paths = files.nodes().keys().filter_map(|path| path.get(skipped..));
    paths
        .filter(|path| fits(pattern, path))
        .map(str::to_owned)
        .collect()
}

fn fits(pattern: &[(char, bool)], path: &str) -> bool {
    let mut chars = path.chars();
    match (pattern, chars.next()) {
        ([], next) => next.is_none(),
        ([('*', true), rest @ ..], next) => {
            fits(rest, path) || next.is_some_and(|c| c != '/') && fits(pattern, chars.as_str())
        }
        ([('?', true), rest @ ..], Some(c)) => c != '/' && fits(rest, chars.as_str()),
        ([(wanted, _), rest @ ..], next) => next == Some(*wanted) && fits(rest, chars.as_str()),
    }
}
