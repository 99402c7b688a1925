//! What a session is told when it starts, resumes or has been compacted.

use super::{Coverage, Facts, Input, State, View, autonomy, needs};
use crate::model::ours::Hook;
use crate::model::{Decided, Known, Message, Need, Outbox, Phase};
use crate::say;
use crate::workflow::{Heir, Owner};

#[derive(Clone, Debug)]
pub struct SessionStart {
    /// Our hooks that the settings files register. If they name none, we are a plugin.
    pub registered: Vec<Hook>,
    pub coverage: Coverage,
    /// The folder of our plugin, if that has registered this hook.
    pub plugin: Option<std::path::PathBuf>,
    /// It takes the place of a session that was cleared.
    pub follows_clear: bool,
    /// It goes on with a summary in place of its context.
    pub is_compacted: bool,
}

impl Input for SessionStart {
    type Verdict = ();

    fn needs(&self, view: View) -> Vec<Need> {
        needs::changes(view)
    }

    fn apply(&self, state: &mut State, facts: &Facts, out: &mut Outbox) -> Decided<()> {
        if state.sessions.current.is_reviewer {
            return Ok(());
        }
        self.note_missing_hooks(state, out);
        state.sessions.current.notes.plugin.clone_from(&self.plugin);
        if !self.is_compacted {
            state.sessions.current.notes.coverage = self.coverage.clone();
        }
        if self.follows_clear {
            inherit(state, facts);
        }
        for workflow in state.workflows.bound_to_mut(&state.sessions.id) {
            if let Some(client) = workflow.owner.client_mut(&state.sessions.id) {
                client.has_hooks = true;
            }
        }
        state
            .sessions
            .current
            .notes
            .tell_pending_notices(&facts.withheld, out);
        if autonomy::is_on(state, facts) {
            out.tell_person(autonomy::describe(state, facts));
        }
        match state.workflows.subject_mut() {
            Some(workflow) if workflow.is_stale(facts.now) => workflow.pause_as_stale(out),
            _ => out
                .messages
                .notices
                .extend(View { state, facts }.awaiting()?),
        }
        Ok(self.orient(View { state, facts }, out)?)
    }
}

impl SessionStart {
    fn note_missing_hooks(&self, state: &mut State, out: &mut Outbox) {
        let mut missing = Vec::new();
        if !self.registered.is_empty() {
            missing.extend(
                Hook::ALL
                    .into_iter()
                    .filter(|hook| !self.registered.contains(hook)),
            );
        }
        if state.missing_hooks != missing && !missing.is_empty() {
            let losses = missing.iter().map(|&hook| loss_without(hook));
            out.tell_person(say::hooks_missing(Message::join(losses, ", ")));
        }
        state.missing_hooks = missing;
    }

    /// Tells both whose the workflow is, and the agent what to do next.
    fn orient(&self, view: View, out: &mut Outbox) -> Known<()> {
        if let Some(workflow) = view.workflow() {
            let title = &workflow.title;
            let phase = workflow.phase();
            let is_anothers = workflow.owner.is_other_than(&view.state.sessions.id);
            if !workflow.is_in_force() {
                out.tell_person(say::still_parked(title));
            } else if workflow.owner.has_ended() && phase != Phase::Closure {
                out.tell_person(say::owner_has_ended(title, phase));
                out.tell_agent(say::agent::await_continue(title, phase));
                return Ok(());
            } else if view.is_runners_client() && !self.is_compacted {
                // Its prompt says it all.
                return Ok(());
            } else if is_anothers && workflow.owner.is_runner() {
                out.tell_person(say::runner_has_it(title));
                out.tell_agent(say::agent::leave_to_owner(title, phase));
                return Ok(());
            } else if is_anothers && phase != Phase::Closure {
                out.tell_person(say::another_sessions(title, phase));
                out.tell_agent(say::agent::leave_to_owner(title, phase));
                return Ok(());
            }
            out.tell_agent(say::agent::workflow_in_phase(title, phase));
        }
        out.messages.context.extend(view.next_for_agent()?);
        Ok(())
    }
}

/// The gates that applied to the cleared session apply to this one.
fn inherit(state: &mut State, facts: &Facts) {
    let expected_here = Heir::Expected(facts.here.folder.clone());
    for workflow in state.workflows.iter_mut() {
        if let Owner::Ended { heir, .. } = &mut workflow.owner
            && *heir == expected_here
        {
            *heir = Heir::Session(state.sessions.id.clone());
        }
    }
    let meant = state.workflows.meant_by(&facts.actor, &facts.here);
    state.workflows.subject = meant.map(|workflow| workflow.id);
}

fn loss_without(hook: Hook) -> Message {
    match hook {
        Hook::SessionStart => hook.name().into(),
        Hook::UserPrompt => say::lost_user_prompt(),
        Hook::PreTool => say::lost_pre_tool(),
        Hook::PostTool => say::lost_post_tool(),
        Hook::Stop => say::lost_stop(),
    }
}
