//! Which paths a closed gate closes, and which are in scope.

use super::{FileChange, View, Workflows};
use crate::config::Preferences;
use crate::model::ours::PROGRESS_FILE;
use crate::model::{Message, ours, patterns};
use crate::{documents, say};

/// Everything in the project but the workflows' documents and `gates.open_paths`.
#[derive(Clone, Copy, Debug)]
pub struct Source<'a> {
    open_paths: &'a [String],
    workflows: &'a Workflows,
}

impl<'a> Source<'a> {
    pub fn new(prefs: &'a Preferences, workflows: &'a Workflows) -> Self {
        Self {
            open_paths: &prefs.gates.open_paths,
            workflows,
        }
    }

    pub fn contains(self, path: &str) -> bool {
        !self.is_open(path) && !self.is_document(path)
    }

    pub fn is_changed_by(self, change: &FileChange) -> bool {
        let is_folder_for_document = change.makes_folder && self.has_document_in(&change.path);
        !is_folder_for_document && self.contains(&change.path)
    }

    fn is_open(self, path: &str) -> bool {
        let name = path.rsplit('/').next().unwrap_or(path);
        self.open_paths.iter().any(|pattern| {
            // Matching an extension against the file's own name keeps `notes.md/run.py` source.
            let is_extension = pattern.starts_with("*.");
            patterns::covers(pattern, if is_extension { name } else { path })
        })
    }

    /// Whether the path is one of a workflow's documents, or in an interview folder.
    pub(super) fn is_document(self, path: &str) -> bool {
        path == PROGRESS_FILE
            || ours::is_in_interview_folder(path)
            || (documents::can_be_document(path)
                && self.documents().any(|document| document == path))
    }

    fn has_document_in(self, folder: &str) -> bool {
        let folder = format!("{folder}/");
        self.documents()
            .any(|document| document.starts_with(&folder))
    }

    fn documents(self) -> impl Iterator<Item = &'a str> {
        self.workflows
            .iter()
            .flat_map(|workflow| workflow.documents.all())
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
    pub(super) fn first_outside<'a>(
        &self,
        view: View,
        changes: &'a [FileChange],
    ) -> Option<(&'a FileChange, Message)> {
        let allowed = self
            .allowed
            .as_ref()
            .unwrap_or(&view.facts.prefs.scope.allowed_paths);
        if allowed.is_empty() {
            return None;
        }
        let source = Source::new(&view.facts.prefs, &view.state.workflows);
        let root = format!("{}/", view.facts.root.display());
        let from_root: Vec<_> = allowed
            .iter()
            .map(|pattern| pattern.replacen(&root, "/", 1))
            .collect();
        let outside = changes.iter().find(|change| {
            let is_allowed = from_root
                .iter()
                .any(|pattern| patterns::covers(pattern, &change.path));
            !change.path.is_empty() && !is_allowed && !source.is_document(&change.path)
        })?;
        Some((
            outside,
            say::out_of_scope(outside.label(), allowed.join(", ")),
        ))
    }
}
