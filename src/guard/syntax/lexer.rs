//! Cuts a script into words and operators: linear, lazy, and never refusing a script.
//!
//! It knows quotes, comments and here-documents, so data stays data. It knows no grammar.

use super::scan::{construct_end, delimiter, heredoc, line_end};
use super::{Joint, expands};
use crate::guard::words::{rest_from, slice, up_to};

/// How far to look for the `]]` of a test.
const MAX_TEST_BYTES: usize = 256;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Token<'a> {
    Word(&'a str),
    /// An operator such as `>>`, with the descriptor before it. Its target is the next word.
    Redirect(&'a str),
    /// A here-document's body, in the place of its `<<`.
    Heredoc {
        body: &'a str,
        expands: bool,
    },
    Joint(Joint),
    Open,
    Close,
}

#[derive(Clone)]
pub struct Lexer<'a> {
    text: &'a str,
    at: usize,
    /// Where the script goes on after the bodies of this line's here-documents.
    resume: Option<usize>,
}

impl<'a> Lexer<'a> {
    pub fn new(text: &'a str) -> Self {
        Self {
            text,
            at: 0,
            resume: None,
        }
    }

    fn rest(&self) -> &'a [u8] {
        self.text.as_bytes().get(self.at..).unwrap_or_default()
    }

    fn take(&mut self, length: usize) -> &'a str {
        self.at += length;
        slice(self.text, self.at - length, self.at)
    }

    fn heredoc(&mut self) -> Token<'a> {
        let (word, end) = delimiter(self.text, self.at);
        let start = self.resume.unwrap_or_else(|| {
            let mut newline = line_end(self.text, end);
            while newline < self.text.len() && slice(self.text, end, newline).ends_with('\\') {
                newline = line_end(self.text, newline + 1);
            }
            newline + 1
        });
        let (body, resume) = heredoc(self.text, start, word);
        self.at = end;
        self.resume = Some(resume);
        Token::Heredoc {
            body,
            expands: expands(word),
        }
    }

    fn word(&mut self) -> Token<'a> {
        let start = self.at;
        loop {
            match self.rest() {
                [b'\\', ..] => self.at += 2,
                [b'\'' | b'"' | b'`', ..] | [b'$', b'(' | b'{' | b'\'', ..] => {
                    self.at = construct_end(self.text, self.at)
                }
                [b'<' | b'>' | b'=', b'(', ..] => self.at = construct_end(self.text, self.at + 1),
                []
                | [
                    b' ' | b'\t' | b'\r' | b'\n' | b';' | b'&' | b'|' | b'<' | b'>' | b'(' | b')',
                    ..,
                ] => break,
                _ => self.at += 1,
            }
        }
        Token::Word(slice(self.text, start, self.at))
    }

    /// The length of the newline here, with the bodies of the here-documents that follow it.
    fn newline_length(&mut self) -> usize {
        match self.resume.take() {
            Some(resume) if resume > self.at => resume - self.at,
            _ => 1,
        }
    }

    /// The length of the `[[ ... ]]` or `(( ... ))` that begins here, inside which `>` compares.
    fn test_length(&self) -> Option<usize> {
        let ahead = || up_to(rest_from(self.text, self.at), MAX_TEST_BYTES);
        match self.rest() {
            [b'[', b'[', b' ', ..] => ahead().lines().next()?.find(" ]]").map(|length| length + 3),
            [b'(', b'(', ..] => Some(construct_end(ahead(), 1) + 1)
                .filter(|&end| slice(ahead(), 0, end).ends_with("))")),
            _ => None,
        }
    }
}

impl<'a> Iterator for Lexer<'a> {
    type Item = Token<'a>;

    fn next(&mut self) -> Option<Token<'a>> {
        loop {
            match self.rest() {
                [b' ' | b'\t' | b'\r', ..] => self.at += 1,
                [b'\\', b'\n', ..] => self.at += 2,
                [b'#', ..] => self.at = line_end(self.text, self.at),
                _ => break,
            }
        }
        if let Some(length) = self.test_length() {
            return Some(Token::Word(self.take(length)));
        }
        let digits = self
            .rest()
            .iter()
            .take_while(|byte| byte.is_ascii_digit())
            .count();
        let operator = match self.rest().get(digits..)? {
            [b'<' | b'>', b'(', ..] => 0,
            [b'<', b'<', b'<', ..] | [b'&', b'>', b'>', ..] => 3,
            [b'<', b'<', ..] => {
                self.at += digits;
                return Some(self.heredoc());
            }
            [b'>', b'>' | b'|' | b'&', ..] | [b'<', b'>' | b'&', ..] | [b'&', b'>', ..] => 2,
            [b'<' | b'>', ..] => 1,
            _ => 0,
        };
        if operator > 0 {
            return Some(Token::Redirect(self.take(digits + operator)));
        }
        let (length, token) = match self.rest() {
            [] => return None,
            [b'\n', ..] => (self.newline_length(), Token::Joint(Joint::Then)),
            [b';', ..] => (1, Token::Joint(Joint::Then)),
            [b'|', b'|', ..] => (2, Token::Joint(Joint::Or)),
            [b'|', b'&', ..] => (2, Token::Joint(Joint::Pipe)),
            [b'|', ..] => (1, Token::Joint(Joint::Pipe)),
            [b'&', b'&', ..] => (2, Token::Joint(Joint::And)),
            [b'&', ..] => (1, Token::Joint(Joint::Background)),
            [b'(', ..] => (1, Token::Open),
            [b')', ..] => (1, Token::Close),
            _ => return Some(self.word()),
        };
        self.at += length;
        Some(token)
    }
}
