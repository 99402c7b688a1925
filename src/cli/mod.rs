//! The command line, for people and for the agent. `/ccc` runs the same commands.

mod audit;
mod check;
mod commands;
mod config;
mod consent;
pub mod discover;
mod doctor;
mod evidence;
mod explain;
mod help;
mod install;
mod interview;
mod manual;
pub mod output;
mod overview;
mod pre_push;
mod question;
mod report;
mod run;
pub mod slash;
mod status;
mod statusline;
mod words;
mod workflow;

use std::io::Write;
use std::process::ExitCode;

use anstyle::Style;
use clap::FromArgMatches;

use crate::host::environment;
use crate::model::{Actor, Channel, Error, ErrorKind, Result, redact, text};
use crate::project::Project;
use crate::say::{self, Voice};
use commands::Cli;

/// The `ccc-hook` command. It exits 0 when done, 1 when refused or failed, and 2 on wrong usage.
pub fn command_line() -> ExitCode {
    let command =
        Cli::from_arg_matches(&help::command().get_matches()).unwrap_or_else(|usage| usage.exit());
    let actor = Actor {
        session: environment::session(),
        channel: Channel::Agent,
        attended: environment::attended(),
    };
    let (outcome, voice) = match Project::find(None, actor) {
        Ok(mut project) => {
            let words = std::env::args_os()
                .skip(1)
                .map(|word| text::shell_word(&word.to_string_lossy()));
            project.typed = Some(redact::keep(&Vec::from_iter(words).join(" "), 400));
            (run(&command, &mut project), project.voice)
        }
        Err(error) => (Err(error), Voice::default()),
    };
    let Err(error) = outcome else {
        return ExitCode::SUCCESS;
    };
    let code = error.exit_code();
    if error.kind != ErrorKind::ClosedPipe && !error.cause.is_empty() {
        output::complain(&format!("ccc-hook: {}", voice.say(&error.into())));
    }
    ExitCode::from(code)
}

fn run(command: &Cli, project: &mut Project) -> Result<()> {
    let mut screen = output::screen();
    let mut console = Console {
        out: &mut screen,
        colour: output::has_colour(),
        width: output::width(),
        is_empty: true,
    };
    let outcome = command.run(project, &mut console);
    let mut said = std::mem::take(&mut project.messages.notices);
    if project.actor.channel == Channel::Agent {
        said.append(&mut project.messages.context);
    }
    // Beside a report, which a program may be reading, messages go to stderr.
    let has_report = !console.is_empty;
    for line in said.iter().map(|message| project.voice.say(message)) {
        if has_report {
            output::complain(&line);
        } else {
            console.line(&line)?;
        }
    }
    console.out.flush()?;
    outcome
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

    /// A styled word, and then plain ones.
    fn labelled(&mut self, style: Style, label: &str, words: &str) -> Result<()> {
        let line = format!("{}  {}", self.paint(style, label), text::printable(words));
        Ok(writeln!(self.raw(), "{line}")?)
    }

    fn json(&mut self, value: &serde_json::Value) -> Result<()> {
        self.line(&format!("{value:#}"))
    }

    /// Text made safe for a terminal, and styled if this one takes colour.
    fn paint(&self, style: Style, words: &str) -> String {
        let words = text::printable(words);
        if self.colour {
            format!("{style}{words}{style:#}")
        } else {
            words
        }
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

/// Adds what comes next: for the person in a terminal, and otherwise for the agent.
fn add_next_step(project: &mut Project) -> Result<()> {
    if project.actor.channel != Channel::Terminal {
        return brief_agent(project);
    }
    let step = project.refresh()?.view().next_for_person();
    project.tell_person(say::next(step));
    Ok(())
}

fn brief_agent(project: &mut Project) -> Result<()> {
    let moment = project.refresh()?;
    let view = moment.view();
    // The person may have acted on another session's work, whose next step is not this agent's.
    if view
        .workflow()
        .is_none_or(|workflow| view.holders().any(|holder| holder.id == workflow.id))
    {
        project.messages.context.extend(view.next_for_agent());
    }
    Ok(())
}

/// Words from the command line as one text, so that quotes are optional. Blank is none.
fn joined(words: &[String]) -> Option<String> {
    Some(words.join(" ").trim().to_owned()).filter(|text| !text.is_empty())
}

/// [`joined`], for a text that may not be blank.
fn required(words: &[String], what: &str) -> Result<String> {
    joined(words).ok_or_else(|| Error::usage(say::is_blank(what), say::give_words()))
}
