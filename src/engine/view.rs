//! Where things stand across the workflow and the interview, and what comes next for whom.

use std::time::Duration;

use super::notes::Once;
use super::{Facts, Session, State, Target, autonomy, grants};
use crate::interview::ruling::{self, PromptContext, Ruling};
use crate::interview::{self, Interview, Owed, Stage, consent, first_question};
use crate::model::{
    Barrier, Branch, Consent, Decided, Error, Known, Message, Need, Phase, Question, Result, Time,
    Undecided,
};
use crate::request::Request;
use crate::say::{self, Voice};
use crate::workflow::{self, Hold, Workflow, WorkflowContext, guidance, readiness, waivers};

#[derive(Clone, Copy, Debug)]
pub struct View<'a> {
    pub state: &'a State,
    pub facts: &'a Facts,
}

impl<'a> View<'a> {
    /// The workflow that the input acts on.
    pub fn workflow(self) -> Option<&'a Workflow> {
        self.state.workflows.subject()
    }

    /// The workflows whose gates apply to the actor where it is.
    pub fn governing(self) -> impl Iterator<Item = &'a Workflow> {
        self.state
            .workflows
            .governing(self.facts.actor.session.as_ref(), &self.facts.here)
    }

    pub fn context_of(self, workflow: &Workflow) -> WorkflowContext<'a> {
        self.facts.context_of(self.state, workflow.id)
    }

    pub fn session(self) -> &'a Session {
        &self.state.sessions.current
    }

    /// The session's latest interview.
    pub fn interview(self) -> Option<&'a Interview> {
        self.session().interviews.latest.as_deref()
    }

    pub fn voice(self) -> Voice {
        self.facts.voice(self.state)
    }

    /// For a command that is for people only, and that does its work outside the engine.
    pub fn consent(self, command: &str) -> Result<Consent> {
        self.facts.consent(self.state, command)
    }

    /// Whether the runner started the actor's session, so that no prompt of it is a person's.
    pub fn is_runners_client(self) -> bool {
        let Some(session) = &self.facts.actor.session else {
            return false;
        };
        self.state
            .workflows
            .bound_to(session)
            .any(|workflow| workflow.owner.is_runner())
    }

    /// Why the loop makes no progress, though it is not paused.
    pub fn stall(self) -> Option<Message> {
        self.workflow()?.stall(self.facts.now)
    }

    /// The calls that were denied with a code while the tasks ran, and that nobody has allowed.
    pub fn calls_waiting(self) -> Option<Message> {
        let created_at = self.state.in_force()?.created_at.as_deref();
        let since = created_at.and_then(Time::parse).unwrap_or_default();
        grants::waiting(&self.state.grants, since, self.facts.now)
    }

    /// The interview that closes source now.
    pub fn interview_due(self) -> Option<&'a Owed> {
        self.session().interviews.due(&self.facts.prefs)
    }

    /// The due interview, once the person knows of it.
    pub fn binding_interview(self) -> Option<&'a Owed> {
        self.session().interviews.binding(&self.facts.prefs)
    }

    /// The autonomy that is left to the actor's session or, from a terminal, to any session.
    pub fn autonomy_left(self) -> Option<Duration> {
        autonomy::remaining(self.state, self.facts)
    }

    pub fn describe_autonomy(self) -> Message {
        autonomy::describe(self.state, self.facts)
    }

    /// The barrier that awaits the person and that nothing will waive.
    pub fn barrier(self) -> Known<Option<Barrier>> {
        if let Some(workflow) = self.workflow()
            && let Some(barrier) = waivers::unwaived(workflow, self.context_of(workflow))
            && readiness::owed(workflow, self.context_of(workflow), barrier)?.is_none()
        {
            return Ok(Some(barrier));
        }
        Ok(None)
    }

    /// What the work waits for a person to do, each with what to type.
    pub fn awaiting(self) -> Known<Vec<Message>> {
        let mut waits = Vec::new();
        waits.extend(self.interview_awaiting());
        waits.extend(self.session().confirmations.blocker());
        if let Some(workflow) = self.state.in_force() {
            waits.extend(workflow.hold.as_ref().map(Hold::describe));
            if let Some(barrier) = self.barrier()? {
                waits.push(guidance::how_to_pass(
                    workflow,
                    self.context_of(workflow),
                    barrier,
                )?);
            }
        }
        Ok(waits)
    }

    fn interview_awaiting(self) -> Option<Message> {
        if let Some(interview) = self.interview()
            && interview.is_under_review()
        {
            if interview.stage == Stage::Lane {
                return Some(say::lane_awaits());
            }
            return Some(say::interview_awaits(interview.spec_path()));
        }
        let owed = self.binding_interview()?;
        let audience = self.facts.audience(self.state);
        Some(interview::guidance::notice(owed, audience))
    }

    /// What the person types or does next.
    pub fn next_for_person(self) -> Known<Message> {
        if let Some(wait) = self.awaiting()?.into_iter().next().or_else(|| self.stall()) {
            return Ok(wait);
        }
        match self.workflow() {
            Some(workflow) => guidance::for_person(workflow, self.context_of(workflow)),
            None => Ok(say::begin_a_workflow()),
        }
    }

    pub fn next_for_agent(self) -> Known<Option<Message>> {
        let no_workflow_runs = self
            .workflow()
            .is_none_or(|workflow| workflow.phase() == Phase::Closure);
        if let Some(interview) = self.interview() {
            let comes_next =
                interview.paused.is_none() && (interview.is_open() || no_workflow_runs);
            if comes_next
                && self.can_click()
                && let Some(question) = self.interview_question_if_any()?
            {
                return Ok(Some(say::agent::ask_about_spec(
                    interview.spec_path(),
                    question.header,
                )));
            }
            let awaits_workflow = no_workflow_runs
                && interview.has_spec_to_hand_on()
                && self.interview_due().is_none();
            if interview.is_open() || awaits_workflow {
                return Ok(Some(interview::guidance::next_step(interview).into()));
            }
        }
        if self.interview_due().is_some() {
            return Ok(self.interview_instructions());
        }
        self.workflow()
            .map(|workflow| guidance::for_agent(workflow, self.context_of(workflow)))
            .transpose()
    }

    /// Tells the agent to ask the person about the barrier that is due.
    pub fn approval_instructions(self) -> Known<Option<Message>> {
        if let Some(workflow) = self.workflow()
            && let Some(barrier) = workflow.due()
        {
            return guidance::ask(workflow, self.context_of(workflow), barrier).map(Some);
        }
        Ok(None)
    }

    /// For the agent, if an interview is due.
    pub(super) fn interview_instructions(self) -> Option<Message> {
        let audience = self.facts.audience(self.state);
        Some(interview::guidance::instructions(
            &self.session().interviews,
            self.interview_due()?,
            audience,
        ))
    }

    /// Why source is closed, if an interview is due.
    pub(super) fn interview_denial(self) -> Option<Message> {
        let audience = self.facts.audience(self.state);
        Some(interview::guidance::denial(
            &self.session().interviews,
            self.interview_due()?,
            audience,
        ))
    }

    fn can_click(self) -> bool {
        self.facts.can_click(self.state)
    }

    /// Asks whether the person wants the due interview, while it has not begun.
    pub(super) fn first_question(self) -> Option<Question> {
        if !self.can_click() || self.session().interviews.open().is_some() {
            return None;
        }
        self.interview_due().map(first_question::question)
    }

    pub(super) fn gate_question(self) -> Known<Option<(Barrier, Question)>> {
        match self.workflow() {
            Some(workflow) => workflow::question::current(workflow, self.context_of(workflow)),
            None => Ok(None),
        }
    }

    /// Fails if the spec on disk is not the one that was checked.
    fn interview_question(self) -> Decided<Option<Question>> {
        let Some(interview) = self
            .interview()
            .filter(|interview| interview.awaits_person())
        else {
            return Ok(None);
        };
        let on_disk = self.facts.fetched.interview_spec.get(Need::InterviewSpec)?;
        Ok(Some(consent::question(
            interview,
            self.interview_due(),
            on_disk.as_deref(),
            &self.facts.prefs.gates.criteria_headings,
        )?))
    }

    /// [`Self::interview_question`], with a refusal as no question.
    pub(super) fn interview_question_if_any(self) -> Known<Option<Question>> {
        match self.interview_question() {
            Ok(question) => Ok(question),
            Err(Undecided::Refused(_)) => Ok(None),
            Err(Undecided::Needs(need)) => Err(need),
        }
    }

    /// An interview that closes source comes first, then a gate, then a finished interview's lane.
    pub fn question(self) -> Decided<Question> {
        let of_interview = self.interview_question()?;
        let question = if self.interview().is_some_and(Interview::is_under_review) {
            of_interview
        } else {
            let of_gate = self.gate_question()?.map(|(_, question)| question);
            of_gate.or(of_interview).or_else(|| self.first_question())
        };
        if let Some(question) = question {
            return Ok(question);
        }
        let next_step = match self.next_for_agent()? {
            Some(step) => step,
            None => self.next_for_person()?,
        };
        Err(Error::new(say::nothing_awaits(), next_step).into())
    }

    /// What the interview gate makes of a prompt.
    pub fn ruling(self, request: &Request) -> Ruling {
        let session = self.session();
        let id = &self.state.sessions.id;
        let validated = self.state.validated.iter().rev();
        let workflow = self.state.in_force();
        let context = PromptContext {
            interviews: &session.interviews,
            validated: validated
                .filter(|done| done.is_valid_for(id, self.facts.now))
                .collect(),
            session: id,
            is_reply: session.notes.awaits_reply,
            has_approved_spec: workflow.is_some_and(Workflow::has_approved_spec),
            has_workflow: workflow.is_some_and(|workflow| workflow.phase() != Phase::Closure),
            is_first_request: !session.notes.has_had(Once::Request),
            is_first_change_request: !session.notes.has_had(Once::ChangeRequest),
        };
        ruling::rule(request, &context, &self.facts.prefs)
    }

    /// The workflow that a report on `target` is about. It may have ended.
    pub fn to_report_on(self, target: &Target) -> Decided<&'a Workflow> {
        let workflows = &self.state.workflows;
        if let Target::OnBranch(branch) = target {
            return match workflows.on_branch(branch) {
                Some(running) => Ok(running),
                None => self
                    .last_ended(Some(branch))?
                    .ok_or_else(|| workflows.absent_from(branch).into()),
            };
        }
        if let Some(running) = workflows.at(&self.facts.here) {
            return Ok(running);
        }
        let mut found = self
            .last_ended(self.facts.here.branch.as_ref())?
            .or(self.workflow());
        if found.is_none() && workflows.is_empty() {
            found = self.last_ended(None)?;
        }
        found.ok_or_else(|| workflows.absent().into())
    }

    /// Whether a plain `report` is about a workflow, and not just the branch's change. On a base
    /// that has no change of its own, it is about one that runs elsewhere or has just been merged.
    pub fn reports_on_a_workflow(self, has_own_change: bool) -> Decided<bool> {
        let workflow = match self.to_report_on(&Target::Implied) {
            Err(Undecided::Refused(_)) => return Ok(false),
            found => found?,
        };
        let Some(branch) = &self.facts.here.branch else {
            return Ok(true);
        };
        Ok(workflow.place.branch() == Some(branch)
            || self.workflow().is_some()
            || (!has_own_change && self.facts.protection()?.always_covers(branch)))
    }

    fn last_ended(self, branch: Option<&Branch>) -> Known<Option<&'a Workflow>> {
        let branch = branch.cloned();
        match self.facts.fetched.last_ended.get(&branch) {
            Some(workflow) => Ok(workflow.as_ref()),
            None => Err(Need::LastEnded(branch)),
        }
    }
}
