//! All that whoever approves Gate 3 should see. It is computed; no model judges it.

use super::flags::{self, Flag};
use super::proofs::{self, Proof};
use super::{
    How, LoggedHistory, ReportData, Standing, TaskEffort, Workflow, WorkflowContext, readiness,
    task_list, waivers,
};
use crate::documents::spec::Criterion;
use crate::model::{Barrier, Gate, Known, Message, redact, words};
use crate::say;

/// How many flags a question or a status shows.
const MAX_FLAGS: usize = 12;

pub struct Report {
    pub workflow: Workflow,
    pub data: ReportData,
    /// The changed files, less the workflow's own documents.
    pub files: Vec<String>,
    /// None if git cannot tell the change.
    pub digest: Option<String>,
    pub gates: [(Gate, GateStatus); 3],
    pub flags: Vec<Flag>,
    pub criteria: Vec<(Criterion, Option<Proof>)>,
    pub tasks: Vec<TaskLine>,
    /// Each command, with whether it passed in the last run. None if that run did not reach it.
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
    pub effort: TaskEffort,
}

impl TaskLine {
    fn never_run(title: String, status: TaskStatus) -> Self {
        Self {
            title,
            status,
            effort: TaskEffort::default(),
        }
    }
}

pub fn gate_status(workflow: &Workflow, context: WorkflowContext, gate: Gate) -> Known<GateStatus> {
    let barrier = Barrier::Gate(gate);
    Ok(match workflow.gates.valid_pass(gate).map(|pass| pass.how) {
        Some(How::Approved) => GateStatus::Approved,
        Some(How::Forced) => GateStatus::Forced,
        Some(How::Waived) => GateStatus::Waived,
        Some(How::Adopted) => GateStatus::Adopted,
        None if workflow.gates.standing(gate) == Standing::Reopened => GateStatus::Reopened,
        None if waivers::unwaived(workflow, context) != Some(barrier) => GateStatus::Ahead,
        None if readiness::owed(workflow, context, barrier)?.is_none() => GateStatus::Awaiting,
        None => GateStatus::Due,
    })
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

impl Report {
    pub fn of(workflow: &Workflow, context: WorkflowContext) -> Known<Self> {
        let data = context.report_data()?;
        let diff = context.change()?.map(|change| &change.diff);
        let mut criteria = Vec::new();
        for criterion in proofs::criteria(context)? {
            let proof = proofs::of(workflow, &criterion, &data.lost_proofs).cloned();
            criteria.push((criterion, proof));
        }
        let mut report = Self {
            workflow: workflow.clone(),
            data: data.clone(),
            files: diff
                .iter()
                .flat_map(|diff| diff.0.keys())
                .cloned()
                .collect(),
            digest: diff.map(|diff| diff.digest()),
            gates: [
                (Gate::Spec, gate_status(workflow, context, Gate::Spec)?),
                (Gate::Review, gate_status(workflow, context, Gate::Review)?),
                (Gate::Merge, gate_status(workflow, context, Gate::Merge)?),
            ],
            flags: Vec::new(),
            criteria,
            tasks: tasks(workflow, context, &data.logged)?,
            checks: checks(context, &data.logged),
        };
        report.flags = flags::raised(&report);
        Ok(report)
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

    /// None if git cannot tell the change.
    pub fn size(&self) -> Option<Message> {
        self.digest.as_ref()?;
        let place = &self.workflow.place;
        let summary = &self.data.summary;
        let files = match self.files.len() {
            1 => say::one_file(),
            count => say::files(count),
        };
        Some(say::change_size(
            place.branch(),
            place.base_branch(),
            files,
            summary.added,
            summary.removed,
        ))
    }

    /// The flags, then open work, then the size of the change.
    pub fn summary_for_gate(&self) -> Vec<Message> {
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

fn tasks(
    workflow: &Workflow,
    context: WorkflowContext,
    logged: &LoggedHistory,
) -> Known<Vec<TaskLine>> {
    let progress = &workflow.progress;
    let mut lines = Vec::new();
    for index in 0..progress.total.min(task_list::MAX_TASKS * 2) {
        let status = if index >= progress.done {
            TaskStatus::Open
        } else if !progress.deferred.contains(&index) {
            TaskStatus::Done
        } else if progress.is_listed_again(index) {
            continue;
        } else {
            TaskStatus::Deferred
        };
        let effort = logged.efforts.get(&index).cloned().unwrap_or_default();
        lines.push(TaskLine {
            title: progress.title(index),
            status,
            effort,
        });
    }
    for title in &logged.dropped {
        // One that came back and was run is not missing.
        if !lines
            .iter()
            .any(|line| line.title == *title && line.effort.attempts > 0)
        {
            lines.push(TaskLine::never_run(title.clone(), TaskStatus::Dropped));
        }
    }
    for task in task_list::unknown_to_the_loop(workflow, context)? {
        lines.push(TaskLine::never_run(task.title, TaskStatus::Open));
    }
    Ok(lines)
}

fn checks(context: WorkflowContext, logged: &LoggedHistory) -> Vec<(String, Option<bool>)> {
    let mut checks = Vec::new();
    for command in &context.prefs.verify.commands {
        let command = redact::for_storage(command, 300);
        let has_passed = logged.has_passed(&command);
        checks.push((command, has_passed));
    }
    checks
}
