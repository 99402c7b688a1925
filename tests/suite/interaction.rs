//! The interaction rules: modes, the question format, triggers, confirmations, escalation and
//! language.

use crate::harness::*;

const RENAME: &str = "Rename total to subtotal in src/app.py and its callers";

/// A well-formed input for AskUserQuestion, with these fields changed.
fn question(changes: Value) -> Value {
    let question = json!({
        "question": "How do people sign in?",
        "header": "Sign-in",
        "options": [
            {"label": "Email (Recommended)", "description": "Works for all"},
            {"label": "Phone", "description": "Needs SMS"},
        ],
    });
    json!({"questions": [merged(question, changes)]})
}

/// Asserts that there is text, and that every line of it has hiragana.
#[track_caller]
fn assert_japanese(text: &str) {
    assert!(!text.is_empty());
    for line in text.lines() {
        assert!(line.chars().any(|c| ('ぁ'..='ん').contains(&c)), "{text}");
    }
}

#[test]
fn interactive_confirms_every_change_and_kickoff_the_first() {
    let change = json!({"file_path": "src/app.py", "content": "x"});
    for (mode, second) in [("INTERACTIVE", "ask"), ("KICKOFF", "pass")] {
        let s = session();
        s.prompt(&format!("## NEXUS_{mode}\n{RENAME}")).briefs(mode);
        s.prompt("yes");
        s.tool("Write", change.clone()).asks(mode);
        s.ran("Write", change.clone());
        assert_eq!(s.edit().verdict(), second);
        s.prompt("## NEXUS_GUIDED");
        s.edit().silent();
    }
    session()
        .trusted("interaction: {default_mode: interactive}")
        .unattended()
        .edit()
        .denies("/ccc allow");
}

#[test]
fn autorun_falls_back_on_complex_words_or_the_fourth_file_and_lifts_no_gate() {
    let s = session();
    s.prompt(&format!("## NEXUS_AUTORUN\n{RENAME}"))
        .never_says("GUIDED");
    for name in ["a", "b", "c", "a"] {
        s.write(name, "x").silent();
    }
    s.write("d", "x").tells("falls back to GUIDED");
    s.write("e", "x").silent();
    s.prompt("## NEXUS_AUTORUN\nadd user accounts")
        .tells("falls back to GUIDED");
    s.edit().denies("[interview-due]");
}

#[test]
fn a_malformed_question_is_sent_back_but_never_twice_running() {
    let s = session();
    let option =
        |label: &str, description: &str| json!({"label": label, "description": description});
    s.tool(
        "AskUserQuestion",
        question(json!({"question": "Which one? (pick one)"})),
    )
    .silent();
    for (change, fault) in [
        (json!({"header": "Authentication"}), "1-12 characters"),
        (json!({"question": "Pick one."}), "end the question"),
        (json!({"options": [option("A", "a")]}), "2 to 4"),
        (
            json!({"options": [option("A", "a"), option("one two three four five six", "b")]}),
            "1-5 words",
        ),
        (
            json!({"options": [option("A", "a"), option("B", "")]}),
            "description",
        ),
        (
            json!({"options": [option("A", "a"), option("Other", "b")]}),
            "added for you",
        ),
        (
            json!({"options": [option("A", "a"), option("B (Recommended)", "b")]}),
            "first",
        ),
    ] {
        s.tool("AskUserQuestion", question(change.clone()))
            .denies(fault);
        s.tool("AskUserQuestion", question(change)).silent();
    }
}

#[test]
fn each_trigger_is_raised_once_on_clear_evidence() {
    let s = session();
    let edit = |path: &str, old: &str, new: &str| {
        s.ran(
            "Edit",
            json!({"file_path": path, "old_string": old, "new_string": new}),
        )
    };
    edit("tests/test_api.py", "get(url)", "get(url, verify=False)").silent();
    edit("src/util.rs", "pub fn total() {}", "").silent();
    edit(
        "src/lib.rs",
        "pub fn total() {}",
        "pub fn total() -> u8 { 1 }",
    )
    .silent();
    edit("src/api.py", "get(url)", "get(url, verify=False)").briefs("question ON_SECURITY_RISK");
    edit("src/api.py", "get(url)", "get(url, verify=False)").silent();
    edit("src/lib.rs", "pub fn total() {}", "").briefs("ON_BREAKING_CHANGE");

    s.prompt("add a cache. should I use redis or memcached? not sure")
        .briefs("ON_MULTIPLE_APPROACHES");
    assert_eq!(s.logged("trigger_raised"), 3);
}

#[test]
fn a_confirmation_is_pending_until_it_is_given() {
    let s = session();
    let asked = s
        .agent(
            "question ON_MULTIPLE_APPROACHES --option 'Redis: shared' --option 'In memory: simple'",
        )
        .ok()
        .json();
    s.agent("question ON_MULTIPLE_APPROACHES --option Redis")
        .exits(2)
        .says("LABEL: EFFECT");
    s.agent("handoff")
        .ok()
        .says("- trigger: ON_MULTIPLE_APPROACHES")
        .says("recommended: Redis (Recommended)")
        .says("User Confirmations: []");
    s.answer(&asked, "In memory", json!({}));
    s.agent("handoff")
        .ok()
        .says("Pending Confirmations: []")
        .says("answer: In memory")
        .says("timestamp:");
}

#[test]
fn the_escalation_levels_continue_ask_pause_and_abort() {
    let s = session().executing(TASKS);
    s.agent("escalate 1 'UTF-8 output'")
        .ok()
        .says("safest option");
    s.agent("escalate 2 'Which delimiter?'")
        .ok()
        .says("AskUserQuestion");
    s.edit().silent();
    s.agent("escalate 3 'Which tax rate?'").ok();
    s.edit().denies("Which tax rate?");
    s.stop("Waiting.").tells("paused until you answer");
    s.prompt("19 percent");
    s.edit().silent();

    for _ in 0..3 {
        s.agent("escalate 2 'Which currency?'")
            .ok()
            .never_says("Abort");
    }
    s.agent("escalate 2 'Which currency?'")
        .ok()
        .says("Abort")
        .says("by hand");
    assert_eq!(s.person("status --json").json()["hold"]["kind"], "halted");
    s.agent("escalate 5 x").exits(2);
}

#[test]
fn three_unanswered_confirmations_abort() {
    let s = session();
    let asked = s.agent("question ON_SECURITY_RISK").json();
    let time_out = || s.answer(&asked, "Stop work", json!({"afkTimeoutMs": 1}));
    for _ in 0..2 {
        time_out().silent();
    }
    time_out().tells("aborted");
    s.edit().denies("[escalation]");
}

#[test]
fn in_japanese_all_that_a_hook_asks_or_tells_is_japanese() {
    let s = session().trusted("language: ja\ngates: {pr_reveiw: true}\nreplan: {enabled: true}");
    assert_japanese(&s.start().notice());
    s.prompt("会員機能を追加したいです");
    assert_japanese(&s.edit().denies("そのまま進めて").notice());
    assert_japanese(&s.prompt("インタビューをスキップ").notice());
    assert_japanese(&s.bash("npm publish").asks("npm publish").verdict_reason());
    assert_japanese(
        &s.tool("AskUserQuestion", question(json!({})))
            .denies("日本語")
            .out,
    );
    let s = s.at_gate_1();
    assert_japanese(&s.unattended().stop("書きました。").notice());
    s.slash("status").blocks("承認待ち");
    for trigger in [
        "BEFORE_PRODUCTION_DATA",
        "ON_SECURITY_RISK",
        "ON_BREAKING_CHANGE",
        "ON_MULTIPLE_APPROACHES",
    ] {
        s.tool(
            "AskUserQuestion",
            s.agent(&format!("question {trigger}")).ok().json(),
        )
        .silent();
    }
    assert_japanese(&s.click("Approve").notice());
    assert!(s.passed(1));
}

#[test]
fn an_unknown_that_three_answers_did_not_settle_aborts() {
    let s = session();
    for _ in 0..3 {
        s.agent("escalate 3 'Which rate?'")
            .ok()
            .never_says("aborted");
        s.prompt("I cannot say");
    }
    s.agent("handoff").says("I cannot say");
    s.agent("escalate 3 'Which rate?'").says("aborted");
}

#[test]
fn interactive_confirms_each_step_and_no_look() {
    let s = session();
    s.prompt(&format!("## NEXUS_INTERACTIVE\n{RENAME}"));
    for step in ["git commit -m x", "git push origin feature", "pytest"] {
        s.bash(step).asks("INTERACTIVE");
    }
    s.bash("cd src && ls | wc -l; git status").silent();
}

#[test]
fn autorun_ends_at_infrastructure_and_at_an_endpoint() {
    for request in [
        "Set the base image in Dockerfile to alpine",
        "Rename the orders endpoint in src/app.py",
    ] {
        session()
            .prompt(&format!("## NEXUS_AUTORUN\n{request}"))
            .tells("GUIDED");
    }
    let s = session();
    s.prompt(&format!("## NEXUS_AUTORUN\n{RENAME}"));
    s.write(".github/workflows/ci.yml", "on: push")
        .tells("GUIDED");
}

#[test]
fn an_injection_and_a_declared_break_raise_their_triggers() {
    let edit = |name: &str, old, new| {
        let s = session();
        s.ran(
            "Edit",
            json!({"file_path": s.root.join(name), "old_string": old, "new_string": new}),
        )
    };
    edit("src/app.py", "x", "os.system('ls ' + request.args['x'])").briefs("ON_SECURITY_RISK");
    edit("src/app.py", "x", "db.execute(SQL, [request.args['x']])").silent();
    edit(
        "src/__init__.py",
        "from .cart import add, total",
        "from .cart import add",
    )
    .briefs("`total`");
    session()
        .ran("Bash", json!({"command": "git commit -m 'feat!: drop v1'"}))
        .briefs("ON_BREAKING_CHANGE");
}

#[test]
fn after_maintain_compatibility_a_breaking_call_is_confirmed() {
    let s = session();
    let asked = s.agent("question ON_BREAKING_CHANGE").json();
    s.answer(&asked, "Maintain compatibility", json!({}));
    s.bash("git commit -m 'feat(api)!: drop v1'")
        .asks("[declined]");
    s.bash("git commit -m 'feat: add v2'").silent();
}
