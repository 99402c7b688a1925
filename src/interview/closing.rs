//! The conditions on which an interview may close, and the lanes that it may close into.

use super::record::add_new;
use super::{Interview, Scores, Stage, artifacts, closure_gate, guidance, standing};
use crate::model::{Consent, Error, Lane, Message, Method, Outbox, Result, redact};
use crate::say;

pub const MAX_DRAFT: usize = 64 * 1024;

/// What `interview close` is told.
#[derive(Clone, Debug)]
pub struct Closing {
    pub draft: Option<String>,
    pub handoff: Option<Lane>,
    /// With any assumption, this is a fast close: some conditions of closing may stay unmet.
    pub assumptions: Vec<String>,
}

/// Closes an open interview. If that needs consent and none is given, puts the spec up for review.
pub fn close(
    interview: &mut Interview,
    closing: &Closing,
    consent: Option<Consent>,
    is_high_risk: bool,
    out: &mut Outbox,
) -> Result<()> {
    let before = artifacts::spec(interview);
    if interview.stage == Stage::Asking {
        interview.captured.keep_typed(&interview.heard)?;
    }
    if let Some(draft) = &closing.draft {
        interview.spec.draft = Some(redact::redact(&artifacts::without_records(draft, &before)));
    }
    interview.spec.handoff = Some(closing.handoff.unwrap_or(interview.lane()));
    add_new(&mut interview.spec.assumptions, &closing.assumptions)?;

    let missing = standing::missing(interview);
    let has_blocking_score =
        matches!(&interview.scores, Scores::Socratic(ledger) if !ledger.blocking().is_empty());
    let is_fast = !interview.spec.assumptions.is_empty() || consent.is_some();
    let may_fall_short = interview.is_at_cap() || (is_fast && !has_blocking_score);
    if !missing.is_empty() && !may_fall_short {
        let cause =
            Message::from("The interview cannot close yet:\n").then(Message::bullets(missing));
        return Err(Error::new(cause, guidance::next_step(interview)));
    }
    if interview.method() == Method::Convergence
        && interview.spec.draft.is_none()
        && missing.is_empty()
        && !is_fast
    {
        return Err(Error::new(
            "The interview has no spec yet, and its transcript is none.",
            guidance::next_step(interview),
        ));
    }
    interview.spec.residual = !missing.is_empty();
    if let Scores::Socratic(ledger) = &mut interview.scores {
        ledger.light = closure_gate::check(&interview.spec, interview.profile)?;
        check_lane(interview, interview.lane())?;
    }

    interview.paused = None;
    let needs_consent =
        interview.spec.residual || is_high_risk || interview.lane() == Lane::RefineFurther;
    if interview.method() == Method::Convergence && (consent.is_some() || !needs_consent) {
        interview.stage = Stage::Lane;
        return Ok(());
    }
    // Closing again on the same spec does not undo its approval.
    if interview.stage == Stage::Asking || artifacts::spec(interview) != before {
        interview.stage = Stage::Review;
    }
    out.tell_person(say::spec_written(interview.spec_path()));
    Ok(())
}

/// The lanes on offer, the recommended one first.
pub(super) fn lanes(interview: &Interview) -> Vec<Lane> {
    let mut lanes = match &interview.scores {
        Scores::Convergence(_) => vec![Lane::Ralplan, Lane::Ralph, Lane::Team, Lane::RefineFurther],
        Scores::Socratic(ledger) if ledger.light => {
            vec![Lane::Ralplan, Lane::Ralph, Lane::Ultrawork]
        }
        Scores::Socratic(_) => vec![Lane::Ralplan, Lane::Ultrawork],
    };
    lanes.sort_by_key(|lane| Some(*lane) != interview.spec.handoff);
    lanes
}

pub(super) fn check_lane(interview: &Interview, lane: Lane) -> Result<()> {
    if interview.method() == Method::Convergence || lanes(interview).contains(&lane) {
        return Ok(());
    }
    Err(Error::new(
        say::no_such_lane(lane),
        say::the_choices(Message::join(lanes(interview), ", ")),
    ))
}
