//! A plan that a person accepts in the host's plan mode is a spec that they have approved.

use serde::{Deserialize, Serialize};

use super::notes::Once;
use super::{Facts, Input, State, View, interviews, needs};
use crate::config::Plans;
use crate::model::{Channel, Decided, Error, Event, Gate, Need, Outbox, Result, SpecApproval};
use crate::say;
use crate::workflow::binding;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct AcceptedPlan {
    /// Where the host keeps it.
    pub path: String,
    /// As Gate 1 is bound to a spec.
    version: String,
    by: Option<String>,
}

impl AcceptedPlan {
    /// Fails unless `text` is what the person accepted.
    pub fn approval(&self, text: &str) -> Result<SpecApproval> {
        let approval = binding::approval_of_spec(text, Channel::Click, self.by.clone());
        if approval.version != self.version {
            return Err(Error::new(
                say::plan_has_changed(&self.path),
                say::start_with_title(),
            ));
        }
        Ok(approval)
    }
}

/// The agent is about to leave plan mode.
#[derive(Clone, Copy, Debug)]
pub struct PlanPresented {
    /// Outside plan mode, the host asks nobody.
    pub is_planning: bool,
}

impl Input for PlanPresented {
    type Verdict = ();

    fn needs(&self, view: View) -> Vec<Need> {
        needs::nothing(view)
    }

    fn apply(&self, state: &mut State, facts: &Facts, _: &mut Outbox) -> Decided<()> {
        state.sessions.current.notes.is_plan_presented = self.is_planning && facts.actor.attended;
        Ok(())
    }
}

/// The host has let the agent leave plan mode.
#[derive(Clone, Debug)]
pub struct PlanAccepted {
    pub path: String,
    pub text: String,
}

impl Input for PlanAccepted {
    /// Whether a workflow is to begin on it now.
    type Verdict = bool;

    fn needs(&self, view: View) -> Vec<Need> {
        needs::documents(view)
    }

    fn apply(&self, state: &mut State, facts: &Facts, out: &mut Outbox) -> Decided<bool> {
        let is_wanted = facts.prefs.gates.plans != Plans::Ignore && state.in_force().is_none();
        let session = &mut state.sessions.current;
        let was_presented = std::mem::take(&mut session.notes.is_plan_presented);
        let Some(consent) = facts.actor.consent().filter(|_| was_presented && is_wanted) else {
            return Ok(false);
        };
        session.plan = Some(AcceptedPlan {
            path: self.path.clone(),
            version: binding::version_of_document(Gate::Spec, &self.text).unwrap_or_default(),
            by: facts.fetched.person_name.get(Need::PersonName)?.clone(),
        });
        out.log(Event::PlanAccepted {
            path: self.path.clone(),
        });
        interviews::answer_by_spec(&mut session.interviews, consent, facts.now, out);
        let starts = facts.prefs.gates.plans == Plans::Start;
        if !starts && session.notes.first_time(Once::PlanOffer) {
            out.tell_person(say::plan_can_be_gated());
        }
        Ok(starts)
    }
}
