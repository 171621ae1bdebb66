//! The engine's log on stderr: warnings always, and with `-v` each command and its reply.

use log::{Level, LevelFilter, Log, Metadata, Record};
use nxready_core::checks::Status;

struct Logger;

pub fn start_logging(verbose: bool) {
    if log::set_logger(&Logger).is_ok() {
        log::set_max_level(if verbose {
            LevelFilter::Debug
        } else {
            LevelFilter::Warn
        });
    }
}

impl Log for Logger {
    fn enabled(&self, metadata: &Metadata) -> bool {
        metadata.target().starts_with("nxready")
    }

    fn log(&self, record: &Record) {
        if self.enabled(record.metadata()) {
            let (status, word) = match record.level() {
                Level::Error | Level::Warn => (Status::Warn, "warning"),
                Level::Info | Level::Debug | Level::Trace => (Status::Skip, "log"),
            };
            super::aside(Default::default(), |page| {
                page.conclusion(status, word, &record.args().to_string());
            });
        }
    }

    fn flush(&self) {}
}
