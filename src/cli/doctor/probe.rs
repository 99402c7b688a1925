//! Trying each registered hook on a real payload, in a scratch project.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use serde_json::{Value, json};

use super::Finding;
use crate::cli::install::{on_path, sibling};
use crate::disk::env;
use crate::disk::files;
use crate::host::settings;
use crate::project::{Project, checks};
use crate::store::STATE_FILE;

const VERSION: &str = env!("CARGO_PKG_VERSION");
const PATIENCE: Duration = Duration::from_secs(5);

pub fn check(project: &Project, commands: &BTreeSet<(&'static str, String)>) -> Vec<Finding> {
    let mut findings: Vec<_> = commands.iter().filter_map(|(hook, command)| fault(project, hook, command)).collect();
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
    let program = settings::program_of(command);
    if !program.contains(['/', '\\']) {
        return on_path(program.trim_end_matches(".exe"));
    }
    let program = program.replace("${CLAUDE_PROJECT_DIR}", &project.root().display().to_string());
    let path = program.strip_prefix("~/").and_then(|rest| Some(env::home()?.join(rest)));
    Some(files::resolve(&path.unwrap_or_else(|| project.root().join(program)))).filter(|path| path.is_file())
}

fn fault(project: &Project, hook: &str, command: &str) -> Option<Finding> {
    let fix = "Install ccc-hook again, make sure that PATH finds it, and run `ccc-hook init`.";
    let Some(program) = locate(project, command) else {
        return Some(Finding::fail(format!("`{command}` is not found."), fix));
    };
    let shown = program.display();
    // A checkout that was just cloned does not get its own programs run by a health check.
    if program.starts_with(project.root()) && Some(&program) != sibling(hook).as_ref() {
        return Some(Finding::warn(format!("{shown} lies inside the project, so it was not tried."), fix));
    }
    let (payload, sign) = trial(hook);
    let fact = match (run(&program, &["--version"], &Value::Null), run(&program, &[], &payload)) {
        (Err(error), _) | (_, Err(error)) => format!("{shown} does not answer: {error}."),
        (Ok(version), _) if version.trim() != format!("{hook} {VERSION}") => {
            format!(
                "{shown} is not version {VERSION} of our hook; it says \"{}\".",
                crate::model::text::clip(version.trim(), 60)
            )
        }
        (_, Ok(reply)) if !reply.contains(sign) => format!("{shown} gives the wrong answer to a real payload."),
        _ => return None,
    };
    Some(Finding::fail(fact, fix))
}

/// An event for the hook, and what its reply must hold when a workflow is running.
fn trial(hook: &str) -> (Value, &'static str) {
    match hook {
        "session-start" => (json!({"hook_event_name": "SessionStart", "source": "startup"}), "additionalContext"),
        "user-prompt" => {
            (json!({"hook_event_name": "UserPromptSubmit", "prompt": "deploy to production"}), "interview")
        }
        "pre-tool" => (
            json!({"hook_event_name": "PreToolUse", "tool_name": "Bash", "tool_input": {"command": "ccc-hook approve 1"}}),
            "people-only",
        ),
        "post-tool" => {
            (json!({"hook_event_name": "PostToolUse", "tool_name": "Bash", "tool_input": {"command": "ls"}}), "Adopted")
        }
        _ => (json!({"hook_event_name": "Stop", "last_assistant_message": "TASK_COMPLETE"}), "Task 2 of 2"),
    }
}

/// What the program printed, if it succeeded in time.
fn run(program: &Path, arguments: &[&str], payload: &Value) -> io::Result<String> {
    let scratch = tempfile::tempdir()?;
    let (input, output) = (scratch.path().join("input"), scratch.path().join("output"));
    fs::write(scratch.path().join(STATE_FILE), r#"{"phase": "execution", "totalTasks": 2}"#)?;
    fs::write(&input, payload.to_string())?;
    let mut command = Command::new(program);
    command
        .args(arguments)
        .current_dir(&scratch)
        .env("CCC_PROJECT_ROOT", scratch.path())
        .env_remove("CLAUDE_PLUGIN_ROOT");
    let mut child = command.stdin(File::open(input)?).stdout(File::create(&output)?).stderr(Stdio::null()).spawn()?;
    match checks::poll(Instant::now() + PATIENCE, || child.try_wait().transpose()).transpose()? {
        Some(status) if status.success() => Ok(files::read_small(&output).unwrap_or_default()),
        Some(status) => Err(io::Error::other(status.to_string())),
        None => child.kill().and_then(|()| child.wait()).and(Err(io::ErrorKind::TimedOut.into())),
    }
}
