//! How each event is written in the log. `docs/formats.md` lists the names.

use serde::Serialize;
use serde_json::{Map, Value};

use crate::model::{Bypass, BypassDetail, Channel, Event, LabelledEvent, Time, Work, ours, redact};
use crate::say::{Voice, in_english};

pub const BYPASS: &str = "bypass";
pub const GATE_APPROVED: &str = "gate_approved";
pub const GATE_BREACH: &str = "gate_breach";
pub const ASSUMPTION_RECORDED: &str = "assumption_recorded";
pub const WORKFLOW_STARTED: &str = "workflow_started";
pub const TASK_COMPLETED: &str = "task_completed";
pub const TASKS_DROPPED: &str = "tasks_dropped";
pub const CHECKS_RUN: &str = "checks_run";
pub const CHECKS_FAILED_BEFORE: &str = "checks_failed_before";
pub const ACTION_CONFIRMED: &str = "action_confirmed";
pub const RUN_SPENT: &str = "run_spent";
pub const LOG_ALTERED: &str = "log_altered";

const MAX_FILES: usize = 10_000;

/// One entry, before it has its place in the chain.
#[derive(Clone, Debug)]
#[must_use]
pub struct Record {
    pub event: &'static str,
    pub fields: Map<String, Value>,
    /// It is synced to disk before anyone is told of it.
    pub is_durable: bool,
}

impl Record {
    fn new(event: &'static str) -> Self {
        Self {
            event,
            fields: Map::new(),
            is_durable: false,
        }
    }

    fn decision(event: &'static str, channel: Channel) -> Self {
        Self {
            is_durable: true,
            ..Self::new(event)
        }
        .with("channel", channel)
    }

    /// Adds a field, unless it is null. Every text in it is redacted and cut.
    fn with(mut self, name: &str, value: impl Serialize) -> Self {
        let value = serde_json::to_value(value).unwrap_or_default();
        if !value.is_null() {
            self.attach(name, redact::value(value));
        }
        self
    }

    /// Paths are kept as they are, since redaction would take `logo@2x.png` for an address.
    fn with_work(
        self,
        Work {
            index,
            attempts,
            files,
            account,
        }: Work,
    ) -> Self {
        let mut record = self
            .with("index", index)
            .with("attempts", attempts)
            .with("account", account);
        if let Some(mut files) = files {
            files.truncate(MAX_FILES);
            record.attach("changed", files.into());
        }
        record
    }

    /// Its fields in the order of the log, but for those that chain it.
    pub fn into_fields(self, now: Time, session: &str) -> Map<String, Value> {
        let mut fields = Map::new();
        fields.insert("timestamp".into(), now.to_string().into());
        fields.insert("event".into(), self.event.into());
        fields.insert("sessionId".into(), session.into());
        fields.extend(self.fields);
        fields
    }

    /// Adds a field as it is, with no redaction.
    pub fn attach(&mut self, name: &str, value: Value) {
        self.fields.insert(name.to_owned(), value);
    }
}

/// A decision names the `channel` that it came by. Texts are in English, but for what a person was shown in `voice`.
pub fn of(
    LabelledEvent { event, workflow }: LabelledEvent,
    channel: Channel,
    voice: Voice,
) -> Record {
    let mut record = of_event(event, channel, voice);
    match workflow {
        Some(label) => {
            record.attach("workflow", label.id.to_string().into());
            record.with("branch", label.branch)
        }
        None => record,
    }
}

#[rustfmt::skip]
fn of_event(event: Event, channel: Channel, voice: Voice) -> Record {
    let (fact, decision) = (Record::new, |name| Record::decision(name, channel));
    match event {
        Event::Bypass(bypass) => of_bypass(bypass, voice),

        Event::WorkflowStarted { title } => decision(WORKFLOW_STARTED).with("request", title),
        Event::WorkflowMoved { from } => fact("workflow_moved").with("from", from),
        Event::OwnerEnded => fact("owner_ended"),
        Event::WorkflowTakenOver => decision("workflow_taken_over"),
        Event::WorkflowResumed => decision("workflow_resumed"),
        Event::WorkflowCancelled { title, phase } =>
            decision("workflow_cancelled").with("request", title).with("phase", phase),
        Event::WorkflowFinished { title } => fact("workflow_finished").with("request", title),

        Event::ReceiptSigned => decision("receipt_signed"),
        Event::ProofNamed { id, proof } => fact("criterion_proven").with("criterion", id).with("proof", proof),
        Event::GateApproved { gate, version, text, channel } => {
            let mut record = Record::decision(GATE_APPROVED, channel).with("gate", gate);
            record.attach("content", version.into());
            if let Some(text) = text {
                record.attach("approvedText", text.into());
            }
            record
        }
        Event::GateRejected { gate, reason } => decision("gate_rejected").with("gate", gate).with("request", reason),
        Event::GateReopened { gate } => fact("gate_reopened").with("gate", gate),
        Event::GateRequested { gate } => fact("gate_requested").with("gate", gate),
        Event::ApprovalReinstated { gate } => fact("approval_reinstated").with("gate", gate),
        Event::CheckpointApproved { task } => decision("checkpoint_approved").with("task", in_english(&task)),
        Event::CheckpointRejected { reason } => decision("checkpoint_rejected").with("request", reason),
        Event::ReviewDecided { shorthand, rows } =>
            decision("review_decided").with("request", shorthand).with("rows", rows),

        Event::TasksListed { total, done } => fact("tasks_listed").with("total", total).with("done", done),
        Event::TasksDropped { titles } => fact(TASKS_DROPPED).with("titles", titles),
        Event::TicksIgnored { titles } => fact("ticks_ignored").with("titles", titles),
        Event::CheckpointMoved => fact("checkpoint_moved"),
        Event::TaskCompleted { task, work } => fact(TASK_COMPLETED).with("task", in_english(&task)).with_work(work),
        Event::ChecksRun { commands, passed, tests, content } => fact(CHECKS_RUN)
            .with("commands", commands).with("passed", passed).with("tests", tests).with("content", content),
        Event::ExperimentsRun { proven, changed_tests } =>
            fact("experiments_run").with("proven", proven).with("changedTests", changed_tests),
        Event::ChecksFailedBefore { command } => fact(CHECKS_FAILED_BEFORE).with("request", command),
        Event::WeakeningQuestioned { files } => fact("weakening_questioned").with("files", files.join(", ")),
        Event::SignalIgnored { cause } => fact("signal_ignored").with("cause", in_english(&cause)),
        Event::LoopInterrupted { cause } => fact("loop_interrupted").with("cause", in_english(&cause)),
        Event::Reviewed { gate, findings } =>
            fact("reviewed").with("gate", gate.number()).with("findings", findings),
        Event::PlanAccepted { path } => decision("plan_accepted").with("path", path),
        Event::RunStarted => decision("run_started"),
        Event::RunSpent { dollars } => fact(RUN_SPENT).with("dollars", dollars),
        Event::RunEnded { outcome } => fact("run_ended").with("cause", in_english(&outcome)),
        Event::AttemptFailed { task, attempt } =>
            fact("attempt_failed").with("task", in_english(&task)).with("attempt", attempt),
        Event::ReplanOpened => fact("replan_opened"),
        Event::LoopPaused { cause } => fact("loop_paused").with("cause", in_english(&cause)),
        Event::LoopHalted { cause } => fact("loop_halted").with("cause", in_english(&cause)),

        Event::Denied { rule, call } => fact("denied").with("rule", rule).with("request", call),
        Event::WouldBlock { rule, what } => fact("would_block").with("rule", rule).with("request", in_english(&what)),
        Event::ConfirmationAsked { rule, call } => fact("confirmation_asked").with("rule", rule).with("request", call),
        Event::ActionConfirmed { rule, call } => decision(ACTION_CONFIRMED).with("rule", rule).with("request", call),
        Event::GrantGiven { call } => decision("grant_given").with("request", call),
        Event::GrantUsed { call } => decision("grant_used").with("request", call),
        Event::WorkSaved { call, id } => decision("work_saved").with("request", call).with("restore", ours::restore_command(&id)),
        Event::AutoMergeArmed => decision("auto_merge_armed"),
        Event::AutoMergeDisarmed => decision("auto_merge_disarmed"),
        Event::HookFailed { call, cause } => fact("hook_failed").with("request", call).with("cause", in_english(&cause)),
        Event::GateBreach { call, files } => decision(GATE_BREACH).with("request", call).with("files", files),
        Event::ProtectedBranchBreach { call, onto } => decision(GATE_BREACH).with("request", call).with("onto", onto),
        Event::ScopeWarning { path } => fact("scope_warning").with("request", in_english(&path)),

        Event::InterviewDue { rule, prompt, confidence } =>
            fact("interview_due").with("rule", rule).with("request", prompt).with("confidence", confidence),
        Event::InterviewStarted { topic, method, profile } =>
            fact("interview_started").with("request", topic).with("method", method).with("profile", profile),
        Event::AnswerHeard => fact("answer_heard"),
        Event::InterviewRound { route, result } =>
            fact("interview_round").with("route", route).with("result", in_english(&result)),
        Event::InterviewPaused { cause } => fact("interview_paused").with("cause", in_english(&cause)),
        Event::InterviewResumed { topic } => fact("interview_resumed").with("request", topic),
        Event::InterviewSpecApproved { spec, residual_risk } =>
            decision("interview_spec_approved").with("spec", spec).with("residualRisk", residual_risk),
        Event::InterviewSpecRejected { reason } =>
            decision("interview_spec_rejected").with("request", in_english(&reason)),
        Event::InterviewClosed { topic, spec, residual_risk, assumptions, risks } =>
            decision("interview_closed").with("request", topic).with("spec", spec)
                .with("residualRisk", residual_risk).with("assumptions", assumptions).with("risks", risks),
        Event::LaneChosen { lane } => decision("lane_chosen").with("lane", lane),
        Event::InterviewAnsweredBySpec { request } => decision("interview_answered_by_spec").with("request", request),
        Event::InterviewLapsed { request } => decision("interview_lapsed").with("request", request),
        Event::InterviewCancelled { request } => decision("interview_cancelled").with("request", request),
        Event::AssumptionRecorded { assumption, bypassed_at } =>
            decision(ASSUMPTION_RECORDED).with("assumptions", [assumption]).with("bypassTimestamp", bypassed_at),

        Event::TriggerRaised { trigger, evidence } =>
            fact("trigger_raised").with("trigger", trigger).with("request", evidence),
        Event::AnswerGiven { question, answer } =>
            decision("answer_given").with("question", question).with("answer", answer),
        Event::Escalated { level, unknown } => fact("escalated").with("level", level).with("request", unknown),
        Event::ModeFellBack { cause } => fact("mode_fell_back").with("cause", in_english(&cause)),

        Event::TrustGiven { values } => decision("trust_given").with("request", values),
        Event::PreferenceSet { setting } => decision("preference_set").with("request", setting),
        Event::AutonomyClaimed => fact("autonomy_claimed"),
        Event::AutonomyExpired => fact("autonomy_expired"),
        Event::AutonomyEnded => decision("autonomy_ended"),
        Event::Uninstalled => decision("uninstalled"),

        Event::StateUpdated => fact("state_updated"),
        Event::StateMigrated { from } => fact("state_migrated").with("from", from),
        Event::WorktreeImported { folder, head } => {
            let mut record = fact("worktree_imported").with("request", folder);
            record.attach("head", head.into());
            record
        }
        Event::StateRestored { cause, kept_as } => fact("state_restored").with("cause", cause).with("keptAs", kept_as),
        Event::TornLineSetAside { kept_as } => fact("torn_line_set_aside").with("keptAs", kept_as),
        Event::LogAltered { known_seq } => Record::decision(LOG_ALTERED, Channel::Hook).with("knownSeq", known_seq),
    }
}

fn of_bypass(bypass: Bypass, voice: Voice) -> Record {
    let record = Record::decision(BYPASS, bypass.channel)
        .with("reason", bypass.reason)
        .with("request", bypass.request)
        .with("confidence", bypass.confidence)
        .with("warningShown", true)
        .with("warningText", voice.say(&bypass.warning));
    match bypass.detail {
        BypassDetail::None => record,
        BypassDetail::Task(work) => record.with_work(work),
        BypassDetail::Waived { gate, by } => record.with("gate", gate).with("waivedBy", by),
        BypassDetail::Forced { gate, missing } => record
            .with("gate", gate)
            .with("missing", in_english(&missing)),
        BypassDetail::Autonomy { expires_at } => record.with("expiresAt", expires_at),
        BypassDetail::Interview { request } => record.with("interviewFor", request),
    }
}
