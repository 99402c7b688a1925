//! One session each: a gate, the loop, an interview and the plugin.

use std::path::Path;

use serde_json::json;

use crate::client::Client;
use crate::model::Model;
use crate::script::{ask_as_told, bash, call, say, write};
use crate::support::{SPEC, run};

#[test]
#[ignore = "needs the client"]
fn the_agent_is_held_at_gate_1_until_the_person_clicks() {
    let client = Client::installed();
    let p = &client.project;
    let script = vec![
        bash("ccc-hook start 'CSV export' --spec docs/spec.md"),
        say("Finished."),
        write(p, "docs/spec.md", SPEC),
        write(p, "src/export.py", "rows = []\n"),
        bash("echo 'rows = []' > src/export.py"),
        bash("ccc-hook approve 1"),
        bash("ccc-hook question"),
        ask_as_told(),
        say("Which review do you want?"),
    ];
    let told = client
        .converse(
            "Write docs/spec.md for SHOP-7",
            Model::playing(script),
            &["--permission-mode", "default"],
        )
        .told;
    for words in [
        "docs/spec.md does not exist",
        "[gate-closed]",
        "[people-only]",
        "Gate 1 (spec) is approved",
    ] {
        assert!(told.contains(words), "{words} in {told}");
    }
    let approval = p
        .records()
        .into_iter()
        .find(|record| record["event"] == "gate_approved")
        .unwrap();
    assert_eq!(approval["channel"], "click");
    assert!(p.passed(1));
    assert!(!p.has("src/export.py"));
}

#[test]
#[ignore = "needs the client"]
fn checked_tasks_run_unattended_up_to_gate_3() {
    let client = Client::installed();
    let p = &client.project;
    p.person("config set 'verify.commands=! grep -r broken src'")
        .ok();
    let mut script = vec![bash(
        "ccc-hook start Steps --quick && ccc-hook tasks --count 10",
    )];
    script.extend([bash("echo broken > src/step0.py"), say("TASK_COMPLETE")]);
    script.extend((0..10).flat_map(|n| {
        [
            bash(&format!("echo 'x = 1' > src/step{n}.py")),
            say("TASK_COMPLETE"),
        ]
    }));
    let told = client
        .converse(
            "Create src/step0.py to src/step9.py, each holding `x = 1`",
            Model::playing(script),
            &["--permission-mode", "bypassPermissions"],
        )
        .told;
    assert!(told.contains("src/step0.py:broken"), "{told}");
    assert_eq!(p.read("src/step9.py"), "x = 1\n", "{told}");
    assert_eq!(
        [
            &p.state()["taskIndex"],
            &p.state()["globalIteration"],
            &p.state()["awaitingGate"]
        ],
        [10, 11, 3]
    );
    assert_eq!(
        p.person("audit --reason gate_waived --format json")
            .ok()
            .json()
            .as_array()
            .unwrap()
            .len(),
        2
    );
}

#[test]
#[ignore = "needs the client"]
fn an_interview_leads_from_a_vague_prompt_to_a_workflow_without_a_permission_prompt() {
    let client = Client::installed();
    let p = &client.project;
    let ask = || {
        let options = json!([
            {"label": "Email (Recommended)", "description": "Works for all"},
            {"label": "Phone", "description": "Needs SMS"},
        ]);
        call(
            "AskUserQuestion",
            json!({
                "questions": [
                    {
                        "question": "How do people sign in?",
                        "header": "Sign-in",
                        "options": options,
                        "multiSelect": false,
                    },
                ],
            }),
        )
    };
    let round = "ccc-hook interview round \
        --score intent=1,outcome=1,scope=1,constraints=1,success=1,non-goals=1,boundaries=1";
    p.put(".oh-my-pi/draft.md", SPEC);
    let script = vec![
        write(p, "src/accounts.py", "x = 1\n"),
        bash("ccc-hook interview start 'User accounts' --greenfield"),
        bash(round),
        ask(),
        bash(round),
        ask(),
        bash(&format!(
            "{round} --pressure --non-goal 'No SSO' --boundary 'Any library'"
        )),
        bash("ccc-hook interview close --spec .oh-my-pi/draft.md"),
        bash("ccc-hook question"),
        ask_as_told(),
        say("Shall I review the spec now?"),
    ];
    let outcome = client.converse(
        "add user accounts",
        Model::playing(script),
        &["--permission-mode", "default"],
    );
    assert!(outcome.told.contains("[interview-due]"), "{}", outcome.told);
    assert!(
        outcome.told.contains("needs a real answer"),
        "{}",
        outcome.told
    );
    assert_eq!(outcome.prompted_for, ["Sign-in", "Sign-in", "Gate 1"]);
    assert!(
        p.passed(1),
        "the click starts the workflow and passes Gate 1"
    );
    assert_eq!(
        p.state()["phase"],
        "review",
        "the click starts the workflow and passes Gate 1"
    );
    assert!(
        p.read(p.state()["specPath"].as_str().unwrap())
            .contains("No SSO")
    );
}

#[test]
#[ignore = "needs the client"]
fn the_plugin_is_valid_and_holds_a_gate() {
    let client = Client::new();
    let p = &client.project;
    let repository = Path::new(env!("CARGO_MANIFEST_DIR"));
    let plugin = p.home.join("plugin");
    std::fs::create_dir(&plugin).unwrap();
    run(
        p.command("cp")
            .arg("-r")
            .args([".claude-plugin", "hooks", "README.md"].map(|part| repository.join(part)))
            .arg(&plugin),
        "",
    )
    .ok();
    for target in [plugin.clone(), plugin.join(".claude-plugin/plugin.json")] {
        let report = run(
            client.command(0).args(["plugin", "validate"]).arg(target),
            "",
        )
        .ok();
        assert!(report.out.contains("Validation passed"), "{report:?}");
        assert!(!report.out.contains('✘'), "{report:?}");
        assert!(report.err.is_empty(), "{report:?}");
    }
    p.person("start 'CSV export'").ok();
    let flags = [
        "--permission-mode",
        "bypassPermissions",
        "--plugin-dir",
        plugin.to_str().unwrap(),
    ];
    let told = client
        .converse(
            "Create src/export.py",
            Model::playing(vec![write(p, "src/export.py", "x = 1\n"), say("Done.")]),
            &flags,
        )
        .told;
    assert!(
        ["[gate-closed]", "does not exist", "ccc-hook:interview"]
            .iter()
            .all(|words| told.contains(words)),
        "{told}"
    );
    assert!(!p.has("src/export.py"));

    let shown = client
        .converse("/ccc-hook:ccc cancel", Model::playing(Vec::new()), &flags)
        .shown;
    assert!(shown.contains("only in an attended session"), "{shown}");
    assert_eq!(p.state()["phase"], "spec", "{shown}");
}
