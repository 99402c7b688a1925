//! The person's part in closing an interview: approving its spec, and choosing the lane.

use super::closing::{check_lane, finish, lanes};
use super::gate::{self, Cause, Owed};
use super::{Inquiry, InterviewGate, Lane, Method, Outcome, Stage};
use super::{artifacts, closure_gate, engine, progress, save};
use crate::documents::markdown;
use crate::host::question::{Choice, Question};
use crate::model::error::{Error, Result};
use crate::model::text::{self, name_of};
use crate::snapshot::Snapshot;

/// The interview, if it awaits the person.
pub fn awaiting(snap: &Snapshot) -> Option<&Inquiry> {
    super::current(snap).filter(|inquiry| matches!(inquiry.stage, Stage::Review | Stage::Lane))
}

/// Consent is given to the spec on disk, so that must be the one that was checked.
fn check_unchanged(snap: &Snapshot, inquiry: &Inquiry) -> Result<()> {
    let on_disk = snap.evidence.interview_spec.as_deref().map(markdown::normalised);
    if !inquiry.is_under_review() || on_disk == Some(markdown::normalised(&artifacts::spec(inquiry))) {
        return Ok(());
    }
    let spec = inquiry.spec_path();
    Err(Error::new(
        t!("{spec} has changed since it was checked.", "{spec} は検査後に変更されています。"),
        t!(
            "Run `ccc-hook interview close --spec {spec}` again.",
            "`ccc-hook interview close --spec {spec}` をもう一度実行してください。"
        ),
    ))
}

pub fn question(snap: &Snapshot) -> Result<Option<Question>> {
    let Some(inquiry) = awaiting(snap) else { return Ok(None) };
    check_unchanged(snap, inquiry)?;
    let (topic, spec) = (&inquiry.topic, inquiry.spec_path());
    let mark = text::digest(format!("{} {} {}", inquiry.created_at, inquiry.revisions, artifacts::spec(inquiry)));
    let mut lines = vec![t!(
        "The spec for \"{topic}\" is {spec} [{}]",
        "「{topic}」の仕様は {spec} です [{}]",
        text::head(&mark, 12)
    )];
    if inquiry.stage == Stage::Lane {
        lines.push(t!("Which approach?", "どの方法で進めますか？"));
        let mut options: Vec<_> = lanes(inquiry).into_iter().map(|lane| lane_choice(inquiry, lane)).collect();
        options.extend(inquiry.is_open().then(Choice::not_now));
        return Ok(Some(Question::new(t!("Next step", "次の手順"), lines.join("\n"), options)));
    }
    let listed =
        |label: String, items: &[String]| (!items.is_empty()).then(|| format!("{label}\n{}", text::bullets(items)));
    lines.extend(
        gate::due(snap).filter(|owed| owed.is_high_risk()).map(|owed| t!("Note that {}.", "注意: {}。", owed.why())),
    );
    lines.extend(
        inquiry.draft.as_deref().and_then(closure_gate::goal).map(|goal| t!("The goal: {goal}", "目標: {goal}")),
    );
    lines.extend(listed(t!("You decided:", "決定事項:"), &inquiry.notes.decisions));
    lines.extend(listed(t!("The agent would assume:", "エージェントが置く仮定:"), &inquiry.assumptions));
    if inquiry.residual {
        lines.extend(listed(t!("Residual risk:", "残るリスク:"), &progress::missing(inquiry)));
    }
    lines.push(t!("Do you approve?", "承認しますか？"));
    let approve = Choice::approve(t!("The questions end here", "質問はここで終わります"));
    Ok(Some(Question::new(
        t!("Spec review", "仕様の確認"),
        lines.join("\n"),
        vec![approve, Choice::request_changes(), Choice::not_now()],
    )))
}

fn lane_choice(inquiry: &Inquiry, lane: Lane) -> Choice {
    let description = match lane {
        Lane::Ralplan => t!("Plan first, through all three gates", "計画から始め、3つのゲートをすべて通ります"),
        Lane::Ralph => {
            t!("Straight to the tasks; Gates 1 and 2 are waived", "すぐにタスクを実行します（ゲート1と2は免除）")
        }
        Lane::Team => {
            t!("All three gates, with parallel subagents", "3つのゲートを通り、サブエージェントが並行して作業します")
        }
        Lane::Ultrawork => {
            t!("Plan, build and validate, through all three gates", "計画、実装、検証を3つのゲートを通して行います")
        }
        Lane::RefineFurther => t!("Answer more questions first", "先にさらに質問に答えます"),
    };
    let name = name_of(lane).replace('-', " ");
    let choice = Choice::new(if inquiry.is_open() { format!("Approve {name}") } else { name }, description);
    if inquiry.handoff == Some(lane) { choice.recommended() } else { choice }
}

/// Acts on the person's answer to the question that [`question`] gives.
pub fn answered(snap: &mut Snapshot, question: &Question, answer: &str) -> Result<()> {
    let inquiry = super::require(snap)?;
    let lane = question.index_of(answer).and_then(|index| lanes(inquiry).get(index).copied());
    match (inquiry.stage, question.index_of(answer)) {
        (Stage::Review, Some(0)) => approve(snap, None),
        (Stage::Review, Some(1)) => {
            reject(snap, &t!("Changes are wanted; ask which.", "変更が必要です。内容を尋ねてください。"))
        }
        (Stage::Lane, _) if lane.is_some() => approve(snap, lane),
        (_, Some(_)) => engine::pause(snap, &t!("the spec awaits your approval", "仕様が承認待ちです")),
        (_, None) => {
            engine::hear(snap, &question.question, answer, true);
            Ok(())
        }
    }
}

/// Gives the one approval that is next: of the spec, or else of the lane. One call never gives both.
pub fn approve(snap: &mut Snapshot, lane: Option<Lane>) -> Result<()> {
    snap.require_person("approve interview")?;
    let Some(mut inquiry) = awaiting(snap).cloned() else {
        let cause = t!("No interview awaits your approval.", "承認待ちのインタビューはありません。");
        return Err(Error::new(
            cause,
            t!("To go without one, use {}.", "省略するには {} を使ってください。", snap.command("skip")),
        ));
    };
    check_unchanged(snap, &inquiry)?;
    let (was_open, reviewing) = (inquiry.is_open(), inquiry.stage == Stage::Review);
    let lane = lane.or(inquiry.handoff).unwrap_or_default();
    check_lane(&inquiry, lane)?;
    (inquiry.handoff, inquiry.paused) = (Some(lane), None);
    match (reviewing, inquiry.method, lane) {
        (true, Method::Socratic, _) if inquiry.from_ultrawork => {
            (inquiry.stage, inquiry.handoff, inquiry.outcome) =
                (Stage::Done, Some(Lane::Ultrawork), Some(Outcome::ReturnUltrawork));
        }
        (true, ..) => inquiry.stage = Stage::Lane,
        (false, _, Lane::RefineFurther) => {
            return reject(snap, &t!("Refine it further.", "さらに詳しく確認してください。"));
        }
        (false, method, _) => {
            let outcome = match lane {
                Lane::Ralph => Outcome::HandoffRalph,
                Lane::Ultrawork => Outcome::HandoffUltrawork,
                _ => Outcome::HandoffRalplan,
            };
            (inquiry.stage, inquiry.outcome) = (Stage::Done, (method == Method::Socratic).then_some(outcome));
        }
    }
    if reviewing {
        snap.log(
            snap.decision("interview_spec_approved")
                .with("spec", inquiry.spec_path())
                .with("residualRisk", inquiry.residual),
        );
        snap.tell(t!("The interview's spec is approved.", "インタビューの仕様を承認しました。"));
    } else {
        snap.log(snap.decision("lane_chosen").with("lane", lane));
        snap.tell(t!("The lane is {}.", "{} で進めます。", name_of(lane)));
    }
    if was_open && !inquiry.is_open() {
        finish(snap, inquiry)
    } else {
        save(snap, inquiry)
    }
    Ok(())
}

/// Sends the interview back to its questions, with room for more of them.
pub fn reject(snap: &mut Snapshot, reason: &str) -> Result<()> {
    snap.require_person("reject interview")?;
    let Some(mut inquiry) = awaiting(snap).cloned() else {
        return Err(Error::new(t!("No interview awaits your approval.", "承認待ちのインタビューはありません。"), ""));
    };
    if !inquiry.is_open() {
        let owed = Owed { cause: Cause::Started, request: text::clip(&inquiry.topic, 200) };
        snap.session_mut().interview = Some(InterviewGate::owing(owed));
        snap.state.ledger.validated.retain(|done| done.spec != inquiry.spec_path());
    }
    inquiry.extra_rounds += (inquiry.rounds_asked() + 2).saturating_sub(inquiry.max_rounds());
    (inquiry.stage, inquiry.residual, inquiry.revisions) = (Stage::Asking, false, inquiry.revisions + 1);
    inquiry.assumptions.clear();
    snap.log(snap.decision("interview_spec_rejected").with("request", reason));
    snap.tell(t!("The interview goes on: {reason}", "インタビューを続けます: {reason}"));
    let stop_redrafting = if inquiry.revisions > 2 { " Do not just redraft: ask one pointed question." } else { "" };
    snap.brief(format!("The person is not done: {reason} Settle that before the step below.{stop_redrafting}"));
    save(snap, inquiry);
    Ok(())
}
