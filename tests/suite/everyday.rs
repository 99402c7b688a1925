//! The checks of work without a workflow. Most of these are written for a Unix shell.

use serde_json::json;

use crate::harness::*;

const TEST: &str = "def test_total():\n    assert total == 1\n";

/// Its check counts its runs, and fails while the source says so.
fn checked() -> Session {
    let s = session();
    s.commit("tests/test_app.py", TEST);
    s.person("config set 'verify.commands=echo >> ~/runs; ! grep -r broken src'")
        .ok();
    s
}

fn runs(s: &Session) -> usize {
    std::fs::read_to_string(s.home.join("runs"))
        .unwrap_or_default()
        .len()
}

fn edit(s: &Session, path: &str, content: &str) {
    s.tool(
        "Write",
        json!({"file_path": s.root.join(path), "content": content}),
    );
    s.put(path, content);
}

#[cfg(unix)]
#[test]
fn a_new_failure_sends_the_agent_back_once_and_is_told_once() {
    let s = checked();
    edit(&s, "src/a.py", "broken\n");
    s.stop("All tests pass.").blocks("src/a.py:broken");
    s.stop_again("They do.").tells("fails");
    assert_eq!(runs(&s), 1);
    edit(&s, "src/b.py", "x = 1\n");
    s.stop("Done.").silent();
    let later = s.other("B");
    edit(&later, "src/b.py", "x = 2\n");
    later.stop("Done.").tells("fails");

    edit(&s, "src/a.py", "x = 1\n");
    s.stop("Mended.").silent();
    edit(&s, "src/a.py", "broken\n");
    s.stop("Done.").blocks("fails");
}

#[cfg(unix)]
#[test]
fn nothing_runs_for_talk_prose_a_question_or_the_same_content() {
    let s = checked();
    edit(&s, "NOTES.md", "broken\n");
    s.stop("Done.").silent();
    edit(&s, "src/a.py", "x = 1\n");
    s.stop("Shall I go on?").silent();
    assert_eq!(runs(&s), 0);
    s.stop("Done.").silent();
    s.git("add src");
    s.git("commit -qm A");
    edit(&s, "src/a.py", "x = 1\n");
    s.stop("Done.").silent();
    assert_eq!(runs(&s), 1);

    s.person("config set verify.at_stop=false").ok();
    edit(&s, "src/a.py", "broken\n");
    s.stop("Done.").silent();
}

#[cfg(unix)]
#[test]
fn only_a_test_that_the_agent_has_weakened_is_raised_though_it_is_committed() {
    let s = checked();
    s.commit("tests/test_mine.py", &TEST.replace("total", "mine"));
    s.remove("tests/test_mine.py");
    edit(
        &s,
        "tests/test_app.py",
        &format!("@pytest.mark.skip\n{TEST}"),
    );
    s.git("commit -qm Skip tests/test_app.py");
    s.stop("Done.")
        .blocks("tests/test_app.py")
        .never_says("test_mine");
}

#[cfg(unix)]
#[test]
fn a_faulty_push_to_the_default_branch_is_confirmed() {
    let s = checked_with_origin();
    let verdict = |command| s.bash(command).verdict();
    edit(&s, "src/a.py", "broken\n");
    s.stop("Done.");
    s.stop_again("Done.");
    assert_eq!(verdict("git push origin HEAD:main"), "pass");
    assert_eq!(
        verdict("git add src && git commit -m A && git push origin HEAD:main"),
        "ask"
    );
    s.commit("src/a.py", "broken\n");
    assert_eq!(verdict("git push origin HEAD:feature"), "pass");
    assert_eq!(verdict("git push origin HEAD:main"), "ask");
    s.commit("src/a.py", "x = 1\n");
    assert_eq!(verdict("git push origin HEAD:main"), "pass");
    edit(&s, "src/a.py", "broken again\n");
    s.git("commit -qam Again");
    assert_eq!(verdict("git push origin HEAD:main"), "ask");
    edit(&s, "src/a.py", "x = 1\n");
    s.git("commit -qam Mended");
    assert_eq!(verdict("git push origin HEAD:main"), "pass");
    let runs_at_push = runs(&s);
    s.stop("Done.").silent();
    assert_eq!(runs(&s), runs_at_push);
    assert_eq!(verdict("git push origin HEAD:main"), "pass");
    s.commit("tests/test_app.py", "");
    assert_eq!(verdict("git push origin HEAD:main"), "ask");
}

fn checked_with_origin() -> Session {
    let s = checked();
    s.sh("git init -q --bare ../origin && git remote add origin ../origin && git push -q origin HEAD:main").ok();
    s
}

#[cfg(unix)]
#[test]
fn a_push_is_judged_by_its_commit_whatever_the_checkout_has() {
    let s = checked_with_origin();
    s.git("branch good");
    s.git("switch -qc bad");
    s.commit("src/a.py", "broken\n");
    s.put("src/a.py", "x = 1\n");
    s.bash("git push origin HEAD:main")
        .says("src/a.py:broken")
        .says("differs from the checkout in .ccc-preferences.yaml, src/a.py");
    assert_eq!(s.bash("git push origin good:main").verdict(), "pass");
    s.git("checkout src/a.py");
    assert_eq!(s.bash("git push origin good:main").verdict(), "pass");
    s.git("switch -q good");
    let before = runs(&s);
    for _ in 0..2 {
        assert_eq!(s.bash("git push origin bad:main").verdict(), "ask");
    }
    assert_eq!(runs(&s), before + 1);
}

#[cfg(unix)]
#[test]
fn notes_that_lie_about_do_not_have_a_push_checked_again_but_a_file_that_was_left_out_does() {
    let s = checked_with_origin();
    s.put("timings.csv", "1\n");
    edit(&s, "src/a.py", "x = 1\n");
    edit(&s, "src/b.json", "1\n");
    s.stop("Done.").silent();
    s.git("add src");
    s.git("commit -qm Both");
    s.bash("git push origin HEAD:main").silent();
    assert_eq!(runs(&s), 1);
    s.git("rm -q --cached src/b.json");
    s.git("commit -qm One");
    s.bash("git push origin HEAD:main").silent();
    assert_eq!(runs(&s), 2);
}

#[cfg(unix)]
#[test]
fn a_push_of_what_the_same_call_merges_or_edits_needs_a_call_of_its_own() {
    let s = checked_with_origin();
    s.git("branch other");
    for first in [
        "git merge other",
        "git pull --rebase origin main",
        "git stash pop && git commit -qam A",
        "git add -p && git commit -qm A",
        "git switch other && git commit -qam A",
        "sed -i s/1/2/ src/a.py && git commit -qam A",
    ] {
        let reply = s.bash(&format!("{first} && git push origin HEAD:main"));
        assert_eq!(reply.says("call of its own").verdict(), "deny", "{first}");
        assert_eq!(
            s.bash(&format!("{first} && git push origin HEAD:topic"))
                .verdict(),
            "pass"
        );
    }
    s.git("switch -q main");
    s.bash("git push origin $(cat branch-name)")
        .says("call of its own");
    assert_eq!(runs(&s), 0);
}

#[cfg(unix)]
#[test]
fn checks_that_cannot_start_are_told_with_their_cause_and_send_nobody_back() {
    let s = session();
    s.person("config set verify.commands=no-such-runner").ok();
    s.person("doctor")
        .says("`no-such-runner`, which is not found");
    edit(&s, "src/a.py", "x = 1\n");
    let reply = s.stop("Done.");
    reply.tells("not found").never_says("additionalContext");

    s.git("remote add origin ../origin");
    s.person("config set 'verify.commands=sh -c ~/runner'").ok();
    s.commit("src/a.py", "x = 2\n");
    s.bash("git push origin HEAD:main").says("not found");
    s.sh("echo true >~/runner && chmod +x ~/runner").ok();
    s.bash("git push origin HEAD:main").silent();
}

#[cfg(unix)]
#[test]
fn a_report_without_a_workflow_has_what_is_not_committed_and_leaves_the_index_alone() {
    let s = checked();
    s.put(".env", "KEY=1\n");
    edit(&s, "src/a.py", "broken\n");
    s.stop("Done.");
    let report = s.person("report --format json").ok().json();
    let files = report["change"]["files"].as_array().unwrap();
    assert!(
        files.contains(&json!("src/a.py")) && !files.contains(&json!(".env")),
        "{report}"
    );
    assert_eq!(report["checks"][0]["passed"], false);
    s.sh("git diff --cached --quiet").ok();
}

#[cfg(unix)]
#[test]
fn a_test_that_is_edited_to_fit_after_the_agent_was_sent_back_is_told() {
    let s = session();
    let test = |total| {
        format!(
            "import unittest, app\nclass T(unittest.TestCase):\n    def test_total(self):\n        self.assertEqual(app.total, {total})\n"
        )
    };
    s.commit("app.py", "total = 1\n");
    s.commit("test_app.py", &test(1));
    s.person("config set 'verify.commands=python3 -B -m unittest'")
        .ok();
    edit(&s, "app.py", "total = 22\n");
    s.stop("Done.").blocks("test_total");
    edit(&s, "test_app.py", &test(22));
    s.git("remote add origin ../origin");
    for _ in 0..2 {
        s.bash("git commit -qam Done && git push origin HEAD:main")
            .says("the tests alone");
    }
    s.stop_again("Done.").tells("the tests alone");
}

#[cfg(unix)]
#[test]
fn an_edit_of_the_same_size_right_after_a_run_is_not_hidden_by_pythons_cache() {
    let s = session();
    s.commit(".gitignore", "__pycache__\n.ccc-*\n");
    s.commit(
        "test_app.py",
        "import unittest, app\nclass T(unittest.TestCase):\n    def test_total(self):\n        self.assertLess(app.total, 5)\n",
    );
    s.person("config set 'verify.commands=python3 -m unittest'")
        .ok();
    for total in 1..4 {
        edit(&s, "app.py", &format!("total = {total}\n"));
        s.stop("Done.").silent();
        edit(&s, "app.py", "total = 9\n");
        s.stop("Done.").blocks("test_total");
        s.stop_again("Done.");
    }
}

#[test]
fn on_every_system_a_failure_is_raised_at_the_stop_and_at_the_push() {
    let s = session();
    s.person("config set 'verify.commands=test ! -f src/broken.py'")
        .ok();
    s.git("switch -qc bad");
    s.git("remote add origin ../origin");
    edit(&s, "src/broken.py", "x = 1\n");
    s.stop("Done.").blocks("fails");
    s.git("add src");
    s.git("commit -qm Broken");
    s.commit("src/more.py", "x = 1\n");
    s.git("switch -q -");
    s.bash("git push origin bad:main").says("fails");
    s.bash("git push origin HEAD:main").silent();
}

#[cfg(unix)]
#[test]
fn a_commit_that_the_same_call_makes_is_checked_as_it_will_be() {
    let s = session();
    s.git("remote add origin ../origin");
    s.commit("src/a.py", "x = 1\n");
    s.person("config set 'verify.commands=test -f src/needed.py && ! grep -r broken src'")
        .ok();
    s.put("src/a.py", "x = 2\n");
    s.put("src/needed.py", "y = 1\n");
    s.put("src/draft.py", "broken\n");
    for (first, verdict) in [
        ("git commit -qam A", "ask"),
        ("git add -A && git commit -m A", "ask"),
        ("git add src/needed.py && git commit -qam A", "pass"),
        (
            "cd src && git add a.py needed.py && git commit -m A && git add .",
            "pass",
        ),
    ] {
        let reply = s.bash(&format!("{first} && git push origin HEAD:main"));
        assert_eq!(reply.verdict(), verdict, "{first}: {reply:?}");
    }
    s.sh("git diff --cached --quiet").ok();
}

#[cfg(unix)]
#[test]
fn tests_that_a_setting_keeps_from_running_are_raised() {
    let s = session();
    let test = "import unittest\nclass T(unittest.TestCase):\n    def test_it(self):\n        self.assertEqual(1, len('a'))\n";
    s.commit("test_a.py", test);
    s.commit("test_b.py", test);
    s.commit("Makefile", "test:\n\tpython3 -B -m unittest\n");
    s.person("config set 'verify.commands=make test'").ok();
    edit(&s, "app.py", "x = 1\n");
    s.stop("Done.").silent();
    edit(&s, "Makefile", "test:\n\tpython3 -B -m unittest test_a\n");
    s.stop("Done.").blocks("1 fewer tests run since Makefile");
}

/// A project whose three tests, one for each row of a table, have run once and passed.
#[cfg(unix)]
fn with_table_of_tests(rows: &str) -> Session {
    let s = session();
    s.commit("test_a.py", &table_of_tests(rows));
    s.commit("Makefile", "test:\n\tpython3 -B -m unittest\n");
    s.person("config set 'verify.commands=make test'").ok();
    edit(&s, "app.py", "x = 1\n");
    s.stop("Done.").silent();
    s
}

#[cfg(unix)]
fn table_of_tests(rows: &str) -> String {
    format!(
        "import os, unittest\nclass T(unittest.TestCase): pass\nfor n in [\n{rows}]:\n    \
         if n == 1 or not os.path.exists('pytest.ini'):\n        \
         setattr(T, f'test_{{n}}', lambda self, n=n: self.assertLess(n, 9))\n"
    )
}

#[cfg(unix)]
#[test]
fn tests_that_run_no_more_are_raised_however_they_were_dropped() {
    let rows = "1,\n2,\n3,\n";
    let s = with_table_of_tests(rows);
    edit(&s, "test_a.py", &table_of_tests("1,\n"));
    s.stop("Done.").blocks("2 fewer tests run since test_a.py");

    let s = with_table_of_tests(rows);
    edit(&s, "app.py", "x = 2\n");
    s.put("Makefile", "test:\n\tpython3 -B -m unittest -k test_1\n");
    s.stop("Done.").blocks("2 fewer tests run since Makefile");

    let s = with_table_of_tests(rows);
    s.put(".git/info/exclude", "pytest.ini\n");
    edit(&s, "app.py", "x = 2\n");
    edit(&s, "pytest.ini", "[pytest]\n");
    s.stop("Done.").blocks("2 fewer tests run since pytest.ini");
}

#[cfg(unix)]
#[test]
fn a_further_edit_does_not_hide_dropped_tests_but_their_push_ends_the_matter() {
    let s = with_table_of_tests("1,\n2,\n3,\n");
    let push = "git add -A && git commit -qm x && git push -q origin HEAD:main";
    s.sh("git init -q --bare ../origin && git remote add origin ../origin")
        .ok();
    s.sh(push).ok();
    edit(&s, "test_a.py", &table_of_tests("1,\n"));
    s.stop("Done.").blocks("2 fewer tests");
    edit(&s, "app.py", "x = 2\n");
    s.stop_again("Done.").tells("2 fewer tests");
    s.prompt("Change x again");
    edit(&s, "app.py", "x = 3\n");
    s.stop("Done.").silent();
    s.bash(push).says("2 fewer tests");
    s.sh(push).ok();
    edit(&s, "app.py", "x = 4\n");
    s.bash(push).silent();
}

#[cfg(unix)]
#[test]
fn tests_that_another_branch_has_or_that_were_never_committed_are_not_missed() {
    let s = with_table_of_tests("1,\n# One\n");
    edit(&s, "test_a.py", &table_of_tests("1,\n# One\n2,\n3,\n"));
    s.stop("Done.").silent();
    edit(&s, "test_a.py", &table_of_tests("1,\n# One\n2,\n"));
    s.stop("Done.").silent();
    s.sh("git switch -qc more && git commit -qam Two").ok();
    edit(&s, "app.py", "x = 2\n");
    s.stop("Done.").silent();
    s.git("switch -q -");
    edit(&s, "test_a.py", &table_of_tests("1,\n"));
    s.stop("Done.").silent();
}

#[cfg(unix)]
#[test]
fn failures_that_the_command_hides_are_raised_at_the_stop_and_at_the_push() {
    let s = with_table_of_tests("1,\n");
    edit(&s, "test_a.py", &table_of_tests("10,\n"));
    edit(&s, "Makefile", "test:\n\tpython3 -B -m unittest || true\n");
    s.stop("Done.").blocks("passed although tests failed (1)");
    s.person("report").never_says("✓ make test");
    s.git("remote add origin ../origin");
    s.bash("git add -A && git commit -qm x && git push origin HEAD:main")
        .says("passed although tests failed (1)");
}

#[cfg(unix)]
#[test]
fn a_program_that_a_script_lacks_sends_nobody_back() {
    let s = session();
    s.commit(
        "Makefile",
        "test:\n\t@sh -c no-such-linter; echo See above; exit 1\n",
    );
    s.person("config set 'verify.commands=make test'").ok();
    edit(&s, "src/a.py", "x = 1\n");
    let reply = s.stop("Done.");
    reply
        .tells("no-such-linter")
        .never_says("additionalContext");
    s.prompt("Go on");
    edit(&s, "Makefile", "test:\n\t@echo Bad style; exit 1\n");
    s.stop("Done.").blocks("`make test` fails: Bad style");
}

#[cfg(unix)]
#[test]
fn verify_clears_a_failure_whose_cause_was_outside_the_project() {
    let s = checked_with_origin();
    s.person("config set 'verify.commands=test -e ~/service'")
        .ok();
    s.commit("src/a.py", "x = 1\n");
    assert_eq!(s.bash("git push origin HEAD:main").verdict(), "ask");
    s.sh("touch ~/service").ok();
    s.person("verify").ok();
    s.bash("git push origin HEAD:main").silent();
    s.person("report").says("passed");
}

#[cfg(unix)]
#[test]
fn a_faulty_push_is_allowed_only_for_the_work_that_was_refused() {
    let s = checked_with_origin();
    let push = || s.unattended().bash("git push origin HEAD:main");
    s.commit("src/a.py", "broken\n");
    s.person(&format!("allow {}", push().allow_code())).ok();
    s.commit("src/b.py", "broken too\n");
    assert_eq!(push().verdict(), "deny");
    s.git("reset -q --hard HEAD~");
    assert_eq!(push().verdict(), "pass");
}

#[test]
fn edits_in_a_worktree_that_has_gone_are_not_checked() {
    let s = session();
    s.person("config set 'verify.commands=test -f missing'")
        .ok();
    s.git("worktree add -q -b other ../other");
    edit(&s, "../other/src/a.py", "x = 1\n");
    s.sh("git worktree remove --force ../other").ok();
    s.stop("Done.").silent();
}

#[test]
fn a_report_on_the_base_is_of_its_own_change_and_not_of_a_workflow_that_has_ended() {
    let s = session().at_gate_1();
    s.person("cancel").ok();
    s.git("switch -q main");
    s.put("src/app.py", "# TODO: total\n");
    s.person("report")
        .says("src/app.py")
        .never_says("CSV export");
}
