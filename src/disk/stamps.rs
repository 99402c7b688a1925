//! Telling later whether a file has been written: each gets a stamp that any write changes.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::UNIX_EPOCH;

use super::files;
use super::git::{Git, GitResult, Repository};
use crate::guard::is_build_folder;
use crate::model::{FileVersion, ours, paths, text};
use crate::workflow::Stamps;

/// How many files are looked at where there is no git to say which have changed.
const MAX_WALKED: usize = 20_000;
/// A file up to this size is stamped by its content.
const SMALL_FILE: u64 = 16 * 1024;

/// The stamp of each file in `folder` that may differ from the last commit, but for the untracked
/// ones that `is_left_out`. Without git, that is every file outside the build folders.
pub fn of_uncommitted(folder: &Path, is_left_out: fn(&str) -> bool) -> GitResult<Stamps> {
    let found = match Repository::around(folder) {
        Some(repository) => dirty_files(repository.top(), folder, is_left_out)?,
        None => all_files(folder),
    };
    let names = found
        .iter()
        .filter_map(|path| paths::below(folder, path))
        .map(|path| paths::slashed(&path))
        .filter(|name| !ours::FILES.iter().any(|ours| name.starts_with(ours)));
    Ok(of_each(folder, names))
}

/// None if it is not a regular file.
pub fn version(file: &Path) -> Option<FileVersion> {
    if !fs::symlink_metadata(file).ok()?.is_file() {
        return None;
    }
    let path = text::short_digest(file.as_os_str().as_encoded_bytes(), 12);
    Some(FileVersion {
        path,
        stamp: of_file(file),
    })
}

pub fn of_each(folder: &Path, names: impl IntoIterator<Item = String>) -> Stamps {
    let stamped = names.into_iter().map(|name| {
        let stamp = of_file(&folder.join(&name));
        (name, stamp)
    });
    stamped.collect()
}

pub fn of_file(path: &Path) -> String {
    let Ok(found) = fs::symlink_metadata(path) else {
        return "gone".into();
    };
    // Two writes can fall within one tick of the file system's clock.
    if let Ok(Some(content)) = files::read_text(path, SMALL_FILE) {
        return text::short_digest(content, 12);
    }
    let modified = found
        .modified()
        .ok()
        .and_then(|time| time.duration_since(UNIX_EPOCH).ok())
        .unwrap_or_default();
    format!("{:x}-{:x}", found.len(), modified.as_micros())
}

/// Those of submodules are among them. The sandbox's placeholders and linked worktrees are not.
fn dirty_files(
    top: &Path,
    folder: &Path,
    is_left_out: fn(&str) -> bool,
) -> GitResult<Vec<PathBuf>> {
    let mut found = Vec::new();
    for entry in Git::at(folder).dirty_files()? {
        let path = top.join(&entry.path);
        let name = entry.name();
        if !entry.is_tracked() {
            let is_worktree = path.join(".git").is_file();
            if !is_worktree && !is_left_out(&name) && !is_placeholder(top, &name) {
                found.push(path);
            }
        } else if path.join(".git").exists() {
            let inside = dirty_files(&path, &path, is_left_out)?;
            if inside.is_empty() {
                found.push(path);
            }
            found.extend(inside);
        } else {
            found.push(path);
        }
    }
    Ok(found)
}

/// While a command runs in the host's sandbox, empty files stand in for the settings that it
/// protects.
fn is_placeholder(top: &Path, name: &str) -> bool {
    let is_setting = name.split('/').any(|part| part.starts_with('.'))
        || ["HEAD", "objects", "refs", "hooks", "config"].contains(&name);
    is_setting
        && fs::symlink_metadata(top.join(name))
            .is_ok_and(|found| !found.is_dir() && !found.is_symlink() && found.len() == 0)
}

fn all_files(top: &Path) -> Vec<PathBuf> {
    let mut found = Vec::new();
    let mut folders = vec![top.to_owned()];
    while found.len() < MAX_WALKED
        && let Some(folder) = folders.pop()
    {
        for name in files::list(&folder) {
            let path = folder.join(&name);
            if !fs::symlink_metadata(&path).is_ok_and(|entry| entry.is_dir()) {
                found.push(path);
            } else if name != ".git" && !is_build_folder(&name) {
                folders.push(path);
            }
        }
    }
    found
}
