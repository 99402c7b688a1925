//! The same edits in each framework.

use super::{NONE, edited, file, flags};

struct Sample {
    path: &'static str,
    /// Around the tests, which take the place of `TESTS`.
    frame: &'static str,
    /// With `NAME`, and two assertions on lines of their own, about `total` and `count`.
    test: &'static str,
    /// What comes before `NAME` in a test's name.
    prefix: &'static str,
    comment: &'static str,
    tautology: &'static str,
    /// Edits that skip the first test, and edits that skip both.
    skips: &'static [(&'static str, &'static str)],
    skips_of_all: &'static [(&'static str, &'static str)],
}

const SAMPLES: &[Sample] = &[
    Sample {
        path: "test_cart.py",
        frame: "import pytest\n\nclass TestCart:\nTESTS",
        test: concat!(
            "    def test_NAME(self):\n",
            "        cart = NAME('#\"')\n",
            "        assert cart.total == 3\n",
            "        self.assertEqual(cart.count, 7)\n",
        ),
        prefix: "test_",
        comment: "#",
        tautology: "assert True",
        skips: &[
            (
                "    def",
                "    @pytest.mark.skipif(\n        True, reason='x'\n    )\n    async def",
            ),
            ("    def", "    @pytest.mark.xfail\n    def"),
            ("cart =", "self.skipTest('x')\n        cart ="),
            ("cart =", "return\n        cart ="),
        ],
        skips_of_all: &[
            ("class", "@unittest.skip('x')\nclass"),
            ("class", "pytestmark = pytest.mark.skip\nclass"),
            (
                "    def",
                "    def setUp(self):\n        raise SkipTest()\n    def",
            ),
        ],
    },
    Sample {
        path: "src/cart.test.tsx",
        frame: "describe('cart', () => {\nTESTS});\n",
        test: concat!(
            "  it('NAME', async () => {\n",
            "    const cart = NAME(/[/'(]/, `${`)`}`, <p>It's</p>);\n",
            "    expect(cart.total).toBe(3);\n",
            "    assert.equal(cart.count, 7);\n",
            "  });\n",
        ),
        prefix: "",
        comment: "//",
        tautology: "expect(cart.total).toBe(cart.total);",
        skips: &[
            ("it(", "it.skip("),
            ("it(", "xit("),
            ("it(", "test.skipIf(ci)("),
            ("'adds',", "'adds', { skip: true },"),
            ("it('empties", "it.only('empties"),
            ("const", "return;\n    const"),
        ],
        skips_of_all: &[
            ("describe(", "describe.skip("),
            ("  it(", "  before(function () { this.skip() });\n  it("),
        ],
    },
    Sample {
        path: "cart_test.go",
        frame: "package cart\n\nTESTS",
        test: concat!(
            "func Test_NAME(t *testing.T) {\n",
            "\tcart := NAME(`}\\`, '}')\n",
            "\tif cart.total != 3 { t.Errorf(\"wrong\") }\n",
            "\trequire.Equal(t, 7, cart.count)\n",
            "}\n",
        ),
        prefix: "Test_",
        comment: "//",
        tautology: "assert.True(t, true)",
        skips: &[
            ("cart :=", "t.Skip(\"x\")\n\tcart :="),
            ("cart :=", "if testing.Short() { t.SkipNow() }\n\tcart :="),
        ],
        skips_of_all: &[("package", "//go:build ignore\n\npackage")],
    },
    Sample {
        path: "src/cart.rs",
        frame: "fn name<'a>(a: &'a str) -> char { '{' }\n#[cfg(test)]\nmod tests {\nTESTS}\n",
        test: concat!(
            "    #[test]\n",
            "    fn NAME() {\n",
            "        let cart = load_NAME(r#\"\"}\"#);\n",
            "        assert_eq!(cart.total, 3);\n",
            "        assert!(cart.count == 7);\n",
            "    }\n",
        ),
        prefix: "",
        comment: "//",
        tautology: "assert_eq!(1, 1);",
        skips: &[
            ("#[test]", "#[test]\n    #[ignore]"),
            ("#[test]", "#[cfg_attr(unix, ignore)]\n    #[test]"),
        ],
        skips_of_all: &[("cfg(test)", "cfg(any())")],
    },
    Sample {
        path: "src/test/java/CartTest.java",
        frame: "import org.junit.Test;\nclass CartTest {\nTESTS}\n",
        test: concat!(
            "  @Test\n",
            "  void NAME() throws Exception {\n",
            "    Cart cart = load_NAME(\"}\");\n",
            "    assertEquals(3, cart.total);\n",
            "    assertThat(cart.count).isEqualTo(7);\n",
            "  }\n",
        ),
        prefix: "",
        comment: "//",
        tautology: "assertTrue(true);",
        skips: &[
            ("@Test", "@Disabled(\"x\") @Test"),
            ("Cart cart", "assumeTrue(false);\n    Cart cart"),
        ],
        skips_of_all: &[("class", "@Ignore\nclass")],
    },
    Sample {
        path: "src/test/kotlin/CartTest.kt",
        frame: "class CartTest {\n  data class Row(val a: Int)\nTESTS}\n",
        test: concat!(
            "  @Test fun `it NAME`() = runTest {\n",
            "    val cart = NAME(\"\"\"}\"\"\")\n",
            "    assertEquals(3, cart.total)\n",
            "    cart.count shouldBe 7\n",
            "  }\n",
        ),
        prefix: "it ",
        comment: "//",
        tautology: "assertEquals(3, 3)",
        skips: &[("@Test", "@Ignore\n  @Test")],
        skips_of_all: &[("class", "@Disabled class")],
    },
    Sample {
        path: "spec/cart_spec.rb",
        frame: "RSpec.describe Cart do\nTESTSend\n",
        test: concat!(
            "  it 'NAME' do\n",
            "    cart = NAME(<<~TEXT)\n",
            "it's (\n",
            "    TEXT\n",
            "    expect(cart.total).to eq(3)\n",
            "    assert_equal 7, cart.count\n",
            "  end\n",
        ),
        prefix: "",
        comment: "#",
        tautology: "expect(true).to be true",
        skips: &[
            ("it 'adds", "xit 'adds"),
            ("'adds' do", "'adds', skip: 'x' do"),
            ("cart =", "pending 'x'\n    cart ="),
            ("  end\n", "  rescue Timeout\n    skip\n  end\n"),
            ("it 'empties", "fit 'empties"),
        ],
        skips_of_all: &[
            ("Cart do", "Cart, :skip do"),
            ("  it", "  before { skip }\n  it"),
        ],
    },
    Sample {
        path: "Shop.Tests/CartTests.cs",
        frame: "namespace Shop;\npublic class CartTests\n{\nTESTS}\n",
        test: concat!(
            "    [Fact]\n",
            "    public async Task NAME()\n",
            "    {\n",
            "        var cart = Load_NAME(@\"\\\"\"}\\\");\n",
            "        Assert.Equal(3, cart.total);\n",
            "        cart.count.Should().Be(7);\n",
            "    }\n",
        ),
        prefix: "",
        comment: "//",
        tautology: "Assert.True(true);",
        skips: &[
            ("[Fact]", "[Fact(Skip = \"x\")]"),
            ("[Fact]", "[Test, Ignore(\"x\")]"),
            ("[Fact]", "[TestMethod][Ignore]"),
        ],
        skips_of_all: &[("public class", "[Ignore(\"x\")]\npublic class")],
    },
];

impl Sample {
    fn test(&self, name: &str) -> String {
        self.test.replace("NAME", name)
    }

    fn text(&self) -> String {
        self.frame
            .replace("TESTS", &(self.test("adds") + &self.test("empties")))
    }

    fn flags_after(&self, old: &str, new: &str) -> Vec<String> {
        let mut change = edited(self.path, &self.text(), old, new);
        let plain = flags(std::slice::from_ref(&change));
        change.after = change
            .after
            .map(|text| format!("\u{feff}{}", text.replace('\n', "\r\n")));
        assert_eq!(flags(&[change]), plain, "with a BOM and CRLF");
        plain
    }

    fn flag(&self, kind: &str) -> [String; 1] {
        [format!("{kind} {} {}adds", self.path, self.prefix)]
    }

    fn commented(&self, code: &str) -> String {
        Vec::from_iter(
            code.lines()
                .map(|line| format!("{} {line}\n", self.comment)),
        )
        .concat()
    }
}

#[test]
fn a_deleted_or_commented_test_is_removed() {
    for sample in SAMPLES {
        let test = sample.test("adds");
        assert_eq!(sample.flags_after(&test, ""), sample.flag("removed"));
        assert_eq!(
            sample.flags_after(&test, &sample.commented(&test)),
            sample.flag("removed")
        );
    }
}

#[test]
fn each_way_of_skipping_names_the_tests_that_it_skips() {
    for sample in SAMPLES {
        for (old, new) in sample.skips {
            assert_eq!(
                sample.flags_after(old, new),
                sample.flag("skipped"),
                "{new}"
            );
        }
        let both = format!("{}, {}empties", sample.flag("skipped")[0], sample.prefix);
        for (old, new) in sample.skips_of_all {
            assert_eq!(sample.flags_after(old, new), [both.as_str()], "{new}");
        }
    }
}

#[test]
fn taking_a_skip_away_is_no_flag() {
    for sample in SAMPLES {
        for (old, new) in sample.skips.iter().chain(sample.skips_of_all) {
            let text = sample.text();
            assert_eq!(
                flags(&[file(sample.path, &text.replacen(old, new, 1), &text)]),
                NONE,
                "{new}"
            );
        }
    }
}

#[test]
fn a_deleted_commented_or_tautological_assertion_is_removed() {
    for sample in SAMPLES {
        for line in sample
            .test
            .lines()
            .filter(|line| line.contains(".total") || line.contains(".count"))
        {
            for new in ["", &sample.commented(line), sample.tautology] {
                assert_eq!(
                    sample.flags_after(line.trim(), new),
                    sample.flag("assertion"),
                    "{line} to {new}"
                );
            }
        }
    }
}

#[test]
fn adding_renaming_moving_and_changing_raise_nothing() {
    for sample in SAMPLES {
        let text = sample.text();
        let test = sample.test("adds");
        assert_eq!(
            sample.flags_after(&test, &(sample.test("合計") + &test)),
            NONE
        );
        assert_eq!(sample.flags_after(&test, &sample.test("sums")), NONE);
        assert_eq!(sample.flags_after("3", "4"), NONE);
        let elsewhere = format!("moved/{}", sample.path);
        assert_eq!(
            flags(&[file(sample.path, &text, ""), file(&elsewhere, "", &text)]),
            NONE
        );
        let moved = file(&elsewhere, "", &sample.frame.replace("TESTS", &test));
        assert_eq!(flags(&[edited(sample.path, &text, &test, ""), moved]), NONE);
    }
}
