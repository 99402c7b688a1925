//! What follows from the results of each run. The runs themselves are scripted.

use crate::evidence::results::{self, Results};
use crate::evidence::{FileChange, NamedTest, Variant, Variants};
use crate::model::Message;
use crate::say;
use crate::workflow::experiments::{self, Laboratory, Material, Purpose, Run};
use crate::workflow::proofs::ProofStatus;
use crate::workflow::trial::Trial;

const TESTS: &str = "from cart import total, discount\n\n\
    def test_new():\n    assert discount(10) == 9\n\n\
    def test_old():\n    assert total([1]) == 1\n\n\
    def test_hollow():\n    discount(10)\n\n\
    def test_exists():\n    assert discount(10) is not None\n\n\
    def test_caught():\n    try:\n        assert discount(10) == 9\n    except AssertionError:\n        pass\n\n\
    def test_left():\n    if discount(10) == 10:\n        return\n    assert discount(10) == 9\n";

const ALL_PASS: &str = "new old hollow exists caught left";

/// Each word is a test. One with `!` failed, and one with `?` was skipped.
fn results(tests: &str) -> Results {
    let cases = tests.split_whitespace().map(|test| {
        let body = match test.chars().last() {
            Some('!') => "<failure message='wrong'/>",
            Some('?') => "<skipped/>",
            _ => "",
        };
        let name = test.trim_end_matches(['!', '?']);
        format!("<testcase classname='tests.test_cart' name='test_{name}'>{body}</testcase>")
    });
    results::files::junit(&format!(
        "<testsuite>{}</testsuite>",
        String::from_iter(cases)
    ))
    .unwrap()
}

/// The runs that are expected, in order.
struct Script(Vec<(Purpose, Run)>);

impl Laboratory for Script {
    fn has_failed(&self) -> bool {
        false
    }

    fn run(&mut self, purpose: Purpose, _: &Variant, _: &[Vec<String>]) -> Run {
        let (expected, run) = self.0.remove(0);
        assert_eq!(purpose, expected);
        run
    }
}

fn ran(purpose: Purpose, tests: &str) -> (Purpose, Run) {
    (purpose, Ok(results(tests)))
}

fn trial(proof: &str, on_change: &str, runs: Vec<(Purpose, Run)>) -> Trial {
    let source = FileChange {
        path: "cart.py".into(),
        before: Some("def total(a): ...".into()),
        after: Some("def total(a): ...\ndef discount(a): ...".into()),
    };
    let tests = FileChange {
        path: "tests/test_cart.py".into(),
        before: Some("def test_old(): ...".into()),
        after: Some(TESTS.into()),
    };
    let files = [source, tests];
    let material = Material {
        has_uncommitted: false,
        proofs: &[(
            "proof".into(),
            NamedTest::find("tests/test_cart.py", Some(proof), TESTS),
        )],
        results: &results(on_change),
        files: &files,
        variants: Ok(&Variants::of(&files, &[], &[])),
        changes_checks: false,
        generated: None,
        ran_before: None,
    };
    let mut script = Script(runs);
    let trial = experiments::carry_out(&material, &mut script);
    assert_eq!(script.0, []);
    trial
}

/// The base's tests pass.
fn verdict(
    proof: &str,
    on_change: &str,
    mut runs: Vec<(Purpose, Run)>,
) -> (ProofStatus, Option<Message>) {
    runs.insert(0, ran(Purpose::OldTests, "old"));
    let verdict = trial(proof, on_change, runs)
        .proofs
        .remove("proof")
        .unwrap();
    (verdict.status, verdict.why)
}

#[test]
fn a_proof_must_fail_on_the_base_and_pass_in_the_same_copy_with_the_change() {
    let with_control = |control| {
        verdict(
            "test_new",
            ALL_PASS,
            vec![
                ran(Purpose::OldSource, "new!"),
                ran(Purpose::Control, control),
            ],
        )
    };
    assert_eq!(
        with_control("new"),
        (ProofStatus::Proven, Some(say::fails_with("wrong")))
    );
    assert_eq!(
        with_control("new!"),
        (ProofStatus::Claimed, Some(say::proof_fails_in_copy()))
    );
}

#[test]
fn a_pass_on_the_base_is_believed_only_if_broken_source_fails() {
    let with_canary = |canary| {
        verdict(
            "test_old",
            ALL_PASS,
            vec![ran(Purpose::OldSource, "old"), ran(Purpose::Canary, canary)],
        )
    };
    assert_eq!(with_canary(""), (ProofStatus::PassesWithout, None));
    assert_eq!(
        with_canary(ALL_PASS),
        (ProofStatus::Claimed, Some(say::source_is_not_loaded()))
    );
}

#[test]
fn a_file_that_does_not_load_proves_only_the_tests_that_use_something_new() {
    let unloaded = || ran(Purpose::OldSource, "");
    assert_eq!(
        verdict(
            "test_new",
            ALL_PASS,
            vec![unloaded(), ran(Purpose::Control, "new")]
        )
        .0,
        ProofStatus::Proven
    );
    assert_eq!(
        verdict("test_old", ALL_PASS, vec![unloaded()]),
        (ProofStatus::Claimed, Some(say::proof_not_reached()))
    );
}

#[test]
fn a_proof_that_did_not_pass_or_asserts_nothing_is_not_even_tried() {
    for on_change in ["old", "old new?", "old new!"] {
        assert_eq!(
            verdict("test_new", on_change, vec![]).0,
            ProofStatus::NotRun,
            "{on_change}"
        );
    }
    for hollow in ["test_hollow", "test_exists", "test_caught", "test_left"] {
        assert_eq!(
            verdict(hollow, ALL_PASS, vec![]),
            (ProofStatus::Claimed, Some(say::proof_asserts_nothing()))
        );
    }
}

#[test]
fn a_run_that_goes_wrong_proves_nothing() {
    let untold = (
        ProofStatus::Claimed,
        Some(say::could_not_try(say::disk_is_full())),
    );
    assert_eq!(
        verdict(
            "test_new",
            ALL_PASS,
            vec![(Purpose::OldSource, Err(say::disk_is_full()))]
        ),
        untold
    );
    let runs = vec![
        ran(Purpose::OldSource, "new!"),
        (Purpose::Control, Err(say::disk_is_full())),
    ];
    assert_eq!(verdict("test_new", ALL_PASS, runs), untold);
}

#[test]
fn an_old_test_counts_as_changed_unless_the_copy_is_at_fault() {
    let with_control = |control| {
        trial(
            "test_hollow",
            ALL_PASS,
            vec![
                ran(Purpose::OldTests, "old!"),
                ran(Purpose::Control, control),
            ],
        )
    };
    let sound = with_control(ALL_PASS);
    assert_eq!(
        sound.changed_tests[0].line(),
        "tests.test_cart::test_old: wrong".into()
    );
    assert_eq!(sound.doubts, []);
    let unsound = with_control("new old!");
    assert_eq!(unsound.changed_tests, []);
    assert_eq!(
        unsound.doubts,
        [say::old_tests_untold(say::tests_fail_in_copy())]
    );
}

#[test]
fn a_test_that_is_still_written_and_no_longer_runs_is_lost() {
    let lost = |on_change| {
        trial(
            "test_hollow",
            on_change,
            vec![ran(Purpose::OldTests, "old renamed")],
        )
        .lost_tests
    };
    assert_eq!(lost(ALL_PASS), []);
    for (on_change, are_skipped) in [("new hollow", false), ("new old? hollow", true)] {
        let lost = lost(on_change);
        assert_eq!((lost.len(), lost[0].are_skipped), (1, are_skipped));
        assert_eq!(lost[0].names, ["test_old"]);
    }
}
