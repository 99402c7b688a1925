//! Reading a tool call against the project's files.

use serde_json::Value;

use super::Project;
use crate::disk::env;
use crate::disk::files;
use crate::guard::{self, Effect, Site};
use crate::policy::call::{self, Call, Change};
use crate::policy::source::Scope;
use crate::policy::verdict::Circumstances;

/// What the call would do in this project.
pub fn read(project: &Project, tool: String, input: Value) -> Call {
    let (home, session) = (env::home(), project.actor.session.as_deref().unwrap_or_default());
    let site = Site { root: project.root(), cwd: &project.cwd, home: home.as_deref(), session, disk: &project.tree };
    let reading = guard::read_call(&tool, &input, &site);
    let changes = reading.findings.iter().filter_map(|finding| {
        let Effect::Change(path) = &finding.effect else { return None };
        let makes_folder = finding.part.starts_with("mkdir ");
        Some(Change { path: project.tree.relative(path)?, makes_folder })
    });
    let (changes, digest) = (changes.collect(), call::digest(&tool, &input));
    let merges = reading.findings.iter().filter(|finding| finding.effect == Effect::Merge);
    let merged = merges
        .flat_map(|merge| merge.part.split(' ').skip(2).take(32))
        .filter_map(|word| side_tip(project, word))
        .collect();
    Call { tool, input, digest, folder: project.cwd.clone(), reading, changes, merged, can_ask: true }
}

/// The tip of the branch that a word of a merge command names, unless that is the default branch.
fn side_tip(project: &Project, word: &str) -> Option<String> {
    let branch = word.trim_start_matches('+').split(':').next()?.trim_start_matches("refs/heads/");
    let repository = project.tree.repository().filter(|_| branch != "HEAD" && !branch.contains(".."))?;
    let branch = branch.trim_start_matches("origin/");
    repository.tip(branch).filter(|_| !repository.is_default_branch(branch))
}

pub fn circumstances(project: &Project, call: &Call) -> Circumstances {
    let replaces_text = call.tool == "Write" || call.input.get("replace_all").is_some_and(|all| all == true);
    let file = call.input.get("file_path").and_then(Value::as_str).filter(|_| replaces_text);
    Circumstances {
        scope: Scope { allowed: env::allowed_paths(), strict: env::strict_scope() },
        text_before: file
            .and_then(|file| files::read_text(&project.cwd.join(file), 256 * 1024).ok()?)
            .unwrap_or_default(),
    }
}
