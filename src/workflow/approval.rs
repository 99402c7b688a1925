//! A person's yes or no to a gate or a checkpoint, and their decisions on a review.

use super::receipt::Receipt;
use super::{Bound, How, Pass, Rejection, Situation, Standing, Workflow};
use super::{binding, guidance, question, readiness, waivers};
use crate::documents::{decisions, review};
use crate::model::{
    Barrier, Bypass, BypassDetail, BypassReason, Channel, Consent, Decided, Error, Event, Gate,
    Message, Need, Outbox, Result, SpecApproval, Undecided, text,
};
use crate::say;

fn by_person(how: How, bound: Bound, situation: Situation, consent: Consent) -> Pass {
    let by = situation.person.map(str::to_owned);
    Pass {
        by,
        channel: Some(consent.channel()),
        ..Pass::new(how, situation.now, bound)
    }
}

pub(super) fn pass(workflow: &mut Workflow, situation: Situation, gate: Gate, pass: Pass) {
    let is_that_text =
        |text: &&str| binding::version_of_document(gate, text).as_deref() == pass.version();
    let checksum = situation
        .evidence
        .document(gate)
        .filter(is_that_text)
        .map(crate::model::text::checksum);
    workflow
        .gates
        .set(gate, Standing::Passed(Pass { checksum, ..pass }));
    workflow.dialogue.conclude();
    if gate == Gate::Merge {
        workflow.dialogue.approved_span = situation
            .evidence
            .change()
            .map(|change| change.span.clone());
    }
}

/// The barrier that a person may answer now, if it is the one that they named.
fn answerable(workflow: &Workflow, named: Option<Barrier>) -> Result<Barrier> {
    let cause = match (named, workflow.next_barrier()) {
        (Some(Barrier::Gate(gate)), _) if workflow.gates.is_passed(gate) => {
            say::already_passed(gate)
        }
        (Some(named), Some(next)) if named != next => say::not_due(named, next),
        (_, Some(next)) => return Ok(next),
        (_, None) => say::all_passed(),
    };
    Err(Error::new(cause, say::see_status()))
}

/// Passes the barrier if its evidence holds or, given a reason to force it, even if not. Returns which it was.
pub fn approve(
    workflow: &mut Workflow,
    situation: Situation,
    consent: Consent,
    named: Option<Barrier>,
    force: Option<&str>,
    out: &mut Outbox,
) -> Decided<Barrier> {
    if let Some(Barrier::Gate(named)) = named {
        waivers::waive_ahead(workflow, situation, |gate| gate < named, out);
    }
    let barrier = answerable(workflow, named)?;
    if barrier == Barrier::Gate(Gate::Merge) {
        situation.inspection(workflow)?;
    }
    match barrier {
        Barrier::Gate(gate) => approve_gate(workflow, situation, consent, gate, force, out)?,
        Barrier::Checkpoint => approve_checkpoint(workflow, out),
    }
    Ok(barrier)
}

fn approve_gate(
    workflow: &mut Workflow,
    situation: Situation,
    consent: Consent,
    gate: Gate,
    force: Option<&str>,
    out: &mut Outbox,
) -> Decided<()> {
    let barrier = Barrier::Gate(gate);
    let mut missing = readiness::undecided(situation, barrier);
    let remedy = if missing.is_empty() {
        say::have_agent_mend()
    } else {
        say::decide_them(guidance::command(
            workflow,
            situation,
            "decide \"agree rest\"",
        ))
    };
    missing.extend(readiness::owed(workflow, situation, barrier));

    let details = question::details(workflow, situation, gate);
    let version = binding::version(situation.evidence, gate);
    if let Some(reason) = force {
        let bound = binding::forced(situation.evidence, gate);
        pass(
            workflow,
            situation,
            gate,
            by_person(How::Forced, bound, situation, consent),
        );
        let bypass = Bypass::new(
            BypassReason::ForcedApproval,
            consent.channel(),
            reason,
            say::gate_forced(gate),
        );
        out.bypass(bypass.with(BypassDetail::Forced {
            gate,
            missing: Message::join(missing, " "),
        }));
    } else {
        if gate == Gate::Merge && missing.is_empty() {
            missing.extend(readiness::failed_checks(workflow, situation)?);
        }
        if !missing.is_empty() {
            let force = guidance::command(
                workflow,
                situation,
                &format!("approve {} --force --reason TEXT", gate.number()),
            );
            return Err(Error::new(
                say::cannot_pass(gate, Message::bullets(missing)),
                say::or_force(remedy, force),
            )
            .into());
        }
        pass(
            workflow,
            situation,
            gate,
            by_person(How::Approved, version.clone().into(), situation, consent),
        );
    }
    out.messages.notices.extend(details);
    if force.is_none() {
        out.tell_person(say::gate_approved(gate));
    }
    let text = binding::text_to_keep(situation.evidence, gate);
    out.log(Event::GateApproved {
        gate,
        version,
        text,
        channel: consent.channel(),
    });
    Ok(())
}

/// Passes Gate 1 for the spec that a person approved before the workflow began.
pub(super) fn carry_over(
    workflow: &mut Workflow,
    situation: Situation,
    given: SpecApproval,
    out: &mut Outbox,
) {
    let (
        gate,
        SpecApproval {
            version,
            text,
            by,
            channel,
        },
    ) = (Gate::Spec, given);
    let bound = Bound::To(version.clone());
    pass(
        workflow,
        situation,
        gate,
        Pass {
            by,
            channel: Some(channel),
            ..Pass::new(How::Approved, situation.now, bound)
        },
    );
    out.log(Event::GateApproved {
        gate,
        version: Some(version),
        text: Some(text),
        channel,
    });
    out.tell_person(say::gate_approved(gate));
}

/// Passes the gates before the tasks on a person's word that they were approved in a tracker.
pub(super) fn vouch(
    workflow: &mut Workflow,
    situation: Situation,
    consent: Consent,
    out: &mut Outbox,
) {
    let issue = workflow.issue.clone().unwrap_or_default();
    for gate in Gate::ALL.into_iter().filter(|gate| gate.closes_source()) {
        pass(
            workflow,
            situation,
            gate,
            by_person(How::Forced, Bound::Nothing, situation, consent),
        );
        let bypass = Bypass::new(
            BypassReason::ForcedApproval,
            consent.channel(),
            &issue,
            say::approved_elsewhere(gate, &issue),
        );
        out.bypass(bypass.with(BypassDetail::Forced {
            gate,
            missing: Message::default(),
        }));
    }
}

/// Has the receipt signed, as it is now that Gate 3 is passed.
pub fn sign(
    workflow: &mut Workflow,
    situation: Situation,
    _: Consent,
    out: &mut Outbox,
) -> Decided<()> {
    if !workflow.gates.is_passed(Gate::Merge) {
        return Err(Error::usage(say::only_gate_3_is_signed(), say::leave_out_sign()).into());
    }
    let line = Receipt::of(workflow, situation).line();
    let of = text::digest(&line);
    let signature = situation.signature.filter(|signature| signature.of == of);
    workflow.signature = Some(
        signature
            .ok_or(Undecided::Needs(Need::Signature(line)))?
            .clone(),
    );
    out.log(Event::ReceiptSigned);
    out.tell_person(say::receipt_signed());
    Ok(())
}

/// What "Approve" does in Gate 2's dialog: it passes an amended spec, agrees with the rows that were listed as
/// undecided, and passes the review if no others are.
pub fn accept_review(
    workflow: &mut Workflow,
    situation: Situation,
    consent: Consent,
    out: &mut Outbox,
) -> Decided<()> {
    if !workflow.gates.is_passed(Gate::Spec) {
        approve_gate(workflow, situation, consent, Gate::Spec, None, out)?;
    }
    let mut evidence = situation.evidence.clone();
    if let Some(shorthand) = question::agreement(situation) {
        evidence.review = Some(decide(workflow, situation, consent, &shorthand, out)?);
    }
    let situation = Situation {
        evidence: &evidence,
        ..situation
    };
    if readiness::undecided(situation, Barrier::Gate(Gate::Review)).is_empty() {
        approve_gate(workflow, situation, consent, Gate::Review, None, out)?;
    }
    Ok(())
}

fn approve_checkpoint(workflow: &mut Workflow, out: &mut Outbox) {
    let Some(index) = workflow.progress.checkpoint.take() else {
        return;
    };
    let task = workflow.progress.describe(index);
    workflow.dialogue.conclude();
    out.tell_person(say::checkpoint_approved(&task));
    out.log(Event::CheckpointApproved { task });
}

/// Sends the agent back, for a `reason` that is fit to store. A rejected checkpoint's task is to be done again.
pub fn reject(
    workflow: &mut Workflow,
    situation: Situation,
    consent: Consent,
    named: Option<Barrier>,
    reason: Message,
    out: &mut Outbox,
) -> Result<()> {
    let barrier = answerable(workflow, named)?;
    if workflow.due().is_none() {
        return Err(Error::new(
            say::nothing_to_reject(),
            say::just_tell_the_agent(),
        ));
    }
    out.tell_person(say::rejected(barrier, &reason));
    let reason = say::in_english(&reason);

    workflow.dialogue.rejections += 1;
    let fingerprint = binding::fingerprint(workflow, situation.evidence, barrier);
    // In a session, the agent hears the reason with this very reply.
    let heard_at = (consent.channel() != Channel::Terminal).then(|| fingerprint.clone());
    workflow.dialogue.rejection = Some(Rejection {
        reason: reason.clone(),
        heard_at,
        is_passed_on: false,
    });
    workflow.dialogue.asked = Some(fingerprint);
    match barrier {
        Barrier::Gate(gate) => out.log(Event::GateRejected { gate, reason }),
        Barrier::Checkpoint => {
            workflow.progress.redo_checkpoint();
            workflow.budget.attempt = 1;
            out.log(Event::CheckpointRejected { reason });
        }
    }
    Ok(())
}

/// Writes a person's decisions into the review, and returns its new text.
pub fn decide(
    workflow: &mut Workflow,
    situation: Situation,
    _: Consent,
    shorthand: &str,
    out: &mut Outbox,
) -> Result<String> {
    let table = situation
        .evidence
        .review
        .as_deref()
        .filter(|review| review::rows(review).is_some());
    let (Some(path), Some(review)) = (&workflow.documents.review, table) else {
        return Err(Error::new(
            say::no_review_record(),
            say::status_says_where(),
        ));
    };
    let require_consider = situation.prefs.review.gate2_require_consider;
    let (review, decided) = decisions::fill_in(review, shorthand, require_consider)?;
    let mut summary = Vec::new();
    for row in decided {
        if let Some(decision) = row.decision() {
            summary.push(format!("{} {}", row.id, decision.word()));
        }
        if row.is_needed(require_consider) {
            workflow
                .dialogue
                .decided
                .insert(row.id.clone(), row.fingerprint());
        }
    }
    out.log(Event::ReviewDecided {
        shorthand: shorthand.to_owned(),
        rows: summary.join(", "),
    });
    out.tell_person(say::decided(path, summary.join(", ")));
    out.write(
        situation.evidence.folder.join(path).to_string_lossy(),
        &review,
    );
    Ok(review)
}
