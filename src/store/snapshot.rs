//! Reading the two files.

use std::path::{Path, PathBuf};

use super::ledger::Object;
use super::log::{self, Head, LogEnd};
use super::state_file::{self, Extras, Layout, Members, VERSION};
use super::{migrate, placing, recover};
use crate::disk::{Tree, files};
use crate::engine::{Notes, State};
use crate::model::ours::{LOG_FILE, STATE_FILE};
use crate::model::{Actor, Event, FileVersion, LabelledEvent, Message, Result, Time, text};
use crate::say;

/// The true state at one moment, and what the files need to show it.
#[derive(Default)]
pub struct Snapshot {
    pub state: State,
    /// What the person is to be told, once the repairs are made.
    pub notices: Vec<Message>,
    pub(super) root: PathBuf,
    pub(super) extras: Extras,
    pub(super) repairs: Repairs,
    /// The state file and the log as they were read, to tell later whether anyone has written since.
    pub(super) file: Option<Vec<u8>>,
    pub(super) log: LogEnd,
}

#[derive(Default)]
pub(super) struct Repairs {
    /// None when the files are sound.
    pub events: Vec<LabelledEvent>,
    /// The name under which the state file is kept before it is replaced.
    pub keep_state_as: Option<String>,
    /// A worktree whose own state has been taken in, and its log's records.
    pub imported: Option<(PathBuf, Vec<Object>)>,
}

/// The state as `actor` meets it.
pub fn read(tree: &Tree, actor: &Actor, now: Time) -> Result<Snapshot> {
    let mut snapshot = read_folder(tree, &tree.root, actor, now)?;
    migrate::worktree::import(tree, &mut snapshot, actor, now)?;
    if placing::place_those_without_base(tree, &mut snapshot.state.workflows) {
        snapshot.repair(Event::StateUpdated, None);
    }
    Ok(snapshot)
}

/// Reads the state and the log in `root`.
pub(super) fn read_folder(tree: &Tree, root: &Path, actor: &Actor, now: Time) -> Result<Snapshot> {
    // The state comes first. A writer in between then leaves it behind the log, which is noticed.
    let file = read_state_file(root)?;
    let mut snapshot = Snapshot {
        root: root.to_owned(),
        log: log::end(&root.join(LOG_FILE))?,
        ..Snapshot::default()
    };
    if snapshot.log.torn_at.is_some() {
        let kept_as = snapshot.name_for_torn_tail();
        let notice = say::torn_line(&kept_as);
        snapshot.repair(Event::TornLineSetAside { kept_as }, Some(notice));
    }

    let text = file.as_deref().map(text::decode_lossy);
    let members = text.as_deref().map(Members::parse);
    if let Some(Ok(members)) = &members {
        state_file::check_version(members.version(), STATE_FILE)?;
    }
    let given_in = match snapshot.read_if_true(members.as_ref(), actor)? {
        Some(given_in) => given_in,
        None => recover::from_log(tree, &mut snapshot, members, actor, now)?,
    };
    // Autonomy and grants hold only in the folder where they were given, and not in a copy of it.
    if snapshot.state.has_permissions() && given_in != Some(folder_mark(root)) {
        snapshot.state.withdraw_permissions();
        snapshot.repair(Event::StateUpdated, Some(say::permissions_not_copied()));
    }
    snapshot.file = file;
    Ok(snapshot)
}

/// A file that is over the limit reads as an empty one, which is damaged.
pub(super) fn read_state_file(root: &Path) -> Result<Option<Vec<u8>>> {
    let path = root.join(STATE_FILE);
    match files::read_bytes(&path, state_file::MAX_BYTES) {
        Err(error) if error.kind() == std::io::ErrorKind::InvalidData => Ok(Some(Vec::new())),
        outcome => outcome.map_err(files::fault(&path)),
    }
}

/// The value of `givenIn` for permissions that are given in this root.
pub(super) fn folder_mark(root: &Path) -> String {
    text::short_digest(root.to_string_lossy().as_bytes(), 16)
}

/// The value of `givenIn` in a state file.
type GivenIn = Option<String>;

impl Snapshot {
    /// The files that any session has written itself.
    pub fn files_written(&self) -> Vec<FileVersion> {
        let notes = self.extras.notes.values();
        notes
            .filter_map(|json| serde_json::from_str::<Notes>(json.get()).ok())
            .flat_map(|notes| notes.written().all().to_vec())
            .collect()
    }

    pub fn needs_repair(&self) -> bool {
        !self.repairs.events.is_empty()
    }

    pub(super) fn repair(&mut self, event: impl Into<LabelledEvent>, notice: Option<Message>) {
        self.repairs.events.push(event.into());
        self.notices.extend(notice);
    }

    /// The number of the next record tells one file that is set aside from another.
    pub(super) fn name_for_torn_tail(&self) -> String {
        format!("{LOG_FILE}.torn-{}", self.log.head.seq + 1)
    }

    /// Takes the state from the file, if the log vouches for its bytes. None if it does not.
    fn read_if_true(
        &mut self,
        file: Option<&serde_json::Result<Members>>,
        actor: &Actor,
    ) -> Result<Option<GivenIn>> {
        let is_log_empty = self.log.head == Head::default();
        let no_members = Members::default();
        let members = match file {
            None if is_log_empty => &no_members,
            Some(Ok(members)) if self.vouches_for(members)? => members,
            _ => return Ok(None),
        };
        let (Ok((state, extras)), Ok(given_in)) = (members.state(actor), members.get("givenIn"))
        else {
            return Ok(None);
        };
        self.state = state;
        self.extras = extras;
        Ok(Some(given_in))
    }

    fn vouches_for(&self, members: &Members) -> Result<bool> {
        Ok(members.version() == Some(VERSION)
            && members.head().as_ref() == Some(&self.log.head)
            && self.logged_digest()? == Some(members.digest()))
    }

    /// The digest that the log vouches for. An empty log vouches for an empty state.
    pub(super) fn logged_digest(&self) -> Result<Option<String>> {
        if self.log.head != Head::default() {
            return Ok(self.log.digest.clone());
        }
        Ok(Some(
            Layout::new(&State::default(), None, &Object::new())?.digest(),
        ))
    }
}
