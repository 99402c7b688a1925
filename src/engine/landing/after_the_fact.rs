//! Noticing that a call has moved a protected branch, though its words did not show that it would.

use super::{Onto, RefTips, verdict};
use crate::engine::{Facts, Input, State, View, needs};
use crate::model::ref_update::{BranchMoves, Destination, Incoming, RefUpdate};
use crate::model::{Branch, CommitId, Decided, Event, Need, Outbox, Result};
use crate::say;
use crate::workflow::History;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct MovedRef {
    /// Its full name.
    pub name: String,
    pub from: CommitId,
    pub update: RefUpdate,
}

/// The refs that have moved since they were `last` seen, other than by a fetch.
pub fn moved_refs(last: &RefTips, history: &dyn History) -> Result<Vec<MovedRef>> {
    let mut moved = Vec::new();
    for (name, from) in last {
        let Some(tip) = history.tip(name).filter(|tip| tip != from) else {
            continue;
        };
        let on_remote = name
            .strip_prefix("refs/remotes/")
            .and_then(|rest| rest.split_once('/'));
        let to = match on_remote {
            None => Destination::Local(Branch::new(name.trim_start_matches("refs/heads/"))),
            // What a fetch brings was on the remote already.
            Some(_) if history.last_move(name)?.as_deref() != Some("update by push") => continue,
            Some((remote, branch)) => Destination::Remote {
                remote: Some(remote.to_owned()),
                branch: Branch::new(branch),
            },
        };
        // A local branch may be reset, which loses nothing that others have.
        let incoming = match on_remote {
            Some(_) => Incoming::Replacement {
                old: from.clone(),
                new: tip,
            },
            None => Incoming::Commits(vec![tip]),
        };
        let update = RefUpdate { to, incoming };
        moved.push(MovedRef {
            name: name.clone(),
            from: from.clone(),
            update,
        });
    }
    Ok(moved)
}

/// Protected branches have moved during a call of the agent's.
/// The facts must show them where they were before that call.
#[derive(Clone, Debug)]
pub struct RefsMoved {
    pub call: String,
    /// Its words were those of a command that moves a branch.
    pub is_overt: bool,
    pub updates: Vec<RefUpdate>,
}

impl Input for RefsMoved {
    type Verdict = ();

    fn needs(&self, view: View) -> Vec<Need> {
        needs::merges(view)
    }

    fn apply(&self, state: &mut State, facts: &Facts, out: &mut Outbox) -> Decided<()> {
        let moves = BranchMoves::Updates(self.updates.clone());
        for change in verdict::load_incoming(state, facts, moves, out)? {
            let (Onto::Local(onto) | Onto::Remote(onto)) = &change.onto else {
                continue;
            };
            // While a script runs, a person may well commit in another checkout.
            let is_the_agents = self.is_overt
                || !change.workflows.is_empty()
                || facts.here.branch.as_ref() == Some(onto);
            if !is_the_agents || verdict::refusal(View { state, facts }, change)?.is_none() {
                continue;
            }
            out.log(Event::ProtectedBranchBreach {
                call: self.call.clone(),
                onto: onto.clone(),
            });
            if !facts.prefs.observes() {
                out.tell_person(say::landing_breach(&self.call, onto));
                out.tell_agent(say::agent::landed_unapproved(onto));
            }
        }
        Ok(())
    }
}
