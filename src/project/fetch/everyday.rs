//! Checking work that has no workflow: what a turn has edited.

use std::path::Path;
use std::rc::Rc;

use super::Fetcher;
use crate::disk::git::{Git, GitHistory, snapshot};
use crate::documents;
use crate::engine::{EditsChecked, Facts, LastRun, SinceLast};
use crate::evidence::{self, FileChange, Weakening, WeakeningKind};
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
        // It was a worktree, and has been removed.
        if !folder.is_dir() {
            return Ok(EditsChecked::default());
        }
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
            found.weakenings = self.weakened_tests(history, span, facts)?;
            found
                .weakenings
                .retain(|found| self.was_edited(&found.path, facts));
            if let Some(last) = self.state.last_runs.get(&edits.folder) {
                let paths = differences(history, last.content.as_ref(), now)?;
                is_checked = paths.is_some_and(|paths| paths.is_empty())
                    && last.holds_for(&prefs.verify.commands);
                found.since_last = self.since_last(history, last, now, facts)?;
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

    pub(super) fn since_last(
        &self,
        history: &GitHistory,
        last: &LastRun,
        now: &CommitId,
        facts: &Facts,
    ) -> Result<SinceLast> {
        let paths = differences(history, last.content.as_ref(), now)?.unwrap_or_default();
        if paths.is_empty() {
            return Ok(SinceLast::default());
        }
        Ok(SinceLast {
            is_only_tests: paths.iter().all(|path| evidence::is_test_file(path)),
            may_drop_tests: self.may_drop_tests(history, last, now, facts)?,
        })
    }

    /// A test that is plainly removed or skipped is raised by its name, and not here.
    fn may_drop_tests(
        &self,
        history: &GitHistory,
        last: &LastRun,
        now: &CommitId,
        facts: &Facts,
    ) -> Result<Option<String>> {
        let Some(edits) = &self.state.sessions.current.notes.edits else {
            return Ok(None);
        };
        let span = Span {
            from: last.content.clone(),
            to: Some(now.clone()),
        };
        // A command may change settings without naming their file.
        let in_this_turn = differences(history, edits.start.as_ref(), now)?.unwrap_or_default();
        let files = self.changed_files(history, span, facts)?;
        let weakenings = evidence::weakenings(&files, self.verification(&facts.prefs));
        let settings = weakenings.iter().find(|found| {
            found.kind == WeakeningKind::CheckChanged
                && (in_this_turn.contains(&found.path) || self.was_edited(&found.path, facts))
        });
        if let Some(settings) = settings {
            return Ok(Some(settings.path.clone()));
        }
        let cut = files.iter().find(|file| {
            evidence::is_test_file(&file.path)
                && file.has_lost_lines()
                && self.was_edited(&file.path, facts)
                && !weakenings.iter().any(|found| found.path == file.path)
        });
        // Git shows no change to a file that it ignores.
        let unseen = edits.paths.iter().find(|path| {
            evidence::is_runner_settings(path)
                && !in_this_turn.contains(&format!("{}{path}", facts.prefix))
        });
        Ok(cut.map(|file| &file.path).or(unseen).cloned())
    }

    /// `path` is from the top of the repository.
    fn was_edited(&self, path: &str, facts: &Facts) -> bool {
        let mut edited = self
            .state
            .sessions
            .current
            .notes
            .edits
            .iter()
            .flat_map(|edits| &edits.paths);
        edited.any(|edited| Path::new(path).starts_with(format!("{}{edited}", facts.prefix)))
    }

    pub(super) fn weakened_tests(
        &self,
        history: &GitHistory,
        span: Span,
        facts: &Facts,
    ) -> Result<Vec<Weakening>> {
        use WeakeningKind::{AssertionRemoved, TestRemoved, TestSkipped};
        let files = self.changed_files(history, span, facts)?;
        let mut found = evidence::weakenings(&files, self.verification(&facts.prefs));
        found.retain(|found| matches!(found.kind, TestRemoved | TestSkipped | AssertionRemoved));
        Ok(found)
    }

    fn changed_files(
        &self,
        history: &GitHistory,
        span: Span,
        facts: &Facts,
    ) -> Result<Vec<FileChange>> {
        let change = Change {
            diff: history.diff(&span)?,
            span,
        };
        ChangeReader::new(history, &change, self.verification(&facts.prefs))?.files()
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
