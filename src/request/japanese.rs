//! Turns a Japanese sentence into clauses: the ending gives the mood, and the particles give English word order.

use super::clause::{Clause, Mood, is_verb, spell};
use super::glossary;
use super::token::Sentence;
use super::word::{Kind, Word, Words, ends_in, holds};

/// A clause ends after one of these, with or without a comma.
const CONNECTIVES: &str = "ので けど てから ですが ましたが ください";
const COURTESIES: &str = "ください 下さい ませんか ますか ます です でしょうか いたし ね よ な ー から けど が の ん \
    だ";
const ORDERS: &str = "て んで いで お願い お願いし おねがい おねがいし 頼む 頼み よろしく くれ くれる もらえ もらえる \
    いただけ 頂け ましょう しよう ろう しろ せよ ほしい 欲しい ちょうだい すること";
const WISHES: &str = "たい たいと思い 必要 必要があり 必要がある";
const BANS: &str = "ないで ないでほしい ないでおいて しない せず せずに 不要 禁止 なくていい なくてよい たくない \
    やめて ないこと";

pub fn clauses(sentence: &Sentence) -> Vec<Clause> {
    let parts = cut(&sentence.words);
    let mut clauses: Vec<_> = parts.iter().map(|words| parse(words)).collect();
    let Some((last, earlier)) = clauses.split_last_mut() else {
        return clauses;
    };
    if last.mood == Mood::Statement && sentence.has_question_mark {
        last.mood = Mood::Question;
    }
    // The te-form orders at the end of a sentence, but only links within a report.
    let is_report = last.mood == Mood::Statement
        && ends_in(without_courtesies(&last.japanese), "た いる い ない");
    for clause in earlier
        .iter_mut()
        .filter(|clause| is_report && ends_in(&clause.japanese, "て てから"))
    {
        clause.mood = Mood::Statement;
    }
    clauses
}

fn cut(words: &[Word]) -> Vec<Vec<Word>> {
    let mut parts = Vec::new();
    let mut part = Vec::new();
    for word in words {
        match word.kind {
            Kind::Pause
                if part
                    .last()
                    .is_some_and(|last: &Word| ends_in(&last.text, "を に は の")) => {}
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

fn split_at_connective(text: &str) -> Option<(&str, &str)> {
    let mut splits = text
        .char_indices()
        .map(|(at, c)| (c, text.split_at(at + c.len_utf8())));
    let (_, (before, after)) =
        splits.find(|&(c, (before, _))| is_hiragana(c) && ends_in(before, CONNECTIVES))?;
    // 「ください」と言われた reports the order, and のです is no connective.
    (!after.is_empty() && !after.starts_with(['と', 'す'])).then_some((before, after))
}

fn without_courtesies(mut text: &str) -> &str {
    while let Some(rest) = COURTESIES
        .split(' ')
        .find_map(|courtesy| text.strip_suffix(courtesy))
    {
        text = rest;
    }
    text
}

fn parse(source: &[Word]) -> Clause {
    let japanese = spell(source, "");
    let mut phrases = gloss(source);
    let ends_in_verb = phrases.last().is_some_and(|last| {
        last.role == Role::Unmarked && !last.has_ending && last.words.last().is_some_and(is_verb)
    });
    let mood = mood(&japanese, ends_in_verb);
    let is_bare_request = holds(&japanese, "でお願い でおねがい でよろしく");
    let has_verb = !is_bare_request && !matches!(mood, Mood::Statement | Mood::Question);
    let verb = if has_verb {
        take_verb(&mut phrases)
    } else {
        String::new()
    };
    // What stands unmarked between the object and the verb is an adverb, and must not become the object's head.
    let has_object = phrases.iter().any(|phrase| phrase.role == Role::Object);
    for phrase in phrases
        .iter_mut()
        .filter(|phrase| has_object && phrase.role == Role::Unmarked)
    {
        phrase.role = if phrase.words.after("all $").is_some() {
            Role::Quantity
        } else {
            Role::Manner
        };
    }
    phrases.sort_by_key(|phrase| phrase.role);
    let rest: Vec<_> = phrases.into_iter().flat_map(Phrase::into_words).collect();
    let words = Some(Word::new(&verb, Kind::Plain))
        .filter(|_| !verb.is_empty())
        .into_iter()
        .chain(rest.clone())
        .collect();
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
    let core = without_courtesies(text);
    if holds(text, "と言われ って言われ と書いてあ と言って") {
        Mood::Reported
    } else if ends_in(core, BANS) {
        Mood::Ban
    } else if ends_in(core, "について って何")
        || holds(text, "どうやって なぜ どうして てもいい ても大丈夫")
    {
        Mood::Question
    } else if ends_in(core, ORDERS) && !ends_in(core, "ていて") && !ends_in(text, "てます てますか")
        || ends_in_verb
    {
        if holds(text, "ように ときは 時は 場合は") && !holds(text, "誰でも") {
            Mood::Behaviour
        } else {
            Mood::Order
        }
    } else if ends_in(core, WISHES) && !ends_in(core, "みたい") {
        Mood::Wish
    } else if ends_in(text, "か かな") {
        Mood::Question
    } else {
        Mood::Statement
    }
}

/// The verb comes last; an order without a known one makes something so.
fn take_verb(phrases: &mut Vec<Phrase>) -> String {
    phrases.retain(|phrase| !phrase.words.is_empty());
    let Some(last) = phrases.last_mut() else {
        return String::new();
    };
    let is_wish = last.words.end_with("want");
    let wish = last.words.pop_if(|_| is_wish);
    // In 公開にしてほしい the verb stands in the phrase before the wish.
    let last = phrases.iter_mut().rfind(|phrase| !phrase.words.is_empty());
    let is_marked_object =
        wish.is_some() && last.as_ref().is_some_and(|last| last.role == Role::Object);
    let verb = last
        .filter(|_| !is_marked_object)
        .and_then(|last| last.words.pop_if(|word| is_verb(word)))
        .or(wish);
    verb.map_or_else(|| "make".to_owned(), |verb| verb.text)
}

/// What a particle makes of the words before it, in English order.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
enum Role {
    Quantity,
    Object,
    #[default]
    Unmarked,
    Manner,
    To,
    From,
    On,
}

#[derive(Default)]
struct Phrase {
    words: Vec<Word>,
    role: Role,
    /// Whether kana follow its last word.
    has_ending: bool,
}

impl Phrase {
    fn into_words(self) -> impl Iterator<Item = Word> {
        let preposition = match self.role {
            _ if self.words.is_empty() => None,
            Role::Quantity | Role::Object | Role::Unmarked => None,
            Role::Manner => Some("as"),
            Role::To => Some("to"),
            Role::From => Some("from"),
            Role::On => Some("on"),
        };
        preposition
            .map(|text| Word::new(text, Kind::Plain))
            .into_iter()
            .chain(self.words)
    }

    fn push(&mut self, word: Word) {
        self.words.push(word);
        self.has_ending = false;
    }
}

/// Known words become English, other kanji and katakana stay, and hiragana only mark roles.
fn gloss(source: &[Word]) -> Vec<Phrase> {
    let mut phrases = Vec::new();
    let mut open = Phrase::default();
    for word in source {
        if word.kind != Kind::Japanese {
            open.push(word.clone());
            continue;
        }
        let mut rest = word.text.as_str();
        while let Some(first) = rest.chars().next() {
            if let Some((english, after)) = glossary::look_up(rest) {
                english
                    .split('+')
                    .for_each(|text| open.push(Word::new(text, Kind::Plain)));
                rest = after;
            } else if is_hiragana(first) {
                match role(rest)
                    .filter(|_| first == 'を' || !open.has_ending && !open.words.is_empty())
                {
                    Some(role) => phrases.push(Phrase {
                        role,
                        ..std::mem::take(&mut open)
                    }),
                    None => open.has_ending = true,
                }
                rest = rest.split_at(first.len_utf8()).1;
            } else {
                let (unknown, after) = rest.split_at(unknown_length(rest, first));
                if !ends_in(unknown, "願 下 頼 環境") {
                    open.push(Word::new(unknown, Kind::Plain));
                }
                rest = after;
            }
        }
    }
    phrases.extend(Some(open).filter(|open| !open.words.is_empty()));
    phrases
}

fn role(text: &str) -> Option<Role> {
    match text.chars().next()? {
        'を' | 'が' | 'は' | 'も' => Some(Role::Object),
        'に' | 'へ' => Some(Role::To),
        'で' => Some(Role::On),
        _ => text.starts_with("から").then_some(Role::From),
    }
}

/// An unknown word runs to the end of its script or, in kanji, to the next known word.
fn unknown_length(text: &str, first: char) -> usize {
    let mut later = text.char_indices().skip(1);
    let end = later.find(|&(at, c)| {
        is_hiragana(c)
            || is_katakana(c) != is_katakana(first)
            || !is_katakana(c)
                && glossary::look_up(text.split_at(at).1)
                    .is_some_and(|(english, _)| english != "line" && english != "all")
    });
    end.map_or(text.len(), |(at, _)| at)
}

fn is_hiragana(c: char) -> bool {
    matches!(c, 'ぁ'..='ゖ')
}

fn is_katakana(c: char) -> bool {
    matches!(c, 'ァ'..='ー')
}
