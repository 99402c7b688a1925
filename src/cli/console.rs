//! Where a command's report and its messages go.

use std::io::Write;

use anstyle::Style;

use crate::engine::Input;
use crate::model::{Message, Result, text};
use crate::project::{Invocation, Project};
use crate::say::Voice;

pub struct Console<'a> {
    out: &'a mut dyn Write,
    /// Its messages are shown once the command is done.
    pub invocation: &'a mut Invocation,
    pub has_colour: bool,
    /// The width to fit tables to, if there is one.
    pub width: Option<usize>,
    has_report: bool,
}

impl<'a> Console<'a> {
    /// A console without colour, and with no limit to its width.
    pub fn new(out: &'a mut dyn Write, invocation: &'a mut Invocation) -> Self {
        Self {
            out,
            invocation,
            has_colour: false,
            width: None,
            has_report: false,
        }
    }

    /// Decides the input and commits the decision. Its messages are shown after the command.
    pub fn decide<I: Input>(&mut self, project: &Project, input: &I) -> Result<I::Verdict> {
        project.decide(input, self.invocation)
    }

    pub fn voice(&self) -> Voice {
        self.invocation.voice
    }

    /// Takes the pending notices, for a command that shows them in its own layout.
    pub fn take_notices(&mut self) -> Vec<Message> {
        std::mem::take(&mut self.invocation.messages.notices)
    }

    pub fn tell_person(&mut self, notice: impl Into<Message>) {
        self.invocation.tell_person(notice);
    }

    /// Whether anything has been written.
    pub fn has_report(&self) -> bool {
        self.has_report
    }

    /// For output that is already safe for a terminal.
    pub fn raw(&mut self) -> &mut dyn Write {
        self.has_report = true;
        self.out
    }

    pub fn line(&mut self, line: &str) -> Result<()> {
        Ok(writeln!(self.raw(), "{}", text::printable(line))?)
    }

    /// Prints a message in the reader's language.
    pub fn say(&mut self, message: &Message) -> Result<()> {
        self.line(&self.voice().say(message))
    }

    pub fn lines(&mut self, lines: impl IntoIterator<Item = String>) -> Result<()> {
        for line in lines {
            self.line(&line)?;
        }
        Ok(())
    }

    pub fn styled_line(&mut self, style: Style, line: &str) -> Result<()> {
        let line = self.paint(style, line);
        Ok(writeln!(self.raw(), "{line}")?)
    }

    /// Prints a styled label, followed by plain text.
    pub fn labelled(&mut self, style: Style, label: &str, words: &str) -> Result<()> {
        let line = format!("{}  {}", self.paint(style, label), text::printable(words));
        Ok(writeln!(self.raw(), "{line}")?)
    }

    pub fn json(&mut self, value: &serde_json::Value) -> Result<()> {
        self.line(&format!("{value:#}"))
    }

    /// Text made safe for a terminal, and styled if the console has colour.
    pub fn paint(&self, style: Style, words: &str) -> String {
        let words = text::printable(words);
        if self.has_colour {
            format!("{style}{words}{style:#}")
        } else {
            words
        }
    }
}
