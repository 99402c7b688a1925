//! The script of git's `pre-push` hook, which runs `ccc-hook pre-push`.

use std::path::Path;

use crate::disk::files;
use crate::disk::git::setup::{self, HookPlace};
use crate::disk::programs::sibling;
use crate::host::environment::SESSION_VARIABLE;
use crate::model::ours::PROGRAM;
use crate::model::{Result, text};
use crate::project::Project;

const HOOK: &str = "pre-push";
/// The script's second line, which marks it as ours.
const SIGNATURE: &str = "# Installed by `ccc-hook init`, and removed by `ccc-hook uninstall`.";

/// None without git.
pub fn is_installed(project: &Project) -> Result<Option<bool>> {
    Ok(place(project)?.map(|place| calls_us(&place.file)))
}

/// Installs the hook, unless the file is the user's or a hook manager's. Returns the line to print,
/// or none without git.
pub fn install(project: &Project) -> Result<Option<String>> {
    let Some(HookPlace { file, is_managed }) = place(project)? else {
        return Ok(None);
    };
    let is_free = file.symlink_metadata().is_err() || is_ours(project, &file);
    if is_free && !is_managed {
        setup::save_script(&file, &script(project))?;
    } else if !calls_us(&file) {
        return Ok(Some(format!(
            "Git hook:     not installed, since {} is not ours to write. To stop an agent's push \
             from a script too, add this line to your {HOOK} hook, before anything \
             that reads its input:\n{}",
            file.display(),
            command_line(project)
        )));
    }
    Ok(Some(format!("Git hook:     {HOOK}")))
}

/// Returns the line to print, if there was a hook of ours to remove.
pub fn uninstall(project: &Project) -> Result<Option<String>> {
    if let Some(place) = place(project)?
        && is_ours(project, &place.file)
    {
        setup::remove_script(&place.file)?;
        return Ok(Some(format!("Removed git's {HOOK} hook.")));
    }
    Ok(None)
}

/// Whether the file is just our script for this project, with nothing of the user's added.
fn is_ours(project: &Project, file: &Path) -> bool {
    let Some(text) = files::read_small(file) else {
        return false;
    };
    text.lines().nth(1) == Some(SIGNATURE)
        && text.lines().count() <= 4
        && text.contains(&command_line(project))
}

/// The line that a hook must run. It lets the push through outside a session, and if `ccc-hook` is
/// not installed.
fn command_line(project: &Project) -> String {
    let prefix = project.tree.prefix();
    let enter = if prefix.is_empty() {
        String::new()
    } else {
        format!("cd {} 2>/dev/null || exit 0; ", text::shell_word(prefix))
    };
    format!(
        "[ -z \"${{{SESSION_VARIABLE}:-}}\" ] || ! command -v {PROGRAM} >/dev/null || \
         ({enter}{PROGRAM} {HOOK} \"$@\") || exit 1"
    )
}

fn script(project: &Project) -> String {
    let mut script = format!("#!/bin/sh\n{SIGNATURE}\n");
    if let Some(program) = sibling(PROGRAM)
        && let Some(folder) = program.parent()
    {
        let folder = text::shell_word(&folder.to_string_lossy());
        script += &format!("PATH=\"$PATH\":{folder}\n");
    }
    script + &command_line(project) + "\n"
}

/// None without git.
fn place(project: &Project) -> Result<Option<HookPlace>> {
    match project.tree.repository() {
        Some(repository) => Ok(Some(setup::hook_place(repository, HOOK)?)),
        None => Ok(None),
    }
}

fn calls_us(hook: &Path) -> bool {
    let mut scripts = vec![hook.to_owned()];
    // Hook managers such as husky keep the user's script one folder up.
    if let Some(folder) = hook.parent().and_then(Path::parent) {
        scripts.push(folder.join(HOOK));
    }
    scripts
        .iter()
        .filter_map(|path| files::read_small(path))
        .any(|script| script.contains(&format!("{PROGRAM} {HOOK}")))
}
