//! The agent's dealings with the person: `question`, `assume`, `escalate` and `handoff`.

use clap::Args;

use super::{Console, required};
use crate::config::yaml;
use crate::engine::{Command, needs};
use crate::interaction::{Level, format, triggers};
use crate::model::{Choice, Error, Message, Question, Result, Trigger, text};
use crate::project::Project;
use crate::say;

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
    pub fn run(&self, project: &Project, console: &mut Console) -> Result<()> {
        let question = match self.trigger {
            Some(trigger) => self.of_trigger(project, trigger, console)?,
            None => {
                let question = project.refresh(console.invocation, |view| view.question())?;
                console.voice().ask(&question)
            }
        };
        console.json(&say::dialog(&question))
    }

    fn of_trigger(
        &self,
        project: &Project,
        trigger: Trigger,
        console: &mut Console,
    ) -> Result<Question<String>> {
        let choices = self.options.iter().map(|option| parse_choice(option));
        let question = triggers::question(trigger, choices.collect());
        let question = console.voice().ask(&question);
        let faults = format::faults(std::slice::from_ref(&question), console.voice().language);
        if !faults.is_empty() {
            let hint = Message::from("Please ")
                .then(Message::join(faults, "; "))
                .then(".");
            return Err(Error::usage("Each --option is \"LABEL: EFFECT\".", hint));
        }
        let command = Command::Ask {
            trigger,
            question: question.clone(),
        };
        console.decide(project, &command)?;
        Ok(question)
    }
}

/// Parses `LABEL: EFFECT`.
fn parse_choice(option: &str) -> Choice {
    let (label, effect) = option.split_once([':', '：']).unwrap_or((option, ""));
    Choice::new(text::one_line(label), text::one_line(effect))
}

#[derive(Debug, Args)]
pub struct Assume {
    /// What is taken for granted
    #[arg(required = true)]
    text: Vec<String>,
}

impl Assume {
    pub fn run(&self, project: &Project, console: &mut Console) -> Result<()> {
        let assumption = required(&self.text, "TEXT")?;
        console.decide(project, &Command::Assume { assumption })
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
    pub fn run(&self, project: &Project, console: &mut Console) -> Result<()> {
        let unknown = required(&self.text, "TEXT")?;
        let level = match self.level {
            1 => Level::GoOnSafely,
            2 => Level::Ask,
            3 => Level::Pause,
            _ => Level::Abort,
        };
        console.decide(project, &Command::Escalate { level, unknown })
    }
}

pub fn handoff(project: &Project, console: &mut Console) -> Result<()> {
    let handoff = project.read(needs::nothing, |view| {
        Ok(view.session().confirmations.handoff())
    })?;
    console.line(yaml::write(&handoff).trim_end())
}
