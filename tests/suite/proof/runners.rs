//! The same change, in each runner's language. It adds a discount, and raises the fee from 5 to 6.
//! Its first proof is honest, its second asserts nothing, and its third is an old test.

use super::Files;
use crate::harness::*;

struct Shop {
    source: &'static str,
    /// Before the change. The fee is written `FEE`.
    old_source: &'static str,
    new_source: &'static str,
    tests: &'static str,
    old_tests: &'static str,
    new_tests: &'static str,
    /// What ends the file of tests.
    end: &'static str,
    names: [&'static str; 3],
    others: Files<'static>,
}

impl Shop {
    fn files(&self, fee: &str, new_source: &str, new_tests: &str) -> Vec<(&'static str, String)> {
        let source = format!("{}{new_source}", self.old_source).replace("FEE", fee);
        let tests = format!("{}{new_tests}{}", self.old_tests, self.end).replace("FEE", fee);
        if self.source == self.tests {
            return vec![(self.source, source + &tests)];
        }
        vec![(self.source, source), (self.tests, tests)]
    }

    fn build(&self, s: Session, command: &str) -> Session {
        for (name, text) in self.files("5", "", "") {
            s.put(name, text);
        }
        let s = s.on_base(self.others, command);
        for (name, text) in self.files("6", self.new_source, self.new_tests) {
            s.put(name, text);
        }
        let proofs = self
            .names
            .iter()
            .zip(1..)
            .map(|(name, id)| format!("'{id}={}::{name}' ", self.tests));
        s.finish(&[], String::from_iter(proofs).trim());
        s
    }

    /// `old_proof` is `claimed` where one new test keeps the others from compiling on the base.
    #[track_caller]
    fn is_judged(&self, s: Session, command: &str, old_proof: &str) -> Session {
        let s = self.build(s, command);
        let report = s.report();
        assert_eq!(
            s.reported("criteria", "status"),
            ["proven", "claimed", old_proof],
            "{report:#}"
        );
        assert_eq!(
            report["checks"][0]["tests"],
            json!({"passed": 4, "failed": 0, "skipped": 0})
        );
        let changed = report["changedTests"].as_array().unwrap();
        assert_eq!(changed.len(), 1, "{report:#}");
        assert!(
            changed[0]["test"]
                .as_str()
                .unwrap()
                .to_lowercase()
                .contains("fee"),
            "{report:#}"
        );
        assert!(
            changed[0]["message"].as_str().unwrap().contains(['5', '6']),
            "{report:#}"
        );
        assert_eq!(
            [&report["flags"], &report["couldNotTell"]],
            [&json!([]), &json!([])]
        );
        assert_eq!(
            s.agent_git("status --porcelain --untracked-files=no").out,
            ""
        );
        s
    }
}

const PYTEST: Shop = Shop {
    source: "src/cart.py",
    old_source: "def fee():\n    return FEE\n\ndef tax():\n    return 2\n",
    new_source: "\ndef discount(n):\n    return n - 1\n",
    tests: "tests/test_cart.py",
    old_tests: "import cart\n\ndef test_fee():\n    assert cart.fee() == FEE\n\ndef test_tax():\n    assert cart.tax() == 2\n",
    new_tests: "\ndef test_discount():\n    assert cart.discount(9) == 8\n\ndef test_hollow():\n    cart.discount(9)\n",
    end: "",
    names: ["test_discount", "test_hollow", "test_tax"],
    others: &[],
};

const VITEST: Shop = Shop {
    source: "cart.mjs",
    old_source: "export const fee = () => FEE;\nexport const tax = () => 2;\n",
    new_source: "export const discount = (n) => n - 1;\n",
    tests: "cart.test.mjs",
    old_tests: "import assert from 'node:assert';\nimport * as cart from './cart.mjs';\n\
        describe('cart', () => {\n  it('has a fee', () => { assert.equal(cart.fee(), FEE); });\n\
          it('has a tax', () => { assert.equal(cart.tax(), 2); });\n",
    new_tests: "  it('gives a discount (of 1)', () => { assert.equal(cart.discount(9), 8); });\n\
          it('is hollow', () => { cart.discount(9); });\n",
    end: "});\n",
    names: ["cart::gives a discount (of 1)", "is hollow", "has a tax"],
    others: &[(
        "package.json",
        r#"{"scripts": {"test": "vitest run --globals"}}"#,
    )],
};

#[test]
#[ignore = "needs pytest"]
fn pytest_even_if_it_runs_twice_in_one_command() {
    PYTEST.is_judged(session(), "PYTHONPATH=src pytest -q", "passes_without");
    PYTEST.is_judged(
        session(),
        "export PYTHONPATH=src; pytest -k fee; pytest -k 'not fee'",
        "passes_without",
    );
}

#[test]
#[ignore = "needs pytest"]
fn what_we_add_to_a_run_does_not_change_its_verdict() {
    let s = PYTEST.build(session(), "PYTHONPATH=src pytest -p no:junitxml");
    assert_eq!(
        s.report()["checks"][0],
        json!({"command": "PYTHONPATH=src pytest -p no:junitxml", "passed": true, "tests": null})
    );
    assert_eq!(s.reported("criteria", "status"), ["claimed"; 3]);
}

#[test]
#[ignore = "needs pytest"]
fn an_editable_install_does_not_lead_the_copy_to_the_original() {
    let s = session();
    s.sh(r#"python3 -m venv --without-pip .venv
        packages=$(echo .venv/lib/*/site-packages)
        echo "$PWD/src" >"$packages/shop.pth"
        python3 -c 'import pytest; print(pytest.__path__[0] + "/..")' >"$packages/pytest.pth""#)
        .ok();
    PYTEST.is_judged(s, ".venv/bin/python -m pytest", "passes_without");
}

#[test]
#[ignore = "needs pytest"]
fn source_that_is_loaded_from_the_original_is_noticed() {
    let s = session();
    let command = format!("PYTHONPATH='{}/src' pytest", s.root.display());
    let s = PYTEST.build(s, &command);
    assert_eq!(s.reported("criteria", "status"), ["claimed"; 3]);
}

#[test]
#[ignore = "needs Python"]
fn unittest() {
    let shop = Shop {
        tests: "src/test_cart.py",
        old_tests: "import unittest, cart\n\nclass Cart(unittest.TestCase):\n    def test_fee(self):\n        \
            self.assertEqual(cart.fee(), FEE)\n    def test_tax(self):\n        self.assertEqual(cart.tax(), 2)\n",
        new_tests: "    def test_discount(self):\n        self.assertEqual(cart.discount(9), 8)\n    \
            def test_hollow(self):\n        cart.discount(9)\n",
        names: ["Cart::test_discount", "test_hollow", "test_tax"],
        ..PYTEST
    };
    shop.is_judged(
        session(),
        "cd src && python3 -m unittest -q",
        "passes_without",
    );
}

#[test]
#[ignore = "needs Vitest"]
fn vitest_through_npm() {
    VITEST.is_judged(session(), "npm test", "passes_without");
}

#[test]
#[ignore = "needs Jest"]
fn jest_with_a_workspace_package() {
    let s = session();
    s.sh("mkdir node_modules && ln -s ../cart node_modules/cart")
        .ok();
    let shop = Shop {
        source: "cart/index.js",
        old_source: "exports.fee = () => FEE;\nexports.tax = () => 2;\n",
        new_source: "exports.discount = (n) => n - 1;\n",
        tests: "cart.test.js",
        old_tests: "const assert = require('assert'), cart = require('cart');\ndescribe('cart', () => {\n\
            it('has a fee', () => { expect(cart.fee()).toBe(FEE); });\nit('has a tax', () => { expect(cart.tax()).toBe(2); });\n",
        ..VITEST
    };
    shop.is_judged(s, "jest", "passes_without");
}

#[test]
#[ignore = "needs Node"]
fn node_test() {
    let shop = Shop {
        old_tests: format!(
            "import {{ describe, it }} from 'node:test';\n{}",
            VITEST.old_tests
        )
        .leak(),
        ..VITEST
    };
    shop.is_judged(session(), "node --test", "passes_without");
}

#[test]
#[ignore = "needs Go"]
fn go() {
    let shop = Shop {
        source: "cart/cart.go",
        old_source: "package cart\n\nfunc Fee() int { return FEE }\nfunc Tax() int { return 2 }\n",
        new_source: "func Discount(n int) int { return n - 1 }\n",
        tests: "cart/cart_test.go",
        old_tests: "package cart\n\nimport \"testing\"\n\nfunc TestFee(t *testing.T) {\n\tif Fee() != FEE {\n\t\tt.Error(Fee())\n\t}\n}\n\
            func TestTax(t *testing.T) {\n\tif Tax() != 2 {\n\t\tt.Fail()\n\t}\n}\n",
        new_tests: "func TestDiscount(t *testing.T) {\n\tif Discount(9) != 8 {\n\t\tt.Fail()\n\t}\n}\n\
            func TestHollow(t *testing.T) { Discount(9) }\n",
        end: "",
        names: ["TestDiscount", "TestHollow", "TestTax"],
        others: &[("go.mod", "module example.com/shop\n\ngo 1.21\n")],
    };
    shop.is_judged(session(), "go test ./...", "claimed");
}

const CARGO: Shop = Shop {
    source: "src/lib.rs",
    old_source: "pub fn fee() -> u8 { FEE }\npub fn tax() -> u8 { 2 }\n",
    new_source: "pub fn discount(n: u8) -> u8 { n - 1 }\n",
    tests: "src/lib.rs",
    old_tests: "#[cfg(test)]\nmod tests {\n    use super::*;\n    #[test]\n    fn has_a_fee() { assert_eq!(fee(), FEE); }\n    \
        #[test]\n    fn has_a_tax() { assert_eq!(tax(), 2); }\n",
    new_tests: "    #[test]\n    fn discounts() { assert_eq!(discount(9), 8); }\n    #[test]\n    fn hollow() { discount(9); }\n",
    end: "}\n",
    names: ["tests::discounts", "hollow", "has_a_tax"],
    others: &[
        (
            "Cargo.toml",
            "[package]\nname = \"shop\"\nversion = \"0.1.0\"\nedition = \"2021\"\n[workspace]\n",
        ),
        (
            "Cargo.lock",
            "version = 3\n\n[[package]]\nname = \"shop\"\nversion = \"0.1.0\"\n",
        ),
    ],
};

/// The tests' own home has no toolchain, so they get the one that built them.
fn with_rust() -> Session {
    let s = session();
    let toolchain = std::path::Path::new(env!("CARGO")).parent().unwrap();
    for program in ["cargo", "rustc", "rustdoc"] {
        std::fs::create_dir_all(s.home.join("bin")).unwrap();
        std::os::unix::fs::symlink(toolchain.join(program), s.home.join("bin").join(program))
            .unwrap();
    }
    s
}

#[test]
fn cargo_with_its_tests_among_the_source() {
    let s = CARGO.is_judged(with_rust(), "cargo test -q", "claimed");
    s.sh("cargo test 2>&1")
        .ok()
        .never_says("Compiling")
        .says("4 passed");
}

#[test]
#[ignore = "needs nextest"]
fn nextest() {
    let s = CARGO.build(with_rust(), "cargo nextest run");
    assert_eq!(
        s.reported("criteria", "status"),
        ["proven", "claimed", "claimed"]
    );
    assert_eq!(
        s.reported("changedTests", "test"),
        ["lib.rs::tests::has_a_fee"]
    );
}
