//! `init` and `uninstall`, and where they put things.

mod ci;
pub mod git_hook;
mod init;
mod sandbox;
mod skills;
mod uninstall;

use std::path::{Path, PathBuf};

pub use ci::principal;
pub use init::Init;
pub use sandbox::missing_program as missing_sandbox_program;
pub use uninstall::Uninstall;

use crate::host::loading::FOLDER_VARIABLE;
use crate::host::settings::Scope;
use crate::model::{Error, Result};
use crate::project::Project;

/// The folder whose local settings a client loads wherever in the repository it is launched: the
/// top of the main checkout. There is none on Windows, or in another user's repository.
pub fn repository_settings_folder(project: &Project) -> Option<&Path> {
    project
        .tree
        .repository()?
        .main_checkout()
        .filter(|top| !cfg!(windows) && is_owned_by_user(top))
}

#[cfg(unix)]
pub fn is_owned_by_user(path: &Path) -> bool {
    use std::os::unix::fs::MetadataExt;
    path.metadata()
        .is_ok_and(|found| found.uid() == rustix::process::geteuid().as_raw())
}

#[cfg(not(unix))]
pub fn is_owned_by_user(_: &Path) -> bool {
    true
}

fn settings_file(scope: Scope, project: &Project) -> Result<PathBuf> {
    let folder = project.settings_folder(scope);
    scope.file(folder).ok_or_else(no_home)
}

fn skills_folder(scope: Scope, project: &Project) -> Result<PathBuf> {
    scope.skills(&project.tree.local).ok_or_else(no_home)
}

fn no_home() -> Error {
    Error::new(
        "There is no home folder for user settings.",
        format!("Set HOME or {FOLDER_VARIABLE}."),
    )
}

fn display_path(path: &Path, root: &Path) -> String {
    path.strip_prefix(root)
        .unwrap_or(path)
        .display()
        .to_string()
}
