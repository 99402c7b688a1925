//! Checking what a call would push to a protected branch, where there is no workflow.

use std::collections::BTreeSet;
use std::rc::Rc;

use super::Fetcher;
use super::everyday::differences;
use crate::disk::git::{Git, GitHistory, snapshot};
use crate::disk::simulation;
use crate::engine::landing::Protection;
use crate::engine::{EditsChecked, Facts, LastRun, PushInspected, SinceLast};
use crate::model::ref_update::{BranchCommand, Destination, Incoming};
use crate::model::{CommitId, Message, Result, text};
use crate::workflow::flags::Flag;
use crate::workflow::{History, Span};
use crate::{evidence, say};

/// The host gives the hook before a call ten minutes.
const MAX_SECONDS: u64 = 540;

/// What a push would put on a protected branch.
struct Pushed {
    /// None if only running the call would tell.
    commit: Option<CommitId>,
    remote_tip: Option<CommitId>,
    /// The push is made in the actor's own checkout.
    is_from_here: bool,
}

impl Fetcher<'_> {
    /// `has_edits` says that the same call changes source.
    pub(super) fn inspect_push(
        &self,
        pushes: &[BranchCommand],
        has_edits: bool,
        facts: &Facts,
    ) -> Result<PushInspected> {
        let mut found = PushInspected::default();
        let Some(history) = &self.history else {
            return Ok(found);
        };
        let all = self.pushed_to_protected(history, pushes, has_edits, facts)?;
        let verify = &facts.prefs.verify;
        let may_run = verify.at_stop && !verify.commands.is_empty();
        if may_run && all.iter().any(|pushed| pushed.commit.is_none()) {
            found.is_unforeseeable = true;
            return Ok(found);
        }

        let mut runs: Vec<_> = self.state.last_runs.values().cloned().collect();
        runs.retain(|run| run.holds_for(&verify.commands));
        for pushed in &all {
            let Some(commit) = &pushed.commit else {
                continue;
            };
            let mut run = self.run_on(history, &runs, commit)?;
            if run.is_none() && may_run {
                let seconds = MAX_SECONDS / all.len() as u64;
                let mut checked = self.check_commit(history, commit, seconds, facts)?;
                let last = self.state.last_runs.get(&facts.here.folder);
                let new = run.insert(last.cloned().unwrap_or_default());
                let content = checked.content.as_ref().unwrap_or(commit);
                checked.since_last = self.since_last_at_push(history, new, content, facts)?;
                new.update(
                    &checked,
                    &verify.commands,
                    &self.state.sessions.current.notes,
                );
                runs.push(new.clone());
                found.checked = Some(checked);
            }
            if let Some(mut run) = run {
                if let Some(paths) = differences(history, pushed.remote_tip.as_ref(), commit)? {
                    run.forget_drop_outside(&paths);
                }
                found.faults.extend(run.objection());
                if run.failed_command().is_some() && pushed.is_from_here {
                    found.faults.extend(self.unlike_checkout(history, commit)?);
                }
            }

            if let Some(tip) = &pushed.remote_tip
                && let Some(fork) = history.merge_base(tip, commit)?
            {
                let compared = self.compare(history, Some(&fork), commit, facts)?;
                for weakening in compared.weakened_tests() {
                    found.faults.push(Flag::from(weakening).line());
                }
            }
            if !found.faults.is_empty() {
                let span = Span {
                    from: pushed.remote_tip.clone(),
                    to: Some(commit.clone()),
                };
                found.faulty_work += &history.diff(&span)?.digest();
            }
        }
        Ok(found)
    }

    fn since_last_at_push(
        &self,
        history: &GitHistory,
        last: &LastRun,
        now: &CommitId,
        facts: &Facts,
    ) -> Result<SinceLast> {
        let Some(paths) = differences(history, last.content.as_ref(), now)? else {
            return Ok(SinceLast::default());
        };
        let turn = match &self.state.sessions.current.notes.edits {
            Some(edits) => Some(self.compare(history, edits.start.as_ref(), now, facts)?),
            None => None,
        };
        self.since_last(history, last, &paths, turn.as_ref(), facts)
    }

    /// Why checks that pass in the checkout may fail on the commit.
    fn unlike_checkout(&self, history: &GitHistory, commit: &CommitId) -> Result<Option<Message>> {
        let now = self.project.snapshot(&self.project.folder)?;
        if self.is_alike(history, now.as_ref(), commit)? {
            return Ok(None);
        }
        let paths = differences(history, now.as_ref(), commit)?;
        Ok(paths.map(|paths| say::commit_is_unlike_checkout(text::some_names(&paths))))
    }

    fn pushed_to_protected(
        &self,
        history: &GitHistory,
        pushes: &[BranchCommand],
        has_edits: bool,
        facts: &Facts,
    ) -> Result<Vec<Pushed>> {
        let default_branch = history.default_branch();
        let protection = Protection::new(default_branch.as_ref(), &facts.prefs);
        let mut pushed = Vec::new();
        for push in pushes {
            let folder = push.step.folder.as_ref();
            let checkout = folder.map(|folder| self.project.tree.checkout(folder));
            let is_from_here = checkout.is_some_and(|other| other.folder == facts.here.folder);
            for update in simulation::resolve(push, &self.project.folder)? {
                let (remote, branch) = match (&update.to, &facts.here.branch) {
                    (Destination::Remote { remote, branch }, _) => (remote.as_deref(), branch),
                    // A computed name is most often that of the branch checked out.
                    (Destination::Unknown, Some(branch)) => (None, branch),
                    _ => continue,
                };
                if !protection.always_covers(branch) {
                    continue;
                }
                let commit = match &update.incoming {
                    Incoming::Commits(commits) => commits.first().cloned(),
                    _ if has_edits => None,
                    _ => commit_to_come(push),
                };
                let remote_tip = history.tip(&branch.remote_ref(remote.unwrap_or("origin")));
                pushed.push(Pushed {
                    commit,
                    remote_tip,
                    is_from_here,
                });
            }
        }
        Ok(pushed)
    }

    /// The one of the runs that was made on this commit's content.
    fn run_on(
        &self,
        history: &GitHistory,
        runs: &[LastRun],
        commit: &CommitId,
    ) -> Result<Option<LastRun>> {
        for run in runs {
            if self.is_alike(history, run.content.as_ref(), commit)? {
                return Ok(Some(run.clone()));
            }
        }
        Ok(None)
    }

    /// Runs the checks in the checkout if that has the commit's content, and else in a copy.
    fn check_commit(
        &self,
        history: &GitHistory,
        commit: &CommitId,
        seconds: u64,
        facts: &Facts,
    ) -> Result<EditsChecked> {
        let project = self.project;
        let mut prefs = facts.prefs.clone();
        prefs.verify.timeout_seconds = prefs.verify.timeout_seconds.min(seconds);
        let now = project.snapshot(&project.folder)?;
        let (checks, content) = if self.is_alike(history, now.as_ref(), commit)? {
            let checks = project.run_checks(&prefs, &project.folder)?;
            (checks, project.snapshot(&project.folder)?)
        } else {
            (project.run_checks_on(commit, &prefs)?, Some(commit.clone()))
        };
        Ok(EditsChecked {
            content,
            head: self.head(&facts.here.folder),
            checks: Some(Rc::new(checks)),
            ..EditsChecked::default()
        })
    }

    /// Whether they differ only in prose, and in what lies about untracked beside the project:
    /// a log at its top, or a tool's settings.
    fn is_alike(
        &self,
        history: &GitHistory,
        content: Option<&CommitId>,
        commit: &CommitId,
    ) -> Result<bool> {
        let Some(paths) = differences(history, content, commit)? else {
            return Ok(false);
        };
        let is_beside = |path: &String| {
            !evidence::is_code(path) && (path.starts_with('.') || !path.contains('/'))
        };
        if !paths.iter().all(is_beside) {
            return Ok(false);
        }
        let mut untracked = BTreeSet::new();
        if !paths.is_empty()
            && let Some(repository) = self.project.tree.repository_at(&self.project.folder)
        {
            let files = Git::at(repository.top()).dirty_files()?;
            untracked.extend(
                files
                    .iter()
                    .filter(|file| !file.is_tracked())
                    .map(|file| file.name()),
            );
        }
        Ok(paths.iter().all(|path| untracked.contains(path)))
    }
}

/// What the call will have committed when it comes to the push, if that can be told.
fn commit_to_come(push: &BranchCommand) -> Option<CommitId> {
    if !push.follows_only_commits() {
        return None;
    }
    let git = Git::at(push.step.folder.as_ref()?);
    snapshot::of_next_commit(&git, push.staged.as_ref()?).ok()?
}
