//! The workflows that run side by side: whose gates apply to whom, and which one an actor means.

mod lazy;

pub use lazy::LazyWorkflow;

use crate::model::{Actor, Branch, Channel, Error, Message, Result, SessionId, WorkflowId};
use crate::say;
use crate::workflow::{Checkout, Place, Workflow};

#[derive(Clone, Debug, Default)]
pub struct Workflows {
    /// The oldest first.
    all: Vec<LazyWorkflow>,
    /// The one that is acted on. It is chosen for each input, and not stored.
    pub subject: Option<WorkflowId>,
    /// The root checkout's, which the state file shows in CCC's fields.
    pub at_root: Option<WorkflowId>,
    /// Those that have just ended. The log keeps them, for their reports.
    pub ended: Vec<Workflow>,
}

impl Workflows {
    pub fn new(mut all: Vec<LazyWorkflow>, at_root: Option<WorkflowId>) -> Self {
        all.sort_by(|one, other| {
            (one.created_at(), one.id()).cmp(&(other.created_at(), other.id()))
        });
        Self {
            all,
            at_root,
            ..Self::default()
        }
    }

    /// All of them, without parsing any.
    pub fn lazy(&self) -> &[LazyWorkflow] {
        &self.all
    }

    pub fn ids(&self) -> impl Iterator<Item = WorkflowId> {
        self.all.iter().map(LazyWorkflow::id)
    }

    pub fn places(&self) -> impl Iterator<Item = &Place> + Clone {
        self.all.iter().map(LazyWorkflow::place)
    }

    /// All of them. It parses each, so a hook's usual path keeps clear of it.
    pub fn iter(&self) -> impl Iterator<Item = &Workflow> {
        self.all.iter().map(LazyWorkflow::get)
    }

    pub fn iter_mut(&mut self) -> impl Iterator<Item = &mut Workflow> {
        self.all.iter_mut().map(LazyWorkflow::get_mut)
    }

    pub fn is_empty(&self) -> bool {
        self.all.is_empty()
    }

    pub(super) fn is_stored_as(&self, other: &Self) -> bool {
        self.all == other.all && self.at_root == other.at_root
    }

    pub fn contains(&self, id: WorkflowId) -> bool {
        self.ids().any(|known| known == id)
    }

    pub fn get(&self, id: WorkflowId) -> Option<&Workflow> {
        self.last(|lazy| lazy.id() == id)
    }

    pub fn get_mut(&mut self, id: WorkflowId) -> Option<&mut Workflow> {
        let found = self.all.iter_mut().find(|lazy| lazy.id() == id);
        found.map(LazyWorkflow::get_mut)
    }

    fn last(&self, fits: impl Fn(&LazyWorkflow) -> bool) -> Option<&Workflow> {
        self.all
            .iter()
            .rfind(|lazy| fits(lazy))
            .map(LazyWorkflow::get)
    }

    pub fn add(&mut self, workflow: Workflow) {
        self.all.push(workflow.into());
    }

    pub(super) fn end(&mut self, id: WorkflowId) {
        self.ended.extend(self.get(id).cloned());
        self.all.retain(|lazy| lazy.id() != id);
    }

    pub fn subject(&self) -> Option<&Workflow> {
        self.get(self.subject?)
    }

    pub fn subject_mut(&mut self) -> Option<&mut Workflow> {
        self.get_mut(self.subject?)
    }

    /// The subject, for a command that needs one.
    pub fn require(&self) -> Result<&Workflow> {
        self.subject().ok_or_else(|| self.absent())
    }

    pub fn require_mut(&mut self) -> Result<&mut Workflow> {
        let absent = self.absent();
        self.subject_mut().ok_or(absent)
    }

    /// The subject, for a command that needs one that is not parked.
    pub fn require_in_force(&self) -> Result<&Workflow> {
        let workflow = self.require()?;
        if !workflow.is_in_force() {
            return Err(Error::new(say::workflow_is_parked(), say::person_resumes()));
        }
        Ok(workflow)
    }

    /// Why there is no subject.
    pub fn absent(&self) -> Error {
        let cause = if self.is_empty() {
            say::no_workflow()
        } else {
            say::no_workflow_here()
        };
        Error::new(cause, self.how_to_name_one())
    }

    /// Why `--workflow` names none.
    pub fn absent_from(&self, branch: &Branch) -> Error {
        Error::new(say::no_workflow_on(branch), self.how_to_name_one())
    }

    fn how_to_name_one(&self) -> Message {
        if self.is_empty() {
            return say::begin_with_start();
        }
        say::name_a_workflow(Message::join(self.places().filter_map(Place::branch), ", "))
    }

    /// The checkout's own.
    pub fn at(&self, checkout: &Checkout) -> Option<&Workflow> {
        self.last(|lazy| lazy.place().is_at(checkout))
    }

    pub fn on_branch(&self, branch: &Branch) -> Option<&Workflow> {
        self.last(|lazy| lazy.place().branch() == Some(branch))
    }

    /// The one that `--workflow` names.
    pub fn named(&self, branch: &Branch) -> Result<&Workflow> {
        self.on_branch(branch)
            .ok_or_else(|| self.absent_from(branch))
    }

    /// Whether the session owns any, or did last.
    pub(super) fn is_bound(&self, session: &SessionId) -> bool {
        self.all.iter().any(|lazy| lazy.binds(session))
    }

    /// Those that the session owns, or did last.
    pub(super) fn bound_to(
        &self,
        session: &SessionId,
    ) -> impl DoubleEndedIterator<Item = &Workflow> {
        self.all
            .iter()
            .filter(|lazy| lazy.binds(session))
            .map(LazyWorkflow::get)
    }

    pub(super) fn bound_to_mut(
        &mut self,
        session: &SessionId,
    ) -> impl Iterator<Item = &mut Workflow> {
        self.all
            .iter_mut()
            .filter(|lazy| lazy.binds(session))
            .map(LazyWorkflow::get_mut)
    }

    /// Those whose gates apply to what the session does in the checkout: the checkout's own, those
    /// that the session owns and, if the checkout has none, those that have never had an owner.
    pub fn governing<'a>(
        &'a self,
        session: Option<&'a SessionId>,
        checkout: &'a Checkout,
    ) -> impl Iterator<Item = &'a Workflow> {
        let has_none = !self.places().any(|place| place.is_at(checkout));
        self.all
            .iter()
            .filter(move |lazy| {
                lazy.place().is_at(checkout)
                    || session.is_some_and(|session| lazy.binds(session))
                    || (has_none && !lazy.has_had_owner())
            })
            .map(LazyWorkflow::get)
            .filter(|workflow| workflow.is_in_force())
    }

    /// The one that the actor means, in this checkout. A command means the checkout's. A hook first
    /// looks to the work that its session has under way, wherever that is.
    pub fn meant_by(&self, actor: &Actor, here: &Checkout) -> Option<&Workflow> {
        let of_checkout = self.at(here);
        let is_typed = matches!(actor.channel, Channel::Terminal | Channel::SlashCommand);
        let only_one = match self.all.as_slice() {
            [only] if is_typed => Some(only.get()),
            _ => None,
        };
        let Some(session) = &actor.session else {
            return of_checkout.or(only_one);
        };

        let is_hook = matches!(actor.channel, Channel::Hook | Channel::Prompt);
        let mut own = self
            .all
            .iter()
            .rev()
            .filter(|lazy| lazy.binds(session))
            .map(LazyWorkflow::get);
        let under_way = own
            .clone()
            .find(|own| own.is_in_force() && !own.has_reached_gate_3());
        let likeliest = match of_checkout {
            Some(workflow) if is_hook && !workflow.owner.binds(session) => {
                under_way.or(of_checkout)
            }
            _ => of_checkout.or(under_way),
        };
        likeliest
            .or_else(|| own.next())
            .or(only_one)
            .or_else(|| self.first_without_owner())
    }

    fn first_without_owner(&self) -> Option<&Workflow> {
        self.all
            .iter()
            .filter(|lazy| !lazy.has_had_owner())
            .map(LazyWorkflow::get)
            .find(|workflow| workflow.is_in_force())
    }

    /// CCC's fields show the workflow of the root's branch, else the last one, if that began there.
    pub(super) fn choose_at_root(&mut self, root: &Checkout) {
        let last = self.at_root.and_then(|id| self.get(id));
        let shown = self
            .at(root)
            .or(last.filter(|last| last.place.home.is_root()));
        self.at_root = shown.map(|workflow| workflow.id);
    }
}
