//! Finding where a workflow's work is checked out, and reading its documents.

use std::collections::BTreeMap;
use std::path::Path;

use super::Fetcher;
use crate::disk::files;
use crate::model::ours::LOG_FILE;
use crate::model::{Branch, Gate, Result};
use crate::store::log;
use crate::workflow::{Checkout, DocumentTexts, Place, WorkFolder, Workflow};

/// A document, and whether it shows how the work stands now.
struct Found {
    text: Option<String>,
    is_stale: bool,
}

impl Fetcher<'_> {
    /// `here` is the caller's checkout.
    pub(super) fn work_folder(&self, place: &Place, here: &Checkout) -> WorkFolder {
        let tree = &self.project.tree;
        let home = tree.path_of(&place.home.folder);
        let found = if has_work(here, place) {
            Some(self.project.folder.clone())
        } else {
            let mut others = [home.clone(), tree.root.clone()]
                .into_iter()
                .chain(tree.linked_folders());
            others.find(|folder| has_work(&tree.checkout(folder), place))
        };
        let is_checked_out = found.is_some();
        let path = found.unwrap_or(home);
        WorkFolder {
            name: tree.name_of(&path),
            path,
            is_checked_out,
        }
    }

    pub(super) fn documents(&self, workflow: &Workflow, folder: &WorkFolder) -> DocumentTexts {
        let mut documents = DocumentTexts {
            are_current: folder.is_checked_out && !self.is_mid_rebase(&workflow.place, folder),
            has_agents_file: folder.path.join(".ccc-agents.md").exists(),
            ..DocumentTexts::default()
        };
        for (gate, text) in [
            (Gate::Spec, &mut documents.spec),
            (Gate::Review, &mut documents.review),
        ] {
            let Some(path) = workflow.documents.of(gate) else {
                continue;
            };
            match self.find_document(&workflow.place, folder, path) {
                Ok(found) => {
                    *text = found.text;
                    documents.are_current &= !found.is_stale;
                }
                Err(fault) => drop(documents.fault.get_or_insert(fault.into())),
            }
        }
        // An ended workflow's worktree and branch may be gone, and the log has its spec.
        if documents.spec.is_none() && self.has_ended(workflow) {
            documents.spec = self.approved_texts(workflow).remove(&Gate::Spec);
        }
        documents
    }

    fn is_mid_rebase(&self, place: &Place, folder: &WorkFolder) -> bool {
        let repository = self.project.tree.repository_at(&folder.path);
        let head = repository.and_then(|repository| repository.branch());
        head.as_ref().is_some_and(Branch::is_detached) && head.as_ref() != place.branch()
    }

    /// A document is read where the work is. One that is not there may have been left, uncommitted,
    /// where the work began.
    fn find_document(&self, place: &Place, folder: &WorkFolder, path: &str) -> Result<Found> {
        let tree = &self.project.tree;
        let home = tree.path_of(&place.home.folder);
        let text = if folder.is_checked_out {
            files::read_document(&folder.path.join(path))?
        } else {
            self.committed_document(place, path)?
        };
        if text.is_some() || (folder.is_checked_out && folder.path == home) {
            return Ok(Found {
                text,
                is_stale: false,
            });
        }
        let text = files::read_document(&home.join(path))?;
        let is_on_base = tree.checkout(&home).branch.as_ref() == place.base_branch();
        Ok(Found {
            is_stale: text.is_some() && !is_on_base,
            text,
        })
    }

    fn committed_document(&self, place: &Place, path: &str) -> Result<Option<String>> {
        let Some(history) = &self.history else {
            return Ok(None);
        };
        let Some(head) = history.branches().head(place) else {
            return Ok(None);
        };
        let bytes = history.file(&head, &format!("{}{path}", self.project.tree.prefix()))?;
        bytes
            .map(|bytes| files::decode(Path::new(path), &bytes))
            .transpose()
    }

    pub(super) fn approved_texts(&self, workflow: &Workflow) -> BTreeMap<Gate, String> {
        let log_file = self.project.root().join(LOG_FILE);
        let texts = [Gate::Spec, Gate::Review].into_iter().filter_map(|gate| {
            let text = log::approved_text(&log_file, workflow.gates.version(gate)?)?;
            Some((gate, text))
        });
        texts.collect()
    }

    /// The spec of the session's interview, from whichever checkout has it.
    pub(super) fn interview_spec(&self) -> Result<Option<String>> {
        let Some(interview) = &self.state.sessions.current.interviews.latest else {
            return Ok(None);
        };
        let project = self.project;
        let likely = [project.folder.clone(), project.root().to_owned()];
        for folder in likely.into_iter().chain(project.tree.linked_folders()) {
            if let Some(text) = files::read_document(&folder.join(interview.spec_path()))? {
                return Ok(Some(text));
            }
        }
        Ok(None)
    }
}

/// Work that has a branch is never in a folder that git does not know.
fn has_work(checkout: &Checkout, place: &Place) -> bool {
    place.is_at(checkout) && checkout.branch.is_some() == place.branch().is_some()
}

/// None if it cannot be read. `tasks` itself says why.
pub(super) fn task_list(workflow: &Workflow, folder: &WorkFolder) -> Option<String> {
    let path = folder.path.join(workflow.documents.tasks.as_ref()?);
    files::read_document(&path).ok()?
}
