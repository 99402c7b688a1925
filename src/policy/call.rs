//! A tool call, as the rules see it.

use std::path::PathBuf;

use serde_json::Value;

use super::trivial;
use crate::guard::{Effect, Finding, Reading};
use crate::model::redact;
use crate::model::text;

/// A change inside the project.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Change {
    /// From the top of its checkout; empty for a command that does not name its files.
    pub path: String,
    /// It makes a folder and nothing else.
    pub makes_folder: bool,
}

impl Change {
    pub fn label(&self) -> String {
        if self.path.is_empty() {
            t!("the project's files", "プロジェクトのファイル")
        } else {
            text::clip(&self.path, 200)
        }
    }
}

#[derive(Clone, Debug, Default)]
pub struct Call {
    pub tool: String,
    pub input: Value,
    /// The same for the same call, before and after it has run.
    pub digest: String,
    /// Where it is made.
    pub folder: PathBuf,
    pub reading: Reading,
    pub changes: Vec<Change>,
    /// The commits that it names as what to merge, by their branches.
    pub merged: Vec<String>,
    /// Whether an `ask` would reach a person.
    pub can_ask: bool,
}

/// The agent rewords a command's description freely; that makes it no other call.
pub fn digest(tool: &str, input: &Value) -> String {
    let command = input.get("command").filter(|_| !tool.starts_with("mcp__"));
    text::digest(format!("{tool}\n{}", command.unwrap_or(input)))
}

/// The call in a line that is fit to show and to store.
pub fn summary(tool: &str, input: &Value) -> String {
    let field = |name| input.get(name).and_then(Value::as_str);
    let line = match (field("command"), field("file_path").or(field("notebook_path"))) {
        (Some(command), _) => redact::keep(command, 300),
        (None, Some(path)) => redact::keep(&format!("{tool} {path}"), 300),
        (None, None) => redact::keep(&format!("{tool} {input}"), 300),
    };
    line.replace('\n', " ⏎ ")
}

impl Call {
    pub fn summary(&self) -> String {
        summary(&self.tool, &self.input)
    }

    /// What the user's own patterns are matched against: each simple command, or an MCP tool's name.
    pub fn parts(&self) -> impl Iterator<Item = &String> {
        self.reading.parts.iter().chain(Some(&self.tool).filter(|tool| tool.starts_with("mcp__")))
    }

    pub fn find(&self, effect: &Effect) -> Option<&Finding> {
        self.reading.findings.iter().find(|finding| finding.effect == *effect)
    }

    /// Whether its success shows that a merge took place. After a pipe or a `;` it shows nothing of what came before.
    pub fn proves_a_merge(&self) -> bool {
        let command = self.input.get("command").and_then(Value::as_str).unwrap_or_default();
        let is_deferred =
            command.contains("--auto") || self.input.get("run_in_background").is_some_and(|later| later == true);
        self.find(&Effect::Merge).is_some() && !command.trim().contains(['|', ';', '\n']) && !is_deferred
    }

    /// Whether it must be refused when we cannot tell where things stand. Reading never is.
    pub fn needs_the_state(&self) -> bool {
        let matters = |effect: &Effect| {
            matches!(effect, Effect::Risk(_) | Effect::Merge | Effect::Tamper(_) | Effect::Schedule(_))
        };
        !self.changes.is_empty() || self.reading.findings.iter().any(|finding| matters(&finding.effect))
    }

    /// How many lines it changes, given the file's text before it; none if that cannot be told.
    pub fn lines_changed(&self, before: &str) -> Option<usize> {
        let edit = |edit: &Value| {
            let (old, new) = (edit.get("old_string")?.as_str()?, edit.get("new_string")?.as_str()?);
            let everywhere = edit.get("replace_all").is_some_and(|all| all == true) && !old.is_empty();
            Some(trivial::lines_between(old, new) * if everywhere { before.matches(old).count().max(1) } else { 1 })
        };
        let field = |name| self.input.get(name).and_then(Value::as_str);
        match self.tool.as_str() {
            "Edit" => edit(&self.input),
            "MultiEdit" => self.input.get("edits")?.as_array()?.iter().map(edit).sum(),
            "Write" => Some(trivial::lines_between(before, field("content")?)),
            "NotebookEdit" => Some(field("new_source")?.lines().count().max(1)),
            // A one-line command on one named file is taken for a one-line change; a heredoc counts its lines.
            _ => Some(field("command")?.lines().count().saturating_sub(2).max(1)),
        }
    }
}
