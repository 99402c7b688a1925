//! A workflow as it is stored. CCC's fields come first, and several of them are derived from the model.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use super::each;
use super::tasks::{InHand, Lease, Leftovers, Proof, Signature, Task};
use crate::model::{Channel, ExecutionMode, Gate, Message, Phase, Time, is_default};
use crate::say;
use crate::workflow::{
    self as model, Bound, Budget, Cause, Checkout, Dialogue, Documents, Gates, Heir, HoldKind, How,
    Owner, Place, Progress, Stage, Standing, Uncommitted,
};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Workflow {
    // CCC's fields.
    pub linear_issue: Option<String>,
    pub phase: Phase,
    task_index: u32,
    total_tasks: u32,
    task_iteration: u32,
    max_task_iterations: u32,
    global_iteration: u32,
    max_global_iterations: u32,
    execution_mode: ExecutionMode,
    pub gates_passed: BTreeSet<Gate>,
    pub awaiting_gate: Option<Gate>,
    spec_path: Option<String>,
    replan_count: u32,
    created_at: Option<String>,
    pub last_updated_at: Time,

    // Ours.
    title: String,
    #[serde(skip_serializing_if = "is_default")]
    review_path: Option<String>,
    #[serde(skip_serializing_if = "is_default")]
    tasks_path: Option<String>,
    #[serde(skip_serializing_if = "is_default")]
    mode_is_explicit: bool,
    #[serde(skip_serializing_if = "is_default")]
    adopted: bool,
    /// False in CCC's own files, and between adoption and the first look at the documents.
    pub bound: bool,
    #[serde(skip_serializing_if = "is_default")]
    pub owner: Option<String>,
    #[serde(skip_serializing_if = "is_default")]
    branch: Option<String>,
    #[serde(skip_serializing_if = "is_default")]
    hold: Option<Hold>,
    #[serde(skip_serializing_if = "is_default")]
    parked: Option<String>,
    #[serde(skip_serializing_if = "is_default")]
    tasks: Vec<Task>,
    #[serde(skip_serializing_if = "is_default")]
    checkpoint: Option<u32>,
    /// A gate that is here and not in `gates_passed` has reopened.
    #[serde(skip_serializing_if = "is_default")]
    passes: BTreeMap<Gate, Pass>,
    #[serde(skip_serializing_if = "is_default")]
    asked: Option<String>,
    #[serde(skip_serializing_if = "is_default")]
    rejection: Option<Rejection>,
    #[serde(skip_serializing_if = "is_default")]
    rejections: u32,
    #[serde(skip_serializing_if = "is_default")]
    decided: BTreeMap<String, String>,
    #[serde(skip_serializing_if = "is_default")]
    checked: Option<String>,

    // Since version 2.
    /// Empty in CCC's files and in version 1's, whose one workflow has yet to be given its place.
    #[serde(skip_serializing_if = "is_default")]
    pub id: String,
    #[serde(skip_serializing_if = "is_default")]
    pub folder: String,
    #[serde(skip_serializing_if = "is_default")]
    base: Option<Base>,
    #[serde(skip_serializing_if = "is_default")]
    began_at: Option<String>,
    #[serde(skip_serializing_if = "is_default")]
    owner_is: Option<Absence>,
    #[serde(skip_serializing_if = "is_default")]
    uncommitted_before_tasks: Option<BTreeSet<String>>,
    #[serde(skip_serializing_if = "is_default")]
    left_by_tasks: Vec<String>,
    #[serde(skip_serializing_if = "is_default")]
    approved_span: Option<Span>,
    #[serde(skip_serializing_if = "is_default")]
    deferred: BTreeSet<u32>,
    #[serde(skip_serializing_if = "is_default")]
    in_hand: InHand,
    #[serde(skip_serializing_if = "is_default")]
    leftovers: Option<Leftovers>,
    #[serde(skip_serializing_if = "is_default")]
    left_off_by: Option<String>,
    #[serde(skip_serializing_if = "is_default")]
    proofs: BTreeMap<String, Proof>,
    #[serde(skip_serializing_if = "is_default")]
    signature: Option<Signature>,
    #[serde(skip_serializing_if = "is_default")]
    interruption: Option<Message>,
}

/// What the owner is, if not a session that drives the workflow by itself.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
enum Absence {
    /// A client of the runner's.
    Lent(Lease),
    Released,
    Ended,
    /// Cleared, in this folder.
    ClearedIn(String),
    /// Cleared, and followed by this session.
    FollowedBy(String),
}

stored! {
    struct Base of model::Base {
        branch: String,
        remote: String,
    }
}

stored! {
    struct Span of model::Span {
        #[serde(default, skip_serializing_if = "is_default")]
        from: Option<String>,
        #[serde(default, skip_serializing_if = "is_default")]
        to: Option<String>,
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Pass {
    how: How,
    at: Time,
    #[serde(default, skip_serializing_if = "is_default")]
    version: Option<String>,
    #[serde(default, skip_serializing_if = "is_default")]
    by: Option<String>,
    #[serde(default, skip_serializing_if = "is_default")]
    channel: Option<Channel>,
    #[serde(default, skip_serializing_if = "is_default")]
    autonomy: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    checksum: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Hold {
    kind: HoldKind,
    /// In English.
    reason: String,
    /// The same before it was worded, so that it can be shown in any language.
    #[serde(default, skip_serializing_if = "is_default")]
    message: Option<Message>,
    #[serde(default, skip_serializing_if = "is_default")]
    cause: Cause,
}

stored! {
    struct Rejection of model::Rejection {
        reason: String,
        #[serde(rename = "heard_at", default, skip_serializing_if = "is_default")]
        heard_at: Option<String>,
        #[serde(default, skip_serializing_if = "is_default")]
        is_passed_on: bool,
    }
}

/// What a field that CCC leaves out is taken to be.
impl Default for Workflow {
    fn default() -> Self {
        Self {
            bound: false,
            ..model::Workflow::default().into()
        }
    }
}

impl From<model::Workflow> for Workflow {
    fn from(workflow: model::Workflow) -> Self {
        let passes = || {
            Gate::ALL
                .into_iter()
                .filter_map(|gate| Some((gate, workflow.gates.pass(gate)?)))
        };
        let stored_pass = |pass: &model::Pass| Pass {
            how: pass.how,
            at: pass.at,
            version: pass.version().map(str::to_owned),
            by: pass.by.clone(),
            channel: pass.channel,
            autonomy: pass.is_by_autonomy,
            checksum: pass.checksum.clone(),
        };
        let (owner, owner_is) = stored_owner(workflow.owner.clone());
        Self {
            phase: workflow.phase(),
            gates_passed: workflow.gates.passed().collect(),
            awaiting_gate: workflow.awaited_gate(),
            passes: passes()
                .map(|(gate, pass)| (gate, stored_pass(pass)))
                .collect(),
            bound: passes().all(|(_, pass)| pass.bound != Bound::FirstLook),
            adopted: workflow.is_adopted(),
            linear_issue: workflow.issue,
            task_index: workflow.progress.done,
            total_tasks: workflow.progress.total,
            task_iteration: workflow.budget.attempt,
            max_task_iterations: workflow.budget.max_attempts,
            global_iteration: workflow.budget.iterations,
            max_global_iterations: workflow.budget.max_iterations,
            execution_mode: workflow.mode,
            spec_path: workflow.documents.spec,
            replan_count: workflow.budget.replans,
            created_at: workflow.created_at,
            last_updated_at: workflow.updated_at,
            title: workflow.title,
            review_path: workflow.documents.review,
            tasks_path: workflow.documents.tasks,
            mode_is_explicit: workflow.mode_is_explicit,
            owner,
            branch: workflow.place.home.branch,
            hold: workflow.hold.map(Hold::from),
            parked: workflow.parked,
            tasks: each(workflow.progress.tasks),
            checkpoint: workflow.progress.checkpoint,
            asked: workflow.dialogue.asked,
            rejection: workflow.dialogue.rejection.map(Into::into),
            rejections: workflow.dialogue.rejections,
            decided: workflow.dialogue.decided,
            checked: workflow.dialogue.checked,
            id: workflow.id,
            folder: workflow.place.home.folder,
            base: workflow.place.base.map(Into::into),
            began_at: workflow.place.began_at,
            owner_is,
            uncommitted_before_tasks: workflow.uncommitted.before_tasks,
            left_by_tasks: workflow.uncommitted.left_by_tasks,
            approved_span: workflow.dialogue.approved_span.map(Into::into),
            deferred: workflow.progress.deferred,
            in_hand: workflow.progress.in_hand.into(),
            leftovers: workflow.uncommitted.leftovers.map(Into::into),
            left_off_by: workflow.uncommitted.left_off_by,
            proofs: workflow
                .proofs
                .into_iter()
                .map(|(key, proof)| (key, proof.into()))
                .collect(),
            signature: workflow.signature.map(Into::into),
            interruption: workflow.interruption,
        }
    }
}

fn stored_owner(owner: Owner) -> (Option<String>, Option<Absence>) {
    match owner {
        Owner::Awaited => (None, None),
        Owner::Session(id) => (Some(id), None),
        Owner::Client(id, lease) => (Some(id), Some(Absence::Lent(lease.into()))),
        Owner::Released(id) => (Some(id), Some(Absence::Released)),
        Owner::Ended(id, Heir::None) => (Some(id), Some(Absence::Ended)),
        Owner::Ended(id, Heir::Expected(folder)) => (Some(id), Some(Absence::ClearedIn(folder))),
        Owner::Ended(id, Heir::Session(heir)) => (Some(id), Some(Absence::FollowedBy(heir))),
    }
}

fn owner(id: Option<String>, absence: Option<Absence>) -> Owner {
    let Some(id) = id else { return Owner::Awaited };
    match absence {
        None => Owner::Session(id),
        Some(Absence::Lent(lease)) => Owner::Client(id, lease.into()),
        Some(Absence::Released) => Owner::Released(id),
        Some(Absence::Ended) => Owner::Ended(id, Heir::None),
        Some(Absence::ClearedIn(folder)) => Owner::Ended(id, Heir::Expected(folder)),
        Some(Absence::FollowedBy(heir)) => Owner::Ended(id, Heir::Session(heir)),
    }
}

impl From<Workflow> for model::Workflow {
    fn from(stored: Workflow) -> Self {
        Self {
            gates: stored.gates(),
            progress: Progress {
                stage: stored.stage(),
                tasks: each(stored.tasks),
                total: stored.total_tasks,
                done: stored.task_index,
                checkpoint: stored.checkpoint,
                deferred: stored.deferred,
                in_hand: stored.in_hand.into(),
            },
            title: stored.title,
            issue: stored.linear_issue,
            created_at: stored.created_at,
            updated_at: stored.last_updated_at,
            adopted_in: stored.adopted.then_some(stored.phase),
            documents: Documents {
                spec: stored.spec_path,
                review: stored.review_path,
                tasks: stored.tasks_path,
            },
            id: stored.id,
            owner: owner(stored.owner, stored.owner_is),
            place: Place {
                home: Checkout {
                    folder: stored.folder,
                    branch: stored.branch,
                },
                base: stored.base.map(Into::into),
                began_at: stored.began_at,
            },
            uncommitted: Uncommitted {
                before_tasks: stored.uncommitted_before_tasks,
                left_by_tasks: stored.left_by_tasks,
                leftovers: stored.leftovers.map(Into::into),
                left_off_by: stored.left_off_by,
            },
            proofs: stored
                .proofs
                .into_iter()
                .map(|(key, proof)| (key, proof.into()))
                .collect(),
            signature: stored.signature.map(Into::into),
            interruption: stored.interruption,
            budget: Budget {
                attempt: stored.task_iteration,
                max_attempts: stored.max_task_iterations,
                iterations: stored.global_iteration,
                max_iterations: stored.max_global_iterations,
                replans: stored.replan_count,
            },
            mode: stored.execution_mode,
            mode_is_explicit: stored.mode_is_explicit,
            hold: stored.hold.map(Into::into),
            parked: stored.parked,
            dialogue: Dialogue {
                asked: stored.asked,
                checked: stored.checked,
                rejection: stored.rejection.map(Into::into),
                rejections: stored.rejections,
                decided: stored.decided,
                approved_span: stored.approved_span.map(Into::into),
            },
        }
    }
}

impl Workflow {
    fn stage(&self) -> Stage {
        match self.phase {
            Phase::Intake | Phase::Spec | Phase::Review | Phase::Decompose => Stage::Unlisted,
            Phase::Execution if self.total_tasks > 0 && self.task_index >= self.total_tasks => {
                Stage::Done
            }
            Phase::Execution => Stage::Working,
            Phase::Replan => Stage::Replanning,
            Phase::Verification | Phase::Closure => Stage::Done,
        }
    }

    fn gates(&self) -> Gates {
        let mut gates = Gates::default();
        for (&gate, pass) in &self.passes {
            let bound = if self.bound || pass.version.is_some() {
                pass.version.clone().into()
            } else {
                Bound::FirstLook
            };
            let pass = model::Pass {
                how: pass.how,
                at: pass.at,
                bound,
                by: pass.by.clone(),
                channel: pass.channel,
                is_by_autonomy: pass.autonomy,
                checksum: pass.checksum.clone(),
            };
            gates.set(
                gate,
                if self.gates_passed.contains(&gate) {
                    Standing::Passed(pass)
                } else {
                    Standing::Reopened(pass)
                },
            );
        }
        if let Some(gate) = self.awaiting_gate {
            gates.put_to_person(gate);
        }
        gates
    }
}

impl From<model::Hold> for Hold {
    fn from(
        model::Hold {
            kind,
            reason,
            cause,
        }: model::Hold,
    ) -> Self {
        let is_worded = matches!(reason, Message::Verbatim(_));
        Self {
            kind,
            reason: say::in_english(&reason),
            message: (!is_worded).then_some(reason),
            cause,
        }
    }
}

impl From<Hold> for model::Hold {
    fn from(stored: Hold) -> Self {
        Self {
            kind: stored.kind,
            reason: stored.message.unwrap_or(stored.reason.into()),
            cause: stored.cause,
        }
    }
}
