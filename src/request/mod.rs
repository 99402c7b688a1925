//! What a prompt asks for. What follows from that is for the bypass rules to decide.
//!
//! | Step | Gives |
//! |---|---|
//! | `prose` | The lines that the person wrote, without what they pasted |
//! | `token` | Sentences of words |
//! | `english`, `japanese` | Clauses, each with a mood, a verb and an object |
//! | `likeness` | How much they are like labelled prompts |
//! | `rules` | The fields of a [`Request`] |
//!
//! Japanese clauses are translated into English words and word order, so one set of rules serves
//! both languages.

mod classes;
mod classify;
mod clause;
mod english;
mod japanese;
mod lexicon;
mod likeness;
mod pasted;
mod pattern;
mod prompt;
mod prose;
mod reading;
mod rules;
mod scale;
mod table;
#[cfg(test)]
mod tests;
mod token;
mod topic;
mod word;

use prompt::Prompt;
use prose::Prose;
pub use reading::{Complexity, Reason, Request, Size};
use rules::{doubt, risk, skip, steering, trivial, vague};
pub use topic::Topic;

use crate::model::risk::Risk;
use crate::model::text::is_listed;

/// Reads a prompt, in linear time and bounded memory. A slash command asks for nothing.
pub fn read(prompt: &str) -> Request {
    let prompt = prompt.trim_start_matches('\u{feff}');
    if is_slash_command(prompt) {
        return Request::default();
    }
    let prose = Prose::of(prompt);
    if prose.is_machine_text {
        return Request {
            is_machine_text: true,
            ..Request::default()
        };
    }
    let mut prompt = Prompt::parse(&prose);
    let topic = Topic::of(&prompt);
    if !prose.has_fence {
        prompt = prompt.without_introduced_text();
    }

    let invitation = doubt::WANTS_INTERVIEW.grounds(&prompt);
    let wants_interview = invitation.is_some();
    let skip = if wants_interview {
        None
    } else {
        skip::SKIP.grounds(&prompt)
    };
    let doubt = invitation.or_else(|| doubt_about_change(&prompt));
    let vague = vague::VAGUE.grounds(&prompt);
    let trivial = if vague.is_none() && prompt.is_about_one_thing() {
        trivial::TRIVIAL.grounds(&prompt)
    } else {
        None
    };
    let high_risk = high_risk(&prompt);
    let wants_change = prompt.wants_change() || vague.is_some() || high_risk.is_some();
    let complexity = scale::complexity(&prompt, doubt.is_some() || vague.is_some());
    Request {
        is_machine_text: false,
        is_question: !wants_change && prompt.only_asks(),
        wants_change,
        high_risk,
        weighs_options: doubt::WEIGHS_OPTIONS.matches(&prompt),
        doubt,
        wants_interview,
        skip,
        continuation: steering::CONTINUATION.grounds(&prompt),
        halts: steering::HALT.matches(&prompt),
        assents: steering::ASSENT.matches(&prompt),
        changes_course: steering::CHANGE_OF_COURSE.matches(&prompt),
        delegates: steering::DELEGATION.matches(&prompt),
        topic,
        mode: prose.mode,
        size: scale::size(&prompt, trivial.is_some(), &complexity),
        trivial,
        vague,
        complexity,
    }
}

/// Doubt counts only in a prompt that asks for a change.
fn doubt_about_change(prompt: &Prompt) -> Option<Reason> {
    if !doubt::OPEN_CHANGE.matches(prompt) {
        return None;
    }
    doubt::DOUBT.grounds(prompt)
}

fn high_risk(prompt: &Prompt) -> Option<(Risk, Reason)> {
    if let Some((clause, rule)) = risk::HIGH_RISK.find(prompt) {
        return Some((rule.risk?, clause.grounds(rule)));
    }
    let (clause, rule) = risk::LIKELY_RISK.find(prompt)?;
    Some((clause.scores().likeliest_risk()?, clause.grounds(rule)))
}

/// Whether the prompt starts with `/name` or `/plugin:name`, as opposed to an absolute path.
pub fn is_slash_command(prompt: &str) -> bool {
    let first_word = prompt.split_whitespace().next().unwrap_or_default();
    let Some(name) = first_word.strip_prefix('/') else {
        return false;
    };
    name.starts_with(char::is_alphabetic)
        && name
            .chars()
            .all(|c| c.is_alphanumeric() || matches!(c, '-' | '_' | ':'))
        && !is_listed("tmp etc usr var home opt srv mnt bin", name)
}
