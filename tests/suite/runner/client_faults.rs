//! A client that babbles, falls silent or dies, and an API that fails.

use super::rig::*;
use crate::harness::*;

/// Task 2 of 2 meets the fault once, which costs an attempt and gets a fresh client.
#[track_caller]
fn costs_an_attempt(rig: &Rig, turn: &str, words: &str) {
    rig.script(&["finish", turn]);
    rig.run("").ok().says(words);
    rig.assert_committed(1..=2);
    assert_eq!(rig.clients_started(), 3);
    assert_eq!(rig.logged("attempt_failed"), 1);
}

fn with_short_silence_limit() -> Rig {
    let rig = steps(2);
    rig.set("execution.max_silence_seconds=5");
    rig
}

#[test]
fn garbage_between_events_is_passed_over() {
    let rig = steps(1);
    let garbage = concat!(
        r#"printf '\377\376 junk\n[1]\n{"type": 5}\n"#,
        r#"{"type": "assistant", "message": 1}\n{"type": "res\n'"#,
    );
    rig.script(&[&format!(
        "{garbage}; head -c 5000000 /dev/zero | tee /dev/fd/2; echo; finish"
    )]);
    rig.run("").ok().never_says("junk");
    assert_eq!(rig.commits().len(), 1);
    assert_eq!(rig.logged("attempt_failed"), 0);
}

#[test]
fn a_silent_client_is_ended_even_if_it_ignores_the_request() {
    costs_an_attempt(
        &with_short_silence_limit(),
        "trap '' TERM; sleep 600",
        "The client was silent",
    );
}

#[test]
fn a_client_that_only_babbles_counts_as_silent() {
    costs_an_attempt(
        &with_short_silence_limit(),
        "while sleep 0.1; do echo junk; done",
        "The client was silent",
    );
}

#[test]
fn a_killed_client_takes_its_children_with_it() {
    costs_an_attempt(
        &steps(2),
        "work; sleep 600 & kill -s KILL $$",
        "ended before its task did (signal: 9",
    );
}

#[test]
#[cfg(target_os = "linux")]
fn a_killed_clients_shells_are_ended_though_they_have_left_its_process_group() {
    let turn = "setsid sh -c 'sleep 600 & touch ~/apart; wait' & \
        until [ -e ~/apart ]; do sleep 0.1; done; kill -s KILL $$";
    costs_an_attempt(&steps(2), turn, "ended before its task did");
}

#[test]
fn a_crashed_clients_last_words_are_shown() {
    costs_an_attempt(
        &steps(2),
        "echo 'out of memory' >&2; exit 7",
        "exit status: 7; out of memory",
    );
}

#[test]
fn a_full_context_gets_a_fresh_client() {
    costs_an_attempt(
        &steps(2),
        "fail 400 'Prompt is too long' prompt_too_long",
        "context is full",
    );
}

#[test]
fn a_client_that_dies_after_its_task_counted_costs_nothing() {
    let rig = steps(2);
    rig.script(&["work; say TASK_COMPLETE; kill -s KILL $$"]);
    rig.run("").ok();
    rig.assert_committed(1..=2);
    assert_eq!(rig.clients_started(), 2);
    assert_eq!(rig.logged("attempt_failed"), 0);
}

#[test]
fn a_client_that_always_dies_halts_the_run() {
    let rig = steps(1);
    rig.script(&["exit 1"; 9]);
    let reply = rig
        .run("")
        .refuses("failed 5 attempts")
        .says("Then `ccc-hook run` goes on");
    assert!(!reply.out.contains("halted"), "it is said once: {reply:#?}");
    assert_eq!(rig.clients_started(), 5);
}

#[test]
fn a_passing_fault_is_waited_out_in_the_same_client_for_longer_each_time() {
    let rig = steps(2);
    rig.script(&[
        "fail 429 Limited",
        "fail 529 Overloaded",
        "fail null Offline",
        "finish",
        "fail 500 Again",
    ]);
    let reply = rig.run("").ok();
    reply
        .says("Limited. Waiting 5s")
        .says("Overloaded. Waiting 10s")
        .says("Offline. Waiting 20s")
        .says("Again. Waiting 5s");
    rig.assert_committed(1..=2);
    assert_eq!(rig.clients_started(), 2);
    assert_eq!(rig.logged("attempt_failed"), 0);
    assert_eq!(rig.logged("loop_interrupted"), 4);
}

#[test]
fn a_limit_is_waited_out_until_its_reset_and_a_person_can_end_the_wait() {
    let rig = steps(1);
    *rig.now.lock().unwrap() = Some(humantime::parse_rfc3339("2100-01-01T00:00:00Z").unwrap());
    let limit = json!({
        "type": "rate_limit_event",
        "rate_limit_info": {"status": "rejected", "resetsAt": 4_102_462_800_u64},
    });
    rig.script(&[&format!("echo '{limit}'; fail 429 Limited")]);
    let running = rig.begin("");
    running.await_line("Waiting 5h 5s");
    rig.person("pause").ok();
    running.end().refuses("The run is paused");
}

#[test]
fn a_bad_key_or_no_credit_ends_the_run_with_the_cause() {
    let rig = steps(2);
    rig.script(&[
        "finish",
        "fail 401 'Invalid API key'",
        "fail 400 'Credit balance is too low'",
    ]);
    rig.run("")
        .refuses("Invalid API key. Mend that, then `ccc-hook run`");
    rig.run("--keep-going").refuses("Credit balance is too low");
    rig.person("status --check")
        .refuses("Credit balance is too low");
    rig.run("").ok();
    rig.assert_committed(1..=2);
    assert_eq!(rig.logged("attempt_failed"), 0);
}
