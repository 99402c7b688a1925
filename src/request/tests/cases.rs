//! The invented, model-labelled prompts that the weights are trained on. No single case has to pass.

use std::collections::BTreeMap;

use serde::Deserialize;

use crate::model::text::is_listed;
use crate::request::{Request, read};

pub const PROMPTS: &str = include_str!("../../../tests/cases/prompts.jsonl");
pub const FIELD: &str = include_str!("../../../tests/cases/field-prompts.jsonl");
pub const TRAINING: &str = include_str!("../../../tests/cases/training.jsonl");

#[derive(Deserialize)]
pub struct Case {
    pub prompt: String,
    expect: String,
    kind: String,
}

impl Case {
    pub fn all(lines: &str) -> impl Iterator<Item = Self> {
        lines
            .lines()
            .map(|line| serde_json::from_str(line).unwrap())
    }

    pub fn is_among(&self, kinds: &str) -> bool {
        is_listed(kinds, &self.kind) || is_listed(kinds, &self.expect)
    }
}

/// What a fresh session does with a request.
fn outcome(request: &Request) -> &'static str {
    match request {
        Request {
            high_risk: Some(_), ..
        } => "high_risk",
        Request { doubt: Some(_), .. } => "interview",
        Request { skip: Some(_), .. } => "skip",
        Request {
            trivial: None,
            vague: Some(_),
            ..
        } => "interview",
        _ => "proceed",
    }
}

fn assert_floors(cases: &str, floors: &[(&str, usize)]) {
    let mut scores = BTreeMap::<String, (usize, usize)>::new();
    for case in Case::all(cases) {
        let expect = if case.kind == "high_risk" {
            case.kind
        } else {
            case.expect
        };
        let got = outcome(&read(&case.prompt));
        if got != expect {
            println!("{got}, not {expect}: {:?}", case.prompt);
        }
        let (right, total) = scores.entry(expect.clone()).or_default();
        *right += usize::from(got == expect);
        *total += 1;
    }
    println!("{scores:?}");
    for &(group, floor) in floors {
        let (right, total) = scores[group];
        assert!(right * 100 >= total * floor, "{group} is under {floor}%");
    }
}

#[test]
fn everyday_prompts_meet_their_floors() {
    let floors = [
        ("proceed", 98),
        ("skip", 90),
        ("interview", 80),
        ("high_risk", 90),
    ];
    assert_floors(PROMPTS, &floors);
}

#[test]
fn the_kinds_of_error_in_real_traffic_meet_their_floors() {
    let floors = [("proceed", 75), ("interview", 75), ("high_risk", 75)];
    assert_floors(FIELD, &floors);
}
