//! Interaction modes, the question format, triggers and escalation.

use super::*;

#[test]
fn a_prompt_sets_the_mode() {
    story("interaction-modes", |s| {
        s.start();
        let change = json!({"file_path": "src/app.py", "content": "x"});
        for mode in ["INTERACTIVE", "KICKOFF", "GUIDED"] {
            s.prompt(&format!("## NEXUS_{mode}\n{RENAME}"));
            s.tool("Write", change.clone());
            s.ran("Write", change.clone());
            s.edit();
        }
        s.prompt(&format!("## NEXUS_AUTORUN\n{RENAME}"));
        for name in ["a.py", "b.py", "c.py", "d.py"] {
            s.write(name, "x");
        }
        s.prompt("## NEXUS_AUTORUN\nadd user accounts");
    });
}

#[test]
fn a_malformed_question_is_sent_back() {
    story("question-format", |s| {
        s.start();
        let option =
            |label: &str, description: &str| json!({"label": label, "description": description});
        let question = s.either("Which?", "どれですか？");
        let effect = s.either("It works", "動きます");
        let sound = json!({
            "question": question,
            "header": "Sign-in",
            "options": [option("A", effect), option("B", effect)],
        });
        for fault in [
            json!({"question": "Pick one.", "header": "Authentication"}),
            json!({"options": [option("Other", "")]}),
            json!({"options": [
                option("one two three four five six", effect),
                option("B (Recommended)", effect),
            ]}),
        ] {
            let asked = json!({"questions": [merged(sound.clone(), fault)]});
            s.tool("AskUserQuestion", asked.clone());
            s.tool("AskUserQuestion", asked);
        }
        s.tool("AskUserQuestion", json!({"questions": [sound]}));
        s.tool("AskUserQuestion", json!({"questions": []}));
    });
}

#[test]
fn triggers_are_raised_and_handed_off() {
    story("triggers", |s| {
        s.start();
        s.agent("handoff");
        let edit = |path: &str, old: &str, new: &str| {
            s.ran(
                "Edit",
                json!({"file_path": path, "old_string": old, "new_string": new}),
            )
        };
        edit("src/api.py", "get(url)", "get(url, verify=False)");
        s.agent("question ON_SECURITY_RISK");
        edit("src/lib.rs", "pub fn total() {}", "");
        s.agent("question ON_BREAKING_CHANGE");
        s.bash("psql -h db.production.example.com -c 'select 1'");
        let production = s.agent("question BEFORE_PRODUCTION_DATA").json();
        s.prompt("add a cache. should I use redis or memcached? not sure");
        s.agent("question ON_MULTIPLE_APPROACHES");
        s.agent("question ON_MULTIPLE_APPROACHES --option Redis");
        let shared = s.either("shared", "共有できます");
        let simple = s.either("simple", "手軽です");
        let options = format!("--option 'Redis: {shared}' --option 'In memory: {simple}'");
        let asked = s.agent(&format!("question ON_MULTIPLE_APPROACHES {options}"));
        s.answer(&asked.json(), "In memory", json!({}));
        s.agent("handoff");

        s.heading("Nobody answers");
        for _ in 0..3 {
            s.answer(&production, "Stop", json!({"afkTimeoutMs": 1}));
        }
    });
}

#[test]
fn an_unknown_is_escalated() {
    story("escalation", |s| {
        quick_workflow(s, "", 2);
        s.agent("escalate 1 'UTF-8 output'");
        s.agent("escalate 2 'Which delimiter?'");
        s.agent("escalate 3 'Which tax rate?'");
        s.edit();
        s.stop("Waiting.");
        show_status(s);
        s.agent("handoff");
        s.prompt("19 percent");
        s.edit();
        s.agent("escalate 4 'The data is gone'");
        s.edit();
        show_status(s);
    });
}
