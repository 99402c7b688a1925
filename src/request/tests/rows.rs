//! Runs the examples of every row, and checks the notation of its patterns.

use crate::request::pattern::{items, kind_named, occurs};
use crate::request::prompt::Prompt;
use crate::request::prose::Prose;
use crate::request::rules::{doubt, paste, risk, skip, steering, trivial, vague};
use crate::request::table::{Row, Table, Test, all_hold};
use crate::request::{Request, classes, read};

/// Whether a reading has the verdict that a table gives.
type Verdict = fn(Request) -> bool;

const TABLES: &[(&Table, Verdict)] = &[
    (&risk::HIGH_RISK, |request| request.high_risk.is_some()),
    (&doubt::WANTS_INTERVIEW, |request| request.doubt.is_some()),
    (&doubt::OPEN_CHANGE, |request| request.doubt.is_some()),
    (&doubt::DOUBT, |request| request.doubt.is_some()),
    (&doubt::WEIGHS_OPTIONS, |request| request.weighs_options),
    (&vague::VAGUE, |request| request.vague.is_some()),
    (&skip::SKIP, |request| request.skip.is_some()),
    (&trivial::TRIVIAL, |request| request.trivial.is_some()),
    (&paste::LEAD_IN, |request| request.high_risk.is_none()),
    (&steering::CONTINUATION, |request| {
        request.continuation.is_some()
    }),
    (&steering::HALT, |request| request.halts),
    (&steering::ASSENT, |request| request.assents),
    (&steering::CHANGE_OF_COURSE, |request| {
        request.changes_course
    }),
    (&steering::DELEGATION, |request| request.delegates),
];

/// Each row of a table, and whether it speaks for the verdict or against it.
fn rows(table: &Table) -> impl Iterator<Item = (&Row, bool)> {
    let against = table
        .exceptions
        .iter()
        .chain(table.vetoes)
        .map(|row| (row, false));
    table
        .rules
        .iter()
        .flat_map(|rule| rule.rows)
        .map(|row| (row, true))
        .chain(against)
}

#[test]
fn every_row_decides_its_examples() {
    let mut wrong: Vec<&str> = Vec::new();
    for (table, verdict) in TABLES {
        for (row, is_for) in rows(table) {
            let [decided, lookalikes] = row.examples;
            assert!(
                !decided.is_empty() && !lookalikes.is_empty(),
                "no examples: {:?}",
                row.tests
            );
            let matches = |text| {
                let prompt = Prompt::parse(&Prose::of(text));
                prompt
                    .clauses
                    .iter()
                    .any(|clause| all_hold(row.tests, clause, &prompt))
            };
            wrong.extend(
                decided
                    .iter()
                    .filter(|text| !matches(text) || verdict(read(text)) != is_for),
            );
            wrong.extend(
                lookalikes
                    .iter()
                    .filter(|text| verdict(read(text)) == is_for),
            );
        }
    }
    assert!(wrong.is_empty(), "{wrong:#?}");
}

fn patterns_of(test: &Test) -> Vec<&'static str> {
    match test {
        Test::Object(text)
        | Test::Rest(text)
        | Test::Says(text)
        | Test::Near(text)
        | Test::Japanese(text) => text.split(';').map(str::trim).collect(),
        Test::Either(tests) => tests.iter().flat_map(patterns_of).collect(),
        Test::Not(test) => patterns_of(test),
        _ => Vec::new(),
    }
}

#[test]
fn every_pattern_is_well_formed() {
    for (table, _) in TABLES {
        for pattern in rows(table)
            .flat_map(|(row, _)| row.tests)
            .chain(table.only)
            .flat_map(patterns_of)
        {
            let first = pattern.split(' ').next().unwrap();
            assert!(
                !first.contains(['?', '{', '!']) && first != "..",
                "{pattern}"
            );
            for item in pattern.split(' ').flat_map(items) {
                let is_known = match item.chars().next() {
                    Some('@') => !classes::named(item).is_empty(),
                    Some('<') => kind_named(item).is_some(),
                    first => first.is_some() && !item.contains(['?', '{', '}', '*', '_', '!', '\'']),
                };
                assert!(is_known, "{item:?} in {pattern}");
            }
        }
    }
}

#[test]
fn a_run_gives_back_what_the_next_slot_needs() {
    assert!(occurs("ああい", "^ {あ} あ い $") && occurs("あい", "^ あ? あ い"));
    assert!(!occurs("ああい", "^ あ い") && !occurs("あい", "あ !い"));
}
