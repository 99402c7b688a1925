//! Cuts a script into words and operators. It knows quotes, comments and here-documents, so data
//! is never taken for a command.

use super::Separator;
use super::scan::{Delimiter, construct_end, line_end, word_end};
use super::substring::{rest_from, slice, up_to};

/// How far to look for the `))` that tells arithmetic from a subshell in a subshell.
const MAX_ARITHMETIC_BYTES: usize = 256;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Token<'a> {
    Word(&'a str),
    /// A whole `(( ... ))`.
    Arithmetic(&'a str),
    /// An operator such as `>>`, with the descriptor before it. Its target is the next word.
    Redirect(&'a str),
    /// A here-document's body, in the place of its `<<` and delimiter.
    Heredoc {
        body: &'a str,
        expands: bool,
    },
    Separator(Separator),
    Newline,
    /// `;;`, `;&` or `;;&`.
    EndOfCaseItem,
    OpenParen,
    CloseParen,
}

#[derive(Clone)]
pub struct Lexer<'a> {
    text: &'a str,
    at: usize,
    /// The offset after the bodies of the here-documents that this line has begun so far.
    heredocs_end: Option<usize>,
}

impl<'a> Iterator for Lexer<'a> {
    type Item = Token<'a>;

    fn next(&mut self) -> Option<Token<'a>> {
        let token = self.token()?;
        match token {
            Token::Redirect(operator) if begins_heredoc(operator) => {
                return Some(self.heredoc(operator));
            }
            Token::Newline => {
                if let Some(end) = self.heredocs_end.take() {
                    self.at = self.at.max(end);
                }
            }
            _ => {}
        }
        Some(token)
    }
}

impl<'a> Lexer<'a> {
    pub fn new(text: &'a str) -> Self {
        Self {
            text,
            at: 0,
            heredocs_end: None,
        }
    }

    fn rest(&self) -> &'a [u8] {
        self.text.as_bytes().get(self.at..).unwrap_or_default()
    }

    fn take(&mut self, length: usize) -> &'a str {
        self.at += length;
        slice(self.text, self.at - length, self.at)
    }

    /// The next token, with a here-document's `<<` as an ordinary redirect.
    fn token(&mut self) -> Option<Token<'a>> {
        self.skip_blanks_and_comment();
        if let Some(length) = arithmetic_length(rest_from(self.text, self.at)) {
            return Some(Token::Arithmetic(self.take(length)));
        }
        if let Some(length) = redirect_length(self.rest()) {
            return Some(Token::Redirect(self.take(length)));
        }
        let (length, token) = match self.rest() {
            [] => return None,
            [b'\n', ..] => (1, Token::Newline),
            [b';', b';', b'&', ..] => (3, Token::EndOfCaseItem),
            [b';', b';' | b'&', ..] => (2, Token::EndOfCaseItem),
            [b';', ..] => (1, Token::Separator(Separator::Sequence)),
            [b'|', b'|', ..] => (2, Token::Separator(Separator::Or)),
            [b'|', b'&', ..] => (2, Token::Separator(Separator::Pipe)),
            [b'|', ..] => (1, Token::Separator(Separator::Pipe)),
            [b'&', b'&', ..] => (2, Token::Separator(Separator::And)),
            [b'&', ..] => (1, Token::Separator(Separator::Background)),
            [b'(', ..] => (1, Token::OpenParen),
            [b')', ..] => (1, Token::CloseParen),
            _ => return Some(Token::Word(self.word())),
        };
        self.at += length;
        Some(token)
    }

    fn skip_blanks_and_comment(&mut self) {
        loop {
            match self.rest() {
                [b' ' | b'\t' | b'\r', ..] => self.at += 1,
                [b'\\', b'\n', ..] => self.at += 2,
                [b'#', ..] => self.at = line_end(self.text, self.at),
                _ => return,
            }
        }
    }

    fn word(&mut self) -> &'a str {
        self.take(word_end(self.text, self.at) - self.at)
    }

    /// Reads the delimiter after `operator`, and looks ahead for the body.
    fn heredoc(&mut self, operator: &str) -> Token<'a> {
        let (delimiter, end) = Delimiter::read(self.text, self.at, operator.ends_with('-'));
        self.at = end;
        let start = self.heredocs_end.unwrap_or_else(|| self.next_line());
        let (body, end) = delimiter.body(self.text, start);
        self.heredocs_end = Some(end);
        Token::Heredoc {
            body,
            expands: !delimiter.is_quoted(),
        }
    }

    /// The offset after the next newline that is neither quoted nor escaped.
    fn next_line(&self) -> usize {
        let mut ahead = self.clone();
        while ahead.token().is_some_and(|token| token != Token::Newline) {}
        ahead.at
    }
}

fn begins_heredoc(operator: &str) -> bool {
    let operator = operator.trim_start_matches(|c: char| c.is_ascii_digit());
    matches!(operator, "<<" | "<<-")
}

/// The length of the `(( ... ))` that `text` begins with.
fn arithmetic_length(text: &str) -> Option<usize> {
    if !text.starts_with("((") {
        return None;
    }
    let text = up_to(text, MAX_ARITHMETIC_BYTES);
    if !text.contains("))") {
        return None;
    }
    let inner_end = construct_end(text, 1);
    rest_from(text, inner_end)
        .starts_with(')')
        .then_some(inner_end + 1)
}

/// The length of the redirect operator that `text` begins with, its descriptor included.
fn redirect_length(text: &[u8]) -> Option<usize> {
    let digits = text.iter().take_while(|byte| byte.is_ascii_digit()).count();
    let operator = match text.get(digits..)? {
        // A process substitution is a word.
        [b'<' | b'>', b'(', ..] => return None,
        [b'<', b'<', b'<' | b'-', ..] | [b'&', b'>', b'>', ..] => 3,
        [b'<', b'<' | b'>' | b'&', ..] | [b'>', b'>' | b'|' | b'&', ..] | [b'&', b'>', ..] => 2,
        [b'<' | b'>', ..] => 1,
        _ => return None,
    };
    Some(digits + operator)
}
