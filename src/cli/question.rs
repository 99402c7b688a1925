//! The agent's dealings with the person: `question`, `assume`, `escalate` and `handoff`.

use clap::Args;

use super::{Console, required};
use crate::config::yaml;
use crate::host::question::{Choice, Question};
use crate::interview::triggers::Trigger;
use crate::interview::{consent, format, interaction};
use crate::model::error::{Error, Result};
use crate::model::text;
use crate::policy::{bypass, position};
use crate::project::Project;
use crate::snapshot::Snapshot;
use crate::workflow;

#[derive(Debug, Args)]
pub struct Ask {
    /// A standard trigger [default: the gate or interview that awaits the person]
    #[arg(value_enum, ignore_case = true)]
    trigger: Option<Trigger>,
    /// Replace a trigger's options; give 2 to 4, the recommended one first
    #[arg(long = "option", value_name = "LABEL: EFFECT", requires = "trigger")]
    options: Vec<String>,
}

impl Ask {
    pub fn run(&self, project: &mut Project, console: &mut Console) -> Result<()> {
        let question = project.transact(|snap| match self.trigger {
            Some(trigger) => self.of_trigger(snap, trigger),
            None => awaited(snap),
        })?;
        console.json(&question.tool_input())
    }

    fn of_trigger(&self, snap: &mut Snapshot, trigger: Trigger) -> Result<Question> {
        let choice = |option: &String| {
            let (label, effect) = option.split_once([':', '：']).unwrap_or((option, ""));
            Choice::new(text::one_line(label), text::one_line(effect))
        };
        let question = trigger.question(self.options.iter().map(choice).collect());
        let faults = format::faults(&question);
        if !faults.is_empty() {
            return Err(Error::usage("Each --option is \"LABEL: EFFECT\".", format!("Please {}.", faults.join("; "))));
        }
        snap.once(&text::name_of(trigger));
        interaction::await_answer(snap, Some(trigger), &question);
        Ok(question)
    }
}

/// An interview that closes source comes first, then a gate, then the lane of a finished interview.
fn awaited(snap: &Snapshot) -> Result<Question> {
    let (of_interview, of_gate) = (consent::question(snap)?, workflow::question::current(snap));
    let is_open = consent::awaiting(snap).is_some_and(|inquiry| inquiry.is_open());
    if is_open { of_interview } else { of_gate.or(of_interview) }.ok_or_else(|| {
        let next = position::next_for_agent(snap).unwrap_or_else(|| position::next_for_person(snap));
        Error::new(t!("Nothing awaits the person's approval.", "承認待ちのものはありません。"), next)
    })
}

#[derive(Debug, Args)]
pub struct Assume {
    /// What is taken for granted
    #[arg(required = true)]
    text: Vec<String>,
}

impl Assume {
    pub fn run(&self, project: &mut Project) -> Result<()> {
        let assumption = required(&self.text, "TEXT")?;
        project.update(|snap| bypass::assume(snap, &assumption))
    }
}

#[derive(Debug, Args)]
pub struct Escalate {
    /// From 1 to 4; after three without an answer, the next is 4
    #[arg(value_parser = clap::value_parser!(u8).range(1..=4))]
    level: u8,
    /// What is unknown; at level 1, what is assumed instead
    #[arg(required = true)]
    text: Vec<String>,
}

impl Escalate {
    pub fn run(&self, project: &mut Project) -> Result<()> {
        let unknown = required(&self.text, "TEXT")?;
        project.transact(|snap| interaction::escalate(snap, self.level, &unknown))
    }
}

pub fn handoff(project: &mut Project, console: &mut Console) -> Result<()> {
    console.line(yaml::write(&interaction::handoff(&project.peek()?)).trim_end())
}
