//! Each hook's events, turned into the engine's inputs, and its verdicts into replies.

use std::time::Duration;

use super::fault::Fallback;
use crate::engine::{
    Answers, Call, CallVerdict, Coverage, Prompt, Ran, SessionEnd, SessionStart, SettingsChange,
    StopVerdict,
};
use crate::guard::Effect;
use crate::host::environment;
use crate::host::payload::{HookEvent, Payload};
use crate::host::reply::Reply;
use crate::host::settings::{self, Entry, Scope, Settings};
use crate::host::tools::ToolUse;
use crate::model::action::Action;
use crate::model::ours::{Hook, PROGRAM};
use crate::model::{Channel, Error, Result, Word};
use crate::project::{Depth, Project};
use crate::say;
use crate::{cli, documents};

pub fn session_start(event: HookEvent, payload: &Payload, project: &mut Project) -> Result<Reply> {
    if event == HookEvent::SessionStart {
        project.with_history = true;
        let (follows_clear, is_compacted) = (payload.is_clear(), payload.is_compacted());
        project.is_narrow = !follows_clear;
        let entries = entries(project);

        project.decide(&SessionStart {
            registered: hooks_among(&entries),
            coverage: coverage(&entries),
            follows_clear,
            is_compacted,
        })?;
    } else if project.has_state() {
        // The host waits for a second and a half.
        project.depth = Depth::Glance;
        project.patience = Duration::from_millis(500);
        project.decide(&SessionEnd {
            is_cleared: payload.is_clear(),
        })?;
    }
    Ok(Reply::NoObjection)
}

fn all_settings(project: &Project) -> impl Iterator<Item = Settings> {
    Scope::ALL
        .iter()
        .map(|&scope| Settings::of(scope, project.settings_folder(scope)))
}

/// What the settings files register. A plugin needs nothing there.
fn entries(project: &Project) -> Vec<Entry> {
    if environment::in_plugin() {
        return Vec::new();
    }
    all_settings(project)
        .flat_map(|settings| settings.entries())
        .collect()
}

fn hooks_among(entries: &[Entry]) -> Vec<Hook> {
    Hook::ALL
        .into_iter()
        .filter(|hook| entries.iter().any(|entry| entry.ours == Some(*hook)))
        .collect()
}

fn coverage(entries: &[Entry]) -> Coverage {
    let mut lacking = Vec::new();
    for gap in settings::lacking(entries) {
        if gap.tools.is_empty() {
            lacking.push(gap.event.clone());
        }
        lacking.extend(gap.tools.iter().map(|tool| format!("{} {tool}", gap.event)));
    }
    Coverage {
        is_registered: entries.iter().any(|entry| entry.ours.is_some()),
        lacking,
    }
}

fn settings_changed(payload: &Payload, project: &mut Project) -> Result<Reply> {
    let of_plugin = |scope| {
        let settings = Settings::of(scope, project.settings_folder(scope));
        settings
            .plugins()
            .find(|(name, _)| *name == PROGRAM)
            .map(|(_, is_on)| is_on)
    };
    // The narrowest scope that names the plugin decides.
    let is_plugin_off = [Scope::Local, Scope::Project, Scope::User]
        .into_iter()
        .find_map(of_plugin)
        == Some(false);
    let change = SettingsChange {
        file: payload.settings_file(),
        disables_us: (environment::in_plugin() && is_plugin_off)
            || all_settings(project).any(|file| file.disables_hooks()),
        coverage: coverage(&entries(project)),
    };
    project.depth = Depth::State;
    Ok(project
        .decide(&change)?
        .map_or(Reply::NoObjection, Reply::Block))
}

pub fn user_prompt(event: HookEvent, payload: &Payload, project: &mut Project) -> Result<Reply> {
    if event == HookEvent::Prompt {
        let prompt = Prompt::new(payload.prompt(), payload.bypasses_permissions());
        project.is_narrow = true;
        project.with_history = prompt.says_continue();
        project.depth = if prompt.says_continue() {
            Depth::Thorough
        } else {
            Depth::Tips
        };
        project.decide(&prompt)?;
        return Ok(Reply::NoObjection);
    }
    let Some(arguments) = payload.our_arguments() else {
        return Ok(Reply::NoObjection);
    };
    // The agent's shell can start a client on this session and type into it, but only an unattended one.
    if !project.actor.attended {
        return Err(Error::new(say::slash_unattended(), say::use_terminal()));
    }
    project.actor.channel = Channel::SlashCommand;
    Ok(cli::slash::run(project, &arguments))
}

pub fn pre_tool(event: HookEvent, payload: &Payload, project: &mut Project) -> Result<Reply> {
    if event == HookEvent::SettingsChange {
        return settings_changed(payload, project);
    }
    // A skill's inline command can only be denied.
    let is_tool = event == HookEvent::BeforeTool;
    let call = project.call(
        payload.tool_use(),
        is_tool && project.actor.attended && payload.shows_dialogs(),
    );
    if let Some(denial) = held_by_subproject(payload, project, &call)? {
        return Ok(denial);
    }
    project.depth = match &call.reading {
        reading if reading.may_move_a_branch() => Depth::HeldTips,
        reading if reading.findings.is_empty() => Depth::State,
        _ => Depth::Glance,
    };
    project.is_narrow = project.stays_here(&call);
    let own_patterns = project.preferences.high_risk_patterns();
    if call.reading.findings.is_empty() && own_patterns.is_empty() {
        // Reading never waits for a lock that someone is sitting on.
        project.patience = Duration::from_millis(100);
    }
    if !call.needs_the_state(&own_patterns) {
        Fallback::Silence.answer_a_panic(event, project.voice);
    }
    match project.decide(&call) {
        Ok(CallVerdict::Allow) if is_tool => Ok(Reply::Allow),
        Ok(CallVerdict::Allow | CallVerdict::Pass) => Ok(Reply::NoObjection),
        Ok(CallVerdict::Ask(objection)) => Ok(Reply::Ask(objection.into())),
        Ok(CallVerdict::Deny(objection)) => Ok(Reply::Deny(objection.into())),
        Err(fault) if call.needs_the_state(&own_patterns) => Err(fault),
        Err(_) => Ok(Reply::NoObjection),
    }
}

/// For a project that has not opted in, though one inside it may have.
pub fn pre_tool_above(_: HookEvent, payload: &Payload, project: &mut Project) -> Result<Reply> {
    let call = project.call(payload.tool_use(), false);
    Ok(held_by_subproject(payload, project, &call)?.unwrap_or(Reply::NoObjection))
}

/// A subproject's denials hold for a session that was launched above it. What it would ask is left to this project.
fn held_by_subproject(
    payload: &Payload,
    project: &mut Project,
    call: &Call,
) -> Result<Option<Reply>> {
    for mut inner in project.subprojects(call) {
        let call = inner.call(payload.tool_use(), true);
        inner.delivery.clone_from(&project.delivery);
        if matches!(inner.rehearse(&call)?, CallVerdict::Ask(_)) {
            continue;
        }
        let verdict = inner.decide(&call);
        project.is_repeat = inner.is_repeat;
        project.messages.add(inner.messages);
        if let CallVerdict::Deny(objection) = verdict? {
            return Ok(Some(Reply::Deny(objection.into())));
        }
    }
    Ok(None)
}

pub fn post_tool(event: HookEvent, payload: &Payload, project: &mut Project) -> Result<Reply> {
    let ToolUse { id, call, .. } = payload.tool_use();
    let failed = event == HookEvent::ToolFailed;
    if call.action == Action::Ask && !failed {
        return answered(payload, project);
    }
    let error = if failed { payload.error() } else { None };
    project.is_narrow = true;
    let Action::Run { command, .. } = &call.action else {
        let is_source = matches!(&call.action, Action::ChangeFile { path, .. } if !documents::can_be_document(path));
        project.depth = if is_source {
            Depth::State
        } else {
            Depth::Glance
        };
        project.decide(&Ran {
            id,
            action: call.action,
            declares_breaking: false,
            failed,
            error,
        })?;
        return Ok(Reply::NoObjection);
    };
    project.depth = Depth::Tips;
    // Parsing a command again is worth its time only if it has these words at all.
    let declares_breaking = command.contains("BREAKING CHANGE")
        && project
            .reading(&call)
            .findings
            .iter()
            .any(|finding| finding.effect == Effect::BreakingCommit);
    let ran = Ran {
        id,
        action: call.action.clone(),
        declares_breaking,
        failed,
        error,
    };
    // If nothing would change, no held branch has moved.
    if project.decide_if_idle(&ran).is_none() {
        project.judge_moves(&ran.id, &call)?;
        project.decide(&ran)?;
    }
    Ok(Reply::NoObjection)
}

fn answered(payload: &Payload, project: &mut Project) -> Result<Reply> {
    project.actor.channel = Channel::Click;
    project.with_history = true;
    if project.decide(&Answers(payload.answers()))? {
        if let Err(refusal) = cli::discover::start_chosen_lane(project) {
            project.tell_person(refusal);
        }
        let next_step = project.refresh()?.view().next_for_agent();
        project.messages.context.extend(next_step);
    }
    Ok(Reply::NoObjection)
}

pub fn stop(event: HookEvent, payload: &Payload, project: &mut Project) -> Result<Reply> {
    if event == HookEvent::StopFailure {
        project.depth = Depth::Glance;
        payload
            .failure()
            .map_or(Ok(()), |failure| project.decide(&failure))?;
        return Ok(Reply::NoObjection);
    }
    project.is_narrow = true;
    Ok(match project.decide(&payload.stop())? {
        StopVerdict::LetStop => Reply::NoObjection,
        StopVerdict::Block(reason) => Reply::Block(reason),
        StopVerdict::Ask => {
            project.with_history = true;
            project
                .refresh()?
                .view()
                .order_to_ask()
                .map_or(Reply::NoObjection, Reply::Block)
        }
    })
}
