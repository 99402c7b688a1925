//! Checking work that has no workflow: what a turn has edited, and what a call would push.

use std::path::Path;
use std::rc::Rc;

use super::Fetcher;
use crate::disk::git::{Git, GitHistory, snapshot};
use crate::disk::simulation;
use crate::engine::landing::Protection;
use crate::engine::{EditsChecked, Facts, LastRun};
use crate::evidence::{self, Weakening, WeakeningKind};
use crate::model::ref_update::{BranchCommand, Destination, Incoming};
use crate::model::{CommitId, Message, Result};
use crate::project::change::ChangeReader;
use crate::workflow::flags::Flag;
use crate::workflow::{Change, History, Span};
use crate::{documents, say};

impl Fetcher<'_> {
    pub(super) fn head(&self, folder: &str) -> Option<CommitId> {
        let tree = &self.project.tree;
        let checkout = tree.repository_at(&tree.path_of(folder))?;
        checkout.tip(&checkout.branch()?)
    }

    pub(super) fn check_edits(&self, facts: &Facts) -> Result<EditsChecked> {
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
                && let Some(paths) = differences(history, last, now)?
            {
                is_checked = paths.is_empty() && last.is_of(&facts.prefs.verify.commands);
                found.are_only_tests_changed =
                    !paths.is_empty() && paths.iter().all(|path| evidence::is_test_file(path));
            }
        }
        if !is_checked {
            found.checks = Some(Rc::new(self.project.run_checks(&facts.prefs, &folder)?));
            if !facts.prefs.verify.commands.is_empty() {
                found.content = self.project.snapshot(&folder)?;
            }
        }
        Ok(found)
    }

    pub(super) fn push_faults(
        &self,
        pushes: &[BranchCommand],
        facts: &Facts,
    ) -> Result<Vec<Message>> {
        let mut faults = Vec::new();
        let Some(history) = &self.history else {
            return Ok(faults);
        };
        let default_branch = history.default_branch();
        let protection = Protection::new(default_branch.as_ref(), &facts.prefs);
        for push in pushes {
            for update in simulation::resolve(push, &self.project.folder)? {
                let Destination::Remote { remote, branch } = &update.to else {
                    continue;
                };
                if !protection.always_covers(branch) {
                    continue;
                }
                // What the same call commits first is still in the checkout.
                let pushed = match &update.incoming {
                    Incoming::Commits(commits) => commits.first().cloned(),
                    _ => self.project.snapshot(&self.project.folder)?,
                };
                let Some(pushed) = pushed else { continue };
                faults.extend(self.last_failure_of(history, &pushed)?);
                if let Some(tip) =
                    history.tip(&branch.remote_ref(remote.as_deref().unwrap_or("origin")))
                    && let Some(fork) = history.merge_base(&tip, &pushed)?
                {
                    let span = Span {
                        from: Some(fork),
                        to: Some(pushed),
                    };
                    let weakened = self.weakened_tests(history, span, facts)?;
                    faults.extend(weakened.iter().map(|found| Flag::from(found).line()));
                }
            }
        }
        Ok(faults)
    }

    /// How the checks failed, if they were last seen to on this commit's code, or before edits of
    /// the session's that have not been checked yet.
    fn last_failure_of(&self, history: &GitHistory, commit: &CommitId) -> Result<Option<Message>> {
        for last in self.state.last_runs.values() {
            if let Some(failure) = last.failure()
                && differences(history, last, commit)?
                    .is_some_and(|paths| !paths.iter().any(|path| evidence::is_code(path)))
            {
                return Ok(Some(say::when_last_run(failure)));
            }
        }
        let edits = self.state.sessions.current.notes.edits.as_ref();
        let last = edits.and_then(|edits| self.state.last_runs.get(&edits.folder));
        Ok(last
            .and_then(LastRun::failure)
            .map(say::before_latest_edits))
    }

    fn weakened_tests(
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

/// The files, other than prose, in which `commit` differs from what was last checked. None if that
/// is no longer known.
pub fn differences(
    history: &GitHistory,
    last: &LastRun,
    commit: &CommitId,
) -> Result<Option<Vec<String>>> {
    match &last.content {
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
