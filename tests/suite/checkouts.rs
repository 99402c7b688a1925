//! Unusual checkouts, and git commands that move our files or the approved documents.

use crate::harness::*;

#[test]
fn without_git_a_workflow_runs_to_its_end() {
    let s = session().at("../plain");
    s.start();
    s.agent("start X --base main").refuses("git init");
    let s = s.at_gate_3();
    s.bash("gh pr merge").denies("Gate 3");
    s.person("approve 3").ok();
    s.bash("gh pr merge").silent();
    s.agent("start Next").ok();
}

#[test]
fn a_repository_without_commits_has_all_of_the_work_as_its_change() {
    let s = session().at("../fresh");
    s.git("init -q -b main");
    s.start();
    let s = s.built("app.py");
    s.bash("git push origin main").denies("Gate 3");
    s.person("approve 3").ok().says("1 file");
    assert_eq!(s.running(), NONE);
}

#[test]
fn work_that_began_before_git_init_gets_a_branch() {
    let s = session().at("../plain");
    s.start();
    let s = s.executing(TASKS);
    s.git("init -q -b main");
    s.stop("TASK_COMPLETE").blocks("Quote commas");
    assert_eq!(s.running(), ["main"]);

    s.git("check-ignore -q .ccc-state.json");
}

#[test]
fn work_on_a_detached_head_is_held_and_takes_the_first_branch() {
    let s = session();
    s.git("checkout -q --detach");
    let s = s.built("src/a.py");
    s.bash("git push origin HEAD:main").denies("Gate 3");
    s.call("git checkout -q -b export");
    assert_eq!(s.running(), ["export"]);
}

#[test]
fn the_worktrees_of_a_bare_repository_share_a_record_inside_it() {
    let s = session();
    s.git("clone -q --bare . ../bare.git");
    let bare = s.at("../bare.git");
    let one = bare.worktree("one", "A").at_gate_1();
    let two = bare.worktree("two", "B");
    one.edit().denies("Gate 1");
    two.approved("src/b.py")
        .bash("git push origin HEAD:main")
        .silent();
    assert_eq!(one.running(), ["one", "two"]);
    assert!(bare.has(LOG));
}

#[test]
fn a_deleted_worktree_leaves_its_workflow_to_be_approved_or_cancelled() {
    let s = session();
    s.worktree("one", "B").built("src/a.py");
    s.worktree("two", "C").built("src/b.py");
    for gone in ["one", "two"] {
        std::fs::remove_dir_all(s.root.with_file_name(gone)).unwrap();
    }
    s.git("worktree prune");
    s.git("branch -q -D two");
    s.edit().silent();
    s.person("approve 3 --workflow one").ok().says("1 file");
    s.person("approve 3 --workflow two").refuses("two is gone");
    s.person("cancel --workflow two").ok();
    s.call("git checkout -q main && git merge -q one")
        .tells("has ended");
    assert_eq!(s.violations(), NONE);
}

#[test]
fn a_stash_that_takes_the_approved_spec_away_can_be_popped() {
    let s = session();
    s.commit("docs/spec.md", "# An early draft\n");
    let s = s.at_gate_1();
    s.bash("git stash pop").denies("Gate 1");
    s.person("cancel").ok();
    let s = s.executing(TASKS);
    s.call("git stash -u").tells("Gate 1");
    s.edit().denies("Gate 1");
    s.call("git stash pop");
    s.edit().silent();
}

#[test]
fn another_branchs_copy_of_the_spec_reopens_nothing() {
    let s = session();
    s.git("checkout -q main");
    s.commit("docs/spec.md", "# The last feature's\n");
    s.git("checkout -q -B feature");
    let s = s.executing(TASKS);
    s.commit("docs/spec.md", SPEC);
    s.call("git checkout -q main");
    s.call("git checkout -q feature");
    assert_eq!(s.logged("gate_reopened"), 0);
}

#[test]
fn gate_3_needs_the_approved_documents_back() {
    let s = session().at_gate_3();
    s.remove("docs/spec.md");
    s.edit().silent();
    s.person("approve 3").refuses("docs/spec.md");
    s.put("docs/spec.md", SPEC);
    s.person("approve 3").ok();
}

#[test]
fn a_lost_log_keeps_every_workflow_and_approves_nothing_that_has_changed() {
    let a = session().executing(TASKS);
    let b = a.worktree("refunds", "B").approved("src/b.py");
    a.remove(LOG);
    a.put("docs/spec.md", format!("{SPEC}- Orders are deleted\n"));
    b.commit("src/b.py", "more\n");
    a.edit().denies("Gate 1");
    b.bash("gh pr merge").denies("Gate 3");
}

#[test]
fn a_copy_at_another_path_has_no_autonomy_and_tracking_fails_the_doctor() {
    let s = session().at_gate_1();
    s.slash("autonomy on");
    s.git("add -f .ccc-state.json .ccc-audit.jsonl docs");
    s.git("commit -q -m all");
    s.person("doctor").exits(1).says("FAIL  Git tracks");
    s.git("clone -q . ../copy");
    s.at("../copy").edit().denies("Gate 1").tells("copied");
    s.edit().tells("autonomy");
}

#[test]
#[cfg_attr(windows, ignore = "runs a shell script as a program")]
fn an_ordinary_call_starts_no_process_and_takes_no_lock_with_fifty_workflows() {
    let s = session();
    for number in 0..49 {
        s.git(&format!("checkout -q -b work-{number} main"));
        s.person(&format!("start Work {number}")).ok();
    }
    s.git("checkout -q feature");
    let s = s.executing(TASKS);
    // The only git on the hooks' PATH is a spy that records being run.
    s.put(
        "../git",
        format!("#!/bin/sh\necho \"$@\" >> '{}/started'\n", s.home.display()),
    );
    let spy_folder = s.install(&s.root.join("../git"));
    s.remove(".ccc-state.lock");
    let mut calls =
        vec![json!({"tool_name": "Edit", "tool_input": {"file_path": s.root.join("src/app.py")}})];
    for command in [
        "ls -l",
        "make test",
        "git status",
        "git add -A && git commit -m x",
    ] {
        calls.push(json!({"tool_name": "Bash", "tool_input": {"command": command}}));
    }
    for call in calls {
        for (hook, event) in [("pre-tool", "PreToolUse"), ("post-tool", "PostToolUse")] {
            run(
                s.shell(hook).env("PATH", &spy_folder),
                s.payload(event, call.clone()),
            )
            .silent();
        }
    }
    assert_eq!(s.read("../home/started"), "");
    assert!(!s.has(".ccc-state.lock"));

    // A push does run git, which shows that the spy works.
    run(
        s.shell("pre-tool").env("PATH", &spy_folder),
        s.payload(
            "PreToolUse",
            json!({"tool_name": "Bash", "tool_input": {"command": "git push"}}),
        ),
    );
    assert_ne!(s.read("../home/started"), "");
}
