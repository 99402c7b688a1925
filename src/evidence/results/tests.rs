//! Output in the form that each runner prints it.

use super::{OutputReader, Results, files};

fn read(output: &str) -> Results {
    let mut reader = OutputReader::default();
    output.lines().for_each(|line| reader.read(line));
    reader.finish()
}

fn lines(results: &Results) -> Vec<String> {
    let lines = results
        .tests
        .iter()
        .map(|test| format!("{:?} {} {}", test.outcome, test.id(), test.message));
    lines.map(|line| line.trim().to_owned()).collect()
}

#[test]
fn cargo() {
    let results = read(
        "     Running unittests src/lib.rs (target/debug/deps/shop-1f3a)
running 3 tests
test cart::tests::adds ... ok
test cart::tests::slow ... ignored, needs a server
test cart::tests::sums - should panic ... its own output
FAILED
---- cart::tests::sums stdout ----
thread 'cart::tests::sums' panicked at src/cart.rs:9:5:
not equal
  left: 1

warning: unused
 --> tests/api.rs:2:1
error[E0425]: cannot find function `discount`
 --> tests/api.rs:7:16",
    );
    assert_eq!(
        lines(&results),
        [
            "Passed src/lib.rs::cart::tests::adds",
            "Skipped src/lib.rs::cart::tests::slow",
            "Failed src/lib.rs::cart::tests::sums not equal left: 1"
        ]
    );
    assert_eq!(results.build_errors, [("tests/api.rs".to_owned(), 7)]);
}

#[test]
fn nextest_counts_each_test_once() {
    let results = read(
        " Nextest run ID 1f3a with nextest profile: default
        PASS [   0.004s] (1/2) shop cart::adds
  TRY 1 FAIL [   0.004s] (2/2) shop::api sums
  TRY 2 FAIL [   0.004s] (2/2) shop::api sums
    test sums ... FAILED
     Summary [   0.009s] 2 tests run: 1 passed, 1 failed, 0 skipped
  TRY 2 FAIL [   0.004s] (2/2) shop::api sums",
    );
    assert_eq!(
        lines(&results),
        ["Passed lib.rs::cart::adds", "Failed api.rs::sums"]
    );
}

#[test]
fn go() {
    let results = read(
        "=== RUN   TestTotal\n=== RUN   TestTotal/empty\n    cart_test.go:9: got 1\n--- FAIL: TestTotal (0.00s)
    --- FAIL: TestTotal/empty (0.00s)\nFAIL\nFAIL\tshop/cart\t0.002s\ntax/tax_test.go:6:5: undefined: Rate
FAIL\tshop/tax [build failed]",
    );
    assert_eq!(
        lines(&results),
        [
            "Failed shop/cart::TestTotal",
            "Failed shop/cart::TestTotal::empty got 1",
            "NotLoaded shop/tax tax/tax_test.go:6:5: undefined: Rate"
        ]
    );
    assert_eq!(results.build_errors, [("tax/tax_test.go".to_owned(), 6)]);
}

#[test]
fn node_in_both_of_its_forms() {
    let tap = "# Subtest: cart\n    # Subtest: adds\n    ok 1 - adds\n    # Subtest: later\n    ok 2 - later # SKIP\n\
               ok 1 - cart\n  type: 'suite'\n# tests 2";
    assert_eq!(
        lines(&read(tap)),
        ["Passed cart::adds", "Skipped cart::later"]
    );
    let ticks = "✔ adds (0.4ms)\n✖ sums (1ms)\nℹ tests 2\n✖ failing tests:\n✖ sums (1ms)";
    assert_eq!(lines(&read(ticks)), ["Passed adds", "Failed sums"]);
    assert_eq!(read("✔ built (3ms)").tally(), None);
}

#[test]
fn a_runner_that_names_no_test_has_a_tally_only_if_it_ran_none() {
    assert_eq!(
        read("Ran 0 tests in 0.000s")
            .tally()
            .map(|tally| tally.ran()),
        Some(0)
    );
    assert_eq!(read("Ran 4 tests in 0.001s").tally(), None);
    assert_eq!(
        read("?   \tshop/cmd\t[no test files]\nok  \tshop/cart\t0.1s").tally(),
        None
    );
}

#[test]
fn damaged_files_are_errors() {
    let whole = "<testsuites><testsuite><testcase name='a'></testcase></testsuite></testsuites>";
    assert_eq!(lines(&files::junit(whole).unwrap()), ["Passed a"]);
    for length in 0..whole.len() {
        let cut = whole.get(..length).unwrap();
        assert!(files::junit(cut).is_err(), "{cut}");
    }
    assert!(files::junit(&("<testsuite>".repeat(100_000) + "</testsuite>")).is_err());
    assert!(files::jest("{\"testResults\": [").is_err());
    assert!(files::unittest("[\"a.b\", \"pass").is_err());
}
