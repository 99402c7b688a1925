//! Whether the host's sandbox lets `ccc-hook` record, and keeps every other command from doing so.

use super::finding::Finding;
use super::setup::{Origin, Setup};
use crate::cli::install::{missing_sandbox_program, repository_settings_folder};
use crate::engine::needs;
use crate::host::sandbox::{self, OUR_COMMAND, SandboxStatus};
use crate::host::settings::Scope;
use crate::model::Result;
use crate::project::Project;

pub fn check(project: &Project, setup: &Setup) -> Option<Finding> {
    let files: Vec<_> = setup.files.iter().map(|file| &file.settings).collect();
    let status = sandbox::status(&files, project.root());
    if status.is_installed
        && let Some((summary, fix)) = missing_sandbox_program()
    {
        return Some(Finding::warn(summary, fix));
    }
    if status.is_on
        && let Err(error) = try_sandbox(project)
    {
        return Some(Finding::warn(error.cause, error.hint));
    }
    // A sandboxed command can write only under the launch folder.
    let files_in_reach = project.root().starts_with(&setup.launch_folder);
    if let Some(finding) = blocked_by_policy(status, files_in_reach, setup) {
        return Some(finding);
    }
    let init = setup.command(&format!("{} --sandbox", setup.init_arguments_in_use()));
    let fix = if repository_settings_folder(project).is_some()
        || setup.launch_folder == setup.project_folder
    {
        format!("Run {init}.")
    } else {
        format!(
            "Launch Claude Code in {}, and there run {init}.",
            setup.project_folder.display()
        )
    };
    judge(status, files_in_reach, fix)
}

/// Whether `ccc-hook` runs in the sandbox and cannot write our files from there.
fn blocks_recording(status: SandboxStatus, files_in_reach: bool) -> bool {
    status.is_on && !status.excludes_our_command && (status.protects_our_files || !files_in_reach)
}

/// Under some policies only the user's and the managed settings can exclude a command from the
/// sandbox.
fn blocked_by_policy(
    mut status: SandboxStatus,
    files_in_reach: bool,
    setup: &Setup,
) -> Option<Finding> {
    let policy = setup
        .files_from(Origin::Managed)
        .find(|file| sandbox::ignores_project_exclusions(&file.settings))?;
    status.excludes_our_command = setup
        .files_from(Origin::Managed)
        .chain(setup.files_from(Origin::Scope(Scope::User)))
        .any(|file| sandbox::excludes_our_command(&file.settings));
    if !blocks_recording(status, files_in_reach) {
        return None;
    }
    let users = Scope::User.file(&setup.launch_folder).unwrap_or_default();
    Some(Finding::fail(
        format!(
            "{} keeps `ccc-hook` in the sandbox, where it cannot record.",
            policy.path.display()
        ),
        format!(
            "Add \"{OUR_COMMAND}\" to the list `sandbox.excludedCommands` in {}.",
            users.display()
        ),
    ))
}

fn judge(status: SandboxStatus, files_in_reach: bool, fix: String) -> Option<Finding> {
    if blocks_recording(status, files_in_reach) {
        Some(Finding::fail(
            "The sandbox keeps the agent's `ccc-hook` commands from recording here.",
            fix,
        ))
    } else if status.protects_our_files {
        Some(Finding::ok(
            "The sandbox keeps the agent's shell off the state and the log.",
        ))
    } else if status.is_installed || status.is_on {
        Some(Finding::warn(
            "The sandbox does not keep the agent's shell off the state and the log.",
            fix,
        ))
    } else {
        None
    }
}

/// Fails if there are checks, and they cannot be given the sandbox's limits.
fn try_sandbox(project: &Project) -> Result<()> {
    let prefs = project.read(needs::nothing, |view| Ok(view.facts.prefs.clone()));
    match prefs {
        Ok(prefs) if !prefs.verify.commands.is_empty() => {
            project.sandbox(&prefs, &project.folder, |_| {}).map(drop)
        }
        _ => Ok(()),
    }
}
