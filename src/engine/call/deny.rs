//! The rules that deny a call.

use super::{Case, confirm};
use crate::engine::State;
use crate::engine::facts::people_only;
use crate::guard::{Effect, Tamper};
use crate::interaction::format;
use crate::model::ours::{self, PREFERENCES_FILE, STATE_FILE};
use crate::model::{Gate, Message, Objection, Rule, text};
use crate::workflow::guidance;
use crate::{request, say};

/// A call that is aimed at the gates themselves.
pub fn tampering(case: &Case) -> Option<Objection> {
    case.call.reading.findings.iter().find_map(|finding| match &finding.effect {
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
        Tamper::OurFile(PREFERENCES_FILE) => Objection::new(Rule::OurFiles, say::preferences_are_persons()),
        Tamper::OurFile(name) => Objection::new(Rule::OurFiles, say::only_we_change(*name)),
        Tamper::Hooks => Objection::new(Rule::OurHooks, say::tampers_with_hooks()),
        Tamper::PeopleOnly(words) => {
            Objection::new(Rule::PeopleOnly, people_only(state, &text::clip(words, 120)).into())
        }
        Tamper::HiddenSession => Objection::new(Rule::PeopleOnly, say::hidden_session()),
        Tamper::NestedClient => Objection::new(Rule::NestedClient, say::nested_client()),
    }
}

fn would_skip_a_gate(prompt: &str) -> bool {
    prompt.split_whitespace().any(ours::is_slash_command) || request::read(prompt).skip.is_some()
}

/// Never twice running: asking must always work.
pub fn malformed_question(case: &Case) -> Option<Objection> {
    let faults = format::faults(case.call.questions.as_ref()?, case.view.facts.prefs.language);
    if faults.is_empty() || case.view.session().notes.question_denied {
        return None;
    }
    Some(Objection::new(Rule::QuestionFormat, say::mend_question(Message::join(faults, "; "))))
}

fn changes_source_or_is_risky(case: &Case) -> bool {
    !case.edits.is_empty() || confirm::high_risk(case).is_some()
}

pub fn interview_due(case: &Case) -> Option<Objection> {
    let reason = case.view.interview_denial()?;
    changes_source_or_is_risky(case).then(|| Objection::new(Rule::InterviewDue, reason))
}

pub fn escalation(case: &Case) -> Option<Objection> {
    let reason = case.view.session().confirmations.blocker()?;
    changes_source_or_is_risky(case).then(|| Objection::new(Rule::Escalation, reason))
}

pub fn closed_gate(case: &Case) -> Option<Objection> {
    let edit = case.edits.first()?;
    let workflow = case.view.state.in_force()?;
    let barrier = workflow.due().filter(|barrier| barrier.closes_source())?;
    let next = guidance::how_to_pass(workflow, case.view.situation(), barrier);
    Some(Objection::new(Rule::GateClosed, say::source_closed(edit.label(), next)))
}

pub fn held_merge(case: &Case) -> Option<Objection> {
    let Case { view, call, .. } = case;
    let workflow = view.state.in_force().filter(|_| call.merges())?;
    if let Some(barrier) = workflow.next_barrier() {
        let next = guidance::how_to_pass(workflow, view.situation(), barrier);
        return Some(Objection::new(Rule::MergeHeld, say::merge_held(next)));
    }
    let approved = workflow.gates.version(Gate::Merge)?;
    let is_elsewhere = if call.merged.is_empty() {
        view.facts.evidence.side_branch.as_ref().is_some_and(|here| here.commit != approved)
    } else {
        call.merged.iter().any(|commit| commit != approved)
    };
    let effects = call.reading.findings.iter().map(|finding| &finding.effect);
    let commits_first =
        effects.take_while(|effect| !matches!(effect, Effect::Merge(_))).any(|effect| *effect == Effect::Commit);
    (is_elsewhere || commits_first)
        .then(|| Objection::new(Rule::MergeHeld, say::another_commit(text::head(approved, 12))))
}

pub fn out_of_scope(case: &Case) -> Option<Objection> {
    if !case.call.scope.strict && !case.view.facts.prefs.scope.strict {
        return None;
    }
    let (_, fact) = case.call.scope.stray(case.view, &case.call.changes)?;
    Some(Objection::new(Rule::OutOfScope, Message::join([fact, say::stay_in_scope()], " ")))
}
