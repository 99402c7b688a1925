//! Starting, running and closing an interview, and what that does to the session's gate, to the
//! other sessions and to the workflow.

mod skipping;

pub use skipping::{answer_by_spec, assume, go_ahead, lapse, lift, skip};

use super::{Facts, Sessions, State};
use crate::documents::spec;
use crate::interview::closing::{self, Closing};
use crate::interview::rounds::{self, Opening, RoundInput};
use crate::interview::{
    Cause, Interview, Interviews, Owed, Stage, Validated, artifacts, consent, discovery, guidance,
    standing,
};
use crate::model::{
    Channel, Consent, Decided, Error, Event, Gate, Known, Lane, Message, Method, Need, Outbox,
    Result,
};
use crate::workflow::binding;
use crate::{request, say};

const MAX_VALIDATED: usize = 8;

/// Runs a rule on the session's interview, opens or closes the gate to match, and rewrites the
/// documents. If the rule fails, the interview is unchanged.
fn update_interview(
    state: &mut State,
    facts: &Facts,
    out: &mut Outbox,
    rule: impl FnOnce(&mut Interview, &mut Outbox) -> Result<()>,
) -> Decided<()> {
    let mut interview = state.sessions.current.interviews.require()?.clone();
    let was_open = interview.is_open();
    rule(&mut interview, out)?;
    if was_open && !interview.is_open() {
        finish(state, facts, &mut interview, out)?;
    } else if !was_open && interview.is_open() {
        let interviews = &mut state.sessions.current.interviews;
        if let Some(other) = interviews.owed().cloned() {
            interviews.block_risk(&other);
        }
        interviews.owe(Owed::binding(Cause::Started, &interview.topic));
        state
            .validated
            .retain(|done| done.spec != interview.spec_path());
    }
    artifacts::export(&mut interview, facts.now, out);
    state.sessions.current.interviews.latest = Some(Box::new(interview));
    Ok(())
}

/// Opens the gate, and remembers the interview so that its topic is not asked about again.
fn finish(
    state: &mut State,
    facts: &Facts,
    interview: &mut Interview,
    out: &mut Outbox,
) -> Known<()> {
    let spec = interview.spec_path();
    let interviews = &mut state.sessions.current.interviews;
    let mut topics = vec![request::read(&interview.topic).topic];
    let owed = interviews.owed().cloned();
    if let Some(owed) = &owed {
        topics.push(request::read(&owed.request).topic);
        interviews.unblock_risk(owed);
    }
    topics.dedup();
    interviews.complete(&interview.topic, facts.now);

    state.validated.retain(|done| done.spec != spec);
    if state.validated.len() >= MAX_VALIDATED {
        state.validated.remove(0);
    }
    state.validated.push(Validated {
        topics,
        session: state.sessions.id.clone(),
        at: facts.now,
        spec: spec.clone(),
        confidence: standing::confidence(interview),
        risk: owed.and_then(|owed| owed.risk()),
        invalidated: false,
    });

    // A workflow that still lacks its spec gets this one.
    if let Some(workflow) = state.in_force()
        && workflow.gates.passed().next().is_none()
        && facts
            .context_of(state, workflow.id)
            .document(Gate::Spec)?
            .is_none()
        && let Some(workflow) = state.workflows.subject_mut()
    {
        workflow.documents.spec = Some(spec.clone());
        interview.stage = Stage::Taken(interview.lane());
    }
    let risks = standing::risks(interview);
    out.announce(say::interview_closed(
        &spec,
        (!risks.is_empty()).then(|| say::with_risks(risks.join(", "))),
    ));
    out.log(Event::InterviewClosed {
        topic: interview.topic.clone(),
        spec,
        residual_risk: interview.spec.residual,
        assumptions: interview.spec.assumptions.clone(),
        risks,
    });
    Ok(())
}

pub fn round(
    state: &mut State,
    facts: &Facts,
    round: &RoundInput,
    out: &mut Outbox,
) -> Decided<()> {
    update_interview(state, facts, out, |interview, out| {
        rounds::round(interview, round, out)
    })
}

pub fn pause(state: &mut State, facts: &Facts, until: Message, out: &mut Outbox) -> Decided<()> {
    update_interview(state, facts, out, |interview, out| {
        rounds::pause(interview, until, out)
    })
}

pub fn start(
    sessions: &mut Sessions,
    facts: &Facts,
    mut opening: Opening,
    out: &mut Outbox,
) -> Decided<()> {
    // The person's depth beats the agent's.
    opening.profile = sessions.current.notes.depth.or(opening.profile);
    let interviews = &mut sessions.current.interviews;
    if let Some(open) = interviews.open().filter(|open| !open.rounds.is_empty()) {
        let cause = format!("The interview on \"{}\" is still open.", open.topic);
        return Err(Error::new(cause, guidance::next_step(open)).into());
    }
    interviews.end_lift_for_prompt();
    let due = interviews
        .due(&facts.prefs)
        .or(interviews.blocked_risks.last())
        .cloned();
    let (mut interview, owed) = rounds::start(opening, due, sessions.id.as_str(), facts.now);
    if let Some(owed) = owed {
        interviews.owe(owed);
        out.tell_agent(guidance::explain_method(&interview, facts.prefs.language));
    }
    let method = interview.method();
    let profile = interview.profile;
    out.tell_person(say::interview_started(
        &interview.slug,
        method,
        profile,
        interview.project_type(),
    ));
    out.log(Event::InterviewStarted {
        topic: interview.topic.clone(),
        method,
        profile,
    });
    artifacts::export(&mut interview, facts.now, out);
    interviews.latest = Some(Box::new(interview));
    Ok(())
}

pub fn close(state: &mut State, facts: &Facts, closing: &Closing, out: &mut Outbox) -> Decided<()> {
    let interviews = &state.sessions.current.interviews;
    if !interviews.require()?.is_open() {
        out.tell_person(say::interview_is_closed());
        return Ok(());
    }
    let is_high_risk = interviews.due(&facts.prefs).is_some_and(Owed::is_high_risk);
    update_interview(state, facts, out, |interview, out| {
        closing::close(interview, closing, facts.actor.consent(), is_high_risk, out)
    })
}

fn require_awaiting(interviews: &Interviews) -> Result<()> {
    if interviews
        .latest
        .as_ref()
        .is_some_and(|interview| interview.awaits_person())
    {
        return Ok(());
    }
    Err(Error::new(say::no_interview_awaits(), say::to_go_without()))
}

pub fn approve(
    state: &mut State,
    facts: &Facts,
    consent: Consent,
    lane: Option<Lane>,
    out: &mut Outbox,
) -> Decided<()> {
    require_awaiting(&state.sessions.current.interviews)?;
    let on_disk = facts
        .fetched
        .interview_spec
        .get(Need::InterviewSpec)?
        .as_deref();
    let person_name = facts.fetched.person_name.get(Need::PersonName)?;
    update_interview(state, facts, out, |interview, out| {
        consent::approve(interview, consent, lane, on_disk, out)?;
        let as_approved = approved_spec(interview, consent, on_disk);
        let headings = &facts.prefs.gates.criteria_headings;
        interview.spec.approval = as_approved
            .filter(|text| !spec::criteria(text, headings).is_empty())
            .map(|text| binding::approval_of_spec(&text, consent.channel(), person_name.clone()));
        Ok(())
    })
}

/// The spec's text, if choosing the lane has also approved it for Gate 1.
fn approved_spec(interview: &Interview, consent: Consent, on_disk: Option<&str>) -> Option<String> {
    if interview.stage != Stage::Chosen {
        return None;
    }
    match interview.method() {
        // The person approved the spec before the lane.
        Method::Socratic => Some(artifacts::spec(interview)),
        // Only the dialog tells the person that their choice approves the spec too.
        Method::Convergence if consent.channel() == Channel::Click => on_disk.map(str::to_owned),
        Method::Convergence => None,
    }
}

pub fn reject(
    state: &mut State,
    facts: &Facts,
    consent: Consent,
    reason: Message,
    out: &mut Outbox,
) -> Decided<()> {
    require_awaiting(&state.sessions.current.interviews)?;
    update_interview(state, facts, out, |interview, out| {
        consent::reject(interview, consent, reason, out);
        Ok(())
    })
}

/// Ends a pause. A session with no open interview takes over the latest one of another session.
pub fn resume(state: &mut State, facts: &Facts, out: &mut Outbox) -> Decided<()> {
    if state.sessions.current.interviews.open().is_none() {
        take_over_latest(&mut state.sessions, facts)?;
    }
    update_interview(state, facts, out, |interview, out| {
        interview.paused = None;
        out.log(Event::InterviewResumed {
            topic: interview.topic.clone(),
        });
        out.tell_person(standing::report(interview));
        out.tell_agent(guidance::explain_method(interview, facts.prefs.language));
        Ok(())
    })
}

fn take_over_latest(sessions: &mut Sessions, facts: &Facts) -> Result<()> {
    let latest = sessions
        .others
        .values_mut()
        .map(|other| &mut other.interviews)
        .filter(|other| other.open().is_some())
        .max_by_key(|other| other.open().map(|interview| interview.updated_at));
    let Some(other) = latest else {
        let hint = "Begin one with `ccc-hook interview start TOPIC`.";
        return Err(Error::new("No interview is open.", hint));
    };
    let own = &mut sessions.current.interviews;
    own.latest = other.latest.take();
    // The gate is copied and not moved, since nothing was answered in the other session.
    if !own.due(&facts.prefs).is_some_and(Owed::is_high_risk) {
        own.gate.clone_from(&other.gate);
    }
    Ok(())
}

/// Tells the session that ran the interview that a workflow has taken its spec.
pub fn hand_on(sessions: &mut Sessions, slug: &str, lane: Lane, out: &mut Outbox) {
    for (_, session) in sessions.iter_mut() {
        if let Some(interview) = &mut session.interviews.latest
            && interview.slug == slug
            && interview.has_spec_to_hand_on()
        {
            discovery::hand_on(interview, lane, out);
        }
    }
}
