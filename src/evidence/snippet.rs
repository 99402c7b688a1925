//! Pieces of code reduced to hashes, so that they can be compared whatever their layout, quotes and comments.

use std::collections::{HashMap, HashSet};

use super::tokens::{Class, Token, before};

pub type Hash = u64;

/// A line, or an assertion.
#[derive(Clone, Debug, Default)]
pub struct Snippet {
    /// The same for the same code.
    pub print: Hash,
    /// Its names, its numbers and the words of its strings, in order.
    pub words: Vec<Hash>,
    /// Those of the words that are in strings, or are numbers other than an index.
    pub values: Vec<Hash>,
}

impl Snippet {
    pub fn new(tokens: &[Token]) -> Self {
        let mut snippet = Self::default();
        for (at, token) in tokens
            .iter()
            .enumerate()
            .filter(|(_, token)| !token.is(&[",", ";", "(", ")", "{", "}"]))
        {
            snippet.print = joined(snippet.print, hash(token.unquoted()));
            let known = snippet.words.len();
            match token.class {
                Class::Mark => continue,
                Class::Word => snippet.words.push(hash(token.text)),
                Class::Text => snippet.words.extend(words_of_string(token.unquoted())),
            }
            let is_index = tokens.get(at + 1).is_some_and(|next| next.is(&["]"]))
                && before(tokens, at).is_some_and(|last| last.is(&["["]));
            let is_number = token.text.starts_with(|first: char| first.is_ascii_digit());
            if token.class == Class::Text || (is_number && !is_index) {
                snippet.values.extend(snippet.words.iter().skip(known));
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
    let words = text
        .split(|letter: char| !letter.is_alphanumeric() && letter != '_')
        .filter(|word| !word.is_empty());
    let words: Vec<_> = words.map(hash).collect();
    if words.is_empty() {
        vec![hash(text)]
    } else {
        words
    }
}

/// FNV-1a, blind to carriage returns.
pub fn hash(text: &str) -> Hash {
    text.bytes()
        .filter(|byte| *byte != b'\r')
        .fold(0xcbf2_9ce4_8422_2325, |sum, byte| {
            joined(sum, Hash::from(byte))
        })
}

pub fn joined(first: Hash, second: Hash) -> Hash {
    (first.rotate_left(5) ^ second).wrapping_mul(0x0100_0000_01b3)
}

/// Prints, each as often as it occurs.
#[derive(Default)]
pub struct Bag(HashMap<Hash, usize>);

impl Bag {
    pub fn of<'a>(snippets: impl IntoIterator<Item = &'a Snippet>) -> Self {
        let mut bag = Self::default();
        for snippet in snippets {
            *bag.0.entry(snippet.print).or_default() += 1;
        }
        bag
    }

    /// Takes one out, if there is one.
    pub fn take(&mut self, snippet: &Snippet) -> bool {
        let Some(count) = self.0.get_mut(&snippet.print).filter(|count| **count > 0) else {
            return false;
        };
        *count -= 1;
        true
    }
}

/// The snippets that are left when each of `others` has cancelled one like it.
pub fn without<'a>(snippets: &'a [Snippet], others: &[Snippet]) -> Vec<&'a Snippet> {
    let mut others = Bag::of(others);
    snippets
        .iter()
        .filter(|snippet| !others.take(snippet))
        .collect()
}

pub fn vocabulary<'a>(snippets: impl IntoIterator<Item = &'a Snippet>) -> HashSet<Hash> {
    snippets
        .into_iter()
        .flat_map(|snippet| &snippet.words)
        .copied()
        .collect()
}

/// How many in a hundred of the words are among `known`. All of none are.
pub fn percent_known(words: &[Hash], known: &HashSet<Hash>) -> usize {
    let found = words.iter().filter(|word| known.contains(word)).count();
    (100 * found).checked_div(words.len()).unwrap_or(100)
}

/// How much two sets have in common, from 0 to 100.
pub fn likeness(first: &HashSet<Hash>, second: &HashSet<Hash>) -> usize {
    (200 * first.intersection(second).count())
        .checked_div(first.len() + second.len())
        .unwrap_or(0)
}
