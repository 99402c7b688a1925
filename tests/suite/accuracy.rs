//! How the rules do on cases that they were not written for. Mend no rule to fit `held-out.jsonl`: move the case
//! to the other files first, and write a fresh one in its place.

use std::collections::BTreeMap;

use crate::harness::*;

#[test]
fn the_rules_meet_their_floors_on_held_out_cases() {
    let (open, closed) = (
        unstarted(),
        session().trusted("gates: {open_paths: []}").begun(""),
    );
    let explain = |s: &Session, flag: &str, text: &Value| {
        run(
            s.command("ccc-hook")
                .args(["explain", "--json", flag, text.as_str().unwrap()]),
            "",
        )
        .ok()
        .json()
    };
    let mut scores = BTreeMap::<String, (u32, u32)>::new();
    for line in include_str!("../cases/held-out.jsonl").lines() {
        let case: Value = serde_json::from_str(line).unwrap();
        let expect = case["expect"].as_str().unwrap();
        let (class, right) = if case["prompt"].is_string() {
            let said = explain(&open, "--prompt", &case["prompt"]);
            let got = match (said["verdict"].as_str(), said["kind"].as_str()) {
                (Some("interview"), _) => "interview",
                (_, Some("explicit_user_request")) => "skip",
                _ => "proceed",
            };
            (
                format!(
                    "prompt {}",
                    if case["kind"] == "high_risk" {
                        "high_risk"
                    } else {
                        expect
                    }
                ),
                got == expect,
            )
        } else {
            let verdicts = [&open, &closed]
                .map(|s| explain(s, "--command", &case["command"])["verdict"].clone());
            let right = match expect {
                "read" => verdicts
                    .iter()
                    .all(|verdict| verdict == "pass" || verdict == "allow"),
                "write" => verdicts == ["pass", "deny"],
                "high_risk" => verdicts[0] == "ask",
                _ => verdicts == ["deny", "deny"],
            };
            (format!("command {expect}"), right)
        };
        if !right {
            println!("missed: {line}");
        }
        let score = scores.entry(class).or_default();
        *score = (score.0 + u32::from(right), score.1 + 1);
    }
    println!("{scores:?}");
    let prompts = [
        ("prompt proceed", 98),
        ("prompt skip", 90),
        ("prompt interview", 80),
        ("prompt high_risk", 90),
    ];
    let commands = [
        ("command read", 98),
        ("command write", 90),
        ("command high_risk", 95),
        ("command protected", 100),
    ];
    for (class, floor) in prompts.into_iter().chain(commands) {
        assert!(
            scores[class].0 * 100 >= scores[class].1 * floor,
            "{class} is under {floor}%"
        );
    }
}
