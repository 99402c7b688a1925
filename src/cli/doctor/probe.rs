//! Trying each registered hook on a real payload, in a scratch project.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use serde_json::Value;

use super::finding::{Finding, Level, quoted};
use super::setup::{Origin, SettingsFile, Setup};
use crate::disk::programs::{on_path, sibling};
use crate::disk::{env, files, process};
use crate::host::environment::{PLUGIN_VARIABLE, PROJECT_VARIABLE};
use crate::host::{layout, trial};
use crate::model::ours::{Hook, PROGRAM, ROOT_VARIABLE, STATE_FILE};
use crate::model::text;
use crate::project::Project;

const VERSION: &str = env!("CARGO_PKG_VERSION");
const TIMEOUT: Duration = Duration::from_secs(5);

/// The host runs every hook that it loads, so each registration is tried.
pub fn check(project: &Project, setup: &Setup) -> Vec<Finding> {
    let mut findings = Vec::new();
    let mut tried = BTreeSet::new();
    for file in setup.registrations() {
        for entry in file.settings.entries() {
            if let Some(hook) = entry.ours
                && tried.insert(entry.command.clone())
                && let Some((level, summary)) = try_hook(project, setup, hook, &entry.command)
            {
                let fix = fix(setup, file, hook, &entry.command);
                findings.push(Finding::new(level, summary, fix));
            }
        }
    }
    if tried.is_empty() {
        return findings;
    }
    if findings.is_empty() {
        findings.push(Finding::ok(format!(
            "Each is found, is version {VERSION}, and answers a real payload."
        )));
    }
    if on_path(PROGRAM).is_none() {
        findings.push(Finding::warn(
            "`ccc-hook` is not on PATH, where the agent looks for it.",
            fix_by_extending_path(),
        ));
    }
    findings
}

fn fix(setup: &Setup, file: &SettingsFile, hook: Hook, command: &str) -> String {
    let own = sibling(hook.name());
    if own.is_none() || own == locate(setup, command) {
        "Install ccc-hook again.".to_owned()
    } else if file.origin == Origin::Plugin || (is_bare_name(command) && on_path(PROGRAM).is_none())
    {
        fix_by_extending_path()
    } else {
        setup.fix_registration(file)
    }
}

fn fix_by_extending_path() -> String {
    let folder = sibling(PROGRAM)
        .and_then(|program| program.parent().map(quoted))
        .unwrap_or_default();
    format!("Run `export PATH={folder}:\"$PATH\"`, and put that in your shell's profile.")
}

fn is_bare_name(command: &str) -> bool {
    !layout::program_of(command).contains(['/', '\\'])
}

/// Whether the program may have come with the checkout. In the home folder, programs are the user's
/// own.
pub fn lies_inside(program: &Path, project: &Project) -> bool {
    let home = env::home().map(|home| files::resolve(&home));
    [project.root(), &project.folder].into_iter().any(|folder| {
        let contains_home = home.as_ref().is_some_and(|home| home.starts_with(folder));
        program.starts_with(folder) && !contains_home
    })
}

fn locate(setup: &Setup, command: &str) -> Option<PathBuf> {
    let program = layout::program_of(command);
    if is_bare_name(command) {
        return on_path(program.trim_end_matches(".exe"));
    }
    let program = program.replace(
        &format!("${{{PROJECT_VARIABLE}}}"),
        &setup.launch_folder.display().to_string(),
    );
    let path = if let Some(rest) = program.strip_prefix("~/")
        && let Some(home) = env::home()
    {
        files::resolve(&home.join(rest))
    } else {
        files::resolve(&setup.launch_folder.join(program))
    };
    if path.is_file() { Some(path) } else { None }
}

/// What is wrong with a registered hook, if anything.
fn try_hook(
    project: &Project,
    setup: &Setup,
    hook: Hook,
    command: &str,
) -> Option<(Level, String)> {
    let Some(program) = locate(setup, command) else {
        return Some((Level::Fail, format!("`{command}` is not found.")));
    };
    let shown = program.display();
    // A program inside the project may have come with a clone, so a health check must not run it.
    if lies_inside(&program, project) && Some(&program) != sibling(hook.name()).as_ref() {
        return Some((
            Level::Unchecked,
            format!("{shown} lies inside the project, so it was not tried."),
        ));
    }
    let (payload, expected) = trial::of(hook);
    let version = run(&program, &["--version"], &Value::Null);
    let reply = run(&program, &[], &payload);
    let summary = match (version, reply) {
        (Err(error), _) | (_, Err(error)) => format!("{shown} does not answer: {error}."),
        (Ok(version), _) if version.trim() != format!("{} {VERSION}", hook.name()) => {
            let version = text::clip(version.trim(), 60);
            format!("{shown} is not version {VERSION} of our hook; it says \"{version}\".")
        }
        (_, Ok(reply)) if !reply.contains(expected) => {
            format!("{shown} gives the wrong answer to a real payload.")
        }
        _ => return None,
    };
    Some((Level::Fail, summary))
}

/// What the program printed, if it succeeded in time.
fn run(program: &Path, arguments: &[&str], payload: &Value) -> io::Result<String> {
    let scratch = tempfile::tempdir()?;
    let input = scratch.path().join("input");
    let output = scratch.path().join("output");
    fs::write(scratch.path().join(STATE_FILE), trial::STATE)?;
    fs::write(&input, payload.to_string())?;
    let mut child = Command::new(program)
        .args(arguments)
        .current_dir(&scratch)
        .env(ROOT_VARIABLE, scratch.path())
        .env_remove(PLUGIN_VARIABLE)
        .stdin(File::open(input)?)
        .stdout(File::create(&output)?)
        .stderr(Stdio::null())
        .spawn()?;
    let deadline = Instant::now() + TIMEOUT;
    let Some(status) = process::poll(deadline, || child.try_wait().transpose()) else {
        child.kill()?;
        child.wait()?;
        return Err(io::ErrorKind::TimedOut.into());
    };
    let status = status?;
    if !status.success() {
        return Err(io::Error::other(status.to_string()));
    }
    Ok(files::read_small(&output).unwrap_or_default())
}
