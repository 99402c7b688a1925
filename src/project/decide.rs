//! The one way through: read the state, decide, fetch a fact and decide again, commit if unchanged.

use std::io;

use super::Project;
use super::fetch::{Cache, Fetcher};
use crate::disk::{checks, clock, env, files};
use crate::engine::{
    self, Decision, Delivery, Facts, Fetched, Input, JobResults, OnSaveFailure, Outcome, Query,
    View, needs,
};
use crate::host::sandbox;
use crate::model::ours::PREFERENCES_FILE;
use crate::model::{Decided, Error, Fact, Message, Messages, Need, Result, Time, redact, text};
use crate::say::{self, Voice};
use crate::store::{self, Author, Lock, Snapshot};

/// How often the state is read for one input before the work is taken to be changing too fast.
/// Each job takes a round, and so does each conflict with another writer.
const MAX_ROUNDS: usize = 16;

/// What one run of a hook or a command carries from one decision to the next.
#[derive(Debug, Default)]
pub struct Invocation {
    /// What has been decided so far has this to say.
    pub messages: Messages,
    pub voice: Voice,
    /// The event that a hook is handling, until a commit has claimed it.
    pub delivery: Option<Delivery>,
    /// Some catching up could not be saved. No verdict depended on that.
    pub is_behind: bool,
}

impl Invocation {
    pub fn new(voice: Voice) -> Self {
        Self {
            voice,
            ..Self::default()
        }
    }

    pub fn tell_person(&mut self, notice: impl Into<Message>) {
        self.messages.notices.push(notice.into());
    }
}

/// What would be decided.
pub struct Preview<Verdict> {
    pub verdict: Verdict,
    pub messages: Messages,
}

/// One reading of the state, and what was decided on it.
struct Round<Verdict> {
    snapshot: Snapshot,
    facts: Facts,
    decision: Decision<Verdict>,
}

impl Project {
    /// Decides, and commits what follows.
    ///
    /// The state is read without the lock, and most inputs end there, with nothing to write.
    pub fn decide<I: Input>(&self, input: &I, invocation: &mut Invocation) -> Result<I::Verdict> {
        let mut cache = Cache::default();
        let mut lock = None;
        for _ in 0..MAX_ROUNDS {
            let mut round = self.round(input, invocation.delivery.clone(), &mut cache)?;
            invocation.voice = round.facts.voice(&round.decision.state);
            let messages = match self.commit(input, &mut round, lock.take()) {
                Ok(Commit::NotNeeded) => round.decision.outbox.messages,
                Ok(Commit::Done) => {
                    invocation.delivery = None;
                    round.decision.outbox.messages
                }
                // The next round runs under the lock, or many hooks at once would starve each
                // other.
                Ok(Commit::Conflict(held)) => {
                    lock = Some(held);
                    continue;
                }
                Err(fault) => {
                    invocation.is_behind = true;
                    match round.decision.on_save_failure {
                        OnSaveFailure::Fail => return Err(fault),
                        OnSaveFailure::ReplyWith(messages) => messages,
                    }
                }
            };
            let view = View {
                state: &round.decision.state,
                facts: &round.facts,
            };
            self.pass_on(messages, view, invocation);
            match round.decision.outcome {
                Outcome::Verdict(verdict) => return Ok(verdict),
                Outcome::Refused(error) => return Err(error),
                Outcome::Awaits(job) => {
                    Fetcher::new(self, view.state, &mut cache).run(job, view.facts)?
                }
            }
        }
        Err(Error::new(say::work_kept_changing(), say::try_again()))
    }

    /// [`Self::decide`] without the commit, and without any backup.
    pub fn preview<I: Input>(&self, input: &I) -> Result<Preview<I::Verdict>> {
        let mut cache = Cache::default();
        cache.jobs.backup = Fact::Loaded(None);
        for _ in 0..MAX_ROUNDS {
            let Round {
                facts, decision, ..
            } = self.round(input, None, &mut cache)?;
            match decision.outcome {
                Outcome::Verdict(verdict) => {
                    return Ok(Preview {
                        verdict,
                        messages: decision.outbox.messages,
                    });
                }
                Outcome::Refused(error) => return Err(error),
                Outcome::Awaits(job) => {
                    Fetcher::new(self, &decision.state, &mut cache).run(job, &facts)?
                }
            }
        }
        Err(Error::new(say::work_kept_changing(), say::try_again()))
    }

    /// Reads from the state as it would be once it had caught up with `needs`. Nothing is written.
    pub fn read<T>(
        &self,
        needs: fn(View) -> Vec<Need>,
        read: impl Fn(View) -> Decided<T>,
    ) -> Result<T> {
        Ok(self.preview(&Query { needs, read: &read })?.verdict)
    }

    /// Brings the files up to date, and reads from the state.
    pub fn refresh<T>(
        &self,
        invocation: &mut Invocation,
        read: impl Fn(View) -> Decided<T>,
    ) -> Result<T> {
        self.decide(
            &Query {
                needs: needs::changes,
                read: &read,
            },
            invocation,
        )
    }

    /// Reads the state, and has the engine decide, with each fact that it asks for.
    fn round<I: Input>(
        &self,
        input: &I,
        delivery: Option<Delivery>,
        cache: &mut Cache,
    ) -> Result<Round<I::Verdict>> {
        let now = clock::now();
        let snapshot = store::read(&self.tree, self.actor(), now)?;
        debug_assert!(!env::panic_requested(), "a panic was requested");
        let mut facts = self.facts(&snapshot, now, delivery, cache.jobs.clone());
        let mut fetcher = Fetcher::new(self, &snapshot.state, cache);
        let decision = loop {
            match engine::decide(&snapshot.state, &facts, input) {
                Ok(decision) => break decision,
                Err(needs) => {
                    for need in needs {
                        fetcher.fetch(need, &mut facts)?;
                    }
                }
            }
        };
        Ok(Round {
            snapshot,
            facts,
            decision,
        })
    }

    /// What is known before anything is asked for.
    fn facts(
        &self,
        snapshot: &Snapshot,
        now: Time,
        delivery: Option<Delivery>,
        jobs: JobResults,
    ) -> Facts {
        let (prefs, withheld) = snapshot.state.trust.apply(&self.preferences, self.root());
        Facts {
            now,
            root: self.root().to_owned(),
            prefix: self.tree.prefix().to_owned(),
            actor: self.actor().clone(),
            target: self.caller.target.clone(),
            typed: self.caller.typed.clone(),
            here: self.tree.checkout(&self.folder),
            prefs,
            withheld,
            repairs: snapshot.notices.clone(),
            delivery,
            fetched: Fetched::default(),
            jobs,
        }
    }

    /// Writes the decision, unless the files have changed since they were read.
    /// The lock is free afterwards, unless they have.
    fn commit<I: Input>(
        &self,
        input: &I,
        round: &mut Round<I::Verdict>,
        lock: Option<Lock>,
    ) -> Result<Commit> {
        let Round {
            snapshot,
            facts,
            decision,
        } = round;
        if decision.is_idle(&snapshot.state) && !snapshot.needs_repair() {
            return Ok(Commit::NotNeeded);
        }
        let lock = match lock {
            Some(held) => held,
            None => self.lock(input)?,
        };
        if !snapshot.is_current(&lock)? {
            return Ok(Commit::Conflict(lock));
        }
        for (path, text) in &decision.outbox.documents {
            if path == PREFERENCES_FILE {
                files::save(&self.preferences_file, text)?;
            } else {
                files::save(&self.folder.join(path), text)?;
            }
        }
        let state = &mut decision.state;
        state.tidy(self.actor(), facts.now);
        let author = Author {
            actor: self.actor(),
            voice: facts.voice(state),
            now: facts.now,
        };
        snapshot.commit(&lock, state, decision.outbox.events.clone(), author)?;
        Ok(Commit::Done)
    }

    fn lock(&self, input: &impl Input) -> Result<Lock> {
        let patience = input.patience().unwrap_or(store::PATIENCE);
        Lock::take(self.root(), patience).map_err(|fault| {
            if sandbox::is_inside() {
                Error::new(fault.cause, say::ran_in_sandbox())
            } else {
                fault
            }
        })
    }

    /// Keeps the messages for the reply, and calls the person about each alert.
    fn pass_on(&self, messages: Messages, view: View, invocation: &mut Invocation) {
        let faults: Vec<_> = messages
            .alerts
            .iter()
            .filter_map(|alert| self.notify(view, alert).err())
            .collect();
        invocation.messages.add(messages);
        invocation.messages.notices.extend(faults);
    }

    /// Calls the person through `notify.command`, if there is one.
    pub fn notify(&self, view: View, alert: &Message) -> Result<(), Message> {
        let Some(command) = &view.facts.prefs.notify.command else {
            return Ok(());
        };
        let mut line = view.voice().say(alert);
        if let Some(workflow) = view.workflow() {
            line = format!("{}: {line}", workflow.title);
        }
        let line = text::clip(&redact::secrets(&text::one_line(&line)), 1000);
        match checks::notify(command, self.root(), &line) {
            // A command that does not read its input is no fault.
            Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
                Err(say::notify_failed(error.to_string()))
            }
            _ => Ok(()),
        }
    }
}

enum Commit {
    NotNeeded,
    Done,
    /// Someone else has written since the state was read.
    Conflict(Lock),
}
