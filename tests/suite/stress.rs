//! Many writers at once, kills at random instants, and a state that stays small.

use std::io::Write;
use std::process::Stdio;
use std::time::Instant;
use std::{fs, thread};

use crate::harness::*;

fn long_loop() -> Session {
    let s = unstarted().ccc_state(json!({"totalTasks": 100_000, "maxGlobalIterations": 100_000}));
    s.stop("TASK_COMPLETE");
    s
}

#[test]
fn sixty_four_writers_across_hooks_and_commands_lose_nothing() {
    let s = long_loop();

    thread::scope(|scope| {
        for n in 0..64 {
            let s = s.clone();
            let own = s.other(&format!("S{n}"));
            scope.spawn(move || match n % 4 {
                0 => s.stop("TASK_COMPLETE"),
                1 => own.prompt("deploy it to production"),
                2 => own.bash("ccc-hook approve 1"),
                _ => s.agent(&format!("assume {n}")),
            });
        }
    });
    assert_eq!(s.logged("task_completed"), 17);
    assert_eq!(s.state()["taskIndex"], 17);
    assert_eq!(s.logged("interview_due"), 16);
    assert_eq!(s.logged("denied"), 16);
    assert_eq!(s.logged("assumption_recorded"), 16);
    assert_eq!(s.logged("state_restored"), 0);
    assert_eq!(s.state()["sessions"].as_object().unwrap().len(), 16);
    s.person("audit verify").ok();
}

#[test]
#[cfg_attr(
    windows,
    ignore = "under wine the queue outlasts the wait for the lock"
)]
fn no_call_is_denied_because_256_hooks_run_together() {
    let s = long_loop();
    let start = std::sync::Barrier::new(256);
    thread::scope(|scope| {
        for n in 0..256 {
            let own = s.other(&format!("S{}", n / 4));
            let start = &start;
            scope.spawn(move || {
                start.wait();
                match n % 4 {
                    0 => own
                        .prompt("deploy it to production? No, never mind")
                        .never_says("lock"),
                    1 => own.other("A").stop("TASK_COMPLETE").blocks("Task"),
                    _ => own.other(&format!("T{n}")).edit().silent(),
                }
            });
        }
    });
    assert_eq!(s.logged("task_completed"), 65);
    s.person("audit verify").ok();
}

/// Kills hooks and commands at random moments. Whatever one of them reported must be in the log.
fn kills(count: u64) {
    let s = long_loop();
    let started = Instant::now();
    s.stop("TASK_COMPLETE");
    let lifetime = started.elapsed();
    let mut rng = fastrand::Rng::with_seed(count);
    let mut advanced = 2;
    let mut assumed = Vec::new();
    for n in 0..count {
        let is_hook = rng.bool();
        let mut command = s.shell(if is_hook { "stop" } else { "ccc-hook" });
        if !is_hook {
            command.args(["assume", &format!("number {n}")]);
        }
        let mut child = command
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::null())
            .spawn()
            .unwrap();
        let _ = child.stdin.take().unwrap().write_all(
            s.payload("Stop", json!({"last_assistant_message": "TASK_COMPLETE"}))
                .as_bytes(),
        );
        thread::sleep(lifetime.mul_f64(rng.f64() * 1.5));
        child.kill().unwrap();
        let said = String::from_utf8_lossy(&child.wait_with_output().unwrap().stdout).into_owned();
        if is_hook && said.contains("\"block\"") {
            advanced += 1;
        }
        if !is_hook && said.contains("Assuming") {
            assumed.push(format!("\"number {n}\""));
        }
    }
    s.stop("TASK_COMPLETE").blocks("Task");
    s.person("audit verify").ok();
    let completed = s.logged("task_completed");
    let log = s.read(LOG);
    assert!(
        completed > advanced,
        "{completed} records for {advanced} replies"
    );
    assert_eq!(s.state()["taskIndex"], completed);
    assert!(assumed.iter().all(|assumption| log.contains(assumption)));
    // Only the state, the log and the lock are left: no temporary file.
    let names = fs::read_dir(&s.root)
        .unwrap()
        .map(|entry| entry.unwrap().file_name().into_string().unwrap());
    assert_eq!(
        names
            .filter(|name| name.starts_with(".ccc") && !name.contains(".torn-"))
            .count(),
        3
    );
}

#[test]
#[cfg_attr(windows, ignore = "it hangs under wine")]
fn killed_at_random_instants() {
    kills(100);
}

#[test]
#[ignore = "the longer run"]
fn killed_two_thousand_times() {
    kills(2000);
}

#[test]
fn old_sessions_and_grants_are_pruned_and_what_is_open_is_kept() {
    let s = session();
    s.prompt("add user accounts");
    for n in 0..150 {
        s.other(&format!("S{n}"))
            .unattended()
            .bash(&format!("npm publish --tag t{n}"));
    }
    let state = s.state();
    assert_eq!(
        state["workingNotes"]["seenAt"].as_object().unwrap().len(),
        72
    );
    assert_eq!(state["grants"].as_array().unwrap().len(), 16);
    s.edit().denies("[interview-due]");
}
