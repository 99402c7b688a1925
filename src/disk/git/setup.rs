//! What we put in a repository's own folder: the exclusion of our files, and a hook.

use std::fs;
use std::path::{Path, PathBuf};

use super::Repository;
use crate::disk::files;
use crate::model::{Result, ours};

/// Has git ignore our files in every checkout, so that no stash or clean takes them along.
pub fn exclude_our_files(root: &Path) -> Result<()> {
    let Some(repository) = Repository::around(root) else { return Ok(()) };
    let path = repository.common().join("info/exclude");
    files::save(&path, &ours::with_ignores(files::read_document(&path)?.unwrap_or_default(), None))
}

/// Where git looks for the hook.
pub struct HookPlace {
    pub file: PathBuf,
    /// `core.hooksPath` names the folder, so it is another tool's, or is shared with other repositories.
    pub is_managed: bool,
}

pub fn hook_place(repository: &Repository, name: &str) -> HookPlace {
    let managed = super::ask(repository.top(), &["config", "--type=path", "--get", "core.hooksPath"]);
    let folder = managed.as_ref().map_or_else(|| repository.common().join("hooks"), |path| repository.top().join(path));
    let is_usual = files::resolve(&folder) == files::resolve(&repository.common().join("hooks"));
    HookPlace { file: folder.join(name), is_managed: !is_usual }
}

pub fn save_script(path: &Path, script: &str) -> Result<()> {
    files::save(path, script)?;
    #[cfg(unix)]
    fs::set_permissions(path, std::os::unix::fs::PermissionsExt::from_mode(0o755)).map_err(files::fault(path))?;
    Ok(())
}

pub fn remove_script(path: &Path) -> Result<()> {
    fs::remove_file(path).map_err(files::fault(path))
}
