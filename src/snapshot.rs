//! All that a rule may look at, and all that it may produce.
//!
//! A rule is a function of a [`Snapshot`]: it reads values, changes `state`, and leaves records, messages and
//! documents in `out`. It does no input or output; [`crate::project::Project::transact`] does that around it.

use std::path::PathBuf;

use crate::config::Preferences;
use crate::model::error::{Error, Result};
use crate::model::time::Time;
use crate::store::{Bypass, Channel, Notes, Record, Seen, Session, State};
use crate::workflow::{Evidence, Workflow};

/// The session of events that name none.
pub const SHARED_SESSION: &str = "shared";
const MAX_UNSHOWN: usize = 16;

/// Who is acting.
#[derive(Clone, Debug)]
pub struct Actor {
    /// None in a terminal.
    pub session: Option<String>,
    pub channel: Channel,
    /// Whether a person is there to be asked.
    pub attended: bool,
}

impl Actor {
    /// The `sessionId` of its records.
    pub fn name(&self) -> &str {
        self.session.as_deref().unwrap_or("terminal")
    }

    /// Its own session or, from a terminal, the latest that owes an interview, has held one, or was seen.
    pub fn subject(&self, state: &State) -> String {
        self.session.clone().unwrap_or_else(|| {
            let ids = state.sessions_by_recency();
            let latest =
                |test: fn(&Session) -> bool| ids.iter().find(|id| state.ledger.sessions.get(**id).is_some_and(test));
            let owing = latest(|session| session.interview.as_ref().is_some_and(|gate| gate.owed.is_some()));
            owing
                .or(latest(|session| session.inquiry.is_some()))
                .or(ids.first())
                .map_or(SHARED_SESSION, |id| id)
                .to_owned()
        })
    }

    /// Whether its commands reach the session: its own does, and a terminal reaches all.
    pub fn reaches(&self, session: &str) -> bool {
        self.session.as_deref().is_none_or(|own| own == session)
    }
}

#[derive(Clone, Debug, Default)]
pub struct Messages {
    /// For the person.
    pub notices: Vec<String>,
    /// For the agent.
    pub context: Vec<String>,
}

#[derive(Debug, Default)]
pub struct Outbox {
    pub records: Vec<Record>,
    pub messages: Messages,
    /// Files to write, by their path from the root.
    pub documents: Vec<(String, String)>,
}

#[derive(Debug)]
pub struct Snapshot {
    pub root: PathBuf,
    pub now: Time,
    pub actor: Actor,
    /// The session acted on. It is chosen once, so that a rule's own changes cannot move it to another.
    pub session: String,
    pub state: State,
    pub prefs: Preferences,
    pub evidence: Evidence,
    pub out: Outbox,
}

impl Snapshot {
    pub fn workflow(&self) -> Option<&Workflow> {
        self.state.ledger.workflow.as_ref()
    }

    /// The workflow, unless it is parked.
    pub fn in_force(&self) -> Option<&Workflow> {
        self.workflow().filter(|workflow| workflow.parked.is_none())
    }

    pub fn workflow_mut(&mut self) -> Result<&mut Workflow> {
        self.state.ledger.workflow.as_mut().ok_or_else(no_workflow)
    }

    /// The workflow, for a command that needs one in force.
    pub fn running(&self) -> Result<&Workflow> {
        match self.workflow() {
            Some(workflow) if workflow.parked.is_none() => Ok(workflow),
            Some(_) => Err(Error::new(
                t!("The workflow is parked.", "ワークフローは保留中です。"),
                t!("A person brings it back with {}.", "{} で再開できます。", self.command("resume")),
            )),
            None => Err(no_workflow()),
        }
    }

    pub fn session(&self) -> Option<&Session> {
        self.state.ledger.sessions.get(&self.session)
    }

    pub fn session_mut(&mut self) -> &mut Session {
        let id = self.session.clone();
        self.state.ledger.sessions.entry(id).or_default()
    }

    pub fn seen(&mut self) -> &mut Seen {
        let (id, now) = (self.session.clone(), self.now);
        self.state.seen.entry(id).or_insert_with(|| Seen::at(now))
    }

    pub fn notes(&mut self) -> &mut Notes {
        self.seen().notes_mut()
    }

    /// Whether this is the first time in the session for `what`.
    pub fn once(&mut self, what: &str) -> bool {
        self.notes().once.insert(what.to_owned())
    }

    pub fn log(&mut self, record: Record) {
        self.out.records.push(record);
    }

    /// A record of what the actor decided.
    pub fn decision(&self, event: &'static str) -> Record {
        Record::decision(event, self.actor.channel)
    }

    /// Tells the person.
    pub fn tell(&mut self, notice: String) {
        self.out.messages.notices.push(notice);
    }

    /// Tells the agent.
    pub fn brief(&mut self, context: impl Into<String>) {
        self.out.messages.context.push(context.into());
    }

    /// Logs a shortcut and shows it. `details` adds to its record.
    pub fn bypass(&mut self, bypass: Bypass, details: impl FnOnce(Record) -> Record) {
        self.log(details(bypass.record(self.actor.channel)));
        self.announce(bypass.warning);
    }

    /// Tells the person, even when it is the agent's command that has something to say: the next hook repeats it.
    pub fn announce(&mut self, notice: String) {
        if self.actor.channel == Channel::Agent && self.notes().unshown.len() < MAX_UNSHOWN {
            self.notes().unshown.push(notice.clone());
        }
        self.tell(notice);
    }

    /// Repeats what [`Self::announce`] has kept for the person.
    pub fn tell_unshown(&mut self) {
        let unshown = std::mem::take(&mut self.notes().unshown);
        self.out.messages.notices.extend(unshown);
    }

    pub fn has_hook(&self, name: &str) -> bool {
        !self.state.missing_hooks.iter().any(|missing| missing == name)
    }

    /// How the person, from where they are, runs a command of ours.
    pub fn command(&self, words: &str) -> String {
        if self.actor.session.is_some() && self.actor.attended && self.has_hook("user-prompt") {
            format!("`/ccc {words}`")
        } else {
            format!("`ccc-hook {words}`")
        }
    }

    /// Refuses the agent a command that is for people only.
    pub fn require_person(&self, words: &str) -> Result<()> {
        if self.actor.channel.carries_consent() {
            return Ok(());
        }
        Err(self.people_only(words))
    }

    pub fn people_only(&self, words: &str) -> Error {
        let inside = if self.has_hook("user-prompt") {
            t!("types `/ccc {words}`, or ", "`/ccc {words}` と入力するか、")
        } else {
            String::new()
        };
        Error::new(
            t!(
                "`{words}` is for people only, and this is the agent's shell.",
                "`{words}` は人だけが実行できますが、これはエージェントのシェルです。"
            ),
            t!(
                "Ask the person, who {inside}runs `ccc-hook {words}` in their own terminal.",
                "ユーザーが{inside}自分のターミナルで `ccc-hook {words}` を実行してください。"
            ),
        )
    }
}

fn no_workflow() -> Error {
    Error::new(
        t!("No workflow is running.", "実行中のワークフローはありません。"),
        t!("Begin one with `ccc-hook start TITLE`.", "`ccc-hook start タイトル` で開始できます。"),
    )
}
