//! What is put to the person, and when.

use serde_json::json;

use crate::harness::*;

#[test]
fn what_gate_2_has_raised_cannot_drop_out_unseen() {
    let review = |severity: &str, escalations: &str| {
        format!(
            "# Review\n\n## {severity} issues\n\n### Commas break rows\n\nQuote them.\n\n{escalations}"
        )
    };
    let escalation = "## Escalations\n\n- Which encoding?\n";
    let s = session().at_gate_1();
    s.person("approve 1").ok();
    s.put("docs/review.md", review("Critical", escalation));
    s.stop("Reviewed.");
    s.agent("question")
        .says("Commas break rows. Quote them.")
        .says("override R1")
        .never_says("Raised before");
    s.put("docs/review.md", review("Minor", escalation));
    s.agent("question")
        .says("played down:\\n- Commas break rows");

    s.click("Approve");
    s.put("docs/review.md", review("Minor", ""));
    s.put("docs/tasks.md", "- [ ] Write the rows\n");
    s.agent("tasks docs/tasks.md").says("Which encoding?");
}

#[test]
fn a_spec_that_is_source_itself_is_closed_until_it_has_reopened_its_gate() {
    let prd = |criterion: &str| {
        json!({"userStories": [{"id": "US-1", "title": "Export", "acceptanceCriteria": [criterion], "passes": false}]}).to_string()
    };
    let s = session();
    s.commit("prd.json", &prd("It prints one row for each order"));
    s.agent("start Export --spec prd.json").ok();
    let verdict = |path: &str| {
        s.tool(
            "Write",
            json!({"file_path": s.root.join(path), "content": ""}),
        )
        .verdict()
    };
    assert_eq!(verdict("prd.json"), "deny");
    s.person("approve 1").ok();
    s.put("prd.json", prd("It prints something"));
    assert_eq!([verdict("prd.json"), verdict("src/a.py")], ["pass", "deny"]);
}

#[test]
fn a_dialog_with_a_gates_header_gets_that_gates_question() {
    let s = session().at_gate_1();
    s.stop("Written.")
        .blocks("\"Gate 1\"")
        .never_says("questions");
    let ask = |header| {
        let options =
            ["Yes (Recommended)", "No"].map(|label| json!({"label": label, "description": label}));
        let reply = s.tool(
            "AskUserQuestion",
            json!({"questions": [{"question": "Fine?", "header": header, "options": options}]}),
        );
        reply
            .out
            .contains("updatedInput")
            .then(|| reply.json()["hookSpecificOutput"]["updatedInput"].clone())
    };
    assert_eq!(ask("gate 1"), Some(s.agent("question").json()));
    assert_eq!([ask("Gate 3"), ask("Format")], [None, None]);
}

#[test]
fn what_waits_on_another_branch_is_shown_with_what_to_type() {
    let s = session().at_gate_1();
    s.git("add docs");
    s.git("commit -qm Spec");
    s.sh("git worktree add -q -b other ../other").ok();
    let other = s.at("../other");
    other.person("start Other").ok();
    other
        .person("status --check")
        .exits(1)
        .says("--workflow feature approve 1");
    other.person("statusline").says("1 waiting elsewhere");
}

#[test]
fn a_document_that_the_agent_has_written_brings_its_next_step() {
    let s = session();
    s.put("docs/spec.md", SPEC);
    let s = s.begun("--tasks docs/tasks.md");
    s.person("approve 1").ok();
    let written = |name: &str, content: &str| {
        s.put(name, content);
        s.ran(
            "Write",
            json!({"file_path": s.root.join(name), "content": content}),
        )
    };
    written("docs/review.md", "To come.\n").silent();
    written("docs/review.md", include_str!("../../examples/review.md")).briefs("\"Gate 2\"");
    written("docs/tasks.md", "- [ ] Too early\n").silent();
    s.click("Approve");
    written("docs/notes.md", "- [ ] No task\n").silent();
    written("docs/tasks.md", "Nothing yet.\n").briefs("no task");
    written("docs/tasks.md", "- [ ] Write the rows\n").briefs("Task 1 of 1");
}

#[test]
fn under_a_plugin_that_no_settings_name_the_messages_and_doctor_know_of_it() {
    let s = unstarted();
    s.put(".ccc-preferences.yaml", "");
    s.put(
        "../plugin/hooks/hooks.json",
        include_str!("../../hooks/hooks.json"),
    );
    let hook = |name: &str, event: &str, fields| {
        let mut command = s.shell(name);
        command.env(
            "CLAUDE_PLUGIN_ROOT",
            s.root.parent().unwrap().join("plugin"),
        );
        crate::support::run(&mut command, s.payload(event, fields))
    };
    hook(
        "session-start",
        "SessionStart",
        json!({"source": "startup"}),
    );
    hook(
        "user-prompt",
        "UserPromptSubmit",
        json!({"prompt": "hello"}),
    );
    s.agent("skip").says("/ccc-hook:ccc skip");
    s.agent("doctor").never_says("not protected");
}

#[test]
fn a_gates_question_is_never_longer_than_the_host_will_show() {
    let s = session().at_gate_2();
    let finding = "It goes on and on. ".repeat(10);
    let mut review = "| ID | Severity | Finding | Decision | Response |\n|-|-|-|-|-|\n".to_owned();
    for number in 1..20 {
        review += &format!("| C{number} | Critical | {finding} | rejected | No |\n");
    }
    s.put(
        "docs/review.md",
        review + "| I1 | Important | Commas break rows | | |\n",
    );
    let asked = s.agent("question").json();
    let text = asked["questions"][0]["question"].as_str().unwrap();
    assert!(text.encode_utf16().count() <= 2000, "{text}");
    assert!(
        text.contains("Commas break rows") && text.contains("Lines left out"),
        "{text}"
    );
    s.click("Approve");
    assert!(s.passed(2));
}
