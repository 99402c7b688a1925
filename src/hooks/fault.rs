//! What a hook answers when it cannot do its work.
//!
//! A change that cannot be checked is denied. No other failure blocks the session: reading and
//! asking work, the agent may stop, a prompt goes through, and the person is told what went wrong.

use std::{panic, process};

use crate::disk::output;
use crate::host::payload::{HookEvent, Payload};
use crate::host::reply::{self, Reply};
use crate::model::action::Action;
use crate::model::{Error, Message, Messages, text};
use crate::say::{self, Voice};

#[derive(Clone, Copy, Debug)]
pub enum Fallback {
    Silence,
    Deny,
    Block,
    Tell,
}

impl Fallback {
    pub fn of(event: HookEvent, payload: &Payload) -> Self {
        match (event, payload.harmless_action()) {
            (HookEvent::BeforeTool, Some(_)) => Self::Silence,
            (HookEvent::BeforeTool | HookEvent::BeforeSkillCommand, _) => Self::Deny,
            (HookEvent::SlashCommand, _) if payload.our_arguments().is_some() => Self::Block,
            (HookEvent::AfterTool | HookEvent::ToolFailed, action)
                if action != Some(Action::Ask) =>
            {
                Self::Silence
            }
            _ => Self::Tell,
        }
    }

    pub fn reply(self, fault: Message, messages: &mut Messages) -> Reply {
        match self {
            Self::Silence => Reply::NoObjection,
            Self::Deny => Reply::Deny(say::cannot_check(fault)),
            Self::Block => Reply::Block(fault),
            Self::Tell => {
                messages.notices.push(say::nothing_checked(fault));
                Reply::NoObjection
            }
        }
    }

    /// From here on, a panic ends the hook with this answer. The host would let a call go ahead after a crash.
    pub fn answer_a_panic(self, event: HookEvent, voice: Voice) {
        panic::set_hook(Box::new(move |panic| {
            let cause = text::clip(panic.payload_as_str().unwrap_or("a panic"), 200);
            let mut messages = Messages::default();
            let reply = self.reply(
                Error::new(say::internal_error(cause), say::please_report()).into(),
                &mut messages,
            );
            if let Some(json) = reply::render(event, reply, messages, voice) {
                output::reply(&json);
            }
            process::exit(0);
        }));
    }
}
