//! The interview gate and its bypass rules. How prompts are read is tested beside the rules, on
//! `tests/cases`.

use crate::harness::*;

const TYPO: &str = "fix the typo 'totl' to 'total' on line 1 of src/app.py";

#[test]
fn a_vague_request_closes_source_for_its_session_until_it_is_skipped() {
    let s = session();
    s.prompt("add user accounts").briefs("interview start");
    s.edit().tells("skip interview");
    s.prompt("ok").silent();
    s.edit().denies("skip interview");
    s.bash("sed -i s/1/2/ src/app.py").denies("[interview-due]");
    s.bash("grep -r total src").silent();
    s.write("notes.md", "x").silent();
    s.other("B").edit().silent();

    s.prompt("skip interview")
        .tells("skipped")
        .briefs("ccc-hook assume");
    s.agent("assume 'Email sign-in only'").ok();
    s.edit().silent();
    let gate = &s.state()["sessions"]["A"]["interview"];
    assert_eq!(gate["status"], "skipped");
    assert_eq!(gate["bypassReason"], "explicit_user_request");
    assert_eq!(gate["topic"], "add-user-accounts");
    assert_eq!(gate["assumptions"], json!(["Email sign-in only"]));
    assert_eq!(gate["topicHash"].as_str().unwrap().len(), 8);
    let record = &s.person("audit --format json").json()[0];
    assert_eq!(record["confidence"], 95);
    assert_eq!(record["warningShown"], true);
    assert_eq!(record["assumptions"], gate["assumptions"]);
}

#[test]
fn a_prompt_that_opens_with_a_path_is_no_slash_command() {
    session()
        .prompt("/tmp is clean now. Deploy the shop to production.")
        .briefs("high-risk");
}

#[test]
fn doubt_beats_a_skip_phrase() {
    let s = session();
    s.prompt(
        "just do it, add caching to the API. I'm not sure whether it should be redis or in memory",
    );
    s.edit().denies("doubt");
    assert_eq!(s.bypasses(), NONE);
}

#[test]
fn only_a_persons_skip_with_a_reason_lifts_high_risk() {
    let s = session();
    s.prompt("deploy the shop to production");
    s.prompt("skip interview").tells("/ccc skip --reason");
    s.prompt(TYPO);
    s.prompt("add user accounts");
    s.edit()
        .denies("skip --reason")
        .never_says("skip interview");
    s.bash("vercel --prod").denies("[interview-due]");
    s.person("skip").refuses("reason");
    s.person("skip --reason 'rolling back'")
        .ok()
        .says("Warning");
    s.bash("vercel --prod").asks("production deploy");
    assert_eq!(s.bypasses(), ["high_risk_override"]);
}

#[test]
fn a_skip_from_the_terminal_applies_to_one_session_only() {
    let a = session();
    a.other("B").prompt("deploy the shop to production");
    a.prompt("add user accounts");
    a.person("skip").ok();
    a.edit().silent();
    a.other("B").edit().denies("high-risk");
}

#[test]
fn a_trivial_bypass_ends_at_three_lines_or_a_second_file() {
    let s = session();
    s.prompt(TYPO).tells("Trivial");
    assert_eq!(
        s.state()["sessions"]["A"]["interview"]["trivialityCheck"]["singleLine"],
        true
    );
    s.edit().silent();
    s.write("src/other.py", "x\n").asks("[not-trivial]");
    let long = json!({
        "file_path": s.root.join("src/app.py"),
        "old_string": "total = 1",
        "new_string": "a\nb\nc",
    });
    s.tool("Edit", long.clone()).asks("3 lines");
    s.ran("Edit", long);
    s.write("src/other.py", "x\n").silent();
    assert_eq!(s.logged("action_confirmed"), 1);
    s.prompt(TYPO);
    s.prompt("thanks, now rename total to subtotal in src/app.py and its callers");
    s.write("src/app.py", &"x\n".repeat(9)).silent();
}

#[test]
fn a_trivial_fix_does_not_settle_an_interview_that_was_due() {
    let s = session();
    s.prompt("add user accounts");
    s.edit();
    s.prompt(TYPO);
    s.edit().silent();
    s.prompt("ok");
    s.edit().denies("[interview-due]");
}

#[test]
fn under_an_approved_spec_only_high_risk_needs_an_interview() {
    let s = session().executing(TASKS);
    for prompt in [
        "make it better",
        "I'm not sure about this, maybe rewrite it?",
        TYPO,
    ] {
        s.prompt(prompt).silent();
    }
    s.prompt("release v2.0.0").briefs("high-risk");
    s.stop("Which notes go with it?").silent();
    assert_eq!(s.state()["taskIteration"], 1);
}

#[test]
fn approving_the_spec_or_cancelling_ends_a_due_interview() {
    for (command, event) in [
        ("approve 1", "interview_answered_by_spec"),
        ("cancel", "interview_cancelled"),
    ] {
        let s = session().at_gate_1();
        s.prompt("add user accounts");
        s.person(command).ok();
        assert_eq!(s.person("status --json").json()["interviewDue"], false);
        assert_eq!(s.logged(event), 1);
    }
}

#[test]
fn the_first_request_can_be_made_to_interview_and_the_gate_can_be_turned_off() {
    let s = session().trusted("interview: {first_request: always}");
    s.prompt("what does src/app.py do?").silent();
    s.prompt(TYPO).briefs("first change request");
    s.slash("skip");
    s.prompt(TYPO).tells("Trivial");

    let s = session().trusted("interview: {enabled: false}");
    s.prompt("add user accounts").silent();
    s.edit().silent();
}

#[test]
fn a_prompt_that_the_agent_scheduled_is_not_a_persons() {
    let s = session();
    s.prompt("add user accounts");
    for prompt in ["skip interview", "/ccc approve 1"] {
        s.tool("ScheduleWakeup", json!({"prompt": prompt}))
            .denies("[scheduled-skip]");
    }
    s.tool("CronCreate", json!({"prompt": TYPO})).silent();
    s.prompt(TYPO).silent();
    s.edit().denies("[interview-due]");
}

#[test]
fn a_huge_prompt_is_judged_and_stored_short_and_redacted() {
    let s = session();
    s.prompt(&format!(
        "skip interview, mail jo@example.com with password=hunter2\n```\n{}\n```",
        "a log line\n".repeat(100_000)
    ));
    let stored = s.read(LOG) + &s.read(STATE);
    assert_eq!(s.bypasses(), ["explicit_user_request"]);
    assert!(stored.len() < 5000, "{stored}");
    assert!(!stored.contains("hunter2"), "{stored}");
    assert!(!stored.contains("example"), "{stored}");
}

#[test]
fn explain_gives_the_hooks_verdict_and_changes_nothing() {
    let s = unstarted();
    let verdict = |subject: &str| {
        let explained = s.person(&format!("explain --json {subject}")).ok().json();
        ["verdict", "kind"].map(|field| explained[field].as_str().unwrap().to_owned())
    };
    assert_eq!(
        verdict("--prompt 'add user accounts'"),
        ["interview", "vague"]
    );
    assert_eq!(
        verdict("--prompt 'skip interview'"),
        ["bypass", "explicit_user_request"]
    );
    assert_eq!(verdict("--prompt 'commit it'"), ["proceed", "ordinary"]);
    assert_eq!(
        verdict("--command 'git push --force'"),
        ["ask", "high_risk (delete)"]
    );
    assert_eq!(
        verdict("--command 'rm .ccc-state.json'"),
        ["deny", "protected"]
    );
    assert_eq!(verdict("--command 'ls -l'"), ["pass", "read"]);
    assert!(!s.has(STATE));
    assert!(!s.has(LOG));
    assert!(!s.has(".ccc-state.lock"));
}
