//! Closing an interview: its conditions, the consent that some closings need, and the choice of lane.

use super::gate::{self, Cause, Owed};
use super::inquiry::note;
use super::{Inquiry, InterviewGate, Lane, Method, Outcome, Stage, Validated};
use super::{artifacts, closure_gate, engine, progress, save, socratic};
use crate::error::{Error, Result};
use crate::host::question::{Choice, Question};
use crate::request;
use crate::snapshot::Snapshot;
use crate::store::redact;
use crate::text::{self, name_of};
use crate::workflow::markdown;

const MAX_VALIDATED: usize = 8;
pub const MAX_DRAFT: usize = 64 * 1024;

/// What `interview close` is told.
#[derive(Clone, Debug, Default)]
pub struct Closing {
    pub draft: Option<String>,
    pub handoff: Option<Lane>,
    /// Any make it a fast close.
    pub assumptions: Vec<String>,
}

/// Returns whether the interview is closed; if not, it now awaits the person.
pub fn close(snap: &mut Snapshot, closing: &Closing) -> Result<bool> {
    let mut inquiry = super::require(snap)?.clone();
    if !inquiry.is_open() {
        snap.tell(t!("The interview is closed.", "インタビューは終了しています。"));
        return Ok(true);
    }
    let before = artifacts::spec(&inquiry);
    inquiry.draft =
        closing.draft.as_deref().map(|draft| redact::redact(&artifacts::own_part(draft, &before))).or(inquiry.draft);
    inquiry.handoff = closing.handoff.or(inquiry.handoff).or(Some(Lane::Ralplan));
    note(&mut inquiry.assumptions, &closing.assumptions);
    let by_person = snap.actor.channel.carries_consent();
    let missing = progress::missing(&inquiry);
    let fast = !inquiry.assumptions.is_empty() || inquiry.is_at_cap() || by_person;
    let blocking = socratic::blocking(&inquiry).filter(|_| inquiry.method == Method::Socratic && !inquiry.is_at_cap());
    if blocking.is_some() || !(fast || missing.is_empty()) {
        let cause = format!("The interview cannot close yet:\n{}", text::bullets(&missing));
        return Err(Error::new(cause, progress::next_step(&inquiry)));
    }
    inquiry.residual = !missing.is_empty();
    if inquiry.method == Method::Socratic {
        inquiry.light = closure_gate::check(&inquiry)?;
        check_lane(&inquiry, inquiry.handoff.unwrap_or_default())?;
    }
    let needs_consent = inquiry.residual || gate::due(snap).is_some_and(Owed::is_high_risk);
    if inquiry.method == Method::Convergence && (by_person || !needs_consent) {
        inquiry.stage = Stage::Lane;
        finish(snap, inquiry);
        return Ok(true);
    }
    // Closing again on the same spec does not undo its approval.
    if inquiry.stage == Stage::Asking || artifacts::spec(&inquiry) != before {
        inquiry.stage = Stage::Review;
    }
    inquiry.paused = None;
    snap.tell(t!(
        "Wrote {}. The interview is not closed until the person agrees.",
        "{} を書き出しました。ユーザーが同意するまでインタビューは終了しません。",
        inquiry.spec_path()
    ));
    save(snap, inquiry);
    Ok(false)
}

/// Opens the interview gate.
fn finish(snap: &mut Snapshot, mut inquiry: Inquiry) {
    let (now, session, spec) = (snap.now, snap.session.clone(), inquiry.spec_path());
    let asked_for =
        snap.session_mut().interview.replace(InterviewGate::complete(&inquiry.topic, now)).and_then(|gate| gate.owed);
    let mut topics: Vec<_> = [&inquiry.topic]
        .into_iter()
        .chain(asked_for.as_ref().map(|owed| &owed.request))
        .map(|words| request::read(words).topic)
        .collect();
    topics.dedup();
    let validated = &mut snap.state.ledger.validated;
    validated.retain(|done| done.spec != spec);
    validated.push(Validated { topics, session, at: now, spec: spec.clone(), invalidated: false });
    validated.drain(..validated.len().saturating_sub(MAX_VALIDATED));

    // A workflow that still lacks its spec gets this one.
    let lacks_spec = snap.evidence.spec.is_none();
    if let Some(workflow) =
        snap.state.ledger.workflow.as_mut().filter(|w| lacks_spec && w.gates_passed.is_empty() && w.parked.is_none())
    {
        workflow.spec_path = Some(spec.clone());
        inquiry.stage = Stage::Done;
        inquiry.consumed_by.extend(inquiry.handoff);
    }
    let risks = progress::risks(&inquiry);
    let record = snap.decision("interview_closed").with("request", &inquiry.topic).with("spec", &spec);
    snap.log(
        record.with("residualRisk", inquiry.residual).with("assumptions", &inquiry.assumptions).with("risks", &risks),
    );
    let risks = if risks.is_empty() { String::new() } else { t!(" Risks: {}.", "リスク: {}。", risks.join(", ")) };
    snap.announce(t!(
        "The interview is closed; its spec is {spec}.{risks}",
        "インタビューを終了しました。仕様は {spec} です。{risks}"
    ));
    inquiry.paused = None;
    save(snap, inquiry);
}

fn lanes(inquiry: &Inquiry) -> Vec<Lane> {
    let mut lanes = match inquiry.method {
        Method::Convergence => vec![Lane::Ralplan, Lane::Ralph, Lane::Team, Lane::RefineFurther],
        Method::Socratic if inquiry.light => vec![Lane::Ralplan, Lane::Ralph, Lane::Ultrawork],
        Method::Socratic => vec![Lane::Ralplan, Lane::Ultrawork],
    };
    lanes.sort_by_key(|lane| Some(*lane) != inquiry.handoff);
    lanes
}

fn check_lane(inquiry: &Inquiry, lane: Lane) -> Result<()> {
    if inquiry.method == Method::Convergence || lanes(inquiry).contains(&lane) {
        return Ok(());
    }
    let (lane, choices) = (name_of(lane), lanes(inquiry).iter().map(name_of).collect::<Vec<_>>().join(", "));
    Err(Error::new(
        t!(
            "`{lane}` is no lane for this spec; `ralph` needs one sized LIGHT.",
            "この仕様に `{lane}` は選べません（`ralph` には LIGHT の見積もりが必要です）。"
        ),
        t!("The choices: {choices}.", "選択肢: {choices}。"),
    ))
}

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
