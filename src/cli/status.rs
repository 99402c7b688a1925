//! `status`.

use anstyle::Style;
use clap::Args;
use serde_json::{Value, json};

use super::Console;
use super::styles::{BAD, FAINT, GOOD, NOTABLE, PLAIN, STRONG};
use crate::interview::{self, progress};
use crate::model::error::{Error, Result};
use crate::model::text::{name_of, padded};
use crate::policy::{autonomy, position};
use crate::project::Project;
use crate::snapshot::Snapshot;
use crate::store::Channel;
use crate::workflow::{Barrier, Gate, How, Phase, Workflow, binding, gates};

#[derive(Debug, Args)]
pub struct Status {
    /// For programs
    #[arg(long)]
    json: bool,
    /// Exit 1 while anything awaits a person
    #[arg(long)]
    check: bool,
}

impl Status {
    pub fn run(&self, project: &mut Project, console: &mut Console) -> Result<()> {
        // Repairs are made where they can be, and the position is shown even where they cannot.
        if project.has_state() && project.transact(|_| Ok(())).is_err() {
            project.messages.notices.push(t!(
                "The state cannot be written now; see `ccc-hook doctor`.",
                "現在、状態を書き込めません。`ccc-hook doctor` で確認してください。"
            ));
        }
        let snap = project.peek()?;
        let mut awaiting = position::awaiting(&snap);
        awaiting.extend(position::untrusted(&snap));
        if self.json {
            console.json(&as_json(&snap, &awaiting))?
        } else {
            show(&snap, console)?
        }
        if self.check && !awaiting.is_empty() { Err(Error::already_shown()) } else { Ok(()) }
    }
}

/// The gate's standing: a word for programs, words for people, and a style.
fn standing(snap: &Snapshot, workflow: &Workflow, gate: Gate) -> (&'static str, String, Style) {
    let how = workflow.passes.get(&gate).map(|pass| pass.how);
    match (workflow.has_passed(gate), how) {
        (true, Some(How::Approved)) => ("approved", t!("approved", "承認済み"), GOOD),
        (true, Some(How::Forced)) => ("forced", t!("forced, without its evidence", "強制通過（根拠は未確認）"), BAD),
        (true, Some(How::Waived)) => ("waived", t!("waived", "免除"), NOTABLE),
        (true, _) => ("adopted", t!("adopted as passed", "通過済みとして引き継ぎ"), NOTABLE),
        (false, Some(_)) => {
            ("reopened", t!("reopened: its content changed", "再承認待ち（内容が変更されました）"), BAD)
        }
        _ if workflow.parked.is_some() => ("ahead", t!("lifted while parked", "保留中は解除"), NOTABLE),
        _ if gates::waiver(snap, gate).is_some() => ("ahead", t!("to be waived", "免除予定"), FAINT),
        _ if position::barrier(snap) == Some(Barrier::Gate(gate)) => ("awaiting", t!("awaits you", "承認待ち"), STRONG),
        _ if workflow.due() == Some(Barrier::Gate(gate)) => ("due", t!("awaits its evidence", "根拠の作成待ち"), PLAIN),
        _ => ("ahead", t!("ahead", "未到達"), FAINT),
    }
}

fn as_json(snap: &Snapshot, awaiting: &[String]) -> Value {
    let workflow = snap.workflow();
    let gates = workflow.map(|w| {
        Gate::ALL.map(|gate| json!({"gate": gate, "status": standing(snap, w, gate).0, "path": w.document(gate)}))
    });
    json!({
        "running": workflow.is_some(),
        "title": workflow.map(|w| &w.title),
        "linearIssue": workflow.and_then(|w| w.linear_issue.as_ref()),
        "phase": workflow.map(|w| w.phase),
        "executionMode": workflow.map(|w| w.mode(&snap.prefs)),
        "taskIndex": workflow.map(|w| w.task_index),
        "totalTasks": workflow.map(|w| w.total_tasks),
        "gatesPassed": workflow.map(|w| &w.gates_passed),
        "awaitingGate": workflow.and_then(|w| w.awaiting_gate),
        "gates": gates,
        "checkpoint": workflow.is_some_and(|w| w.checkpoint.is_some()),
        "hold": workflow.and_then(|w| w.hold.as_ref()),
        "parked": workflow.is_some_and(|w| w.parked.is_some()),
        "interviewDue": interview::gate::due(snap).is_some(),
        "autonomy": autonomy::remaining(snap).is_some(),
        "awaitsPerson": awaiting,
        "next": position::next_for_person(snap),
    })
}

fn show(snap: &Snapshot, console: &mut Console) -> Result<()> {
    match snap.workflow() {
        Some(workflow) => show_workflow(snap, workflow, console)?,
        None => console.line(&t!("No workflow is running.", "実行中のワークフローはありません。"))?,
    }
    let next = position::next_for_person(snap);
    let inquiry = interview::current(snap).filter(|inquiry| inquiry.is_open());
    let asides = [
        inquiry.map(|inquiry| {
            t!("Interview \"{}\". {}", "インタビュー「{}」。{}", inquiry.topic, progress::standing(inquiry))
        }),
        autonomy::remaining(snap).map(|_| autonomy::describe(snap)),
        snap.prefs.observes().then(|| {
            t!(
                "`enforcement: observe` is set: nothing is blocked.",
                "`enforcement: observe` のため、何も制限しません。"
            )
        }),
        position::untrusted(snap),
        snap.workflow().and_then(|workflow| binding::changes(snap, workflow.next_gate()?)),
    ];
    let other_waits = position::awaiting(snap).into_iter().filter(|wait| *wait != next);
    for aside in asides.into_iter().flatten().chain(snap.prefs.problems.clone()).chain(other_waits) {
        console.line(&format!("\n{aside}"))?;
    }
    if let Some(step) = position::next_for_agent(snap).filter(|_| snap.actor.channel == Channel::Agent) {
        console.line(&format!("\nFor the agent: {step}"))?;
    }
    let label = console.paint(STRONG, &t!("Next:", "次の手順:"));
    write!(console.raw(), "\n{label} ")?;
    console.line(&next)
}

fn show_workflow(snap: &Snapshot, workflow: &Workflow, console: &mut Console) -> Result<()> {
    use Phase::{Closure, Decompose, Execution, Intake, Replan, Review, Spec, Verification};
    let phases = [Intake, Spec, Review, Decompose, Execution, Replan, Verification, Closure];
    let phases =
        phases.into_iter().filter(|phase| !matches!(phase, Intake | Replan) || *phase == workflow.phase).map(|phase| {
            let name = name_of(phase);
            if phase == workflow.phase {
                console.paint(STRONG, &format!("[{name}]"))
            } else {
                console.paint(FAINT, &name)
            }
        });
    let issue = workflow.linear_issue.as_ref().map(|issue| format!(" ({issue})")).unwrap_or_default();
    let mut lines = vec![
        console.paint(STRONG, &format!("{}{issue}", workflow.title)),
        phases.collect::<Vec<_>>().join(" > "),
        String::new(),
    ];
    let mut row =
        |label: String, value: String| lines.push(format!("  {}  {value}", padded(&label, 19)).trim_end().to_owned());
    for gate in Gate::ALL {
        let (_, words, style) = standing(snap, workflow, gate);
        let subject = workflow.document(gate).or(snap
            .evidence
            .tip
            .as_ref()
            .map(|tip| tip.branch.as_str())
            .filter(|_| gate == Gate::Merge));
        let subject = subject.filter(|_| workflow.passes.get(&gate).is_none_or(|pass| pass.how != How::Waived));
        let subject = subject.map(|subject| console.paint(FAINT, &format!("  ({subject})"))).unwrap_or_default();
        row(gate.to_string(), console.paint(style, &words) + &subject);
    }
    if workflow.total_tasks > 0 {
        let (done, total, mode) = (workflow.task_index, workflow.total_tasks, name_of(workflow.mode(&snap.prefs)));
        let (attempt, most) = (workflow.task_iteration, workflow.max_attempts(&snap.prefs));
        let current = if done < total {
            t!("; attempt {attempt} of {most} at the next", "、次のタスクは試行 {attempt}/{most}")
        } else {
            String::new()
        };
        row(
            t!("Tasks", "タスク"),
            t!("{done} of {total} done, in {mode} mode{current}", "{done}/{total} 完了（{mode} モード）{current}"),
        );
    }
    if let Some(reason) = &workflow.parked {
        row(t!("Parked", "保留中"), console.paint(NOTABLE, reason));
    }
    Ok(writeln!(console.raw(), "{}", lines.join("\n"))?)
}
