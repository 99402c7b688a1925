//! Reading the two files and working out the truth, whatever was done to them. Nothing here writes.

use std::fs;
use std::path::Path;

use serde::Deserialize;
use serde_json::{Map, Value};

use super::excerpt::{self, Whose};
use super::format::{self, Contents, Ledger};
use super::log::{self, Head};
use super::state_file::{self, StateFile};
use super::{adopt, patch};
use crate::disk::{files, git};
use crate::model::ours::{LOG_FILE, STATE_FILE};
use crate::model::{
    Bypass, BypassReason, Channel, Error, Event, Message, Result, StateFault, Time, text,
};
use crate::say;
use crate::workflow::HoldKind;

#[derive(Default)]
pub struct Loaded {
    pub contents: Contents,
    pub head: Head,
    /// None when the files are sound.
    pub repairs: Vec<Event>,
    /// What the person is to be told of the repairs.
    pub notices: Vec<Message>,
    pub keep_state_as: Option<String>,
    /// Where the log stops being records, and the name to keep the rest under.
    pub torn_tail: Option<(u64, String)>,
}

/// What a record says of its place and of the ledger.
#[derive(Deserialize)]
struct Seal {
    seq: u64,
    version: Option<u64>,
    digest: Option<String>,
}

/// How it is shown that the state is the one that the log vouches for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Proof {
    /// Its own checksum will do. That shows any edit but a forgery, so it is only for a hook that writes nothing.
    Checksum,
    Digest,
}

pub fn load(root: &Path, now: Time, proof: Proof) -> Result<Loaded> {
    let file = state_file::read(&root.join(STATE_FILE))?;
    let mut loaded = Loaded::default();
    let digest = loaded.read_head(root)?;
    let vouched_for = |ledger: &Ledger| match loaded.head.seq {
        0 => *ledger == Ledger::default(),
        _ => digest == Some(ledger.digest()),
    };
    match file {
        None if loaded.head.seq == 0 => {}
        Some(StateFile {
            contents: Ok(contents),
            head,
            is_as_written,
        }) if head.clone().unwrap_or_default() == loaded.head
            && ((is_as_written && proof == Proof::Checksum) || vouched_for(&contents.ledger)) =>
        {
            loaded.contents = contents;
        }
        file => loaded.reconcile(root, file, now)?,
    }
    loaded.tie_leave_to(root);
    Ok(loaded)
}

/// One session's part of a large state. None if the files may need any repair.
pub fn load_excerpt(root: &Path, whose: Whose) -> Option<Contents> {
    let text = excerpt::of(&files::open(&root.join(STATE_FILE)).ok()??, whose)?;
    let file = state_file::parse(&text, true).ok()?;
    let mut loaded = Loaded {
        contents: file.contents.ok()?,
        ..Loaded::default()
    };
    loaded.read_head(root).ok()?;
    loaded.tie_leave_to(root);
    (file.head == Some(loaded.head) && loaded.repairs.is_empty()).then_some(loaded.contents)
}

impl Loaded {
    fn repair(&mut self, event: Event, notice: Message) {
        self.repairs.push(event);
        self.notices.push(notice);
    }

    /// Autonomy and grants hold only where they were given. Version 1 did not note where that was.
    fn tie_leave_to(&mut self, root: &Path) {
        let ledger = &mut self.contents.ledger;
        if !ledger.has_leave() || ledger.given_in == Some(format::mark_of(root)) {
            return;
        }
        if ledger.given_in.is_none() && !git::tracks(root, STATE_FILE) {
            ledger.given_in = Some(format::mark_of(root));
            self.repairs.push(Event::StateUpdated);
        } else {
            ledger.withdraw_leave();
            self.repair(Event::StateUpdated, say::leave_not_copied());
        }
    }

    /// Finds the last whole record, and returns its digest of the ledger.
    fn read_head(&mut self, root: &Path) -> Result<Option<String>> {
        let (mut torn_at, mut digest) = (None, None);
        for line in log::backward(&root.join(LOG_FILE))? {
            let (start, line) = line?;
            let line = log::content(&line);
            match serde_json::from_slice::<Seal>(line) {
                Ok(seal) if seal.seq < u64::MAX / 2 => {
                    state_file::check_version(seal.version, LOG_FILE)?;
                    self.head = Head {
                        seq: seal.seq,
                        hash: text::digest(line),
                    };
                    digest = seal.digest;
                    break;
                }
                _ if line.is_empty() => {}
                _ => torn_at = Some(start),
            }
        }
        if let Some(start) = torn_at {
            let name = format!("{LOG_FILE}.torn-{}", self.head.seq + 1);
            self.repair(
                Event::TornLineSetAside {
                    kept_as: name.clone(),
                },
                say::torn_line(&name),
            );
            self.torn_tail = Some((start, name));
        }
        Ok(digest)
    }

    /// The state and the log disagree. The log wins, but for the few changes that may come from outside.
    fn reconcile(&mut self, root: &Path, file: Option<StateFile>, now: Time) -> Result<()> {
        let logged = replay(&root.join(LOG_FILE))?;
        let known = file.as_ref().and_then(|file| file.head.clone());
        if let Some(known) = known
            .as_ref()
            .filter(|known| known.seq >= self.head.seq && **known != self.head)
        {
            self.repair(
                Event::LogAltered {
                    known_seq: known.seq,
                },
                say::log_altered(),
            );
        }
        let is_behind = known.is_some_and(|known| known.seq < self.head.seq);
        match file.map(|file| file.contents) {
            Some(Ok(found)) => self.weigh(root, logged.ledger, found, is_behind, now),
            Some(Err(cause)) => {
                self.restore(logged, StateFault::Damaged, say::state_damaged(cause))
            }
            None => self.restore(logged, StateFault::Missing, say::state_missing()),
        }
        Ok(())
    }

    /// Decides what of a readable state file stands. What the log does not vouch for always does.
    fn weigh(
        &mut self,
        root: &Path,
        logged: Ledger,
        mut contents: Contents,
        is_behind: bool,
        now: Time,
    ) {
        let mut found = std::mem::replace(&mut contents.ledger, logged);
        let ledger = &mut contents.ledger;
        if *ledger == found {
            self.repairs.push(Event::StateUpdated);
        } else if let Some(mut strangers) = adopt::strangers(ledger, &found, is_behind) {
            for workflow in strangers.every_workflow() {
                *workflow = self.adopt(root, workflow.clone(), now);
            }
            ledger.workflow = strangers.workflow;
            ledger.workflows.append(&mut strangers.workflows);
        } else if is_behind {
            return self.restore(contents, StateFault::Behind, say::state_behind());
        } else if let Some(gate) = adopt::take_request(ledger, &mut found, now) {
            self.repairs.push(Event::GateRequested { gate });
        } else {
            return self.restore(contents, StateFault::Edited, say::state_edited());
        }
        self.contents = contents;
    }

    fn restore(&mut self, mut truth: Contents, cause: StateFault, what: Message) {
        if matches!(cause, StateFault::Damaged | StateFault::Edited) {
            self.keep_state_as = Some(format!("{STATE_FILE}.damaged-{}", self.head.seq + 1));
        }
        let may_have_lost_one =
            cause == StateFault::Damaged && truth.ledger.every_workflow().next().is_none();
        let notice = if may_have_lost_one {
            say::state_lost(what)
        } else {
            say::state_restored(what)
        };
        let notice = notice.then((cause == StateFault::Missing).then(say::deleting_ends_nothing));
        let kept_as = self.keep_state_as.clone();
        let notice = notice.then(kept_as.as_ref().map(say::kept_as));
        self.repair(Event::StateRestored { cause, kept_as }, notice);
        self.contents = truth;
    }

    fn adopt(&mut self, root: &Path, theirs: format::Workflow, now: Time) -> format::Workflow {
        let modified = fs::metadata(root.join(STATE_FILE))
            .and_then(|file| file.modified())
            .map_or(now, Time::from);
        let phase = theirs.phase;
        let workflow = adopt::adopt(theirs, modified, git::tracks(root, STATE_FILE));
        let pause = workflow
            .hold
            .as_ref()
            .filter(|hold| hold.kind == HoldKind::Paused);
        let warning = say::adopted(&workflow.title, phase)
            .then(pause.map(|hold| say::adopted_paused(&hold.reason)));
        let bypass = Bypass::new(
            BypassReason::StateAdopted,
            Channel::Hook,
            &workflow.title,
            warning.clone(),
        );
        self.repair(Event::Bypass(bypass), warning);
        workflow.into()
    }
}

/// The contents as the log has them: its last whole copy, and the patches since.
fn replay(path: &Path) -> Result<Contents> {
    #[derive(Deserialize)]
    struct Change {
        version: Option<u64>,
        state: Option<Value>,
        patch: Option<Value>,
        #[serde(default)]
        foreign: Map<String, Value>,
    }
    let (mut ledger, mut foreign, mut patches) =
        (Value::Object(Map::new()), Map::new(), Vec::new());
    for line in log::backward(path)? {
        let Ok(change) = serde_json::from_slice::<Change>(log::content(&line?.1)) else {
            continue;
        };
        if let Some(copy) = change.state {
            state_file::check_version(change.version, LOG_FILE)?;
            ledger = copy;
            foreign = change.foreign;
            break;
        }
        patches.extend(change.patch);
    }
    for change in patches.into_iter().rev() {
        patch::apply(&mut ledger, change);
    }
    let ledger: Ledger = format::through_text(&ledger)
        .map_err(|error| Error::new(say::cannot_rebuild(error), say::move_log_away()))?;
    let at_root = ledger
        .workflows
        .values()
        .find(|workflow| workflow.folder.is_empty())
        .map(|first| first.id.clone());
    Ok(Contents {
        ledger,
        foreign,
        at_root,
        ..Contents::default()
    })
}
