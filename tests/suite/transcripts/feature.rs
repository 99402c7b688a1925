//! One feature, from `start` to the merge.

use super::*;

/// Where things stand, through every window.
fn look(s: &Session) {
    s.person("status");
    s.slash("status");
    s.agent("status --check");
    s.person("status --json");
    s.agent("statusline");
    s.agent("question");
}

#[test]
fn a_feature_from_start_to_merge() {
    story("feature", |s| {
        s.start();
        s.person("config set 'verify.commands=sh check.sh'");
        look(s);

        s.scene("Gate 1");
        s.slash("start CSV export --issue SHOP-7");
        glance(s);
        s.agent("question");
        s.stop("All done.");
        s.stop_again("All done.");
        s.person("approve");
        s.put("docs/csv-export/spec.md", "# CSV export\n");
        s.stop("Written.");
        s.put("docs/csv-export/spec.md", SPEC);
        s.stop("Written.");
        s.stop_again("Over to you.");
        look(s);
        s.start();
        s.click("Approve");

        s.scene("Gate 2");
        s.stop("Approved.");
        s.put("docs/csv-export/review.md", REVIEW);
        s.stop("Reviewed.");
        look(s);
        s.person("approve 2");
        s.person("decide 'agree C9'");
        s.person("decide 'override C1'");
        s.person("decide 'defer I2 to SHOP-9'");
        s.click("override C1: names are never shown");
        s.show("docs/csv-export/review.md");
        s.click("Approve");

        s.scene("The tasks");
        s.stop("Ready.");
        glance(s);
        s.put(
            "docs/csv-export/tasks.md",
            include_str!("../../../examples/tasks.md"),
        );
        s.agent("tasks docs/csv-export/tasks.md");
        look(s);
        s.edit();
        s.put("check.sh", "echo '1 test failed'; exit 3\n");
        s.stop("TASK_COMPLETE");
        s.put("check.sh", "true\n");
        s.stop_again("TASK_COMPLETE");
        s.hook(
            "session-start",
            "SessionStart",
            json!({"source": "compact"}),
        );

        s.scene("The checkpoint");
        s.stop_again("TASK_COMPLETE");
        look(s);
        s.edit();
        s.slash("approve checkpoint");

        s.scene("Gate 3");
        s.put("src/app.py", "total = 2\n");
        s.stop("TASK_COMPLETE");
        s.person("approve 3");
        s.git("add src check.sh");
        s.git("commit -q -m export");
        s.stop("Committed.");
        look(s);
        s.bash("gh pr create --fill");
        s.bash("gh pr merge");
        s.bash("git push origin HEAD:main");
        s.put("check.sh", "echo '1 test failed'; exit 3\n");
        s.person("approve 3");
        s.put("check.sh", "true\n");
        s.person("approve 3");
        look(s);

        s.scene("The merge");
        s.stop("Merging is next.");
        s.bash("gh pr merge");
        s.ran("Bash", json!({"command": "gh pr merge"}));
        s.git("fetch -q . feature:main");
        s.ran("Bash", json!({"command": "git fetch"}));
        glance(s);
    });
}
