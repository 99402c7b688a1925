//! A word of a prompt, and questions to ask of a run of words.
//!
//! A *list* is words separated by spaces. `pattern.rs` explains *patterns*.

use super::pattern;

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
    /// Japanese text that is not yet glossed.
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
        listed(list, &self.text)
    }

    /// Whether the list has this word or its singular.
    pub fn is_a(&self, list: &str) -> bool {
        self.is(list)
            || self.text.strip_suffix('s').is_some_and(|stem| {
                listed(list, stem)
                    || stem
                        .strip_suffix('e')
                        .is_some_and(|stem| stem.ends_with(['s', 'x', 'h']) && listed(list, stem))
                    || stem
                        .strip_suffix("ie")
                        .is_some_and(|stem| listed(list, &format!("{stem}y")))
            })
    }

    /// Whether it points at a place in the project.
    pub fn is_anchor(&self) -> bool {
        matches!(self.kind, Kind::Code | Kind::File | Kind::Reference)
    }
}

/// Whether the word stands whole in the list. One substring search rules out most words.
pub fn listed(list: &str, word: &str) -> bool {
    let Some(&first) = word.as_bytes().first().filter(|_| list.contains(word)) else {
        return false;
    };
    let is_edge = |at: usize| list.as_bytes().get(at).is_none_or(|&byte| byte == b' ');
    memchr::arch::all::memchr::One::new(first)
        .iter(list.as_bytes())
        .any(|at| {
            is_edge(at.wrapping_sub(1))
                && is_edge(at + word.len())
                && list.get(at..at + word.len()) == Some(word)
        })
}

/// Questions to ask of a run of words.
pub trait Words {
    /// Whether any word, or its singular, is listed.
    fn mention(&self, list: &str) -> bool;
    fn open_with(&self, list: &str) -> bool;
    fn end_with(&self, list: &str) -> bool;
    fn have(&self, kind: Kind) -> bool;
    /// What follows the first of the patterns that matches at the start. They must open with plain words.
    fn after(&self, patterns: &str) -> Option<&[Word]>;
    /// The words before and after each match of the patterns.
    fn around(&self, patterns: &str) -> impl Iterator<Item = (&[Word], &[Word])>;
    /// Whether one of the patterns matches anywhere.
    fn say(&self, patterns: &str) -> bool;
    /// The words before the first listed one.
    fn until(&self, list: &str) -> &[Word];
}

impl Words for [Word] {
    fn mention(&self, list: &str) -> bool {
        self.iter().any(|word| word.is_a(list))
    }

    fn open_with(&self, list: &str) -> bool {
        self.first().is_some_and(|word| word.is(list))
    }

    fn end_with(&self, list: &str) -> bool {
        self.last().is_some_and(|word| word.is_a(list))
    }

    fn have(&self, kind: Kind) -> bool {
        self.iter().any(|word| word.kind == kind)
    }

    fn after(&self, patterns: &str) -> Option<&[Word]> {
        // One substring search rules out most words.
        let first = self
            .first()
            .filter(|word| !word.text.is_empty() && patterns.contains(&word.text))?;
        let mut candidates = patterns
            .split(';')
            .filter(|pattern| pattern.contains(&first.text));
        candidates.find_map(|pattern| pattern::after(self, pattern))
    }

    fn around(&self, patterns: &str) -> impl Iterator<Item = (&[Word], &[Word])> {
        (0..self.len()).filter_map(move |start| {
            let (before, rest) = self.split_at(start);
            Some((before, rest.after(patterns)?))
        })
    }

    fn say(&self, patterns: &str) -> bool {
        pattern::occurs(self, patterns)
    }

    fn until(&self, list: &str) -> &[Word] {
        self.split(|word| word.is(list)).next().unwrap_or_default()
    }
}

/// Whether the text holds any listed fragment; for Japanese, which has no spaces.
pub fn holds(text: &str, fragments: &str) -> bool {
    !text.is_ascii() && fragments.split(' ').any(|fragment| text.contains(fragment))
}

/// Whether the text ends in any listed fragment.
pub fn ends_in(text: &str, fragments: &str) -> bool {
    !text.is_ascii()
        && fragments
            .split(' ')
            .any(|fragment| text.ends_with(fragment))
}
