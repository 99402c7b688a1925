//! `start`, `tasks`, `park`, `resume` and `cancel`.

use std::path::{Path, PathBuf};

use clap::Args;

use super::{act, required};
use crate::disk::files;
use crate::interview::{self, artifacts};
use crate::model::error::{Error, Result};
use crate::model::redact;
use crate::project::Project;
use crate::workflow::ExecutionMode;
use crate::workflow::lifecycle::{self, Plan};
use crate::workflow::tasks::{self, List, MAX_TASKS};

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
    /// Small work: waive Gates 1 and 2, on the record, and keep Gate 3
    #[arg(long)]
    quick: bool,
}

/// How the state names a path that was given from the working directory.
pub fn document(project: &Project, path: &Path) -> Result<String> {
    let resolved = files::resolve(&project.cwd.join(path));
    project.tree.document_name(&resolved).filter(|_| !resolved.is_dir()).ok_or_else(|| {
        Error::new(
            t!("{} is not a file inside the project.", "{} はプロジェクト内のファイルではありません。", path.display()),
            t!("Name one under {}.", "{} の下のファイルを指定してください。", project.root().display()),
        )
    })
}

/// A plan with the default paths, which lie in the checkout that the command was run in.
pub fn usual_plan(project: &Project, title: String) -> Result<Plan> {
    let top = project.tree.checkout_around(&project.cwd).unwrap_or(project.root());
    let folder = top.join("docs").join(artifacts::slug(&redact::keep(&title, 120)));
    let path = |name| document(project, &folder.join(name));
    Ok(Plan { title, spec: path("spec.md")?, review: path("review.md")?, tasks: path("tasks.md")?, ..Plan::default() })
}

impl Start {
    pub fn run(&self, project: &mut Project) -> Result<()> {
        let usual = usual_plan(project, required(&self.title, "TITLE")?)?;
        let path = |given: &Option<PathBuf>, usual| given.as_ref().map_or(Ok(usual), |given| document(project, given));
        let mut plan = Plan {
            spec: path(&self.spec, usual.spec)?,
            review: path(&self.review, usual.review)?,
            tasks: path(&self.tasks, usual.tasks)?,
            mode: self.mode,
            issue: self.issue.clone(),
            quick: self.quick,
            title: usual.title,
        };
        project.transact(|snap| {
            if self.quick {
                interview::discovery::check_quick(snap)?;
            }
            let unused =
                interview::current(snap).filter(|inquiry| inquiry.has_spec_to_hand_on() && self.spec.is_none());
            if let Some(inquiry) = unused {
                let (slug, lane) = (inquiry.slug.clone(), inquiry.handoff.unwrap_or_default());
                plan.spec = inquiry.spec_path();
                interview::discovery::note_consumed(snap, &slug, lane);
            }
            lifecycle::start(snap, plan.clone())
        })?;
        // The next step depends on documents that were not part of the first snapshot.
        act(project, |_| Ok(()))
    }
}

#[derive(Debug, Args)]
#[group(required = true, multiple = false)]
pub struct Tasks {
    /// A Markdown checklist; add [checkpoint] to a task that a person should inspect
    path: Option<PathBuf>,
    /// The number of tasks, without a list
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=i64::from(MAX_TASKS)))]
    count: Option<u32>,
}

impl Tasks {
    pub fn run(&self, project: &mut Project) -> Result<()> {
        let list = match &self.path {
            Some(path) => {
                List::Checklist { path: document(project, path)?, text: files::require(&project.cwd.join(path))? }
            }
            None => List::Count(self.count.unwrap_or(1)),
        };
        act(project, |snap| tasks::list(snap, &list))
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
        project.transact(|snap| lifecycle::park(snap, &reason))
    }
}

pub fn resume(project: &mut Project) -> Result<()> {
    project.transact(lifecycle::resume)?;
    // A parked workflow's documents were not read; what changed in them meanwhile shows now.
    act(project, |_| Ok(()))
}

pub fn cancel(project: &mut Project) -> Result<()> {
    project.transact(lifecycle::cancel)
}
