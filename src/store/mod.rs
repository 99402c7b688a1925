//! The state file and the audit log, under one lock.
//!
//! The log is the authority and the state its readable view. Each commit ends in a record that carries the
//! change to the ledger and the ledger's digest, so the last line alone shows whether the state is true.

mod adopt;
mod checksum;
mod excerpt;
mod format;
mod lock;
pub mod log;
pub mod past;
mod patch;
pub mod record;
mod recover;
mod state_file;
pub mod verify;

use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use serde_json::{Map, Value};

pub use excerpt::Whose;
pub use format::Contents;
use format::{InGit, Ledger};
use lock::Lock;
pub use lock::{PATIENCE, RunLock};
use log::Head;
use record::Record;
use recover::Loaded;
pub use recover::{Proof, load_excerpt};

use crate::disk::{files, git};
use crate::engine::State;
use crate::model::ours::{LOCK_FILE, LOG_FILE, STATE_FILE};
use crate::model::{Actor, Entry, Event, Message, Result, Time, redact};
use crate::say::Voice;

/// The log holds the whole ledger at least this often, which bounds the work of restoring it.
const RECORDS_PER_COPY: u64 = 256;

/// Who is writing, and when.
#[derive(Clone, Copy, Debug)]
pub struct Author<'a> {
    pub actor: &'a Actor,
    pub voice: Voice,
    pub now: Time,
}

pub struct Store {
    root: PathBuf,
    head: Head,
    contents: Contents,
    _lock: Lock,
}

/// The true contents, read without the lock.
pub struct Peek {
    pub contents: Contents,
    /// What to say of the files, once they are repaired.
    pub notices: Vec<Message>,
    /// They need no repair. Files that are being written look as if they did.
    pub is_sound: bool,
}

pub fn peek(root: &Path, now: Time, proof: Proof) -> Result<Peek> {
    let Loaded {
        contents,
        notices,
        repairs,
        ..
    } = recover::load(root, now, proof)?;
    Ok(Peek {
        contents,
        notices,
        is_sound: repairs.is_empty(),
    })
}

/// Whether an excerpt of the state would save any time.
pub fn is_large(root: &Path) -> bool {
    let sizes = excerpt::MIN_BYTES..=state_file::MAX_BYTES;
    fs::metadata(root.join(STATE_FILE)).is_ok_and(|found| sizes.contains(&found.len()))
}

/// Whether a hook could take the lock now. Creates nothing.
pub fn try_lock(root: &Path) -> Result<()> {
    if root.join(LOCK_FILE).exists() {
        Lock::take(root, PATIENCE).map(drop)
    } else {
        tempfile::tempfile_in(root)
            .map(drop)
            .map_err(files::fault(root))
    }
}

impl Store {
    /// Takes the lock and reads the truth, first repairing the files if they need it. Returns what to say of that.
    pub fn open(root: &Path, patience: Duration, author: Author) -> Result<(Self, Vec<Message>)> {
        let lock = Lock::take(root, patience)?;
        let mut loaded = recover::load(root, author.now, Proof::Digest)?;
        if loaded.torn_tail.is_some() && log::undo_utf16(&root.join(LOG_FILE))? {
            loaded = recover::load(root, author.now, Proof::Digest)?;
        }
        set_aside(root, &loaded)?;
        let mut store = Self {
            root: root.to_owned(),
            head: loaded.head,
            contents: loaded.contents,
            _lock: lock,
        };
        if !loaded.repairs.is_empty() {
            store.write(
                None,
                loaded.repairs.into_iter().map(Entry::from).collect(),
                Map::new(),
                author,
            )?;
        }
        Ok((store, loaded.notices))
    }

    pub fn contents(&self) -> &Contents {
        &self.contents
    }

    /// After an error, the store is not to be used again.
    pub fn commit(&mut self, state: &State, mut events: Vec<Entry>, author: Author) -> Result<()> {
        let after = self.contents.with(state, &self.root);
        let before = std::mem::replace(&mut self.contents, after);
        if events.is_empty() && before.ledger != self.contents.ledger {
            events.push(Event::StateUpdated.into());
        }
        let mut ended = Map::new();
        for workflow in state
            .workflows
            .ended
            .iter()
            .filter(|ended| before.ledger.workflows.contains_key(&ended.id))
        {
            ended.insert(
                workflow.id.clone(),
                format::through_text(&format::Workflow::from(workflow.clone()))
                    .map_err(std::io::Error::other)?,
            );
        }
        // Work may have begun before `git init`.
        if before.in_git == InGit::default() && self.contents.in_git != InGit::default() {
            let _ = git::setup::exclude_our_files(&self.root);
        }
        // A whole copy names its version, which keeps an earlier release off the log.
        self.write(
            Some(&before.ledger).filter(|_| !before.is_outdated),
            events,
            ended,
            author,
        )
    }

    /// Appends the events, then replaces the state. On an error neither has happened; after a kill in between,
    /// the next run finds the state behind the log and restores it. `before` is the ledger that the log vouches for.
    fn write(
        &mut self,
        before: Option<&Ledger>,
        events: Vec<Entry>,
        ended: Map<String, Value>,
        author: Author,
    ) -> Result<()> {
        if self.head.seq == 0 || before.is_none() {
            // Where that fails, `doctor` says that git does not ignore them.
            let _ = git::setup::exclude_our_files(&self.root);
        }
        let mut records: Vec<_> = events
            .into_iter()
            .map(|event| record::of(event, author.actor.channel, author.voice))
            .collect();
        let is_durable = records.iter().any(|record| record.is_durable);
        let (first, last) = (self.head.seq, self.head.seq + records.len() as u64);
        let is_copy_due = first == 0 || first / RECORDS_PER_COPY != last / RECORDS_PER_COPY;
        if let Some(record) = records.last_mut() {
            if !ended.is_empty() {
                record.attach(past::ENDED, ended.into());
            }
            self.seal(record, if is_copy_due { None } else { before });
        }
        let (lines, head) = log::chain(&self.head, records, author.now, author.actor.name());
        let staged = files::stage(
            &self.root.join(STATE_FILE),
            &state_file::write(&self.contents, &head)?,
        )?;
        if !lines.is_empty() {
            log::append(&self.root.join(LOG_FILE), &lines, is_durable)?;
        }
        staged.publish()?;
        self.head = head;
        self.contents.is_outdated = false;
        Ok(())
    }

    /// Has the record carry the ledger: as its change from `before`, or else whole.
    fn seal(&self, record: &mut Record, before: Option<&Ledger>) {
        let Contents {
            ledger, foreign, ..
        } = &self.contents;
        match before {
            Some(before) if before == ledger => {}
            Some(before) => {
                record.attach(
                    "patch",
                    patch::between(&before.against(ledger), &ledger.against(before)),
                );
            }
            None => {
                record.attach("version", state_file::VERSION.into());
                record.attach("state", ledger.value());
                if !foreign.is_empty() {
                    record.attach("foreign", redact::value(foreign.clone().into()));
                }
            }
        }
        record.attach("digest", ledger.digest().into());
    }
}

fn set_aside(root: &Path, loaded: &Loaded) -> Result<()> {
    if let Some(name) = &loaded.keep_state_as {
        let copy = root.join(name);
        fs::copy(root.join(STATE_FILE), &copy).map_err(files::fault(&copy))?;
    }
    if let Some((start, name)) = &loaded.torn_tail {
        log::move_tail(&root.join(LOG_FILE), *start, &root.join(name))?;
    }
    Ok(())
}
