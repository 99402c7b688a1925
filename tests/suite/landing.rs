//! Gate 3: what an approval is bound to, what may land, and how a workflow ends.

use crate::harness::*;

const LINES: &str = "a\nb\nc\nd\ne\nf\ng\nh\ni\nj\n\nk\nl\n";

/// The feature changes line `i` of a file that is on main.
fn approved_edit() -> Session {
    let s = session();
    s.git("checkout -q main");
    s.commit("src/é.txt", LINES);
    s.git("checkout -q -B feature");
    s.commit("src/é.txt", &LINES.replace('i', "I"));
    s.approved("src/new.py")
}

#[test]
fn an_approval_survives_a_squash_and_a_rebase() {
    let s = approved_edit();
    let assert_may_land = || s.bash("git push origin HEAD:main").silent();
    s.git("reset -q --soft main");
    s.git("commit -q -m squashed");
    assert_may_land();
    s.git("checkout -q main");
    s.commit("src/é.txt", &format!("new first line\n{LINES}"));
    s.git("rebase -q main feature");
    assert_may_land();

    s.git("pack-refs --all");
    assert_may_land();
    assert_eq!(s.logged("gate_reopened"), 0);
}

#[test]
fn any_other_difference_reopens_the_gate_and_is_shown() {
    type Change = fn(&Session);
    let changes: [(&str, Change); 5] = [
        ("src/new.py", |s| s.commit("src/new.py", "rows =  []\n")),
        ("src/new.py", |s| s.commit("src/new.py", "rows = []")),
        ("src/logo.png", |s| s.commit("src/logo.png", "\0\u{1}")),
        ("src/new.py", |s| {
            s.git("update-index --chmod=+x src/new.py");
            s.git("commit -q -m mode");
        }),
        ("src/é.txt", |s| {
            s.git("checkout -q main");
            s.commit("src/é.txt", &LINES.replace('f', "context"));
            s.git("rebase -q main feature");
        }),
    ];
    for (file, change) in changes {
        let s = approved_edit();
        change(&s);
        s.bash("gh pr merge").denies("Gate 3");
        s.agent("question").ok().says(&format!("- {file}"));
    }
}

#[test]
fn the_users_git_settings_alter_no_digest() {
    let s = approved_edit();
    s.git("mv src/app.py src/moved.py");
    s.commit("src/logo.png", "\0\u{1}");
    s.person("approve 3").ok();
    let settings = "diff.renames=copies diff.context=9 diff.interHunkContext=20 \
        diff.noprefix=true diff.algorithm=patience diff.suppressBlankEmpty=true \
        diff.external=false diff.loud.textconv=rev diff.loud.xfuncname=. color.ui=always \
        core.quotePath=false core.abbrev=4 diff.mnemonicPrefix=true diff.indentHeuristic=false \
        diff.orderFile=.git/order";
    for setting in settings.split_whitespace() {
        s.git(&format!("config {}", setting.replace('=', " ")));
    }
    s.put(".git/order", "*.txt\n");
    s.put(".git/info/attributes", "*.txt diff=loud\n*.py -diff\n");
    let call = json!({"tool_name": "Bash", "tool_input": {"command": "gh pr merge"}});
    run(
        s.shell("pre-tool").env("GIT_DIFF_OPTS", "-u0"),
        s.payload("PreToolUse", call),
    )
    .silent();
}

#[test]
fn only_the_approved_change_lands() {
    let s = session().with_origin().approved("src/a.py");
    s.git("checkout -q -b more");
    s.commit("src/more.py", "x");
    s.git("checkout -q feature");
    for other in [
        "git push origin more:main",
        "git checkout main && git merge more",
        "git commit -am x && git push origin HEAD:main",
    ] {
        s.bash(other).denies("[merge-held]");
    }
    s.bash("git push -u origin feature && gh pr create --fill")
        .silent();
    s.call(
        "git checkout -q main && git merge -q --no-ff --no-edit feature && git push -q origin main",
    )
    .tells("has ended");
    assert_eq!(s.violations(), NONE);
}

#[test]
fn two_approved_changes_land_together_and_an_unapproved_parent_holds_its_child() {
    let a = session().with_origin().built("src/a.py");
    a.git("worktree add -q -b child ../child feature");
    let b = a.at("../child").other("B");
    b.start();
    let b = b.approved("src/b.py");
    b.bash("git push origin HEAD:main")
        .denies("--workflow feature");
    a.person("approve 3").ok();
    b.call("git push -q origin HEAD:main");
    assert_eq!(a.running(), NONE);
    assert_eq!(a.violations(), NONE);
}

#[test]
fn gate_3_guards_the_base_the_default_and_the_protected_branches() {
    let s = session().trusted("gates: {protected_branches: ['release/*']}");
    s.git("update-ref refs/remotes/origin/stable HEAD");
    s.git("symbolic-ref refs/remotes/origin/HEAD refs/remotes/origin/stable");
    s.git("branch develop");
    s.agent("start X --base nowhere").refuses("nowhere");
    s.git("branch -q --set-upstream-to develop");
    let s = s.built("src/a.py");
    for held in ["develop", "stable", "release/2"] {
        s.bash(&format!("git push origin HEAD:{held}"))
            .denies("Gate 3");
    }
    s.bash("git push origin HEAD:main").silent();
}

#[test]
fn an_unknown_pull_request_is_taken_for_the_current_workflows_or_needs_confirming() {
    let a = session().built("src/a.py");
    a.bash("gh pr merge 7").denies("Gate 3");
    a.worktree("idle", "B")
        .bash("gh pr merge 7")
        .asks("[unknown-pull-request]");
}

#[test]
fn the_workflow_ends_however_someone_else_merges_it() {
    for merge in [
        &["merge -q --no-ff -m merged origin/feature"][..],
        &["merge -q --squash origin/feature", "commit -q -m squash"],
        &["cherry-pick main..origin/feature"],
    ] {
        for is_approved in [true, false] {
            let s = session().with_origin();
            s.commit("src/first.py", "x\n");
            let s = if is_approved {
                s.approved("src/a.py")
            } else {
                s.built("src/a.py")
            };
            s.git("push -q origin feature");
            let other = s.colleague();
            other.commit("src/theirs.py", "y\n");
            for step in merge {
                other.git(step);
            }
            other.git("push -q");
            s.call("git fetch -q");
            assert_eq!(s.running(), NONE, "{merge:?}");
            let expected: &[&str] = if is_approved {
                &[]
            } else {
                &["merged_outside"]
            };
            assert_eq!(s.violations(), expected, "{merge:?}");
        }
    }
}

#[test]
fn catching_up_with_the_base_ends_nothing() {
    for start_on in ["feature", "main"] {
        let s = session().with_origin();
        s.git(&format!("checkout -q {start_on}"));
        let s = s.executing(TASKS);
        let other = s.colleague();
        other.commit("src/theirs.py", "y\n");
        other.git("push -q");
        s.call("git pull -q --rebase origin main");
        assert!(s.has("src/theirs.py"));
        assert_eq!(s.violations(), NONE);
        assert_eq!(s.running(), [start_on]);
    }
}

#[test]
fn a_local_merge_ends_nothing_while_the_remote_lacks_it() {
    let s = session().with_origin().approved("src/a.py");
    s.call("git checkout -q main && git merge -q --squash feature && git commit -q -m squash");
    assert_eq!(s.running(), ["feature"]);
    s.call("git push -q").tells("has ended");
    assert_eq!(s.violations(), NONE);
}

#[test]
#[cfg_attr(windows, ignore = "runs a shell script as a program")]
fn a_script_that_lands_unapproved_work_is_a_breach() {
    for lands in [
        "git fetch -q . feature:main",
        "git push -q origin HEAD:main",
    ] {
        let s = session().with_origin().built("src/a.py");

        s.put("../ship", format!("#!/bin/sh\n{lands}\n"));
        let bin = s.install(&s.root.join("../ship"));
        s.call(&format!("PATH=$PATH:{} ship", bin.display()))
            .tells("main");
        assert_eq!(s.logged("gate_breach"), 1, "{lands}");
    }
}

#[test]
fn a_persons_commit_on_main_is_no_breach_of_the_agents() {
    let s = session().built("src/a.py");
    s.git("worktree add -q ../trunk main");
    s.bash("make test").silent();
    s.at("../trunk").commit("src/theirs.py", "x");
    s.ran("Bash", json!({"command": "make test"})).silent();
}

#[test]
#[cfg_attr(windows, ignore = "runs a shell script as a program")]
fn the_pre_push_hook_refuses_only_the_agents_unapproved_push() {
    let s = session().with_origin();
    s.person("init").ok().says("pre-push");
    let b = s.worktree("export", "B").built("src/a.py");
    b.agent_git("push -q origin export").ok();
    b.agent_git("push -q origin HEAD:main")
        .exits(1)
        .says("Gate 3");
    b.agent_git("push -q ../origin.git HEAD:main").exits(1);
    b.person("approve 3").ok();
    b.agent_git("push -q origin HEAD:main").ok();
    s.git("merge -q origin/main");
    // The person's own push is never refused.
    s.built("src/b.py").git("push -q origin HEAD:main");
}

#[test]
#[cfg_attr(windows, ignore = "runs a shell script as a program")]
fn the_pre_push_hook_replaces_no_other_and_passes_if_ccc_hook_is_missing() {
    const HOOK: &str = ".git/hooks/pre-push";
    let s = session().with_origin();
    s.person("init --no-git-hook").ok();
    assert!(!s.has(HOOK));
    s.person("init").ok();
    let ours = s.read(HOOK);
    s.person("uninstall").ok();
    assert!(!s.has(HOOK));

    s.put(
        "../gone.sh",
        ours.replace(s.bin.to_str().unwrap(), "/nowhere"),
    );
    run(
        s.shell("/bin/sh").env("PATH", "/nowhere").arg("../gone.sh"),
        "",
    )
    .ok();

    s.put(HOOK, "#!/bin/sh\nmake lint\n");
    s.person("init").ok().says("ccc-hook pre-push \"$@\"");
    s.person("uninstall").ok();
    assert_eq!(s.read(HOOK), "#!/bin/sh\nmake lint\n");
}

#[test]
fn a_pull_request_that_is_behind_its_branch_is_not_the_approved_change() {
    let s = session().with_origin();
    s.commit("src/new.py", "an early try\n");
    s.git("push -q -u origin feature");
    let s = s.approved("src/new.py");
    s.bash("gh pr merge --squash").denies("push");
    s.bash("git push && gh pr merge --squash").silent();
    s.git("push -q");
    s.bash("gh pr merge --squash").silent();
}

#[test]
fn a_copy_of_unapproved_work_is_held_like_the_work() {
    let s = session().with_origin();
    s.commit("src/first.py", "first = 1\n");
    let s = s.built("src/new.py");
    let other = s.worktree("copy", "B");
    other.commit("src/own.py", "own = 1\n");
    other.bash("git push origin HEAD:main").silent();
    for number in 0..20 {
        other.commit("src/own.py", &format!("own = {number}0\n"));
    }
    other.git("cherry-pick feature");
    other.bash("git push origin HEAD:main").denies("Gate 3");
    other.git("reset -q --hard HEAD~");
    other.git("merge -q --squash feature");
    other.git("commit -q -m squashed");
    other.bash("git push origin HEAD:main").denies("Gate 3");
}

#[test]
fn gate_3_is_not_passed_on_an_empty_branch_while_the_work_is_on_another() {
    let s = session().executing("- [ ] The only task\n");
    s.git("checkout -q -b wandered");
    s.commit("src/new.py", "rows = []\n");
    s.stop("TASK_COMPLETE").blocks("wandered");
    s.person("approve 3").refuses("git merge wandered");
}

#[test]
fn a_renamed_branch_keeps_its_gates_for_everyone() {
    let s = session().at_gate_1();
    s.git("branch -m renamed");
    s.other("B").edit().denies("[gate-closed]");
    assert_eq!(s.running(), ["renamed"]);
}

#[test]
fn a_look_at_a_colleagues_branch_does_not_move_the_workflow() {
    let s = session().with_origin();
    s.commit("src/theirs.py", "theirs = 1\n");
    s.git("push -q origin feature");
    s.git("checkout -q main");
    let s = s.at_gate_1();
    s.call("git checkout -q feature");
    assert_eq!(s.running(), ["main"]);
    s.call("git checkout -q -b mine main");
    assert_eq!(s.running(), ["mine"]);
}

#[test]
fn a_fork_may_catch_up_with_its_original() {
    let s = session().with_origin();
    s.git("checkout -q -b scratch main");
    s.commit("src/theirs.py", "theirs = 1\n");
    s.git("init -q --bare ../original.git");
    s.git("remote add upstream ../original.git");
    s.git("push -q upstream HEAD:main");
    s.git("checkout -q feature");
    let s = s.built("src/new.py");
    s.call("git checkout -q main && git merge -q upstream/main")
        .silent();
    assert!(s.has("src/theirs.py"));
    assert_eq!(s.violations(), NONE);
}

#[test]
fn stacked_work_ends_on_the_default_branch_once_its_base_is_gone() {
    let s = session();
    s.commit("src/lower.py", "lower = 1\n");
    s.git("checkout -q -b upper");
    s.agent("start Upper --quick --base feature").ok();
    s.commit("src/upper.py", "upper = 1\n");
    s.git("branch -f main feature");
    s.git("branch -D feature");
    assert_eq!(s.running(), ["upper"]);
    s.git("branch -f main upper");
    assert_eq!(s.running(), NONE);
    assert_eq!(s.violations(), ["merged_outside"]);
}

#[test]
fn without_a_default_branch_start_says_which_base_it_took() {
    let s = session();
    s.git("branch -m main develop");
    s.person("start Export").ok().says("--base");
    s.person("cancel").ok();
    s.person("start Export --base develop")
        .ok()
        .never_says("--base");
}

#[test]
fn a_script_that_moves_a_branch_which_a_pattern_protects_is_a_breach() {
    let s = session().trusted("gates: {protected_branches: ['release/*']}");
    s.git("branch release/1 main");
    let s = s.built("src/new.py");
    s.put("../land.sh", "git branch -f release/1 feature\n");
    s.call("sh ../land.sh").tells("release/1");
}
