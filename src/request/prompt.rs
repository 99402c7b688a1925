//! A prompt as clauses, and the questions that several rules ask of it as a whole.

use super::clause::{Clause, Mood};
use super::prose::Prose;
use super::rules::paste;
use super::table::all_hold;
use super::word::{Kind, Word, Words};
use super::{english, japanese, token};

/// What a line that ends in a colon calls the text below it, when that text is not the person's.
const PASTE_NAMES: &str = "log output error trace message email comment runbook transcript chat thread say said wrote \
    read feedback review reviewer";
const NEARBY: usize = 12;

#[derive(Debug, Default)]
pub struct Prompt {
    /// The person's own clauses: none is [`Mood::Reported`].
    pub clauses: Vec<Clause>,
    pub has_paste: bool,
    /// How many words the clauses have.
    pub length: usize,
    /// Whether its last clause wants only an answer.
    ends_asking: bool,
}

impl Prompt {
    pub fn parse(prose: &Prose) -> Self {
        let mut prompt = Self {
            has_paste: prose.has_paste,
            ..Self::default()
        };
        let mut lead_in: Option<(Mood, usize)> = None;
        let mut was_in_list = false;
        let mut paragraph = 0;
        for (index, sentence) in token::sentences(&prose.text).iter().enumerate() {
            let ends_block = sentence.opens_paragraph || was_in_list && !sentence.is_list_item;
            // A lead-in whose block was a fence or a log governs nothing after it.
            lead_in.take_if(|(_, first)| ends_block && (index > *first || prose.has_paste));
            paragraph +=
                usize::from(sentence.opens_paragraph || was_in_list != sentence.is_list_item);
            let mut clauses = if sentence.is_japanese() {
                japanese::clauses(sentence)
            } else {
                english::clauses(sentence)
            };
            for clause in &mut clauses {
                clause.sentence = index;
                clause.paragraph = paragraph;
                match lead_in {
                    Some((Mood::Reported, _)) => clause.mood = Mood::Reported,
                    Some((mood, _)) if sentence.is_list_item && clause.mood == Mood::Order => {
                        clause.mood = mood
                    }
                    _ => {}
                }
            }
            if sentence.words.end_with(":") && lead_in.is_none() {
                lead_in = clauses
                    .last()
                    .and_then(mood_below)
                    .map(|mood| (mood, index + 1));
            }
            was_in_list = sentence.is_list_item;
            let (reported, own): (Vec<_>, _) = clauses
                .into_iter()
                .partition(|clause| clause.mood == Mood::Reported);
            prompt.has_paste |= reported
                .iter()
                .any(|clause| clause.words.iter().any(Word::is_anchor));
            prompt.clauses.extend(own);
        }
        Self::of(prompt.clauses, prompt.has_paste)
    }

    fn of(clauses: Vec<Clause>, has_paste: bool) -> Self {
        let length = clauses.iter().map(|clause| clause.words.len()).sum();
        Self {
            ends_asking: clauses.last().is_some_and(Clause::asks),
            clauses,
            has_paste,
            length,
        }
    }

    /// Without the paragraphs that its first one introduces as somebody else's: "Summarise this."
    pub fn without_introduced_text(self) -> Self {
        let mut paragraphs = self
            .clauses
            .chunk_by(|one, next| one.paragraph == next.paragraph)
            .peekable();
        let Some(first) = paragraphs.next().filter(|_| paragraphs.peek().is_some()) else {
            return self;
        };
        if !paste::LEAD_IN.holds(&Self::of(first.to_vec(), false)) {
            return self;
        }
        let is_own = |clause: &Clause| all_hold(paste::OWN_VOICE, clause, &self);
        let own = paragraphs.filter(|paragraph| paragraph.first().is_some_and(is_own));
        Self::of(first.iter().chain(own.flatten()).cloned().collect(), true)
    }

    pub fn words(&self) -> impl Iterator<Item = &Word> {
        self.clauses.iter().flat_map(|clause| &clause.words)
    }

    /// The clauses of a clause's sentence and of the two beside it, up to `NEARBY` of them.
    pub fn near(&self, clause: &Clause) -> impl Iterator<Item = &Clause> {
        let start = self
            .clauses
            .partition_point(|other| other.sentence + 1 < clause.sentence);
        let later = self.clauses.split_at(start).1.iter();
        later
            .take_while(|other| other.sentence <= clause.sentence + 1)
            .take(NEARBY)
    }

    /// The files that it names, sorted and without repeats.
    pub fn files(&self) -> Vec<&str> {
        let mut files: Vec<_> = self
            .words()
            .filter(|word| word.kind == Kind::File)
            .map(|word| &*word.text)
            .collect();
        files.sort_unstable();
        files.dedup();
        files
    }

    /// Whether the clause is to be carried out now: not the program's behaviour, nor a wish that leads to a question.
    pub fn is_order(&self, clause: &Clause) -> bool {
        clause.mood == Mood::Order || clause.mood == Mood::Wish && !self.ends_asking
    }

    pub fn orders(&self) -> impl Iterator<Item = &Clause> {
        self.clauses.iter().filter(|clause| self.is_order(clause))
    }

    pub fn wants_change(&self) -> bool {
        self.clauses
            .iter()
            .any(|clause| clause.changes() || states_a_fix(clause))
    }

    /// Whether it asks something and orders nothing but answers.
    pub fn only_asks(&self) -> bool {
        self.clauses.iter().any(Clause::asks) && self.orders().all(Clause::asks)
    }

    /// Whether it has at most one order and one file, besides an ignore file.
    pub fn is_about_one_thing(&self) -> bool {
        let orders = self
            .clauses
            .iter()
            .filter(|clause| clause.is_order() && !clause.asks());
        orders.count() <= 1
            && self
                .files()
                .iter()
                .filter(|file| !file.ends_with("ignore"))
                .count()
                <= 1
    }
}

/// "It should be 5400."
fn states_a_fix(clause: &Clause) -> bool {
    clause.mood == Mood::Statement
        && clause
            .words
            .say("should|must be|say|read|return|print|show|use|not")
}

/// The mood that a line ending in a colon gives to the block below it.
fn mood_below(lead_in: &Clause) -> Option<Mood> {
    let words = lead_in.words.as_slice();
    if english::introduces_speech(lead_in) || !lead_in.changes() && words.mention(PASTE_NAMES) {
        Some(Mood::Reported)
    } else if lead_in.mood == Mood::Ban || words.say("out of scope; non goals; not do; later $") {
        Some(Mood::Ban)
    } else if words.end_with("should must will to that can")
        && !words.say("you to|should|must; need|want|have to")
        || lead_in.creates_a_program()
        || words.mention("requirement criteria behaviour behavior")
        || lead_in.mood == Mood::Statement
            && words.last().is_some_and(|last| last.kind == Kind::File)
    {
        Some(Mood::Behaviour)
    } else {
        lead_in.asks().then_some(Mood::Question)
    }
}
