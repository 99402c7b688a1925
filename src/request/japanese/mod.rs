//! Turns a Japanese sentence into clauses: the ending gives the mood, and the particles give
//! English word order.

mod glossary;
mod phrase;

use super::clause::{Clause, Mood, is_verb, to_text};
use super::token::Sentence;
use super::word::{Kind, Word};
use phrase::{Phrase, Role};

/// A clause ends after one of these, with or without a comma.
const CONNECTIVES: &str = "ので けど てから ですが ましたが ください";
const POLITE_ENDINGS: &str = "ください 下さい ませんか ますか ます です でしょうか いたし ね よ な \
    ー から けど が の ん だ";
const ORDERS: &str = "て んで いで お願い お願いし おねがい おねがいし 頼む 頼み よろしく くれ \
    くれる もらえ もらえる いただけ 頂け ましょう しよう ろう しろ せよ ほしい 欲しい ちょうだい \
    すること";
const WISHES: &str = "たい たいと思い 必要 必要があり 必要がある";
const BANS: &str = "ないで ないでほしい ないでおいて しない せず せずに 不要 禁止 なくていい \
    なくてよい たくない やめて ないこと";

pub fn clauses(sentence: &Sentence) -> Vec<Clause> {
    let parts = split_clauses(&sentence.words);
    let mut clauses: Vec<_> = parts.iter().map(|words| parse(words)).collect();
    let Some((last, earlier)) = clauses.split_last_mut() else {
        return clauses;
    };
    if last.mood == Mood::Statement && sentence.has_question_mark {
        last.mood = Mood::Question;
    }
    // In a report of what happened, the te-form joins clauses and orders nothing.
    let is_report = last.mood == Mood::Statement
        && ends_with_any(without_polite_endings(&last.japanese), "た いる い ない");
    for clause in earlier {
        if is_report && ends_with_any(&clause.japanese, "て てから") {
            clause.mood = Mood::Statement;
        }
    }
    clauses
}

fn split_clauses(words: &[Word]) -> Vec<Vec<Word>> {
    let mut parts = Vec::new();
    let mut part = Vec::new();
    for word in words {
        match word.kind {
            Kind::Pause if ends_with_particle(&part) => {}
            Kind::Pause => parts.push(std::mem::take(&mut part)),
            Kind::Japanese => {
                let mut rest = word.text.as_str();
                while let Some((before, after)) = split_at_connective(rest) {
                    part.push(Word::new(before, Kind::Japanese));
                    parts.push(std::mem::take(&mut part));
                    rest = after;
                }
                part.push(Word::new(rest, Kind::Japanese));
            }
            _ => part.push(word.clone()),
        }
    }
    parts.push(part);
    parts.retain(|part| {
        part.iter()
            .any(|word| word.kind != Kind::Japanese || !word.text.is_empty())
    });
    parts
}

/// A comma after one of these particles does not end the clause.
fn ends_with_particle(words: &[Word]) -> bool {
    words
        .last()
        .is_some_and(|last| ends_with_any(&last.text, "を に は の"))
}

fn split_at_connective(text: &str) -> Option<(&str, &str)> {
    let (before, after) = text
        .match_indices(is_hiragana)
        .map(|(at, kana)| text.split_at(at + kana.len()))
        .find(|(before, _)| ends_with_any(before, CONNECTIVES))?;
    // 「ください」と言われた reports the order, and のです is no connective.
    if after.is_empty() || after.starts_with(['と', 'す']) {
        return None;
    }
    Some((before, after))
}

fn without_polite_endings(mut text: &str) -> &str {
    while let Some(rest) = POLITE_ENDINGS
        .split(' ')
        .find_map(|ending| text.strip_suffix(ending))
    {
        text = rest;
    }
    text
}

fn parse(source: &[Word]) -> Clause {
    let japanese = to_text(source, "");
    let mut phrases = phrase::translate(source);
    let ends_in_verb = phrases.last().is_some_and(|last| {
        last.role == Role::Unmarked && !last.has_ending && last.words.last().is_some_and(is_verb)
    });
    let mood = mood(&japanese, ends_in_verb);
    let is_bare_request = contains_any(&japanese, "でお願い でおねがい でよろしく");
    let has_verb = !is_bare_request && !matches!(mood, Mood::Statement | Mood::Question);
    let verb = if has_verb {
        take_verb(&mut phrases)
    } else {
        String::new()
    };
    let rest = phrase::in_english_order(phrases);
    let mut words = rest.clone();
    if !verb.is_empty() {
        words.insert(0, Word::new(&verb, Kind::Plain));
    }
    Clause {
        mood,
        verb,
        rest,
        words,
        japanese,
        ..Clause::default()
    }
}

fn mood(text: &str, ends_in_verb: bool) -> Mood {
    let core = without_polite_endings(text);
    if contains_any(text, "と言われ って言われ と書いてあ と言って") {
        Mood::Reported
    } else if ends_with_any(core, BANS) {
        Mood::Ban
    } else if ends_with_any(core, "について って何")
        || contains_any(text, "どうやって なぜ どうして てもいい ても大丈夫")
    {
        Mood::Question
    } else if has_order_ending(text) || ends_in_verb {
        if contains_any(text, "ように ときは 時は 場合は") && !contains_any(text, "誰でも")
        {
            Mood::Behaviour
        } else {
            Mood::Order
        }
    } else if ends_with_any(core, WISHES) && !ends_with_any(core, "みたい") {
        Mood::Wish
    } else if ends_with_any(text, "か かな") {
        Mood::Question
    } else {
        Mood::Statement
    }
}

/// The te-form orders, except in the progressive: "ていて", "てます".
fn has_order_ending(text: &str) -> bool {
    let core = without_polite_endings(text);
    ends_with_any(core, ORDERS)
        && !ends_with_any(core, "ていて")
        && !ends_with_any(text, "てます てますか")
}

/// Removes the verb, which comes last. An order without a known verb gets "make".
fn take_verb(phrases: &mut Vec<Phrase>) -> String {
    phrases.retain(|phrase| !phrase.words.is_empty());
    let Some(last) = phrases.last_mut() else {
        return String::new();
    };
    let wish = last.words.pop_if(|word| word.is_or_plural_of("want"));
    // In 公開にしてほしい the verb is in the phrase before the wish. In 検索がほしい that phrase is
    // the object.
    if let Some(last) = phrases.iter_mut().rfind(|phrase| !phrase.words.is_empty())
        && !(wish.is_some() && last.role == Role::Object)
        && let Some(verb) = last.words.pop_if(|word| is_verb(word))
    {
        return verb.text;
    }
    wish.map_or_else(|| "make".to_owned(), |wish| wish.text)
}

/// Whether the text contains any of the substrings, which are separated by spaces.
fn contains_any(text: &str, substrings: &str) -> bool {
    substrings.split(' ').any(|part| text.contains(part))
}

fn ends_with_any(text: &str, suffixes: &str) -> bool {
    suffixes.split(' ').any(|suffix| text.ends_with(suffix))
}

fn is_hiragana(c: char) -> bool {
    matches!(c, 'ぁ'..='ゖ')
}
