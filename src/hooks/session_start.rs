//! A session begins, resumes, has been compacted, or ends.

use super::registration;
use crate::engine::{SessionEnd, SessionStart};
use crate::host::payload::{HookEvent, Payload};
use crate::host::reply::Reply;
use crate::model::Result;
use crate::project::{Invocation, Project};

pub fn handle(
    event: HookEvent,
    payload: &Payload,
    project: &Project,
    invocation: &mut Invocation,
) -> Result<Reply> {
    if event == HookEvent::SessionStart {
        let entries = registration::entries(project);
        let start = SessionStart {
            registered: registration::our_hooks(&entries),
            coverage: registration::coverage(&entries),
            plugin: crate::host::environment::plugin_folder(),
            follows_clear: payload.is_clear(),
            is_compacted: payload.is_compacted(),
        };
        project.decide(&start, invocation)?;
    } else if project.has_state() {
        let end = SessionEnd {
            is_cleared: payload.is_clear(),
        };
        project.decide(&end, invocation)?;
    }
    Ok(Reply::NoObjection)
}
