//! `cmd package install -S SIZE`, which reads an [`apk`] from stdin.

use super::options::Options;
use crate::shell::Io;
use crate::{Package, Reply, State, Write, apk};

const CHUNK: u64 = 1 << 16;

pub async fn run(io: &Io, args: &[&str]) -> Reply {
    let options = Options::parse(args, &["-S", "--user"]);
    let Some(size) = options
        .value("-S")
        .and_then(|size| size.parse::<u64>().ok())
    else {
        return Reply::error(1, "Error: must specify a APK size");
    };
    let header = io.read(size.min(apk::HEADER_LENGTH as u64)).await;
    let mut left = size - header.len() as u64;
    while left > 0 {
        match io.read(left.min(CHUNK)).await.len() {
            0 => return Reply::error(1, "Error: failed to write; Unexpected end of stream"),
            count => left -= count as u64,
        }
    }
    let warnings = io
        .handset
        .read(|state| state.quirks.install_warnings.clone());
    match io.handset.edit(|state| install(state, &header, &options)) {
        Ok(()) if warnings.is_empty() => Reply::line("Success"),
        Ok(()) => Reply::lines(warnings.iter().map(|text| format!("Warning: {text}")))
            .and(Reply::line("Completed with warning(s)"))
            .with_exit(1),
        Err(why) => Reply::line(format!("Failure [{why}]")).with_exit(1),
    }
}

fn install(state: &mut State, header: &[u8], options: &Options) -> Result<(), String> {
    if let Some(failure) = &state.quirks.install_failure {
        return Err(failure.clone());
    }
    let new = apk::parse(header).ok_or(
        "INSTALL_PARSE_FAILED_NOT_APK: Failed to parse /data/app/vmdl1.tmp/base.apk: \
         Failed to load asset path /data/app/vmdl1.tmp/base.apk",
    )?;
    let Package {
        version_code,
        debuggable,
        ..
    } = new;
    let mut package = match state.package(&new.name) {
        Some(old) if version_code < old.version_code && !options.has("-d") => {
            return Err(format!(
                "INSTALL_FAILED_VERSION_DOWNGRADE: Downgrade detected: \
                 Update version code {version_code} is older than current {}",
                old.version_code
            ));
        }
        // A new build of the same app.
        Some(old) => Package {
            version_code,
            debuggable,
            ..old.clone()
        },
        None => Package {
            users: Default::default(),
            ..new
        },
    };
    match options.user(state) {
        Some(user) => package.users.extend([user]),
        None => package.users.extend(state.users.keys()),
    }
    state.note(Write::Package {
        name: package.name.clone(),
    });
    state.install(package);
    Ok(())
}
