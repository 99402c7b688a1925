//! PreToolUse.

use std::time::Duration;

use serde_json::Value;

use crate::host::event::Event;
use crate::host::reply::Reply;
use crate::model::error::{Error, Result};
use crate::policy::breach;
use crate::policy::call::Call;
use crate::policy::verdict::{self, Verdict};
use crate::project::{Project, tool_call};

pub fn handle(event: &Event, project: &mut Project) -> Result<Reply> {
    let can_ask = project.actor.attended && event.shows_dialogs();
    let call = Call { can_ask, ..tool_call::read(project, event.text("tool_name"), event.tool_input()) };
    if call.reading.findings.is_empty() && !project.preferences.values.contains_key("guard.high_risk") {
        // Reading never waits for a lock that someone is sitting on.
        project.patience = Duration::from_millis(100);
    }
    let circumstances = tool_call::circumstances(project, &call);
    match super::catching(|| project.transact(|snap| verdict::judge(snap, &call, &circumstances))) {
        Ok(Verdict::Pass) => Ok(Reply::NoObjection),
        Ok(Verdict::Allow) => Ok(Reply::Allow),
        Ok(Verdict::Ask(objection)) => Ok(Reply::Ask(objection.message())),
        Ok(Verdict::Deny(objection)) => Ok(Reply::Deny(objection.message())),
        Ok(Verdict::Watch) => {
            let stamps = project.tree.stamps(&project.cwd, std::iter::empty());
            // If the watch cannot be kept, the command is still one that may run.
            let _ = project.update(|snap| breach::watch(snap, &call.digest, &stamps));
            Ok(Reply::NoObjection)
        }
        Err(fault) if call.needs_the_state() || is_listed_as_risky(project, &call) => Err(fault),
        Err(_) => Ok(Reply::NoObjection),
    }
}

fn is_listed_as_risky(project: &Project, call: &Call) -> bool {
    let patterns = project.preferences.values.get("guard.high_risk").and_then(Value::as_array).into_iter().flatten();
    let names_a_part = |pattern| call.parts().any(|part| crate::model::patterns::names_command(pattern, part));
    patterns.filter_map(Value::as_str).any(names_a_part)
}

/// A change that cannot be checked is denied. Reading and asking always work.
pub fn after_fault(event: &Event, fault: &Error) -> Reply {
    if matches!(event.text("tool_name").as_str(), "Read" | "Grep" | "Glob" | "AskUserQuestion") {
        return Reply::NoObjection;
    }
    Reply::Deny(t!(
        "This cannot be checked, so it is denied. {fault} [fault]",
        "確認できないため拒否しました。{fault} [fault]"
    ))
}
