//! Trying each registered hook on a real payload, in a scratch project.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use serde_json::Value;

use super::Finding;
use crate::cli::install::{on_path, sibling};
use crate::disk::{env, files, process};
use crate::host::environment::{PLUGIN_VARIABLE, PROJECT_VARIABLE};
use crate::host::{layout, trial};
use crate::model::ours::{Hook, ROOT_VARIABLE, STATE_FILE};
use crate::model::text;
use crate::project::Project;

const VERSION: &str = env!("CARGO_PKG_VERSION");
const PATIENCE: Duration = Duration::from_secs(5);

pub fn check(project: &Project, commands: &BTreeSet<(Hook, String)>) -> Vec<Finding> {
    let mut findings: Vec<_> = commands.iter().filter_map(|(hook, command)| fault(project, *hook, command)).collect();
    if findings.is_empty() && !commands.is_empty() {
        findings.push(Finding::ok(format!("Each is found, is version {VERSION}, and answers a real payload.")));
    }
    if !commands.is_empty() && on_path("ccc-hook").is_none() {
        findings
            .push(Finding::warn("`ccc-hook` is not on PATH, where the agent looks for it.", "Add its folder to PATH."));
    }
    findings
}

fn locate(project: &Project, command: &str) -> Option<PathBuf> {
    let program = layout::program_of(command);
    if !program.contains(['/', '\\']) {
        return on_path(program.trim_end_matches(".exe"));
    }
    let program = program.replace(&format!("${{{PROJECT_VARIABLE}}}"), &project.root().display().to_string());
    let path = program.strip_prefix("~/").and_then(|rest| Some(env::home()?.join(rest)));
    Some(files::resolve(&path.unwrap_or_else(|| project.root().join(program)))).filter(|path| path.is_file())
}

fn fault(project: &Project, hook: Hook, command: &str) -> Option<Finding> {
    let fix = "Install ccc-hook again, make sure that PATH finds it, and run `ccc-hook init`.";
    let Some(program) = locate(project, command) else {
        return Some(Finding::fail(format!("`{command}` is not found."), fix));
    };
    let shown = program.display();
    // A checkout that was just cloned does not get its own programs run by a health check.
    if program.starts_with(project.root()) && Some(&program) != sibling(hook.name()).as_ref() {
        return Some(Finding::warn(format!("{shown} lies inside the project, so it was not tried."), fix));
    }
    let (payload, sign) = trial::of(hook);
    let fact = match (run(&program, &["--version"], &Value::Null), run(&program, &[], &payload)) {
        (Err(error), _) | (_, Err(error)) => format!("{shown} does not answer: {error}."),
        (Ok(version), _) if version.trim() != format!("{} {VERSION}", hook.name()) => {
            format!("{shown} is not version {VERSION} of our hook; it says \"{}\".", text::clip(version.trim(), 60))
        }
        (_, Ok(reply)) if !reply.contains(sign) => format!("{shown} gives the wrong answer to a real payload."),
        _ => return None,
    };
    Some(Finding::fail(fact, fix))
}

/// What the program printed, if it succeeded in time.
fn run(program: &Path, arguments: &[&str], payload: &Value) -> io::Result<String> {
    let scratch = tempfile::tempdir()?;
    let (input, output) = (scratch.path().join("input"), scratch.path().join("output"));
    fs::write(scratch.path().join(STATE_FILE), trial::STATE)?;
    fs::write(&input, payload.to_string())?;
    let mut command = Command::new(program);
    command.args(arguments).current_dir(&scratch).env(ROOT_VARIABLE, scratch.path()).env_remove(PLUGIN_VARIABLE);
    let mut child = command.stdin(File::open(input)?).stdout(File::create(&output)?).stderr(Stdio::null()).spawn()?;
    match process::poll(Instant::now() + PATIENCE, || child.try_wait().transpose()).transpose()? {
        Some(status) if status.success() => Ok(files::read_small(&output).unwrap_or_default()),
        Some(status) => Err(io::Error::other(status.to_string())),
        None => child.kill().and_then(|()| child.wait()).and(Err(io::ErrorKind::TimedOut.into())),
    }
}
