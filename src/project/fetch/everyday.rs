//! Checking work that has no workflow: what a turn has edited.

use std::path::Path;
use std::rc::Rc;

use super::Fetcher;
use crate::disk::git::{Git, GitHistory, snapshot};
use crate::documents;
use crate::engine::{EditsChecked, Facts};
use crate::evidence::{self, Weakening, WeakeningKind};
use crate::model::{CommitId, Result};
use crate::project::change::ChangeReader;
use crate::workflow::{Change, History, Span};

impl Fetcher<'_> {
    pub(super) fn head(&self, folder: &str) -> Option<CommitId> {
        let tree = &self.project.tree;
        let checkout = tree.repository_at(&tree.path_of(folder))?;
        checkout.tip(&checkout.branch()?)
    }

    pub(super) fn check_edits(&self, facts: &Facts) -> Result<EditsChecked> {
        let prefs = &facts.prefs;
        let Some(edits) = &self.state.sessions.current.notes.edits else {
            return Ok(EditsChecked::default());
        };
        let folder = self.project.tree.path_of(&edits.folder);
        let mut found = EditsChecked {
            content: self.project.snapshot(&folder)?,
            ..EditsChecked::default()
        };
        let mut is_checked = false;
        if let Some(history) = &self.history
            && let Some(now) = &found.content
        {
            let span = Span {
                from: edits.start.clone(),
                to: Some(now.clone()),
            };
            let paths: Vec<_> = edits
                .paths
                .iter()
                .map(|path| format!("{}{path}", facts.prefix))
                .collect();
            found.weakenings = self.weakened_tests(history, span, facts)?;
            found.weakenings.retain(|found| {
                paths
                    .iter()
                    .any(|path| Path::new(&found.path).starts_with(path))
            });
            if let Some(last) = self.state.last_runs.get(&edits.folder)
                && let Some(paths) = differences(history, last.content.as_ref(), now)?
            {
                is_checked = paths.is_empty() && last.is_of(&prefs.verify.commands);
                found.are_only_tests_changed =
                    !paths.is_empty() && paths.iter().all(|path| evidence::is_test_file(path));
            }
        }
        if !is_checked {
            found.checks = Some(Rc::new(self.project.run_checks(prefs, &folder)?));
            if !prefs.verify.commands.is_empty() {
                found.content = self.project.snapshot(&folder)?;
            }
        }
        Ok(found)
    }

    pub(super) fn weakened_tests(
        &self,
        history: &GitHistory,
        span: Span,
        facts: &Facts,
    ) -> Result<Vec<Weakening>> {
        let change = Change {
            diff: history.diff(&span)?,
            span,
        };
        let verification = self.verification(&facts.prefs);
        let files = ChangeReader::new(history, &change, verification)?.files()?;
        let mut found = evidence::weakenings(&files, verification);
        found.retain(|found| {
            matches!(
                found.kind,
                WeakeningKind::TestRemoved
                    | WeakeningKind::TestSkipped
                    | WeakeningKind::AssertionRemoved
            )
        });
        Ok(found)
    }
}

/// The files, other than prose, in which `commit` differs from what was checked. None if that is no
/// longer known.
pub fn differences(
    history: &GitHistory,
    checked: Option<&CommitId>,
    commit: &CommitId,
) -> Result<Option<Vec<String>>> {
    match checked {
        Some(checked) if history.has(checked)? => {
            let span = Span {
                from: Some(checked.clone()),
                to: Some(commit.clone()),
            };
            let paths = history.diff(&span)?.0.into_keys();
            Ok(Some(
                paths.filter(|path| !documents::is_prose(path)).collect(),
            ))
        }
        _ => Ok(None),
    }
}

impl crate::project::Project {
    /// The checkout that has this folder, uncommitted work included. None without a commit.
    pub fn snapshot(&self, folder: &Path) -> Result<Option<CommitId>> {
        match self.tree.repository_at(folder) {
            Some(repository) => snapshot::of_checkout(&Git::at(repository.top())),
            None => Ok(None),
        }
    }
}
