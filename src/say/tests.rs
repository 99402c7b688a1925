use std::collections::BTreeSet;

use super::voice::next_slot;
use super::*;
use crate::model::Word;

fn slots(mut template: &str) -> BTreeSet<&str> {
    let mut slots = BTreeSet::new();
    while let Some((_, slot, after)) = next_slot(template) {
        slots.insert(slot);
        template = after;
    }
    slots
}

fn translated() -> impl Iterator<Item = Language> {
    Language::ALL
        .iter()
        .copied()
        .filter(|language| language.word() != "en")
}

#[test]
fn each_phrase_uses_exactly_its_arguments() {
    for (name, arguments, english) in english::PHRASES.iter().chain(agent::PHRASES) {
        let used: BTreeSet<_> = slots(english)
            .into_iter()
            .filter(|slot| !slot.starts_with('/'))
            .collect();
        assert_eq!(used, arguments.iter().copied().collect(), "{name}");
    }
}

#[test]
fn each_language_has_every_phrase_with_the_same_slots() {
    for language in translated() {
        let code = language.word();
        assert!(
            language.foreign_name().is_some(),
            "{code} lacks `language_name`"
        );
        for (name, _, english) in english::PHRASES {
            let translation = language
                .translation(name)
                .unwrap_or_else(|| panic!("{code} lacks `{name}`"));
            assert_eq!(slots(&translation), slots(english), "`{name}` in {code}");
        }
    }
}

#[test]
fn no_language_has_a_phrase_twice_or_one_that_english_lacks() {
    for language in translated() {
        let mut unseen: BTreeSet<_> = english::PHRASES.iter().map(|(name, ..)| *name).collect();
        unseen.extend(["language_name", "language_letters"]);
        for line in language
            .translations
            .lines()
            .filter(|line| !line.is_empty() && !line.starts_with('#'))
        {
            let name = line.split(' ').next().unwrap();
            assert!(
                unseen.remove(name),
                "`{name}` in {} is unknown or repeated",
                language.word()
            );
        }
    }
}

#[test]
fn every_file_of_translations_is_listed() {
    let files =
        std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/src/say/translations")).unwrap();
    let files: BTreeSet<_> = files
        .map(|file| file.unwrap().file_name().into_string().unwrap())
        .collect();
    assert_eq!(
        files,
        translated()
            .map(|language| format!("{}.toml", language.word()))
            .collect()
    );
}

#[test]
fn what_only_the_agent_reads_shares_no_name_with_a_translated_phrase() {
    for (name, ..) in agent::PHRASES {
        assert!(
            english::PHRASES.iter().all(|(other, ..)| other != name),
            "{name}"
        );
    }
}

#[test]
fn the_approving_label_starts_with_approve_in_every_language() {
    for &language in Language::ALL {
        assert!(
            Voice {
                language,
                ..Voice::default()
            }
            .say(&approve())
            .starts_with("Approve")
        );
    }
}

#[test]
fn a_command_is_spelled_for_its_reader_and_an_argument_is_never_a_template() {
    let message = parked("{title} {/cancel}");
    let in_session = Voice {
        has_slash_command: true,
        is_plugin: false,
        ..Voice::default()
    }
    .say(&message);
    assert_eq!(
        in_session,
        "\"{title} {/cancel}\" is parked: its gates are lifted until `/ccc resume`."
    );
    assert!(in_english(&message).ends_with("`ccc-hook resume`."));
}

#[test]
fn a_message_survives_being_kept_for_later() {
    let message = gate_reopened(Gate::Spec, "spec.md", command("approve 1")).then(7_u8);
    assert_eq!(
        serde_json::from_str::<Message>(&serde_json::to_string(&message).unwrap()).unwrap(),
        message
    );
}
