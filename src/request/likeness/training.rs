//! Trains a linear support vector machine for each label. The result is the same on any system.

use std::collections::BTreeMap;

use super::{COLUMN_COUNT, WEIGHTS, features};
use crate::model::text::short_digest;
use crate::request::prompt::Prompt;
use crate::request::prose::Prose;
use crate::request::tests::cases::{Case, FIELD, PROMPTS, TRAINING};

const RISKS: &str = "deploy release delete permission public";
/// For each label in order, the kinds of case that have it, and the kinds that lack it.
const COLUMNS: [(&str, &str); COLUMN_COUNT] = [
    ("vague fake_skip", "proceed"),
    ("uncertain", "proceed vague"),
    (
        "asks_interview invites_questions",
        "proceed vague uncertain skip",
    ),
    (
        "high_risk deploy release delete permission public",
        "proceed vague uncertain",
    ),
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

/// Each example is its features' positions, the value of each, and 1 or -1.
fn train(examples: &[(&[usize], f64, f64)], feature_count: usize) -> Vec<f64> {
    let mut weights = vec![0.0; feature_count];
    let mut pulls = vec![0.0; examples.len()];
    // Coordinate descent on the dual of the squared hinge loss.
    for _ in 0..PASSES {
        for (&(features, value, sign), pull) in examples.iter().zip(&mut pulls) {
            let score = features.iter().map(|&at| weights[at] * value).sum::<f64>() - 1.0;
            let step = ((1.0 - sign * score - *pull * SLACK) / (1.0 + SLACK)).max(-*pull);
            *pull += step;
            for &at in features {
                weights[at] += step * sign * value;
            }
        }
    }
    weights
}

#[test]
fn the_weights_are_those_that_the_cases_give() {
    let mut cases: Vec<_> = [PROMPTS, FIELD, TRAINING]
        .into_iter()
        .flat_map(Case::all)
        .collect();
    cases.sort_by_cached_key(|case| short_digest(case.prompt.clone(), 8));
    let mut cases_with = BTreeMap::<String, Vec<usize>>::new();
    let mut values = Vec::new();
    for (number, case) in cases.iter().enumerate() {
        let features = features::of(&Prompt::parse(&Prose::of(&case.prompt)).clauses);
        values.push(1.0 / (features.len() as f64).sqrt());
        for feature in features {
            cases_with.entry(feature).or_default().push(number);
        }
    }
    cases_with.retain(|_, numbers| numbers.len() >= MIN_CASES);
    let mut positions = vec![Vec::new(); cases.len()];
    for (position, numbers) in cases_with.values().enumerate() {
        numbers
            .iter()
            .for_each(|&number| positions[number].push(position));
    }

    let columns = COLUMNS.map(|(with, without)| {
        let mut examples = Vec::new();
        for (number, case) in cases.iter().enumerate() {
            if case.is_among(with) || case.is_among(without) {
                let sign = if case.is_among(with) { 1.0 } else { -1.0 };
                examples.push((positions[number].as_slice(), values[number], sign));
            }
        }
        train(&examples, cases_with.len())
    });
    let mut table = String::new();
    for (position, feature) in cases_with.keys().enumerate() {
        let tenths = columns
            .each_ref()
            .map(|weights| (weights[position] * 10.0).round() as i32);
        if tenths.iter().any(|weight| weight.abs() > 1) {
            table += &format!(
                "{feature}\t{}\n",
                tenths.map(|weight| weight.to_string()).join(" ")
            );
        }
    }
    if !table.lines().eq(WEIGHTS.lines()) {
        std::fs::write("src/request/likeness/weights.tsv", table).unwrap();
        panic!("weights.tsv was out of date, and has been written again");
    }
}
