//! The logged part of a session, and the finished interviews, as they are stored.

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::each;
use super::inquiry::Inquiry;
use crate::interview::{self, Basis, Continued, Interview, Lifted};
use crate::model::risk::Risk;
use crate::model::time::DAY;
use crate::model::{BypassReason, Time, Trigger, is_default};
use crate::{engine, interaction, request};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Session {
    #[serde(skip_serializing_if = "is_default")]
    interview: Option<InterviewGate>,
    #[serde(skip_serializing_if = "is_default")]
    inquiry: Option<Box<Inquiry>>,
    #[serde(skip_serializing_if = "is_default")]
    held_risks: Vec<Owed>,
    #[serde(skip_serializing_if = "is_default")]
    pub autonomy: Option<Autonomy>,
    #[serde(skip_serializing_if = "is_default")]
    confirmations: Confirmations,
}

impl From<engine::Session> for Session {
    fn from(session: engine::Session) -> Self {
        let interaction::Confirmations {
            pending,
            given,
            unresolved,
            blocked_on,
        } = session.confirmations;
        Self {
            interview: session.interview.gate.map(Into::into),
            inquiry: session
                .interview
                .inquiry
                .map(|inquiry| Box::new((*inquiry).into())),
            held_risks: each(session.interview.held_risks),
            autonomy: session.autonomy.map(Into::into),
            confirmations: Confirmations {
                pending: each(pending),
                given: each(given),
                unresolved,
                blocked_on,
            },
        }
    }
}

impl From<Session> for engine::Session {
    fn from(stored: Session) -> Self {
        let Confirmations {
            pending,
            given,
            unresolved,
            blocked_on,
        } = stored.confirmations;
        Self {
            interview: Interview {
                gate: stored.interview.and_then(InterviewGate::into_model),
                inquiry: stored.inquiry.map(|inquiry| Box::new((*inquiry).into())),
                held_risks: each(stored.held_risks),
            },
            autonomy: stored.autonomy.map(Into::into),
            confirmations: interaction::Confirmations {
                pending: each(pending),
                given: each(given),
                unresolved,
                blocked_on,
            },
            ..Self::default()
        }
    }
}

stored! {
    struct Autonomy of engine::Autonomy {
        expires_at: Time,
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
struct Confirmations {
    pending: Vec<Pending>,
    given: Vec<Given>,
    unresolved: u8,
    #[serde(skip_serializing_if = "is_default")]
    blocked_on: Option<String>,
}

stored! {
    struct Pending of interaction::Pending {
        trigger: Option<Trigger>,
        question: String,
        options: Vec<String>,
    }
}

stored! {
    struct Given of interaction::Given {
        question: String,
        answer: String,
        #[serde(rename = "timestamp")]
        at: Time,
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Validated {
    topics: Vec<Topic>,
    session: String,
    at: Time,
    spec: String,
    #[serde(default, skip_serializing_if = "is_default")]
    invalidated: bool,
    /// Left out if it is 100.
    #[serde(default, skip_serializing_if = "is_default")]
    confidence: Option<u8>,
    #[serde(default, skip_serializing_if = "is_default")]
    risk: Option<Risk>,
}

stored! {
    struct Topic of request::Topic {
        words: Vec<String>,
        files: Vec<String>,
    }
}

impl From<interview::Validated> for Validated {
    fn from(done: interview::Validated) -> Self {
        let interview::Validated {
            topics,
            session,
            at,
            spec,
            invalidated,
            confidence,
            risk,
        } = done;
        let confidence = Some(confidence).filter(|&confidence| confidence < 100);
        Self {
            topics: each(topics),
            session,
            at,
            spec,
            invalidated,
            confidence,
            risk,
        }
    }
}

impl From<Validated> for interview::Validated {
    fn from(
        Validated {
            topics,
            session,
            at,
            spec,
            invalidated,
            confidence,
            risk,
        }: Validated,
    ) -> Self {
        Self {
            topics: each(topics),
            session,
            at,
            spec,
            invalidated,
            confidence: confidence.unwrap_or(100),
            risk,
        }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct InterviewGate {
    status: Status,
    gate_status: GateStatus,
    #[serde(skip_serializing_if = "is_default")]
    owed: Option<Owed>,
    topic: String,
    topic_hash: String,
    #[serde(skip_serializing_if = "is_default")]
    bypass_reason: Option<BypassReason>,
    #[serde(skip_serializing_if = "is_default")]
    bypass_timestamp: Option<Time>,
    #[serde(skip_serializing_if = "is_default")]
    warning: Option<String>,
    assumptions: Vec<String>,
    #[serde(skip_serializing_if = "is_default")]
    triviality_check: Option<Value>,
    #[serde(skip_serializing_if = "is_default")]
    validated_at: Option<Time>,
    #[serde(skip_serializing_if = "is_default")]
    expires_at: Option<Time>,
    #[serde(skip_serializing_if = "is_default")]
    continuation: bool,
    #[serde(skip_serializing_if = "is_default")]
    previous_session_id: Option<String>,
    #[serde(skip_serializing_if = "is_default")]
    previous_confidence: Option<u8>,
    #[serde(skip_serializing_if = "is_default")]
    resume_point: Option<String>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Status {
    #[default]
    Pending,
    Skipped,
    Complete,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum GateStatus {
    #[default]
    Closed,
    Open,
}

stored! {
    struct Owed of interview::Owed {
        #[serde(with = "Cause")]
        cause: interview::Cause,
        request: String,
        #[serde(default, skip_serializing_if = "is_default", rename = "quiet")]
        is_quiet: bool,
    }
}

#[derive(Serialize, Deserialize)]
#[serde(remote = "interview::Cause", rename_all = "snake_case")]
enum Cause {
    HighRisk(Risk),
    Doubt,
    Vague,
    FirstRequest,
    Started,
}

impl From<interview::InterviewGate> for InterviewGate {
    fn from(gate: interview::InterviewGate) -> Self {
        let mut stored = Self {
            topic: gate.topic,
            topic_hash: gate.topic_hash,
            ..Self::default()
        };
        match gate.status {
            interview::Status::Due(owed) => stored.owed = Some(owed.into()),
            interview::Status::Lifted(lifted) => stored.set_lifted(lifted),
            interview::Status::Complete { at } => {
                stored.status = Status::Complete;
                stored.gate_status = GateStatus::Open;
                stored.validated_at = Some(at);
            }
        }
        stored.expires_at = stored.validated_at.map(|at| at.plus(DAY));
        stored
    }
}

impl InterviewGate {
    fn set_lifted(&mut self, lifted: Lifted) {
        self.status = Status::Skipped;
        self.gate_status = GateStatus::Open;
        self.owed = lifted.still_owed.map(Into::into);
        self.bypass_reason = Some(lifted.reason);
        self.bypass_timestamp = Some(lifted.at);
        self.warning = Some(lifted.warning);
        self.assumptions = lifted.assumptions;
        if lifted.reason == BypassReason::TrivialAction {
            self.triviality_check = Some(
                json!({"singleLine": true, "deterministicFix": true, "noUserData": true, "reversible": true}),
            );
        }
        let Some(basis) = lifted.basis else { return };
        self.validated_at = Some(basis.validated_at);
        if let Some(Continued {
            session,
            spec,
            confidence,
        }) = basis.continued
        {
            self.continuation = true;
            self.previous_session_id = Some(session);
            self.previous_confidence = Some(confidence);
            self.resume_point = Some(spec);
        }
    }

    /// None if it lacks what its status needs, as no release has written it.
    fn into_model(self) -> Option<interview::InterviewGate> {
        let confidence = self.previous_confidence.unwrap_or(100);
        let continued = self.previous_session_id.zip(self.resume_point);
        let continued = continued.map(|(session, spec)| Continued {
            session,
            spec,
            confidence,
        });
        let status = match self.status {
            Status::Pending => interview::Status::Due(self.owed?.into()),
            Status::Complete => interview::Status::Complete {
                at: self.validated_at?,
            },
            Status::Skipped => interview::Status::Lifted(Lifted {
                reason: self.bypass_reason?,
                at: self.bypass_timestamp?,
                warning: self.warning?,
                assumptions: self.assumptions,
                still_owed: self.owed.map(Into::into),
                basis: self.validated_at.map(|validated_at| Basis {
                    validated_at,
                    continued,
                }),
            }),
        };
        Some(interview::InterviewGate {
            topic: self.topic,
            topic_hash: self.topic_hash,
            status,
        })
    }
}
