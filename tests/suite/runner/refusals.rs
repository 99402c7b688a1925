//! What keeps a run from starting. No client gets a prompt, and no attempt is spent.

use super::rig::*;
use crate::harness::*;

#[track_caller]
fn gave_no_work(night: &Night) {
    assert_eq!(
        (
            night.lines_at_home("prompts").len(),
            night.logged("attempt_failed")
        ),
        (0, 0)
    );
}

#[test]
fn a_missing_client() {
    let night = steps(1);
    run(
        night.command("ccc-hook").arg("run").env("PATH", &night.bin),
        "",
    )
    .refuses("`claude` is not found");
    night
        .person("run --client ./nothing")
        .refuses("`./nothing` is not found")
        .says("--client PATH");
    night
        .person("run --client src/app.py")
        .refuses("Permission denied");
    gave_no_work(&night);
}

#[test]
fn a_signed_out_client() {
    let night = steps(1);
    night.put_at_home("signed-out", "");
    night
        .run("")
        .refuses("signed out")
        .says("claude auth login");
    gave_no_work(&night);
}

#[test]
fn a_client_that_does_not_run_the_hooks() {
    let night = steps(1);
    night.put_at_home("no-hooks", "");
    night
        .run("")
        .refuses("does not run our hooks")
        .says("ccc-hook doctor");
    gave_no_work(&night);
}

#[test]
fn settings_that_lack_the_hooks_that_enforce() {
    let night = steps(1);
    let hooks = json!([{"hooks": [{"type": "command", "command": "session-start", "args": []}]}]);
    night.put(
        ".claude/settings.json",
        json!({"hooks": {"SessionStart": hooks}}).to_string(),
    );
    night.run("").refuses("does not run our hooks");
    gave_no_work(&night);
}

#[test]
fn a_client_that_fails_or_hangs_at_its_start() {
    let night = steps(1);
    night.put_at_home("at-start", "echo 'unknown option --frobnicate' >&2; exit 1");
    night
        .run("")
        .refuses("The client did not start")
        .says("unknown option --frobnicate");
    night.put_at_home("at-start", "sleep 600");
    night.set("execution.max_silence_seconds=1");
    night.run("").refuses("The client does not answer");
    gave_no_work(&night);
}

#[test]
fn arguments_that_make_no_sense() {
    let night = steps(1);
    night
        .run("-- --resume=abc")
        .exits(2)
        .says("`--resume` cannot be passed on");
    night.run("--max-cost 0").exits(2).says("an amount above 0");
    night.run("--max-time soon").exits(2).says("--max-time");
    gave_no_work(&night);
}

#[test]
fn an_agent_or_no_workflow() {
    unlisted().run("").refuses("ccc-hook start");
    let night = steps(1);
    night.start();
    night.bash("ccc-hook run").denies("[people-only]");
    night.agent("run").refuses("person");
    night.slash("run").says("terminal");
    gave_no_work(&night);
}

#[test]
fn checks_that_nobody_has_trusted() {
    let night = steps(1);
    night.put(PREFERENCES, "verify:\n  commands: [touch ran]\n");
    night.run("").refuses("ccc-hook trust");
    assert!(!night.has("ran"));
    gave_no_work(&night);
}

#[test]
fn a_second_runner_on_the_same_workflow_but_not_on_another_branch() {
    let night = steps(1);
    night.script(&["linger; finish"]);
    let first = night.begin_and_linger("");
    night
        .run("")
        .refuses("A runner is already at work on \"Steps\"");

    night.git("worktree add -q -b other ../other main");
    let other = night.at("../other");
    other.person("start Other --quick").ok();
    other.person("tasks --count 1").ok();
    night.begin_after("cd ../other", "").end().ok();
    assert_eq!(night.ask_git("log --format=%s main..other"), ["Task 1"]);

    night.let_go_on();
    first.end().ok();
    night.has_committed([1]);
}
