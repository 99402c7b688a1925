//! A person's yes or no to a gate or a checkpoint, and their decisions on a review.

use super::{
    DocumentTexts, How, Pass, Rejection, Task, Workflow, WorkflowContext, WorkflowFacts, binding,
    guidance, question, readiness, schedule, waivers,
};
use crate::documents::{decisions, review};
use crate::model::{
    Barrier, Bypass, BypassDetail, BypassReason, Channel, Consent, Decided, Error, Event, Fact,
    Gate, Known, Message, Outbox, Result, SpecApproval, redact, text,
};
use crate::say;
use crate::workflow::{signing, trial};

fn by_person(
    how: How,
    version: Option<String>,
    context: WorkflowContext,
    consent: Consent,
) -> Known<Pass> {
    Ok(Pass {
        by: context.person_name()?,
        channel: Some(consent.channel()),
        ..Pass::new(how, context.now, version)
    })
}

/// Passes the gate, however that came about.
pub(super) fn pass(
    workflow: &mut Workflow,
    context: WorkflowContext,
    gate: Gate,
    pass: Pass,
) -> Known<()> {
    workflow.gates.pass(gate, pass);
    workflow.dialogue.clear_on_approval();
    if gate == Gate::Review && workflow.gates.version(gate).is_some() {
        workflow.dialogue.shown.clear();
        workflow.dialogue.escalated = readiness::escalations(context)?;
    }
    if gate == Gate::Merge {
        workflow.dialogue.approved_span = context.change()?.map(|change| change.span.clone());
    }
    Ok(())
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

/// Passes the barrier if it is ready or, given a reason to `force` it, even if not.
/// Returns which barrier it was.
pub fn approve(
    workflow: &mut Workflow,
    context: WorkflowContext,
    consent: Consent,
    named: Option<Barrier>,
    force: Option<&str>,
    out: &mut Outbox,
) -> Decided<Barrier> {
    if let Some(Barrier::Gate(named)) = named {
        waivers::waive_ahead(workflow, context, |gate| gate < named, out)?;
    }
    let barrier = answerable(workflow, named)?;
    match (barrier, force) {
        (Barrier::Gate(gate), None) => approve_gate(workflow, context, consent, gate, out)?,
        (Barrier::Gate(gate), Some(reason)) => {
            force_gate(workflow, context, consent, gate, reason, out)?
        }
        (Barrier::Checkpoint, _) => approve_checkpoint(workflow, out),
    }
    Ok(barrier)
}

/// All that keeps the gate from being ready, short of running anything.
fn missing(workflow: &Workflow, context: WorkflowContext, gate: Gate) -> Known<Vec<Message>> {
    let mut missing = readiness::undecided(context, Barrier::Gate(gate))?;
    missing.extend(readiness::owed(workflow, context, Barrier::Gate(gate))?);
    Ok(missing)
}

fn require_ready(workflow: &Workflow, context: WorkflowContext, gate: Gate) -> Decided<()> {
    let mut missing = missing(workflow, context, gate)?;
    if gate == Gate::Merge && missing.is_empty() {
        missing.extend(readiness::failed_checks(workflow, context)?);
    }
    if missing.is_empty() {
        return Ok(());
    }
    let remedy = if readiness::undecided(context, Barrier::Gate(gate))?.is_empty() {
        say::have_agent_mend()
    } else {
        say::decide_them(guidance::command(
            workflow,
            context,
            "decide \"agree rest\"",
        ))
    };
    let force = format!("approve {} --force --reason TEXT", gate.number());
    let hint = say::or_force(remedy, guidance::command(workflow, context, &force));
    Err(Error::new(say::cannot_pass(gate, Message::bullets(missing)), hint).into())
}

fn approve_gate(
    workflow: &mut Workflow,
    context: WorkflowContext,
    consent: Consent,
    gate: Gate,
    out: &mut Outbox,
) -> Decided<()> {
    require_ready(workflow, context, gate)?;
    // A click approves what its dialog showed, so nothing is added to that.
    if gate == Gate::Merge && consent.channel() != Channel::Click {
        trial::ensure(workflow, context, out)?;
    }
    out.messages
        .notices
        .extend(question::details(workflow, context, gate)?);
    let approval = Pass {
        text_digest: context.document(gate)?.map(text::digest),
        ..by_person(
            How::Approved,
            binding::version(context, gate)?,
            context,
            consent,
        )?
    };
    pass(workflow, context, gate, approval)?;
    out.tell_person(say::gate_approved(gate));
    out.log(approval_event(context, consent, gate)?);
    Ok(signing::after_approval(
        workflow, context, consent, gate, out,
    )?)
}

fn force_gate(
    workflow: &mut Workflow,
    context: WorkflowContext,
    consent: Consent,
    gate: Gate,
    reason: &str,
    out: &mut Outbox,
) -> Known<()> {
    let missing = Message::join(missing(workflow, context, gate)?, " ");
    let details = question::details(workflow, context, gate)?;
    let forced = by_person(
        How::Forced,
        binding::forced_version(context, gate)?,
        context,
        consent,
    )?;
    pass(workflow, context, gate, forced)?;
    let bypass = Bypass::new(
        BypassReason::ForcedApproval,
        consent.channel(),
        reason,
        say::gate_forced(gate),
    );
    out.bypass(bypass.with(BypassDetail::Forced { gate, missing }));
    out.messages.notices.extend(details);
    out.log(approval_event(context, consent, gate)?);
    signing::after_approval(workflow, context, consent, gate, out)
}

fn approval_event(context: WorkflowContext, consent: Consent, gate: Gate) -> Known<Event> {
    Ok(Event::GateApproved {
        gate,
        version: binding::version(context, gate)?,
        text: binding::text_to_keep(context, gate)?,
        channel: consent.channel(),
    })
}

/// Passes Gate 1 for the spec that a person approved before the workflow began.
pub(super) fn approved_in_interview(
    workflow: &mut Workflow,
    context: WorkflowContext,
    given: SpecApproval,
    out: &mut Outbox,
) {
    let SpecApproval {
        version,
        text,
        by,
        channel,
    } = given;
    let approval = Pass {
        by,
        channel: Some(channel),
        ..Pass::new(How::Approved, context.now, Some(version.clone()))
    };
    workflow.gates.pass(Gate::Spec, approval);
    out.log(Event::GateApproved {
        gate: Gate::Spec,
        version: Some(version),
        text: Some(text),
        channel,
    });
    out.tell_person(say::gate_approved(Gate::Spec));
}

/// Passes Gates 1 and 2 on a person's word that they were approved in a tracker.
pub(super) fn approved_elsewhere(
    workflow: &mut Workflow,
    context: WorkflowContext,
    consent: Consent,
    out: &mut Outbox,
) -> Known<()> {
    let issue = workflow.issue.clone().unwrap_or_default();
    for gate in [Gate::Spec, Gate::Review] {
        workflow
            .gates
            .pass(gate, by_person(How::Forced, None, context, consent)?);
        let warning = say::approved_elsewhere(gate, &issue);
        let bypass = Bypass::new(
            BypassReason::ForcedApproval,
            consent.channel(),
            &issue,
            warning,
        );
        out.bypass(bypass.with(BypassDetail::Forced {
            gate,
            missing: Message::default(),
        }));
    }
    Ok(())
}

/// Shows the evidence of a Gate 3 that is passed already, as it is now, and signs a receipt for it.
pub fn renew(
    workflow: &mut Workflow,
    context: WorkflowContext,
    consent: Consent,
    out: &mut Outbox,
) -> Known<()> {
    trial::ensure(workflow, context, out)?;
    out.messages
        .notices
        .extend(question::details(workflow, context, Gate::Merge)?);
    out.tell_person(say::receipt_renewed());
    out.log(Event::ReceiptSigned);
    signing::after_approval(workflow, context, consent, Gate::Merge, out)
}

/// What "Approve" does in Gate 2's dialog. It passes an amended spec, agrees with the rows that
/// were listed as undecided, and passes the review if no others are.
pub fn accept_review(
    workflow: &mut Workflow,
    context: WorkflowContext,
    consent: Consent,
    out: &mut Outbox,
) -> Decided<()> {
    if !workflow.gates.is_passed(Gate::Spec) {
        approve_gate(workflow, context, consent, Gate::Spec, out)?;
    }
    let mut documents: DocumentTexts = context.documents()?.clone();
    if let Some(shorthand) = question::agreement(context)? {
        documents.review = Some(decide(workflow, context, consent, &shorthand, out)?);
    }
    let once_decided = WorkflowFacts {
        documents: Fact::Loaded(documents),
        ..context.facts.clone()
    };
    let context = WorkflowContext {
        facts: &once_decided,
        ..context
    };
    if readiness::undecided(context, Barrier::Gate(Gate::Review))?.is_empty() {
        approve_gate(workflow, context, consent, Gate::Review, out)?;
    }
    Ok(())
}

fn approve_checkpoint(workflow: &mut Workflow, out: &mut Outbox) {
    let Some(index) = workflow.progress.checkpoint.take() else {
        return;
    };
    let task = workflow.progress.describe(index);
    workflow.dialogue.clear_on_approval();
    out.tell_person(say::checkpoint_approved(&task));
    out.log(Event::CheckpointApproved { task });
}

/// Rejects finished work: any approval is taken back, and the reason becomes a task.
pub fn reject_as_task(
    workflow: &mut Workflow,
    context: WorkflowContext,
    _: Consent,
    reason: &str,
    out: &mut Outbox,
) -> Known<()> {
    let text = schedule::kept_text(reason);
    // `gh` prints fields and rules around each comment.
    let mut prose = text
        .lines()
        .filter(|line| !line.contains(":\t") && line.contains(char::is_alphanumeric));
    let summary = redact::for_storage(&text::one_line(prose.next().unwrap_or(&text)), 100);
    out.log(Event::GateRejected {
        gate: Gate::Merge,
        reason: text.clone(),
    });
    workflow.dialogue.rejections += 1;
    workflow.dialogue.rejection = None;
    workflow.dialogue.rejected_at = context.change()?.and_then(|change| change.span.to.clone());
    let task = Task {
        title: format!("Address the review: {summary}"),
        text: format!("The person sent the finished work back:\n{text}"),
        ..Task::default()
    };
    workflow.add_task(task, out);
    workflow.budget.refill();
    workflow
        .uncommitted
        .note_before_tasks(&context.inspection()?.uncommitted);
    workflow.begin_task(context)?;
    out.tell_person(say::rejected_as_task(summary));
    Ok(())
}

/// Sends the agent back, for a `reason` that is already redacted.
/// A rejected checkpoint's task is to be done again.
pub fn reject(
    workflow: &mut Workflow,
    context: WorkflowContext,
    consent: Consent,
    named: Option<Barrier>,
    reason: Message,
    out: &mut Outbox,
) -> Decided<()> {
    let barrier = answerable(workflow, named)?;
    if workflow.due().is_none() {
        return Err(Error::new(say::nothing_to_reject(), say::just_tell_the_agent()).into());
    }
    out.tell_person(say::rejected(barrier, &reason));
    let reason = say::in_english(&reason);

    workflow.dialogue.rejections += 1;
    let fingerprint = binding::fingerprint(workflow, context, barrier)?;
    // In a session, the agent hears the reason with this very reply.
    let is_heard = consent.channel() != Channel::Terminal;
    workflow.dialogue.rejection = Some(Rejection {
        reason: reason.clone(),
        heard_at: is_heard.then(|| fingerprint.clone()),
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
    context: WorkflowContext,
    _: Consent,
    shorthand: &str,
    out: &mut Outbox,
) -> Decided<String> {
    let documents = context.documents()?;
    if documents.review.is_none()
        && let Some(fault) = &documents.fault
    {
        return Err(Error::new(fault, "").into());
    }
    let table = documents
        .review
        .as_deref()
        .filter(|review| review::rows(review).is_some());
    let (Some(path), Some(review)) = (&workflow.documents.review, table) else {
        return Err(Error::new(say::no_review_record(), say::status_says_where()).into());
    };
    let require_consider = context.prefs.review.gate2_require_consider;
    let (review, decided) = decisions::fill_in(review, shorthand, require_consider)?;
    let mut summary = Vec::new();
    for row in decided {
        if let Some(decision) = row.decision() {
            summary.push(format!("{} {}", row.id, decision.word()));
        }
        if row.needs_decision(require_consider) {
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
    out.write(context.folder()?.join(path).to_string_lossy(), &review);
    Ok(review)
}
