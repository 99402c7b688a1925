//! Everything that is remembered between one event and the next.

use std::collections::BTreeMap;

use super::landing::RefTips;
use super::{Autonomy, Grant, Sessions, Workflows};
use crate::config::Trust;
use crate::interview::Validated;
use crate::model::ours::Hook;
use crate::model::time::DAY;
use crate::model::{Actor, SessionId, Time, WorkflowId};
use crate::workflow::{BranchTips, Workflow};

#[derive(Clone, Debug, Default)]
pub struct State {
    pub workflows: Workflows,
    pub sessions: Sessions,
    pub trust: Trust,
    pub grants: Vec<Grant>,
    /// Finished interviews, oldest first.
    pub validated: Vec<Validated>,
    /// Turned on from a terminal, for the next session.
    pub unclaimed_autonomy: Option<Autonomy>,

    // The rest passes no gate, so it is not logged.
    /// Our hooks that the last session found unregistered.
    pub missing_hooks: Vec<Hook>,
    /// Where each workflow's branch and base were last seen.
    pub last_tips: BTreeMap<WorkflowId, BranchTips>,
    pub last_protected_tips: RefTips,
    /// Of work without a workflow, by the folder of its checkout.
    pub last_runs: BTreeMap<String, super::LastRun>,
}

impl State {
    pub fn has_hook(&self, hook: Hook) -> bool {
        !self.missing_hooks.contains(&hook)
    }

    /// Whether this project's hooks have seen the session. A shell that names one is the agent's.
    pub fn knows(&self, session: &SessionId) -> bool {
        self.sessions.knows(session) || self.workflows.is_bound(session)
    }

    /// Whether the files would be the same for both.
    pub fn is_stored_as(&self, other: &Self) -> bool {
        // Naming every field keeps a new one from being left out.
        let Self {
            workflows,
            sessions,
            trust,
            grants,
            validated,
            unclaimed_autonomy,
            missing_hooks,
            last_tips,
            last_protected_tips,
            last_runs,
        } = self;
        workflows.is_stored_as(&other.workflows)
            && *sessions == other.sessions
            && *trust == other.trust
            && *grants == other.grants
            && *validated == other.validated
            && *unclaimed_autonomy == other.unclaimed_autonomy
            && *missing_hooks == other.missing_hooks
            && *last_runs == other.last_runs
            && *last_tips == other.last_tips
            && *last_protected_tips == other.last_protected_tips
    }

    /// The workflow that is acted on, unless it is parked.
    pub fn in_force(&self) -> Option<&Workflow> {
        self.workflows
            .subject()
            .filter(|workflow| workflow.is_in_force())
    }

    /// Whether a person has given the agent autonomy, or permission for a call.
    pub fn has_permissions(&self) -> bool {
        self.unclaimed_autonomy.is_some()
            || self.grants.iter().any(|grant| grant.given)
            || self
                .sessions
                .iter()
                .any(|(_, session)| session.autonomy.is_some())
    }

    pub fn withdraw_permissions(&mut self) {
        self.unclaimed_autonomy = None;
        self.grants.clear();
        for (_, session) in self.sessions.iter_mut() {
            session.autonomy = None;
        }
    }

    /// Readies the state to be written: forgets what has expired, and old sessions.
    pub fn tidy(&mut self, actor: &Actor, now: Time) {
        self.grants.retain(|grant| grant.expires_at > now);
        self.unclaimed_autonomy
            .take_if(|autonomy| autonomy.expires_at <= now);
        self.last_runs.retain(|_, run| now.since(run.at) < DAY * 14);
        self.last_tips.retain(|id, _| self.workflows.contains(*id));
        self.sessions
            .tidy(actor, now, |session| self.workflows.is_bound(session));
    }
}
