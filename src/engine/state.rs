//! Everything that is remembered between one event and the next.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::time::Duration;

use super::{Autonomy, Grant, Notes, Workflows};
use crate::config::Trust;
use crate::interaction::Confirmations;
use crate::interview::{Interview, Validated};
use crate::model::ours::Hook;
use crate::model::time::{DAY, MINUTE};
use crate::model::{Actor, SHARED_SESSION, Time};
use crate::workflow::{Sighting, Workflow};

/// The most sessions that are kept, however recent.
const MAX_SESSIONS: usize = 72;
/// The most that are kept once they are idle and hold nothing open.
const MAX_IDLE_SESSIONS: usize = 8;
const IDLE_AFTER: Duration = MINUTE.saturating_mul(30);
const FORGOTTEN_AFTER: Duration = DAY.saturating_mul(14);

#[derive(Clone, Debug, Default, PartialEq)]
pub struct State {
    pub workflows: Workflows,
    pub sessions: Sessions,
    pub trust: Trust,
    pub grants: Vec<Grant>,
    /// Finished interviews, oldest first.
    pub validated: Vec<Validated>,
    /// Turned on from a terminal, for the next session.
    pub unclaimed_autonomy: Option<Autonomy>,
    /// Our hooks that the last session found unregistered.
    pub missing_hooks: Vec<Hook>,
    /// Where each workflow's branch and base were last seen, by ID. It passes no gate, so it is not logged.
    pub sightings: BTreeMap<String, Sighting>,
    /// Likewise the tips of the held branches, by the full names of their refs.
    pub held_tips: BTreeMap<String, String>,
}

/// The session that is acted on is chosen once, so that a rule's own changes cannot move it to another.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Sessions {
    pub id: String,
    pub current: Session,
    /// Their notes are not read, so that they cost a hook next to nothing.
    pub others: BTreeMap<String, Session>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Session {
    pub seen_at: Option<Time>,
    pub interview: Interview,
    pub autonomy: Option<Autonomy>,
    pub confirmations: Confirmations,
    pub notes: Notes,
}

impl Session {
    /// Whether forgetting it would open a gate or take something from the person.
    fn holds_something(&self, now: Time) -> bool {
        self.interview.owed().is_some()
            || !self.interview.held_risks.is_empty()
            || self
                .autonomy
                .is_some_and(|autonomy| autonomy.expires_at > now)
    }
}

impl Sessions {
    /// Makes current the actor's own session or, for a terminal, the latest that owes an interview, has held one,
    /// or was seen.
    pub fn new(mut all: BTreeMap<String, Session>, actor: &Actor) -> Self {
        let rank = |session: &Session| {
            let owes =
                session.interview.owed().is_some() || !session.interview.held_risks.is_empty();
            (
                owes,
                owes || session.interview.inquiry.is_some(),
                session.seen_at,
            )
        };
        let latest = || {
            all.iter()
                .rev()
                .max_by_key(|(_, session)| rank(session))
                .map(|(id, _)| id.clone())
        };
        let id = actor
            .session
            .clone()
            .or_else(latest)
            .unwrap_or_else(|| SHARED_SESSION.to_owned());
        Self {
            current: all.remove(&id).unwrap_or_default(),
            id,
            others: all,
        }
    }

    pub fn iter(&self) -> impl Iterator<Item = (&String, &Session)> {
        [(&self.id, &self.current)].into_iter().chain(&self.others)
    }

    pub fn iter_mut(&mut self) -> impl Iterator<Item = (&String, &mut Session)> {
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
}

impl State {
    pub fn has_hook(&self, hook: Hook) -> bool {
        !self.missing_hooks.contains(&hook)
    }

    /// Whether the files would hold the same. Which workflow is acted on is not stored.
    pub fn is_stored_as(&self, other: &Self) -> bool {
        let Self {
            workflows,
            sessions,
            trust,
            grants,
            validated,
            unclaimed_autonomy,
            missing_hooks,
            sightings,
            held_tips,
        } = self;
        (&workflows.all, &workflows.at_root) == (&other.workflows.all, &other.workflows.at_root)
            && (sessions, trust, grants, validated)
                == (
                    &other.sessions,
                    &other.trust,
                    &other.grants,
                    &other.validated,
                )
            && (unclaimed_autonomy, missing_hooks)
                == (&other.unclaimed_autonomy, &other.missing_hooks)
            && (sightings, held_tips) == (&other.sightings, &other.held_tips)
    }

    /// The workflow that is acted on, unless it is parked.
    pub fn in_force(&self) -> Option<&Workflow> {
        self.workflows
            .subject()
            .filter(|workflow| workflow.is_in_force())
    }

    /// Tidies a state that is about to be written: forgets what has expired, and old sessions.
    pub fn tidy(&mut self, actor: &Actor, now: Time) {
        // A session that writes is the latest, which is the one that a terminal's commands act on.
        let current = &mut self.sessions.current;
        if actor.session.is_some()
            || (current.seen_at.is_none() && current.notes != Notes::default())
        {
            current.seen_at = Some(now);
        }
        self.grants.retain(|grant| grant.expires_at > now);
        self.unclaimed_autonomy
            .take_if(|autonomy| autonomy.expires_at <= now);
        for id in self.forgettable_sessions(now) {
            self.sessions.others.remove(&id);
        }
    }

    /// A workflow's owner outlives the others, and one that holds something open outlives those that do not.
    fn forgettable_sessions(&self, now: Time) -> Vec<String> {
        let is_owner = |id: &str| {
            self.workflows
                .all
                .iter()
                .any(|workflow| workflow.owner.is(id))
        };
        let mut ranked: Vec<_> = self.sessions.others.iter().collect();
        ranked.sort_by_cached_key(|(id, session)| {
            Reverse((is_owner(id), session.holds_something(now), session.seen_at))
        });
        let mut forgettable = Vec::new();
        let mut idle = 0;
        for (rank, (id, session)) in ranked.into_iter().enumerate() {
            let age = session
                .seen_at
                .map(|seen_at| now.since(seen_at))
                .unwrap_or_default();
            let is_idle = age > IDLE_AFTER && !session.holds_something(now);
            idle += usize::from(is_idle);
            if rank + 1 >= MAX_SESSIONS
                || age > FORGOTTEN_AFTER
                || (is_idle && idle > MAX_IDLE_SESSIONS)
            {
                forgettable.push(id.clone());
            }
        }
        forgettable
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::time::HOUR;

    fn with_sessions(count: u32, now: Time, age: Duration) -> State {
        let seen = |n| Session {
            seen_at: Some(now.minus(age + n * MINUTE)),
            ..Session::default()
        };
        let others = (0..count).map(|n| (format!("s{n}"), seen(n))).collect();
        State {
            sessions: Sessions {
                others,
                ..Sessions::default()
            },
            ..State::default()
        }
    }

    #[test]
    fn idle_sessions_go_but_one_with_autonomy_stays() {
        let now = Time::parse("2026-02-03").unwrap();
        let mut state = with_sessions(50, now, HOUR);
        state.sessions.others.get_mut("s49").unwrap().autonomy = Some(Autonomy {
            expires_at: now.plus(HOUR),
        });
        state.tidy(&Actor::TERMINAL, now);
        let kept = &state.sessions.others;
        assert_eq!(kept.len(), MAX_IDLE_SESSIONS + 1);
        assert!(kept.contains_key("s49") && kept.contains_key("s1") && !kept.contains_key("s48"));
    }

    #[test]
    fn nothing_outlives_two_weeks() {
        let now = Time::parse("2026-02-03").unwrap();
        let mut state = with_sessions(3, now, 15 * DAY);
        state.tidy(&Actor::TERMINAL, now);
        assert!(state.sessions.others.is_empty());
    }
}
