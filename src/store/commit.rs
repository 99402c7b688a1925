//! Writing the two files.

use std::fs;

use super::ledger::{self, Object};
use super::record::{self, Record};
use super::snapshot::{folder_mark, read_state_file};
use super::state_file::{Layout, VERSION, WorkingNotes};
use super::{Lock, Snapshot, history, log, migrate, patch};
use crate::disk::files;
use crate::disk::git::setup;
use crate::engine::State;
use crate::model::ours::{LOG_FILE, STATE_FILE};
use crate::model::{Actor, Event, LabelledEvent, Result, Time, redact};
use crate::say::Voice;

/// The log has the whole ledger at least this often, which bounds the work of restoring it.
const RECORDS_PER_COPY: u64 = 256;

/// Who is writing, and when.
#[derive(Clone, Copy, Debug)]
pub struct Author<'a> {
    pub actor: &'a Actor,
    pub voice: Voice,
    pub now: Time,
}

impl Snapshot {
    /// Whether the files are still as they were read.
    pub fn is_current(&self, _: &Lock) -> Result<bool> {
        let log_file = self.root.join(LOG_FILE);
        // A log that an editor has saved as UTF-16 looks torn from its first line.
        if self.log.torn_at.is_some() && log::undo_utf16(&log_file)? {
            return Ok(false);
        }
        Ok(log::end(&log_file)? == self.log && read_state_file(&self.root)? == self.file)
    }

    /// Makes the repairs, appends the events, and then replaces the state file with `state`. The
    /// snapshot must be current.
    ///
    /// Once the log is appended, the change stands: if the state file is not replaced, the next
    /// read finds it behind the log, and restores it. On an error, neither file has changed.
    pub fn commit(
        &self,
        _: &Lock,
        state: &State,
        events: Vec<LabelledEvent>,
        author: Author,
    ) -> Result<()> {
        self.set_damage_aside()?;
        // Work may have begun before `git init`, and then git has yet to be told of our files.
        let is_new_to_git = self.state.last_tips.is_empty() && !state.last_tips.is_empty();
        if self.log.head.seq == 0 || self.needs_repair() || is_new_to_git {
            // Where this fails, `doctor` says that git does not ignore them.
            let _ = setup::exclude_our_files(&self.root);
        }

        let layout = Layout::new(state, self.given_in(state).as_deref(), &self.extras.foreign)?;
        let digest = layout.digest();
        let mut events = [self.repairs.events.clone(), events].concat();
        if events.is_empty() && self.logged_digest()?.as_ref() != Some(&digest) {
            events.push(Event::StateUpdated.into());
        }
        let mut records: Vec<_> = events
            .into_iter()
            .map(|event| record::of(event, author.actor.channel, author.voice))
            .collect();
        let count = records.len() as u64;
        if let Some(last) = records.last_mut() {
            self.attach_ledger(last, state, count)?;
            last.attach("digest", digest.into());
        }
        let is_durable =
            self.repairs.imported.is_some() || records.iter().any(|record| record.is_durable);

        let imported = self
            .repairs
            .imported
            .iter()
            .flat_map(|(_, records)| records)
            .cloned();
        let own = records
            .into_iter()
            .map(|record| record.into_fields(author.now, author.actor.name()));
        let (lines, head) = log::chain(&self.log.head, imported.chain(own));
        let text = layout.text(&WorkingNotes::of(state, &self.extras)?, &head)?;
        let staged = files::stage(&self.root.join(STATE_FILE), text.as_bytes())?;
        if lines.is_empty() {
            staged.publish()?;
        } else {
            log::append(&self.root.join(LOG_FILE), &lines, is_durable)?;
            let _ = staged.publish();
        }
        match &self.repairs.imported {
            Some((folder, _)) => migrate::worktree::set_aside(folder),
            None => Ok(()),
        }
    }

    fn given_in(&self, state: &State) -> Option<String> {
        state.has_permissions().then(|| folder_mark(&self.root))
    }

    /// Has the last of `count` records carry the new ledger: whole, or as a patch of the one before.
    fn attach_ledger(&self, record: &mut Record, state: &State, count: u64) -> Result<()> {
        let mut ended = Object::new();
        for workflow in &state.workflows.ended {
            ended.insert(workflow.id.to_string(), ledger::workflow(workflow)?.into());
        }
        let seq = self.log.head.seq;
        let is_copy_due = seq == 0
            || self.needs_repair()
            || seq / RECORDS_PER_COPY != (seq + count) / RECORDS_PER_COPY;
        // Naming the version also keeps an earlier release off the log.
        if is_copy_due || !ended.is_empty() {
            record.attach("version", VERSION.into());
        }
        if !ended.is_empty() {
            record.attach(history::ENDED, ended.into());
        }

        let given_in = self.given_in(state);
        if is_copy_due {
            record.attach("state", ledger::whole(state, given_in.as_deref())?);
            if !self.extras.foreign.is_empty() {
                record.attach("foreign", redact::value(self.extras.foreign.clone().into()));
            }
            return Ok(());
        }
        let before = ledger::except(&self.state, self.given_in(&self.state).as_deref(), state)?;
        let after = ledger::except(state, given_in.as_deref(), &self.state)?;
        if before != after {
            record.attach("patch", patch::between(&before, &after));
        }
        Ok(())
    }

    fn set_damage_aside(&self) -> Result<()> {
        if let Some(name) = &self.repairs.keep_state_as {
            let copy = self.root.join(name);
            fs::copy(self.root.join(STATE_FILE), &copy).map_err(files::fault(&copy))?;
        }
        if let Some(start) = self.log.torn_at {
            let to = self.root.join(self.name_for_torn_tail());
            log::move_tail(&self.root.join(LOG_FILE), start, &to)?;
        }
        Ok(())
    }
}
