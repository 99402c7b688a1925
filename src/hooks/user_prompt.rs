//! UserPromptSubmit, and UserPromptExpansion of `/ccc`.

use crate::host::event::Event;
use crate::host::reply::Reply;
use crate::interview::{engine, interaction};
use crate::model::error::{Error, Result};
use crate::policy::{autonomy, bypass, tamper};
use crate::project::Project;
use crate::store::{Channel, Turn};
use crate::{cli, request};

pub fn handle(event: &Event, project: &mut Project) -> Result<Reply> {
    match event.text("hook_event_name").as_str() {
        "UserPromptExpansion" if is_our_command(event) => slash_command(event, project),
        "UserPromptExpansion" => Ok(Reply::NoObjection),
        _ => prompt(event, project),
    }
}

/// Only a plugin's skill has a prefix. The agent could make one of any other source, and schedule it.
pub fn is_our_command(event: &Event) -> bool {
    let name = event.text("command_name");
    name == "ccc" || (name.ends_with(":ccc") && event.text("command_source") == "plugin")
}

fn slash_command(event: &Event, project: &mut Project) -> Result<Reply> {
    // The agent's shell can start a client on this session and type into it, but only an unattended one.
    if !project.actor.attended {
        return Err(Error::new(
            t!("`/ccc` counts only in an attended session.", "`/ccc` は人が操作しているセッションでのみ有効です。"),
            t!("Run `ccc-hook` in a terminal instead.", "代わりにターミナルで `ccc-hook` を実行してください。"),
        ));
    }
    project.actor.channel = Channel::SlashCommand;
    Ok(cli::slash::run(project, &event.text("command_args")))
}

fn prompt(event: &Event, project: &mut Project) -> Result<Reply> {
    let prompt = event.text("prompt");
    let request = request::read(&prompt);
    let is_command = request::is_slash_command(&prompt);
    project.transact(|snap| {
        if request.is_machine_text || is_command || tamper::was_scheduled(snap, &prompt) {
            snap.notes().turn.blocked.clear();
            return Ok(Reply::NoObjection);
        }
        super::catch_up(snap);
        if event.bypasses_permissions() {
            autonomy::on_bypass_permissions(snap);
        }
        snap.notes().turn = Turn { began_with_question: request.is_question, ..Turn::default() };
        snap.session_mut().confirmations.resolve();
        let question = snap.notes().last_question.take().unwrap_or_default();
        if !prompt.trim().is_empty() {
            engine::hear(snap, &question, &prompt, true);
        }
        bypass::apply(snap, &prompt, &request);
        interaction::on_prompt(snap, &request);
        Ok(Reply::NoObjection)
    })
}
