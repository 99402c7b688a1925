//! Translates a Japanese clause word by word, and puts its phrases in English order.

use super::{ends_with_any, glossary, is_hiragana};
use crate::request::word::{Kind, Word, Words};

/// What a particle makes of the words before it, in English order.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Role {
    Quantity,
    Object,
    #[default]
    Unmarked,
    Manner,
    To,
    From,
    On,
}

impl Role {
    fn preposition(self) -> Option<&'static str> {
        match self {
            Self::Quantity | Self::Object | Self::Unmarked => None,
            Self::Manner => Some("as"),
            Self::To => Some("to"),
            Self::From => Some("from"),
            Self::On => Some("on"),
        }
    }
}

/// The words up to a particle.
#[derive(Default)]
pub struct Phrase {
    pub words: Vec<Word>,
    pub role: Role,
    /// Whether kana follow its last word.
    pub has_ending: bool,
}

impl Phrase {
    fn push(&mut self, word: Word) {
        self.words.push(word);
        self.has_ending = false;
    }
}

/// Known words become English, other kanji and katakana stay, and hiragana only mark roles.
pub fn translate(source: &[Word]) -> Vec<Phrase> {
    let mut phrases = Vec::new();
    let mut current = Phrase::default();
    for word in source {
        if word.kind != Kind::Japanese {
            current.push(word.clone());
            continue;
        }
        let mut rest = word.text.as_str();
        while let Some(first) = rest.chars().next() {
            if let Some((english, after)) = glossary::look_up(rest) {
                for text in english.split('+') {
                    current.push(Word::new(text, Kind::Plain));
                }
                rest = after;
            } else if is_hiragana(first) {
                // Only を is always a particle. The others also occur within endings.
                let follows_word = !current.has_ending && !current.words.is_empty();
                if (first == 'を' || follows_word)
                    && let Some(role) = role(rest)
                {
                    current.role = role;
                    phrases.push(std::mem::take(&mut current));
                } else {
                    current.has_ending = true;
                }
                rest = rest.split_at(first.len_utf8()).1;
            } else {
                let (unknown, after) = rest.split_at(unknown_word_length(rest, first));
                if !ends_with_any(unknown, "願 下 頼 環境") {
                    current.push(Word::new(unknown, Kind::Plain));
                }
                rest = after;
            }
        }
    }
    if !current.words.is_empty() {
        phrases.push(current);
    }
    phrases
}

/// The words of the phrases, object first, with a preposition in place of each particle.
pub fn in_english_order(mut phrases: Vec<Phrase>) -> Vec<Word> {
    // Beside an object, an unmarked phrase is an adverb, and must not be read as part of it.
    let has_object = phrases.iter().any(|phrase| phrase.role == Role::Object);
    for phrase in &mut phrases {
        if has_object && phrase.role == Role::Unmarked {
            phrase.role = if phrase.words.matches("^ all $") {
                Role::Quantity
            } else {
                Role::Manner
            };
        }
    }
    phrases.retain(|phrase| !phrase.words.is_empty());
    phrases.sort_by_key(|phrase| phrase.role);

    let mut words = Vec::new();
    for phrase in phrases {
        if let Some(preposition) = phrase.role.preposition() {
            words.push(Word::new(preposition, Kind::Plain));
        }
        words.extend(phrase.words);
    }
    words
}

/// An unknown word runs to the end of its script or, in kanji, to the next known word.
fn unknown_word_length(text: &str, first: char) -> usize {
    for (at, c) in text.char_indices().skip(1) {
        let changes_script = is_hiragana(c) || is_katakana(c) != is_katakana(first);
        if changes_script || !is_katakana(c) && starts_known_word(text.split_at(at).1) {
            return at;
        }
    }
    text.len()
}

/// 行 and 全 don't count, since they are part of many other words.
fn starts_known_word(text: &str) -> bool {
    glossary::look_up(text).is_some_and(|(english, _)| !matches!(english, "line" | "all"))
}

fn role(text: &str) -> Option<Role> {
    match text.chars().next()? {
        'を' | 'が' | 'は' | 'も' => Some(Role::Object),
        'に' | 'へ' => Some(Role::To),
        'で' => Some(Role::On),
        _ if text.starts_with("から") => Some(Role::From),
        _ => None,
    }
}

fn is_katakana(c: char) -> bool {
    matches!(c, 'ァ'..='ー')
}
