//! Where the groups, tests and functions of a file begin and end.

use std::ops::Range;

use super::frameworks::{Match, Role};
use super::tokens::{Syntax, Token, TokenKind, before};

/// Declarations nested deeper than this belong to the block parent_role them.
const MAX_DEPTH: usize = 32;
/// The most tokens in a signature, in the annotations before it, or in a computed name. A bracket
/// counts as one.
const MAX_HEADER: usize = 200;

/// A declaration. Its positions are those of tokens, and it lies wholly within its parent.
pub struct Block {
    /// `Function`, `Class`, `TestCall` or `GroupCall`.
    pub role: Role,
    pub name: String,
    /// An earlier block.
    pub parent: Option<usize>,
    /// Its first annotation, if it has any.
    pub start: usize,
    /// The token after its name.
    pub name_end: usize,
    /// Its first statement.
    pub body: usize,
    pub end: usize,
}

/// A file's text and its tokens.
pub struct Source<'a> {
    pub text: &'a str,
    pub syntax: Syntax,
    pub tokens: &'a [Token<'a>],
}

impl<'a> Source<'a> {
    /// The tokens in the range. Empty if the range is not valid.
    pub fn slice(&self, range: Range<usize>) -> &'a [Token<'a>] {
        self.tokens.get(range).unwrap_or_default()
    }

    /// The blocks, in the order of the text. What a test declares is part of that test.
    pub fn outline(&self, matches: &[Match]) -> Vec<Block> {
        let mut blocks: Vec<Block> = Vec::new();
        let mut open: Vec<usize> = Vec::new();
        // No declaration starts before this.
        let mut earliest = 0;
        for found in matches {
            while let Some(ended) = open.last().and_then(|last| blocks.get(*last))
                && ended.end <= found.at
            {
                earliest = earliest.max(ended.end);
                open.pop();
            }
            let parent = open.last().and_then(|last| blocks.get(*last));
            let parent_role = parent.map(|parent| parent.role);
            if found.at < earliest || open.len() == MAX_DEPTH || parent_role == Some(Role::TestCall)
            {
                continue;
            }
            let block = match found.role {
                Role::Function | Role::Class if parent_role != Some(Role::Function) => {
                    self.declaration(found, earliest)
                }
                Role::TestCall | Role::GroupCall if self.syntax == Syntax::Ruby => {
                    self.ruby_call(found)
                }
                Role::TestCall | Role::GroupCall => self.call(found),
                _ => None,
            };
            if let Some(mut block) = block {
                block.end = parent.map_or(block.end, |parent| parent.end.min(block.end));
                block.parent = open.last().copied();
                earliest = block.body;
                open.push(blocks.len());
                blocks.push(block);
            }
        }
        blocks
    }

    fn declaration(&self, found: &Match, earliest: usize) -> Option<Block> {
        let name = self.tokens.get(found.name)?.unquoted().to_owned();
        let (body, end) = match self.syntax {
            Syntax::Python | Syntax::Ruby => {
                (self.indented_body(found.name), self.indented_end(found.at)?)
            }
            _ => self.braced(found.name)?,
        };
        let start = match self.syntax {
            Syntax::Python => self.first_decorator(found.at, earliest),
            Syntax::Rust | Syntax::Java | Syntax::CSharp => {
                self.first_annotation(found.at, earliest)
            }
            Syntax::Ruby | Syntax::JavaScript | Syntax::Go => found.at,
        };
        Some(Block {
            role: found.role,
            name,
            parent: None,
            start,
            name_end: found.name + 1,
            body,
            end,
        })
    }

    /// `it("name", ...)`, also after modifiers such as `.each(table)`.
    fn call(&self, found: &Match) -> Option<Block> {
        let mut opener = None;
        let mut at = found.at + 1;
        while let Some(token) = self.tokens.get(at)
            && (!token.starts_line || token.is(&["."]))
        {
            match token.text {
                "(" if token.partner > at => opener = Some(at),
                "." => at += 1,
                _ if token.kind == TokenKind::String => {}
                _ => break,
            }
            at = token.partner.max(at) + 1;
        }
        let opener = opener?;
        let closer = self.tokens.get(opener)?.partner;
        let name_end = self
            .seek(opener + 1, |token| token.is(&[",", ")"]))
            .min(closer);
        let callback = self.seek(name_end, |token| token.is(&["=>", "function", "func", ")"]));
        let has_title = self.tokens.get(opener + 1)?.kind == TokenKind::String;
        if !has_title && callback >= closer {
            return None;
        }
        let brace = self.seek(callback, |token| token.is(&["{", ")"]));
        let body = if brace < closer { brace + 1 } else { name_end };
        let name = self.title(opener + 1, name_end)?;
        Some(Block {
            role: found.role,
            name,
            parent: None,
            start: found.at,
            name_end,
            body,
            end: closer + 1,
        })
    }

    /// `it "name" do`. An example without a name is known by its first line.
    fn ruby_call(&self, found: &Match) -> Option<Block> {
        let end = self.indented_end(found.at)?;
        let mut first = if self.tokens.get(found.at + 1)?.is(&["."]) {
            found.at + 3
        } else {
            found.at + 1
        };
        if self.tokens.get(first)?.is(&["("]) {
            first += 1;
        }
        let (name, name_end) = if self.tokens.get(first)?.is(&["do", "{"]) {
            let line_end = self.seek(first, |token| token.starts_line).min(end);
            (self.title(found.at, line_end)?, first)
        } else {
            let name_end = self.seek(first + 1, |token| {
                token.starts_line || token.is(&[",", ")", "do", "{"])
            });
            (self.title(first, name_end)?, name_end)
        };
        let body = self.indented_body(found.at).min(end);
        Some(Block {
            role: found.role,
            name,
            parent: None,
            start: found.at,
            name_end,
            body,
            end,
        })
    }

    /// A lone string's content, or else the code as it is written.
    fn title(&self, start: usize, end: usize) -> Option<String> {
        let first = self.tokens.get(start)?;
        if end == start + 1 {
            return Some(first.unquoted().to_owned());
        }
        let last = before(self.tokens, end.min(start + MAX_HEADER))?;
        let code = self.text.get(first.offset..last.offset + last.text.len())?;
        Some(code.split_whitespace().collect::<Vec<_>>().join(" "))
    }

    /// The first wanted token from `at` on. It passes over what is in brackets.
    fn seek(&self, mut at: usize, is_wanted: impl Fn(&Token) -> bool) -> usize {
        for _ in 0..MAX_HEADER {
            match self.tokens.get(at) {
                Some(token) if !is_wanted(token) => at = token.partner.max(at) + 1,
                _ => break,
            }
        }
        at
    }

    /// The body and the end of a declaration with braces, or with one expression.
    fn braced(&self, name: usize) -> Option<(usize, usize)> {
        let indent = self.tokens.get(name)?.indent;
        let at = self.seek(name + 1, |token| {
            let starts_next_item =
                token.starts_line && token.indent <= indent && !token.is(&["where", "#"]);
            token.is(&["{", ";", "}"]) || starts_next_item
        });
        match self.tokens.get(at) {
            Some(brace) if brace.is(&["{"]) && brace.partner > at => {
                Some((at + 1, brace.partner + 1))
            }
            Some(brace) if brace.is(&["{"]) => Some((at + 1, self.indented_end(at)?)),
            _ => Some((self.seek(name, |token| token.is(&["=", "=>"])).min(at), at)),
        }
    }

    fn indented_body(&self, at: usize) -> usize {
        let is_python = self.syntax == Syntax::Python;
        let at = self.seek(at + 1, |token| {
            token.starts_line || (is_python && token.is(&[":"]))
        });
        if self.tokens.get(at).is_some_and(|token| token.is(&[":"])) {
            at + 1
        } else {
            at
        }
    }

    fn indented_end(&self, start: usize) -> Option<usize> {
        let indent = self.tokens.get(start)?.indent;
        let mut at = start + 1;
        while let Some(token) = self.tokens.get(at) {
            let is_continued = before(self.tokens, at).is_some_and(|last| last.is(&["\\"]))
                || (token.indent == indent && token.is(&["rescue", "ensure"]));
            if token.starts_line && token.indent <= indent && !is_continued {
                break;
            }
            at = token.partner.max(at) + 1;
        }
        Some(at)
    }

    fn first_decorator(&self, declared: usize, earliest: usize) -> usize {
        let mut start = declared;
        for (at, token) in self
            .backwards(declared, earliest)
            .filter(|(_, token)| token.starts_line)
        {
            if !token.is(&["@", "async"]) {
                break;
            }
            start = at;
        }
        start
    }

    fn first_annotation(&self, declared: usize, earliest: usize) -> usize {
        let header = self
            .backwards(declared, earliest)
            .take_while(|(_, token)| !token.is(&[";", "{", "}"]));
        header.last().map_or(declared, |(at, _)| at)
    }

    /// The tokens before `at`, nearest first. A pair of brackets is given as its opener.
    fn backwards(
        &self,
        mut at: usize,
        earliest: usize,
    ) -> impl Iterator<Item = (usize, &Token<'_>)> {
        std::iter::from_fn(move || {
            at = before(self.tokens, at)?.partner.min(at - 1);
            Some((at, self.tokens.get(at)?))
        })
        .take_while(move |(at, _)| *at >= earliest)
        .take(MAX_HEADER)
    }
}
