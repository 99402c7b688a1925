//! A person's yes or no to a gate or a checkpoint.

use super::{Barrier, Gate, How, Phase, Rejection, binding, gates, question};
use crate::model::error::{Error, Result};
use crate::model::redact;
use crate::model::text;
use crate::policy::bypass;
use crate::snapshot::Snapshot;
use crate::store::{Bypass, Channel, Reason};

/// The barrier that a person may answer now: the one that holds the work, else the next gate.
fn answerable(snap: &Snapshot, wanted: Option<Barrier>) -> Result<Barrier> {
    let workflow = snap.running()?;
    let open = workflow.due().or(workflow.next_gate().map(Barrier::Gate));
    let status = t!("See `ccc-hook status`.", "`ccc-hook status` で確認してください。");
    match (wanted, open) {
        (Some(Barrier::Gate(gate)), _) if workflow.has_passed(gate) => {
            Err(Error::new(t!("{gate} is already passed.", "{gate}はすでに通過済みです。"), status))
        }
        (Some(wanted), Some(open)) if wanted != open => Err(Error::new(
            t!("{wanted} is not due. {open} is next.", "{wanted}の番ではありません。次は{open}です。"),
            status,
        )),
        (_, open) => {
            open.ok_or_else(|| Error::new(t!("Every gate is passed.", "すべてのゲートを通過済みです。"), status))
        }
    }
}

/// Passes the barrier if its evidence holds or, given a reason to force it, even if not.
pub fn approve(snap: &mut Snapshot, wanted: Option<Barrier>, force: Option<&str>) -> Result<()> {
    snap.require_person("approve")?;
    match wanted {
        Some(Barrier::Gate(Gate::Review)) => gates::waive_through(snap, Gate::Spec)?,
        Some(Barrier::Gate(Gate::Merge)) => {
            gates::waive_through(snap, Gate::Review)?;
            move_to_side_branch(snap)?;
        }
        _ => {}
    }
    let barrier = answerable(snap, wanted)?;
    let Barrier::Gate(gate) = barrier else { return approve_checkpoint(snap) };
    let mut missing = gates::undecided(snap, barrier);
    let next_step = if missing.is_empty() {
        t!("Have the agent mend that", "エージェントに対応させるか")
    } else {
        t!("Decide them with {}", "{} で判断を記入するか", snap.command("decide \"agree all\""))
    };
    missing.extend(gates::owed(snap, barrier));
    if gate == Gate::Merge && missing.is_empty() && force.is_none() {
        missing.extend(gates::failed_checks(snap)?);
    }
    if !missing.is_empty() && force.is_none() {
        let force = snap.command(&format!("approve {} --force --reason TEXT", barrier.argument()));
        return Err(Error::new(
            t!("{gate} cannot pass yet:\n{}", "{gate}はまだ通過できません:\n{}", text::bullets(&missing)),
            t!("{next_step}, or pass it anyway with {force}.", "{next_step}、{force} で強制的に通過させてください。"),
        ));
    }
    let mut details = question::details(snap, gate);
    let mut record = snap.decision("gate_approved").with("gate", gate);
    record.attach("content", binding::version(&snap.evidence, gate).into());
    if let Some(text) = binding::text_to_keep(&snap.evidence, gate) {
        record.attach("approvedText", text.into());
    }
    gates::pass(snap, gate, if force.is_some() { How::Forced } else { How::Approved })?;
    if let Some(reason) = force {
        let warning = t!(
            "{gate} was passed by force, without checking its evidence.",
            "{gate}を、根拠を確認せず強制的に通過させました。"
        );
        let bypass = Bypass::certain(Reason::ForcedApproval, reason, warning);
        snap.bypass(bypass, |record| record.with("gate", gate).with("missing", missing.join(" ")));
    } else {
        let which = question::subject(snap, barrier).filter(|_| gate == Gate::Merge).unwrap_or_default();
        snap.tell(t!("{gate} is approved. {which}", "{gate}を承認しました。{which}").trim_end().to_owned());
    }
    snap.out.messages.notices.append(&mut details);
    snap.log(record);
    if gate == Gate::Spec {
        bypass::answered_by_spec(snap);
    }
    Ok(())
}

/// Approving Gate 3 again, on another branch, moves the approval there.
fn move_to_side_branch(snap: &mut Snapshot) -> Result<()> {
    let side = snap.evidence.side_branch.clone().filter(|side| Some(side) != snap.evidence.tip.as_ref());
    let workflow = snap.workflow_mut()?;
    if side.is_some() && workflow.passes.get(&Gate::Merge).is_some_and(|pass| pass.version.is_some()) {
        workflow.gates_passed.remove(&Gate::Merge);
        workflow.settle();
        snap.evidence.tip = side;
    }
    Ok(())
}

fn approve_checkpoint(snap: &mut Snapshot) -> Result<()> {
    let workflow = snap.workflow_mut()?;
    let task = workflow.checkpoint.take().map(|index| workflow.describe_task(index)).unwrap_or_default();
    (workflow.asked, workflow.rejection) = (None, None);
    workflow.settle();
    snap.log(snap.decision("checkpoint_approved").with("task", &task));
    snap.tell(t!("The checkpoint after {task} is approved.", "{task}のチェックポイントを承認しました。"));
    Ok(())
}

/// Sends the agent back. A rejected checkpoint's task is to be done again.
pub fn reject(snap: &mut Snapshot, wanted: Option<Barrier>, reason: &str) -> Result<()> {
    snap.require_person("reject")?;
    let barrier = answerable(snap, wanted)?;
    if snap.running()?.due().is_none() {
        return Err(Error::new(
            t!("No gate awaits an answer.", "回答待ちのゲートはありません。"),
            t!(
                "To steer a running task, just tell the agent.",
                "実行中のタスクについては、エージェントに直接伝えてください。"
            ),
        ));
    }
    let reason = redact::keep(reason, 1000);
    snap.workflow_mut()?.rejections += 1;
    let version = binding::fingerprint(snap, barrier);
    let heard_at = (snap.actor.channel != Channel::Terminal).then(|| version.clone());
    let workflow = snap.workflow_mut()?;
    (workflow.rejection, workflow.asked) = (Some(Rejection { reason: reason.clone(), heard_at }), Some(version));
    if let Some(task) = workflow.checkpoint.take_if(|_| barrier == Barrier::Checkpoint) {
        (workflow.task_index, workflow.task_iteration, workflow.phase) = (task, 1, Phase::Execution);
    }
    let gate = if let Barrier::Gate(gate) = barrier { Some(gate) } else { None };
    let event = if gate.is_some() { "gate_rejected" } else { "checkpoint_rejected" };
    snap.log(snap.decision(event).with("gate", gate).with("request", &reason));
    snap.tell(t!(
        "{barrier} is rejected, and the agent is sent back: {reason}",
        "{barrier}を却下し、エージェントに差し戻しました: {reason}"
    ));
    Ok(())
}
