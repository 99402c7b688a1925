//! `init --sandbox`, and undoing it. Its settings hold this machine's paths, so they are always
//! local ones.

use std::path::{Path, PathBuf};

use super::{display_path, repository_settings_folder};
use crate::disk::files;
use crate::disk::programs::on_path;
use crate::host::sandbox;
use crate::host::settings::{self, Settings};
use crate::model::ours::{LOCK_FILE, LOG_FILE};
use crate::model::{Error, Result};
use crate::project::Project;
use crate::say;

/// The settings file that is loaded by every session that can write our files.
fn local_settings_file(project: &Project) -> PathBuf {
    repository_settings_folder(project)
        .unwrap_or(&project.tree.local)
        .join(settings::local_file())
}

/// Why the sandbox would not start on this machine, and what to do about it.
pub fn missing_program() -> Option<(String, String)> {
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

/// The settings file, and its content with our entries added. Entries for folders that no longer
/// exist are removed. Nothing is written.
pub fn prepare(project: &Project) -> Result<(PathBuf, Settings)> {
    let file = local_settings_file(project);
    let Some(mut settings) = sandbox::install(&Settings::read(&file)?, project.root()) else {
        let cause = say::settings_invalid(file.as_path(), "`sandbox` is misshapen");
        return Err(Error::new(cause, say::mend_settings()));
    };
    sandbox::uninstall(&mut settings, |root| !root.exists());
    Ok((file, settings))
}

/// Returns the lines to print.
pub fn install(project: &Project) -> Result<Vec<String>> {
    let (file, settings) = prepare(project)?;
    // The sandbox replaces a missing protected file with a read-only one, which a hook could not
    // use.
    for name in [LOG_FILE, LOCK_FILE] {
        create_if_absent(&project.root().join(name))?;
    }
    files::save(&file, &settings.text())?;
    let mut lines = vec![
        format!(
            "Sandbox:      on, and closed to the state, the log and the lock, in {}",
            display_path(&file, &project.tree.local)
        ),
        "              `verify.commands` run in it too".to_owned(),
    ];
    if let Some((cause, hint)) = missing_program() {
        lines.push(format!("Warning: {cause} {hint}"));
    }
    Ok(lines)
}

fn create_if_absent(path: &Path) -> Result<()> {
    if path.exists() {
        return Ok(());
    }
    files::private()
        .append(true)
        .create(true)
        .open(path)
        .map(drop)
        .map_err(files::fault(path))
}

/// The settings without this project's entries, if it has any.
fn without_ours(project: &Project) -> Option<Settings> {
    let before = Settings::read(&local_settings_file(project)).ok()?;
    let mut after = before.clone();
    sandbox::uninstall(&mut after, |root| root == project.root() || !root.exists());
    (after != before).then_some(after)
}

pub fn is_installed(project: &Project) -> bool {
    without_ours(project).is_some()
}

/// Returns the lines to print, if there was anything to remove.
pub fn uninstall(project: &Project) -> Result<Option<String>> {
    let Some(settings) = without_ours(project) else {
        return Ok(None);
    };
    let file = local_settings_file(project);
    files::save(&file, &settings.text())?;
    Ok(Some(format!(
        "Removed our sandbox settings from {}.",
        display_path(&file, &project.tree.local)
    )))
}
