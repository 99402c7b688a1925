//! An approval is bound to content. When that changes the gate reopens; when it comes back, so does the approval.

use similar::DiffTag;
use similar::algorithms::{Capture, myers};

use super::{Bound, Evidence, Pass, Situation, Standing, Workflow, guidance};
use crate::documents::{markdown, review};
use crate::model::{Barrier, Consent, Event, Gate, Message, Outbox, SpecApproval, redact, text};
use crate::say;

/// How much of an approved text the log keeps, to show later what changed.
const KEPT_TEXT: usize = 32_000;
const DIFF_LINES: usize = 20;

/// The text that a document's gate is bound to.
fn content(evidence: &Evidence, gate: Gate) -> Option<String> {
    content_of_document(gate, evidence.document(gate)?)
}

fn content_of_document(gate: Gate, text: &str) -> Option<String> {
    match gate {
        Gate::Spec => Some(markdown::normalised(text)),
        Gate::Review => Some(review::canonical(&review::rows(text).unwrap_or_default())),
        Gate::Merge => None,
    }
}

pub fn version_of_document(gate: Gate, text: &str) -> Option<String> {
    content_of_document(gate, text).map(text::digest)
}

/// A person's approval of this spec, for a workflow that has yet to begin.
pub fn approval_of_spec(spec: &str, consent: Consent, by: Option<String>) -> SpecApproval {
    let content = markdown::normalised(spec);
    SpecApproval {
        text: redact::keep(&content, KEPT_TEXT),
        version: text::digest(content),
        by,
        channel: consent.channel(),
    }
}

/// The digest of what would be approved; none if there is nothing to be bound to.
pub fn version(evidence: &Evidence, gate: Gate) -> Option<String> {
    match gate {
        Gate::Merge => evidence.change().map(|change| change.diff.digest()),
        Gate::Spec | Gate::Review => content(evidence, gate).map(text::digest),
    }
}

/// What a forced pass is bound to. A change that git cannot tell is bound to nothing that could ever land.
pub fn forced(evidence: &Evidence, gate: Gate) -> Bound {
    let has_git = evidence
        .inspection
        .as_ref()
        .is_some_and(|inspection| inspection.change.is_some());
    match version(evidence, gate) {
        None if gate == Gate::Merge && has_git => Bound::To("unknown".into()),
        version => version.into(),
    }
}

pub fn text_to_keep(evidence: &Evidence, gate: Gate) -> Option<String> {
    content(evidence, gate).map(|text| redact::keep(&text, KEPT_TEXT))
}

/// Names what would be approved now, so that a question or an answer can be tied to it.
pub fn fingerprint(workflow: &Workflow, evidence: &Evidence, barrier: Barrier) -> String {
    let version = match barrier {
        Barrier::Gate(gate) => version(evidence, gate),
        Barrier::Checkpoint => workflow
            .progress
            .checkpoint
            .map(|task| format!("{task} {}", workflow.budget.iterations)),
    };
    let rejections = workflow.dialogue.rejections;
    text::mark(
        format!(
            "{:?} {rejections} {} {version:?}",
            workflow.created_at,
            barrier.argument()
        ),
        12,
    )
}

/// The person's reason for sending the agent back, until the work that they rejected has changed.
pub fn unanswered_rejection<'a>(workflow: &'a Workflow, evidence: &Evidence) -> Option<&'a str> {
    let rejection = workflow.dialogue.rejection.as_ref()?;
    let now = workflow
        .due()
        .map(|barrier| fingerprint(workflow, evidence, barrier));
    let is_answered = now.is_some() && rejection.heard_at.is_some() && rejection.heard_at != now;
    (!is_answered).then_some(&rejection.reason)
}

/// Whether the gate's document is, byte for byte, the one that was approved.
pub fn is_untouched(workflow: &Workflow, evidence: &Evidence, gate: Gate) -> bool {
    let approved = workflow
        .gates
        .pass(gate)
        .and_then(|pass| pass.checksum.as_ref());
    approved
        .zip(evidence.document(gate))
        .is_some_and(|(approved, text)| *approved == text::checksum(text))
}

/// Compares each approval with what is on disk now.
pub fn reconcile(workflow: &mut Workflow, situation: Situation, out: &mut Outbox) {
    let evidence = situation.evidence;
    for gate in Gate::ALL {
        let Some(pass) = workflow
            .gates
            .pass(gate)
            .filter(|pass| pass.bound != Bound::Nothing)
        else {
            continue;
        };
        if workflow.gates.is_passed(gate) && is_untouched(workflow, evidence, gate) {
            continue;
        }
        match (
            workflow.gates.is_passed(gate),
            &pass.bound,
            version(evidence, gate),
        ) {
            (true, Bound::FirstLook, now) => {
                workflow.gates.set(
                    gate,
                    Standing::Passed(Pass {
                        bound: now.into(),
                        ..pass.clone()
                    }),
                );
            }
            (true, Bound::To(approved), Some(now))
                if now != *approved && (gate == Gate::Merge || evidence.is_in_sight) =>
            {
                reopen(workflow, situation, gate, out);
            }
            (false, Bound::To(approved), Some(now))
                if now == *approved && (gate == Gate::Merge || evidence.is_in_sight) =>
            {
                workflow.gates.reinstate(gate);
                out.log(Event::ApprovalReinstated { gate });
                out.announce(say::approval_reinstated(gate));
            }
            // What is missing is nothing new to approve, and mends nothing either.
            _ => {}
        }
    }
}

fn reopen(workflow: &mut Workflow, situation: Situation, gate: Gate, out: &mut Outbox) {
    workflow.gates.reopen(gate);
    let what = workflow.documents.of(gate).or(workflow.place.branch());
    out.log(Event::GateReopened { gate });
    out.announce(say::gate_reopened(
        gate,
        what,
        guidance::command(workflow, situation, &format!("approve {}", gate.number())),
    ));
    out.tell_agent(say::agent::changed_after_approval(what, gate));
}

/// What differs from the last approval of a reopened gate.
pub fn changes(workflow: &Workflow, evidence: &Evidence, gate: Gate) -> Option<Message> {
    if workflow.gates.version(gate)? == version(evidence, gate)? {
        return None;
    }
    let lines = if gate == Gate::Merge {
        changed_files(workflow, evidence)?
    } else {
        changed_lines(
            evidence.approved_before.get(&gate)?,
            &text_to_keep(evidence, gate)?,
        )
    };
    if lines.is_empty() {
        return Some(say::change_is_hidden());
    }
    let mut shown: Vec<Message> = lines.iter().take(DIFF_LINES).map(Message::from).collect();
    if lines.len() > DIFF_LINES {
        shown.push(say::more_lines(lines.len() - DIFF_LINES));
    }
    Some(say::changed_since_approval(Message::lines(shown)))
}

/// A command that shows the difference, and the files that have it.
fn changed_files(workflow: &Workflow, evidence: &Evidence) -> Option<Vec<String>> {
    let (now, approved) = (
        evidence.change()?,
        evidence.inspection.as_ref()?.approved.as_ref()?,
    );
    let mut lines = Vec::new();
    let differing = now.diff.differences(approved);
    if let (Some(old), Some(new)) = (&workflow.dialogue.approved_span.as_ref()?.to, &now.span.to) {
        // Without the paths, it would also show whatever has been merged in from the base.
        let paths = differing
            .iter()
            .take(DIFF_LINES)
            .map(|path| text::shell_word(&format!(":/{path}")));
        lines.push(format!(
            "git diff {} {} -- {}",
            text::head(old, 12),
            text::head(new, 12),
            Vec::from_iter(paths).join(" ")
        ));
    }
    lines.extend(
        differing
            .into_iter()
            .map(|path| format!("- {}", text::clip(path, 160))),
    );
    Some(lines)
}

fn changed_lines(old: &str, new: &str) -> Vec<String> {
    let (old, new): (Vec<_>, Vec<_>) = (old.lines().collect(), new.lines().collect());
    // The crate's friendlier interface would put all of its algorithms into each hook.
    let mut edits = Capture::new();
    let Ok(()) = myers::diff(&mut edits, &old, 0..old.len(), &new, 0..new.len());
    let mut lines = Vec::new();
    for (tag, removed, added) in edits.ops().iter().map(|edit| edit.as_tag_tuple()) {
        if tag != DiffTag::Equal {
            let marked = |sign, line: &&str| format!("{sign} {}", text::clip(line.trim_end(), 160));
            lines.extend(
                old.get(removed)
                    .unwrap_or_default()
                    .iter()
                    .map(|line| marked('-', line)),
            );
            lines.extend(
                new.get(added)
                    .unwrap_or_default()
                    .iter()
                    .map(|line| marked('+', line)),
            );
        }
    }
    lines
}
