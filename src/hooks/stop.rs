//! Stop.

use std::path::PathBuf;

use serde_json::Value;

use crate::host::event::Event;
use crate::host::reply::Reply;
use crate::host::transcript;
use crate::model::error::Result;
use crate::policy::autonomy;
use crate::project::Project;
use crate::store::Record;
use crate::workflow::stop::{self, Stop, Verdict};

pub fn handle(event: &Event, project: &mut Project) -> Result<Reply> {
    let from_transcript = || transcript::last_assistant_text(&event.get::<PathBuf>("transcript_path")?);
    let is_running_subagent = |task: &Value| {
        task.get("type").is_some_and(|kind| kind == "subagent")
            && task.get("status").is_some_and(|status| status == "running")
    };
    let stop = Stop {
        message: event.get("last_assistant_message").or_else(from_transcript).unwrap_or_default(),
        again: event.get("stop_hook_active").unwrap_or_default(),
        subagent_running: event
            .get::<Vec<Value>>("background_tasks")
            .is_some_and(|tasks| tasks.iter().any(is_running_subagent)),
    };
    project.transact(|snap| {
        super::catch_up(snap);
        if event.bypasses_permissions() && !snap.has_hook("user-prompt") {
            autonomy::on_bypass_permissions(snap);
        }
        Ok(match stop::decide(snap, &stop)? {
            Verdict::LetStop => Reply::NoObjection,
            Verdict::Block(reason) if snap.prefs.observes() => {
                snap.log(Record::new("would_block").with("rule", "stop").with("request", reason.lines().next()));
                Reply::NoObjection
            }
            Verdict::Block(reason) => Reply::Block(reason),
        })
    })
}
