//! The verdict of git's pre-push hook.

use super::verdict;
use crate::engine::{Facts, Input, State, View, needs};
use crate::model::ref_update::{BranchMoves, RefUpdate};
use crate::model::{Decided, Event, Need, Objection, Outbox, Rule, text};

/// Git is about to push for the agent.
#[derive(Clone, Debug)]
pub struct Push {
    /// Its refs, for the log.
    pub summary: String,
    pub updates: Vec<RefUpdate>,
}

impl Input for Push {
    type Verdict = Option<Objection>;

    fn needs(&self, view: View) -> Vec<Need> {
        needs::protected_tips(view)
    }

    fn apply(
        &self,
        state: &mut State,
        facts: &Facts,
        out: &mut Outbox,
    ) -> Decided<Option<Objection>> {
        let moves = BranchMoves::Updates(self.updates.clone());
        let changes = verdict::load_incoming(state, facts, moves, out)?;
        let Some(reason) = verdict::first_refusal(View { state, facts }, changes)? else {
            return Ok(None);
        };
        let call = text::clip(&self.summary, 300);
        if facts.prefs.observes() {
            out.log(Event::WouldBlock {
                rule: Rule::MergeHeld,
                what: call.into(),
            });
            return Ok(None);
        }
        out.log(Event::Denied {
            rule: Rule::MergeHeld,
            call,
        });
        Ok(Some(Objection::new(Rule::MergeHeld, reason)))
    }
}
