//! What a run shows: a line for each thing that happens and, on a terminal, one that keeps changing
//! beneath them.

use std::time::Duration;

use indicatif::{ProgressBar, ProgressStyle};

use crate::cli::Console;
use crate::cli::styles::{FAINT, GOOD, NOTABLE, PLAIN, STRONG};
use crate::disk::clock;
use crate::model::{Message, text};
use crate::runner::{Display, Tone};

pub struct Terminal<'a, 'b> {
    console: &'a mut Console<'b>,
    /// It draws nothing unless stderr is a terminal.
    bar: ProgressBar,
}

impl<'a, 'b> Terminal<'a, 'b> {
    pub fn new(console: &'a mut Console<'b>) -> Self {
        let style = ProgressStyle::with_template(
            "{spinner} {elapsed_precise} {prefix:.bold}  {wide_msg:.dim}",
        );
        let bar = ProgressBar::new_spinner()
            .with_style(style.unwrap_or_else(|_| ProgressStyle::default_spinner()));
        if !bar.is_hidden() {
            bar.enable_steady_tick(Duration::from_millis(120));
        }
        Self { console, bar }
    }
}

impl Display for Terminal<'_, '_> {
    fn line(&mut self, tone: Tone, message: &Message) {
        let style = match tone {
            Tone::Plain => PLAIN,
            Tone::Heading => STRONG,
            Tone::Good => GOOD,
            Tone::Warning => NOTABLE,
        };
        let time = self.console.paint(FAINT, &clock::now().time_of_day());
        let words = self
            .console
            .paint(style, &self.console.voice().say(message));
        let out = self.console.raw();
        // The work goes on even if nobody reads this any more.
        let _ = self
            .bar
            .suspend(|| writeln!(out, "{time}  {words}").and_then(|()| out.flush()));
    }

    fn doing(&mut self, what: &Message) {
        self.bar
            .set_message(text::one_line(&self.console.voice().say(what)));
    }

    fn position(&mut self, position: &Message) {
        self.bar.set_prefix(self.console.voice().say(position));
    }
}

impl Drop for Terminal<'_, '_> {
    fn drop(&mut self) {
        self.bar.finish_and_clear();
    }
}
