//! The notation of the frameworks' tables, and its matcher.
//!
//! `^ func NAME (` matches `func load() {}`. A pattern is elements separated by spaces.
//!
//! | Element | Matches |
//! |---|---|
//! | `it\|test` | One token, which is any of these |
//! | `assert*`, `*Fact` | A word with that prefix or suffix |
//! | `WORD`, `STRING` | Any word; any string |
//! | `NAME` | Any word, which is the name of what is declared |
//! | `!a\|b` | Nothing, provided that the next token is none of these |
//! | `NO_DOT` | Nothing, provided that the previous token is not a dot |
//! | `^` | The start of a line |
//! | `(..)` | A pair of round brackets, with what is in them |
//! | `..` | A gap of a few tokens, within the bracket just opened or else within the statement |
//!
//! A lone `!`, `*`, `@` or `?` is that token of the source, as in `assert_eq !` and `@ Test`.
//! Otherwise a sign means the same here as in the patterns of `guard` and `request`.

use super::tokens::{Token, TokenKind, before, statement_end};

/// How many tokens `..` passes over at most.
const MAX_GAP: usize = 40;

pub struct Pattern(Vec<Element>);

enum Element {
    OneOf(Vec<Choice>),
    NoneOf(Vec<Choice>),
    Name,
    NoDot,
    LineStart,
    Brackets,
    Gap,
}

enum Choice {
    Exactly(&'static str),
    Prefix(&'static str),
    Suffix(&'static str),
    Any(TokenKind),
}

impl Pattern {
    pub fn new(notation: &'static str) -> Self {
        Self(notation.split_whitespace().map(Element::new).collect())
    }

    /// If it matches at `at`: the position of its `NAME`, or `at` if it has none.
    pub fn find(&self, tokens: &[Token], at: usize) -> Option<usize> {
        find(&self.0, tokens, at, at)
    }

    /// False only if no match starts with a token that starts with this byte.
    pub fn may_start_with(&self, byte: u8) -> bool {
        let first = self
            .0
            .iter()
            .find(|element| !matches!(element, Element::NoDot | Element::LineStart));
        let Some(Element::OneOf(choices)) = first else {
            return true;
        };
        choices.iter().any(|choice| match choice {
            Choice::Exactly(text) | Choice::Prefix(text) => text.as_bytes().first() == Some(&byte),
            Choice::Suffix(_) | Choice::Any(_) => true,
        })
    }
}

fn find(elements: &[Element], tokens: &[Token], mut at: usize, mut name: usize) -> Option<usize> {
    for (index, element) in elements.iter().enumerate() {
        let token = tokens.get(at);
        match element {
            Element::OneOf(choices) if any_matches(choices, token) => at += 1,
            Element::NoneOf(choices) if !any_matches(choices, token) => {}
            Element::Name if token?.kind == TokenKind::Word => {
                name = at;
                at += 1;
            }
            Element::NoDot if !before(tokens, at).is_some_and(|last| last.is(&["."])) => {}
            Element::LineStart if token?.starts_line => {}
            Element::Brackets if token?.is(&["("]) => at = token?.partner + 1,
            Element::Gap => {
                let rest = elements.get(index + 1..)?;
                return (at..gap_end(tokens, at)).find_map(|at| find(rest, tokens, at, name));
            }
            _ => return None,
        }
    }
    Some(name)
}

/// The end of the bracket just opened, or else of the statement.
fn gap_end(tokens: &[Token], at: usize) -> usize {
    let limit = at + MAX_GAP;
    match before(tokens, at) {
        Some(opener) if opener.partner >= at => opener.partner.min(limit),
        _ => statement_end(tokens, at.saturating_sub(1), limit),
    }
}

fn any_matches(choices: &[Choice], token: Option<&Token>) -> bool {
    token.is_some_and(|token| choices.iter().any(|choice| choice.matches(token)))
}

impl Element {
    fn new(notation: &'static str) -> Self {
        match notation {
            "NAME" => Self::Name,
            "NO_DOT" => Self::NoDot,
            "^" => Self::LineStart,
            "(..)" => Self::Brackets,
            ".." => Self::Gap,
            _ => match notation.strip_prefix('!') {
                None | Some("") => Self::OneOf(Choice::list(notation)),
                Some(negated) => Self::NoneOf(Choice::list(negated)),
            },
        }
    }
}

impl Choice {
    fn list(notation: &'static str) -> Vec<Self> {
        notation.split('|').map(Self::new).collect()
    }

    fn new(notation: &'static str) -> Self {
        match notation {
            "WORD" => Self::Any(TokenKind::Word),
            "STRING" => Self::Any(TokenKind::String),
            "*" => Self::Exactly(notation),
            _ if let Some(prefix) = notation.strip_suffix('*') => Self::Prefix(prefix),
            _ if let Some(suffix) = notation.strip_prefix('*') => Self::Suffix(suffix),
            _ => Self::Exactly(notation),
        }
    }

    fn matches(&self, token: &Token) -> bool {
        let is_word = token.kind == TokenKind::Word;
        match self {
            Self::Exactly(text) => token.text == *text,
            Self::Prefix(prefix) => is_word && token.text.starts_with(prefix),
            Self::Suffix(suffix) => is_word && token.text.ends_with(suffix),
            Self::Any(kind) => token.kind == *kind,
        }
    }
}
