//! Work that a call would throw away is saved first, and the person is told how to have it back.

use super::{Call, Facts};
use crate::model::{Decided, Event, Need, Outbox, Undecided};
use crate::say;

/// What came of trying to save one piece of work.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Rescue {
    /// Under this ref, with the command that brings it back.
    Saved {
        name: String,
        restore: String,
    },
    Failed {
        cause: String,
    },
}

/// Has the work saved, and says so.
pub fn secure(call: &Call, facts: &Facts, out: &mut Outbox) -> Decided<()> {
    let discards: Vec<_> = call.reading.discards().cloned().collect();
    if facts.prefs.observes() || discards.is_empty() {
        return Ok(());
    }
    for rescue in facts
        .rescues
        .as_ref()
        .ok_or(Undecided::Needs(Need::Rescues(discards)))?
    {
        if let Rescue::Saved { name, restore } = rescue {
            out.tell_person(say::work_saved(restore));
            out.log(Event::WorkSaved {
                call: call.id.summary(),
                name: name.clone(),
                restore: restore.clone(),
            });
        }
    }
    Ok(())
}
