//! What we put in a repository's own folder: the exclusion of our files, and a hook.

use std::fs;
use std::path::{Path, PathBuf};

use super::{Git, GitResult, Repository};
use crate::disk::files;
use crate::guard::GitHooks;
use crate::model::{Result, ours};

/// Has git ignore our files in every checkout, so that no stash or clean takes them along.
pub fn exclude_our_files(root: &Path) -> Result<()> {
    let Some(repository) = Repository::around(root) else {
        return Ok(());
    };
    let path = repository.common().join("info/exclude");
    let excluded = files::read_document(&path)?.unwrap_or_default();
    files::save(&path, &ours::with_ignores(excluded, None))
}

/// Where git looks for the hook.
pub struct HookPlace {
    pub file: PathBuf,
    /// `core.hooksPath` names the folder, so it is another tool's, or is shared with other
    /// repositories.
    pub is_managed: bool,
}

pub fn hook_place(repository: &Repository, name: &str) -> GitResult<HookPlace> {
    let usual = repository.common().join("hooks");
    let setting =
        Git::at(repository.top()).ask(&["config", "--type=path", "--get", "core.hooksPath"])?;
    let folder = match setting.filter(|path| !path.is_empty()) {
        Some(path) => repository.top().join(path),
        None => usual.clone(),
    };
    Ok(HookPlace {
        file: folder.join(name),
        is_managed: files::resolve(&folder) != files::resolve(&usual),
    })
}

/// Whether git would run any of those hooks in the repository around the folder. True if git fails.
pub fn has_hooks(folder: &Path, hooks: GitHooks) -> bool {
    const OF_COMMITS: [&str; 6] = [
        "pre-commit",
        "commit-msg",
        "pre-merge-commit",
        "pre-rebase",
        "pre-applypatch",
        "applypatch-msg",
    ];
    let Some(repository) = Repository::around(folder) else {
        return false;
    };
    let Ok(HookPlace { file: pre_push, .. }) = hook_place(&repository, "pre-push") else {
        return true;
    };
    let has_for_commits = OF_COMMITS
        .iter()
        .any(|name| can_run(&pre_push.with_file_name(name)));
    match hooks {
        GitHooks::OfCommits => has_for_commits,
        GitHooks::OfPushes => can_run(&pre_push),
        GitHooks::All => has_for_commits || can_run(&pre_push),
    }
}

fn can_run(script: &Path) -> bool {
    let Ok(found) = fs::metadata(script) else {
        return false;
    };
    #[cfg(unix)]
    if std::os::unix::fs::PermissionsExt::mode(&found.permissions()) & 0o111 == 0 {
        return false;
    }
    found.is_file()
}

pub fn save_script(path: &Path, script: &str) -> Result<()> {
    files::save(path, script)?;
    #[cfg(unix)]
    fs::set_permissions(path, std::os::unix::fs::PermissionsExt::from_mode(0o755))
        .map_err(files::fault(path))?;
    Ok(())
}

pub fn remove_script(path: &Path) -> Result<()> {
    fs::remove_file(path).map_err(files::fault(path))
}

pub fn has_lfs_files(repository: &Repository) -> bool {
    !files::list(&repository.common().join("lfs/objects")).is_empty()
}

/// Has Git LFS write its own hooks, if the repository uses it.
pub fn restore_lfs_hooks(repository: &Repository) -> GitResult<()> {
    if has_lfs_files(repository) {
        Git::at(repository.top()).run(&["lfs", "update"])?;
    }
    Ok(())
}
