//! How the rules do on cases that they were not written for.
//!
//! Never change a rule to fit `held-out.jsonl`. First move the case to one of the other files, and
//! write a fresh one in its place.

use std::collections::BTreeMap;

use crate::harness::*;

/// The least percentage of each class that must be judged correctly.
const FLOORS: [(&str, u32); 8] = [
    ("prompt proceed", 98),
    ("prompt skip", 90),
    ("prompt interview", 80),
    ("prompt high_risk", 90),
    ("command read", 98),
    ("command write", 90),
    ("command high_risk", 95),
    ("command protected", 100),
];

#[derive(Debug, Default)]
struct Score {
    correct: u32,
    total: u32,
}

fn explain(s: &Session, flag: &str, text: &str) -> Value {
    let arguments = ["explain", "--json", flag, text];
    run(s.command("ccc-hook").args(arguments), "").ok().json()
}

fn judge_prompt(s: &Session, prompt: &str) -> &'static str {
    let explained = explain(s, "--prompt", prompt);
    if explained["verdict"] == "interview" {
        "interview"
    } else if explained["kind"] == "explicit_user_request" {
        "skip"
    } else {
        "proceed"
    }
}

/// `verdicts` are the command's with the gates open, and with them closed.
fn is_treated_as(expected: &str, verdicts: [Value; 2]) -> bool {
    match expected {
        "read" => verdicts
            .iter()
            .all(|verdict| verdict == "pass" || verdict == "allow"),
        "write" => verdicts == ["pass", "deny"],
        "high_risk" => verdicts[0] == "ask",
        _ => verdicts == ["deny", "deny"],
    }
}

#[test]
fn the_rules_meet_their_floors_on_held_out_cases() {
    let open = unstarted();
    let closed = session().trusted("gates: {open_paths: []}").begun("");
    let mut scores = BTreeMap::<String, Score>::new();
    for line in include_str!("../cases/held-out.jsonl").lines() {
        let case: Value = serde_json::from_str(line).unwrap();
        let expected = case["expect"].as_str().unwrap();
        let class;
        let is_correct;
        if let Some(prompt) = case["prompt"].as_str() {
            class = match case["kind"].as_str() {
                Some("high_risk") => "prompt high_risk".to_owned(),
                _ => format!("prompt {expected}"),
            };
            is_correct = judge_prompt(&open, prompt) == expected;
        } else {
            let command = case["command"].as_str().unwrap();
            let verdicts =
                [&open, &closed].map(|s| explain(s, "--command", command)["verdict"].take());
            class = format!("command {expected}");
            is_correct = is_treated_as(expected, verdicts);
        }
        let score = scores.entry(class).or_default();
        score.total += 1;
        if is_correct {
            score.correct += 1;
        } else {
            println!("missed: {line}");
        }
    }
    println!("{scores:?}");
    for (class, floor) in FLOORS {
        let Score { correct, total } = scores[class];
        assert!(correct * 100 >= total * floor, "{class} is under {floor}%");
    }
}
