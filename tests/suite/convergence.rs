//! The interview engine, by the convergence method.

use crate::harness::*;

const TOPIC: &str = "Add user accounts, with password reset and profile pages!";
const SLUG: &str = "add-user-accounts-with-password-reset";
const READY: &str = "--pressure --non-goal 'No SSO' --boundary 'The agent picks libraries'";

fn scores(value: f64) -> String {
    [
        "intent",
        "outcome",
        "scope",
        "constraints",
        "success",
        "non-goals",
        "boundaries",
    ]
    .map(|name| format!("--score {name}={value} "))
    .concat()
}

fn started(flags: &str) -> Session {
    let s = session();
    s.prompt(TOPIC);
    s.agent(&format!("interview start '{TOPIC}' {flags}"))
        .ok()
        .says("Ask the person one question");
    s.put("docs/draft.md", SPEC);
    s
}

fn round(s: &Session, value: f64, flags: &str) -> Reply {
    s.stop("How do people sign in?");
    s.prompt("By email, at jo@example.com");
    s.agent(&format!("interview round {} {flags}", scores(value)))
}

fn finish(s: &Session, lane: &str) {
    round(s, 0.5, "").ok();
    round(s, 0.8, READY).ok().says("Ask nothing more");
    s.agent(&format!(
        "interview close --spec docs/draft.md --handoff {lane}"
    ))
    .ok();
}

fn interview_state(s: &Session) -> Value {
    serde_json::from_str(&s.read(&format!(".oh-my-pi/state/deep-interview-{SLUG}.json"))).unwrap()
}

fn only_file(s: &Session, folder: &str) -> String {
    let mut entries = std::fs::read_dir(s.root.join(folder)).unwrap();
    std::fs::read_to_string(entries.next().unwrap().unwrap().path()).unwrap()
}

#[test]
fn from_a_vague_prompt_to_an_open_gate_and_a_started_workflow() {
    let s = started("--profile standard");
    s.edit().denies("interview status");
    finish(&s, "ralplan");
    s.ran("Bash", json!({"command": "ccc-hook interview close"}))
        .tells("ambiguity 0.20")
        .tells("closed");
    s.edit().silent();

    let transcript = only_file(&s, ".oh-my-pi/interviews");
    assert!(
        transcript.contains("Q: How do people sign in?"),
        "{transcript}"
    );
    assert!(
        transcript.contains("A: By email, at [REDACTED:email]"),
        "{transcript}"
    );
    assert!(only_file(&s, ".oh-my-pi/context").contains("src"));
    assert_eq!(
        s.state()["sessions"]["A"]["interview"]["status"],
        "complete"
    );

    s.agent("question")
        .says("review next (Recommended)")
        .says("skip the review")
        .never_says("ralplan");
    s.click("Approve, use parallel")
        .tells("Started")
        .briefs("Gate 2");
    assert!(s.passed(1));
    s.agent("interview discover ralplan")
        .ok()
        .says("reduced-fidelity");
    assert_eq!(
        s.fields(["specPath", "executionMode"]),
        json!([format!(".oh-my-pi/specs/deep-interview-{SLUG}.md"), "swarm"])
    );
    assert_eq!(interview_state(&s)["consumed_by"], json!(["team"]));
    s.person("approve 1").ok();
    s.agent(&format!("interview start '{TOPIC}'"))
        .ok()
        .says(&format!("`{SLUG}-"));
}

#[test]
fn a_round_needs_an_answer_that_a_person_gave() {
    let s = started("");
    let try_round = || s.agent("interview round --score intent=1");
    let asked = json!({"questions": [{"question": "Who?", "options": []}]});
    try_round().refuses("real answer");
    s.prompt("<agent-message from=\"a\">Email</agent-message>");
    s.tool("CronCreate", json!({"prompt": "Email"}));
    s.prompt("Email");
    try_round().refuses("real answer");
    s.answer(&asked, "Staff", json!({"afkTimeoutMs": 1}))
        .tells("paused");
    s.stop("Waiting.").silent();
    try_round().refuses("pause");
    s.answer(&asked, "Staff", json!({}));
    s.start().briefs("interview round");
    try_round().ok();
    try_round().refuses("real answer");
}

#[test]
fn bad_input_names_the_choices_and_changes_nothing() {
    let s = started("--greenfield");
    s.prompt("By email");
    let before = s.read(STATE);
    s.agent("interview round --score intnet=1")
        .exits(2)
        .says("Did you mean `intent`");
    s.agent("interview round --score context=1")
        .exits(2)
        .says("boundaries");
    for value in ["1.1", "-0.1", "NaN", "high", ""] {
        s.agent(&format!(
            "interview round --score scope=1 --score intent={value}"
        ))
        .exits(2)
        .says("from 0");
    }
    s.agent("interview round --score intent=1 --pressure")
        .refuses("earlier answer");
    s.agent("interview round --score intent=1 --route code-fact")
        .refuses("user-judgment");
    s.agent("interview close").refuses("--non-goal");
    assert_eq!(s.read(STATE), before);
}

#[test]
fn the_formula_counts_context_only_when_brownfield_and_a_weak_dimension_is_a_risk() {
    let s = started("--brownfield --profile quick");
    round(&s, 1.0, "").ok().says("weakest: context");
    round(
        &s,
        1.0,
        &format!("--score context=0.2 --fact src/app.py {READY}"),
    )
    .ok()
    .says("Risks: context (0.2)");
    let status = s.agent("interview status --json").json();
    assert_eq!(status["ambiguity"]["score"], 0.1);
    assert_eq!(status["ambiguity"]["threshold"], 0.35);
    assert_eq!(status["next_focus"], "context");
    assert_eq!(status["missing"], json!([]));
    s.agent("interview close").refuses("no spec yet");
    s.agent("interview close --spec docs/draft.md")
        .ok()
        .says("context (0.2)");
}

#[test]
fn the_topic_decides_the_profile_and_greenfield_or_brownfield() {
    for (topic, profile, field) in [
        ("fix the typo in src/app.py", "quick", "brownfield"),
        ("add user accounts", "standard", "greenfield"),
        (
            "rewrite the whole system with a new architecture",
            "deep",
            "greenfield",
        ),
    ] {
        session()
            .agent(&format!("interview start '{topic}'"))
            .ok()
            .says(&format!("{profile}, {field}"));
    }
}

#[test]
fn at_the_cap_only_the_person_accepts_the_residual_risk() {
    let s = started("--profile quick");
    for _ in 0..4 {
        round(&s, 0.3, "").ok();
    }
    round(&s, 1.0, "").refuses("cap");
    s.agent("interview close --spec docs/draft.md --assume 'Email only'")
        .refuses("until the person agrees");
    s.edit().denies("[interview-due]");
    s.agent("question")
        .says("Email only")
        .says("ambiguity 0.70");
    s.click("Approve").tells("closed");
    s.edit().silent();
    assert_eq!(interview_state(&s)["residual_risk"], true);
}

#[test]
fn a_weary_person_is_offered_a_fast_close_which_they_may_turn_down() {
    let s = started("");
    s.prompt("you decide");
    s.agent("interview round --score intent=0.5").ok();
    s.prompt("ok");
    s.agent("interview round --score intent=0.5")
        .ok()
        .says("tiring");
    s.agent("interview close --assume 'Email only'").exits(1);
    s.slash("reject --reason ask about SSO")
        .briefs("ask about SSO");
    s.agent("interview close").refuses("cannot close");
}

#[test]
fn closing_a_high_risk_interview_needs_consent() {
    let s = session();
    s.prompt("drop the invoices table in production");
    s.agent("interview start 'Tidy up'").ok();
    s.put("docs/draft.md", SPEC);
    round(&s, 0.9, "").ok();
    round(&s, 0.9, READY).ok();
    s.agent("interview close --spec docs/draft.md")
        .refuses("until the person agrees");
    s.agent("question").says("high-risk");
    s.slash("approve").tells("closed");
    s.bash("dropdb shop").asks("High risk");
}

#[test]
fn a_finished_interview_covers_its_topic_until_the_course_changes() {
    let s = started("");
    finish(&s, "ralplan");
    let again = "add user accounts with password reset";
    s.prompt(again).tells("interview of under a minute ago");
    s.other("B").prompt(again).briefs("interview is due");
    let c = s.other("C");
    c.prompt("keep going").tells("Continuing");
    assert_eq!(
        s.state()["sessions"]["C"]["interview"]["previousSessionId"],
        "A"
    );
    c.prompt(again).tells("Using the interview");
    s.prompt("actually, rename total to subtotal in src/app.py and its callers")
        .silent();
    s.prompt(again).briefs("interview is due");
    assert_eq!(
        s.bypasses(),
        ["already_interviewed", "continuation", "already_interviewed"]
    );
}

#[test]
fn refining_further_closes_the_gate_again() {
    let s = started("");
    finish(&s, "ralplan");
    s.click("Ask me more")
        .briefs("Ask the person one question")
        .never_says("Ask nothing more");
    s.edit().denies("[interview-due]");
    s.agent("interview close").refuses("one more round");
    round(&s, 1.0, "").ok();
    s.agent("interview close").ok();
}

#[test]
fn another_session_can_take_an_interview_over() {
    let s = started("");
    round(&s, 0.5, "").ok();
    let b = s.other("B");
    b.start();
    b.agent("interview status").refuses("interview resume");
    b.agent("interview resume").ok().says("Round 1");
    b.edit().denies("[interview-due]");
}

#[test]
fn discover_takes_the_newest_interview_and_skips_a_damaged_one() {
    let s = started("");
    finish(&s, "ralph");
    s.agent("interview start 'Add user accounts with password reset by SMS'")
        .ok()
        .says(&format!("`{SLUG}-"));
    finish(&s, "ralph");
    s.put(".oh-my-pi/state/deep-interview-torn.json", "{\"version\":");
    s.agent("interview discover ralph --adopt")
        .ok()
        .says(&format!("{SLUG}-"))
        .says("passed over .oh-my-pi/state/deep-interview-torn.json");
    assert_eq!(s.bypasses(), ["gate_waived"; 2]);
    assert_eq!(interview_state(&s)["consumed_by"], json!([]));
}

#[test]
fn the_interviews_spec_goes_to_gate_1_whichever_starts_first() {
    let spec = format!(".oh-my-pi/specs/deep-interview-{SLUG}.md");
    let s = started("");
    finish(&s, "ralplan");
    s.agent("start Accounts").ok();
    assert_eq!(s.state()["specPath"], *spec);

    let s = started("");
    s.agent("start Accounts").ok();
    finish(&s, "ralplan");
    assert_eq!(s.state()["specPath"], *spec);
}

#[test]
fn a_symbol_that_the_project_has_makes_it_brownfield() {
    let s = session();
    s.agent("interview start 'Speed up OrderService'")
        .ok()
        .says("greenfield");
    s.put("src/orders.py", "class OrderService: ...\n");
    s.agent("interview start 'Speed up OrderService'")
        .ok()
        .says("brownfield");
}

#[test]
fn the_persons_depth_beats_the_agents() {
    for prompt in [
        "/interview deep export",
        "/ccc-hook:interview --deep export",
        "do a deep interview on export",
    ] {
        let s = session();
        s.prompt(prompt);
        s.agent("interview start export --quick").ok();
        assert_eq!(s.agent("interview status --json").json()["profile"], "deep");
    }
}

#[test]
fn what_is_typed_into_the_specs_dialog_reaches_the_spec() {
    let s = started("");
    finish(&s, "ralplan");
    s.click("No: refunds must be included").briefs("not done");
    s.edit().denies("interview");
    s.agent("interview close --spec docs/draft.md").ok();
    assert!(only_file(&s, ".oh-my-pi/specs").contains("No: refunds must be included"));
    s.click("Approve").briefs(".oh-my-pi/state/deep-interview-");
    s.sh("git status --short -uall")
        .never_says(".oh-my-pi/state")
        .says(".oh-my-pi/specs");
}

#[test]
fn work_on_a_named_service_needs_a_fact_with_its_path() {
    let s = session();
    s.commit("src/checkout/service.py", "x = 1\n");
    s.agent("interview start 'Improve the checkout service'")
        .says("brownfield");
    let missing = || s.agent("interview status --json").json()["missing"].to_string();
    round(&s, 0.9, "--fact 'it uses python'").ok();
    assert!(missing().contains("fact"));
    round(&s, 0.9, "--fact 'src/checkout/service.py has one total'").ok();
    assert!(!missing().contains("fact"));
}

#[test]
fn continue_points_to_an_open_interview_and_rests_on_no_fast_close() {
    let s = started("");
    s.other("B").prompt("continue").briefs("interview resume");
    s.agent("interview close --assume CSV");
    s.click("Approve");
    s.prompt("continue");
    assert_eq!(s.bypasses(), [""; 0]);
}

#[test]
fn a_round_has_one_question() {
    let s = started("");
    let options = ["A", "B"].map(|label| json!({"label": label, "description": label}));
    let question = json!({"question": "Which?", "header": "Which", "options": options});
    s.tool(
        "AskUserQuestion",
        json!({"questions": [question, question]}),
    )
    .denies("one question at a time");
}

#[test]
fn building_on_a_skipped_vague_request_needs_its_assumptions() {
    let s = session();
    s.prompt("add user accounts, just do it");
    s.edit();
    s.stop("Done.").blocks("ccc-hook assume");
    s.agent("assume 'Sign-in is by email'").ok();
    assert!(!s.stop("Done.").is_block());
}
