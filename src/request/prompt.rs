//! A prompt as clauses, and the questions that several rules ask of it as a whole.

use std::cell::OnceCell;

use super::clause::{Clause, Mood};
use super::likeness::Scores;
use super::prose::Prose;
use super::rules::paste;
use super::table::all_hold;
use super::word::{Kind, Word, Words};
use super::{english, japanese, token};

/// What a line that ends in a colon calls the text below it, when that text is not the person's.
const PASTE_NAMES: &str = "log output error trace message email comment runbook transcript chat \
    thread say said wrote read feedback review reviewer";
const MAX_NEARBY_CLAUSES: usize = 12;
const MAX_SCORED_WORDS: usize = 50;

#[derive(Debug)]
pub struct Prompt {
    /// The person's own clauses: none is [`Mood::Reported`].
    pub clauses: Vec<Clause>,
    pub has_paste: bool,
    pub word_count: usize,
    /// Whether its last clause wants only an answer.
    ends_with_question: bool,
    scores: OnceCell<Scores>,
}

impl Prompt {
    pub fn parse(prose: &Prose) -> Self {
        let (reported, own): (Vec<_>, Vec<_>) = all_clauses(prose)
            .into_iter()
            .partition(|clause| clause.mood == Mood::Reported);
        let quotes_code = reported
            .iter()
            .flat_map(|clause| &clause.words)
            .any(Word::points_into_project);
        Self::new(own, prose.has_paste || quotes_code)
    }

    fn new(clauses: Vec<Clause>, has_paste: bool) -> Self {
        let word_count = clauses.iter().map(|clause| clause.words.len()).sum();
        Self {
            ends_with_question: clauses.last().is_some_and(Clause::asks),
            clauses,
            has_paste,
            word_count,
            scores: OnceCell::new(),
        }
    }

    /// None for a prompt that is longer than those that the weights were trained on.
    pub fn scores(&self) -> Option<&Scores> {
        (self.word_count <= MAX_SCORED_WORDS)
            .then(|| self.scores.get_or_init(|| Scores::of(&self.clauses)))
    }

    /// Drops the paragraphs that the first one introduces as somebody else's: "Summarise this."
    pub fn without_introduced_text(self) -> Self {
        let paragraphs: Vec<_> = self
            .clauses
            .chunk_by(|one, next| one.paragraph == next.paragraph)
            .collect();
        let Some((first, later)) = paragraphs.split_first() else {
            return self;
        };
        if later.is_empty() || !paste::LEAD_IN.matches(&Self::new(first.to_vec(), false)) {
            return self;
        }
        let mut own = first.to_vec();
        for paragraph in later {
            if let Some(opening) = paragraph.first()
                && all_hold(paste::PERSON_RESUMES, opening, &self)
            {
                own.extend_from_slice(paragraph);
            }
        }
        Self::new(own, true)
    }

    pub fn words(&self) -> impl Iterator<Item = &Word> {
        self.clauses.iter().flat_map(|clause| &clause.words)
    }

    /// The clauses of this clause's sentence, and of the sentences before and after it.
    pub fn near(&self, clause: &Clause) -> impl Iterator<Item = &Clause> {
        let start = self
            .clauses
            .partition_point(|other| other.sentence + 1 < clause.sentence);
        self.clauses
            .iter()
            .skip(start)
            .take_while(|other| other.sentence <= clause.sentence + 1)
            .take(MAX_NEARBY_CLAUSES)
    }

    /// Whether the clause is in the first two or the last two sentences.
    pub fn is_near_start_or_end(&self, clause: &Clause) -> bool {
        let last_sentence = self.clauses.last().map_or(0, |last| last.sentence);
        clause.sentence < 2 || last_sentence < clause.sentence + 2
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

    /// Whether the clause is to be carried out now: not the program's behaviour, nor a wish that
    /// leads to a question.
    pub fn is_order(&self, clause: &Clause) -> bool {
        clause.mood == Mood::Order || clause.mood == Mood::Wish && !self.ends_with_question
    }

    pub fn orders(&self) -> impl Iterator<Item = &Clause> {
        self.clauses.iter().filter(|clause| self.is_order(clause))
    }

    /// The clauses that ask for a change to the project.
    pub fn changes(&self) -> impl Iterator<Item = &Clause> {
        self.clauses.iter().filter(|clause| clause.changes())
    }

    /// How many clauses order something other than an answer.
    pub fn step_count(&self) -> usize {
        self.clauses
            .iter()
            .filter(|clause| clause.is_order() && !clause.asks())
            .count()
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

    /// Whether it has at most one order and one file.
    pub fn is_about_one_thing(&self) -> bool {
        self.step_count() <= 1 && self.files().len() <= 1
    }
}

/// "It should be 5400."
fn states_a_fix(clause: &Clause) -> bool {
    clause.mood == Mood::Statement
        && clause
            .words
            .matches("should|must be|say|read|return|print|show|use|not")
}

/// A line that ends in a colon, and so sets the mood of the block below it.
struct LeadIn {
    mood: Mood,
    /// The index of the sentence after the colon.
    block_start: usize,
}

impl LeadIn {
    fn apply(&self, clause: &mut Clause, is_list_item: bool) {
        if self.mood == Mood::Reported || is_list_item && clause.mood == Mood::Order {
            clause.mood = self.mood;
        }
    }
}

/// Every clause, reported ones included, with its position and its final mood.
fn all_clauses(prose: &Prose) -> Vec<Clause> {
    let mut all = Vec::new();
    let mut lead_in: Option<LeadIn> = None;
    let mut was_in_list = false;
    let mut paragraph = 0;
    for (index, sentence) in token::sentences(&prose.text).iter().enumerate() {
        if sentence.opens_paragraph || was_in_list && !sentence.is_list_item {
            // A blank line right after the colon keeps the lead-in, unless the prompt has a
            // paste: then the block that it introduced is taken to be that paste.
            lead_in.take_if(|lead_in| index > lead_in.block_start || prose.has_paste);
        }
        if sentence.opens_paragraph || was_in_list != sentence.is_list_item {
            paragraph += 1;
        }
        was_in_list = sentence.is_list_item;

        let mut clauses = if sentence.is_japanese() {
            japanese::clauses(sentence)
        } else {
            english::clauses(sentence)
        };
        for clause in &mut clauses {
            clause.sentence = index;
            clause.paragraph = paragraph;
            if let Some(lead_in) = &lead_in {
                lead_in.apply(clause, sentence.is_list_item);
            }
        }
        if lead_in.is_none()
            && sentence.words.ends_with_any(":")
            && let Some(mood) = clauses.last().and_then(mood_below)
        {
            lead_in = Some(LeadIn {
                mood,
                block_start: index + 1,
            });
        }
        all.extend(clauses);
    }
    all
}

/// The mood that a line ending in a colon gives to the block below it.
fn mood_below(lead_in: &Clause) -> Option<Mood> {
    let words = lead_in.words.as_slice();
    if english::introduces_speech(lead_in) || !lead_in.changes() && words.contains_any(PASTE_NAMES)
    {
        Some(Mood::Reported)
    } else if lead_in.mood == Mood::Ban || words.matches("out of scope; non goals; not do; later $")
    {
        Some(Mood::Ban)
    } else if introduces_requirements(lead_in) {
        Some(Mood::Behaviour)
    } else if lead_in.asks() {
        Some(Mood::Question)
    } else {
        None
    }
}

/// "The job should:", "Write a script:", "Acceptance criteria:", "In `app.py`:".
fn introduces_requirements(lead_in: &Clause) -> bool {
    let words = lead_in.words.as_slice();
    let addresses_agent = words.matches("you to|should|must; need|want|have to");
    let ends_with_file = words.last().is_some_and(|last| last.kind == Kind::File);
    words.ends_with_any("should must will to that can") && !addresses_agent
        || lead_in.creates_a_program()
        || words.contains_any("requirement criteria behaviour behavior")
        || lead_in.mood == Mood::Statement && ends_with_file
}
