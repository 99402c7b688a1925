//! Whether the host's sandbox lets `ccc-hook` record, and keeps every other command from doing so.

use super::finding::Finding;
use super::launch::{Launch, Origin};
use crate::cli::install::{repository_wide, sandbox_obstacle};
use crate::host::sandbox::{self, OUR_COMMAND, Standing};
use crate::host::settings::Scope;
use crate::project::Project;

pub fn check(project: &Project, launch: &Launch) -> Option<Finding> {
    let files: Vec<_> = launch
        .sources
        .iter()
        .map(|source| &source.settings)
        .collect();
    let standing = sandbox::standing(&files, project.root());
    if let Some((fact, fix)) = sandbox_obstacle().filter(|_| standing.is_wanted) {
        return Some(Finding::warn(fact, fix));
    }
    let holds_our_files = project.root().starts_with(&launch.folder);
    if let Some(finding) = overruled(standing, holds_our_files, launch) {
        return Some(finding);
    }
    let init = launch.command(&format!("{} --sandbox", launch.init_again()));
    let fix = if repository_wide(project).is_some() || launch.folder == launch.project_folder {
        format!("Run {init}.")
    } else {
        format!(
            "Launch Claude Code in {}, and there run {init}.",
            launch.project_folder.display()
        )
    };
    judge(standing, holds_our_files, fix)
}

/// A sandboxed command can write only under the launch folder, which may hold our files or not.
fn shuts_us_out(standing: Standing, holds_our_files: bool) -> bool {
    standing.is_on && !standing.lets_us_out && (standing.guards_our_files || !holds_our_files)
}

/// Under some policies only the user's and the managed settings can let a command out.
fn overruled(standing: Standing, holds_our_files: bool, launch: &Launch) -> Option<Finding> {
    let from = |origin: Origin| {
        launch
            .sources
            .iter()
            .filter(move |source| source.origin == origin)
    };
    let policy =
        from(Origin::Managed).find(|source| sandbox::distrusts_projects(&source.settings))?;
    let mut trusted = from(Origin::Managed).chain(from(Origin::Scope(Scope::User)));
    let lets_us_out = trusted.any(|source| sandbox::lets_us_out(&source.settings));
    if !shuts_us_out(
        Standing {
            lets_us_out,
            ..standing
        },
        holds_our_files,
    ) {
        return None;
    }
    let users = Scope::User.file(&launch.folder).unwrap_or_default();
    Some(Finding::fail(
        format!(
            "{} keeps `ccc-hook` in the sandbox, where it cannot record.",
            policy.file.display()
        ),
        format!(
            "Add \"{OUR_COMMAND}\" to the list `sandbox.excludedCommands` in {}.",
            users.display()
        ),
    ))
}

fn judge(standing: Standing, holds_our_files: bool, fix: String) -> Option<Finding> {
    if shuts_us_out(standing, holds_our_files) {
        Some(Finding::fail(
            "The sandbox keeps the agent's `ccc-hook` commands from recording here.",
            fix,
        ))
    } else if standing.guards_our_files {
        Some(Finding::ok(
            "The sandbox keeps the agent's shell off the state and the log.",
        ))
    } else if standing.is_wanted || standing.is_on {
        Some(Finding::warn(
            "The sandbox does not keep the agent's shell off the state and the log.",
            fix,
        ))
    } else {
        None
    }
}
