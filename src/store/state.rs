//! Everything that the hooks remember.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::time::Duration;

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::{Notes, Seen, Session};
use crate::config::trust::Trust;
use crate::interview::Validated;
use crate::model::text;
use crate::model::time::{DAY, MINUTE, Time};
use crate::policy::autonomy::Autonomy;
use crate::policy::grants::Grant;
use crate::workflow::Workflow;

/// The most sessions that are kept, however recent.
const MAX_SESSIONS: usize = 72;
/// The most that are kept once they are idle and hold nothing open.
const MAX_IDLE_SESSIONS: usize = 8;
const IDLE_AFTER: Duration = MINUTE.saturating_mul(30);

#[derive(Clone, Debug, Default, PartialEq)]
pub struct State {
    pub ledger: Ledger,
    /// By session. A session is here from the first hook that sees it.
    pub seen: BTreeMap<String, Seen>,
    /// Our hooks that the last session found unregistered.
    pub missing_hooks: Vec<String>,
    /// Top-level keys that are not ours.
    pub foreign: Map<String, Value>,
}

/// The part of the state that decides what is allowed, and for which the log vouches.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Ledger {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub workflow: Option<Workflow>,
    #[serde(skip_serializing_if = "Trust::is_empty")]
    pub trust: Trust,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub grants: Vec<Grant>,
    /// Finished interviews, oldest first.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub validated: Vec<Validated>,
    /// Turned on from a terminal, for the next session.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub unclaimed_autonomy: Option<Autonomy>,
    /// Only sessions that hold something.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub sessions: BTreeMap<String, Session>,
}

impl Ledger {
    pub fn value(&self) -> Value {
        serde_json::to_value(self).unwrap_or_default()
    }

    pub fn digest(&self) -> String {
        text::digest(serde_json::to_vec(self).unwrap_or_default())
    }
}

impl State {
    /// Whether this project's hooks have seen the session. A shell that names one is the agent's.
    pub fn knows(&self, session: &str) -> bool {
        self.seen.contains_key(session)
            || self.ledger.sessions.contains_key(session)
            || self.ledger.workflow.as_ref().is_some_and(|workflow| workflow.owner.as_deref() == Some(session))
    }

    pub fn notes(&self, session: &str) -> Option<&Notes> {
        self.seen.get(session).map(Seen::notes)
    }

    /// Sessions, the most recently seen first.
    pub fn sessions_by_recency(&self) -> Vec<&String> {
        let unseen = self.ledger.sessions.keys().filter(|id| !self.seen.contains_key(*id));
        let mut ids: Vec<_> = self.seen.keys().chain(unseen).collect();
        ids.sort_by_cached_key(|id| Reverse(self.seen.get(*id).map(|seen| seen.seen_at)));
        ids
    }

    /// Forgets what has expired, and old sessions. One that holds something open outlives those that do not.
    pub fn prune(&mut self, now: Time, current: &str) {
        self.ledger.grants.retain(|grant| grant.expires_at > now);
        self.ledger.unclaimed_autonomy.take_if(|autonomy| autonomy.expires_at <= now);

        let is_recent = |seen: &Seen| now.since(seen.seen_at) <= IDLE_AFTER;
        if self.seen.len() <= MAX_SESSIONS && self.seen.values().all(is_recent) {
            return;
        }
        let owner = self.ledger.workflow.as_ref().and_then(|workflow| workflow.owner.as_deref());
        let holds_something = |id: &str| self.ledger.sessions.get(id).is_some_and(|session| session.is_open(now));
        let mut ids = self.sessions_by_recency();
        ids.sort_by_cached_key(|id| (*id != current && Some(id.as_str()) != owner, !holds_something(id)));
        let mut idle = 0;
        let stale = ids.into_iter().enumerate().filter(|(rank, id)| {
            let age = self.seen.get(*id).map(|seen| now.since(seen.seen_at)).unwrap_or_default();
            idle += usize::from(age > IDLE_AFTER && !holds_something(id));
            *rank >= MAX_SESSIONS || age > 14 * DAY || (idle > MAX_IDLE_SESSIONS && age > IDLE_AFTER)
        });
        for id in stale.map(|(_, id)| id.clone()).collect::<Vec<_>>() {
            self.seen.remove(&id);
            self.ledger.sessions.remove(&id);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::time::HOUR;

    fn with_sessions(count: u32, now: Time, age: Duration) -> State {
        let sessions = (0..count).map(|n| (format!("s{n}"), Seen::at(now.minus(age + n * MINUTE))));
        State { seen: sessions.collect(), ..State::default() }
    }

    #[test]
    fn idle_sessions_go_but_one_with_autonomy_stays() {
        let now = crate::disk::clock::now();
        let mut state = with_sessions(50, now, HOUR);
        let autonomy = Some(Autonomy { expires_at: now.plus(HOUR) });
        state.ledger.sessions.insert("s49".into(), Session { autonomy, ..Session::default() });
        state.prune(now, "s0");
        assert_eq!(state.seen.len(), MAX_IDLE_SESSIONS + 1);
        assert!(state.knows("s49") && state.knows("s1") && !state.knows("s48"));
    }

    #[test]
    fn nothing_outlives_two_weeks() {
        let now = crate::disk::clock::now();
        let mut state = with_sessions(3, now, 15 * DAY);
        state.prune(now, "new");
        assert!(state.seen.is_empty());
    }
}
