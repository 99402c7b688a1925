//! Where things stand across the workflow and the interview, and what comes next for whom.

use crate::interview::{self, Stage, consent, interaction, progress};
use crate::snapshot::Snapshot;
use crate::workflow::{Barrier, Phase, gates, guidance, lifecycle};

/// The barrier that awaits the person and that nothing will waive.
pub fn barrier(snap: &Snapshot) -> Option<Barrier> {
    gates::unwaived(snap).filter(|barrier| gates::owed(snap, *barrier).is_none())
}

/// What the work waits for a person to do, each with what to type.
pub fn awaiting(snap: &Snapshot) -> Vec<String> {
    let approval = consent::awaiting(snap).filter(|inquiry| inquiry.is_open()).map(|inquiry| {
        let (spec, approve) = (inquiry.spec_path(), snap.command("approve interview"));
        match inquiry.stage {
            Stage::Lane => t!(
                "The interview awaits your choice of lane: {approve} takes the recommended one.",
                "インタビューの進め方が未選択です。{approve} で推奨の方法を選べます。"
            ),
            _ => t!(
                "The interview awaits you. Check {spec}, then {approve}.",
                "インタビューが承認待ちです。{spec} を確認し、{approve} を入力してください。"
            ),
        }
    });
    let hold = snap.in_force().and_then(|workflow| workflow.hold.as_ref());
    let waits = [
        approval.or_else(|| interview::gate::notice(snap)),
        interaction::blocker(snap),
        hold.map(|hold| lifecycle::describe_hold(snap, hold)),
        barrier(snap).map(|barrier| guidance::for_person(snap, barrier)),
    ];
    waits.into_iter().flatten().collect()
}

pub fn untrusted(snap: &Snapshot) -> Option<String> {
    let keys: Vec<_> = snap.prefs.untrusted.keys().copied().collect();
    (!keys.is_empty()).then(|| {
        let (keys, trust) = (keys.join(", "), snap.command("trust"));
        t!(
            "These preferences loosen or run something, and have no effect until you run {trust}: {keys}.",
            "次の設定は制限の緩和やコマンドの実行を含むため、{trust} を実行するまで無効です: {keys}。"
        )
    })
}

/// What the person types or does next.
pub fn next_for_person(snap: &Snapshot) -> String {
    if let Some(wait) = awaiting(snap).into_iter().next() {
        return wait;
    }
    let start = snap.command("start TITLE");
    let Some(workflow) = snap.workflow() else {
        return t!("Begin a workflow with {start}.", "{start} でワークフローを開始できます。");
    };
    match (gates::unwaived(snap), workflow.phase) {
        _ if workflow.parked.is_some() => t!("Bring it back with {}.", "{} で再開できます。", snap.command("resume")),
        (Some(barrier), _) => guidance::for_person(snap, barrier),
        (None, Phase::Intake | Phase::Spec | Phase::Review) if workflow.adopted => {
            t!(
                "When the {} is ready, pass its gate with {}.",
                "{} の準備ができたら、{} でゲートを通過させてください。",
                crate::model::text::name_of(workflow.phase),
                snap.command("approve")
            )
        }
        (None, Phase::Verification | Phase::Closure) => t!(
            "Merge, or begin the next workflow with {start}.",
            "マージするか、{start} で次のワークフローを開始してください。"
        ),
        (None, Phase::Execution) if workflow.total_tasks > 0 => {
            t!(
                "The agent has {}. If it is idle, tell it \"continue\".",
                "エージェントは{}を担当しています。止まっていれば「続けて」と伝えてください。",
                workflow.describe_task(workflow.task_index)
            )
        }
        (None, _) => t!(
            "The agent lists the tasks with `ccc-hook tasks PATH`. If it is idle, tell it \"continue\".",
            "エージェントが `ccc-hook tasks パス` でタスクを登録します。止まっていれば「続けて」と伝えてください。"
        ),
    }
}

pub fn next_for_agent(snap: &Snapshot) -> Option<String> {
    let is_free = snap.workflow().is_none_or(|workflow| workflow.phase == Phase::Closure);
    match interview::current(snap) {
        Some(inquiry) if inquiry.is_open() => Some(progress::next_step(inquiry)),
        _ if interview::gate::due(snap).is_some() => Some(interview::gate::instructions(snap)),
        Some(inquiry) if is_free && inquiry.has_spec_to_hand_on() => Some(progress::next_step(inquiry)),
        _ => guidance::for_agent(snap),
    }
}
