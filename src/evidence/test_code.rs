//! Which code is tests and which is source: by a file's path, and in Rust within a file.

use std::ops::Range;

use super::tokens::{self, Syntax, Token};
use crate::model::patterns::wildcard;
use crate::model::text::is_listed;

const FOLDERS: &str = "test tests __tests__ spec e2e cypress testdata test_data test-data fixtures \
    __fixtures__ __mocks__ __snapshots__ snapshots integration_tests unit_tests androidtest";

const FILES: &str = "test.* tests.* test_* test-* *_test.* *_tests.* *-test.* *.test.* *.test-d.* \
    *.spec.* *.cy.* *_spec.rb conftest.py *.snap *.golden jest.setup.* vitest.setup.* setupTests.*";

/// Whether the file holds only tests, or what they use: fixtures, snapshots and mocks.
pub fn is_test_file(path: &str) -> bool {
    let mut names = path.rsplit('/');
    let name = names.next().unwrap_or(path);
    let stem = name.split('.').next().unwrap_or(name);
    FILES
        .split_whitespace()
        .any(|pattern| wildcard(pattern, name))
        || ["Test", "Tests"].iter().any(|end| stem.ends_with(end))
        || names
            .any(|folder| is_listed(FOLDERS, &folder.to_lowercase()) || folder.ends_with(".Tests"))
}

/// A source file, apart from the tests that are written in it.
#[derive(Debug, Default, PartialEq, Eq)]
pub struct Split {
    pub source: String,
    pub tests: String,
}

impl Split {
    /// Only Rust keeps tests among its source: in the items that are marked `#[cfg(test)]` or
    /// `#[test]` at the top level.
    pub fn of(path: &str, text: &str) -> Self {
        let mut split = Self::default();
        let mut done = 0;
        if path.ends_with(".rs") && text.contains("test") {
            for item in test_items(&tokens::read(text, Syntax::Rust)) {
                split.source += text.get(done..item.start).unwrap_or_default();
                split.tests += text.get(item.clone()).unwrap_or_default();
                split.tests.push('\n');
                done = item.end;
            }
        }
        split.source += text.get(done..).unwrap_or_default();
        split
    }

    /// Whether the two have the same source, blank lines aside.
    pub fn has_source_of(&self, other: &Self) -> bool {
        self.source_lines().eq(other.source_lines())
    }

    pub fn source_lines(&self) -> impl Iterator<Item = &str> {
        self.source.lines().filter(|line| !line.trim().is_empty())
    }
}

/// Each item's bytes, with its attributes and the comments before it.
fn test_items(tokens: &[Token]) -> Vec<Range<usize>> {
    let mut items = Vec::new();
    let mut start = 0;
    let mut is_test = false;
    let mut at = 0;
    while let Some(token) = tokens.get(at) {
        let last = token.partner.max(at);
        if token.is(&["["]) {
            let attribute = tokens.get(at + 1..last).unwrap_or_default();
            is_test |= marks_a_test(attribute);
        }
        let is_inner_attribute =
            token.is(&["["]) && tokens::before(tokens, at).is_some_and(|mark| mark.is(&["!"]));
        if token.is(&["{", ";"]) || is_inner_attribute {
            let has_semicolon = tokens.get(last + 1).is_some_and(|next| next.is(&[";"]));
            if !has_semicolon {
                let end = tokens.get(last).map_or(start, |last| last.offset + 1);
                if std::mem::take(&mut is_test) {
                    // What comes before a file's first item may be the file's own documentation.
                    items.push(
                        if start == 0 {
                            first_offset(tokens)
                        } else {
                            start
                        }..end,
                    );
                }
                start = end;
            }
        }
        at = last + 1;
    }
    items
}

fn first_offset(tokens: &[Token]) -> usize {
    tokens.first().map_or(0, |token| token.offset)
}

fn marks_a_test(attribute: &[Token]) -> bool {
    let words: Vec<_> = attribute.iter().take(6).map(|token| token.text).collect();
    matches!(
        words.as_slice(),
        ["test"] | ["cfg", "(", "test", ")"] | ["cfg", "(", "all", "(", "test", ","]
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_test_file_is_known_by_its_name_or_its_folder() {
        for path in [
            "tests/a.golden",
            "src/test_app.py",
            "a/cart_test.go",
            "src/cart.test.ts",
            "src/CartTest.java",
        ] {
            assert!(is_test_file(path), "{path}");
        }
        for path in [
            "src/testimonials.py",
            "src/latest.rs",
            "api/spec.py",
            "src/Contest.java",
        ] {
            assert!(!is_test_file(path), "{path}");
        }
    }

    #[test]
    fn rust_is_split_at_its_test_items() {
        let text = "//! Sums.\nuse a::{b, c};\n/// Help.\n#[cfg(test)]\nmod help;\nfn f() { \"}\"; }\n\
                    #[cfg(test)]\nmod tests { fn t() {} }\n#[cfg(not(test))]\nfn g() {}\n";
        let split = Split::of("src/lib.rs", text);
        assert_eq!(
            split.source,
            "//! Sums.\nuse a::{b, c};\nfn f() { \"}\"; }\n#[cfg(not(test))]\nfn g() {}\n"
        );
        assert_eq!(
            split.tests,
            "\n/// Help.\n#[cfg(test)]\nmod help;\n\n#[cfg(test)]\nmod tests { fn t() {} }\n"
        );
    }
}
