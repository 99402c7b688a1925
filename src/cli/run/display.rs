//! What a run shows: a line for each thing that happens and, on a terminal, one for each job that
//! keeps changing beneath them.

use std::collections::BTreeMap;
use std::time::Duration;

use indicatif::{MultiProgress, ProgressBar, ProgressStyle};

use crate::cli::console::Console;
use crate::cli::styles::{FAINT, GOOD, NOTABLE, PLAIN, STRONG};
use crate::disk::clock;
use crate::model::{Message, SessionId, text};
use crate::runner::{Display, Tone};

pub struct Terminal<'a, 'b> {
    console: &'a mut Console<'b>,
    /// It draws nothing unless stderr is a terminal.
    bars: MultiProgress,
    jobs: BTreeMap<SessionId, ProgressBar>,
}

impl<'a, 'b> Terminal<'a, 'b> {
    pub fn new(console: &'a mut Console<'b>) -> Self {
        Self {
            console,
            bars: MultiProgress::new(),
            jobs: BTreeMap::new(),
        }
    }
}

fn new_bar(bars: &MultiProgress) -> ProgressBar {
    let style =
        ProgressStyle::with_template("{spinner} {elapsed_precise} {prefix:.bold}  {wide_msg:.dim}");
    let bar = bars.add(
        ProgressBar::new_spinner()
            .with_style(style.unwrap_or_else(|_| ProgressStyle::default_spinner())),
    );
    if !bar.is_hidden() {
        bar.enable_steady_tick(Duration::from_millis(120));
    }
    bar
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
            .bars
            .suspend(|| writeln!(out, "{time}  {words}").and_then(|()| out.flush()));
    }

    fn job(&mut self, session: &SessionId, position: &Message, doing: &Message) {
        let voice = self.console.voice();
        let bar = self
            .jobs
            .entry(session.clone())
            .or_insert_with(|| new_bar(&self.bars));
        bar.set_prefix(text::clip(&text::one_line(&voice.say(position)), 48));
        bar.set_message(text::one_line(&voice.say(doing)));
    }

    fn job_ended(&mut self, session: &SessionId) {
        if let Some(bar) = self.jobs.remove(session) {
            bar.finish_and_clear();
        }
    }
}
