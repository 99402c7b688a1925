//! A session has ended, and its workflows have no owner until a person says to continue.

use super::{Facts, Input, State};
use crate::model::{Decided, Event, Outbox};
use crate::workflow::{Heir, Owner};

#[derive(Clone, Copy, Debug)]
pub struct SessionEnd {
    /// It was cleared, so another takes its place.
    pub is_cleared: bool,
}

impl Input for SessionEnd {
    type Verdict = ();

    fn apply(&self, state: &mut State, facts: &Facts, out: &mut Outbox) -> Decided<()> {
        // The request that an interview was owed for is gone with the context.
        let interview = &state.sessions.current.interview;
        if self.is_cleared {
            for owed in interview.owed().into_iter().chain(&interview.held_risks) {
                out.log(Event::InterviewLapsed {
                    request: owed.request.clone(),
                });
            }
        }
        let heir = if self.is_cleared {
            Heir::Expected(facts.here.folder.clone())
        } else {
            Heir::None
        };
        for workflow in &mut state.workflows.all {
            match &mut workflow.owner {
                Owner::Session(owner) if *owner == state.sessions.id => {
                    workflow.owner = Owner::Ended(owner.clone(), heir.clone());
                    out.about(workflow.label(), |out| out.log(Event::OwnerEnded));
                    if workflow.is_looping() && workflow.interruption.is_none() {
                        workflow.interruption = Some(crate::say::session_ended());
                    }
                }
                Owner::Ended(_, last)
                    if self.is_cleared && *last == Heir::Session(state.sessions.id.clone()) =>
                {
                    *last = heir.clone();
                }
                _ => {}
            }
        }
        Ok(())
    }
}
