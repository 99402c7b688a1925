//! Making sure, before any work, that the checks and git will work where the tasks are done.

use std::fs;
use std::sync::atomic::Ordering;
use std::time::{Duration, Instant};

use super::site::{Site, suggested_setup};
use super::{Run, Stopped, line};
use crate::disk::files;
use crate::disk::git::{Git, GitError};
use crate::engine::{RunEvent, WorkOrder, Workplace};
use crate::guard::is_generated;
use crate::model::{CommitId, Message, ours, text};
use crate::workflow::Checks;
use crate::{evidence, say};

/// Signing takes longer only if it waits for someone.
const SIGNING_PATIENCE: Duration = Duration::from_secs(10);

/// A project with more files than this is not broken on purpose to see whether its tests notice.
const MAX_BROKEN: usize = 5000;

/// With less source than this, tests that use none of it are no sign of a fault.
const MIN_SOURCE_BYTES: u64 = 2000;

/// Work in the person's checkout must not be mixed with their own.
pub(super) fn refuse_unfit_checkout(run: &Run) -> Result<(), Stopped> {
    if run.options.workplace == Workplace::Worktrees {
        return Ok(());
    }
    let workflow = run.workflow()?;
    if !run.checkout()?.1 {
        return Err(Stopped::by(say::run_needs_checkout(
            workflow.place.branch(),
        )));
    }
    let is_resumed = workflow
        .run
        .assignments
        .iter()
        .any(|assignment| assignment.worktree.is_none())
        || workflow.uncommitted.left_to_runner.is_some()
        || (workflow.run.has_left_work && run.options.workplace == Workplace::Uncommitted);
    let changed = Site::in_place(run)?.changed_files()?;
    if !is_resumed && !changed.is_empty() && workflow.has_open_tasks() {
        return Err(Stopped::by(say::checkout_is_not_clean(text::some_names(
            &changed,
        ))));
    }
    Ok(())
}

/// `first` is the order for the first job.
pub(super) fn make_sure<'a>(run: &'a Run<'a>, first: &WorkOrder) -> Result<(), Stopped> {
    let number = first.worktree.map(|number| {
        if first.is_resumed {
            line::SPARE
        } else {
            number
        }
    });
    let site = Site::open(run, number, false)?;
    let base = site.git().commit_of("HEAD").ok().flatten();
    if base.is_some() && run.options.workplace != Workplace::Uncommitted {
        can_commit(run, &site)?;
    }
    let checks = site.run_checks(base.as_ref())?;
    match checks.failure() {
        Some(failed)
            if failed.could_not_start()
                || (site.worktree.is_some() && passes_in_checkout(run)?) =>
        {
            return Err(Stopped::by(say::checks_fail_in_worktree(
                &failed.command,
                failed.explanation(),
                advice(run)?,
            )));
        }
        Some(_) => {}
        None => {
            run.has_passed.store(true, Ordering::Relaxed);
            if let Some(base) = &base
                && tests_another_tree(&site, base, &checks)?
            {
                return Err(Stopped::by(say::checks_test_another_tree()));
            }
        }
    }
    Ok(run.decide(&RunEvent::Tried(checks))?)
}

/// Makes a commit that no branch has, as git would make a task's.
fn can_commit(run: &Run, site: &Site) -> Result<(), Stopped> {
    let git = site.git().with_deadline(Instant::now() + SIGNING_PATIENCE);
    let mut trial = vec!["commit-tree", "HEAD^{tree}", "-m", "A trial"];
    if git
        .ask(&["config", "--type=bool", "commit.gpgsign"])?
        .as_deref()
        == Some("true")
    {
        trial.push("--gpg-sign");
    }
    match git.write(&trial, Some(run.lock.file()), None) {
        Ok(()) => Ok(()),
        Err(GitError::TimedOut) => Err(Stopped::by(say::signing_waits())),
        Err(error) => Err(Stopped::by(say::cannot_commit(error.in_full()))),
    }
}

fn passes_in_checkout(run: &Run) -> Result<bool, Stopped> {
    let (folder, is_checked_out) = run.checkout()?;
    Ok(is_checked_out
        && run
            .project()?
            .run_checks(&run.prefs()?, &folder)?
            .failure()
            .is_none())
}

/// What a worktree probably lacks.
fn advice(run: &Run) -> Result<Message, Stopped> {
    let (folder, _) = run.checkout()?;
    let documents = run
        .workflow()?
        .documents
        .in_git(run.project()?.tree.prefix());
    let mut lacking = Vec::new();
    for file in Git::at(&folder).status(&[], true).unwrap_or_default() {
        let name = file.name();
        if !is_generated(&name, false)
            && !documents.contains(&name)
            && !ours::is_working_path(&name)
            && !ours::is_in_interview_folder(&name)
        {
            lacking.push(name);
        }
    }
    let lacking = (!lacking.is_empty()).then(|| say::worktree_lacks(text::some_names(&lacking)));
    Ok(Message::from(lacking).then(say::set_up_worktrees(
        suggested_setup(&folder).unwrap_or("COMMAND"),
    )))
}

/// Breaks the worktree's source. Tests that pass even so load it from the person's checkout.
fn tests_another_tree(site: &Site, base: &CommitId, checks: &Checks) -> Result<bool, Stopped> {
    let passes = |checks: &Checks| checks.results().tally().map_or(0, |tally| tally.passed);
    let Some(worktree) = site.worktree.as_ref().filter(|_| passes(checks) > 0) else {
        return Ok(false);
    };
    let tracked = site.git().run(&["ls-files", "-z"])?;
    let mut source = Vec::new();
    let mut bytes = 0;
    // A script may be the check itself.
    for name in tracked.split('\0').filter(|name| {
        evidence::is_code(name) && !evidence::is_test_file(name) && !name.ends_with(".sh")
    }) {
        let path = site.top().join(name);
        if let Some(file) = fs::symlink_metadata(&path)
            .ok()
            .filter(fs::Metadata::is_file)
        {
            bytes += file.len();
            source.push(path);
        }
    }
    if bytes < MIN_SOURCE_BYTES || source.len() > MAX_BROKEN {
        return Ok(false);
    }
    worktree.set_aside()?;
    for path in &source {
        fs::write(path, evidence::NONSENSE).map_err(files::fault(path))?;
    }
    let broken = site.run_checks(Some(base));
    worktree.recover()?;
    Ok(passes(&broken?) >= passes(checks))
}
