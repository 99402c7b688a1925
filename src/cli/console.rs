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
    /// One without colour, and of any width.
    pub fn new(out: &'a mut dyn Write, invocation: &'a mut Invocation) -> Self {
        Self {
            out,
            invocation,
            has_colour: false,
            width: None,
            has_report: false,
        }
    }

    /// Has the project decide, and keeps what that has to say.
    pub fn decide<I: Input>(&mut self, project: &Project, input: &I) -> Result<I::Verdict> {
        project.decide(input, self.invocation)
    }

    pub fn voice(&self) -> Voice {
        self.invocation.voice
    }

    /// What the person has not been told yet, for a command that tells it in its own layout.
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

    /// A message, in the reader's language.
    pub fn say(&mut self, message: &Message) -> Result<()> {
        self.line(&self.voice().say(message))
    }

    /// A styled word, and then plain ones.
    pub fn labelled(&mut self, style: Style, label: &str, words: &str) -> Result<()> {
        let line = format!("{}  {}", self.paint(style, label), text::printable(words));
        Ok(writeln!(self.raw(), "{line}")?)
    }

    pub fn json(&mut self, value: &serde_json::Value) -> Result<()> {
        self.line(&format!("{value:#}"))
    }

    /// Text made safe for a terminal, and styled if this one takes colour.
    pub fn paint(&self, style: Style, words: &str) -> String {
        let words = text::printable(words);
        if self.has_colour {
            format!("{style}{words}{style:#}")
        } else {
            words
        }
    }
}
