//! Reading a tool call against the project's files.

use super::Project;
use crate::disk::{env, files};
use crate::engine::{Call, Change, Scope};
use crate::guard::{self, Effect, Reading, Site};
use crate::host::layout::ClaudeCode;
use crate::host::tools::ToolUse;
use crate::model::action::ToolCall;

/// A longer file is never changed trivially.
const MAX_TEXT_BEFORE: u64 = 256 * 1024;

impl Project {
    /// What the call would do in this project.
    pub fn reading(&self, call: &ToolCall) -> Reading {
        let home = env::home();
        let site = Site {
            root: self.root(),
            cwd: &self.cwd,
            home: home.as_deref(),
            session: self.actor.session.as_deref().unwrap_or_default(),
            disk: &self.tree,
            host: &ClaudeCode,
        };
        guard::read(call, &site)
    }

    /// The call, with all that the engine needs to judge it.
    pub fn call(&self, ToolUse { id, call, questions }: ToolUse, can_ask: bool) -> Call {
        let reading = self.reading(&call);
        let (mut changes, mut merged) = (Vec::new(), Vec::new());
        for effect in reading.findings.iter().map(|finding| &finding.effect) {
            if let Some(path) = effect.changed_path().and_then(|path| self.tree.relative(path)) {
                changes.push(Change { path, makes_folder: matches!(effect, Effect::MakeFolder(_)) });
            }
            if let Effect::Merge(merge) = effect {
                merged.extend(merge.revisions.iter().filter_map(|revision| self.side_tip(revision)));
            }
        }
        let read = |file| files::read_text(&self.cwd.join(file), MAX_TEXT_BEFORE).ok().flatten();
        Call {
            id,
            text_before: call.action.file_needed_before().and_then(read).unwrap_or_default(),
            action: call.action,
            folder: self.cwd.clone(),
            reading,
            changes,
            merged,
            questions,
            scope: Scope { allowed: env::allowed_paths(), strict: env::strict_scope() },
            can_ask,
        }
    }

    /// The tip of the branch that a merge names, unless that is the default branch.
    fn side_tip(&self, revision: &str) -> Option<String> {
        let repository = self.tree.repository().filter(|_| revision != "HEAD" && !revision.contains(".."))?;
        let branch = revision.trim_start_matches("origin/");
        repository.tip(branch).filter(|_| !repository.is_default_branch(branch))
    }
}
