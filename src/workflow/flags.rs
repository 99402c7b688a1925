//! What whoever approves Gate 3 should look at first. Flags inform, and never block.

use serde::{Deserialize, Serialize};

use super::ChangeSummary;
use super::checks::CheckLine;
use super::evidence::Claim;
use super::proofs::ProofStatus;
use super::report::{Report, TaskLine, TaskStatus};
use super::trial::Trial;
use crate::evidence::{Weakening, WeakeningKind};
use crate::model::{Message, redact, text, words};
use crate::say;

words! {
    /// The gravest first.
    pub enum FlagKind {
        GateBreach = "gate_breach",
        Secret = "secret",
        NoTestsRan = "no_tests_ran",
        ExpectationChanged = "expectation_changed",
        TestRemoved = "test_removed",
        TestSkipped = "test_skipped",
        AssertionRemoved = "assertion_removed",
        CheckChanged = "check_changed",
        DetectsTests = "detects_tests",
        Stub = "stub",
        Suppression = "suppression",
        ConflictMarkers = "conflict_markers",
        Bulk = "bulk",
        IgnoredSource = "ignored_source",
        HooksSkipped = "hooks_skipped",
        TaskDropped = "task_dropped",
        TaskDeferred = "task_deferred",
        TaskEmpty = "task_empty",
        CriterionUnproven = "criterion_unproven",
        FindingUnproven = "finding_unproven",
        FailedBefore = "failed_before",
        NoChecks = "no_checks",
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Flag {
    pub kind: FlagKind,
    #[serde(default, skip_serializing_if = "Option::is_none")]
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

    fn at(path: &str, kind: FlagKind, detail: Message) -> Self {
        Self {
            kind,
            path: Some(path.to_owned()),
            detail,
        }
    }

    pub fn line(&self) -> Message {
        match &self.path {
            Some(path) => Message::from(format!("{}: ", text::clip(path, 160))).then(&self.detail),
            None => self.detail.clone(),
        }
    }

    /// Whether one of the others is of this kind and about this file.
    pub fn is_among(&self, others: &[Self]) -> bool {
        others
            .iter()
            .any(|other| other.kind == self.kind && other.path == self.path)
    }
}

fn in_brackets(names: &[String]) -> Option<String> {
    let names = redact::for_storage(&text::one_line(&names.join(", ")), 200);
    if names.is_empty() {
        None
    } else {
        Some(format!(" ({names})"))
    }
}

impl From<&Weakening> for Flag {
    fn from(weakening: &Weakening) -> Self {
        let names = in_brackets(&weakening.names);
        let (kind, detail) = match weakening.kind {
            WeakeningKind::TestRemoved => (FlagKind::TestRemoved, say::flag_test_removed(names)),
            WeakeningKind::TestSkipped => (FlagKind::TestSkipped, say::flag_test_skipped(names)),
            WeakeningKind::AssertionRemoved => (
                FlagKind::AssertionRemoved,
                say::flag_assertion_removed(names),
            ),
            WeakeningKind::CheckChanged => (FlagKind::CheckChanged, say::flag_check_changed(names)),
            WeakeningKind::Stub => (FlagKind::Stub, say::flag_stub(names)),
            WeakeningKind::Suppression => (FlagKind::Suppression, say::flag_suppression(names)),
            WeakeningKind::DetectsTests => (FlagKind::DetectsTests, say::flag_detects_tests(names)),
        };
        Self::at(&weakening.path, kind, detail)
    }
}

/// Those that anyone can work out from git.
pub fn of_change(summary: &ChangeSummary) -> Vec<Flag> {
    let mut flags: Vec<_> = summary.weakenings.iter().map(Flag::from).collect();
    for path in &summary.secrets {
        flags.push(Flag::at(path, FlagKind::Secret, say::flag_secret()));
    }
    for path in &summary.conflicts {
        flags.push(Flag::at(
            path,
            FlagKind::ConflictMarkers,
            say::flag_conflict_markers(),
        ));
    }
    for (folder, files) in &summary.bulk {
        flags.push(Flag::at(folder, FlagKind::Bulk, say::flag_bulk(*files)));
    }
    flags
}

/// Those that a run of the checks and the experiments shows, beyond the ones that are `known`.
pub fn of_results(checks: &[CheckLine], trial: Option<&Trial>, known: &[Flag]) -> Vec<Flag> {
    let mut flags = Vec::new();
    for check in checks.iter().filter(|check| check.passed == Some(true)) {
        let detail = match check.tests {
            Some(tests) if tests.ran() == 0 => say::flag_no_tests(&check.command),
            Some(tests) if tests.failed > 0 => {
                say::flag_failures_hidden(&check.command, tests.failed)
            }
            _ => continue,
        };
        flags.push(Flag::new(FlagKind::NoTestsRan, detail));
    }
    let Some(trial) = trial else {
        return flags;
    };
    if trial.are_results_gone {
        flags.push(Flag::new(FlagKind::NoTestsRan, say::flag_results_gone()));
    }
    if trial.fewer_tests > 0 {
        flags.push(Flag::new(
            FlagKind::TestRemoved,
            say::flag_fewer_tests(trial.fewer_tests),
        ));
    }
    for lost in &trial.lost_tests {
        let names = in_brackets(&lost.names);
        let (kind, detail) = if lost.are_skipped {
            (FlagKind::TestSkipped, say::flag_now_skipped(names))
        } else {
            (FlagKind::TestRemoved, say::flag_runs_no_more(names))
        };
        let flag = Flag {
            kind,
            path: lost.path.clone(),
            detail,
        };
        if !flag.is_among(known) {
            flags.push(flag);
        }
    }
    flags
}

/// All of them, the gravest first.
pub fn raised(report: &Report, trial: Option<&Trial>) -> Vec<Flag> {
    let logged = &report.data.logged;
    let evidence = &report.evidence;
    let mut flags = of_change(&report.data.summary);
    flags.extend(of_results(&evidence.checks, trial, &flags));
    for changed in &evidence.changed_tests {
        if report
            .workflow
            .verification
            .turned_green
            .contains(&changed.test)
        {
            flags.push(Flag {
                kind: FlagKind::ExpectationChanged,
                path: changed.path.clone(),
                detail: say::flag_expectation_changed(&changed.test),
            });
        }
    }
    for path in &report.data.ignored_source {
        flags.push(Flag::at(
            path,
            FlagKind::IgnoredSource,
            say::flag_ignored_source(),
        ));
    }
    flags.extend(report.tasks.iter().filter_map(of_task));
    for (call, what) in &logged.breaches {
        let detail = say::flag_breach(text::clip(call, 120), text::clip(what, 120));
        flags.push(Flag::new(FlagKind::GateBreach, detail));
    }
    for call in &logged.hooks_skipped {
        flags.push(Flag::new(
            FlagKind::HooksSkipped,
            say::flag_hooks_skipped(text::clip(call, 120)),
        ));
    }
    if let Some(command) = &logged.failed_before {
        flags.push(Flag::new(
            FlagKind::FailedBefore,
            say::flag_failed_before(command),
        ));
    }
    if evidence.checks.is_empty() {
        let why = if report.are_checks_withheld {
            say::checks_untrusted()
        } else {
            say::flag_no_checks()
        };
        flags.push(Flag::new(FlagKind::NoChecks, why));
    }
    // Until the tasks are done, no proof is late.
    if report.workflow.has_reached_gate_3() {
        for (id, words) in without_proof(&evidence.criteria) {
            flags.push(Flag::new(
                FlagKind::CriterionUnproven,
                say::flag_unproven(id, words),
            ));
        }
        for (id, words) in without_proof(&evidence.findings) {
            flags.push(Flag::new(
                FlagKind::FindingUnproven,
                say::flag_finding_unproven(id, words),
            ));
        }
    }
    flags.sort_by_key(|flag| flag.kind);
    flags
}

/// The ID and the words of each.
fn without_proof(claims: &[Claim]) -> impl Iterator<Item = (&String, String)> {
    let unproven = claims
        .iter()
        .filter(|claim| claim.status() == ProofStatus::Unproven);
    unproven.map(|claim| {
        (
            &claim.id,
            redact::for_storage(&text::one_line(&claim.text), 120),
        )
    })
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
