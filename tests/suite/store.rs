//! The state and the log: adopting, restoring, and opening what a release wrote.

use sha2::{Digest, Sha256};

use crate::harness::*;

#[test]
fn the_log_is_a_chain_of_the_documented_fields() {
    let s = session().at_gate_3();
    let mut prev = "0".repeat(64);
    for (index, (line, record)) in s.read(LOG).lines().zip(s.records()).enumerate() {
        assert_eq!(record["seq"], index + 1);
        assert_eq!(record["prev"], prev);
        assert!(record["timestamp"].as_str().unwrap().ends_with('Z'));
        assert!(record["sessionId"].is_string());
        prev = Sha256::digest(line)
            .iter()
            .map(|byte| format!("{byte:02x}"))
            .collect();
    }
    assert_eq!(s.state()["log"]["hash"], prev);
}

#[test]
fn harmless_calls_write_nothing() {
    let s = session().executing(TASKS);
    let before = (s.read(LOG), s.read(STATE));
    s.edit().silent();
    s.bash("cargo test 2>&1 | tail").silent();
    s.ran("Bash", json!({"command": "cargo test"})).silent();
    s.person("status").ok();
    assert_eq!((s.read(LOG), s.read(STATE)), before);
}

#[test]
fn a_ccc_state_is_adopted_as_a_bypass_and_its_unknown_keys_survive() {
    let s = unstarted().ccc_state(json!({
        "gatesPassed": [],
        "taskIndex": "1",
        "awaitingGate": 0,
        "executionMode": "exec:TDD",
        "specPath": "spec.md",
        "mine": {"a": null},
    }));
    s.put("spec.md", "No criteria");
    s.stop("TASK_COMPLETE")
        .blocks("Task 3 of 3")
        .says("Adopted");
    assert_eq!(s.bypasses(), ["state_adopted"]);
    assert_eq!(s.state()["gatesPassed"], json!([1, 2]));
    s.put("spec.md", include_str!("../fixtures/v1/spec.md"));
    s.edit().denies("Gate 1");
    s.person("approve 1").ok();
    s.remove(STATE);
    s.person("cancel").ok();
    assert_eq!(s.state()["mine"], json!({"a": null}));
    s.ccc_state(json!({"linearIssue": "SHOP-8"}))
        .stop("Hmm.")
        .blocks("SHOP-8");
}

#[test]
fn an_adopted_workflow_is_held_at_its_next_gate_like_any_other() {
    let s = unstarted().ccc_state(json!({"phase": "review", "gatesPassed": [], "totalTasks": 0}));
    s.edit().denies("Gate 2");
    s.person("approve 2").ok();
    assert_eq!(s.state()["phase"], "decompose");
    s.edit().silent();
}

#[test]
fn ccc_may_ask_for_a_gate_by_setting_awaiting_gate() {
    let s = unstarted().ccc_state(json!({"phase": "review", "gatesPassed": [], "totalTasks": 0}));
    s.person("status").ok();
    let edit = json!({"awaitingGate": "2", "lastUpdatedAt": "2031-01-01T00:00:00Z"});
    s.put(STATE, merged(s.state(), edit).to_string());
    s.edit().denies("Gate 2");
    assert_eq!(s.logged("gate_requested"), 1);
    assert_eq!(s.logged("state_restored"), 0);
}

#[test]
fn a_ccc_state_is_read_leniently_and_an_unreadable_one_is_kept() {
    let s = unstarted().ccc_state(
        json!({"awaitingGate": "Gate 2", "gatesPassed": "1, 2", "executionMode": "mob"}),
    );
    s.edit().denies("Gate 2");
    let s = unstarted().ccc_state(json!({"taskIndex": "two"}));
    s.stop("TASK_COMPLETE")
        .tells("`taskIndex`")
        .tells("no gate holds")
        .tells("move it back");
    s.put(
        STATE,
        s.read(".ccc-state.json.damaged-1").replace("two", "1"),
    );
    s.stop("TASK_COMPLETE").blocks("Task 3");
}

#[test]
fn a_state_that_git_tracks_is_adopted_paused() {
    let s = unstarted().ccc_state(json!({}));
    s.git("add .ccc-state.json");
    s.stop("TASK_COMPLETE").tells("tracked by git");
    assert_eq!(s.state()["taskIndex"], 0);
}

#[test]
fn an_edited_rolled_back_damaged_or_deleted_state_is_restored() {
    let s = session().executing("- [ ] One\n- [ ] Two [checkpoint]\n- [ ] Three\n");
    let older = s.read(STATE);
    for _ in 0..2 {
        s.stop("TASK_COMPLETE");
    }
    let truth = s.state();
    let without_checkpoint = merged(
        truth.clone(),
        json!({"workflow": merged(truth["workflow"].clone(), json!({"checkpoint": null}))}),
    );
    let with_autonomy = merged(
        truth.clone(),
        json!({"unclaimedAutonomy": {"expiresAt": "2999-01-01T00:00:00Z"}}),
    );
    for wrong in [
        without_checkpoint.to_string(),
        with_autonomy.to_string(),
        older,
        "{\"phase\": \"exec".into(),
        String::new(),
    ] {
        s.put(STATE, &wrong);
        s.edit().denies("checkpoint").says("restored from the log");
        assert_eq!(s.state()["workflow"], truth["workflow"]);
        assert_eq!(s.state().get("unclaimedAutonomy"), None);
        let records = s.records();
        let restored = records
            .iter()
            .rfind(|record| record["event"] == "state_restored");
        if let Some(kept) = restored.unwrap()["keptAs"].as_str() {
            assert_eq!(s.read(kept), wrong);
        }
    }
    s.remove(STATE);
    s.person("status")
        .ok()
        .says("was missing")
        .says("2 of 3 done");
    assert_eq!(s.logged("state_restored"), 6);
    s.person("audit verify").ok();
}

#[test]
fn a_state_from_before_a_cancel_is_not_a_new_workflow() {
    let s = session().at_gate_1();
    let older = s.read(STATE);
    s.person("cancel").ok();
    s.put(STATE, older);
    s.edit().tells("restored");
    assert_eq!(s.bypasses(), NONE);
    assert_eq!(s.state().get("phase"), None);
}

#[test]
fn a_long_history_is_restored_from_its_latest_copy() {
    let s = unstarted().ccc_state(json!({"totalTasks": 1000, "maxGlobalIterations": 1000}));
    for _ in 0..260 {
        s.stop("TASK_COMPLETE");
    }
    s.remove(STATE);
    s.stop("TASK_COMPLETE").blocks("Task 262 of");
    assert_eq!(
        s.records()
            .iter()
            .filter(|record| record.get("state").is_some())
            .count(),
        3
    );
}

#[test]
fn a_half_written_line_is_set_aside_and_a_missing_newline_is_harmless() {
    let s = session().executing(TASKS);
    s.put(LOG, s.read(LOG).trim_end());
    s.stop("TASK_COMPLETE").blocks("Task 2").never_says("torn");
    let lines = s.records().len();
    s.put(LOG, s.read(LOG) + "{\"seq\":99,\"time");
    s.person("audit verify")
        .refuses(&format!("line {}", lines + 1));
    s.stop("TASK_COMPLETE").blocks("Task 3").says("torn line");
    assert_eq!(
        s.read(&format!("{LOG}.torn-{}", lines + 1)),
        "{\"seq\":99,\"time"
    );
    s.person("audit verify").ok();
}

#[test]
fn a_shortened_log_stays_visible_after_the_hooks_have_run_again() {
    let s = session().executing(TASKS);
    let shorter = s.read(LOG);
    s.stop("TASK_COMPLETE");
    s.put(LOG, shorter);
    s.person("audit verify").refuses("the state knows");
    s.stop("Hmm.").blocks("Task 1").says("lost or changed");
    s.person("audit verify").refuses("lost or changed");
}

#[test]
fn losing_the_log_opens_no_gate_that_was_closed() {
    let s = session().begun("");
    s.remove(LOG);
    s.edit().denies("Gate 1").says("lost or changed");
}

#[test]
fn files_with_a_byte_order_mark_crlf_or_utf_16_are_read() {
    let saved: [fn(&str) -> Vec<u8>; 3] = [
        |text| format!("\u{feff}{}", text.replace('\n', "\r\n")).into_bytes(),
        |text| {
            format!("\u{feff}{text}")
                .encode_utf16()
                .flat_map(u16::to_le_bytes)
                .collect()
        },
        |text| {
            format!("\u{feff}{text}")
                .encode_utf16()
                .flat_map(u16::to_be_bytes)
                .collect()
        },
    ];
    for save in saved {
        let s = session().begun("");
        s.put(
            PREFERENCES,
            save("# 設定\nExecution:\n\n  Max-Task-Iterations: '9'\n"),
        );
        s.put("docs/spec.md", save(SPEC));
        s.put("docs/review.md", save(REVIEW));
        s.put("docs/tasks.md", save(TASKS));
        s.put(".claude/settings.json", save("{\"model\": \"x\"}\n"));
        for command in [
            "init",
            "approve 1",
            "decide 'agree all'",
            "approve 2",
            "tasks docs/tasks.md",
        ] {
            s.person(command).ok();
        }
        s.put(STATE, save(&s.read(STATE)));
        s.put(LOG, save(&s.read(LOG)));
        s.put("docs/spec.md", SPEC);
        let reply = s
            .stop("Hmm.")
            .blocks("Attempt 2 of 9. Task 1 of 3")
            .blocks("Add the command");
        assert_eq!(reply.notice(), "");
        // `decide` has kept the byte order mark.
        assert_eq!(
            std::fs::read(s.root.join("docs/review.md")).unwrap()[..2],
            save("")[..2]
        );
    }
}

#[test]
fn the_next_hook_undoes_an_edit_to_the_state() {
    let s = session().at_gate_1();
    let forged = s.read(STATE).replace("CSV export", "Forged");
    s.put(STATE, forged);
    s.edit().denies("[gate-closed]");
    assert_eq!(s.logged("state_restored"), 1);
    s.person("status").says("CSV export");
}
