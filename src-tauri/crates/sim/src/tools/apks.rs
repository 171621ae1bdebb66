//! `stat` and `dd`, as far as they read an installed app's files.

use super::options::Options;
use crate::{FileError, Handset, Reply};

/// Only `stat -c %s FILE...`.
pub fn stat(handset: &Handset, args: &[&str]) -> Reply {
    let size = |path: &&str| match handset
        .apk(path)
        .map(|apk| apk.len())
        .or_else(|| Some(handset.file(path)?.len()))
    {
        Some(size) => Reply::line(size.to_string()),
        None => Reply::error(1, format!("stat: '{path}': {}", FileError::NotFound)),
    };
    Options::parse(args, &["-c"])
        .operands
        .iter()
        .map(size)
        .collect()
}

pub fn dd(handset: &Handset, args: &[&str]) -> Reply {
    let value = |key: &str| args.iter().find_map(|arg| arg.strip_prefix(key));
    let number = |key| value(key).and_then(|text| text.parse::<usize>().ok());
    let path = value("if=").unwrap_or_default();
    let Some(apk) = handset.apk(path) else {
        return Reply::error(1, format!("dd: {path}: {}", FileError::NotFound));
    };
    let block = number("bs=").unwrap_or(512).max(1);
    let blocks = apk.chunks(block).skip(number("skip=").unwrap_or(0));
    let bytes = blocks
        .take(number("count=").unwrap_or(usize::MAX))
        .collect::<Vec<_>>()
        .concat();
    let records = format!(
        "{}+{} records",
        bytes.len() / block,
        u8::from(bytes.len() % block > 0)
    );
    Reply::bytes(bytes).and(Reply::error(0, format!("{records} in\n{records} out")))
}
