//! One feature, from `start` to the merge.

use super::*;

const TASKS_WITH_CHECKPOINT: &str = include_str!("../../../examples/tasks.md");
const FAILING_CHECK: &str = "echo '1 test failed'; exit 3\n";

#[test]
fn the_spec_and_its_review_are_approved() {
    story("gates-1-and-2", |s| {
        s.start();
        show_status(s);
        s.person("status --json");
        s.agent("status --check");
        s.agent("question");

        s.heading("Gate 1");
        s.slash("start CSV export --issue SHOP-7");
        show_status(s);
        s.agent("question");
        s.stop("All done.");
        s.stop_again("All done.");
        s.person("approve");
        s.put("docs/csv-export/spec.md", "# CSV export\n");
        s.stop("Written.");
        s.put("docs/csv-export/spec.md", SPEC);
        s.stop("Written.");
        s.stop_again("Over to you.");
        s.slash("status");
        s.agent("status --check");
        s.person("status --json");
        s.agent("statusline");
        s.start();
        s.click("Approve");

        s.heading("Gate 2");
        s.stop("Approved.");
        s.put("docs/csv-export/review.md", REVIEW);
        s.stop("Reviewed.");
        show_status(s);
        s.person("approve 2");
        s.person("decide 'agree C9'");
        s.person("decide 'override C1'");
        s.person("decide 'defer I2 to SHOP-9'");
        s.click("override C1: names are never shown");
        s.show_file("docs/csv-export/review.md");
        s.click("Approve");
        s.stop("Ready.");
        show_status(s);
    });
}

#[test]
fn the_tasks_are_done_and_merged() {
    story("tasks-and-gate-3", |s| {
        s.given("Gates 1 and 2 are passed", |s| {
            s.start();
            s.person("config set 'verify.commands=sh check.sh'").ok();
            let s = s.at_gate_2();
            s.person("decide 'agree all'").ok();
            s.person("approve 2").ok();
        });
        s.put("docs/tasks.md", TASKS_WITH_CHECKPOINT);
        s.agent("tasks docs/tasks.md");
        s.agent("status --check");
        s.agent("statusline");
        s.edit();
        s.put("check.sh", FAILING_CHECK);
        s.stop("TASK_COMPLETE");
        s.put("check.sh", "true\n");
        s.stop_again("TASK_COMPLETE");
        s.hook(
            "session-start",
            "SessionStart",
            json!({"source": "compact"}),
        );

        s.heading("The checkpoint");
        s.stop_again("TASK_COMPLETE");
        s.agent("status --check");
        s.person("status --json");
        s.agent("statusline");
        s.edit();
        s.slash("approve checkpoint");

        s.heading("Gate 3");
        s.put("src/app.py", "total = 2\n");
        s.stop("TASK_COMPLETE");
        s.person("approve 3");
        s.git("add src check.sh");
        s.git("commit -q -m export");
        s.stop("Committed.");
        show_status(s);
        s.bash("gh pr create --fill");
        s.bash("gh pr merge");
        s.bash("git push origin HEAD:main");
        s.put("check.sh", FAILING_CHECK);
        s.person("approve 3");
        s.put("check.sh", "true\n");
        s.person("approve 3");
        s.agent("status --check");
        s.agent("statusline");

        s.heading("The merge");
        s.stop("Merging is next.");
        s.bash("gh pr merge");
        s.ran("Bash", json!({"command": "gh pr merge"}));
        s.git("fetch -q . feature:main");
        s.ran("Bash", json!({"command": "git fetch"}));
        s.person("statusline");
    });
}

#[test]
fn the_gates_are_passed_in_japanese() {
    let s = recorded("ja");
    s.start();
    s.given("the spec awaits approval", Session::at_gate_1);
    s.edit();
    show_status(&s);
    s.click("Approve");
    s.put("docs/review.md", REVIEW);
    s.person("approve 2");
    s.click("Approve");
    s.agent("tasks --count 1");
    s.stop("TASK_COMPLETE");
    s.bash("gh pr merge");
    s.person("approve 3");
    assert!(s.passed(3));
    assert_snapshot("japanese", &s);
}
