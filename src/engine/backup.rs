//! Work that a call would throw away is saved first, and the person is told how to have it back.

use serde::{Deserialize, Serialize};

use super::{Call, Facts};
use crate::engine::Source;
use crate::model::action::Action;
use crate::model::{Event, FileVersion, Job, Known, Message, Outbox, ours, text};
use crate::say;

/// Beyond this, the oldest count as anyone's, and so get a backup.
const MAX_WRITTEN: usize = 100;

/// What came of trying to save the work.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Backup {
    Saved { id: String, contents: Vec<String> },
    Failed { cause: Message },
}

/// The files that hold nothing but what the session wrote and what git has. They need no backup.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct WrittenFiles(Vec<FileVersion>);

impl WrittenFiles {
    pub fn all(&self) -> &[FileVersion] {
        &self.0
    }

    pub(super) fn add(&mut self, file: &FileVersion) {
        if !self.0.contains(file) {
            self.remove(file);
            self.0.insert(0, file.clone());
            self.0.truncate(MAX_WRITTEN);
        }
    }

    /// An edit keeps what was there, so the file stays the session's only if nobody else's work is
    /// in it.
    pub(super) fn before_edit(&mut self, file: &FileVersion, is_in_git: bool) {
        if is_in_git {
            self.add(file);
        } else if !self.0.contains(file) {
            self.remove(file);
        }
    }

    pub(super) fn after_edit(&mut self, file: &FileVersion) {
        if self.0.iter().any(|known| known.path == file.path) {
            self.add(file);
        }
    }

    fn remove(&mut self, file: &FileVersion) {
        self.0.retain(|known| known.path != file.path);
    }
}

/// Has the work saved, says so, and returns what came of it. None if nothing would be lost.
pub fn make<'a>(
    call: &Call,
    source: Source,
    facts: &'a Facts,
    out: &mut Outbox,
) -> Known<Option<&'a Backup>> {
    if facts.prefs.observes() || call.discards.is_empty() {
        return Ok(None);
    }
    let backup = facts
        .jobs
        .backup
        .get(Job::BackUp(call.discards.clone()).into())?;
    if let Some(Backup::Saved { id, contents }) = backup {
        // Rewriting the spec is the agent's job, and no news.
        let rewrites_document = matches!(call.action, Action::ChangeFile { .. })
            && call
                .changes
                .iter()
                .any(|change| source.is_document(&change.path));
        if !rewrites_document {
            out.tell_person(say::work_saved(
                text::some_names(contents),
                ours::restore_command(id),
            ));
        }
        out.log(Event::WorkSaved {
            call: call.id.summary(),
            id: id.clone(),
        });
    }
    Ok(backup.as_ref())
}
