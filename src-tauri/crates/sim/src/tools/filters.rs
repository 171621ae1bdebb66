//! The tools that read stdin and print it again.

use super::options::Options;
use crate::Reply;
use crate::shell::Io;

/// `cat` with no file.
pub async fn copy_stdin(io: &Io) -> Reply {
    loop {
        match io.read_line().await {
            line if line.is_empty() => return Reply::default(),
            line => io.print(Reply::bytes(line)).await,
        };
    }
}

/// `grep` for plain text, and with `-E` for several such texts between bars.
pub async fn grep(io: &Io, args: &[&str]) -> Reply {
    let options = Options::parse(args, &[]);
    let [pattern] = options.operands else {
        return Reply::error(2, "grep: only one pattern over stdin is simulated");
    };
    let wanted: Vec<&str> = pattern
        .split(|c| c == '|' && options.has_letter('E'))
        .collect();
    let input = String::from_utf8_lossy(&io.read(u64::MAX).await).into_owned();
    let found =
        Reply::lines(input.lines().filter(|line| {
            wanted.iter().any(|text| line.contains(text)) != options.has_letter('v')
        }));
    let exit = u8::from(found.stdout.is_empty());
    found.with_exit(exit)
}
