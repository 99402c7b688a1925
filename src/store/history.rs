//! Searching the log for what one workflow's report needs.

use std::collections::BTreeMap;
use std::path::Path;

use memchr::memmem;
use serde::Deserialize;

use super::ledger::Object;
use super::{log, migrate, record};
use crate::model::ours::LOG_FILE;
use crate::model::{Branch, BypassReason, Result, Rule, Tally, Time, Word};
use crate::workflow::{LoggedBypass, LoggedChecks, LoggedHistory, Workflow};

/// The field of a record that has the workflows that ended with it.
pub(super) const ENDED: &str = "ended";

/// The fields of a record that a report reads.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Line {
    event: String,
    timestamp: Time,
    workflow: Option<String>,
    imported_from: Option<String>,
    reason: String,
    rule: String,
    request: String,
    warning_text: String,
    files: String,
    onto: String,
    titles: Vec<String>,
    commands: Vec<String>,
    passed: usize,
    tests: Vec<Option<Tally>>,
    content: String,
    dollars: f64,
    index: Option<u32>,
    attempts: u32,
    changed: Option<Vec<String>>,
    account: Option<String>,
}

impl Line {
    fn starts_a_workflow(&self) -> bool {
        self.event == record::WORKFLOW_STARTED || self.reason == BypassReason::StateAdopted.word()
    }

    /// Whether [`add`] makes anything of it.
    fn is_reported(&self) -> bool {
        const REPORTED: [&str; 6] = [
            record::BYPASS,
            record::GATE_BREACH,
            record::TASKS_DROPPED,
            record::CHECKS_RUN,
            record::CHECKS_FAILED_BEFORE,
            record::RUN_SPENT,
        ];
        self.index.is_some() || REPORTED.contains(&self.event.as_str()) || self.has_skipped_hooks()
    }

    fn has_skipped_hooks(&self) -> bool {
        self.event == record::ACTION_CONFIRMED && self.rule == Rule::SkipsGitHooks.to_string()
    }

    fn is_from_another_worktree(&self, workflow: &Workflow) -> bool {
        self.imported_from
            .as_ref()
            .is_some_and(|folder| *folder != workflow.place.home.folder)
    }
}

/// Only the records since the workflow's start are read.
pub fn of(root: &Path, workflow: &Workflow) -> Result<LoggedHistory> {
    let id = workflow.id.to_string();
    let mut own = Vec::new();
    let mut has_checks = false;
    let mut last_at = workflow.updated_at;
    // Version 1's records name no workflow. They are this one's if its start names none either.
    let mut unnamed = Vec::new();
    for line in log::backward(&root.join(LOG_FILE))? {
        let Ok(line) = serde_json::from_slice::<Line>(log::content(&line?.1)) else {
            continue;
        };
        let is_start = line.starts_a_workflow();
        match &line.workflow {
            Some(named) if *named == id => {
                last_at = last_at.max(line.timestamp);
                // Only the latest run of the checks is shown.
                let is_outdated =
                    line.event == record::CHECKS_RUN && std::mem::replace(&mut has_checks, true);
                if line.is_reported() && !is_outdated {
                    own.push(line);
                }
            }
            Some(_) => continue,
            None if line.is_from_another_worktree(workflow) => continue,
            None if is_start => {
                own.append(&mut unnamed);
                own.push(line);
            }
            None if [record::BYPASS, record::GATE_BREACH].contains(&line.event.as_str()) => {
                unnamed.push(line)
            }
            None => {}
        }
        if is_start {
            break;
        }
    }
    own.reverse();
    own.sort_by_key(|line| line.timestamp);
    let mut history = LoggedHistory {
        last_at,
        ..LoggedHistory::default()
    };
    for line in own {
        add(&mut history, line);
    }
    Ok(history)
}

fn add(history: &mut LoggedHistory, line: Line) {
    let has_skipped_hooks = line.has_skipped_hooks();
    if let Some(index) = line.index {
        // A task that a checkpoint sent back has a record for each time.
        let effort = history.efforts.entry(index).or_default();
        effort.attempts += line.attempts;
        effort.account = line.account;
        if let Some(files) = line.changed {
            effort.files.get_or_insert_default().extend(files);
        }
        effort.deferred_because = Some(line.request.clone()).filter(|why| !why.is_empty());
    }
    match line.event.as_str() {
        record::BYPASS => history.bypasses.push(LoggedBypass {
            reason: line.reason,
            at: line.timestamp,
            request: line.request,
            warning: line.warning_text,
        }),
        record::GATE_BREACH => history
            .breaches
            .push((line.request, line.files + &line.onto)),
        record::TASKS_DROPPED => history.dropped.extend(line.titles),
        record::CHECKS_RUN => {
            history.last_checks = Some(LoggedChecks {
                commands: line.commands,
                passed: line.passed,
                tests: line.tests,
                content: line.content,
            })
        }
        record::CHECKS_FAILED_BEFORE => history.failed_before = Some(line.request),
        record::RUN_SPENT => *history.cost.get_or_insert(0.0) += line.dollars,
        _ if has_skipped_hooks => history.hooks_skipped.push(line.request),
        _ => {}
    }
}

/// The last workflow that ended on this branch or, given none, on any.
pub fn last_ended(root: &Path, branch: Option<&Branch>) -> Result<Option<Workflow>> {
    #[derive(Deserialize)]
    struct LastRecord {
        /// Version 2 did not name itself here.
        version: Option<u64>,
        ended: BTreeMap<String, Object>,
    }
    let field = format!("\"{ENDED}\":{{");
    for line in log::backward(&root.join(LOG_FILE))? {
        let (_, line) = line?;
        if memmem::find(&line, field.as_bytes()).is_none() {
            continue;
        }
        let Ok(record) = serde_json::from_slice::<LastRecord>(log::content(&line)) else {
            continue;
        };
        for json in record.ended.values() {
            if let Ok(workflow) = migrate::parse(json, record.version.unwrap_or(2))
                && (branch.is_none() || workflow.place.branch() == branch)
            {
                return Ok(Some(workflow));
            }
        }
    }
    Ok(None)
}
