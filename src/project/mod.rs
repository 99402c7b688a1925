//! The project on disk, and the one way through it: gather a snapshot, let a rule decide, commit.

pub mod checks;
mod evidence;
mod root;
pub mod tool_call;
pub mod tree;

use std::path::{Path, PathBuf};
use std::time::Duration;

use crate::config::{self, Preferences};
use crate::disk::env;
use crate::disk::files;
use crate::model::error::{Error, Kind, Result};
use crate::model::time::{MINUTE, Time};
use crate::policy;
use crate::snapshot::{Actor, Messages, Outbox, Snapshot};
use crate::store::{self, Channel, Loaded, Store};
use crate::workflow::{Checks, binding};
use tree::Tree;

pub struct Project {
    pub tree: Tree,
    pub cwd: PathBuf,
    pub preferences: config::File,
    /// A shell's channel is [`Channel::Agent`] until the state shows that its session is none of ours.
    pub actor: Actor,
    /// How long to wait for the lock.
    pub patience: Duration,
    /// Whether rules may show what was approved before, which means searching the log.
    pub with_history: bool,
    /// What committed rules have had to say.
    pub messages: Messages,
}

impl Project {
    /// Finds the project from `cwd`, else from the working directory, and reads its preferences.
    pub fn find(cwd: Option<&Path>, actor: Actor) -> Result<Self> {
        let cwd = match cwd.filter(|cwd| cwd.is_absolute()) {
            Some(cwd) => files::resolve(cwd),
            None => std::env::current_dir().map_err(Error::at(Path::new(".")))?,
        };
        let shell_session = actor.session.as_deref().filter(|_| actor.channel == Channel::Agent);
        let root = root::find(env::project_root(), env::launch_folder(), &cwd, shell_session)?;
        let preferences = read_preferences(&root);
        let (patience, messages) = (store::PATIENCE, Messages::default());
        Ok(Self { tree: Tree::new(root), cwd, preferences, actor, patience, with_history: false, messages })
    }

    pub fn root(&self) -> &Path {
        &self.tree.root
    }

    /// Whether the project has our preferences or state.
    pub fn has_opted_in(&self) -> bool {
        self.has_state() || self.root().join(config::FILE_NAME).exists()
    }

    pub fn has_state(&self) -> bool {
        [store::STATE_FILE, store::LOG_FILE].iter().any(|name| self.root().join(name).exists())
    }

    /// Runs `rule` under the lock and commits what it did; if it fails, nothing that it did.
    /// A rule that needs `verify.commands` is run again once they have, with the lock free meanwhile.
    pub fn transact<T>(&mut self, mut rule: impl FnMut(&mut Snapshot) -> Result<T>) -> Result<T> {
        let mut checked: Option<(String, Checks)> = None;
        let mut runs_left = 3;
        loop {
            let now = crate::disk::clock::now();
            let (mut store, loaded) = Store::open(self.root(), self.patience, now, self.actor.name())?;
            let mut snap = self.snapshot(loaded, now);
            if !snap.out.records.is_empty() || !snap.out.messages.notices.is_empty() {
                self.commit(&mut store, &mut snap)?;
            }
            debug_assert!(!env::panic_requested(), "a panic was requested");
            let (before, position) = (snap.state.ledger.workflow.clone(), checks::position(&snap));
            snap.evidence.checks = checked.take().filter(|(at, _)| *at == position).map(|(_, checks)| checks);
            match rule(&mut snap) {
                Ok(value) => {
                    if let Some(workflow) = snap.state.ledger.workflow.as_mut().filter(|w| before.as_ref() != Some(w)) {
                        workflow.last_updated_at = now;
                    }
                    return self.commit(&mut store, &mut snap).map(|()| value);
                }
                Err(error) if error.kind == Kind::AwaitsChecks && runs_left > 0 => {
                    drop(store);
                    runs_left -= 1;
                    let folder = self.tree.checkout_of(snap.evidence.tip.as_ref().map(|tip| tip.branch.as_str()));
                    let outcome = checks::run(&snap.prefs.verify_commands(), folder, snap.prefs.verify_timeout());
                    checked = Some((position, outcome));
                }
                Err(error) => return Err(error),
            }
        }
    }

    /// [`Self::transact`], for a rule that cannot fail.
    pub fn update(&mut self, mut rule: impl FnMut(&mut Snapshot)) -> Result<()> {
        self.transact(|snap| {
            rule(snap);
            Ok(())
        })
    }

    /// The true position, without the lock and with nothing written.
    pub fn peek(&mut self) -> Result<Snapshot> {
        let now = crate::disk::clock::now();
        let loaded = store::peek(self.root(), now)?;
        Ok(self.snapshot(loaded, now))
    }

    /// The snapshot, brought up to date with the clock and with the documents.
    fn snapshot(&mut self, Loaded { state, notices, .. }: Loaded, now: Time) -> Snapshot {
        if self.actor.channel == Channel::Agent && !self.actor.session.as_deref().is_some_and(|id| state.knows(id)) {
            self.actor = Actor { session: None, channel: Channel::Terminal, attended: true };
        }
        let prefs = Preferences::new(&self.preferences, &state.ledger.trust, self.root());
        let (root, actor, session) = (self.root().to_owned(), self.actor.clone(), self.actor.subject(&state));
        let mut snap =
            Snapshot { root, now, actor, session, state, prefs, evidence: <_>::default(), out: Outbox::default() };
        snap.evidence = evidence::gather(self, &snap);
        notices.into_iter().for_each(|notice| snap.announce(notice));
        // Refreshing this on every call would mean a write on every call.
        if snap.actor.session.is_some() && now.since(snap.seen().seen_at) > 5 * MINUTE {
            snap.seen().seen_at = now;
        }
        binding::reconcile(&mut snap);
        policy::autonomy::refresh(&mut snap);
        snap
    }

    fn commit(&mut self, store: &mut Store, snap: &mut Snapshot) -> Result<()> {
        let session = self.actor.name();
        let Outbox { records, messages, documents } = std::mem::take(&mut snap.out);
        snap.state.ledger.sessions.retain(|_, session| !store::is_default(session));
        if !records.is_empty() || !store.holds(&snap.state) {
            // A session that writes is the latest, which is the one that a terminal's commands act on.
            if snap.actor.session.is_some() {
                snap.seen().seen_at = snap.now;
            }
            snap.state.prune(snap.now, session);
        }
        for (path, text) in documents {
            files::save(&self.root().join(path), &text)?;
        }
        store.commit(&snap.state, records, snap.now, session)?;
        for notice in messages.notices {
            self.messages.notices.extend((!self.messages.notices.contains(&notice)).then_some(notice));
        }
        self.messages.context.extend(messages.context);
        Ok(())
    }
}

fn read_preferences(root: &Path) -> config::File {
    match files::read_text(&root.join(config::FILE_NAME), config::MAX_BYTES) {
        Ok(text) => text.map(|text| config::File::parse(&text)).unwrap_or_default(),
        Err(error) => config::File::unreadable("", &error.to_string()),
    }
}
