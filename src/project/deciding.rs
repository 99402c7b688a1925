//! The one way through: gather the facts, let the engine decide, commit.
//!
//! Every input is first decided without the lock, from an excerpt if the state is large, and most end there.
//! One that changes anything is decided again under the lock. A fact that a rule asks for is always fetched with the
//! lock free.

use super::facts::Fetched;
use super::{Moment, Project};
use crate::disk::{checks, clock, env, files};
use crate::engine::{self, Decision, Facts, Input, State};
use crate::host::sandbox;
use crate::model::ours::PREFERENCES_FILE;
use crate::model::{
    Actor, Channel, Decided, Error, Message, Messages, Need, Outbox, Result, Time, Undecided, text,
};
use crate::say;
use crate::store::{self, Author, Contents, Proof, Store, Whose};
use crate::workflow::DETACHED;

/// How often facts are fetched for one input before the work is taken to be changing too fast.
const MAX_FETCHES: usize = 8;

/// Only catching up.
struct Look;

impl Input for Look {
    type Verdict = ();

    fn apply(&self, _: &mut State, _: &Facts, _: &mut Outbox) -> Decided<()> {
        Ok(())
    }
}

/// The state, caught up with the clock, the documents and git.
struct CaughtUp {
    /// As the files hold it.
    stored: State,
    moment: Moment,
    outbox: Outbox,
}

impl CaughtUp {
    fn has_changed(&self) -> bool {
        self.outbox != Outbox::default() || !self.moment.state.is_stored_as(&self.stored)
    }
}

/// What an input came to without the lock.
struct Trial<Verdict> {
    /// None if it cannot be decided without writing.
    outcome: Option<(Verdict, Messages)>,
    moment: Moment,
    /// The files lag behind the moment.
    is_behind: bool,
}

impl Project {
    /// Decides, and commits what follows.
    pub fn decide<I: Input>(&mut self, input: &I) -> Result<I::Verdict> {
        if let Some(verdict) = self
            .excerpt()
            .and_then(|excerpt| self.idle_verdict(&excerpt, true, input))
        {
            return Ok(verdict);
        }
        let earlier = self.messages.alerts.len();
        let (verdict, moment) = self.conclude(input, true)?;
        for alert in self.messages.alerts.split_off(earlier) {
            self.alert(&moment, alert);
        }
        Ok(verdict)
    }

    /// Calls the person through `notify.command`, and keeps the alert for the terminal.
    pub fn alert(&mut self, moment: &Moment, alert: Message) {
        if let Some(command) = &moment.facts.prefs.notify.command {
            let title = moment
                .view()
                .workflow()
                .map(|workflow| format!("{}: ", workflow.title))
                .unwrap_or_default();
            let line = text::clip(&text::one_line(&(title + &self.voice.say(&alert))), 1000);
            // One that does not read its input is no fault.
            if let Err(error) = checks::notify(command, self.root(), &line)
                && error.kind() != std::io::ErrorKind::BrokenPipe
            {
                self.tell_person(say::notify_failed(error.to_string()));
            }
        }
        self.messages.alerts.push(alert);
    }

    /// Where things stand, once the files have been brought up to date.
    pub fn refresh(&mut self) -> Result<Moment> {
        Ok(self.conclude(&Look, false)?.1)
    }

    /// Where things stand, without the lock and with nothing written.
    pub fn peek(&mut self) -> Result<Moment> {
        Ok(self.look(&mut Fetched::default())?.0.moment)
    }

    /// What would be decided, with nothing kept.
    pub fn rehearse<I: Input>(&mut self, input: &I) -> Result<I::Verdict> {
        let mut fetched = Fetched::default();
        fetched.rescues = Some(Vec::new());
        for _ in 0..=MAX_FETCHES {
            let moment = self.look(&mut fetched)?.0.moment;
            match engine::decide(moment.state.clone(), &moment.facts, input) {
                Ok(decision) => return Ok(decision.verdict),
                Err(Undecided::Refused(error)) => return Err(error),
                Err(Undecided::Needs(need)) => self.fetch(need, &moment, &mut fetched)?,
            }
        }
        Err(Error::new(say::work_kept_changing(), say::try_again()))
    }

    /// The verdict, unless the input would change anything or needs more to be known.
    pub fn decide_if_idle<I: Input>(&mut self, input: &I) -> Option<I::Verdict> {
        if let Some(excerpt) = self.excerpt() {
            return self.idle_verdict(&excerpt, true, input);
        }
        let peek = store::peek(self.root(), clock::now(), Proof::Checksum)
            .ok()
            .filter(|peek| peek.is_sound)?;
        self.idle_verdict(&peek.contents, false, input)
    }

    /// The actor's part of the state, if that is large and the input is narrow.
    pub(super) fn excerpt(&self) -> Option<Contents> {
        let session = self
            .actor
            .session
            .as_deref()
            .filter(|_| self.is_narrow && store::is_large(self.root()))?;
        let branch = self
            .tree
            .checkout(&self.folder)
            .branch
            .filter(|branch| branch != DETACHED)?;
        let mut branches = self.tree.repository()?.former_names(&branch);
        branches.push(branch);
        store::load_excerpt(
            self.root(),
            Whose {
                session,
                branches: &branches,
            },
        )
    }

    fn idle_verdict<I: Input>(
        &mut self,
        contents: &Contents,
        is_excerpt: bool,
        input: &I,
    ) -> Option<I::Verdict> {
        let mut fetched = Fetched::default();
        fetched.is_excerpt = is_excerpt;
        let caught_up = self
            .catch_up(contents, Vec::new(), clock::now(), &mut fetched)
            .ok()?;
        let Moment { state, facts, .. } = &caught_up.moment;
        if caught_up.has_changed() || self.is_handled(&caught_up.moment) {
            return None;
        }
        let decision = engine::decide(state.clone(), facts, input)
            .ok()
            .filter(|decision| decision.is_idle(state))?;
        self.messages.add(decision.outbox.messages);
        Some(decision.verdict)
    }

    /// Whether another registration of the hook has acted on the event.
    fn is_handled(&self, moment: &Moment) -> bool {
        let notes = &moment.state.sessions.current.notes;
        self.delivery
            .as_ref()
            .is_some_and(|delivery| notes.has_handled(delivery, moment.facts.now))
    }

    /// With `may_lag`, a verdict that changes nothing stands even if the files cannot be brought up to date.
    fn conclude<I: Input>(&mut self, input: &I, may_lag: bool) -> Result<(I::Verdict, Moment)> {
        let mut fetched = Fetched::default();
        let Trial {
            outcome,
            moment,
            is_behind,
        } = self.try_out(input, &mut fetched)?;
        let Some((verdict, messages)) = outcome else {
            return self.enact(input, self.open()?, &mut fetched);
        };
        if is_behind {
            match self.open() {
                Ok(opened) => return self.enact(input, opened, &mut fetched),
                Err(fault) if !may_lag => return Err(fault),
                Err(_) => {}
            }
        }
        self.messages.add(messages);
        Ok((verdict, moment))
    }

    fn try_out<I: Input>(&mut self, input: &I, fetched: &mut Fetched) -> Result<Trial<I::Verdict>> {
        for _ in 0..=MAX_FETCHES {
            let (caught_up, is_sound) = self.look(fetched)?;
            debug_assert!(!env::panic_requested(), "a panic was requested");
            let (is_behind, moment) = (!is_sound || caught_up.has_changed(), caught_up.moment);
            if self.is_handled(&moment) {
                return Ok(Trial {
                    outcome: None,
                    moment,
                    is_behind,
                });
            }
            let outcome = match engine::decide(moment.state.clone(), &moment.facts, input) {
                Ok(decision) => decision
                    .is_idle(&moment.state)
                    .then_some((decision.verdict, decision.outbox.messages)),
                Err(Undecided::Refused(error)) if !is_behind => return Err(error),
                // Only the registration that has claimed the event runs the checks.
                Err(Undecided::Refused(_) | Undecided::Needs(Need::Checks)) => None,
                Err(Undecided::Needs(need)) => {
                    self.fetch(need, &moment, fetched)?;
                    continue;
                }
            };
            return Ok(Trial {
                outcome,
                moment,
                is_behind,
            });
        }
        Err(Error::new(say::work_kept_changing(), say::try_again()))
    }

    /// What catching up logs or tells is committed whatever is decided next.
    fn enact<I: Input>(
        &mut self,
        input: &I,
        first: (Store, Vec<Message>),
        fetched: &mut Fetched,
    ) -> Result<(I::Verdict, Moment)> {
        let mut first = Some(first);
        for _ in 0..=MAX_FETCHES {
            let (mut store, repairs) = first.take().map_or_else(|| self.open(), Ok)?;
            let CaughtUp {
                mut stored,
                mut moment,
                outbox,
            } = self.catch_up(store.contents(), repairs, clock::now(), fetched)?;
            if let Some(delivery) = self.delivery.take() {
                self.is_repeat = !moment
                    .state
                    .sessions
                    .current
                    .notes
                    .claim(&delivery, moment.facts.now);
            }
            if self.is_repeat {
                // What there is to catch up on is left to a hook whose reply is seen.
                let mut state = stored.clone();
                state.sessions.current.notes = moment.state.sessions.current.notes.clone();
                self.commit(
                    &mut store,
                    &stored,
                    &mut Moment { state, ..moment },
                    Outbox::default(),
                )?;
                return Err(Error::already_shown());
            }
            let decided = engine::decide(moment.state.clone(), &moment.facts, input);
            if outbox != Outbox::default() || decided.is_err() {
                self.commit(&mut store, &stored, &mut moment, outbox)?;
                stored = moment.state.clone();
            }
            match decided {
                Ok(Decision {
                    verdict,
                    state,
                    outbox,
                }) => {
                    moment.state = state;
                    self.commit(&mut store, &stored, &mut moment, outbox)?;
                    return Ok((verdict, moment));
                }
                Err(Undecided::Refused(error)) => return Err(error),
                Err(Undecided::Needs(need)) => {
                    drop(store);
                    self.fetch(need, &moment, fetched)?;
                }
            }
        }
        Err(Error::new(say::work_kept_changing(), say::try_again()))
    }

    fn open(&self) -> Result<(Store, Vec<Message>)> {
        let author = Author {
            actor: &self.actor,
            voice: self.voice,
            now: clock::now(),
        };
        let opened = Store::open(self.root(), self.patience, author);
        opened.map_err(|fault| {
            if sandbox::is_inside() {
                Error::new(fault.cause, say::ran_in_sandbox())
            } else {
                fault
            }
        })
    }

    /// Reads without the lock, and says whether the files need no repair.
    fn look(&mut self, fetched: &mut Fetched) -> Result<(CaughtUp, bool)> {
        let now = clock::now();
        let proof = if self.actor.channel == Channel::Hook {
            Proof::Checksum
        } else {
            Proof::Digest
        };
        let store::Peek {
            contents,
            notices,
            is_sound,
        } = store::peek(self.root(), now, proof)?;
        Ok((self.catch_up(&contents, notices, now, fetched)?, is_sound))
    }

    fn catch_up(
        &mut self,
        contents: &Contents,
        repairs: Vec<Message>,
        now: Time,
        fetched: &mut Fetched,
    ) -> Result<CaughtUp> {
        let is_known = self
            .actor
            .session
            .as_deref()
            .is_some_and(|id| contents.knows(id));
        if self.actor.channel == Channel::Agent && !is_known {
            self.actor = Actor::TERMINAL;
        }
        let stored = contents.state(&self.actor);
        let mut state = stored.clone();
        let facts = self.gather(&mut state, now, fetched)?;
        self.voice = facts.voice(&state);
        let Decision { state, outbox, .. } = engine::catch_up(state, &facts, repairs);
        let is_unsaved = !outbox.messages.notices.is_empty();
        Ok(CaughtUp {
            stored,
            moment: Moment {
                state,
                facts,
                is_unsaved,
            },
            outbox,
        })
    }

    fn commit(
        &mut self,
        store: &mut Store,
        stored: &State,
        moment: &mut Moment,
        out: Outbox,
    ) -> Result<()> {
        let Moment { state, facts, .. } = moment;
        self.voice = facts.voice(state);
        for (path, text) in out.documents {
            let path = if path == PREFERENCES_FILE {
                self.preferences_file.clone()
            } else {
                self.folder.join(path)
            };
            files::save(&path, &text)?;
        }
        if !out.events.is_empty() || !state.is_stored_as(stored) {
            state.tidy(&self.actor, facts.now);
            store.commit(
                state,
                out.events,
                Author {
                    actor: &self.actor,
                    voice: self.voice,
                    now: facts.now,
                },
            )?;
        }
        self.messages.add(out.messages);
        Ok(())
    }
}
