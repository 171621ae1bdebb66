//! What a Debian package has that the other installers don't.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use serde_json::{Value, json};

use super::{CLI, WIZARD, files_in};
use crate::command::{Run, command};
use crate::needs::Need;

pub const NEEDS: &[Need] = &[
    Need::LinuxProgram("dpkg-shlibdeps", "dpkg-dev"),
    Need::LinuxProgram("desktop-file-validate", "desktop-file-utils"),
];

const MAN_PAGES: &str = "man/man1";
const DOCS: &str = "doc/nx-ready";
const COMPLETIONS: [(&str, &str); 3] = [
    ("bash", "bash-completion/completions/nxready"),
    ("fish", "fish/vendor_completions.d/nxready.fish"),
    ("zsh", "zsh/vendor-completions/_nxready"),
];

/// Lays out our part of `/usr/share`, and returns the bundler's settings for the package.
pub fn stage(programs: &Path, licences: &Path, staging: &Path) -> Result<Value> {
    let (cli, share) = (programs.join(CLI), staging.join("share"));

    for (shell, file) in COMPLETIONS {
        let file = share.join(file);
        fs::create_dir_all(file.parent().unwrap_or(&share))?;
        fs::write(file, command(&cli, ["completions", shell]).read()? + "\n")?;
    }

    let man_pages = share.join(MAN_PAGES);
    command(&cli, ["man-pages"]).arg(&man_pages).read()?;
    command("gzip", ["--best", "--no-name"])
        .args(files_in(&man_pages)?)
        .read()?;

    let docs = share.join(DOCS);
    fs::create_dir_all(share.join("doc"))?;
    fs::rename(licences, &docs)?;
    fs::rename(docs.join("NOTICE"), docs.join("copyright"))?;

    Ok(json!({
        "depends": libraries(programs, staging)?,
        "files": { "/usr/share": share },
    }))
}

/// The packages, and their oldest versions, that have every symbol the programs use.
fn libraries(programs: &Path, scratch: &Path) -> Result<Vec<String>> {
    // It insists on being in a source package, but reads nothing that we need from one.
    fs::create_dir_all(scratch.join("debian"))?;
    fs::write(scratch.join("debian/control"), "")?;
    let reply = command("dpkg-shlibdeps", ["-O"])
        .args([CLI, WIZARD].map(|name| programs.join(name)))
        .current_dir(scratch)
        .read()?;
    let list = reply
        .strip_prefix("shlibs:Depends=")
        .with_context(|| format!("dpkg-shlibdeps said {reply:?}"))?;
    Ok(list.split(", ").map(str::to_owned).collect())
}

/// Unpacks the package into `scratch`, and checks that the bundler put everything in its place.
pub fn verify(package: &Path, scratch: &Path) -> Result<()> {
    command("dpkg-deb", ["--extract"])
        .args([package, scratch])
        .read()?;
    let field = |name| {
        command("dpkg-deb", ["--field"])
            .arg(package)
            .arg(name)
            .read()
    };
    let (version, depends) = (field("Version")?, field("Depends")?);
    for library in ["libc6 (>=", "libwebkit2gtk-4.1-0 (>="] {
        ensure!(depends.contains(library), "no {library}) in {depends}");
    }

    for name in [CLI, WIZARD] {
        let said = command(scratch.join("usr/bin").join(name), ["--version"]).read()?;
        ensure!(said == format!("{name} {version}"), "{name} is {said}");
    }

    let share = scratch.join("usr/share");
    let others = [
        format!("{MAN_PAGES}/{CLI}.1.gz"),
        format!("{DOCS}/copyright"),
        format!("icons/hicolor/256x256/apps/{WIZARD}.png"),
    ];
    let completions = COMPLETIONS.map(|(_, file)| file.to_owned());
    for file in [others, completions].concat() {
        ensure!(share.join(&file).is_file(), "the package lacks {file}");
    }
    command(
        "desktop-file-validate",
        [share.join("applications/NX Ready.desktop")],
    )
    .run()
}
