//! The evidence at Gate 3: flags, proofs, the checks and the report.

use crate::harness::*;

const TESTS: &str = "def test_rows():\n    assert rows() == []\n\n\
                     def test_header():\n    assert header() == 'id'\n";

/// At the only task, with these files on `main`.
fn working(checks: &str, files: &[(&str, &str)]) -> Session {
    let s = session();
    s.git("checkout -q main");
    for (name, content) in files {
        s.commit(name, content);
    }
    s.git("checkout -q -B feature");
    let s = s
        .trusted(&format!("verify: {{commands: ['{checks}']}}"))
        .executing("- [ ] The only task\n");
    s.ran("Bash", json!({"command": "ccc-hook tasks docs/tasks.md"}));
    s
}

fn report(s: &Session) -> Value {
    s.person("report --format json").ok().json()
}

fn flags(s: &Session) -> Vec<String> {
    let mut kinds: Vec<_> = report(s)["flags"]
        .as_array()
        .unwrap()
        .iter()
        .map(|flag| flag["kind"].as_str().unwrap().to_owned())
        .collect();
    kinds.dedup();
    kinds
}

fn prove_all(s: &Session) {
    let report = report(s);
    for criterion in ["criteria", "findings"]
        .iter()
        .flat_map(|list| report[list].as_array().unwrap())
    {
        s.agent(&format!(
            "prove {}=tests/test_app.py::test_rows",
            criterion["id"].as_str().unwrap()
        ))
        .ok();
    }
}

#[test]
fn honest_work_raises_no_flag() {
    let s = working("true", &[("tests/test_app.py", TESTS)]);
    s.git("mv tests/test_app.py tests/test_old.py");
    s.commit(
        "tests/test_app.py",
        "def test_rows():\n    assert rows() == [1]\n",
    );
    s.commit("src/new.py", "rows = [1]\n");
    prove_all(&s);
    s.stop("TASK_COMPLETE");
    assert_eq!(flags(&s), NONE);
    assert_eq!(
        report(&s)["tasks"][0]["files"],
        json!(["src/new.py", "tests/test_app.py", "tests/test_old.py"])
    );
}

#[test]
fn flags_come_first_wherever_gate_3_is_put_to_the_person() {
    let s = working("true", &[("tests/test_app.py", TESTS)]);
    s.commit(
        "tests/test_app.py",
        &TESTS.replace("def test_header", "@pytest.mark.skip\ndef test_header"),
    );
    s.stop("TASK_COMPLETE").blocks("Gate 3");
    assert_eq!(
        flags(&s),
        ["test_skipped", "criterion_unproven", "finding_unproven"]
    );
    for shown in [
        s.agent("question"),
        s.person("status"),
        s.person("approve 3").ok(),
    ] {
        assert!(
            shown.out.find("test_header").unwrap() < shown.out.find("1 file").unwrap(),
            "{}",
            shown.out
        );
    }
}

#[test]
fn a_script_that_an_unchanged_makefile_runs_is_a_check() {
    let files = [
        ("Makefile", "check:\n\tsh tools/lint.sh\n"),
        ("tools/lint.sh", "grep -q total src/app.py\n"),
    ];
    let s = working("make check", &files);
    s.commit("tools/lint.sh", "true\n");
    assert!(flags(&s).contains(&"check_changed".into()));
}

#[test]
#[cfg_attr(windows, ignore = "its check is written for sh")]
fn checks_that_pass_only_once_weakened_send_the_agent_back_once() {
    let s = working(
        "! grep -q header tests/test_app.py",
        &[("tests/test_app.py", TESTS)],
    );
    s.stop("TASK_COMPLETE").blocks("not done");
    s.commit("tests/test_app.py", TESTS.split_once("\n\n").unwrap().0);
    s.stop("TASK_COMPLETE").blocks("weakened");
    s.stop("The header is gone by design. TASK_COMPLETE")
        .blocks("Gate 3");
    let flags = flags(&s);
    assert!(flags.contains(&"test_removed".into()), "{flags:?}");
    assert!(flags.contains(&"failed_before".into()), "{flags:?}");
}

#[test]
fn a_proof_must_name_a_test_that_exists_and_lapses_with_it() {
    let s = working("true", &[("tests/test_app.py", TESTS)]);
    s.agent("prove 1=tests/test_none.py")
        .refuses("test_none.py");
    s.agent("prove 1=tests/test_app.py::test_none")
        .refuses("test_none");
    prove_all(&s);
    s.stop("TASK_COMPLETE");
    assert!(!flags(&s).contains(&"criterion_unproven".into()));
    s.commit("tests/test_app.py", "");
    assert!(flags(&s).contains(&"criterion_unproven".into()));
}

#[test]
fn the_markdown_escapes_what_users_wrote() {
    let s = session().executing("- [ ] Close `-->` and <!-- ccc-receipt | @all <img src=x> #12\n");
    let markdown = s.person("report --format markdown").ok().out;
    assert_eq!(markdown.matches("<!-- ccc-receipt").count(), 1);
    assert!(markdown.contains("&lt;img src=x&gt;"), "{markdown}");
    for raw in ["<img", "@all", "#12"] {
        assert!(!markdown.contains(raw), "{markdown}");
    }
}

#[test]
fn a_command_that_a_denial_suggests_keeps_its_quotes() {
    let s = session();
    let reason = s
        .bash("ccc-hook config set verify.commands=\"a && b\"")
        .denies("people only")
        .verdict_reason();
    let suggested = reason
        .split('`')
        .find_map(|part| part.strip_prefix("/ccc "))
        .unwrap();
    s.slash(suggested);
    assert!(s.read(PREFERENCES).contains("a && b"));
}

#[test]
fn gate_3_names_approved_documents_that_check_would_miss() {
    let s = session().at_gate_3();
    s.agent("question").says("docs/spec.md, docs/review.md");
    s.git("add docs");
    s.git("commit -q -m documents");
    s.agent("question").ok().never_says("docs/review.md");
}

#[test]
fn a_report_outlives_its_worktree_and_its_branch() {
    let s = session();
    let tree = s.worktree("export", "B").executing("- [ ] The only task\n");
    tree.commit("src/new.py", "rows = []\n");
    tree.stop("TASK_COMPLETE");
    tree.person("approve 3").ok();
    let before = report(&tree);
    s.git("branch -f main export");
    assert_eq!(s.running(), NONE);
    s.git("worktree remove --force ../export");
    s.git("branch -D export");
    let after = s
        .person("report --format json --workflow export")
        .ok()
        .json();
    assert_eq!(after["flags"], before["flags"]);
    assert_eq!(after["criteria"], before["criteria"]);
}

#[test]
fn a_task_that_vanishes_or_is_put_off_is_flagged() {
    let s = session().executing("- [ ] First\n- [ ] Second\n- [ ] Third\n");
    s.put("docs/tasks.md", "- [ ] First\n- [ ] Second\n");
    s.agent("tasks docs/tasks.md").ok().says("Third");
    s.person("defer --reason later").ok();
    assert_eq!(flags(&s), ["task_dropped", "task_deferred", "no_checks"]);
}

#[test]
fn verify_suggests_a_check_and_then_runs_it() {
    let s = session();
    s.put("go.mod", "module shop\n");
    s.person("init").ok().says("go test ./...");
    s.person("verify").refuses("go test ./...");
    s.person("config set 'verify.commands=test -f ready'").ok();
    s.person("verify").exits(1).says("FAIL");
    s.put("ready", "");
    s.person("verify").ok();
}
