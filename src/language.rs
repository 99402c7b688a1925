//! The language that people are addressed in. Like a locale, it is set once, when the preferences are read.

use std::cell::Cell;

thread_local! {
    static JAPANESE: Cell<bool> = const { Cell::new(false) };
}

pub fn set_japanese(japanese: bool) {
    JAPANESE.set(japanese);
}

pub fn is_japanese() -> bool {
    JAPANESE.get()
}

/// Whether the text has any kana or kanji.
pub fn has_japanese(text: &str) -> bool {
    text.chars().any(|c| matches!(c, '\u{3040}'..='\u{30ff}' | '\u{4e00}'..='\u{9fff}'))
}

/// Formats a message for a person: the English first, then the Japanese, then any arguments of both.
/// What only the agent reads is plain English and uses `format!`.
macro_rules! t {
    ($english:literal, $japanese:literal $(, $argument:expr)* $(,)?) => {
        if $crate::language::is_japanese() {
            format!($japanese $(, $argument)*)
        } else {
            format!($english $(, $argument)*)
        }
    };
}
