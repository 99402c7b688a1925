//! Beginning, parking and resuming a workflow.

use super::waivers::{self, Waiver};
use super::{Budget, Documents, HoldKind, Situation, Workflow};
use crate::config::GateRule;
use crate::model::{Bypass, BypassReason, Consent, Error, Event, ExecutionMode, Gate, Outbox, Result, redact, text};
use crate::{documents, say};

/// What `start` is told.
#[derive(Clone, Debug, Default)]
pub struct Plan {
    pub title: String,
    pub documents: Documents,
    pub mode: Option<ExecutionMode>,
    pub issue: Option<String>,
    /// Waive the gates that come before the tasks.
    pub quick: bool,
}

pub fn start(plan: Plan, situation: Situation, out: &mut Outbox) -> Result<Workflow> {
    if let Some(path) = plan.documents.all().find(|path| !documents::is_prose(path)) {
        return Err(Error::new(say::source_is_no_document(path), say::name_markdown()));
    }
    let mut workflow = Workflow {
        title: redact::keep(&text::one_line(&plan.title), 120),
        issue: plan.issue.map(|issue| redact::keep(&issue, 80)),
        created_at: Some(situation.now.to_string()),
        documents: plan.documents,
        owner: situation.actor.session.clone(),
        budget: Budget::new(situation.prefs),
        mode: plan.mode.or(situation.prefs.execution.default_mode).unwrap_or_default(),
        mode_is_explicit: plan.mode.is_some(),
        ..Workflow::default()
    };
    out.log(Event::WorkflowStarted { title: workflow.title.clone() });
    out.tell(say::started(&workflow.title));
    if plan.quick {
        for gate in Gate::ALL.into_iter().filter(|gate| gate.closes_source()) {
            match situation.prefs.gate(gate) {
                GateRule::Required(key) => out.tell(say::gate_stays(gate, key)),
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
    out.bypass(Bypass::new(BypassReason::WorkflowParked, consent.channel(), reason, say::parked(&workflow.title)));
}

/// Brings a parked workflow back as it was; else lifts a pause or a halt. Either way it is the actor's from now on.
pub fn resume(workflow: &mut Workflow, situation: Situation, _: Consent, out: &mut Outbox) {
    let was_parked = workflow.parked.take().is_some();
    if !was_parked && workflow.hold.take().is_some_and(|hold| hold.kind == HoldKind::Halted) {
        workflow.budget.refill();
    }
    if !was_parked || situation.actor.session.is_some() {
        workflow.owner.clone_from(&situation.actor.session);
    }
    workflow.updated_at = situation.now;
    out.log(Event::WorkflowResumed);
    out.tell(say::resumed(&workflow.title));
}

/// For a command that needs a workflow whose gates hold.
pub fn in_force(workflow: Option<&mut Workflow>) -> Result<&mut Workflow> {
    match existing(workflow)? {
        workflow if workflow.is_in_force() => Ok(workflow),
        _ => Err(Error::new(say::workflow_is_parked(), say::person_resumes())),
    }
}

pub fn existing(workflow: Option<&mut Workflow>) -> Result<&mut Workflow> {
    workflow.ok_or_else(|| Error::new(say::no_workflow(), say::begin_with_start()))
}
