//! Interviews and the interaction rules. The agent asks and scores; we keep the books. Every rule here is pure.

pub mod artifacts;
pub mod closing;
pub mod closure_gate;
pub mod consent;
pub mod convergence;
pub mod discovery;
pub mod engine;
pub mod format;
pub mod gate;
mod inquiry;
pub mod interaction;
pub mod progress;
pub mod socratic;
pub mod triggers;

pub use gate::{InterviewGate, Validated};
pub use inquiry::{Exchange, Inquiry, Lane, Method, Notes, Outcome, Profile, Round, Route, Stage};

use crate::model::error::{Error, Result};
use crate::snapshot::Snapshot;

/// The session's interview, open or closed.
pub fn current(snap: &Snapshot) -> Option<&Inquiry> {
    snap.session()?.inquiry.as_deref()
}

pub fn require(snap: &Snapshot) -> Result<&Inquiry> {
    current(snap).ok_or_else(|| {
        Error::new(
            t!("This session has no interview.", "このセッションにインタビューはありません。"),
            t!(
                "Begin one with `ccc-hook interview start TOPIC`, or take over another session's with `ccc-hook interview resume`.",
                "`ccc-hook interview start トピック` で開始するか、`ccc-hook interview resume` で別のセッションから引き継いでください。"
            ),
        )
    })
}

pub fn is_paused(snap: &Snapshot) -> bool {
    current(snap).is_some_and(|inquiry| inquiry.paused.is_some())
}

/// Stores the interview, and writes its documents anew.
fn save(snap: &mut Snapshot, mut inquiry: Inquiry) {
    inquiry.updated_at = snap.now;
    snap.out.documents.extend(artifacts::all(&inquiry));
    if inquiry.stage == Stage::Done {
        inquiry.shed();
    }
    snap.session_mut().inquiry = Some(Box::new(inquiry));
}
