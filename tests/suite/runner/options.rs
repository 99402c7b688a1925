//! `--max-cost`, `--max-time`, `--keep-going`, `--wait` and `--no-commit`.

use super::rig::*;
use crate::harness::*;

const CHECKPOINT: &str = "- [ ] Step 1 [checkpoint]\n- [ ] Step 2\n";

#[test]
fn max_cost_gives_each_client_what_is_left_and_starts_none_after_that() {
    let night = steps(3);
    night.run("--max-cost 0.5").refuses("limit of cost");
    let starts = night.lines_at_home("starts");
    let budgets: Vec<_> = starts
        .iter()
        .map(|start| start.split("--max-budget-usd ").nth(1).unwrap())
        .collect();
    assert_eq!(budgets, ["0.5", "0.25"]);
    night.has_committed(1..=2);
    night.run("--max-cost 0.5").ok().says("$0.75");
}

#[test]
fn max_cost_ends_a_task_midway_at_no_attempt() {
    let night = steps(1);
    night.script(&[
        "work; fail null 'Reached maximum budget' budget_exhausted",
        "say TASK_COMPLETE",
    ]);
    night
        .run("--max-cost 0.1 --keep-going")
        .refuses("limit of cost");
    night.run("").ok();
    night.has_committed([1]);
    assert_eq!(night.logged("attempt_failed"), 0);
}

#[test]
fn max_time_ends_the_client_at_no_attempt() {
    let night = steps(1);
    night.script(&["sleep 600"]);
    night
        .run("--max-time 2s")
        .refuses("has reached `--max-time`");
    night.person("status --check").refuses("--max-time");
    night.script(&[]);
    night.run("--max-time 8h").ok();
    assert_eq!(
        (night.commits().len(), night.logged("attempt_failed")),
        (1, 0)
    );
}

#[test]
fn keep_going_puts_off_a_blocked_and_a_failed_task_and_stashes_their_work() {
    let night = steps(3);
    night.put("notes.txt", "mine\n");
    night.script(&[
        "work; say 'TASK_BLOCKED: no key'",
        "work; echo 'total = 2' > src/app.py; say Thinking.",
    ]);
    night
        .run("--keep-going")
        .exits(1)
        .says("Tasks: 1 of 3 done")
        .says("no key")
        .says("failed 5 attempts");
    night.has_committed([3]);
    let stashes = night.ask_git("stash list --format=%s");
    assert_eq!(
        stashes,
        ["On feature: Put off: Step 2", "On feature: Put off: Step 1"]
    );
    assert_eq!(night.ask_git("status --short"), ["?? notes.txt"]);
    assert_eq!(
        night
            .bypasses()
            .iter()
            .filter(|reason| *reason == "task_deferred")
            .count(),
        2
    );
}

#[test]
fn keep_going_after_a_halt_stashes_nothing_of_the_persons() {
    let night = steps(2);
    night.script(&["work; say Thinking."]);
    night.run("").refuses("failed 5 attempts");
    night.put("notes.txt", "mine\n");
    night.run("--keep-going").exits(1).says("stashed");
    night.has_committed([2]);
    assert_eq!(night.ask_git("status --short"), ["?? notes.txt"]);
}

#[test]
fn a_task_that_was_put_off_is_taken_up_when_it_is_listed_again() {
    let night = steps(2);
    night.script(&["say 'TASK_BLOCKED: no key'", "finish", "task=1; finish"]);
    night.run("--keep-going").exits(1);
    night.put("docs/tasks.md", "- [ ] Step 1\n- [x] Step 2\n");
    night.person("tasks docs/tasks.md").ok();
    night.run("").ok();
    night.has_committed([2, 1]);
}

#[test]
fn keep_going_stops_at_the_cap_of_the_whole_loop() {
    let night = steps(3);
    night.set("execution.max_global_iterations=2");
    night.script(&["say Thinking."]);
    night.run("--keep-going").refuses("The loop has halted");
    assert_eq!(
        (
            night.lines_at_home("starts").len(),
            night.state()["taskIndex"].clone()
        ),
        (1, json!(0))
    );
}

#[test]
fn without_wait_a_checkpoint_ends_the_run() {
    let night = listed(CHECKPOINT);
    night
        .run("--keep-going")
        .refuses("`ccc-hook approve checkpoint`")
        .says("Then `ccc-hook run` goes on");
    night.has_committed([1]);
    night.person("approve checkpoint").ok();
    night.run("").ok();
    night.has_committed(1..=2);
}

#[test]
fn wait_stays_at_a_checkpoint_and_calls_the_person() {
    let night = listed(CHECKPOINT);
    night.set("notify.command=cat >> ~/calls");
    let running = night.begin("--wait");
    wait_until(|| {
        night
            .lines_at_home("calls")
            .concat()
            .contains("approve checkpoint")
    });
    assert_eq!(night.lines_at_home("starts").len(), 1);
    night.put("notes.txt", "looks fine\n");
    night.person("approve checkpoint").ok();
    running.end().ok();
    night.has_committed(1..=2);
}

#[test]
fn a_checkpoint_that_is_rejected_is_done_again_with_the_reason() {
    let night = listed(CHECKPOINT);
    night.script(&[
        "finish",
        "echo 'step = 11' > src/step1.py; say TASK_COMPLETE",
    ]);
    let running = night.begin("--wait");
    running.await_line("approve checkpoint");
    night.person("reject --reason 'use eleven'").ok();
    wait_until(|| night.commits().len() == 2);
    night.person("approve checkpoint").ok();
    running.end().ok();
    assert!(night.lines_at_home("prompts")[1].contains("use eleven"));
    night.has_committed([1, 1, 2]);
}

#[test]
fn max_time_also_ends_a_wait() {
    let night = listed(CHECKPOINT);
    night.run("").exits(1);
    night.run("--wait --max-time 1s").refuses("--max-time");
}

#[test]
fn no_commit_leaves_the_work_in_the_checkout() {
    let night = steps(2);
    night
        .run("--no-commit")
        .ok()
        .says("Done, and left uncommitted")
        .says("Commit");
    night.has_committed([]);
    assert_eq!(
        night.ask_git("status --short"),
        ["?? src/step1.py", "?? src/step2.py"]
    );
}
