//! Where the project's root is.

use std::path::{Path, PathBuf};

use crate::disk::git::Repository;
use crate::disk::{Tree, clock, files};
use crate::model::ours::PREFERENCES_FILE;
use crate::model::{Actor, Error, Result, paths};
use crate::store;

/// The project that `explicit` names, else the nearest around the folder where the client was
/// launched, else the nearest around `cwd`.
pub fn find(explicit: Option<PathBuf>, launched_in: Option<PathBuf>, cwd: &Path) -> Result<Tree> {
    if let Some(explicit) = explicit {
        let root = files::resolve(&paths::join(cwd, explicit));
        if !root.is_dir() {
            let cause = format!(
                "CCC_PROJECT_ROOT names {}, which is not a folder.",
                root.display()
            );
            return Err(Error::new(cause, "Correct it, or unset it."));
        }
        return Ok(Tree::new(root.clone(), root));
    }
    // The worktree that a session was launched in may have been removed since.
    let launched_in = launched_in
        .map(|folder| files::resolve(&paths::join(cwd, folder)))
        .filter(|folder| folder.exists());
    let start = launched_in.as_deref().unwrap_or(cwd);
    let nearest = start.ancestors().find(|folder| is_project(folder));
    Ok(tree_at(nearest.unwrap_or(start)))
}

/// The project whose hooks have seen the agent's session. Only hooks are told where the client was
/// launched, so from a subproject or a nested repository this `looks_above` the nearest.
pub fn of_agent(nearest: &Tree, agent: &Actor, looks_above: bool) -> Option<Tree> {
    let is_known_nearby = knows(nearest, agent);
    if is_known_nearby == Ok(true) {
        return Some(nearest.clone());
    }
    let mut above = nearest
        .local
        .ancestors()
        .skip(1)
        .filter(|folder| is_project(folder))
        .map(tree_at);
    if looks_above && let Some(tree) = above.find(|tree| knows(tree, agent) == Ok(true)) {
        return Some(tree);
    }
    // A state that cannot be read may well know the session.
    if is_known_nearby.is_err() {
        return Some(nearest.clone());
    }
    None
}

fn knows(tree: &Tree, agent: &Actor) -> Result<bool> {
    let state = store::read(tree, agent, clock::now())?.state;
    Ok(agent
        .session
        .as_ref()
        .is_some_and(|session| state.knows(session)))
}

pub fn tree_at(folder: &Path) -> Tree {
    let root = in_main_checkout(folder).unwrap_or_else(|| folder.to_owned());
    Tree::new(root, folder.to_owned())
}

/// For a folder of a linked worktree, the same folder of the main checkout, or of a bare
/// repository.
fn in_main_checkout(folder: &Path) -> Option<PathBuf> {
    let repository = Repository::around(folder).filter(Repository::is_linked_worktree)?;
    let main = repository.main_checkout().unwrap_or(repository.common());
    let shared: PathBuf = main
        .join(paths::below(repository.top(), folder)?)
        .components()
        .collect();
    if shared.is_dir() { Some(shared) } else { None }
}

fn is_project(folder: &Path) -> bool {
    folder.join(".git").exists()
        || has_our_files(folder)
        || in_main_checkout(folder).is_some_and(|shared| has_our_files(&shared))
}

fn has_our_files(folder: &Path) -> bool {
    Tree::has_store(folder) || folder.join(PREFERENCES_FILE).exists()
}
