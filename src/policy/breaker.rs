//! The circuit breaker: identical tool failures in a row pause a running loop.

use crate::model::error::Result;
use crate::model::redact;
use crate::model::text;
use crate::snapshot::Snapshot;
use crate::store::Record;
use crate::workflow::{HoldKind, lifecycle};

pub fn succeeded(snap: &mut Snapshot) {
    snap.notes().failure = None;
}

/// `call` is the call's digest.
pub fn failed(snap: &mut Snapshot, call: &str, summary: &str, error: &str) -> Result<()> {
    let session = snap.session.clone();
    let is_ours = |owner: &Option<String>| owner.as_ref().is_none_or(|owner| *owner == session);
    if !snap.workflow().is_some_and(|workflow| workflow.is_looping() && is_ours(&workflow.owner)) {
        return Ok(());
    }
    let mark = text::head(&text::digest(format!("{call}\n{}", without_timings(error))), 16).to_owned();
    let count = snap.notes().failure.take().filter(|(last, _)| *last == mark).map_or(1, |(_, count)| count + 1);
    if count < snap.prefs.get("circuit_breaker.threshold") {
        snap.notes().failure = Some((mark, count));
    } else if snap.prefs.observes() {
        snap.log(Record::new("would_block").with("rule", "circuit-breaker").with("request", summary));
    } else {
        let error = redact::keep(&text::one_line(text::head(error, 1000)), 120);
        let reason = t!(
            "`{summary}` failed {count} times in the same way ({error})",
            "`{summary}` が同じ内容で {count} 回失敗しました（{error}）"
        );
        lifecycle::hold(snap, HoldKind::Paused, &reason)?;
        snap.brief(
            "The same call keeps failing, so the loop is paused. Do not repeat it; tell the person what is wrong.",
        );
    }
    Ok(())
}

/// A test run that fails in 0.31s and then in 0.29s has failed in the same way.
fn without_timings(error: &str) -> String {
    let is_timing = |word: &&str| {
        let number = word.trim_matches(['(', ')', ',', '.']).trim_end_matches(['m', 's']);
        number.len() < word.len() && word.contains('s') && number.parse::<f64>().is_ok()
    };
    error.split_whitespace().filter(|word| !is_timing(word)).collect()
}
