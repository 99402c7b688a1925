//! What a case asserts and skips through the helpers that it calls.

use std::collections::{HashMap, HashSet};

use super::markers::Skipped;
use super::snippet::{Hash, Multiset, hash};
use super::suite::{Case, Suite};

/// How many calls deep helpers are followed.
const MAX_DEPTH: usize = 3;

/// For each helper's name, how many assertions a call of it makes.
pub struct Helpers(HashMap<Hash, usize>);

impl Helpers {
    pub fn of<'a>(suites: impl Iterator<Item = &'a Suite>) -> Self {
        let cases: Vec<_> = suites
            .flat_map(|suite| &suite.cases)
            .filter(|case| !case.is_test)
            .collect();
        let mut helpers = Self(HashMap::new());
        for _ in 0..MAX_DEPTH {
            let mut deeper = HashMap::new();
            for case in &cases {
                let indirect = helpers.assertion_count(&case.calls);
                let total = case.assertions.len().saturating_add(indirect);
                // Of several helpers with one name, the one that asserts most counts.
                let most = deeper.entry(hash(&case.name)).or_default();
                *most = total.max(*most);
            }
            helpers = Self(deeper);
        }
        helpers
    }

    pub fn assertion_count(&self, calls: &[Hash]) -> usize {
        calls
            .iter()
            .filter_map(|name| self.0.get(name))
            .fold(0, |sum, count| sum.saturating_add(*count))
    }
}

/// The calls that `new` makes more often than `old` does.
pub fn added_calls(old: &Case, new: &Case) -> Vec<Hash> {
    let mut old_calls = Multiset::of(old.calls.iter().copied());
    new.calls
        .iter()
        .copied()
        .filter(|call| !old_calls.take(*call))
        .collect()
}

/// Marks a test as sometimes skipped if it calls a helper of its file that has a skip.
pub fn inherit_helper_skips(suite: &mut Suite) {
    let skipping: HashSet<_> = suite
        .cases
        .iter()
        .filter(|case| !case.is_test && case.skips_itself)
        .map(|case| hash(&case.name))
        .collect();
    for case in &mut suite.cases {
        if case.calls.iter().any(|call| skipping.contains(call)) {
            case.skipped = case.skipped.max(Skipped::Sometimes);
        }
    }
}
