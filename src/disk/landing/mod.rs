//! What a landing would really do, by git's own facts. Nothing here changes a repository or has git contact a remote.
//!
//! `scene` replays what the call does before the landing. `local`, `push` and `forge` then each resolve one kind.

mod forge;
mod local;
mod push;
mod revisions;
mod scene;
mod settings;
#[cfg(test)]
mod tests;

use std::path::Path;

use forge::Gh;
use scene::{Head, Scene};

use super::git::{self, Repository};
use crate::model::ref_update::{BranchCommand, Destination, Incoming, Operation, RefUpdate, Word};

/// What the landing would bring to branches of the project's repository. A plain commit starts no process.
pub fn resolve(landing: &BranchCommand, project_root: &Path) -> Vec<RefUpdate> {
    resolve_with(landing, project_root, &Gh::installed())
}

fn resolve_with(landing: &BranchCommand, project_root: &Path, gh: &Gh) -> Vec<RefUpdate> {
    let operation = &landing.step.operation;
    let names_repository = forge::repository_named(operation).is_some();
    let Some(folder) = landing
        .step
        .folder
        .as_deref()
        .or(names_repository.then_some(project_root))
    else {
        return in_unknown_folder(operation);
    };
    let Some(repository) = Repository::around(project_root) else {
        return if folder.starts_with(project_root) {
            forge::without_git(operation)
        } else {
            Vec::new()
        };
    };
    let mut scene = Scene::replay(repository, landing, true);
    // A forge's repository that is named can be reached from anywhere.
    if !(scene.enter(folder) || (names_repository && scene.enter(project_root))) {
        return Vec::new();
    }
    match operation {
        Operation::Commit => local::commit(&scene),
        Operation::Merge(revisions) => local::merge(&scene, revisions),
        Operation::Pick(revisions) => local::pick(&scene, revisions),
        Operation::Pull { remote, branches } => local::pull(&scene, remote.as_ref(), branches),
        Operation::Set { branch, to } => local::set(&scene, branch.as_ref(), to),
        Operation::Fetch { remote, refspecs } => local::fetch(&scene, remote.as_ref(), refspecs),
        Operation::FinishFlow { kind, name } => local::finish_flow(&scene, kind, name.as_ref()),
        Operation::Push { remote, refspecs } => push::arrivals(&scene, remote.as_ref(), refspecs),
        Operation::MergeRequest { .. } | Operation::ForgeWrite { .. } => {
            forge::arrivals(&scene, operation, gh)
        }
        Operation::Switch(_)
        | Operation::Detach(_)
        | Operation::Create { .. }
        | Operation::AddWorktree(_)
        | Operation::NewRepository(_)
        | Operation::Configure { .. }
        | Operation::Track { .. } => Vec::new(),
    }
}

fn in_unknown_folder(operation: &Operation) -> Vec<RefUpdate> {
    let cargo = match operation {
        Operation::Pull { branches, .. } if branches.is_empty() => return Vec::new(),
        Operation::Commit => Incoming::NewCommit,
        _ => Incoming::Unknown,
    };
    vec![RefUpdate {
        to: Destination::Unknown,
        cargo,
    }]
}

/// The one local branch that the landing would move, if that can be told without starting a process.
///
/// Where there is one, [`resolve`] gives no arrival at any other destination.
pub fn local_target(landing: &BranchCommand) -> Option<String> {
    match &landing.step.operation {
        Operation::Set {
            branch: Some(branch),
            ..
        } => return landing.step.folder.as_ref().and(name(branch)),
        Operation::Commit | Operation::Merge(_) | Operation::Pick(_) => {}
        Operation::Pull { .. } | Operation::Set { .. } => {}
        _ => return None,
    }
    let folder = landing.step.folder.as_deref()?;
    // A worktree that the call itself adds is not there yet.
    let earlier = landing
        .earlier
        .iter()
        .filter_map(|step| step.folder.as_deref());
    let repository = [folder]
        .into_iter()
        .chain(earlier)
        .find_map(Repository::around)?;
    let mut scene = Scene::replay(repository, landing, false);
    if !scene.enter(folder) {
        return None;
    }
    match scene.head() {
        Head::Branch(branch) => Some(branch.clone()),
        Head::Detached(_) | Head::Unknown => None,
    }
}

/// What the git alias `name` stands for in `folder`, which need not exist yet.
pub fn alias(folder: &Path, name: &str) -> Option<String> {
    let folder = folder.ancestors().find(|folder| folder.is_dir())?;
    let value = git::run(
        folder,
        &["config", "--null", "--get", &format!("alias.{name}")],
    )?;
    Some(value.trim_end_matches('\0').to_owned())
}

fn name(word: &Word) -> Option<String> {
    word.known().map(str::to_owned)
}
