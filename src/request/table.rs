//! What a table of rules is made of, and how it is applied to a prompt.

use super::Reason;
use super::clause::{Clause, Mood};
use super::likeness::Label;
use super::pattern::occurs;
use super::prompt::Prompt;
use super::word::Words;
use crate::model::risk::Risk;

/// One thing that may be true of a clause. The strings are in the notation of `pattern.rs`.
#[derive(Clone, Copy, Debug)]
pub enum Condition {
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
    /// The clause is in Japanese, and has this pattern as it was written. The other conditions see
    /// its translation.
    Japanese(&'static str),

    Is(Mood),
    /// It tells the agent to do something now, other than to answer.
    Orders,
    /// It asks for a change to the project.
    Changes,
    /// It wants only an answer.
    Asks,
    /// The person's own words in the whole prompt are at most this many.
    MaxWords(usize),
    /// It is in the first or the last two sentences.
    NearStartOrEnd,
    /// The prompt holds pasted text.
    HasPaste,
    /// The prompt is short, and scores at least so much for the label.
    Resembles(Label, i32),
    /// The clause scores at least so much by itself.
    ResemblesAlone(Label, i32),
    Either(&'static [Condition]),
    Not(&'static Condition),
}

impl Condition {
    fn holds(self, clause: &Clause, prompt: &Prompt) -> bool {
        match self {
            Self::Verb(list) => clause.verb_is(list),
            Self::Object(patterns) => occurs(clause.object(), patterns),
            Self::Rest(patterns) => clause.rest.matches(patterns),
            Self::Says(patterns) => clause.words.matches(patterns),
            Self::Near(patterns) => prompt
                .near(clause)
                .any(|other| other.words.matches(patterns)),
            Self::Japanese(patterns) => {
                !clause.japanese.is_empty() && occurs(clause.japanese.as_str(), patterns)
            }

            Self::Is(mood) => clause.mood == mood,
            Self::Orders => prompt.is_order(clause) && !clause.asks(),
            Self::Changes => clause.changes(),
            Self::Asks => clause.asks(),
            Self::MaxWords(words) => prompt.word_count <= words,
            Self::NearStartOrEnd => prompt.is_near_start_or_end(clause),
            Self::HasPaste => prompt.has_paste,
            Self::Resembles(label, least) => prompt
                .scores()
                .is_some_and(|scores| scores.get(label) >= least),
            Self::ResemblesAlone(label, least) => clause.scores().get(label) >= least,
            Self::Either(conditions) => conditions.iter().any(|each| each.holds(clause, prompt)),
            Self::Not(condition) => !condition.holds(clause, prompt),
        }
    }
}

/// Conditions that must all hold of one clause.
pub struct Row {
    pub conditions: &'static [Condition],
    /// Prompts that the row decides.
    #[cfg(test)]
    pub examples: &'static [&'static str],
    /// Similar prompts that get the opposite verdict.
    #[cfg(test)]
    pub counterexamples: &'static [&'static str],
}

/// Rows, each written `conditions => ["an example"] not ["a counterexample"];`.
macro_rules! rows {
    ($($($condition:expr),+ => [$($example:literal),+] not [$($counter:literal),+];)+) => {
        &[$($crate::request::table::Row {
            conditions: &[$($condition),+],
            #[cfg(test)]
            examples: &[$($example),+],
            #[cfg(test)]
            counterexamples: &[$($counter),+],
        }),+]
    };
}
pub(super) use rows;

pub fn all_hold(conditions: &[Condition], clause: &Clause, prompt: &Prompt) -> bool {
    conditions.iter().all(|each| each.holds(clause, prompt))
}

fn any_row_matches(rows: &[Row], clause: &Clause, prompt: &Prompt) -> bool {
    rows.iter()
        .any(|row| all_hold(row.conditions, clause, prompt))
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
    pub requires: &'static [Condition],
    /// The first that has a matching row wins.
    pub rules: &'static [Rule],
    /// A clause that matches one of these does not count.
    pub exceptions: &'static [Row],
    /// If any clause of the prompt matches one of these, no clause counts.
    pub vetoes: &'static [Row],
}

impl Table {
    pub const EMPTY: Self = Self {
        requires: &[],
        rules: &[],
        exceptions: &[],
        vetoes: &[],
    };

    /// The first clause that counts, and its rule.
    pub fn find<'a>(&self, prompt: &'a Prompt) -> Option<(&'a Clause, &Rule)> {
        let found = prompt
            .clauses
            .iter()
            .find_map(|clause| Some((clause, self.rule_for(clause, prompt)?)))?;
        let is_vetoed = prompt
            .clauses
            .iter()
            .any(|clause| any_row_matches(self.vetoes, clause, prompt));
        if is_vetoed { None } else { Some(found) }
    }

    fn rule_for(&self, clause: &Clause, prompt: &Prompt) -> Option<&Rule> {
        if !all_hold(self.requires, clause, prompt) {
            return None;
        }
        let rule = self
            .rules
            .iter()
            .find(|rule| any_row_matches(rule.rows, clause, prompt))?;
        if any_row_matches(self.exceptions, clause, prompt) {
            return None;
        }
        Some(rule)
    }

    pub fn grounds(&self, prompt: &Prompt) -> Option<Reason> {
        self.find(prompt).map(|(clause, rule)| clause.grounds(rule))
    }

    pub fn matches(&self, prompt: &Prompt) -> bool {
        self.find(prompt).is_some()
    }
}
