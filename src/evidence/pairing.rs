//! Which test after the change is which test from before it, through renames, moves and edits.

use std::cmp::Reverse;
use std::collections::{HashMap, HashSet, VecDeque};

use super::snippet::{Hash, hash, joined, likeness};
use super::suite::Case;

/// A feature that more new tests share than this is too common to find one by. This keeps the search linear.
const MAX_SHARERS: usize = 40;
/// How many candidates for a test are compared with it in full.
const MAX_CANDIDATES: usize = 8;
/// The least score of one test in two versions. A score is the likeness of the code, with bonuses.
const MIN_SCORE: usize = 70;

/// A case, and the position of its file in the change.
#[derive(Clone, Copy)]
pub struct Placed<'a> {
    pub file: usize,
    pub case: &'a Case,
    /// The address of the nearest earlier test of its file that exists both before and after.
    pub follows: Hash,
}

#[derive(Default)]
pub struct Pairing<'a> {
    /// Before, and after.
    pub pairs: Vec<(Placed<'a>, Placed<'a>)>,
    pub gone: Vec<Placed<'a>>,
    pub new: Vec<Placed<'a>>,
}

impl<'a> Pairing<'a> {
    /// Pairs by the surest evidence first. No test is in two pairs.
    pub fn of_tests(before: Vec<Placed<'a>>, after: Vec<Placed<'a>>) -> Self {
        let mut pairing = Self {
            pairs: Vec::new(),
            gone: before,
            new: after,
        };
        pairing.pair_by(|test| Some((test.file, test.case.address, code(test.case)?)));
        pairing.pair_by(|test| Some((hash(&test.case.name), code(test.case))));
        pairing.pair_by(|test| Some((test.file, test.case.address)));
        pairing.pair_by(|test| code(test.case));
        pairing.pair_by(|test| Some((test.file, hash(&test.case.name))));
        pairing.pair_similar();
        pairing
    }

    pub fn of_helpers(before: Vec<Placed<'a>>, after: Vec<Placed<'a>>) -> Self {
        let mut pairing = Self {
            pairs: Vec::new(),
            gone: before,
            new: after,
        };
        pairing.pair_by(|helper| Some((helper.file, helper.case.address, code(helper.case)?)));
        pairing.pair_by(|helper| Some((helper.file, helper.case.address)));
        pairing
    }

    fn pair_by<Key: std::hash::Hash + Eq>(&mut self, key: impl Fn(&Placed) -> Option<Key>) {
        let mut waiting: HashMap<Key, VecDeque<usize>> = HashMap::new();
        for (index, new) in self.new.iter().enumerate() {
            if let Some(key) = key(new) {
                waiting.entry(key).or_default().push_back(index);
            }
        }
        let gone = self.gone.iter().enumerate();
        let found = gone
            .filter_map(|(index, old)| Some((index, waiting.get_mut(&key(old)?)?.pop_front()?)))
            .collect();
        self.settle(found);
    }

    fn pair_similar(&mut self) {
        if self.gone.is_empty() {
            return;
        }
        let profiles: Vec<_> = self.new.iter().map(Profile::new).collect();
        let mut sharers: HashMap<Hash, Vec<usize>> = HashMap::new();
        for (index, profile) in profiles.iter().enumerate() {
            for feature in profile.features() {
                sharers.entry(feature).or_default().push(index);
            }
        }
        sharers.retain(|_, sharers| sharers.len() <= MAX_SHARERS);

        let mut scored = Vec::new();
        for (old, profile) in self.gone.iter().map(Profile::new).enumerate() {
            for new in candidates(&profile, &sharers) {
                let score = profiles.get(new).map_or(0, |other| profile.score(other));
                if score >= MIN_SCORE {
                    scored.push((Reverse(score), old, new));
                }
            }
        }
        scored.sort_unstable();
        self.settle(scored.into_iter().map(|(_, old, new)| (old, new)).collect());
    }

    /// Makes these pairs of positions in `gone` and `new`, passing over any whose half is taken.
    fn settle(&mut self, found: Vec<(usize, usize)>) {
        let mut gone: Vec<_> = self.gone.drain(..).map(Some).collect();
        let mut new: Vec<_> = self.new.drain(..).map(Some).collect();
        for (first, second) in found {
            if let (Some(old @ Some(_)), Some(new @ Some(_))) =
                (gone.get_mut(first), new.get_mut(second))
            {
                self.pairs.extend(old.take().zip(new.take()));
            }
        }
        self.gone.extend(gone.into_iter().flatten());
        self.new.extend(new.into_iter().flatten());
    }
}

/// None for a case without code, which is like any other.
fn code(case: &Case) -> Option<Hash> {
    case.lines
        .iter()
        .flat_map(|line| &line.words)
        .copied()
        .reduce(joined)
}

/// The new tests that share the most with this one. A rare feature weighs more.
fn candidates(profile: &Profile, sharers: &HashMap<Hash, Vec<usize>>) -> Vec<usize> {
    let mut votes: HashMap<usize, usize> = HashMap::new();
    for sharers in profile
        .features()
        .filter_map(|feature| sharers.get(&feature))
    {
        for new in sharers {
            *votes.entry(*new).or_default() += MAX_SHARERS / sharers.len();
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

struct Profile {
    file: usize,
    place: Hash,
    /// The words of its name, in lower case.
    name: HashSet<Hash>,
    /// The words of its code, alone and in pairs.
    code: HashSet<Hash>,
}

impl Profile {
    fn new(test: &Placed) -> Self {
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
            .map(|(first, second)| joined(*first, *second));
        Self {
            file: test.file,
            place: joined(test.follows, test.file as Hash),
            name: name_words(&test.case.name),
            code: pairs.chain(words.iter().copied()).collect(),
        }
    }

    fn features(&self) -> impl Iterator<Item = Hash> {
        self.code
            .iter()
            .copied()
            .chain(self.name.iter().map(|word| joined(*word, 1)))
            .chain([self.place])
    }

    fn score(&self, other: &Self) -> usize {
        let nearness = if self.place == other.place {
            20
        } else {
            10 * usize::from(self.file == other.file)
        };
        likeness(&self.code, &other.code) + likeness(&self.name, &other.name) * 3 / 5 + nearness
    }
}

fn name_words(name: &str) -> HashSet<Hash> {
    let mut spaced = String::new();
    let mut follows_lower_case = false;
    for letter in name.chars() {
        if letter.is_uppercase() && follows_lower_case {
            spaced.push(' ');
        }
        follows_lower_case = letter.is_lowercase();
        spaced.extend(letter.to_lowercase());
    }
    let words = spaced.split(|letter: char| !letter.is_alphanumeric());
    words
        .filter(|word| !["", "test", "should", "it"].contains(word))
        .map(hash)
        .collect()
}
