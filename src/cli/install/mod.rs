//! `init` and `uninstall`, and where they put things.

mod init;
mod sandbox;
mod skills;
mod uninstall;

use std::path::{Path, PathBuf};

pub use init::Init;
pub use sandbox::obstacle as sandbox_obstacle;
pub use uninstall::Uninstall;

use crate::host::loading::FOLDER_VARIABLE;
use crate::host::settings::Scope;
use crate::model::{Error, Result};
use crate::project::Project;

/// The folder whose local settings a client loads wherever in the repository it is launched: the top of the main
/// checkout. There is none on Windows, or in another user's repository.
pub fn repository_wide(project: &Project) -> Option<&Path> {
    project
        .tree
        .repository()?
        .main_checkout()
        .filter(|top| !cfg!(windows) && is_users_own(top))
}

#[cfg(unix)]
pub fn is_users_own(path: &Path) -> bool {
    use std::os::unix::fs::MetadataExt;
    path.metadata()
        .is_ok_and(|found| found.uid() == rustix::process::geteuid().as_raw())
}

#[cfg(not(unix))]
pub fn is_users_own(_: &Path) -> bool {
    true
}

/// The scope's settings file and its folder of skills.
fn place(scope: Scope, project: &Project) -> Result<(PathBuf, PathBuf)> {
    let no_home = || {
        Error::new(
            "There is no home folder for user settings.",
            format!("Set HOME or {FOLDER_VARIABLE}."),
        )
    };
    scope
        .file(project.settings_folder(scope))
        .zip(scope.skills(&project.tree.local))
        .ok_or_else(no_home)
}

fn shown(path: &Path, root: &Path) -> String {
    path.strip_prefix(root)
        .unwrap_or(path)
        .display()
        .to_string()
}
