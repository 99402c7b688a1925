//! Git's `pre-push` hook, which stands behind Gate 3: the command that it runs, and the script that runs it.

use std::io;

use clap::Args;

use super::install::sibling;
use crate::disk::files;
use crate::disk::git::setup::{self, HookPlace};
use crate::engine::Push;
use crate::host::environment::SESSION_VARIABLE;
use crate::model::ours::PROGRAM;
use crate::model::ref_update::{Destination, Incoming, RefUpdate};
use crate::model::{Channel, Error, Result, text};
use crate::project::{Depth, Project};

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
    pub fn run(&self, project: &mut Project) -> Result<()> {
        if project.actor.session.is_none() || !project.has_state() {
            return Ok(());
        }
        project.depth = Depth::HeldTips;
        let pushes: Vec<_> = io::stdin()
            .lines()
            .map_while(io::Result::ok)
            .filter_map(|line| read_ref(&line))
            .collect();
        if pushes.is_empty() || project.peek()?.facts.actor.channel != Channel::Agent {
            return Ok(());
        }
        let branches: Vec<_> = pushes.iter().map(|(branch, _)| branch.as_str()).collect();
        // An address may hold a password.
        let remote = self
            .remote
            .clone()
            .filter(|remote| Some(remote) != self.url.as_ref());
        let summary = format!(
            "git push {} {}",
            remote.as_deref().unwrap_or("URL"),
            branches.join(" ")
        );
        let arrival = |(branch, commit)| RefUpdate {
            to: Destination::Remote {
                remote: remote.clone(),
                branch,
            },
            cargo: Incoming::Commits(vec![commit]),
        };
        let push = Push {
            summary,
            arrivals: pushes.into_iter().map(arrival).collect(),
        };
        // In the sandbox a refusal cannot be logged, but it still has its reason.
        let verdict = project.decide(&push).or_else(|fault| {
            project
                .rehearse(&push)
                .ok()
                .flatten()
                .map(Some)
                .ok_or(fault)
        });
        match verdict? {
            Some(objection) => Err(Error::new(objection, "")),
            None => Ok(()),
        }
    }
}

/// The branch and its new commit, from one of git's lines. A tag or a deletion lands nothing.
fn read_ref(line: &str) -> Option<(String, String)> {
    // The first field is the source as it was typed, and may have spaces.
    let [_, to, commit] = *line.rsplit(' ').take(3).collect::<Vec<_>>().as_slice() else {
        return None;
    };
    let branch = to
        .strip_prefix("refs/heads/")
        .filter(|_| commit.bytes().any(|digit| digit != b'0'))?;
    Some((branch.to_owned(), commit.to_owned()))
}

/// What a hook has to run. It passes for a person, and once we are gone.
fn line(project: &Project) -> String {
    let prefix = project.tree.prefix();
    let enter = if prefix.is_empty() {
        String::new()
    } else {
        format!("cd {} 2>/dev/null || exit 0; ", text::shell_word(&prefix))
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

fn place(project: &Project) -> Option<HookPlace> {
    Some(setup::hook_place(project.tree.repository()?, HOOK))
}

/// Whether the file is just our script for this project, with nothing of the user's added.
fn is_ours(project: &Project, text: &str) -> bool {
    text.lines().nth(1) == Some(SIGNATURE)
        && text.lines().count() <= 4
        && text.contains(&line(project))
}

/// None without git.
pub fn is_installed(project: &Project) -> Option<bool> {
    let file = place(project)?.file;
    // Hook managers such as husky keep the user's script one folder up.
    let beside = file.parent()?.parent()?.join(HOOK);
    let calls_us = |text: String| text.contains(&format!("{PROGRAM} {HOOK}"));
    Some(
        [file, beside]
            .iter()
            .any(|script| files::read_small(script).is_some_and(calls_us)),
    )
}

/// Installs the hook if its place is free. Returns what to say.
pub fn install(project: &Project) -> Result<Option<String>> {
    let Some(HookPlace { file, is_managed }) = place(project) else {
        return Ok(None);
    };
    let is_free = file.symlink_metadata().is_err()
        || files::read_small(&file).is_some_and(|text| is_ours(project, &text));
    if is_free && !is_managed {
        setup::save_script(&file, &script(project))?;
    } else if is_installed(project) != Some(true) {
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
    let Some(place) = place(project).filter(is_removable) else {
        return Ok(None);
    };
    setup::remove_script(&place.file)?;
    Ok(Some(format!("Removed git's {HOOK} hook.")))
}
