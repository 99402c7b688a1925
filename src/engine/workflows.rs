//! The workflows that run side by side: whom each holds, and which one an actor means.

use crate::model::{Actor, Channel, Error, Message, Result};
use crate::say;
use crate::workflow::{Checkout, Owner, Workflow};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Workflows {
    /// The oldest first.
    pub all: Vec<Workflow>,
    /// The ID of the one that is acted on.
    pub subject: Option<String>,
    /// The ID of the root checkout's, which the state file shows in CCC's fields.
    pub at_root: Option<String>,
    /// Those that have just ended. The log keeps them, for their reports.
    pub ended: Vec<Workflow>,
}

impl Workflows {
    pub fn subject(&self) -> Option<&Workflow> {
        self.get(self.subject.as_ref()?)
    }

    pub fn subject_mut(&mut self) -> Option<&mut Workflow> {
        self.get_mut(&self.subject.clone()?)
    }

    pub fn get_mut(&mut self, id: &str) -> Option<&mut Workflow> {
        self.all.iter_mut().find(|workflow| workflow.id == id)
    }

    pub fn get(&self, id: &str) -> Option<&Workflow> {
        self.all.iter().find(|workflow| workflow.id == id)
    }

    pub fn end(&mut self, is_over: impl Fn(&Workflow) -> bool) {
        self.ended
            .extend(self.all.extract_if(.., |workflow| is_over(workflow)));
    }

    /// The subject, for a command that needs one.
    pub fn require(&mut self) -> Result<&mut Workflow> {
        let absent = self.absent();
        self.subject_mut().ok_or(absent)
    }

    /// The subject, for a command that needs one whose gates hold.
    pub fn require_in_force(&mut self) -> Result<&mut Workflow> {
        match self.require()? {
            workflow if workflow.is_in_force() => Ok(workflow),
            _ => Err(Error::new(say::workflow_is_parked(), say::person_resumes())),
        }
    }

    /// Why there is no subject.
    pub fn absent(&self) -> Error {
        if self.all.is_empty() {
            Error::new(say::no_workflow(), say::begin_with_start())
        } else {
            Error::new(
                say::no_workflow_here(),
                say::name_a_workflow(self.branches()),
            )
        }
    }

    fn branches(&self) -> Message {
        Message::join(
            self.all
                .iter()
                .filter_map(|workflow| workflow.place.branch()),
            ", ",
        )
    }

    /// The checkout's own.
    pub fn at(&self, checkout: &Checkout) -> Option<&Workflow> {
        self.all
            .iter()
            .rfind(|workflow| workflow.place.is_at(checkout))
    }

    pub fn on_branch(&self, branch: &str) -> Option<&Workflow> {
        self.all
            .iter()
            .rfind(|workflow| workflow.place.branch() == Some(branch))
    }

    /// The one that `--workflow` names.
    pub fn named(&self, branch: &str) -> Result<&Workflow> {
        let hint = if self.all.is_empty() {
            say::begin_with_start()
        } else {
            say::name_a_workflow(self.branches())
        };
        self.on_branch(branch)
            .ok_or_else(|| Error::new(say::no_workflow_on(branch), hint))
    }

    /// Those whose gates hold for what the session does in the checkout: the checkout's own, those that the session
    /// owns and, if the checkout has none, those that have never had an owner.
    pub fn holding<'a>(
        &'a self,
        session: Option<&'a str>,
        checkout: &'a Checkout,
    ) -> impl Iterator<Item = &'a Workflow> {
        let is_free = self.at(checkout).is_none();
        self.all.iter().filter(move |workflow| {
            let holds = workflow.place.is_at(checkout)
                || session.is_some_and(|session| workflow.owner.binds(session))
                || (is_free && workflow.owner == Owner::Awaited);
            holds && workflow.is_in_force()
        })
    }

    /// The one that the actor means, in this checkout. A command means the checkout's. A hook first looks to the
    /// work that its session has in hand, wherever that has wandered.
    pub fn meant_by(&self, actor: &Actor, here: &Checkout) -> Option<&Workflow> {
        let is_own = |workflow: &&Workflow| {
            actor
                .session
                .as_deref()
                .is_some_and(|id| workflow.owner.binds(id))
        };
        let of_checkout = self.at(here);
        let in_hand = self
            .all
            .iter()
            .filter(is_own)
            .rfind(|own| own.is_in_force() && !own.has_reached_gate_3());
        let first = match actor.channel {
            Channel::Hook | Channel::Prompt => {
                of_checkout.filter(is_own).or(in_hand).or(of_checkout)
            }
            Channel::Terminal | Channel::SlashCommand | Channel::Click | Channel::Agent => {
                of_checkout.or(in_hand)
            }
        };
        let is_typed = matches!(actor.channel, Channel::Terminal | Channel::SlashCommand);
        first
            .or_else(|| self.all.iter().rfind(is_own))
            .or_else(|| match self.all.as_slice() {
                [only] if is_typed => Some(only),
                _ if actor.session.is_none() => None,
                all => all
                    .iter()
                    .find(|workflow| workflow.owner == Owner::Awaited && workflow.is_in_force()),
            })
    }
}
