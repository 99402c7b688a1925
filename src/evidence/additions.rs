//! What a change adds. A test or an assertion that seems lost may have moved there.

use std::collections::{HashMap, HashSet};

use super::helpers::{Helpers, added_calls};
use super::pairing::{Located, Pairing};
use super::snippet::{
    Hash, Multiset, Snippet, combine, hash, percent_known, similarity, vocabulary, without,
};
use super::suite::{Case, Versions};

/// How many new assertions of a test are tried as the rewritten form of a lost one.
const MAX_REWRITES: usize = 30;
const MIN_REWRITE_SIMILARITY: usize = 70;

pub struct Additions {
    /// The added assertions. Each can account for one lost assertion.
    assertions: Multiset,
    /// The words of the added lines, by file.
    words: HashMap<usize, HashSet<Hash>>,
    helpers: Helpers,
    /// The [`identities`] of the new functions that nothing calls. A test that lost its annotation
    /// is one.
    uncalled: HashSet<(usize, Hash)>,
}

impl Additions {
    pub fn new(files: &[Versions], tests: &Pairing, helpers: &Pairing) -> Self {
        let in_old_cases = tests
            .pairs
            .iter()
            .chain(&helpers.pairs)
            .flat_map(|(old, new)| without(&new.case.assertions, &old.case.assertions));
        let in_new_cases = tests
            .added
            .iter()
            .chain(&helpers.added)
            .flat_map(|new| &new.case.assertions);
        let called: HashSet<_> = files
            .iter()
            .flat_map(|file| &file.after.cases)
            .flat_map(|case| &case.calls)
            .collect();
        let uncalled = helpers
            .added
            .iter()
            .filter(|helper| !called.contains(&hash(&helper.case.name)));
        Self {
            assertions: Multiset::of_fingerprints(in_old_cases.chain(in_new_cases)),
            words: added_words(files, tests),
            helpers: Helpers::of(files.iter().map(|file| &file.after)),
            uncalled: uncalled.flat_map(identities).collect(),
        }
    }

    /// Whether a removed test was split up, or merged into another test or a table.
    /// Uses up the added assertions that it finds.
    pub fn account_for_test(&mut self, old: &Located) -> bool {
        if identities(old)
            .iter()
            .any(|identity| self.uncalled.contains(identity))
        {
            return false;
        }
        let assertions = &old.case.assertions;
        if assertions.len() > 1
            && assertions
                .iter()
                .all(|assertion| self.assertions.take(assertion.fingerprint))
        {
            return true;
        }
        self.words
            .get(&old.file)
            .is_some_and(|added| is_merged_into(old.case, added))
    }

    /// Whether each assertion that the case lost was changed, moved, or folded into another.
    /// Uses up the added assertions that it finds.
    pub fn account_for_assertions(&mut self, old: &Case, new: &Case) -> bool {
        let mut lost = without(&old.assertions, &new.assertions);
        let gained = without(&new.assertions, &old.assertions);
        if lost.len() <= gained.len() {
            return true;
        }
        if new.tautologies > old.tautologies {
            return false;
        }

        // Moved to another test or a helper.
        lost.retain(|assertion| !self.assertions.take(assertion.fingerprint));

        // Rewritten in place.
        let before_rewrites = lost.len();
        let mut rewrites: Vec<_> = gained
            .iter()
            .take(MAX_REWRITES)
            .map(|&assertion| vocabulary([assertion]))
            .collect();
        lost.retain(|assertion| !take_rewrite(&mut rewrites, assertion));
        let unused_gains = gained.len() - (before_rewrites - lost.len());

        // Folded into a table or a larger comparison.
        let before_folds = lost.len();
        let added = vocabulary(without(&new.lines, &old.lines));
        lost.retain(|assertion| !is_folded_into(assertion, &added, !gained.is_empty()));
        if lost.len() < before_folds {
            // Repeated steps that became the rows of a table now share one copy of an assertion.
            let kept: HashSet<_> = new.assertions.iter().map(|kept| kept.fingerprint).collect();
            lost.retain(|assertion| !kept.contains(&assertion.fingerprint));
        }

        let in_helpers = self.helpers.assertion_count(&added_calls(old, new));
        lost.len() <= in_helpers.saturating_add(unused_gains)
    }
}

/// Whether nearly all of the test's values, and most of its words, are among the added words.
fn is_merged_into(test: &Case, added: &HashSet<Hash>) -> bool {
    let words = Vec::from_iter(vocabulary(&test.lines));
    let values: HashSet<_> = test
        .lines
        .iter()
        .flat_map(|line| &line.values)
        .copied()
        .collect();
    let min_percent_of_words = if values.is_empty() { 90 } else { 60 };
    !added.is_empty()
        && percent_known(&Vec::from_iter(values), added) >= 90
        && percent_known(&words, added) >= min_percent_of_words
}

/// Removes one rewrite that resembles the lost assertion, and says whether there was one.
fn take_rewrite(rewrites: &mut Vec<HashSet<Hash>>, lost: &Snippet) -> bool {
    let words = vocabulary([lost]);
    let found = rewrites.iter().position(|rewrite| {
        rewrite.len() <= words.len() + 1 && similarity(rewrite, &words) >= MIN_REWRITE_SIMILARITY
    });
    let Some(index) = found else {
        return false;
    };
    rewrites.swap_remove(index);
    true
}

/// Whether what the assertion expected is among the words of the test's added lines.
fn is_folded_into(assertion: &Snippet, added: &HashSet<Hash>, has_new_assertion: bool) -> bool {
    let has_its_values = percent_known(&assertion.values, added) == 100;
    let min_percent_of_words = if assertion.values.is_empty() {
        100
    } else if has_new_assertion {
        0
    } else {
        50
    };
    // `total == 3` is all that is left of `assert total == 3`.
    let is_leftover = added.is_subset(&vocabulary([assertion]));
    has_its_values && percent_known(&assertion.words, added) >= min_percent_of_words && !is_leftover
}

/// What a function is recognised by within its file: its name, and all its assertions together.
fn identities(function: &Located) -> Vec<(usize, Hash)> {
    let mut identities = vec![(function.file, hash(&function.case.name))];
    let fingerprints = function
        .case
        .assertions
        .iter()
        .map(|assertion| assertion.fingerprint);
    if let Some(assertions) = fingerprints.reduce(combine) {
        identities.push((function.file, assertions));
    }
    identities
}

/// For each file that lost a test, the words of the lines that are new or came from a lost test.
fn added_words(files: &[Versions], tests: &Pairing) -> HashMap<usize, HashSet<Hash>> {
    let mut removed_lines: HashMap<usize, Vec<&Snippet>> = HashMap::new();
    for old in &tests.removed {
        removed_lines
            .entry(old.file)
            .or_default()
            .extend(&old.case.lines);
    }
    let mut words = HashMap::new();
    for (index, file) in files.iter().enumerate() {
        let Some(removed) = removed_lines.remove(&index) else {
            continue;
        };
        let other_old_lines = without(&file.before.lines, removed);
        let added_lines = without(&file.after.lines, other_old_lines);
        words.insert(index, vocabulary(added_lines));
    }
    words
}
