//! A runner that is interrupted or killed.

use std::thread;
use std::time::Instant;

use super::rig::*;

const LINGERING_HOOK: &str = r#"[ -e ~/go-on ] || { touch ~/lingering; sleep 600; }"#;

#[test]
fn ctrl_c_or_a_request_to_terminate_ends_the_client_and_says_how_to_go_on() {
    for signal in ["INT", "TERM"] {
        let night = steps(2);
        night.script(&["finish", "work; linger", "say TASK_COMPLETE"]);
        let running = night.begin_and_linger("");
        running.signal(signal);
        running
            .end()
            .refuses("The run was interrupted. `ccc-hook run` goes on");
        night.run("").ok();
        night.has_committed(1..=2);
        assert_eq!(night.logged("attempt_failed"), 0);
    }
}

#[test]
fn ctrl_c_does_not_wait_for_a_git_hook() {
    let night = steps(1);
    night.git_hook("pre-commit", LINGERING_HOOK);
    let running = night.begin_and_linger("");
    running.signal("INT");
    running.end().refuses("The run was interrupted");
    night.let_go_on();
    night.run("").ok();
    night.has_committed([1]);
}

#[test]
fn a_run_that_was_told_to_ignore_a_hang_up_outlives_its_terminal() {
    let night = steps(2);
    night.script(&["linger; finish"]);
    let running = night.begin_after("trap '' HUP", "");
    night.await_lingering();
    running.signal("HUP");
    night.let_go_on();
    running.end().ok();
    night.has_committed(1..=2);
}

#[test]
fn a_killed_runner_takes_its_client_with_it_and_status_says_so() {
    let night = steps(2);
    night.script(&["finish", "work; trap '' TERM; linger", "say TASK_COMPLETE"]);
    let mut running = night.begin_and_linger("");
    running.kill();
    running.end();
    night
        .person("status --check")
        .refuses("Its runner was killed. `ccc-hook run` goes on");
    night.run("").ok();
    night.has_committed(1..=2);
}

#[test]
fn a_runner_killed_in_a_commit_makes_it_the_next_time() {
    let night = steps(2);
    night.git_hook("pre-commit", LINGERING_HOOK);
    let mut running = night.begin_and_linger("");
    running.kill();
    running.end();
    night.let_go_on();
    night.run("").ok();
    night.has_committed(1..=2);
    assert_eq!(night.lines_at_home("starts").len(), 2);
}

#[test]
fn a_killed_runner_lets_git_finish_so_that_no_lock_stays_behind() {
    let night = steps(2);
    night.git_hook(
        "pre-commit",
        "touch ~/lingering; until [ -e ~/go-on ]; do sleep 0.1; done",
    );
    let mut running = night.begin_and_linger("");
    running.kill();
    night.let_go_on();
    running.end();
    night.has_committed([1]);
    night.run("").ok();
    night.has_committed(1..=2);
}

/// Each runner starts at once after the last was killed, and is itself killed within the time of a task or two.
fn kills(tasks: usize) {
    let started = Instant::now();
    steps(2).run("").ok();
    let lifetime = started.elapsed();

    let night = steps(tasks);
    let mut chance = fastrand::Rng::with_seed(tasks as u64);
    // The log's last line may be half written.
    let count = |event| {
        night
            .read(".ccc-audit.jsonl")
            .matches(&format!(r#""event":"{event}""#))
            .count()
    };
    let mut killed = Vec::new();
    while count("task_completed") < tasks - 1 && killed.len() < 4 * tasks {
        let runs = count("run_started");
        let mut running = night.begin("");
        // It waits for the last runner's client to go, and most of the kills should come after that.
        if chance.u8(..4) > 0 {
            wait_until(|| count("run_started") > runs || running.has_complained());
        }
        thread::sleep(lifetime.mul_f64(chance.f64()));
        running.kill();
        killed.push(running);
    }
    night.run("").ok();
    for running in killed {
        assert_eq!(running.end().err, "");
    }
    night.has_committed(1..=tasks);
    assert_eq!(
        (
            night.logged("task_completed"),
            night.logged("attempt_failed")
        ),
        (tasks, 0)
    );
    assert_eq!(night.ask_git("status --short"), [""; 0]);
    night.person("audit verify").ok();
}

#[test]
fn killed_at_random_instants() {
    kills(6);
}

#[test]
#[ignore = "the longer run"]
fn killed_at_random_instants_through_a_hundred_tasks() {
    kills(100);
}
