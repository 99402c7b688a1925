//! Autonomy: one session's permission, for a while, to pass the gates and the interview by itself.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::notes::Once;
use super::{Facts, State, interviews};
use crate::config::{GateRule, OnBypassPermissions};
use crate::model::time::{DAY, HOUR};
use crate::model::{
    Bypass, BypassDetail, BypassReason, Consent, Event, Gate, Message, Outbox, SessionId, Time,
};
use crate::say;
use crate::workflow::Owner;

pub const USUAL_SPAN: Duration = HOUR.saturating_mul(8);
pub const LONGEST_SPAN: Duration = DAY.saturating_mul(7);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Autonomy {
    pub expires_at: Time,
}

/// The time that is left to the actor's session or, from a terminal, to any session.
pub fn remaining(state: &State, facts: &Facts) -> Option<Duration> {
    state
        .sessions
        .iter()
        .filter(|(id, _)| facts.actor.reaches(id))
        .filter_map(|(_, session)| session.autonomy)
        .chain(state.unclaimed_autonomy)
        .map(|autonomy| autonomy.expires_at.since(facts.now))
        .max()
        .filter(|left| !left.is_zero())
}

/// Always false in a terminal, since only a session can have autonomy.
pub fn is_on(state: &State, facts: &Facts) -> bool {
    facts.actor.session.is_some() && remaining(state, facts).is_some()
}

/// Whether the runner has autonomy to give its clients: the owner's, or what a terminal turned on.
pub fn can_be_lent(state: &State, facts: &Facts) -> bool {
    let Some(workflow) = state.workflows.subject() else {
        return false;
    };
    state
        .sessions
        .iter()
        .filter(|(id, _)| workflow.owner.binds(id))
        .filter_map(|(_, session)| session.autonomy)
        .chain(state.unclaimed_autonomy)
        .any(|autonomy| autonomy.expires_at > facts.now)
}

/// Moves autonomy from the last owner to the runner's next client. Clients that still work keep it
/// too. Its expiry does not change.
pub fn lend(state: &mut State, facts: &Facts, last: &Owner, client: &SessionId) {
    let mut found: Vec<_> = state.unclaimed_autonomy.take().into_iter().collect();
    for (id, session) in state.sessions.iter_mut() {
        if last.client(id).is_some() {
            found.extend(session.autonomy);
        } else if last.binds(id) {
            found.extend(session.autonomy.take());
        }
    }
    if let Some(autonomy) = found.into_iter().max_by_key(|autonomy| autonomy.expires_at) {
        let sessions = &mut state.sessions;
        sessions.others.entry(client.clone()).or_default().autonomy = Some(autonomy);
        sessions.seen_at.insert(client.clone(), facts.now);
    }
}

/// Lets the session claim autonomy that a terminal turned on, and ends what has run out.
pub fn refresh(state: &mut State, facts: &Facts, out: &mut Outbox) {
    if facts.actor.session.is_none() {
        return;
    }
    if let Some(autonomy) = state.unclaimed_autonomy.take()
        && autonomy.expires_at > facts.now
    {
        state.sessions.current.autonomy = Some(autonomy);
        out.log(Event::AutonomyClaimed);
        out.announce(describe(state, facts));
        waive_interview(state, facts, out);
    }
    if let Some(autonomy) = state.sessions.current.autonomy
        && autonomy.expires_at <= facts.now
    {
        state.sessions.current.autonomy = None;
        out.log(Event::AutonomyExpired);
        out.announce(say::autonomy_expired());
    }
}

pub fn describe(state: &State, facts: &Facts) -> Message {
    let Some(left) = remaining(state, facts) else {
        return say::autonomy_off();
    };
    let required = Gate::ALL
        .into_iter()
        .filter_map(|gate| match facts.prefs.gate(gate) {
            GateRule::Required(key) => Some(say::required_gate(gate, key)),
            GateRule::Default | GateRule::Waived(_) => None,
        });
    let whose = state
        .unclaimed_autonomy
        .is_some()
        .then(say::in_next_session);
    say::autonomy_on(whose, say::roughly(left), Message::join(required, ""))
}

pub fn turn_on(state: &mut State, facts: &Facts, _: Consent, span: Duration, out: &mut Outbox) {
    let request = format!("autonomy on --for {}", humantime::format_duration(span));
    grant(state, facts, span, &request, out);
}

fn grant(state: &mut State, facts: &Facts, span: Duration, request: &str, out: &mut Outbox) {
    let expires_at = facts.now.plus(span);
    if facts.actor.session.is_some() {
        state.sessions.current.autonomy = Some(Autonomy { expires_at });
    } else {
        state.unclaimed_autonomy = Some(Autonomy { expires_at });
    }
    let bypass = Bypass::new(
        BypassReason::Autonomy,
        facts.actor.channel,
        request,
        describe(state, facts),
    );
    out.bypass(bypass.with(BypassDetail::Autonomy { expires_at }));
    waive_interview(state, facts, out);
}

/// Needs no consent, since it only restores the gates. From a terminal it ends every session's.
pub fn turn_off(state: &mut State, facts: &Facts, out: &mut Outbox) {
    if remaining(state, facts).is_some() {
        out.log(Event::AutonomyEnded);
    }
    state.unclaimed_autonomy = None;
    for session in state.sessions.reached_by(&facts.actor) {
        session.autonomy = None;
    }
    out.tell_person(say::autonomy_off());
}

/// The host's permission prompts are off, which opens no gate by itself. Once a session, this
/// offers autonomy or turns it on, as the preferences say.
pub fn offer(state: &mut State, facts: &Facts, out: &mut Outbox) {
    let choice = facts.prefs.autonomy.on_bypass_permissions;
    let applies = choice == OnBypassPermissions::Auto
        || (choice == OnBypassPermissions::Offer && facts.actor.attended);
    if !applies
        || !state.sessions.current.notes.first_time(Once::AutonomyOffer)
        || is_on(state, facts)
    {
        return;
    }
    if choice == OnBypassPermissions::Auto {
        let request = "autonomy.on_bypass_permissions: auto";
        grant(state, facts, USUAL_SPAN, request, out);
    } else {
        out.tell_person(say::autonomy_offer());
    }
}

/// Under autonomy no interview is owed, unless for high risk. Returns whether one was waived.
pub fn waive_interview(state: &mut State, facts: &Facts, out: &mut Outbox) -> bool {
    let Some(owed) = state.sessions.current.interviews.due(&facts.prefs) else {
        return false;
    };
    if owed.is_high_risk() || !is_on(state, facts) {
        return false;
    }
    let bypass = Bypass::new(
        BypassReason::Autonomy,
        facts.actor.channel,
        &owed.request,
        say::interview_waived(),
    );
    interviews::lift(
        &mut state.sessions.current.interviews,
        bypass,
        facts.now,
        out,
    );
    out.tell_agent(say::agent::state_assumptions());
    true
}
