//! Code reduced to hashes, so that it can be compared whatever its layout, quotes and comments.

use std::collections::{HashMap, HashSet};

use super::tokens::{Token, TokenKind, before, is_word_char};

pub type Hash = u64;

/// A line, or an assertion.
#[derive(Clone, Debug, Default)]
pub struct Snippet {
    /// Equal for equal code.
    pub fingerprint: Hash,
    /// Its names, its numbers and the words of its strings, in order.
    pub words: Vec<Hash>,
    /// Those of the words that are in strings, or are numbers other than an index.
    pub values: Vec<Hash>,
}

impl Snippet {
    pub fn new(tokens: &[Token]) -> Self {
        let mut snippet = Self::default();
        for (at, token) in tokens.iter().enumerate() {
            if token.is(&[",", ";", "(", ")", "{", "}"]) {
                continue;
            }
            snippet.fingerprint = combine(snippet.fingerprint, hash(token.unquoted()));
            let earlier_words = snippet.words.len();
            match token.kind {
                TokenKind::Punctuation => continue,
                TokenKind::Word => snippet.words.push(hash(token.text)),
                TokenKind::String => snippet.words.extend(words_of_string(token.unquoted())),
            }
            let is_index = tokens.get(at + 1).is_some_and(|next| next.is(&["]"]))
                && before(tokens, at).is_some_and(|last| last.is(&["["]));
            let is_number = token.text.starts_with(|first: char| first.is_ascii_digit());
            if token.kind == TokenKind::String || (is_number && !is_index) {
                snippet
                    .values
                    .extend(snippet.words.iter().skip(earlier_words));
            }
        }
        snippet
    }

    /// The lines that hold any word.
    pub fn lines(tokens: &[Token]) -> Vec<Self> {
        let lines = tokens.chunk_by(|_, next| !next.starts_line).map(Self::new);
        lines.filter(|line| !line.words.is_empty()).collect()
    }
}

fn words_of_string(text: &str) -> Vec<Hash> {
    let words: Vec<_> = text
        .split(|c: char| !is_word_char(c))
        .filter(|word| !word.is_empty())
        .map(hash)
        .collect();
    if words.is_empty() {
        vec![hash(text)]
    } else {
        words
    }
}

/// A variant of FNV-1a. It ignores carriage returns, so that line ends make no difference.
pub fn hash(text: &str) -> Hash {
    text.bytes()
        .filter(|byte| *byte != b'\r')
        .fold(0xcbf2_9ce4_8422_2325, |sum, byte| {
            combine(sum, Hash::from(byte))
        })
}

pub fn combine(first: Hash, second: Hash) -> Hash {
    (first.rotate_left(5) ^ second).wrapping_mul(0x0100_0000_01b3)
}

/// Hashes, each as often as it occurs.
pub struct Multiset(HashMap<Hash, usize>);

impl Multiset {
    pub fn of(hashes: impl IntoIterator<Item = Hash>) -> Self {
        let mut counts = HashMap::new();
        for hash in hashes {
            *counts.entry(hash).or_default() += 1;
        }
        Self(counts)
    }

    pub fn of_fingerprints<'a>(snippets: impl IntoIterator<Item = &'a Snippet>) -> Self {
        Self::of(snippets.into_iter().map(|snippet| snippet.fingerprint))
    }

    /// Removes one occurrence, and says whether there was one.
    pub fn take(&mut self, hash: Hash) -> bool {
        let Some(count @ 1..) = self.0.get_mut(&hash) else {
            return false;
        };
        *count -= 1;
        true
    }
}

/// The multiset difference: each of `others` cancels one equal snippet.
pub fn without<'a, 'b>(
    snippets: &'a [Snippet],
    others: impl IntoIterator<Item = &'b Snippet>,
) -> Vec<&'a Snippet> {
    let mut others = Multiset::of_fingerprints(others);
    snippets
        .iter()
        .filter(|snippet| !others.take(snippet.fingerprint))
        .collect()
}

pub fn vocabulary<'a>(snippets: impl IntoIterator<Item = &'a Snippet>) -> HashSet<Hash> {
    snippets
        .into_iter()
        .flat_map(|snippet| &snippet.words)
        .copied()
        .collect()
}

/// The percentage of the words that are in `known`; 100 if there are no words.
pub fn percent_known(words: &[Hash], known: &HashSet<Hash>) -> usize {
    let found = words.iter().filter(|word| known.contains(word)).count();
    (100 * found).checked_div(words.len()).unwrap_or(100)
}

/// How much two sets have in common, from 0 to 100.
pub fn similarity(first: &HashSet<Hash>, second: &HashSet<Hash>) -> usize {
    (200 * first.intersection(second).count())
        .checked_div(first.len() + second.len())
        .unwrap_or(0)
}
