//! An approval is bound to content. When that changes, the gate reopens.
//! When it comes back, so does the approval.

use similar::DiffTag;
use similar::algorithms::{Capture, myers};

use super::{DocumentTexts, Workflow, WorkflowContext, guidance};
use crate::documents::{markdown, review};
use crate::model::{
    Barrier, Channel, Event, Gate, Known, Message, Outbox, SpecApproval, redact, text,
};
use crate::say;
use crate::workflow::Standing;

/// How much of an approved text the log keeps, to show later what changed.
const KEPT_TEXT: usize = 32_000;
const DIFF_LINES: usize = 20;

/// The part of a document that its gate is bound to.
fn content(gate: Gate, document: &str) -> Option<String> {
    match gate {
        Gate::Spec => Some(markdown::normalised(document)),
        Gate::Review => Some(review::canonical(
            &review::rows(document).unwrap_or_default(),
        )),
        Gate::Merge => None,
    }
}

pub fn version_of_document(gate: Gate, document: &str) -> Option<String> {
    content(gate, document).map(text::digest)
}

/// A person's approval of this spec, for a workflow that has yet to begin.
pub fn approval_of_spec(spec: &str, channel: Channel, by: Option<String>) -> SpecApproval {
    let content = markdown::normalised(spec);
    SpecApproval {
        text: redact::for_storage(&content, KEPT_TEXT),
        version: text::digest(content),
        by,
        channel,
    }
}

/// The digest of what would be approved now. None if there is nothing to be bound to.
pub fn version(context: WorkflowContext, gate: Gate) -> Known<Option<String>> {
    Ok(match gate {
        Gate::Merge => context.change()?.map(|change| change.diff.digest()),
        Gate::Spec | Gate::Review => context
            .document(gate)?
            .and_then(|document| version_of_document(gate, document)),
    })
}

/// What a forced pass is bound to. If git cannot tell the change, no change can match it.
pub fn forced_version(context: WorkflowContext, gate: Gate) -> Known<Option<String>> {
    if gate == Gate::Merge && matches!(context.inspection()?.change, Some(Err(_))) {
        return Ok(Some("unknown".into()));
    }
    version(context, gate)
}

pub fn text_to_keep(context: WorkflowContext, gate: Gate) -> Known<Option<String>> {
    let content = context
        .document(gate)?
        .and_then(|document| content(gate, document));
    Ok(content.map(|content| redact::for_storage(&content, KEPT_TEXT)))
}

/// Names what would be approved now, so that a question or an answer can be tied to it.
pub fn fingerprint(
    workflow: &Workflow,
    context: WorkflowContext,
    barrier: Barrier,
) -> Known<String> {
    let version = match barrier {
        // An edit that has moved has the same digest, and must not get the same question.
        Barrier::Gate(Gate::Merge)
            if workflow.gates.standing(Gate::Merge) == Standing::Reopened =>
        {
            context
                .change()?
                .map(|change| format!("{} {:?}", change.diff.digest(), change.span.to.as_deref()))
        }
        Barrier::Gate(gate) => version(context, gate)?,
        Barrier::Checkpoint => workflow
            .progress
            .checkpoint
            .map(|task| format!("{task} {}", workflow.budget.iterations)),
    };
    let created_at = &workflow.created_at;
    let rejections = workflow.dialogue.rejections;
    let barrier = barrier.argument();
    Ok(text::short_digest(
        format!("{created_at:?} {rejections} {barrier} {version:?}"),
        12,
    ))
}

/// The person's reason for sending the agent back, until the work that they rejected has changed.
pub fn unanswered_rejection<'a>(
    workflow: &'a Workflow,
    context: WorkflowContext,
) -> Known<Option<&'a str>> {
    let Some(rejection) = &workflow.dialogue.rejection else {
        return Ok(None);
    };
    if let Some(rejected) = &rejection.heard_at
        && let Some(barrier) = workflow.due()
        && fingerprint(workflow, context, barrier)? != *rejected
    {
        return Ok(None);
    }
    Ok(Some(&rejection.reason))
}

/// Compares each approval with the facts that are loaded, and asks for no others.
pub fn reconcile(workflow: &mut Workflow, context: WorkflowContext, out: &mut Outbox) {
    for gate in Gate::ALL {
        // A missing document neither reopens its gate nor reinstates it.
        let Some(is_as_approved) = is_as_approved(workflow, context, gate) else {
            continue;
        };
        if workflow.gates.is_passed(gate) && !is_as_approved {
            reopen(workflow, context, gate, out);
        } else if !workflow.gates.is_passed(gate) && is_as_approved {
            workflow.gates.reinstate(gate);
            out.log(Event::ApprovalReinstated { gate });
            out.announce(say::approval_reinstated(gate));
        }
    }
    follow_approved_change(workflow, context);
}

/// Moves Gate 3's approval to the commits that have its change now, since git drops those that a
/// rebase has replaced.
fn follow_approved_change(workflow: &mut Workflow, context: WorkflowContext) {
    if let Some(inspection) = context.facts.inspection.if_loaded()
        && inspection.is_as_approved
        && let Some(change) = inspection.known_change()
    {
        workflow.gates.bind(Gate::Merge, change.diff.digest());
        workflow.dialogue.approved_span = Some(change.span.clone());
    }
}

/// None if the gate is bound to nothing, or if there is nothing to compare.
fn is_as_approved(workflow: &Workflow, context: WorkflowContext, gate: Gate) -> Option<bool> {
    let pass = workflow.gates.last_pass(gate)?;
    let approved = pass.version.as_ref()?;
    if gate == Gate::Merge {
        let inspection = context.facts.inspection.if_loaded()?;
        return inspection.known_change().map(|_| inspection.is_as_approved);
    }
    let documents: &DocumentTexts = context.facts.documents.if_loaded()?;
    if !documents.are_current {
        return None;
    }
    let document = documents.of(gate)?;
    if pass.text_digest == Some(text::digest(document)) {
        return Some(true);
    }
    Some(version_of_document(gate, document)? == *approved)
}

fn reopen(workflow: &mut Workflow, context: WorkflowContext, gate: Gate, out: &mut Outbox) {
    workflow.gates.reopen(gate);
    let what = workflow
        .documents
        .of(gate)
        .or(workflow.place.home.branch.as_deref());
    let approve = guidance::approve_command(workflow, context, Barrier::Gate(gate));
    out.log(Event::GateReopened { gate });
    out.announce(say::gate_reopened(gate, what, approve));
    out.tell_agent(say::agent::changed_after_approval(what, gate));
}

/// What differs from the gate's last approval, if anything does.
pub fn changes(
    workflow: &Workflow,
    context: WorkflowContext,
    gate: Gate,
) -> Known<Option<Message>> {
    let Some(approved) = workflow.gates.version(gate) else {
        return Ok(None);
    };
    let has_moved = gate == Gate::Merge && workflow.gates.standing(gate) == Standing::Reopened;
    match version(context, gate)? {
        Some(now) if now != approved => {}
        Some(_) if has_moved => return Ok(Some(say::change_has_moved())),
        _ => return Ok(None),
    }
    let lines = match gate {
        Gate::Merge => changed_files(workflow, context)?,
        Gate::Spec | Gate::Review => changed_text(context, gate)?,
    };
    Ok(lines.map(|lines| describe_changes(&lines)))
}

fn describe_changes(lines: &[String]) -> Message {
    if lines.is_empty() {
        return say::change_is_hidden();
    }
    let mut shown: Vec<_> = lines.iter().take(DIFF_LINES).map(Message::from).collect();
    if lines.len() > DIFF_LINES {
        shown.push(say::more_lines(lines.len() - DIFF_LINES));
    }
    say::changed_since_approval(Message::lines(shown))
}

/// A command that shows the difference, and the files that have it.
fn changed_files(workflow: &Workflow, context: WorkflowContext) -> Known<Option<Vec<String>>> {
    let inspection = context.inspection()?;
    let (Some(now), Some(approved)) = (inspection.known_change(), &inspection.approved) else {
        return Ok(None);
    };
    let differing = now.diff.differences(approved);
    let mut lines = Vec::new();
    if let Some(approved_span) = &workflow.dialogue.approved_span
        && let Some(old) = &approved_span.to
        && let Some(new) = &now.span.to
    {
        // Without the paths, it would also show whatever has been merged in from the base.
        let paths: Vec<_> = differing
            .iter()
            .take(DIFF_LINES)
            .map(|path| text::shell_word(&format!(":/{path}")))
            .collect();
        lines.push(format!(
            "git diff {} {} -- {}",
            old.short(),
            new.short(),
            paths.join(" ")
        ));
    }
    for path in differing {
        lines.push(format!("- {}", text::clip(path, 160)));
    }
    Ok(Some(lines))
}

/// None if the log no longer has the text that was approved.
fn changed_text(context: WorkflowContext, gate: Gate) -> Known<Option<Vec<String>>> {
    let old = context.approved_texts()?.get(&gate);
    let new = text_to_keep(context, gate)?;
    Ok(old.zip(new).map(|(old, new)| changed_lines(old, &new)))
}

fn changed_lines(old: &str, new: &str) -> Vec<String> {
    let old: Vec<_> = old.lines().collect();
    let new: Vec<_> = new.lines().collect();
    // The crate's friendlier interface would link all of its algorithms into each hook.
    let mut edits = Capture::new();
    let Ok(()) = myers::diff(&mut edits, &old, 0..old.len(), &new, 0..new.len());
    let mut lines = Vec::new();
    for (tag, removed, added) in edits.ops().iter().map(|edit| edit.as_tag_tuple()) {
        if tag == DiffTag::Equal {
            continue;
        }
        for (sign, changed) in [('-', old.get(removed)), ('+', new.get(added))] {
            for line in changed.unwrap_or_default() {
                lines.push(format!("{sign} {}", text::clip(line.trim_end(), 160)));
            }
        }
    }
    lines
}
