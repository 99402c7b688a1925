//! Checking work that has no workflow: what a turn has edited.

use std::collections::BTreeSet;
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

/// The files that differ between two commits, and what that weakens.
pub(super) struct Compared {
    files: Vec<FileChange>,
    weakenings: Vec<Weakening>,
}

impl Compared {
    pub(super) fn weakened_tests(&self) -> impl Iterator<Item = &Weakening> {
        use WeakeningKind::{AssertionRemoved, TestRemoved, TestSkipped};
        self.weakenings
            .iter()
            .filter(|found| matches!(found.kind, TestRemoved | TestSkipped | AssertionRemoved))
    }
}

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
            head: self.head(&edits.folder),
            ..EditsChecked::default()
        };
        let mut is_checked = false;
        if let Some(history) = &self.history
            && let Some(now) = &found.content
        {
            let turn = self.compare(history, edits.start.as_ref(), now, facts)?;
            found.weakenings = turn
                .weakened_tests()
                .filter(|found| self.was_edited(&found.path, facts))
                .cloned()
                .collect();
            if let Some(last) = self.state.last_runs.get(&edits.folder)
                && let Some(paths) = differences(history, last.content.as_ref(), now)?
            {
                is_checked = paths.is_empty() && last.holds_for(&prefs.verify.commands);
                found.since_last = self.since_last(history, last, &paths, Some(&turn), facts)?;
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

    /// `paths` have changed since the last run, and `turn` is the change since the session's first edit.
    pub(super) fn since_last(
        &self,
        history: &GitHistory,
        last: &LastRun,
        paths: &[String],
        turn: Option<&Compared>,
        facts: &Facts,
    ) -> Result<SinceLast> {
        if paths.is_empty() {
            return Ok(SinceLast::default());
        }
        let mut since = SinceLast {
            is_only_tests: paths.iter().all(|path| evidence::is_test_file(path)),
            ..SinceLast::default()
        };
        if let Some(edits) = &self.state.sessions.current.notes.edits
            && let Some(turn) = turn
            && !has_git_changed_tests(history, last, edits.start.as_ref())?
        {
            since.may_drop_tests = self
                .cut_or_reconfigured(turn, paths, facts)
                .or_else(|| unseen_settings(&edits.paths, &turn.files, &facts.prefix));
            since.is_continued = last.told_in.as_ref() == Some(&self.state.sessions.id);
        }
        Ok(since)
    }

    /// One of the turn's files that is among the `paths` changed since the last run. A test that
    /// is plainly removed or skipped is raised by its name, and not here.
    fn cut_or_reconfigured(
        &self,
        turn: &Compared,
        paths: &[String],
        facts: &Facts,
    ) -> Option<String> {
        let found = turn.files.iter().find(|file| {
            let raised = turn.weakenings.iter().find(|found| found.path == file.path);
            let may_drop = match raised {
                Some(found) => found.kind == WeakeningKind::CheckChanged,
                None => {
                    evidence::is_test_file(&file.path)
                        && file.has_lost_lines()
                        && self.was_edited(&file.path, facts)
                }
            };
            may_drop && paths.contains(&file.path)
        });
        found.map(|file| file.path.clone())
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

    pub(super) fn compare(
        &self,
        history: &GitHistory,
        from: Option<&CommitId>,
        to: &CommitId,
        facts: &Facts,
    ) -> Result<Compared> {
        let span = Span {
            from: from.cloned(),
            to: Some(to.clone()),
        };
        let change = Change {
            diff: history.diff(&span)?,
            span,
        };
        let verification = self.verification(&facts.prefs);
        let files = ChangeReader::new(history, &change, verification)?.files()?;
        let weakenings = evidence::weakenings(&files, verification);
        Ok(Compared { files, weakenings })
    }
}

/// Whether a switch or a pull has brought other tests between the last run and `start`. A test file
/// that was only committed since, or is still uncommitted, is the same on one side.
fn has_git_changed_tests(
    history: &GitHistory,
    last: &LastRun,
    start: Option<&CommitId>,
) -> Result<bool> {
    let Some(start) = start else { return Ok(false) };
    let from_run = differences(history, last.content.as_ref(), start)?.unwrap_or_default();
    let from_head = differences(history, last.head.as_ref(), start)?.unwrap_or_default();
    Ok(from_head
        .iter()
        .any(|path| evidence::is_test_file(path) && from_run.contains(path)))
}

/// A runner's settings that were edited and show no change, as git ignores them.
fn unseen_settings(
    edited: &BTreeSet<String>,
    files: &[FileChange],
    prefix: &str,
) -> Option<String> {
    let is_seen = |path: &str| {
        let mut changed = files.iter().filter(|file| file.before != file.after);
        changed.any(|file| file.path.strip_prefix(prefix) == Some(path))
    };
    let mut edited = edited.iter();
    edited
        .find(|path| evidence::is_runner_settings(path) && !is_seen(path))
        .cloned()
}

pub fn was_run_on(history: &GitHistory, last: &LastRun, content: &CommitId) -> Result<bool> {
    let paths = differences(history, last.content.as_ref(), content)?;
    Ok(paths.is_some_and(|paths| paths.is_empty()))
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
