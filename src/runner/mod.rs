//! The runner: a fresh client for each task, in a worktree of its own. The hooks enforce in those
//! clients as they do anywhere.
//!
//! | Module | Does |
//! |---|---|
//! | `dispatch` | Carries out the engine's orders, and starts a thread for each job |
//! | `job` | Sees one client through its task |
//! | `site` | Gets the folder ready in which a job works |
//! | `preflight` | Makes sure, before any work, that the checks and git work there |
//! | `delivery` | Commits a task's work, verifies it and lands it |
//! | `review` | Has a client that can only read review the spec or the change |
//! | `line` | The straight line of finished tasks, and its way onto the branch |

mod budget;
mod client;
mod delivery;
mod dispatch;
mod documents;
mod interrupt;
mod job;
mod line;
mod obstacles;
mod preflight;
mod review;
mod site;

use std::path::PathBuf;
use std::sync::atomic::AtomicBool;
use std::sync::mpsc::{self, Sender};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::thread;
use std::time::{Duration, Instant};

pub use site::suggested_setup;

use self::budget::Budget;
use self::client::Program;
use self::interrupt::Interrupt;
use crate::config::Preferences;
use crate::disk::output;
use crate::engine::{
    Caller, ClientReport, ClientStep, Input, Next, Target, View, WorkOrder, Workplace, needs,
};
use crate::host::reply;
use crate::model::{Actor, Decided, Error, Message, Result, SessionId};
use crate::project::{Invocation, Project};
use crate::say::{self, Voice};
use crate::store::RunLock;
use crate::workflow::Workflow;

pub struct Options {
    /// In dollars.
    pub max_cost: Option<f64>,
    pub max_time: Option<Duration>,
    /// A task that is blocked or has failed is put off.
    pub keeps_going: bool,
    /// The run stays at a barrier until it is approved.
    pub waits: bool,
    /// The finished change is reviewed, and what is serious is mended.
    pub reviews: bool,
    pub workplace: Workplace,
    pub jobs: usize,
    pub client: Option<PathBuf>,
    pub client_arguments: Vec<String>,
}

/// Where a run shows how it is going.
pub trait Display {
    /// Something that has happened.
    fn line(&mut self, tone: Tone, message: &Message);
    /// What a job is at, and what it is doing now.
    fn job(&mut self, session: &SessionId, position: &Message, doing: &Message);
    fn job_ended(&mut self, session: &SessionId);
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

impl<Cause: Into<Error>> From<Cause> for Stopped {
    fn from(cause: Cause) -> Self {
        Self::by(cause.into().into())
    }
}

/// What any thread has to tell the one that shows the run.
enum News {
    Line(Tone, Message),
    Doing {
        session: SessionId,
        position: Message,
        doing: Message,
    },
    JobEnded(SessionId),
    RunEnded,
}

/// What all the threads of one run share.
struct Run<'a> {
    options: &'a Options,
    cwd: PathBuf,
    caller: Caller,
    voice: Voice,
    program: Program,
    lock: RunLock,
    interrupt: Interrupt,
    deadline: Option<Instant>,
    news: Sender<News>,
    budget: Mutex<Budget>,
    /// No client begins before this, since the API would turn it away.
    limited_until: Mutex<Instant>,
    /// Held by whoever adds to the line of finished tasks.
    line: Mutex<()>,
    /// Held while a worktree is added or removed.
    worktrees: Mutex<()>,
    /// The checks are known to have passed without the open tasks.
    has_passed: AtomicBool,
    /// A job has met what stops them all.
    is_stopping: AtomicBool,
}

/// Works through the workflow's tasks. The error is why it could not begin.
pub fn run(
    project: &Project,
    workflow: &Workflow,
    options: &Options,
    display: &mut dyn Display,
) -> Result<RunOutcome> {
    let outcome = with_run(project, workflow, options, display, |run| {
        dispatch::drive(run, workflow.id)
    })?;
    let (RunOutcome::Finished(words) | RunOutcome::Stopped(words)) = &outcome;
    output::signal_terminal(&reply::notification(&project.voice().say(words)));
    Ok(outcome)
}

/// Has the workflow reviewed once. Returns whether a review was given.
pub fn review(
    project: &Project,
    workflow: &Workflow,
    options: &Options,
    display: &mut dyn Display,
) -> Result<bool> {
    with_run(project, workflow, options, display, |run| {
        review::carry_out(run, false)
    })?
    .map_err(|stopped| Error::new(stopped.words, ""))
}

/// Does `work` in a thread of its own, and shows its news meanwhile.
fn with_run<T: Send>(
    project: &Project,
    workflow: &Workflow,
    options: &Options,
    display: &mut dyn Display,
    work: impl for<'run> FnOnce(&'run Run<'run>) -> T + Send,
) -> Result<T> {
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
    let (news, inbox) = mpsc::channel();
    let run = Run {
        options,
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
        news,
        budget: Mutex::new(Budget::new(options.max_cost)),
        limited_until: Mutex::new(Instant::now()),
        line: Mutex::default(),
        worktrees: Mutex::default(),
        has_passed: AtomicBool::new(false),
        is_stopping: AtomicBool::new(false),
    };
    Ok(thread::scope(|threads| {
        let dispatcher = threads.spawn(|| {
            let outcome = work(&run);
            run.tell(News::RunEnded);
            outcome
        });
        for news in inbox {
            match news {
                News::Line(tone, words) => display.line(tone, &words),
                News::Doing {
                    session,
                    position,
                    doing,
                } => display.job(&session, &position, &doing),
                News::JobEnded(session) => display.job_ended(&session),
                News::RunEnded => break,
            }
        }
        dispatcher
            .join()
            .unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    }))
}

/// A panic ends the process, so no lock is ever left poisoned.
fn held<T>(lock: &Mutex<T>) -> MutexGuard<'_, T> {
    lock.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Run<'_> {
    /// It is found anew for each step, so that changed preferences take effect.
    fn project(&self) -> Result<Project> {
        Project::find(Some(&self.cwd), self.caller.clone())
    }

    /// Reads from the state, which starts no process.
    fn read<T>(&self, read: impl Fn(View) -> Decided<T>) -> Result<T> {
        self.project()?.read(needs::documents, read)
    }

    fn prefs(&self) -> Result<Preferences> {
        self.read(|view| Ok(view.facts.prefs.clone()))
    }

    /// An error once it has been cancelled or merged.
    fn workflow(&self) -> Result<Workflow> {
        self.read(|view| Ok(view.state.workflows.require()?.clone()))
    }

    /// The project's folder in the person's checkout, and whether that has the work's branch.
    fn checkout(&self) -> Result<(PathBuf, bool)> {
        self.read(|view| {
            let context = view.context_of(view.state.workflows.require()?);
            Ok((context.folder()?.to_owned(), context.is_checked_out()?))
        })
    }

    fn decide<I: Input>(&self, input: &I) -> Result<I::Verdict> {
        let mut invocation = Invocation::new(self.voice);
        let verdict = self.project()?.decide(input, &mut invocation);
        for notice in invocation.messages.notices {
            self.say(Tone::Plain, notice);
        }
        verdict
    }

    fn report(&self, order: &WorkOrder, step: ClientStep) -> Result<Next> {
        self.decide(&ClientReport {
            session: order.session.clone(),
            step,
            keeps_going: self.options.keeps_going,
        })
    }

    fn tell(&self, news: News) {
        // The display listens until every job has ended.
        let _ = self.news.send(news);
    }

    fn say(&self, tone: Tone, words: Message) {
        self.tell(News::Line(tone, words));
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
}
