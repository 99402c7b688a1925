//! `/ccc`: the command line, run by the prompt hook with the authority of the person who typed it.

use std::io::{self, Write};

use clap::FromArgMatches;

use super::Console;
use super::commands::Cli;
use crate::host::payload::{HookEvent, Payload};
use crate::host::reply::Reply;
use crate::model::{Channel, Error, ErrorKind, Message, Result};
use crate::project::{Invocation, Project};
use crate::say;

/// Only the end of a longer report is kept, since that is its newest part.
const MAX_REPORT_BYTES: usize = 8000;

/// A report is shown without a model call. After a decision, the agent is told and carries on.
pub fn handle(
    event: HookEvent,
    payload: &Payload,
    project: &Project,
    invocation: &mut Invocation,
) -> Result<Reply> {
    if event != HookEvent::SlashCommand {
        return Ok(Reply::NoObjection);
    }
    let Some(arguments) = payload.our_arguments() else {
        return Ok(Reply::NoObjection);
    };
    // The agent's shell can start a client on this session and type into it, but only an unattended
    // one.
    if !project.actor().attended {
        return Err(Error::new(say::slash_unattended(), say::use_terminal()));
    }
    let cli = match parse(&arguments) {
        Ok(cli) => cli,
        Err(usage) => return Ok(Reply::Block(usage.to_string().into())),
    };
    let project = project
        .through(Channel::SlashCommand)?
        .acting_on(cli.target());
    invocation.voice.has_slash_command = true;
    let mut report = LastLines(Vec::new());
    let mut console = Console::new(&mut report, invocation);
    console.width = Some(100);
    let error = match cli.command.run(&project, &mut console) {
        Err(error) if error.kind == ErrorKind::HandledByAnotherRegistration => return Err(error),
        outcome => outcome.err(),
    };

    let messages = &mut invocation.messages;
    if error.is_none() && cli.command.wakes_the_agent() && !messages.context.is_empty() {
        let done = say::agent::slash_done(arguments, Message::join(&messages.notices, " "));
        messages.context.insert(0, done);
        return Ok(Reply::NoObjection);
    }
    let mut shown = std::mem::take(&mut messages.notices);
    shown.push(String::from_utf8_lossy(&report.0).as_ref().into());
    shown.extend(error.map(Message::from));
    let mut lines: Vec<_> = shown
        .iter()
        .map(|message| invocation.voice.say(message))
        .collect();
    lines.retain(|line| !line.trim().is_empty());
    // A report starts on a line of its own, so that its columns line up.
    if !report.0.is_empty() {
        lines.insert(0, arguments);
    }
    Ok(Reply::Block(lines.join("\n").trim_end().into()))
}

fn parse(arguments: &str) -> Result<Cli, clap::Error> {
    let mut words = split(arguments);
    if words.is_empty() {
        words.push("status".to_owned());
    }
    words.insert(0, "/ccc".to_owned());
    Cli::from_arg_matches(&super::help::command().try_get_matches_from(words)?)
}

/// Splits the arguments into words. Unlike in a shell, `#12` is no comment, and `it's` opens no
/// quote.
fn split(arguments: &str) -> Vec<String> {
    let mut words = Vec::new();
    let mut rest = arguments.trim();
    while !rest.is_empty() {
        let (word, after) = first_word(rest);
        words.push(word);
        rest = after.trim_start();
    }
    words
}

/// The first word without its quotes, and the text after it. A quote may open at the start of the
/// word, or after `KEY=`.
fn first_word(text: &str) -> (String, &str) {
    let (unquoted, after_unquoted) = text.split_once(char::is_whitespace).unwrap_or((text, ""));
    let key = match unquoted.split_once('=') {
        Some((key, _)) if !key.starts_with(['"', '\'']) => format!("{key}="),
        _ => String::new(),
    };
    match text.strip_prefix(&key).and_then(quoted) {
        Some((inside, after)) => (key + inside, after),
        None => (unquoted.to_owned(), after_unquoted),
    }
}

/// What is inside the quotes that the text opens with, and what follows them.
fn quoted(text: &str) -> Option<(&str, &str)> {
    let pairs = [('"', '"'), ('\'', '\''), ('“', '”'), ('「', '」')];
    let (body, close) = pairs
        .iter()
        .find_map(|(open, close)| Some((text.strip_prefix(*open)?, *close)))?;
    // Only a quote at the end of a word closes, so `'it's down'` is one word.
    for (at, _) in body.match_indices(close) {
        let after = body.get(at + close.len_utf8()..)?;
        if after.is_empty() || after.starts_with(char::is_whitespace) {
            return Some((body.get(..at)?, after));
        }
    }
    None
}

/// Keeps the last whole lines of what is written to it.
struct LastLines(Vec<u8>);

impl Write for LastLines {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.extend_from_slice(bytes);
        if self.0.len() > MAX_REPORT_BYTES {
            let start = self.0.len() - MAX_REPORT_BYTES * 3 / 4;
            let line = self
                .0
                .iter()
                .skip(start)
                .position(|byte| *byte == b'\n')
                .unwrap_or(0);
            self.0.splice(..start + line, "…".bytes());
        }
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn arguments_are_split_as_people_type_them() {
        assert_eq!(
            split("reject --reason it's #12"),
            ["reject", "--reason", "it's", "#12"]
        );
        assert_eq!(
            split(" skip --reason 'it's down'  x"),
            ["skip", "--reason", "it's down", "x"]
        );
        assert_eq!(
            split("config set a=\"b c\" “d e” \"f=g h\" \"open"),
            ["config", "set", "a=b c", "d e", "f=g h", "\"open"]
        );
    }
}
