//! The rules that deny a call.

use super::{Case, confirm};
use crate::engine::facts::people_only;
use crate::engine::{State, landing};
use crate::guard::{Effect, Tamper};
use crate::interaction::format;
use crate::model::ours::{self, PREFERENCES_FILE, STATE_FILE};
use crate::model::{Barrier, Message, Objection, Rule, text};
use crate::workflow::{Standing, guidance};
use crate::{interview, request, say};

/// A call that is aimed at the gates themselves.
pub fn tampering(case: &Case) -> Option<Objection> {
    case.call
        .reading
        .findings
        .iter()
        .find_map(|finding| match &finding.effect {
            Effect::Tamper(tamper) => Some(explain(tamper, case.view.state)),
            Effect::Schedule(prompt) if would_skip_a_gate(prompt) => {
                Some(Objection::new(Rule::ScheduledSkip, say::scheduled_skip()))
            }
            _ => None,
        })
}

fn explain(tamper: &Tamper, state: &State) -> Objection {
    match tamper {
        Tamper::OurFile(STATE_FILE) => Objection::new(Rule::OurFiles, say::only_we_write_state()),
        Tamper::OurFile(PREFERENCES_FILE) => {
            Objection::new(Rule::OurFiles, say::preferences_are_persons())
        }
        Tamper::OurFile(name) => Objection::new(Rule::OurFiles, say::only_we_change(*name)),
        Tamper::Hooks => Objection::new(Rule::OurHooks, say::tampers_with_hooks()),
        Tamper::PeopleOnly(words) => Objection::new(
            Rule::PeopleOnly,
            people_only(state, &text::clip(words, 600)).into(),
        ),
        Tamper::HiddenSession => Objection::new(Rule::PeopleOnly, say::hidden_session()),
        Tamper::NestedClient => Objection::new(Rule::NestedClient, say::nested_client()),
    }
}

fn would_skip_a_gate(prompt: &str) -> bool {
    prompt.split_whitespace().any(ours::is_slash_command) || request::read(prompt).skip.is_some()
}

/// Never twice running: asking must always work.
pub fn malformed_question(case: &Case) -> Option<Objection> {
    let faults = format::faults(
        case.call.questions.as_ref()?,
        case.view.facts.prefs.language,
    );
    if faults.is_empty() || case.view.session().notes.question_denied {
        return None;
    }
    Some(Objection::new(
        Rule::QuestionFormat,
        say::mend_question(Message::join(faults, "; ")),
    ))
}

pub fn interview_due(case: &Case) -> Option<Objection> {
    case.edits.first()?;
    let reason = case.view.interview_denial()?;
    let ask = case
        .view
        .first_question()
        .map(say::agent::ask_first_question);
    Some(Objection::new(Rule::InterviewDue, reason.then(ask)))
}

pub fn risk_held(case: &Case) -> Option<Objection> {
    let (facts, interview) = (case.view.facts, &case.view.session().interview);
    let owed = confirm::risks(case).find_map(|(risk, ..)| interview.holding(risk, &facts.prefs))?;
    let reason = interview::guidance::risk_denial(interview, owed, facts.audience(case.view.state));
    Some(Objection::new(Rule::InterviewDue, reason))
}

pub fn escalation(case: &Case) -> Option<Objection> {
    let reason = case.view.session().confirmations.blocker()?;
    let matters = !case.edits.is_empty() || confirm::risks(case).next().is_some();
    matters.then(|| Objection::new(Rule::Escalation, reason))
}

pub fn closed_gate(case: &Case) -> Option<Objection> {
    for edit in case.edits {
        for workflow in case.holders_of(edit) {
            if let Some(barrier) = workflow.due().filter(|barrier| barrier.closes_source()) {
                // A stash may have taken the approved document away, and only the stash can bring it back.
                let has_reopened =
                    |gate| matches!(workflow.gates.standing(gate), Standing::Reopened(_));
                if edit.unstashes && matches!(barrier, Barrier::Gate(gate) if has_reopened(gate)) {
                    continue;
                }
                let situation = case.view.facts.situation_of(case.view.state, &workflow.id);
                let next = guidance::how_to_pass(workflow, situation, barrier);
                return Some(Objection::new(
                    Rule::GateClosed,
                    say::source_closed(edit.label(), next),
                ));
            }
        }
    }
    None
}

pub fn held_merge(case: &Case) -> Option<Objection> {
    let reason = case
        .view
        .facts
        .shipments
        .iter()
        .flatten()
        .find_map(|shipment| landing::refusal(case.view, shipment))?;
    Some(Objection::new(Rule::MergeHeld, reason))
}

pub fn out_of_scope(case: &Case) -> Option<Objection> {
    if !case.call.scope.strict && !case.view.facts.prefs.scope.strict {
        return None;
    }
    let (_, fact) = case.call.scope.stray(case.view, &case.call.changes)?;
    Some(Objection::new(
        Rule::OutOfScope,
        Message::join([fact, say::stay_in_scope()], " "),
    ))
}
