//! A rule's side effects, as values: events to log, messages to show and files to write.

use super::{Branch, Bypass, Event, Message, WorkflowId};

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
    /// Leaves out the notices that are here already.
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
pub struct LabelledEvent {
    pub event: Event,
    pub workflow: Option<WorkflowLabel>,
}

/// How a record names a workflow.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct WorkflowLabel {
    pub id: WorkflowId,
    pub branch: Option<Branch>,
}

impl From<Event> for LabelledEvent {
    fn from(event: Event) -> Self {
        Self {
            event,
            workflow: None,
        }
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Outbox {
    pub events: Vec<LabelledEvent>,
    pub messages: Messages,
    /// The notices that must reach the person even if only the agent sees this output.
    pub announcements: Vec<Message>,
    /// Files to write, each with its path from the project's folder.
    pub documents: Vec<(String, String)>,
}

impl Outbox {
    /// Whether it has anything for the disk.
    pub fn has_writes(&self) -> bool {
        !self.events.is_empty() || !self.documents.is_empty()
    }

    /// Puts `later` after what is here.
    pub fn append(&mut self, later: Self) {
        self.events.extend(later.events);
        self.messages.add(later.messages);
        self.announcements.extend(later.announcements);
        self.documents.extend(later.documents);
    }

    /// The event belongs to the workflow that is acted on, unless it is logged within
    /// [`Self::about`].
    pub fn log(&mut self, event: Event) {
        self.events.push(event.into());
    }

    /// Runs a rule whose events belong to `workflow`.
    pub fn about<T>(&mut self, workflow: WorkflowLabel, rule: impl FnOnce(&mut Self) -> T) -> T {
        let earlier = self.events.len();
        let outcome = rule(self);
        for logged in self.events.iter_mut().skip(earlier) {
            logged.workflow.get_or_insert_with(|| workflow.clone());
        }
        outcome
    }

    pub fn tell_person(&mut self, notice: Message) {
        self.messages.notices.push(notice);
    }

    /// Like [`Self::tell_person`], but after a command of the agent's, the next hook repeats it.
    pub fn announce(&mut self, notice: Message) {
        self.announcements.push(notice.clone());
        self.tell_person(notice);
    }

    /// Notifies a person who may be away from the session.
    pub fn alert(&mut self, why: Message) {
        self.messages.alerts.push(why);
    }

    pub fn tell_agent(&mut self, context: impl Into<Message>) {
        self.messages.context.push(context.into());
    }

    /// A bypass is always both logged and shown.
    pub fn bypass(&mut self, bypass: Bypass) {
        self.announce(bypass.warning.clone());
        self.log(Event::Bypass(bypass));
    }

    pub fn write(&mut self, path: impl Into<String>, text: impl Into<String>) {
        self.documents.push((path.into(), text.into()));
    }
}
