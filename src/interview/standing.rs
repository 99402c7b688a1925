//! Where an interview stands, whichever its method.

use super::{Books, Inquiry, convergence, socratic};
use crate::model::Message;
use crate::say;

pub fn dimensions(inquiry: &Inquiry) -> Vec<&'static str> {
    match inquiry.books {
        Books::Convergence(_) => convergence::dimensions(inquiry),
        Books::Socratic(_) => socratic::DIMENSIONS.to_vec(),
    }
}

/// The conditions of closing that do not hold.
pub fn missing(inquiry: &Inquiry) -> Vec<Message> {
    let mut missing = match &inquiry.books {
        Books::Convergence(clarity) => clarity.missing(inquiry),
        Books::Socratic(ledger) => ledger.missing(inquiry),
    };
    if inquiry.rounds_asked() < inquiry.least_rounds {
        missing.push(say::missing_further_round());
    }
    missing
}

/// From 0 to 100: all of it if the method's conditions hold, and else by the scores.
pub fn confidence(inquiry: &Inquiry) -> u8 {
    let ambiguity = match &inquiry.books {
        _ if !inquiry.spec.residual => return 100,
        Books::Convergence(clarity) => clarity.ambiguity(inquiry),
        Books::Socratic(ledger) => ledger
            .lines()
            .iter()
            .map(|line| line.score / 5.0)
            .fold(0.0, f64::max),
    };
    (100.0 * (1.0 - ambiguity)).clamp(0.0, 99.0) as u8
}

pub fn next_focus(inquiry: &Inquiry) -> String {
    match &inquiry.books {
        Books::Convergence(clarity) => clarity.weakest(inquiry),
        Books::Socratic(ledger) => ledger.weakest(inquiry),
    }
}

pub fn risks(inquiry: &Inquiry) -> Vec<String> {
    match &inquiry.books {
        Books::Convergence(clarity) => clarity.risks(inquiry),
        Books::Socratic(ledger) => ledger.risks(),
    }
}

/// One line, for the person.
pub fn summary(inquiry: &Inquiry) -> Message {
    let measure = match &inquiry.books {
        Books::Convergence(clarity) => clarity.measure(inquiry),
        Books::Socratic(ledger) => ledger.measure(inquiry),
    };
    say::round_standing(
        inquiry.rounds_asked(),
        inquiry.max_rounds(),
        measure,
        next_focus(inquiry),
    )
}

/// What is at risk and what is still missing, a line each.
pub fn caveats(inquiry: &Inquiry) -> Vec<Message> {
    let line = |label: Message, items: Message| label.then(": ").then(items).then(".");
    let (risks, missing) = (risks(inquiry), missing(inquiry));
    let mut caveats = Vec::new();
    if !risks.is_empty() && !inquiry.rounds.is_empty() {
        caveats.push(line(say::risks_label(), Message::join(risks, "; ")));
    }
    if !missing.is_empty() && inquiry.is_open() {
        caveats.push(line(say::missing_label(), Message::join(missing, "; ")));
    }
    caveats
}

pub fn report(inquiry: &Inquiry) -> Message {
    Message::lines([summary(inquiry)].into_iter().chain(caveats(inquiry)))
}
