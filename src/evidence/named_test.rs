//! A test that is named as a proof: whether it is one, what it asserts, and which results are its.

use std::collections::HashSet;

use super::frameworks::Language;
use super::helpers::Helpers;
use super::results::{Results, TestResult, without_parameters};
use super::snippet::{Hash, Snippet, hash};
use super::suite::{Case, Suite};
use super::test_code::is_test_file;
use super::tokens::{self, is_word_char};
use super::variants::declared_names;

pub struct NamedTest<'a> {
    path: &'a str,
    text: &'a str,
    /// Its groups and its name. Empty if it stands for the whole file.
    parts: Vec<&'a str>,
    suite: Suite,
    helpers: Helpers,
}

impl<'a> NamedTest<'a> {
    /// None if the file, which has this text, has no such test.
    pub fn find(path: &'a str, name: Option<&'a str>, text: &'a str) -> Option<Self> {
        let language = Language::of(path);
        let mut suite = language
            .map(|language| Suite::read(text, language))
            .unwrap_or_default();
        for case in &mut suite.cases {
            case.is_test |= is_go_example(path, case);
        }
        let parts = name.into_iter().flat_map(|name| name.split("::"));
        let test = Self {
            path,
            text,
            parts: parts
                .flat_map(|part| part.split(" > "))
                .map(str::trim)
                .collect(),
            helpers: Helpers::of([&suite].into_iter()),
            suite,
        };
        let has_tests = test.suite.tests().next().is_some();
        let exists = match (language, test.parts.last()) {
            (Some(_), None) => has_tests,
            (None, None) => is_test_file(path),
            (_, Some(last)) => {
                let is_helper = test
                    .suite
                    .cases
                    .iter()
                    .any(|case| !case.is_test && case.name == *last);
                let is_test = test.suite.tests().any(|case| case.name == *last);
                (has_tests || is_test_file(path))
                    && (is_test || !is_helper)
                    && test.has_its_words(language)
            }
        };
        exists.then_some(test)
    }

    pub fn path(&self) -> &str {
        self.path
    }

    /// Groups, and tests that a macro declares, are known only as words. A comment has none.
    fn has_its_words(&self, language: Option<&Language>) -> bool {
        let code = match language {
            Some(language) => Vec::from_iter(
                tokens::read(self.text, language.syntax)
                    .iter()
                    .map(|token| token.text),
            )
            .join(" "),
            None => self.text.to_owned(),
        };
        self.parts.iter().all(|part| {
            let function = without_parameters(part.split('/').next().unwrap_or(part));
            has_word(&code, part) || has_word(&code, function)
        })
    }

    /// One for each of its cases. For a group or a file, those of all its tests.
    pub fn results_in<'r>(&self, results: &'r Results) -> Vec<&'r TestResult> {
        let own = results.tests.iter().filter(|result| {
            let is_named = match self.parts.as_slice() {
                [] => result.origin.path().is_some() || self.case_of(result).is_some(),
                parts => parts.iter().all(|part| has_part(result, part)),
            };
            is_named && result.origin.may_be(&result.names, self.path, self.text)
        });
        own.collect()
    }

    /// The code that gave the result.
    fn case_of(&self, result: &TestResult) -> Option<&Case> {
        self.case_by_title(result)
            .or_else(|| self.case_by_groups(result))
    }

    /// The test with a computed title that stands in the result's groups, if only one does.
    fn case_by_groups(&self, result: &TestResult) -> Option<&Case> {
        let titles: Vec<_> = result
            .names
            .iter()
            .flat_map(|name| name.split(" > "))
            .collect();
        let mut fitting: Vec<_> = self
            .suite
            .tests()
            .filter(|case| {
                case.has_computed_title
                    && case
                        .groups
                        .iter()
                        .all(|group| titles.contains(&group.as_str()))
            })
            .collect();
        let deepest = fitting.iter().map(|case| case.groups.len()).max();
        fitting.retain(|case| Some(case.groups.len()) == deepest);
        match fitting.as_slice() {
            [only] if result.origin.is_one_file() => Some(only),
            _ => None,
        }
    }

    fn case_by_title(&self, result: &TestResult) -> Option<&Case> {
        result.names.iter().rev().find_map(|name| {
            let exact = self
                .suite
                .tests()
                .find(|case| case.name == without_parameters(name));
            exact.or_else(|| {
                self.suite
                    .tests()
                    .find(|case| is_title_of(&case.name, name))
            })
        })
    }

    /// Whether it compares anything, beyond finding that it exists. None if its code cannot be
    /// read.
    pub fn asserts(&self, result: &TestResult) -> Option<bool> {
        let case = self.case_of(result)?;
        let has_own = case
            .assertions
            .iter()
            .any(|assertion| !is_about_existence(assertion));
        Some(
            (has_own && !escapes_its_assertions(case))
                || is_go_example(self.path, case)
                || self.helpers.assertion_count(&case.calls) > 0,
        )
    }

    /// Whether it uses one of these names, itself or through a helper of its file.
    pub fn uses_any(&self, result: &TestResult, names: &HashSet<String>) -> bool {
        let Some(case) = self.case_of(result) else {
            return false;
        };
        let split = super::Split::of(self.path, self.text);
        let own_code = if is_test_file(self.path) {
            self.text
        } else {
            &split.tests
        };
        let its_own = declared_names(self.path, own_code);
        let wanted: HashSet<Hash> = names.difference(&its_own).map(|name| hash(name)).collect();
        let helpers = self.suite.cases.iter();
        let called =
            helpers.filter(|helper| !helper.is_test && case.calls.contains(&hash(&helper.name)));
        let mut lines = called.chain([case]).flat_map(|case| &case.lines);
        lines.any(|line| {
            let mut names = line.words.iter().filter(|word| !line.values.contains(word));
            names.any(|word| wanted.contains(word))
        })
    }

    /// Whether a compiler found an error within it. Its file must be the one that was compiled.
    pub fn has_build_error(&self, result: &TestResult, run: &Results) -> bool {
        let Some(case) = self.case_of(result) else {
            return false;
        };
        let line_at = |offset| {
            self.text
                .get(..offset)
                .unwrap_or_default()
                .matches('\n')
                .count()
                + 1
        };
        let lines = line_at(case.bytes.start)..=line_at(case.bytes.end);
        run.build_errors.iter().any(|(path, line)| {
            lines.contains(line) && (self.path.ends_with(path) || path.ends_with(self.path))
        })
    }
}

/// Go runs one only if it says what it must print.
fn is_go_example(path: &str, case: &Case) -> bool {
    path.ends_with("_test.go") && case.name.starts_with("Example")
}

/// Whether `name` stands in the text as a whole word.
pub(super) fn has_word(text: &str, name: &str) -> bool {
    !name.trim().is_empty()
        && text.match_indices(name).any(|(at, _)| {
            let before = text.get(..at).unwrap_or_default();
            let after = text.get(at + name.len()..).unwrap_or_default();
            !before.ends_with(is_word_char) && !after.starts_with(is_word_char)
        })
}

/// Whether this part of a proof is the name of the result, of one of its groups, or of its class.
fn has_part(result: &TestResult, part: &str) -> bool {
    let is_subtest = part.contains('/') && result.names.join("/") == part.replace(' ', "_");
    is_subtest
        || result
            .names
            .iter()
            .any(|name| without_parameters(name) == part || is_title_of(part, name))
        || result
            .origin
            .text()
            .split(['.', '$', '+'])
            .skip(1)
            .any(|class| class == part)
}

/// Whether a title as it is written, such as `adds %i`, gives this name.
/// JUnit files may put the titles of its groups before it.
fn is_title_of(title: &str, name: &str) -> bool {
    match title.split_once(['%', '$']) {
        Some((start, _)) if !start.trim().is_empty() => name.starts_with(start),
        Some(_) => title
            .rsplit_once(' ')
            .is_some_and(|(_, end)| name.ends_with(&format!(" {end}"))),
        None => name == title || name.ends_with(&format!(" > {title}")),
    }
}

/// Whether the test may return before its first assertion, or catches the failure of its last.
fn escapes_its_assertions(case: &Case) -> bool {
    let has =
        |line: &Snippet, words: &[&str]| words.iter().any(|word| line.words.contains(&hash(word)));
    let asserts = |line: &Snippet| {
        let starts = case
            .assertions
            .iter()
            .filter_map(|assertion| assertion.words.get(..2));
        starts
            .into_iter()
            .any(|start| line.words.windows(2).any(|pair| pair == start))
    };
    let (Some(first), Some(last)) = (
        case.lines.iter().position(asserts),
        case.lines.iter().rposition(asserts),
    ) else {
        return false;
    };
    let (before, rest) = case.lines.split_at(first);
    let from_last = case.lines.get(last..).unwrap_or_default();
    let returns_early = before
        .iter()
        .any(|line| line.words.last() == Some(&hash("return")));
    // A handler that comes first has the assertions in it.
    let has_handler = |lines: &[Snippet]| {
        lines
            .iter()
            .any(|line| has(line, &["except", "catch", "rescue"]))
    };
    let swallows = has_handler(from_last)
        && !has_handler(before)
        && !rest.iter().any(|line| {
            has(
                line,
                &["raise", "throw", "fail", "done", "reject", "rejects"],
            )
        });
    returns_early || swallows
}

/// Any stub passes such an assertion.
fn is_about_existence(assertion: &Snippet) -> bool {
    const ENDINGS: [&str; 5] = [
        "is not None",
        "toBeDefined",
        "not toBeNull",
        "not toBeUndefined",
        "toBeInstanceOf Function",
    ];
    const CALLS: [&str; 6] = [
        "assertIsNotNone",
        "assertNotNull",
        "NotNil",
        "NotNull",
        "hasattr",
        "callable",
    ];
    let words = &assertion.words;
    ENDINGS
        .iter()
        .any(|ending| words.ends_with(&Vec::from_iter(ending.split(' ').map(hash))))
        || CALLS
            .iter()
            .any(|call| words.iter().take(2).any(|word| *word == hash(call)))
        || (words.contains(&hash("typeof")) && words.contains(&hash("function")))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::evidence::results::{Origin, Outcome};

    fn passed(origin: Origin, names: &[&str]) -> TestResult {
        TestResult {
            origin,
            names: names.iter().map(|name| (*name).into()).collect(),
            outcome: Outcome::Passed,
            message: String::new(),
        }
    }

    #[test]
    fn a_computed_title_is_known_by_its_group_if_no_other_could_be_meant() {
        let text = "describe('sum', () => { for (const row of rows) test(row.name, () => { expect(sum(row.a)).toBe(row.b) }) })
      describe('mean', () => { test.each(rows)('$a', () => {}) })
      describe('max', () => { test(a, () => { expect(max(1)).toBe(1) }); test(b, () => {}) })";
        let test = NamedTest::find("a.test.js", None, text).unwrap();
        let asserts = |group| {
            test.asserts(&passed(
                Origin::File("a.test.js".into()),
                &[group, "1 and 2"],
            ))
        };
        assert_eq!(
            ["sum", "mean", "max"].map(asserts),
            [Some(true), Some(false), None]
        );
    }

    #[test]
    fn an_example_that_go_ran_is_a_test() {
        let text =
            "package cart\nfunc ExampleTotal() {\n\tfmt.Println(Total())\n\t// Output: 3\n}\n";
        let test = NamedTest::find("cart_test.go", Some("ExampleTotal"), text).unwrap();
        assert_eq!(
            test.asserts(&passed(Origin::GoPackage("cart".into()), &["ExampleTotal"])),
            Some(true)
        );
    }
}
