//! What a task's commit holds, and what follows when git or the disk refuses.

use std::fs;

use super::rig::*;

#[test]
fn a_persons_files_stay_as_they_were() {
    let night = steps(1);
    night.put("notes.txt", "mine\n");
    night.put("src/app.py", "total = 2\n");
    night.put("src/staged.py", "x = 1\n");
    night.git("add src/staged.py");
    night
        .run("")
        .ok()
        .says("`ccc-hook approve 3`")
        .never_says("not ready");
    night.has_committed([1]);
    assert_eq!(
        night.ask_git("status --short"),
        [" M src/app.py", "A  src/staged.py", "?? notes.txt"]
    );
}

#[test]
fn what_a_person_changes_between_two_runs_is_not_the_tasks() {
    let night = steps(1);
    night.script(&[
        "work; echo half > src/half.py; say 'TASK_BLOCKED: no key'",
        "say TASK_COMPLETE",
    ]);
    night.run("").exits(1);
    night.put("key.env", "KEY=1\n");
    night.put("src/half.py", "mended by hand\n");
    night.run("").ok();
    assert_eq!(night.commits(), ["Step 1: src/half.py src/step1.py"]);
    assert_eq!(night.ask_git("status --short"), ["?? key.env"]);
}

#[test]
fn removals_renames_odd_names_and_the_tick_are_committed() {
    let night = steps(1);
    night.script(&[
        "git mv src/app.py 'src/[a] *.py'; echo x > ./-n; echo '- [x] Step 1' > docs/tasks.md; \
         echo learned > .ccc-progress.md; say TASK_COMPLETE",
    ]);
    night.run("").ok();
    assert_eq!(night.commits(), ["Step 1: -n docs/tasks.md src/[a] *.py"]);
    assert_eq!(night.ask_git("status --short"), [""; 0]);
}

#[test]
fn a_task_that_the_agent_has_committed_gets_no_second_commit() {
    let night = steps(1);
    night.script(&["work; git add src; git commit -q -m 'Step 1'; say TASK_COMPLETE"]);
    night.run("").ok().says("nothing left to commit");
    night.has_committed([1]);
}

#[test]
fn a_failing_git_hook_ends_the_run_and_the_task_is_not_done_again() {
    let night = steps(2);
    night.git_hook("pre-commit", "echo 'lint: line too long' >&2; exit 1");
    night
        .run("")
        .refuses("\"Step 1\" is done, but git would not commit it")
        .says("lint: line too long");
    night
        .person("status --check")
        .refuses("git would not commit it");
    night.has_committed([]);

    night.git_hook("pre-commit", "exit 0");
    night.run("").ok();
    night.has_committed(1..=2);
    assert_eq!(night.lines_at_home("starts").len(), 2);
}

#[test]
fn a_git_hook_that_mends_the_files_gets_a_second_try() {
    let night = steps(1);
    night.git_hook(
        "pre-commit",
        "grep -q tidy src/step1.py || { echo '# tidy' >> src/step1.py; exit 1; }",
    );
    night.run("").ok();
    assert_eq!(
        night.ask_git("show HEAD:src/step1.py"),
        ["step = 1", "# tidy"]
    );
}

/// A limit on the size of files stands in for a full disk. The log is the first to reach it.
#[test]
fn a_disk_that_fills_up_ends_the_run_and_loses_no_finished_task() {
    for spare_blocks in 0..8 {
        let night = steps(4);
        let blocks = night.read(".ccc-audit.jsonl").len() / 512 + spare_blocks;
        let reply = night
            .begin_after(&format!("trap '' XFSZ; ulimit -f {blocks}"), "")
            .end();
        reply.refuses(".ccc-audit.jsonl").says("File too large");
        night.run("").ok();
        night.has_committed(1..=4);
        assert_eq!(night.logged("task_completed"), 4);
        night.person("audit verify").ok();
    }
}

#[test]
fn a_record_that_cannot_be_written_ends_the_run_before_any_work() {
    let night = steps(1);
    let lock = night.root.join(".ccc-state.lock");
    fs::remove_file(&lock).unwrap();
    fs::create_dir(&lock).unwrap();
    night.run("").refuses(".ccc-state.lock");
    assert!(night.lines_at_home("starts").is_empty());
}

#[test]
fn a_record_that_becomes_unwritable_ends_the_run() {
    let night = steps(2);
    night.script(&[
        "finish",
        "rm .ccc-state.lock; mkdir .ccc-state.lock; finish",
    ]);
    night.run("").refuses(".ccc-state.lock");
    fs::remove_dir(night.root.join(".ccc-state.lock")).unwrap();
    night.run("").ok();
    night.has_committed(1..=2);
}
