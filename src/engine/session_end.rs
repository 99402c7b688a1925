//! A session has ended, and its workflows have no owner until a person says to continue.

use std::time::Duration;

use super::{Facts, Input, State, View, needs};
use crate::model::{Decided, Event, Need, Outbox};
use crate::say;
use crate::workflow::{Heir, Owner};

#[derive(Clone, Copy, Debug)]
pub struct SessionEnd {
    /// It was cleared, so another takes its place.
    pub is_cleared: bool,
}

impl Input for SessionEnd {
    type Verdict = ();

    fn needs(&self, view: View) -> Vec<Need> {
        needs::documents(view)
    }

    fn apply(&self, state: &mut State, facts: &Facts, out: &mut Outbox) -> Decided<()> {
        let session = &state.sessions.id;
        let mut next = Heir::None;
        if self.is_cleared {
            next = Heir::Expected(facts.here.folder.clone());
            // The request that an interview was owed for is gone with the context.
            let interviews = &state.sessions.current.interviews;
            for owed in interviews
                .owed()
                .into_iter()
                .chain(&interviews.blocked_risks)
            {
                out.log(Event::InterviewLapsed {
                    request: owed.request.clone(),
                });
            }
        }
        for workflow in state.workflows.bound_to_mut(session) {
            match &mut workflow.owner {
                Owner::Session { .. } => {
                    workflow.owner.end(next.clone());
                    out.about(workflow.label(), |out| out.log(Event::OwnerEnded));
                    if workflow.is_looping() && workflow.interruption.is_none() {
                        workflow.interruption = Some(say::session_ended());
                    }
                }
                Owner::Ended { heir, .. } if self.is_cleared && heir.session() == Some(session) => {
                    *heir = next.clone()
                }
                _ => {}
            }
        }
        Ok(())
    }

    /// The host waits only a second and a half for this hook.
    fn patience(&self) -> Option<Duration> {
        Some(Duration::from_millis(500))
    }
}
