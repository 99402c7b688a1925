//! A runner that is interrupted or killed.

use std::thread;
use std::time::Instant;

use super::rig::*;
use crate::harness::*;

const LINGERING_HOOK: &str = r#"[ -e ~/go-on ] || { touch ~/lingering; sleep 600; }"#;

#[test]
fn ctrl_c_or_a_request_to_terminate_ends_the_client_and_says_how_to_go_on() {
    for signal in ["INT", "TERM"] {
        let rig = steps(2);
        rig.script(&["finish", "work; linger", "say TASK_COMPLETE"]);
        let running = rig.begin_and_linger("");
        running.signal(signal);
        running
            .end()
            .refuses("The run was interrupted. `ccc-hook run` goes on");
        rig.run("").ok();
        rig.assert_committed(1..=2);
        assert_eq!(rig.logged("attempt_failed"), 0);
    }
}

#[test]
fn ctrl_c_does_not_wait_for_a_git_hook() {
    let rig = steps(1);
    rig.git_hook("pre-commit", LINGERING_HOOK);
    let running = rig.begin_and_linger("");
    running.signal("INT");
    running.end().refuses("The run was interrupted");
    rig.let_go_on();
    rig.run("").ok();
    rig.assert_committed([1]);
}

#[test]
fn a_run_that_was_told_to_ignore_a_hang_up_outlives_its_terminal() {
    let rig = steps(2);
    rig.script(&["linger; finish"]);
    let running = rig.begin_after("trap '' HUP", "");
    rig.await_lingering();
    running.signal("HUP");
    rig.let_go_on();
    running.end().ok();
    rig.assert_committed(1..=2);
}

#[test]
fn a_killed_runner_takes_its_client_with_it_and_status_says_so() {
    let rig = steps(2);
    rig.script(&["finish", "work; trap '' TERM; linger", "say TASK_COMPLETE"]);
    let mut running = rig.begin_and_linger("");
    running.kill();
    running.end();
    rig.person("status --check")
        .refuses("Its runner was killed. `ccc-hook run` goes on");
    rig.run("").ok();
    rig.assert_committed(1..=2);
}

#[test]
fn a_runner_killed_in_a_commit_makes_it_the_next_time() {
    let rig = steps(2);
    rig.git_hook("pre-commit", LINGERING_HOOK);
    let mut running = rig.begin_and_linger("");
    running.kill();
    running.end();
    rig.let_go_on();
    rig.run("").ok();
    rig.assert_committed(1..=2);
    assert_eq!(rig.logged("attempt_failed"), 0);
}

#[test]
fn a_killed_runner_lets_git_finish_so_that_no_lock_stays_behind() {
    let rig = steps(2);
    rig.git_hook(
        "pre-commit",
        "touch ~/lingering; until [ -e ~/go-on ]; do sleep 0.1; done",
    );
    let mut running = rig.begin_and_linger("");
    running.kill();
    rig.let_go_on();
    running.end();
    rig.run("").ok();
    rig.assert_committed(1..=2);
}

/// Each runner starts at once after the last was killed, and is itself killed within the time of a
/// task or two.
fn kills(tasks: usize, jobs: usize) {
    let flags = &format!("--jobs {jobs}");
    let started = Instant::now();
    steps(2).run("").ok();
    let lifetime = started.elapsed();

    let rig = independent(tasks);
    let mut rng = fastrand::Rng::with_seed(tasks as u64);
    // The log's last line may be half written.
    let count = |event| {
        rig.read(LOG)
            .matches(&format!(r#""event":"{event}""#))
            .count()
    };
    let mut killed = Vec::new();
    while count("task_completed") < tasks - 1 && killed.len() < 4 * tasks {
        let runs = count("run_started");
        let mut running = rig.begin(flags);
        // A runner first waits for the previous one's client to end. Most kills come later.
        if rng.u8(..4) > 0 {
            wait_until(|| count("run_started") > runs || running.has_complained());
        }
        thread::sleep(lifetime.mul_f64(rng.f64()));
        running.kill();
        killed.push(running);
    }
    rig.run("").ok();
    for running in killed {
        assert_eq!(running.end().err, "");
    }
    rig.assert_committed_in_any_order(tasks);
    rig.assert_no_worktree();
    assert_eq!(rig.logged("task_completed"), tasks);
    assert_eq!(rig.logged("attempt_failed"), 0);
    assert_eq!(rig.git_lines("status --short"), NONE);
    rig.person("audit verify").ok();
}

#[test]
fn killed_at_random_instants() {
    kills(4, 1);
    kills(8, 3);
}

#[test]
#[ignore = "the longer run"]
fn killed_at_random_instants_through_sixty_tasks() {
    kills(60, 4);
}
