//! What a workflow is.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use super::{Barrier, Gate, How, Pass};
use crate::config::Preferences;
use crate::model::time::Time;
use crate::store::is_default;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Phase {
    Intake,
    #[default]
    Spec,
    Review,
    Decompose,
    Execution,
    Replan,
    Verification,
    Closure,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "snake_case")]
pub enum ExecutionMode {
    #[default]
    Quick,
    Tdd,
    Pair,
    Checkpoint,
    Swarm,
    Spike,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum HoldKind {
    Paused,
    /// Paused until `verify.commands` are trusted.
    Untrusted,
    /// Stopped at a cap.
    Halted,
}

/// Why the loop is not running.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Hold {
    pub kind: HoldKind,
    pub reason: String,
}

/// A person's reason for sending the agent back, until a Stop has passed it on.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Rejection {
    pub reason: String,
    /// The rejected version, if the agent has heard the reason already. A newer one answers it.
    #[serde(default, skip_serializing_if = "is_default")]
    pub heard_at: Option<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Task {
    pub title: String,
    #[serde(default, skip_serializing_if = "is_default")]
    pub checkpoint: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Workflow {
    // CCC's fields.
    pub linear_issue: Option<String>,
    pub phase: Phase,
    pub task_index: u32,
    pub total_tasks: u32,
    pub task_iteration: u32,
    pub max_task_iterations: u32,
    pub global_iteration: u32,
    pub max_global_iterations: u32,
    pub execution_mode: ExecutionMode,
    pub gates_passed: BTreeSet<Gate>,
    pub awaiting_gate: Option<Gate>,
    pub spec_path: Option<String>,
    pub replan_count: u32,
    pub created_at: Option<String>,
    pub last_updated_at: Time,

    // Ours.
    pub title: String,
    #[serde(skip_serializing_if = "is_default")]
    pub review_path: Option<String>,
    #[serde(skip_serializing_if = "is_default")]
    pub tasks_path: Option<String>,
    #[serde(skip_serializing_if = "is_default")]
    pub mode_is_explicit: bool,
    #[serde(skip_serializing_if = "is_default")]
    pub adopted: bool,
    /// False only between adoption and the first look at the documents.
    pub bound: bool,
    #[serde(skip_serializing_if = "is_default")]
    pub owner: Option<String>,
    #[serde(skip_serializing_if = "is_default")]
    pub branch: Option<String>,
    #[serde(skip_serializing_if = "is_default")]
    pub hold: Option<Hold>,
    /// The reason for parking.
    #[serde(skip_serializing_if = "is_default")]
    pub parked: Option<String>,
    /// Empty where the tasks were only counted.
    #[serde(skip_serializing_if = "is_default")]
    pub tasks: Vec<Task>,
    /// The finished task that awaits approval.
    #[serde(skip_serializing_if = "is_default")]
    pub checkpoint: Option<u32>,
    #[serde(skip_serializing_if = "is_default")]
    pub passes: BTreeMap<Gate, Pass>,
    /// The last barrier, and version of it, that was put to the person.
    #[serde(skip_serializing_if = "is_default")]
    pub asked: Option<String>,
    #[serde(skip_serializing_if = "is_default")]
    pub rejection: Option<Rejection>,
    /// Counted so that an answer from before a rejection fits no question after it.
    #[serde(skip_serializing_if = "is_default")]
    pub rejections: u32,
    /// Digests of the needed rows of the review as `decide` left them, by ID.
    #[serde(skip_serializing_if = "is_default")]
    pub decided: BTreeMap<String, String>,
    /// The version of Gate 3 at which `verify.commands` last passed.
    #[serde(skip_serializing_if = "is_default")]
    pub checked: Option<String>,
}

impl Default for Workflow {
    fn default() -> Self {
        Self {
            linear_issue: None,
            phase: Phase::default(),
            task_index: 0,
            total_tasks: 0,
            task_iteration: 1,
            max_task_iterations: 5,
            global_iteration: 0,
            max_global_iterations: 50,
            execution_mode: ExecutionMode::default(),
            gates_passed: BTreeSet::new(),
            awaiting_gate: None,
            spec_path: None,
            replan_count: 0,
            created_at: None,
            last_updated_at: Time::default(),
            title: String::new(),
            review_path: None,
            tasks_path: None,
            mode_is_explicit: false,
            adopted: false,
            bound: false,
            owner: None,
            branch: None,
            hold: None,
            parked: None,
            tasks: Vec::new(),
            checkpoint: None,
            passes: BTreeMap::new(),
            asked: None,
            rejection: None,
            rejections: 0,
            decided: BTreeMap::new(),
            checked: None,
        }
    }
}

impl Workflow {
    pub fn has_passed(&self, gate: Gate) -> bool {
        self.gates_passed.contains(&gate)
    }

    pub fn next_gate(&self) -> Option<Gate> {
        Gate::ALL.into_iter().find(|gate| !self.has_passed(*gate))
    }

    /// What holds the work now. An adopted workflow meets Gates 1 and 2 only if it awaits them or they reopen.
    pub fn due(&self) -> Option<Barrier> {
        self.due_among(|_| true)
    }

    /// [`Self::due`], as if only the gates that `counts` were there.
    pub fn due_among(&self, counts: impl Fn(Gate) -> bool) -> Option<Barrier> {
        let holds = |gate: &Gate| {
            let reached = match gate {
                Gate::Merge => self.phase >= Phase::Verification,
                _ => !self.adopted || self.passes.contains_key(gate) || self.phase >= Phase::Execution,
            };
            !self.has_passed(*gate) && (reached || self.awaiting_gate == Some(*gate)) && counts(*gate)
        };
        let gate = Gate::ALL.into_iter().find(holds).map(Barrier::Gate);
        gate.filter(|gate| gate.closes_source()).or(self.checkpoint.map(|_| Barrier::Checkpoint)).or(gate)
    }

    /// Brings `phase` and `awaitingGate` into line with the gates and the tasks.
    pub fn settle(&mut self) {
        self.awaiting_gate.take_if(|gate| self.gates_passed.contains(gate));
        let tasks_done = self.total_tasks > 0 && self.task_index >= self.total_tasks;
        self.phase = match (self.phase, self.next_gate()) {
            (Phase::Intake | Phase::Spec, Some(Gate::Review)) => Phase::Review,
            (Phase::Intake | Phase::Spec | Phase::Review, Some(Gate::Merge) | None) => Phase::Decompose,
            (Phase::Execution, _) if tasks_done => Phase::Verification,
            (Phase::Closure, _) if !self.has_passed(Gate::Merge) => Phase::Verification,
            (phase, _) => phase,
        };
        if self.phase == Phase::Verification {
            match self.due() {
                None => self.phase = Phase::Closure,
                Some(Barrier::Gate(gate)) => self.awaiting_gate = Some(gate),
                Some(Barrier::Checkpoint) => {}
            }
        }
    }

    /// Closes a gate because `awaitingGate` was set from outside.
    pub fn request(&mut self, gate: Option<Gate>, now: Time) {
        self.gates_passed.retain(|passed| Some(*passed) != gate);
        self.passes.retain(|passed, _| Some(*passed) != gate);
        (self.awaiting_gate, self.last_updated_at, self.asked) = (gate, now, None);
        self.settle();
    }

    /// Whether Stop drives tasks now.
    pub fn is_looping(&self) -> bool {
        matches!(self.phase, Phase::Execution | Phase::Replan)
            && self.due().is_none()
            && self.hold.is_none()
            && self.parked.is_none()
    }

    /// Whether a person has agreed to what is being built.
    pub fn has_approved_spec(&self) -> bool {
        self.phase != Phase::Closure
            && self.has_passed(Gate::Spec)
            && self.passes.get(&Gate::Spec).is_some_and(|pass| pass.how != How::Waived)
    }

    pub fn mode(&self, prefs: &Preferences) -> ExecutionMode {
        let fixed = self.mode_is_explicit || self.execution_mode == ExecutionMode::Checkpoint;
        prefs.set("execution.default_mode").filter(|_| !fixed).unwrap_or(self.execution_mode)
    }

    pub fn max_attempts(&self, prefs: &Preferences) -> u32 {
        prefs.set("execution.max_task_iterations").unwrap_or(self.max_task_iterations)
    }

    pub fn max_iterations(&self, prefs: &Preferences) -> u32 {
        prefs.set("execution.max_global_iterations").unwrap_or(self.max_global_iterations)
    }

    pub fn task(&self, index: u32) -> Option<&Task> {
        self.tasks.get(index as usize)
    }

    /// "task 2 of 3 (Quote commas)".
    pub fn describe_task(&self, index: u32) -> String {
        let (number, total) = (index.saturating_add(1), self.total_tasks);
        let title = self.task(index).map(|task| format!(" ({})", task.title)).unwrap_or_default();
        t!("task {number} of {total}{title}", "タスク {number}/{total}{title}")
    }

    pub fn document(&self, gate: Gate) -> Option<&str> {
        match gate {
            Gate::Spec => self.spec_path.as_deref(),
            Gate::Review => self.review_path.as_deref(),
            Gate::Merge => None,
        }
    }

    pub fn documents(&self) -> impl Iterator<Item = &str> {
        [&self.spec_path, &self.review_path, &self.tasks_path].into_iter().flatten().map(String::as_str)
    }
}
