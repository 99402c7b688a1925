//! Trying each registered hook on a real payload, in a scratch project.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use serde_json::Value;

use super::finding::{Finding, Level, quoted};
use super::launch::{Launch, Origin, Source};

use crate::disk::programs::{on_path, sibling};
use crate::disk::{env, files, process};
use crate::host::environment::{PLUGIN_VARIABLE, PROJECT_VARIABLE};
use crate::host::{layout, trial};
use crate::model::ours::{Hook, PROGRAM, ROOT_VARIABLE, STATE_FILE};
use crate::model::text;
use crate::project::Project;

const VERSION: &str = env!("CARGO_PKG_VERSION");
const PATIENCE: Duration = Duration::from_secs(5);

/// The host runs every hook that it loads, so each registration is tried.
pub fn check(project: &Project, launch: &Launch) -> Vec<Finding> {
    let mut findings = Vec::new();
    let mut tried = BTreeSet::new();
    for source in launch.registrations() {
        for entry in source.settings.entries() {
            if let Some(hook) = entry.ours
                && tried.insert(entry.command.clone())
                && let Some((level, fact)) = fault(project, launch, hook, &entry.command)
            {
                findings.push(Finding::new(
                    level,
                    fact,
                    fix(launch, source, hook, &entry.command),
                ));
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
            extend_path(),
        ));
    }
    findings
}

fn fix(launch: &Launch, source: &Source, hook: Hook, command: &str) -> String {
    let own = sibling(hook.name());
    if own.is_none() || own == locate(launch, command) {
        "Install ccc-hook again.".to_owned()
    } else if source.origin == Origin::Plugin || (is_bare(command) && on_path(PROGRAM).is_none()) {
        extend_path()
    } else {
        launch.renew(source)
    }
}

fn extend_path() -> String {
    let folder = sibling(PROGRAM)
        .and_then(|program| program.parent().map(quoted))
        .unwrap_or_default();
    format!("Run `export PATH={folder}:\"$PATH\"`, and put that in your shell's profile.")
}

fn is_bare(command: &str) -> bool {
    !layout::program_of(command).contains(['/', '\\'])
}

/// Whether the program may have come with the checkout. In the home folder, programs are the user's own.
pub fn lies_inside(program: &Path, project: &Project) -> bool {
    let is_home =
        |folder: &Path| env::home().is_some_and(|home| files::resolve(&home).starts_with(folder));
    [project.root(), &project.folder]
        .into_iter()
        .any(|folder| program.starts_with(folder) && !is_home(folder))
}

fn locate(launch: &Launch, command: &str) -> Option<PathBuf> {
    let program = layout::program_of(command);
    if is_bare(command) {
        return on_path(program.trim_end_matches(".exe"));
    }
    let program = program.replace(
        &format!("${{{PROJECT_VARIABLE}}}"),
        &launch.folder.display().to_string(),
    );
    let path = program
        .strip_prefix("~/")
        .and_then(|rest| Some(env::home()?.join(rest)));
    Some(files::resolve(
        &path.unwrap_or_else(|| launch.folder.join(program)),
    ))
    .filter(|path| path.is_file())
}

fn fault(project: &Project, launch: &Launch, hook: Hook, command: &str) -> Option<(Level, String)> {
    let Some(program) = locate(launch, command) else {
        return Some((Level::Fail, format!("`{command}` is not found.")));
    };
    let shown = program.display();
    // A checkout that was just cloned does not get its own programs run by a health check.
    if lies_inside(&program, project) && Some(&program) != sibling(hook.name()).as_ref() {
        return Some((
            Level::Unchecked,
            format!("{shown} lies inside the project, so it was not tried."),
        ));
    }
    let (payload, sign) = trial::of(hook);
    let fact = match (
        run(&program, &["--version"], &Value::Null),
        run(&program, &[], &payload),
    ) {
        (Err(error), _) | (_, Err(error)) => format!("{shown} does not answer: {error}."),
        (Ok(version), _) if version.trim() != format!("{} {VERSION}", hook.name()) => {
            format!(
                "{shown} is not version {VERSION} of our hook; it says \"{}\".",
                text::clip(version.trim(), 60)
            )
        }
        (_, Ok(reply)) if !reply.contains(sign) => {
            format!("{shown} gives the wrong answer to a real payload.")
        }
        _ => return None,
    };
    Some((Level::Fail, fact))
}

/// What the program printed, if it succeeded in time.
fn run(program: &Path, arguments: &[&str], payload: &Value) -> io::Result<String> {
    let scratch = tempfile::tempdir()?;
    let (input, output) = (scratch.path().join("input"), scratch.path().join("output"));
    fs::write(scratch.path().join(STATE_FILE), trial::STATE)?;
    fs::write(&input, payload.to_string())?;
    let mut command = Command::new(program);
    command
        .args(arguments)
        .current_dir(&scratch)
        .env(ROOT_VARIABLE, scratch.path())
        .env_remove(PLUGIN_VARIABLE);
    let mut child = command
        .stdin(File::open(input)?)
        .stdout(File::create(&output)?)
        .stderr(Stdio::null())
        .spawn()?;
    match process::poll(Instant::now() + PATIENCE, || child.try_wait().transpose()).transpose()? {
        Some(status) if status.success() => Ok(files::read_small(&output).unwrap_or_default()),
        Some(status) => Err(io::Error::other(status.to_string())),
        None => child
            .kill()
            .and_then(|()| child.wait())
            .and(Err(io::ErrorKind::TimedOut.into())),
    }
}
