//! Gate 3: whether what git says would land may do so.

use std::collections::BTreeSet;

use super::{Facts, Input, State, View};
use crate::model::ref_update::{RefUpdate, Traffic};
use crate::model::{
    Decided, Diff, Event, Gate, Message, Need, Objection, Outbox, Rule, Undecided, text,
};
use crate::say;
use crate::workflow::{Workflow, guidance, waivers};

/// What one branch would take in.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Shipment {
    pub to: Target,
    /// The IDs of the workflows that some of its commits belong to.
    pub carries: BTreeSet<String>,
    pub load: Load,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Target {
    Local(String),
    Remote(String),
    /// The base of a pull request that could not be looked up, and that is not likely to be a workflow's.
    UnknownPullRequest,
    Unknown,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Load {
    Known {
        /// All that the branch would gain.
        whole: Diff,
        /// The IDs of the workflows whose every commit would arrive.
        complete: BTreeSet<String>,
        /// The change of each other commit, but for clean merges. None if there are too many to tell.
        strays: Option<Vec<Diff>>,
    },
    /// A commit that is yet to be made.
    NewCommit,
    Unknown,
}

/// The workflows that have a say: those whose commits it carries, and those that hold the actor.
fn holders<'a>(view: View<'a>, shipment: &Shipment) -> Vec<&'a Workflow> {
    let holds_target = |workflow: &&Workflow| match &shipment.to {
        Target::Local(branch) if workflow.place.branch() == Some(branch) => false,
        Target::Local(branch) | Target::Remote(branch) => view.facts.is_held(workflow, branch),
        Target::Unknown => true,
        // A person is asked about that.
        Target::UnknownPullRequest => false,
    };
    let carried = shipment
        .carries
        .iter()
        .filter_map(|id| view.state.workflows.get(id));
    let mut holders: Vec<_> = carried.filter(|workflow| workflow.is_in_force()).collect();
    holders.extend(
        view.holders()
            .filter(|workflow| !shipment.carries.contains(&workflow.id)),
    );
    holders.retain(holds_target);
    holders
}

/// The shipments, once every workflow that has a say in them has been compared with git.
pub fn shipments(view: View<'_>, traffic: Traffic) -> Decided<&[Shipment]> {
    let shipments = view
        .facts
        .shipments
        .as_deref()
        .ok_or(Undecided::Needs(Need::Shipments(traffic)))?;
    let holders = shipments
        .iter()
        .flat_map(|shipment| holders(view, shipment));
    let is_inspected = |id: &String| {
        view.facts
            .evidence
            .get(id)
            .is_some_and(|evidence| evidence.inspection.is_some())
    };
    let lacking: Vec<_> = holders
        .map(|workflow| workflow.id.clone())
        .filter(|id| !is_inspected(id))
        .collect();
    if lacking.is_empty() {
        Ok(shipments)
    } else {
        Err(Undecided::Needs(Need::Inspection(lacking)))
    }
}

/// Passes the waived gates of the workflows that the shipments would land or, if they carry none, of the actor's own.
pub fn pass_waived_gates(
    state: &mut State,
    facts: &Facts,
    shipments: &[Shipment],
    out: &mut Outbox,
) {
    for shipment in shipments {
        let holders = holders(View { state, facts }, shipment)
            .into_iter()
            .map(|workflow| workflow.id.clone());
        let is_landed = |id: &String| shipment.carries.contains(id) || shipment.carries.is_empty();
        for id in holders.filter(is_landed).collect::<Vec<_>>() {
            let situation = facts.situation_of(state, &id);
            if let Some(workflow) = state.workflows.get_mut(&id) {
                out.about(workflow.label(), |out| {
                    waivers::waive_ahead(workflow, situation, |_| true, out)
                });
            }
        }
    }
}

/// Why the shipment may not land. The first rule that matches wins.
pub fn refusal(view: View, shipment: &Shipment) -> Option<Message> {
    let holders = holders(view, shipment);
    let is_passed = |workflow: &&Workflow| workflow.next_barrier().is_none();
    let waits = |workflow: &Workflow| {
        let situation = view.facts.situation_of(view.state, &workflow.id);
        Some(say::merge_held(guidance::how_to_pass(
            workflow,
            situation,
            workflow.next_barrier()?,
        )))
    };
    let first = *holders.first()?;
    let is_unbound =
        |workflow: &&Workflow| is_passed(workflow) && workflow.gates.version(Gate::Merge).is_none();
    if shipment.to == Target::Unknown && !holders.iter().all(is_unbound) {
        return Some(say::name_the_branch());
    }
    if let Some(unpassed) = holders
        .iter()
        .find(|held| shipment.carries.contains(&held.id) && !is_passed(held))
    {
        return waits(unpassed);
    }
    if is_approved(view, &shipment.load) || is_unbound(&first) {
        return None;
    }
    match (&shipment.load, holders.iter().copied().find(is_passed)) {
        // As after `git merge --squash`. What the commit turns out to hold is looked at once it is made.
        (Load::NewCommit, Some(_)) => None,
        (Load::Unknown, Some(approved)) => {
            Some(say::cannot_tell_what_lands(approved.place.branch()))
        }
        (_, Some(approved)) => Some(say::another_change(approved.place.branch())),
        (_, None) => waits(first),
    }
}

/// Whether all that would land is the approved change of one workflow or another.
fn is_approved(view: View, load: &Load) -> bool {
    let Load::Known {
        whole,
        complete,
        strays,
    } = load
    else {
        return false;
    };
    let passed = || {
        view.state
            .workflows
            .all
            .iter()
            .filter(|workflow| workflow.next_barrier().is_none())
    };
    let is_an_approved_change = |diff: &Diff| {
        passed().any(|workflow| {
            workflow.gates.version(Gate::Merge)
                == Some(
                    &diff
                        .without(&view.facts.documents_in_git(workflow))
                        .digest(),
                )
        })
    };
    let is_made_of_them = strays.as_ref().is_some_and(|strays| {
        (!complete.is_empty() || !strays.is_empty())
            && complete
                .iter()
                .all(|id| passed().any(|workflow| workflow.id == *id))
            && strays.iter().all(is_an_approved_change)
    });
    is_an_approved_change(whole) || is_made_of_them
}

/// Git is about to push for the agent.
#[derive(Clone, Debug)]
pub struct Push {
    /// Its refs, for the log.
    pub summary: String,
    pub arrivals: Vec<RefUpdate>,
}

impl Input for Push {
    type Verdict = Option<Objection>;

    fn apply(
        &self,
        state: &mut State,
        facts: &Facts,
        out: &mut Outbox,
    ) -> Decided<Option<Objection>> {
        let shipments = shipments(
            View { state, facts },
            Traffic::Arrivals(self.arrivals.clone()),
        )?
        .to_vec();
        pass_waived_gates(state, facts, &shipments, out);
        let Some(reason) = shipments
            .iter()
            .find_map(|shipment| refusal(View { state, facts }, shipment))
        else {
            return Ok(None);
        };
        let call = text::clip(&self.summary, 300);
        if facts.prefs.observes() {
            out.log(Event::WouldBlock {
                rule: Rule::MergeHeld,
                what: call.into(),
            });
            return Ok(None);
        }
        out.log(Event::Denied {
            rule: Rule::MergeHeld,
            call,
        });
        Ok(Some(Objection::new(Rule::MergeHeld, reason)))
    }
}

/// Held branches have moved during a call of the agent's. It is judged as things stood before that call.
#[derive(Clone, Debug)]
pub struct Landed {
    pub call: String,
    /// Its words were those of a command that moves a branch.
    pub is_overt: bool,
    pub arrivals: Vec<RefUpdate>,
}

impl Input for Landed {
    type Verdict = ();

    fn apply(&self, state: &mut State, facts: &Facts, out: &mut Outbox) -> Decided<()> {
        let shipments = shipments(
            View { state, facts },
            Traffic::Arrivals(self.arrivals.clone()),
        )?
        .to_vec();
        pass_waived_gates(state, facts, &shipments, out);
        for shipment in shipments
            .iter()
            .filter(|shipment| refusal(View { state, facts }, shipment).is_some())
        {
            let (Target::Local(onto) | Target::Remote(onto)) = &shipment.to else {
                continue;
            };
            // While a script runs, a person may well commit in another checkout.
            if !self.is_overt
                && shipment.carries.is_empty()
                && facts.here.branch.as_ref() != Some(onto)
            {
                continue;
            }
            out.log(Event::LandingBreach {
                call: self.call.clone(),
                onto: onto.clone(),
            });
            if !facts.prefs.observes() {
                out.tell_person(say::landing_breach(&self.call, onto));
                out.tell_agent(say::agent::landed_unapproved(onto));
            }
        }
        Ok(())
    }
}
