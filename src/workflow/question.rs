//! The question that puts a gate to the person, and what a click on it does.
//!
//! The question is a function of what would be approved. An answer counts only if its question is the one
//! that we would issue now, so neither a reworded question nor an older one passes anything.

use super::{Barrier, Gate, approval, binding, decide, gates};
use crate::documents::review::{self, Decision};
use crate::host::question::{Choice, Question};
use crate::model::error::Result;
use crate::model::text;
use crate::policy::source;
use crate::snapshot::Snapshot;

/// The barrier that awaits a person, with nothing more owed by the agent.
fn ready(snap: &Snapshot) -> Option<Barrier> {
    snap.in_force()?.due().filter(|barrier| gates::owed(snap, *barrier).is_none())
}

/// What a person should know before approving the gate.
pub fn details(snap: &Snapshot, gate: Gate) -> Vec<String> {
    let particular = match gate {
        Gate::Spec => None,
        Gate::Review => Some(text::bullets(notable_rows(snap))).filter(|rows| !rows.is_empty()),
        Gate::Merge => {
            let source = snap.evidence.uncommitted.iter().filter(|path| source::is_source(snap, path));
            let files = text::clip(&source.map(String::as_str).collect::<Vec<_>>().join(", "), 200);
            (!files.is_empty()).then(|| {
                t!(
                    "Not committed, so checked but not part of the approval: {files}",
                    "未コミットの変更（検査の対象ですが、承認の対象外です）: {files}"
                )
            })
        }
    };
    binding::changes(snap, gate).into_iter().chain(particular).collect()
}

/// Every needed row but those that the person agreed to as they stand, and every row of theirs that has gone.
fn notable_rows(snap: &Snapshot) -> Vec<String> {
    let Some(decided) = snap.workflow().map(|workflow| &workflow.decided) else { return Vec::new() };
    let rows = gates::needed_rows(snap);
    let notable = rows.iter().filter_map(|row| {
        let decision = row.decision()?;
        let by_person = decided.get(&row.id) == Some(&row.fingerprint());
        let response =
            Some(text::clip(row.response(), 100)).filter(|text| !text.is_empty()).map(|text| format!(", {text}"));
        let origin = if by_person {
            String::new()
        } else {
            t!(" [not entered with `decide`]", "［`decide` 以外で記入］")
        };
        (decision != Decision::Agreed || !by_person)
            .then(|| format!("{}: {}{}{origin}", row.label(), decision.word(), response.unwrap_or_default()))
    });
    let gone = decided.keys().filter(|id| rows.iter().all(|row| row.id != **id));
    notable
        .chain(gone.map(|id| {
            t!(
                "{id}: removed or played down since you decided it",
                "{id}: 判断のあとで削除されたか、重要度が下げられました"
            )
        }))
        .collect()
}

/// What is being approved, in a sentence.
pub fn subject(snap: &Snapshot, barrier: Barrier) -> Option<String> {
    let workflow = snap.workflow()?;
    let Barrier::Gate(gate) = barrier else {
        return Some(t!(
            "The agent has finished {}.",
            "エージェントが{}を終えました。",
            workflow.describe_task(workflow.checkpoint?)
        ));
    };
    let path = workflow.document(gate);
    Some(match gate {
        Gate::Spec => t!("The spec is {}.", "仕様は {} です。", path.filter(|_| snap.evidence.spec.is_some())?),
        Gate::Review => {
            let (all, needed) = (review::rows(snap.evidence.review.as_deref()?)?.len(), gates::needed_rows(snap).len());
            t!(
                "The review is {}; findings: {all}, of which {needed} need a decision.",
                "レビューは {}、指摘 {all} 件のうち判断が必要なものは {needed} 件です。",
                path?
            )
        }
        Gate::Merge => {
            let tip = snap.evidence.tip.as_ref()?;
            t!("The branch is {} at {}.", "ブランチは {}（{}）です。", tip.branch, text::head(&tip.commit, 12))
        }
    })
}

pub fn current(snap: &Snapshot) -> Option<Question> {
    let barrier = ready(snap)?;
    let undecided = gates::undecided(snap, barrier);
    let (title, fingerprint) = (&snap.workflow()?.title, binding::fingerprint(snap, barrier));
    let mut lines = vec![t!("{barrier} of \"{title}\" [{fingerprint}]", "「{title}」の{barrier} [{fingerprint}]")];
    lines.extend(subject(snap, barrier));
    let (header, effect) = match barrier {
        Barrier::Gate(gate) => {
            lines.extend(details(snap, gate));
            let effect = match gate {
                Gate::Spec => t!("The agent goes on to review the spec", "エージェントは仕様のレビューに進みます"),
                Gate::Review => t!("The agent may change source", "エージェントがソースを変更できるようになります"),
                Gate::Merge => {
                    t!("The agent may merge this commit", "エージェントがこのコミットをマージできるようになります")
                }
            };
            (t!("Gate {}", "ゲート{}", u8::from(gate)), effect)
        }
        Barrier::Checkpoint => {
            (t!("Checkpoint", "チェックポイント"), t!("The agent goes on", "エージェントは先に進みます"))
        }
    };
    let first = if undecided.is_empty() {
        lines.push(t!("Do you approve?", "承認しますか？"));
        Choice::approve(effect)
    } else {
        lines.push(text::bullets(undecided));
        lines.push(t!(
            "Or type your own, such as \"override C1: why, agree the rest\". What do you decide?",
            "「override C1: 理由, agree rest」のように入力もできます。どう判断しますか？"
        ));
        Choice::new(
            t!("Agree with these", "すべて同意する"),
            t!("Marks them agreed; approval comes next", "agreed と記入し、次に承認を確認します"),
        )
    };
    Some(Question::new(header, lines.join("\n"), vec![first, Choice::request_changes(), Choice::not_now()]))
}

/// Acts on the person's answer to the question that [`current`] gives.
pub fn answered(snap: &mut Snapshot, question: &Question, answer: &str) -> Result<()> {
    let Some(barrier) = ready(snap) else { return Ok(()) };
    snap.workflow_mut()?.asked = Some(binding::fingerprint(snap, barrier));
    let deciding = !gates::undecided(snap, barrier).is_empty();
    match question.index_of(answer) {
        Some(0) if deciding => decide::decide(snap, "agree rest"),
        Some(0) => approval::approve(snap, Some(barrier), None),
        Some(1) => approval::reject(
            snap,
            Some(barrier),
            &t!("Changes are wanted; ask which.", "変更が必要です。内容を尋ねてください。"),
        ),
        None if deciding && answer.split(' ').next().and_then(Decision::parse).is_some() => {
            decide::decide(snap, answer)
        }
        _ => Ok(()),
    }
}
