//! From "TASK_COMPLETE" to a verified commit on the branch.

use std::sync::atomic::Ordering;

use super::site::Site;
use super::{Run, Stopped, Tone, held, line, obstacles};
use crate::disk::copy::worktree::Rebased;
use crate::disk::git::{Repository, contents};
use crate::engine::{ClientStep, Next, WorkOrder, Workplace};
use crate::evidence::{self, VerifyCommands, Weakening};
use crate::model::{CommitId, Message, Result, redact, text};
use crate::project::change::ChangeReader;
use crate::say;
use crate::workflow::flags::Flag;
use crate::workflow::{Change, Checks, History, Span};

pub(super) enum Delivered {
    Done {
        changed_nothing: bool,
    },
    /// The agent is to hear this, which costs no attempt.
    Questioned(Message),
    /// The agent is to mend this.
    Hindered(Message),
    /// The task has been paused or put off meanwhile.
    NoLongerWanted,
}

pub(super) struct Delivery<'a> {
    run: &'a Run<'a>,
    order: &'a WorkOrder,
    site: Site<'a>,
    /// The last commit when a job in the person's checkout began.
    start: Option<CommitId>,
    /// What the task had weakened when the checks first failed.
    weakened_at_failure: Option<Vec<Weakening>>,
    /// Each kind of question is put once.
    was_asked_of_weakening: bool,
    was_asked_of_ignored: bool,
}

impl<'a> Delivery<'a> {
    pub fn new(run: &'a Run<'a>, order: &'a WorkOrder, site: Site<'a>) -> Self {
        Self {
            run,
            order,
            start: site.git().commit_of("HEAD").ok().flatten(),
            site,
            weakened_at_failure: None,
            was_asked_of_weakening: false,
            was_asked_of_ignored: false,
        }
    }

    pub fn site(&self) -> &Site<'a> {
        &self.site
    }

    /// `words` are the agent's last.
    pub fn attempt(&mut self, words: &str) -> Result<Delivered, Stopped> {
        let account = account_in(words);
        let base = self
            .site
            .worktree
            .as_ref()
            .map_or(self.start.clone(), |worktree| worktree.base());
        let outcome = match base {
            None if self.site.worktree.is_some() => Err(Stopped::by(say::worktree_is_gone())),
            Some(base) if self.run.options.workplace != Workplace::Uncommitted => {
                self.commit_and_land(base, account)
            }
            _ => self.leave_uncommitted(account),
        };
        if !matches!(outcome, Ok(Delivered::Done { .. }) | Err(_)) {
            self.site.borrow_documents()?;
        }
        outcome
    }

    fn leave_uncommitted(&self, account: String) -> Result<Delivered, Stopped> {
        let checks = self.site.run_checks(self.start.as_ref())?;
        if let Some(hindered) = self.note(&checks)? {
            return Ok(hindered);
        }
        if !self.finish(None, account, None)? {
            return Ok(Delivered::NoLongerWanted);
        }
        self.run.say(
            Tone::Good,
            say::done_and_left_uncommitted(&self.order.description),
        );
        Ok(Delivered::Done {
            changed_nothing: false,
        })
    }

    fn commit_and_land(
        &mut self,
        mut base: CommitId,
        account: String,
    ) -> Result<Delivered, Stopped> {
        let run = self.run;
        if self.site.worktree.is_none() && !run.checkout()?.1 {
            return Err(Stopped::by(say::run_needs_checkout(
                run.workflow()?.place.branch(),
            )));
        }
        let is_own_commit = match self.commit(&base, &account)? {
            Ok(is_own_commit) => is_own_commit,
            Err(objection) => return Ok(objection),
        };
        // The checks first run beside those of other jobs. If one of these lands meanwhile, they
        // run again while no other can.
        let mut alone = None;
        loop {
            if self.site.worktree.is_some() {
                base = line::tip(run)?;
                if let Rebased::WithConflicts(files) = self.site.catch_up(&base)? {
                    return Ok(Delivered::Hindered(say::agent::conflicts_with_landed(
                        text::some_names(&files),
                    )));
                }
            }
            if let Some(objection) = self.verify(&base)? {
                // The line has only commits that passed, so the mended work gets a new one.
                if is_own_commit && self.head()? != base {
                    self.site.write(&["reset", "--quiet", "HEAD~"])?;
                }
                return Ok(objection);
            }
            let guard = alone.take().unwrap_or_else(|| held(&run.line));
            if self.site.worktree.is_none() || line::tip(run)? == base {
                return self.land(&base, account);
            }
            alone = Some(guard);
        }
    }

    fn head(&self) -> Result<CommitId> {
        Ok(CommitId::new(self.site.git().line(&["rev-parse", "HEAD"])?))
    }

    /// Says whether it made an ordinary commit. The inner error is why it could make none.
    fn commit(
        &mut self,
        base: &CommitId,
        account: &str,
    ) -> Result<Result<bool, Delivered>, Stopped> {
        let site = &self.site;
        let unfinished =
            Repository::around(site.top()).and_then(|found| found.unfinished_command());
        // A merge is finished by the commit itself.
        if let Some(command) = unfinished.filter(|command| *command != "merge") {
            return Ok(Err(Delivered::Hindered(say::agent::finish_git_command(
                command,
            ))));
        }
        let ignored = self.run.project()?.ignored_source(site.top())?;
        if !ignored.is_empty() && !std::mem::replace(&mut self.was_asked_of_ignored, true) {
            return Ok(Err(Delivered::Questioned(say::agent::source_is_ignored(
                text::some_names(&ignored),
            ))));
        }

        // After a replan the client has another task than it began with.
        let workflow = self.run.workflow()?;
        let task = workflow
            .owner
            .client(&self.order.session)
            .and_then(|client| workflow.progress.open_index(client.task?));
        let Some(task) = task else {
            return Ok(Err(Delivered::NoLongerWanted));
        };
        let subject = workflow.progress.title(task).replace("[P] ", "");
        let message = format!("{subject}\n\n{account}");
        let mut obstacle = Message::default();
        // A git hook that reformats the files fails the first time, and passes the second.
        for _ in 0..2 {
            let tree = site.stage(base)?;
            if let Some(found) = obstacles::in_work(&site.git(), base, &tree)? {
                obstacle = found;
                break;
            }
            if unfinished.is_none() && tree == site.git().line(&["rev-parse", "HEAD^{tree}"])? {
                return Ok(Ok(false));
            }
            // An agent that has committed everything has taken in what is no part of its task.
            let is_amended =
                unfinished.is_none() && self.head()? != *base && site.changed_files()?.is_empty();
            match site.commit((!is_amended).then_some(&message))? {
                Ok(()) => return Ok(Ok(unfinished.is_none() && !is_amended)),
                Err(error) => obstacle = say::agent::commit_refused(error.in_full()),
            }
        }
        if unfinished.is_none() {
            site.write(&["reset", "--quiet"])?;
        }
        Ok(Err(Delivered::Hindered(obstacle)))
    }

    /// Runs the checks on the committed work. Returns what the agent is to hear, if anything.
    fn verify(&mut self, base: &CommitId) -> Result<Option<Delivered>, Stopped> {
        let mut checks = self.site.run_checks(Some(base))?;
        if checks.runs.is_empty() {
            return Ok(None);
        }
        let head = self.head()?;
        let files = contents::changed_files(&self.site.git(), base, &head)?;
        let source = files
            .iter()
            .filter(|file| !evidence::is_test_file(&file.path));
        checks.content.source =
            text::digest(String::from_iter(source.map(|file| file.new_blob.as_str())) + base);

        if checks.failure().is_some() {
            self.refuse_others_fault(base)?;
            if self.weakened_at_failure.is_none() {
                self.weakened_at_failure = Some(self.weakenings(base, &head)?);
            }
        }
        if let Some(hindered) = self.note(&checks)? {
            return Ok(Some(hindered));
        }
        if let Some(earlier) = &self.weakened_at_failure
            && !self.was_asked_of_weakening
        {
            let mut since = self.weakenings(base, &head)?;
            since.retain(|found| !earlier.contains(found));
            if !since.is_empty() {
                self.was_asked_of_weakening = true;
                let lines = since.iter().map(|found| Flag::from(found).line());
                return Ok(Some(Delivered::Questioned(say::agent::undo_or_explain(
                    say::some_of(lines, 20),
                ))));
            }
        }
        Ok(None)
    }

    /// Logs the run, and says how it failed if it did.
    fn note(&self, checks: &Checks) -> Result<Option<Delivered>> {
        if checks.runs.is_empty() {
            return Ok(None);
        }
        if self
            .run
            .report(self.order, ClientStep::Checked(checks.clone()))?
            == Next::End
        {
            return Ok(Some(Delivered::NoLongerWanted));
        }
        let failure = checks.failure();
        Ok(failure.map(|failed| {
            Delivered::Hindered(say::agent::task_fails_check(
                &failed.command,
                failed.explanation(),
            ))
        }))
    }

    /// Stops the run if the checks have begun to fail without the task's change too.
    fn refuse_others_fault(&self, base: &CommitId) -> Result<(), Stopped> {
        let Some(worktree) = self
            .site
            .worktree
            .as_ref()
            .filter(|_| self.run.has_passed.load(Ordering::Relaxed))
        else {
            return Ok(());
        };
        let without_it = worktree.with_checked_out(base, || self.site.run_checks(Some(base)))??;
        match without_it.failure() {
            Some(failed) => Err(Stopped::by(say::checks_fail_anyway(
                &failed.command,
                failed.explanation(),
            ))),
            None => Ok(()),
        }
    }

    fn weakenings(&self, base: &CommitId, head: &CommitId) -> Result<Vec<Weakening>> {
        let project = self.run.project()?;
        let Some(history) = project.tree.history() else {
            return Ok(Vec::new());
        };
        let span = Span {
            from: Some(base.clone()),
            to: Some(head.clone()),
        };
        let change = Change {
            diff: history.diff(&span)?,
            span,
        };
        let commands = self.run.prefs()?.verify.commands;
        let verification = VerifyCommands {
            commands: &commands,
            prefix: project.tree.prefix(),
        };
        Ok(ChangeReader::new(&history, &change, verification)?
            .summary()?
            .weakenings)
    }

    /// No other job may be landing.
    fn land(&self, base: &CommitId, account: String) -> Result<Delivered, Stopped> {
        let head = self.head()?;
        let files = self.site.git().committed_since(base)?;
        let waiting = match self.site.worktree {
            Some(_) => line::extended(self.run, base, &head)?,
            None => None,
        };
        let changed_nothing = files.is_empty();
        if !self.finish(Some(files), account, waiting)? {
            return Ok(Delivered::NoLongerWanted);
        }
        self.run.has_passed.store(true, Ordering::Relaxed);
        let task = &self.order.description;
        match line::land(self.run)? {
            Some(_) => self
                .run
                .say(Tone::Warning, say::done_and_waiting(task, head.short())),
            None if changed_nothing => self
                .run
                .say(Tone::Good, say::done_with_nothing_to_commit(task)),
            None => self
                .run
                .say(Tone::Good, say::done_and_committed(task, head.short())),
        }
        Ok(Delivered::Done { changed_nothing })
    }

    /// False if the task is no longer open.
    fn finish(
        &self,
        files: Option<Vec<String>>,
        account: String,
        waiting: Option<Span>,
    ) -> Result<bool> {
        let finished = ClientStep::Finished {
            files,
            account,
            waiting,
        };
        Ok(self.run.report(self.order, finished)? == Next::Done)
    }
}

/// The agent's closing words, without the signal.
fn account_in(words: &str) -> String {
    let account = words
        .replace("**TASK_COMPLETE**", "")
        .replace("TASK_COMPLETE", "");
    text::clip(
        redact::secrets(&text::printable(text::head(&account, 8000))).trim(),
        4000,
    )
}
