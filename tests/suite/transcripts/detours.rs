//! A workflow that does not go straight.

use super::*;

#[test]
fn each_gate_is_rejected() {
    story("rejections", |s| {
        s.start();
        s.given("the spec awaits approval", Session::at_gate_1);
        s.person("approve 2");
        s.agent("tasks --count 2");
        s.agent("start Another");
        s.person("reject --reason 'Say what happens to refunds'");
        s.stop("Waiting.");
        show_status(s);
        s.click(s.either("Request changes", "変更を依頼する"));
        s.click(s.either("Not now", "あとで決める"));
        s.unattended().slash("approve 1");
        s.slash("approve 1");

        s.heading("The review");
        s.put("docs/review.md", REVIEW);
        s.slash("reject 2 --reason Look at the encoding too");
        s.slash("decide reject C1: not our code, agree rest");
        s.slash("approve");

        s.heading("A checkpoint");
        s.put("docs/tasks.md", "- [ ] Migrate [checkpoint]\n");
        s.agent("tasks docs/tasks.md");
        s.stop("TASK_COMPLETE");
        s.slash("reject --reason The old rows are lost");
        s.stop("TASK_COMPLETE");
        s.click("Approve");

        s.heading("The merge");
        s.slash("reject 3 --reason Squash the commits");
        s.stop("Squashed. TASK_COMPLETE");
        s.click("Approve");
        s.person("approve");
    });
}

#[test]
fn gates_are_forced() {
    story("forced", |s| {
        s.start();
        s.person("start CSV export");
        s.person("approve 1 --force");
        s.person("approve 1 --force --reason 'Agreed in the meeting'");
        s.slash("approve 2 --force --reason No reviewer today");
        s.person("approve 3");
        s.person("approve 3 --force --reason 'Done by hand'");
        show_status(s);
    });
}

#[test]
fn a_change_reopens_its_gate() {
    story("reopened", |s| {
        s.start();
        s.given("the loop has one task", |s| {
            s.executing("- [ ] The only task\n")
        });
        let wider = format!("{SPEC}- [ ] Refunds are negative rows\n");
        s.put("docs/spec.md", &wider);
        s.edit();
        show_status(s);
        let outdated = s.agent("question").json();
        s.put("docs/spec.md", SPEC);
        s.edit();
        s.put("docs/spec.md", wider.replace("negative", "separate"));
        s.answer(&outdated, "Approve", json!({}));
        s.person("approve 1");

        s.heading("The review changes");
        s.put(
            "docs/review.md",
            s.read("docs/review.md").replace("A year", "A month"),
        );
        s.stop("Reworded.");
        s.person("approve 2");

        s.heading("A commit after Gate 3");
        s.stop("TASK_COMPLETE");
        s.person("approve 3");
        s.git("commit -q --allow-empty -m more");
        s.bash("gh pr merge");
        show_status(s);
        s.slash("approve 3");
    });
}

#[test]
fn work_is_parked_handed_over_and_cancelled() {
    story("parked", |s| {
        s.start();
        s.person("resume");
        s.person("cancel");
        s.given("the spec awaits approval", Session::at_gate_1);
        s.slash("park --reason Checkout is down");
        s.edit();
        s.stop("Fixed.");
        show_status(s);
        s.start();
        s.person("approve 1");
        s.person("resume");
        s.edit();
        s.slash("cancel");

        s.heading("Another session");
        quick_workflow(s, "", 3);
        let other = s.other("B");
        other.start();
        other.stop("TASK_COMPLETE");
        other.agent("status");
        other.agent("resume");
        other.slash("resume");
        s.stop("TASK_COMPLETE");
        other.stop("TASK_COMPLETE");
        s.person("cancel");
    });
}
