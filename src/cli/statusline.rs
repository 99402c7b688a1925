//! `statusline`. It takes no lock and writes nothing, since the host runs it very often.

use std::io::{self, IsTerminal};
use std::path::PathBuf;
use std::sync::mpsc;
use std::time::Duration;

use serde_json::Value;

use super::Console;
use crate::host::event;
use crate::interview;
use crate::model::error::Result;
use crate::model::{text, time};
use crate::policy::{autonomy, position};
use crate::project::Project;
use crate::snapshot::{Actor, Snapshot};
use crate::store::Channel;
use crate::workflow::{Barrier, HoldKind};

pub fn run(project: &mut Project, console: &mut Console) -> Result<()> {
    let payload = (project.actor.channel == Channel::Agent).then(payload).flatten().unwrap_or_default();
    let text = |pointer| payload.pointer(pointer).and_then(Value::as_str);
    if let Some(session) = text("/session_id") {
        let folder = text("/workspace/project_dir").or(text("/cwd")).map(PathBuf::from);
        let actor = Actor { session: Some(session.to_owned()), channel: Channel::Hook, attended: true };
        *project = Project::find(folder.as_deref(), actor)?;
    }
    project.with_history = false;
    let parts = project
        .peek()
        .map_or_else(|_| vec![t!("fault; run ccc-hook doctor", "異常（ccc-hook doctor を実行）")], |snap| parts(&snap));
    console.line(&text::one_line(&format!("ccc: {}", parts.join(" · "))))
}

/// What the host sends about the session. Run by hand, there is none to wait for.
fn payload() -> Option<Value> {
    if io::stdin().is_terminal() {
        return None;
    }
    let (sender, receiver) = mpsc::channel();
    std::thread::spawn(move || sender.send(event::read(io::stdin())));
    serde_json::from_str(&receiver.recv_timeout(Duration::from_millis(300)).ok()?.ok()?).ok()
}

fn parts(snap: &Snapshot) -> Vec<String> {
    let workflow = snap.workflow();
    let task = workflow.filter(|workflow| workflow.total_tasks > 0).map(|workflow| {
        let (number, total) = (workflow.task_index.saturating_add(1).min(workflow.total_tasks), workflow.total_tasks);
        t!("task {number} of {total}", "タスク {number}/{total}")
    });
    let hold = workflow.and_then(|workflow| match workflow.hold.as_ref().map(|hold| hold.kind) {
        _ if workflow.parked.is_some() => Some(t!("parked", "保留中")),
        Some(HoldKind::Halted) => Some(t!("halted", "停止")),
        other => other.map(|_| t!("paused", "一時停止")),
    });
    let parts = [
        Some(workflow.map_or_else(|| t!("idle", "待機中"), |workflow| text::name_of(workflow.phase))),
        task,
        position::barrier(snap).map(|barrier| match barrier {
            Barrier::Gate(gate) => t!("Gate {} waits", "ゲート{} 承認待ち", u8::from(gate)),
            Barrier::Checkpoint => t!("checkpoint waits", "チェックポイント承認待ち"),
        }),
        hold,
        interview::gate::due(snap).map(|_| t!("interview due", "インタビュー待ち")),
        autonomy::remaining(snap).map(|left| t!("autonomy {}", "自律モード 残り{}", time::roughly(left))),
        snap.prefs.observes().then(|| t!("observing", "監視のみ")),
    ];
    parts.into_iter().flatten().collect()
}
