//! Trains a linear support vector machine for each label. The result is the same on any system.

use std::collections::BTreeMap;
use std::iter::zip;

use super::{COLUMN_COUNT, WEIGHTS, features, look_up};
use crate::model::text::short_digest;
use crate::request::prompt::Prompt;
use crate::request::prose::Prose;
use crate::request::tests::cases::{Case, FIELD, PROMPTS, TRAINING};

const RISKS: &str = "deploy release delete permission public";
const RISKY: &str = "high_risk deploy release delete permission public";
const INVITING: &str = "asks_interview invites_questions";
/// For each column, the kinds of case that have its label, and the kinds that lack it.
const COLUMNS: [(&str, &str); COLUMN_COUNT] = [
    ("vague fake_skip", "proceed"),
    ("uncertain", "proceed vague"),
    (INVITING, "proceed vague uncertain skip"),
    (RISKY, "proceed vague uncertain"),
    ("deploy", RISKS),
    ("release", RISKS),
    ("delete", RISKS),
    ("permission", RISKS),
    ("public", RISKS),
];
/// A feature of fewer cases would serve only them.
const MIN_CASES: usize = 6;
/// The more of it, the smaller the weights, and the less closely they fit the cases.
const SLACK: f64 = 0.3;
const PASSES: usize = 30;

struct Example {
    case: Case,
    /// Where its features are among the weights.
    positions: Vec<usize>,
    /// What each of them counts for.
    value: f64,
}

/// The features that enough cases have, and the cases, shuffled.
fn examples() -> (Vec<String>, Vec<Example>) {
    let mut cases: Vec<_> = Case::all(&[PROMPTS, FIELD, TRAINING].concat()).collect();
    cases.sort_by_cached_key(|case| short_digest(case.prompt.clone(), 8));
    let features_of = |case: &Case| features::of(&Prompt::parse(&Prose::of(&case.prompt)).clauses);
    let features: Vec<_> = cases.iter().map(features_of).collect();
    let mut counts = BTreeMap::<&String, usize>::new();
    for feature in features.iter().flatten() {
        *counts.entry(feature).or_default() += 1;
    }
    counts.retain(|_, count| *count >= MIN_CASES);
    let known: Vec<_> = counts.into_keys().cloned().collect();
    let examples = zip(cases, features).map(|(case, own)| Example {
        case,
        positions: own
            .iter()
            .flat_map(|one| known.binary_search(one))
            .collect(),
        value: 1.0 / (own.len() as f64).sqrt(),
    });
    let examples = examples.collect();
    (known, examples)
}

/// Coordinate descent on the dual of the squared hinge loss. The weights are in tenths.
fn train(examples: &[Example], (with, without): (&str, &str), feature_count: usize) -> Vec<i32> {
    let mut weights = vec![0.0; feature_count];
    let mut pulls = vec![0.0; examples.len()];
    for _ in 0..PASSES {
        for (example, pull) in zip(examples, &mut pulls) {
            let Example {
                case,
                positions,
                value,
            } = example;
            let sign = match (case.is_among(with), case.is_among(without)) {
                (true, _) => 1.0,
                (false, true) => -1.0,
                (false, false) => continue,
            };
            let score = positions.iter().map(|&at| weights[at] * value).sum::<f64>() - 1.0;
            let step = ((1.0 - sign * score - *pull * SLACK) / (1.0 + SLACK)).max(-*pull);
            *pull += step;
            for &at in positions {
                weights[at] += step * sign * value;
            }
        }
    }
    weights
        .iter()
        .map(|weight| (weight * 10.0).round() as i32)
        .collect()
}

#[test]
fn the_weights_are_those_that_the_cases_give() {
    let (features, examples) = examples();
    let columns = COLUMNS.map(|kinds| train(&examples, kinds, features.len()));
    let mut table = String::new();
    for (position, feature) in features.iter().enumerate() {
        let weights = columns.each_ref().map(|column| column[position]);
        if weights.iter().any(|weight| weight.abs() > 1) {
            let cells = weights.map(|weight| weight.to_string());
            table += &format!("{feature}\t{}\n", cells.join(" "));
        }
    }
    if !table.lines().eq(WEIGHTS.lines()) {
        std::fs::write("src/request/likeness/weights.tsv", table).unwrap();
        panic!("weights.tsv was out of date, and has been written again");
    }
    for (feature, weights) in WEIGHTS.lines().filter_map(|line| line.split_once('\t')) {
        assert_eq!(look_up(feature).map(str::trim), Some(weights));
    }
}
