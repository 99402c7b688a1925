//! The order of the tasks, and several at once.

use super::rig::{Rig, independent, listed};

/// Each client goes on only once so many have begun.
fn together(rig: &Rig, count: usize, then: &str) {
    let meet = format!(
        "touch ~/began.$task; until [ $(ls ~/began.* | wc -l) -ge {count} ]; do sleep 0.1; done"
    );
    rig.put_at_home("usually", &format!("{meet}; {then}"));
}

fn statuses(rig: &Rig) -> Vec<String> {
    let report = rig.person("report --format json").ok().json();
    let tasks = report["tasks"].as_array().unwrap().iter();
    tasks
        .map(|task| {
            format!(
                "{} {}",
                task["title"].as_str().unwrap(),
                task["status"].as_str().unwrap()
            )
        })
        .collect()
}

#[test]
fn independent_tasks_run_side_by_side_and_land_on_a_straight_line() {
    let rig = independent(5);
    rig.set("verify.commands=echo $CCC_JOB >> ~/jobs; git cat-file -e ${CCC_BASE:-HEAD}");
    together(&rig, 3, "finish");
    rig.run("--jobs 3").ok().says("Ready for Gate 3");
    rig.assert_committed_in_any_order(5);
    rig.assert_no_worktree();
    let jobs = rig.lines_at_home("jobs");
    assert!(
        ["1", "2", "3"]
            .iter()
            .all(|job| jobs.contains(&job.to_string()))
            && !jobs.contains(&"4".into())
    );
}

#[test]
fn tasks_that_name_one_file_or_are_not_marked_take_turns() {
    let rig = listed("- [ ] [P] A in src/app.py\n- [ ] [P] B in app.py\n- [ ] C\n- [ ] D\n");
    rig.put_at_home("usually", "ls src | grep -c step >> ~/seen; finish");
    rig.run("--jobs 4").ok();
    assert_eq!(rig.lines_at_home("seen"), ["0", "1", "2", "3"]);
}

#[test]
fn a_conflict_goes_back_to_the_tasks_agent() {
    let rig = independent(2);
    let resolve = "if grep -q '<<<' src/app.py; then echo both > src/app.py; else echo $task > src/app.py; fi";
    together(&rig, 2, &format!("{resolve}; say TASK_COMPLETE"));
    rig.run("--jobs 2").ok();
    assert_eq!(rig.read("src/app.py"), "both\n");
    assert!(rig.lines_at_home("prompts")[2].contains("Resolve the conflicts in src/app.py"));
    assert_eq!((rig.commits().len(), rig.clients_started()), (2, 2));
}

#[test]
fn one_that_is_blocked_lets_the_others_finish_and_no_more_begin() {
    let rig = independent(3);
    let second = "until ccc-hook status | grep -q 'no key'; do sleep 0.1; done; finish";
    together(
        &rig,
        2,
        &format!("if [ $task = 1 ]; then say 'TASK_BLOCKED: no key'; else {second}; fi"),
    );
    rig.run("--jobs 2").refuses("no key");
    assert_eq!(
        statuses(&rig),
        ["Step 2 done", "Step 1 open", "Step 3 open"]
    );
}

#[test]
fn a_task_is_put_off_with_those_that_need_it_and_taken_up_with_them() {
    let rig = listed("- [ ] T01 A (depends on T02)\n- [ ] T02 B\n- [ ] T03 C\n");
    rig.script(&["echo half > half; say 'TASK_BLOCKED: which schema?'"]);
    rig.run("--keep-going").exits(1).never_says("Ready");
    assert_eq!(
        statuses(&rig),
        [
            "T02 B deferred",
            "T01 A (depends on T02) deferred",
            "T03 C done"
        ]
    );

    rig.person("resume --answer The new one").ok();
    rig.script(&[]);
    rig.run("").ok();
    let prompt = &rig.lines_at_home("prompts")[0];
    assert!(
        prompt.contains("which schema?") && prompt.contains("The new one"),
        "{prompt}"
    );
    assert_eq!(rig.read("half"), "half\n");
    rig.assert_no_worktree();
}

#[test]
fn a_cycle_is_named() {
    let rig = independent(1);
    rig.put(
        "docs/tasks.md",
        "- [ ] T01 A (depends on T02)\n- [ ] T02 B (depends on T01)\n",
    );
    rig.person("tasks docs/tasks.md")
        .refuses("need each other")
        .says("T02 B");
}

#[test]
fn pause_ends_every_job() {
    let rig = independent(2);
    together(&rig, 2, "work; linger");
    let running = rig.begin_and_linger("--jobs 2");
    rig.person("pause").ok();
    running.end().refuses("The run is paused");
    rig.put_at_home("usually", "finish");
    rig.run("--jobs 2").ok();
    rig.assert_committed_in_any_order(2);
}

#[test]
fn a_replan_keeps_the_work_that_was_begun() {
    let rig = listed("- [ ] Old\n");
    rig.script(&[
        "echo half > half; say REPLAN",
        "printf -- '- [ ] New %s\\n' 1 2 > docs/tasks.md; ccc-hook tasks docs/tasks.md >/dev/null; say Listed.",
    ]);
    rig.run("").ok();
    assert_eq!(
        rig.commits(),
        [
            "New 1: docs/tasks.md half src/step1.py",
            "New 2: src/step2.py"
        ]
    );
    assert_eq!(rig.logged("attempt_failed"), 0);
}
