//! A commit of the files that would lose their changes, on top of `HEAD`.
//!
//! It holds nothing else, so restoring it overwrites nothing else. A deleted file has nothing to
//! lose, and ignored files and nested repositories are left out.

use std::fs;
use std::path::Path;

use super::{commit_tree, git_command_for};
use crate::disk::git::{Git, GitResult};
use crate::model::ours;
use crate::model::text::shell_word;
use crate::model::{CommitId, Files, Message};

const MAX_BYTES: u64 = 200 << 20;
/// The command that restores more files than this asks git for their names.
const MAX_NAMED: usize = 6;

pub struct Snapshot {
    pub commit: CommitId,
    /// The same for the same work on the same `HEAD`.
    pub content: String,
    /// The tree that the changes were made to.
    base: String,
    paths: Vec<Vec<u8>>,
}

/// One line of `git status`.
struct StatusLine<'a> {
    path: &'a [u8],
    is_tracked: bool,
    /// Whether it would be untracked once it is unstaged, as an earlier part of the call may do.
    is_new: bool,
    is_on_disk: bool,
    /// The mode and the blob of a staged version that differs from both `HEAD` and the file.
    staged: Option<String>,
}

/// None if nothing that the `paths` name from `folder` would be lost.
pub fn snapshot(
    git: &Git,
    folder: &Path,
    paths: &[String],
    which: Files,
) -> Result<Option<Snapshot>, Message> {
    // If git rejects a path, all of the checkout is saved.
    let status =
        status(&git.in_folder(folder), paths, which).or_else(|_| status(git, &[], which))?;
    let mut entries: Vec<_> = status
        .split(|byte| *byte == 0)
        .filter_map(parse_line)
        .collect();
    entries.retain(|entry| match which {
        Files::Tracked => entry.is_tracked,
        Files::Untracked => entry.is_new,
        Files::All => true,
    });
    if entries.is_empty() {
        return Ok(None);
    }
    if total_size(git.folder(), &entries) > MAX_BYTES {
        return Err(format!("the files are over {} MiB", MAX_BYTES >> 20).into());
    }
    let scratch = tempfile::tempdir().map_err(|error| format!("no temporary folder: {error}"))?;
    let with_own_index = git
        .clone()
        .with_variable("GIT_INDEX_FILE", scratch.path().join("index"));
    Ok(commit(&with_own_index, &entries)?)
}

fn total_size(top: &Path, entries: &[StatusLine]) -> u64 {
    let mut total = 0;
    for entry in entries {
        let path = top.join(&*String::from_utf8_lossy(entry.path));
        if let Ok(file) = fs::symlink_metadata(path) {
            total += file.len();
        }
    }
    total
}

fn status(git: &Git, paths: &[String], which: Files) -> GitResult<Vec<u8>> {
    let untracked = if which == Files::Tracked {
        "--untracked-files=no"
    } else {
        "--untracked-files=all"
    };
    let mut arguments = vec![
        "status",
        "--porcelain=v2",
        "-z",
        "--no-renames",
        "--ignore-submodules",
        untracked,
        "--",
    ];
    arguments.extend(paths.iter().map(String::as_str));
    git.run_with_input(&arguments, Vec::new())
}

/// Reads a line of `git status --porcelain=v2`. None if it names nothing that we save.
fn parse_line(line: &[u8]) -> Option<StatusLine<'_>> {
    let count = match line.first()? {
        b'?' => 2,
        b'1' => 9,
        b'u' => 11,
        _ => return None,
    };
    let fields: Vec<_> = line.splitn(count, |byte| *byte == b' ').collect();
    let entry = match *fields.as_slice() {
        [b"?", path] => StatusLine {
            path,
            is_tracked: false,
            is_new: true,
            is_on_disk: true,
            staged: None,
        },
        [
            b"1",
            &[in_index, in_file],
            b"N...",
            _,
            mode,
            file_mode,
            _,
            blob,
            path,
        ] => {
            let differs = matches!(in_index, b'M' | b'A' | b'T') && in_file != b'.';
            let staged =
                differs.then(|| String::from_utf8_lossy(&[mode, blob].join(&b' ')).into_owned());
            let is_new = in_index == b'A' || in_file == b'A';
            StatusLine {
                path,
                is_tracked: true,
                is_new,
                is_on_disk: file_mode != b"000000",
                staged,
            }
        }
        [b"u", _, b"N...", _, _, _, file_mode, _, _, _, path] => StatusLine {
            path,
            is_tracked: true,
            is_new: false,
            is_on_disk: file_mode != b"000000",
            staged: None,
        },
        _ => return None,
    };
    let name = entry.path.rsplit(|byte| *byte == b'/').next()?;
    let is_ours = [ours::STATE_FILE, ours::LOG_FILE, ours::LOCK_FILE]
        .iter()
        .any(|ours| name == ours.as_bytes());
    let has_content = !name.is_empty() && (entry.is_on_disk || entry.staged.is_some());
    (has_content && !is_ours).then_some(entry)
}

/// Staged versions that the files no longer have become a last parent, as in a stash.
fn commit(git: &Git, entries: &[StatusLine]) -> GitResult<Option<Snapshot>> {
    let head = git.commit_of("HEAD")?;
    git.run(&["read-tree", head.as_deref().unwrap_or("--empty")])?;
    let base = git.line(&["write-tree"])?;

    let mut staged = Vec::new();
    let mut on_disk = Vec::new();
    for entry in entries {
        if let Some(version) = &entry.staged {
            staged.extend([version.as_bytes(), b"\t", entry.path, b"\0"].concat());
        }
        if entry.is_on_disk {
            on_disk.extend([entry.path, b"\0"].concat());
        }
    }
    let mut staged_tree = None;
    if !staged.is_empty() {
        git.run_with_input(
            &["update-index", "--add", "--replace", "-z", "--index-info"],
            staged,
        )?;
        staged_tree = Some(git.line(&["write-tree"])?);
    }
    git.run_with_input(
        &["update-index", "--add", "--replace", "-z", "--stdin"],
        on_disk,
    )?;
    let tree = git.line(&["write-tree"])?;
    if tree == base && staged_tree.is_none() {
        return Ok(None);
    }

    let mut parents: Vec<_> = head.iter().cloned().collect();
    if let Some(staged_tree) = &staged_tree {
        parents.push(commit_tree(git, staged_tree, &parents, "Staged work")?);
    }
    let commit = commit_tree(
        git,
        &tree,
        &parents,
        "Uncommitted work, saved before it was discarded",
    )?;
    let content = format!("{tree} {:?} {staged_tree:?}", head.as_deref());
    Ok(Some(Snapshot {
        commit,
        content,
        base,
        paths: entries.iter().map(|entry| entry.path.to_vec()).collect(),
    }))
}

impl Snapshot {
    /// The command that writes the saved files again, given the ref's `name`.
    pub fn restore(&self, git: &Git, name: &str) -> String {
        let git = git_command_for(git.folder());
        let named: Option<Vec<_>> = self.paths.iter().map(|path| plain_path(path)).collect();
        match named.filter(|named| named.len() <= MAX_NAMED) {
            Some(named) => {
                let words: Vec<_> = named.into_iter().map(shell_word).collect();
                format!("{git} restore --source={name} -- {}", words.join(" "))
            }
            None => format!(
                "{git} diff-tree -r -z --name-only --diff-filter=d {} {name} | \
                {git} --literal-pathspecs restore --source={name} --pathspec-from-file=- \
                --pathspec-file-nul",
                self.base
            ),
        }
    }
}

/// None for a path that cannot be typed, or that git would read as a pattern.
fn plain_path(path: &[u8]) -> Option<&str> {
    let path = str::from_utf8(path).ok()?;
    if path.contains(|c: char| c.is_control() || "*?[\\:".contains(c)) {
        return None;
    }
    Some(path)
}
