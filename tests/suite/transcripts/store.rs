//! Adopting CCC's state, and mending our own files.

use super::*;

fn left_by_ccc(s: &Session, fields: Value) {
    s.given(&format!("a state of CCC's, with {fields}"), |s| {
        s.ccc_state(fields).touch(STATE)
    });
}

#[test]
fn ccc_was_executing() {
    story("adopted-execution", |s| {
        s.put("spec.md", SPEC);
        left_by_ccc(
            s,
            json!({
                "taskIndex": "1",
                "executionMode": "exec:TDD",
                "specPath": "spec.md",
                "mine": [1],
            }),
        );
        s.start();
        show_status(s);
        s.stop("TASK_COMPLETE");
        s.stop("TASK_COMPLETE");
    });
}

#[test]
fn ccc_was_in_other_phases() {
    story("adopted-phases", |s| {
        for fields in [
            json!({"phase": "spec", "gatesPassed": [], "totalTasks": 0}),
            json!({"phase": "spec", "gatesPassed": [], "totalTasks": 0, "awaitingGate": 1}),
            json!({
                "phase": "review",
                "gatesPassed": [1],
                "totalTasks": 0,
                "awaitingGate": "Gate 2",
            }),
            json!({"phase": "replan", "replanCount": 1}),
            json!({"phase": "verification", "taskIndex": 3, "awaitingGate": 3}),
        ] {
            s.heading(fields["phase"].as_str().unwrap());
            left_by_ccc(s, fields);
            s.stop("Working.");
            s.edit();
            s.person("status");
            s.person("approve");
            s.unrecorded(|| s.person("cancel").ok());
        }

        s.heading("A gate is asked for by hand");
        left_by_ccc(
            s,
            json!({"phase": "review", "gatesPassed": [], "totalTasks": 0}),
        );
        s.edit();
        s.put(
            STATE,
            merged(s.state(), json!({"awaitingGate": 2})).to_string(),
        );
        s.edit();
    });
}

#[test]
fn a_ccc_state_is_unreadable_or_tracked() {
    story("adopted-with-care", |s| {
        left_by_ccc(s, json!({"taskIndex": "two"}));
        s.stop("TASK_COMPLETE");
        left_by_ccc(s, json!({}));
        s.git("add -f .ccc-state.json");
        s.stop("TASK_COMPLETE");
        show_status(s);
    });
}

#[test]
fn the_files_are_damaged() {
    story("damage", |s| {
        s.start();
        s.given("the spec awaits approval", Session::at_gate_1);
        s.heading("The state is edited, cut short and deleted");
        s.put(
            STATE,
            merged(
                s.state(),
                json!({"gatesPassed": [1, 2], "awaitingGate": null}),
            )
            .to_string(),
        );
        s.edit();
        s.put(STATE, "{\"phase\": \"exec");
        s.prompt("hello");
        s.remove(STATE);
        s.person("status");

        s.heading("The log is torn");
        s.put(LOG, s.read(LOG) + "{\"seq\":99,\"time");
        s.person("audit verify");
        s.start();
        s.person("audit verify");

        s.heading("The log loses its end");
        let shorter = s.read(LOG);
        s.person("approve 1");
        s.put(LOG, shorter);
        s.person("audit verify");
        s.edit();
        s.person("audit verify");

        s.heading("A newer release wrote the state");
        let ours = s.read(STATE);
        s.put(STATE, merged(s.state(), json!({"version": 99})).to_string());
        s.person("status");
        s.person("statusline");
        s.put(STATE, ours);
    });
}
