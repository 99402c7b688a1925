//! `start`, `tasks`, `pause`, `defer`, `park`, `resume` and `cancel`.

use std::path::PathBuf;

use clap::Args;

use super::{Console, add_next_step, joined, required};
use crate::disk::files;
use crate::engine::Command;
use crate::model::{ExecutionMode, Result};
use crate::project::Project;
use crate::project::plan_mode::Accepted;
use crate::say;
use crate::workflow::lifecycle::Plan;
use crate::workflow::task_list::{List, MAX_TASKS};
use crate::workflow::waivers::Waiver;

#[derive(Debug, Args)]
pub struct Start {
    /// What is to be built [default: the plan that you have accepted in this session]
    title: Vec<String>,
    /// The spec [default: that of this session's interview, else docs/TITLE/spec.md]
    #[arg(long, value_name = "PATH")]
    spec: Option<PathBuf>,
    /// The review [default: docs/TITLE/review.md]
    #[arg(long, value_name = "PATH")]
    review: Option<PathBuf>,
    /// The task list [default: docs/TITLE/tasks.md]
    #[arg(long, value_name = "PATH")]
    tasks: Option<PathBuf>,
    /// How the tasks are worked
    #[arg(long, value_enum, ignore_case = true)]
    mode: Option<ExecutionMode>,
    /// The issue in your tracker
    #[arg(long, value_name = "ID")]
    issue: Option<String>,
    /// The branch that the work is to land on [default: this one's upstream if that has another
    /// name, else the default branch]
    #[arg(long, value_name = "BRANCH")]
    base: Option<String>,
    /// Small work: waive Gates 1 and 2, on the record, and keep Gate 3
    #[arg(long)]
    quick: bool,
    /// The spec and the review are approved in the issue: pass Gates 1 and 2 without them, as a
    /// bypass (people only)
    #[arg(long, requires = "issue", conflicts_with = "quick")]
    approved: bool,
}

impl Start {
    pub fn run(&self, project: &Project, console: &mut Console) -> Result<()> {
        let accepted = if self.title.is_empty() {
            Accepted::find(project)?
        } else {
            None
        };
        let title = match &accepted {
            Some(plan) => plan.title.clone(),
            None => required(&self.title, "TITLE")?,
        };
        let mut plan = Plan {
            mode: self.mode,
            issue: self.issue.clone(),
            waiver: self.quick.then_some(Waiver::Quick),
            is_approved: self.approved,
            ..project.usual_plan(title, self.base.as_deref())?
        };
        let documents = &mut plan.documents;
        for (given, path) in [
            (&self.spec, &mut documents.spec),
            (&self.review, &mut documents.review),
            (&self.tasks, &mut documents.tasks),
        ] {
            if let Some(given) = given {
                *path = Some(project.document(given)?);
            }
        }
        let place = plan.place.clone();
        let spec_is_given = self.spec.is_some();
        match accepted {
            Some(accepted) => accepted.start(project, plan, console.invocation)?,
            None => console.decide(
                project,
                &Command::Start {
                    plan,
                    spec_is_given,
                },
            )?,
        }
        if self.base.is_none()
            && let Some(history) = project.tree.history()
            && history.branches().is_base_a_guess(&place)
        {
            console.tell_person(say::base_guessed(place.branch()));
        }
        add_next_step(project, console)
    }
}

#[derive(Debug, Args)]
#[group(required = true, multiple = false)]
pub struct Tasks {
    /// A checklist, a plan with `Task N` headings, or Task Master's JSON; add [checkpoint] to a
    /// task that a person should inspect
    path: Option<PathBuf>,
    /// The number of tasks, without a list
    #[arg(long, value_name = "N")]
    #[arg(value_parser = clap::value_parser!(u32).range(1..=i64::from(MAX_TASKS)))]
    count: Option<u32>,
}

impl Tasks {
    pub fn run(&self, project: &Project, console: &mut Console) -> Result<()> {
        let list = match &self.path {
            Some(path) => List::Document {
                path: project.document(path)?,
                text: files::require(&project.cwd.join(path))?,
            },
            None => List::Count(self.count.unwrap_or(1)),
        };
        console.decide(project, &Command::ListTasks(list))?;
        add_next_step(project, console)
    }
}

#[derive(Debug, Args)]
pub struct Park {
    /// Why; it goes into the audit log
    #[arg(long, value_name = "TEXT", required = true, num_args = 1..)]
    reason: Vec<String>,
}

impl Park {
    pub fn run(&self, project: &Project, console: &mut Console) -> Result<()> {
        let reason = required(&self.reason, "--reason")?;
        console.decide(project, &Command::Park { reason })
    }
}

#[derive(Debug, Args)]
pub struct Defer {
    /// Why; it goes into the audit log and the report
    #[arg(long, value_name = "TEXT", num_args = 1..)]
    reason: Vec<String>,
}

impl Defer {
    pub fn run(&self, project: &Project, console: &mut Console) -> Result<()> {
        let reason = joined(&self.reason).unwrap_or_default();
        console.decide(project, &Command::Defer { reason })?;
        add_next_step(project, console)
    }
}

pub fn pause(project: &Project, console: &mut Console) -> Result<()> {
    console.decide(project, &Command::Pause)
}

#[derive(Debug, Args)]
pub struct Resume {
    /// Your answer to the task that is blocked or, if none is, to those that were put off
    #[arg(long, value_name = "TEXT", num_args = 1..)]
    answer: Vec<String>,
}

impl Resume {
    pub fn run(&self, project: &Project, console: &mut Console) -> Result<()> {
        console.decide(
            project,
            &Command::Resume {
                answer: joined(&self.answer),
            },
        )?;
        add_next_step(project, console)
    }
}

pub fn cancel(project: &Project, console: &mut Console) -> Result<()> {
    console.decide(project, &Command::Cancel)
}
