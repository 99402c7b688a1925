//! Asking the installed client which settings it would drop.

use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use super::finding::{Finding, Level};
use super::setup::Setup;
use crate::disk::process::{OnParentDeath, Tethered};
use crate::disk::{clock, files};
use crate::host::checkup::{self, InvalidSetting};
use crate::host::headless::PROGRAM;
use crate::host::sandbox;
use crate::model::text;
use crate::project::Project;

/// It usually takes two or three seconds.
const TIMEOUT: Duration = Duration::from_secs(20);

pub fn check(named: Option<&Path>, project: &Project, setup: &Setup) -> Vec<Finding> {
    if sandbox::is_inside() {
        let fix = format!("Run {} by itself, with no pipe.", setup.command("doctor"));
        return unchecked("Claude Code cannot be asked from inside its sandbox", &fix);
    }
    let Some(program) = locate(named, project) else {
        let fix = format!("Put `{PROGRAM}` on PATH, or name it with --client.");
        return unchecked("Claude Code is not found", &fix);
    };
    match run_checkup(&program, &setup.launch_folder) {
        Ok(report) => judge(&checkup::read(&report), setup),
        Err(error) => unchecked(
            &format!("{} does not answer ({error})", program.display()),
            "Look for \"Invalid settings\" under /doctor, in a session.",
        ),
    }
}

fn unchecked(why: &str, fix: &str) -> Vec<Finding> {
    let summary = format!("{why}, so a settings file that it would drop may go unnoticed.");
    vec![Finding::new(Level::Unchecked, summary, fix)]
}

/// A client inside the project is not run unless it is named, since it may have come with a clone.
fn locate(named: Option<&Path>, project: &Project) -> Option<PathBuf> {
    match named {
        Some(path) => Some(project.cwd.join(path)),
        None => which::which(PROGRAM)
            .ok()
            .filter(|path| !super::probe::lies_inside(&files::resolve(path), project)),
    }
}

fn run_checkup(program: &Path, folder: &Path) -> io::Result<String> {
    let scratch = tempfile::tempdir()?;
    let report = scratch.path().join("report");
    let mut command = Command::new(program);
    command
        .args(checkup::ARGUMENTS)
        .envs(checkup::VARIABLES)
        .current_dir(folder);
    command
        .stdin(Stdio::null())
        .stdout(File::create(&report)?)
        .stderr(Stdio::null());
    let mut client = Tethered::spawn(&mut command, OnParentDeath::default())?;
    let deadline = Instant::now() + clock::real_span(TIMEOUT);
    let status = client
        .wait_until(deadline)?
        .ok_or(io::ErrorKind::TimedOut)?;
    if !status.success() {
        return Err(io::Error::other(status.to_string()));
    }
    match files::read_small(&report) {
        Some(report) if !report.trim().is_empty() => {
            Ok(anstream::adapter::strip_str(&report).to_string())
        }
        _ => Err(io::Error::other("it printed no report")),
    }
}

fn judge(invalid_settings: &[InvalidSetting], setup: &Setup) -> Vec<Finding> {
    let mut findings = Vec::new();
    for invalid in invalid_settings {
        // A file that we cannot read ourselves has been reported already.
        if !setup
            .unreadable
            .iter()
            .any(|(path, _)| *path == invalid.file)
        {
            findings.extend(finding(invalid, setup));
        }
    }
    if findings.is_empty() && setup.unreadable.is_empty() {
        findings.push(Finding::ok("Claude Code accepts the settings."));
    }
    findings
}

/// None if the client drops only a value, and that value is not ours.
fn finding(invalid: &InvalidSetting, setup: &Setup) -> Option<Finding> {
    let key = &invalid.key;
    let path = invalid.file.display();
    let message = text::clip(invalid.message.trim_end_matches('.'), 300);
    if invalid.drops_whole_file() && key.is_empty() {
        let summary = format!("Claude Code drops all of {path}. {message}.");
        return Some(Finding::fail(summary, format!("Mend {path}.")));
    }
    if invalid.drops_whole_file() {
        return Some(Finding::fail(
            format!("Claude Code drops all of {path}. `{key}`: {message}."),
            format!("Correct or remove `{key}` in {path}."),
        ));
    }
    let file = setup
        .files
        .iter()
        .find(|file| file.path == invalid.file && file.settings.has_ours_at(key))?;
    if let Some(event) = invalid.unknown_event() {
        let summary = format!("This Claude Code does not know the event {event}.");
        return Some(Finding::warn(summary, "Update it."));
    }
    let summary = format!("Claude Code drops our `{key}` in {path}. {message}.");
    Some(Finding::fail(summary, setup.fix_registration(file)))
}
