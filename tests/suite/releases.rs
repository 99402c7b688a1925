//! The files that each release wrote open whole, and the work goes on from where it was.
//!
//! A fixture is what that release's executables left after the steps that its test describes. It never changes.

use crate::harness::*;

fn put_fixture(s: &Session, folder: &str) -> String {
    let read = |name| {
        std::fs::read_to_string(format!(
            "{}/tests/fixtures/{folder}/{name}",
            env!("CARGO_MANIFEST_DIR")
        ))
        .unwrap()
    };
    s.put(STATE, read("state.json"));
    s.put(LOG, read("audit.jsonl"));
    read("audit.jsonl")
}

/// Runs the checks on the files as they are, and again on what the log alone gives.
fn with_and_without_the_state(s: &Session, log: &str, is_whole: impl Fn()) {
    is_whole();
    assert_eq!(
        (s.logged("state_restored"), s.logged("gate_reopened")),
        (0, 0)
    );
    s.remove(STATE);
    is_whole();
    s.person("audit verify").ok();
    assert!(s.read(LOG).starts_with(log));
}

fn standing(s: &Session) -> Value {
    let status = s.person("status --json").ok().json();
    ["branch", "base", "phase", "gatesPassed"]
        .map(|field| status[field].clone())
        .into()
}

fn put_documents(s: &Session) {
    s.put("docs/spec.md", include_str!("../fixtures/v1/spec.md"));
    s.put("docs/review.md", include_str!("../fixtures/v1/review.md"));
}

/// The branch has one commit, which adds `src/export.py`.
fn with_work(s: &Session) {
    put_documents(s);
    s.commit("src/export.py", "rows = []\n");
}

#[test]
fn version_1_at_a_checkpoint_with_an_interview_due() {
    let s = unstarted();
    put_documents(&s);
    let log = put_fixture(&s, "v1");
    with_and_without_the_state(&s, &log, || {
        let status = s.person("status --json").ok().json();
        let position = [
            "title",
            "phase",
            "taskIndex",
            "gatesPassed",
            "checkpoint",
            "interviewDue",
        ]
        .map(|field| status[field].clone());
        assert_eq!(
            Value::from(position),
            json!(["CSV export", "execution", 2, [1, 2], true, true])
        );
        assert_eq!(
            s.person("interview status --json").ok().json()["ambiguity"]["dimensions"]["intent"],
            0.7
        );
        s.person("audit")
            .ok()
            .says("explicit_user_request")
            .says("assuming: Comma as the delimiter");
        assert_eq!(s.fields(["version", "trackerColumn"]), json!([3, "Doing"]));
    });
}

#[test]
fn version_1_with_gate_3_approved_for_a_commit() {
    let s = unstarted();
    with_work(&s);
    let log = put_fixture(&s, "v1-gate-3");
    with_and_without_the_state(&s, &log, || {
        assert_eq!(
            standing(&s),
            json!(["feature", "main", "closure", [1, 2, 3]])
        );
        s.bash("gh pr merge").silent();
    });
    s.git("commit -q --amend -m reworded");
    s.call("git checkout -q main && git merge -q feature")
        .tells("has ended");
}

#[test]
fn version_1_approves_no_commit_that_came_after() {
    let s = unstarted();
    with_work(&s);
    put_fixture(&s, "v1-gate-3");
    s.commit("src/more.py", "x");
    s.bash("gh pr merge").denies("Gate 3");
}

#[test]
fn version_1_with_its_documents_in_a_worktree() {
    let s = unstarted();
    s.git("worktree add -q -b export .claude/worktrees/export");
    let inside = s.at(".claude/worktrees/export");
    put_documents(&inside);
    let log = put_fixture(&s, "v1-worktree");
    with_and_without_the_state(&s, &log, || {
        assert_eq!(
            standing(&inside),
            json!(["export", "main", "execution", [1, 2]])
        )
    });
    inside.put("docs/spec.md", "# Another\n");
    inside.edit().denies("Gate 1");
    s.other("B").edit().silent();
}

#[test]
fn version_1_in_a_worktree_of_its_own_is_imported_once() {
    let s = unstarted();
    s.git("checkout -q main");
    s.git("worktree add -q ../own feature");
    let own = s.at("../own");
    with_work(&own);
    let log = put_fixture(&own, "v1-gate-3");
    with_and_without_the_state(&s, "", || {
        assert_eq!(
            standing(&own),
            json!(["feature", "main", "closure", [1, 2, 3]])
        );
    });
    assert_eq!(s.logged("worktree_imported"), 1);
    let imported = s
        .records()
        .into_iter()
        .filter(|record| record["importedFrom"].is_string());
    assert_eq!(imported.count(), log.lines().count());
    assert_eq!(own.read(".ccc-audit.jsonl.imported"), log);
    assert!(!own.has(STATE) && !own.has(LOG));
}

/// The digest of a change is part of the format: if it came out differently, Gate 3 would reopen here.
#[test]
fn version_2_with_an_approved_change_and_a_second_workflow_whose_owner_has_ended() {
    let s = unstarted();
    with_work(&s);
    s.git("worktree add -q -b refunds .claude/worktrees/refunds main");
    let refunds = s.at(".claude/worktrees/refunds").other("C");
    put_documents(&refunds);
    let log = put_fixture(&s, "v2");
    with_and_without_the_state(&s, &log, || {
        assert_eq!(
            standing(&s),
            json!(["feature", "main", "closure", [1, 2, 3]])
        );
        assert_eq!(
            standing(&refunds),
            json!(["refunds", "main", "execution", [1, 2]])
        );
        assert_eq!(s.state()["phase"], "closure");
    });
    refunds.prompt("continue").briefs("1 of 2");
}

#[test]
fn a_registration_that_lacks_an_event_holds_the_gates_and_doctor_names_the_gap() {
    let s = unstarted();
    s.person("init").ok();
    let mut settings: serde_json::Value =
        serde_json::from_str(&s.read(".claude/settings.json")).unwrap();
    settings["hooks"]
        .as_object_mut()
        .unwrap()
        .remove("SessionEnd")
        .unwrap();
    s.put(".claude/settings.json", settings.to_string());
    s.start().silent();
    let s = s.at_gate_1();
    s.edit().denies("[gate-closed]");
    s.person("doctor").says("SessionEnd");
    s.person("init").ok();
    s.person("doctor").never_says("SessionEnd");
}

/// Both documents were approved, one task was run, and Gate 3 was approved.
#[test]
fn version_3_with_an_approved_change() {
    let s = unstarted();
    with_work(&s);
    let log = put_fixture(&s, "v3");
    with_and_without_the_state(&s, &log, || {
        assert_eq!(
            standing(&s),
            json!(["feature", "main", "closure", [1, 2, 3]])
        );
        s.person("report").ok().says("Tasks: 1 of 1 done");
    });
}
