//! What we ask of git. `repository` reads its files, so that the usual path starts no process; the rest runs it.

pub mod commit;
pub mod contents;
mod diff;
mod history;
mod repository;
pub mod salvage;
pub mod setup;

use std::collections::BTreeMap;
use std::path::Path;
use std::process::{Command, Stdio};

pub use history::{Commit, History};
pub use repository::{Refs, Repository, local_ref, remote_ref};

/// Variables that would point git elsewhere or alter a diff. Git sets some of them for its own hooks.
const OVERRIDES: [&str; 7] = [
    "GIT_DIR",
    "GIT_WORK_TREE",
    "GIT_INDEX_FILE",
    "GIT_DIFF_OPTS",
    "GIT_GLOB_PATHSPECS",
    "GIT_NOGLOB_PATHSPECS",
    "GIT_ICASE_PATHSPECS",
];

fn command(folder: &Path) -> Command {
    let mut git = Command::new("git");
    git.args([
        "--no-optional-locks",
        "--no-replace-objects",
        "-c",
        "core.fsmonitor=false",
    ]);
    git.current_dir(folder)
        .stdin(Stdio::null())
        .stderr(Stdio::null());
    for name in OVERRIDES {
        git.env_remove(name);
    }
    git
}

/// What git printed, if it ran and succeeded.
pub fn run(folder: &Path, arguments: &[&str]) -> Option<String> {
    let done = command(folder)
        .args(arguments)
        .output()
        .ok()
        .filter(|done| done.status.success())?;
    Some(String::from_utf8_lossy(&done.stdout).into_owned())
}

/// [`run`], for an answer of one line that is not blank.
pub fn ask(folder: &Path, arguments: &[&str]) -> Option<String> {
    Some(run(folder, arguments)?.trim().to_owned()).filter(|answer| !answer.is_empty())
}

pub fn tracks(root: &Path, name: &str) -> bool {
    run(root, &["ls-files", "--error-unmatch", "--", name]).is_some()
}

pub fn ignores(root: &Path, name: &str) -> bool {
    run(root, &["check-ignore", "--quiet", "--no-index", "--", name]).is_some()
}

/// The files under `folder` that differ from the last commit or are new, and are not ignored: each by its path from
/// the top, with whether git tracks it.
pub fn dirty_files(folder: &Path) -> Option<BTreeMap<String, bool>> {
    let status = run(
        folder,
        &[
            "status",
            "--porcelain",
            "-z",
            "--no-renames",
            "--untracked-files=all",
            "--",
            ".",
        ],
    )?;
    // Only a repository inside this one, such as a worktree, is listed as a folder.
    let entries = status.split('\0').filter(|entry| !entry.ends_with('/'));
    Some(
        entries
            .filter_map(|entry| Some((entry.get(3..)?.to_owned(), !entry.starts_with("??"))))
            .collect(),
    )
}

/// The files under `folder`, by their paths from there, in which `HEAD` differs from the commit.
pub fn committed_since(folder: &Path, commit: &str) -> Vec<String> {
    let names = run(
        folder,
        &[
            "diff-tree",
            "-r",
            "-z",
            "--name-only",
            "--no-renames",
            "--relative",
            commit,
            "HEAD",
        ],
    );
    names
        .unwrap_or_default()
        .split_terminator('\0')
        .map(str::to_owned)
        .collect()
}

/// The files under `folder`, tracked or not, that have any of these words. Markdown and hidden files are left out.
pub fn files_naming(folder: &Path, words: &[&str]) -> Vec<String> {
    if words.is_empty() {
        return Vec::new();
    }
    let mut arguments = vec![
        "grep",
        "--untracked",
        "--no-color",
        "--no-full-name",
        "-lzIwF",
    ];
    arguments.extend(words.iter().flat_map(|word| ["-e", word]));
    arguments.extend(["--", ".", ":!*.md", ":!.*"]);
    run(folder, &arguments)
        .unwrap_or_default()
        .split_terminator('\0')
        .map(str::to_owned)
        .collect()
}
