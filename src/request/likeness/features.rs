//! What the weights know of a clause: its words, their classes and pairs, and its grammar.

use std::collections::BTreeSet;

use crate::request::classes;
use crate::request::clause::{Clause, Mood};
use crate::request::topic::stem;
use crate::request::word::{Kind, Word};

/// A word of one of these counts as its class too, so that a rare word is known by its kin.
const CLASSES: &str = "@whole @feature @aspect @quality @complaint @people @detail @small-thing \
    @source @paperwork @data @production @non-production @audience @role @right @artifact";

pub fn of(clauses: &[Clause]) -> BTreeSet<String> {
    let length: usize = clauses.iter().map(|clause| clause.words.len()).sum();
    let mut features = BTreeSet::from([format!("<{} words>", length.next_power_of_two())]);
    for clause in clauses {
        let Clause { mood, verb, .. } = clause;
        features.extend([format!("{mood:?}"), format!("{mood:?}:{verb}")]);
        // What is forbidden says nothing of what is wanted.
        if *mood != Mood::Ban {
            features.extend(of_words(clause));
        }
        if clause.is_order()
            && let Some(noun) = clause.object().last()
        {
            features.insert(format!("object:{}", name(noun)));
            for class in classes_of(noun) {
                features.extend([format!("object:{class}"), format!("{verb}:{class}")]);
            }
        }
    }
    features
}

fn of_words(clause: &Clause) -> Vec<String> {
    let role = if clause.is_order() { "order" } else { "remark" };
    let mut features = Vec::new();
    let mut previous = "^".to_owned();
    for word in &clause.words {
        let name = name(word);
        features.extend([format!("{previous} {name}"), name.clone()]);
        features.extend(classes_of(word).map(|class| format!("{role}:{class}")));
        previous = name;
    }
    features.push(format!("{previous} $"));
    // Japanese has no spaces, so two letters stand in for a word.
    let letters = clause.japanese.chars();
    let pairs = letters.clone().zip(letters.skip(1));
    features.extend(pairs.map(|(first, second)| format!("{first}{second}")));
    features
}

fn name(word: &Word) -> String {
    match word.kind {
        Kind::Plain => stem(&word.text),
        kind => format!("<{kind:?}>"),
    }
}

fn classes_of(word: &Word) -> impl Iterator<Item = &'static str> {
    CLASSES
        .split_whitespace()
        .filter(|class| word.is_or_plural_of(classes::named(class)))
}
