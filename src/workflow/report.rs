//! All that whoever approves Gate 3 should see. It is computed; no model judges it.

use super::flags::{self, Flag};
use super::proofs::{self};
use super::{
    How, LoggedHistory, ReportData, Standing, TaskEffort, Workflow, WorkflowContext, readiness,
    task_list, waivers,
};
use crate::model::{Barrier, Gate, Known, Message, words};
use crate::say;
use crate::workflow::evidence::{Claim, Evidence};
use crate::workflow::proofs::{ProofStatus, Requirement};
use crate::workflow::trial::{ChangedTest, Trial};
use crate::workflow::{CheckLine, trial};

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
    pub evidence: Evidence,
    pub tasks: Vec<TaskLine>,
    /// `verify.commands` are set, and may not run until a person trusts them.
    pub are_checks_withheld: bool,
    /// What the change is measured from, such as `origin/main`.
    base: Option<String>,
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
        let trial = trial::current(workflow, context)?;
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
            evidence: Evidence {
                flags: Vec::new(),
                criteria: claims(proofs::criteria(context)?, workflow, context, trial)?,
                findings: claims(
                    proofs::findings(workflow, context)?,
                    workflow,
                    context,
                    trial,
                )?,
                changed_tests: trial
                    .map(|trial| trial.changed_tests.clone())
                    .unwrap_or_default(),
                checks: checks(context, data),
                doubts: trial.map(|trial| trial.doubts.clone()).unwrap_or_default(),
            },
            tasks: tasks(workflow, context, &data.logged)?,
            are_checks_withheld: context.checks_withheld,
            base: workflow.place.base.as_ref().map(|base| {
                let branch = context.facts.loaded_branch();
                base.label(branch.is_some_and(|branch| branch.tips.is_base_remote))
            }),
        };
        // An ended workflow's review may be gone, with its worktree and its branch.
        if let Some(seen) = &workflow.seal.seen
            && context.document(Gate::Review)?.is_none()
        {
            report.evidence.findings.clone_from(&seen.evidence.findings);
        }
        report.evidence.flags = flags::raised(&report, trial);
        Ok(report)
    }

    /// One sentence: where the work stands, and all that needs a look.
    pub fn verdict(&self) -> Message {
        let [.., (_, merge)] = self.gates;
        let standing = match (merge, self.workflow.due()) {
            (_, Some(barrier)) if barrier.closes_source() => say::verdict_held(barrier),
            (GateStatus::Approved, _) => say::verdict_approved(),
            (GateStatus::Forced | GateStatus::Waived | GateStatus::Adopted, _) => {
                say::verdict_bypassed(merge.describe())
            }
            (GateStatus::Reopened, _) => say::verdict_reopened(),
            (GateStatus::Awaiting, _) => self.why_not_ready().unwrap_or_else(say::verdict_ready),
            _ if self.workflow.has_reached_gate_3() => say::verdict_built(),
            _ => say::verdict_unfinished(),
        };
        let serious = self.serious_findings();
        let verdict = standing
            .then(self.evidence.in_brief())
            .then((serious > 0).then(|| say::reviewer_objects(serious)));
        match self.data.ended_at {
            Some(at) => say::verdict_ended(at.to_the_minute(), verdict),
            None => verdict,
        }
    }

    /// Those of a review of this very change.
    fn serious_findings(&self) -> usize {
        match &self.workflow.reviews.of_change {
            Some(review) if self.digest.as_ref() == Some(&review.of) => {
                let findings = review.findings.iter().flatten();
                findings.filter(|finding| finding.is_serious).count()
            }
            _ => 0,
        }
    }

    /// What keeps work that awaits Gate 3 from being called ready.
    pub fn why_not_ready(&self) -> Option<Message> {
        let checks = &self.evidence.checks;
        let count = |status| {
            self.tasks
                .iter()
                .filter(|task| task.status == status)
                .count()
        };
        let has_no_change = self.digest.is_some() && self.files.is_empty();
        if checks.iter().any(|check| check.passed == Some(false)) {
            Some(say::verdict_failing())
        } else if self.evidence.fails_as_committed() {
            Some(say::verdict_needs_uncommitted())
        } else if has_no_change || (count(TaskStatus::Done) == 0 && !self.tasks.is_empty()) {
            Some(say::verdict_nothing_done())
        } else if count(TaskStatus::Deferred) + count(TaskStatus::Open) > 0 {
            Some(say::verdict_partly_done(
                count(TaskStatus::Done),
                self.tasks.len(),
            ))
        } else if checks.iter().any(|check| check.passed.is_none()) {
            Some(say::verdict_unchecked())
        } else {
            None
        }
    }

    /// None if git cannot tell the change.
    pub fn size(&self) -> Option<Message> {
        self.digest.as_ref()?;
        let place = &self.workflow.place;
        let summary = &self.data.summary;
        let files = say::count_of_files(self.files.len());
        Some(say::change_size(
            place.branch(),
            self.base.as_deref(),
            files,
            summary.added,
            summary.removed,
        ))
    }

    /// What a model has said of the change, if one was asked.
    pub fn review_lines(&self) -> Vec<Message> {
        let Some(review) = &self.workflow.reviews.of_change else {
            return Vec::new();
        };
        let mut lines = Vec::new();
        if self.digest.as_ref() != Some(&review.of) {
            lines.push(say::review_is_outdated());
        }
        match &review.findings {
            Err(why) => lines.push(say::no_review(why)),
            Ok(findings) if findings.is_empty() => lines.push(say::no_findings()),
            Ok(findings) => lines.extend(findings.iter().map(super::review::Finding::line)),
        }
        lines
    }

    /// All that needs a look, then open work, then the size of the change.
    pub fn summary_for_gate(&self) -> Vec<Message> {
        let mut lines = Vec::new();
        let evidence = &self.evidence;
        if !evidence.flags.is_empty() {
            lines.push(say::look_at(say::some_of(
                evidence.flags.iter().map(Flag::line),
                MAX_FLAGS,
            )));
        }
        if !evidence.changed_tests.is_empty() {
            let changed = evidence.changed_tests.iter().map(ChangedTest::line);
            lines.push(say::behaviour_changed(say::some_of(changed, MAX_FLAGS)));
        }
        if !evidence.criteria.is_empty() {
            let proven = evidence
                .criteria
                .iter()
                .filter(|claim| claim.status() == ProofStatus::Proven);
            lines.push(say::heading_criteria(
                proven.count(),
                evidence.criteria.len(),
            ));
        }
        let unsettled = evidence
            .unsettled()
            .map(|claim| Message::from(format!("{}: ", claim.id)).then(claim.standing()));
        lines.push(say::some_of(unsettled, MAX_FLAGS));
        lines.extend(evidence.doubts.iter().cloned());
        lines.retain(|line| !line.is_empty());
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

fn claims(
    requirements: Vec<Requirement>,
    workflow: &Workflow,
    context: WorkflowContext,
    trial: Option<&Trial>,
) -> Known<Vec<Claim>> {
    let lost = &context.report_data()?.lost_proofs;
    let untried = if context.checks_withheld {
        say::checks_untrusted()
    } else if context.prefs.verify.commands.is_empty() {
        say::no_checks_to_try()
    } else {
        say::not_tried_yet()
    };
    let mut claims = Vec::new();
    for requirement in requirements {
        let key = requirement.key();
        let proof = if lost.contains(&key) {
            None
        } else {
            workflow.proofs.get(&key)
        };
        claims.push(Claim::new(requirement, proof, trial, &untried));
    }
    Ok(claims)
}

/// A result belongs to the content on which it ran.
fn checks(context: WorkflowContext, data: &ReportData) -> Vec<CheckLine> {
    let commands = &context.prefs.verify.commands;
    let last = match context.checks.if_loaded() {
        Some(not_yet_logged) => Some(not_yet_logged.as_logged(commands)),
        None => data.logged.last_checks.clone(),
    };
    let current = last
        .filter(|run| run.content == data.content)
        .unwrap_or_default();
    commands
        .iter()
        .map(|command| current.line_of(command))
        .collect()
}
