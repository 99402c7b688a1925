//! A session's pending and answered confirmations, and its escalations.

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::triggers;
use crate::model::{Event, Message, Outbox, Question, Time, Trigger, Word, redact};
use crate::say;

/// Escalations without an answer, after which the work is aborted.
const MAX_UNRESOLVED: u8 = 3;
const MAX_KEPT: usize = 12;

/// A question that awaits its answer. Answers are matched to it by its exact text.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Pending {
    /// None for an escalation, which any answer resolves.
    pub trigger: Option<Trigger>,
    pub question: String,
    pub options: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Given {
    pub question: String,
    pub answer: String,
    #[serde(rename = "timestamp")]
    pub at: Time,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Confirmations {
    pub pending: Vec<Pending>,
    pub given: Vec<Given>,
    /// Escalations since the person last answered.
    pub unresolved: u8,
    /// What only the person can settle; source is closed until they speak.
    pub blocked_on: Option<String>,
}

/// What the agent does about something that it does not know.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Level {
    GoOnSafely = 1,
    Ask = 2,
    Pause = 3,
    Abort = 4,
}

/// Drops the oldest entry if the list is full.
fn push_bounded<T>(list: &mut Vec<T>, entry: T) {
    if list.len() >= MAX_KEPT {
        list.remove(0);
    }
    list.push(entry);
}

impl Confirmations {
    /// Ends all escalations, since the person has answered.
    pub fn resolve(&mut self) {
        self.unresolved = 0;
        self.blocked_on = None;
        self.pending.retain(|pending| pending.trigger.is_some());
    }

    /// Takes a prompt as the answer to the agent's latest escalation.
    pub fn answer_by_prompt(&mut self, prompt: &str, now: Time, out: &mut Outbox) {
        let escalation = self
            .pending
            .iter()
            .rfind(|pending| pending.trigger.is_none());
        match escalation.cloned() {
            Some(escalation) => self.answered(&escalation.question, prompt, now, out),
            None => self.resolve(),
        }
    }

    pub fn await_answer(&mut self, trigger: Trigger, question: &Question<String>) {
        let options = question
            .options
            .iter()
            .map(|option| redact::for_storage(&option.label, 80))
            .collect();
        let entry = Pending {
            trigger: Some(trigger),
            question: redact::for_storage(&question.text, 200),
            options,
        };
        self.pending
            .retain(|earlier| earlier.question != entry.question);
        push_bounded(&mut self.pending, entry);
    }

    pub fn answered(&mut self, question: &str, answer: &str, now: Time, out: &mut Outbox) {
        let given = Given {
            question: redact::for_storage(question, 200),
            answer: redact::for_storage(answer, 200),
            at: now,
        };
        out.log(Event::AnswerGiven {
            question: given.question.clone(),
            answer: given.answer.clone(),
        });
        self.resolve();
        self.pending
            .retain(|pending| pending.question != given.question);
        push_bounded(&mut self.given, given);
    }

    /// Counts a pending question that got no answer as an unresolved escalation. Returns whether
    /// that reaches the limit.
    pub fn unanswered(&mut self, question: &str) -> bool {
        if !self.is_pending(&redact::for_storage(question, 200)) {
            return false;
        }
        self.unresolved = self.unresolved.saturating_add(1);
        self.unresolved == MAX_UNRESOLVED
    }

    /// Returns the level that applies. That is `Abort` once the unresolved escalations, plus the
    /// answers already given about this same unknown, reach the limit.
    pub fn escalate(&mut self, level: Level, unknown: &str) -> Level {
        if level == Level::GoOnSafely {
            return level;
        }
        let answers = self
            .given
            .iter()
            .filter(|given| given.question == unknown)
            .count();
        let level = if usize::from(self.unresolved) + answers >= usize::from(MAX_UNRESOLVED) {
            Level::Abort
        } else {
            level
        };
        if !self.is_pending(unknown) {
            push_bounded(
                &mut self.pending,
                Pending {
                    trigger: None,
                    question: unknown.to_owned(),
                    options: Vec::new(),
                },
            );
        }
        self.unresolved = self.unresolved.saturating_add(1);
        if level >= Level::Pause {
            self.blocked_on = Some(unknown.to_owned());
        }
        level
    }

    fn is_pending(&self, question: &str) -> bool {
        self.pending
            .iter()
            .any(|pending| pending.question == question)
    }

    /// Why source is closed by an escalation.
    pub fn blocker(&self) -> Option<Message> {
        self.blocked_on.as_ref().map(say::waits_for_answer)
    }

    /// What a later agent needs to know.
    pub fn handoff(&self) -> Value {
        let pending = self.pending.iter().map(|pending| {
            json!({
                "trigger": pending.trigger.map_or("ESCALATION", Word::word),
                "timing": pending.trigger.map_or("ON_AMBIGUITY", triggers::timing),
                "question": pending.question,
                "options": pending.options,
                "recommended": pending.options.first(),
            })
        });
        let given = self.given.iter().map(|given| {
            json!({"question": given.question, "answer": given.answer, "timestamp": given.at})
        });
        json!({
            "Pending Confirmations": Vec::from_iter(pending),
            "User Confirmations": Vec::from_iter(given),
        })
    }
}
