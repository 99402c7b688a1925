//! Beginning, parking and resuming a workflow.

use super::waivers::{self, Waiver};
use super::{
    Budget, Documents, Hold, HoldKind, Owner, Place, Workflow, WorkflowContext, approval, schedule,
};
use crate::config::GateRule;
use crate::model::{
    Bypass, BypassReason, Consent, Decided, Error, Event, ExecutionMode, Gate, Known, Outbox,
    Result, SpecApproval, Time, WorkflowId, redact, text,
};
use crate::{documents, say};

/// What `start` is told.
#[derive(Clone, Debug, Default)]
pub struct Plan {
    pub title: String,
    pub documents: Documents,
    pub place: Place,
    pub mode: Option<ExecutionMode>,
    pub issue: Option<String>,
    /// It lifts the gates that come before the tasks.
    pub waiver: Option<Waiver>,
    /// A person has approved the spec and the review elsewhere, so neither document is owed.
    pub is_approved: bool,
    /// A person has approved the spec in an interview.
    pub approval: Option<SpecApproval>,
}

impl Plan {
    pub fn id(&self, now: Time) -> WorkflowId {
        WorkflowId::from_seed(&format!("{now} {} {:?}", self.title, self.place.home))
    }

    fn check_documents(&self) -> Result<()> {
        for path in self.documents.all() {
            // Decisions are written into the review, so that must be prose.
            let is_review = self.documents.review.as_deref() == Some(path);
            let is_document =
                documents::is_prose(path) || (!is_review && documents::can_be_read(path));
            if !is_document {
                return Err(Error::new(
                    say::source_is_no_document(path),
                    say::name_markdown(),
                ));
            }
        }
        Ok(())
    }
}

pub fn start(plan: Plan, context: WorkflowContext, out: &mut Outbox) -> Decided<Workflow> {
    plan.check_documents()?;
    let mut workflow = Workflow {
        id: context.id,
        title: redact::for_storage(&text::one_line(&plan.title), 120),
        issue: plan.issue.map(|issue| redact::for_storage(&issue, 80)),
        created_at: Some(context.now.to_string()),
        documents: plan.documents,
        place: plan.place,
        owner: context
            .actor
            .session
            .as_ref()
            .map_or(Owner::Awaited, Owner::session),
        budget: Budget::new(context.prefs),
        mode: plan
            .mode
            .or(context.prefs.execution.default_mode)
            .unwrap_or_default(),
        mode_is_explicit: plan.mode.is_some(),
        ..Workflow::default()
    };
    out.log(Event::WorkflowStarted {
        title: workflow.title.clone(),
    });
    out.tell_person(say::started(&workflow.title));
    if let Some(given) = plan.approval {
        approval::approved_in_interview(&mut workflow, context, given, out);
    }
    if plan.is_approved
        && let Some(consent) = context.actor.consent()
    {
        approval::approved_elsewhere(&mut workflow, context, consent, out)?;
    }
    if let Some(waiver) = plan.waiver {
        waive_first_gates(&mut workflow, context, waiver, out)?;
    }
    Ok(workflow)
}

fn waive_first_gates(
    workflow: &mut Workflow,
    context: WorkflowContext,
    waiver: Waiver,
    out: &mut Outbox,
) -> Known<()> {
    for gate in [Gate::Spec, Gate::Review] {
        if workflow.gates.is_passed(gate) {
            continue;
        }
        match context.prefs.gate(gate) {
            GateRule::Required(key) => out.tell_person(say::gate_stays(gate, key)),
            GateRule::Default | GateRule::Waived(_) => {
                waivers::waive(workflow, context, gate, waiver, out)?
            }
        }
    }
    Ok(())
}

pub fn park(workflow: &mut Workflow, consent: Consent, reason: &str, out: &mut Outbox) {
    workflow.parked = Some(redact::for_storage(reason, 200));
    out.bypass(Bypass::new(
        BypassReason::WorkflowParked,
        consent.channel(),
        reason,
        say::parked(&workflow.title),
    ));
}

/// Brings a parked workflow back as it was, to its owner unless that has ended.
/// Otherwise it lifts a pause or a halt, and hands the workflow to the actor.
pub fn resume(workflow: &mut Workflow, context: WorkflowContext, _: Consent, out: &mut Outbox) {
    let was_parked = workflow.parked.take().is_some();
    if !was_parked
        && workflow
            .hold
            .take()
            .is_some_and(|hold| hold.kind == HoldKind::Halted)
    {
        workflow.budget.refill();
    }
    workflow.interruption = None;
    if (!was_parked && !workflow.owner.is_runner()) || workflow.owner.has_ended() {
        workflow.owner.hand_to(context.actor.session.as_ref());
    }
    workflow.updated_at = context.now;
    out.log(Event::WorkflowResumed);
    out.tell_person(say::resumed(&workflow.title));
}

/// Gives the person's answer to the task that is stuck or, if none is, to those that were put off.
pub fn answer(
    workflow: &mut Workflow,
    context: WorkflowContext,
    _: Consent,
    words: &str,
    out: &mut Outbox,
) -> Decided<()> {
    let answer = schedule::kept_text(words);
    let is_stuck = workflow.hold.as_ref().is_some_and(Hold::is_for_task);
    if is_stuck && let Some(task) = workflow.progress.current_mut() {
        task.answer = answer;
        return Ok(());
    }
    let had_tasks = workflow.progress.has_task();
    match workflow.take_up_deferred(&answer, out) {
        0 => return Err(Error::new(say::nothing_to_answer(), say::leave_out_answer()).into()),
        count => out.tell_person(say::tasks_taken_up(count)),
    }
    if !had_tasks {
        workflow.budget.refill();
        workflow.begin_task(context)?;
    }
    Ok(())
}
