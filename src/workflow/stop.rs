//! The Stop table: whether the agent may stop. The first row that matches wins.

use super::{Barrier, Gate, Phase, binding, gates, guidance, lifecycle, signal, task_loop};
use crate::interview::{self, interaction};
use crate::model::error::Result;
use crate::model::redact;
use crate::model::text;
use crate::snapshot::Snapshot;

/// What the agent says as it stops.
#[derive(Clone, Debug, Default)]
pub struct Stop {
    pub message: String,
    /// A Stop hook has already blocked in this turn.
    pub again: bool,
    pub subagent_running: bool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
#[must_use]
pub enum Verdict {
    LetStop,
    /// Keep working, on this.
    Block(String),
}

pub fn decide(snap: &mut Snapshot, stop: &Stop) -> Result<Verdict> {
    let turn = &mut snap.notes().turn;
    if !stop.again {
        turn.blocked.clear();
    }
    let (answering, asked) = (std::mem::take(&mut turn.began_with_question), std::mem::take(&mut turn.asked));
    let asked = asked || signal::ends_on_question(&stop.message);

    let interview_due = interview::gate::due(snap).is_some();
    if interview_due {
        snap.notes().last_question = Some(redact::keep(text::tail(stop.message.trim(), 500), 500));
        if snap.actor.attended && !asked && !answering && !interview::is_paused(snap) {
            return Ok(once(snap, "interview", interview::gate::instructions(snap)));
        }
    }
    if !claim(snap) {
        return Ok(Verdict::LetStop);
    }
    lifecycle::pause_if_stale(snap)?;
    if snap.running()?.hold.is_some() {
        return Ok(Verdict::LetStop);
    }
    if gates::holding(snap)?.is_none() && snap.running()?.phase == Phase::Execution && snap.running()?.total_tasks > 0 {
        // With source closed to the agent, every attempt would fail.
        if interview_due || interaction::blocker(snap).is_some() {
            return Ok(Verdict::LetStop);
        }
        if let Some(verdict) = task_loop::turn(snap, stop, answering)? {
            return Ok(verdict);
        }
    }
    match (gates::holding(snap)?, snap.running()?) {
        (Some(barrier), _) => at_barrier(snap, barrier, asked),
        (None, workflow) if matches!(workflow.phase, Phase::Decompose | Phase::Execution | Phase::Replan) => {
            let reason = guidance::list_tasks(snap, workflow);
            Ok(once(snap, "tasks", reason))
        }
        (None, _) => Ok(Verdict::LetStop),
    }
}

/// Whether a workflow is in force and is this session's. One that nobody owns becomes so.
fn claim(snap: &mut Snapshot) -> bool {
    let session = snap.session.clone();
    let workflow = snap.state.ledger.workflow.as_mut().filter(|workflow| workflow.parked.is_none());
    workflow.is_some_and(|workflow| *workflow.owner.get_or_insert(session.clone()) == session)
}

/// Outside the loop, one reason blocks at most once a turn.
fn once(snap: &mut Snapshot, reason: &str, message: String) -> Verdict {
    if snap.notes().turn.blocked.insert(reason.to_owned()) { Verdict::Block(message) } else { Verdict::LetStop }
}

fn at_barrier(snap: &mut Snapshot, barrier: Barrier, agent_asked: bool) -> Result<Verdict> {
    let version = binding::fingerprint(snap, barrier);
    if let Some(rejection) = snap.workflow_mut()?.rejection.take()
        && rejection.heard_at.is_none_or(|rejected| rejected == version && !agent_asked)
    {
        return Ok(Verdict::Block(guidance::sent_back(&rejection.reason)));
    }
    if let Barrier::Gate(gate) = barrier {
        if let Some(owed) = owed(snap, gate, &version)? {
            if agent_asked {
                return Ok(Verdict::LetStop);
            }
            let verdict =
                once(snap, &format!("evidence {}", barrier.argument()), guidance::evidence(snap, gate, &owed));
            if verdict == Verdict::LetStop {
                snap.tell(t!("{gate} is not ready: {owed}", "{gate}の準備ができていません: {owed}"));
            }
            return Ok(verdict);
        }
        let branch = snap.evidence.tip.as_ref().map(|tip| tip.branch.clone()).filter(|_| gate == Gate::Merge);
        let workflow = snap.workflow_mut()?;
        (workflow.awaiting_gate, workflow.branch) = (Some(gate), branch.or(workflow.branch.take()));
    }
    if snap.actor.attended && snap.running()?.asked.as_ref() != Some(&version) {
        let verdict = once(snap, &format!("ask {}", barrier.argument()), guidance::ask(snap, barrier));
        if verdict != Verdict::LetStop {
            snap.workflow_mut()?.asked = Some(version);
            return Ok(verdict);
        }
    }
    if !snap.prefs.observes() {
        snap.tell(guidance::for_person(snap, barrier));
    }
    Ok(Verdict::LetStop)
}

/// What the agent owes. Gate 3's checks are run once for each version of the work, and not at every Stop.
fn owed(snap: &mut Snapshot, gate: Gate, version: &str) -> Result<Option<String>> {
    let owed = gates::owed(snap, Barrier::Gate(gate));
    if owed.is_some() || gate != Gate::Merge || snap.running()?.checked.as_deref() == Some(version) {
        return Ok(owed);
    }
    let failure = gates::failed_checks(snap)?;
    snap.workflow_mut()?.checked = failure.is_none().then(|| version.to_owned());
    Ok(failure)
}
