//! The wizard's log, as far as a bundle holds it.

use std::{
    fs::{self, File},
    io::{self, Read, Seek, SeekFrom},
    path::Path,
};

use crate::text;

/// How much of the end of each log file goes in.
const MAX_LOG_BYTES: u64 = 2 << 20;
const MAX_LOG_FILES: usize = 3;

/// The ends of the newest log files, oldest first.
pub fn read(folder: &Path) -> String {
    let mut files: Vec<_> = fs::read_dir(folder)
        .into_iter()
        .flatten()
        .flatten()
        .collect();
    files.retain(|file| {
        file.path()
            .extension()
            .is_some_and(|extension| extension == "log")
    });
    files.sort_by_key(|file| file.metadata().and_then(|it| it.modified()).ok());
    let newest = &files[files.len().saturating_sub(MAX_LOG_FILES)..];
    if newest.is_empty() {
        return "The wizard has written no log on this computer.\n".into();
    }
    let read = |file: &fs::DirEntry| {
        read_end(&file.path())
            .unwrap_or_else(|cause| format!("[A log could not be read: {cause}]\n"))
    };
    newest.iter().map(read).collect()
}

fn read_end(path: &Path) -> io::Result<String> {
    let mut file = File::open(path)?;
    let start = file.seek(SeekFrom::Start(
        file.metadata()?.len().saturating_sub(MAX_LOG_BYTES),
    ))?;
    let mut end = Vec::new();
    file.take(MAX_LOG_BYTES).read_to_end(&mut end)?;
    // A line that is cut may hold the half of a name that no longer looks like one.
    let lines = text::decode(&end);
    Ok(lines
        .split_inclusive('\n')
        .skip(usize::from(start > 0))
        .collect())
}
