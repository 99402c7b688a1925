//! Every row of every table against its own examples.

use crate::evidence::checks::settings::{self, SETTINGS};
use crate::evidence::frameworks::LANGUAGES;
use crate::evidence::pattern::Pattern;
use crate::evidence::tokens;

#[test]
fn each_row_of_a_framework_matches_its_example_and_not_its_counterexample() {
    let mut wrong = Vec::new();
    for language in LANGUAGES {
        for row in language.rows {
            let pattern = Pattern::new(row.pattern);
            let matches = row.examples.map(|code| {
                let tokens = tokens::read(code, language.syntax);
                let may_start = |at: &usize| pattern.may_start_with(tokens[*at].text.as_bytes()[0]);
                (0..tokens.len())
                    .filter(may_start)
                    .any(|at| pattern.find(&tokens, at).is_some())
            });
            if matches != [true, false] {
                wrong.push((row.pattern, matches));
            }
        }
    }
    assert_eq!(wrong, []);
}

#[test]
fn each_setting_reads_its_example_and_not_its_counterexample() {
    for setting in SETTINGS {
        let [name, matters, other] = setting.examples;
        assert!(
            settings::of(name).any(|found| found.examples == setting.examples),
            "{name}"
        );
        assert!(!setting.part.read(matters).is_empty(), "{name}: {matters}");
        assert!(setting.part.read(other).is_empty(), "{name}: {other}");
    }
}
