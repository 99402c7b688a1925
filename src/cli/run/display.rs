//! What a run shows: a line for each thing that happens and, on a terminal, one that keeps changing beneath them.

use std::time::Duration;

use anstyle::Style;
use indicatif::{ProgressBar, ProgressStyle};

use crate::cli::Console;
use crate::cli::styles::{FAINT, PLAIN};
use crate::disk::clock;
use crate::model::{Message, text};
use crate::say::{self, Voice};

pub struct Display<'a, 'b> {
    console: &'a mut Console<'b>,
    voice: Voice,
    /// It draws nothing unless stderr is a terminal.
    bar: ProgressBar,
}

impl<'a, 'b> Display<'a, 'b> {
    pub fn new(console: &'a mut Console<'b>, voice: Voice) -> Self {
        let style = ProgressStyle::with_template(
            "{spinner} {elapsed_precise} {prefix:.bold}  {wide_msg:.dim}",
        );
        let bar = ProgressBar::new_spinner()
            .with_style(style.unwrap_or_else(|_| ProgressStyle::default_spinner()));
        if !bar.is_hidden() {
            bar.enable_steady_tick(Duration::from_millis(120));
        }
        Self {
            console,
            voice,
            bar,
        }
    }

    /// The work goes on even if nobody reads this any more.
    pub fn line(&mut self, style: Style, message: &Message) {
        let time = self.console.paint(FAINT, &clock::now().time_of_day());
        let line = format!(
            "{time}  {}",
            self.console.paint(style, &self.voice.say(message))
        );
        let out = self.console.raw();
        let _ = self
            .bar
            .suspend(|| writeln!(out, "{line}").and_then(|()| out.flush()));
    }

    pub fn lines(&mut self, messages: Vec<Message>) {
        for message in &messages {
            self.line(PLAIN, message);
        }
    }

    pub fn position(&self, task: u32, total: u32, attempt: u32, dollars: f64) {
        self.bar.set_prefix(self.voice.say(&say::run_position(
            task,
            total,
            attempt,
            format!("{dollars:.2}"),
        )));
    }

    pub fn doing(&self, what: &Message) {
        self.bar.set_message(text::one_line(&self.voice.say(what)));
    }
}

impl Drop for Display<'_, '_> {
    fn drop(&mut self) {
        self.bar.finish_and_clear();
    }
}
