//! Arbitrary text, and changes of great size.

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use super::{NONE, file, flags, flags_in};

const PATHS: &str = "test_a.py a.test.js a_test.go a.rs ATest.java ATest.kt a_spec.rb ATests.cs \
    Makefile justfile package.json pyproject.toml conftest.py check.sh .github/workflows/ci.yml";

/// Text made of the pieces that the scanner looks for, and of any other.
fn text() -> impl Strategy<Value = String> {
    let pieces = "\n~\r\n~\n    ~\t~ ~(~)~{~}~[~]~\"~'~`~\"\"\"~\\~/~//~/*~*/~#~${~r#\"~@\"~<<A~\
        \nA\n~=begin~.~,~;~:~=~=>~@~$(~def test_a():~class A~it('a', () => {~it 'a' do~describe~\
        .only~.skip~func TestA(t *testing.T) {~#[test] fn a() {~@Test void a() {~fun ~[Fact]~\
        assert ~expect(~t.Error(~if ~return~test:~make test~cd ..~[pytest]~\u{feff}~設定~İ";
    let known = prop::sample::select(Vec::from_iter(pieces.split('~')));
    let piece = prop_oneof![6 => known.prop_map(str::to_owned), 1 => ".{0,4}"];
    prop::collection::vec(piece, 0..50).prop_map(|pieces| pieces.concat())
}

fn repeatable() -> Config {
    Config {
        cases: 300,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Config::default()
    }
}

proptest! {
    #![proptest_config(repeatable())]

    #[test]
    fn no_other_change_hides_a_removed_test_or_flags_an_unchanged_file(
        before in text(),
        after in text(),
        command in text(),
    ) {
        let commands = format!("make test\nsh check.sh\n{command}");
        let test = "def test_total():\n    assert cart.total == 3\n";
        for path in PATHS.split_whitespace() {
            let files = [
                file(&format!("unchanged/{path}"), &before, &before),
                file(path, &before, &after),
                file("test_cart.py", test, ""),
            ];
            let mut elsewhere = flags_in("", &commands, &files);
            elsewhere.retain(|flag| flag.split(' ').nth(1) != Some(path));
            prop_assert_eq!(elsewhere, ["removed test_cart.py test_total"]);
        }
    }

    #[test]
    fn moving_a_file_loses_nothing_and_adding_one_removes_nothing(text in text()) {
        for path in PATHS.split_whitespace().take(8) {
            let added = flags(&[file(path, "", &text)]);
            prop_assert!(added.iter().all(|flag| flag.starts_with("skipped")));
            let moved = [file(path, &text, ""), file(&format!("new/{path}"), "", &text)];
            prop_assert_eq!(flags(&moved), NONE);
        }
    }
}

#[test]
fn thousands_of_tests_are_renamed_and_edited_at_once() {
    let tests = |name: &str, extra: &str, from: usize| {
        let test = |n| {
            format!("def test_{name}_{n}():\n    a = load({n}{extra})\n    assert a.size == {n}\n")
        };
        Vec::from_iter((from..5000).map(test)).concat()
    };
    let change = file(
        "test_a.py",
        &tests("old", "", 0),
        &tests("new", ", fast", 1),
    );
    assert_eq!(flags(&[change]), ["removed test_a.py test_old_0"]);
}

#[test]
fn thousands_of_files_are_moved_at_once() {
    let moved = (0..5000).flat_map(|n| {
        let text = format!("it('works', () => {{ expect(f({n})).toBe(1) }})");
        [
            file(&format!("old/{n}.test.js"), &text, ""),
            file(&format!("new/{n}.test.js"), "", &text),
        ]
    });
    assert_eq!(flags(&Vec::from_iter(moved)), NONE);
}

#[test]
fn deep_nesting_and_long_lines_are_not_taken_for_tests() {
    for piece in [
        "describe('a', () => {",
        "expect(",
        "\\'",
        "(/[",
        "@a ",
        "mod test {",
    ] {
        for path in PATHS.split_whitespace().take(8) {
            assert_eq!(
                flags(&[file(path, &piece.repeat(3000), "")]),
                NONE,
                "{piece} in {path}"
            );
        }
    }
}
