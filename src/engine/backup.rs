//! Work that a call would throw away is saved first, and the person is told how to have it back.

use super::{Call, Facts};
use crate::model::{Event, Job, Known, Message, Outbox};
use crate::say;

/// What came of trying to save one piece of work.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Backup {
    /// Under this ref, with the command that brings it back.
    Saved {
        name: String,
        restore: String,
    },
    Failed {
        cause: Message,
    },
}

/// Has the work saved, says so, and returns what came of it.
pub fn make<'a>(call: &Call, facts: &'a Facts, out: &mut Outbox) -> Known<&'a [Backup]> {
    let discards: Vec<_> = call.analysis.discards().cloned().collect();
    if facts.prefs.observes() || discards.is_empty() {
        return Ok(&[]);
    }
    let backups = facts.jobs.backups.get(Job::BackUp(discards).into())?;
    for backup in backups {
        if let Backup::Saved { name, restore } = backup {
            out.tell_person(say::work_saved(restore));
            out.log(Event::WorkSaved {
                call: call.id.summary(),
                name: name.clone(),
                restore: restore.clone(),
            });
        }
    }
    Ok(backups)
}
