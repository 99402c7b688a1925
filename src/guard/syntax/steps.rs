//! Groups tokens into simple commands and the little structure that matters around them.

use std::iter::Peekable;

use super::Token;

/// A longer command is read in several, each with the same first words, as `xargs` would run it.
const MAX_WORDS: usize = 1024;
const REPEATED_WORDS: usize = 3;

/// One step of a script. Every branch and every function's body counts as run.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Step<'a> {
    Run(Simple<'a>),
    /// Begins a subshell.
    Enter,
    Leave,
    /// Begins a loop that gives the variable each of the values.
    For(&'a str, Vec<&'a str>),
    /// Begins any other loop.
    While,
    Done,
}

/// A simple command. One without words carries the redirects or the pipe of the group before it.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Simple<'a> {
    pub words: Vec<&'a str>,
    pub redirects: Vec<Redirect<'a>>,
    /// Whether its output goes to the next command.
    pub piped: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Redirect<'a> {
    Word { operator: &'a str, target: &'a str },
    Heredoc { body: &'a str, expands: bool },
}

pub struct Steps<'a, I: Iterator<Item = Token<'a>>> {
    tokens: Peekable<I>,
    carried: Vec<&'a str>,
}

impl<'a, I: Iterator<Item = Token<'a>>> Steps<'a, I> {
    pub fn new(tokens: I) -> Self {
        Self { tokens: tokens.peekable(), carried: Vec::new() }
    }

    fn word(&mut self) -> Option<&'a str> {
        match self.tokens.next_if(|token| matches!(token, Token::Word(_)))? {
            Token::Word(word) => Some(word),
            _ => None,
        }
    }

    fn simple(&mut self, first: Token<'a>) -> Simple<'a> {
        let mut simple = Simple { words: std::mem::take(&mut self.carried), ..Simple::default() };
        let mut next = Some(first);
        while let Some(token) = next {
            match token {
                Token::Word(word) => simple.words.push(word),
                Token::Redirect(operator) => {
                    simple.redirects.extend(self.word().map(|target| Redirect::Word { operator, target }));
                }
                Token::Heredoc { body, expands } => simple.redirects.push(Redirect::Heredoc { body, expands }),
                Token::Pipe | Token::Break | Token::Open | Token::Close => {
                    simple.piped = token == Token::Pipe;
                    break;
                }
            }
            if simple.words.len() + simple.redirects.len() >= MAX_WORDS {
                self.carried = simple.words.iter().take(REPEATED_WORDS).copied().collect();
                break;
            }
            next = self.tokens.next_if(|token| !matches!(token, Token::Open | Token::Close));
        }
        simple
    }
}

impl<'a, I: Iterator<Item = Token<'a>>> Iterator for Steps<'a, I> {
    type Item = Step<'a>;

    fn next(&mut self) -> Option<Step<'a>> {
        loop {
            return Some(match self.tokens.next()? {
                token if !self.carried.is_empty() => Step::Run(self.simple(token)),
                Token::Open if self.tokens.next_if_eq(&Token::Close).is_some() => continue,
                Token::Open => Step::Enter,
                Token::Close => Step::Leave,
                Token::Break
                | Token::Word("if" | "then" | "elif" | "else" | "fi" | "do" | "esac" | "{" | "}" | "!") => {
                    continue;
                }
                Token::Word("function") => {
                    self.word();
                    continue;
                }
                Token::Word("while" | "until") => Step::While,
                Token::Word("done") => Step::Done,
                Token::Word("for" | "select") => {
                    let name = self.word().unwrap_or_default();
                    self.tokens.next_if_eq(&Token::Word("in"));
                    self.tokens.next_if_eq(&Token::Word("do"));
                    Step::For(name, std::iter::from_fn(|| self.word()).take(MAX_WORDS).collect())
                }
                token => Step::Run(self.simple(token)),
            });
        }
    }
}
