//! One piece of work, from its spec to its merge. Each rule takes the workflow that it is about.

pub mod approval;
pub mod binding;
mod dossier;
pub mod flags;
mod gates;
pub mod guidance;
mod hold;
pub mod inspector;
pub mod lifecycle;
mod place;
mod progress;
pub mod proofs;
pub mod question;
pub mod readiness;
pub mod receipt;
mod relisting;
pub mod report;
pub mod signal;
mod situation;
pub mod task_list;
pub mod task_loop;
mod task_prompt;
mod uncommitted;
pub mod verification;
pub mod waivers;
mod wording;

use std::collections::BTreeMap;

pub use dossier::{Dossier, Effort, Past, Shortcut, Survey};
pub use gates::{Bound, Gates, How, Pass, Standing};
pub use hold::{Cause, Hold, HoldKind};
pub use place::{Base, Checkout, DETACHED, Heir, Lease, Owner, Place};
pub use progress::{Budget, InHand, Progress, Stage, Task};
pub use situation::{Change, Checks, Evidence, Inspection, Sighting, Situation, Span};
pub use uncommitted::{Leftovers, Snapshot, Uncommitted};

use crate::config::Preferences;
use crate::model::time::DAY;
use crate::model::{Barrier, ExecutionMode, Gate, Label, Message, Phase, Time};

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Workflow {
    /// It never changes, though the branch may.
    pub id: String,
    pub title: String,
    pub issue: Option<String>,
    /// As written, since CCC's own states may hold any text here.
    pub created_at: Option<String>,
    pub updated_at: Time,
    /// The phase in which it was taken over from CCC. Such a workflow owes no documents.
    pub adopted_in: Option<Phase>,
    pub documents: Documents,
    pub owner: Owner,
    pub place: Place,
    pub gates: Gates,
    pub progress: Progress,
    pub budget: Budget,
    pub mode: ExecutionMode,
    /// `--mode` was given, and beats the preference.
    pub mode_is_explicit: bool,
    pub hold: Option<Hold>,
    /// The reason for parking.
    pub parked: Option<String>,
    pub dialogue: Dialogue,
    pub uncommitted: Uncommitted,
    /// Under their criteria's keys.
    pub proofs: BTreeMap<String, proofs::Proof>,
    pub signature: Option<receipt::Signature>,
    /// What cut its owner's last turn short, and what to do about it. The owner's next Stop or prompt clears it.
    pub interruption: Option<Message>,
}

/// Paths from the project's folder in a checkout.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Documents {
    pub spec: Option<String>,
    pub review: Option<String>,
    pub tasks: Option<String>,
}

/// What has passed between the agent and the person at the barriers.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Dialogue {
    /// The fingerprint that was last put to the person.
    pub asked: Option<String>,
    /// The fingerprint of Gate 3 at which `verify.commands` last passed.
    pub checked: Option<String>,
    pub rejection: Option<Rejection>,
    /// Counted so that an answer from before a rejection fits no question after it.
    pub rejections: u32,
    /// Digests of the review's needed rows as `decide` left them, by ID.
    pub decided: BTreeMap<String, String>,
    /// The commits between which the change lay when Gate 3 was last passed.
    pub approved_span: Option<Span>,
}

/// A person's reason for sending the agent back, until it is answered.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Rejection {
    pub reason: String,
    /// The rejected fingerprint, if the agent has heard the reason already. A newer one answers it.
    pub heard_at: Option<String>,
    /// A Stop has sent the agent back with it, which none does twice.
    pub is_passed_on: bool,
}

impl Rejection {
    fn is_unheard(&self) -> bool {
        self.heard_at.is_none() && !self.is_passed_on
    }
}

impl Documents {
    /// The one that the gate is judged on.
    pub fn of(&self, gate: Gate) -> Option<&str> {
        match gate {
            Gate::Spec => self.spec.as_deref(),
            Gate::Review => self.review.as_deref(),
            Gate::Merge => None,
        }
    }

    /// Their paths from the top of the repository, in which the project's folder is `prefix`.
    pub fn in_git(&self, prefix: &str) -> Vec<String> {
        self.all()
            .filter(|path| crate::documents::can_be_document(path))
            .map(|path| format!("{prefix}{path}"))
            .collect()
    }

    pub fn all(&self) -> impl Iterator<Item = &str> {
        [&self.spec, &self.review, &self.tasks]
            .into_iter()
            .flatten()
            .map(String::as_str)
    }
}

impl Dialogue {
    /// The person has said yes.
    fn conclude(&mut self) {
        self.asked = None;
        self.rejection = None;
    }
}

impl Workflow {
    /// It follows from the gates and the tasks. A gate that reopens does not turn it back to the spec or the review.
    pub fn phase(&self) -> Phase {
        match self.progress.stage {
            Stage::Unlisted if self.gates.pass(Gate::Spec).is_none() => {
                self.adopted_in.unwrap_or(Phase::Spec)
            }
            Stage::Unlisted if self.gates.pass(Gate::Review).is_none() => {
                self.adopted_in.unwrap_or_default().max(Phase::Review)
            }
            Stage::Unlisted => Phase::Decompose,
            Stage::Working => Phase::Execution,
            Stage::Replanning => Phase::Replan,
            Stage::Done
                if self.gates.is_passed(Gate::Merge) && self.progress.checkpoint.is_none() =>
            {
                Phase::Closure
            }
            Stage::Done => Phase::Verification,
        }
    }

    pub fn label(&self) -> Label {
        Label {
            id: self.id.clone(),
            branch: self.place.home.branch.clone(),
        }
    }

    /// Whether only the merge is left.
    pub fn has_reached_gate_3(&self) -> bool {
        self.progress.stage == Stage::Done && self.progress.checkpoint.is_none()
    }

    /// Whether its change matters yet: Gate 3 is due, has been asked for, or was passed.
    pub fn is_at_or_past_gate_3(&self) -> bool {
        self.progress.stage == Stage::Done || *self.gates.standing(Gate::Merge) != Standing::Ahead
    }

    pub fn is_adopted(&self) -> bool {
        self.adopted_in.is_some()
    }

    /// Whether its gates hold, as they do unless it is parked.
    pub fn is_in_force(&self) -> bool {
        self.parked.is_none()
    }

    /// What holds the work now.
    pub fn due(&self) -> Option<Barrier> {
        self.due_among(|_| true)
    }

    /// [`Self::due`], as if only the gates that `counts` were there.
    pub fn due_among(&self, counts: impl Fn(Gate) -> bool) -> Option<Barrier> {
        match Gate::ALL
            .into_iter()
            .find(|&gate| self.is_held_by(gate) && counts(gate))
        {
            Some(gate) if gate.closes_source() => Some(Barrier::Gate(gate)),
            _ if self.progress.checkpoint.is_some() => Some(Barrier::Checkpoint),
            gate => gate.map(Barrier::Gate),
        }
    }

    /// What stands between the work and its merge: what holds it now, else the next gate.
    pub fn next_barrier(&self) -> Option<Barrier> {
        self.due().or(self.gates.next().map(Barrier::Gate))
    }

    fn is_held_by(&self, gate: Gate) -> bool {
        match self.gates.standing(gate) {
            Standing::Passed(_) => false,
            Standing::Awaited => true,
            _ if !gate.closes_source() => self.progress.stage == Stage::Done,
            Standing::Reopened(_) => true,
            // CCC holds its work at a gate only by awaiting it.
            Standing::Ahead => !self.is_adopted() || self.progress.stage != Stage::Unlisted,
        }
    }

    /// CCC's `awaitingGate`.
    pub fn awaited_gate(&self) -> Option<Gate> {
        if let (Phase::Verification, Some(Barrier::Gate(gate))) = (self.phase(), self.due()) {
            return Some(gate);
        }
        Gate::ALL
            .into_iter()
            .find(|&gate| *self.gates.standing(gate) != Standing::Ahead && self.is_held_by(gate))
    }

    /// Whether Stop drives tasks now.
    pub fn is_looping(&self) -> bool {
        matches!(self.progress.stage, Stage::Working | Stage::Replanning)
            && self.due().is_none()
            && self.hold.is_none()
            && self.is_in_force()
    }

    /// Whether the runner's client has done what it was started for.
    pub fn has_served(&self, lease: Lease) -> bool {
        match lease.task {
            Some(index) => self.progress.done != index,
            None => self.progress.stage != Stage::Unlisted,
        }
    }

    /// Whether the runner's client has yet to do what it was started for, and nothing keeps it from that.
    pub fn is_owed_by_client(&self, lease: Lease) -> bool {
        !self.has_served(lease)
            && self.hold.is_none()
            && !self.due().is_some_and(Barrier::closes_source)
    }

    pub fn is_stale(&self, now: Time) -> bool {
        self.is_looping() && now.since(self.updated_at) > DAY
    }

    /// Whether a person has agreed to what is being built.
    pub fn has_approved_spec(&self) -> bool {
        self.phase() != Phase::Closure
            && matches!(self.gates.standing(Gate::Spec), Standing::Passed(pass) if pass.how != How::Waived)
    }

    pub fn effective_mode(&self, prefs: &Preferences) -> ExecutionMode {
        if self.mode_is_explicit || self.mode == ExecutionMode::Checkpoint {
            return self.mode;
        }
        prefs.execution.default_mode.unwrap_or(self.mode)
    }
}
