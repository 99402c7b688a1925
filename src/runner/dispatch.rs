//! Carrying out the engine's orders, one after another, with a thread for each job.

use std::collections::BTreeSet;
use std::sync::atomic::Ordering;
use std::sync::mpsc::{self, Receiver, Sender};
use std::thread::{self, Scope};
use std::time::{Duration, Instant};

use super::job::{self, JobEnd};
use super::site::{self, Site};
use super::{News, Run, RunOutcome, Stopped, Tone, held, line, preflight, review};
use crate::disk::git::Git;
use crate::disk::output;
use crate::engine::{ClientStep, NextOrder, Order, RunEvent, WorkOrder, needs};
use crate::host::reply;
use crate::model::{Barrier, Gate, Message, SessionId, WorkflowId};
use crate::say;
use crate::workflow::TaskFiles;

const TICK: Duration = Duration::from_millis(500);

struct Dispatcher<'scope, 'run> {
    run: &'run Run<'run>,
    threads: &'scope Scope<'scope, 'run>,
    /// The worktrees of the jobs that are under way.
    busy: Vec<Option<u32>>,
    ends: (Sender<JobEnd>, Receiver<JobEnd>),
    has_made_sure: bool,
    has_reviewed_spec: bool,
    /// The tools that the last client was not permitted to use.
    refused_tools: BTreeSet<String>,
}

pub(super) fn drive<'run>(run: &'run Run<'run>, workflow: WorkflowId) -> RunOutcome {
    let outcome = thread::scope(|threads| {
        let mut dispatcher = Dispatcher {
            run,
            threads,
            busy: Vec::new(),
            ends: mpsc::channel(),
            has_made_sure: false,
            has_reviewed_spec: false,
            refused_tools: BTreeSet::new(),
        };
        let outcome = dispatcher.follow_orders();
        run.is_stopping.store(true, Ordering::Relaxed);
        outcome
    });
    if let Err(fault) = site::clear_away(run, workflow) {
        run.say(Tone::Warning, fault.into());
    }
    if run.read(|view| Ok(view.workflow().is_none())) == Ok(true) {
        return RunOutcome::Stopped(say::run_lost_workflow());
    }
    let last_word = outcome.and_then(|()| {
        let next_step = run
            .project()?
            .read(needs::changes, |view| Ok(view.next_for_person()?))?;
        Ok(say::run_finished(next_step))
    });
    match last_word {
        Ok(words) => {
            record_end(run, &words, None);
            RunOutcome::Finished(words)
        }
        Err(Stopped {
            words,
            is_on_record,
        }) => {
            record_end(run, &words, (!is_on_record).then(|| words.clone()));
            RunOutcome::Stopped(words)
        }
    }
}

fn lacks_review(run: &Run) -> Result<bool, Stopped> {
    Ok(run.read(|view| {
        let workflow = view.state.workflows.require()?;
        let context = view.context_of(workflow);
        let documents = context.documents()?;
        Ok(context.is_checked_out()?
            && workflow.documents.review.is_some()
            && documents.spec.is_some()
            && documents.review.is_none()
            && documents.fault.is_none())
    })?)
}

fn record_end(run: &Run, outcome: &Message, cause: Option<Message>) {
    if let Err(fault) = run.decide(&RunEvent::Ended {
        outcome: outcome.clone(),
        cause,
    }) {
        // A full disk also fails the hooks, so this may be the true cause.
        let fault = Message::from(fault);
        if fault != *outcome {
            run.say(Tone::Warning, fault.clone());
        }
        call_person(run, &fault);
    }
}

/// Through `notify.command`. The run goes on if that fails.
fn call_person(run: &Run, words: &Message) {
    let outcome = run
        .project()
        .and_then(|project| project.read(needs::nothing, |view| Ok(project.notify(view, words))));
    if let Ok(Err(fault)) = outcome {
        run.say(Tone::Warning, fault);
    }
}

impl Dispatcher<'_, '_> {
    /// Ends well once no task is open, and all have landed.
    fn follow_orders(&mut self) -> Result<(), Stopped> {
        let run = self.run;
        preflight::refuse_unfit_checkout(run)?;
        run.decide(&RunEvent::Started)?;
        let place = run.workflow()?.place;
        if place.is_on_base() {
            run.say(Tone::Warning, say::run_on_base(place.branch()));
        }
        loop {
            let in_the_way = if self.busy.is_empty() {
                line::land_waiting(run)?
            } else {
                None
            };
            let is_limited =
                Instant::now() < *held(&run.limited_until) || held(&run.budget).is_used_up();
            if !self.busy.is_empty() && is_limited {
                self.await_job()?;
                continue;
            }
            let next = NextOrder {
                session: SessionId::new(uuid::Uuid::new_v4()),
                workplace: run.options.workplace,
                jobs: run.options.jobs,
                busy: self.busy.clone(),
                keeps_going: run.options.keeps_going,
            };
            match (run.decide(&next)?, in_the_way) {
                (Order::CommitLeft(task), _) => self.commit_left(&task)?,
                (Order::Stash { task, title }, _) => self.stash(task, &title)?,
                (Order::Work(order), _) => self.begin(order)?,
                (Order::Busy, _) => self.await_job()?,
                (Order::Stop(words), in_the_way) => {
                    let words = words.then(self.hint_at_permissions());
                    return Err(Stopped::on_record(Message::lines(
                        [words].into_iter().chain(in_the_way),
                    )));
                }
                (_, Some(in_the_way)) => return Err(Stopped::by(in_the_way)),
                (Order::Await(Barrier::Gate(Gate::Review), _), _)
                    if !self.has_reviewed_spec && lacks_review(run)? =>
                {
                    self.has_reviewed_spec = true;
                    review::carry_out(run, false)?;
                }
                (Order::Finish, _) if run.options.reviews && review::is_due(run)? => {
                    review::carry_out(run, true)?;
                }
                (Order::Await(barrier, words), _) if run.options.waits => {
                    self.await_person(barrier, &words)?
                }
                (Order::Await(_, words), _) => {
                    return Err(Stopped::on_record(words.then(say::then_run_again())));
                }
                (Order::Finish, _) => return Ok(()),
            }
        }
    }

    fn begin(&mut self, order: WorkOrder) -> Result<(), Stopped> {
        let run = self.run;
        run.check_limits()?;
        if held(&run.budget).is_used_up() {
            return Err(Stopped::by(say::cost_reached()));
        }
        if !self.has_made_sure && order.task.is_some() {
            preflight::make_sure(run, &order)?;
            self.has_made_sure = true;
        }
        let share = held(&run.budget).reserve(run.options.jobs - self.busy.len());
        self.busy.push(order.worktree);
        let ends = self.ends.0.clone();
        self.threads.spawn(move || {
            let mut end = job::work(run, &order, share);
            held(&run.budget).settle(share, end.dollars);
            let gone = ClientStep::Gone {
                dollars: end.dollars,
                fault: end.fault.take(),
            };
            if let Err(fault) = run.report(&order, gone) {
                end.stopped.get_or_insert(fault.into());
            }
            run.tell(News::JobEnded(order.session));
            // The dispatcher no longer listens once the run is stopping.
            let _ = ends.send(end);
        });
        Ok(())
    }

    fn await_job(&mut self) -> Result<(), Stopped> {
        let Ok(end) = self.ends.1.recv() else {
            return Ok(());
        };
        self.busy.retain(|worktree| *worktree != end.worktree);
        self.refused_tools = end.refused_tools;
        match end.stopped {
            Some(stopped) => Err(stopped),
            // The next task would fare no better.
            None if end.changed_nothing && !self.refused_tools.is_empty() => Err(Stopped::by(
                say::task_changed_nothing().then(self.hint_at_permissions()),
            )),
            None => Ok(()),
        }
    }

    fn commit_left(&self, task: &TaskFiles) -> Result<(), Stopped> {
        let site = Site::in_place(self.run)?;
        let git = Git::at(site.top());
        let paths: Vec<_> = task
            .files
            .iter()
            .map(|path| format!(":(literal){path}"))
            .collect();
        let dirty: Vec<_> = git
            .status(&paths, false)?
            .iter()
            .map(|file| format!(":(literal){}", file.name()))
            .collect();
        if !paths.is_empty() && !dirty.is_empty() {
            for command in [
                vec!["add", "--all", "--"],
                vec![
                    "commit",
                    "--quiet",
                    "--only",
                    "--message",
                    &task.title,
                    "--",
                ],
            ] {
                let arguments = [command, dirty.iter().map(String::as_str).collect()].concat();
                git.write(&arguments, Some(self.run.lock.file()), None)
                    .map_err(|error| {
                        Stopped::by(say::commit_failed(&task.title, error.in_full()))
                    })?;
            }
        }
        Ok(self.run.decide(&RunEvent::LeftFilesSaved)?)
    }

    fn stash(&self, task: u32, title: &str) -> Result<(), Stopped> {
        if Site::in_place(self.run)?.stash(&format!("Put off: {title}"))? {
            self.run.say(Tone::Warning, say::was_stashed());
        }
        Ok(self.run.decide(&RunEvent::Released(task))?)
    }

    fn await_person(&self, barrier: Barrier, words: &Message) -> Result<(), Stopped> {
        let run = self.run;
        run.say(Tone::Warning, words.clone());
        output::signal_terminal(&reply::notification(&run.voice.say(words)));
        call_person(run, words);
        loop {
            let workflow = run.workflow()?;
            if !workflow.is_in_force() || workflow.hold.is_some() || workflow.due() != Some(barrier)
            {
                return Ok(());
            }
            run.check_limits()?;
            thread::sleep(TICK);
        }
    }

    fn hint_at_permissions(&self) -> Option<Message> {
        if self.refused_tools.is_empty() {
            return None;
        }
        Some(say::client_refused(Message::join(
            &self.refused_tools,
            ", ",
        )))
    }
}
