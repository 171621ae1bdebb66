//! The support bundle: a fresh report, its transcript and the log, in one zip file.

mod redact;

use std::{
    fs::{self, File},
    io::{self, Cursor, Read, Seek, SeekFrom, Write},
    path::Path,
};

use futures_util::future::join_all;
use serde_json::Value;
use zip::{ZipWriter, write::SimpleFileOptions};

use self::redact::{Kind, Redactor};
use crate::{
    Result,
    android::{packages, users},
    checks::Request,
    host,
    journal::Stamp,
    report::{Report, Sheet, json, not_rendered},
    text,
    workflow::{Engine, Handset},
};

/// How much of the end of each log file goes in.
const MAX_LOG_BYTES: u64 = 2 << 20;
const MAX_LOG_FILES: usize = 3;
const KEYWORD_FIELDS: [&str; 7] = [
    "capabilities",
    "goal",
    "kind",
    "outcome",
    "state",
    "status",
    "verdict",
];

#[derive(Debug, Clone, Copy)]
pub struct Options<'a> {
    /// The id or serial of the only handset to include.
    pub handset: Option<&'a str>,
    /// Whether to replace serial numbers, addresses, and the names of people, computers and other apps.
    pub redact: bool,
    pub demo: bool,
}

/// Checks the handsets and writes the bundle, whole or not at all. Returns the names of its files.
///
/// It needs no handset and no server, since their absence is what many bundles are about.
pub async fn write(
    engine: &Engine,
    request: &Request,
    options: Options<'_>,
    path: &Path,
) -> Result<Vec<&'static str>> {
    host::check_destination(path)?;
    let host = engine.host_checks(request.goal).await;
    let handsets = match options.handset {
        Some(wanted) => vec![engine.select(Some(wanted)).await?],
        None => {
            let each = engine.each_handset().await.unwrap_or_default();
            join_all(each).await.into_iter().flatten().collect()
        }
    };
    let mut reports = join_all(handsets.iter().map(|it| engine.check(it, request))).await;
    let rows = engine.rows().await.unwrap_or_default();
    if options.handset.is_none() {
        reports.extend(engine.absentees(request, &rows, &reports));
    }
    let report = Report::new(request, host, reports, options.demo);
    let log = read_logs(&engine.data().logs());

    let redactor = match options.redact {
        true => {
            let mut redactor = redactor_for(engine, &report, &handsets).await;
            rows.iter()
                .for_each(|row| redactor.hide(Kind::Serial, &row.serial));
            redactor.study(&log);
            Some(redactor)
        }
        false => None,
    };
    let censor = |text: &str| {
        redactor
            .as_ref()
            .map_or_else(|| text.into(), |it| it.redact(text))
    };
    let files = files(&report, &log, &censor)?;
    host::save(path, &zip(&files).map_err(not_rendered)?)?;
    Ok(files.map(|(name, _)| name).into())
}

/// Knows every name that the engine does.
async fn redactor_for(engine: &Engine, report: &Report, handsets: &[Handset]) -> Redactor {
    let mut redactor = Redactor::new(report.package.as_ref().map(|name| name.as_str()));
    let backups = engine.journals().backups().unwrap_or_default();

    let connected = report
        .handsets
        .iter()
        .flat_map(|it| [&it.serial].into_iter().chain(&it.serial_number));
    let remembered = backups
        .iter()
        .flat_map(|backup| [&backup.serial, &backup.adb_serial]);
    let roster = report
        .requirements
        .iter()
        .flat_map(|team| &team.handsets)
        .map(|it| &it.serial);
    for serial in connected.chain(remembered).chain(roster) {
        redactor.hide(Kind::Serial, serial);
    }

    let journals = report
        .handsets
        .iter()
        .map(|handset| (&handset.opened, &handset.changes));
    let journals = journals.chain(
        backups
            .iter()
            .map(|backup| (&backup.opened, &backup.changes)),
    );
    let stamps = journals
        .flat_map(|(opened, changes)| opened.iter().chain(changes.iter().flat_map(|it| &it.by)));
    for author in stamps
        .map(|Stamp { author, .. }| author)
        .chain([engine.journals().author()])
    {
        redactor.hide(Kind::User, &author.user);
        redactor.hide(Kind::Computer, &author.computer);
    }

    let installed = join_all(handsets.iter().map(async |handset| {
        // One that was silent for its check would only be waited for again.
        let device = handset.known_identity().and(handset.device().ok())?;
        packages::installed(device, users::current(device).await.ok()?)
            .await
            .ok()
    }));
    for (package, _) in installed.await.into_iter().flatten().flatten() {
        redactor.hide_app(package.as_str());
    }
    redactor.study(&engine.client().address());
    let mut fields = serde_json::to_value(report).unwrap_or_default();
    visit_texts(&mut fields, &mut |text| redactor.study(text));
    redactor
}

/// Text is censored before it is marked up, since markup would hide names from the censor.
fn files(
    report: &Report,
    log: &str,
    censor: &dyn Fn(&str) -> String,
) -> Result<[(&'static str, String); 4]> {
    let sheet = Sheet::new(report, censor);
    let mut fields = serde_json::to_value(report).map_err(not_rendered)?;
    visit_texts(&mut fields, &mut |text| *text = censor(text));
    let log = log.lines().map(|line| text::harmless(&censor(line)) + "\n");
    Ok([
        ("report.html", sheet.html()),
        ("report.json", json::line(&fields).map_err(not_rendered)?),
        ("transcript.txt", sheet.transcript()),
        ("log.txt", log.collect()),
    ])
}

/// Every text but our own keywords, which must stay as they are for a user named `android` too.
fn visit_texts(value: &mut Value, visit: &mut impl FnMut(&mut String)) {
    match value {
        Value::String(text) => visit(text),
        Value::Array(items) => items.iter_mut().for_each(|item| visit_texts(item, visit)),
        Value::Object(fields) => {
            // A check's id is a keyword; a handset's is its serial.
            let is_check = fields.contains_key("finding");
            for (key, field) in fields {
                if !(KEYWORD_FIELDS.contains(&key.as_str()) || is_check && key == "id") {
                    visit_texts(field, visit);
                }
            }
        }
        _ => {}
    }
}

/// The ends of the newest log files, oldest first.
fn read_logs(folder: &Path) -> String {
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

fn zip(files: &[(&str, String)]) -> zip::result::ZipResult<Vec<u8>> {
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, contents) in files {
        zip.start_file(*name, SimpleFileOptions::default())?;
        zip.write_all(contents.as_bytes())?;
    }
    Ok(zip.finish()?.into_inner())
}
