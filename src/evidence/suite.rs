//! One version of one file, read as its tests and their helpers.

use std::collections::{HashMap, HashSet};

use super::assertion::assertions;
use super::frameworks::{Hit, Language, Role};
use super::outline::{Block, Source};
use super::snippet::{Hash, Snippet, hash, joined};
use super::tokens::{self, Class, Syntax, Token, statement_end};

/// How far along a line we look for the condition of a skip.
const MAX_LINE: usize = 60;
const CONDITIONS: &[&str] = &["if", "unless", "except", "catch", "rescue", "case", "when"];

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Skipped {
    #[default]
    Never,
    Sometimes,
    Always,
}

/// A test or a helper.
#[derive(Debug, Default)]
pub struct Case {
    pub name: String,
    /// Of its name and those of its groups.
    pub address: Hash,
    pub is_test: bool,
    pub skipped: Skipped,
    /// Whether a skip is written in it, and not only around it.
    pub skips_itself: bool,
    /// Its code, without its name.
    pub lines: Vec<Snippet>,
    /// Those that can fail.
    pub assertions: Vec<Snippet>,
    /// How many cannot.
    pub tautologies: usize,
    /// The names that it calls, once for each call.
    pub calls: Vec<Hash>,
}

#[derive(Debug, Default)]
pub struct Suite {
    pub cases: Vec<Case>,
    /// The whole file.
    pub lines: Vec<Snippet>,
}

/// A file before and after the change.
pub struct Versions {
    pub before: Suite,
    pub after: Suite,
}

/// What the rows say of one block, or of the file.
#[derive(Default)]
struct Marks {
    roles: Vec<Role>,
    skipped: Skipped,
    assertions: Vec<Snippet>,
    tautologies: usize,
}

impl Suite {
    pub fn read(text: &str, language: &Language) -> Self {
        // Any Rust file may hold tests, and most do not.
        if language.syntax == Syntax::Rust && !text.contains("test") && !text.contains("assert") {
            return Self::default();
        }
        let tokens = tokens::read(text, language.syntax);
        let source = Source {
            text,
            syntax: language.syntax,
            tokens: &tokens,
        };
        let hits = language.hits(&tokens);
        let blocks = source.outline(&hits);
        Self {
            cases: cases(&source, &blocks, marks(&source, &blocks, &hits)),
            lines: Snippet::lines(&tokens),
        }
    }

    pub fn tests(&self) -> impl Iterator<Item = &Case> {
        self.cases.iter().filter(|case| case.is_test)
    }
}

/// By block. The file's own are under `None`.
fn marks(source: &Source, blocks: &[Block], hits: &[Hit]) -> HashMap<Option<usize>, Marks> {
    let tokens = source.tokens;
    let conditions = tokens
        .iter()
        .enumerate()
        .filter(|(_, token)| token.is(CONDITIONS));
    let conditions: Vec<_> = conditions.map(|(at, _)| at).collect();
    let mut marks: HashMap<_, Marks> = HashMap::new();
    for hit in hits
        .iter()
        .filter(|hit| !matches!(hit.role, Role::Assert | Role::Function | Role::Class))
    {
        let owner = owner(blocks, hit.at);
        let block = owner.and_then(|owner| blocks.get(owner));
        let is_in_header = block.is_some_and(|block| hit.at < block.body);
        let marks = marks.entry(owner).or_default();
        match hit.role {
            // An annotation in a body belongs to something that is declared there.
            _ if !is_in_header
                && tokens
                    .get(hit.at)
                    .is_some_and(|token| token.is(&["@", "#", "[", ","])) => {}
            Role::Skip => {
                let from = if is_in_header {
                    hit.at
                } else {
                    block.map_or(0, |block| block.body)
                };
                let to = if is_in_header {
                    hit.at
                } else {
                    statement_end(tokens, hit.at, hit.at + MAX_LINE)
                };
                let condition = conditions.get(conditions.partition_point(|at| *at < from));
                let is_conditional = condition.is_some_and(|at| *at < to) || is_skip_if(hits, hit);
                marks.skipped = marks.skipped.max(if is_conditional {
                    Skipped::Sometimes
                } else {
                    Skipped::Always
                });
            }
            Role::SkipIf => marks.skipped = marks.skipped.max(Skipped::Sometimes),
            role if is_in_header && !marks.roles.contains(&role) => marks.roles.push(role),
            _ => {}
        }
    }
    for (at, assertion) in assertions(source, hits) {
        let owner = owner(blocks, at);
        // `def check_total(` asserts nothing.
        if owner
            .and_then(|owner| blocks.get(owner))
            .is_none_or(|block| block.named != at + 1)
        {
            let marks = marks.entry(owner).or_default();
            match assertion {
                Some(assertion) => marks.assertions.push(assertion),
                None => marks.tautologies += 1,
            }
        }
    }
    marks
}

/// Whether an earlier row reads the same skip as conditional.
fn is_skip_if(hits: &[Hit], skip: &Hit) -> bool {
    let mut here = hits
        .iter()
        .skip(hits.partition_point(|hit| hit.at < skip.at));
    here.find(|hit| matches!(hit.role, Role::Skip | Role::SkipIf))
        .is_some_and(|first| first.role == Role::SkipIf)
}

/// The innermost block around a position.
fn owner(blocks: &[Block], at: usize) -> Option<usize> {
    let mut index = blocks
        .partition_point(|block| block.start <= at)
        .checked_sub(1)?;
    while blocks.get(index)?.end <= at {
        index = blocks.get(index)?.parent?;
    }
    Some(index)
}

/// What a block passes on to those in it.
#[derive(Clone, Copy, Default)]
struct Scope {
    address: Hash,
    skipped: Skipped,
    is_focused: bool,
}

fn cases(source: &Source, blocks: &[Block], mut marks: HashMap<Option<usize>, Marks>) -> Vec<Case> {
    for (index, block) in blocks.iter().enumerate() {
        if let Some(setup) = marks
            .get(&Some(index))
            .filter(|marks| marks.roles.contains(&Role::Setup))
        {
            let skipped = setup.skipped;
            let group = marks.entry(block.parent).or_default();
            group.skipped = group.skipped.max(skipped);
        }
    }
    let has_focus = marks
        .values()
        .any(|marks| marks.roles.contains(&Role::Focus));
    let has_annotations = source.text.contains("org.junit.Test") || source.text.contains("jupiter");
    let file = Scope {
        skipped: marks.remove(&None).unwrap_or_default().skipped,
        ..Scope::default()
    };
    let parents: HashSet<_> = blocks.iter().filter_map(|block| block.parent).collect();

    let mut scopes: Vec<Scope> = Vec::new();
    let mut cases = Vec::new();
    for (index, block) in blocks.iter().enumerate() {
        let Marks {
            roles,
            skipped,
            assertions,
            tautologies,
        } = marks.remove(&Some(index)).unwrap_or_default();
        let around = block
            .parent
            .and_then(|parent| scopes.get(parent))
            .unwrap_or(&file);
        let scope = Scope {
            address: joined(around.address, hash(&block.name)),
            skipped: around.skipped.max(skipped),
            is_focused: around.is_focused || roles.contains(&Role::Focus),
        };
        scopes.push(scope);
        let is_marked =
            roles.contains(&Role::Test) || (roles.contains(&Role::TestByName) && !has_annotations);
        let is_test = match block.role {
            Role::TestCall => true,
            Role::Function if !parents.contains(&index) => {
                is_marked && !roles.contains(&Role::Fixture)
            }
            _ => continue,
        };
        let is_shut_out = (has_focus && !scope.is_focused) || returns_at_once(source.tokens, block);
        let skips_itself = skipped != Skipped::Never;
        let skipped = if is_test && is_shut_out {
            Skipped::Always
        } else {
            scope.skipped
        };
        let code = source
            .tokens
            .get(block.named..block.end)
            .unwrap_or_default();
        let header = source
            .tokens
            .get(block.start..block.named.saturating_sub(1))
            .unwrap_or_default();
        let mut lines = Snippet::lines(header);
        // The last line of the header holds only keywords.
        lines.pop();
        lines.extend(Snippet::lines(code));
        let name = block.name.clone();
        cases.push(Case {
            name,
            address: scope.address,
            is_test,
            skipped,
            skips_itself,
            lines,
            assertions,
            tautologies,
            calls: calls(code),
        });
    }
    cases
}

/// Whether the first statement is a bare `return`, with more after it.
fn returns_at_once(tokens: &[Token], block: &Block) -> bool {
    let body = tokens.get(block.body..block.end).unwrap_or_default();
    matches!(body, [first, next, _, _, ..] if first.is(&["return"]) && (next.starts_line || next.is(&[";"])))
}

fn calls(code: &[Token]) -> Vec<Hash> {
    let called = code.windows(2).filter_map(|pair| match pair {
        [name, next]
            if name.class == Class::Word && (name.starts_line || next.is(&["(", "!", "<"])) =>
        {
            Some(name)
        }
        _ => None,
    });
    called.map(|name| hash(name.text)).collect()
}
