//! The rules that can stop the agent. Each refusal names its own.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::Message;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Rule {
    PeopleOnly,
    OurFiles,
    OurHooks,
    NestedClient,
    ScheduledSkip,
    QuestionFormat,
    InterviewDue,
    Escalation,
    GateClosed,
    MergeHeld,
    UnknownPullRequest,
    OutOfScope,
    SkipsGitHooks,
    ProductionData,
    UnsavedWork,
    StagesSecret,
    FaultyPush,
    ReviewerOnlyReads,
    Declined,
    InteractiveMode,
    KickoffMode,
    NotTrivial,
    Stop,
    CircuitBreaker,
    /// A pattern of the user's own.
    #[serde(rename = "guard.high_risk")]
    OwnPattern,
    /// A row of the guard's tables, such as `git-force-push`.
    #[serde(untagged)]
    HighRisk(String),
}

/// The name that refusals show and the log keeps.
impl fmt::Display for Rule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Objection {
    pub rule: Rule,
    /// What is wrong, and what to do next.
    pub reason: Message,
}

impl Objection {
    pub fn new(rule: Rule, reason: Message) -> Self {
        Self { rule, reason }
    }
}

impl From<Objection> for Message {
    fn from(Objection { rule, reason }: Objection) -> Self {
        reason.then(format!(" [{rule}]"))
    }
}
