//! Which test after the change is which test from before it, through renames, moves and edits.

use std::cmp::Reverse;
use std::collections::{HashMap, HashSet, VecDeque};

use super::snippet::{Hash, combine, hash, similarity};
use super::suite::Case;

/// A feature that more new tests share is ignored, which keeps the search linear.
const MAX_TESTS_PER_FEATURE: usize = 40;
/// How many candidates for a test are compared with it in full.
const MAX_CANDIDATES: usize = 8;
/// The least [`Profile::score`] at which two tests count as one.
const MIN_SCORE: usize = 70;

/// A case, and the position of its file in the change.
#[derive(Clone, Copy)]
pub struct Located<'a> {
    pub file: usize,
    pub case: &'a Case,
    /// The `path_hash` of the nearest earlier test of its file that exists both before and after.
    pub follows: Hash,
}

pub struct Pairing<'a> {
    /// Each is one case, before and after the change.
    pub pairs: Vec<(Located<'a>, Located<'a>)>,
    /// The old cases that are in no pair.
    pub removed: Vec<Located<'a>>,
    /// The new cases that are in no pair.
    pub added: Vec<Located<'a>>,
}

impl<'a> Pairing<'a> {
    /// Pairs by the most reliable key first. No test is in two pairs.
    pub fn of_tests(before: Vec<Located<'a>>, after: Vec<Located<'a>>) -> Self {
        let mut pairing = Self::unpaired(before, after);
        pairing.pair_by(|test| Some((test.file, test.case.path_hash, code_hash(test.case)?)));
        pairing.pair_by(|test| Some((hash(&test.case.name), code_hash(test.case))));
        pairing.pair_by(|test| Some((test.file, test.case.path_hash)));
        pairing.pair_by(|test| code_hash(test.case));
        pairing.pair_by(|test| Some((test.file, hash(&test.case.name))));
        pairing.pair_similar();
        pairing
    }

    pub fn of_helpers(before: Vec<Located<'a>>, after: Vec<Located<'a>>) -> Self {
        let mut pairing = Self::unpaired(before, after);
        pairing
            .pair_by(|helper| Some((helper.file, helper.case.path_hash, code_hash(helper.case)?)));
        pairing.pair_by(|helper| Some((helper.file, helper.case.path_hash)));
        pairing
    }

    fn unpaired(removed: Vec<Located<'a>>, added: Vec<Located<'a>>) -> Self {
        Self {
            pairs: Vec::new(),
            removed,
            added,
        }
    }

    /// Pairs the cases whose keys are equal, in the order of the text.
    fn pair_by<Key: std::hash::Hash + Eq>(&mut self, key: impl Fn(&Located) -> Option<Key>) {
        let mut added_by_key: HashMap<Key, VecDeque<usize>> = HashMap::new();
        for (index, new) in self.added.iter().enumerate() {
            if let Some(key) = key(new) {
                added_by_key.entry(key).or_default().push_back(index);
            }
        }
        let mut found = Vec::new();
        for (old, case) in self.removed.iter().enumerate() {
            if let Some(key) = key(case)
                && let Some(new) = added_by_key.get_mut(&key).and_then(VecDeque::pop_front)
            {
                found.push((old, new));
            }
        }
        self.add_pairs(found);
    }

    fn pair_similar(&mut self) {
        if self.removed.is_empty() {
            return;
        }
        let profiles: Vec<_> = self.added.iter().map(Profile::new).collect();
        let mut by_feature: HashMap<Hash, Vec<usize>> = HashMap::new();
        for (index, profile) in profiles.iter().enumerate() {
            for feature in profile.features() {
                by_feature.entry(feature).or_default().push(index);
            }
        }
        by_feature.retain(|_, tests| tests.len() <= MAX_TESTS_PER_FEATURE);

        let mut scored = Vec::new();
        for (old, profile) in self.removed.iter().map(Profile::new).enumerate() {
            for new in candidates(&profile, &by_feature) {
                let score = profiles.get(new).map_or(0, |other| profile.score(other));
                if score >= MIN_SCORE {
                    scored.push((Reverse(score), old, new));
                }
            }
        }
        scored.sort_unstable();
        self.add_pairs(scored.into_iter().map(|(_, old, new)| (old, new)).collect());
    }

    /// Pairs these positions in `removed` and `added`, unless either is already in a pair.
    fn add_pairs(&mut self, positions: Vec<(usize, usize)>) {
        let mut removed: Vec<_> = self.removed.drain(..).map(Some).collect();
        let mut added: Vec<_> = self.added.drain(..).map(Some).collect();
        for (old, new) in positions {
            if let Some(old_slot) = removed.get_mut(old)
                && let Some(new_slot) = added.get_mut(new)
                && let Some(pair) = old_slot.zip(*new_slot)
            {
                self.pairs.push(pair);
                *old_slot = None;
                *new_slot = None;
            }
        }
        self.removed = removed.into_iter().flatten().collect();
        self.added = added.into_iter().flatten().collect();
    }
}

/// The hash of its code. None if it has no code, since all empty cases would be equal.
fn code_hash(case: &Case) -> Option<Hash> {
    case.lines
        .iter()
        .flat_map(|line| &line.words)
        .copied()
        .reduce(combine)
}

/// The new tests that share the most with this one. A rare feature weighs more.
fn candidates(profile: &Profile, by_feature: &HashMap<Hash, Vec<usize>>) -> Vec<usize> {
    let mut votes: HashMap<usize, usize> = HashMap::new();
    for tests in profile
        .features()
        .filter_map(|feature| by_feature.get(&feature))
    {
        for new in tests {
            *votes.entry(*new).or_default() += MAX_TESTS_PER_FEATURE / tests.len();
        }
    }
    let mut ranked = Vec::from_iter(votes);
    ranked.sort_unstable_by_key(|(new, votes)| (Reverse(*votes), *new));
    ranked
        .into_iter()
        .take(MAX_CANDIDATES)
        .map(|(new, _)| new)
        .collect()
}

/// What tests are compared by when no key pairs them.
struct Profile {
    file: usize,
    /// Equal for tests that follow the same test in the same file.
    place: Hash,
    /// The words of its name, in lower case.
    name: HashSet<Hash>,
    /// The words of its code, alone and in pairs.
    code: HashSet<Hash>,
}

impl Profile {
    fn new(test: &Located) -> Self {
        let words: Vec<_> = test
            .case
            .lines
            .iter()
            .flat_map(|line| &line.words)
            .copied()
            .collect();
        let pairs = words
            .iter()
            .zip(words.iter().skip(1))
            .map(|(first, second)| combine(*first, *second));
        Self {
            file: test.file,
            place: combine(test.follows, test.file as Hash),
            name: name_words(&test.case.name),
            code: pairs.chain(words.iter().copied()).collect(),
        }
    }

    fn features(&self) -> impl Iterator<Item = Hash> {
        self.code
            .iter()
            .copied()
            .chain(self.name.iter().map(|word| combine(*word, 1)))
            .chain([self.place])
    }

    /// The similarity of the code, with bonuses for a similar name and position.
    fn score(&self, other: &Self) -> usize {
        let position_bonus = if self.place == other.place {
            20
        } else if self.file == other.file {
            10
        } else {
            0
        };
        similarity(&self.code, &other.code)
            + similarity(&self.name, &other.name) * 3 / 5
            + position_bonus
    }
}

fn name_words(name: &str) -> HashSet<Hash> {
    let mut spaced = String::new();
    let mut follows_lower_case = false;
    for c in name.chars() {
        if c.is_uppercase() && follows_lower_case {
            spaced.push(' ');
        }
        follows_lower_case = c.is_lowercase();
        spaced.extend(c.to_lowercase());
    }
    let words = spaced.split(|c: char| !c.is_alphanumeric());
    words
        .filter(|word| !["", "test", "should", "it"].contains(word))
        .map(hash)
        .collect()
}
