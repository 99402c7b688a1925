//! Reading a tool call against the project's files.

use serde_json::Value;

use super::Project;
use crate::disk::env;
use crate::disk::files;
use crate::guard::{self, Effect, Site};
use crate::host::layout::ClaudeCode;
use crate::host::tools;
use crate::policy::call::{self, Call, Change};
use crate::policy::source::Scope;
use crate::policy::verdict::Circumstances;

/// What the call would do in this project.
pub fn read(project: &Project, tool: String, input: Value) -> Call {
    let (home, session) = (env::home(), project.actor.session.as_deref().unwrap_or_default());
    let site = Site {
        root: project.root(),
        cwd: &project.cwd,
        home: home.as_deref(),
        session,
        disk: &project.tree,
        host: &ClaudeCode,
    };
    let asked = tools::call(&tool, input.clone());
    let reading = guard::read(&asked, &site);
    let changes = reading.findings.iter().filter_map(|finding| {
        let path = finding.effect.changed_path()?;
        let makes_folder = matches!(finding.effect, Effect::MakeFolder(_));
        Some(Change { path: project.tree.relative(path)?, makes_folder })
    });
    let (changes, digest) = (changes.collect(), call::digest(&tool, &input));
    let merged = reading
        .findings
        .iter()
        .flat_map(|finding| match &finding.effect {
            Effect::Merge(merge) => merge.revisions.as_slice(),
            _ => &[],
        })
        .filter_map(|word| side_tip(project, word))
        .collect();
    Call {
        tool,
        input,
        action: asked.action,
        digest,
        folder: project.cwd.clone(),
        reading,
        changes,
        merged,
        can_ask: true,
    }
}

/// The tip of the branch that a word of a merge command names, unless that is the default branch.
fn side_tip(project: &Project, branch: &str) -> Option<String> {
    let repository = project.tree.repository().filter(|_| branch != "HEAD" && !branch.contains(".."))?;
    let branch = branch.trim_start_matches("origin/");
    repository.tip(branch).filter(|_| !repository.is_default_branch(branch))
}

pub fn circumstances(project: &Project, call: &Call) -> Circumstances {
    let file = call.action.file_needed_before();
    Circumstances {
        scope: Scope { allowed: env::allowed_paths(), strict: env::strict_scope() },
        text_before: file
            .and_then(|file| files::read_text(&project.cwd.join(file), 256 * 1024).ok()?)
            .unwrap_or_default(),
    }
}
