//! Where the groups, tests and functions of a file begin and end.

use super::frameworks::{Hit, Role};
use super::tokens::{Class, Syntax, Token, before};

/// Declarations nested deeper than this belong to the block around them.
const MAX_DEPTH: usize = 32;
/// The most tokens in a signature, in the annotations before it, or in a computed name. A bracket counts as one.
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
    /// Where its name ends.
    pub named: usize,
    /// Its first statement.
    pub body: usize,
    pub end: usize,
}

pub struct Source<'a> {
    pub text: &'a str,
    pub syntax: Syntax,
    pub tokens: &'a [Token<'a>],
}

impl Source<'_> {
    /// In the order of the text. What a test declares is part of that test.
    pub fn outline(&self, hits: &[Hit]) -> Vec<Block> {
        let mut blocks: Vec<Block> = Vec::new();
        let mut open: Vec<usize> = Vec::new();
        // No declaration starts before this.
        let mut floor = 0;
        for hit in hits {
            while let Some(ended) = open
                .last()
                .and_then(|last| blocks.get(*last))
                .filter(|last| last.end <= hit.at)
            {
                floor = floor.max(ended.end);
                open.pop();
            }
            let parent = open.last().and_then(|last| blocks.get(*last));
            let around = parent.map(|parent| parent.role);
            if hit.at < floor || open.len() == MAX_DEPTH || around == Some(Role::TestCall) {
                continue;
            }
            let block = match hit.role {
                Role::Function | Role::Class if around != Some(Role::Function) => {
                    self.declaration(hit, floor)
                }
                Role::TestCall | Role::GroupCall if self.syntax == Syntax::Ruby => {
                    self.ruby_call(hit)
                }
                Role::TestCall | Role::GroupCall => self.call(hit),
                _ => None,
            };
            if let Some(mut block) = block {
                block.end = parent.map_or(block.end, |parent| parent.end.min(block.end));
                block.parent = open.last().copied();
                floor = block.body;
                open.push(blocks.len());
                blocks.push(block);
            }
        }
        blocks
    }

    fn declaration(&self, hit: &Hit, floor: usize) -> Option<Block> {
        let name = self.tokens.get(hit.name)?.unquoted().to_owned();
        let (body, end) = match self.syntax {
            Syntax::Python | Syntax::Ruby => {
                (self.indented_body(hit.name), self.indented_end(hit.at)?)
            }
            _ => self.braced(hit.name)?,
        };
        let start = match self.syntax {
            Syntax::Python => self.first_decorator(hit.at, floor),
            Syntax::Rust | Syntax::Java | Syntax::CSharp => self.first_annotation(hit.at, floor),
            Syntax::Ruby | Syntax::JavaScript | Syntax::Go => hit.at,
        };
        Some(Block {
            role: hit.role,
            name,
            parent: None,
            start,
            named: hit.name + 1,
            body,
            end,
        })
    }

    /// `it("name", ...)`, also after modifiers such as `.each(table)`.
    fn call(&self, hit: &Hit) -> Option<Block> {
        let mut opener = None;
        let mut at = hit.at + 1;
        while let Some(token) = self
            .tokens
            .get(at)
            .filter(|token| !token.starts_line || token.is(&["."]))
        {
            match token.text {
                "(" if token.partner > at => opener = Some(at),
                "." => at += 1,
                _ if token.class == Class::Text => {}
                _ => break,
            }
            at = token.partner.max(at) + 1;
        }
        let opener = opener?;
        let closer = self.tokens.get(opener)?.partner;
        let named = self
            .seek(opener + 1, |token| token.is(&[",", ")"]))
            .min(closer);
        let callback = self.seek(named, |token| token.is(&["=>", "function", "func", ")"]));
        let is_titled = self.tokens.get(opener + 1)?.class == Class::Text;
        if !is_titled && callback >= closer {
            return None;
        }
        let brace = self.seek(callback, |token| token.is(&["{", ")"]));
        let body = if brace < closer { brace + 1 } else { named };
        let name = self.title(opener + 1, named)?;
        Some(Block {
            role: hit.role,
            name,
            parent: None,
            start: hit.at,
            named,
            body,
            end: closer + 1,
        })
    }

    /// `it "name" do`. An example without a name is known by its first line.
    fn ruby_call(&self, hit: &Hit) -> Option<Block> {
        let end = self.indented_end(hit.at)?;
        let mut first = if self.tokens.get(hit.at + 1)?.is(&["."]) {
            hit.at + 3
        } else {
            hit.at + 1
        };
        if self.tokens.get(first)?.is(&["("]) {
            first += 1;
        }
        let (name, named) = if self.tokens.get(first)?.is(&["do", "{"]) {
            (
                self.title(hit.at, self.seek(first, |token| token.starts_line).min(end))?,
                first,
            )
        } else {
            let named = self.seek(first + 1, |token| {
                token.starts_line || token.is(&[",", ")", "do", "{"])
            });
            (self.title(first, named)?, named)
        };
        let body = self.indented_body(hit.at).min(end);
        Some(Block {
            role: hit.role,
            name,
            parent: None,
            start: hit.at,
            named,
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
        Some(Vec::from_iter(code.split_whitespace()).join(" "))
    }

    /// The first position from `at` on that is wanted, looking into no bracket.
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
        let is_next = |token: &Token| {
            token.starts_line && token.indent <= indent && !token.is(&["where", "#"])
        };
        let at = self.seek(name + 1, |token| {
            token.is(&["{", ";", "}"]) || is_next(token)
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

    fn first_decorator(&self, declared: usize, floor: usize) -> usize {
        let mut start = declared;
        for (at, token) in self
            .backwards(declared, floor)
            .filter(|(_, token)| token.starts_line)
        {
            if !token.is(&["@", "async"]) {
                break;
            }
            start = at;
        }
        start
    }

    fn first_annotation(&self, declared: usize, floor: usize) -> usize {
        let header = self
            .backwards(declared, floor)
            .take_while(|(_, token)| !token.is(&[";", "{", "}"]));
        header.last().map_or(declared, |(at, _)| at)
    }

    /// The tokens before `at`, nearest first. A pair of brackets is given as its opener.
    fn backwards(&self, mut at: usize, floor: usize) -> impl Iterator<Item = (usize, &Token<'_>)> {
        let step = move || {
            at = before(self.tokens, at)?.partner.min(at - 1);
            self.tokens
                .get(at)
                .filter(|_| at >= floor)
                .map(|token| (at, token))
        };
        std::iter::from_fn(step).take(MAX_HEADER)
    }
}
