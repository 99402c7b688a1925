//! The rules that deny a call.

use super::{Case, FileChange, confirm};
use crate::engine::State;
use crate::engine::facts::people_only;
use crate::engine::landing::{IncomingChange, verdict};
use crate::guard::{Effect, Tamper};
use crate::interaction::format;
use crate::model::action::Action;
use crate::model::ours::{self, PREFERENCES_FILE, STATE_FILE};
use crate::model::{Barrier, Known, Message, Objection, Rule, text};
use crate::workflow::{Standing, guidance};
use crate::{interview, request, say};

/// The denials that apply whatever the workflows' gates say. The first that objects wins.
pub fn by_session(case: &Case) -> Option<Objection> {
    [
        reviewer,
        tampering,
        malformed_question,
        interview_due,
        blocked_risk,
        escalation,
    ]
    .iter()
    .find_map(|rule| rule(case))
}

/// The denials that apply once the waived gates in the call's way are passed.
pub fn by_workflow(case: &Case, incoming: &[IncomingChange]) -> Known<Option<Objection>> {
    if let Some(objection) = closed_gate(case)? {
        return Ok(Some(objection));
    }
    if let Some(reason) = verdict::first_refusal(case.view, incoming)? {
        return Ok(Some(Objection::new(Rule::MergeHeld, reason)));
    }
    if case.push()?.is_some_and(|push| push.is_unforeseeable) {
        return Ok(Some(Objection::new(
            Rule::FaultyPush,
            say::push_on_its_own(),
        )));
    }
    Ok(out_of_scope(case))
}

fn reviewer(case: &Case) -> Option<Objection> {
    let is_denied = case.view.session().is_reviewer && case.call.action != Action::Read;
    is_denied.then(|| Objection::new(Rule::ReviewerOnlyReads, say::agent::only_read()))
}

/// A call that is aimed at the gates themselves.
fn tampering(case: &Case) -> Option<Objection> {
    case.call
        .analysis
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
        Tamper::SigningKey => Objection::new(Rule::OurFiles, say::key_is_persons()),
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
fn malformed_question(case: &Case) -> Option<Objection> {
    let questions = case.call.questions.as_ref()?;
    let mut faults = format::faults(questions, case.view.facts.prefs.language);
    if questions.len() > 1 && case.view.session().interviews.open().is_some() {
        faults.push(say::format_one_a_round());
    }
    if faults.is_empty() || case.view.session().notes.question_denied {
        return None;
    }
    Some(Objection::new(
        Rule::QuestionFormat,
        say::mend_question(Message::join(faults, "; ")),
    ))
}

fn interview_due(case: &Case) -> Option<Objection> {
    case.edits.first()?;
    let reason = case.view.interview_denial()?;
    let ask = case
        .view
        .first_question()
        .map(say::agent::ask_first_question);
    Some(Objection::new(Rule::InterviewDue, reason.then(ask)))
}

fn blocked_risk(case: &Case) -> Option<Objection> {
    let facts = case.view.facts;
    let interviews = &case.view.session().interviews;
    let owed =
        confirm::risks(case).find_map(|(risk, ..)| interviews.blocking(risk, &facts.prefs))?;
    let reason =
        interview::guidance::risk_denial(interviews, owed, facts.audience(case.view.state));
    Some(Objection::new(Rule::InterviewDue, reason))
}

fn escalation(case: &Case) -> Option<Objection> {
    let reason = case.view.session().confirmations.blocker()?;
    if case.edits.is_empty() && confirm::risks(case).next().is_none() {
        return None;
    }
    Some(Objection::new(Rule::Escalation, reason))
}

fn closed_gate(case: &Case) -> Known<Option<Objection>> {
    let view = case.view;
    let session = view.facts.actor.session.as_ref();
    for edit in case.edits {
        for workflow in view.state.workflows.governing(session, &edit.checkout) {
            let Some(barrier) = workflow.due().filter(|barrier| barrier.closes_source()) else {
                continue;
            };
            if let Barrier::Gate(gate) = barrier
                && workflow.gates.standing(gate) == Standing::Reopened
                && may_restore(edit, workflow.documents.of(gate))
            {
                continue;
            }
            let next_step = guidance::how_to_pass(workflow, view.context_of(workflow), barrier)?;
            let reason = say::source_closed(edit.label(), next_step);
            return Ok(Some(Objection::new(Rule::GateClosed, reason)));
        }
    }
    Ok(None)
}

/// Whether the edit may bring back a document as it was approved. A stash may have taken it away,
/// and one such as `prd.json` is source itself.
fn may_restore(edit: &FileChange, document: Option<&str>) -> bool {
    edit.unstashes || document == Some(&edit.path)
}

fn out_of_scope(case: &Case) -> Option<Objection> {
    if !case.call.scope.strict && !case.view.facts.prefs.scope.strict {
        return None;
    }
    let (_, fact) = case
        .call
        .scope
        .first_outside(case.view, &case.call.changes)?;
    Some(Objection::new(
        Rule::OutOfScope,
        Message::join([fact, say::stay_in_scope()], " "),
    ))
}
