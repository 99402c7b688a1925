//! The rules that have a person confirm a call, and how they are asked.

use super::{Call, CallVerdict, Case, Change};
use crate::engine::notes::TrivialFix;
use crate::engine::{Facts, Notes, State, Target, autonomy, consulting, grants};
use crate::guard::Effect;
use crate::model::ours::Hook;
use crate::model::risk::Risk;
use crate::model::{InteractionMode, Objection, Outbox, Rule, patterns, redact};
use crate::say;
use crate::workflow::Workflow;

const MAX_CONFIRMING: usize = 8;

pub fn is_listed(patterns: &[String], part: &str) -> bool {
    patterns.iter().any(|pattern| patterns::names_command(pattern, part))
}

/// The first high-risk part of the call that the person has not allowed for good.
pub fn high_risk(case: &Case) -> Option<Objection> {
    let (reading, lists) = (&case.call.reading, &case.view.facts.prefs.guard);
    let objection =
        |rule, risk: Risk, part: &str| Objection::new(rule, say::high_risk(say::risk(risk), redact::keep(part, 200)));
    for finding in &reading.findings {
        if let Effect::Risk(risk) = finding.effect
            && !is_listed(&lists.allow, &finding.part)
        {
            return Some(objection(Rule::HighRisk(finding.rule.into()), risk, &finding.part));
        }
    }
    let part = reading.parts.iter().find(|part| is_listed(&lists.high_risk, part) && !is_listed(&lists.allow, part))?;
    Some(objection(Rule::OwnPattern, Risk::Custom, part))
}

/// It could be the pull request of any workflow that still awaits its Gate 3.
pub fn unknown_pull_request(case: &Case) -> Option<Objection> {
    case.view.facts.shipments.iter().flatten().find(|shipment| shipment.to == Target::UnknownPullRequest)?;
    let mut workflows = case.view.state.workflows.all.iter();
    let waiting = workflows.find(|workflow| workflow.is_in_force() && workflow.next_barrier().is_some())?;
    Some(Objection::new(Rule::UnknownPullRequest, say::unknown_pull_request(waiting.place.branch())))
}

pub fn by_mode(case: &Case) -> Option<Objection> {
    let path = case.edits.first()?.label();
    match consulting::mode(&case.view.session().notes, &case.view.facts.prefs) {
        InteractionMode::Interactive => Some(Objection::new(Rule::InteractiveMode, say::interactive_confirms(path))),
        InteractionMode::Kickoff => Some(Objection::new(Rule::KickoffMode, say::kickoff_confirms(path))),
        InteractionMode::Autorun | InteractionMode::Guided => None,
    }
}

/// A trivial bypass is checked against the real edit.
pub fn beyond_trivial(case: &Case) -> Option<Objection> {
    let first = case.edits.first()?;
    let so_far = case.view.session().notes.turn.trivial.as_ref()?;
    let is_beyond = with_call(so_far, case.call, case.edits).is_none();
    is_beyond.then(|| Objection::new(Rule::NotTrivial, say::not_trivial(first.label(), TrivialFix::MAX_LINES)))
}

/// Counts a call that [`beyond_trivial`] has let pass.
pub fn count_trivial(notes: &mut Notes, call: &Call, edits: &[&Change]) {
    if let Some(so_far) = &mut notes.turn.trivial
        && let Some(total) = with_call(so_far, call, edits)
    {
        *so_far = total;
    }
}

fn with_call(so_far: &TrivialFix, call: &Call, edits: &[&Change]) -> Option<TrivialFix> {
    let files: Vec<_> = edits.iter().map(|edit| edit.path.as_str()).collect();
    so_far.plus(&files, call.action.lines_changed(&call.text_before))
}

/// Asks by dialog where one would be seen, and otherwise denies with a code. None if the call has a grant.
pub fn ask(
    state: &mut State,
    facts: &Facts,
    call: &Call,
    objection: Objection,
    out: &mut Outbox,
) -> Option<CallVerdict> {
    if facts.prefs.observes() {
        return Some(CallVerdict::Ask(objection));
    }
    let is_granted = grants::spend(&mut state.grants, call, facts.now, out);
    // Nobody watches a loop under autonomy, and a dialog would hold it all night.
    let is_unwatched = autonomy::is_on(state, facts) && state.in_force().is_some_and(Workflow::is_looping);
    if is_granted || (call.can_ask && !is_unwatched) {
        let confirming = &mut state.sessions.current.notes.confirming;
        if confirming.len() >= MAX_CONFIRMING {
            confirming.clear();
        }
        confirming.insert(call.id.key().to_owned(), objection.rule.clone());
        return (!is_granted).then_some(CallVerdict::Ask(objection));
    }
    let code = grants::request(&mut state.grants, call, facts.now);
    if is_unwatched {
        out.alert(objection.reason.clone());
    }
    let in_session = state.has_hook(Hook::UserPrompt).then(|| say::or_slash_allow(&code));
    let reason = objection.reason.then(say::needs_a_person(in_session, code));
    Some(CallVerdict::Deny(Objection::new(objection.rule, reason)))
}
