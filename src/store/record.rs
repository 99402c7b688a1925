//! One entry for the audit log, before it has its place in the chain.

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use crate::model::redact;

/// How a decision reached us.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Channel {
    /// `ccc-hook`, in a shell that belongs to no session of this project.
    Terminal,
    /// `/ccc`, typed in an attended session.
    SlashCommand,
    /// An answer to a question that we issued.
    Click,
    /// The text of a prompt.
    Prompt,
    /// `ccc-hook`, in the agent's shell.
    Agent,
    /// A hook's own doing.
    Hook,
}

impl Channel {
    /// Whether only a person can use it.
    pub fn carries_consent(self) -> bool {
        matches!(self, Self::Terminal | Self::SlashCommand | Self::Click)
    }
}

/// Why something was skipped.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "snake_case")]
#[value(rename_all = "snake_case")]
pub enum Reason {
    ExplicitUserRequest,
    TrivialAction,
    AlreadyInterviewed,
    Continuation,
    HighRiskOverride,
    Autonomy,
    GateWaived,
    ForcedApproval,
    WorkflowParked,
    StateAdopted,
}

/// A shortcut, which is always both logged and shown.
pub struct Bypass {
    pub reason: Reason,
    pub request: String,
    /// How sure we are that it was meant, from 0 to 100.
    pub confidence: u8,
    /// What the person is shown.
    pub warning: String,
}

impl Bypass {
    pub fn certain(reason: Reason, request: impl Into<String>, warning: String) -> Self {
        Self { reason, request: request.into(), confidence: 100, warning }
    }

    pub fn record(&self, channel: Channel) -> Record {
        Record::decision("bypass", channel)
            .with("reason", self.reason)
            .with("request", &self.request)
            .with("confidence", self.confidence)
            .with("warningShown", true)
            .with("warningText", &self.warning)
    }
}

#[derive(Clone, Debug, PartialEq)]
#[must_use]
pub struct Record {
    pub event: &'static str,
    pub fields: Map<String, Value>,
    durable: bool,
}

impl Record {
    pub fn new(event: &'static str) -> Self {
        Self { event, fields: Map::new(), durable: false }
    }

    /// A record that names its channel, and is synced to disk before anyone is told of it.
    pub fn decision(event: &'static str, channel: Channel) -> Self {
        Self { durable: true, ..Self::new(event) }.with("channel", channel)
    }

    /// Adds a field, unless it is null. Every text in it is redacted and cut.
    pub fn with(mut self, name: &str, value: impl Serialize) -> Self {
        match serde_json::to_value(value) {
            Ok(Value::Null) | Err(_) => {}
            Ok(value) => self.attach(name, redact::value(value)),
        }
        self
    }

    /// Adds a field that is already fit to store.
    pub fn attach(&mut self, name: &str, value: Value) {
        self.fields.insert(name.to_owned(), value);
    }

    pub fn is_durable(&self) -> bool {
        self.durable
    }
}
