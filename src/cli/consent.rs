//! The person's decisions: `approve`, `reject`, `decide`, `skip`, `allow` and `autonomy`.

use std::time::Duration;

use clap::{Args, ValueEnum};

use super::{act, joined, required};
use crate::interview::{Lane, consent};
use crate::model::error::{Error, Result};
use crate::policy::{autonomy, bypass, grants, position};
use crate::project::Project;
use crate::snapshot::Snapshot;
use crate::workflow::{Barrier, Gate, approval, decide};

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

fn barrier(subject: Option<Subject>) -> Option<Barrier> {
    match subject? {
        Subject::Spec => Some(Barrier::Gate(Gate::Spec)),
        Subject::Review => Some(Barrier::Gate(Gate::Review)),
        Subject::Merge => Some(Barrier::Gate(Gate::Merge)),
        Subject::Checkpoint => Some(Barrier::Checkpoint),
        Subject::Interview => None,
    }
}

/// Unless told, a waiting interview comes before the workflow's gates.
fn is_about_interview(snap: &Snapshot, subject: Option<Subject>) -> bool {
    let waiting = || consent::awaiting(snap).is_some_and(|inquiry| inquiry.is_open() || snap.workflow().is_none());
    subject.map_or_else(waiting, |subject| subject == Subject::Interview)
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
}

impl Approve {
    pub fn run(&self, project: &mut Project) -> Result<()> {
        let force = self.force.then(|| required(&self.reason, "--reason")).transpose()?;
        act(project, |snap| {
            if self.lane.is_some() || is_about_interview(snap, self.subject) {
                consent::approve(snap, self.lane)
            } else {
                approval::approve(snap, barrier(self.subject), force.as_deref())
            }
        })
    }
}

#[derive(Debug, Args)]
pub struct Reject {
    /// What to reject [default: whatever is due]
    #[arg(value_enum, ignore_case = true)]
    subject: Option<Subject>,
    /// What the agent should change
    #[arg(long, value_name = "TEXT", required = true, num_args = 1..)]
    reason: Vec<String>,
}

impl Reject {
    pub fn run(&self, project: &mut Project) -> Result<()> {
        let reason = required(&self.reason, "--reason")?;
        project.transact(|snap| {
            if is_about_interview(snap, self.subject) {
                consent::reject(snap, &reason)?;
            } else {
                approval::reject(snap, barrier(self.subject), &reason)?;
            }
            snap.out.messages.context.extend(position::next_for_agent(snap));
            Ok(())
        })
    }
}

#[derive(Debug, Args)]
pub struct Decide {
    /// Clauses such as "agree C1-C3", "override I2: why", "reject I3: why", "defer I4 to ISSUE", "agree all except C2", "agree rest"
    #[arg(required = true)]
    decisions: Vec<String>,
}

impl Decide {
    pub fn run(&self, project: &mut Project) -> Result<()> {
        let shorthand = required(&self.decisions, "DECISIONS")?;
        project.transact(|snap| {
            decide::decide(snap, &shorthand)?;
            snap.tell(position::next_for_person(snap));
            Ok(())
        })
    }
}

#[derive(Debug, Args)]
pub struct Skip {
    /// Why; needed if the request is high-risk
    #[arg(long, value_name = "TEXT", num_args = 1..)]
    reason: Vec<String>,
}

impl Skip {
    pub fn run(&self, project: &mut Project) -> Result<()> {
        project.transact(|snap| bypass::skip(snap, joined(&self.reason).as_deref()))
    }
}

#[derive(Debug, Args)]
pub struct Allow {
    /// The code in the denial
    code: String,
}

impl Allow {
    pub fn run(&self, project: &mut Project) -> Result<()> {
        project.transact(|snap| grants::give(snap, &self.code))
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
    #[arg(long = "for", value_name = "SPAN", value_parser = span)]
    span: Option<Duration>,
}

fn span(text: &str) -> Result<Duration, String> {
    let span = humantime::parse_duration(text).ok().filter(|span| !span.is_zero() && *span <= autonomy::LONGEST_SPAN);
    span.ok_or_else(|| "use a span of up to 7 days, such as 30m, 8h or 2d".to_owned())
}

impl Autonomy {
    pub fn turns_on(&self) -> bool {
        self.switch == Switch::On
    }

    pub fn run(&self, project: &mut Project) -> Result<()> {
        if self.span.is_some() && !self.turns_on() {
            return Err(Error::usage("--for goes with `autonomy on`.", "Try `ccc-hook autonomy on --for 2h`."));
        }
        project.transact(|snap| {
            match self.switch {
                Switch::On => autonomy::turn_on(snap, self.span.unwrap_or(autonomy::USUAL_SPAN))?,
                Switch::Off => autonomy::turn_off(snap),
                Switch::Status => snap.tell(autonomy::describe(snap)),
            }
            snap.out.messages.context.extend(position::next_for_agent(snap).filter(|_| self.turns_on()));
            Ok(())
        })
    }
}
