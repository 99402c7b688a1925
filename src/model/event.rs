//! Everything that the audit log records. `store::record` says how each is written.

use super::{
    Branch, Channel, Gate, Lane, Message, Method, Phase, Profile, Route, Rule, Time, Trigger, words,
};
use crate::model::Tally;

#[derive(Clone, Debug, PartialEq)]
#[rustfmt::skip]
pub enum Event {
    Bypass(Bypass),

    WorkflowStarted { title: String },
    WorkflowResumed,
    WorkflowCancelled { title: String, phase: Phase },
    WorkflowFinished { title: String },
    /// Its work has gone on to another branch.
    WorkflowMoved { from: Option<Branch> },
    OwnerEnded,
    /// A person said to continue, after the owner had ended.
    WorkflowTakenOver,

    /// `version` names what was approved, and `text` is as much of it as is kept.
    GateApproved { gate: Gate, version: Option<String>, text: Option<String>, channel: Channel },
    ReceiptSigned,
    ProofNamed { id: String, proof: String },
    GateRejected { gate: Gate, reason: String },
    GateReopened { gate: Gate },
    /// `awaitingGate` was set from outside.
    GateRequested { gate: Gate },
    ApprovalReinstated { gate: Gate },
    CheckpointApproved { task: Message },
    CheckpointRejected { reason: String },
    ReviewDecided { shorthand: String, rows: String },

    TasksListed { total: u32, done: u32 },
    /// A later list lacks these open tasks.
    TasksDropped { titles: Vec<String> },
    /// A later list ticks these tasks, which the loop has not finished.
    TicksIgnored { titles: Vec<String> },
    CheckpointMoved,
    TaskCompleted { task: Message, work: Work },
    /// The first `passed` of the commands passed. `tests` has an entry for each that ran.
    ChecksRun { commands: Vec<String>, passed: usize, tests: Vec<Option<Tally>>, content: String },
    ExperimentsRun { proven: usize, changed_tests: usize },
    ChecksFailedBefore { command: String },
    WeakeningQuestioned { files: Vec<String> },
    SignalIgnored { cause: Message },
    LoopInterrupted { cause: Message },
    /// A model has reviewed the spec or the change. Without `findings`, it gave no review.
Reviewed { gate: Gate, findings: Option<usize> },
PlanAccepted { path: String },
RunStarted,
    /// One of the runner's clients has cost this many dollars more.
    RunSpent { dollars: f64 },
    RunEnded { outcome: Message },
    AttemptFailed { task: Message, attempt: u32 },
    ReplanOpened,
    LoopPaused { cause: Message },
    LoopHalted { cause: Message },

    Denied { rule: Rule, call: String },
    /// Under `enforcement: observe`, in place of any refusal.
    WouldBlock { rule: Rule, what: Message },
    ConfirmationAsked { rule: Rule, call: String },
    ActionConfirmed { rule: Rule, call: String },
    GrantGiven { call: String },
    GrantUsed { call: String },
    /// What the call would have thrown away is in the backup `id`.
    WorkSaved { call: String, id: String },
    AutoMergeArmed,
    AutoMergeDisarmed,
    /// What a call has done could not be checked.
    HookFailed { call: String, cause: Message },
    GateBreach { call: String, files: String },
    /// The call put commits on a protected branch.
    ProtectedBranchBreach { call: String, onto: Branch },
    ScopeWarning { path: Message },

    InterviewDue { rule: &'static str, prompt: String, confidence: u8 },
    InterviewStarted { topic: String, method: Method, profile: Profile },
    AnswerHeard,
    InterviewRound { route: Route, result: Message },
    InterviewPaused { cause: Message },
    InterviewResumed { topic: String },
    InterviewSpecApproved { spec: String, residual_risk: bool },
    InterviewSpecRejected { reason: Message },
    InterviewClosed {
        topic: String,
        spec: String,
        residual_risk: bool,
        assumptions: Vec<String>,
        risks: Vec<String>,
    },
    LaneChosen { lane: Lane },
    InterviewAnsweredBySpec { request: String },
    InterviewCancelled { request: String },
    InterviewLapsed { request: String },
    AssumptionRecorded { assumption: String, bypassed_at: Option<Time> },

    TriggerRaised { trigger: Trigger, evidence: String },
    AnswerGiven { question: String, answer: String },
    Escalated { level: u8, unknown: String },
    ModeFellBack { cause: Message },

    TrustGiven { values: String },
    PreferenceSet { setting: String },
    AutonomyClaimed,
    AutonomyExpired,
    AutonomyEnded,
    Uninstalled,

    /// The state changed, and no other event says how.
    StateUpdated,
    /// It was converted from this version of its format.
    StateMigrated { from: u64 },
    /// The state and the log that a worktree had of its own were taken in, up to the record `head`.
    WorktreeImported { folder: String, head: String },
    StateRestored { cause: StateFault, kept_as: Option<String> },
    TornLineSetAside { kept_as: String },
    LogAltered { known_seq: u64 },
}

words! {
    /// Why the state file could not be trusted.
    pub enum StateFault {
        Missing = "missing",
        Behind = "behind",
        Edited = "edited",
        Damaged = "damaged",
    }
}

words! {
    pub enum BypassReason {
        ExplicitUserRequest = "explicit_user_request",
        TrivialAction = "trivial_action",
        AlreadyInterviewed = "already_interviewed",
        Continuation = "continuation",
        HighRiskOverride = "high_risk_override",
        Autonomy = "autonomy",
        GateWaived = "gate_waived",
        ForcedApproval = "forced_approval",
        WorkflowParked = "workflow_parked",
        StateAdopted = "state_adopted",
        MergedOutside = "merged_outside",
        TaskDeferred = "task_deferred",
    }
}

/// What went into a task.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Work {
    pub index: u32,
    pub attempts: u32,
    /// From the top of the repository; none if git cannot tell.
    pub files: Option<Vec<String>>,
    /// What its agent said of it at the end, under the runner.
    pub account: Option<String>,
}

/// A gate, an interview or a task that was passed over, and why.
#[derive(Clone, Debug, PartialEq)]
pub struct Bypass {
    pub reason: BypassReason,
    pub channel: Channel,
    pub request: String,
    /// How sure we are that it was meant, from 0 to 100.
    pub confidence: u8,
    /// What the person is shown.
    pub warning: Message,
    pub detail: BypassDetail,
}

#[derive(Clone, Debug, PartialEq)]
#[rustfmt::skip]
pub enum BypassDetail {
    None,
    Waived { gate: Gate, by: &'static str },
    Forced { gate: Gate, missing: Message },
    Autonomy { expires_at: Time },
    Task(Work),
    /// The earlier request whose interview was skipped.
    Interview { request: String },
}

impl Bypass {
    /// A bypass with a confidence of 100.
    pub fn new(
        reason: BypassReason,
        channel: Channel,
        request: impl Into<String>,
        warning: Message,
    ) -> Self {
        Self {
            reason,
            channel,
            request: request.into(),
            confidence: 100,
            warning,
            detail: BypassDetail::None,
        }
    }

    pub fn with(self, detail: BypassDetail) -> Self {
        Self { detail, ..self }
    }
}
