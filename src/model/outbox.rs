//! What follows from a rule, beside its verdict and the new state.

use super::{Bypass, Event, Message};

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Messages {
    /// For the person.
    pub notices: Vec<Message>,
    /// For the agent.
    pub context: Vec<Message>,
    /// For a person who is not watching.
    pub alerts: Vec<Message>,
}

impl Messages {
    /// The person is told nothing twice.
    pub fn add(&mut self, more: Self) {
        for notice in more.notices {
            if !self.notices.contains(&notice) {
                self.notices.push(notice);
            }
        }
        self.context.extend(more.context);
        self.alerts.extend(more.alerts);
    }
}

/// An event, and the workflow that it belongs to.
#[derive(Clone, Debug, PartialEq)]
pub struct Entry {
    pub event: Event,
    pub workflow: Option<Label>,
}

/// How a record names a workflow.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Label {
    pub id: String,
    pub branch: Option<String>,
}

impl From<Event> for Entry {
    fn from(event: Event) -> Self {
        Self {
            event,
            workflow: None,
        }
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Outbox {
    pub events: Vec<Entry>,
    pub messages: Messages,
    /// The notices that must reach the person even if only the agent sees this output.
    pub announcements: Vec<Message>,
    /// Files to write, by their path from the root.
    pub documents: Vec<(String, String)>,
}

impl Outbox {
    pub fn log(&mut self, event: Event) {
        self.events.push(event.into());
    }

    /// Runs a rule whose events belong to that workflow. Any others belong to the one that the actor acts on.
    pub fn about<T>(&mut self, workflow: Label, rule: impl FnOnce(&mut Self) -> T) -> T {
        let earlier = self.events.len();
        let outcome = rule(self);
        for entry in self.events.iter_mut().skip(earlier) {
            entry.workflow.get_or_insert_with(|| workflow.clone());
        }
        outcome
    }

    /// Tells the person.
    pub fn tell_person(&mut self, notice: Message) {
        self.messages.notices.push(notice);
    }

    /// Tells the person, even when it is the agent's command that has something to say: the next hook repeats it.
    pub fn announce(&mut self, notice: Message) {
        self.announcements.push(notice.clone());
        self.tell_person(notice);
    }

    /// Calls a person who may be elsewhere.
    pub fn alert(&mut self, why: Message) {
        self.messages.alerts.push(why);
    }

    /// Tells the agent.
    pub fn tell_agent(&mut self, context: impl Into<Message>) {
        self.messages.context.push(context.into());
    }

    /// A shortcut is always both logged and shown.
    pub fn bypass(&mut self, bypass: Bypass) {
        self.announce(bypass.warning.clone());
        self.log(Event::Bypass(bypass));
    }

    pub fn write(&mut self, path: impl Into<String>, text: impl Into<String>) {
        self.documents.push((path.into(), text.into()));
    }
}
