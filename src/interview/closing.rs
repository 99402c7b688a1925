//! Closing an interview: its conditions, and opening the gate.

use super::gate::{self, Owed};
use super::inquiry::note;
use super::{Inquiry, InterviewGate, Lane, Method, Stage, Validated};
use super::{artifacts, closure_gate, progress, save, socratic};
use crate::model::error::{Error, Result};
use crate::model::redact;
use crate::model::text::{self, name_of};
use crate::request;
use crate::snapshot::Snapshot;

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
pub(super) fn finish(snap: &mut Snapshot, mut inquiry: Inquiry) {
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

/// The lanes on offer, the recommended one first.
pub(super) fn lanes(inquiry: &Inquiry) -> Vec<Lane> {
    let mut lanes = match inquiry.method {
        Method::Convergence => vec![Lane::Ralplan, Lane::Ralph, Lane::Team, Lane::RefineFurther],
        Method::Socratic if inquiry.light => vec![Lane::Ralplan, Lane::Ralph, Lane::Ultrawork],
        Method::Socratic => vec![Lane::Ralplan, Lane::Ultrawork],
    };
    lanes.sort_by_key(|lane| Some(*lane) != inquiry.handoff);
    lanes
}

pub(super) fn check_lane(inquiry: &Inquiry, lane: Lane) -> Result<()> {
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
