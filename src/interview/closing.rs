//! The conditions on which an interview may close, and the lanes that it may close into.

use super::inquiry::add_new;
use super::{Books, Inquiry, Stage, artifacts, closure_gate, guidance, standing};
use crate::model::{Consent, Error, Lane, Message, Method, Outbox, Result, redact};
use crate::say;

pub const MAX_DRAFT: usize = 64 * 1024;

/// What `interview close` is told.
#[derive(Clone, Debug)]
pub struct Closing {
    pub draft: Option<String>,
    pub handoff: Option<Lane>,
    /// Any make it a fast close.
    pub assumptions: Vec<String>,
}

/// Closes an open interview or, where that takes a consent that was not given, puts its spec to the person.
pub fn close(
    inquiry: &mut Inquiry,
    closing: &Closing,
    consent: Option<Consent>,
    is_high_risk: bool,
    out: &mut Outbox,
) -> Result<()> {
    let before = artifacts::spec(inquiry);
    if let Some(draft) = &closing.draft {
        inquiry.spec.draft = Some(redact::redact(&artifacts::own_part(draft, &before)));
    }
    inquiry.spec.handoff = Some(closing.handoff.unwrap_or(inquiry.lane()));
    add_new(&mut inquiry.spec.assumptions, &closing.assumptions);

    let missing = standing::missing(inquiry);
    let is_blocked =
        matches!(&inquiry.books, Books::Socratic(ledger) if !ledger.blocking().is_empty());
    let is_fast = !inquiry.spec.assumptions.is_empty() || consent.is_some();
    let may_fall_short = inquiry.is_at_cap() || (is_fast && !is_blocked);
    if !missing.is_empty() && !may_fall_short {
        let cause =
            Message::from("The interview cannot close yet:\n").then(Message::bullets(missing));
        return Err(Error::new(cause, guidance::next_step(inquiry)));
    }
    if inquiry.method() == Method::Convergence
        && inquiry.spec.draft.is_none()
        && missing.is_empty()
        && !is_fast
    {
        return Err(Error::new(
            "The interview has no spec yet, and its transcript is none.",
            guidance::next_step(inquiry),
        ));
    }
    inquiry.spec.residual = !missing.is_empty();
    if let Books::Socratic(ledger) = &mut inquiry.books {
        ledger.light = closure_gate::check(&inquiry.spec, inquiry.profile)?;
        check_lane(inquiry, inquiry.lane())?;
    }

    inquiry.paused = None;
    let needs_consent =
        inquiry.spec.residual || is_high_risk || inquiry.lane() == Lane::RefineFurther;
    if inquiry.method() == Method::Convergence && (consent.is_some() || !needs_consent) {
        inquiry.stage = Stage::Lane;
        return Ok(());
    }
    // Closing again on the same spec does not undo its approval.
    if inquiry.stage == Stage::Asking || artifacts::spec(inquiry) != before {
        inquiry.stage = Stage::Review;
    }
    out.tell_person(say::spec_written(inquiry.spec_path()));
    Ok(())
}

/// The lanes on offer, the recommended one first.
pub(super) fn lanes(inquiry: &Inquiry) -> Vec<Lane> {
    let mut lanes = match &inquiry.books {
        Books::Convergence(_) => vec![Lane::Ralplan, Lane::Ralph, Lane::Team, Lane::RefineFurther],
        Books::Socratic(ledger) if ledger.light => {
            vec![Lane::Ralplan, Lane::Ralph, Lane::Ultrawork]
        }
        Books::Socratic(_) => vec![Lane::Ralplan, Lane::Ultrawork],
    };
    lanes.sort_by_key(|lane| Some(*lane) != inquiry.spec.handoff);
    lanes
}

pub(super) fn check_lane(inquiry: &Inquiry, lane: Lane) -> Result<()> {
    if inquiry.method() == Method::Convergence || lanes(inquiry).contains(&lane) {
        return Ok(());
    }
    Err(Error::new(
        say::no_such_lane(lane),
        say::the_choices(Message::join(lanes(inquiry), ", ")),
    ))
}
