//! Splits any text into words, so that a command is found wherever it stands.
//!
//! This is not shell parsing. The text may be prose, Markdown or a clipped command, in which an
//! apostrophe opens no quote, and a secret in a comment must be found too.

use std::ops::Range;

const OPERATORS: [&str; 7] = ["<<<", "<<", "&&", "||", "|", ";", "\n"];
const GAPS: [&str; 4] = [" ", "\t", "\\\n", "`"];
const MAX_QUOTED_BYTES: usize = 4096;

/// A word or an operator, without its quotes.
pub struct Word<'a> {
    pub text: &'a str,
    /// Where it is in the whole text.
    pub range: Range<usize>,
    is_quoted: bool,
}

impl Word<'_> {
    /// Where the last `length` bytes of the word are in the whole text.
    pub fn last_bytes(&self, length: usize) -> Range<usize> {
        self.range.end - length..self.range.end
    }
}

/// The words of the text. Those inside each quoted word then follow as a line of their own, since
/// they may be a command for `ssh` or `sh -c`.
pub fn words(text: &str) -> Vec<Word<'_>> {
    let mut words = split(text, 0..text.len());
    let mut inner = Vec::new();
    for word in words.iter().filter(|word| word.is_quoted) {
        inner.push(Word {
            text: "\n",
            range: 0..0,
            is_quoted: false,
        });
        inner.extend(split(text, word.range.clone()));
    }
    words.append(&mut inner);
    words
}

fn split(text: &str, within: Range<usize>) -> Vec<Word<'_>> {
    let mut words = Vec::new();
    let mut at = within.start;
    while let Some(rest) = text.get(at..within.end)
        && !rest.is_empty()
    {
        if let Some(gap) = GAPS.into_iter().find(|gap| rest.starts_with(gap)) {
            at += gap.len();
            continue;
        }
        let quoted = quoted_length(rest);
        let range = match quoted {
            Some(length) => at + 1..at + 1 + length,
            None => at..at + bare_length(rest),
        };
        let is_quoted = quoted.is_some();
        at = range.end + usize::from(is_quoted);
        words.push(Word {
            text: text.get(range.clone()).unwrap_or_default(),
            range,
            is_quoted,
        });
    }
    words
}

/// The length inside the quotes that `text` begins with, if they close on the same line.
fn quoted_length(text: &str) -> Option<usize> {
    let mut bytes = text.bytes();
    let quote = bytes.next().filter(|byte| matches!(byte, b'\'' | b'"'))?;
    bytes
        .take(MAX_QUOTED_BYTES)
        .take_while(|byte| *byte != b'\n')
        .position(|byte| byte == quote)
}

/// The length of the operator or the unquoted word that `text` begins with.
fn bare_length(text: &str) -> usize {
    match OPERATORS
        .into_iter()
        .find(|operator| text.starts_with(operator))
    {
        Some(operator) => operator.len(),
        None => text
            .find([' ', '\t', '\n', ';', '|', '`'])
            .unwrap_or(text.len()),
    }
}
