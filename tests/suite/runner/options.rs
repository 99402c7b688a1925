//! `--max-cost`, `--max-time`, `--keep-going`, `--wait` and `--no-commit`.

use super::rig::*;
use crate::harness::NONE;

const CHECKPOINT: &str = "- [ ] Step 1 [checkpoint]\n- [ ] Step 2\n";

#[test]
fn max_cost_gives_each_client_what_is_left_and_starts_none_after_that() {
    let rig = steps(3);
    rig.run("--max-cost 0.5").refuses("limit of cost");
    let starts = rig.lines_at_home("starts");
    let budgets: Vec<_> = starts
        .iter()
        .map(|start| start.split("--max-budget-usd ").nth(1).unwrap())
        .collect();
    assert_eq!(budgets, ["0.5", "0.25"]);
    rig.assert_committed(1..=2);
    rig.run("--max-cost 0.5").ok().says("$0.75");
}

#[test]
fn max_cost_ends_a_task_midway_and_costs_no_attempt() {
    let rig = steps(1);
    rig.script(&[
        "work; fail null 'Reached maximum budget' budget_exhausted",
        "say TASK_COMPLETE",
    ]);
    rig.run("--max-cost 0.1 --keep-going")
        .refuses("limit of cost");
    rig.run("").ok();
    rig.assert_committed([1]);
    assert_eq!(rig.logged("attempt_failed"), 0);
}

#[test]
fn max_time_ends_the_client_and_costs_no_attempt() {
    let rig = steps(1);
    rig.script(&["sleep 600"]);
    rig.run("--max-time 2s").refuses("has reached `--max-time`");
    rig.person("status --check").refuses("--max-time");
    rig.script(&[]);
    rig.run("--max-time 8h").ok();
    assert_eq!(rig.commits().len(), 1);
    assert_eq!(rig.logged("attempt_failed"), 0);
}

#[test]
fn in_place_the_work_of_a_task_that_is_put_off_is_stashed() {
    let rig = steps(3);
    rig.put("notes.txt", "mine\n");
    rig.run("--in-place").refuses("notes.txt");
    rig.remove("notes.txt");
    rig.script(&[
        "work; say 'TASK_BLOCKED: no key'",
        "work; echo 'total = 2' > src/app.py; insist Thinking.",
    ]);
    rig.run("--keep-going --in-place")
        .exits(1)
        .says("Tasks: 1 of 3 done")
        .says("no key")
        .says("failed 5 attempts");
    rig.assert_committed([3]);
    let stashes = rig.git_lines("stash list --format=%s");
    assert_eq!(
        stashes,
        ["On feature: Put off: Step 2", "On feature: Put off: Step 1"]
    );
    assert_eq!(rig.git_lines("status --short"), NONE);
    assert_eq!(
        rig.bypasses()
            .iter()
            .filter(|reason| *reason == "task_deferred")
            .count(),
        2
    );
}

#[test]
fn keep_going_after_a_halt_touches_nothing_of_the_persons() {
    let rig = steps(2);
    rig.script(&["work; insist Thinking."]);
    rig.run("").refuses("failed 5 attempts");
    rig.put("notes.txt", "mine\n");
    rig.run("--keep-going")
        .exits(1)
        .says("Unfinished work is kept in");
    rig.assert_committed([2]);
    assert_eq!(rig.git_lines("status --short"), ["?? notes.txt"]);
}

#[test]
fn a_task_that_was_put_off_is_taken_up_when_it_is_listed_again() {
    let rig = steps(2);
    rig.script(&["say 'TASK_BLOCKED: no key'", "finish", "task=1; finish"]);
    rig.run("--keep-going").exits(1);
    rig.put("docs/tasks.md", "- [ ] Step 1\n- [x] Step 2\n");
    rig.person("tasks docs/tasks.md").ok();
    rig.run("").ok();
    rig.assert_committed([2, 1]);
}

#[test]
fn keep_going_stops_at_the_cap_of_the_whole_loop() {
    let rig = steps(3);
    rig.set("execution.max_global_iterations=2");
    rig.script(&["insist Thinking."]);
    rig.run("--keep-going").refuses("The loop has halted");
    assert_eq!(rig.clients_started(), 1);
    assert_eq!(rig.state()["taskIndex"], 0);
}

#[test]
fn without_wait_a_checkpoint_ends_the_run() {
    let rig = listed(CHECKPOINT);
    rig.run("--keep-going")
        .refuses("`ccc-hook approve checkpoint`")
        .says("Then `ccc-hook run` goes on");
    rig.assert_committed([1]);
    rig.person("approve checkpoint").ok();
    rig.run("").ok();
    rig.assert_committed(1..=2);
}

#[test]
fn wait_stays_at_a_checkpoint_and_calls_the_person() {
    let rig = listed(CHECKPOINT);
    rig.set("notify.command=cat >> ~/calls");
    let running = rig.begin("--wait");
    wait_until(|| {
        rig.lines_at_home("calls")
            .concat()
            .contains("approve checkpoint")
    });
    assert_eq!(rig.clients_started(), 1);
    rig.put("notes.txt", "looks fine\n");
    rig.person("approve checkpoint").ok();
    running.end().ok();
    rig.assert_committed(1..=2);
}

#[test]
fn a_checkpoint_that_is_rejected_is_done_again_with_the_reason() {
    let rig = listed(CHECKPOINT);
    rig.script(&[
        "finish",
        "echo 'step = 11' > src/step1.py; say TASK_COMPLETE",
    ]);
    let running = rig.begin("--wait");
    running.await_line("approve checkpoint");
    rig.person("reject --reason 'use eleven'").ok();
    wait_until(|| rig.commits().len() == 2);
    rig.person("approve checkpoint").ok();
    running.end().ok();
    assert!(rig.lines_at_home("prompts")[1].contains("use eleven"));
    rig.assert_committed([1, 1, 2]);
}

#[test]
fn max_time_also_ends_a_wait() {
    let rig = listed(CHECKPOINT);
    rig.run("").exits(1);
    rig.run("--wait --max-time 1s").refuses("--max-time");
}

#[test]
fn no_commit_leaves_the_work_in_the_checkout() {
    let rig = steps(2);
    rig.run("--no-commit")
        .ok()
        .says("and left it uncommitted")
        .says("Commit");
    rig.assert_committed([]);
    assert_eq!(
        rig.git_lines("status --short"),
        ["?? src/step1.py", "?? src/step2.py"]
    );
}
