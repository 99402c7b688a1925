//! What every other folder shares. Nothing here imports from outside it.

pub mod action;
mod actor;
mod diff;
mod discard;
mod error;
mod event;
mod fact;
mod gate;
mod ids;
mod message;
pub mod ours;
mod outbox;
pub mod paths;
pub mod patterns;
mod question;
pub mod redact;
pub mod ref_update;
pub mod risk;
mod rule;
mod tally;
pub mod text;
pub mod time;
mod vocabulary;
mod words;

pub use actor::{Actor, Channel, Consent};
pub use diff::Diff;
pub use discard::{Discard, FileVersion, Files};
pub use error::{Error, ErrorKind, Result};
pub use event::{Bypass, BypassDetail, BypassReason, Event, StateFault, Work};
pub use fact::{Decided, Fact, Job, Known, Need, Undecided, WorkflowNeed};
pub use gate::{Barrier, Gate, SpecApproval};
pub use ids::{Branch, CommitId, SessionId, WorkflowId};
pub use message::{Message, Phrase};
pub use outbox::{LabelledEvent, Messages, Outbox, WorkflowLabel};
pub use question::{Answer, Choice, Question};
pub use rule::{Objection, Rule};
pub use time::Time;
pub use vocabulary::{
    ExecutionMode, InteractionMode, Lane, Method, Phase, Profile, Route, Trigger,
};
pub use words::Word;
pub(crate) use words::words;

/// For serde: what has its default value is not written.
pub fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

pub use tally::Tally;
