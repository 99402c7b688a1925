//! Every row of the gate table: the evidence, what an approval is bound to, and what is denied
//! until then.

use crate::harness::*;

#[test]
fn gate_1_needs_a_criterion_and_closes_source() {
    let s = session().begun("");
    s.person("approve 1").refuses("docs/spec.md");
    s.put("docs/spec.md", "## Acceptance criteria\n\n- TBD\n");
    s.person("approve").refuses("Acceptance criteria");
    s.person("approve 2").refuses("Gate 1 (spec) is next");
    s.agent("tasks --count 1").refuses("Gate 1");
    s.edit().denies("/ccc approve 1").says("[gate-closed]");
    s.put("docs/spec.md", SPEC);
    s.person("approve 1").ok();
    assert_eq!(s.fields(["phase", "gatesPassed"]), json!(["review", [1]]));
    s.edit().denies("Gate 2");
}

#[test]
#[cfg(unix)]
fn source_is_judged_after_links_and_dots_are_resolved() {
    let s = session().at_gate_1();
    std::os::unix::fs::symlink("../src/new.py", s.root.join("docs/notes.md")).unwrap();
    std::os::unix::fs::symlink(s.root.join("src"), s.home.join("door")).unwrap();
    for closed in [
        "docs/../src/a.py",
        "docs/notes.md",
        "../home/door/a.py",
        "notes.md/run.py",
    ] {
        s.write(closed, "x").denies("Source is closed");
    }
    s.tool(
        "NotebookEdit",
        json!({"notebook_path": "n.ipynb", "new_source": "1"}),
    )
    .denies("n.ipynb");
    for open in ["README.md", ".oh-my-pi/draft.txt", "../home/scratch.py"] {
        s.write(open, "x").silent();
    }
    s.bash("mkdir -p docs && cat src/app.py > /dev/null")
        .silent();
}

#[test]
fn only_prose_inside_the_project_is_a_document() {
    let s = session().trusted("gates: {open_paths: []}");
    s.agent("start X --spec ../spec.md")
        .refuses("inside the project");
    for source in ["src/app.py", "Makefile", "requirements.txt"] {
        s.agent(&format!("start X --tasks {source}"))
            .refuses("Markdown");
    }
    s.agent("start X --review review.txt").ok();
    s.write("review.txt", "x").silent();
    s.write("README.md", "x").denies("Source is closed");
}

#[test]
fn gate_2_needs_the_persons_decisions() {
    let s = session().at_gate_2();
    s.person("approve 2")
        .refuses("C1")
        .says("I2")
        .never_says("N1");
    s.agent("decide 'agree all'").refuses("people only");
    s.person("decide 'agree C1, defer I1 to later'")
        .refuses("needs an issue");
    assert_eq!(s.read("docs/review.md"), REVIEW);
    s.slash("decide agree all except I2, override I2: it's too costly, really")
        .blocks("I2 override");
    assert!(
        s.read("docs/review.md")
            .contains("| override | it's too costly, really |")
    );
    s.agent("question").ok().says("I2").never_says("C1");
    s.put(
        "docs/review.md",
        s.read("docs/review.md").replace("as a formula", "oddly"),
    );
    s.agent("question")
        .ok()
        .says("C1 (A name that starts with `=` runs oddly): agreed [not entered");
    s.person("approve 2").ok();
    s.edit().silent();
}

#[test]
fn consider_rows_count_when_the_preference_says_so() {
    let s = session()
        .trusted("review: {gate2_require_consider: true}")
        .at_gate_2();
    s.person("decide 'agree C1, I1-I2'").ok();
    s.person("approve 2").refuses("N1");
}

#[test]
fn editing_an_approved_document_reopens_its_gate_and_keeps_the_progress() {
    let s = session().executing(TASKS);
    s.stop("TASK_COMPLETE");
    s.put(
        "docs/spec.md",
        SPEC.replace("- [ ]", "- [x]").replace('\n', " \r\n"),
    );
    s.put(
        "docs/review.md",
        s.read("docs/review.md") + "\nA note under the table.\n",
    );
    s.edit().silent();

    s.put(
        "docs/spec.md",
        SPEC.replace("one row for each order", "nothing"),
    );
    s.ran("Edit", json!({"file_path": "docs/spec.md"}))
        .tells("needs approving again");
    s.edit().denies("Gate 1");
    s.stop("TASK_COMPLETE").blocks("Gate 1");
    s.person("approve 1")
        .ok()
        .says("- - [ ] `shop export` prints a header and one row")
        .says("+ - [ ] `shop export` prints a header and nothing");
    assert_eq!(
        s.fields(["phase", "taskIndex", "gatesPassed", "awaitingGate"]),
        json!(["execution", 1, [1, 2], null])
    );

    let approved = s.read("docs/review.md");
    s.put("docs/review.md", approved.replace("Critical", "Consider"));
    s.edit().denies("Gate 2");
    s.put("docs/review.md", approved);
    s.edit().tells("passed again");
    s.edit().silent();
}

#[test]
fn a_checkpoint_closes_source_and_a_rejected_one_is_done_again() {
    let s = session().executing("- [ ] Migrate [Checkpoint]\n- [ ] Backfill\n");
    s.stop("TASK_COMPLETE").blocks("checkpoint");
    s.edit().denies("/ccc approve checkpoint");
    s.agent("tasks --count 1").refuses("checkpoint");
    s.person("reject --reason 'It drops a column'").ok();
    s.edit().silent();
    s.stop("Waiting.")
        .blocks("It drops a column")
        .blocks("Migrate");
    s.stop("TASK_COMPLETE").blocks("checkpoint");
    s.click("Approve").briefs("Backfill");
}

#[test]
fn checkpoint_mode_stops_after_every_task_and_beats_the_default_mode() {
    let s = unstarted()
        .trusted("execution: {default_mode: quick}")
        .ccc_state(json!({"executionMode": "checkpoint", "totalTasks": 2}));
    for _ in 0..2 {
        s.stop("TASK_COMPLETE").blocks("checkpoint");
        s.person("approve checkpoint").ok();
    }
    assert_eq!(s.state()["awaitingGate"], 3);
}

#[test]
fn a_new_list_cannot_drop_a_checkpoint() {
    let s = session().executing("- [ ] Prepare\n- [ ] Migrate [checkpoint]\n");
    s.agent("tasks --count 2").ok().says("dropped a checkpoint");
    s.stop("TASK_COMPLETE").blocks("checkpoint");
}

#[test]
fn ticking_a_box_does_not_finish_a_task() {
    let s = session().executing("- [ ] A [checkpoint]\n- [ ] B\n- [ ] C [checkpoint]\n");
    s.put("docs/tasks.md", "- [x] A\n- [x] B\n- [ ] C [checkpoint]\n");
    s.agent("tasks docs/tasks.md").ok().says("Task 1 of 3");
    s.stop("TASK_COMPLETE").blocks("checkpoint");
}

#[test]
fn a_finding_that_vanishes_after_it_was_decided_is_named() {
    let s = session().at_gate_2();
    s.person("decide 'agree all'").ok();
    s.put(
        "docs/review.md",
        s.read("docs/review.md").replace("Critical", "Minor"),
    );
    s.agent("question")
        .ok()
        .says("C1: removed or played down")
        .says("4, of which 2");
}

#[test]
fn gate_3_needs_the_tasks_and_the_checks() {
    let s = session()
        .trusted("verify: {commands: [test ! -e red]}")
        .executing("- [ ] The only task\n");
    s.person("approve 3").refuses("0 of 1");
    s.bash("gh pr merge 7").denies("[merge-held]");
    s.stop("TASK_COMPLETE");
    s.put("red", "");
    s.person("approve 3").refuses("test ! -e red");
    s.click("Approve").tells("cannot pass yet");
    s.remove("red");
    s.edit().silent();
    s.click("Approve").tells("approved");
    assert_eq!(s.state()["phase"], "closure");
}

#[test]
fn forcing_is_a_bypass_and_needs_a_reason() {
    let s = session().begun("");
    s.person("approve 1 --force").exits(2);
    s.person("approve 1 --force --reason ' '").exits(2);
    s.person("approve 1 --force --reason the outage")
        .ok()
        .says("by force");
    assert_eq!(s.bypasses(), ["forced_approval"]);
    s.person("status").ok().says("forced");
}

#[test]
fn a_rejection_reaches_the_agent_once() {
    let s = session().at_gate_1();
    s.person("reject --reason 'Say what happens to refunds'")
        .ok();
    s.stop("Waiting.").blocks("refunds");
    s.stop_again("Nothing to change.").tells("awaits you");
    s.slash("reject --reason shorter").briefs("shorter");
    s.put("docs/spec.md", SPEC.replace("Other formats", "XML"));
    s.stop("Revised.").blocks("AskUserQuestion");
}

#[test]
fn a_preset_waives_a_gate_on_reaching_it_unless_the_gate_is_set_explicitly() {
    let s = session()
        .trusted("gates: {preset: autonomous, review_acceptance: true}")
        .begun("");
    assert_eq!(s.bypasses(), NONE);
    s.edit().denies("Gate 2").says("Gate 1 (spec) was waived");
    s.person("approve 2 --force --reason small").ok();
    s.agent("tasks --count 1").ok();
    s.stop("TASK_COMPLETE").tells("Gate 3 (merge) was waived");
    assert_eq!(
        s.bypasses(),
        ["gate_waived", "forced_approval", "gate_waived"]
    );
    let gates = &s.person("status --json").json()["gates"];
    assert_eq!(gates[0]["status"], "waived");
    assert_eq!(gates[1]["status"], "forced");
    assert_eq!(gates[2]["status"], "waived");
}

#[test]
fn quick_is_shown_to_the_person_and_keeps_an_explicit_gate() {
    let s = session()
        .trusted("gates: {spec_approval: true}")
        .begun("--quick");
    s.ran("Bash", json!({"command": "ccc-hook start"}))
        .tells("Gate 2 (review) was waived by --quick");
    s.edit().denies("Gate 1");
    s.agent("start Another").refuses("still running");
}

#[test]
fn park_lifts_the_gates_and_resume_restores_the_place() {
    let s = session().at_gate_3();
    let place = s.fields(["phase", "taskIndex", "gatesPassed", "awaitingGate"]);
    s.slash("park --reason checkout is down").blocks("parked");
    s.bash("git push origin HEAD:main").silent();
    s.stop("Fixed.").silent();
    s.start().tells("parked");
    s.person("resume").ok();
    assert_eq!(
        s.fields(["phase", "taskIndex", "gatesPassed", "awaitingGate"]),
        place
    );
    assert_eq!(s.bypasses(), ["workflow_parked"]);
    s.bash("git push origin HEAD:main").denies("Gate 3");
}

#[test]
fn a_subfolder_or_a_worktree_is_under_the_same_gates() {
    let s = session().at_gate_1();
    s.git("worktree add -q ../side -b side");
    let side = s.root.with_file_name("side");
    for folder in [s.root.join("src"), side] {
        let call = json!({
            "cwd": folder,
            "tool_name": "Bash",
            "tool_input": {"command": "echo x > new.py"},
        });
        s.hook("pre-tool", "PreToolUse", call).denies("Gate 1");
        run(
            s.shell("ccc-hook")
                .current_dir(&folder)
                .args(["approve", "1"]),
            "",
        )
        .refuses("people only");
    }
}

#[test]
fn status_ends_with_what_to_type() {
    let s = session();
    s.person("status --check")
        .ok()
        .says("Next: Begin a workflow");
    let s = s.at_gate_1();
    let status = s
        .person("status --check")
        .exits(1)
        .says("[spec] > review")
        .out;
    assert!(
        status
            .lines()
            .last()
            .unwrap()
            .contains("`ccc-hook approve 1`"),
        "{status}"
    );
    s.slash("").blocks("`/ccc approve 1`");
    let payload = json!({"session_id": "A", "workspace": {"project_dir": s.root}}).to_string();
    assert_eq!(
        run(
            s.command("ccc-hook").current_dir(&s.home).arg("statusline"),
            payload
        )
        .out,
        "ccc: spec · Gate 1 waits\n"
    );
}

#[test]
fn a_spec_amended_for_the_review_is_approved_in_gate_2s_dialog() {
    let s = session().at_gate_2();
    s.put(
        "docs/spec.md",
        format!("{SPEC}- [ ] Formulas are defused\n"),
    );
    s.agent("question")
        .says("Gate 2")
        .says("Formulas are defused");
    s.click("Approve");
    assert!(s.passed(1));
    assert!(s.passed(2));
}

#[test]
fn a_rejection_is_repeated_until_the_work_changes() {
    let s = session().at_gate_1();
    s.person("reject --reason 'Refunds are missing'").ok();
    s.stop("I see.").blocks("Refunds are missing");
    s.hook(
        "session-start",
        "SessionStart",
        json!({"source": "compact"}),
    )
    .briefs("Refunds are missing");
    s.person("status").says("Refunds are missing");
    s.put("docs/spec.md", format!("{SPEC}- [ ] Refunds have a row\n"));
    s.person("status").ok().never_says("Refunds are missing");
}

#[test]
fn a_change_in_redacted_text_is_still_reported() {
    let s = session().at_gate_1();
    s.put("docs/spec.md", format!("{SPEC}Mail jo@example.com\n"));
    s.person("approve 1").ok();
    s.put("docs/spec.md", format!("{SPEC}Mail al@example.com\n"));
    s.person("approve 1")
        .ok()
        .says("a part that the log does not keep");
}

#[test]
fn work_approved_in_a_tracker_needs_no_spec_or_review() {
    let s = session();
    s.agent("start Sync --issue SHOP-7 --approved")
        .refuses("people only");
    s.person("start Sync --issue SHOP-7 --approved").ok();
    s.edit().silent();
    assert_eq!(s.bypasses(), ["forced_approval", "forced_approval"]);
}

#[test]
fn a_team_may_name_its_own_heading_for_criteria() {
    let s = session()
        .trusted("gates: {criteria_headings: [Ship when]}")
        .begun("");
    s.put(
        "docs/spec.md",
        "# Export\n\n## Ship when\n\n- Each order has a row\n",
    );
    s.person("approve 1").ok();
}

#[test]
fn a_prd_is_read_and_stays_closed_and_passing_a_story_reopens_nothing() {
    let s = session();
    let prd = "{\"userStories\": [{\n\"title\": \"Sow\",\n\"acceptanceCriteria\": [\"It grows\"],\n\"passes\": false\n}]}";
    s.put("prd.json", prd);
    s.person("start Garden --spec prd.json").ok();
    s.write("prd.json", "{}").denies("gate-closed");
    s.person("approve 1").ok();
    s.put("prd.json", prd.replace("false", "true"));
    s.person("status").never_says("reopened");
    assert!(s.passed(1));
}

#[test]
fn a_reviews_escalations_are_shown_at_gate_2_and_to_the_agent() {
    let s = session().at_gate_2();
    s.put(
        "docs/review.md",
        "| ID | Severity | Finding |\n|-|-|-|\n\n## Escalations\n- Who pays for it?\n",
    );
    s.agent("question").says("Who pays for it?");
    s.person("approve 2").ok().says("Who pays for it?");
    s.agent("tasks --count 1")
        .says("TASK_BLOCKED: Who pays for it?");
}

#[test]
fn the_agent_is_asked_once_to_put_a_free_form_review_in_a_table() {
    let s = session().at_gate_2();
    s.put("docs/review.md", "It loses rows, I fear.\n");
    s.stop("The review is in.").says("change no other line");

    let review = "## Findings\n- Neat code\n- Rows are lost\n## Ideas\n- A cache\n";
    s.put("docs/review.md", review);
    s.stop("The review is in.")
        .says("were lines [2, 3]")
        .says("under Ideas")
        .says("## Listed by the agent");

    let table = "| ID | Severity | Finding | Decision | Response |\n|-|-|-|-|-|\n\
        | A1 | High | An export loses rows | | |\n";
    s.put(
        "docs/review.md",
        format!("{review}\n## Listed by the agent\n\n{table}"),
    );
    s.stop("It is in a table.")
        .says("AskUserQuestion")
        .never_says("Listed by the agent");
    s.agent("question")
        .says("findings: 1,")
        .says("does not rate serious, where we had read 2")
        .never_says("Neat code");
}
