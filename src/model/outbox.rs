//! What follows from a rule, beside its verdict and the new state.

use super::{Bypass, Event, Message};

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Messages {
    /// For the person.
    pub notices: Vec<Message>,
    /// For the agent.
    pub context: Vec<Message>,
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
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Outbox {
    pub events: Vec<Event>,
    pub messages: Messages,
    /// The notices that must reach the person even if only the agent sees this output.
    pub announcements: Vec<Message>,
    /// Files to write, by their path from the root.
    pub documents: Vec<(String, String)>,
}

impl Outbox {
    pub fn log(&mut self, event: Event) {
        self.events.push(event);
    }

    /// Tells the person.
    pub fn tell(&mut self, notice: Message) {
        self.messages.notices.push(notice);
    }

    /// Tells the person, even when it is the agent's command that has something to say: the next hook repeats it.
    pub fn announce(&mut self, notice: Message) {
        self.announcements.push(notice.clone());
        self.tell(notice);
    }

    /// Tells the agent.
    pub fn brief(&mut self, context: impl Into<Message>) {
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
