//! What a session is told when it starts, resumes or has been compacted.

use super::notes::Once;
use super::{Facts, Input, State, View, autonomy};
use crate::model::ours::Hook;
use crate::model::{Decided, Message, Outbox, Phase};
use crate::say;
use crate::workflow::{Heir, Owner};

#[derive(Clone, Debug)]
pub struct SessionStart {
    /// Our hooks that the settings files register. If they name none, we were registered some other way.
    pub registered: Vec<Hook>,
    pub coverage: super::Coverage,
    /// It takes the place of a session that was cleared.
    pub follows_clear: bool,
    /// It goes on with a summary in place of its context.
    pub is_compacted: bool,
}

impl Input for SessionStart {
    type Verdict = ();

    fn apply(&self, state: &mut State, facts: &Facts, out: &mut Outbox) -> Decided<()> {
        let is_missing =
            |hook: &Hook| !self.registered.is_empty() && !self.registered.contains(hook);
        let missing: Vec<_> = Hook::ALL.into_iter().filter(is_missing).collect();
        if state.missing_hooks != missing && !missing.is_empty() {
            out.tell_person(say::hooks_missing(Message::join(
                missing.iter().map(|&hook| loss(hook)),
                ", ",
            )));
        }
        if !self.coverage.lacking.is_empty()
            && missing.is_empty()
            && state.sessions.current.notes.first(Once::Outdated)
        {
            out.tell_person(say::init_again());
        }
        state.missing_hooks = missing;
        if !self.is_compacted {
            state.sessions.current.notes.coverage = self.coverage.clone();
        }
        if self.follows_clear {
            inherit(state, facts);
        }
        for workflow in &mut state.workflows.all {
            if let Owner::Client(client, lease) = &mut workflow.owner
                && *client == state.sessions.id
            {
                lease.has_hooks = true;
            }
        }
        state.sessions.current.notes.tell_news(&facts.withheld, out);
        if autonomy::is_on(state, facts) {
            out.tell_person(autonomy::describe(state, facts));
        }
        match state.workflows.subject_mut() {
            Some(workflow) if workflow.is_stale(facts.now) => workflow.pause_as_stale(out),
            _ => out
                .messages
                .notices
                .extend(View { state, facts }.awaiting()),
        }
        orient(View { state, facts }, self.is_compacted, out);
        Ok(())
    }
}

/// The workflows that held the cleared session hold this one.
fn inherit(state: &mut State, facts: &Facts) {
    for workflow in &mut state.workflows.all {
        if let Owner::Ended(_, heir) = &mut workflow.owner
            && *heir == Heir::Expected(facts.here.folder.clone())
        {
            *heir = Heir::Session(state.sessions.id.clone());
        }
    }
    state.workflows.subject = state
        .workflows
        .meant_by(&facts.actor, &facts.here)
        .map(|meant| meant.id.clone());
}

fn orient(view: View, is_compacted: bool, out: &mut Outbox) {
    if let Some(workflow) = view.workflow() {
        let (title, phase) = (&workflow.title, workflow.phase());
        let is_anothers =
            !workflow.owner.is_vacant() && !workflow.owner.is(&view.state.sessions.id);
        if !workflow.is_in_force() {
            out.tell_person(say::still_parked(title));
        } else if workflow.owner.has_ended() && phase != Phase::Closure {
            out.tell_person(say::owner_has_ended(title, phase));
            out.tell_agent(say::agent::await_continue(title, phase));
            return;
        } else if view.is_runners_client() && !is_compacted {
            // Its prompt says it all.
            return;
        } else if is_anothers && workflow.owner.lease().is_some() {
            out.tell_person(say::runner_has_it(title));
            out.tell_agent(say::agent::leave_to_owner(title, phase));
            return;
        } else if is_anothers && phase != Phase::Closure {
            out.tell_person(say::another_sessions(title, phase));
            out.tell_agent(say::agent::leave_to_owner(title, phase));
            return;
        }
        out.tell_agent(say::agent::workflow_in_phase(title, phase));
    }
    out.messages.context.extend(view.next_for_agent());
}

/// What is lost without the hook.
fn loss(hook: Hook) -> Message {
    match hook {
        Hook::SessionStart => hook.name().into(),
        Hook::UserPrompt => say::lost_user_prompt(),
        Hook::PreTool => say::lost_pre_tool(),
        Hook::PostTool => say::lost_post_tool(),
        Hook::Stop => say::lost_stop(),
    }
}
