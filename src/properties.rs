//! Seeded properties of the parsers of signals, reviews, decisions, task lists, preferences and secrets.
//! Those of prompts and commands stand beside their rules.

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use crate::config::{self, edit};
use crate::documents::decisions;
use crate::documents::{markdown, review, spec, tasks};
use crate::model::redact;
use crate::workflow::signal::{self, Signal};

const REVIEW: &str = include_str!("../examples/review.md");

/// Text made of the pieces that these parsers look for, and of any other.
fn text() -> impl Strategy<Value = String> {
    let pieces = "\n~\n\n~|~ | ~---~```~`~\\~- [ ] ~- [x] ~[checkpoint]~  ~\t~# ~**~Acceptance criteria~Severity~Decision~Critical~\
        agree ~override ~defer ~all~ except ~C1~-~I2~: ~, ~ to ~#1~TASK_COMPLETE~REPLAN~not ~\"~'~.~@~password=~://~4111 ~設定~。~İ";
    let piece = prop_oneof![4 => prop::sample::select(Vec::from_iter(pieces.split('~'))).prop_map(str::to_owned), 1 => ".{0,6}"];
    prop::collection::vec(piece, 0..40).prop_map(|pieces| pieces.concat())
}

proptest! {
    #![proptest_config(Config { cases: 400, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn a_signal_counts_on_its_own_line_and_never_in_a_fence(words in text()) {
        let fence = "`".repeat(200);
        prop_assert_eq!(signal::read(&format!("{fence}\n{words}\n{fence}"), true), None);
        prop_assert_eq!(signal::read(&format!("TASK_COMPLETE\n{words}"), false), Some(Signal::Complete));
    }

    #[test]
    fn nothing_after_a_record_hides_its_rows(words in text()) {
        let rows = review::rows(&format!("{REVIEW}{words}")).unwrap();
        prop_assert_eq!(&rows[..4], &review::rows(REVIEW).unwrap()[..]);
    }

    #[test]
    fn decide_refuses_or_leaves_the_same_rows_decided(verb in "agree|override C1:|defer I2 to #1", words in text()) {
        if let Ok((filled, decided)) = decisions::fill_in(REVIEW, &format!("{verb} {words}"), false) {
            let rows = review::rows(&filled).unwrap();
            prop_assert_eq!((rows.len(), filled.lines().count()), (4, REVIEW.lines().count()));
            prop_assert!(decided.iter().all(|row| row.lack().is_none() && rows.contains(row)), "{filled}");
        }
    }

    #[test]
    fn a_marked_task_is_a_checkpoint_whatever_follows_and_ticks_are_no_change(words in text()) {
        let list = format!("- [x] First [checkpoint]\n{words}");
        if let Ok(listing) = tasks::read("tasks.md", &list) {
            prop_assert!(listing.tasks.iter().all(|task| task.checkpoint || !task.title.starts_with("First")));
        }
        prop_assert_eq!(markdown::normalised(&list), markdown::normalised(&list.replacen("[x]", "[ ]", 1)));
        prop_assert_eq!(markdown::normalised(&markdown::normalised(&list)), markdown::normalised(&list));
    }

    #[test]
    fn a_criterion_is_found_whatever_follows(words in text()) {
        let spec = format!("## Acceptance criteria\n\n- It works\n\n# Notes\n{words}");
        prop_assert!(spec::criteria(&spec, &[]).iter().any(|criterion| criterion.text == "It works"));
    }

    #[test]
    fn a_command_that_is_set_is_read_back(command in "[a-z][ -~]{0,30}[a-z]", words in text()) {
        let _ = config::File::parse(&words);
        let value = serde_json::json!([command]);
        let file = config::File::parse(&edit::set(include_str!("../examples/preferences.yaml"), "verify.commands", &value));
        prop_assert_eq!((&file.values["verify.commands"], file.problems.len()), (&value, 0));
    }

    #[test]
    fn a_token_is_redacted_wherever_it_stands(before in text(), after in text()) {
        let secret = "a1B2".repeat(9);
        let kept = redact::keep(&format!("{before} ghp_{secret} {after}"), 10_000);
        prop_assert!(!kept.contains(&secret) && !kept.contains('\x1b'), "{kept}");
    }
}
