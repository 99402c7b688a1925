//! What a prompt asks for. What follows from that is for the bypass rules to decide.
//!
//! ```text
//! prompt -> prose (the person's own lines) -> token (sentences) -> english | japanese (clauses) -> rules
//! ```
//!
//! Japanese clauses are glossed into English words and order, so one set of rules serves both languages.

mod clause;
mod doubt;
mod english;
mod glossary;
mod high_risk;
mod japanese;
mod lexicon;
mod prompt;
mod prose;
mod reading;
mod scale;
mod steering;
#[cfg(test)]
mod tests;
mod token;
mod topic;
mod trivial;
mod vague;
mod word;

use prompt::Prompt;
use prose::Prose;
pub use reading::{Complexity, Grounds, Request, Size};
pub use topic::Topic;

/// Reads a prompt, in time proportional to its size and in bounded memory. A slash command asks for nothing.
pub fn read(prompt: &str) -> Request {
    let prompt = prompt.trim_start_matches('\u{feff}');
    if is_slash_command(prompt) {
        return Request::default();
    }
    let prose = Prose::of(prompt);
    if prose.is_machine_text {
        return Request { is_machine_text: true, ..Request::default() };
    }
    let prompt = Prompt::parse(&prose);
    let doubt = doubt::find(&prompt);
    let vague = vague::find(&prompt);
    let high_risk = high_risk::find(&prompt);
    let wants_change = prompt.wants_change() || vague.is_some() || high_risk.is_some();
    let trivial = trivial::find(&prompt).filter(|_| vague.is_none());
    let changes: Vec<_> = prompt.clauses.iter().filter(|clause| clause.changes()).collect();
    let complexity = scale::complexity(&prompt, &changes, doubt.is_some() || vague.is_some());
    Request {
        is_machine_text: false,
        is_question: !wants_change && prompt.only_asks(),
        wants_change,
        high_risk,
        weighs_options: doubt::weighs_options(&prompt),
        doubt,
        skip: steering::skip(&prompt),
        continuation: steering::continuation(&prompt),
        halts: steering::halts(&prompt),
        assents: steering::assents(&prompt),
        changes_course: steering::changes_course(&prompt),
        delegates: steering::delegates(&prompt),
        topic: Topic::of(&prompt),
        mode: prose.mode,
        size: scale::size(&changes, trivial.is_some(), &complexity),
        trivial,
        vague,
        complexity,
    }
}

/// `/name` or `/plugin:name`, as opposed to an absolute path.
pub fn is_slash_command(prompt: &str) -> bool {
    let name = prompt.split_whitespace().next().and_then(|first| first.strip_prefix('/'));
    name.is_some_and(|name| {
        name.starts_with(char::is_alphabetic)
            && name.chars().all(|c| c.is_alphanumeric() || matches!(c, '-' | '_' | ':'))
            && !crate::model::text::listed("tmp etc usr var home opt srv mnt bin", name)
    })
}
