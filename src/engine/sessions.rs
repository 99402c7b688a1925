//! The sessions that our hooks have seen, and what each one is owed.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::{Autonomy, Notes};
use crate::interaction::Confirmations;
use crate::interview::Interviews;
use crate::model::time::{DAY, MINUTE};
use crate::model::{Actor, SessionId, Time, is_default};

/// The most sessions that are kept, however recent.
const MAX_SESSIONS: usize = 72;
/// The most that are kept once they are idle and have nothing open.
const MAX_IDLE_SESSIONS: usize = 8;
const IDLE_AFTER: Duration = MINUTE.saturating_mul(30);
const FORGOTTEN_AFTER: Duration = DAY.saturating_mul(14);

/// The current session is chosen once, so that a rule's own changes cannot move it to another.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Sessions {
    pub id: SessionId,
    pub current: Session,
    /// Only those that have something to log. Their notes are not read.
    pub others: BTreeMap<SessionId, Session>,
    /// When each session was last seen, the current one included. It is not logged.
    pub seen_at: BTreeMap<SessionId, Time>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Session {
    #[serde(flatten)]
    pub interviews: Interviews,
    pub autonomy: Option<Autonomy>,
    #[serde(skip_serializing_if = "is_default")]
    pub confirmations: Confirmations,
    /// The plan that the person last accepted, until a workflow begins on it.
    #[serde(skip_serializing_if = "is_default")]
    pub plan: Option<super::AcceptedPlan>,
    /// We started it to review, so it may only read and nothing is asked of it.
    #[serde(rename = "isReviewer", skip_serializing_if = "is_default")]
    pub is_reviewer: bool,
    /// They are stored apart, since they are not logged.
    #[serde(skip)]
    pub notes: Notes,
}

impl Session {
    pub fn has_something_to_log(&self) -> bool {
        !is_default(&self.interviews)
            || self.autonomy.is_some()
            || !is_default(&self.confirmations)
            || self.plan.is_some()
            || self.is_reviewer
    }

    fn owes_interview(&self) -> bool {
        self.interviews.owed().is_some() || !self.interviews.blocked_risks.is_empty()
    }

    /// Whether forgetting it would open a gate or take something from the person.
    fn has_something_open(&self, now: Time) -> bool {
        self.owes_interview()
            || self
                .autonomy
                .is_some_and(|autonomy| autonomy.expires_at > now)
    }
}

impl Sessions {
    /// Makes the actor's own session the current one.
    pub fn new(
        all: BTreeMap<SessionId, Session>,
        seen_at: BTreeMap<SessionId, Time>,
        actor: &Actor,
    ) -> Self {
        let mut sessions = Self {
            others: all,
            seen_at,
            ..Self::default()
        };
        sessions.id = match &actor.session {
            Some(id) => id.clone(),
            None => sessions
                .meant_by_terminal()
                .unwrap_or_else(SessionId::shared),
        };
        sessions.current = sessions.others.remove(&sessions.id).unwrap_or_default();
        sessions
    }

    /// The latest session that owes an interview, else the latest that has had one, else the
    /// latest.
    fn meant_by_terminal(&self) -> Option<SessionId> {
        let ids = self.seen_at.keys().chain(self.others.keys());
        let latest = ids.max_by_key(|&id| {
            let session = self.others.get(id);
            let owes = session.is_some_and(Session::owes_interview);
            let has_had_one = session.is_some_and(|session| session.interviews.latest.is_some());
            (owes, owes || has_had_one, self.seen_at.get(id), Reverse(id))
        });
        latest.cloned()
    }

    pub fn iter(&self) -> impl Iterator<Item = (&SessionId, &Session)> {
        [(&self.id, &self.current)].into_iter().chain(&self.others)
    }

    pub fn iter_mut(&mut self) -> impl Iterator<Item = (&SessionId, &mut Session)> {
        [(&self.id, &mut self.current)]
            .into_iter()
            .chain(&mut self.others)
    }

    /// Those that the actor's commands reach.
    pub fn reached_by<'a>(&'a mut self, actor: &'a Actor) -> impl Iterator<Item = &'a mut Session> {
        self.iter_mut()
            .filter(|(id, _)| actor.reaches(id))
            .map(|(_, session)| session)
    }

    pub(super) fn knows(&self, id: &SessionId) -> bool {
        self.seen_at.contains_key(id)
            || self
                .iter()
                .any(|(known, session)| known == id && session.has_something_to_log())
    }

    /// Notes that the current session is alive.
    /// Doing so on every call would mean a write on every call.
    pub(super) fn note_seen(&mut self, now: Time) {
        let seen_at = self.seen_at.get(&self.id);
        if seen_at.is_none_or(|seen_at| now.since(*seen_at) > 5 * MINUTE) {
            self.seen_at.insert(self.id.clone(), now);
        }
    }

    /// Forgets old sessions. One that owns a workflow outlives the others, and one that has
    /// something open outlives those that do not.
    pub(super) fn tidy(&mut self, actor: &Actor, now: Time, is_owner: impl Fn(&SessionId) -> bool) {
        // The session that wrote last is the one that a terminal's commands act on.
        let has_first_notes =
            !self.seen_at.contains_key(&self.id) && !is_default(&self.current.notes);
        if actor.session.is_some() || has_first_notes {
            self.seen_at.insert(self.id.clone(), now);
        }
        self.others
            .retain(|_, session| session.has_something_to_log());

        let mut ranked = Vec::new();
        let unseen = self
            .others
            .keys()
            .filter(|id| !self.seen_at.contains_key(*id));
        for id in self
            .seen_at
            .keys()
            .chain(unseen)
            .filter(|id| **id != self.id)
        {
            let is_open = self
                .others
                .get(id)
                .is_some_and(|session| session.has_something_open(now));
            ranked.push((
                is_owner(id),
                is_open,
                self.seen_at.get(id).copied(),
                id.clone(),
            ));
        }
        ranked.sort();

        let mut idle = 0;
        for (rank, (_, is_open, seen_at, id)) in (1..).zip(ranked.into_iter().rev()) {
            let age = now.since(seen_at.unwrap_or(now));
            let is_idle = age > IDLE_AFTER && !is_open;
            idle += usize::from(is_idle);
            if rank >= MAX_SESSIONS
                || age > FORGOTTEN_AFTER
                || (is_idle && idle > MAX_IDLE_SESSIONS)
            {
                self.others.remove(&id);
                self.seen_at.remove(&id);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::interview::{Cause, Owed};
    use crate::model::time::HOUR;

    fn now() -> Time {
        Time::parse("2026-02-03").unwrap()
    }

    fn id(number: u32) -> SessionId {
        SessionId::new(format!("s{number}"))
    }

    /// Session 0 was seen `age` ago, and each next one a minute earlier.
    fn seen(count: u32, age: Duration) -> Sessions {
        let seen_at = (0..count)
            .map(|n| (id(n), now().minus(age + n * MINUTE)))
            .collect();
        Sessions {
            seen_at,
            ..Sessions::default()
        }
    }

    #[test]
    fn idle_sessions_go_but_one_with_autonomy_stays() {
        let mut sessions = seen(50, HOUR);
        let autonomy = Some(Autonomy {
            expires_at: now().plus(HOUR),
        });
        sessions.others.insert(
            id(49),
            Session {
                autonomy,
                ..Session::default()
            },
        );
        sessions.tidy(&Actor::TERMINAL, now(), |_| false);
        assert_eq!(sessions.seen_at.len(), MAX_IDLE_SESSIONS + 1);
        assert_eq!(
            [49, 1, 48].map(|n| sessions.knows(&id(n))),
            [true, true, false]
        );
    }

    #[test]
    fn an_owner_outlives_newer_sessions() {
        let mut sessions = seen(50, HOUR);
        sessions.tidy(&Actor::TERMINAL, now(), |session| *session == id(49));
        assert!(sessions.knows(&id(49)));
    }

    #[test]
    fn nothing_outlives_two_weeks() {
        let mut sessions = seen(3, 15 * DAY);
        sessions.tidy(&Actor::TERMINAL, now(), |_| true);
        assert!(sessions.seen_at.is_empty());
    }

    #[test]
    fn a_terminal_means_the_session_that_owes_an_interview_and_else_the_latest() {
        let seen_at = seen(3, HOUR).seen_at;
        let latest = Sessions::new(BTreeMap::new(), seen_at.clone(), &Actor::TERMINAL);
        assert_eq!(latest.id, id(0));

        let mut owing = Session::default();
        owing
            .interviews
            .owe(Owed::binding(Cause::Vague, "add export"));
        let sessions = Sessions::new([(id(2), owing)].into(), seen_at, &Actor::TERMINAL);
        assert_eq!(sessions.id, id(2));
    }
}
