//! A tool call, as the rules see it.

use std::path::PathBuf;

use serde_json::Value;

use crate::guard::{Effect, Finding, Reading};
pub use crate::host::tools::{digest, summary};
use crate::model::action::Action;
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
    pub action: Action,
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

impl Call {
    pub fn summary(&self) -> String {
        summary(&self.tool, &self.input)
    }

    /// What the user's own patterns are matched against: each simple command, or an MCP tool's name.
    pub fn parts(&self) -> impl Iterator<Item = &String> {
        self.reading.parts.iter()
    }

    pub fn find(&self, effect: &Effect) -> Option<&Finding> {
        self.reading.findings.iter().find(|finding| finding.effect == *effect)
    }

    /// Whether its success shows that a merge took place.
    pub fn proves_a_merge(&self) -> bool {
        self.reading
            .findings
            .iter()
            .any(|found| matches!(&found.effect, Effect::Merge(merge) if merge.proven_by_success))
    }

    /// Whether it must be refused when we cannot tell where things stand. Reading never is.
    pub fn needs_the_state(&self) -> bool {
        let matters = |effect: &Effect| {
            matches!(effect, Effect::Risk(_) | Effect::Merge(_) | Effect::Tamper(_) | Effect::Schedule(_))
        };
        !self.changes.is_empty() || self.reading.findings.iter().any(|finding| matters(&finding.effect))
    }
}
