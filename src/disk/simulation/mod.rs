//! Which branches a command would really move, by git's own facts. Nothing here changes a
//! repository or has git contact a remote.
//!
//! `repo` replays what the call does before the command. `local`, `push` and `forge` then each
//! resolve one kind of command.

mod forge;
mod local;
mod other_clone;
mod push;
mod repo;
mod revisions;
mod settings;
#[cfg(test)]
mod tests;

use std::path::Path;

use forge::Gh;
use repo::{MayRunGit, SimulatedRepo};

use super::git::{Git, GitResult, Repository};
use crate::model::Branch;
use crate::model::ref_update::{BranchCommand, Destination, Incoming, Operation, RefUpdate};

/// What the command would bring to branches of the project's repository. For a plain commit, no
/// process is started.
pub fn resolve(command: &BranchCommand, project_root: &Path) -> GitResult<Vec<RefUpdate>> {
    resolve_with(command, project_root, &Gh::installed())
}

fn resolve_with(
    command: &BranchCommand,
    project_root: &Path,
    gh: &Gh,
) -> GitResult<Vec<RefUpdate>> {
    let operation = &command.step.operation;
    // A forge's repository that is named can be reached from any folder.
    let names_repository = forge::repository_named(operation).is_some();
    let folder = match &command.step.folder {
        Some(folder) => folder,
        None if names_repository => project_root,
        None => return Ok(in_unknown_folder(operation)),
    };
    let Some(repository) = Repository::around(project_root) else {
        if folder.starts_with(project_root) {
            return Ok(forge::without_git(operation));
        }
        return Ok(Vec::new());
    };

    let mut repo = SimulatedRepo::replay(repository, command, MayRunGit::Yes);
    let is_ours = repo.enter(folder) || (names_repository && repo.enter(project_root));
    let updates = if is_ours {
        updates_by(operation, &repo, gh)
    } else {
        repo.enter(project_root);
        other_clone::updates(command, folder, &repo, gh)?
    };
    repo.finish()?;
    Ok(updates)
}

fn updates_by(operation: &Operation, repo: &SimulatedRepo, gh: &Gh) -> Vec<RefUpdate> {
    match operation {
        Operation::Commit => local::commit(repo),
        Operation::Merge(revisions) => local::merge(repo, revisions),
        Operation::Pick(revisions) => local::pick(repo, revisions),
        Operation::Pull { remote, branches } => local::pull(repo, remote.as_ref(), branches),
        Operation::Set { branch, to } => local::set(repo, branch.as_ref(), to),
        Operation::Fetch { remote, refspecs } => local::fetch(repo, remote.as_ref(), refspecs),
        Operation::FinishFlow { kind, name } => local::finish_flow(repo, kind, name.as_ref()),
        Operation::Push { remote, refspecs } => push::updates(repo, remote.as_ref(), refspecs),
        Operation::MergeRequest { .. } | Operation::ForgeWrite { .. } => {
            forge::updates(repo, operation, gh)
        }
        Operation::Switch(_)
        | Operation::Detach(_)
        | Operation::Create { .. }
        | Operation::AddWorktree(_)
        | Operation::NewRepository { .. }
        | Operation::Configure { .. }
        | Operation::Track { .. } => Vec::new(),
    }
}

fn in_unknown_folder(operation: &Operation) -> Vec<RefUpdate> {
    match operation {
        Operation::Pull { branches, .. } if branches.is_empty() => Vec::new(),
        Operation::Commit => vec![RefUpdate {
            to: Destination::Unknown,
            incoming: Incoming::NewCommit,
        }],
        _ => vec![RefUpdate::unknown()],
    }
}

/// The one local branch that the command would move, if that can be told without starting a
/// process.
///
/// Where there is one, [`resolve`] gives no update of any other branch.
pub fn local_target(command: &BranchCommand) -> Option<Branch> {
    let folder = command.step.folder.as_deref()?;
    match &command.step.operation {
        Operation::Set {
            branch: Some(branch),
            ..
        } => branch.known().map(Branch::new),
        Operation::Commit
        | Operation::Merge(_)
        | Operation::Pick(_)
        | Operation::Pull { .. }
        | Operation::Set { branch: None, .. } => branch_checked_out(folder, command),
        _ => None,
    }
}

fn branch_checked_out(folder: &Path, command: &BranchCommand) -> Option<Branch> {
    // A worktree that the call itself adds is not there yet.
    let mut earlier_folders = command
        .earlier
        .iter()
        .filter_map(|step| step.folder.as_deref());
    let repository =
        Repository::around(folder).or_else(|| earlier_folders.find_map(Repository::around))?;
    let mut repo = SimulatedRepo::replay(repository, command, MayRunGit::No);
    if !repo.enter(folder) {
        return None;
    }
    repo.branch().map(Branch::new)
}

/// What the git alias `name` stands for in `folder`, which need not exist yet.
pub fn alias(folder: &Path, name: &str) -> Option<String> {
    let folder = folder.ancestors().find(|folder| folder.is_dir())?;
    let key = format!("alias.{name}");
    let value = Git::at(folder)
        .run(&["config", "--null", "--get", &key])
        .ok()?;
    Some(value.trim_end_matches('\0').to_owned())
}
