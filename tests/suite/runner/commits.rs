//! What a task's commit holds, and what follows when git or the disk refuses.

use std::fs;

use super::rig::*;
use crate::harness::*;

#[test]
fn a_persons_files_stay_as_they_were() {
    let rig = steps(1);
    rig.put("notes.txt", "mine\n");
    rig.put("src/app.py", "total = 2\n");
    rig.put("src/staged.py", "x = 1\n");
    rig.git("add src/staged.py");
    rig.run("")
        .ok()
        .says("`ccc-hook approve 3`")
        .never_says("not ready");
    rig.assert_committed([1]);
    assert_eq!(
        rig.git_lines("status --short"),
        [" M src/app.py", "A  src/staged.py", "?? notes.txt"]
    );
}

#[test]
fn unfinished_work_waits_for_the_next_run() {
    let rig = steps(1);
    rig.script(&[
        "work; echo half > src/half.py; say 'TASK_BLOCKED: no key'",
        "say 'All done. TASK_COMPLETE'",
    ]);
    rig.run("").exits(1);
    rig.put("key.env", "KEY=1\n");
    rig.run("").ok();
    assert!(rig.lines_at_home("prompts")[1].contains("An earlier session began"));
    assert_eq!(rig.commits(), ["Step 1: src/half.py src/step1.py"]);
    assert_eq!(rig.git_lines("log -1 --format=%b"), ["All done."]);
    assert_eq!(rig.git_lines("status --short"), ["?? key.env"]);
}

#[test]
fn what_must_not_be_committed_goes_back_to_the_agent() {
    for (mess, told, mend) in [
        (
            "echo A=1 > .env",
            "looks like a secret is in .env",
            "rm .env",
        ),
        (
            "echo '<<<<<<< HEAD' > page",
            "markers of a conflict",
            "rm page",
        ),
        (
            "mkdir .mypy_cache; touch .mypy_cache/a",
            "seem to be generated",
            "rm -r .mypy_cache",
        ),
        (
            "git commit -q --allow-empty -m x; git -c sequence.editor='echo break >' rebase -qi HEAD",
            "`git rebase` is unfinished",
            "git rebase --abort; git reset -q HEAD~",
        ),
    ] {
        let rig = steps(1);
        rig.script(&[&format!("{mess}; finish"), &format!("{mend}; finish")]);
        rig.run("").ok();
        assert!(rig.lines_at_home("prompts")[1].contains(told), "{mess}");
        rig.assert_committed([1]);
    }
}

#[test]
fn removals_renames_odd_names_and_the_tick_are_committed() {
    let rig = steps(1);
    rig.script(&[
        "git mv src/app.py 'src/[a] *.py'; echo x > ./-n; echo '- [x] Step 1' > docs/tasks.md; \
         echo learned > .ccc-progress.md; say TASK_COMPLETE",
    ]);
    rig.run("").ok();
    assert_eq!(rig.commits(), ["Step 1: -n docs/tasks.md src/[a] *.py"]);
    assert_eq!(rig.git_lines("status --short"), NONE);
}

#[test]
fn a_task_that_the_agent_committed_gets_no_second_commit() {
    let rig = steps(1);
    rig.script(&["work; git add src; git commit -q -m 'Step 1'; say TASK_COMPLETE"]);
    rig.run("").ok();
    rig.assert_committed([1]);
}

#[test]
fn the_agent_hears_why_a_git_hook_refused() {
    let rig = steps(2);
    rig.git_hook("pre-commit", "! grep breakpoint src/*.py");
    rig.script(&["echo breakpoint > src/step1.py; say TASK_COMPLETE"]);
    rig.run("").ok();
    assert!(rig.lines_at_home("prompts")[1].contains("src/step1.py:breakpoint"));
    rig.assert_committed(1..=2);
    assert_eq!(rig.clients_started(), 2);
}

#[test]
fn a_git_hook_that_mends_the_files_gets_a_second_try() {
    let rig = steps(1);
    rig.git_hook(
        "pre-commit",
        "grep -q tidy src/step1.py || { echo '# tidy' >> src/step1.py; exit 1; }",
    );
    rig.run("").ok();
    assert_eq!(
        rig.git_lines("show HEAD:src/step1.py"),
        ["step = 1", "# tidy"]
    );
}

/// A limit on the size of files stands in for a full disk. The log is the first to reach it.
#[test]
fn a_disk_that_fills_up_ends_the_run_and_loses_no_finished_task() {
    for spare_blocks in 0..8 {
        let rig = steps(4);
        let blocks = rig.read(LOG).len() / 512 + spare_blocks;
        let reply = rig
            .begin_after(&format!("trap '' XFSZ; ulimit -f {blocks}"), "")
            .end();
        reply.refuses(LOG).says("File too large");
        rig.run("").ok();
        rig.assert_committed(1..=4);
        assert_eq!(rig.logged("task_completed"), 4);
        rig.person("audit verify").ok();
    }
}

#[test]
fn a_record_that_cannot_be_written_ends_the_run_before_any_work() {
    let rig = steps(1);
    let lock = rig.root.join(".ccc-state.lock");
    fs::remove_file(&lock).unwrap();
    fs::create_dir(&lock).unwrap();
    rig.run("").refuses(".ccc-state.lock");
    assert!(rig.lines_at_home("starts").is_empty());
}

#[test]
fn a_record_that_becomes_unwritable_ends_the_run() {
    let rig = steps(2);
    rig.script(&[
        "finish",
        &format!(
            "(cd '{}'; rm .ccc-state.lock; mkdir .ccc-state.lock); finish",
            rig.root.display()
        ),
    ]);
    rig.run("").refuses(".ccc-state.lock");
    fs::remove_dir(rig.root.join(".ccc-state.lock")).unwrap();
    rig.run("").ok();
    rig.assert_committed(1..=2);
}
