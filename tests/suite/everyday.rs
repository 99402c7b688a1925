//! Work without a workflow, plans, the dialogs and the inbox.

use serde_json::json;

use crate::harness::*;

const TEST: &str = "def test_total():\n    assert total == 1\n";
const PLAN: &str = "# CSV export\n\n## Steps\n\n1. Write the rows\n2. Add the command\n\n## Verification\n\n- An order gives one row\n";

/// Its check counts its runs, and fails while the source says so.
fn checked() -> Session {
    let s = session();
    s.commit("tests/test_app.py", TEST);
    s.person("config set 'verify.commands=echo >> ~/runs; ! grep -r broken src'")
        .ok();
    s
}

fn runs(s: &Session) -> usize {
    std::fs::read_to_string(s.home.join("runs"))
        .unwrap_or_default()
        .len()
}

fn edit(s: &Session, path: &str, content: &str) {
    s.tool(
        "Write",
        json!({"file_path": s.root.join(path), "content": content}),
    );
    s.put(path, content);
}

#[test]
fn a_new_failure_sends_the_agent_back_once_and_is_told_once() {
    let s = checked();
    edit(&s, "src/a.py", "broken\n");
    s.stop("All tests pass.").blocks("src/a.py:broken");
    s.stop_again("They do.").tells("fails");
    assert_eq!(runs(&s), 1);
    edit(&s, "src/b.py", "x = 1\n");
    s.stop("Done.").silent();
    let later = s.other("B");
    edit(&later, "src/b.py", "x = 2\n");
    later.stop("Done.").tells("fails");

    edit(&s, "src/a.py", "x = 1\n");
    s.stop("Mended.").silent();
    edit(&s, "src/a.py", "broken\n");
    s.stop("Done.").blocks("fails");
}

#[test]
fn nothing_runs_for_talk_prose_a_question_or_the_same_content() {
    let s = checked();
    edit(&s, "NOTES.md", "broken\n");
    s.stop("Done.").silent();
    edit(&s, "src/a.py", "x = 1\n");
    s.stop("Shall I go on?").silent();
    assert_eq!(runs(&s), 0);
    s.stop("Done.").silent();
    s.git("add src");
    s.git("commit -qm A");
    edit(&s, "src/a.py", "x = 1\n");
    s.stop("Done.").silent();
    assert_eq!(runs(&s), 1);

    s.person("config set verify.at_stop=false").ok();
    edit(&s, "src/a.py", "broken\n");
    s.stop("Done.").silent();
}

#[test]
fn only_a_test_that_the_agent_has_weakened_is_raised_though_it_is_committed() {
    let s = checked();
    s.commit("tests/test_mine.py", &TEST.replace("total", "mine"));
    s.remove("tests/test_mine.py");
    edit(
        &s,
        "tests/test_app.py",
        &format!("@pytest.mark.skip\n{TEST}"),
    );
    s.git("commit -qm Skip tests/test_app.py");
    s.stop("Done.")
        .blocks("tests/test_app.py")
        .never_says("test_mine");
}

#[test]
fn a_faulty_push_to_the_default_branch_is_confirmed() {
    let s = checked();
    s.sh("git init -q --bare ../origin && git remote add origin ../origin && git push -q origin HEAD:main").ok();
    let verdict = |command| s.bash(command).verdict();
    edit(&s, "src/a.py", "broken\n");
    s.stop("Done.");
    s.stop_again("Done.");
    assert_eq!(verdict("git push origin HEAD:main"), "pass");
    assert_eq!(
        verdict("git add src && git commit -m A && git push origin HEAD:main"),
        "ask"
    );
    s.commit("src/a.py", "broken\n");
    assert_eq!(verdict("git push origin HEAD:feature"), "pass");
    assert_eq!(verdict("git push origin HEAD:main"), "ask");
    s.commit("src/a.py", "x = 1\n");
    assert_eq!(verdict("git push origin HEAD:main"), "pass");
    edit(&s, "src/a.py", "broken again\n");
    s.git("commit -qam Again");
    assert_eq!(verdict("git push origin HEAD:main"), "ask");
    edit(&s, "src/a.py", "x = 1\n");
    s.git("commit -qam Mended");
    assert_eq!(verdict("git push origin HEAD:main"), "pass");
    let runs_at_push = runs(&s);
    s.stop("Done.").silent();
    assert_eq!(runs(&s), runs_at_push);
    assert_eq!(verdict("git push origin HEAD:main"), "pass");
    s.commit("tests/test_app.py", "");
    assert_eq!(verdict("git push origin HEAD:main"), "ask");
}

#[test]
fn a_report_without_a_workflow_has_what_is_not_committed_and_leaves_the_index_alone() {
    let s = checked();
    s.put(".env", "KEY=1\n");
    edit(&s, "src/a.py", "broken\n");
    s.stop("Done.");
    let report = s.person("report --format json").ok().json();
    let files = report["change"]["files"].as_array().unwrap();
    assert!(
        files.contains(&json!("src/a.py")) && !files.contains(&json!(".env")),
        "{report}"
    );
    assert_eq!(report["checks"][0]["passed"], false);
    s.sh("git diff --cached --quiet").ok();
}

fn accept_plan(s: &Session, mode: &str) -> Reply {
    let path = s.home.join("plan.md");
    std::fs::write(&path, PLAN).unwrap();
    let mut event = json!({"tool_name": "ExitPlanMode", "tool_input": {}, "permission_mode": mode});
    s.hook("pre-tool", "PreToolUse", event.clone());
    event["tool_response"] = json!({"plan": PLAN, "filePath": path});
    s.hook("post-tool", "PostToolUse", event)
}

#[test]
fn an_accepted_plan_is_offered_once_and_becomes_the_spec_and_the_tasks() {
    let s = session();
    accept_plan(&s, "plan").tells("`/ccc start`");
    accept_plan(&s, "plan").silent();
    s.slash("start").says("Task 1 of 2");
    assert_eq!(s.read("docs/csv-export/spec.md"), PLAN);
    let gates = &s.person("report --format json").json()["gates"];
    assert_eq!(
        [&gates[0]["channel"], &gates[1]["status"]],
        ["click", "waived"]
    );
}

#[test]
fn a_plan_that_nobody_accepted_as_it_is_counts_for_nothing() {
    let s = session();
    accept_plan(&s, "bypassPermissions").silent();
    accept_plan(&s.unattended(), "plan").silent();
    s.agent("start").exits(2);
    accept_plan(&s, "plan");
    std::fs::write(s.home.join("plan.md"), format!("{PLAN}- And more\n")).unwrap();
    s.agent("start").refuses("has changed");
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
fn a_test_that_is_edited_to_fit_after_the_agent_was_sent_back_is_told() {
    let s = session();
    let test = |total| {
        format!(
            "import unittest, app\nclass T(unittest.TestCase):\n    def test_total(self):\n        self.assertEqual(app.total, {total})\n"
        )
    };
    s.commit("app.py", "total = 1\n");
    s.commit("test_app.py", &test(1));
    s.person("config set 'verify.commands=python3 -B -m unittest'")
        .ok();
    edit(&s, "app.py", "total = 22\n");
    s.stop("Done.").blocks("test_total");
    edit(&s, "test_app.py", &test(22));
    s.stop_again("Done.").tells("the tests alone");
}

#[test]
fn an_edit_of_the_same_size_right_after_a_run_is_not_hidden_by_pythons_cache() {
    let s = session();
    s.commit(".gitignore", "__pycache__\n.ccc-*\n");
    s.commit(
        "test_app.py",
        "import unittest, app\nclass T(unittest.TestCase):\n    def test_total(self):\n        self.assertLess(app.total, 5)\n",
    );
    s.person("config set 'verify.commands=python3 -m unittest'")
        .ok();
    for total in 1..4 {
        edit(&s, "app.py", &format!("total = {total}\n"));
        s.stop("Done.").silent();
        edit(&s, "app.py", "total = 9\n");
        s.stop("Done.").blocks("test_total");
        s.stop_again("Done.");
    }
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
