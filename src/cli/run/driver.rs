//! Carrying out the engine's orders, one after another.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::thread;
use std::time::{Duration, Instant};

use super::Run;
use super::client::Program;
use super::display::Display;
use super::interrupt::Interrupt;
use super::shift::Shift;
use crate::cli::styles::{GOOD, NOTABLE, STRONG};
use crate::cli::{Console, output};
use crate::disk::git::Repository;
use crate::disk::git::commit::Index;
use crate::engine::Input;
use crate::engine::run::{Next, Order, Progress};
use crate::host::{headless, reply};
use crate::model::{Actor, Barrier, Error, Message, Result};
use crate::project::{Depth, Moment, Project};
use crate::say::{self, Voice};
use crate::store::RunLock;
use crate::workflow::{Leftovers, Workflow};

/// Why a run ends with tasks open: what stopped it, and what to type.
pub struct Stopped {
    words: Message,
    /// The workflow shows the reason by itself, as a hold or a gate.
    is_on_record: bool,
}

impl Stopped {
    pub fn by(words: Message) -> Self {
        Self {
            words,
            is_on_record: false,
        }
    }
}

impl From<Error> for Stopped {
    fn from(error: Error) -> Self {
        Self::by(error.into())
    }
}

pub struct Runner<'a, 'b> {
    options: &'a Run,
    workflow: &'a str,
    cwd: PathBuf,
    program: Program,
    lock: RunLock,
    interrupt: Interrupt,
    deadline: Option<Instant>,
    dollars: f64,
    pub display: Display<'a, 'b>,
    pub voice: Voice,
    /// How long a client may say nothing.
    pub silence: Duration,
    pub faults_in_a_row: u32,
    /// The tools that the last client was not permitted to use.
    pub refused: BTreeSet<String>,
}

impl<'a, 'b> Runner<'a, 'b> {
    pub fn new(
        options: &'a Run,
        workflow: &'a str,
        moment: &Moment,
        program: Program,
        lock: RunLock,
        console: &'a mut Console<'b>,
        project: &Project,
    ) -> Self {
        let prefs = &moment.facts.prefs;
        let checks = if prefs.verify.commands.is_empty() {
            0
        } else {
            prefs.verify.timeout_seconds
        };
        Self {
            options,
            workflow,
            cwd: project.cwd.clone(),
            program,
            lock,
            interrupt: Interrupt::watch(project.voice),
            deadline: options
                .max_time
                .and_then(|span| Instant::now().checked_add(span)),
            dollars: 0.0,
            display: Display::new(console, project.voice),
            voice: project.voice,
            silence: Duration::from_secs(prefs.execution.max_silence_seconds + checks),
            faults_in_a_row: 0,
            refused: BTreeSet::new(),
        }
    }

    /// Returns the run's last word, as an error if tasks are left open.
    pub fn drive(mut self) -> Result<Message, Message> {
        let (outcome, cause) = match self.follow_orders() {
            Ok(words) => (Ok(words), None),
            Err(_)
                if self
                    .glance()
                    .is_ok_and(|moment| moment.state.workflows.get(self.workflow).is_none()) =>
            {
                return Err(say::run_lost_workflow());
            }
            Err(Stopped {
                words,
                is_on_record,
            }) => (Err(words.clone()), (!is_on_record).then_some(words)),
        };
        let words = outcome.clone().unwrap_or_else(|words| words);
        if let Err(fault) = self.decide(&Progress::Ended {
            outcome: words.clone(),
            cause,
        }) {
            // A full disk also fails the hooks, so this may be the true cause.
            let fault = Message::from(fault);
            if fault != words {
                self.display.line(NOTABLE, &fault);
            }
            let _ = self.call_person(fault);
        }
        outcome
    }

    fn follow_orders(&mut self) -> Result<Message, Stopped> {
        self.decide(&Progress::Started)?;
        if let Some(workflow) = self
            .glance()?
            .view()
            .workflow()
            .filter(|workflow| workflow.place.is_on_base())
        {
            self.display
                .line(NOTABLE, &say::run_on_base(workflow.place.branch()));
        }
        loop {
            let session = uuid::Uuid::new_v4().to_string();
            let (commits, keeps_going) = (!self.options.no_commit, self.options.keep_going);
            match self.decide(&Next {
                session: session.clone(),
                commits,
                keeps_going,
            })? {
                Order::Tidy(leftovers) => self.tidy(&leftovers)?,
                Order::Work(prompt) => self.work(&session, &prompt)?,
                Order::Await(barrier, words) if self.options.wait => {
                    self.await_person(barrier, words)?
                }
                Order::Await(_, words) => {
                    return Err(Stopped {
                        words: words.then(say::then_run_again()),
                        is_on_record: true,
                    });
                }
                Order::Stop(words) => {
                    return Err(Stopped {
                        words: words.then(self.hint_at_permissions()),
                        is_on_record: true,
                    });
                }
                Order::Finish => {
                    return Ok(say::run_finished(
                        self.open(Depth::Thorough)?.peek()?.view().next_for_person(),
                    ));
                }
            }
        }
    }

    /// A new one for each step, so that nothing that it remembers grows or goes stale.
    fn open(&self, depth: Depth) -> Result<Project> {
        let mut project = Project::find(Some(&self.cwd), Actor::TERMINAL)?;
        project.pinned_workflow = Some(self.workflow.to_owned());
        project.depth = depth;
        Ok(project)
    }

    pub fn glance(&self) -> Result<Moment> {
        self.open(Depth::Glance)?.peek()
    }

    fn decide<I: Input>(&mut self, input: &I) -> Result<I::Verdict> {
        let mut project = self.open(Depth::Thorough)?;
        let verdict = project.decide(input);
        self.display.lines(project.messages.notices);
        verdict
    }

    /// The project's folder in the checkout that has the work.
    fn folder(&self) -> Result<PathBuf> {
        Ok(self
            .open(Depth::Thorough)?
            .peek()?
            .view()
            .situation()
            .evidence
            .folder
            .clone())
    }

    pub fn check_limits(&self) -> Result<(), Stopped> {
        if self.interrupt.has_come() {
            Err(Stopped::by(say::run_interrupted()))
        } else if self
            .deadline
            .is_some_and(|deadline| Instant::now() >= deadline)
        {
            Err(Stopped::by(say::time_reached()))
        } else {
            Ok(())
        }
    }

    pub fn show_position(&self, workflow: &Workflow, more_dollars: f64) {
        let progress = &workflow.progress;
        let task = progress.done.saturating_add(1).min(progress.total);
        self.display.position(
            task,
            progress.total,
            workflow.budget.attempt,
            self.dollars + more_dollars,
        );
    }

    fn work(&mut self, session: &str, prompt: &Message) -> Result<(), Stopped> {
        self.check_limits()?;
        let dollars_left = self.options.max_cost.map(|most| most - self.dollars);
        if dollars_left.is_some_and(|left| left <= 0.0) {
            return Err(Stopped::by(say::cost_reached()));
        }
        if let Some(workflow) = self.glance()?.view().workflow() {
            let progress = &workflow.progress;
            let what = if progress.has_task() {
                say::beginning(progress.describe(progress.done))
            } else {
                say::listing_tasks()
            };
            self.display.line(STRONG, &what);
            self.display.doing(&progress.title(progress.done).into());
            self.show_position(workflow, 0.0);
        }
        self.refused.clear();
        let client = self.program.start(
            &headless::arguments(session, dollars_left),
            &self.folder()?,
            self.lock.share(),
        );
        let client =
            client.map_err(|error| Stopped::by(say::client_does_not_start(error.to_string())))?;
        let mut shift = Shift::new(self, client, session);
        let ending = shift.work(prompt);
        let dollars = shift.end();
        self.dollars += dollars;
        self.decide(&Progress::ClientEnded {
            dollars,
            fault: ending.as_ref().ok().cloned().flatten(),
        })?;
        if self
            .glance()?
            .view()
            .workflow()
            .is_some_and(has_task_left_uncommitted)
        {
            self.display.line(GOOD, &say::done_and_left_uncommitted());
        }
        ending.map(drop)
    }

    fn tidy(
        &mut self,
        Leftovers {
            title,
            files,
            is_done,
        }: &Leftovers,
    ) -> Result<(), Stopped> {
        let folder = self.folder()?;
        let top =
            Repository::around(&folder).map_or(folder, |repository| repository.top().to_owned());
        let index = Index {
            top: &top,
            run_lock: self.lock.share(),
        };
        if *is_done {
            match index
                .commit(files, title)
                .map_err(|said| Stopped::by(say::commit_failed(title, said)))?
            {
                Some(id) => self.display.line(GOOD, &say::done_and_committed(id)),
                None if self.refused.is_empty() => {
                    self.display.line(GOOD, &say::done_with_nothing_to_commit())
                }
                // The next task would fare no better.
                None => {
                    self.decide(&Progress::Tidied)?;
                    return Err(Stopped::by(
                        say::done_with_nothing_to_commit().then(self.hint_at_permissions()),
                    ));
                }
            }
        } else {
            let stashed = index.set_aside(files, &format!("Put off: {title}"));
            if stashed.map_err(|said| Stopped::by(say::stash_failed(title, said)))? {
                self.display.line(NOTABLE, &say::was_stashed());
            }
        }
        Ok(self.decide(&Progress::Tidied)?)
    }

    fn await_person(&mut self, barrier: Barrier, words: Message) -> Result<(), Stopped> {
        self.decide(&Progress::Waiting)?;
        self.display.line(NOTABLE, &words);
        self.display.doing(&words);
        output::signal_terminal(&reply::notification(&self.voice.say(&words)));
        self.call_person(words)?;
        while self
            .glance()?
            .state
            .in_force()
            .is_some_and(|workflow| workflow.hold.is_none() && workflow.due() == Some(barrier))
        {
            self.check_limits()?;
            thread::sleep(Duration::from_millis(500));
        }
        Ok(self.decide(&Progress::Answered)?)
    }

    /// Through `notify.command`.
    fn call_person(&self, words: Message) -> Result<()> {
        let mut project = self.open(Depth::Glance)?;
        let moment = project.peek()?;
        project.alert(&moment, words);
        Ok(())
    }

    fn hint_at_permissions(&self) -> Option<Message> {
        (!self.refused.is_empty()).then(|| say::client_refused(Message::join(&self.refused, ", ")))
    }
}

/// Whether the last client has finished its task, and no commit is to follow.
fn has_task_left_uncommitted(workflow: &Workflow) -> bool {
    let task = workflow.owner.lease().and_then(|lease| lease.task);
    let is_done = task.is_some_and(|task| {
        task < workflow.progress.done && !workflow.progress.deferred.contains(&task)
    });
    is_done && workflow.uncommitted.leftovers.is_none()
}
