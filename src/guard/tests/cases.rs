//! The model-labelled commands, and the examples beside each rule.

use serde_json::Value;

use super::{class, read};
use crate::guard::rules::{self, RuleKind};

pub fn labelled() -> Vec<(String, String)> {
    let case = |line| {
        let case: Value = serde_json::from_str(line).unwrap();
        (
            case["command"].as_str().unwrap().to_owned(),
            case["expect"].as_str().unwrap().to_owned(),
        )
    };
    include_str!("../../../tests/cases/commands.jsonl")
        .lines()
        .map(case)
        .collect()
}

#[test]
fn every_labelled_command_is_read_as_labelled() {
    let missed: Vec<_> = labelled()
        .iter()
        .filter(|(command, expected)| class(command) != expected)
        .map(|(command, expected)| format!("{expected}, read as {}: {command:?}", class(command)))
        .collect();
    assert!(missed.is_empty(), "\n{}", missed.join("\n"));
}

#[test]
fn every_rule_agrees_with_its_examples() {
    let mut wrong = Vec::new();
    for (kind, rule) in rules::all() {
        let matches = |command: &str| {
            let findings = read(command).findings;
            if kind == RuleKind::Read {
                findings.is_empty()
            } else {
                findings.iter().any(|found| found.rule == rule.name)
            }
        };
        assert!(
            !rule.yes.is_empty() && !rule.no.is_empty(),
            "{} lacks examples",
            rule.name
        );
        wrong.extend(
            rule.yes
                .iter()
                .filter(|command| !matches(command))
                .map(|command| (rule.name, command)),
        );
        wrong.extend(
            rule.no
                .iter()
                .filter(|command| matches(command))
                .map(|command| (rule.name, command)),
        );
    }
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[test]
fn every_at_word_in_a_rule_is_known() {
    for (_, rule) in rules::all() {
        for pattern in rule.patterns {
            assert_eq!(pattern.unknown_word(), None, "{}", rule.name);
        }
    }
    let [mistyped] = rules::Pattern::parse("helm upgrade @real !@prd");
    assert_eq!(mistyped.unknown_word(), Some("prd"));
}
