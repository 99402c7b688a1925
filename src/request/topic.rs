//! What a request is about, for telling whether a finished interview already covers it.

use super::clause::Mood;
use super::lexicon::{CREATING_VERBS, FILLERS, FUNCTION_WORDS, OBJECT_ENDS};
use super::prompt::Prompt;
use super::word::{Kind, Word};

const MAX_WORDS: usize = 32;
const MAX_FILES: usize = 16;
const MAX_PATH_BYTES: usize = 200;
/// Longer words are more likely secrets than subjects.
const MAX_WORD_CHARS: usize = 24;
/// Nouns and verbs that fit any subject.
const GENERIC: &str =
    "feature functionality support capability thing stuff part do go get plus including along work";
/// Words that say nothing about the subject.
const STOP_WORDS: [&str; 5] = [
    FILLERS,
    FUNCTION_WORDS,
    OBJECT_ENDS,
    CREATING_VERBS,
    GENERIC,
];
/// The stem that stands for every verb of removal.
const REMOVAL: &str = "remov";

/// What a request is about, in a form that rewording does not change.
#[derive(Clone, Debug, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub struct Topic {
    /// Its key words: lower case, stemmed, sorted, at most 32.
    pub words: Vec<String>,
    /// The files that it names: sorted, at most 16.
    pub files: Vec<String>,
}

impl Topic {
    /// Leaves out quotations, long words with digits, and what the prompt forbids.
    pub(super) fn of(prompt: &Prompt) -> Self {
        let wanted = prompt
            .clauses
            .iter()
            .filter(|clause| clause.mood != Mood::Ban)
            .flat_map(|clause| &clause.words);
        let mut words = Vec::new();
        for word in wanted.filter_map(key_word) {
            if !words.contains(&word) {
                words.push(word);
            }
            if words.len() == MAX_WORDS {
                break;
            }
        }
        words.sort_unstable();
        let files = prompt
            .files()
            .into_iter()
            .filter(|file| file.len() <= MAX_PATH_BYTES)
            .take(MAX_FILES);
        Self {
            words,
            files: files.map(str::to_owned).collect(),
        }
    }

    /// Eight hex digits of the SHA-256 of its words, joined by spaces.
    pub fn hash(&self) -> String {
        crate::model::text::short_digest(self.words.join(" "), 8)
    }

    /// Whether a later request is this one again, or a clear part of it, and names no other file.
    ///
    /// A part shares at least two words, or all that there are. One word in eight may be new, but
    /// never a removal.
    pub fn covers(&self, later: &Topic) -> bool {
        let (shared, new): (Vec<_>, Vec<_>) = later
            .words
            .iter()
            .partition(|word| self.words.contains(word));
        let is_part = shared.len() >= self.words.len().clamp(1, 2);
        let adds_nothing =
            new.len() * 8 <= later.words.len() && new.iter().all(|word| *word != REMOVAL);
        is_part && adds_nothing && later.files.iter().all(|file| self.files.contains(file))
    }
}

fn key_word(word: &Word) -> Option<String> {
    let text = word.text.as_str();
    let is_wordlike = matches!(word.kind, Kind::Plain | Kind::Code)
        && (2..=MAX_WORD_CHARS).contains(&text.chars().count())
        && (text.len() <= 4 || text.chars().all(|c| c.is_alphabetic() || c == '_'));
    if !is_wordlike || STOP_WORDS.iter().any(|list| word.is_or_plural_of(list)) {
        None
    } else if word.is("remove delete drop") {
        Some(REMOVAL.to_owned())
    } else {
        Some(stem(text))
    }
}

/// Strips an inflection, so that "pages", "paging" and "page" agree.
pub(super) fn stem(word: &str) -> String {
    let stem = ["ies", "ing", "ed", "es", "s", "e", "y"]
        .into_iter()
        .filter_map(|suffix| word.strip_suffix(suffix))
        .find(|stem| stem.len() >= 3 && !word.ends_with("ss"))
        .unwrap_or(word);
    // Doubled letters become single, so that "shipping" agrees with "ship".
    let mut letters: Vec<_> = stem.chars().collect();
    letters.dedup();
    letters.into_iter().collect()
}
