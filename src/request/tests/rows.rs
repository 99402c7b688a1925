//! Runs the examples of every row, and checks the notation of its patterns.

use crate::request::pattern::{items, kind_named, occurs};
use crate::request::prompt::Prompt;
use crate::request::prose::Prose;
use crate::request::rules::{doubt, paste, risk, skip, steering, trivial, vague};
use crate::request::table::{Condition, Row, Table, all_hold};
use crate::request::{Request, classes, read};

/// Whether a reading has the verdict that a table gives.
type Verdict = fn(Request) -> bool;

const TABLES: &[(&Table, Verdict)] = &[
    (&risk::HIGH_RISK, |request| request.high_risk.is_some()),
    (&risk::LIKELY_RISK, |request| request.high_risk.is_some()),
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
fn rows(table: &Table) -> Vec<(&Row, bool)> {
    let rows_for = table.rules.iter().flat_map(|rule| rule.rows);
    let rows_against = table.exceptions.iter().chain(table.vetoes);
    rows_for
        .map(|row| (row, true))
        .chain(rows_against.map(|row| (row, false)))
        .collect()
}

fn matches_a_clause(row: &Row, text: &str) -> bool {
    let prompt = Prompt::parse(&Prose::of(text));
    prompt
        .clauses
        .iter()
        .any(|clause| all_hold(row.conditions, clause, &prompt))
}

#[test]
fn every_row_decides_its_examples() {
    let mut wrong = Vec::new();
    for (table, verdict) in TABLES {
        for (row, is_for) in rows(table) {
            for text in row.examples {
                if !matches_a_clause(row, text) || verdict(read(text)) != is_for {
                    wrong.push(text);
                }
            }
            for text in row.counterexamples {
                if verdict(read(text)) == is_for {
                    wrong.push(text);
                }
            }
        }
    }
    assert!(wrong.is_empty(), "{wrong:#?}");
}

fn patterns_of(condition: &Condition) -> Vec<&'static str> {
    match condition {
        Condition::Object(text)
        | Condition::Rest(text)
        | Condition::Says(text)
        | Condition::Near(text)
        | Condition::Japanese(text) => text.split(';').map(str::trim).collect(),
        Condition::Either(conditions) => conditions.iter().flat_map(patterns_of).collect(),
        Condition::Not(condition) => patterns_of(condition),
        _ => Vec::new(),
    }
}

#[test]
fn every_pattern_is_well_formed() {
    for (table, _) in TABLES {
        let conditions = rows(table).into_iter().flat_map(|(row, _)| row.conditions);
        for pattern in conditions.chain(table.requires).flat_map(patterns_of) {
            let first = pattern.split(' ').next().unwrap();
            assert!(
                !first.contains(['?', '{', '!']) && first != "..",
                "{pattern}"
            );
            for item in pattern.split(' ').flat_map(items) {
                let is_known = match item.chars().next() {
                    Some('@') => !classes::named(item).is_empty(),
                    Some('<') => kind_named(item).is_some() || item == "<changing>",
                    first => {
                        first.is_some() && !item.contains(['?', '{', '}', '*', '_', '!', '\''])
                    }
                };
                assert!(is_known, "{item:?} in {pattern}");
            }
        }
    }
}

#[test]
fn optional_and_repeated_slots_backtrack() {
    assert!(occurs("ああい", "^ {あ} あ い $") && occurs("あい", "^ あ? あ い"));
    assert!(!occurs("ああい", "^ あ い") && !occurs("あい", "あ !い"));
}
