//! What a change does to the checks: the scripts and tasks that they run, their tools' settings,
//! and CI files.

mod ci;
mod invoked;
mod parts;
pub(super) mod settings;
mod shell;
mod tasks;

use std::collections::BTreeSet;

use invoked::Invoked;
use parts::Parts;
use tasks::Runner;

use super::frameworks::Language;
use super::suite::Suite;
use super::{FileChange, Finding, VerifyCommands, WeakeningKind};

const SCRIPT_ENDINGS: &[&str] = &[".sh", ".bash", ".ps1", ".bat", ".cmd"];
const SCRIPT_FOLDERS: &[&str] = &["scripts", "script", "bin", "tools", "ci"];

pub fn needs_text(path: &str, verification: VerifyCommands) -> bool {
    let (folder, name) = split(path);
    let stem = name
        .split('.')
        .find(|stem| !stem.is_empty())
        .unwrap_or(name);
    ci::is_ci(path)
        || settings::of(path).next().is_some()
        || Runner::of(name).is_some()
        || SCRIPT_ENDINGS.iter().any(|ending| name.ends_with(ending))
        || SCRIPT_FOLDERS.contains(&split(folder.trim_end_matches('/')).1)
        || verification
            .commands
            .iter()
            .any(|command| command.contains(stem))
}

/// Whether a test runner reads the file to learn which tests to run.
pub fn is_runner_settings(path: &str) -> bool {
    settings::of(path).any(|setting| setting.is_presumed)
}

/// The scripts that the commands name, and the files that may hold the tasks that they name.
pub fn check_entry_points(verification: VerifyCommands) -> BTreeSet<String> {
    let mut paths = BTreeSet::new();
    for step in verification
        .commands
        .iter()
        .flat_map(|line| shell::steps(line, verification.prefix))
    {
        match step {
            shell::Step::File(path) => {
                paths.insert(path);
            }
            shell::Step::Task(runner, folder, _) => {
                paths.extend(runner.files().iter().map(|name| format!("{folder}{name}")));
            }
            shell::Step::Tool(_) => {}
        }
    }
    paths
}

pub fn findings(files: &[FileChange], verification: VerifyCommands) -> Vec<Finding> {
    let invoked = Invoked::of(files, verification);
    // A check that moved to another CI file is still there.
    let ci_files = files.iter().filter(|file| ci::is_ci(&file.path));
    let kept = ci_files
        .flat_map(|file| ci::checks(content(&file.after), verification.commands))
        .collect();
    let mut findings = Vec::new();
    for (index, file) in files
        .iter()
        .enumerate()
        .filter(|(_, file)| file.before != file.after)
    {
        let before = content(&file.before);
        let after = content(&file.after);
        if ci::is_ci(&file.path) && ci::changes_checks(before, after, verification.commands, &kept)
        {
            findings.push(Finding {
                file: index,
                kind: WeakeningKind::CheckChanged,
                name: None,
            });
        }
        for name in changed_parts(file, &invoked, verification.prefix) {
            let name = Some(name).filter(|name| !name.is_empty());
            findings.push(Finding {
                file: index,
                kind: WeakeningKind::CheckChanged,
                name,
            });
        }
    }
    findings
}

/// The empty name stands for the whole file.
fn changed_parts(file: &FileChange, invoked: &Invoked, prefix: &str) -> BTreeSet<String> {
    let (folder, name) = split(&file.path);
    let mut changed = BTreeSet::new();
    if invoked.runs_file(&file.path) && !holds_tests(file) {
        changed.extend(differences(file, parts::of_script));
    }
    // Adding or deleting a whole package is not a change to the checks.
    let is_above = prefix.starts_with(folder);
    let is_on_both_sides = file.before.is_some() && file.after.is_some();
    if (is_above || is_on_both_sides)
        && let Some(runner) = Runner::of(name)
    {
        let tasks = differences(file, |text| runner.tasks(text));
        changed.extend(
            tasks
                .into_iter()
                .filter(|task| invoked.runs_task(&file.path, task))
                .map(|task| runner.label(&task)),
        );
    }
    for setting in settings::of(&file.path) {
        let is_in_force =
            is_above || (folder.starts_with(prefix) && (is_on_both_sides || name == "conftest.py"));
        if is_in_force && invoked.may_run(setting) {
            changed.extend(differences(file, |text| setting.part.read(text)));
        }
    }
    changed
}

/// A test file that a command names is judged by its tests.
fn holds_tests(file: &FileChange) -> bool {
    let Some(language) = Language::of(&file.path) else {
        return false;
    };
    let text = file.before.as_ref().or(file.after.as_ref());
    text.is_some_and(|text| Suite::read(text, language).tests().next().is_some())
}

fn differences(file: &FileChange, read: impl Fn(&str) -> Parts) -> Vec<String> {
    let [before, after] = [&file.before, &file.after].map(|text| read(content(text)));
    before
        .keys()
        .chain(after.keys())
        .filter(|name| before.get(*name) != after.get(*name))
        .cloned()
        .collect()
}

fn content(text: &Option<String>) -> &str {
    text.as_deref()
        .unwrap_or_default()
        .trim_start_matches('\u{feff}')
}

/// The folder, with its closing slash, and the name.
fn split(path: &str) -> (&str, &str) {
    path.split_at_checked(path.rfind('/').map_or(0, |slash| slash + 1))
        .unwrap_or(("", path))
}
