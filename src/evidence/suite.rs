//! One version of one file, read as its tests and their helpers.

use std::collections::HashSet;
use std::ops::Range;

use super::frameworks::{Language, Role};
use super::markers::{FileMarkers, Skipped};
use super::outline::{Block, Source};
use super::snippet::{Hash, Snippet, combine, hash};
use super::tokens::{self, Syntax, Token, TokenKind, before};

/// A test or a helper.
#[derive(Debug, Default)]
pub struct Case {
    pub name: String,
    /// The hash of its name and of the names of its groups.
    pub path_hash: Hash,
    /// Where it stands in its file.
    pub bytes: Range<usize>,
    pub is_test: bool,
    /// Whether its title is worked out when it runs, from a variable or a row of a table.
    pub has_computed_title: bool,
    /// The titles of the groups around it, but for those that are computed.
    pub groups: Vec<String>,
    pub skipped: Skipped,
    /// Whether a skip is written in it, and not only around it.
    pub skips_itself: bool,
    /// Its code, without its name.
    pub lines: Vec<Snippet>,
    /// Its assertions that can fail.
    pub assertions: Vec<Snippet>,
    /// How many of its assertions cannot fail.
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
#[derive(Default)]
pub struct Versions {
    pub before: Suite,
    pub after: Suite,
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
        let matches = language.matches(&tokens);
        let blocks = source.outline(&matches);
        let markers = FileMarkers::read(&source, &blocks, &matches);
        Self {
            cases: cases(&source, &blocks, markers),
            lines: Snippet::lines(&tokens),
        }
    }

    pub fn tests(&self) -> impl Iterator<Item = &Case> {
        self.cases.iter().filter(|case| case.is_test)
    }
}

/// What a block inherits from the blocks around it.
#[derive(Clone, Copy, Default)]
struct Scope {
    path_hash: Hash,
    skipped: Skipped,
    is_focused: bool,
}

fn cases(source: &Source, blocks: &[Block], mut file_markers: FileMarkers) -> Vec<Case> {
    let has_focus = file_markers.any_has(Role::Focus);
    let has_annotations = source.text.contains("org.junit.Test") || source.text.contains("jupiter");
    let file_scope = Scope {
        skipped: file_markers.take(None).skipped,
        ..Scope::default()
    };
    let parents: HashSet<_> = blocks.iter().filter_map(|block| block.parent).collect();

    let mut scopes: Vec<Scope> = Vec::new();
    let mut cases = Vec::new();
    for (index, block) in blocks.iter().enumerate() {
        let markers = file_markers.take(Some(index));
        let outer = block
            .parent
            .and_then(|parent| scopes.get(parent))
            .unwrap_or(&file_scope);
        let scope = Scope {
            path_hash: combine(outer.path_hash, hash(&block.name)),
            skipped: outer.skipped.max(markers.skipped),
            is_focused: outer.is_focused || markers.has(Role::Focus),
        };
        scopes.push(scope);

        let is_marked_as_test =
            markers.has(Role::Test) || (markers.has(Role::TestByName) && !has_annotations);
        let is_test = match block.role {
            Role::TestCall => true,
            Role::Function if !parents.contains(&index) => {
                is_marked_as_test && !markers.has(Role::Fixture)
            }
            _ => continue,
        };
        let never_runs = (has_focus && !scope.is_focused) || returns_at_once(source, block);
        let skipped = if is_test && never_runs {
            Skipped::Always
        } else {
            scope.skipped
        };
        cases.push(Case {
            name: block.name.clone(),
            path_hash: scope.path_hash,
            bytes: bytes_of(source.slice(block.start..block.end)),
            is_test,
            has_computed_title: has_computed_title(source, block),
            groups: groups_around(source, block, blocks),
            skipped,
            skips_itself: markers.skipped != Skipped::Never,
            lines: lines_without_name(source, block),
            assertions: markers.assertions,
            tautologies: markers.tautologies,
            calls: calls(source.slice(block.name_end..block.end)),
        });
    }
    cases
}

fn has_computed_title(source: &Source, block: &Block) -> bool {
    let title = before(source.tokens, block.name_end);
    let is_literal = title
        .is_some_and(|token| token.kind == TokenKind::String && token.unquoted() == block.name);
    matches!(block.role, Role::TestCall | Role::GroupCall)
        && (!is_literal || block.name.contains(['%', '$']))
}

fn groups_around(source: &Source, block: &Block, blocks: &[Block]) -> Vec<String> {
    let parent = |block: &Block| blocks.get(block.parent?);
    std::iter::successors(parent(block), |block| parent(block))
        .filter(|group| group.role == Role::GroupCall && !has_computed_title(source, group))
        .map(|group| group.name.clone())
        .collect()
}

fn bytes_of(tokens: &[Token]) -> Range<usize> {
    match (tokens.first(), tokens.last()) {
        (Some(first), Some(last)) => first.offset..last.offset + last.text.len(),
        _ => 0..0,
    }
}

fn lines_without_name(source: &Source, block: &Block) -> Vec<Snippet> {
    let header = source.slice(block.start..block.name_end.saturating_sub(1));
    let mut lines = Snippet::lines(header);
    // The last line of the header holds only keywords.
    lines.pop();
    lines.extend(Snippet::lines(source.slice(block.name_end..block.end)));
    lines
}

/// Whether the first statement is a bare `return`, with more after it.
fn returns_at_once(source: &Source, block: &Block) -> bool {
    let [first, next, _, _, ..] = source.slice(block.body..block.end) else {
        return false;
    };
    first.is(&["return"]) && (next.starts_line || next.is(&[";"]))
}

/// A word that starts a line counts as a call, since Ruby needs no brackets.
fn calls(code: &[Token]) -> Vec<Hash> {
    code.array_windows()
        .filter(|[name, next]| {
            name.kind == TokenKind::Word && (name.starts_line || next.is(&["(", "!", "<"]))
        })
        .map(|[name, _]| hash(name.text))
        .collect()
}
