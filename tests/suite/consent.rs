//! The three ways to consent (terminal, slash command, click), and what does not count as one.

use crate::harness::*;

fn channel(s: &Session) -> Value {
    s.records()
        .into_iter()
        .rfind(|record| record["event"] == "gate_approved")
        .unwrap()["channel"]
        .clone()
}

#[test]
fn each_channel_passes_a_gate_and_is_recorded() {
    let s = session().at_gate_1();
    s.other("some other project's session")
        .agent("approve 1")
        .ok();
    assert_eq!(channel(&s), "terminal");

    let s = session().at_gate_1();
    s.slash("approve 1")
        .tells("approved")
        .briefs("docs/review.md");
    assert_eq!(channel(&s), "slash_command");

    let s = session().at_gate_1();
    s.unattended()
        .click("Approve")
        .tells("approved")
        .briefs("docs/review.md");
    assert_eq!(channel(&s), "click");
}

#[test]
fn the_agents_shell_is_refused_every_command_for_people() {
    let s = session().at_gate_1();
    let before = s.read(LOG);
    for command in [
        "approve 1",
        "approve interview",
        "reject --reason x",
        "decide 'agree all'",
        "skip",
        "allow abc",
        "trust",
        "autonomy on",
        "resume",
        "park --reason x",
        "cancel",
        "config set gates.preset=solo",
        "uninstall",
        "init --preset solo",
        "init --fail-open",
    ] {
        s.agent(command).refuses("people only");
    }
    assert_eq!(s.read(LOG), before);
    assert!(!s.has(PREFERENCES));
    assert!(!s.has(".claude"));
    s.remove(STATE);
    s.agent("approve 1").refuses("people only");
}

#[test]
fn only_our_question_answered_in_time_is_a_click() {
    let s = session().at_gate_1();
    let asked = s.agent("question").json();
    let changed = |pointer: &str, value: Value| {
        let mut asked = asked.clone();
        *asked.pointer_mut(pointer).unwrap() = value;
        asked
    };
    let first = &asked["questions"][0];
    s.answer(&asked, "Approve", json!({"afkTimeoutMs": 60000}));
    s.answer(&asked, "Approve, but only after lunch", json!({}));
    s.answer(&asked, "Not now", json!({}));
    for other in [
        changed("/questions/0/question", "Tea?".into()),
        changed("/questions/0/options/0/description", "Makes tea".into()),
        changed(
            "/questions/0/options/0",
            merged(first["options"][0].clone(), json!({"preview": "Tea"})),
        ),
        changed("/questions/0/multiSelect", true.into()),
        changed("/questions", json!([first, first])),
    ] {
        s.answer(&other, "Approve", json!({}))
            .tells("approved nothing");
    }
    s.tool(
        "AskUserQuestion",
        merged(
            asked.clone(),
            json!({"answers": {first["question"].as_str().unwrap(): "Approve"}}),
        ),
    );
    s.ran("ExitPlanMode", json!({}));
    s.click("Request changes").briefs("ask which");
    s.answer(&asked, "Approve", json!({}))
        .tells("approved nothing");
    assert!(!s.passed(1));
}

#[test]
fn only_our_skill_typed_by_someone_is_a_slash_command() {
    let s = session().at_gate_1();
    let expand = |name: &str, source: &str| {
        s.hook(
            "user-prompt",
            "UserPromptExpansion",
            json!({"command_name": name, "command_source": source, "command_args": "approve 1"}),
        )
    };
    s.prompt("I approve gate 1");
    s.unattended().slash("approve 1").blocks("attended");
    expand("ccc:approve", "plugin").silent();
    expand("mine:ccc", "projectSettings").silent();
    assert!(!s.passed(1));
    expand("ccc-hook:ccc", "plugin").tells("approved");
}

#[test]
fn a_slash_command_that_only_reports_or_fails_makes_no_model_call() {
    let s = session().begun("");
    s.slash("audit").blocks("No bypasses");
    s.slash("approve 1").blocks("cannot pass yet");
    s.slash("aprove").blocks("approve");
    s.slash("help").blocks("Usage");
}

#[test]
fn a_review_can_be_decided_by_clicks() {
    let s = session().at_gate_2();
    s.click("override C1: names are never shown")
        .tells("C1 override")
        .briefs("AskUserQuestion");
    assert!(!s.passed(2));
    s.click("Approve")
        .tells("I1 agreed, I2 agreed")
        .briefs("ccc-hook tasks");
    assert!(s.passed(2));
    assert!(s.read("docs/review.md").contains("names are never shown"));
}
