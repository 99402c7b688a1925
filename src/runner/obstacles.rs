//! What must not be committed as a task's work. Each is for its agent to mend.

use std::collections::BTreeSet;

use crate::disk::git::{Git, contents, patch};
use crate::evidence::{is_test_file, strays};
use crate::guard::{is_generated, is_in_cache};
use crate::model::{Message, Result, text};
use crate::say;

/// So many new files in a build folder were not written one by one.
const MANY_BUILT: usize = 20;

/// `tree` is all of the work, and the commits from `base` to `HEAD` are the agent's own.
pub fn in_work(git: &Git, base: &str, tree: &str) -> Result<Option<Message>> {
    let names = |paths: &BTreeSet<String>| text::some_names(&Vec::from_iter(paths.iter().cloned()));
    let files = contents::changed_files(git, base, tree)?;
    let new_files = files
        .iter()
        .filter(|file| file.is_new())
        .map(|file| file.path.clone());

    let conflicts = patch::adding(git, base, tree, strays::is_conflict_marker)?;
    let conflicts: BTreeSet<_> = conflicts
        .into_iter()
        .filter(|path| !is_test_file(path))
        .collect();
    if !conflicts.is_empty() {
        return Ok(Some(say::agent::has_conflict_markers(names(&conflicts))));
    }

    let mut secrets = patch::adding(git, base, tree, strays::has_secret)?;
    secrets.extend(patch::ever_adding(
        git,
        Some(base),
        "HEAD",
        strays::has_secret,
    )?);
    secrets.extend(
        new_files
            .clone()
            .filter(|path| strays::is_local_settings(path)),
    );
    secrets.retain(|path| !is_test_file(path));
    if !secrets.is_empty() {
        return Ok(Some(say::agent::has_secret(names(&secrets))));
    }

    let built: BTreeSet<_> = new_files.filter(|path| is_generated(path, false)).collect();
    if built.len() >= MANY_BUILT
        || built
            .iter()
            .any(|path| is_in_cache(path) || path.starts_with('.'))
    {
        return Ok(Some(say::agent::has_generated_files(names(&built))));
    }
    Ok(None)
}
