//! What whoever approves Gate 3 should look at first. Flags inform, and never block.

use super::report::{Report, TaskLine, TaskStatus};
use crate::evidence::{Weakening, WeakeningKind};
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
        let names = redact::for_storage(&text::one_line(&weakening.names.join(", ")), 200);
        let names = (!names.is_empty()).then(|| format!(" ({names})"));
        let (kind, detail) = match weakening.kind {
            WeakeningKind::TestRemoved => (FlagKind::TestRemoved, say::flag_test_removed(names)),
            WeakeningKind::TestSkipped => (FlagKind::TestSkipped, say::flag_test_skipped(names)),
            WeakeningKind::AssertionRemoved => (
                FlagKind::AssertionRemoved,
                say::flag_assertion_removed(names),
            ),
            WeakeningKind::CheckChanged => (FlagKind::CheckChanged, say::flag_check_changed(names)),
        };
        Self {
            kind,
            path: Some(weakening.path.clone()),
            detail,
        }
    }
}

/// The gravest first.
pub fn raised(report: &Report) -> Vec<Flag> {
    let logged = &report.data.logged;
    let mut flags: Vec<_> = report
        .data
        .summary
        .weakenings
        .iter()
        .map(Flag::from)
        .collect();
    flags.extend(report.tasks.iter().filter_map(of_task));
    for (call, what) in &logged.breaches {
        let detail = say::flag_breach(text::clip(call, 120), text::clip(what, 120));
        flags.push(Flag::new(FlagKind::GateBreach, detail));
    }
    for call in &logged.hooks_skipped {
        let detail = say::flag_hooks_skipped(text::clip(call, 120));
        flags.push(Flag::new(FlagKind::HooksSkipped, detail));
    }
    if let Some(command) = &logged.failed_before {
        flags.push(Flag::new(
            FlagKind::FailedBefore,
            say::flag_failed_before(command),
        ));
    }
    if report.checks.is_empty() {
        flags.push(Flag::new(FlagKind::NoChecks, say::flag_no_checks()));
    }
    for (criterion, proof) in &report.criteria {
        // Until the tasks are done, no proof is late.
        if proof.is_none() && report.workflow.has_reached_gate_3() {
            let words = redact::for_storage(&text::one_line(&criterion.text), 120);
            flags.push(Flag::new(
                FlagKind::CriterionUnproven,
                say::flag_unproven(&criterion.id, words),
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
                .deferred_because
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
