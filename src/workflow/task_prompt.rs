//! What the agent is told of the task in hand.

use serde_json::Value;

use super::{Situation, Workflow, proofs, task_list};
use crate::config::{Explanatory, Framework, Preferences};
use crate::model::{ExecutionMode, Message, Word, text};
use crate::say;

/// The host cuts a long reply. The list, which the prompt names, has the rest.
const MAX_TASK_TEXT: usize = 4000;

pub fn prompt(workflow: &Workflow, situation: Situation) -> Message {
    let progress = &workflow.progress;
    let mut heading = format!(
        "Task {} of {} for \"{}\"",
        progress.done.saturating_add(1),
        progress.total,
        workflow.title
    );
    if let Some(issue) = workflow
        .issue
        .as_ref()
        .filter(|issue| **issue != workflow.title)
    {
        heading += &format!(" ({issue})");
    }
    if let Some(task) = progress.task(progress.done) {
        heading += &format!(": {}", task.title);
    }
    let is_lent = workflow.owner.lease().is_some();
    if workflow.place.is_provisional() && progress.done == 0 && !is_lent {
        heading +=
            "\nThis work has no branch of its own. Make one first, with `git switch -c NAME`.";
    }
    let whole_text = task_list::whole_text(workflow, situation);
    let title = progress.task(progress.done).map_or("", |task| &task.title);
    if let Some(whole) = whole_text
        .as_ref()
        .filter(|whole| whole.trim().contains('\n') || !whole.contains(title))
    {
        heading += &format!("\n\n{}\n", text::clip(whole.trim(), MAX_TASK_TEXT));
    }
    let mut closing = Vec::new();
    let is_last = progress.done.saturating_add(1) >= progress.total;
    let unproven = if is_last {
        proofs::unproven(workflow, situation)
    } else {
        Vec::new()
    };
    if !unproven.is_empty() {
        closing.push(say::agent::prove_criteria(proofs::listed(&unproven)));
    }
    closing.extend(whole_text.map(|_| say::agent::tick_it()));
    if workflow.place.base.is_some() {
        closing.push(if is_lent {
            say::agent::leave_uncommitted()
        } else {
            say::agent::commit_it()
        });
    }
    let or_replan = situation.prefs.replan.enabled.then(say::agent::or_replan);
    let closing = Message::join(closing, "");
    say::agent::task(
        heading,
        documents(workflow, situation),
        text::bullets(hints(workflow, situation)),
        closing,
        or_replan,
    )
}

/// A sentence for each document that there is.
fn documents(workflow: &Workflow, situation: Situation) -> String {
    let (paths, evidence) = (&workflow.documents, situation.evidence);
    let all = [
        ("task list", &paths.tasks, evidence.task_list.is_some()),
        (
            "spec",
            &paths.spec,
            evidence.spec.is_some() || workflow.is_adopted(),
        ),
        ("review", &paths.review, evidence.review.is_some()),
    ];
    let sentence = |(name, path, is_there): (&str, &Option<String>, bool)| {
        path.as_ref()
            .filter(|_| is_there)
            .map(|path| format!("The {name} is {path}. "))
    };
    all.into_iter().filter_map(sentence).collect()
}

fn hints(workflow: &Workflow, situation: Situation) -> Vec<String> {
    let prefs = situation.prefs;
    let mut hints = vec![mode_hint(workflow.effective_mode(prefs)).to_owned()];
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
            prefs.prompts.agents_file && situation.evidence.has_agents_file,
            "Read .ccc-agents.md first.",
        ),
        (
            prefs.planning.always_recommend,
            "When you offer options, mark the one you recommend.",
        ),
    ];
    for (is_wanted, hint) in optional {
        if is_wanted {
            hints.push(hint.to_owned());
        }
    }
    hints.extend(style_hint(prefs).map(str::to_owned));
    let framework = prefs.planning.prioritization_framework;
    if framework != Framework::None {
        hints.push(format!(
            "Rank competing work by the {} framework.",
            framework.word().to_uppercase()
        ));
    }
    hints.extend(evaluation_hint(prefs));
    hints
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
    (!parts.is_empty()).then(|| format!("Evaluation: {}.", parts.join("; ")))
}
