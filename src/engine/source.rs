//! Which paths a closed gate closes, and which are in scope.

use super::{Change, View};
use crate::config::Preferences;
use crate::model::ours::PROGRESS_FILE;
use crate::model::{Message, patterns};
use crate::workflow::Workflow;
use crate::{documents, say};

const INTERVIEW_FOLDERS: [&str; 2] = [".oh-my-pi", ".oh-no"];

/// Everything in the project but the workflow's paperwork and `gates.open_paths`.
#[derive(Clone, Debug)]
pub struct Source<'a> {
    open_paths: &'a [String],
    documents: Vec<&'a str>,
}

impl<'a> Source<'a> {
    pub fn new(prefs: &'a Preferences, workflows: &'a [Workflow]) -> Self {
        let documents = workflows
            .iter()
            .flat_map(|workflow| workflow.documents.all())
            .collect();
        Self {
            open_paths: &prefs.gates.open_paths,
            documents,
        }
    }

    pub fn contains(&self, path: &str) -> bool {
        // Matching the file's own name keeps `notes.md/run.py` source.
        let name = path.rsplit('/').next().unwrap_or(path);
        let opens = |pattern: &String| {
            patterns::covers(
                pattern,
                if pattern.starts_with("*.") {
                    name
                } else {
                    path
                },
            )
        };
        !self.is_paperwork(path) && !self.open_paths.iter().any(opens)
    }

    pub fn is_changed_by(&self, change: &Change) -> bool {
        let holds_it = |document: &&str| {
            document
                .strip_prefix(&change.path)
                .is_some_and(|rest| rest.starts_with('/'))
        };
        let is_for_documents = change.makes_folder && self.documents.iter().any(holds_it);
        !is_for_documents && self.contains(&change.path)
    }

    /// Whether the path is one of the workflow's documents, or in an interview folder.
    fn is_paperwork(&self, path: &str) -> bool {
        path == PROGRESS_FILE
            || path
                .split('/')
                .next()
                .is_some_and(|top| INTERVIEW_FOLDERS.contains(&top))
            || (documents::can_be_document(path) && self.documents.contains(&path))
    }
}

/// Where the environment says that the agent may write.
#[derive(Clone, Debug, Default)]
pub struct Scope {
    /// It beats the preference.
    pub allowed: Option<Vec<String>>,
    pub strict: bool,
}

impl Scope {
    /// The first change outside the scope, and a sentence that says so.
    pub(super) fn stray<'a>(
        &self,
        view: View,
        changes: &'a [Change],
    ) -> Option<(&'a Change, Message)> {
        let allowed = self
            .allowed
            .as_ref()
            .unwrap_or(&view.facts.prefs.scope.allowed_paths);
        if allowed.is_empty() {
            return None;
        }
        let source = Source::new(&view.facts.prefs, &view.state.workflows.all);
        let root = format!("{}/", view.facts.root.display());
        let is_allowed = |path: &str| {
            path.is_empty()
                || source.is_paperwork(path)
                || allowed
                    .iter()
                    .any(|pattern| patterns::covers(&pattern.replacen(&root, "/", 1), path))
        };
        let change = changes.iter().find(|change| !is_allowed(&change.path))?;
        Some((
            change,
            say::out_of_scope(change.label(), allowed.join(", ")),
        ))
    }
}
