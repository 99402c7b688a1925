//! Wording. Rules make [`Message`]s from the catalogues here, and a [`Voice`] puts them into a
//! language at the edge.
//!
//! What a person reads is in `english` and its translations. What only the agent reads is in
//! English alone.

/// Makes a function of each phrase, so that a wrong name or a missing argument does not compile.
macro_rules! phrases {
    ($($name:ident($($argument:ident),*) = $english:literal;)+) => {
        $(pub fn $name($($argument: impl Into<Message>),*) -> Message {
            let arguments = vec![$((stringify!($argument).into(), $argument.into())),*];
            super::phrase(stringify!($name), $english, arguments)
        })+

        /// Each phrase's name, arguments and English.
        #[cfg(test)]
        pub(super) const PHRASES: &[(&str, &[&str], &str)] =
            &[$((stringify!($name), &[$(stringify!($argument)),*], $english)),+];
    };
}

pub mod agent;
mod english;
mod language;
pub mod room;
#[cfg(test)]
mod tests;
mod voice;

use std::borrow::Cow;
use std::time::Duration;

pub use english::*;
pub use language::Language;
pub use voice::{Voice, dialog};

use crate::model::risk::Risk;
use crate::model::time::{DAY, HOUR, MINUTE};
use crate::model::{Barrier, Choice, Gate, Message, Phrase, text};

fn phrase(
    name: &'static str,
    english: &'static str,
    arguments: Vec<(Cow<'static, str>, Message)>,
) -> Message {
    Message::Phrase(Box::new(Phrase {
        name: name.into(),
        english: english.into(),
        arguments,
    }))
}

/// The message as files keep it, whatever the person's language.
pub fn in_english(message: &Message) -> String {
    Voice::default().say(message)
}

/// A command of ours, to be spelled as the reader would type it.
pub fn command(words: impl Into<String>) -> Message {
    Message::Command {
        command: words.into(),
    }
}

/// A span in its largest whole unit: "2 hours".
pub fn roughly(span: Duration) -> Message {
    match rounded(span, MINUTE) {
        0 => under_a_minute(),
        1 => one_minute(),
        count @ ..=90 => minutes(count),
        _ if rounded(span, HOUR) < 48 => hours(rounded(span, HOUR)),
        _ => days(rounded(span, DAY)),
    }
}

fn rounded(span: Duration, unit: Duration) -> u64 {
    (span.as_secs() + unit.as_secs() / 2) / unit.as_secs()
}

/// A `- ` line for each of the first `most` items, and one that counts the rest.
pub fn some_of(mut items: impl Iterator<Item = Message>, most: usize) -> Message {
    let mut shown: Vec<_> = items.by_ref().take(most).collect();
    let more = items.count();
    if more > 0 {
        shown.push(and_more(more));
    }
    Message::bullets(shown)
}

pub fn count_of_files(count: usize) -> Message {
    if count == 1 { one_file() } else { files(count) }
}

/// "3 passed, 1 skipped".
pub fn tally(tally: crate::model::Tally) -> Message {
    let mut counts = vec![tests_passed(tally.passed)];
    if tally.failed > 0 {
        counts.push(tests_failed(tally.failed));
    }
    if tally.skipped > 0 {
        counts.push(tests_skipped(tally.skipped));
    }
    Message::join(counts, ", ")
}

/// The hint for a word that is not among `choices`.
pub fn choose_from(word: &str, choices: &[&str]) -> Message {
    match text::nearest(word, choices.iter().copied()) {
        Some(near) => did_you_mean(near, choices.join(", ")),
        None => the_choices(choices.join(", ")),
    }
}

/// The options of a question that asks for approval: `yes`, changes, or later.
pub fn approval_options(yes: Choice) -> Vec<Choice> {
    vec![
        yes,
        Choice::new(request_changes(), request_changes_effect()),
        Choice::new(not_now(), not_now_effect()),
    ]
}

impl From<Gate> for Message {
    fn from(gate: Gate) -> Self {
        match gate {
            Gate::Spec => gate_1(),
            Gate::Review => gate_2(),
            Gate::Merge => gate_3(),
        }
    }
}

impl From<Barrier> for Message {
    fn from(barrier: Barrier) -> Self {
        match barrier {
            Barrier::Gate(gate) => gate.into(),
            Barrier::Checkpoint => the_checkpoint(),
        }
    }
}

pub fn risk(risk: Risk) -> Message {
    match risk {
        Risk::Deploy => risk_deploy(),
        Risk::Release => risk_release(),
        Risk::Delete => risk_delete(),
        Risk::Permission => risk_permission(),
        Risk::Public => risk_public(),
        Risk::Custom => risk_custom(),
    }
}
