//! Where an interview stands, whichever its method.

use super::{Interview, Scores, convergence, socratic};
use crate::model::Message;
use crate::say;

pub fn dimensions(interview: &Interview) -> Vec<&'static str> {
    match interview.scores {
        Scores::Convergence(_) => convergence::dimensions(interview),
        Scores::Socratic(_) => socratic::DIMENSIONS.to_vec(),
    }
}

/// The conditions of closing that are not met.
pub fn missing(interview: &Interview) -> Vec<Message> {
    let mut missing = match &interview.scores {
        Scores::Convergence(clarity) => clarity.missing(interview),
        Scores::Socratic(ledger) => ledger.missing(interview),
    };
    if interview.rounds_asked() < interview.least_rounds {
        missing.push(say::missing_further_round());
    }
    missing
}

/// 100 if the interview met its method's conditions. Otherwise from 0 to 99, by its scores.
pub fn confidence(interview: &Interview) -> u8 {
    if !interview.spec.residual {
        return 100;
    }
    let ambiguity = match &interview.scores {
        Scores::Convergence(clarity) => clarity.ambiguity(interview),
        Scores::Socratic(ledger) => ledger.worst(&socratic::DIMENSIONS) / 5.0,
    };
    (100.0 * (1.0 - ambiguity)).clamp(0.0, 99.0) as u8
}

pub fn next_focus(interview: &Interview) -> String {
    match &interview.scores {
        Scores::Convergence(clarity) => clarity.weakest(interview),
        Scores::Socratic(ledger) => ledger.weakest(interview),
    }
}

pub fn risks(interview: &Interview) -> Vec<String> {
    match &interview.scores {
        Scores::Convergence(clarity) => clarity.risks(interview),
        Scores::Socratic(ledger) => ledger.risks(),
    }
}

/// One line, for the person.
pub fn summary(interview: &Interview) -> Message {
    let measure = match &interview.scores {
        Scores::Convergence(clarity) => clarity.measure(interview),
        Scores::Socratic(ledger) => ledger.measure(interview),
    };
    say::round_standing(
        interview.rounds_asked(),
        interview.max_rounds(),
        measure,
        next_focus(interview),
    )
}

/// What is at risk and what is still missing, a line each.
pub fn caveats(interview: &Interview) -> Vec<Message> {
    let risks = risks(interview);
    let missing = missing(interview);
    let mut caveats = Vec::new();
    if !risks.is_empty() && !interview.rounds.is_empty() {
        caveats.push(labelled(say::risks_label(), Message::join(risks, "; ")));
    }
    if !missing.is_empty() && interview.is_open() {
        caveats.push(labelled(say::missing_label(), Message::join(missing, "; ")));
    }
    caveats
}

fn labelled(label: Message, items: Message) -> Message {
    label.then(": ").then(items).then(".")
}

pub fn report(interview: &Interview) -> Message {
    Message::lines([summary(interview)].into_iter().chain(caveats(interview)))
}
