//! What a whole feature costs the person and the agent.

use std::sync::{Arc, Mutex};

use crate::client::Client;
use crate::follower::Follower;
use crate::model::Model;
use crate::support::run;

#[test]
#[ignore = "needs the client"]
fn three_tasks_from_a_vague_request_to_the_merge_take_6_interruptions_and_12_turns_of_process() {
    let client = Client::installed().attended();
    let p = &client.project;
    p.person("config set 'verify.commands=! grep -r broken src'")
        .ok();
    p.git("switch -q main");
    p.git("add --all");
    p.git("commit -q -m Hooks");

    let follower = Arc::new(Mutex::new(Follower::new(p.root.clone())));
    let shared = Arc::clone(&follower);
    let model = Model::serve(move |told| shared.lock().unwrap().next_block(told));
    // The person lets the agent edit and use git. Any other permission prompt would be an
    // interruption.
    let flags = [
        "--permission-mode",
        "acceptEdits",
        "--allowedTools",
        "Bash(git *)",
    ];
    let interruptions = client
        .converse("add some kind of export", model, &flags)
        .prompted_for;

    let Follower {
        turns_of_process,
        story,
        ..
    } = &*follower.lock().unwrap();
    assert_eq!(
        interruptions,
        [
            "Interview",
            "Interview",
            "Interview",
            "Gate 1",
            "Gate 2",
            "Gate 3"
        ],
        "{story}"
    );
    assert!(*turns_of_process <= 12, "{turns_of_process}\n{story}");
    assert_eq!(
        client.git("log --format=%s -3 main"),
        "Handle no orders\nQuote commas\nAdd the command\n",
        "{story}"
    );
    assert!(
        p.records()
            .iter()
            .any(|record| record["event"] == "workflow_finished"),
        "{story}"
    );

    let report = run(
        client
            .confined("ccc-hook", 0)
            .args(["report", "--format", "json"]),
        "",
    )
    .ok()
    .json();
    let count = |field: &str| report[field].as_array().unwrap().len();
    assert_eq!(
        [count("tasks"), count("flags"), count("bypasses")],
        [3, 0, 0],
        "{report:#}\n{story}"
    );
    assert!(
        report["gates"]
            .as_array()
            .unwrap()
            .iter()
            .all(|gate| gate["channel"] == "click"),
        "{report:#}"
    );
}
