//! The way through the tasks.

use super::rig::*;
use crate::harness::*;

#[test]
fn each_task_gets_a_client_and_a_commit_and_the_run_ends_with_the_report() {
    let night = steps(3);
    night.set("verify.commands=test -f src/step1.py || test ! -e src/step2.py");
    let reply = night.run("-- --model small").ok();
    reply
        .says("Beginning task 3 of 3 (Step 3)")
        .says("Tasks: 3 of 3 done")
        .says("$0.75")
        .says("`ccc-hook approve 3`");
    night.has_committed(1..=3);
    assert_eq!(night.fields(["taskIndex", "awaitingGate"]), json!([3, 3]));

    let mut starts = night.lines_at_home("starts");
    assert!(
        starts
            .iter()
            .all(|start| start.ends_with("--model small") && !start.contains("permission")),
        "{starts:?}"
    );
    starts.dedup();
    assert_eq!(starts.len(), 3);
    night.person("audit verify").ok();
}

#[test]
fn a_run_with_no_task_open_starts_no_client() {
    let night = steps(1);
    night.run("").ok();
    night.run("").ok().says("No task is open");
    assert_eq!(night.lines_at_home("starts").len(), 1);
}

#[test]
fn a_failed_check_is_retried_in_the_same_client() {
    let night = steps(1);
    night.set("verify.commands=! grep -r broken src");
    night.script(&["echo broken > src/step1.py; stops TASK_COMPLETE || finish"]);
    night.run("").ok().says("2 attempts");
    assert!(
        night
            .lines_at_home("replies")
            .concat()
            .contains("src/step1.py:broken")
    );
    assert_eq!(night.lines_at_home("starts").len(), 1);
    night.has_committed([1]);
}

#[test]
fn checks_that_fail_before_the_first_task_are_told_to_both() {
    let night = unlisted();
    night.set("verify.commands=test -f src/step1.py");
    night.person("start Steps --quick").ok();
    night.put("docs/steps/tasks.md", "- [ ] Step 1\n- [ ] Step 2\n");
    night
        .run("")
        .ok()
        .says("`test -f src/step1.py` fails before any task");
    let were_warned = Vec::from_iter(
        night
            .lines_at_home("prompts")
            .iter()
            .map(|it| it.contains("The checks failed")),
    );
    assert_eq!(were_warned, [true, false]);
}

#[test]
fn a_client_of_its_own_lists_the_tasks_if_nobody_has() {
    let night = unlisted();
    night.person("start Steps --quick").ok();
    night.script(&[
        "mkdir -p docs/steps; printf -- '- [ ] Step %s\\n' 1 2 > docs/steps/tasks.md; \
         ccc-hook tasks docs/steps/tasks.md; say Listed.",
    ]);
    night.run("").ok().says("Listing the tasks");
    assert_eq!(
        (night.lines_at_home("starts").len(), night.commits().len()),
        (3, 2)
    );
}

#[test]
fn a_cap_is_never_refilled() {
    let night = steps(2);
    night.script(&["finish", "say Thinking."]);
    night
        .run("")
        .refuses("task 2 of 2 (Step 2) failed 5 attempts")
        .says("`ccc-hook resume`");
    night.run("").refuses("failed 5 attempts");
    assert_eq!(night.lines_at_home("starts").len(), 2);

    night.person("resume").ok();
    night.run("").ok();
    night.has_committed(1..=2);
}

#[test]
fn a_blocked_task_ends_the_run_and_the_next_run_tries_it_again() {
    let night = steps(2);
    night.script(&["finish", "say 'TASK_BLOCKED: no key'"]);
    night
        .run("")
        .refuses("the agent is blocked: no key. `ccc-hook run` goes on");
    night.person("status --check").refuses("no key");
    night.run("").ok();
    night.has_committed(1..=2);
}

#[test]
fn a_tool_that_the_client_may_not_use_is_named() {
    let night = steps(1);
    let refused = r#"result '"permission_denials": [{"tool_name": "Write"}]'"#;
    night.script(&[
        &format!("stops 'TASK_BLOCKED: I may not'; {refused}"),
        &format!("stops TASK_COMPLETE; {refused}"),
    ]);
    night.run("").refuses("not permitted to use Write");
    night
        .run("")
        .refuses("nothing left to commit. The client was not permitted to use Write");
}

#[test]
fn no_word_in_a_clients_prompt_is_the_persons() {
    let night = steps(1);
    let prompts = ["add user accounts", "skip interview", "stop"]
        .map(|words| format!(r#"hook user-prompt UserPromptSubmit '"prompt": "{words}"'; "#));
    night.script(&[&(prompts.concat() + "finish")]);
    night.run("").ok();
    assert_eq!(
        (night.logged("interview_due"), night.logged("loop_paused")),
        (0, 0)
    );
    assert_eq!(night.bypasses(), ["gate_waived"; 2]);
}

#[test]
fn a_high_risk_call_is_denied_and_a_person_can_allow_it_for_the_next_run() {
    let night = steps(1);
    let publish = r#"hook pre-tool PreToolUse '"tool_name": "Bash", "tool_input": {"command": "npm publish"}'"#;
    night.script(&[
        &format!("{publish}; say 'TASK_BLOCKED: denied'"),
        &format!("{publish}; finish"),
    ]);
    night.run("").exits(1);
    let status = night.person("status").ok().says("npm publish").out;
    let code = status
        .split("ccc-hook allow ")
        .nth(1)
        .unwrap()
        .split('`')
        .next()
        .unwrap();
    night.person(&format!("allow {code}")).ok();
    night.run("").ok();
    assert_eq!((night.logged("denied"), night.logged("grant_used")), (1, 1));
}

#[test]
fn a_run_from_a_subfolder_works_in_the_projects_folder() {
    let night = steps(1);
    night.begin_after("cd src", "").end().ok();
    night.has_committed([1]);
}

#[test]
fn tasks_that_are_added_at_gate_3_are_run_too() {
    let night = steps(1);
    night.run("").ok();
    night.put("docs/tasks.md", "- [ ] Step 1\n- [ ] Step 2\n");
    night.person("tasks docs/tasks.md").ok();
    night.put("notes.txt", "mine\n");
    night.run("").ok();
    night.has_committed(1..=2);
}

#[test]
fn a_spec_that_changes_ends_the_run_at_no_cost() {
    let night = unlisted();
    night.put("docs/spec.md", SPEC);
    night.set("gates.review_acceptance=false");
    night.person("start Steps --spec docs/spec.md").ok();
    night.run("").refuses("`ccc-hook approve 1`");
    night.person("approve 1").ok();
    night.person("tasks --count 2").ok();
    night.script(&["echo '- And more' >> docs/spec.md; say Amended."]);
    night.run("").refuses("`ccc-hook approve 1`");
    assert_eq!(
        (
            night.lines_at_home("starts").len(),
            night.logged("attempt_failed")
        ),
        (1, 0)
    );
}

#[test]
fn autonomy_passes_from_client_to_client() {
    let night = unlisted();
    night.person("start Steps").ok();
    night.put("docs/steps/tasks.md", "- [ ] Step 1\n- [ ] Step 2\n");
    night.person("autonomy on").ok();
    night.script(&["finish", "ccc-hook status --json > ~/status; finish"]);
    night.run("").ok();
    night.has_committed(1..=2);
    let status: Value = serde_json::from_str(&night.lines_at_home("status").concat()).unwrap();
    assert_eq!(
        (&status["autonomy"], &status["gatesPassed"]),
        (&json!(true), &json!([1, 2]))
    );
}

#[test]
fn a_client_that_waits_for_its_background_work_is_kept() {
    let night = steps(1);
    let waiting = r#""last_assistant_message": "TASK_WAITING", "background_tasks": [{"type": "shell", "status": "running"}]"#;
    night.script(&[&format!(
        r#"hook stop Stop '{waiting}' >/dev/null; result '"is_error": false'; sleep 1; finish"#
    )]);
    night.run("").ok();
    assert_eq!(
        (
            night.lines_at_home("starts").len(),
            night.logged("attempt_failed")
        ),
        (1, 0)
    );
}

#[test]
fn pause_ends_the_client_and_the_run() {
    let night = steps(2);
    night.script(&["finish", "work; linger"]);
    let running = night.begin_and_linger("");
    night.person("pause").ok();
    running.end().refuses("The run is paused");
    night.run("").ok();
    night.has_committed(1..=2);
    assert_eq!(night.logged("attempt_failed"), 0);
}

#[test]
fn defer_ends_the_client_and_the_run_goes_on() {
    let night = steps(2);
    night.script(&["work; linger"]);
    let running = night.begin_and_linger("");
    night.person("defer --reason 'not tonight'").ok();
    running.end().exits(1).says("stashed").says("not tonight");
    night.has_committed([2]);
}

#[test]
fn cancel_ends_the_client_and_the_run() {
    let night = steps(2);
    night.script(&["finish", "linger"]);
    let running = night.begin_and_linger("");
    night.person("cancel").ok();
    running.end().refuses("The workflow has ended");
    night.has_committed([1]);
}

#[test]
fn the_person_is_called_once_when_a_run_ends_and_not_for_what_it_gets_over() {
    let night = steps(2);
    night.set("notify.command=cat >> ~/calls");
    night.set("execution.max_task_iterations=1");
    night.script(&["fail 429 Limited", "finish", "exit 3"]);
    night.run("").exits(1);
    night.person("resume").ok();
    night.run("").ok();
    let calls = night.lines_at_home("calls");
    assert!(
        calls.len() == 2 && calls[0].contains("halted") && calls[1].contains("No task is open"),
        "{calls:?}"
    );
}
