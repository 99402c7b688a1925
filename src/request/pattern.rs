//! The notation of the tables, and its matcher.
//!
//! `^ {@filler} drop|wipe the? @data $` matches "ok now wipe the database". A pattern is slots
//! separated by spaces, and `;` separates patterns.
//!
//! | Slot | Matches |
//! |---|---|
//! | `a\|b` | Either word |
//! | `@data` | A word of that class in `classes.rs`, or its plural |
//! | `<file>` | A word of that kind: also `<code>`, `<link>`, `<quote>`, `<number>`, `<version>` |
//! | `~` | Any word |
//! | `^` | The start. Only in the first slot |
//! | `$` | The end |
//! | `a?` | `a`, or nothing |
//! | `{a}` | `a`, zero or more times |
//! | `..` | A gap of zero or more words, within one noun phrase |
//! | `!a` | Nothing, provided that `a` does not come next |
//!
//! Japanese has no spaces, so there each item is a substring, and there are no classes or kinds.
//!
//! A sign means the same here as in the patterns of `guard` and `evidence`.

use std::iter::successors;

use super::classes;
use super::lexicon::OBJECT_ENDS;
use super::word::{Kind, Word};

/// Runs are shorter than this, which keeps a search linear in the length of the text.
const LONGEST_RUN: usize = 16;

/// What a pattern is matched against.
pub trait Text: Copy {
    /// What follows the item, if the text starts with it.
    fn take(self, item: &str) -> Option<Self>;
    /// What follows each occurrence of the item.
    fn past(self, item: &str) -> impl Iterator<Item = Self>;
}

/// Whether one of the patterns matches anywhere. None may open with a `?`, `{}`, `..` or `!` slot.
pub fn occurs(text: impl Text, patterns: &str) -> bool {
    patterns.split(';').any(|pattern| {
        let (first, later) = first_slot(pattern);
        items(first).any(|item| match item {
            "^" => after(text, later).is_some(),
            _ => text.past(item).any(|rest| after(rest, later).is_some()),
        })
    })
}

/// What follows one pattern that matches at the start.
pub fn after<T: Text>(text: T, pattern: &str) -> Option<T> {
    let (slot, later) = first_slot(pattern);
    let take = |text: T| items(slot).find_map(|item| text.take(item));
    match slot.as_bytes() {
        [] => Some(text),
        [b'!', ..] if take(text).is_some() => None,
        [b'!', ..] => after(text, later),
        [.., b'?'] => take(text)
            .and_then(|rest| after(rest, later))
            .or_else(|| after(text, later)),
        [b'{', ..] | b".." => successors(Some(text), |&text| take(text))
            .take(LONGEST_RUN)
            .find_map(|rest| after(rest, later)),
        _ => after(take(text)?, later),
    }
}

fn first_slot(pattern: &str) -> (&str, &str) {
    let pattern = pattern.trim_ascii_start();
    pattern.split_at(
        pattern
            .bytes()
            .position(|byte| byte == b' ')
            .unwrap_or(pattern.len()),
    )
}

pub fn items(slot: &str) -> impl Iterator<Item = &str> {
    slot.trim_matches(['!', '?', '{', '}']).split(['|'])
}

impl Text for &[Word] {
    fn take(self, item: &str) -> Option<Self> {
        match self.split_first() {
            Some((word, rest)) => fits(word, item).then_some(rest),
            None => (item == "$").then_some(self),
        }
    }

    fn past(self, item: &str) -> impl Iterator<Item = Self> {
        self.iter()
            .enumerate()
            .filter(|(_, word)| fits(word, item))
            .map(move |(at, _)| self.split_at(at + 1).1)
    }
}

impl Text for &str {
    fn take(self, item: &str) -> Option<Self> {
        if item == "$" {
            self.is_empty().then_some(self)
        } else {
            self.strip_prefix(item)
        }
    }

    fn past(self, item: &str) -> impl Iterator<Item = Self> {
        self.match_indices(item)
            .map(move |(at, found)| self.split_at(at + found.len()).1)
    }
}

fn fits(word: &Word, item: &str) -> bool {
    match item.as_bytes() {
        b"~" => true,
        b".." => !word.is(OBJECT_ENDS),
        [b'@', ..] => word.is_a(classes::named(item)),
        [b'<', ..] => kind_named(item) == Some(word.kind),
        _ => word.text == item,
    }
}

pub fn kind_named(item: &str) -> Option<Kind> {
    match item {
        "<file>" => Some(Kind::File),
        "<code>" => Some(Kind::Code),
        "<link>" => Some(Kind::Reference),
        "<quote>" => Some(Kind::Quote),
        "<number>" => Some(Kind::Number),
        "<version>" => Some(Kind::Version),
        _ => None,
    }
}
