//! The project on disk, and the one way through it: gather the facts, let the engine decide, commit.

mod calls;
mod evidence;
mod root;
mod tree;

use std::path::{Path, PathBuf};
use std::time::Duration;

pub use tree::Tree;

use crate::config;
use crate::disk::{checks, clock, env, files};
use crate::engine::{self, Decision, Facts, Input, Stamps, State, View};
use crate::host::environment;
use crate::model::ours::{LOG_FILE, PREFERENCES_FILE, STATE_FILE};
use crate::model::{Actor, Channel, Error, Message, Messages, Need, Outbox, Result, Time, Undecided};
use crate::say::{self, Voice};
use crate::store::{self, Author, Contents, Store};
use crate::workflow::Checks;

/// How often facts are fetched for one input before the work is taken to be changing too fast.
const MAX_FETCHES: usize = 3;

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
    /// What committed decisions have had to say, and how to word it.
    pub messages: Messages,
    pub voice: Voice,
}

/// Where things stood at one moment.
pub struct Moment {
    pub state: State,
    pub facts: Facts,
    /// The files lag behind this, as they may only after [`Project::peek`].
    pub is_unsaved: bool,
}

impl Moment {
    pub fn view(&self) -> View<'_> {
        View { state: &self.state, facts: &self.facts }
    }

    /// For a command that is for people only, and that does its work outside the engine.
    pub fn consent(&self, command: &str) -> Result<crate::model::Consent> {
        self.facts.consent(&self.state, command)
    }
}

/// The facts that a rule has asked for.
#[derive(Default)]
struct Fetched {
    /// With what they are about. If the work has moved on meanwhile, they do not count.
    checks: Option<(String, Checks)>,
    stamps: Option<Stamps>,
}

impl Project {
    /// Finds the project from `cwd`, else from the working directory, and reads its preferences.
    pub fn find(cwd: Option<&Path>, actor: Actor) -> Result<Self> {
        let cwd = match cwd.filter(|cwd| cwd.is_absolute()) {
            Some(cwd) => files::resolve(cwd),
            None => std::env::current_dir().map_err(files::fault(Path::new(".")))?,
        };
        let shell_session = actor.session.as_deref().filter(|_| actor.channel == Channel::Agent);
        let root = root::find(env::project_root(), environment::launch_folder(), &cwd, shell_session)?;
        let preferences = match files::read_text(&root.join(PREFERENCES_FILE), config::MAX_BYTES) {
            Ok(Some(text)) => config::File::parse(&text),
            Ok(None) => config::File::default(),
            Err(error) => config::File::unreadable("", &error.to_string()),
        };
        Ok(Self {
            tree: Tree::new(root),
            cwd,
            voice: Voice { language: preferences.language, has_slash_command: false },
            preferences,
            actor,
            patience: store::PATIENCE,
            with_history: false,
            messages: Messages::default(),
        })
    }

    pub fn root(&self) -> &Path {
        &self.tree.root
    }

    /// Whether the project has our preferences or state.
    pub fn has_opted_in(&self) -> bool {
        self.has_state() || self.root().join(PREFERENCES_FILE).exists()
    }

    pub fn has_state(&self) -> bool {
        [STATE_FILE, LOG_FILE].iter().any(|name| self.root().join(name).exists())
    }

    /// Adds to what the person is told.
    pub fn tell(&mut self, notice: impl Into<Message>) {
        self.messages.notices.push(notice.into());
    }

    /// Decides under the lock, and commits what follows. A fact that is still needed is fetched with the lock free.
    pub fn decide<I: Input>(&mut self, input: &I) -> Result<I::Verdict> {
        let mut fetched = Fetched::default();
        for _ in 0..=MAX_FETCHES {
            let (mut store, stored, mut moment) = self.open()?;
            debug_assert!(!env::panic_requested(), "a panic was requested");
            fetched.supply(&mut moment);
            match engine::decide(moment.state.clone(), &moment.facts, input) {
                Ok(Decision { verdict, mut state, outbox }) => {
                    self.commit(&mut store, &stored, &mut state, &moment.facts, outbox)?;
                    return Ok(verdict);
                }
                Err(Undecided::Refused(error)) => return Err(error),
                Err(Undecided::Needs(need)) => {
                    drop(store);
                    self.fetch(need, &moment, &mut fetched);
                }
            }
        }
        Err(Error::new(say::work_kept_changing(), say::try_again()))
    }

    /// What would be decided, with nothing kept.
    pub fn rehearse<I: Input>(&mut self, input: &I) -> Result<I::Verdict> {
        let mut moment = self.peek()?;
        let mut fetched = Fetched::default();
        for _ in 0..=MAX_FETCHES {
            fetched.supply(&mut moment);
            match engine::decide(moment.state.clone(), &moment.facts, input) {
                Ok(decision) => return Ok(decision.verdict),
                Err(Undecided::Refused(error)) => return Err(error),
                Err(Undecided::Needs(need)) => self.fetch(need, &moment, &mut fetched),
            }
        }
        Err(Error::new(say::work_kept_changing(), say::try_again()))
    }

    /// Where things stand, once the files have been brought up to date.
    pub fn refresh(&mut self) -> Result<Moment> {
        let (mut store, stored, mut moment) = self.open()?;
        self.commit(&mut store, &stored, &mut moment.state, &moment.facts, Outbox::default())?;
        Ok(moment)
    }

    /// Where things stand, without the lock and with nothing written.
    pub fn peek(&mut self) -> Result<Moment> {
        let now = clock::now();
        let (contents, repairs) = store::peek(self.root(), now)?;
        let (state, facts) = self.gather(&contents, now);
        let Decision { state, outbox, .. } = engine::catch_up(state, &facts, repairs);
        Ok(Moment { state, facts, is_unsaved: !outbox.messages.notices.is_empty() })
    }

    /// Takes the lock and catches up. What that logs or tells is committed at once, whatever is decided next.
    /// Beside the moment, returns the state as the files hold it.
    fn open(&mut self) -> Result<(Store, State, Moment)> {
        let now = clock::now();
        let author = Author { actor: &self.actor, voice: self.voice, now };
        let (mut store, repairs) = Store::open(self.root(), self.patience, author)?;
        let (mut stored, facts) = self.gather(store.contents(), now);
        let Decision { mut state, outbox, .. } = engine::catch_up(stored.clone(), &facts, repairs);
        if outbox != Outbox::default() {
            self.commit(&mut store, &stored, &mut state, &facts, outbox)?;
            stored = state.clone();
        }
        Ok((store, stored, Moment { state, facts, is_unsaved: false }))
    }

    fn gather(&mut self, contents: &Contents, now: Time) -> (State, Facts) {
        let is_known = self.actor.session.as_deref().is_some_and(|id| contents.knows(id));
        if self.actor.channel == Channel::Agent && !is_known {
            self.actor = Actor::TERMINAL;
        }
        let state = contents.state(&self.actor);
        let (prefs, withheld) = state.trust.apply(&self.preferences, self.root());
        let facts = Facts {
            now,
            root: self.root().to_owned(),
            actor: self.actor.clone(),
            evidence: state.in_force().map(|workflow| evidence::gather(self, workflow, &prefs)).unwrap_or_default(),
            interview_spec: evidence::interview_spec(self, &state),
            prefs,
            withheld,
            stamps: None,
        };
        self.voice = facts.voice(&state);
        (state, facts)
    }

    fn fetch(&self, need: Need, moment: &Moment, fetched: &mut Fetched) {
        let Moment { state, facts, .. } = moment;
        match need {
            Need::Checks => {
                let folder = self.tree.checkout_of(facts.evidence.branch());
                let timeout = Duration::from_secs(facts.prefs.verify.timeout_seconds);
                fetched.checks = Some((position(moment), checks::run(&facts.prefs.verify.commands, folder, timeout)));
            }
            Need::Stamps => {
                fetched.stamps = Some(self.tree.stamps(&self.cwd, state.sessions.current.notes.watched_files()));
            }
        }
    }

    fn commit(
        &mut self,
        store: &mut Store,
        stored: &State,
        state: &mut State,
        facts: &Facts,
        out: Outbox,
    ) -> Result<()> {
        self.voice = facts.voice(state);
        for (path, text) in out.documents {
            files::save(&self.root().join(path), &text)?;
        }
        if !out.events.is_empty() || state != stored {
            state.tidy(&self.actor, facts.now);
            store.commit(state, out.events, Author { actor: &self.actor, voice: self.voice, now: facts.now })?;
        }
        self.messages.add(out.messages);
        Ok(())
    }
}

impl Fetched {
    fn supply(&mut self, moment: &mut Moment) {
        moment.facts.stamps.clone_from(&self.stamps);
        if let Some((about, checks)) = &self.checks
            && *about == position(moment)
        {
            moment.facts.evidence.checks = Some(checks.clone());
        }
    }
}

/// What an outcome of the checks is about.
fn position(Moment { state, facts, .. }: &Moment) -> String {
    let task = state.workflow.as_ref().map(|workflow| (&workflow.created_at, workflow.progress.done));
    format!("{task:?} {:?}", facts.evidence.tip.as_ref().map(|tip| &tip.commit))
}
