//! Asking the installed client which settings it would drop.

use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use super::finding::{Finding, Level};
use super::launch::Launch;
use crate::disk::process::{OnParentDeath, Tethered};
use crate::disk::programs::on_path;
use crate::disk::{clock, files};
use crate::host::checkup::{self, Complaint};
use crate::host::headless::PROGRAM;
use crate::host::sandbox;
use crate::model::text;
use crate::project::Project;

/// It usually takes two or three seconds.
const PATIENCE: Duration = Duration::from_secs(20);

pub fn check(named: Option<&Path>, project: &Project, launch: &Launch) -> Vec<Finding> {
    let unchecked = |why: String, fix: String| {
        let fact = format!("{why}, so a settings file that it would drop may go unnoticed.");
        vec![Finding::new(Level::Unchecked, fact, fix)]
    };
    if sandbox::is_inside() {
        let fix = format!("Run {} by itself, with no pipe.", launch.command("doctor"));
        return unchecked(
            "Claude Code cannot be asked from inside its sandbox".to_owned(),
            fix,
        );
    }
    let Some(program) = locate(named, project) else {
        let fix = format!("Put `{PROGRAM}` on PATH, or name it with --client.");
        return unchecked("Claude Code is not found".to_owned(), fix);
    };
    match ask(&program, &launch.folder) {
        Ok(report) => judge(&checkup::read(&report), launch),
        Err(error) => unchecked(
            format!("{} does not answer ({error})", program.display()),
            "Look for \"Invalid settings\" under /doctor, in a session.".to_owned(),
        ),
    }
}

/// A checkout that was just cloned does not get its own programs run by a health check.
fn locate(named: Option<&Path>, project: &Project) -> Option<PathBuf> {
    match named {
        Some(path) => Some(project.cwd.join(path)),
        None => on_path(PROGRAM).filter(|path| !super::probe::lies_inside(path, project)),
    }
}

fn ask(program: &Path, folder: &Path) -> io::Result<String> {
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
    match Tethered::spawn(&mut command, OnParentDeath::default())?
        .wait_until(Instant::now() + clock::real_span(PATIENCE))?
    {
        Some(status) if status.success() => {
            let report = files::read_small(&report).filter(|report| !report.trim().is_empty());
            let report = report.ok_or_else(|| io::Error::other("it printed no report"))?;
            Ok(anstream::adapter::strip_str(&report).to_string())
        }
        Some(status) => Err(io::Error::other(status.to_string())),
        None => Err(io::ErrorKind::TimedOut.into()),
    }
}

fn judge(complaints: &[Complaint], launch: &Launch) -> Vec<Finding> {
    // Those that we cannot read ourselves have been named already.
    let is_news = |complaint: &&Complaint| {
        launch
            .unreadable
            .iter()
            .all(|(file, _)| *file != complaint.file)
    };
    let mut findings: Vec<_> = complaints
        .iter()
        .filter(is_news)
        .filter_map(|complaint| finding(complaint, launch))
        .collect();
    if findings.is_empty() && launch.unreadable.is_empty() {
        findings.push(Finding::ok("Claude Code accepts the settings."));
    }
    findings
}

/// None for a value that the client leaves out and that is none of ours.
fn finding(complaint: &Complaint, launch: &Launch) -> Option<Finding> {
    let Complaint { file, key, words } = complaint;
    let (shown, words) = (file.display(), text::clip(words.trim_end_matches('.'), 300));
    if complaint.drops_the_file() {
        let (cause, fix) = if key.is_empty() {
            (words, format!("Mend {shown}."))
        } else {
            (
                format!("`{key}`: {words}"),
                format!("Correct or remove `{key}` in {shown}."),
            )
        };
        return Some(Finding::fail(
            format!("Claude Code drops all of {shown}. {cause}."),
            fix,
        ));
    }
    let source = launch
        .sources
        .iter()
        .find(|source| source.file == *file && source.settings.has_ours_at(key))?;
    Some(match complaint.unknown_event() {
        Some(event) => Finding::warn(
            format!("This Claude Code does not know the event {event}."),
            "Update it.",
        ),
        None => Finding::fail(
            format!("Claude Code drops our `{key}` in {shown}. {words}."),
            launch.renew(source),
        ),
    })
}
