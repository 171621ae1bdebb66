//! Keeps `ui/src/bindings` equal to the Rust types that the wizard sees. To rewrite it:
//!
//! ```sh
//! UPDATE_BINDINGS=1 cargo test -p nxready-core --test bindings
//! ```

use std::{collections::BTreeMap, env, fs, path::Path};

use nxready_core::{advice, explain, journal, live, monitor, workflow};
use ts_rs::{Config, TS};

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

/// What commands take and return, and what events carry. The types inside these follow.
fn export(config: &Config) -> Result<()> {
    advice::ToolAdvice::export_all(config)?;
    explain::Explanation::export_all(config)?;
    live::Choice::export_all(config)?;
    live::Focus::export_all(config)?;
    live::Snapshot::export_all(config)?;
    monitor::Comparison::export_all(config)?;
    monitor::Measured::export_all(config)?;
    workflow::Discovered::export_all(config)?;
    workflow::InstallReport::export_all(config)?;
    workflow::QrPairing::export_all(config)?;
    workflow::RehearsalReport::export_all(config)?;
    workflow::WirelessReport::export_all(config)?;
    journal::OnConflict::export_all(config)?;
    Ok(())
}

#[test]
fn the_typescript_bindings_are_current() -> Result<()> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../../ui/src/bindings");
    let wanted = generate()?;
    if env::var_os("UPDATE_BINDINGS").is_some() {
        fs::remove_dir_all(&folder)?;
        fs::create_dir(&folder)?;
        for (name, contents) in &wanted {
            fs::write(folder.join(name), contents)?;
        }
    }

    let committed = files_in(&folder)?;
    let mut stale: Vec<_> = wanted.keys().chain(committed.keys()).collect();
    stale.retain(|name| wanted.get(*name) != committed.get(*name));
    assert!(
        stale.is_empty(),
        "{stale:?} are stale: run this test again with UPDATE_BINDINGS=1"
    );
    Ok(())
}

fn generate() -> Result<BTreeMap<String, String>> {
    let scratch = tempfile::tempdir()?;
    // JSON carries 64-bit integers as plain numbers.
    let config = Config::new().with_large_int("number");
    export(&config.with_out_dir(scratch.path()))?;

    let mut files = files_in(scratch.path())?;
    let index = files
        .keys()
        .map(|name| format!("export type * from \"./{}\";\n", name.replace(".ts", "")))
        .collect();
    files.insert("index.ts".into(), index);
    Ok(files)
}

fn files_in(folder: &Path) -> Result<BTreeMap<String, String>> {
    let read = |entry: std::io::Result<fs::DirEntry>| {
        let entry = entry?;
        let name = entry.file_name().to_string_lossy().into_owned();
        Ok((name, fs::read_to_string(entry.path())?))
    };
    fs::read_dir(folder)?.map(read).collect()
}
