//! Programs for macOS that run on both Apple silicon and Intel.

use std::path::PathBuf;

use anyhow::Result;

use super::{CLI, WIZARD, empty};
use crate::command::{Run, command, target};

/// The bundler's name for both together.
pub const TARGET: &str = "universal-apple-darwin";
const PLATFORMS: [&str; 2] = ["aarch64-apple-darwin", "x86_64-apple-darwin"];

/// Returns their folder, which is where the bundler looks.
pub fn build() -> Result<PathBuf> {
    command("rustup", ["target", "add"]).args(PLATFORMS).run()?;
    let halves = PLATFORMS.map(|platform| super::build(Some(platform)));
    let halves = halves.into_iter().collect::<Result<Vec<_>>>()?;
    let joined = empty(target()?.join(TARGET).join("release"))?;
    for program in [CLI, WIZARD] {
        command("lipo", ["-create", "-output"])
            .arg(joined.join(program))
            .args(halves.iter().map(|half| half.join(program)))
            .run()?;
    }
    Ok(joined)
}
