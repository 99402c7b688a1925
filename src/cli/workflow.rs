//! `start`, `tasks`, `pause`, `defer`, `park`, `resume` and `cancel`.

use std::path::{Path, PathBuf};

use clap::Args;

use super::{add_next_step, joined, required};
use crate::disk::files;
use crate::engine::Command;
use crate::interview::artifacts;
use crate::model::{Error, ExecutionMode, Result, redact};
use crate::project::Project;
use crate::say;
use crate::workflow::Documents;
use crate::workflow::lifecycle::Plan;
use crate::workflow::task_list::{List, MAX_TASKS};

#[derive(Debug, Args)]
pub struct Start {
    /// What is to be built
    #[arg(required = true)]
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
    /// The branch that the work is to land on [default: this one's upstream if that has another name, else the default branch]
    #[arg(long, value_name = "BRANCH")]
    base: Option<String>,
    /// Small work: waive Gates 1 and 2, on the record, and keep Gate 3
    #[arg(long)]
    quick: bool,
    /// The spec and the review are approved in the issue: pass Gates 1 and 2 without them, as a bypass (people only)
    #[arg(long, requires = "issue", conflicts_with = "quick")]
    approved: bool,
}

/// How the state names a path that was given from the working directory.
pub fn document(project: &Project, path: &Path) -> Result<String> {
    let resolved = files::resolve(&project.cwd.join(path));
    let name = project.tree.locate(&resolved).map(|(_, name)| name);
    name.filter(|_| !resolved.is_dir()).ok_or_else(|| {
        Error::new(
            say::not_a_project_file(path),
            say::name_one_under(project.folder.as_path()),
        )
    })
}

/// A plan for work in this checkout, with the default paths.
pub fn usual_plan(project: &Project, title: String, base: Option<&str>) -> Result<Plan> {
    let folder = project
        .folder
        .join("docs")
        .join(artifacts::slug(&redact::keep(&title, 120)));
    let path = |name| document(project, &folder.join(name)).map(Some);
    let documents = Documents {
        spec: path("spec.md")?,
        review: path("review.md")?,
        tasks: path("tasks.md")?,
    };
    Ok(Plan {
        title,
        documents,
        place: project.place(base)?,
        ..Plan::default()
    })
}

impl Start {
    pub fn run(&self, project: &mut Project) -> Result<()> {
        let usual = usual_plan(
            project,
            required(&self.title, "TITLE")?,
            self.base.as_deref(),
        )?;
        let given = |path: &Option<PathBuf>| {
            path.as_ref()
                .map(|path| document(project, path))
                .transpose()
        };
        let documents = Documents {
            spec: given(&self.spec)?.or(usual.documents.spec),
            review: given(&self.review)?.or(usual.documents.review),
            tasks: given(&self.tasks)?.or(usual.documents.tasks),
        };
        let plan = Plan {
            documents,
            mode: self.mode,
            issue: self.issue.clone(),
            quick: self.quick,
            is_approved: self.approved,
            ..usual
        };
        let guessed = (self.base.is_none() && project.has_guessed_base(&plan.place))
            .then(|| say::base_guessed(plan.place.branch()));
        project.decide(&Command::Start {
            plan,
            spec_is_given: self.spec.is_some(),
        })?;
        project.messages.notices.extend(guessed);
        add_next_step(project)
    }
}

#[derive(Debug, Args)]
#[group(required = true, multiple = false)]
pub struct Tasks {
    /// A checklist, a plan with `Task N` headings, or Task Master's JSON; add [checkpoint] to a task that a person should inspect
    path: Option<PathBuf>,
    /// The number of tasks, without a list
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=i64::from(MAX_TASKS)))]
    count: Option<u32>,
}

impl Tasks {
    pub fn run(&self, project: &mut Project) -> Result<()> {
        let list = match &self.path {
            Some(path) => List::Document {
                path: document(project, path)?,
                text: files::require(&project.cwd.join(path))?,
            },
            None => List::Count(self.count.unwrap_or(1)),
        };
        project.decide(&Command::ListTasks(list))?;
        add_next_step(project)
    }
}

#[derive(Debug, Args)]
pub struct Park {
    /// Why; it goes into the audit log
    #[arg(long, value_name = "TEXT", required = true, num_args = 1..)]
    reason: Vec<String>,
}

impl Park {
    pub fn run(&self, project: &mut Project) -> Result<()> {
        let reason = required(&self.reason, "--reason")?;
        project.decide(&Command::Park { reason })
    }
}

#[derive(Debug, Args)]
pub struct Defer {
    /// Why; it goes into the audit log and the report
    #[arg(long, value_name = "TEXT", num_args = 1..)]
    reason: Vec<String>,
}

impl Defer {
    pub fn run(&self, project: &mut Project) -> Result<()> {
        project.decide(&Command::Defer {
            reason: joined(&self.reason).unwrap_or_default(),
        })?;
        add_next_step(project)
    }
}

pub fn pause(project: &mut Project) -> Result<()> {
    project.decide(&Command::Pause)
}

pub fn resume(project: &mut Project) -> Result<()> {
    project.decide(&Command::Resume)?;
    add_next_step(project)
}

pub fn cancel(project: &mut Project) -> Result<()> {
    project.decide(&Command::Cancel)
}
