//! Beginning, pausing, parking, resuming and ending a workflow.

use super::{ExecutionMode, Gate, Hold, HoldKind, Phase, Workflow, gates};
use crate::config::GateRule;
use crate::model::error::{Error, Result};
use crate::model::redact;
use crate::model::time::DAY;
use crate::policy::{bypass, source};
use crate::snapshot::Snapshot;
use crate::store::{Bypass, Reason, Record};

/// What `start` is told. Paths are as the state names them.
#[derive(Clone, Debug, Default)]
pub struct Plan {
    pub title: String,
    pub spec: String,
    pub review: String,
    pub tasks: String,
    pub mode: Option<ExecutionMode>,
    pub issue: Option<String>,
    pub quick: bool,
}

pub fn start(snap: &mut Snapshot, plan: Plan) -> Result<()> {
    if let Some(running) = snap.workflow().filter(|workflow| workflow.phase != Phase::Closure) {
        return Err(Error::new(
            t!("The workflow \"{}\" is still running.", "ワークフロー「{}」が実行中です。", running.title),
            t!(
                "Finish it, or have a person end it with {}.",
                "完了させるか、{} で終了してください。",
                snap.command("cancel")
            ),
        ));
    }
    if let Some(path) = [&plan.spec, &plan.review, &plan.tasks].into_iter().find(|path| !source::is_prose(path)) {
        let cause = t!(
            "{path} is source, so it cannot be one of the workflow's documents.",
            "{path} はソースのため、ワークフローの文書にはできません。"
        );
        return Err(Error::new(cause, t!("Name a Markdown file.", "Markdown ファイルを指定してください。")));
    }
    let title = redact::keep(&crate::model::text::one_line(&plan.title), 120);
    let mut workflow = Workflow {
        title: title.clone(),
        linear_issue: plan.issue.map(|issue| redact::keep(&issue, 80)),
        spec_path: Some(plan.spec),
        review_path: Some(plan.review),
        tasks_path: Some(plan.tasks),
        execution_mode: plan.mode.unwrap_or_default(),
        mode_is_explicit: plan.mode.is_some(),
        created_at: Some(snap.now.to_string()),
        owner: snap.actor.session.clone(),
        bound: true,
        ..Workflow::default()
    };
    workflow.execution_mode = workflow.mode(&snap.prefs);
    workflow.max_task_iterations = workflow.max_attempts(&snap.prefs);
    workflow.max_global_iterations = workflow.max_iterations(&snap.prefs);
    snap.state.ledger.workflow = Some(workflow);
    snap.log(snap.decision("workflow_started").with("request", &title));
    snap.tell(t!("Started \"{title}\".", "「{title}」を開始しました。"));
    for gate in [Gate::Spec, Gate::Review].into_iter().filter(|_| plan.quick) {
        if snap.prefs.gate(gate) == GateRule::Required {
            snap.tell(t!(
                "{gate} stays, since `{}` is true.",
                "`{}` が true のため、{gate}は免除されません。",
                gate.preference()
            ));
        } else {
            gates::waive(snap, gate, (Reason::GateWaived, "--quick"))?;
        }
    }
    Ok(())
}

/// Stops the loop and says why. `reason` has no full stop.
pub fn hold(snap: &mut Snapshot, kind: HoldKind, reason: &str) -> Result<()> {
    let reason = redact::keep(reason.trim_end_matches(['.', '。']), 400);
    let hold = Hold { kind, reason };
    snap.log(
        Record::new(if kind == HoldKind::Halted { "loop_halted" } else { "loop_paused" }).with("cause", &hold.reason),
    );
    snap.announce(describe_hold(snap, &hold));
    snap.workflow_mut()?.hold = Some(hold);
    Ok(())
}

pub fn describe_hold(snap: &Snapshot, Hold { kind, reason }: &Hold) -> String {
    let resume = snap.command("resume");
    match kind {
        HoldKind::Paused => t!(
            "The loop is paused: {reason}. Go on with {resume}.",
            "ループを一時停止しました: {reason}。{resume} で再開できます。"
        ),
        HoldKind::Untrusted => t!("The loop is paused: {reason}.", "ループを一時停止しました: {reason}。"),
        HoldKind::Halted => {
            t!(
                "The loop has halted: {reason}. {resume} grants a fresh budget.",
                "ループを停止しました: {reason}。{resume} で回数をリセットして再開できます。"
            )
        }
    }
}

pub fn pause_if_stale(snap: &mut Snapshot) -> Result<()> {
    if snap.workflow().is_some_and(|workflow| workflow.is_looping() && snap.now.since(workflow.last_updated_at) > DAY) {
        hold(snap, HoldKind::Paused, &t!("it was untouched for 24 hours", "24時間更新がありませんでした"))?;
    }
    Ok(())
}

pub fn park(snap: &mut Snapshot, reason: &str) -> Result<()> {
    snap.require_person("park")?;
    let (title, resume) = (snap.running()?.title.clone(), snap.command("resume"));
    snap.workflow_mut()?.parked = Some(redact::keep(reason, 200));
    let warning = t!(
        "\"{title}\" is parked: its gates are lifted until {resume}.",
        "「{title}」を保留しました。{resume} までゲートは解除されます。"
    );
    snap.bypass(Bypass::certain(Reason::WorkflowParked, reason, warning), |record| record);
    Ok(())
}

/// Brings a parked workflow back as it was; else lifts a pause or a halt. Either way it is the actor's from now on.
pub fn resume(snap: &mut Snapshot) -> Result<()> {
    snap.require_person("resume")?;
    let (session, now) = (snap.actor.session.clone(), snap.now);
    let workflow = snap.workflow_mut()?;
    if workflow.parked.take().is_some() {
        workflow.owner = session.or(workflow.owner.take());
    } else {
        if workflow.hold.take().is_some_and(|hold| hold.kind == HoldKind::Halted) {
            (workflow.task_iteration, workflow.global_iteration, workflow.replan_count) = (1, 0, 0);
        }
        workflow.owner = session;
    }
    workflow.last_updated_at = now;
    let title = workflow.title.clone();
    snap.state.ledger.sessions.values_mut().for_each(|session| session.confirmations.resolve());
    snap.log(snap.decision("workflow_resumed"));
    snap.tell(t!("Resumed \"{title}\".", "「{title}」を再開しました。"));
    Ok(())
}

/// Ends the workflow, and any interview that is due.
pub fn cancel(snap: &mut Snapshot) -> Result<()> {
    snap.require_person("cancel")?;
    let interviews = bypass::cancel(snap);
    match snap.state.ledger.workflow.take() {
        Some(workflow) => {
            snap.log(
                snap.decision("workflow_cancelled").with("request", &workflow.title).with("phase", workflow.phase),
            );
            snap.tell(t!(
                "Cancelled \"{}\". Its documents are kept.",
                "「{}」を中止しました。文書は残しています。",
                workflow.title
            ));
        }
        None if interviews == 0 => snap.tell(t!("There was nothing to cancel.", "中止するものはありません。")),
        None => {}
    }
    Ok(())
}

/// The merge has happened.
pub fn finish(snap: &mut Snapshot) {
    if let Some(workflow) = snap.state.ledger.workflow.take_if(|workflow| workflow.phase == Phase::Closure) {
        snap.log(Record::new("workflow_finished").with("request", &workflow.title));
        snap.tell(t!(
            "\"{}\" is merged, and its workflow has ended.",
            "「{}」がマージされ、ワークフローが終了しました。",
            workflow.title
        ));
    }
}
