//! Giving another checkout the ignored files that it needs: installed packages, generated source
//! and local settings.

use std::path::{Path, PathBuf};
use std::time::Instant;
use std::{fs, io};

use crate::disk::files;
use crate::disk::git::Git;
use crate::guard::is_build_folder;
use crate::model::{Error, Result, ours, paths, text};
use crate::say;

/// It lists ignored files as `.gitignore` does.
const INCLUDE_FILE: &str = ".worktreeinclude";

/// An ignored file or folder that is larger than this is data, and is left out.
const MAX_BYTES: u64 = 4 << 30;

/// What another checkout is for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Purpose {
    /// Only the checks run there. It gets all but the build folders.
    Checks,
    /// An agent works there. It gets the installed packages, and what `.worktreeinclude` lists.
    Work,
}

/// Copies them from the top of one checkout to that of another. Where the file system can, the two
/// share their blocks until one is written. They are never hard links, through which a write would
/// reach the original.
pub fn bring(original: &Path, copy: &Path, purpose: Purpose, deadline: Instant) -> Result<()> {
    let git = Git::at(original).with_deadline(deadline);
    let mut wanted = Vec::new();
    for entry in git.status(&[], true)? {
        let name: PathBuf = entry.path.components().collect();
        if entry.is_ignored() && is_wanted(&original.join(&name), purpose) {
            wanted.push(name);
        }
    }
    if original.join(INCLUDE_FILE).exists() {
        let listed = git.run(&[
            "ls-files",
            "-z",
            "--others",
            "--ignored",
            "--exclude-from",
            INCLUDE_FILE,
        ])?;
        wanted.extend(listed.split_terminator('\0').map(PathBuf::from));
    }
    for name in wanted {
        let path = original.join(&name);
        let is_environment = path.join("pyvenv.cfg").exists();
        if copy.join(&name).exists() {
            continue;
        }
        // No installer runs beside the checks, so they can share what may be gigabytes.
        if is_environment && purpose == Purpose::Checks {
            make_parent(&copy.join(&name))
                .and_then(|()| link(&path, &copy.join(&name)))
                .map_err(files::fault(copy))?;
            continue;
        }
        for file in files_under(original, &name).unwrap_or_default() {
            if Instant::now() > deadline {
                return Err(Error::new(say::copy_too_slow(), ""));
            }
            copy_entry(original, copy, &file).map_err(files::fault(&copy.join(&file)))?;
            if is_environment {
                repoint(original, copy, &file)?;
            }
        }
    }
    Ok(())
}

/// A virtual environment has its own path in its scripts, and the project's in an editable install.
fn repoint(original: &Path, copy: &Path, name: &Path) -> Result<()> {
    let file_name = name.file_name().unwrap_or_default().to_string_lossy();
    let has_paths = name.parent().is_some_and(|folder| folder.ends_with("bin"))
        || file_name.starts_with("__editable__")
        || [".pth", ".egg-link", "direct_url.json"]
            .iter()
            .any(|end| file_name.ends_with(end));
    let path = copy.join(name);
    if has_paths
        && !path.is_symlink()
        && let Ok(Some(text)) = files::read_text(&path, files::MAX_DOCUMENT)
    {
        files::save(
            &path,
            &text.replace(&*original.to_string_lossy(), &copy.to_string_lossy()),
        )?;
    }
    Ok(())
}

fn is_wanted(path: &Path, purpose: Purpose) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    // Without the last, a repository whose git hooks are Husky's would commit without them.
    let is_installed = text::is_listed("node_modules vendor .yarn .pnp.cjs", &name)
        || path.join("pyvenv.cfg").exists()
        || path.iter().any(|part| part == ".husky");
    // A build folder has the original's paths in it, so a build in the copy would write there.
    let is_rebuilt =
        path.is_dir() && is_build_folder(&name) && name != "dist" && !name.ends_with(".egg-info");
    is_installed || (purpose == Purpose::Checks && !is_rebuilt && !ours::is_working_file(&name))
}

/// The files and links, by their paths from `top`. None if they are too large together.
fn files_under(top: &Path, start: &Path) -> Option<Vec<PathBuf>> {
    let mut found = Vec::new();
    let mut bytes = 0;
    let mut pending = vec![start.to_owned()];
    while let Some(name) = pending.pop() {
        let path = top.join(&name);
        let Ok(entry) = fs::symlink_metadata(&path) else {
            continue;
        };
        if entry.is_file() || entry.is_symlink() {
            bytes += entry.len();
            found.push(name);
        } else if entry.is_dir() && !path.join(".git").is_file() && !name.ends_with("__pycache__") {
            let inside = fs::read_dir(&path).into_iter().flatten().flatten();
            pending.extend(inside.map(|entry| name.join(entry.file_name())));
        }
        if bytes > MAX_BYTES {
            return None;
        }
    }
    Some(found)
}

/// Copies a file or a link. A link into the original, such as that of a workspace's package, leads
/// into the copy afterwards.
pub fn copy_entry(original: &Path, copy: &Path, name: &Path) -> io::Result<()> {
    let from = original.join(name);
    let to = copy.join(name);
    make_parent(&to)?;
    let Ok(target) = fs::read_link(&from) else {
        return match fs::copy(&from, &to) {
            // It is someone else's, as the files of a container's database are.
            Err(error) if error.kind() == io::ErrorKind::PermissionDenied => Ok(()),
            outcome => outcome.map(drop),
        };
    };
    match paths::below(original, &target) {
        Some(inside) => link(&copy.join(inside), &to),
        None => link(&target, &to),
    }
}

fn make_parent(path: &Path) -> io::Result<()> {
    path.parent().map_or(Ok(()), fs::create_dir_all)
}

#[cfg(unix)]
fn link(target: &Path, path: &Path) -> io::Result<()> {
    std::os::unix::fs::symlink(target, path)
}

#[cfg(windows)]
fn link(target: &Path, path: &Path) -> io::Result<()> {
    std::os::windows::fs::symlink_dir(target, path)
}
