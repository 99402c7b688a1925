//! `ccc-hook run`.

use std::process::Command;

use crate::client::Client;
use crate::model::{Model, Turn, rate_limit};
use crate::script::{always, call, say};
use crate::support::run;

fn with_three_tasks() -> Client {
    let client = Client::installed();
    let p = &client.project;
    p.person("config set 'verify.commands=! grep -r broken src'")
        .ok();
    p.put("docs/tasks.md", "- [ ] Alpha\n- [ ] Beta\n- [ ] Gamma\n");
    p.person("start Steps --quick").ok();
    p.person("tasks docs/tasks.md").ok();
    client
}

fn runner(client: &Client, model: &Model) -> Command {
    let mut command = client.confined("ccc-hook", model.port);
    command.args([
        "run",
        "--client",
        &Client::path(),
        "--",
        "--permission-mode",
        "acceptEdits",
    ]);
    command.env("CCC_DEBUG_HURRY", "1");
    command
}

/// In the client's own worktree.
fn write_here(name: &str, content: &str) -> Turn {
    call(
        "Write",
        serde_json::json!({"file_path": name, "content": content}),
    )
}

#[test]
#[ignore = "needs the client"]
fn each_task_has_a_fresh_context_and_a_commit_despite_a_rate_limit_and_a_failed_check() {
    let client = with_three_tasks();
    let p = &client.project;
    let model = Model::playing(vec![
        write_here("src/alpha.py", "mark_of_alpha = 1\n"),
        say("TASK_COMPLETE"),
        write_here("src/beta.py", "mark_of_beta = 1\n"),
        always(rate_limit()),
        say("TASK_COMPLETE"),
        write_here("src/gamma.py", "broken\n"),
        say("TASK_COMPLETE"),
        write_here("src/gamma.py", "mark_of_gamma = 1\n"),
        say("TASK_COMPLETE"),
    ]);
    let said = run(&mut runner(&client, &model), "").ok().out;
    for words in [
        "Rate limited. Waiting 5s",
        "Tasks: 3 of 3 done",
        "`ccc-hook approve 3`",
    ] {
        assert!(said.contains(words), "{words} in {said}");
    }
    let log = client.git("log --reverse --format=%s --name-only main..");
    let log = Vec::from_iter(log.split_whitespace());
    assert_eq!(
        log,
        [
            "Alpha",
            "src/alpha.py",
            "Beta",
            "src/beta.py",
            "Gamma",
            "src/gamma.py"
        ]
    );

    let requests = model.requests();
    let after_the_limit = &requests[4];
    let last = &requests[8];
    assert!(after_the_limit.contains("mark_of_beta"));
    assert!(!after_the_limit.contains("mark_of_alpha"));
    assert!(last.contains("src/gamma.py:broken"), "{last}");
    assert!(!last.contains("mark_of_beta"), "{last}");
    let failures = p
        .records()
        .into_iter()
        .filter(|record| record["event"] == "attempt_failed")
        .count();
    assert_eq!(failures, 1);
    assert_eq!(p.state()["awaitingGate"], 3);
}

#[test]
#[ignore = "needs the client"]
fn a_client_that_is_signed_out_or_skips_the_hooks_is_given_no_work() {
    let client = with_three_tasks();
    let model = Model::playing(Vec::new());
    let said = run(runner(&client, &model).env_remove("ANTHROPIC_API_KEY"), "")
        .exits(1)
        .err;
    assert!(said.contains("signed out"), "{said}");
    let said = run(
        runner(&client, &model).args(["--setting-sources", "user"]),
        "",
    )
    .exits(1)
    .err;
    assert!(said.contains("does not run our hooks"), "{said}");
    assert!(model.requests().is_empty());
}
