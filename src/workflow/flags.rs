//! What whoever approves Gate 3 should look at first. Flags inform, and never block.

use super::report::{TaskLine, TaskStatus};
use super::{Dossier, Situation, Workflow, proofs};
use crate::evidence::{Kind, Weakening};
use crate::model::{Message, redact, text, words};
use crate::say;

words! {
    /// The gravest first.
    pub enum FlagKind {
        GateBreach = "gate_breach",
        TestRemoved = "test_removed",
        TestSkipped = "test_skipped",
        AssertionRemoved = "assertion_removed",
        CheckChanged = "check_changed",
        HooksSkipped = "hooks_skipped",
        TaskDropped = "task_dropped",
        TaskDeferred = "task_deferred",
        TaskEmpty = "task_empty",
        CriterionUnproven = "criterion_unproven",
        FailedBefore = "failed_before",
        NoChecks = "no_checks",
    }
}

#[derive(Clone, Debug)]
pub struct Flag {
    pub kind: FlagKind,
    pub path: Option<String>,
    /// One line, without the path.
    pub detail: Message,
}

impl Flag {
    fn new(kind: FlagKind, detail: Message) -> Self {
        Self {
            kind,
            path: None,
            detail,
        }
    }

    pub fn line(&self) -> Message {
        match &self.path {
            Some(path) => Message::from(format!("{}: ", text::clip(path, 160))).then(&self.detail),
            None => self.detail.clone(),
        }
    }
}

impl From<&Weakening> for Flag {
    fn from(weakening: &Weakening) -> Self {
        let names = redact::keep(&text::one_line(&weakening.names.join(", ")), 200);
        let names = (!names.is_empty()).then(|| format!(" ({names})"));
        let (kind, detail) = match weakening.kind {
            Kind::TestRemoved => (FlagKind::TestRemoved, say::flag_test_removed(names)),
            Kind::TestSkipped => (FlagKind::TestSkipped, say::flag_test_skipped(names)),
            Kind::AssertionRemoved => (
                FlagKind::AssertionRemoved,
                say::flag_assertion_removed(names),
            ),
            Kind::CheckChanged => (FlagKind::CheckChanged, say::flag_check_changed(names)),
        };
        Self {
            kind,
            path: Some(weakening.path.clone()),
            detail,
        }
    }
}

pub fn raised(
    workflow: &Workflow,
    situation: Situation,
    dossier: &Dossier,
    tasks: &[TaskLine],
) -> Vec<Flag> {
    let past = &dossier.past;
    let mut flags: Vec<_> = dossier.survey.weakenings.iter().map(Flag::from).collect();
    flags.extend(tasks.iter().filter_map(of_task));
    for (call, what) in &past.breaches {
        flags.push(Flag::new(
            FlagKind::GateBreach,
            say::flag_breach(text::clip(call, 120), text::clip(what, 120)),
        ));
    }
    for call in &past.hooks_skipped {
        flags.push(Flag::new(
            FlagKind::HooksSkipped,
            say::flag_hooks_skipped(text::clip(call, 120)),
        ));
    }
    if let Some(command) = &past.failed_before {
        flags.push(Flag::new(
            FlagKind::FailedBefore,
            say::flag_failed_before(command),
        ));
    }
    if situation.prefs.verify.commands.is_empty() {
        flags.push(Flag::new(FlagKind::NoChecks, say::flag_no_checks()));
    }
    // Until the tasks are done, no proof is late.
    if workflow.has_reached_gate_3() {
        for criterion in proofs::unproven(workflow, situation) {
            let words = redact::keep(&text::one_line(&criterion.text), 120);
            flags.push(Flag::new(
                FlagKind::CriterionUnproven,
                say::flag_unproven(criterion.id, words),
            ));
        }
    }
    flags.sort_by_key(|flag| flag.kind);
    flags
}

fn of_task(task: &TaskLine) -> Option<Flag> {
    let title = &task.title;
    Some(match task.status {
        TaskStatus::Dropped => Flag::new(FlagKind::TaskDropped, say::flag_task_dropped(title)),
        TaskStatus::Deferred => {
            let why = task
                .effort
                .excuse
                .as_ref()
                .map(|why| format!(" ({})", text::one_line(why)));
            Flag::new(FlagKind::TaskDeferred, say::flag_task_deferred(title, why))
        }
        TaskStatus::Done if task.effort.files.as_ref()?.is_empty() => {
            Flag::new(FlagKind::TaskEmpty, say::flag_task_empty(title))
        }
        TaskStatus::Done | TaskStatus::Open => return None,
    })
}
