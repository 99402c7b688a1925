//! A clause: one verb, its object, and whether it is an order at all.

use super::lexicon::{ASKING_VERBS, CHANGING_VERBS, CHORE_VERBS, OBJECT_ENDS};
use super::likeness::Scores;
use super::table::Rule;
use super::word::{Kind, Word, Words};
use super::{Reason, classes};
use crate::model::text::is_listed;

/// How much of a clause [`Reason`] quotes.
const MAX_PHRASE_CHARS: usize = 80;
/// A longer word may be a secret, and is never quoted.
const MAX_QUOTED_WORD_BYTES: usize = 24;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Mood {
    /// "Add it", "can you add it?"
    Order,
    /// "I want to add it", "we need a blog": an order, unless it leads up to a question.
    Wish,
    /// "When they sign out, clear it": an order about what the program is to do.
    Behaviour,
    /// "Don't add it."
    Ban,
    Question,
    /// Somebody else's words.
    Reported,
    #[default]
    Statement,
}

#[derive(Clone, Debug, Default)]
pub struct Clause {
    pub mood: Mood,
    /// Empty in most statements and questions; `want` in a wish for a thing.
    pub verb: String,
    /// The words after the verb.
    pub rest: Vec<Word>,
    /// Every word, translated if it was Japanese.
    pub words: Vec<Word>,
    /// The clause as it was written, if in Japanese.
    pub japanese: String,
    /// The index of its sentence.
    pub sentence: usize,
    /// The index of its paragraph. A list is a paragraph of its own.
    pub paragraph: usize,
}

impl Clause {
    pub fn is_order(&self) -> bool {
        matches!(self.mood, Mood::Order | Mood::Wish | Mood::Behaviour)
    }

    pub fn verb_is(&self, list: &str) -> bool {
        is_listed(list, &self.verb)
    }

    /// Whether it wants only an answer.
    pub fn asks(&self) -> bool {
        self.mood == Mood::Question || self.is_order() && self.wants_answer()
    }

    pub fn changes(&self) -> bool {
        self.is_order()
            && (self.verb_is(CHANGING_VERBS) || self.verb == "want")
            && !self.wants_answer()
    }

    /// Whether it orders code that will itself do things, or a plan of such code.
    pub fn creates_a_program(&self) -> bool {
        self.is_order()
            && self.verb_is("add create write implement build want")
            && self.object().last().is_some_and(|noun| {
                noun.kind == Kind::Code || noun.is_or_plural_of(classes::named("@program"))
            })
    }

    fn wants_answer(&self) -> bool {
        const ANSWERS: &str = "explanation overview summary answer opinion advice rundown \
            walkthrough breakdown idea thought suggestion recommendation option alternative help";
        self.verb_is(ASKING_VERBS)
            || self.verb == "give"
                && self.rest.starts_with_any("me us")
                && !self.rest.contains_any("access right permission")
            || self.verb == "want" && self.object().ends_with_any(ANSWERS)
            || self.verb == "let" && self.rest.after("me|us know").is_some()
    }

    /// The noun phrase that the verb acts on. Its last word is the main noun.
    pub fn object(&self) -> &[Word] {
        let rest = self.rest.as_slice();
        let rest = rest
            .after("rid of; me|us a|an; up|out|down|off|back|together|over|away with?")
            .unwrap_or(rest);
        let rest = rest
            .after("all|some|each|any of; some? kind|sort of; a kind|sort|bunch|lot|couple of")
            .unwrap_or(rest);
        rest.until(OBJECT_ENDS)
    }

    pub fn scores(&self) -> Scores {
        Scores::of(std::slice::from_ref(self))
    }

    /// Quotes no literal, address or identifier, so a secret is never stored half cut.
    pub fn grounds(&self, rule: &Rule) -> Reason {
        let text = if self.japanese.is_empty() {
            to_text(&self.words, " ")
        } else {
            self.japanese.clone()
        };
        Reason {
            rule: rule.name,
            phrase: text.chars().take(MAX_PHRASE_CHARS).collect(),
            confidence: rule.confidence,
        }
    }
}

/// Joins the words, with an ellipsis in place of each that may hold a secret.
pub fn to_text(words: &[Word], separator: &str) -> String {
    let texts: Vec<_> = words.iter().map(quotable_text).collect();
    texts.join(separator)
}

fn quotable_text(word: &Word) -> &str {
    let is_short = word.text.len() <= MAX_QUOTED_WORD_BYTES;
    match word.kind {
        Kind::Japanese => &word.text,
        Kind::Plain | Kind::Number | Kind::Version | Kind::File if is_short => &word.text,
        _ => "…",
    }
}

pub fn is_verb(word: &Word) -> bool {
    word.kind == Kind::Plain
        && (word.is(CHANGING_VERBS) || word.is(ASKING_VERBS) || word.is(CHORE_VERBS))
}
