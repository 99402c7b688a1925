//! `run`: its options, and what it shows at its end.

mod display;

use std::path::PathBuf;
use std::time::Duration;

use clap::Args;
use display::Terminal;

use super::{Console, report, require_person};
use crate::engine::{Target, needs};
use crate::model::{Channel, Error, ErrorKind, Message, Result};
use crate::project::Project;
use crate::runner::{self, Options, RunOutcome};
use crate::say;
use crate::workflow::Workflow;

#[derive(Debug, Args)]
pub struct Run {
    /// Stop once this run has cost so many dollars
    #[arg(long, value_name = "USD", value_parser = dollars)]
    max_cost: Option<f64>,
    /// Stop after this long, such as 90m or 8h
    #[arg(long, value_name = "SPAN", value_parser = humantime::parse_duration)]
    max_time: Option<Duration>,
    /// Put a blocked or failed task off, stash what it changed, and go on
    #[arg(long)]
    keep_going: bool,
    /// Stay at a checkpoint or a gate until it is approved
    #[arg(long)]
    wait: bool,
    /// Leave the tasks' changes uncommitted
    #[arg(long)]
    no_commit: bool,
    /// The client [default: `claude`, from PATH]
    #[arg(long, value_name = "PATH")]
    client: Option<PathBuf>,
    /// Passed to each client, such as its permissions and model
    #[arg(last = true, value_name = "CLIENT_ARGS")]
    client_arguments: Vec<String>,
}

fn dollars(text: &str) -> Result<f64, String> {
    let amount = text
        .trim_start_matches('$')
        .parse::<f64>()
        .ok()
        .filter(|amount| amount.is_finite() && *amount > 0.0);
    amount.ok_or_else(|| "use an amount above 0, such as 20 or 2.50".to_owned())
}

impl Run {
    pub fn run(&self, project: &Project, console: &mut Console) -> Result<()> {
        require_person(project, "run")?;
        if project.actor().channel != Channel::Terminal {
            return Err(Error::new(say::needs_a_terminal("run"), ""));
        }
        let workflow = project.read(needs::changes, |view| {
            Ok(view.state.workflows.require_in_force()?.clone())
        })?;
        let options = Options {
            max_cost: self.max_cost,
            max_time: self.max_time,
            keeps_going: self.keep_going,
            waits: self.wait,
            commits: !self.no_commit,
            client: self.client.clone(),
            client_arguments: self.client_arguments.clone(),
        };
        let outcome = runner::run(project, &workflow, &options, &mut Terminal::new(console))?;
        match outcome {
            RunOutcome::Finished(last_word) => show_report(project, &workflow, &last_word, console),
            RunOutcome::Stopped(why) => Err(Error::new(why, "")),
        }
    }
}

/// It is an error if any task was put off.
fn show_report(
    project: &Project,
    workflow: &Workflow,
    last_word: &Message,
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
    console.line(&format!("\n{}", console.voice().say(last_word)))?;

    let put_off =
        project
            .acting_on(Target::Workflow(workflow.id))
            .read(needs::nothing, |view| {
                Ok(view
                    .workflow()
                    .map_or(0, |workflow| workflow.progress.put_off()))
            })?;
    if put_off == 0 {
        Ok(())
    } else {
        Err(ErrorKind::AlreadyShown.into())
    }
}
