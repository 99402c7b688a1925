//! Where the project's root is.

use std::path::{Path, PathBuf};

use crate::disk::{files, git};
use crate::model::ours::{LOG_FILE, PREFERENCES_FILE, STATE_FILE};
use crate::model::{Error, Result};

/// `shell_session` is the session that a shell claims. Only hooks are told where the client was launched, so
/// the agent's shell, in a worktree or a nested repository, is led back to the project that knows its session.
pub fn find(
    explicit: Option<PathBuf>,
    launch: Option<PathBuf>,
    cwd: &Path,
    shell_session: Option<&str>,
) -> Result<PathBuf> {
    if let Some(root) = explicit.map(|root| files::resolve(&cwd.join(root))) {
        if !root.is_dir() {
            let cause = format!("CCC_PROJECT_ROOT names {}, which is not a folder.", root.display());
            return Err(Error::new(cause, "Correct it, or unset it."));
        }
        return Ok(root);
    }
    let start = launch.map_or_else(|| cwd.to_owned(), |launch| files::resolve(&cwd.join(launch)));
    let nearest = start.ancestors().find(|folder| is_root(folder)).unwrap_or(&start);
    let knowing = shell_session.and_then(|session| {
        let main = git::main_checkout(nearest);
        nearest.ancestors().chain(main.as_deref()).find(|folder| knows(folder, session)).map(Path::to_owned)
    });
    Ok(knowing.unwrap_or_else(|| nearest.to_owned()))
}

fn is_root(folder: &Path) -> bool {
    [STATE_FILE, PREFERENCES_FILE, ".git", LOG_FILE].iter().any(|name| folder.join(name).exists())
}

fn knows(folder: &Path, session: &str) -> bool {
    files::read_small(&folder.join(STATE_FILE)).is_some_and(|state| state.contains(&format!("\"{session}\":")))
}
