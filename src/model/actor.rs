//! Who is acting, and whether that is a person.

use super::{SessionId, words};

words! {
    /// How a decision reached us.
    pub enum Channel {
        /// `ccc-hook`, in a shell that no agent started.
        Terminal = "terminal",
        /// `/ccc`, typed in an attended session.
        SlashCommand = "slash_command",
        /// An answer to a question that we issued.
        Click = "click",
        /// The text of a prompt.
        Prompt = "prompt",
        /// `ccc-hook`, in the agent's shell.
        Agent = "agent",
        /// A hook, acting by itself.
        Hook = "hook",
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Actor {
    /// None in a terminal.
    pub session: Option<SessionId>,
    pub channel: Channel,
    /// Whether a person is there to be asked.
    pub attended: bool,
}

/// Proof that a person is acting. Only [`Actor::consent`] makes one, and every rule that is
/// reserved for people takes one.
#[derive(Clone, Copy, Debug)]
pub struct Consent {
    channel: Channel,
}

impl Consent {
    pub fn channel(self) -> Channel {
        self.channel
    }
}

impl Actor {
    pub const TERMINAL: Self = Self {
        session: None,
        channel: Channel::Terminal,
        attended: true,
    };

    /// The `sessionId` of its records.
    pub fn name(&self) -> &str {
        self.session.as_deref().unwrap_or("terminal")
    }

    /// None on any channel that the model can write to.
    pub fn consent(&self) -> Option<Consent> {
        match self.channel {
            Channel::Terminal | Channel::SlashCommand | Channel::Click => Some(Consent {
                channel: self.channel,
            }),
            Channel::Prompt | Channel::Agent | Channel::Hook => None,
        }
    }

    /// Whether its commands apply to the session. A session's apply to itself, and a terminal's to
    /// all.
    pub fn reaches(&self, session: &SessionId) -> bool {
        self.session.as_ref().is_none_or(|own| own == session)
    }
}
