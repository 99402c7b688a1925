//! `init --sandbox`, and taking it out again. Its settings hold this machine's paths, so they are always local ones.

use std::fs::OpenOptions;
use std::path::{Path, PathBuf};

use super::{repository_wide, shown};
use crate::disk::files;
use crate::disk::programs::on_path;
use crate::host::sandbox;
use crate::host::settings::{self, Settings};
use crate::model::ours::{LOCK_FILE, LOG_FILE};
use crate::model::{Error, Result};
use crate::project::Project;
use crate::say;

/// The file that every session near our files loads.
fn file(project: &Project) -> PathBuf {
    repository_wide(project)
        .unwrap_or(&project.tree.local)
        .join(settings::local_file())
}

/// Why the sandbox would not start on this machine, and what to do about it.
pub fn obstacle() -> Option<(String, String)> {
    let absent = sandbox::PROGRAMS
        .iter()
        .find(|program| on_path(program).is_none())?;
    let cause =
        format!("PATH does not find `{absent}`, so Claude Code runs commands without its sandbox.");
    Some((
        cause,
        "Install the bubblewrap and socat packages.".to_owned(),
    ))
}

/// The file with our entries added. Those of a folder that has been moved or deleted are taken out.
pub fn prepare(project: &Project) -> Result<(PathBuf, Settings)> {
    let file = file(project);
    let misshapen = || {
        Error::new(
            say::settings_invalid(file.as_path(), "`sandbox` is misshapen"),
            say::mend_settings(),
        )
    };
    let mut settings =
        sandbox::install(&Settings::read(&file)?, project.root()).ok_or_else(misshapen)?;
    sandbox::uninstall(&mut settings, |root| !root.exists());
    Ok((file, settings))
}

/// Returns what to say.
pub fn install(project: &Project) -> Result<Vec<String>> {
    let (file, settings) = prepare(project)?;
    // Where a guarded file is missing, the sandbox stands a read-only one in its place, which a hook could not use.
    for name in [LOG_FILE, LOCK_FILE] {
        create_if_absent(&project.root().join(name))?;
    }
    files::save(&file, &settings.text())?;
    let mut said = vec![
        format!(
            "Sandbox:      on, and closed to the state, the log and the lock, in {}",
            shown(&file, &project.tree.local)
        ),
        "              `verify.commands` still run outside it".to_owned(),
    ];
    said.extend(obstacle().map(|(cause, hint)| format!("Warning: {cause} {hint}")));
    Ok(said)
}

fn create_if_absent(path: &Path) -> Result<()> {
    if path.exists() {
        return Ok(());
    }
    let mut options = OpenOptions::new();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    options
        .append(true)
        .create(true)
        .open(path)
        .map(drop)
        .map_err(files::fault(path))
}

/// The file without this project's entries, if it has any.
fn without_ours(project: &Project) -> Option<Settings> {
    let before = Settings::read(&file(project)).ok()?;
    let mut after = before.clone();
    sandbox::uninstall(&mut after, |root| root == project.root() || !root.exists());
    (after != before).then_some(after)
}

pub fn is_installed(project: &Project) -> bool {
    without_ours(project).is_some()
}

/// Returns what to say, if there was anything to remove.
pub fn uninstall(project: &Project) -> Result<Option<String>> {
    let Some(settings) = without_ours(project) else {
        return Ok(None);
    };
    let file = file(project);
    files::save(&file, &settings.text())?;
    Ok(Some(format!(
        "Removed our sandbox settings from {}.",
        shown(&file, &project.tree.local)
    )))
}
