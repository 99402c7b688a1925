//! What to do next, put for the agent or for the person.

use serde_json::Value;

use super::{Barrier, ExecutionMode, Gate, Phase, Workflow, binding, gates, lifecycle};
use crate::model::text;
use crate::snapshot::Snapshot;

/// One line: what the barrier waits for, and how the person passes it.
pub fn for_person(snap: &Snapshot, barrier: Barrier) -> String {
    let approve = snap.command(&format!("approve {}", barrier.argument()));
    let workflow = snap.workflow();
    let what = workflow.and_then(|workflow| match barrier {
        Barrier::Gate(Gate::Merge) => snap.evidence.tip.as_ref().map(|tip| t!("branch {}", "ブランチ {}", tip.branch)),
        Barrier::Gate(gate) => workflow.document(gate).map(str::to_owned),
        Barrier::Checkpoint => workflow.checkpoint.map(|task| workflow.describe_task(task)),
    });
    let what = what.unwrap_or_else(|| t!("the work", "作業内容"));
    if let Some(owed) = gates::owed(snap, barrier) {
        t!(
            "{barrier} is not ready: {owed} Once it is, approve with {approve}.",
            "{barrier}の準備ができていません: {owed}準備ができたら {approve} で承認できます。"
        )
    } else if gates::undecided(snap, barrier).is_empty() {
        let reject = snap.command("reject --reason TEXT");
        t!(
            "{barrier} awaits you. Check {what}, then {approve} or {reject}.",
            "{barrier}が承認待ちです。{what} を確認し、{approve} か {reject} を入力してください。"
        )
    } else {
        let decide = snap.command("decide \"agree all\"");
        t!(
            "{barrier} awaits your decisions on {what}: for example {decide}, then {approve}.",
            "{barrier}が {what} への判断を待っています。例: {decide} のあと {approve}。"
        )
    }
}

/// Has the agent put the barrier to the person.
pub fn ask(snap: &Snapshot, barrier: Barrier) -> String {
    let approve = snap.command(&format!("approve {}", barrier.argument()));
    if snap.actor.attended && snap.has_hook("post-tool") {
        format!(
            "{barrier} needs the person. Sum up what they are to judge, run `ccc-hook question`, and pass its JSON \
             unchanged to AskUserQuestion. Without that tool, tell them to use {approve}, and stop."
        )
    } else {
        format!("{barrier} needs the person. Sum up what they are to judge, tell them to use {approve}, and stop.")
    }
}

/// What the agent owes for the gate, and where to put it.
pub fn evidence(snap: &Snapshot, gate: Gate, owed: &str) -> String {
    let path = snap.root.join(snap.workflow().and_then(|workflow| workflow.document(gate)).unwrap_or_default());
    let path = path.display();
    match gate {
        Gate::Spec => format!(
            "{gate}: {owed} Write the spec to {path}, with testable items under \"## Acceptance criteria\". \
             Ask the person about what is unclear; source stays closed until they approve."
        ),
        Gate::Review => format!(
            "{gate}: {owed} Review the spec critically and write the findings to {path} as a table with the columns \
             | ID | Severity | Finding | Reviewer | Decision | Response |. Severity is Critical, Important or Consider. \
             Leave Decision and Response empty: they are the person's."
        ),
        Gate::Merge => format!("{gate}: {owed}\nMend what you can, then stop again."),
    }
}

pub fn sent_back(reason: &str) -> String {
    format!("The person sent the work back: {reason}\nAddress that first.")
}

pub fn list_tasks(snap: &Snapshot, workflow: &Workflow) -> String {
    let path = snap.root.join(workflow.tasks_path.as_deref().unwrap_or("tasks.md"));
    let opening = if workflow.phase == Phase::Replan {
        "Replan: compare the spec with what is built, and list only the work that remains"
    } else {
        "List the tasks"
    };
    format!(
        "{opening} in {}, one `- [ ] task` a line, adding `[checkpoint]` to any that a person should inspect. \
         Then run `ccc-hook tasks` with that path; for small work, `ccc-hook tasks --count N` needs no file.",
        path.display()
    )
}

/// The prompt for the task in hand.
pub fn task(snap: &Snapshot, workflow: &Workflow) -> String {
    let (number, total) = (workflow.task_index.saturating_add(1), workflow.total_tasks);
    let title = workflow.task(workflow.task_index).map(|task| format!(": {}", task.title)).unwrap_or_default();
    let issue = workflow.linear_issue.as_ref().filter(|issue| **issue != workflow.title);
    let issue = issue.map(|issue| format!(" ({issue})")).unwrap_or_default();
    let spec = workflow.spec_path.as_ref().filter(|_| snap.evidence.spec.is_some() || workflow.adopted);
    let spec = spec.map(|path| format!("The spec is {path}. ")).unwrap_or_default();
    let replan = if snap.prefs.get("replan.enabled") { ", or REPLAN if the remaining tasks no longer fit" } else { "" };
    format!(
        "Task {number} of {total} for \"{}\"{issue}{title}\n\
         {spec}Read .ccc-progress.md if it exists, and add what you did and learned.\n{}\n\
         When this task is done and checked, end your message with TASK_COMPLETE. \
         Say TASK_BLOCKED: REASON if only a person can help or they ask you to stop{replan}.",
        workflow.title,
        text::bullets(hints(snap, workflow)),
    )
}

fn hints(snap: &Snapshot, workflow: &Workflow) -> Vec<String> {
    let prefs = &snap.prefs;
    let when = |key, hint: &str| prefs.get::<bool>(key).then(|| hint.to_owned());
    let mode = match workflow.mode(prefs) {
        ExecutionMode::Quick => "Do this task only, as directly as it allows.",
        ExecutionMode::Tdd => "TDD: write a failing test, make it pass, then refactor.",
        ExecutionMode::Pair => "Pair mode: work in small steps with the person.",
        ExecutionMode::Checkpoint => "Checkpoint mode: leave the work easy for a person to inspect.",
        ExecutionMode::Swarm => "Swarm mode: give independent parts to parallel subagents.",
        ExecutionMode::Spike => "Spike: investigate, and write down what you find; the code is throwaway.",
    };
    let by_role = prefs.get::<Value>("style.explanatory_by_role");
    let style =
        by_role.get("scan").and_then(Value::as_str).map_or_else(|| prefs.get("style.explanatory"), str::to_lowercase);
    let style = match style.as_str() {
        "terse" => Some("Be terse: report results only."),
        "detailed" => Some("Be detailed: explain your choices."),
        "educational" => Some("Be educational: explain as to someone learning the field."),
        _ => None,
    };
    let framework = Some(prefs.get::<String>("planning.prioritization_framework")).filter(|name| name != "none");
    let budget = prefs.set::<Value>("eval.max_budget_usd").map(|usd| format!("at most ${}", text::name_of(usd)));
    let profile = prefs.set::<String>("eval.cost_profile").map(|profile| format!("cost profile {profile}"));
    let evaluation: Vec<_> = [when("eval.analyze_before_execute", "analyse before you run any"), budget, profile]
        .into_iter()
        .flatten()
        .collect();
    let hints = [
        Some(mode.to_owned()),
        when("prompts.search_before_build", "Search for existing code before you write new code."),
        when("prompts.subagent_discipline", "Read with parallel subagents; build and test with only one."),
        when("prompts.agents_file", "Read .ccc-agents.md first.").filter(|_| snap.evidence.has_agents_file),
        when("planning.always_recommend", "When you offer options, mark the one you recommend."),
        style.map(str::to_owned),
        framework.map(|name| format!("Rank competing work by the {} framework.", name.to_uppercase())),
        (!evaluation.is_empty()).then(|| format!("Evaluation: {}.", evaluation.join("; "))),
    ];
    hints.into_iter().flatten().collect()
}

/// The agent's next step, wherever the workflow stands.
pub fn for_agent(snap: &Snapshot) -> Option<String> {
    let workflow = snap.workflow()?;
    if workflow.parked.is_some() {
        return Some(format!(
            "The workflow \"{}\" is parked. Its gates do not apply; leave its tasks alone.",
            workflow.title
        ));
    }
    if let Some(hold) = &workflow.hold {
        return Some(format!("{} Only the person can lift that.", lifecycle::describe_hold(snap, hold)));
    }
    let rejection = workflow.rejection.as_ref().map(|rejection| sent_back(&rejection.reason));
    let step = match gates::unwaived(snap) {
        Some(_) if rejection.is_some() => return rejection,
        Some(barrier) => match (barrier, gates::owed(snap, barrier)) {
            (Barrier::Gate(gate), Some(owed)) => evidence(snap, gate, &owed),
            _ if workflow.asked == Some(binding::fingerprint(snap, barrier)) => {
                format!("{barrier} was put to the person and is not approved. Wait for them.")
            }
            _ => ask(snap, barrier),
        },
        None => match workflow.phase {
            Phase::Execution if workflow.total_tasks > 0 => task(snap, workflow),
            Phase::Verification | Phase::Closure => "Nothing holds the merge now. Merging ends the workflow.".into(),
            Phase::Intake | Phase::Spec | Phase::Review if workflow.adopted => {
                format!("\"{}\" is in phase {}.", workflow.title, text::name_of(workflow.phase))
            }
            _ => list_tasks(snap, workflow),
        },
    };
    Some(rejection.map_or_else(|| step.clone(), |rejection| format!("{rejection}\n{step}")))
}
