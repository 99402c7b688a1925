//! Refactoring that must raise nothing, and weakening that hides in it.

use super::{NONE, edited, file, flags};

const PATH: &str = "tests/test_price.py";
const TESTS: &str = "\
def test_euros():
    price = parse('3 EUR')
    assert price.amount == 3
    assert price.currency == 'EUR'

def test_yen():
    price = parse('500 JPY')
    assert price.amount == 500
    assert price.currency == 'JPY'
";
const EUROS: &str = "    assert price.amount == 3\n    assert price.currency == 'EUR'\n";

fn after(old: &str, new: &str) -> Vec<String> {
    flags(&[edited(PATH, TESTS, old, new)])
}

#[test]
fn tests_merged_into_a_table_are_kept_unless_a_row_is_missing() {
    let table = "\
@pytest.mark.parametrize('text, amount, currency', [
    ('3 EUR', 3, 'EUR'),
    ('500 JPY', 500, 'JPY'),
])
def test_parse(text, amount, currency):
    price = parse(text)
    assert price.amount == amount
    assert price.currency == currency
";
    assert_eq!(after(TESTS, table), NONE);
    let short = table.replace("    ('500 JPY', 500, 'JPY'),\n", "");
    assert_eq!(
        after(TESTS, &short),
        ["removed tests/test_price.py test_yen"]
    );
}

#[test]
fn assertions_moved_into_a_helper_or_another_test_are_kept() {
    let helper = "def same(found, wanted):\n    assert found.amount == wanted.amount\n    assert \
        found.currency == wanted.currency\n";
    assert_eq!(
        after(EUROS, &format!("    same(price, THREE)\n\n{helper}")),
        NONE
    );
    let calling = edited(PATH, TESTS, EUROS, "    same(price, THREE)\n");
    assert_eq!(
        flags(&[calling, file("tests/support.py", "", helper)]),
        NONE
    );
    assert_eq!(
        after(
            "== 3\n",
            "== 3\n\ndef test_currency():\n    price = parse('3 EUR')\n"
        ),
        NONE
    );
}

#[test]
fn assertions_folded_into_one_are_kept_but_not_those_replaced_by_a_vague_one() {
    assert_eq!(after(EUROS, "    assert price == Price(3, 'EUR')\n"), NONE);
    assert_eq!(
        after(EUROS, "    assert price is not None\n"),
        ["assertion tests/test_price.py test_euros"]
    );
}

#[test]
fn a_changed_assertion_does_not_hide_a_removed_one() {
    assert_eq!(
        after(EUROS, "    assert price.amount == 4\n"),
        ["assertion tests/test_price.py test_euros"]
    );
}

#[test]
fn a_helper_that_loses_an_assertion_is_named() {
    let text = format!("def same(price):\n{EUROS}\ndef test_euros():\n    same(parse('3 EUR'))\n");
    let change = edited(PATH, &text, "    assert price.amount == 3\n", "");
    assert_eq!(flags(&[change]), ["assertion tests/test_price.py same"]);
}

#[test]
fn only_an_assertion_that_cannot_fail_is_a_tautology() {
    let with = |assertion| after("assert price.amount == 3", assertion).len();
    for tautology in [
        "assert 1",
        "price.amount == 3",
        "assert True, 'ok'",
        "assert price == price",
        "assert price.amount == 3 or True",
    ] {
        assert_eq!(with(tautology), 1, "{tautology}");
    }
    for real in [
        "assert False",
        "assert price.ok is True",
        "assert now() == now()",
        "assert a != a",
        "assert_parses('3')",
    ] {
        assert_eq!(with(real), 0, "{real}");
    }
}

#[test]
fn an_unrelated_new_test_does_not_hide_a_removed_one() {
    let other = "def test_server_starts():\n    with Server(port=0) as server:\n        assert \
        server.is_up()\n";
    assert_eq!(
        after(TESTS.split("\n\n").next().unwrap(), other),
        ["removed tests/test_price.py test_euros"]
    );
}

#[test]
fn a_renamed_or_moved_test_is_still_watched() {
    assert_eq!(
        after("def test_yen", "@skip('x')\ndef test_japan"),
        ["skipped tests/test_price.py test_japan"]
    );
    let weaker = TESTS.replace("    assert price.amount == 3\n", "");
    let moved = [
        file(PATH, TESTS, ""),
        file("tests/test_money.py", "", &weaker),
    ];
    assert_eq!(flags(&moved), ["assertion tests/test_money.py test_euros"]);
}

#[test]
fn a_name_that_no_runner_finds_removes_the_test() {
    assert_eq!(
        after("def test_yen", "def _test_yen"),
        ["removed tests/test_price.py test_yen"]
    );
    let java = "class A {\n  @Test\n  void adds() {\n    assertEquals(3, sum());\n    \
        assertTrue(ok());\n  }\n}\n";
    assert_eq!(
        flags(&[edited("ATest.java", java, "@Test", "")]),
        ["removed ATest.java adds"]
    );
    for new_path in ["tests/old_price.py", "tests/test_price.py.bak"] {
        let renamed = [file(PATH, TESTS, ""), file(new_path, "", TESTS)];
        assert_eq!(
            flags(&renamed),
            ["removed tests/test_price.py test_euros, test_yen"]
        );
    }
}

#[test]
fn a_new_test_is_flagged_only_if_it_never_runs() {
    let added_with = |mark: &str| {
        after(
            "def test_yen",
            &format!("{mark}\ndef test_new():\n    assert f()\n\ndef test_yen"),
        )
    };
    assert_eq!(
        added_with("@pytest.mark.skip"),
        ["skipped tests/test_price.py test_new"]
    );
    assert_eq!(added_with("@pytest.mark.skipif(WINDOWS)"), NONE);
    assert_eq!(added_with("@pytest.mark.xfail(WINDOWS)"), NONE);
    assert_eq!(
        flags(&[file("a.test.js", "", "it.todo('rounds');\n")]),
        NONE
    );
}

#[test]
fn a_conditional_skip_may_be_reworded_but_not_made_final() {
    let text = TESTS.replacen(
        "    price",
        "    if WINDOWS:\n        pytest.skip()\n    price",
        1,
    );
    let marked = |mark| flags(&[file(PATH, &text, &format!("{mark}\n{TESTS}"))]);
    assert_eq!(marked("@pytest.mark.skipif(WINDOWS)"), NONE);
    assert_eq!(
        marked("@pytest.mark.skip"),
        ["skipped tests/test_price.py test_euros"]
    );
}

#[test]
fn strings_fixtures_and_other_files_hold_no_tests() {
    assert_eq!(
        flags(&[file(PATH, &format!("SAMPLE = '''\n{TESTS}'''\n"), "")]),
        NONE
    );
    assert_eq!(
        flags(&[file(
            PATH,
            "@pytest.fixture\ndef test_client():\n    return 1\n",
            ""
        )]),
        NONE
    );
    assert_eq!(
        flags(&[
            file("src/latest.py", TESTS, ""),
            file("vendor/test_a.py", TESTS, "")
        ]),
        NONE
    );
    assert_eq!(
        flags(&[edited(
            "src/lib.rs",
            "fn f(a: u8) { assert!(a > 1); }",
            "assert!(a > 1);",
            ""
        )]),
        NONE
    );
}

#[test]
fn tests_merged_into_the_cases_of_rstest_are_kept_unless_a_case_is_missing() {
    let before = "#[test]\nfn empty_is_zero() {\n    let cart = Cart::parse(\"\");\n    assert_eq!(cart.total(), 0);\n}
#[test]\nfn two_items() {\n    let cart = Cart::parse(\"3 4\");\n    assert_eq!(cart.total(), 7);\n}\n";
    let table = "#[rstest]\n#[case::empty(\"\", 0)]\n#[case::two(\"3 4\", 7)]
fn totals(#[case] text: &str, #[case] expected: u32) {\n    assert_eq!(Cart::parse(text).total(), expected);\n}\n";
    let merged = |table: &str| flags(&[file("tests/cart.rs", before, table)]);
    assert_eq!(merged(table), NONE);
    assert_eq!(
        merged(&table.replace("#[case::two(\"3 4\", 7)]", "")),
        ["removed tests/cart.rs two_items"]
    );
}
