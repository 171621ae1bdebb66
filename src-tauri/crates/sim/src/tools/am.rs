//! `am` (frameworks/base `ActivityManagerShellCommand`).

use super::options::Options;
use crate::costs::pay;
use crate::shell::Io;
use crate::{Reply, State};

/// The options of `am start` that are not part of the intent, or that name its component.
const OWN_OPTIONS: [&str; 4] = ["-W", "-S", "--user", "-n"];

pub fn run(state: &mut State, args: &[&str]) -> Reply {
    if let Some(denial) = super::deny_closed_user(state, args) {
        return denial;
    }
    match args {
        ["get-current-user"] => Reply::line(state.current_user.to_string()),
        ["force-stop", .., package] => {
            state.force_stop(package);
            Reply::default()
        }
        ["start" | "start-activity", args @ ..] => start(state, args),
        _ => super::unknown_command(args),
    }
}

/// With `-W` the answer waits for as long as a new process takes to start.
pub async fn start_and_wait(io: &Io, args: &[&str]) -> Reply {
    let (reply, start_time) = io.handset.edit(|state| {
        let last_pid = state.last_pid;
        let reply = run(state, args);
        let started = state
            .processes
            .last()
            .filter(|process| process.pid > last_pid);
        let app = started.and_then(|process| state.package(process.package()));
        (reply, app.map(|app| app.start_time))
    });
    pay(start_time
        .filter(|_| args.contains(&"-W"))
        .unwrap_or_default())
    .await;
    reply
}

/// `.Main` is short for `PKG.Main`.
pub fn whole_class(package: &str, class: &str) -> String {
    if class.starts_with('.') {
        format!("{package}{class}")
    } else {
        class.to_owned()
    }
}

/// How many values follow an option, if `am start` has it.
fn values_of(option: &str) -> Option<usize> {
    match option {
        "-W" | "-S" | "-D" | "-N" => Some(0),
        "--user" | "-n" | "-a" | "-c" | "-d" | "-t" | "-f" | "-p" | "--esn" | "--display" => {
            Some(1)
        }
        _ if option == "-e" || option.starts_with("--e") => Some(2),
        _ if option.starts_with("--activity-") => Some(0),
        _ => None,
    }
}

fn start(state: &mut State, args: &[&str]) -> Reply {
    let options = Options::parse_by(args, |option| values_of(option).unwrap_or(0));
    let bad_call = |why: &str| super::exception(state, "start", "IllegalArgumentException", why);
    for (option, values) in &options.given {
        match values_of(option) {
            None => return bad_call(&format!("Unknown option: {option}")),
            Some(count) if values.len() < count => {
                return bad_call(&format!("Argument expected after \"{option}\""));
            }
            Some(_) => {}
        }
    }
    let Some(component) = options.value("-n").or(options.operands.first().copied()) else {
        return bad_call("No intent supplied");
    };
    let Some((package, class)) = component.split_once('/') else {
        return bad_call(&format!("Bad component name: {component}"));
    };

    let mut reply = Reply::default();
    if options.has("-S") {
        state.force_stop(package);
        reply = Reply::line(format!("Stopping: {package}"));
    }
    let has_extras = options.given.iter().any(|(_, values)| values.len() == 2);
    let extras = if has_extras { " (has extras)" } else { "" };
    let intent = format!("Intent {{ cmp={component}{extras} }}");
    let outcome = launch(
        state,
        package,
        whole_class(package, class),
        &intent,
        &options,
    );
    reply
        .and(Reply::line(format!("Starting: {intent}")))
        .and(outcome)
}

fn launch(state: &mut State, name: &str, class: String, intent: &str, options: &Options) -> Reply {
    let waits = options.has("-W");
    let complain = |text: &str| {
        if waits {
            Reply::line(text)
        } else {
            Reply::error(0, text)
        }
    };
    let user = options.user(state).unwrap_or(state.current_user);
    let package = state.package_of(user, name);
    let found = package.and_then(|package| Some((package, package.activity(&class)?)));
    let Some((package, activity)) = found else {
        let error =
            format!("Error type 3\nError: Activity class {{{name}/{class}}} does not exist.");
        return complain(&error).with_exit(u8::from(state.android > 14));
    };
    if !activity.exported {
        let denial = format!(
            "Permission Denial: starting {intent} from null (pid=9001, uid=2000) \
             not exported from uid {}",
            package.uid(user)
        );
        return super::exception(state, "start", "SecurityException", &denial);
    }

    let component = package.component(&class);
    let (warning, kind, millis) = if state.process(&package.process_of(&class)).is_some() {
        let text = "Warning: Activity not started, its current task has been brought to the front";
        (complain(text), "HOT", 64)
    } else {
        let of_intent = options
            .given
            .iter()
            .filter(|(option, _)| !OWN_OPTIONS.contains(option));
        let arguments = of_intent.flat_map(|(option, values)| [option].into_iter().chain(*values));
        let arguments = arguments
            .chain(options.operands)
            .map(|word| word.to_string())
            .collect();
        state.launch(name, user, class, arguments);
        (Reply::default(), "COLD", 412)
    };
    if !waits {
        return warning;
    }
    warning.and(Reply::line(format!(
        "Status: ok\nLaunchState: {kind}\nActivity: {component}\n\
         TotalTime: {millis}\nWaitTime: {}\nComplete",
        millis + 6
    )))
}
