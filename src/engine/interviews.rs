//! Where an interview meets its session's gate, the other sessions and the workflow.

use super::{Facts, Sessions, State};
use crate::documents::spec;
use crate::interview::closing::{self, Closing};
use crate::interview::rounds::{self, Opening};
use crate::interview::{Cause, Inquiry, Interview, InterviewGate, Owed, Stage, Status, Validated};
use crate::interview::{artifacts, consent, discovery, guidance, standing};
use crate::model::{
    Bypass, BypassDetail, BypassReason, Consent, Error, Event, Lane, Message, Outbox, Result, Time,
    redact, text,
};
use crate::model::{Channel, Method};
use crate::workflow::binding;
use crate::{request, say};

const MAX_VALIDATED: usize = 8;
const MAX_ASSUMPTIONS: usize = 20;

/// Runs a rule on the session's interview, opens or closes the gate to match, and writes the documents anew.
pub fn conduct(
    state: &mut State,
    facts: &Facts,
    out: &mut Outbox,
    rule: impl FnOnce(&mut Inquiry, &mut Outbox) -> Result<()>,
) -> Result<()> {
    let mut inquiry = state.sessions.current.interview.require()?.clone();
    let was_open = inquiry.is_open();
    rule(&mut inquiry, out)?;
    if was_open && !inquiry.is_open() {
        finish(state, facts, &mut inquiry, out);
    } else if !was_open && inquiry.is_open() {
        let interview = &mut state.sessions.current.interview;
        if let Some(other) = interview.owed().cloned() {
            interview.hold_risk(&other);
        }
        interview.owe(Owed::firm(Cause::Started, &inquiry.topic));
        state
            .validated
            .retain(|done| done.spec != inquiry.spec_path());
    }
    artifacts::export(&mut inquiry, facts.now, out);
    state.sessions.current.interview.inquiry = Some(Box::new(inquiry));
    Ok(())
}

fn finish(state: &mut State, facts: &Facts, inquiry: &mut Inquiry, out: &mut Outbox) {
    let spec = inquiry.spec_path();
    let interview = &mut state.sessions.current.interview;
    let mut topics = vec![request::read(&inquiry.topic).topic];
    let owed = interview.owed().cloned();
    if let Some(owed) = &owed {
        topics.push(request::read(&owed.request).topic);
        interview.release_risk(owed);
    }
    topics.dedup();
    interview.complete(&inquiry.topic, facts.now);

    state.validated.retain(|done| done.spec != spec);
    if state.validated.len() >= MAX_VALIDATED {
        state.validated.remove(0);
    }
    state.validated.push(Validated {
        topics,
        session: state.sessions.id.clone(),
        at: facts.now,
        spec: spec.clone(),
        confidence: standing::confidence(inquiry),
        risk: owed.and_then(|owed| owed.risk()),
        invalidated: false,
    });

    // A workflow that still lacks its spec gets this one.
    if let Some(workflow) = state.workflows.subject_mut()
        && workflow.is_in_force()
        && workflow.gates.passed().next().is_none()
        && facts
            .evidence
            .get(&workflow.id)
            .is_none_or(|evidence| evidence.spec.is_none())
    {
        workflow.documents.spec = Some(spec.clone());
        inquiry.stage = Stage::Taken(inquiry.lane());
    }
    let risks = standing::risks(inquiry);
    out.announce(say::interview_closed(
        &spec,
        (!risks.is_empty()).then(|| say::with_risks(risks.join(", "))),
    ));
    out.log(Event::InterviewClosed {
        topic: inquiry.topic.clone(),
        spec,
        residual_risk: inquiry.spec.residual,
        assumptions: inquiry.spec.assumptions.clone(),
        risks,
    });
}

pub fn start(
    sessions: &mut Sessions,
    facts: &Facts,
    opening: Opening,
    out: &mut Outbox,
) -> Result<()> {
    let interview = &mut sessions.current.interview;
    if let Some(open) = interview
        .open_inquiry()
        .filter(|open| !open.rounds.is_empty())
    {
        let cause = format!("The interview on \"{}\" is still open.", open.topic);
        return Err(Error::new(cause, guidance::next_step(open)));
    }
    interview.end_exception();
    let due = interview
        .due(&facts.prefs)
        .or(interview.held_risks.last())
        .cloned();
    let (mut inquiry, owed) = rounds::start(opening, due, &sessions.id, facts.now);
    if let Some(owed) = owed {
        interview.owe(owed);
        out.tell_agent(guidance::primer(&inquiry, facts.prefs.language));
    }
    let (method, profile) = (inquiry.method(), inquiry.profile);
    out.tell_person(say::interview_started(
        &inquiry.slug,
        method,
        profile,
        inquiry.project_type(),
    ));
    out.log(Event::InterviewStarted {
        topic: inquiry.topic.clone(),
        method,
        profile,
    });
    artifacts::export(&mut inquiry, facts.now, out);
    interview.inquiry = Some(Box::new(inquiry));
    Ok(())
}

pub fn close(state: &mut State, facts: &Facts, closing: &Closing, out: &mut Outbox) -> Result<()> {
    let interview = &state.sessions.current.interview;
    if !interview.require()?.is_open() {
        out.tell_person(say::interview_is_closed());
        return Ok(());
    }
    let is_high_risk = interview.due(&facts.prefs).is_some_and(Owed::is_high_risk);
    conduct(state, facts, out, |inquiry, out| {
        closing::close(inquiry, closing, facts.actor.consent(), is_high_risk, out)
    })
}

fn require_awaiting(interview: &Interview) -> Result<()> {
    if interview
        .inquiry
        .as_ref()
        .is_some_and(|inquiry| inquiry.awaits_person())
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
) -> Result<()> {
    require_awaiting(&state.sessions.current.interview)?;
    let on_disk = facts.interview_spec.as_deref();
    conduct(state, facts, out, |inquiry, out| {
        consent::approve(inquiry, consent, lane, on_disk, out)?;
        // The socratic method has had the spec approved. Convergence has that only from its dialog, which is Gate 1's.
        let as_approved = match inquiry.method() {
            _ if inquiry.stage != Stage::Chosen => None,
            Method::Socratic => Some(artifacts::spec(inquiry)),
            Method::Convergence => on_disk
                .filter(|_| consent.channel() == Channel::Click)
                .map(str::to_owned),
        };
        let has_criteria =
            |text: &String| !spec::criteria(text, &facts.prefs.gates.criteria_headings).is_empty();
        let approval =
            |text: String| binding::approval_of_spec(&text, consent, facts.person.clone());
        inquiry.spec.approval = as_approved.filter(has_criteria).map(approval);
        Ok(())
    })
}

pub fn reject(
    state: &mut State,
    facts: &Facts,
    consent: Consent,
    reason: Message,
    out: &mut Outbox,
) -> Result<()> {
    require_awaiting(&state.sessions.current.interview)?;
    conduct(state, facts, out, |inquiry, out| {
        consent::reject(inquiry, consent, reason, out);
        Ok(())
    })
}

/// Ends a pause. With no open interview of its own, the session takes over the latest of another's.
pub fn resume(state: &mut State, facts: &Facts, out: &mut Outbox) -> Result<()> {
    let Sessions {
        current, others, ..
    } = &mut state.sessions;
    if current.interview.open_inquiry().is_none() {
        let open = others
            .values_mut()
            .map(|other| &mut other.interview)
            .filter(|other| other.open_inquiry().is_some());
        let Some(latest) =
            open.max_by_key(|other| other.open_inquiry().map(|inquiry| inquiry.updated_at))
        else {
            return Err(Error::new(
                "No interview is open.",
                "Begin one with `ccc-hook interview start TOPIC`.",
            ));
        };
        current.interview.inquiry = latest.inquiry.take();
        // The other session's gate stays closed: nothing was answered there.
        if !current
            .interview
            .due(&facts.prefs)
            .is_some_and(Owed::is_high_risk)
        {
            current.interview.gate.clone_from(&latest.gate);
        }
    }
    conduct(state, facts, out, |inquiry, out| {
        inquiry.paused = None;
        out.log(Event::InterviewResumed {
            topic: inquiry.topic.clone(),
        });
        out.tell_person(standing::report(inquiry));
        out.tell_agent(guidance::primer(inquiry, facts.prefs.language));
        Ok(())
    })
}

/// Opens source for good, and logs why. High-risk calls that the interview was about stay held.
pub fn lift(interview: &mut Interview, bypass: Bypass, now: Time, out: &mut Outbox) {
    let Some(owed) = interview.skip(&bypass, now) else {
        return out.bypass(bypass);
    };
    interview.hold_risk(&owed);
    out.bypass(bypass.with(BypassDetail::Interview {
        request: owed.request,
    }));
}

/// An interview that has neither bitten nor begun by the next prompt was not needed.
pub fn lapse(interview: &mut Interview, out: &mut Outbox) {
    let Some(owed) = interview.owed().cloned() else {
        return;
    };
    interview.gate = None;
    interview.hold_risk(&owed);
    out.log(Event::InterviewLapsed {
        request: owed.request,
    });
}

/// The person has clicked "Go ahead".
pub fn go_ahead(
    interview: &mut Interview,
    consent: Consent,
    assumptions: Option<&str>,
    now: Time,
    out: &mut Outbox,
) {
    let request = interview
        .owed()
        .map(|owed| owed.request.clone())
        .unwrap_or_default();
    let bypass = Bypass::new(
        BypassReason::ExplicitUserRequest,
        consent.channel(),
        request,
        say::interview_skipped(),
    );
    lift(interview, bypass, now, out);
    match assumptions {
        Some(assumptions) => assume(interview, assumptions, out),
        None => out.tell_agent(say::agent::state_assumptions()),
    }
}

/// A person's `skip`: beside the interview itself, the only thing that frees the high-risk calls that one holds.
pub fn skip(
    interview: &mut Interview,
    consent: Consent,
    reason: Option<&str>,
    now: Time,
    out: &mut Outbox,
) -> Result<()> {
    let owed = interview
        .owed()
        .or(interview.held_risks.last())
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
        interview,
        Bypass::new(
            why,
            consent.channel(),
            reason.unwrap_or(&owed.request),
            warning,
        ),
        now,
        out,
    );
    interview.release_risk(&owed);
    out.tell_agent(say::agent::state_assumptions().then(say::agent::request_was(owed.request)));
    Ok(())
}

/// Records what the agent takes for granted, beside the bypass that made it necessary.
pub fn assume(interview: &mut Interview, assumption: &str, out: &mut Outbox) {
    let assumption = redact::keep(&text::one_line(assumption), 300);
    let mut bypassed_at = None;
    if let Some(InterviewGate {
        status: Status::Lifted(lifted),
        ..
    }) = &mut interview.gate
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
pub fn answer_by_spec(interview: &mut Interview, _: Consent, now: Time, out: &mut Outbox) {
    let Some(owed) = interview
        .owed()
        .filter(|owed| !owed.is_high_risk())
        .cloned()
    else {
        return;
    };
    interview.complete(&owed.request, now);
    interview.drop_open_inquiry();
    out.log(Event::InterviewAnsweredBySpec {
        request: owed.request,
    });
}

/// Tells the session that held the interview that a workflow has taken its spec.
pub fn hand_on(sessions: &mut Sessions, slug: &str, lane: Lane, out: &mut Outbox) {
    for inquiry in sessions
        .iter_mut()
        .filter_map(|(_, session)| session.interview.inquiry.as_mut())
    {
        if inquiry.slug == slug && inquiry.has_spec_to_hand_on() {
            discovery::hand_on(inquiry, lane, out);
        }
    }
}
