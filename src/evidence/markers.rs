//! Assigns each skip, annotation and assertion of a file to the block that it is in.

use std::collections::HashMap;

use super::assertion::assertions;
use super::frameworks::{Match, Role};
use super::outline::{Block, Source};
use super::snippet::Snippet;
use super::tokens::{Token, statement_end};

/// How many tokens after a skip are searched for its condition, as in `skip if windows?`.
const MAX_SKIP_TOKENS: usize = 60;
const CONDITIONS: &[&str] = &["if", "unless", "except", "catch", "rescue", "case", "when"];
const ANNOTATION_STARTS: &[&str] = &["@", "#", "[", ","];

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Skipped {
    #[default]
    Never,
    Sometimes,
    Always,
}

/// What is written directly in one block, or at the top level of the file.
#[derive(Default)]
pub struct Markers {
    /// The roles that its header gives it.
    pub roles: Vec<Role>,
    pub skipped: Skipped,
    pub assertions: Vec<Snippet>,
    pub tautologies: usize,
}

impl Markers {
    pub fn has(&self, role: Role) -> bool {
        self.roles.contains(&role)
    }

    fn skip(&mut self, skipped: Skipped) {
        self.skipped = self.skipped.max(skipped);
    }
}

/// The markers by the index of their block. Those of the top level are under `None`.
#[derive(Default)]
pub struct FileMarkers(HashMap<Option<usize>, Markers>);

impl FileMarkers {
    pub fn read(source: &Source, blocks: &[Block], matches: &[Match]) -> Self {
        let mut markers = Self::default();
        markers.add_roles_and_skips(source.tokens, blocks, matches);
        markers.add_assertions(source, blocks, matches);
        markers.add_skips_of_setups(blocks);
        markers
    }

    pub fn any_has(&self, role: Role) -> bool {
        self.0.values().any(|markers| markers.has(role))
    }

    pub fn take(&mut self, block: Option<usize>) -> Markers {
        self.0.remove(&block).unwrap_or_default()
    }

    fn of(&mut self, block: Option<usize>) -> &mut Markers {
        self.0.entry(block).or_default()
    }

    fn add_roles_and_skips(&mut self, tokens: &[Token], blocks: &[Block], matches: &[Match]) {
        let conditions = Conditions::of(tokens);
        for found in matches {
            if matches!(found.role, Role::Assert | Role::Function | Role::Class) {
                continue;
            }
            let owner = innermost_block(blocks, found.at);
            let body = owner
                .and_then(|owner| blocks.get(owner))
                .map_or(0, |block| block.body);
            let is_in_header = found.at < body;
            // An annotation in a body belongs to something that is declared there.
            let is_annotation = tokens
                .get(found.at)
                .is_some_and(|token| token.is(ANNOTATION_STARTS));
            if is_annotation && !is_in_header {
                continue;
            }
            let markers = self.of(owner);
            match found.role {
                Role::SkipIf => markers.skip(Skipped::Sometimes),
                Role::Skip => {
                    let is_conditional = is_also_skip_if(matches, found)
                        || !is_in_header
                            && conditions.any_between(
                                body,
                                statement_end(tokens, found.at, found.at + MAX_SKIP_TOKENS),
                            );
                    markers.skip(if is_conditional {
                        Skipped::Sometimes
                    } else {
                        Skipped::Always
                    });
                }
                role if is_in_header && !markers.has(role) => markers.roles.push(role),
                _ => {}
            }
        }
    }

    fn add_assertions(&mut self, source: &Source, blocks: &[Block], matches: &[Match]) {
        for (at, assertion) in assertions(source, matches) {
            let owner = innermost_block(blocks, at);
            let block = owner.and_then(|owner| blocks.get(owner));
            // The name in `def check_total(` is no assertion.
            if block.is_some_and(|block| block.name_end == at + 1) {
                continue;
            }
            match assertion {
                Some(assertion) => self.of(owner).assertions.push(assertion),
                None => self.of(owner).tautologies += 1,
            }
        }
    }

    /// A skip in a setup function skips the group around it.
    fn add_skips_of_setups(&mut self, blocks: &[Block]) {
        for (index, block) in blocks.iter().enumerate() {
            if let Some(markers) = self.0.get(&Some(index))
                && markers.has(Role::Setup)
            {
                let skipped = markers.skipped;
                self.of(block.parent).skip(skipped);
            }
        }
    }
}

/// The positions of `if`, `unless` and the like, in order.
struct Conditions(Vec<usize>);

impl Conditions {
    fn of(tokens: &[Token]) -> Self {
        let conditions = tokens
            .iter()
            .enumerate()
            .filter(|(_, token)| token.is(CONDITIONS));
        Self(conditions.map(|(at, _)| at).collect())
    }

    fn any_between(&self, start: usize, end: usize) -> bool {
        let first = self.0.partition_point(|at| *at < start);
        self.0.get(first).is_some_and(|at| *at < end)
    }
}

/// Whether an earlier row of the table reads the same skip as conditional.
fn is_also_skip_if(matches: &[Match], skip: &Match) -> bool {
    let start = matches.partition_point(|found| found.at < skip.at);
    matches
        .iter()
        .skip(start)
        .find(|found| matches!(found.role, Role::Skip | Role::SkipIf))
        .is_some_and(|first| first.role == Role::SkipIf)
}

/// The innermost block around a position.
fn innermost_block(blocks: &[Block], at: usize) -> Option<usize> {
    let mut index = blocks
        .partition_point(|block| block.start <= at)
        .checked_sub(1)?;
    while blocks.get(index)?.end <= at {
        index = blocks.get(index)?.parent?;
    }
    Some(index)
}
