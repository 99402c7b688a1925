//! The socratic method.

use crate::harness::*;

const DRAFT: &str = include_str!("../cases/socratic-spec.md");
const WRITTEN: &str = ".oh-no/specs/interview-add-user-accounts.md";

fn scores(component: &str, value: u8) -> String {
    [
        "value",
        "users",
        "io",
        "constraints",
        "acceptance",
        "integration",
        "failures",
    ]
    .map(|name| format!("--score {component}{name}={value} "))
    .concat()
}

fn started(flags: &str) -> Session {
    let s = session();
    s.prompt("add user accounts");
    s.agent(&format!(
        "interview start 'add user accounts' --method socratic {flags}"
    ))
    .ok();
    s
}

fn round(s: &Session, arguments: &str) -> Reply {
    s.prompt("Customers, by email");
    s.agent(&format!("interview round {arguments}"))
}

fn ready(flags: &str) -> Session {
    let s = started(&format!("--greenfield {flags}"));
    for _ in 0..2 {
        round(&s, &scores("", 1)).ok();
    }
    s
}

fn close(s: &Session, draft: &str) -> Reply {
    s.put(".oh-no/draft.md", draft);
    s.agent("interview close --spec .oh-no/draft.md")
}

fn status<const N: usize>(s: &Session, fields: [&str; N]) -> Value {
    let status = s.agent("interview status --json").json();
    fields.map(|field| status[field].clone()).into()
}

/// The draft, sized to go straight to the ralph lane.
fn light_draft() -> String {
    DRAFT
        .replace("STANDARD", "LIGHT")
        .replace("allowed: no", "allowed: yes")
        .replace("required: yes", "required: no")
}

#[test]
fn from_a_vague_prompt_through_every_phase_to_a_started_workflow() {
    let s = started("");
    let position = || status(&s, ["phase", "milestone", "ready_streak"]);
    assert_eq!(position(), json!(["CONTEXT", "initial", 0]));
    s.agent(&format!(
        "interview round --route code-fact --fact 'src/app.py has no users' {}",
        scores("", 4)
    ))
    .ok()
    .says("say so if it is wrong");
    round(&s, &scores("", 3)).ok().says("contrarian");
    assert_eq!(position(), json!(["INTERVIEW", "refined", 0]));
    round(&s, &scores("", 1)).ok();
    close(&s, DRAFT).refuses("1 of 2 rounds");
    round(&s, "--score io=0 --decision 'Links expire'")
        .ok()
        .says("Restate the decision");
    assert_eq!(position(), json!(["INTERVIEW", "ready", 0]));
    for _ in 0..2 {
        round(&s, "--score io=0").ok();
    }
    assert_eq!(position(), json!(["CLOSURE", "ready", 2]));

    close(&s, DRAFT).refuses("until the person agrees");
    s.agent("question")
        .says("Customers sign in by email")
        .says("Links expire")
        .never_says("Which approach?");
    s.click("Approve").briefs("\"Next step\"");
    s.edit().denies("[interview-due]");
    s.agent("question")
        .says("Which approach?")
        .never_says("skip the review");
    s.click("Approve, review next").tells("closed");
    assert!(s.passed(1));
    s.edit().denies("Gate 2");
    assert_eq!(
        status(&s, ["phase", "outcome"]),
        json!(["APPROVAL", "HANDOFF_RALPLAN"])
    );
    let spec = s.read(WRITTEN);
    let snapshot = s.read(".oh-no/sessions/A/interview.md");
    for line in [
        "Links expire",
        "Next skill: oh-no-harness:ralplan",
        "Approval status: approved",
    ] {
        assert!(spec.contains(line), "{spec}");
    }
    assert!(snapshot.contains("Outcome: HANDOFF_RALPLAN"), "{snapshot}");
    assert!(snapshot.contains("A: Customers, by email"), "{snapshot}");

    s.agent("interview discover ralph --adopt --slug add-user-accounts")
        .refuses("LIGHT");
    s.agent("interview discover ralplan --adopt").ok();
    s.person("approve 1").ok();
    assert_eq!(s.state()["specPath"], WRITTEN);
}

#[test]
fn a_concrete_request_is_routed_direct_but_that_opens_no_gate() {
    let concrete = "interview start 'make total start at 0 in src/app.py' --method socratic";
    let s = session();
    s.agent(concrete).ok().says("ROUTED_DIRECT");
    s.edit().silent();
    s.prompt("add user accounts");
    s.agent(concrete).ok().never_says("ROUTED_DIRECT");
    s.edit().denies("[interview-due]");
}

#[test]
fn the_rhythm_guard_allows_three_facts_in_a_row_and_facts_decide_nothing() {
    let s = started("");
    let fact = |route| s.agent(&format!("interview round --route {route} --score io=3"));
    s.agent("interview round --route code-fact --score io=3 --decision x")
        .refuses("need the person");
    fact("code-confirmation").refuses("real answer");
    s.prompt("That is so");
    for route in ["code-fact", "code-confirmation", "external-research"] {
        fact(route).ok();
    }
    fact("code-fact").refuses("Rhythm guard");
    round(&s, "--route code-plus-judgment --score io=2").ok();
    fact("code-fact").ok();
    round(&s, "--score io=2.5").exits(2).says("whole number");
}

#[test]
fn each_component_is_scored_apart_and_the_focus_moves_on_after_three_rounds() {
    let s = started("--greenfield");
    round(&s, &(scores("api.", 5) + &scores("ui.", 3)))
        .ok()
        .says("weakest: api.value");
    for _ in 0..2 {
        round(&s, "--score api.io=4")
            .ok()
            .says("weakest: api.value");
    }
    round(&s, "--score api.io=4").ok().says("weakest: ui.value");
    close(&s, DRAFT).refuses("api.failures");
    s.agent("interview close --assume anything")
        .refuses("4 or 5");
}

#[test]
fn the_persona_check_follows_a_milestone_and_keeps_its_limits() {
    let s = started("--greenfield");
    round(&s, "--score io=4 --candidate io=Why?").refuses("milestone");
    round(&s, &scores("", 1)).ok();
    round(
        &s,
        &format!("--score io=1 {}", "--candidate io=Why? ".repeat(4)),
    )
    .exits(2)
    .says("at most 3");
    round(&s, "--score io=1 --candidate colour=Why?")
        .exits(2)
        .says("failures");
    round(
        &s,
        "--score io=1 --candidate io=Asked? --candidate users=Discarded?",
    )
    .ok();
    close(&s, DRAFT);
    assert!(s.read(WRITTEN).contains("[users] Discarded?"));
    assert!(!s.read(WRITTEN).contains("Asked?"));
}

#[test]
fn the_closure_gate_names_the_first_thing_that_fails() {
    let s = ready("");
    close(&s, &s.agent("interview template").ok().out).refuses("stable ID");
    for (from, to, failure) in [
        ("- AC-2:", "- AC-1:", "both AC-1"),
        (
            "- Failure signal: an old link signs in\n",
            "",
            "Failure signal",
        ),
        ("AC IDs: AC-1, AC-2", "AC IDs: AC-1", "do not list AC-2"),
        ("status: confirmed", "status: inferred", "not `confirmed`"),
        (
            "- Who validates",
            "- Works with refunds\n- Who validates",
            "has no ID",
        ),
        (
            "- A sign-in link expires after 15 minutes",
            "- R1: sign-in is robust",
            "not measurable",
        ),
        ("mode: STANDARD", "mode: SMALL", "UNKNOWN"),
        ("allowed: no", "allowed: yes", "needs the mode LIGHT"),
        (
            "confirmed\n- Planning required: yes",
            "confirmed\n- Planning required: no",
            "disagree",
        ),
        (
            "- Insufficient evidence: a link is sent\n",
            "",
            "Insufficient evidence",
        ),
        ("- Reason: two modules\n", "", "Reason"),
        ("## Project context", "## Context", "Project context"),
        (
            "- A sign-in link expires after 15 minutes",
            "- R1. Sign-in is fast",
            "not measurable",
        ),
        ("Single sign-on.", "TBD", "non-goals"),
        ("## Goal restatement", "## Summary", "Goal restatement"),
        (
            "Orders are anonymous",
            "As discussed, orders are anonymous",
            "self-contained",
        ),
        (
            "expires after 15 minutes",
            "is fast",
            "\"fast\" is not measurable",
        ),
        (
            ": open the link -> the orders page",
            "",
            "AC-1 has no concrete example",
        ),
    ] {
        close(&s, &DRAFT.replace(from, to))
            .refuses("Closure Gate fails")
            .says(failure);
    }
    assert!(!s.has(WRITTEN));
    let headed = DRAFT
        .replace(
            "- AC-2: an old link does not:",
            "### AC-2: an old link does not\n\nExample:",
        )
        .replace("- Who v", "\n### Detail\n\n- Who v");
    close(
        &s,
        &headed
            .replace("AC-1, AC-2", "AC-1–AC-2")
            .replace("A sign-in link", "Fail fast when a link"),
    )
    .refuses("until the person agrees");
}

#[test]
fn quick_is_exempt_from_the_streak_and_the_language_checks_unless_it_goes_straight_to_ralph() {
    let s = started("--greenfield --profile quick");
    round(&s, &format!("{} --decision Email", scores("", 2)))
        .ok()
        .never_says("contrarian");
    close(
        &s,
        &light_draft().replace("expires after 15 minutes", "is fast"),
    )
    .refuses("not measurable");
    close(&s, &DRAFT.replace("expires after 15 minutes", "is fast"))
        .refuses("until the person agrees");
}

#[test]
fn the_two_approvals_come_in_order_and_are_bound_to_the_spec() {
    let s = ready("");
    s.person("approve interview").refuses("No interview awaits");
    close(&s, &light_draft());
    s.put(
        WRITTEN,
        s.read(WRITTEN).replace("15 minutes", "a year") + "Mind the holidays.\n",
    );
    s.person("approve interview").refuses("has changed");
    s.agent(&format!("interview close --spec {WRITTEN}"))
        .refuses("until the person agrees");
    s.person("approve interview --lane ralph").ok();
    s.edit().denies("[interview-due]");
    s.person("approve interview --lane team").refuses("ralph");
    s.person("approve interview").ok();
    s.agent("interview discover ralph --adopt").ok();
    assert!(s.read(WRITTEN).contains("Mind the holidays."));
    assert_eq!(s.state()["gatesPassed"], json!([1, 2]));
    assert_eq!(s.read(WRITTEN).matches("## Interview").count(), 1);
}

#[test]
fn the_person_may_ask_for_changes_or_stop_for_now() {
    let s = ready("");
    close(&s, DRAFT);
    s.click("Request changes");
    assert_eq!(status(&s, ["phase"]), json!(["CLOSURE"]));
    close(&s, DRAFT);
    round(&s, "--score io=1 --decision 'Phone too'").ok();
    assert_eq!(status(&s, ["phase"]), json!(["INTERVIEW"]));
    for _ in 0..2 {
        round(&s, "--score io=1").ok();
    }
    close(&s, DRAFT);
    s.click("Not now").tells("paused");
    assert!(
        s.read(".oh-no/sessions/A/interview.md")
            .contains("Outcome: PAUSED")
    );
    s.agent("interview resume").ok();
    assert_eq!(status(&s, ["phase", "outcome"]), json!(["APPROVAL", null]));
}

#[test]
fn from_ultrawork_it_returns_after_the_first_approval() {
    let s = ready("--from-ultrawork");
    close(&s, DRAFT);
    s.click("Approve").tells("Started");
    assert_eq!(status(&s, ["outcome"]), json!(["RETURN_ULTRAWORK"]));
}

#[test]
fn the_closure_gate_reads_the_values_of_its_fields() {
    let s = ready("");
    let with = |label: &str, value: &str| {
        let line = DRAFT.lines().rfind(|line| line.contains(label)).unwrap();
        DRAFT.replace(line, &format!("- {label}: {value}"))
    };
    close(&s, &with("Who validates success", "bananas")).refuses("none of user");
    close(&s, &with("Confirmation status", "")).refuses("Confirmation status");
    let open_stack = with("Technology stack status", "open").replace("Decision-shaping", "Other");
    close(&s, &open_stack).refuses("the stack is open");
    let risky = light_draft().replace(
        "## Requirements\n",
        "## Requirements\n\nDrop the production users table.\n",
    );
    close(&s, &risky).refuses("LIGHT does not fit");
}

#[test]
fn a_fact_needs_its_source_and_the_draft_keeps_no_secret() {
    let s = ready("");
    s.agent("interview round --route external-research --fact 'it is free' --score io=1")
        .refuses("source");
    let token = format!("ghp_{}", "a1".repeat(18));
    close(&s, &format!("{DRAFT}\nThe token is {token}\n"));
    assert!(!s.read(".oh-no/draft.md").contains(&token));
    started("--greenfield")
        .agent("interview status")
        .says("which stack");
}
