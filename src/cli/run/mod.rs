//! `run`: a thin driver. The engine gives each order, and the hooks enforce in each client as they do anywhere.

mod client;
mod display;
mod driver;
mod interrupt;
mod shift;

use std::path::PathBuf;
use std::time::Duration;

use clap::Args;
use driver::{Runner, Stopped};

use super::{Console, output, report};
use crate::host::reply;
use crate::model::{Channel, Error, Result};
use crate::project::Project;
use crate::say;
use crate::store::RunLock;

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
    pub fn run(&self, project: &mut Project, console: &mut Console) -> Result<()> {
        let mut moment = project.peek()?;
        moment.consent("run")?;
        if project.actor.channel != Channel::Terminal {
            return Err(Error::new(say::needs_a_terminal("run"), ""));
        }
        let workflow = moment.state.workflows.require_in_force()?.clone();
        let program =
            client::Program::find(self.client.as_deref(), &self.client_arguments, &project.cwd)?;
        let lock = RunLock::take(project.root(), &workflow.id)?;
        let lock = lock.ok_or_else(|| {
            Error::new(say::already_running(&workflow.title), say::pause_that_one())
        })?;

        let outcome =
            Runner::new(self, &workflow.id, &moment, program, lock, console, project).drive();
        output::signal_terminal(&reply::notification(
            &project
                .voice
                .say(outcome.as_ref().unwrap_or_else(|words| words)),
        ));
        match outcome {
            Ok(words) => {
                console.line("")?;
                *project = Project::find(Some(&project.cwd), project.actor.clone())?;
                project.named_workflow = workflow
                    .place
                    .branch()
                    .filter(|_| !workflow.place.is_provisional())
                    .map(str::to_owned);
                report::Report::default().run(project, console)?;
                let moment = project.peek()?;
                let is_all_done = moment
                    .state
                    .workflows
                    .get(&workflow.id)
                    .is_none_or(|workflow| workflow.progress.put_off() == 0);
                console.line(&format!("\n{}", project.voice.say(&words)))?;
                if is_all_done {
                    Ok(())
                } else {
                    Err(Error::already_shown())
                }
            }
            Err(words) => Err(Error::new(words, "")),
        }
    }
}
