//! The ways in which an owed interview ends without taking place.

use crate::interview::Interviews;
use crate::model::{
    Bypass, BypassDetail, BypassReason, Consent, Error, Event, Outbox, Result, Time, redact, text,
};
use crate::say;

const MAX_ASSUMPTIONS: usize = 20;

/// Unblocks source for good, and logs why. High-risk calls that the interview was about stay
/// blocked.
pub fn lift(interviews: &mut Interviews, bypass: Bypass, now: Time, out: &mut Outbox) {
    let Some(owed) = interviews.skip(&bypass, now) else {
        out.bypass(bypass);
        return;
    };
    interviews.block_risk(&owed);
    out.bypass(bypass.with(BypassDetail::Interview {
        request: owed.request,
    }));
}

/// Drops an interview that has neither begun nor blocked a change by the next prompt.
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

/// A person's `skip` command. Unlike the other bypasses, it also unblocks high-risk calls.
pub fn skip(
    interviews: &mut Interviews,
    consent: Consent,
    reason: Option<&str>,
    now: Time,
    out: &mut Outbox,
) -> Result<()> {
    let Some(owed) = interviews
        .owed()
        .or(interviews.blocked_risks.last())
        .cloned()
    else {
        return Err(Error::new(
            say::no_interview_due(),
            say::status_shows_hold(),
        ));
    };
    if owed.is_high_risk() && reason.is_none() {
        let hint = say::use_command(say::command("skip --reason TEXT"));
        return Err(Error::new(say::skip_needs_reason(), hint));
    }
    let (why, warning) = if owed.is_high_risk() {
        (BypassReason::HighRiskOverride, say::high_risk_skipped())
    } else {
        (BypassReason::ExplicitUserRequest, say::interview_skipped())
    };
    let request = reason.unwrap_or(&owed.request);
    let bypass = Bypass::new(why, consent.channel(), request, warning);
    lift(interviews, bypass, now, out);
    interviews.unblock_risk(&owed);
    out.tell_agent(say::agent::state_assumptions().then(say::agent::request_was(owed.request)));
    Ok(())
}

/// Records what the agent takes for granted, beside the bypass that made it necessary.
pub fn assume(interviews: &mut Interviews, assumption: &str, out: &mut Outbox) {
    let assumption = redact::for_storage(&text::one_line(assumption), 300);
    let mut bypassed_at = None;
    if let Some(lifted) = interviews.lifted_mut() {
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

/// A person who approves a spec has answered what the interview would have asked, unless it is
/// about high risk.
pub fn answer_by_spec(interviews: &mut Interviews, _: Consent, now: Time, out: &mut Outbox) {
    let Some(owed) = interviews.owed().cloned() else {
        return;
    };
    if owed.is_high_risk() {
        return;
    }
    interviews.complete(&owed.request, now);
    interviews.drop_open();
    out.log(Event::InterviewAnsweredBySpec {
        request: owed.request,
    });
}
