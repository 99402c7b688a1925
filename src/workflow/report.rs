//! All that whoever approves Gate 3 should see. It is computed; no model judges it.

use super::flags::{self, Flag};
use super::proofs::{self, Proof};
use super::{Dossier, Effort, How, Situation, Standing, Workflow, readiness, task_list, waivers};
use crate::documents::spec::Criterion;
use crate::model::{Barrier, Gate, Message, redact, words};
use crate::say;

/// How many flags a question or a status shows.
const MAX_FLAGS: usize = 12;

pub struct Report<'a> {
    pub workflow: &'a Workflow,
    pub dossier: &'a Dossier,
    /// The changed files, less the workflow's own documents.
    pub files: Vec<&'a str>,
    /// None if git cannot tell the change.
    pub digest: Option<String>,
    pub gates: [(Gate, GateStatus); 3],
    pub flags: Vec<Flag>,
    pub criteria: Vec<(Criterion, Option<&'a Proof>)>,
    pub tasks: Vec<TaskLine>,
    /// Each command, with whether it passed when the checks last ran; none if that run did not reach it.
    pub checks: Vec<(String, Option<bool>)>,
}

words! {
    pub enum GateStatus {
        Approved = "approved",
        Forced = "forced",
        Waived = "waived",
        Adopted = "adopted",
        Reopened = "reopened",
        Awaiting = "awaiting",
        Due = "due",
        Ahead = "ahead",
    }
}

words! {
    pub enum TaskStatus {
        Done = "done",
        Open = "open",
        Deferred = "deferred",
        Dropped = "dropped",
    }
}

#[derive(Clone, Debug)]
pub struct TaskLine {
    pub title: String,
    pub status: TaskStatus,
    pub effort: Effort,
}

pub fn gate_status(workflow: &Workflow, situation: Situation, gate: Gate) -> GateStatus {
    let barrier = Barrier::Gate(gate);
    match workflow.gates.standing(gate) {
        Standing::Passed(pass) => match pass.how {
            How::Approved => GateStatus::Approved,
            How::Forced => GateStatus::Forced,
            How::Waived => GateStatus::Waived,
            How::Adopted => GateStatus::Adopted,
        },
        Standing::Reopened(_) => GateStatus::Reopened,
        _ if waivers::unwaived(workflow, situation) != Some(barrier) => GateStatus::Ahead,
        _ if readiness::owed(workflow, situation, barrier).is_none() => GateStatus::Awaiting,
        _ => GateStatus::Due,
    }
}

impl GateStatus {
    pub fn describe(self) -> Message {
        match self {
            Self::Approved => say::status_approved(),
            Self::Forced => say::status_forced(),
            Self::Waived => say::status_waived(),
            Self::Adopted => say::status_adopted(),
            Self::Reopened => say::status_reopened(),
            Self::Awaiting => say::status_awaiting(),
            Self::Due => say::status_due(),
            Self::Ahead => say::status_ahead(),
        }
    }
}

impl<'a> Report<'a> {
    /// None if the dossier has not been gathered.
    pub fn of(workflow: &'a Workflow, situation: Situation<'a>) -> Option<Self> {
        let dossier = situation.evidence.dossier.as_ref()?;
        let diff = situation.evidence.change().map(|change| &change.diff);
        let tasks = tasks(workflow, situation, dossier);
        let with_proof = |criterion| {
            let proof = proofs::of(workflow, situation, &criterion);
            (criterion, proof)
        };
        Some(Self {
            workflow,
            dossier,
            files: diff
                .iter()
                .flat_map(|diff| diff.0.keys())
                .map(String::as_str)
                .collect(),
            digest: diff.map(|diff| diff.digest()),
            gates: Gate::ALL.map(|gate| (gate, gate_status(workflow, situation, gate))),
            flags: flags::raised(workflow, situation, dossier, &tasks),
            criteria: proofs::criteria(situation)
                .into_iter()
                .map(with_proof)
                .collect(),
            checks: checks(situation, dossier),
            tasks,
        })
    }

    /// One sentence: where the work stands, and whether anything is flagged.
    pub fn verdict(&self) -> Message {
        let [.., (_, merge)] = self.gates;
        let standing = match (merge, self.workflow.due()) {
            (_, Some(barrier)) if barrier.closes_source() => say::verdict_held(barrier),
            (GateStatus::Approved, _) => say::verdict_approved(),
            (GateStatus::Forced | GateStatus::Waived | GateStatus::Adopted, _) => {
                say::verdict_bypassed(merge.describe())
            }
            (GateStatus::Reopened, _) => say::verdict_reopened(),
            (GateStatus::Awaiting, _) => say::verdict_ready(),
            _ if self.workflow.has_reached_gate_3() => say::verdict_built(),
            _ => say::verdict_unfinished(),
        };
        standing.then(match self.flags.len() {
            0 => say::no_flags(),
            1 => say::one_flag(),
            count => say::flags_raised(count),
        })
    }

    /// None without git.
    pub fn size(&self) -> Option<Message> {
        let (place, survey) = (&self.workflow.place, &self.dossier.survey);
        let files = if self.files.len() == 1 {
            say::one_file()
        } else {
            say::files(self.files.len())
        };
        let size = say::change_size(
            place.branch(),
            place.base_branch(),
            files,
            survey.added,
            survey.removed,
        );
        self.digest.is_some().then_some(size)
    }

    /// The flags, then open work, then the size of the change.
    pub fn digest_for_gate(&self) -> Vec<Message> {
        let mut lines = Vec::new();
        if !self.flags.is_empty() {
            lines.push(say::look_at(say::some_of(
                self.flags.iter().map(Flag::line),
                MAX_FLAGS,
            )));
        }
        let open: Vec<_> = self
            .tasks
            .iter()
            .filter(|task| task.status == TaskStatus::Open)
            .collect();
        if !open.is_empty() {
            lines.push(say::never_run(say::some_of(
                open.iter().map(|task| Message::from(&task.title)),
                MAX_FLAGS,
            )));
        }
        lines.extend(self.size());
        lines
    }
}

fn tasks(workflow: &Workflow, situation: Situation, dossier: &Dossier) -> Vec<TaskLine> {
    let progress = &workflow.progress;
    let line = |title: String, status| TaskLine {
        title,
        status,
        effort: Effort::default(),
    };
    let mut lines = Vec::new();
    for index in 0..progress.total.min(task_list::MAX_TASKS * 2) {
        let status = match index < progress.done {
            true if progress.deferred.contains(&index) => TaskStatus::Deferred,
            true => TaskStatus::Done,
            false => TaskStatus::Open,
        };
        let effort = dossier
            .past
            .efforts
            .get(&index)
            .cloned()
            .unwrap_or_default();
        let is_taken_up = status == TaskStatus::Deferred && progress.is_listed_again(index);
        if !is_taken_up {
            lines.push(TaskLine {
                effort,
                ..line(progress.title(index), status)
            });
        }
    }
    for title in &dossier.past.dropped {
        // One that came back and was run is not missing.
        if !lines
            .iter()
            .any(|listed| listed.title == *title && listed.effort.attempts > 0)
        {
            lines.push(line(title.clone(), TaskStatus::Dropped));
        }
    }
    let unknown = task_list::unknown_to_the_loop(workflow, situation);
    lines.extend(
        unknown
            .into_iter()
            .map(|task| line(task.title, TaskStatus::Open)),
    );
    lines
}

fn checks(situation: Situation, dossier: &Dossier) -> Vec<(String, Option<bool>)> {
    let outcome = |command: String| {
        let passed = dossier.past.last_checks.as_ref().and_then(|(ran, passed)| {
            let place = ran.iter().position(|one| *one == command)?;
            (place <= *passed).then_some(place < *passed)
        });
        (command, passed)
    };
    situation
        .prefs
        .verify
        .commands
        .iter()
        .map(|command| redact::keep(command, 300))
        .map(outcome)
        .collect()
}
