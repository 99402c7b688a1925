//! A prompt as clauses, and the questions that several rules ask of it as a whole.

use super::clause::{Clause, Mood};
use super::prose::Prose;
use super::word::{Kind, Word, Words, holds};
use super::{english, japanese, token};

/// What a line that ends in a colon calls the text below it, when that text is not the person's.
const PASTE_NAMES: &str = "log output error trace message email comment runbook transcript chat thread say said wrote \
    read feedback review reviewer";

#[derive(Debug, Default)]
pub struct Prompt {
    /// The person's own clauses: none is [`Mood::Reported`].
    pub clauses: Vec<Clause>,
    pub has_paste: bool,
    pub list_items: usize,
}

impl Prompt {
    pub fn parse(prose: &Prose) -> Self {
        let mut prompt = Self { has_paste: prose.has_paste, ..Self::default() };
        let mut lead_in: Option<(Mood, usize)> = None;
        let mut was_in_list = false;
        for (index, sentence) in token::sentences(&prose.text).iter().enumerate() {
            let ends_block = sentence.opens_paragraph || was_in_list && !sentence.is_list_item;
            // A lead-in whose block was a fence or a log governs nothing after it.
            lead_in.take_if(|(_, first)| ends_block && (index > *first || prose.has_paste));
            let mut clauses =
                if sentence.is_japanese() { japanese::clauses(sentence) } else { english::clauses(sentence) };
            for clause in &mut clauses {
                clause.sentence = index;
                match lead_in {
                    Some((Mood::Reported, _)) => clause.mood = Mood::Reported,
                    Some((mood, _)) if sentence.is_list_item && clause.mood == Mood::Order => clause.mood = mood,
                    _ => {}
                }
            }
            if sentence.words.end_with(":") && lead_in.is_none() {
                lead_in = clauses.last().and_then(mood_below).map(|mood| (mood, index + 1));
            }
            was_in_list = sentence.is_list_item;
            prompt.list_items += usize::from(sentence.is_list_item);
            let (reported, own): (Vec<_>, _) = clauses.into_iter().partition(|clause| clause.mood == Mood::Reported);
            prompt.has_paste |= reported.iter().any(|clause| clause.words.iter().any(Word::is_anchor));
            prompt.clauses.extend(own);
        }
        prompt.mark_behaviour();
        prompt
    }

    /// "Add a cleanup job. Delete the old accounts.": the second sentence says what the job does.
    fn mark_behaviour(&mut self) {
        let Some(start) = self.clauses.iter().find(|clause| clause.creates_a_program()).map(|clause| clause.sentence)
        else {
            return;
        };
        for clause in self.clauses.iter_mut().filter(|clause| clause.sentence > start && clause.mood == Mood::Order) {
            let is_next_task = clause.words.open_with("then also now next finally and after")
                || clause.rest.mention("production prod live");
            if clause.verb_is("delete remove purge clear send email notify grant revoke") && !is_next_task {
                clause.mood = Mood::Behaviour;
            }
        }
    }

    pub fn words(&self) -> impl Iterator<Item = &Word> {
        self.clauses.iter().flat_map(|clause| &clause.words)
    }

    /// The clauses of the sentences from `first` to `last`.
    pub fn sentences(&self, first: usize, last: usize) -> impl Iterator<Item = &Clause> {
        let (_, later) = self.clauses.split_at(self.clauses.partition_point(|clause| clause.sentence < first));
        later.iter().take_while(move |clause| clause.sentence <= last)
    }

    pub fn mentions(&self, list: &str) -> bool {
        self.words().any(|word| word.is_a(list))
    }

    /// The files that it names, sorted and without repeats.
    pub fn files(&self) -> Vec<&str> {
        let mut files: Vec<_> = self.words().filter(|word| word.kind == Kind::File).map(|word| &*word.text).collect();
        files.sort_unstable();
        files.dedup();
        files
    }

    /// The first clause that matches an English pattern or holds a Japanese fragment.
    pub fn saying(&self, patterns: &str, fragments: &str) -> Option<&Clause> {
        self.clauses.iter().find(|clause| clause.words.say(patterns) || holds(&clause.japanese, fragments))
    }

    /// The orders to be carried out now: not the program's behaviour, nor a wish that leads up to a question.
    pub fn orders(&self) -> impl Iterator<Item = &Clause> {
        let is_asking = self.clauses.last().is_some_and(Clause::asks);
        self.clauses.iter().filter(move |clause| clause.mood == Mood::Order || clause.mood == Mood::Wish && !is_asking)
    }

    pub fn wants_change(&self) -> bool {
        self.clauses.iter().any(|clause| clause.changes() || states_a_fix(clause))
    }

    /// Whether it asks something and orders nothing but answers.
    pub fn only_asks(&self) -> bool {
        self.clauses.iter().any(Clause::asks) && self.orders().all(Clause::asks)
    }

    /// Whether it rules out any change for now.
    pub fn forbids_changes(&self) -> bool {
        const PATTERNS: &str = "\
            dont|not change|edit|modify|touch|write|implement|do|build any? anything|code|files yet? $; \
            no code? edits|changes yet? $; only|just explain|curious|wondering";
        self.saying(PATTERNS, "説明だけ 実装はしないで まだ実装しないで").is_some()
            && self.clauses.iter().any(Clause::asks)
    }
}

/// "It should be 5400."
pub fn states_a_fix(clause: &Clause) -> bool {
    clause.mood == Mood::Statement && clause.words.say("should|must be|say|read|return|print|show|use|not")
}

/// The mood that a line ending in a colon gives to the block below it.
fn mood_below(lead_in: &Clause) -> Option<Mood> {
    let words = lead_in.words.as_slice();
    if english::introduces_speech(lead_in) || !lead_in.changes() && words.mention(PASTE_NAMES) {
        Some(Mood::Reported)
    } else if lead_in.mood == Mood::Ban || words.say("out of scope; non goals; not do; later $") {
        Some(Mood::Ban)
    } else if words.end_with("should must will to that can") && !words.say("you to|should|must; need|want|have to")
        || lead_in.creates_a_program()
        || words.mention("requirement criteria behaviour behavior")
        || lead_in.mood == Mood::Statement && words.last().is_some_and(|last| last.kind == Kind::File)
    {
        Some(Mood::Behaviour)
    } else {
        lead_in.asks().then_some(Mood::Question)
    }
}
