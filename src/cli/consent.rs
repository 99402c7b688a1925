//! The person's decisions: `approve`, `reject`, `decide`, `skip`, `allow` and `autonomy`.

use std::time::Duration;

use clap::{Args, ValueEnum};

use super::{Console, add_next_step, joined, required, tell_agent_next_step};
use crate::disk::files;
use crate::engine::{self, Command, LONGEST_SPAN, USUAL_SPAN};
use crate::model::{Barrier, Channel, Error, Gate, Lane, Result};
use crate::project::Project;
use crate::say;

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
enum Subject {
    /// The spec
    #[value(name = "1", alias = "spec")]
    Spec,
    /// The review
    #[value(name = "2", alias = "review")]
    Review,
    /// The merge
    #[value(name = "3", alias = "merge")]
    Merge,
    /// A finished task that is marked for inspection
    Checkpoint,
    /// An interview's spec, then its lane
    Interview,
}

impl From<Subject> for engine::Subject {
    fn from(subject: Subject) -> Self {
        match subject {
            Subject::Spec => Self::Barrier(Barrier::Gate(Gate::Spec)),
            Subject::Review => Self::Barrier(Barrier::Gate(Gate::Review)),
            Subject::Merge => Self::Barrier(Barrier::Gate(Gate::Merge)),
            Subject::Checkpoint => Self::Barrier(Barrier::Checkpoint),
            Subject::Interview => Self::Interview,
        }
    }
}

#[derive(Debug, Args)]
pub struct Approve {
    /// What to approve [default: whatever is due]
    #[arg(value_enum, ignore_case = true)]
    subject: Option<Subject>,
    /// Pass a gate although its evidence is missing, as a bypass
    #[arg(long, requires = "reason")]
    force: bool,
    /// Why it is forced; it goes into the audit log
    #[arg(long, value_name = "TEXT", num_args = 1.., requires = "force")]
    reason: Vec<String>,
    /// For an interview: the lane to take [default: the recommended one]
    #[arg(long, value_enum, conflicts_with = "force")]
    lane: Option<Lane>,
    /// For Gate 3, in a terminal: sign the receipt with git's `user.signingkey`
    #[arg(long, conflicts_with = "lane")]
    sign: bool,
}

impl Approve {
    pub fn run(&self, project: &Project, console: &mut Console) -> Result<()> {
        let force = if self.force {
            Some(required(&self.reason, "--reason")?)
        } else {
            None
        };
        if self.sign && project.actor().channel == Channel::SlashCommand {
            return Err(Error::new(say::needs_a_terminal("approve 3 --sign"), ""));
        }
        let command = Command::Approve {
            subject: self.subject.map(Into::into),
            force,
            lane: self.lane,
            sign: self.sign,
        };
        console.decide(project, &command)?;
        add_next_step(project, console)
    }
}

#[derive(Debug, Args)]
pub struct Reject {
    /// What to reject [default: whatever is due]
    #[arg(value_enum, ignore_case = true)]
    subject: Option<Subject>,
    /// What the agent should change; `-` reads it from standard input. At Gate 3 it becomes a task
    #[arg(long, value_name = "TEXT", required = true, num_args = 1..)]
    reason: Vec<String>,
}

impl Reject {
    pub fn run(&self, project: &Project, console: &mut Console) -> Result<()> {
        let reason = match self.reason.as_slice() {
            [dash] if dash == "-" && project.actor().channel == Channel::Terminal => {
                required(&[files::read_stdin()?], "--reason")?
            }
            words => required(words, "--reason")?,
        };
        let subject = self.subject.map(Into::into);
        console.decide(project, &Command::Reject { subject, reason })?;
        tell_agent_next_step(project, console)
    }
}

#[derive(Debug, Args)]
pub struct Decide {
    /// Clauses such as "agree C1-C3", "override I2: why", "reject I3: why", "defer I4 to ISSUE",
    /// "agree all except C2", "agree rest"
    #[arg(required = true)]
    decisions: Vec<String>,
}

impl Decide {
    pub fn run(&self, project: &Project, console: &mut Console) -> Result<()> {
        let shorthand = required(&self.decisions, "DECISIONS")?;
        console.decide(project, &Command::Decide { shorthand })?;
        let step = project.refresh(console.invocation, |view| Ok(view.next_for_person()?))?;
        console.tell_person(step);
        Ok(())
    }
}

#[derive(Debug, Args)]
pub struct Skip {
    /// Why; needed if the request is high-risk
    #[arg(long, value_name = "TEXT", num_args = 1..)]
    reason: Vec<String>,
}

impl Skip {
    pub fn run(&self, project: &Project, console: &mut Console) -> Result<()> {
        let reason = joined(&self.reason);
        console.decide(project, &Command::Skip { reason })
    }
}

#[derive(Debug, Args)]
pub struct Allow {
    /// The code in the denial
    code: String,
}

impl Allow {
    pub fn run(&self, project: &Project, console: &mut Console) -> Result<()> {
        let code = self.code.clone();
        console.decide(project, &Command::Allow { code })
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
enum Switch {
    /// Waive the gates and the interview: in this session or, from a terminal, in the next
    On,
    /// Bring them back
    Off,
    /// Say which it is
    Status,
}

#[derive(Debug, Args)]
pub struct Autonomy {
    #[arg(value_enum, ignore_case = true, default_value = "status")]
    switch: Switch,
    /// How long, up to 7 days [default: 8h]
    #[arg(long = "for", value_name = "SPAN", value_parser = parse_span)]
    span: Option<Duration>,
}

fn parse_span(text: &str) -> Result<Duration, &'static str> {
    match humantime::parse_duration(text) {
        Ok(span) if !span.is_zero() && span <= LONGEST_SPAN => Ok(span),
        _ => Err("use a span of up to 7 days, such as 30m, 8h or 2d"),
    }
}

impl Autonomy {
    pub fn turns_on(&self) -> bool {
        self.switch == Switch::On
    }

    pub fn run(&self, project: &Project, console: &mut Console) -> Result<()> {
        if self.span.is_some() && !self.turns_on() {
            return Err(Error::usage(
                "--for goes with `autonomy on`.",
                "Try `ccc-hook autonomy on --for 2h`.",
            ));
        }
        match self.switch {
            Switch::On => {
                let span = self.span.unwrap_or(USUAL_SPAN);
                console.decide(project, &Command::AutonomyOn { span })?;
                tell_agent_next_step(project, console)
            }
            Switch::Off => console.decide(project, &Command::AutonomyOff),
            Switch::Status => {
                let status =
                    project.refresh(console.invocation, |view| Ok(view.describe_autonomy()))?;
                console.tell_person(status);
                Ok(())
            }
        }
    }
}
