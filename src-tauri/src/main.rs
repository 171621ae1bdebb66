//! The wizard's window. It passes clicks to the engine and snapshots to the page, and decides
//! nothing itself.

// No console behind the window on Windows.
#![cfg_attr(not(debug_assertions), windows_subsystem = "windows")]

mod commands;
mod dialogs;
mod session;
mod window;

use clap::Parser;
use nxready_core::host::DataFolder;
use tauri::{AppHandle, Manager};
use tauri_plugin_log::{Target, TargetKind};

use session::Session;

const LOG_BYTES: u128 = 2 << 20;

/// Gets an Android handset ready for NX profiling, and puts its settings back.
#[derive(Parser)]
#[command(version)]
struct Arguments {
    /// Start with simulated handsets
    #[arg(long)]
    demo: bool,
}

fn main() -> tauri::Result<()> {
    let arguments = Arguments::parse();
    if let Err(error) = window::reach_display() {
        eprintln!("{}\n{}", error.message, error.remedy);
        std::process::exit(error.kind.exit_code().into());
    }
    tauri::Builder::default()
        .plugin(tauri_plugin_single_instance::init(on_second_start))
        .plugin(tauri_plugin_clipboard_manager::init())
        .plugin(tauri_plugin_dialog::init())
        .plugin(tauri_plugin_opener::init())
        .plugin(tauri_plugin_shell::init())
        .plugin(tauri_plugin_window_state::Builder::new().build())
        .invoke_handler(commands::handler())
        .on_window_event(window::ask_before_closing)
        .setup(move |app| {
            match start(app.handle(), &arguments) {
                Ok(()) => window::open(app.handle())?,
                Err(error) => dialogs::show_fatal(app.handle(), &error),
            }
            Ok(())
        })
        .run(tauri::generate_context!())
}

fn start(app: &AppHandle, arguments: &Arguments) -> nxready_core::Result<()> {
    let data = DataFolder::from_env()?;
    start_log(app, &data);
    app.manage(Session::start(app, data, arguments.demo)?);
    Ok(())
}

/// A data folder that can't be written to is no reason not to start: checking needs none.
fn start_log(app: &AppHandle, data: &DataFolder) {
    let file = TargetKind::Folder {
        path: data.logs(),
        file_name: Some("wizard".into()),
    };
    let log = tauri_plugin_log::Builder::new()
        .targets([Target::new(file)])
        .level(log::LevelFilter::Info)
        .max_file_size(LOG_BYTES);
    if let Err(error) = app.plugin(log.build()) {
        eprintln!("NX Ready will keep no log: {error}");
    }
}

fn on_second_start(app: &AppHandle, arguments: Vec<String>, _folder: String) {
    if Arguments::try_parse_from(arguments).is_ok_and(|arguments| arguments.demo)
        && let Some(session) = app.try_state::<Session>()
        && let Err(error) = session.restart(true)
    {
        log::error!("Could not start the demo: {error}");
    }
    window::bring_forward(app);
}
