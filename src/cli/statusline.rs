//! `statusline`. It takes no lock and writes nothing, since the host runs it very often.

use std::io::{self, IsTerminal};
use std::sync::mpsc;
use std::time::Duration;

use super::Console;
use crate::engine::{View, needs};
use crate::host::payload::{self, Payload};
use crate::model::{Actor, Barrier, Channel, Known, Message, Result, text};
use crate::project::Project;
use crate::say;
use crate::workflow::{HoldKind, Workflow};

pub fn run(project: &Project, console: &mut Console) -> Result<()> {
    let of_session = match project.actor().channel {
        Channel::SlashCommand => None,
        _ => project_of_session()?,
    };
    let project = of_session.as_ref().unwrap_or(project);
    let line = project
        .read(needs::inbox, |view| Ok(Message::join(parts(view)?, " · ")))
        .unwrap_or_else(|_| say::line_fault());
    let line = format!("ccc: {}", project.voice().say(&line));
    console.line(&text::one_line(&line))
}

/// The project as the session's hooks see it, if the host has said which session that is.
fn project_of_session() -> Result<Option<Project>> {
    let input = input().unwrap_or_default();
    let Ok(payload) = Payload::parse(&input) else {
        return Ok(None);
    };
    let Some((session, folder)) = payload.status_line() else {
        return Ok(None);
    };
    let actor = Actor {
        session: Some(session),
        channel: Channel::Hook,
        attended: true,
    };
    Project::find(folder.as_deref(), actor.into()).map(Some)
}

/// What the host sends about the session. None in a terminal, or if nothing arrives in time.
fn input() -> Option<String> {
    if io::stdin().is_terminal() {
        return None;
    }
    let (sender, receiver) = mpsc::channel();
    std::thread::spawn(move || sender.send(payload::read(io::stdin())));
    receiver.recv_timeout(Duration::from_millis(300)).ok()?.ok()
}

fn parts(view: View) -> Known<Vec<Message>> {
    let mut parts = match view.workflow() {
        Some(workflow) => of_workflow(workflow, view.barrier()?),
        None => vec![say::line_idle()],
    };
    match view.count_waiting_elsewhere()? {
        0 => {}
        count => parts.push(say::line_elsewhere(count)),
    }
    if view.binding_interview().is_some() {
        parts.push(say::line_interview());
    }
    if let Some(left) = view.autonomy_left() {
        parts.push(say::line_autonomy(say::roughly(left)));
    }
    if view.facts.prefs.observes() {
        parts.push(say::line_observing());
    }
    Ok(parts)
}

pub fn of_workflow(workflow: &Workflow, barrier: Option<Barrier>) -> Vec<Message> {
    let mut parts = vec![workflow.phase().into()];
    let progress = &workflow.progress;
    if progress.total > 0 {
        parts.push(say::line_task(
            progress.done.saturating_add(1).min(progress.total),
            progress.total,
        ));
    }
    match barrier {
        Some(Barrier::Gate(gate)) => parts.push(say::line_gate(gate.number())),
        Some(Barrier::Checkpoint) => parts.push(say::line_checkpoint()),
        None => {}
    }
    match workflow.hold.as_ref().map(|hold| hold.kind) {
        _ if !workflow.is_in_force() => parts.push(say::line_parked()),
        Some(HoldKind::Halted) => parts.push(say::line_halted()),
        Some(HoldKind::Paused | HoldKind::Untrusted) => parts.push(say::line_paused()),
        None => {}
    }
    parts
}
