//! The rules that have a person confirm a call, and how they are asked.

use super::{Call, CallVerdict, Case};
use crate::engine::landing::{IncomingChange, Onto};
use crate::engine::notes::{Once, TrivialFix};
use crate::engine::{Backup, Facts, Notes, PushInspected, State, autonomy, consulting, grants};
use crate::guard::{self, Effect};
use crate::interaction::triggers;
use crate::model::ours::Hook;
use crate::model::risk::Risk;
use crate::model::{
    InteractionMode, Known, Message, Need, Objection, Outbox, Rule, patterns, redact, text,
};
use crate::say;
use crate::workflow::Workflow;

const MAX_CONFIRMING: usize = 8;

/// What a person is asked about, all in one question.
pub fn concerns(
    case: &Case,
    incoming: &[IncomingChange],
    backup: Option<&Backup>,
) -> Known<Vec<Objection>> {
    let all = [
        high_risk(case),
        unsaved_work(backup),
        stages_secret(case),
        faulty_push(case)?,
        skips_git_hooks(case),
        production_data(case),
        unknown_pull_request(case, incoming),
        declined(case),
        by_mode(case),
        beyond_trivial(case)?,
    ];
    let mut concerns: Vec<_> = all.into_iter().flatten().collect();
    concerns.retain(|concern| !is_allowed_for_good(case, &concern.rule));
    Ok(concerns)
}

/// Whether `guard.allow` names the rule.
pub fn is_allowed_for_good(case: &Case, rule: &Rule) -> bool {
    case.view
        .facts
        .prefs
        .guard
        .allow
        .contains(&rule.to_string())
}

/// Whether the person has said yes to the rule in this session.
fn is_confirmed(notes: &Notes, rule: &Rule) -> bool {
    notes.has_had(Once::Confirmed(rule))
}

/// Has a call that skips git's hooks logged once it has run, though nobody is asked again.
pub fn note_repeated_skip(notes: &mut Notes, call: &Call) {
    if call.skips_git_hook.is_some() && is_confirmed(notes, &Rule::SkipsGitHooks) {
        note_asked(notes, call, vec![Rule::SkipsGitHooks]);
    }
}

fn note_asked(notes: &mut Notes, call: &Call, rules: Vec<Rule>) {
    if notes.asking_about.len() >= MAX_CONFIRMING {
        notes.asking_about.clear();
    }
    let asked = notes
        .asking_about
        .entry(call.id.key().to_owned())
        .or_default();
    asked.retain(|rule| !rules.contains(rule));
    asked.extend(rules);
}

pub fn is_listed(patterns: &[String], part: &str) -> bool {
    patterns
        .iter()
        .any(|pattern| patterns::matches_pattern(pattern, part))
}

/// The high-risk parts of the call that the person has not allowed for good.
pub fn risks<'a>(case: &'a Case) -> impl Iterator<Item = (Risk, Rule, &'a str)> {
    let analysis = &case.call.analysis;
    let lists = &case.view.facts.prefs.guard;
    let known = analysis
        .findings
        .iter()
        .filter_map(|finding| match finding.effect {
            Effect::Risk(risk) => Some((
                risk,
                Rule::HighRisk(finding.rule.into()),
                finding.part.as_str(),
            )),
            _ => None,
        });
    let listed = analysis
        .parts
        .iter()
        .filter(|part| is_listed(&lists.high_risk, part));
    let own = listed.map(|part| (Risk::Custom, Rule::OwnPattern, part.as_str()));
    known.chain(own).filter(|(_, rule, part)| {
        !is_listed(&lists.allow, part) && !is_allowed_for_good(case, rule)
    })
}

fn high_risk(case: &Case) -> Option<Objection> {
    let (risk, rule, part) = risks(case).next()?;
    let part = redact::for_storage(part, 200);
    let is_unread = rule == Rule::HighRisk(guard::TOO_LONG.into());
    Some(Objection::new(
        rule,
        if is_unread {
            say::too_long_to_read()
        } else {
            say::high_risk(say::risk(risk), part)
        },
    ))
}

fn unsaved_work(backup: Option<&Backup>) -> Option<Objection> {
    let Some(Backup::Failed { cause }) = backup else {
        return None;
    };
    Some(Objection::new(Rule::UnsavedWork, say::work_unsaved(cause)))
}

fn faulty_push(case: &Case) -> Known<Option<Objection>> {
    let Some(PushInspected { faults, .. }) = case.push()? else {
        return Ok(None);
    };
    let reason = say::faulty_push(Message::join(faults.iter().take(5), "; "));
    Ok((!faults.is_empty()).then(|| Objection::new(Rule::FaultyPush, reason)))
}

fn stages_secret(case: &Case) -> Option<Objection> {
    let path = case.call.staged_secret.as_ref()?;
    Some(Objection::new(
        Rule::StagesSecret,
        say::stages_secret(text::clip(path, 200)),
    ))
}

/// Once a session.
fn skips_git_hooks(case: &Case) -> Option<Objection> {
    let part = case.call.skips_git_hook.as_ref()?;
    if is_settled(case, &Rule::SkipsGitHooks, part) {
        return None;
    }
    Some(Objection::new(
        Rule::SkipsGitHooks,
        say::skips_git_hooks(redact::for_storage(part, 200)),
    ))
}

fn is_settled(case: &Case, rule: &Rule, part: &str) -> bool {
    is_confirmed(&case.view.session().notes, rule)
        || is_listed(&case.view.facts.prefs.guard.allow, part)
}

/// Once a session.
fn production_data(case: &Case) -> Option<Objection> {
    let part = &case.call.find(&Effect::ProductionData)?.part;
    if is_settled(case, &Rule::ProductionData, part) {
        return None;
    }
    Some(Objection::new(
        Rule::ProductionData,
        say::uses_production_data(redact::for_storage(part, 200)),
    ))
}

/// It could be the pull request of any workflow that still awaits its Gate 3.
fn unknown_pull_request(case: &Case, incoming: &[IncomingChange]) -> Option<Objection> {
    if !incoming
        .iter()
        .any(|change| change.onto == Onto::UnknownPullRequest)
    {
        return None;
    }
    let mut workflows = case.view.state.workflows.iter();
    let waiting =
        workflows.find(|workflow| workflow.is_in_force() && workflow.next_barrier().is_some())?;
    let reason = say::unknown_pull_request(waiting.place.branch());
    Some(Objection::new(Rule::UnknownPullRequest, reason))
}

/// The person has answered a trigger with its safe option, and the call would raise it again.
fn declined(case: &Case) -> Option<Objection> {
    let notes = &case.view.session().notes;
    let is_declined = |trigger| notes.has_had(Once::Declined(trigger));
    if !triggers::RAISED_BY_CALLS.into_iter().any(is_declined) {
        return None;
    }
    let declares_breaking = case.call.analysis.has(&Effect::BreakingCommit);
    let (trigger, evidence) = triggers::of_call(&case.call.action, declares_breaking)?;
    is_declined(trigger).then(|| {
        Objection::new(
            Rule::Declined,
            say::was_declined(trigger, redact::for_storage(&evidence, 160)),
        )
    })
}

fn by_mode(case: &Case) -> Option<Objection> {
    let edit = case.edits.first().map(|edit| edit.label());
    match consulting::mode(&case.view.session().notes, &case.view.facts.prefs) {
        InteractionMode::Interactive => {
            let step = match edit {
                Some(path) => say::interactive_confirms(path),
                None => say::interactive_confirms_step(redact::for_storage(
                    case.call.analysis.first_step()?,
                    200,
                )),
            };
            Some(Objection::new(Rule::InteractiveMode, step))
        }
        InteractionMode::Kickoff => Some(Objection::new(
            Rule::KickoffMode,
            say::kickoff_confirms(edit?),
        )),
        InteractionMode::Autorun | InteractionMode::Guided => None,
    }
}

/// A trivial bypass is checked against the real edit.
fn beyond_trivial(case: &Case) -> Known<Option<Objection>> {
    if case.view.session().notes.turn.trivial.is_some()
        && let Some(edit) = case.edits.first()
        && trivial_fix_with_call(case)?.is_none()
    {
        let reason = say::not_trivial(edit.label(), TrivialFix::MAX_LINES);
        return Ok(Some(Objection::new(Rule::NotTrivial, reason)));
    }
    Ok(None)
}

/// The trivial fix that is under way, with this call's edit added.
/// None if that is no longer trivial.
pub fn trivial_fix_with_call(case: &Case) -> Known<Option<TrivialFix>> {
    let Some(so_far) = &case.view.session().notes.turn.trivial else {
        return Ok(None);
    };
    let action = &case.call.action;
    let before = match action.file_needed_before() {
        Some(file) => {
            let need = Need::TextBefore(case.call.folder.join(file));
            let Some(text) = case.view.facts.fetched.text_before.get(need)? else {
                return Ok(None);
            };
            text
        }
        None => "",
    };
    let files: Vec<_> = case.edits.iter().map(|edit| edit.path.as_str()).collect();
    Ok(so_far.plus(&files, action.lines_changed(before)))
}

/// Asks by dialog where one would be seen, and otherwise denies with a code.
/// None if the call has a grant.
pub fn ask(
    state: &mut State,
    facts: &Facts,
    call: &Call,
    concerns: Vec<Objection>,
    out: &mut Outbox,
) -> Option<CallVerdict> {
    let (rules, reasons): (Vec<_>, Vec<_>) = concerns
        .into_iter()
        .map(|concern| (concern.rule, concern.reason))
        .unzip();
    let reason = Message::join(reasons, " ");
    let hint = how_to_allow_for_good(&rules);
    let objection = Objection::new(rules.first()?.clone(), reason.clone().then(hint));
    if facts.prefs.observes() {
        return Some(CallVerdict::Ask(objection));
    }
    let is_granted = grants::spend(&mut state.grants, call, facts, out);
    // Nobody watches a loop under autonomy, and a dialog would stall it all night.
    let is_unwatched =
        autonomy::is_on(state, facts) && state.in_force().is_some_and(Workflow::is_looping);
    if is_granted || (call.can_ask && !is_unwatched) {
        note_asked(&mut state.sessions.current.notes, call, rules);
        if is_granted {
            return None;
        }
        return Some(CallVerdict::Ask(objection));
    }
    let code = grants::request(&mut state.grants, call, facts);
    if is_unwatched {
        out.alert(reason);
    }
    let in_session = state
        .has_hook(Hook::UserPrompt)
        .then(|| say::or_slash_allow(&code));
    let reason = objection.reason.then(say::needs_a_person(in_session, code));
    Some(CallVerdict::Deny(Objection::new(objection.rule, reason)))
}

fn how_to_allow_for_good(rules: &[Rule]) -> Message {
    if rules.contains(&Rule::OwnPattern) {
        return say::remove_own_pattern();
    }
    let names = rules.iter().map(|rule| format!("`{rule}`"));
    say::allow_for_good(Message::join(names, ", "))
}
