//! Searching the log for what one workflow's report needs. Only the records since its start are read.

use std::collections::BTreeMap;
use std::path::Path;

use memchr::memmem;
use serde::Deserialize;

use super::{format, log, record};
use crate::model::ours::LOG_FILE;
use crate::model::{BypassReason, Rule, Time, Word};
use crate::workflow::{Past, Shortcut, Workflow};

/// The field of a record that holds the workflows that ended with it.
pub(super) const ENDED: &str = "ended";

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Line {
    event: String,
    timestamp: Time,
    workflow: Option<String>,
    reason: String,
    rule: String,
    request: String,
    warning_text: String,
    files: String,
    onto: String,
    titles: Vec<String>,
    commands: Vec<String>,
    passed: usize,
    dollars: f64,
    index: Option<u32>,
    attempts: u32,
    changed: Option<Vec<String>>,
}

/// The newest first.
fn lines(log: &Path) -> impl Iterator<Item = Vec<u8>> {
    log::backward(log)
        .into_iter()
        .flatten()
        .map_while(Result::ok)
        .map(|(_, line)| line)
}

pub fn of(root: &Path, workflow: &Workflow) -> Past {
    let log = root.join(LOG_FILE);
    let began = workflow
        .created_at
        .as_deref()
        .and_then(Time::parse)
        .filter(|_| !workflow.is_adopted());
    let (mut own, mut unnamed) = (Vec::new(), Vec::new());
    for line in lines(&log) {
        let Ok(line) = serde_json::from_slice::<Line>(log::content(&line)) else {
            continue;
        };
        let is_start = line.event == record::WORKFLOW_STARTED
            || line.reason == BypassReason::StateAdopted.word();
        if began.is_some_and(|began| line.timestamp < began) {
            break;
        }
        match &line.workflow {
            Some(id) if *id == workflow.id => own.push(line),
            Some(_) => continue,
            // An adoption, and all that version 1 wrote, name no workflow.
            None if is_start => own.extend([line].into_iter().chain(unnamed.drain(..))),
            None if line.event == record::BYPASS || line.event == record::GATE_BREACH => {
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
    let mut past = Past::default();
    for line in own {
        add(&mut past, line);
    }
    past
}

fn add(past: &mut Past, line: Line) {
    if let Some(index) = line.index {
        // A task that a checkpoint sent back has a record for each time.
        let effort = past.efforts.entry(index).or_default();
        effort.attempts += line.attempts;
        if let Some(files) = line.changed {
            effort.files.get_or_insert_default().extend(files);
        }
        effort.excuse = Some(line.request.clone()).filter(|why| !why.is_empty());
    }
    match line.event.as_str() {
        record::BYPASS => past.bypasses.push(Shortcut {
            reason: line.reason,
            at: line.timestamp,
            request: line.request,
            warning: line.warning_text,
        }),
        record::GATE_BREACH => past.breaches.push((line.request, line.files + &line.onto)),
        record::TASKS_DROPPED => past.dropped.extend(line.titles),
        record::CHECKS_RUN => past.last_checks = Some((line.commands, line.passed)),
        record::CHECKS_FAILED_BEFORE => past.failed_before = Some(line.request),
        record::RUN_SPENT => *past.cost.get_or_insert(0.0) += line.dollars,
        record::ACTION_CONFIRMED if line.rule == Rule::SkipsGitHooks.to_string() => {
            past.hooks_skipped.push(line.request)
        }
        _ => {}
    }
}

/// The last workflow that ended on this branch or, given none, on any.
pub fn last_ended(root: &Path, branch: Option<&str>) -> Option<Workflow> {
    #[derive(Deserialize)]
    struct Ending {
        ended: BTreeMap<String, format::Workflow>,
    }
    let field = format!("\"{ENDED}\":{{");
    let log = root.join(LOG_FILE);
    let endings = lines(&log).filter(|line| memmem::find(line, field.as_bytes()).is_some());
    let endings =
        endings.filter_map(|line| serde_json::from_slice::<Ending>(log::content(&line)).ok());
    let mut workflows = endings
        .flat_map(|ending| ending.ended.into_values())
        .map(Workflow::from);
    workflows.find(|workflow| branch.is_none() || workflow.place.branch() == branch)
}
