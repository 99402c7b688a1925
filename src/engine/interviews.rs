//! Where an interview meets its session's gate, the other sessions and the workflow.

use super::{Facts, Sessions, State};
use crate::documents::spec;
use crate::interview::closing::{self, Closing};
use crate::interview::rounds::{self, Opening, RoundInput};
use crate::interview::{
    Cause, Interview, InterviewGate, Interviews, Owed, Stage, Status, Validated,
};
use crate::interview::{artifacts, consent, discovery, guidance, standing};
use crate::model::{
    Bypass, BypassDetail, BypassReason, Channel, Consent, Decided, Error, Event, Gate, Known, Lane,
    Message, Method, Need, Outbox, Result, Time, redact, text,
};

use crate::workflow::binding;
use crate::{request, say};

const MAX_VALIDATED: usize = 8;
const MAX_ASSUMPTIONS: usize = 20;

/// Runs a rule on the session's interview, opens or closes the gate to match, and writes the documents anew.
fn conduct(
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
        interviews.owe(Owed::firm(Cause::Started, &interview.topic));
        state
            .validated
            .retain(|done| done.spec != interview.spec_path());
    }
    artifacts::export(&mut interview, facts.now, out);
    state.sessions.current.interviews.latest = Some(Box::new(interview));
    Ok(())
}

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
    conduct(state, facts, out, |interview, out| {
        rounds::round(interview, round, out)
    })
}

pub fn pause(state: &mut State, facts: &Facts, until: Message, out: &mut Outbox) -> Decided<()> {
    conduct(state, facts, out, |interview, out| {
        rounds::pause(interview, until, out)
    })
}

pub fn start(
    sessions: &mut Sessions,
    facts: &Facts,
    opening: Opening,
    out: &mut Outbox,
) -> Decided<()> {
    let interviews = &mut sessions.current.interviews;
    if let Some(open) = interviews.open().filter(|open| !open.rounds.is_empty()) {
        let cause = format!("The interview on \"{}\" is still open.", open.topic);
        return Err(Error::new(cause, guidance::next_step(open)).into());
    }
    interviews.end_exception();
    let due = interviews
        .due(&facts.prefs)
        .or(interviews.blocked_risks.last())
        .cloned();
    let (mut interview, owed) = rounds::start(opening, due, sessions.id.as_str(), facts.now);
    if let Some(owed) = owed {
        interviews.owe(owed);
        out.tell_agent(guidance::primer(&interview, facts.prefs.language));
    }
    let (method, profile) = (interview.method(), interview.profile);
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
    conduct(state, facts, out, |interview, out| {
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
    conduct(state, facts, out, |interview, out| {
        consent::approve(interview, consent, lane, on_disk, out)?;
        // The socratic method has had the spec approved. Convergence has that only from its dialog, which is Gate 1's.
        let as_approved = match interview.method() {
            _ if interview.stage != Stage::Chosen => None,
            Method::Socratic => Some(artifacts::spec(interview)),
            Method::Convergence if consent.channel() == Channel::Click => {
                on_disk.map(str::to_owned)
            }
            Method::Convergence => None,
        };
        let headings = &facts.prefs.gates.criteria_headings;
        interview.spec.approval = as_approved
            .filter(|text| !spec::criteria(text, headings).is_empty())
            .map(|text| binding::approval_of_spec(&text, consent, person_name.clone()));
        Ok(())
    })
}

pub fn reject(
    state: &mut State,
    facts: &Facts,
    consent: Consent,
    reason: Message,
    out: &mut Outbox,
) -> Decided<()> {
    require_awaiting(&state.sessions.current.interviews)?;
    conduct(state, facts, out, |interview, out| {
        consent::reject(interview, consent, reason, out);
        Ok(())
    })
}

/// Ends a pause. With no open interview of its own, the session takes over the latest of another's.
pub fn resume(state: &mut State, facts: &Facts, out: &mut Outbox) -> Decided<()> {
    let Sessions {
        current, others, ..
    } = &mut state.sessions;
    if current.interviews.open().is_none() {
        let open = others
            .values_mut()
            .map(|other| &mut other.interviews)
            .filter(|other| other.open().is_some());
        let Some(latest) =
            open.max_by_key(|other| other.open().map(|interview| interview.updated_at))
        else {
            return Err(Error::new(
                "No interview is open.",
                "Begin one with `ccc-hook interview start TOPIC`.",
            )
            .into());
        };
        current.interviews.latest = latest.latest.take();
        // The other session's gate stays closed: nothing was answered there.
        if !current
            .interviews
            .due(&facts.prefs)
            .is_some_and(Owed::is_high_risk)
        {
            current.interviews.gate.clone_from(&latest.gate);
        }
    }
    conduct(state, facts, out, |interview, out| {
        interview.paused = None;
        out.log(Event::InterviewResumed {
            topic: interview.topic.clone(),
        });
        out.tell_person(standing::report(interview));
        out.tell_agent(guidance::primer(interview, facts.prefs.language));
        Ok(())
    })
}

/// Opens source for good, and logs why. High-risk calls that the interview was about stay held.
pub fn lift(interviews: &mut Interviews, bypass: Bypass, now: Time, out: &mut Outbox) {
    let Some(owed) = interviews.skip(&bypass, now) else {
        return out.bypass(bypass);
    };
    interviews.block_risk(&owed);
    out.bypass(bypass.with(BypassDetail::Interview {
        request: owed.request,
    }));
}

/// An interview that has neither bitten nor begun by the next prompt was not needed.
pub fn lapse(interviews: &mut Interviews, out: &mut Outbox) {
    let Some(owed) = interviews.owed().cloned() else {
        return;
    };
    interviews.gate = None;
    interviews.block_risk(&owed);
    out.log(Event::InterviewLapsed {
        request: owed.request,
    });
}

/// The person has clicked "Go ahead".
pub fn go_ahead(
    interviews: &mut Interviews,
    consent: Consent,
    assumptions: Option<&str>,
    now: Time,
    out: &mut Outbox,
) {
    let request = interviews
        .owed()
        .map(|owed| owed.request.clone())
        .unwrap_or_default();
    let bypass = Bypass::new(
        BypassReason::ExplicitUserRequest,
        consent.channel(),
        request,
        say::interview_skipped(),
    );
    lift(interviews, bypass, now, out);
    match assumptions {
        Some(assumptions) => assume(interviews, assumptions, out),
        None => out.tell_agent(say::agent::state_assumptions()),
    }
}

/// A person's `skip`: beside the interview itself, the only thing that frees the high-risk calls that one holds.
pub fn skip(
    interviews: &mut Interviews,
    consent: Consent,
    reason: Option<&str>,
    now: Time,
    out: &mut Outbox,
) -> Result<()> {
    let owed = interviews
        .owed()
        .or(interviews.blocked_risks.last())
        .ok_or_else(|| Error::new(say::no_interview_due(), say::status_shows_hold()))?
        .clone();
    let (why, warning) = match reason {
        _ if !owed.is_high_risk() => (BypassReason::ExplicitUserRequest, say::interview_skipped()),
        Some(_) => (BypassReason::HighRiskOverride, say::high_risk_skipped()),
        None => {
            return Err(Error::new(
                say::skip_needs_reason(),
                say::use_command(say::command("skip --reason TEXT")),
            ));
        }
    };
    lift(
        interviews,
        Bypass::new(
            why,
            consent.channel(),
            reason.unwrap_or(&owed.request),
            warning,
        ),
        now,
        out,
    );
    interviews.unblock_risk(&owed);
    out.tell_agent(say::agent::state_assumptions().then(say::agent::request_was(owed.request)));
    Ok(())
}

/// Records what the agent takes for granted, beside the bypass that made it necessary.
pub fn assume(interviews: &mut Interviews, assumption: &str, out: &mut Outbox) {
    let assumption = redact::for_storage(&text::one_line(assumption), 300);
    let mut bypassed_at = None;
    if let Some(InterviewGate {
        status: Status::Lifted(lifted),
        ..
    }) = &mut interviews.gate
    {
        lifted.assumptions.push(assumption.clone());
        lifted.assumptions.truncate(MAX_ASSUMPTIONS);
        bypassed_at = Some(lifted.at);
    }
    out.announce(say::assuming(&assumption));
    out.log(Event::AssumptionRecorded {
        assumption,
        bypassed_at,
    });
}

/// A person who approves a spec has answered what the interview would have asked, unless it is about high risk.
pub fn answer_by_spec(interviews: &mut Interviews, _: Consent, now: Time, out: &mut Outbox) {
    let Some(owed) = interviews
        .owed()
        .filter(|owed| !owed.is_high_risk())
        .cloned()
    else {
        return;
    };
    interviews.complete(&owed.request, now);
    interviews.drop_open();
    out.log(Event::InterviewAnsweredBySpec {
        request: owed.request,
    });
}

/// Tells the session that held the interview that a workflow has taken its spec.
pub fn hand_on(sessions: &mut Sessions, slug: &str, lane: Lane, out: &mut Outbox) {
    for interview in sessions
        .iter_mut()
        .filter_map(|(_, session)| session.interviews.latest.as_mut())
    {
        if interview.slug == slug && interview.has_spec_to_hand_on() {
            discovery::hand_on(interview, lane, out);
        }
    }
}
