//! Autonomy, and what outranks it.

use crate::harness::*;

#[test]
fn bypass_permissions_mode_opens_no_gate_and_offers_autonomy_once() {
    let s = session().at_gate_1().in_mode("bypassPermissions");
    s.prompt("what is this?").tells("/ccc autonomy on");
    s.prompt("thanks").silent();
    s.other("CI").unattended().prompt("what is this?").silent();
    s.edit().denies("Gate 1");
    session()
        .trusted("autonomy: {on_bypass_permissions: ignore}")
        .in_mode("bypassPermissions")
        .prompt("hello")
        .silent();
}

#[test]
fn automatic_autonomy_needs_trust_and_stays_off_once_turned_off() {
    let s = session().in_mode("bypassPermissions");
    s.put(PREFERENCES, "autonomy: {on_bypass_permissions: auto}");
    s.prompt("hello").tells("no effect until");
    assert_eq!(s.bypasses(), NONE);
    s.person("trust").ok();
    let b = s.other("B").unattended();
    b.prompt("hello").tells("Autonomy is on");
    b.agent("autonomy off").ok();
    b.prompt("hello").silent();
    assert_eq!(s.bypasses(), ["autonomy"]);
}

#[test]
fn autonomy_passes_every_gate_and_logs_each_waiver() {
    let s = session();
    s.prompt("add user accounts");
    let s = s.begun("");
    s.slash("autonomy on").tells("8 hours");
    s.stop("Thinking.").blocks("ccc-hook tasks");
    s.agent("tasks --count 1").ok();
    s.stop("TASK_COMPLETE").tells("waived by autonomy");
    s.bash("gh pr merge 7").silent();
    assert_eq!(s.bypasses(), ["autonomy"; 5]);
    assert_eq!(s.state()["phase"], "closure");
}

#[test]
#[cfg(debug_assertions)]
fn autonomy_belongs_to_one_session_and_expires() {
    let a = session();
    a.person("autonomy on --for 1h").ok().says("next session");
    let b = a.other("B");
    b.start().tells("Autonomy is on");
    b.start().tells("Autonomy is on");
    b.prompt("add user accounts").tells("waived");
    a.prompt("add user accounts").briefs("interview is due");

    b.slash("autonomy on --for 1m");
    *b.now.lock().unwrap() =
        Some(std::time::SystemTime::now() + std::time::Duration::from_secs(120));
    b.prompt("build an analytics dashboard")
        .tells("expired")
        .briefs("interview is due");
    a.person("autonomy on --for 30d").exits(2);
}

#[test]
fn an_explicit_gate_a_checkpoint_and_high_risk_outrank_autonomy() {
    let s = session()
        .trusted("gates: {pr_review: true}")
        .executing("- [ ] Migrate [checkpoint]\n");
    s.slash("autonomy on")
        .tells("gates.pr_review")
        .tells("checkpoints");
    s.stop("TASK_COMPLETE");
    s.edit().denies("checkpoint");
    s.person("approve checkpoint").ok();
    s.bash("gh pr merge 7").denies("Gate 3");
    s.bash("npm publish").asks("High risk");
    s.prompt("deploy it to production").briefs("high-risk");
    assert_eq!(s.bypasses(), ["autonomy"]);
}

#[test]
fn nothing_in_the_environment_or_in_mode_bypass_lifts_a_gate() {
    let s = session().at_gate_1();
    s.put(PREFERENCES, "mode:\n  bypass: true\n");
    s.start().tells("gates.preset");
    s.person("config show")
        .ok()
        .says("`mode.bypass` does nothing");
    let payload = s.payload(
        "PreToolUse",
        json!({"tool_name": "Write", "tool_input": {"file_path": "src/a.py"}}),
    );
    let variables = [
        ("CCC_BYPASS_MODE", "true"),
        ("GATE1_ENABLED", "false"),
        ("CLAUDE_CODE_PERMISSION_MODE", "bypassPermissions"),
    ];
    run(s.shell("pre-tool").envs(variables), payload).denies("Gate 1");
}
