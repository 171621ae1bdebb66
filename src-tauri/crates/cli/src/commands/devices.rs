//! `nxready devices`.

use std::pin::pin;

use futures_util::StreamExt;
use nxready_core::{
    Result,
    checks::{Status, connection},
    host::HostSystem,
    live::watch_rows,
    workflow::ListedRow,
};

use super::Handsets;
use crate::{draw, exit::Exit, output::Page, session::Session};

#[derive(Debug, clap::Args)]
pub struct Args {
    /// Print the list again whenever it changes, until Ctrl-C
    #[arg(long)]
    watch: bool,
}

pub async fn run(args: Args, session: &Session<'_>) -> Result<Exit> {
    let output = session.output;
    let show = |handsets: &[ListedRow]| {
        output.result(&Handsets { handsets }, |page| draw_rows(page, handsets));
    };
    if !args.watch {
        show(&session.engine.rows().await?);
        return Ok(Exit::DONE);
    }
    let mut lists = pin!(watch_rows(session.engine.clone()));
    while output.failure().is_none()
        && let Some(list) = lists.next().await
    {
        match list {
            Ok(rows) => show(&rows),
            Err(error) => output.error(&error),
        }
    }
    Ok(Exit::DONE)
}

fn draw_rows(page: &mut Page, rows: &[ListedRow]) {
    page.gap();
    if rows.is_empty() {
        let none = connection::no_handset(HostSystem::CURRENT);
        page.line(&none.message).line(&none.remedy);
        return;
    }
    let cells = |row: &ListedRow| {
        [
            row.id.clone(),
            row.state.clone(),
            row.model.as_deref().unwrap_or_default().replace('_', " "),
        ]
    };
    page.table(["ID", "STATE", "MODEL"], rows.iter().map(cells));
    for row in rows {
        let check = connection::connection(&row.row, None, HostSystem::CURRENT);
        if check.status != Status::Pass {
            draw::finding(
                page.gap(),
                check.status,
                &row.id,
                &check.finding,
                check.remedy.as_deref(),
            );
        }
    }
}
