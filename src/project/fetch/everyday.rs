//! Checking work that has no workflow: what a turn has edited, and what a call would push.

use std::path::Path;
use std::rc::Rc;

use super::Fetcher;
use crate::config::Preferences;
use crate::disk::git::{Git, GitHistory, snapshot};
use crate::disk::simulation;
use crate::engine::landing::Protection;
use crate::engine::{EditsChecked, Facts, LastRun, PushInspected};
use crate::evidence::{self, Weakening, WeakeningKind};
use crate::model::ref_update::{BranchCommand, Destination, Incoming};
use crate::model::{CommitId, Message, Result};
use crate::project::change::ChangeReader;
use crate::workflow::flags::Flag;
use crate::workflow::{Change, History, Span};
use crate::{documents, say};

/// The host gives the hook before a call ten minutes.
const MAX_SECONDS_AT_PUSH: u64 = 540;

/// What a push would put on a protected branch.
struct Pushed {
    commit: CommitId,
    remote_tip: Option<CommitId>,
}

impl Fetcher<'_> {
    pub(super) fn head(&self, folder: &str) -> Option<CommitId> {
        let tree = &self.project.tree;
        let checkout = tree.repository_at(&tree.path_of(folder))?;
        checkout.tip(&checkout.branch()?)
    }

    pub(super) fn check_edits(&self, facts: &Facts, prefs: &Preferences) -> Result<EditsChecked> {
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

    pub(super) fn inspect_push(
        &self,
        pushes: &[BranchCommand],
        facts: &Facts,
    ) -> Result<PushInspected> {
        let mut found = PushInspected::default();
        let Some(history) = &self.history else {
            return Ok(found);
        };
        let pushed = self.pushed_to_protected(history, pushes, facts)?;
        if pushed.is_empty() {
            return Ok(found);
        }

        let mut last_runs = self.state.last_runs.clone();
        let mut failure_of_edits = None;
        if let Some(edits) = &self.state.sessions.current.notes.edits {
            let mut prefs = facts.prefs.clone();
            prefs.verify.timeout_seconds = prefs.verify.timeout_seconds.min(MAX_SECONDS_AT_PUSH);
            let checked = found.edits.insert(self.check_edits(facts, &prefs)?);
            let last = last_runs.entry(edits.folder.clone()).or_default();
            last.update(checked, &prefs.verify.commands);
            failure_of_edits = last.failure().map(say::in_this_checkout);
        }
        for Pushed { commit, remote_tip } in pushed {
            let failure = failure_on(history, last_runs.values(), &commit)?;
            found
                .faults
                .extend(failure.or_else(|| failure_of_edits.clone()));
            if let Some(tip) = remote_tip
                && let Some(fork) = history.merge_base(&tip, &commit)?
            {
                let span = Span {
                    from: Some(fork),
                    to: Some(commit),
                };
                let weakened = self.weakened_tests(history, span, facts)?;
                found.faults.extend(
                    weakened
                        .iter()
                        .map(|weakening| Flag::from(weakening).line()),
                );
            }
        }
        Ok(found)
    }

    fn pushed_to_protected(
        &self,
        history: &GitHistory,
        pushes: &[BranchCommand],
        facts: &Facts,
    ) -> Result<Vec<Pushed>> {
        let default_branch = history.default_branch();
        let protection = Protection::new(default_branch.as_ref(), &facts.prefs);
        let mut pushed = Vec::new();
        for push in pushes {
            for update in simulation::resolve(push, &self.project.folder)? {
                let Destination::Remote { remote, branch } = &update.to else {
                    continue;
                };
                if !protection.always_covers(branch) {
                    continue;
                }
                // What the same call commits first is still in the checkout.
                let commit = match &update.incoming {
                    Incoming::Commits(commits) => commits.first().cloned(),
                    _ => self.project.snapshot(&self.project.folder)?,
                };
                let remote_tip =
                    history.tip(&branch.remote_ref(remote.as_deref().unwrap_or("origin")));
                pushed.extend(commit.map(|commit| Pushed { commit, remote_tip }));
            }
        }
        Ok(pushed)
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

/// How the checks failed, if they were last seen to on this commit's code.
fn failure_on<'a>(
    history: &GitHistory,
    runs: impl Iterator<Item = &'a LastRun>,
    commit: &CommitId,
) -> Result<Option<Message>> {
    for last in runs {
        if let Some(failure) = last.failure()
            && let Some(paths) = differences(history, last, commit)?
            && !paths.iter().any(|path| evidence::is_code(path))
        {
            return Ok(Some(say::when_last_run(failure)));
        }
    }
    Ok(None)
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
