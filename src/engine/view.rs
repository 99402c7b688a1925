//! Where things stand across the workflow and the interview, and what comes next for whom.

use std::time::Duration;

use super::notes::Once;
use super::{Facts, Session, State, autonomy, grants};
use crate::interview::ruling::{self, History, Ruling};
use crate::interview::{self, Inquiry, Owed, Stage, consent, first_question};
use crate::model::{Barrier, Error, Message, Phase, Question, Result, Time};
use crate::request::Request;
use crate::say;
use crate::workflow::{self, Hold, Situation, Workflow, guidance, readiness, waivers};

#[derive(Clone, Copy, Debug)]
pub struct View<'a> {
    pub state: &'a State,
    pub facts: &'a Facts,
}

impl<'a> View<'a> {
    pub fn workflow(self) -> Option<&'a Workflow> {
        self.state.workflows.subject()
    }

    /// The workflows that hold the actor where it is.
    pub fn holders(self) -> impl Iterator<Item = &'a Workflow> {
        self.state
            .workflows
            .holding(self.facts.actor.session.as_deref(), &self.facts.here)
    }

    pub fn situation(self) -> Situation<'a> {
        self.facts.situation(self.state)
    }

    pub fn session(self) -> &'a Session {
        &self.state.sessions.current
    }

    pub fn inquiry(self) -> Option<&'a Inquiry> {
        self.session().interview.inquiry.as_deref()
    }

    /// Whether the runner started the actor's session, so that no prompt of it is a person's.
    pub fn is_runners_client(self) -> bool {
        let is_lent = |workflow: &Workflow| {
            workflow.owner.lease().is_some() && workflow.owner.is(&self.state.sessions.id)
        };
        self.facts.actor.session.is_some() && self.state.workflows.all.iter().any(is_lent)
    }

    /// Why the loop is not getting on, though nothing holds it.
    pub fn stall(self) -> Option<Message> {
        self.workflow()?.stall(self.facts.now)
    }

    /// The calls that were denied with a code while the tasks ran, and that nobody has allowed.
    pub fn calls_waiting(self) -> Option<Message> {
        let since = self
            .state
            .in_force()?
            .created_at
            .as_deref()
            .and_then(Time::parse)
            .unwrap_or_default();
        grants::waiting(&self.state.grants, since, self.facts.now)
    }

    /// The interview that closes source now.
    pub fn interview_due(self) -> Option<&'a Owed> {
        self.session().interview.due(&self.facts.prefs)
    }

    /// The same, once the person knows of it.
    pub fn interview_pressing(self) -> Option<&'a Owed> {
        self.session().interview.pressing(&self.facts.prefs)
    }

    /// The time that is left: of the actor's session or, from a terminal, of any.
    pub fn autonomy_left(self) -> Option<Duration> {
        autonomy::remaining(self.state, self.facts)
    }

    pub fn describe_autonomy(self) -> Message {
        autonomy::describe(self.state, self.facts)
    }

    /// The barrier that awaits the person and that nothing will waive.
    pub fn barrier(self) -> Option<Barrier> {
        let workflow = self.workflow()?;
        let barrier = waivers::unwaived(workflow, self.situation())?;
        readiness::owed(workflow, self.situation(), barrier)
            .is_none()
            .then_some(barrier)
    }

    /// What the work waits for a person to do, each with what to type.
    pub fn awaiting(self) -> Vec<Message> {
        let mut waits = Vec::new();
        match (
            self.inquiry().filter(|inquiry| inquiry.is_under_review()),
            self.interview_pressing(),
        ) {
            (Some(inquiry), _) if inquiry.stage == Stage::Lane => waits.push(say::lane_awaits()),
            (Some(inquiry), _) => waits.push(say::interview_awaits(inquiry.spec_path())),
            (None, Some(owed)) => waits.push(interview::guidance::notice(
                owed,
                self.facts.audience(self.state),
            )),
            (None, None) => {}
        }
        waits.extend(self.session().confirmations.blocker());
        if let Some(workflow) = self.state.in_force() {
            waits.extend(workflow.hold.as_ref().map(Hold::describe));
            waits.extend(
                self.barrier()
                    .map(|barrier| guidance::how_to_pass(workflow, self.situation(), barrier)),
            );
        }
        waits
    }

    /// What the person types or does next.
    pub fn next_for_person(self) -> Message {
        match (
            self.awaiting().into_iter().next().or_else(|| self.stall()),
            self.workflow(),
        ) {
            (Some(wait), _) => wait,
            (None, Some(workflow)) => guidance::for_person(workflow, self.situation()),
            (None, None) => say::begin_a_workflow(),
        }
    }

    pub fn next_for_agent(self) -> Option<Message> {
        let is_free = self
            .workflow()
            .is_none_or(|workflow| workflow.phase() == Phase::Closure);
        let is_its_turn =
            |inquiry: &Inquiry| inquiry.paused.is_none() && (inquiry.is_open() || is_free);
        if let (Ok(Some(question)), true) = (
            self.interview_question(),
            self.can_click() && self.inquiry().is_some_and(is_its_turn),
        ) {
            return Some(say::agent::ask_about_spec(
                self.inquiry()?.spec_path(),
                question,
            ));
        }
        match self.inquiry() {
            Some(inquiry) if inquiry.is_open() => {
                Some(interview::guidance::next_step(inquiry).into())
            }
            _ if self.interview_due().is_some() => self.interview_instructions(),
            Some(inquiry) if is_free && inquiry.has_spec_to_hand_on() => {
                Some(interview::guidance::next_step(inquiry).into())
            }
            _ => Some(guidance::for_agent(self.workflow()?, self.situation())),
        }
    }

    /// Has the agent put what is due to the person.
    pub fn order_to_ask(self) -> Option<Message> {
        let workflow = self.workflow()?;
        Some(guidance::ask(workflow, self.situation(), workflow.due()?))
    }

    /// For the agent, if an interview is due.
    pub(super) fn interview_instructions(self) -> Option<Message> {
        let audience = self.facts.audience(self.state);
        Some(interview::guidance::instructions(
            &self.session().interview,
            self.interview_due()?,
            audience,
        ))
    }

    /// Why source is closed, if an interview is due.
    pub(super) fn interview_denial(self) -> Option<Message> {
        let audience = self.facts.audience(self.state);
        Some(interview::guidance::denial(
            &self.session().interview,
            self.interview_due()?,
            audience,
        ))
    }

    fn can_click(self) -> bool {
        self.facts.can_click(self.state)
    }

    /// Whether to be interviewed at all, while one is due that has not begun.
    pub(super) fn first_question(self) -> Option<Question> {
        let is_open = self.session().interview.open_inquiry().is_some();
        self.interview_due()
            .filter(|_| self.can_click() && !is_open)
            .map(first_question::question)
    }

    pub(super) fn gate_question(self) -> Option<(Barrier, Question)> {
        workflow::question::current(self.workflow()?, self.situation())
    }

    pub(super) fn interview_question(self) -> Result<Option<Question>> {
        let Some(inquiry) = self.inquiry().filter(|inquiry| inquiry.awaits_person()) else {
            return Ok(None);
        };
        consent::question(
            inquiry,
            self.interview_due(),
            self.facts.interview_spec.as_deref(),
        )
        .map(Some)
    }

    /// An interview that closes source comes first, then a gate, then the lane of a finished interview.
    pub fn question(self) -> Result<Question> {
        let of_interview = self.interview_question()?;
        let question = if self.inquiry().is_some_and(Inquiry::is_under_review) {
            of_interview
        } else {
            self.gate_question()
                .map(|(_, question)| question)
                .or(of_interview)
                .or_else(|| self.first_question())
        };
        let next_step = || {
            self.next_for_agent()
                .unwrap_or_else(|| self.next_for_person())
        };
        question.ok_or_else(|| Error::new(say::nothing_awaits(), next_step()))
    }

    /// What the interview gate makes of a prompt.
    pub fn ruling(self, request: &Request) -> Ruling {
        let session = self.session();
        let validated = self.state.validated.iter().rev();
        let history = History {
            interview: &session.interview,
            validated: validated
                .filter(|done| done.holds_for(&self.state.sessions.id, self.facts.now))
                .collect(),
            session: &self.state.sessions.id,
            is_reply: session.notes.awaits_reply,
            has_approved_spec: self
                .state
                .in_force()
                .is_some_and(Workflow::has_approved_spec),
            has_workflow: self
                .state
                .in_force()
                .is_some_and(|workflow| workflow.phase() != Phase::Closure),
            is_first_request: !session.notes.has_had(Once::Request),
            is_first_change_request: !session.notes.has_had(Once::ChangeRequest),
        };
        ruling::rule(request, &history, &self.facts.prefs)
    }
}
