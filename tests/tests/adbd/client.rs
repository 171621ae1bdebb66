//! The adb client's protocols.

use std::fs;

use anyhow::Result;
use nxready_adb::{Error, PairOutcome, ShellEvent, command_line};
use nxready_e2e::{PATIENCE, noise};

use crate::board::Board;

#[tokio::test]
async fn the_shell_is_mksh_and_its_outputs_and_exit_code_arrive_apart() -> Result<()> {
    let board = Board::start().await?;
    let output = board
        .adb
        .shell("echo $KSH_VERSION; echo err >&2; exit 7")
        .await?;
    assert!(String::from_utf8(output.stdout)?.contains("MIRBSD KSH"));
    assert_eq!((output.stderr, output.exit), (b"err\n".into(), 7));
    assert_eq!(board.adb.shell("nothing").await?.exit, 127);
    assert_eq!(board.adb.shell("kill -9 $$").await?.exit, 128 + 9);
    Ok(())
}

#[tokio::test]
async fn awkward_words_arrive_unchanged() -> Result<()> {
    let board = Board::start().await?;
    let words = [
        "",
        "a b",
        "'\"",
        "$(true);`x`",
        "line\nbreak\r",
        "\\n",
        "*",
        "模拟",
    ];
    let line = command_line(["printf", r"%s\0"].into_iter().chain(words))?;
    assert_eq!(
        String::from_utf8(board.adb.shell(&line).await?.stdout)?,
        words.join("\0") + "\0"
    );
    Ok(())
}

#[tokio::test]
async fn binary_data_survives_push_pull_and_stdout() -> Result<()> {
    let board = Board::start().await?;
    for length in [0, 1, 1 << 16, (3 << 20) + 1] {
        let (path, data) = (format!("/data/local/tmp/new/{length}"), noise(length));
        board.adb.push(&path, 0o644, &data).await?;
        assert!(fs::read(board.path(&path))? == data);
        assert!(board.adb.pull(&path, length).await? == data);
        assert!(board.adb.shell(&format!("cat {path}")).await?.stdout == data);
    }
    Ok(())
}

#[tokio::test]
async fn binary_data_survives_stdin() -> Result<()> {
    let board = Board::start().await?;
    let data = noise(1 << 20);
    let mut session = board.adb.spawn("cat >/data/local/tmp/a").await?;
    session.write_stdin(&data).await?;
    session.close_stdin().await?;
    assert_eq!(session.next().await?, ShellEvent::Exit(0));
    assert!(fs::read(board.path("/data/local/tmp/a"))? == data);

    // As an install does: the command knows how much to read, and answers when it has.
    let (size, line) = (
        data.len() as u64,
        format!("head -c {} | cmp - /data/local/tmp/a; echo $?", data.len()),
    );
    assert_eq!(
        board
            .adb
            .exec_with_input(&line, &data[..], size, PATIENCE, |_| {})
            .await?,
        b"0\n"
    );
    Ok(())
}

#[tokio::test]
async fn a_failed_transfer_gives_adbds_reason() -> Result<()> {
    let board = Board::start().await?;
    let missing = board.adb.pull("/data/local/tmp/none", 1).await;
    assert_eq!(
        missing,
        Err(Error::File("open failed: No such file or directory".into()))
    );
    let refused = board.adb.push("/usr/file", 0o644, &noise(1 << 20)).await;
    assert!(
        matches!(&refused, Err(Error::File(why)) if why.contains("Read-only")),
        "{refused:?}"
    );
    Ok(())
}

#[tokio::test]
async fn a_newer_server_knows_pairing() -> Result<()> {
    let outcome = Board::start()
        .await?
        .server
        .client()
        .pair("127.0.0.1:port", "123456")
        .await?;
    assert!(matches!(outcome, PairOutcome::BadAddress(_)), "{outcome:?}");
    Ok(())
}
