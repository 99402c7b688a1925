//! What the agent is told of the current task.

use serde_json::Value;

use super::{How, Workflow, WorkflowContext, proofs, task_list};
use crate::config::{Explanatory, Framework, Preferences};
use crate::model::{ExecutionMode, Gate, Known, Message, Word, text};
use crate::say;

/// The host cuts a long reply. The list, which the prompt names, has the rest.
const MAX_TASK_TEXT: usize = 4000;

const REVIEW_HINT: &str = "Address the review's agreed findings that bear on this task.";

pub fn prompt(workflow: &Workflow, context: WorkflowContext) -> Known<Message> {
    let whole_text = task_list::whole_text(workflow, context)?;
    Ok(say::agent::task(
        heading(workflow, whole_text.as_deref()),
        documents(workflow, context)?,
        text::bullets(hints(workflow, context)?),
        closing(workflow, context, whole_text.is_some())?,
        context.prefs.replan.enabled.then(say::agent::or_replan),
    ))
}

/// Which task it is, and what the list says of it beyond its title.
fn heading(workflow: &Workflow, whole_text: Option<&str>) -> String {
    let progress = &workflow.progress;
    let number = progress.number(progress.done);
    let mut heading = format!(
        "Task {number} of {} for \"{}\"",
        progress.total, workflow.title
    );
    if let Some(issue) = &workflow.issue
        && *issue != workflow.title
    {
        heading += &format!(" ({issue})");
    }
    let title = progress.task(progress.done).map(|task| task.title.as_str());
    if let Some(title) = title {
        heading += &format!(": {title}");
    }
    if workflow.place.is_provisional() && progress.done == 0 && !workflow.owner.is_runner() {
        heading += "\nThis work has no branch of its own. Run `git switch -c NAME` along with your first call.";
    }
    if let Some(whole) = whole_text.map(str::trim)
        && (whole.contains('\n') || !whole.contains(title.unwrap_or_default()))
    {
        heading += &format!("\n\n{}\n", text::clip(whole, MAX_TASK_TEXT));
    }
    if let Some(task) = progress.task(progress.done) {
        if !task.text.is_empty() {
            heading += &format!("\n\n{}\n", task.text);
        }
        if !task.question.is_empty() {
            heading += &format!("\nAn earlier try was blocked: {}", task.question);
        }
        if !task.answer.is_empty() {
            heading += &format!("\nThe person answers: {}", task.answer);
        }
    }
    heading
}

/// What the agent is to do before it says that the task is complete.
fn closing(workflow: &Workflow, context: WorkflowContext, is_listed: bool) -> Known<Message> {
    let progress = &workflow.progress;
    let mut steps = Vec::new();
    let number = progress.number(progress.done);
    let mut clients = workflow.owner.clients().iter();
    let has_company = clients.any(|client| client.task == Some(number) && client.has_company);
    if has_company || progress.done.saturating_add(1) >= progress.total {
        let unproven = proofs::unproven(workflow, context)?;
        if !unproven.is_empty() {
            let which = if has_company {
                say::agent::prove_own_part()
            } else {
                say::agent::prove_all()
            };
            steps.push(say::agent::prove_criteria(which, proofs::listed(&unproven)));
        }
    }
    let has_git = workflow.place.base.is_some();
    let commits = has_git && !workflow.owner.is_runner();
    // Ticks on neighbouring lines would conflict.
    if has_company {
        steps.push(say::agent::others_are_at_work());
    } else if is_listed && commits {
        steps.push(say::agent::tick_and_commit());
    } else if is_listed {
        steps.push(say::agent::tick_it());
    } else if commits {
        steps.push(say::agent::commit_it());
    }
    if has_git && !commits {
        steps.push(say::agent::leave_uncommitted());
    }
    Ok(Message::join(steps, ""))
}

/// A sentence for each document that there is.
fn documents(workflow: &Workflow, context: WorkflowContext) -> Known<String> {
    let paths = &workflow.documents;
    // CCC may name a spec that is kept in a tracker.
    let is_spec_adopted = workflow
        .gates
        .last_pass(Gate::Spec)
        .is_some_and(|pass| pass.how == How::Adopted);
    let all = [
        ("task list", &paths.tasks, context.task_list()?.is_some()),
        (
            "spec",
            &paths.spec,
            context.document(Gate::Spec)?.is_some() || is_spec_adopted,
        ),
        (
            "review",
            &paths.review,
            context.document(Gate::Review)?.is_some(),
        ),
    ];
    let mut sentences = String::new();
    for (name, path, exists) in all {
        if exists && let Some(path) = path {
            sentences += &format!("The {name} is {path}. ");
        }
    }
    Ok(sentences)
}

fn hints(workflow: &Workflow, context: WorkflowContext) -> Known<Vec<String>> {
    let prefs = context.prefs;
    let is_attended = !workflow.owner.is_runner();
    let mode = match workflow.effective_mode(prefs) {
        ExecutionMode::Pair if !is_attended => ExecutionMode::Quick,
        mode => mode,
    };
    let mut hints = vec![mode_hint(mode).to_owned()];
    let optional = [
        (
            prefs.prompts.search_before_build,
            "Search for existing code before you write new code.",
        ),
        (
            prefs.prompts.subagent_discipline,
            "Read with parallel subagents; build and test with only one.",
        ),
        (
            prefs.prompts.agents_file && context.documents()?.has_agents_file,
            "Read .ccc-agents.md first.",
        ),
        (
            prefs.planning.always_recommend && is_attended,
            "When you offer options, mark the one you recommend.",
        ),
    ];
    for (is_wanted, hint) in optional {
        if is_wanted {
            hints.push(hint.to_owned());
        }
    }
    if is_attended {
        hints.extend(style_hint(prefs).map(str::to_owned));
    }
    let framework = prefs.planning.prioritization_framework;
    if framework != Framework::None {
        hints.push(format!(
            "Rank competing work by the {} framework.",
            framework.word().to_uppercase()
        ));
    }
    hints.extend(evaluation_hint(prefs));
    if context.document(Gate::Review)?.is_some() {
        hints.push(REVIEW_HINT.to_owned());
    }
    let escalated = &workflow.dialogue.escalated;
    if !escalated.is_empty() {
        hints.push(format!(
            "The review leaves these to the person. If the task turns on one that the spec does not \
             settle, say TASK_BLOCKED: {}",
            text::clip(&escalated.join("; "), MAX_TASK_TEXT / 4)
        ));
    }
    Ok(hints)
}

fn mode_hint(mode: ExecutionMode) -> &'static str {
    match mode {
        ExecutionMode::Quick => "Do this task only, as directly as it allows.",
        ExecutionMode::Tdd => "TDD: write a failing test, make it pass, then refactor.",
        ExecutionMode::Pair => "Pair mode: work in small steps with the person.",
        ExecutionMode::Checkpoint => {
            "Checkpoint mode: leave the work easy for a person to inspect."
        }
        ExecutionMode::Swarm => "Swarm mode: give independent parts to parallel subagents.",
        ExecutionMode::Spike => {
            "Spike: investigate, and write down what you find; the code is throwaway."
        }
    }
}

fn style_hint(prefs: &Preferences) -> Option<&'static str> {
    let style = match prefs
        .style
        .explanatory_by_role
        .get("scan")
        .and_then(Value::as_str)
    {
        Some(for_role) => Explanatory::from_word(&for_role.to_lowercase())?,
        None => prefs.style.explanatory,
    };
    match style {
        Explanatory::Terse => Some("Be terse: report results only."),
        Explanatory::Balanced => None,
        Explanatory::Detailed => Some("Be detailed: explain your choices."),
        Explanatory::Educational => {
            Some("Be educational: explain as to someone learning the field.")
        }
    }
}

fn evaluation_hint(prefs: &Preferences) -> Option<String> {
    let mut parts = Vec::new();
    if prefs.eval.analyze_before_execute == Some(true) {
        parts.push("analyse before you run any".to_owned());
    }
    match &prefs.eval.max_budget_usd {
        Value::Null => {}
        Value::String(dollars) => parts.push(format!("at most ${dollars}")),
        dollars => parts.push(format!("at most ${dollars}")),
    }
    if let Some(profile) = prefs.eval.cost_profile {
        parts.push(format!("cost profile {profile}"));
    }
    if parts.is_empty() {
        return None;
    }
    Some(format!("Evaluation: {}.", parts.join("; ")))
}
