//! What each gate needs, and the ways past one that need no approval.

use super::{Barrier, Checks, Gate, How, Pass, Phase, binding};
use crate::config::GateRule;
use crate::documents::markdown;
use crate::documents::review::{self, Row};
use crate::model::error::{Error, Kind, Result};
use crate::policy::autonomy;
use crate::snapshot::Snapshot;
use crate::store::{Bypass, Reason};

/// The outcome of `verify.commands`. The error has the rule run again once they have.
pub fn checks(snap: &Snapshot) -> Result<Checks> {
    if snap.prefs.verify_commands().is_empty() {
        return Ok(Checks::Passed);
    }
    snap.evidence.checks.clone().ok_or_else(|| Error {
        kind: Kind::AwaitsChecks,
        cause: t!(
            "The work kept changing while `verify.commands` ran.",
            "`verify.commands` の実行中に作業内容が変わり続けました。"
        ),
        hint: t!("Try again.", "やり直してください。"),
    })
}

/// What the agent still owes for the gate, short of running anything.
pub fn owed(snap: &Snapshot, barrier: Barrier) -> Option<String> {
    let (workflow, evidence) = (snap.workflow()?, &snap.evidence);
    let Barrier::Gate(gate) = barrier else { return None };
    let path = workflow.document(gate).unwrap_or_default();
    let absent = || match evidence.faults.first() {
        Some(fault) => fault.clone(),
        None => t!("{path} does not exist.", "{path} がありません。"),
    };
    match gate {
        Gate::Spec | Gate::Review if workflow.adopted => None,
        Gate::Spec => match &evidence.spec {
            None => Some(absent()),
            Some(spec) => markdown::acceptance_criteria(spec).is_empty().then(|| {
                t!(
                    "{path} has nothing under an \"Acceptance criteria\" heading.",
                    "{path} に「受け入れ基準」の見出しと項目がありません。"
                )
            }),
        },
        Gate::Review => match &evidence.review {
            None => Some(absent()),
            Some(text) => review::rows(text).is_none().then(|| {
                t!(
                    "{path} has no table with Severity and Decision columns.",
                    "{path} に Severity 列と Decision 列のある表がありません。"
                )
            }),
        },
        Gate::Merge if workflow.phase < Phase::Verification && workflow.awaiting_gate != Some(gate) => {
            let (done, total) = (workflow.task_index, workflow.total_tasks);
            Some(t!("The tasks are not done: {done} of {total}.", "タスクが完了していません: {done}/{total}。"))
        }
        Gate::Merge => snap.prefs.verify_is_untrusted().then(|| untrusted_checks(snap) + &t!(".", "。")),
    }
}

pub fn untrusted_checks(snap: &Snapshot) -> String {
    t!(
        "`verify.commands` cannot run until the preferences are valid and a person has run {}",
        "設定が有効で、ユーザーが {} を実行するまで `verify.commands` は実行できません",
        snap.command("trust")
    )
}

/// Why Gate 3's checks do not hold, having run them.
pub fn failed_checks(snap: &Snapshot) -> Result<Option<String>> {
    Ok(match checks(snap)? {
        Checks::Passed => None,
        Checks::Failed { command, output } => {
            Some(t!("`{command}` fails:\n{output}", "`{command}` が失敗しました:\n{output}"))
        }
    })
}

/// The review's rows that the gate needs a decision on.
pub fn needed_rows(snap: &Snapshot) -> Vec<Row> {
    let require_consider = snap.prefs.get("review.gate2_require_consider");
    let rows = snap.evidence.review.as_deref().and_then(review::rows).unwrap_or_default();
    rows.into_iter().filter(|row| row.is_needed(require_consider)).collect()
}

/// What the person still has to decide before the gate can pass, a line a row.
pub fn undecided(snap: &Snapshot, barrier: Barrier) -> Vec<String> {
    let rows = if barrier == Barrier::Gate(Gate::Review) { needed_rows(snap) } else { Vec::new() };
    rows.iter().filter_map(|row| Some(format!("{}: {}", row.label(), row.lack()?))).collect()
}

pub fn pass(snap: &mut Snapshot, gate: Gate, how: How) -> Result<()> {
    let version = binding::version(&snap.evidence, gate).filter(|_| how != How::Waived);
    let (pass, branch) =
        (Pass { how, at: snap.now, version }, snap.evidence.tip.as_ref().map(|tip| tip.branch.clone()));
    let workflow = snap.workflow_mut()?;
    workflow.gates_passed.insert(gate);
    workflow.passes.insert(gate, pass);
    (workflow.asked, workflow.rejection) = (None, None);
    if gate == Gate::Merge {
        workflow.branch = branch;
    }
    workflow.settle();
    Ok(())
}

/// Why the gate needs no approval, and what says so.
pub fn waiver(snap: &Snapshot, gate: Gate) -> Option<(Reason, &'static str)> {
    match snap.prefs.gate(gate) {
        GateRule::Required => None,
        GateRule::Waived(key) => Some((Reason::GateWaived, key)),
        GateRule::Usual => autonomy::is_on(snap).then_some((Reason::Autonomy, "autonomy")),
    }
}

/// What holds the work now, looking past the gates that will be waived when they are in the way.
pub fn unwaived(snap: &Snapshot) -> Option<Barrier> {
    snap.in_force()?.due_among(|gate| waiver(snap, gate).is_none())
}

pub fn waive(snap: &mut Snapshot, gate: Gate, (reason, by): (Reason, &str)) -> Result<()> {
    pass(snap, gate, How::Waived)?;
    let title = snap.running()?.title.clone();
    let warning = t!("{gate} was waived by {by}.", "{gate}は {by} により免除されました。");
    snap.bypass(Bypass::certain(reason, title, warning), |record| record.with("gate", gate).with("waivedBy", by));
    Ok(())
}

/// Passes each waived gate that is next in the way, up to and including `last`.
pub fn waive_through(snap: &mut Snapshot, last: Gate) -> Result<()> {
    let next = |snap: &Snapshot| {
        let workflow = snap.in_force()?;
        let gate = workflow.next_gate().filter(|gate| *gate <= last)?;
        Some((gate, waiver(snap, gate).filter(|_| gate != Gate::Merge || workflow.checkpoint.is_none())?))
    };
    while let Some((gate, waiver)) = next(snap) {
        waive(snap, gate, waiver)?;
    }
    Ok(())
}

/// What holds the work now, once the waived gates in front of it are passed.
pub fn holding(snap: &mut Snapshot) -> Result<Option<Barrier>> {
    loop {
        let due = snap.in_force().and_then(|workflow| workflow.due());
        let Some(Barrier::Gate(gate)) = due else { return Ok(due) };
        let Some(waiver) = waiver(snap, gate) else { return Ok(due) };
        waive(snap, gate, waiver)?;
    }
}
