//! SessionStart, which also follows a resume and a compaction.

use crate::disk::env;
use crate::host::event::Event;
use crate::host::reply::Reply;
use crate::host::settings::{HOOKS, Scope, Settings};
use crate::model::error::Result;
use crate::policy::{autonomy, position};
use crate::project::Project;
use crate::snapshot::Snapshot;
use crate::workflow::{Phase, lifecycle};

pub fn handle(_: &Event, project: &mut Project) -> Result<Reply> {
    let missing = missing_hooks(project);
    project.transact(|snap| {
        if snap.state.missing_hooks != missing {
            snap.state.missing_hooks.clone_from(&missing);
            snap.out.messages.notices.extend(what_is_lost(&missing));
        }
        super::catch_up(snap);
        if autonomy::is_on(snap) {
            snap.tell(autonomy::describe(snap));
        }
        orient(snap)?;
        Ok(Reply::NoObjection)
    })
}

fn orient(snap: &mut Snapshot) -> Result<()> {
    let was_held = snap.workflow().is_some_and(|workflow| workflow.hold.is_some());
    lifecycle::pause_if_stale(snap)?;
    let just_paused = !was_held && snap.workflow().is_some_and(|workflow| workflow.hold.is_some());
    if !just_paused {
        snap.out.messages.notices.extend(position::awaiting(snap));
    }
    let Some(workflow) = snap.workflow().cloned() else {
        snap.out.messages.context.extend(position::next_for_agent(snap));
        return Ok(());
    };
    let (title, phase, resume) = (&workflow.title, crate::model::text::name_of(workflow.phase), snap.command("resume"));
    if workflow.parked.is_some() {
        snap.tell(t!(
            "\"{title}\" is parked, and its gates are lifted until {resume}.",
            "「{title}」は保留中で、{resume} までゲートは解除されています。"
        ));
    } else if workflow.owner.is_some() && workflow.owner != snap.actor.session && workflow.phase != Phase::Closure {
        snap.tell(t!(
            "\"{title}\" (phase {phase}) belongs to another session. Its gates hold here too; {resume} hands it over.",
            "「{title}」（フェーズ {phase}）は別のセッションのものです。ゲートはここでも有効で、{resume} で引き継げます。"
        ));
        snap.brief(format!(
            "Another session owns the workflow \"{title}\" (phase {phase}). Its gates hold here too. \
             Leave its work alone unless the person hands it over with {resume}."
        ));
        return Ok(());
    }
    snap.brief(format!("The workflow \"{title}\" is in phase {phase}; `ccc-hook status` shows it."));
    snap.out.messages.context.extend(position::next_for_agent(snap));
    Ok(())
}

/// Our hooks that no settings file registers. If the files name none at all, we were registered some other way.
fn missing_hooks(project: &Project) -> Vec<String> {
    let entries = Scope::ALL
        .into_iter()
        .filter(|_| !env::in_plugin())
        .flat_map(|scope| Settings::of(scope, project.root()).entries());
    let registered: Vec<_> = entries.filter_map(|entry| entry.ours).collect();
    HOOKS.into_iter().filter(|hook| !registered.is_empty() && !registered.contains(hook)).map(str::to_owned).collect()
}

fn what_is_lost(missing: &[String]) -> Option<String> {
    let loss = |hook: &String| match hook.as_str() {
        "user-prompt" => {
            t!("user-prompt (interviews and the slash command)", "user-prompt（インタビューとスラッシュコマンド）")
        }
        "post-tool" => {
            t!("post-tool (approval by click, and noticing breaches)", "post-tool（クリックでの承認と違反の検知）")
        }
        "pre-tool" => t!("pre-tool (closed gates and the guard)", "pre-tool（ゲートによる制限とガード）"),
        "stop" => t!("stop (the task loop)", "stop（タスクのループ）"),
        other => other.to_owned(),
    };
    let losses = missing.iter().map(loss).collect::<Vec<_>>().join(", ");
    (!missing.is_empty()).then(|| {
        t!(
            "These hooks are not registered, so their jobs are lost: {losses}. `ccc-hook init` adds them.",
            "次のフックが未登録のため、その機能は使えません: {losses}。`ccc-hook init` で追加できます。"
        )
    })
}
