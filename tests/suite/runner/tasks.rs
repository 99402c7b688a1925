//! How a run works through the tasks.

use super::rig::*;
use crate::harness::*;

#[test]
fn each_task_gets_a_client_and_a_commit_and_the_run_ends_with_the_report() {
    let rig = steps(3);
    rig.set("verify.commands=test -f src/step1.py || test ! -e src/step2.py");
    let reply = rig.run("-- --model small").ok();
    reply
        .says("Beginning task 3 of 3 (Step 3)")
        .says("Tasks: 3 of 3 done")
        .says("$0.75")
        .says("`ccc-hook approve 3`");
    rig.assert_committed(1..=3);
    assert_eq!(rig.fields(["taskIndex", "awaitingGate"]), json!([3, 3]));

    let mut starts = rig.lines_at_home("starts");
    assert!(
        starts
            .iter()
            .all(|start| start.ends_with("--model small") && !start.contains("permission")),
        "{starts:?}"
    );
    starts.dedup();
    assert_eq!(starts.len(), 3);
    rig.person("audit verify").ok();
}

#[test]
fn a_run_with_no_task_open_starts_no_client() {
    let rig = steps(1);
    rig.run("").ok();
    rig.run("").ok().says("No task is open");
    assert_eq!(rig.clients_started(), 1);
}

#[test]
fn a_failed_check_is_retried_in_the_same_client() {
    let rig = steps(1);
    rig.set("verify.commands=! grep -r broken src");
    rig.script(&["echo broken > src/step1.py; say TASK_COMPLETE"]);
    rig.run("").ok().says("2 attempts");
    assert!(rig.lines_at_home("prompts")[1].contains("src/step1.py:broken"));
    assert_eq!(rig.clients_started(), 1);
    rig.assert_committed([1]);
}

#[test]
fn checks_that_fail_before_the_first_task_are_reported_to_person_and_agent() {
    let rig = unlisted();
    rig.set("verify.commands=test -f src/step1.py");
    rig.person("start Steps --quick").ok();
    rig.put("docs/steps/tasks.md", "- [ ] Step 1\n- [ ] Step 2\n");
    rig.run("")
        .ok()
        .says("`test -f src/step1.py` fails before any task");
    let prompts = rig.lines_at_home("prompts");
    assert_eq!(prompts.len(), 2);
    assert!(prompts[0].contains("The checks failed"));
    assert!(!prompts[1].contains("The checks failed"));
}

#[test]
fn a_client_of_its_own_lists_the_tasks_if_nobody_has() {
    let rig = unlisted();
    rig.person("start Steps --quick").ok();
    rig.script(&[
        "mkdir -p docs/steps; printf -- '- [ ] Step %s\\n' 1 2 > docs/steps/tasks.md; \
         ccc-hook tasks docs/steps/tasks.md; say Listed.",
    ]);
    rig.run("").ok().says("Beginning the list of tasks");
    assert_eq!(rig.clients_started(), 3);
    assert_eq!(rig.commits().len(), 2);
}

#[test]
fn a_new_run_does_not_reset_the_attempts() {
    let rig = steps(2);
    rig.script(&["finish", "insist Thinking."]);
    rig.run("")
        .refuses("task 2 of 2 (Step 2) failed 5 attempts")
        .says("`ccc-hook resume`");
    rig.run("").refuses("failed 5 attempts");
    assert_eq!(rig.clients_started(), 2);

    rig.person("resume").ok();
    rig.run("").ok();
    rig.assert_committed(1..=2);
}

#[test]
fn a_blocked_task_ends_the_run_and_the_next_run_tries_it_again() {
    let rig = steps(2);
    rig.script(&["finish", "say 'TASK_BLOCKED: no key'"]);
    rig.run("")
        .refuses("the agent is blocked: no key. `ccc-hook run` goes on");
    rig.person("status --check").refuses("no key");
    rig.run("").ok();
    rig.assert_committed(1..=2);
}

#[test]
fn a_tool_that_the_client_may_not_use_is_named() {
    let rig = steps(1);
    let refused = r#"'"permission_denials": [{"tool_name": "Write"}]'"#;
    rig.script(&[
        &format!("say 'TASK_BLOCKED: I may not' {refused}"),
        &format!("say TASK_COMPLETE {refused}"),
    ]);
    rig.run("").refuses("not permitted to use Write");
    rig.run("")
        .refuses("changed nothing. The client was not permitted to use Write");
}

#[test]
fn a_prompt_in_a_runners_client_does_not_count_as_the_persons() {
    let rig = steps(1);
    let prompts = ["add user accounts", "skip interview", "stop"]
        .map(|words| format!(r#"hook user-prompt UserPromptSubmit '"prompt": "{words}"'; "#));
    rig.script(&[&(prompts.concat() + "finish")]);
    rig.run("").ok();
    assert_eq!(rig.logged("interview_due"), 0);
    assert_eq!(rig.logged("loop_paused"), 0);
    assert_eq!(rig.bypasses(), ["gate_waived"; 2]);
}

#[test]
fn a_high_risk_call_is_denied_and_a_person_can_allow_it_for_the_next_run() {
    let rig = steps(1);
    let call = r#""tool_name": "Bash", "tool_input": {"command": "npm publish"}"#;
    let publish = format!("hook pre-tool PreToolUse '{call}'");
    rig.script(&[
        &format!("{publish}; say 'TASK_BLOCKED: denied'"),
        &format!("{publish}; finish"),
    ]);
    rig.run("").exits(1);
    let status = rig.person("status").ok().says("npm publish");
    let code = status.allow_code();
    rig.person(&format!("allow {code}")).ok();
    rig.run("").ok();
    assert_eq!(rig.logged("denied"), 1);
    assert_eq!(rig.logged("grant_used"), 1);
}

#[test]
fn a_run_from_a_subfolder_works_in_the_projects_folder() {
    let rig = steps(1);
    rig.begin_after("cd src", "").end().ok();
    rig.assert_committed([1]);
}

#[test]
fn tasks_that_are_added_at_gate_3_are_run_too() {
    let rig = steps(1);
    rig.run("").ok();
    rig.put("docs/tasks.md", "- [ ] Step 1\n- [ ] Step 2\n");
    rig.person("tasks docs/tasks.md").ok();
    rig.put("notes.txt", "mine\n");
    rig.run("").ok();
    rig.assert_committed(1..=2);
}

#[test]
fn a_spec_that_changes_ends_the_run_at_no_cost() {
    let rig = unlisted();
    rig.put("docs/spec.md", SPEC);
    rig.set("gates.review_acceptance=false");
    rig.person("start Steps --spec docs/spec.md").ok();
    rig.run("").refuses("`ccc-hook approve 1`");
    rig.person("approve 1").ok();
    rig.person("tasks --count 2").ok();
    rig.script(&["echo '- And more' >> docs/spec.md; say Amended."]);
    rig.run("").refuses("`ccc-hook approve 1`");
    assert_eq!(rig.clients_started(), 1);
    assert_eq!(rig.logged("attempt_failed"), 0);
}

#[test]
fn autonomy_passes_from_client_to_client() {
    let rig = unlisted();
    rig.person("start Steps").ok();
    rig.put("docs/steps/tasks.md", "- [ ] Step 1\n- [ ] Step 2\n");
    rig.person("autonomy on").ok();
    rig.script(&["finish", "ccc-hook status --json > ~/status; finish"]);
    rig.run("").ok();
    rig.assert_committed(1..=2);
    let status: Value = serde_json::from_str(&rig.lines_at_home("status").concat()).unwrap();
    assert_eq!(status["autonomy"], true);
    assert_eq!(status["gatesPassed"], json!([1, 2]));
}

#[test]
fn a_client_that_waits_for_its_background_work_is_kept() {
    let rig = steps(1);
    let tasks = json!([{"type": "shell", "status": "running"}]);
    let waiting =
        format!(r#""last_assistant_message": "TASK_WAITING", "background_tasks": {tasks}"#);
    rig.script(&[&format!(
        r#"hook stop Stop '{waiting}' >/dev/null; result '"result": "TASK_WAITING"'; sleep 1; finish"#
    )]);
    rig.run("").ok();
    assert_eq!(rig.clients_started(), 1);
    assert_eq!(rig.logged("attempt_failed"), 0);
}

#[test]
fn pause_ends_the_client_and_the_run() {
    let rig = steps(2);
    rig.script(&["finish", "work; linger"]);
    let running = rig.begin_and_linger("");
    rig.person("pause").ok();
    running.end().refuses("The run is paused");
    rig.run("").ok();
    rig.assert_committed(1..=2);
    assert_eq!(rig.logged("attempt_failed"), 0);
}

#[test]
fn defer_ends_the_client_and_the_run_goes_on() {
    let rig = steps(2);
    rig.script(&["work; linger"]);
    let running = rig.begin_and_linger("");
    rig.person("defer --reason 'not tonight'").ok();
    running
        .end()
        .exits(1)
        .says("Unfinished work is kept in")
        .says("not tonight");
    rig.assert_committed([2]);
}

#[test]
fn cancel_ends_the_client_and_the_run() {
    let rig = steps(2);
    rig.script(&["finish", "linger"]);
    let running = rig.begin_and_linger("");
    rig.person("cancel").ok();
    running.end().refuses("The workflow has ended");
    rig.assert_committed([1]);
}

#[test]
fn the_person_is_notified_once_when_a_run_ends_and_not_of_passing_faults() {
    let rig = steps(2);
    rig.set("notify.command=cat >> ~/calls");
    rig.set("execution.max_task_iterations=1");
    rig.script(&["fail 429 Limited", "finish", "exit 3"]);
    rig.run("").exits(1);
    rig.person("resume").ok();
    rig.run("").ok();
    let calls = rig.lines_at_home("calls");
    assert!(calls.len() == 2, "{calls:?}");
    assert!(calls[0].contains("halted"), "{calls:?}");
    assert!(calls[1].contains("No task is open"), "{calls:?}");
}
