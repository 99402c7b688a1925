//! The interview gate of one session, and the interviews that were finished.

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::progress;
use crate::model::redact;
use crate::model::risk::Risk;
use crate::model::time::{DAY, Time};
use crate::request::{self, Topic};
use crate::snapshot::Snapshot;
use crate::store::{Bypass, Reason, is_default};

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

/// An interview that is due.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Owed {
    pub cause: Cause,
    pub request: String,
}

impl Owed {
    pub fn is_high_risk(&self) -> bool {
        matches!(self.cause, Cause::HighRisk(_))
    }

    pub fn why(&self) -> String {
        match self.cause {
            Cause::HighRisk(risk) => t!("the request is high-risk ({risk})", "高リスクの依頼です（{risk}）"),
            Cause::Doubt => t!("the request voices doubt", "依頼に迷いが見られます"),
            Cause::Vague => t!("the request is vague or broad", "依頼が曖昧または広範です"),
            Cause::FirstRequest => t!("it is the session's first change request", "セッション最初の変更依頼です"),
            Cause::Started => t!("one has begun and is not closed", "開始したインタビューが終了していません"),
        }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Status {
    #[default]
    Pending,
    Skipped,
    Complete,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum GateStatus {
    #[default]
    Closed,
    Open,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct InterviewGate {
    pub status: Status,
    gate_status: GateStatus,
    /// It stays through a bypass that lasts only until the next prompt.
    #[serde(skip_serializing_if = "is_default")]
    pub owed: Option<Owed>,
    topic: String,
    topic_hash: String,
    #[serde(skip_serializing_if = "is_default")]
    bypass_reason: Option<Reason>,
    #[serde(skip_serializing_if = "is_default")]
    pub bypass_timestamp: Option<Time>,
    #[serde(skip_serializing_if = "is_default")]
    warning: Option<String>,
    pub assumptions: Vec<String>,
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

impl InterviewGate {
    fn about(request: &str) -> Self {
        let request = redact::keep(request, 200);
        Self {
            topic: super::artifacts::slug(&request),
            topic_hash: request::read(&request).topic.hash(),
            ..Self::default()
        }
    }

    pub fn owing(owed: Owed) -> Self {
        let gate = Self::about(&owed.request);
        Self { owed: Some(owed), ..gate }
    }

    pub fn skipped(request: &str, bypass: &Bypass, now: Time) -> Self {
        Self {
            status: Status::Skipped,
            gate_status: GateStatus::Open,
            bypass_reason: Some(bypass.reason),
            bypass_timestamp: Some(now),
            warning: Some(bypass.warning.clone()),
            ..Self::about(request)
        }
    }

    pub fn complete(request: &str, now: Time) -> Self {
        let (validated_at, expires_at) = (Some(now), Some(now.plus(DAY)));
        Self {
            status: Status::Complete,
            gate_status: GateStatus::Open,
            validated_at,
            expires_at,
            ..Self::about(request)
        }
    }

    pub fn mark_trivial(&mut self) {
        self.triviality_check =
            Some(json!({"singleLine": true, "deterministicFix": true, "noUserData": true, "reversible": true}));
    }

    pub fn rest_on(&mut self, done: &Validated) {
        (self.validated_at, self.expires_at) = (Some(done.at), Some(done.at.plus(DAY)));
        self.topic_hash = done.topics.first().map(Topic::hash).unwrap_or_default();
    }

    pub fn continue_from(&mut self, done: &Validated) {
        self.rest_on(done);
        (self.continuation, self.previous_confidence) = (true, Some(100));
        (self.previous_session_id, self.resume_point) = (Some(done.session.clone()), Some(done.spec.clone()));
    }
}

/// A finished interview.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Validated {
    /// As the agent named it, and as the person asked for it.
    pub topics: Vec<Topic>,
    pub session: String,
    pub at: Time,
    pub spec: String,
    /// A later prompt changed course.
    #[serde(default, skip_serializing_if = "is_default")]
    pub invalidated: bool,
}

impl Validated {
    pub fn holds_for(&self, session: &str, now: Time) -> bool {
        !self.invalidated && (self.session == session || now.since(self.at) < DAY)
    }

    pub fn covers(&self, later: &Topic) -> bool {
        self.topics.iter().any(|topic| topic.covers(later))
    }
}

/// The interview that closes source now.
pub fn due(snap: &Snapshot) -> Option<&Owed> {
    let gate = snap.session()?.interview.as_ref().filter(|gate| gate.gate_status == GateStatus::Closed)?;
    gate.owed.as_ref().filter(|owed| owed.cause == Cause::Started || snap.prefs.get("interview.enabled"))
}

/// Closes the gate again after a bypass that was for one prompt only.
pub fn end_exception(snap: &mut Snapshot) {
    if let Some(gate) = snap.session_mut().interview.as_mut().filter(|gate| gate.gate_status == GateStatus::Open)
        && let Some(owed) = gate.owed.take()
    {
        *gate = InterviewGate::owing(owed);
    }
}

/// How the person does without the interview.
pub fn way_out(snap: &Snapshot, owed: &Owed) -> String {
    if owed.is_high_risk() || !snap.has_hook("user-prompt") || snap.actor.session.is_none() {
        let skip = snap.command(if owed.is_high_risk() { "skip --reason TEXT" } else { "skip" });
        t!("A person can skip it with {skip}.", "{skip} で省略できます。")
    } else {
        t!(
            "The person can say \"skip interview\" instead.",
            "「インタビューをスキップ」（skip interview）と入力すると省略できます。"
        )
    }
}

/// For the person, when an interview falls due.
pub fn notice(snap: &Snapshot) -> Option<String> {
    let owed = due(snap)?;
    let way_out = match owed.is_high_risk() {
        true => way_out(snap, owed),
        false => t!(
            "To go without, say \"skip interview\".",
            "省略するには「インタビューをスキップ」（skip interview）と入力してください。"
        ),
    };
    Some(t!("A few questions come first: {}. {way_out}", "先にいくつか質問します: {}。{way_out}", owed.why()))
}

pub fn denial(snap: &Snapshot) -> Option<String> {
    let owed = due(snap)?;
    let step = if super::current(snap).is_some_and(|inquiry| inquiry.is_open()) { "status" } else { "start TOPIC" };
    Some(t!(
        "An interview is due before any change: {}. The agent goes on with `ccc-hook interview {step}`. {}",
        "変更の前にインタビューが必要です: {}。エージェントは `ccc-hook interview {step}` から進めてください。{}",
        owed.why(),
        way_out(snap, owed)
    ))
}

/// For the agent.
pub fn instructions(snap: &Snapshot) -> String {
    if let Some(inquiry) = super::current(snap).filter(|inquiry| inquiry.is_open()) {
        return format!("The interview on \"{}\" is open. {}", inquiry.topic, progress::next_step(inquiry));
    }
    let Some(owed) = due(snap) else { return String::new() };
    if !snap.actor.attended {
        let way_out = way_out(snap, owed);
        return format!(
            "An interview is due: {}. Source is closed, and nobody may be there to answer, so end with your questions. {way_out}",
            owed.why()
        );
    }
    let language = if crate::language::is_japanese() { " Ask in Japanese." } else { "" };
    let profile = if owed.is_high_risk() { " --profile quick" } else { "" };
    format!(
        "An interview is due: {}. Source is closed until it is over; reading is free. Run `ccc-hook interview start \
         \"TOPIC\"{profile}`, then ask the person one question at a time; each command prints the next step.{language} {}",
        owed.why(),
        way_out(snap, owed)
    )
}
