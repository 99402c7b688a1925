//! What keeps a run from starting. No client gets a prompt, and no attempt is spent.

use super::rig::*;
use crate::harness::*;

#[track_caller]
fn assert_no_work_was_given(rig: &Rig) {
    assert_eq!(rig.lines_at_home("prompts").len(), 0);
    assert_eq!(rig.logged("attempt_failed"), 0);
}

#[test]
fn a_missing_client() {
    let rig = steps(1);
    run(rig.command("ccc-hook").arg("run").env("PATH", &rig.bin), "")
        .refuses("`claude` is not found");
    rig.person("run --client ./nothing")
        .refuses("`./nothing` is not found")
        .says("--client PATH");
    rig.person("run --client src/app.py")
        .refuses("Permission denied");
    assert_no_work_was_given(&rig);
}

#[test]
fn a_signed_out_client() {
    let rig = steps(1);
    rig.put_at_home("signed-out", "");
    rig.run("").refuses("signed out").says("claude auth login");
    assert_no_work_was_given(&rig);
}

#[test]
fn a_client_that_does_not_run_the_hooks() {
    let rig = steps(1);
    rig.put_at_home("no-hooks", "");
    rig.run("")
        .refuses("does not run our hooks")
        .says("ccc-hook doctor");
    assert_no_work_was_given(&rig);
}

#[test]
fn settings_that_lack_the_hooks_that_enforce() {
    let rig = steps(1);
    let hooks = json!([{"hooks": [{"type": "command", "command": "session-start", "args": []}]}]);
    rig.put(
        ".claude/settings.json",
        json!({"hooks": {"SessionStart": hooks}}).to_string(),
    );
    rig.run("").refuses("does not run our hooks");
    assert_no_work_was_given(&rig);
}

#[test]
fn a_client_that_fails_or_hangs_at_its_start() {
    let rig = steps(1);
    rig.put_at_home("at-start", "echo 'unknown option --frobnicate' >&2; exit 1");
    rig.run("")
        .refuses("The client did not start")
        .says("unknown option --frobnicate");
    rig.put_at_home("at-start", "sleep 600");
    rig.set("execution.max_silence_seconds=1");
    rig.run("").refuses("The client does not answer");
    assert_no_work_was_given(&rig);
}

#[test]
fn arguments_that_make_no_sense() {
    let rig = steps(1);
    rig.run("-- --resume=abc")
        .exits(2)
        .says("`--resume` cannot be passed on");
    rig.run("--max-cost 0").exits(2).says("an amount above 0");
    rig.run("--max-time soon").exits(2).says("--max-time");
    assert_no_work_was_given(&rig);
}

#[test]
fn an_agent_or_no_workflow() {
    unlisted().run("").refuses("ccc-hook start");
    let rig = steps(1);
    rig.start();
    rig.bash("ccc-hook run").denies("[people-only]");
    rig.agent("run").refuses("person");
    rig.slash("run").says("terminal");
    assert_no_work_was_given(&rig);
}

#[test]
fn checks_that_nobody_has_trusted() {
    let rig = steps(1);
    rig.put(PREFERENCES, "verify:\n  commands: [touch ran]\n");
    rig.run("").refuses("ccc-hook trust");
    assert!(!rig.has("ran"));
    assert_no_work_was_given(&rig);
}

#[test]
fn a_second_runner_on_the_same_workflow_but_not_on_another_branch() {
    let rig = steps(1);
    rig.script(&["linger; finish"]);
    let first = rig.begin_and_linger("");
    rig.run("")
        .refuses("A runner is already at work on \"Steps\"");

    rig.git("worktree add -q -b other ../other main");
    let other = rig.at("../other");
    other.person("start Other --quick").ok();
    other.person("tasks --count 1").ok();
    rig.begin_after("cd ../other", "").end().ok();
    assert_eq!(rig.git_lines("log --format=%s main..other"), ["Task 1"]);

    rig.let_go_on();
    first.end().ok();
    rig.assert_committed([1]);
}
