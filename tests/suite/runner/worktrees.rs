//! The runner's own worktrees, and the person who goes on working beside them.

use std::fs;

use super::rig::{Rig, steps};
use crate::harness::*;
use crate::runner::rig::unlisted;

/// The person acts while the first task's agent waits.
fn meanwhile(rig: &Rig, flags: &str, act: impl FnOnce()) -> Reply {
    rig.script(&["pwd > ~/where; linger; finish"]);
    let running = rig.begin_and_linger(flags);
    act();
    rig.let_go_on();
    running.end()
}

#[test]
fn the_person_may_commit_rebase_and_switch_branches() {
    let rig = steps(2);
    meanwhile(&rig, "", || {
        rig.git("checkout -q main");
        rig.commit("hotfix.py", "x = 1\n");
        rig.git("rebase -q main feature");
        rig.commit("mine.py", "x = 2\n");
        rig.git("checkout -q main");
    })
    .ok();
    assert_eq!(
        rig.git_lines("log --format=%s main..feature"),
        ["Step 2", "Step 1", "Change mine.py", "Plan"]
    );
    assert_eq!(rig.git_lines("status --short"), NONE);
    assert!(!rig.has("src/step1.py"));
    rig.assert_no_worktree();
}

#[test]
fn finished_work_waits_for_what_is_in_its_way() {
    for ignored in ["", "src/step1.py\n"] {
        let rig = steps(2);
        rig.put(".git/info/exclude", format!(".ccc-*\n{ignored}"));
        rig.put("src/step1.py", "mine\n");
        rig.script(&["work; git add -f src; say TASK_COMPLETE"]);
        rig.run("")
            .refuses("src/step1.py")
            .says("then `ccc-hook run`");
        assert_eq!(rig.read("src/step1.py"), "mine\n");
        rig.person("approve 3")
            .refuses("have not reached the branch");

        rig.remove("src/step1.py");
        rig.commit("mine.py", "x = 1\n");
        rig.run("").ok();
        assert_eq!(
            rig.git_lines("log --format=%s -3"),
            ["Step 2", "Step 1", "Change mine.py"]
        );
        assert_eq!(rig.clients_started(), 2);
        rig.assert_no_worktree();
    }
}

#[test]
fn finished_work_that_conflicts_with_a_commit_says_what_to_type() {
    let rig = steps(1);
    rig.put("src/step1.py", "mine\n");
    rig.run("").exits(1);
    rig.commit("src/step1.py", "mine\n");
    let reply = rig.run("").refuses("conflict");
    let merge = reply
        .err
        .split('`')
        .find(|words| words.starts_with("git merge"))
        .unwrap();
    rig.sh(&format!("{merge} -X theirs")).ok();
    rig.run("").ok();
    assert_eq!(rig.clients_started(), 1);
}

#[test]
fn a_worktree_that_is_deleted_under_it_costs_no_attempt() {
    let rig = steps(2);
    meanwhile(&rig, "", || {
        fs::remove_dir_all(&rig.lines_at_home("where")[0]).unwrap()
    })
    .exits(1);
    rig.script(&[]);
    rig.run("").ok();
    rig.assert_committed(1..=2);
    rig.assert_no_worktree();
}

#[test]
fn a_worktree_has_the_packages_and_what_is_listed_and_no_other_ignored_file() {
    let rig = steps(1);
    rig.put(
        ".git/info/exclude",
        ".ccc-*\nnode_modules/\n.venv/\n.env\nprivate.txt\nmade\n",
    );
    rig.commit(".worktreeinclude", ".env\n");
    for name in [
        "node_modules/a/index.js",
        ".venv/pyvenv.cfg",
        ".env",
        "private.txt",
    ] {
        rig.put(name, "x\n");
    }
    rig.put(
        ".venv/lib/shop.pth",
        format!("{}/src\n", rig.root.display()),
    );
    rig.set("worktree.setup=touch made");
    rig.script(&["ls -A > ~/seen; [ \"$(cat .venv/lib/shop.pth)\" = \"$PWD/src\" ] && echo y > node_modules/a/index.js && finish"]);
    rig.run("--max-time 1m").ok();
    let seen = rig.lines_at_home("seen");
    assert!(
        ["made", ".env"]
            .iter()
            .all(|name| seen.contains(&name.to_string()))
            && !seen.contains(&"private.txt".into())
    );
    assert_eq!(rig.read("node_modules/a/index.js"), "x\n");
}

#[test]
fn checks_that_would_not_work_there_stop_the_run_before_any_work() {
    for command in ["test -e local.cfg", "no-such-program"] {
        let rig = steps(1);
        rig.put(".git/info/exclude", ".ccc-*\nlocal.cfg\n");
        rig.put("local.cfg", "");
        rig.set(&format!("verify.commands={command}"));
        rig.run("")
            .refuses("local.cfg")
            .says(".worktreeinclude")
            .says("worktree.setup");
        assert_eq!(rig.clients_started(), 0);
        rig.assert_no_worktree();
    }
}

#[test]
fn tests_that_load_the_persons_checkout_stop_the_run_before_any_work() {
    let rig = steps(1);
    rig.commit("src/app.py", &"total = 1\n".repeat(300));
    let check = format!(
        "grep -q total '{}/src/app.py' && echo 'test total ... ok'",
        rig.root.display()
    );
    rig.commit("check.sh", &check);
    rig.set("verify.commands=sh check.sh");
    rig.run("").refuses("load it from somewhere else");
    rig.run("--in-place").ok();
}

#[test]
fn checks_that_begin_to_fail_anyway_cost_no_attempt() {
    let rig = steps(3);
    rig.set("verify.commands=! cat ~/down");
    rig.script(&[
        "finish",
        "echo NO-DATABASE > ~/down; finish",
        "say TASK_COMPLETE",
    ]);
    rig.run("--keep-going").refuses("NO-DATABASE");
    fs::remove_file(rig.home.join("down")).unwrap();
    rig.run("").ok();
    rig.assert_committed(1..=3);
    assert_eq!(rig.logged("attempt_failed"), 0);
}

#[test]
fn a_sparse_checkout_a_submodule_and_a_name_that_is_not_unicode() {
    let rig = steps(1);
    rig.sh("git init -q ../lib && echo x > ../lib/x && git -C ../lib add x && git -C ../lib commit -qm x
        git -c protocol.file.allow=always submodule -q add ../lib lib && git commit -qm Lib
        git sparse-checkout set src docs").ok();
    rig.set("verify.commands=test -e lib/x");
    rig.script(&["mkdir other; touch other/a \"src/$(printf 'caf\\351')\"; finish"]);
    rig.run("").ok();
    assert_eq!(
        rig.git_lines("show --format= --name-only"),
        ["other/a", "\"src/caf\\351\"", "src/step1.py"]
    );
    assert_eq!(
        rig.git_lines("status --short"),
        ["?? .ccc-preferences.yaml"]
    );
    rig.assert_no_worktree();
}

#[test]
fn an_agents_own_commit_keeps_its_message_and_loses_the_borrowed_task_list() {
    let rig = unlisted();
    rig.put("docs/tasks.md", "- [ ] Step 1\n");
    rig.person("start Steps --quick").ok();
    rig.person("tasks docs/tasks.md").ok();
    rig.git_hook("commit-msg", "grep -q '^feat: ' \"$1\"");
    rig.script(&["work; git add -A; git commit -qm 'feat: a step'; say TASK_COMPLETE"]);
    rig.run("").ok();
    assert_eq!(rig.commits(), ["feat: a step: src/step1.py"]);
}

#[test]
fn source_that_git_ignores_is_not_left_out_in_silence() {
    let rig = steps(1);
    rig.put(".git/info/exclude", ".ccc-*\nbuild/\n");
    let write = r#"mkdir src/build; echo 'x = 1' > src/build/new.py; hook post-tool PostToolUse "\"tool_name\": \"Write\", \"tool_input\": {\"file_path\": \"$PWD/src/build/new.py\", \"content\": \"x\"}" >/dev/null; finish"#;
    rig.script(&[write, "git add -f src/build; say TASK_COMPLETE"]);
    rig.run("").ok();
    assert!(rig.lines_at_home("prompts")[1].contains("src/build/new.py"));
    assert_eq!(rig.commits(), ["Step 1: src/build/new.py src/step1.py"]);
}

/// That runner had finished the first of two tasks, and a git hook had refused its commit.
#[test]
fn a_run_that_format_version_2_left_unfinished_goes_on() {
    let rig = unlisted();
    rig.put("docs/tasks.md", "- [ ] Step 1\n- [ ] Step 2\n");
    rig.git("add docs");
    rig.git("commit -q -m Plan");
    rig.put("src/step1.py", "step = 1\n");
    rig.put(STATE, include_str!("../../fixtures/v2-run/state.json"));
    rig.put(LOG, include_str!("../../fixtures/v2-run/audit.jsonl"));
    rig.run("").ok();
    rig.assert_committed(1..=2);
    assert_eq!(rig.clients_started(), 1);
}
