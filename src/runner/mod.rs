//! The runner: it carries out the engine's orders, one after another, with a fresh client for each
//! task. The hooks enforce in those clients as they do anywhere.

mod client;
mod client_session;
mod interrupt;

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::thread;
use std::time::{Duration, Instant};

use client::Program;
use client_session::{ClientOutcome, ClientSession};
use interrupt::Interrupt;

use crate::disk::git::commit::Index;
use crate::disk::git::{Git, GitError, Repository};
use crate::disk::output;
use crate::engine::run::{NextOrder, Order, RunEvent};
use crate::engine::{Caller, Input, Target, View, needs};
use crate::host::{headless, reply};
use crate::model::{Actor, Barrier, Decided, Error, Message, Result, SessionId};
use crate::project::{Invocation, Project};
use crate::say::{self, Voice};
use crate::store::RunLock;
use crate::workflow::{TaskFiles, Workflow};

pub struct Options {
    /// In dollars.
    pub max_cost: Option<f64>,
    pub max_time: Option<Duration>,
    /// A task that is blocked or has failed is put off.
    pub keeps_going: bool,
    /// The run stays at a barrier until it is approved.
    pub waits: bool,
    pub commits: bool,
    pub client: Option<PathBuf>,
    pub client_arguments: Vec<String>,
}

/// Where a run shows how it is going.
pub trait Display {
    /// Something that has happened.
    fn line(&mut self, tone: Tone, message: &Message);

    /// What is going on now.
    fn doing(&mut self, what: &Message);

    /// How far the run has come.
    fn position(&mut self, position: &Message);
}

#[derive(Clone, Copy, Debug)]
pub enum Tone {
    Plain,
    Heading,
    Good,
    Warning,
}

/// How a run has ended, with its last word.
pub enum RunOutcome {
    /// No task is open.
    Finished(Message),
    Stopped(Message),
}

/// Why a run ends with tasks open: what stopped it, and what to type.
struct Stopped {
    words: Message,
    /// The workflow shows the reason by itself, as a hold or a gate.
    is_on_record: bool,
}

impl Stopped {
    fn by(words: Message) -> Self {
        Self {
            words,
            is_on_record: false,
        }
    }

    fn on_record(words: Message) -> Self {
        Self {
            words,
            is_on_record: true,
        }
    }
}

impl From<Error> for Stopped {
    fn from(error: Error) -> Self {
        Self::by(error.into())
    }
}

/// Works through the workflow's tasks. The error is why it could not begin.
pub fn run(
    project: &Project,
    workflow: &Workflow,
    options: &Options,
    display: &mut dyn Display,
) -> Result<RunOutcome> {
    let program = Program::find(
        options.client.as_deref(),
        &options.client_arguments,
        &project.cwd,
    )?;
    let Some(lock) = RunLock::take(project.root(), workflow.id)? else {
        return Err(Error::new(
            say::already_running(&workflow.title),
            say::pause_that_one(),
        ));
    };
    let prefs = project.read(needs::nothing, |view| Ok(view.facts.prefs.clone()))?;
    let mut max_silence = Duration::from_secs(prefs.execution.max_silence_seconds);
    // The client says nothing while its Stop hook runs the checks.
    if !prefs.verify.commands.is_empty() {
        max_silence += Duration::from_secs(prefs.verify.timeout_seconds);
    }
    let runner = Runner {
        options,
        display,
        cwd: project.cwd.clone(),
        caller: Caller {
            target: Target::Workflow(workflow.id),
            ..Actor::TERMINAL.into()
        },
        voice: project.voice(),
        program,
        lock,
        interrupt: Interrupt::watch(project.voice()),
        deadline: options
            .max_time
            .and_then(|span| Instant::now().checked_add(span)),
        max_silence,
        dollars: 0.0,
        api_faults_in_a_row: 0,
        refused_tools: BTreeSet::new(),
    };
    let outcome = runner.drive();
    let (RunOutcome::Finished(words) | RunOutcome::Stopped(words)) = &outcome;
    output::signal_terminal(&reply::notification(&project.voice().say(words)));
    Ok(outcome)
}

struct Runner<'a> {
    options: &'a Options,
    display: &'a mut dyn Display,
    cwd: PathBuf,
    caller: Caller,
    voice: Voice,
    program: Program,
    lock: RunLock,
    interrupt: Interrupt,
    deadline: Option<Instant>,
    /// How long a client may say nothing.
    max_silence: Duration,
    /// What the clients that have ended cost.
    dollars: f64,
    api_faults_in_a_row: u32,
    /// The tools that the last client was not permitted to use.
    refused_tools: BTreeSet<String>,
}

impl Runner<'_> {
    fn drive(mut self) -> RunOutcome {
        match self.follow_orders() {
            Ok(words) => {
                self.record_end(&words, None);
                RunOutcome::Finished(words)
            }
            Err(_) if self.workflow() == Ok(None) => RunOutcome::Stopped(say::run_lost_workflow()),
            Err(Stopped {
                words,
                is_on_record,
            }) => {
                let cause = (!is_on_record).then(|| words.clone());
                self.record_end(&words, cause);
                RunOutcome::Stopped(words)
            }
        }
    }

    /// Returns the run's last word, once no task is open.
    fn follow_orders(&mut self) -> Result<Message, Stopped> {
        self.decide(&RunEvent::Started)?;
        if let Some(workflow) = self.workflow()?
            && workflow.place.is_on_base()
        {
            self.display
                .line(Tone::Warning, &say::run_on_base(workflow.place.branch()));
        }
        loop {
            let next = NextOrder {
                session: SessionId::new(uuid::Uuid::new_v4()),
                commits: self.options.commits,
                keeps_going: self.options.keeps_going,
            };
            match self.decide(&next)? {
                Order::Commit(task) => self.commit(&task)?,
                Order::Stash(task) => self.stash(&task)?,
                Order::Work(prompt) => self.work(&next.session, &prompt)?,
                Order::Await(barrier, words) if self.options.waits => {
                    self.await_person(barrier, &words)?
                }
                Order::Await(_, words) => {
                    return Err(Stopped::on_record(words.then(say::then_run_again())));
                }
                Order::Stop(words) => {
                    return Err(Stopped::on_record(words.then(self.hint_at_permissions())));
                }
                Order::Finish => {
                    let next_step = self
                        .project()?
                        .read(needs::changes, |view| Ok(view.next_for_person()?))?;
                    return Ok(say::run_finished(next_step));
                }
            }
        }
    }

    fn record_end(&mut self, outcome: &Message, cause: Option<Message>) {
        let ended = RunEvent::Ended {
            outcome: outcome.clone(),
            cause,
        };
        if let Err(fault) = self.decide(&ended) {
            // A full disk also fails the hooks, so this may be the true cause.
            let fault = Message::from(fault);
            if fault != *outcome {
                self.display.line(Tone::Warning, &fault);
            }
            self.call_person(&fault);
        }
    }

    /// It is found anew for each step, so that changed preferences take effect.
    fn project(&self) -> Result<Project> {
        Project::find(Some(&self.cwd), self.caller.clone())
    }

    /// Reads from the state, which starts no process.
    fn read<T>(&self, read: impl Fn(View) -> Decided<T>) -> Result<T> {
        self.project()?.read(needs::documents, read)
    }

    /// None once it has been cancelled or merged.
    fn workflow(&self) -> Result<Option<Workflow>> {
        self.read(|view| Ok(view.workflow().cloned()))
    }

    /// The project's folder in the checkout that has the work.
    fn folder(&self) -> Result<PathBuf> {
        self.read(|view| {
            let context = view.context_of(view.state.workflows.require()?);
            Ok(context.folder()?.to_owned())
        })
    }

    fn decide<I: Input>(&mut self, input: &I) -> Result<I::Verdict> {
        let mut invocation = Invocation::new(self.voice);
        let verdict = self.project()?.decide(input, &mut invocation);
        for notice in &invocation.messages.notices {
            self.display.line(Tone::Plain, notice);
        }
        verdict
    }

    fn check_limits(&self) -> Result<(), Stopped> {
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

    /// `more_dollars` is what the running client has cost so far.
    fn show_position(&mut self, workflow: &Workflow, more_dollars: f64) {
        let progress = &workflow.progress;
        let task = progress.done.saturating_add(1).min(progress.total);
        let dollars = format!("{:.2}", self.dollars + more_dollars);
        self.display.position(&say::run_position(
            task,
            progress.total,
            workflow.budget.attempt,
            dollars,
        ));
    }

    fn work(&mut self, session: &SessionId, prompt: &Message) -> Result<(), Stopped> {
        self.check_limits()?;
        let dollars_left = self.options.max_cost.map(|most| most - self.dollars);
        if dollars_left.is_some_and(|left| left <= 0.0) {
            return Err(Stopped::by(say::cost_reached()));
        }
        if let Some(workflow) = self.workflow()? {
            self.show_beginning(&workflow);
        }
        self.refused_tools.clear();
        let arguments = headless::arguments(session, dollars_left);
        let client = self
            .program
            .start(&arguments, &self.folder()?, self.lock.share())
            .map_err(|error| Stopped::by(say::client_does_not_start(error.to_string())))?;
        let (outcome, dollars) = ClientSession::new(self, client, session).run(prompt);

        self.dollars += dollars;
        let fault = match &outcome {
            ClientOutcome::Failed(fault) => Some(fault.clone()),
            ClientOutcome::Finished | ClientOutcome::RunStopped(_) => None,
        };
        self.decide(&RunEvent::ClientEnded { dollars, fault })?;
        if self
            .workflow()?
            .is_some_and(|workflow| has_task_left_uncommitted(&workflow))
        {
            self.display
                .line(Tone::Good, &say::done_and_left_uncommitted());
        }
        match outcome {
            ClientOutcome::RunStopped(stopped) => Err(stopped),
            ClientOutcome::Finished | ClientOutcome::Failed(_) => Ok(()),
        }
    }

    fn show_beginning(&mut self, workflow: &Workflow) {
        let progress = &workflow.progress;
        let what = if progress.has_task() {
            say::beginning(progress.describe(progress.done))
        } else {
            say::listing_tasks()
        };
        self.display.line(Tone::Heading, &what);
        self.display.doing(&progress.title(progress.done).into());
        self.show_position(workflow, 0.0);
    }

    fn commit(&mut self, task: &TaskFiles) -> Result<(), Stopped> {
        let commit = self
            .index()?
            .commit(&task.files, &task.title)
            .map_err(|error| Stopped::by(say::commit_failed(&task.title, in_full(error))))?;
        // If the client was refused its tools, the next task would fare no better.
        let was_kept_from_working = commit.is_none() && !self.refused_tools.is_empty();
        let words = commit.map_or_else(say::done_with_nothing_to_commit, say::done_and_committed);
        if !was_kept_from_working {
            self.display.line(Tone::Good, &words);
        }
        self.decide(&RunEvent::FilesSaved)?;
        if was_kept_from_working {
            return Err(Stopped::by(words.then(self.hint_at_permissions())));
        }
        Ok(())
    }

    fn stash(&mut self, task: &TaskFiles) -> Result<(), Stopped> {
        let had_files = self
            .index()?
            .stash(&task.files, &format!("Put off: {}", task.title))
            .map_err(|error| Stopped::by(say::stash_failed(&task.title, in_full(error))))?;
        if had_files {
            self.display.line(Tone::Warning, &say::was_stashed());
        }
        Ok(self.decide(&RunEvent::FilesSaved)?)
    }

    fn index(&self) -> Result<Index> {
        let folder = self.folder()?;
        let repository = Repository::around(&folder);
        let top = repository
            .as_ref()
            .map_or(folder.as_path(), Repository::top);
        Ok(Index {
            git: Git::at(top),
            run_lock: self.lock.share(),
        })
    }

    fn await_person(&mut self, barrier: Barrier, words: &Message) -> Result<(), Stopped> {
        self.decide(&RunEvent::Waiting)?;
        self.display.line(Tone::Warning, words);
        self.display.doing(words);
        output::signal_terminal(&reply::notification(&self.voice.say(words)));
        self.call_person(words);
        while let Some(workflow) = self.workflow()?
            && workflow.is_in_force()
            && workflow.hold.is_none()
            && workflow.due() == Some(barrier)
        {
            self.check_limits()?;
            thread::sleep(Duration::from_millis(500));
        }
        Ok(self.decide(&RunEvent::Answered)?)
    }

    /// Through `notify.command`. The run goes on if that fails.
    fn call_person(&mut self, words: &Message) {
        let outcome = self.project().and_then(|project| {
            project.read(needs::nothing, |view| Ok(project.notify(view, words)))
        });
        if let Ok(Err(fault)) = outcome {
            self.display.line(Tone::Warning, &fault);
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

/// What a git hook printed is worth showing whole.
fn in_full(error: GitError) -> Message {
    match error {
        GitError::Failed { said, .. } => said.into(),
        GitError::NotRun(_) | GitError::TimedOut => error.into(),
    }
}

/// Whether the last client has finished its task, and no commit is to follow.
fn has_task_left_uncommitted(workflow: &Workflow) -> bool {
    let progress = &workflow.progress;
    let Some(task) = workflow.owner.lease().and_then(|lease| lease.task) else {
        return false;
    };
    task < progress.done
        && !progress.deferred.contains(&task)
        && workflow.uncommitted.left_to_runner.is_none()
}
