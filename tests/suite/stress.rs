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
            let (s, own) = (&s, s.other(&format!("S{n}")));
            scope.spawn(move || {
                drop(match n % 4 {
                    0 => s.stop("TASK_COMPLETE"),
                    1 => own.prompt("deploy it to production"),
                    2 => own.bash("ccc-hook approve 1"),
                    _ => s.agent(&format!("assume {n}")),
                })
            });
        }
    });
    let counts = [
        "task_completed",
        "interview_due",
        "denied",
        "assumption_recorded",
        "state_restored",
    ]
    .map(|event| s.logged(event));
    assert_eq!(
        (counts, s.state()["taskIndex"].clone()),
        ([17, 16, 16, 16, 0], json!(17))
    );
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
            let (own, start) = (s.other(&format!("S{}", n / 4)), &start);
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

fn kills(count: u64) {
    let s = long_loop();
    let started = Instant::now();
    s.stop("TASK_COMPLETE");
    let lifetime = started.elapsed();
    let (mut chance, mut advanced, mut assumed) = (fastrand::Rng::with_seed(count), 2, Vec::new());
    for n in 0..count {
        let is_hook = chance.bool();
        let mut command = s.shell(if is_hook { "stop" } else { "ccc-hook" });
        command.args(
            (!is_hook)
                .then(|| ["assume".to_owned(), format!("number {n}")])
                .into_iter()
                .flatten(),
        );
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
        thread::sleep(lifetime.mul_f64(chance.f64() * 1.5));
        child.kill().unwrap();
        let said = String::from_utf8_lossy(&child.wait_with_output().unwrap().stdout).into_owned();
        advanced += usize::from(is_hook && said.contains("\"block\""));
        assumed.extend((!is_hook && said.contains("Assuming")).then(|| format!("\"number {n}\"")));
    }
    s.stop("TASK_COMPLETE").blocks("Task");
    s.person("audit verify").ok();
    let (completed, log) = (s.logged("task_completed"), s.read(LOG));
    assert!(
        completed > advanced,
        "{completed} records for {advanced} replies"
    );
    assert_eq!(s.state()["taskIndex"], completed);
    assert!(assumed.iter().all(|assumption| log.contains(assumption)));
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
        (
            state["workingNotes"]["seenAt"].as_object().unwrap().len(),
            state["grants"].as_array().unwrap().len()
        ),
        (72, 16)
    );
    s.edit().denies("[interview-due]");
}
