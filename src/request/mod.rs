//! What a prompt asks for. What follows from that is for the bypass rules to decide.
//!
//! ```text
//! prompt -> prose (the person's own lines) -> token (sentences) -> english | japanese (clauses) -> rules
//! ```
//!
//! Japanese clauses are glossed into English words and order, so one set of rules serves both languages.

mod classes;
mod clause;
mod english;
mod glossary;
mod japanese;
mod lexicon;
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
pub use reading::{Complexity, Grounds, Request, Size};
use rules::{doubt, risk, skip, steering, trivial, vague};
pub use topic::Topic;

/// Reads a prompt, in time proportional to its size and in bounded memory. A slash command asks for nothing.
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
    let prompt = Prompt::parse(&prose);
    let topic = Topic::of(&prompt);
    let prompt = prompt.without_introduced_text();
    let invitation = doubt::WANTS_INTERVIEW.grounds(&prompt);
    let wants_interview = invitation.is_some();
    let skip = skip::SKIP.grounds(&prompt).filter(|_| !wants_interview);
    let doubt = invitation.or_else(|| {
        doubt::OPEN_CHANGE
            .find(&prompt)
            .and_then(|_| doubt::DOUBT.grounds(&prompt))
    });
    let vague = vague::VAGUE.grounds(&prompt);
    let high_risk = risk::HIGH_RISK
        .find(&prompt)
        .and_then(|(order, rule)| Some((rule.risk?, order.evidence(rule))));
    let wants_change = prompt.wants_change() || vague.is_some() || high_risk.is_some();
    let trivial = trivial::TRIVIAL
        .grounds(&prompt)
        .filter(|_| vague.is_none() && prompt.is_about_one_thing());
    let changes: Vec<_> = prompt
        .clauses
        .iter()
        .filter(|clause| clause.changes())
        .collect();
    let complexity = scale::complexity(&prompt, &changes, doubt.is_some() || vague.is_some());
    Request {
        is_machine_text: false,
        is_question: !wants_change && prompt.only_asks(),
        wants_change,
        high_risk,
        weighs_options: doubt::WEIGHS_OPTIONS.holds(&prompt),
        doubt,
        wants_interview,
        skip,
        continuation: steering::CONTINUATION.grounds(&prompt),
        halts: steering::HALT.holds(&prompt),
        assents: steering::ASSENT.holds(&prompt),
        changes_course: steering::CHANGE_OF_COURSE.holds(&prompt),
        delegates: steering::DELEGATION.holds(&prompt),
        topic,
        mode: prose.mode,
        size: scale::size(&changes, trivial.is_some(), &complexity),
        trivial,
        vague,
        complexity,
    }
}

/// `/name` or `/plugin:name`, as opposed to an absolute path.
pub fn is_slash_command(prompt: &str) -> bool {
    let name = prompt
        .split_whitespace()
        .next()
        .and_then(|first| first.strip_prefix('/'));
    name.is_some_and(|name| {
        name.starts_with(char::is_alphabetic)
            && name
                .chars()
                .all(|c| c.is_alphanumeric() || matches!(c, '-' | '_' | ':'))
            && !crate::model::text::listed("tmp etc usr var home opt srv mnt bin", name)
    })
}
