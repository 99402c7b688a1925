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
mod interruption;
mod interviews;
mod landing;
mod notes;
mod prompt;
mod rescue;
pub mod run;
mod session_end;
mod session_start;
mod settings_change;
mod source;
mod state;
mod stop;
#[cfg(test)]
mod tests;
mod upkeep;
mod view;
mod workflows;

pub use after_call::Ran;
pub use answers::Answers;
pub use autonomy::{Autonomy, LONGEST_SPAN, USUAL_SPAN};
pub use breach::{Sample, Stamps, Watch};
pub use call::{Call, CallId, CallVerdict, Change};
pub use command::{Command, Subject};
pub use facts::Facts;
pub use grants::Grant;
pub use interruption::Failure;
pub use landing::{Landed, Load, Push, Shipment, Target};
pub use notes::{Delivery, Notes};
pub use prompt::Prompt;
pub use rescue::Rescue;
pub use session_end::SessionEnd;
pub use session_start::SessionStart;
pub use settings_change::{Coverage, SettingsChange};
pub use source::{Scope, Source};
pub use state::{Session, Sessions, State};
pub use stop::{Stop, StopVerdict};
pub use view::View;
pub use workflows::Workflows;

use crate::model::time::MINUTE;
use crate::model::{Channel, Decided, Message, Outbox};
use crate::workflow::Workflow;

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

impl<Verdict> Decision<Verdict> {
    /// Whether nothing need be written.
    pub fn is_idle(&self, before: &State) -> bool {
        self.outbox.events.is_empty()
            && self.outbox.documents.is_empty()
            && self.state.is_stored_as(before)
    }
}

/// What follows from the input, on a state that has been through [`catch_up`].
pub fn decide<I: Input>(
    mut state: State,
    facts: &Facts,
    input: &I,
) -> Decided<Decision<I::Verdict>> {
    let before = state.workflows.subject().cloned();
    let mut outbox = Outbox::default();
    // The last task's run of the checks comes before its completion in the log.
    log_checks(&state, facts, &mut outbox);
    let verdict = input.apply(&mut state, facts, &mut outbox)?;
    if let Some(workflow) = state.workflows.subject_mut()
        && before.as_ref() != Some(workflow)
    {
        workflow.updated_at = facts.now;
    }
    label_events(&mut outbox, state.workflows.subject().or(before.as_ref()));
    upkeep::end_work_on_base(&mut state, facts, &mut outbox);
    Ok(conclude(verdict, state, facts, outbox))
}

/// Brings the state up to date with the clock, the documents and git. `repairs` is what the store has to report.
pub fn catch_up(mut state: State, facts: &Facts, repairs: Vec<Message>) -> Decision<()> {
    let mut outbox = Outbox::default();
    for notice in repairs {
        outbox.announce(notice);
    }
    // Refreshing this on every call would mean a write on every call.
    let seen_at = &mut state.sessions.current.seen_at;
    if facts.actor.session.is_some()
        && seen_at.is_none_or(|seen_at| facts.now.since(seen_at) > 5 * MINUTE)
    {
        *seen_at = Some(facts.now);
    }
    upkeep::catch_up(&mut state, facts, &mut outbox);
    autonomy::refresh(&mut state, facts, &mut outbox);
    label_events(&mut outbox, state.workflows.subject());
    conclude((), state, facts, outbox)
}

fn log_checks(state: &State, facts: &Facts, out: &mut Outbox) {
    if let Some(checks) = &facts.situation(state).evidence.checks {
        out.log(checks.event(&facts.prefs.verify.commands));
    }
}

/// Events that name no workflow belong to the one that was acted on.
fn label_events(outbox: &mut Outbox, subject: Option<&Workflow>) {
    for entry in outbox
        .events
        .iter_mut()
        .filter(|entry| entry.workflow.is_none())
    {
        entry.workflow = subject.map(Workflow::label);
    }
}

fn conclude<Verdict>(
    verdict: Verdict,
    mut state: State,
    facts: &Facts,
    mut outbox: Outbox,
) -> Decision<Verdict> {
    // The runner calls the person itself, and only if it cannot go on.
    if (View {
        state: &state,
        facts,
    })
    .is_runners_client()
    {
        outbox.messages.alerts.clear();
    }
    if facts.here.folder.is_empty() {
        let last = state
            .workflows
            .at_root
            .as_ref()
            .and_then(|id| state.workflows.get(id));
        let shown = state
            .workflows
            .at(&facts.here)
            .or(last.filter(|last| last.place.home.folder.is_empty()));
        state.workflows.at_root = shown.map(|workflow| workflow.id.clone());
    }
    if facts.actor.channel == Channel::Agent {
        state
            .sessions
            .current
            .notes
            .keep_unshown(&outbox.announcements);
    }
    Decision {
        verdict,
        state,
        outbox,
    }
}
