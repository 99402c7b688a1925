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

use super::tokens::{Class, Token, before, statement_end};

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
    Starting(&'static str),
    Ending(&'static str),
    Any(Class),
}

impl Pattern {
    pub fn new(notation: &'static str) -> Self {
        let choices = |list: &'static str| list.split('|').map(Choice::new).collect();
        let elements = notation.split_whitespace().map(|element| match element {
            "NAME" => Element::Name,
            "NO_DOT" => Element::NoDot,
            "^" => Element::LineStart,
            "(..)" => Element::Brackets,
            ".." => Element::Gap,
            _ => match element.strip_prefix('!') {
                None | Some("") => Element::OneOf(choices(element)),
                Some(list) => Element::NoneOf(choices(list)),
            },
        });
        Self(elements.collect())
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
            Choice::Exactly(text) | Choice::Starting(text) => {
                text.as_bytes().first() == Some(&byte)
            }
            Choice::Ending(_) | Choice::Any(_) => true,
        })
    }
}

fn find(elements: &[Element], tokens: &[Token], mut at: usize, mut name: usize) -> Option<usize> {
    for (index, element) in elements.iter().enumerate() {
        let token = tokens.get(at);
        let is_among = |choices: &[Choice]| {
            token.is_some_and(|token| choices.iter().any(|choice| choice.fits(token)))
        };
        match element {
            Element::OneOf(choices) if is_among(choices) => at += 1,
            Element::NoneOf(choices) if !is_among(choices) => {}
            Element::Name if token?.class == Class::Word => {
                name = at;
                at += 1;
            }
            Element::NoDot if !before(tokens, at).is_some_and(|last| last.is(&["."])) => {}
            Element::LineStart if token?.starts_line => {}
            Element::Brackets if token?.is(&["("]) => at = token?.partner + 1,
            Element::Gap => {
                let opened = before(tokens, at)
                    .map(|last| last.partner)
                    .filter(|closer| *closer >= at);
                let end = opened
                    .unwrap_or_else(|| statement_end(tokens, at.saturating_sub(1), at + MAX_GAP));
                let rest = elements.get(index + 1..)?;
                return (at..end.min(at + MAX_GAP)).find_map(|at| find(rest, tokens, at, name));
            }
            _ => return None,
        }
    }
    Some(name)
}

impl Choice {
    fn new(notation: &'static str) -> Self {
        match (
            notation,
            notation.strip_suffix('*'),
            notation.strip_prefix('*'),
        ) {
            ("WORD", ..) => Self::Any(Class::Word),
            ("STRING", ..) => Self::Any(Class::Text),
            ("*", ..) | (_, None, None) => Self::Exactly(notation),
            (_, Some(start), _) => Self::Starting(start),
            (_, _, Some(end)) => Self::Ending(end),
        }
    }

    fn fits(&self, token: &Token) -> bool {
        match self {
            Self::Exactly(text) => token.text == *text,
            Self::Starting(start) => token.class == Class::Word && token.text.starts_with(start),
            Self::Ending(end) => token.class == Class::Word && token.text.ends_with(end),
            Self::Any(class) => token.class == *class,
        }
    }
}
