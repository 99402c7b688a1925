//! The command line, for people and for the agent. `/ccc` runs the same commands.

mod audit;
mod commands;
mod config;
mod consent;
mod doctor;
mod explain;
mod install;
mod interview;
mod manual;
pub mod output;
mod question;
pub mod slash;
mod status;
mod statusline;
mod workflow;

use std::io::Write;
use std::process::ExitCode;

use anstyle::Style;
use clap::Parser;

use crate::disk::env;
use crate::model::error::{Kind, Result};
use crate::model::text;
use crate::policy::position;
use crate::project::Project;
use crate::snapshot::{Actor, Snapshot};
use crate::store::Channel;
use commands::Cli;

/// The `ccc-hook` command. It exits 0 when done, 1 when refused or failed, and 2 on wrong usage.
pub fn command_line() -> ExitCode {
    let command = Cli::parse().command;
    let mut screen = output::screen();
    let mut console =
        Console { out: &mut screen, colour: output::has_colour(), width: output::width(), is_empty: true };
    let actor = Actor { session: env::session(), channel: Channel::Agent, attended: env::attended() };
    let outcome = Project::find(None, actor).and_then(|mut project| {
        project.with_history = true;
        let outcome = command.run(&mut project, &mut console);
        let mut said = project.messages.notices;
        said.extend(project.messages.context.into_iter().filter(|_| project.actor.channel == Channel::Agent));
        // Beside a report, which a program may be reading, messages go to stderr.
        if console.is_empty {
            said.iter().try_for_each(|line| console.line(line))?;
        } else {
            said.iter().for_each(|line| output::complain(line));
        }
        console.out.flush().map_err(Into::into).and(outcome)
    });
    let Err(error) = outcome else { return ExitCode::SUCCESS };
    if error.kind != Kind::ClosedPipe && !error.cause.is_empty() {
        output::complain(&format!("ccc-hook: {error}"));
    }
    ExitCode::from(error.exit_code())
}

/// Where a command's report goes.
struct Console<'a> {
    out: &'a mut dyn Write,
    colour: bool,
    /// The width to fit tables to, if there is one.
    width: Option<usize>,
    /// No report has been written.
    is_empty: bool,
}

impl Console<'_> {
    /// For output that is already safe for a terminal.
    fn raw(&mut self) -> &mut dyn Write {
        self.is_empty = false;
        self.out
    }

    fn line(&mut self, line: &str) -> Result<()> {
        Ok(writeln!(self.raw(), "{}", text::printable(line))?)
    }

    fn json(&mut self, value: &serde_json::Value) -> Result<()> {
        self.line(&format!("{value:#}"))
    }

    /// Text made safe for a terminal, and styled if this one takes colour.
    fn paint(&self, style: Style, words: &str) -> String {
        let words = text::printable(words);
        if self.colour { format!("{style}{words}{style:#}") } else { words }
    }
}

mod styles {
    use anstyle::{AnsiColor, Style};

    pub const PLAIN: Style = Style::new();
    pub const STRONG: Style = Style::new().bold();
    pub const FAINT: Style = Style::new().dimmed();
    pub const GOOD: Style = AnsiColor::Green.on_default();
    pub const NOTABLE: Style = AnsiColor::Yellow.on_default();
    pub const BAD: Style = AnsiColor::Red.on_default();
}

/// Runs a rule, and adds what comes next: for the person in a terminal, and otherwise for the agent.
fn act<T>(project: &mut Project, mut rule: impl FnMut(&mut Snapshot) -> Result<T>) -> Result<T> {
    project.transact(|snap| {
        let value = rule(snap)?;
        if snap.actor.channel == Channel::Terminal {
            snap.tell(t!("Next: {}", "次の手順: {}", position::next_for_person(snap)));
        } else {
            snap.out.messages.context.extend(position::next_for_agent(snap));
        }
        Ok(value)
    })
}

/// Words from the command line as one text, so that quotes are optional. Blank is none.
fn joined(words: &[String]) -> Option<String> {
    Some(words.join(" ").trim().to_owned()).filter(|text| !text.is_empty())
}

/// [`joined`], for a text that may not be blank.
fn required(words: &[String], what: &str) -> Result<String> {
    joined(words).ok_or_else(|| {
        crate::model::error::Error::usage(
            t!("{what} is blank.", "{what} が空です。"),
            t!("Give it a few words.", "内容を入力してください。"),
        )
    })
}
