//! A review by a model that has none of the author's conversation. Its findings are only data.

use serde::{Deserialize, Serialize};

use super::{Task, Workflow, WorkflowContext};
use crate::documents::review::{self, Row};
use crate::model::{CommitId, Gate, Known, Message, Outbox, is_default, redact, text};
use crate::say;

const MAX_FINDINGS: usize = 40;
const TABLE_HEAD: &str =
    "| ID | Severity | Finding | Reviewer | Decision | Response |\n|---|---|---|---|---|---|\n";

/// After so many reviews of a change, `run` asks for no more.
pub const MAX_ROUNDS: u32 = 2;

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Reviews {
    /// The review document must keep each of these.
    #[serde(skip_serializing_if = "is_default")]
    pub of_spec: Vec<Finding>,
    #[serde(skip_serializing_if = "is_default")]
    pub of_change: Option<ChangeReview>,
    /// How many `run --review` has asked for.
    #[serde(skip_serializing_if = "is_default")]
    pub rounds: u32,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct ChangeReview {
    /// The digest of the change, and its last commit.
    pub of: String,
    pub head: Option<CommitId>,
    /// The error is why there is no review.
    pub findings: Result<Vec<Finding>, Message>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Finding {
    pub id: String,
    pub severity: String,
    pub text: String,
    #[serde(rename = "isSerious")]
    pub is_serious: bool,
}

impl Finding {
    fn of(row: &Row) -> Self {
        Self {
            id: cell(&row.id, 20),
            severity: cell(row.severity(), 20),
            text: cell(row.finding(), 1000),
            is_serious: row.needs_decision(false),
        }
    }

    pub fn line(&self) -> Message {
        format!("{} ({}): {}", self.id, self.severity, self.text).into()
    }

    fn row(&self) -> String {
        format!(
            "| {} | {} | {} | A second model | | |",
            self.id, self.severity, self.text
        )
    }
}

/// Nothing in it can end a table's cell, or hide a part of one.
fn cell(words: &str, most: usize) -> String {
    let plain = text::one_line(words)
        .replace(['|', '｜'], "/")
        .replace('`', "'")
        .replace(['\\', '~'], " ");
    text::one_line(&redact::for_storage(&plain, most))
}

/// The findings in a reviewer's reply, the serious ones first. None if it has no table of them.
pub fn findings_in(reply: &str) -> Option<Vec<Finding>> {
    let mut findings: Vec<_> = review::rows(reply)?.iter().map(Finding::of).collect();
    findings.sort_by_key(|finding| !finding.is_serious);
    findings.truncate(MAX_FINDINGS);
    Some(findings)
}

/// Stores the findings, and adds them to the review document for the person to decide on.
pub fn add_to_document(
    workflow: &mut Workflow,
    context: WorkflowContext,
    findings: &[Finding],
    out: &mut Outbox,
) -> Known<()> {
    let Some(path) = &workflow.documents.review else {
        return Ok(());
    };
    let mut document = context
        .document(Gate::Review)?
        .map(|text| format!("{}\n\n", text.trim_end()))
        .unwrap_or_default();
    let taken: Vec<_> = review::rows(&document)
        .into_iter()
        .flatten()
        .map(|row| row.id)
        .collect();
    let free_ids = (1..)
        .map(|number| format!("F{number}"))
        .filter(|id| !taken.contains(id));
    let stored = &mut workflow.reviews.of_spec;
    stored.retain(|finding| taken.contains(&finding.id));
    document += &format!("## {}\n\n{TABLE_HEAD}", review::SECOND_REVIEW);
    for (finding, id) in findings.iter().zip(free_ids) {
        let finding = Finding {
            id,
            ..finding.clone()
        };
        document += &format!("{}\n", finding.row());
        stored.push(finding);
    }
    out.write(context.folder()?.join(path).to_string_lossy(), &document);
    Ok(())
}

/// What the agent owes, if it has taken a reviewer's finding out of these rows or altered one.
pub(super) fn altered(workflow: &Workflow, rows: &[Row]) -> Option<Message> {
    let kept: Vec<_> = rows.iter().map(Finding::of).collect();
    let lost = workflow
        .reviews
        .of_spec
        .iter()
        .find(|finding| !kept.contains(finding))?;
    Some(say::finding_was_altered(lost.row()))
}

/// Each serious finding becomes a task.
pub fn add_tasks(
    workflow: &mut Workflow,
    context: WorkflowContext,
    findings: &[Finding],
    out: &mut Outbox,
) -> Known<()> {
    let had_tasks = workflow.progress.has_task();
    for finding in findings.iter().filter(|finding| finding.is_serious) {
        let task = Task {
            title: format!("Look into a finding: {}", text::clip(&finding.text, 100)),
            text: say::in_english(&say::agent::look_into(&finding.text)),
            ..Task::default()
        };
        workflow.add_task(task, out);
    }
    if !had_tasks && workflow.progress.has_task() {
        workflow.budget.refill();
        workflow.begin_task(context)?;
    }
    Ok(())
}
