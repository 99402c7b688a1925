//! Seeded properties of the readers of signals, reviews, task lists, preferences and secrets.
//! Those of prompts and commands stand beside their rules.

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use crate::config::{self, edit};
use crate::documents::review::Decision;
use crate::documents::{decisions, markdown, review, spec, tasks};
use crate::model::redact;
use crate::workflow::signal::{self, Signal};

const REVIEW: &str = include_str!("../examples/review.md");
const PREFERENCES: &str = include_str!("../examples/preferences.yaml");

/// Runs the same cases every time.
pub fn seeded(cases: u32) -> Config {
    Config {
        cases,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Config::default()
    }
}

/// Text made of the pieces that these parsers look for, and of any other.
fn text() -> impl Strategy<Value = String> {
    let pieces = "\n~\n\n~|~ | ~---~```~`~\\~- [ ] ~- [x] ~[checkpoint]~  ~\t~# ~**~\
        Acceptance criteria~Severity~Decision~Critical~agree ~override ~defer ~all~ except ~C1~-~\
        I2~: ~, ~ to ~#1~TASK_COMPLETE~REPLAN~not ~\"~'~.~@~password=~://~4111 ~設定~。~İ";
    let known = prop::sample::select(Vec::from_iter(pieces.split('~'))).prop_map(str::to_owned);
    let piece = prop_oneof![4 => known, 1 => ".{0,6}"];
    prop::collection::vec(piece, 0..40).prop_map(|pieces| pieces.concat())
}

/// A response that holds what means something in a table, but no verb of `decide`.
fn response() -> impl Strategy<Value = String> {
    r"x(x|設| |\||\\|`|\*|-|,|:|#|<br>){0,20}"
}

proptest! {
    #![proptest_config(seeded(400))]

    #[test]
    fn a_signal_counts_on_its_own_line_and_never_in_a_fence(words in text()) {
        let fence = "`".repeat(200);
        prop_assert_eq!(signal::read(&format!("{fence}\n{words}\n{fence}"), true), None);
        let stated = signal::read(&format!("TASK_COMPLETE\n{words}"), false);
        prop_assert_eq!(stated, Some(Signal::Complete));
    }

    #[test]
    fn nothing_after_a_record_hides_its_rows(words in text()) {
        let rows = review::rows(&format!("{REVIEW}{words}")).unwrap();
        prop_assert_eq!(&rows[..4], &review::rows(REVIEW).unwrap()[..]);
    }

    #[test]
    fn decide_changes_the_row_that_is_named_and_no_other(
        position in 0..4_usize,
        response in response(),
    ) {
        let before = review::rows(REVIEW).unwrap();
        let row = &before[position];
        let shorthand = format!("override {}: {response}", row.id);
        let (filled, decided) = decisions::fill_in(REVIEW, &shorthand, false).unwrap();

        let after = review::rows(&filled).unwrap();
        prop_assert_eq!(&decided[..], &after[position..=position]);
        prop_assert_eq!(decided[0].decision(), Some(Decision::Override));
        prop_assert_eq!(decided[0].cells.len(), row.cells.len());
        prop_assert_eq!(decided[0].response().matches('x').count(), response.matches('x').count());

        let mut restored: Vec<_> = filled.lines().collect();
        restored[row.line] = REVIEW.lines().nth(row.line).unwrap();
        prop_assert_eq!(restored, Vec::from_iter(REVIEW.lines()));
    }

    #[test]
    fn a_marked_task_is_a_checkpoint_whatever_follows(words in text()) {
        let list = format!("- [x] T001 First [checkpoint]\n# Notes\n{words}");
        match tasks::read("tasks.md", &list) {
            Ok(listing) => {
                prop_assert_eq!(&listing.tasks[0].title, "T001 First");
                prop_assert!(listing.tasks[0].checkpoint);
            }
            Err(why) => {
                let is_unclosed = matches!(why, tasks::Unreadable::Unclosed { .. });
                prop_assert!(is_unclosed && words.contains("```"), "{why:?}");
            }
        }
    }

    #[test]
    fn a_tick_is_no_change_to_a_spec_and_a_word_is(words in text()) {
        let approved = markdown::normalised(&format!("- [ ] First\n{words}"));
        prop_assert_eq!(&markdown::normalised(&format!("- [x] First\n{words}")), &approved);
        prop_assert_ne!(&markdown::normalised(&format!("- [ ] First\n{words}x")), &approved);
        prop_assert_eq!(&markdown::normalised(&approved), &approved);
    }

    #[test]
    fn a_criterion_is_found_whatever_follows(words in text()) {
        let spec = format!("## Acceptance criteria\n\n- It works\n\n# Notes\n{words}");
        prop_assert_eq!(&spec::criteria(&spec, &[])[0].text, "It works");
    }

    #[test]
    fn a_broken_value_is_reported_and_never_taken(words in text()) {
        let file = config::File::parse(&format!("gates:\n  preset: x{words}"));
        prop_assert!(file.incomplete && !file.problems.is_empty());
        prop_assert!(!file.values.contains_key("gates.preset"));
    }

    #[test]
    fn a_command_that_is_set_is_read_back(command in "[a-z][ -~]{0,30}[a-z]") {
        let value = serde_json::json!([command]);
        let file = config::File::parse(&edit::set(PREFERENCES, "verify.commands", &value));
        prop_assert_eq!(&file.values["verify.commands"], &value);
        prop_assert_eq!(file.problems, []);
    }

    #[test]
    fn a_token_is_redacted_wherever_it_stands(before in text(), after in text()) {
        let secret = "a1B2".repeat(9);
        let kept = redact::for_storage(&format!("{before} ghp_{secret} {after}"), 10_000);
        prop_assert!(!kept.contains(&secret) && !kept.contains('\x1b'), "{kept}");
    }
}
