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
//! | `<changing>` | A verb of change that ends in "ing" |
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
use super::english::gerund_stem;
use super::lexicon::{CHANGING_VERBS, OBJECT_ENDS};
use super::word::{Kind, Word};
use crate::model::text::is_listed;

/// `{a}` and `..` match fewer words than this, which keeps a search linear in the text.
const MAX_REPEATS: usize = 16;

/// What a pattern is matched against.
pub trait Text: Copy {
    /// What follows the item, if the text starts with it.
    fn strip_item(self, item: &str) -> Option<Self>;
    /// What follows each occurrence of the item.
    fn after_each(self, item: &str) -> impl Iterator<Item = Self>;
}

/// Whether one of the patterns matches anywhere. None may start with a `?`, `{}`, `..` or `!` slot.
pub fn occurs(text: impl Text, patterns: &str) -> bool {
    patterns.split(';').any(|pattern| {
        let (first, later) = first_slot(pattern);
        items(first).any(|item| match item {
            "^" => after(text, later).is_some(),
            _ => text
                .after_each(item)
                .any(|rest| after(rest, later).is_some()),
        })
    })
}

/// What follows the pattern, if it matches at the start of the text.
pub fn after<T: Text>(text: T, pattern: &str) -> Option<T> {
    let (slot, later) = first_slot(pattern);
    match slot.as_bytes() {
        [] => Some(text),
        [b'!', ..] if strip_slot(text, slot).is_some() => None,
        [b'!', ..] => after(text, later),
        [.., b'?'] => strip_slot(text, slot)
            .and_then(|rest| after(rest, later))
            .or_else(|| after(text, later)),
        [b'{', ..] | b".." => successors(Some(text), |&text| strip_slot(text, slot))
            .take(MAX_REPEATS)
            .find_map(|rest| after(rest, later)),
        _ => after(strip_slot(text, slot)?, later),
    }
}

fn strip_slot<T: Text>(text: T, slot: &str) -> Option<T> {
    items(slot).find_map(|item| text.strip_item(item))
}

/// The first slot, and the rest of the pattern.
fn first_slot(pattern: &str) -> (&str, &str) {
    let pattern = pattern.trim_ascii_start();
    pattern.split_once([' ']).unwrap_or((pattern, ""))
}

/// The alternatives of a slot, without its `!`, `?` or braces.
pub fn items(slot: &str) -> impl Iterator<Item = &str> {
    slot.trim_matches(['!', '?', '{', '}']).split(['|'])
}

impl Text for &[Word] {
    fn strip_item(self, item: &str) -> Option<Self> {
        match self.split_first() {
            Some((word, rest)) if word_matches(word, item) => Some(rest),
            None if item == "$" => Some(self),
            _ => None,
        }
    }

    fn after_each(self, item: &str) -> impl Iterator<Item = Self> {
        self.iter()
            .enumerate()
            .filter(|(_, word)| word_matches(word, item))
            .map(move |(at, _)| self.split_at(at + 1).1)
    }
}

impl Text for &str {
    fn strip_item(self, item: &str) -> Option<Self> {
        if item == "$" {
            self.is_empty().then_some(self)
        } else {
            self.strip_prefix(item)
        }
    }

    fn after_each(self, item: &str) -> impl Iterator<Item = Self> {
        self.match_indices(item)
            .map(move |(at, found)| self.split_at(at + found.len()).1)
    }
}

fn word_matches(word: &Word, item: &str) -> bool {
    match item.as_bytes() {
        b"~" => true,
        b".." => !word.is(OBJECT_ENDS),
        b"<changing>" => gerund_stem(word).is_some_and(|verb| is_listed(CHANGING_VERBS, &verb)),
        [b'@', ..] => word.is_or_plural_of(classes::named(item)),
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
