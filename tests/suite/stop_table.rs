//! Every row of the Stop table, in its order, and the rules under it.

use std::fs::File;
use std::time::{Duration, SystemTime};

use crate::harness::*;

const POSITION: [&str; 3] = ["taskIndex", "taskIteration", "globalIteration"];

#[test]
fn a_due_interview_blocks_once_unless_the_agent_asked_or_nobody_is_there() {
    let s = session();
    s.prompt("add user accounts");
    s.edit();
    s.stop("I added them.").blocks("interview start");
    s.stop_again("Still done.").silent();
    s.stop("Who signs in?").silent();
    s.unattended().stop("I added them.").silent();
    s.stop("I added them.").blocks("interview start");
}

#[test]
fn without_a_workflow_or_in_another_session_it_is_silent() {
    session().stop("TASK_COMPLETE").silent();
    let s = session().executing(TASKS);
    s.other("B").stop("Done.").silent();
    s.other("B").stop("TASK_COMPLETE").tells("did not count");
    assert_eq!(s.fields(POSITION), json!([0, 1, 0]));
}

#[test]
fn task_blocked_pauses_the_loop_and_shows_the_reason_once() {
    let s = session().executing(TASKS);
    s.stop("TASK_BLOCKED: the API key is missing")
        .tells("API key");
    s.stop("Waiting.").silent();
    s.stop("TASK_COMPLETE").tells("did not count");
    s.start().tells("API key");
    s.agent("resume").refuses("people only");
    s.slash("resume").briefs("Add the command");
    s.stop("TASK_COMPLETE").blocks("Quote commas");
}

#[test]
fn missing_evidence_blocks_once_a_turn_and_not_after_a_question() {
    let s = session().begun("");
    s.stop("Done.").blocks("docs/spec.md does not exist");
    s.stop_again("Done.").tells("not ready");
    s.put("docs/spec.md", "# Export\n");
    s.prompt("go on");
    s.stop_again("Done.").blocks("Acceptance criteria");
    s.stop("CSV or JSON?").silent();
}

#[test]
fn a_gate_is_put_to_the_person_once_for_each_version() {
    let s = session().at_gate_1();
    s.unattended()
        .stop("Written.")
        .tells("`ccc-hook approve 1`");
    s.stop("Written.").blocks("AskUserQuestion");
    s.stop_again("Over to you.").tells("`/ccc approve 1`");
    s.stop("Anything else.").tells("Gate 1");
    s.put("docs/spec.md", format!("{SPEC}- and one more\n"));
    s.stop("Revised.").blocks("AskUserQuestion");
    assert_eq!(s.state()["awaitingGate"], 1);
}

#[test]
fn tasks_are_asked_for_once_the_gates_are_passed() {
    let s = session().begun("--quick");
    s.stop("Ready.")
        .blocks("ccc-hook tasks")
        .says("Gate 2 (review) was waived");
    s.stop_again("Ready.").silent();
}

#[test]
fn a_phase_with_nothing_to_drive_is_silent() {
    let s = session().at_gate_3();
    s.person("approve 3").ok();
    s.stop("Merging is next.").silent();
}

#[test]
fn pair_and_swarm_never_block_for_a_task_but_do_advance() {
    for mode in ["pair", "swarm"] {
        let s = session()
            .trusted("verify: {commands: [test -e green]}")
            .begun(&format!("--quick --mode {mode}"));
        s.agent("tasks --count 2").ok();
        assert!(!s.stop("Thinking.").is_block());
        s.stop("TASK_COMPLETE").tells("not done");
        s.put("green", "");
        s.stop("TASK_COMPLETE").tells("Finished task 1");
        assert_eq!(s.fields(POSITION), json!([1, 1, 1]));
    }
}

#[test]
fn a_running_subagent_is_waited_for_and_a_shell_is_not() {
    let s = session().executing(TASKS);
    let running = |kind| json!({"background_tasks": [{"type": kind, "status": "running"}]});
    s.stop_with("Waiting.", running("subagent"))
        .tells("background");
    s.stop_with("Waiting.", running("shell"))
        .blocks("TASK_WAITING");
    assert!(!s.stop_with("TASK_WAITING", running("shell")).is_block());
    assert_eq!(s.state()["taskIteration"], 1);
    s.stop_with("Waiting.", running("shell"))
        .blocks("Attempt 2 of 5");
}

#[test]
fn replans_are_counted_and_reset_no_cap() {
    let s = session().executing(TASKS);
    s.stop("TASK_COMPLETE");
    s.stop("Hmm.");
    for count in 1..=2 {
        s.stop("REPLAN needed.").blocks("Replan");
        assert_eq!(s.fields(["phase", "replanCount"]), json!(["replan", count]));
        s.stop("Thinking.").blocks("ccc-hook tasks");
        s.put(
            "docs/tasks.md",
            "- [ ] Stream rows\n- [ ] Add the command\n",
        );
        s.agent("tasks docs/tasks.md")
            .ok()
            .says("Task 2 of 3")
            .says("Stream rows");
    }
    assert_eq!(s.fields(POSITION), json!([1, 2, 4]));
    s.stop("REPLAN").tells("halted");
}

#[test]
fn replan_is_ignored_when_it_is_disabled() {
    session()
        .trusted("replan: {enabled: no}")
        .executing(TASKS)
        .stop("REPLAN")
        .blocks("without a signal")
        .never_says("REPLAN");
}

#[test]
#[cfg_attr(windows, ignore = "its check is written for sh")]
fn completion_is_verified_and_a_failure_is_an_attempt() {
    let s = session()
        .trusted("verify:\n  commands: ['true', 'seq 5000; cat green']")
        .executing(TASKS);
    s.stop("TASK_COMPLETE")
        .blocks("5000\ncat: green")
        .never_says("\\n17\\n");
    assert_eq!(s.fields(POSITION), json!([0, 2, 1]));
    s.put("green", "");
    s.stop_again("TASK_COMPLETE").blocks("Quote commas");
    s.stop_again("TASK_COMPLETE").blocks("Document it");
    s.stop_again("TASK_COMPLETE").blocks("Gate 3");
    assert_eq!(
        s.fields(["phase", "awaitingGate", "taskIndex", "globalIteration"]),
        json!(["verification", 3, 3, 4])
    );
}

#[test]
#[cfg_attr(windows, ignore = "wine's cmd goes on after && even on a failure")]
fn a_check_of_several_lines_fails_on_any_of_them() {
    let s = session()
        .trusted("verify:\n  commands: |\n    false\n    true\n")
        .executing(TASKS);
    s.stop("TASK_COMPLETE").blocks("not done");
}

#[test]
#[cfg_attr(windows, ignore = "its check is written for sh")]
fn checks_run_without_the_lock_and_are_ended_at_their_timeout() {
    let s = session()
        .trusted("verify:\n  commands: [ccc-hook assume free, sleep 60]\n  timeout_seconds: 3")
        .executing(TASKS);
    s.stop("TASK_COMPLETE").blocks("timed out");
    assert_eq!(s.logged("assumption_recorded"), 1);
}

#[test]
fn untrusted_checks_pause_the_loop_until_they_are_trusted() {
    let s = session().executing(TASKS);
    s.put(PREFERENCES, "verify: {commands: [touch ran]}");
    s.stop("TASK_COMPLETE").tells("paused");
    assert!(!s.has("ran"));
    s.person("trust").ok();
    s.stop("TASK_COMPLETE").blocks("Quote commas");
    s.put(PREFERENCES, "verify: {commands: [touch ran");
    s.stop("TASK_COMPLETE").tells("paused");
}

#[test]
fn answering_a_question_spends_no_attempt() {
    let s = session().executing(TASKS);
    s.prompt("why does the total start at 1?");
    s.stop("It counts the header.").silent();
    s.stop("Anything else.").blocks("Attempt 2");
}

#[test]
fn a_cap_halts_until_a_person_grants_a_fresh_budget() {
    for (preference, blocks) in [("max_task_iterations", 1), ("max_global_iterations", 2)] {
        let s = session()
            .trusted(&format!("execution: {{{preference}: 2}}"))
            .executing(TASKS);
        for _ in 0..blocks {
            s.stop_again("Hmm.").blocks("Add the command");
        }
        s.stop_again("Hmm.").tells("halted");
        s.agent("tasks --count 2").ok();
        s.stop("TASK_COMPLETE").tells("did not count");
        s.person("status --check").exits(1);
        s.person("resume").ok();
        assert_eq!(s.fields(POSITION), json!([0, 1, 0]));
        s.stop("Hmm.").blocks("Attempt 2");
    }
}

#[test]
fn a_task_finished_on_the_last_attempt_still_counts() {
    let s = unstarted().ccc_state(json!({"taskIteration": 5, "globalIteration": 50}));
    s.stop("TASK_COMPLETE").tells("halted");
    assert_eq!(s.state()["taskIndex"], 1);
}

#[test]
fn the_transcript_stands_in_for_the_message_unless_it_lags() {
    let s = session().executing(TASKS);
    let said = |role, text| {
        json!({
            "type": role,
            "message": {"role": role, "content": [{"type": "text", "text": text}]},
        })
    };
    let stop = || {
        s.hook(
            "stop",
            "Stop",
            json!({"transcript_path": s.root.join("transcript")}),
        )
    };
    s.put(
        "transcript",
        format!(
            "{}\n{{\"type\":\"system\"}}\n{{\"torn",
            said("assistant", "TASK_COMPLETE")
        ),
    );
    stop().blocks("Quote commas");
    s.put(
        "transcript",
        format!(
            "{}\n{}\n",
            said("assistant", "TASK_COMPLETE"),
            said("user", "Task 2")
        ),
    );
    stop().blocks("without a signal");
}

#[test]
fn the_first_session_to_stop_owns_the_loop_and_resume_hands_it_over() {
    let a = session();
    a.person("start Export --quick").ok();
    a.person("tasks --count 3").ok();
    a.stop("TASK_COMPLETE").blocks("Task 2");
    let b = a.other("B");
    b.start().tells("/ccc resume");
    b.slash("resume").briefs("Task 2");
    a.stop("TASK_COMPLETE").tells("did not count");
    b.stop("TASK_COMPLETE").blocks("Task 3");
}

#[test]
fn a_loop_untouched_for_a_day_is_paused() {
    let s = unstarted().ccc_state(json!({}));
    let yesterday = SystemTime::now() - Duration::from_secs(25 * 3600);
    File::options()
        .write(true)
        .open(s.root.join(STATE))
        .unwrap()
        .set_modified(yesterday)
        .unwrap();
    s.stop("TASK_COMPLETE").tells("24 hours");
    s.person("resume").ok();
    s.stop("TASK_COMPLETE").blocks("Task 2");
}

#[test]
fn the_task_prompt_follows_the_mode_and_the_preferences() {
    let s = session().trusted(
        "execution: {default_mode: tdd}\nprompts: {search_before_build: false}\n\
         planning: {prioritization_framework: rice}\n\
         style: {explanatory: terse, explanatory_by_role: {scan: educational}}\n\
         eval: {max_budget_usd: 7}",
    );
    s.put(".ccc-agents.md", "");
    s.put("docs/spec.md", SPEC);
    let s = s.begun("--quick --issue SHOP-7");
    s.agent("tasks --count 2").ok();
    let wanted = [
        "SHOP-7",
        "docs/spec.md",
        ".ccc-progress.md",
        "failing test",
        "RICE",
        "educational",
        "$7",
        ".ccc-agents.md",
    ];
    let prompt = s
        .stop("TASK_COMPLETE")
        .never_says("existing code")
        .block_reason();
    for words in wanted {
        assert!(prompt.contains(words), "no {words} in {prompt}");
    }
}

#[test]
fn a_tasks_details_are_given_even_if_its_stored_title_is_redacted_or_cut() {
    let long = "Rename a column. ".repeat(20);
    let s = session().executing(&format!(
        "- [ ] Begin\n- [ ] Mail jo@example.com\n  - by post\n\
         - [ ] {long}\n  - in the orders\n- [ ] [P] Index\n  - by day\n"
    ));
    for detail in ["by post", "in the orders", "by day"] {
        s.stop("TASK_COMPLETE").blocks(detail);
    }
}

#[test]
fn identical_failures_in_a_row_pause_the_loop() {
    let s = session().executing(TASKS);
    let fail = |error: &str| {
        s.hook(
            "post-tool",
            "PostToolUseFailure",
            json!({"tool_name": "Bash", "tool_input": {"command": "make"}, "error": error}),
        )
    };
    for error in ["no rule", "no rule", "other", "other"] {
        fail(error).silent();
    }
    s.ran("Bash", json!({"command": "ls"})).silent();
    fail("other in 0.31s").silent();
    fail("other in 0.29s").silent();
    fail("other in 0.30s")
        .tells("paused")
        .briefs("Do not repeat");
    s.stop("Hmm.").silent();
}

#[test]
fn continue_ends_a_blocked_tasks_pause_but_no_halt() {
    let s = session()
        .trusted("execution: {max_task_iterations: 2}")
        .executing(TASKS);
    s.stop("TASK_BLOCKED: the API key is missing");
    s.prompt("continue").briefs("Add the command");
    s.stop("TASK_COMPLETE").blocks("Task 2");
    s.stop("Hmm.");
    s.stop("Hmm.").tells("halted");
    s.prompt("continue");
    s.stop("TASK_COMPLETE").tells("did not count");
}

#[test]
fn plan_mode_costs_no_attempt() {
    let s = session().executing(TASKS);
    assert!(!s.in_mode("plan").stop("Here is my plan.").is_block());
    assert_eq!(s.fields(POSITION), json!([0, 1, 0]));
}

#[test]
fn a_long_wait_and_an_api_fault_each_call_for_a_person() {
    let s = session().executing(TASKS);
    s.stop_with(
        "TASK_WAITING",
        json!({"background_tasks": [{"type": "shell", "status": "running"}]}),
    );
    s.person("status --check").ok();
    let later = humantime::format_rfc3339(SystemTime::now() + Duration::from_secs(31 * 60));
    run(
        s.command("ccc-hook")
            .args(["status", "--check"])
            .env("CCC_DEBUG_NOW", later.to_string()),
        "",
    )
    .exits(1);

    s.stop("TASK_COMPLETE");
    s.hook("stop", "StopFailure", json!({"error": "rate_limit"}));
    s.person("status --check").exits(1).says("rate limit");
}

#[test]
fn the_default_cap_grows_to_fit_a_first_list() {
    let s = session().executing(
        &(0..80)
            .map(|number| format!("- [ ] Step {number}\n"))
            .collect::<String>(),
    );
    assert!(s.state()["maxGlobalIterations"].as_u64().unwrap() >= 80);
}

#[test]
fn under_autonomy_high_risk_is_denied_with_a_code_that_status_lists() {
    let s = session().executing(TASKS);
    s.slash("autonomy on");
    s.bash("npm publish").denies("allow");
    s.person("status --check").exits(1).says("npm publish");
}
