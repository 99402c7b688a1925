//! What a session is told when it starts, resumes or has been compacted.

use super::{Facts, Input, State, View, autonomy};
use crate::model::ours::Hook;
use crate::model::{Decided, Message, Outbox, Phase};
use crate::say;

#[derive(Clone, Debug)]
pub struct SessionStart {
    /// Our hooks that nothing registers.
    pub missing_hooks: Vec<Hook>,
}

impl Input for SessionStart {
    type Verdict = ();

    fn apply(&self, state: &mut State, facts: &Facts, out: &mut Outbox) -> Decided<()> {
        if state.missing_hooks != self.missing_hooks && !self.missing_hooks.is_empty() {
            out.tell(say::hooks_missing(Message::join(self.missing_hooks.iter().map(|&hook| loss(hook)), ", ")));
        }
        state.missing_hooks.clone_from(&self.missing_hooks);
        state.sessions.current.notes.tell_news(&facts.withheld, out);
        if autonomy::is_on(state, facts) {
            out.tell(autonomy::describe(state, facts));
        }
        match &mut state.workflow {
            Some(workflow) if workflow.is_stale(facts.now) => workflow.pause_as_stale(out),
            _ => out.messages.notices.extend(View { state, facts }.awaiting()),
        }
        orient(View { state, facts }, out);
        Ok(())
    }
}

fn orient(view: View, out: &mut Outbox) {
    if let Some(workflow) = view.workflow() {
        let (title, phase) = (&workflow.title, workflow.phase());
        let is_anothers = workflow.owner.is_some() && workflow.owner != view.facts.actor.session;
        if !workflow.is_in_force() {
            out.tell(say::still_parked(title));
        } else if is_anothers && phase != Phase::Closure {
            out.tell(say::another_sessions(title, phase));
            out.brief(say::agent::leave_to_owner(title, phase));
            return;
        }
        out.brief(say::agent::workflow_in_phase(title, phase));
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
