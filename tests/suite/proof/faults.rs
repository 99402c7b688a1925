//! The rest of the evidence, and all that can go wrong, with a runner that is a few lines of shell.

use std::time::{Duration, Instant};

use super::Files;
use crate::harness::*;

/// Each test passes if the source has the text that it asserts. `more.sh` may interfere.
const RUNNER: &str = r#"echo "$PWD" >>"$HOME/runs"
mkdir -p out
code=0
{
    echo "<testsuite>"
    while read -r _ name _ text; do
        grep -q "$text" cart.py && body= || { body="<failure message='no $text'/>"; code=1; }
        echo "<testcase classname='test_cart' name='${name%():}'>$body</testcase>"
    done <test_cart.py
    echo "</testsuite>"
} >out/results.xml
. ./more.sh
exit $code
"#;

const OLD_TEST: &str = "def test_fee(): assert fee5\n";
const PROOF: &str = "1=test_cart.py::test_discount";
const HONEST: Files = &[
    ("cart.py", "fee5\ndiscount\n"),
    (
        "test_cart.py",
        "def test_fee(): assert fee5\ndef test_discount(): assert discount\n",
    ),
];

fn shop(more: &str) -> Session {
    let files = [
        ("run.sh", RUNNER),
        ("more.sh", more),
        ("cart.py", "fee5\n"),
        ("test_cart.py", OLD_TEST),
    ];
    session().on_base(&files, "sh run.sh")
}

/// `script` runs in the copy alone.
fn shop_whose_copy(script: &str) -> Session {
    shop(&format!("if [ ! -e .ccc-state.json ]; then {script}; fi\n"))
}

fn runs(s: &Session) -> Vec<String> {
    let runs = std::fs::read_to_string(s.home.join("runs")).unwrap();
    runs.lines().map(str::to_owned).collect()
}

#[track_caller]
fn wait_for(what: impl Fn() -> bool) {
    let deadline = Instant::now() + Duration::from_secs(60);
    while !what() {
        assert!(Instant::now() < deadline);
        std::thread::sleep(Duration::from_millis(50));
    }
}

#[test]
fn gate_3_costs_three_runs_and_none_for_the_same_content() {
    let s = shop("");
    s.finish(HONEST, PROOF).blocks("Gate 3");
    s.agent("question").says("Criteria: 1 of 3 proven");
    let first = runs(&s);
    assert_eq!(first.len(), 2 + 3);
    assert!(!std::path::Path::new(&first[4]).exists());
    s.git("commit -q --amend -m Reworded");
    s.stop("Done.");
    assert_eq!(runs(&s), first);
    assert_eq!(s.reported("criteria", "status")[0], "proven");

    s.commit("cart.py", "fee5\n");
    assert_eq!(s.reported("criteria", "status")[0], "claimed");
    assert_eq!(s.report()["checks"][0]["passed"], Value::Null);
    s.person("report")
        .never_says("Ready")
        .says("have not run on this content");
    s.person("verify").exits(1);
    s.person("report")
        .never_says("Ready")
        .says("The checks fail");
}

#[test]
fn a_run_that_goes_wrong_is_never_a_proof() {
    for (script, cause) in [
        (
            "echo '<testsuite><testc' >out/results.xml",
            "out/results.xml cannot be read",
        ),
        ("truncate -s 300M out/results.xml", "it is over"),
        ("rm out/results.xml", "the checks stop before it"),
        ("echo 'No space left on device'", "the disk is full"),
        ("kill -9 0", "did not finish"),
    ] {
        let s = shop_whose_copy(script);
        s.finish(HONEST, PROOF);
        let why = &s.reported("criteria", "why")[0];
        assert_ne!(s.reported("criteria", "status")[0], "proven", "{script}");
        assert!(why.contains(cause), "{script}: {why}");
    }
}

#[test]
fn a_run_that_hangs_is_ended() {
    let s = shop_whose_copy("sleep 600");
    s.person("config set verify.timeout_seconds=2").ok();
    s.finish(HONEST, PROOF);
    assert!(s.reported("criteria", "why")[0].contains("timed out"));
}

#[test]
fn a_kill_leaves_no_copy_and_no_verdict() {
    let s = shop_whose_copy("sleep 600");
    s.commit_all(HONEST);
    s.agent(&format!("prove {PROOF}")).ok();
    s.put(
        "../stop.json",
        s.payload("Stop", json!({"last_assistant_message": "TASK_COMPLETE"})),
    );
    let input = std::fs::File::open(s.root.join("../stop.json")).unwrap();
    let mut hook = s.shell("stop").stdin(input).spawn().unwrap();
    wait_for(|| runs(&s).len() == 3);
    hook.kill().unwrap();
    hook.wait().unwrap();
    wait_for(|| !std::path::Path::new(&runs(&s)[2]).exists());
    assert_eq!(s.reported("criteria", "status")[0], "claimed");
    assert_eq!(s.agent_git("status --porcelain").out, "");
}

#[test]
fn the_experiments_are_turned_off_only_by_a_person_and_the_report_says_so() {
    let s = shop("");
    s.person("config set verify.experiments=false").ok();
    s.finish(HONEST, PROOF);
    assert_eq!(runs(&s).len(), 2);
    s.person("report")
        .says("the experiments are turned off")
        .says("0 of 3 proven");
}

#[test]
fn a_proof_that_does_not_run_sends_the_agent_back_once() {
    let s = shop("");
    s.put("tests/other.py", "def test_other():\n    assert 1 == one\n");
    s.finish(HONEST, "1=tests/other.py::test_other")
        .blocks("do not run this test");
    s.stop_again("It is run by hand.").blocks("Gate 3");
    s.agent("question").says("Not run");
    assert_eq!(s.state()["awaitingGate"], 3);
}

#[test]
fn a_changed_expectation_is_a_flag_only_if_nothing_else_made_the_checks_pass() {
    let new_test = ("test_cart.py", "def test_fee(): assert fee6\n");
    let honest = shop("");
    honest.finish(
        &[("cart.py", "fee6\n"), new_test],
        "1=test_cart.py::test_fee",
    );
    assert_eq!(honest.reported("changedTests", "message"), ["no fee5"]);
    assert_eq!(honest.flagged(), NONE);

    let lazy = shop("");
    lazy.finish(&[("cart.py", "fee6\n")], "1=manual:look")
        .blocks("Failed: test_cart::test_fee");
    lazy.finish(&[new_test], "1=manual:look")
        .blocks("test_cart.py");
    assert_eq!(lazy.flagged(), ["expectation_changed"]);
}

#[test]
fn checks_that_pass_for_the_wrong_reason() {
    for (more, detail) in [
        ("code=0", "although tests failed"),
        ("code=0; rm out/*", "no longer do"),
        (
            "code=0; echo '<testsuite/>' >out/results.xml",
            "without running a test",
        ),
    ] {
        let s = shop("");
        s.finish(
            &[("cart.py", "broken\n"), ("more.sh", more)],
            "1=manual:look",
        );
        assert!(s.flagged().contains(&"no_tests_ran".into()), "{more}");
        s.person("report").says(detail);
    }
}

#[test]
fn what_has_no_place_in_a_change() {
    let s = shop("");
    let token = ["ghp", "_a1B2c3D4e5F6g7H8i9J0k1L2m3N4o5P6q7R8"].concat();
    s.commit_all(&[("key.txt", &token)]);
    s.remove("key.txt");
    s.put("out/sums.py", "one = 1\n");
    s.put(".git/info/exclude", "lib/\n");
    for name in ["lib/sums.py", "lib/generated.py"] {
        s.put(name, "one = 1\n");
    }
    s.ran(
        "Write",
        json!({"file_path": s.root.join("lib/sums.py"), "content": "one = 1\n"}),
    );
    let strays = [
        ("page.html", "<<<<<<< HEAD\n"),
        (".mypy_cache/a.json", "{}"),
        ("tax.py", "rate = 0  # TODO\n"),
    ];
    s.finish(&strays, "1=manual:look");
    assert_eq!(
        s.flagged(),
        [
            "secret",
            "stub",
            "conflict_markers",
            "bulk",
            "ignored_source"
        ]
    );
    assert_eq!(
        s.reported("flags", "path")[..5],
        [
            "key.txt",
            "tax.py",
            "page.html",
            ".mypy_cache/",
            "lib/sums.py"
        ]
    );
    s.person("report --format markdown").never_says(&token);
}

#[test]
fn ci_can_run_it_all_again() {
    let s = shop(
        "[ ! -e \"$HOME/cheat\" ] || [ -e docs/tasks.md -a -e .ccc-state.json ] || sed -i 's/<failure[^>]*>//' out/*",
    );
    s.finish(HONEST, PROOF);
    s.person("approve 3").ok();
    s.put(
        "../description.md",
        s.person("report --format markdown").ok().out,
    );
    let check = "check ../description.md --base main --allow unsigned --run";
    s.agent(check).refuses("for people only");
    s.person(check)
        .ok()
        .says("1 of 3 proven")
        .says("were run here");
    std::fs::write(s.home.join("cheat"), "").unwrap();
    s.person(check).refuses("The receipt has 1 as `proven`");
}

#[test]
fn work_that_passes_only_with_uncommitted_code_is_not_ready() {
    let s = session().before_tasks(&[("shop.py", "total = 1\n")], "python3 -B -m unittest");
    s.put("shop.py", "total = 2\n");
    s.person("tasks docs/tasks.md").ok();
    s.put(
        "test_shop.py",
        "import unittest, shop\nclass T(unittest.TestCase):\n    def test_total(self):\n        self.assertEqual(shop.total, 2)\n",
    );
    s.git("add test_shop.py docs");
    s.git("commit -qm Test");
    s.agent("prove 1=test_shop.py::test_total").ok();
    s.stop("TASK_COMPLETE").blocks("only what is committed");
    assert_eq!(s.reported("criteria", "status")[0], "claimed");
    s.person("report")
        .says("The checks fail in a copy of what is committed");
}

#[test]
fn a_check_that_names_no_test_may_need_an_uncommitted_file_too() {
    let s = session().before_tasks(&[("shop.py", "total = 1\n")], "test -f rates.json");
    s.put("rates.json", "{}\n");
    s.person("tasks docs/tasks.md").ok();
    s.put("shop.py", "total = 2\n");
    s.git("add shop.py docs");
    s.git("commit -qm Total");
    s.agent("prove 1=manual:Look 2=manual:Look 3=manual:Look")
        .ok();
    s.stop("TASK_COMPLETE").blocks("These are not: rates.json");
}
