//! The one place where the subjects meet. Everything here decides from values, and does no input or output.
//!
//! Each thing that can happen is an [`Input`], in a file of its own: `stop` has the Stop table, `call` the verdict
//! on a tool call, `command` the commands. [`View`] says where things stand and what comes next.

mod after_call;
mod answers;
mod autonomy;
mod breach;
mod call;
mod command;
mod consulting;
mod facts;
mod grants;
mod interviews;
mod notes;
mod prompt;
mod session_start;
mod source;
mod state;
mod stop;
#[cfg(test)]
mod tests;
mod view;

pub use after_call::{Merged, Ran};
pub use answers::Answers;
pub use autonomy::{Autonomy, LONGEST_SPAN, USUAL_SPAN};
pub use breach::Stamps;
pub use call::{Call, CallId, CallVerdict, Change};
pub use command::{Command, Subject};
pub use facts::Facts;
pub use grants::Grant;
pub use notes::Notes;
pub use prompt::Prompt;
pub use session_start::SessionStart;
pub use source::{Scope, Source};
pub use state::{Session, Sessions, State};
pub use stop::{Stop, StopVerdict};
pub use view::View;

use crate::model::time::MINUTE;
use crate::model::{Channel, Decided, Message, Outbox};
use crate::workflow::binding;

/// Something that has happened, and the rules for what follows from it.
pub trait Input {
    type Verdict;

    fn apply(&self, state: &mut State, facts: &Facts, out: &mut Outbox) -> Decided<Self::Verdict>;
}

#[derive(Debug)]
#[must_use]
pub struct Decision<Verdict> {
    pub verdict: Verdict,
    pub state: State,
    pub outbox: Outbox,
}

/// What follows from the input, on a state that has been through [`catch_up`].
pub fn decide<I: Input>(mut state: State, facts: &Facts, input: &I) -> Decided<Decision<I::Verdict>> {
    let before = state.workflow.clone();
    let mut outbox = Outbox::default();
    let verdict = input.apply(&mut state, facts, &mut outbox)?;
    if let Some(workflow) = &mut state.workflow
        && before.as_ref() != Some(workflow)
    {
        workflow.updated_at = facts.now;
    }
    Ok(conclude(verdict, state, facts, outbox))
}

/// Brings the state up to date with the clock and the documents. `repairs` is what the store has to report.
pub fn catch_up(mut state: State, facts: &Facts, repairs: Vec<Message>) -> Decision<()> {
    let mut outbox = Outbox::default();
    for notice in repairs {
        outbox.announce(notice);
    }
    // Refreshing this on every call would mean a write on every call.
    let seen_at = &mut state.sessions.current.seen_at;
    if facts.actor.session.is_some() && seen_at.is_none_or(|seen_at| facts.now.since(seen_at) > 5 * MINUTE) {
        *seen_at = Some(facts.now);
    }
    if let Some(workflow) = state.workflow.as_mut().filter(|workflow| workflow.is_in_force()) {
        binding::reconcile(workflow, &facts.evidence, &mut outbox);
    }
    autonomy::refresh(&mut state, facts, &mut outbox);
    conclude((), state, facts, outbox)
}

fn conclude<Verdict>(verdict: Verdict, mut state: State, facts: &Facts, outbox: Outbox) -> Decision<Verdict> {
    if facts.actor.channel == Channel::Agent {
        state.sessions.current.notes.keep_unshown(&outbox.announcements);
    }
    Decision { verdict, state, outbox }
}
