//! The command line, for people and for the agent. `/ccc` runs the same commands.

mod audit;
mod backups;
mod check;
mod commands;
mod config;
mod consent;
mod console;
mod doctor;
mod explain;
mod flag_values;
mod help;
mod install;
mod interview;
mod manual;
mod pre_push;
mod prove;
mod question;
mod report;
mod run;
mod slash;
mod status;
mod statusline;
mod styles;
mod verify;
mod workflow;

use std::io::Write;
use std::process::ExitCode;

use clap::FromArgMatches;
use commands::Cli;
use console::Console;

use crate::disk::output;
use crate::engine::needs;
use crate::model::ours::{Hook, SLASH_COMMAND};
use crate::model::{Channel, Error, ErrorKind, Result, redact, text};
use crate::project::{Invocation, Project};
use crate::{hooks, say};

/// The `ccc-hook` command. It exits 0 when done, 1 when refused or failed, and 2 on wrong usage.
pub fn command_line() -> ExitCode {
    if std::env::args_os()
        .nth(1)
        .is_some_and(|first| first == SLASH_COMMAND)
    {
        return hooks::serve(Hook::UserPrompt, slash::handle);
    }
    let matches = help::command().get_matches();
    let cli = Cli::from_arg_matches(&matches).unwrap_or_else(|usage| usage.exit());
    let mut invocation = Invocation::default();
    let Err(error) = run(&cli, &mut invocation) else {
        return ExitCode::SUCCESS;
    };
    let code = error.exit_code();
    if matches!(error.kind, ErrorKind::Failed | ErrorKind::Usage) {
        let message = invocation.voice.say(&error.into());
        output::complain(&format!("ccc-hook: {message}"));
    }
    ExitCode::from(code)
}

fn run(cli: &Cli, invocation: &mut Invocation) -> Result<()> {
    let project = Project::of_shell(cli.target(), typed_arguments())?;
    let is_agent = project.actor().channel == Channel::Agent;
    invocation.voice = project.voice();
    // Messages for the agent suggest `/ccc` only if the state shows that it works here.
    if is_agent && let Ok(voice) = project.read(needs::nothing, |view| Ok(view.voice())) {
        invocation.voice = voice;
    }

    let mut screen = output::screen();
    let mut console = Console::new(&mut screen, invocation);
    console.has_colour = output::has_colour();
    console.width = output::width();
    let outcome = cli.command.run(&project, &mut console);

    let mut messages = std::mem::take(&mut console.invocation.messages);
    if is_agent {
        messages.notices.append(&mut messages.context);
    }
    // Beside a report, which a program may be reading, messages go to stderr.
    let has_report = console.has_report();
    for message in &messages.notices {
        if has_report {
            output::complain(&console.voice().say(message));
        } else {
            console.say(message)?;
        }
    }
    screen.flush()?;
    outcome
}

/// This process's arguments, quoted for a shell and with secrets redacted.
fn typed_arguments() -> String {
    let words: Vec<_> = std::env::args_os()
        .skip(1)
        .map(|word| text::shell_word(&word.to_string_lossy()))
        .collect();
    redact::for_storage(&words.join(" "), 400)
}

/// Fails unless a person gave the command. It is for commands that do their work outside the
/// engine, which checks the others itself.
fn require_person(project: &Project, command: &str) -> Result<()> {
    if project.actor().consent().is_some() {
        return Ok(());
    }
    // The refusal's wording depends on the state, which shows whether `/ccc` would work.
    project.read(needs::nothing, |view| {
        Ok(view.consent(command).map(drop)?)
    })
}

/// Adds what comes next: for the person in a terminal, and otherwise for the agent.
fn add_next_step(project: &Project, console: &mut Console) -> Result<()> {
    if project.actor().channel != Channel::Terminal {
        return tell_agent_next_step(project, console);
    }
    let step = project.refresh(console.invocation, |view| Ok(view.next_for_person()?))?;
    console.tell_person(say::next(step));
    Ok(())
}

fn tell_agent_next_step(project: &Project, console: &mut Console) -> Result<()> {
    let step = project.refresh(console.invocation, |view| {
        // The person may have acted on another session's work, whose next step is not this agent's.
        let is_other_sessions = view
            .workflow()
            .is_some_and(|workflow| !view.governing().any(|own| own.id == workflow.id));
        if is_other_sessions {
            return Ok(None);
        }
        Ok(view.next_for_agent()?)
    })?;
    console.invocation.messages.context.extend(step);
    Ok(())
}

/// Joins words from the command line, so that quotes are optional. None if they are blank.
fn joined(words: &[String]) -> Option<String> {
    let text = words.join(" ").trim().to_owned();
    if text.is_empty() { None } else { Some(text) }
}

/// [`joined`], for a text that may not be blank.
fn required(words: &[String], what: &str) -> Result<String> {
    joined(words).ok_or_else(|| Error::usage(say::is_blank(what), say::give_words()))
}
