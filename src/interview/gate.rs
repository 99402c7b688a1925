//! The interview gate of one session, and the interviews that were finished.

use serde::{Deserialize, Serialize};

use super::artifacts;
use crate::model::risk::Risk;
use crate::model::time::DAY;
use crate::model::{Bypass, BypassReason, Message, SessionId, Time, redact, text};
use crate::request::{self, Topic};
use crate::say;

/// Why an interview is owed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Cause {
    HighRisk(Risk),
    Doubt,
    Vague,
    FirstRequest,
    /// Someone began an interview that no rule asked for.
    Started,
}

/// An interview that must take place.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Owed {
    pub cause: Cause,
    pub request: String,
    /// Only the agent has been told of it. It lapses at the next prompt, unless it has blocked a
    /// change or has begun by then.
    #[serde(default, rename = "quiet")]
    pub is_quiet: bool,
}

impl Owed {
    /// An interview that does not lapse. It stays until it is closed, skipped or cancelled.
    pub fn binding(cause: Cause, request: &str) -> Self {
        Self {
            cause,
            request: text::clip(request, 200),
            is_quiet: false,
        }
    }

    pub fn risk(&self) -> Option<Risk> {
        match self.cause {
            Cause::HighRisk(risk) => Some(risk),
            _ => None,
        }
    }

    pub fn is_high_risk(&self) -> bool {
        self.risk().is_some()
    }

    pub fn why(&self) -> Message {
        match self.cause {
            Cause::HighRisk(risk) => say::because_high_risk(say::risk(risk)),
            Cause::Doubt => say::because_doubt(),
            Cause::Vague => say::because_vague(),
            Cause::FirstRequest => say::because_first_request(),
            Cause::Started => say::because_started(),
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct InterviewGate {
    /// The request's slug.
    pub topic: String,
    pub topic_hash: String,
    #[serde(flatten)]
    pub status: Status,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(tag = "status")]
pub enum Status {
    #[serde(rename = "pending")]
    Due(Owed),
    #[serde(rename = "skipped")]
    Lifted(Lifted),
    #[serde(rename = "complete")]
    Complete {
        #[serde(rename = "validatedAt")]
        at: Time,
    },
}

/// How the gate was bypassed.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Lifted {
    #[serde(rename = "bypassReason")]
    pub reason: BypassReason,
    #[serde(rename = "bypassTimestamp")]
    pub at: Time,
    /// In English.
    pub warning: String,
    pub assumptions: Vec<String>,
    /// If the bypass is for one prompt only, the interview that is due again after it.
    pub still_owed: Option<Owed>,
    #[serde(flatten)]
    pub basis: Option<Basis>,
}

/// The finished interview that a bypass rests on.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Basis {
    pub validated_at: Time,
    /// Set if the prompt said to continue that work.
    #[serde(flatten)]
    pub continued: Option<Continued>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Continued {
    #[serde(rename = "previousSessionId")]
    pub session: SessionId,
    #[serde(rename = "resumePoint")]
    pub spec: String,
    #[serde(rename = "previousConfidence")]
    pub confidence: u8,
}

impl InterviewGate {
    pub(super) fn new(request: &str, status: Status) -> Self {
        let request = redact::for_storage(request, 200);
        Self {
            topic: artifacts::slug(&request),
            topic_hash: request::read(&request).topic.hash(),
            status,
        }
    }
}

impl Lifted {
    pub(super) fn new(bypass: &Bypass, at: Time) -> Self {
        let warning = say::in_english(&bypass.warning);
        Self {
            reason: bypass.reason,
            at,
            warning,
            assumptions: Vec::new(),
            still_owed: None,
            basis: None,
        }
    }
}

/// A finished interview.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Validated {
    /// The topic as the agent named it, and as the person asked for it.
    pub topics: Vec<Topic>,
    pub session: SessionId,
    pub at: Time,
    pub spec: String,
    /// From 0 to 100. It is 100 if the interview met its method's conditions.
    pub confidence: u8,
    /// The high-risk action that it was about.
    pub risk: Option<Risk>,
    /// A later prompt changed course.
    #[serde(default)]
    pub invalidated: bool,
}

impl Validated {
    /// It counts in its own session, and for a day in others, unless a prompt has changed course.
    pub fn is_valid_for(&self, session: &SessionId, now: Time) -> bool {
        !self.invalidated && (self.session == *session || now.since(self.at) < DAY)
    }

    /// Whether it met all the conditions of its method, as a fast close does not.
    pub fn is_complete(&self) -> bool {
        self.confidence == 100
    }

    pub fn covers(&self, later: &Topic) -> bool {
        self.topics.iter().any(|topic| topic.covers(later))
    }

    pub(super) fn basis(&self, reason: BypassReason) -> Basis {
        let continued = (reason == BypassReason::Continuation).then(|| Continued {
            session: self.session.clone(),
            spec: self.spec.clone(),
            confidence: self.confidence,
        });
        Basis {
            validated_at: self.at,
            continued,
        }
    }
}
