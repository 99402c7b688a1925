//! The exact JSON of each kind of reply. The transcripts show only the words.

use crate::harness::*;

/// Asserts the whole reply. In `expected`, "TEXT" stands for any message that we have signed.
#[track_caller]
fn assert_shape(reply: Reply, expected: Value) {
    assert_eq!(reply.err, "");
    assert_eq!(reply.out.lines().count(), 1);
    assert_eq!(without_messages(reply.json()), expected);
}

fn without_messages(value: Value) -> Value {
    match value {
        Value::String(text) if text.starts_with("ccc-hook: ") => "TEXT".into(),
        Value::Object(fields) => fields
            .into_iter()
            .map(|(name, value)| (name, without_messages(value)))
            .collect(),
        other => other,
    }
}

#[test]
fn a_tool_call_is_allowed_asked_about_or_denied() {
    let s = session().at_gate_1();
    assert_shape(
        s.bash("ccc-hook status"),
        json!({"hookSpecificOutput": {
            "hookEventName": "PreToolUse",
            "permissionDecision": "allow",
        }}),
    );
    for (command, decision) in [("npm publish", "ask"), ("touch src/a.py", "deny")] {
        assert_shape(
            s.bash(command),
            json!({"hookSpecificOutput": {
                "hookEventName": "PreToolUse",
                "permissionDecision": decision,
                "permissionDecisionReason": "TEXT",
            }}),
        );
    }
}

#[test]
fn context_for_the_agent_names_its_event() {
    assert_shape(
        session().prompt("add user accounts"),
        json!({"hookSpecificOutput": {
            "hookEventName": "UserPromptSubmit",
            "additionalContext": "TEXT",
        }}),
    );
    let s = session().at_gate_1();
    for (reply, event) in [
        (s.start(), "SessionStart"),
        (s.slash("reject --reason shorter"), "UserPromptExpansion"),
        (s.click("Approve"), "PostToolUse"),
    ] {
        assert_shape(
            reply,
            json!({
                "systemMessage": "TEXT",
                "hookSpecificOutput": {"hookEventName": event, "additionalContext": "TEXT"},
            }),
        );
    }
}

#[test]
fn a_block_has_a_reason_and_a_notice_stands_alone() {
    let s = session().begun("");
    let block = json!({"decision": "block", "reason": "TEXT"});
    assert_shape(s.slash("status"), block);
    let go_on = json!({"hookEventName": "Stop", "additionalContext": "TEXT"});
    assert_shape(s.stop("Done."), json!({"hookSpecificOutput": go_on}));
    assert_shape(s.stop_again("Done."), json!({"systemMessage": "TEXT"}));
}

#[test]
fn an_alert_is_an_osc_9_sequence() {
    let reply = session().at_gate_1().stop("Written.");
    let sequence = format!("\x1b]9;{}\x07", reply.alert());
    assert_shape(
        reply,
        json!({
            "hookSpecificOutput": {"hookEventName": "Stop", "additionalContext": "TEXT"},
            "terminalSequence": sequence,
        }),
    );
}
