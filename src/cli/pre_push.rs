//! Git's `pre-push` hook, which stands behind Gate 3: the command that it runs, and the script that runs it.

use std::io;
use std::path::Path;

use clap::Args;

use super::Console;
use crate::disk::files;
use crate::disk::git::setup::{self, HookPlace};
use crate::disk::programs::sibling;
use crate::engine::landing::Push;
use crate::host::environment::SESSION_VARIABLE;
use crate::model::ours::PROGRAM;
use crate::model::ref_update::{Destination, Incoming, RefUpdate};
use crate::model::{Branch, Channel, CommitId, Error, Result, text};
use crate::project::{Preview, Project};

const HOOK: &str = "pre-push";
/// The script's second line, by which we know it for ours.
const SIGNATURE: &str = "# Installed by `ccc-hook init`, and removed by `ccc-hook uninstall`.";

#[derive(Debug, Args)]
pub struct PrePush {
    /// The remote's name
    remote: Option<String>,
    /// Its address
    url: Option<String>,
}

impl PrePush {
    pub fn run(&self, project: &Project, console: &mut Console) -> Result<()> {
        if project.actor().channel != Channel::Agent || !project.has_state() {
            return Ok(());
        }
        let lines = io::stdin().lines().map_while(io::Result::ok);
        let refs: Vec<_> = lines.filter_map(|line| read_ref(&line)).collect();
        if refs.is_empty() {
            return Ok(());
        }
        let push = self.push_of(refs);
        let verdict = match console.decide(project, &push) {
            Ok(verdict) => verdict,
            // In the sandbox a refusal cannot be logged, but it still has its reason.
            Err(fault) => match project.preview(&push) {
                Ok(Preview {
                    verdict: Some(objection),
                    ..
                }) => Some(objection),
                _ => return Err(fault),
            },
        };
        match verdict {
            Some(objection) => Err(Error::new(objection, "")),
            None => Ok(()),
        }
    }

    fn push_of(&self, refs: Vec<(Branch, CommitId)>) -> Push {
        // An address may have a password in it.
        let remote = if self.remote == self.url {
            None
        } else {
            self.remote.clone()
        };
        let mut push = Push {
            summary: format!("git push {}", remote.as_deref().unwrap_or("URL")),
            updates: Vec::new(),
        };
        for (branch, commit) in refs {
            push.summary += &format!(" {branch}");
            push.updates.push(RefUpdate {
                to: Destination::Remote {
                    remote: remote.clone(),
                    branch,
                },
                incoming: Incoming::Commits(vec![commit]),
            });
        }
        push
    }
}

/// The branch and its new commit, from one of git's lines. A tag or a deletion lands nothing.
fn read_ref(line: &str) -> Option<(Branch, CommitId)> {
    // The first field is the source as it was typed, and may have spaces.
    let mut from_end = line.rsplit(' ').skip(1);
    let branch = from_end.next()?.strip_prefix("refs/heads/")?;
    let commit = from_end.next()?;
    let is_deletion = commit.bytes().all(|digit| digit == b'0');
    (!is_deletion).then(|| (Branch::new(branch), CommitId::new(commit)))
}

/// What a hook has to run. It passes for a person, and once we are gone.
fn line(project: &Project) -> String {
    let prefix = project.tree.prefix();
    let enter = if prefix.is_empty() {
        String::new()
    } else {
        format!("cd {} 2>/dev/null || exit 0; ", text::shell_word(prefix))
    };
    format!(
        "[ -z \"${{{SESSION_VARIABLE}:-}}\" ] || ! command -v {PROGRAM} >/dev/null || ({enter}{PROGRAM} {HOOK} \"$@\") || exit 1"
    )
}

fn script(project: &Project) -> String {
    let folder =
        sibling(PROGRAM).and_then(|program| Some(program.parent()?.to_string_lossy().into_owned()));
    let path = folder
        .map(|folder| format!("PATH=\"$PATH\":{}\n", text::shell_word(&folder)))
        .unwrap_or_default();
    format!("#!/bin/sh\n{SIGNATURE}\n{path}{}\n", line(project))
}

/// None without git.
fn place(project: &Project) -> Result<Option<HookPlace>> {
    let repository = project.tree.repository();
    Ok(repository
        .map(|repository| setup::hook_place(repository, HOOK))
        .transpose()?)
}

/// Whether the file is just our script for this project, with nothing of the user's added.
fn is_ours(project: &Project, text: &str) -> bool {
    text.lines().nth(1) == Some(SIGNATURE)
        && text.lines().count() <= 4
        && text.contains(&line(project))
}

/// None without git.
pub fn is_installed(project: &Project) -> Result<Option<bool>> {
    Ok(place(project)?.map(|place| calls_us(&place.file)))
}

fn calls_us(hook: &Path) -> bool {
    // Hook managers such as husky keep the user's script one folder up.
    let managed = hook
        .parent()
        .and_then(Path::parent)
        .map(|folder| folder.join(HOOK));
    [Some(hook), managed.as_deref()]
        .into_iter()
        .flatten()
        .filter_map(files::read_small)
        .any(|script| script.contains(&format!("{PROGRAM} {HOOK}")))
}

/// Installs the hook if its place is free. Returns what to say.
pub fn install(project: &Project) -> Result<Option<String>> {
    let Some(HookPlace { file, is_managed }) = place(project)? else {
        return Ok(None);
    };
    let is_free = file.symlink_metadata().is_err()
        || files::read_small(&file).is_some_and(|text| is_ours(project, &text));
    if is_free && !is_managed {
        setup::save_script(&file, &script(project))?;
    } else if !calls_us(&file) {
        return Ok(Some(format!(
            "Git hook:     not installed, since {} is not ours to write. To stop an agent's push from a script too, \
             add this line to your {HOOK} hook, before anything that reads its input:\n{}",
            file.display(),
            line(project)
        )));
    }
    Ok(Some(format!("Git hook:     {HOOK}")))
}

/// Returns what to say, if there was one to remove.
pub fn uninstall(project: &Project) -> Result<Option<String>> {
    let is_removable = |place: &HookPlace| {
        files::read_small(&place.file).is_some_and(|text| is_ours(project, &text))
    };
    let Some(place) = place(project)?.filter(is_removable) else {
        return Ok(None);
    };
    setup::remove_script(&place.file)?;
    Ok(Some(format!("Removed git's {HOOK} hook.")))
}
