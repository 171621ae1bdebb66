//! The system's own dialogs. They are opened here and not by the page, so the page can never name
//! a program to run or a file to overwrite. `None` means that the user cancelled.

use std::path::{Path, PathBuf};

use nxready_core::{Error, Result};
use tauri::{AppHandle, Manager, Window, Wry};
use tauri_plugin_dialog::{DialogExt, FileDialogBuilder, FilePath, MessageDialogKind};
use tokio::sync::oneshot;

use crate::runner::Runner;

type Builder = FileDialogBuilder<Wry>;
type Answer = Box<dyn FnOnce(Option<FilePath>) + Send>;

/// With no `extensions`, any file can be picked.
pub async fn pick_file(window: &Window, title: &str, extensions: &[&str]) -> Option<PathBuf> {
    ask(dialog(window, title, extensions), Builder::pick_file).await
}

pub async fn pick_files(window: &Window, title: &str, extensions: &[&str]) -> Vec<PathBuf> {
    let (answer, answered) = oneshot::channel();
    dialog(window, title, extensions).pick_files(|paths| drop(answer.send(paths)));
    let paths = answered.await.ok().flatten().unwrap_or_default();
    paths.into_iter().flat_map(FilePath::into_path).collect()
}

pub async fn pick_folder(window: &Window, title: &str) -> Option<PathBuf> {
    ask(dialog(window, title, &[]), Builder::pick_folder).await
}

/// Fails if the user picks a file that the wizard is using.
pub async fn save_file(
    window: &Window,
    title: &str,
    suggested_name: &str,
) -> Result<Option<PathBuf>> {
    let extension = Path::new(suggested_name)
        .extension()
        .and_then(|it| it.to_str());
    let dialog = dialog(window, title, extension.as_slice()).set_file_name(suggested_name);
    let file = ask(dialog, Builder::save_file).await;
    if let Some(file) = &file {
        window.state::<Runner>().check_output(file)?;
    }
    Ok(file)
}

/// Says why the wizard can't start, and then ends it.
pub fn show_fatal(app: &AppHandle, error: &Error) {
    let (ending, code) = (app.clone(), error.kind.exit().code());
    show(app, "NX Ready cannot start", error, move |_| {
        ending.exit(code)
    });
}

/// For a failure that no page asked for.
pub fn show_error(app: &AppHandle, error: &Error) {
    show(app, "NX Ready", error, drop);
}

fn show(app: &AppHandle, title: &str, error: &Error, then: impl FnOnce(bool) + Send + 'static) {
    let text = format!("{}\n\n{}", error.message, error.remedy);
    eprintln!("{text}");
    let dialog = app.dialog().message(text).title(title);
    dialog.kind(MessageDialogKind::Error).show(then);
}

fn dialog(window: &Window, title: &str, extensions: &[&str]) -> Builder {
    let dialog = window.dialog().file().set_parent(window).set_title(title);
    match extensions {
        [] => dialog,
        _ => dialog.add_filter(extensions.join(", ").to_uppercase(), extensions),
    }
}

async fn ask(dialog: Builder, show: fn(Builder, Answer)) -> Option<PathBuf> {
    let (answer, answered) = oneshot::channel();
    show(dialog, Box::new(|path| drop(answer.send(path))));
    answered.await.ok()??.into_path().ok()
}
