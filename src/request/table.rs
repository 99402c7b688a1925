//! What a table of rules is made of, and how it is applied to a prompt.

use super::Grounds;
use super::clause::{Clause, Mood};
use super::pattern::occurs;
use super::prompt::Prompt;
use super::word::Words;
use crate::model::risk::Risk;

/// One thing that may be true of a clause. The strings are in the notation of `pattern.rs`.
#[derive(Clone, Copy, Debug)]
pub enum Test {
    /// Its verb is one of these words, which are separated by spaces.
    Verb(&'static str),
    /// The noun phrase that the verb acts on has this pattern. "Drop *the old table* in prod".
    Object(&'static str),
    /// The words after the verb have this pattern. "Drop *the old table in prod*".
    Rest(&'static str),
    /// The whole clause has this pattern.
    Says(&'static str),
    /// A clause of its sentence, or of the one before or after, has this pattern.
    Near(&'static str),
    /// The clause is in Japanese, and has this pattern as it was written. The other tests see its English gloss.
    Japanese(&'static str),
    /// A clause nearby has one of these verbs, and the very same object.
    SameObject(&'static str),
    Is(Mood),
    /// It tells the agent to do something now, other than to answer.
    Orders,
    /// It asks for a change to the project.
    Changes,
    /// It wants only an answer.
    Asks,
    /// The person's own words in the whole prompt are at most this many.
    Within(usize),
    /// It is in the first or the last two sentences.
    AtAnEnd,
    /// The prompt holds pasted text.
    HasPaste,
    Either(&'static [Test]),
    Not(&'static Test),
}

impl Test {
    fn holds(self, clause: &Clause, prompt: &Prompt) -> bool {
        match self {
            Self::Verb(list) => clause.verb_is(list),
            Self::Object(patterns) => occurs(clause.object(), patterns),
            Self::Rest(patterns) => clause.rest.say(patterns),
            Self::Says(patterns) => clause.words.say(patterns),
            Self::Near(patterns) => prompt.near(clause).any(|other| other.words.say(patterns)),
            Self::Japanese(patterns) => {
                !clause.japanese.is_empty() && occurs(clause.japanese.as_str(), patterns)
            }
            Self::SameObject(list) => prompt
                .near(clause)
                .any(|other| other.changes() && other.verb_is(list) && other.rest == clause.rest),
            Self::Is(mood) => clause.mood == mood,
            Self::Orders => prompt.is_order(clause) && !clause.asks(),
            Self::Changes => clause.changes(),
            Self::Asks => clause.asks(),
            Self::Within(words) => prompt.length <= words,
            Self::AtAnEnd => {
                clause.sentence < 2
                    || prompt
                        .clauses
                        .last()
                        .is_some_and(|last| last.sentence < clause.sentence + 2)
            }
            Self::HasPaste => prompt.has_paste,
            Self::Either(tests) => tests.iter().any(|test| test.holds(clause, prompt)),
            Self::Not(test) => !test.holds(clause, prompt),
        }
    }
}

/// Tests that must all hold of one clause.
pub struct Row {
    pub tests: &'static [Test],
    /// Prompts that the row decides, then lookalikes that get the opposite verdict.
    #[cfg(test)]
    pub examples: [&'static [&'static str]; 2],
}

/// Rows, each written `tests => ["a prompt that it decides"] not ["a lookalike"];`.
macro_rules! rows {
    ($($($test:expr),+ => [$($decided:literal),+] not [$($lookalike:literal),+];)+) => {
        &[$($crate::request::table::Row {
            tests: &[$($test),+],
            #[cfg(test)]
            examples: [&[$($decided),+], &[$($lookalike),+]],
        }),+]
    };
}
pub(super) use rows;

pub fn all_hold(tests: &[Test], clause: &Clause, prompt: &Prompt) -> bool {
    tests.iter().all(|test| test.holds(clause, prompt))
}

/// Rows that lead to the same verdict, under the name that `explain` prints.
pub struct Rule {
    pub name: &'static str,
    pub confidence: u8,
    pub risk: Option<Risk>,
    pub rows: &'static [Row],
}

pub const fn rule(name: &'static str, confidence: u8, rows: &'static [Row]) -> Rule {
    Rule {
        name,
        confidence,
        risk: None,
        rows,
    }
}

pub const fn risk(name: &'static str, risk: Risk, rows: &'static [Row]) -> Rule {
    Rule {
        name,
        confidence: 90,
        risk: Some(risk),
        rows,
    }
}

/// The rules behind one field of a `Request`.
pub struct Table {
    /// Only a clause that passes all of these is looked at.
    pub only: &'static [Test],
    /// The first that has a matching row wins.
    pub rules: &'static [Rule],
    /// A clause that matches one of these does not count.
    pub exceptions: &'static [Row],
    /// If any clause of the prompt matches one of these, no clause counts.
    pub vetoes: &'static [Row],
}

impl Table {
    pub const EMPTY: Self = Self {
        only: &[],
        rules: &[],
        exceptions: &[],
        vetoes: &[],
    };

    /// The first clause that counts, and its rule.
    pub fn find<'a>(&self, prompt: &'a Prompt) -> Option<(&'a Clause, &Rule)> {
        let any = |rows: &[Row], clause| rows.iter().any(|row| all_hold(row.tests, clause, prompt));
        let mut clauses = prompt
            .clauses
            .iter()
            .filter(|clause| all_hold(self.only, clause, prompt));
        let found = clauses.find_map(|clause| {
            let rule = self.rules.iter().find(|rule| any(rule.rows, clause))?;
            (!any(self.exceptions, clause)).then_some((clause, rule))
        })?;
        (!prompt.clauses.iter().any(|clause| any(self.vetoes, clause))).then_some(found)
    }

    pub fn grounds(&self, prompt: &Prompt) -> Option<Grounds> {
        self.find(prompt)
            .map(|(clause, rule)| clause.evidence(rule))
    }

    pub fn holds(&self, prompt: &Prompt) -> bool {
        self.find(prompt).is_some()
    }
}
