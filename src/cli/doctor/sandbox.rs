//! Whether the host's sandbox lets `ccc-hook` record, and keeps every other command from doing so.

use super::finding::Finding;
use super::launch::Launch;
use crate::cli::install::{repository_wide, sandbox_obstacle};
use crate::host::sandbox::{self, Standing};
use crate::project::Project;

pub fn check(project: &Project, launch: &Launch) -> Option<Finding> {
    let files: Vec<_> = launch.sources.iter().map(|source| &source.settings).collect();
    let standing = sandbox::standing(&files, project.root());
    if let Some((fact, fix)) = sandbox_obstacle(project.root()).filter(|_| standing.is_wanted) {
        return Some(Finding::warn(fact, fix));
    }
    let init = launch.command(&format!("{} --sandbox", launch.init_again()));
    let fix = if repository_wide(project).is_some() || launch.folder == launch.project_folder {
        format!("Run {init}.")
    } else {
        format!("Launch Claude Code in {}, and there run {init}.", launch.project_folder.display())
    };
    judge(standing, project.root().starts_with(&launch.folder), fix)
}

/// A sandboxed command can write only under the launch folder, which may hold our files or not.
fn judge(standing: Standing, holds_our_files: bool, fix: String) -> Option<Finding> {
    let Standing { is_wanted, is_on, lets_us_out, guards_our_files } = standing;
    if is_on && !lets_us_out && (guards_our_files || !holds_our_files) {
        Some(Finding::fail("The sandbox keeps the agent's `ccc-hook` commands from recording here.", fix))
    } else if guards_our_files {
        Some(Finding::ok("The sandbox keeps the agent's shell off the state and the log."))
    } else if is_wanted || is_on {
        Some(Finding::warn("The sandbox does not keep the agent's shell off the state and the log.", fix))
    } else {
        None
    }
}
