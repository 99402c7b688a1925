//! What a change adds, in which a test or an assertion that seems lost may live on.

use std::collections::{HashMap, HashSet};

use super::helpers::{Helpers, further_calls};
use super::pairing::{Pairing, Placed};
use super::snippet::{
    Bag, Hash, Snippet, hash, joined, likeness, percent_known, vocabulary, without,
};
use super::suite::{Case, Versions};

/// How many new assertions of a test are tried as the new form of a lost one.
const MAX_REWRITES: usize = 30;

pub struct Arrivals {
    /// Each accounts for one lost assertion.
    assertions: Bag,
    /// By file.
    words: HashMap<usize, HashSet<Hash>>,
    helpers: Helpers,
    /// The signs of the new functions that nothing calls. A test that lost its annotation is one.
    idle: HashSet<(usize, Hash)>,
}

impl Arrivals {
    pub fn new(files: &[Versions], tests: &Pairing, helpers: &Pairing) -> Self {
        let pairs = tests.pairs.iter().chain(&helpers.pairs);
        let gained =
            pairs.flat_map(|(old, new)| without(&new.case.assertions, &old.case.assertions));
        let born = tests
            .new
            .iter()
            .chain(&helpers.new)
            .flat_map(|new| &new.case.assertions);
        let cases = files.iter().flat_map(|file| &file.after.cases);
        let called: HashSet<_> = cases.flat_map(|case| &case.calls).collect();
        let idle = helpers
            .new
            .iter()
            .filter(|helper| !called.contains(&hash(&helper.case.name)));
        Self {
            assertions: Bag::of(gained.chain(born)),
            words: arrived_words(files, tests),
            helpers: Helpers::of(files.iter().map(|file| &file.after)),
            idle: idle.flat_map(signs).collect(),
        }
    }

    /// Whether a test without a successor was split up, or merged into another test or a table.
    pub fn take_in(&mut self, old: &Placed) -> bool {
        if signs(old).iter().any(|sign| self.idle.contains(sign)) {
            return false;
        }
        let Case {
            assertions, lines, ..
        } = old.case;
        if assertions.len() > 1
            && assertions
                .iter()
                .all(|assertion| self.assertions.take(assertion))
        {
            return true;
        }
        let Some(arrived) = self.words.get(&old.file).filter(|words| !words.is_empty()) else {
            return false;
        };
        let words = Vec::from_iter(vocabulary(lines));
        let values: HashSet<_> = lines
            .iter()
            .flat_map(|line| &line.values)
            .copied()
            .collect();
        let least = if values.is_empty() { 90 } else { 60 };
        percent_known(&Vec::from_iter(values), arrived) >= 90
            && percent_known(&words, arrived) >= least
    }

    /// Whether the case lost an assertion that was not changed, moved, or folded into another.
    pub fn lack_assertions(&mut self, old: &Case, new: &Case) -> bool {
        let mut lost = without(&old.assertions, &new.assertions);
        let mut gained = without(&new.assertions, &old.assertions);
        if lost.len() <= gained.len() {
            return false;
        }
        if new.tautologies > old.tautologies {
            return true;
        }
        lost.retain(|assertion| !self.assertions.take(assertion));
        let arrived = vocabulary(without(&new.lines, &old.lines));
        let is_reworked = !gained.is_empty();
        let mut rewrites: Vec<_> = gained
            .drain(..gained.len().min(MAX_REWRITES))
            .map(|new| vocabulary([new]))
            .collect();
        lost.retain(|assertion| !take_rewrite(&mut rewrites, assertion));

        let uncarried = lost.len();
        lost.retain(|assertion| !is_carried(assertion, &arrived, is_reworked));
        // Steps that became the rows of a table share what each of them asserted.
        if lost.len() < uncarried {
            let shared: HashSet<_> = new
                .assertions
                .iter()
                .map(|assertion| assertion.print)
                .collect();
            lost.retain(|assertion| !shared.contains(&assertion.print));
        }
        let delegated = self.helpers.asserted_by(&further_calls(new, old));
        lost.len() > delegated.saturating_add(rewrites.len() + gained.len())
    }
}

fn take_rewrite(rewrites: &mut Vec<HashSet<Hash>>, lost: &Snippet) -> bool {
    let words = vocabulary([lost]);
    let found = rewrites
        .iter()
        .position(|rewrite| rewrite.len() <= words.len() + 1 && likeness(rewrite, &words) >= 70);
    found.map(|index| rewrites.swap_remove(index)).is_some()
}

/// Whether what it expected is in the test's new lines, as in a table or one larger comparison.
fn is_carried(assertion: &Snippet, arrived: &HashSet<Hash>, is_reworked: bool) -> bool {
    let has_its_values = percent_known(&assertion.values, arrived) == 100;
    let least_words = match (assertion.values.is_empty(), is_reworked) {
        (true, _) => 100,
        (false, true) => 0,
        (false, false) => 50,
    };
    // `total == 3` is all that is left of `assert total == 3`.
    let is_remnant = arrived.is_subset(&vocabulary([assertion]));
    has_its_values && percent_known(&assertion.words, arrived) >= least_words && !is_remnant
}

/// What a function is known by within its file: its name, and all its assertions together.
fn signs(placed: &Placed) -> Vec<(usize, Hash)> {
    let assertions = placed
        .case
        .assertions
        .iter()
        .map(|assertion| assertion.print)
        .reduce(joined);
    assertions
        .into_iter()
        .chain([hash(&placed.case.name)])
        .map(|sign| (placed.file, sign))
        .collect()
}

/// For each file that lost a test, the words of the lines that are new or that came from a lost test.
fn arrived_words(files: &[Versions], tests: &Pairing) -> HashMap<usize, HashSet<Hash>> {
    let mut lost: HashMap<usize, Vec<&Snippet>> = HashMap::new();
    for old in &tests.gone {
        lost.entry(old.file).or_default().extend(&old.case.lines);
    }
    let arrived = lost.into_iter().filter_map(|(index, lost)| {
        let file = files.get(index)?;
        let mut lost = Bag::of(lost);
        let mut stayed = Bag::of(file.before.lines.iter().filter(|line| !lost.take(line)));
        Some((
            index,
            vocabulary(file.after.lines.iter().filter(|line| !stayed.take(line))),
        ))
    });
    arrived.collect()
}
