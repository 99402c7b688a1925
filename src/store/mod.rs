//! The state file and the audit log, under one lock.
//!
//! The log is the authority and the state its readable view. Each commit ends in a record that carries the
//! change to the [`Ledger`] and the ledger's digest, so the last line alone shows whether the state is true.

mod adopt;
mod lock;
pub mod log;
mod patch;
mod record;
mod recover;
mod session;
mod state;
mod state_file;
pub mod verify;

use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

pub use lock::PATIENCE;
pub use record::{Bypass, Channel, Reason, Record};
pub use recover::Loaded;
pub use session::{Notes, Seen, Session, Turn};
pub use state::{Ledger, State};
pub use state_file::is_default;

use crate::disk::files;
use crate::model::error::{Error, Result};
use crate::model::redact;
use crate::model::time::Time;
use lock::Lock;
use log::Head;

pub use crate::model::ours::{LOCK_FILE, LOG_FILE, STATE_FILE};

/// The log holds the whole ledger at least this often, which bounds the work of restoring it.
const RECORDS_PER_COPY: u64 = 256;

pub struct Store {
    root: PathBuf,
    head: Head,
    /// What the files hold now. After a repair, nothing that the next commit may build on.
    stored: Option<State>,
    _lock: Lock,
}

/// The true state, read without the lock. Nothing is repaired.
pub fn peek(root: &Path, now: Time) -> Result<Loaded> {
    recover::load(root, now)
}

/// Whether a hook could take the lock now. Creates nothing.
pub fn try_lock(root: &Path) -> Result<()> {
    let path = root.join(LOCK_FILE);
    if path.exists() {
        Lock::take(&path, PATIENCE).map(drop)
    } else {
        tempfile::tempfile_in(root).map(drop).map_err(Error::at(root))
    }
}

impl Store {
    /// Takes the lock and reads the true state, first repairing the files if they need it.
    pub fn open(root: &Path, patience: Duration, now: Time, session: &str) -> Result<(Self, Loaded)> {
        let lock = Lock::take(&root.join(LOCK_FILE), patience)?;
        let mut loaded = recover::load(root, now)?;
        if loaded.torn_tail.is_some() && log::undo_utf16(&root.join(LOG_FILE))? {
            loaded = recover::load(root, now)?;
        }
        let stored = loaded.repairs.is_empty().then(|| loaded.state.clone());
        let mut store = Self { root: root.to_owned(), head: loaded.head.clone(), stored, _lock: lock };
        if store.stored.is_none() {
            store.set_aside(&loaded)?;
            store.commit(&loaded.state, std::mem::take(&mut loaded.repairs), now, session)?;
        }
        Ok((store, loaded))
    }

    fn set_aside(&self, loaded: &Loaded) -> Result<()> {
        if let Some(name) = &loaded.keep_state_as {
            let copy = self.root.join(name);
            fs::copy(self.root.join(STATE_FILE), &copy).map_err(Error::at(&copy))?;
        }
        if let Some((start, name)) = &loaded.torn_tail {
            log::move_tail(&self.root.join(LOG_FILE), *start, &self.root.join(name))?;
        }
        Ok(())
    }

    /// Whether the files already hold this state.
    pub fn holds(&self, state: &State) -> bool {
        self.stored.as_ref() == Some(state)
    }

    /// Appends the records, then replaces the state. On an error neither has happened; after a kill in
    /// between, the next run finds the state behind the log and restores it.
    pub fn commit(&mut self, state: &State, mut records: Vec<Record>, now: Time, session: &str) -> Result<()> {
        if records.is_empty() {
            match &self.stored {
                Some(stored) if stored == state => return Ok(()),
                Some(stored) if stored.ledger == state.ledger => {}
                _ => records.push(Record::new("state_updated")),
            }
        }
        let durable = records.iter().any(Record::is_durable);
        let (first, last) = (self.head.seq, self.head.seq + records.len() as u64);
        if let Some(record) = records.last_mut() {
            match self.stored.as_ref().filter(|_| first > 0 && first / RECORDS_PER_COPY == last / RECORDS_PER_COPY) {
                Some(stored) if stored.ledger == state.ledger => {}
                Some(stored) => record.attach("patch", patch::between(&stored.ledger.value(), &state.ledger.value())),
                None => {
                    record.attach("version", state_file::VERSION.into());
                    record.attach("state", state.ledger.value());
                    if !state.foreign.is_empty() {
                        record.attach("foreign", redact::value(state.foreign.clone().into()));
                    }
                }
            }
            record.attach("digest", state.ledger.digest().into());
        }
        let (lines, head) = log::chain(&self.head, records, now, session);
        let staged = files::stage(&self.root.join(STATE_FILE), &state_file::write(state, &head)?)?;
        if !lines.is_empty() {
            log::append(&self.root.join(LOG_FILE), &lines, durable)?;
        }
        staged.publish()?;
        (self.head, self.stored) = (head, Some(state.clone()));
        Ok(())
    }
}
