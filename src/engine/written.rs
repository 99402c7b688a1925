//! What follows at once from a document that the agent was asked for and has written, which saves
//! it a turn.

use std::path::Path;

use super::{Facts, State, View, command};
use crate::model::{Barrier, Decided, Outbox, Undecided};
use crate::workflow::guidance;
use crate::workflow::task_list::List;

/// `path` is as the host gave it, and `text` is all that the file now holds.
pub fn document(
    state: &mut State,
    facts: &Facts,
    path: &Path,
    text: &str,
    out: &mut Outbox,
) -> Decided<()> {
    let view = View { state, facts };
    let Some(workflow) = state.in_force() else {
        return Ok(());
    };
    if workflow.owner.is_runner()
        || workflow.owner.is_other_than(&state.sessions.id)
        || facts.prefs.observes()
    {
        return Ok(());
    }
    let context = view.context_of(workflow);
    let folder = context.folder()?;

    if let Some(Barrier::Gate(gate)) = workflow.due() {
        let is_its_document = workflow
            .documents
            .of(gate)
            .is_some_and(|name| folder.join(name) == path);
        if is_its_document && context.can_click && view.barrier()?.is_some() {
            out.tell_agent(guidance::ask(workflow, context, Barrier::Gate(gate))?);
        }
        return Ok(());
    }

    let name = workflow.documents.task_list();
    if workflow.owes_tasks() && folder.join(name) == path {
        let list = List::Document {
            path: name.to_owned(),
            text: text.to_owned(),
        };
        match command::list_tasks(state, facts, &list, out) {
            Ok(()) => {
                out.messages.context.extend(out.messages.notices.clone());
                out.messages
                    .context
                    .extend(View { state, facts }.next_for_agent()?);
            }
            Err(Undecided::Refused(refusal)) => out.tell_agent(refusal),
            Err(need) => return Err(need),
        }
    }
    Ok(())
}
