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

/// Git gives the refs only once, so this reads them, and puts them back on stdin.
const KEEP_REFS: &str =
    r#"refs=$(cat); [ -z "$refs" ] || eval "$(printf 'exec <<END\n$refs\nEND')"; "#;
/// Git LFS uploads from this hook alone, and adds no line to one that is already there.
const LFS_LINE: &str = r#"if git config filter.lfs.clean >/dev/null && \
    { [ -d "$(git rev-parse --git-common-dir)/lfs/objects" ] || git config lfs.storage >/dev/null; }
then git lfs pre-push "$@"; fi"#;

/// What the pre-push hook does.
pub struct Coverage {
    pub calls_us: bool,
    /// Our line reads the refs, and leaves none for the rest of the script.
    pub takes_the_refs: bool,
    /// The repository has files in Git LFS, and the hook does not upload them.
    pub skips_lfs: bool,
}

/// None without git.
pub fn coverage(project: &Project) -> Result<Option<Coverage>> {
    let (Some(repository), Some(place)) = (project.tree.repository(), place(project)?) else {
        return Ok(None);
    };
    let scripts = scripts_run_by(&place.file);
    let calls_us = scripts.contains(&format!("{PROGRAM} {HOOK}"));
    Ok(Some(Coverage {
        calls_us,
        takes_the_refs: calls_us && scripts.contains(SESSION_VARIABLE),
        skips_lfs: setup::has_lfs_files(repository) && !scripts.contains("lfs pre-push"),
    }))
}

/// Installs the hook, unless the file is the user's or a hook manager's. Returns the line to print,
/// or none without git.
pub fn install(project: &Project) -> Result<Option<String>> {
    let (Some(HookPlace { file, is_managed }), Some(coverage)) =
        (place(project)?, coverage(project)?)
    else {
        return Ok(None);
    };
    let is_free = file.symlink_metadata().is_err() || is_ours(project, &file) || is_only_lfs(&file);
    let line = command_line(project);
    let file_name = file.display();
    if is_free && !is_managed {
        setup::save_script(&file, &script(project))?;
    } else if coverage.takes_the_refs {
        return Ok(Some(format!(
            "Git hook:     our line in your {HOOK} hook leaves no refs for the lines after it, \
             such as Git LFS's. Replace it with this one:\n{line}"
        )));
    } else if !coverage.calls_us {
        return Ok(Some(format!(
            "Git hook:     not installed, since {file_name} is not ours to write. To stop an \
             agent's push from a script too, add this line to your {HOOK} hook, before anything \
             that reads its input:\n{line}"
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
        if let Some(repository) = project.tree.repository() {
            setup::restore_lfs_hooks(repository)?;
        }
        return Ok(Some(format!("Removed git's {HOOK} hook.")));
    }
    Ok(None)
}

/// Whether the file is just our script for this project, with nothing of the user's added.
fn is_ours(project: &Project, file: &Path) -> bool {
    let text = files::read_small(file)
        .unwrap_or_default()
        .replace(LFS_LINE, "");
    let call = format!("({}{PROGRAM} {HOOK} ", enter_project(project));
    text.lines().nth(1) == Some(SIGNATURE)
        && text.trim_end().lines().count() <= 4
        && text.contains(&call)
}

/// Whether the file is the hook that Git LFS writes, whose job ours does too.
fn is_only_lfs(file: &Path) -> bool {
    let text = files::read_small(file).unwrap_or_default();
    let commands: Vec<_> = text.lines().filter(|line| !line.starts_with('#')).collect();
    let [test, upload] = commands[..] else {
        return false;
    };
    test.starts_with("command -v git-lfs ") && upload == r#"git lfs pre-push "$@""#
}

fn enter_project(project: &Project) -> String {
    match project.tree.prefix() {
        "" => String::new(),
        prefix => format!("cd {} 2>/dev/null || exit 0; ", text::shell_word(prefix)),
    }
}

/// The line that a hook must run. It lets the push through if `ccc-hook` is not installed.
fn command_line(project: &Project) -> String {
    let enter = enter_project(project);
    format!(
        "{KEEP_REFS}! command -v {PROGRAM} >/dev/null || \
         echo \"$refs\" | ({enter}{PROGRAM} {HOOK} \"$@\") || exit 1"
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
    format!("{script}{}\n{LFS_LINE}\n", command_line(project))
}

/// None without git.
fn place(project: &Project) -> Result<Option<HookPlace>> {
    match project.tree.repository() {
        Some(repository) => Ok(Some(setup::hook_place(repository, HOOK)?)),
        None => Ok(None),
    }
}

/// The hook's text. Hook managers such as husky keep the user's script one folder up.
fn scripts_run_by(hook: &Path) -> String {
    let mut scripts = vec![hook.to_owned()];
    if let Some(folder) = hook.parent().and_then(Path::parent) {
        scripts.push(folder.join(HOOK));
    }
    scripts
        .iter()
        .filter_map(|path| files::read_small(path))
        .collect()
}
