//! How much a prompt is like the labelled ones, for wordings that no row foresees.
//!
//! Each feature has a weight for each [`Label`]. A score is their sum, scaled to their number.
//! `tests.rs` works out `weights.tsv` from `tests/cases`.

mod features;
#[cfg(test)]
mod tests;

use std::cmp::Ordering;

use super::clause::Clause;
use crate::model::risk::Risk;

/// A line for each feature, sorted: its name, a tab, and its weights in tenths.
const WEIGHTS: &str = include_str!("weights.tsv");

const COLUMN_COUNT: usize = 9;
/// The score of what shows no sign of a label. What is typical of it scores about 10.
const NO_SIGN: i32 = -10;

/// The first columns of the weights. Those of [`RISKS`] follow, and only tell risks apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Label {
    Vague,
    Doubt,
    Invitation,
    Risky,
}

const RISKS: [Risk; 5] = [
    Risk::Deploy,
    Risk::Release,
    Risk::Delete,
    Risk::Permission,
    Risk::Public,
];

#[derive(Debug)]
pub struct Scores([i32; COLUMN_COUNT]);

impl Scores {
    pub fn of(clauses: &[Clause]) -> Self {
        let features = features::of(clauses);
        let mut sums = [0; COLUMN_COUNT];
        for weights in features.iter().filter_map(|feature| look_up(feature)) {
            for (sum, weight) in sums.iter_mut().zip(weights.split_whitespace()) {
                *sum += weight.parse().unwrap_or(0);
            }
        }
        let scale = (features.len() as f64).sqrt();
        Self(sums.map(|sum: i32| (f64::from(sum) / scale).floor() as i32 + NO_SIGN))
    }

    pub fn get(&self, label: Label) -> i32 {
        self.0.get(label as usize).copied().unwrap_or_default()
    }

    pub fn likeliest_risk(&self) -> Option<Risk> {
        let [_, _, _, _, of_risks @ ..] = self.0;
        let (risk, _) = RISKS
            .into_iter()
            .zip(of_risks)
            .max_by_key(|(_, score)| *score)?;
        Some(risk)
    }
}

/// Finds the feature's weights by halving the text, so that most of it is never loaded.
fn look_up(feature: &str) -> Option<&'static str> {
    let mut lines = WEIGHTS;
    loop {
        let (half, _) = lines.split_at(lines.floor_char_boundary(lines.len() / 2));
        let (before, rest) = lines.split_at(half.rfind('\n').map_or(0, |end| end + 1));
        let (line, after) = rest.split_once('\n')?;
        let (name, weights) = line.split_once('\t')?;
        lines = match feature.cmp(name) {
            Ordering::Less => before,
            Ordering::Equal => return Some(weights),
            Ordering::Greater => after,
        };
    }
}
