//! Beginning, parking and resuming a workflow.

use super::waivers::{self, Waiver};
use super::{Budget, Documents, HoldKind, Owner, Place, Situation, Workflow, approval};
use crate::config::GateRule;
use crate::model::{
    Bypass, BypassReason, Consent, Error, Event, ExecutionMode, Gate, Outbox, Result, SpecApproval,
    redact, text,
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
    /// Waive the gates that come before the tasks.
    pub quick: bool,
    /// A person has approved the spec and the review elsewhere, so neither document is owed.
    pub is_approved: bool,
    /// A person has approved the spec in an interview.
    pub approval: Option<SpecApproval>,
}

pub fn start(plan: Plan, situation: Situation, out: &mut Outbox) -> Result<Workflow> {
    let is_document = |path: &&str| {
        documents::is_prose(path)
            || (plan.documents.tasks.as_deref() == Some(path) && documents::can_be_document(path))
    };
    if let Some(path) = plan.documents.all().find(|path| !is_document(path)) {
        return Err(Error::new(
            say::source_is_no_document(path),
            say::name_markdown(),
        ));
    }
    let mut workflow = Workflow {
        id: text::mark(
            format!("{} {} {:?}", situation.now, plan.title, plan.place.home),
            8,
        ),
        title: redact::keep(&text::one_line(&plan.title), 120),
        issue: plan.issue.map(|issue| redact::keep(&issue, 80)),
        created_at: Some(situation.now.to_string()),
        documents: plan.documents,
        place: plan.place,
        owner: situation
            .actor
            .session
            .clone()
            .map_or(Owner::Awaited, Owner::Session),
        budget: Budget::new(situation.prefs),
        mode: plan
            .mode
            .or(situation.prefs.execution.default_mode)
            .unwrap_or_default(),
        mode_is_explicit: plan.mode.is_some(),
        ..Workflow::default()
    };
    out.log(Event::WorkflowStarted {
        title: workflow.title.clone(),
    });
    out.tell_person(say::started(&workflow.title));
    if let Some(given) = plan.approval {
        approval::carry_over(&mut workflow, situation, given, out);
    }
    if let Some(consent) = situation.actor.consent().filter(|_| plan.is_approved) {
        approval::vouch(&mut workflow, situation, consent, out);
    }
    if plan.quick {
        let unpassed = Gate::ALL
            .into_iter()
            .filter(|gate| gate.closes_source() && !workflow.gates.is_passed(*gate));
        for gate in Vec::from_iter(unpassed) {
            match situation.prefs.gate(gate) {
                GateRule::Required(key) => out.tell_person(say::gate_stays(gate, key)),
                GateRule::Usual | GateRule::Waived(_) => {
                    waivers::waive(&mut workflow, situation, gate, Waiver::Quick, out)
                }
            }
        }
    }
    Ok(workflow)
}

pub fn park(workflow: &mut Workflow, consent: Consent, reason: &str, out: &mut Outbox) {
    workflow.parked = Some(redact::keep(reason, 200));
    out.bypass(Bypass::new(
        BypassReason::WorkflowParked,
        consent.channel(),
        reason,
        say::parked(&workflow.title),
    ));
}

/// Brings a parked workflow back as it was, to its owner unless that has ended. Otherwise it lifts a pause or a
/// halt, and hands the workflow to the actor.
pub fn resume(workflow: &mut Workflow, situation: Situation, _: Consent, out: &mut Outbox) {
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
    if (!was_parked && workflow.owner.lease().is_none()) || workflow.owner.has_ended() {
        workflow.owner.hand_to(situation.actor.session.as_deref());
    }
    workflow.updated_at = situation.now;
    out.log(Event::WorkflowResumed);
    out.tell_person(say::resumed(&workflow.title));
}
