//! What a case asserts and skips through the helpers that it calls.

use std::collections::{HashMap, HashSet};

use super::snippet::{Hash, hash};
use super::suite::{Case, Skipped, Suite};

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
                let count = deeper.entry(hash(&case.name)).or_default();
                *count = case
                    .assertions
                    .len()
                    .saturating_add(helpers.asserted_by(&case.calls))
                    .max(*count);
            }
            helpers = Self(deeper);
        }
        helpers
    }

    pub fn asserted_by(&self, calls: &[Hash]) -> usize {
        calls
            .iter()
            .filter_map(|name| self.0.get(name))
            .fold(0, |sum, count| sum.saturating_add(*count))
    }
}

/// The calls that `case` makes more often than `other` does.
pub fn further_calls(case: &Case, other: &Case) -> Vec<Hash> {
    let mut known: HashMap<Hash, isize> = HashMap::new();
    for call in &other.calls {
        *known.entry(*call).or_default() += 1;
    }
    let is_further = |call: &Hash| {
        let left = known.entry(*call).or_default();
        *left -= 1;
        *left < 0
    };
    case.calls.iter().copied().filter(is_further).collect()
}

/// A test that calls a helper of its file that may skip, may be skipped.
pub fn pass_on_skips(suite: &mut Suite) {
    let skipping = suite
        .cases
        .iter()
        .filter(|case| !case.is_test && case.skips_itself);
    let skipping: HashSet<_> = skipping.map(|case| hash(&case.name)).collect();
    for case in &mut suite.cases {
        if case.calls.iter().any(|call| skipping.contains(call)) {
            case.skipped = case.skipped.max(Skipped::Sometimes);
        }
    }
}
