//! A word of a prompt, and searches in a slice of words.
//!
//! A *list* is words separated by spaces. `pattern.rs` explains *patterns*.

use super::pattern;
use crate::model::text::is_listed;

/// What a word is made of.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Plain,
    Number,
    Version,
    /// An identifier, a flag or inline code.
    Code,
    File,
    /// An issue, a URL or an address.
    Reference,
    Quote,
    /// Japanese text that is not yet translated.
    Japanese,
    /// A comma, colon, dash or bracket.
    Pause,
}

/// Plain words are in lower case, without apostrophes. A quotation of several words has no text.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Word {
    pub text: String,
    pub kind: Kind,
}

impl Word {
    pub fn new(text: impl Into<String>, kind: Kind) -> Self {
        Self {
            text: text.into(),
            kind,
        }
    }

    pub fn is(&self, list: &str) -> bool {
        is_listed(list, &self.text)
    }

    /// Whether the list has this word or its singular.
    pub fn is_or_plural_of(&self, list: &str) -> bool {
        if self.is(list) {
            return true;
        }
        if let Some(stem) = self.text.strip_suffix("ies")
            && is_listed(list, &format!("{stem}y"))
        {
            return true;
        }
        if let Some(stem) = self.text.strip_suffix("es")
            && stem.ends_with(['s', 'x', 'h'])
            && is_listed(list, stem)
        {
            return true;
        }
        self.text
            .strip_suffix('s')
            .is_some_and(|stem| is_listed(list, stem))
    }

    pub fn points_into_project(&self) -> bool {
        matches!(self.kind, Kind::Code | Kind::File | Kind::Reference)
    }
}

/// Searches in a slice of words.
pub trait Words {
    /// Whether any word, or its singular, is listed.
    fn contains_any(&self, list: &str) -> bool;
    /// Whether the first word is listed.
    fn starts_with_any(&self, list: &str) -> bool;
    /// Whether the last word, or its singular, is listed.
    fn ends_with_any(&self, list: &str) -> bool;
    /// What follows the first of the patterns that matches at the start.
    fn after(&self, patterns: &str) -> Option<&[Word]>;
    /// The words before and after each match of the patterns.
    fn around(&self, patterns: &str) -> impl Iterator<Item = (&[Word], &[Word])>;
    /// Whether one of the patterns matches anywhere.
    fn matches(&self, patterns: &str) -> bool;
    /// The words before the first listed one.
    fn until(&self, list: &str) -> &[Word];
}

impl Words for [Word] {
    fn contains_any(&self, list: &str) -> bool {
        self.iter().any(|word| word.is_or_plural_of(list))
    }

    fn starts_with_any(&self, list: &str) -> bool {
        self.first().is_some_and(|word| word.is(list))
    }

    fn ends_with_any(&self, list: &str) -> bool {
        self.last().is_some_and(|word| word.is_or_plural_of(list))
    }

    fn after(&self, patterns: &str) -> Option<&[Word]> {
        patterns
            .split(';')
            .find_map(|pattern| pattern::after(self, pattern))
    }

    fn around(&self, patterns: &str) -> impl Iterator<Item = (&[Word], &[Word])> {
        (0..self.len()).filter_map(move |start| {
            let (before, rest) = self.split_at(start);
            Some((before, rest.after(patterns)?))
        })
    }

    fn matches(&self, patterns: &str) -> bool {
        pattern::occurs(self, patterns)
    }

    fn until(&self, list: &str) -> &[Word] {
        self.split(|word| word.is(list)).next().unwrap_or_default()
    }
}
