//! Where the project's root is.

use std::path::{Path, PathBuf};

use crate::disk::files;
use crate::disk::git::Repository;
use crate::model::ours::{LOG_FILE, PREFERENCES_FILE, STATE_FILE};
use crate::model::{Error, Result, paths};

pub struct Roots {
    /// Where the state and the log are.
    pub shared: PathBuf,
    /// The project's folder in the checkout that it was found from.
    pub local: PathBuf,
}

impl Roots {
    /// A linked worktree belongs to the same folder of the main checkout, unless it has a state of its own.
    /// The worktrees of a bare repository belong to that.
    pub fn of(local: &Path) -> Self {
        let in_main_checkout = || {
            let repository = Repository::around(local).filter(Repository::is_linked_worktree)?;
            let within = paths::below(repository.top(), local)?;
            let shared: PathBuf = repository
                .main_checkout()
                .unwrap_or(repository.common())
                .join(within)
                .components()
                .collect();
            // A state that git tracks is in every checkout, and is none of theirs.
            let is_own = has_state(local)
                && !(has_state(&shared) && crate::disk::git::tracks(local, STATE_FILE));
            (shared.is_dir() && !is_own).then_some(shared)
        };
        Self {
            shared: in_main_checkout().unwrap_or_else(|| local.to_owned()),
            local: local.to_owned(),
        }
    }
}

/// `shell_session` is the session that a shell claims. Only hooks are told where the client was launched, so
/// the agent's shell, in a subproject or a nested repository, is led back to the project that knows its session.
pub fn find(
    explicit: Option<PathBuf>,
    launch: Option<PathBuf>,
    cwd: &Path,
    shell_session: Option<&str>,
) -> Result<Roots> {
    if let Some(root) = explicit.map(|root| files::resolve(&paths::join(cwd, root))) {
        if !root.is_dir() {
            let cause = format!(
                "CCC_PROJECT_ROOT names {}, which is not a folder.",
                root.display()
            );
            return Err(Error::new(cause, "Correct it, or unset it."));
        }
        return Ok(Roots {
            shared: root.clone(),
            local: root,
        });
    }
    // The worktree that a session was launched in may have been removed since.
    let start = launch
        .map(|launch| files::resolve(&paths::join(cwd, launch)))
        .filter(|launch| launch.exists());
    let start = start.as_deref().unwrap_or(cwd);
    let mut around = start.ancestors().filter_map(project_at);
    let Some(nearest) = around.next() else {
        return Ok(Roots::of(start));
    };
    match shell_session {
        Some(session) if !knows(&nearest, session) => Ok(around
            .find(|roots| knows(roots, session))
            .unwrap_or(nearest)),
        _ => Ok(nearest),
    }
}

/// The project whose folder this is, if it is one.
pub fn project_at(folder: &Path) -> Option<Roots> {
    let roots = Roots::of(folder);
    let is_marked = |folder: &Path| has_state(folder) || folder.join(PREFERENCES_FILE).exists();
    (folder.join(".git").exists()
        || is_marked(folder)
        || (!paths::same(&roots.shared, folder) && is_marked(&roots.shared)))
    .then_some(roots)
}

pub fn has_state(folder: &Path) -> bool {
    [STATE_FILE, LOG_FILE]
        .iter()
        .any(|name| folder.join(name).exists())
}

fn knows(roots: &Roots, session: &str) -> bool {
    files::read_small(&roots.shared.join(STATE_FILE))
        .is_some_and(|state| state.contains(&format!("\"{session}\":")))
}
