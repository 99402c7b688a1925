//! `run`: its options, and what it shows at its end.

mod display;

use std::path::PathBuf;
use std::time::Duration;

use clap::Args;
use display::Terminal;

use super::{Console, report, require_person};
use crate::engine::{Target, Workplace, needs};
use crate::model::{Branch, Channel, Error, ErrorKind, Message, Result};
use crate::project::Project;
use crate::runner::{self, Options, RunOutcome};
use crate::say;
use crate::workflow::Workflow;

#[derive(Debug, Args)]
pub struct Run {
    /// Stop once this run has cost so many dollars
    #[arg(long, value_name = "USD", value_parser = parse_dollars)]
    max_cost: Option<f64>,
    /// Stop after this long, such as 90m or 8h
    #[arg(long, value_name = "SPAN", value_parser = humantime::parse_duration)]
    max_time: Option<Duration>,
    /// Run up to so many independent tasks side by side
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u8).range(1..=32))]
    #[arg(conflicts_with_all = ["in_place", "no_commit"])]
    jobs: u8,
    /// Work in this checkout, which must be clean, and not in worktrees
    #[arg(long)]
    in_place: bool,
    /// Put a blocked or failed task off, with those that need it, and go on
    #[arg(long)]
    keep_going: bool,
    /// Stay at a checkpoint or a gate until it is approved
    #[arg(long)]
    wait: bool,
    /// Have a second model review the finished change, and mend what it finds serious
    #[arg(long, conflicts_with = "no_commit")]
    review: bool,
    /// Work in this checkout, and leave the tasks' changes uncommitted
    #[arg(long)]
    no_commit: bool,
    /// The client [default: `claude`, from PATH]
    #[arg(long, value_name = "PATH")]
    client: Option<PathBuf>,
    /// Passed to each client, such as its permissions and model
    #[arg(last = true, value_name = "CLIENT_ARGS")]
    client_arguments: Vec<String>,
}

#[derive(Debug, Args)]
pub struct Review {
    /// Stop once the review has cost so many dollars
    #[arg(long, value_name = "USD", value_parser = parse_dollars)]
    max_cost: Option<f64>,
    /// The client [default: `claude`, from PATH]
    #[arg(long, value_name = "PATH")]
    client: Option<PathBuf>,
    /// Passed to the client, such as its model
    #[arg(last = true, value_name = "CLIENT_ARGS")]
    client_arguments: Vec<String>,
}

impl Review {
    pub fn run(&self, project: &Project, console: &mut Console) -> Result<()> {
        let workflow = workflow_of_person(project, "review")?;
        let options = Options {
            max_cost: self.max_cost,
            max_time: None,
            keeps_going: false,
            waits: false,
            reviews: false,
            workplace: Workplace::InPlace,
            jobs: 1,
            client: self.client.clone(),
            client_arguments: self.client_arguments.clone(),
        };
        if runner::review(project, &workflow, &options, &mut Terminal::new(console))? {
            Ok(())
        } else {
            Err(ErrorKind::AlreadyShown.into())
        }
    }
}

/// Only a person in a terminal may start clients.
fn workflow_of_person(project: &Project, command: &'static str) -> Result<Workflow> {
    require_person(project, command)?;
    if project.actor().channel != Channel::Terminal {
        return Err(Error::new(say::needs_a_terminal(command), ""));
    }
    project.read(needs::changes, |view| {
        Ok(view.state.workflows.require_in_force()?.clone())
    })
}

fn parse_dollars(text: &str) -> Result<f64, &'static str> {
    match text.trim_start_matches('$').parse::<f64>() {
        Ok(amount) if amount.is_finite() && amount > 0.0 => Ok(amount),
        _ => Err("use an amount above 0, such as 20 or 2.50"),
    }
}

impl Run {
    pub fn run(&self, project: &Project, console: &mut Console) -> Result<()> {
        let workflow = workflow_of_person(project, "run")?;
        let branch = workflow.place.branch();
        let has_commit = project
            .tree
            .repository()
            .zip(branch)
            .is_some_and(|(repository, branch)| repository.tip(branch).is_some());
        let workplace = if self.no_commit || !has_commit {
            Workplace::Uncommitted
        } else if self.in_place || branch.is_some_and(Branch::is_detached) {
            Workplace::InPlace
        } else {
            Workplace::Worktrees
        };
        let options = Options {
            max_cost: self.max_cost,
            max_time: self.max_time,
            keeps_going: self.keep_going,
            waits: self.wait,
            reviews: self.review,
            workplace,
            jobs: if workplace == Workplace::Worktrees {
                self.jobs.into()
            } else {
                1
            },
            client: self.client.clone(),
            client_arguments: self.client_arguments.clone(),
        };
        let outcome = runner::run(project, &workflow, &options, &mut Terminal::new(console))?;
        match outcome {
            RunOutcome::Finished(exit_message) => {
                show_report(project, &workflow, &exit_message, console)
            }
            RunOutcome::Stopped(why) => Err(Error::new(why, "")),
        }
    }
}

/// Prints the report. It fails if any task was deferred, so that the run exits 1.
fn show_report(
    project: &Project,
    workflow: &Workflow,
    exit_message: &Message,
    console: &mut Console,
) -> Result<()> {
    let target = match workflow.place.branch() {
        Some(branch) if !workflow.place.is_provisional() => Target::OnBranch(branch.clone()),
        _ => Target::Implied,
    };
    // The preferences may have changed during the run.
    let project = Project::find(Some(&project.cwd), project.caller.clone())?;
    console.line("")?;
    report::Report::default().run(&project.acting_on(target), console)?;
    console.line(&format!("\n{}", console.voice().say(exit_message)))?;

    let project = project.acting_on(Target::Workflow(workflow.id));
    let deferred = project.read(needs::nothing, |view| {
        Ok(view.workflow().map_or(0, |it| it.progress.deferred_count()))
    })?;
    if deferred == 0 {
        Ok(())
    } else {
        Err(ErrorKind::AlreadyShown.into())
    }
}
