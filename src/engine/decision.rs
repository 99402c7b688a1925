//! From a state, the facts and an input, to a decision.

use std::time::Duration;

use super::{Facts, State, View, catch_up};
use crate::model::{
    Channel, Decided, Error, ErrorKind, Job, Known, Messages, Need, Outbox, Undecided,
};
use crate::workflow::Workflow;

/// Something that has happened, and the rules for what follows from it.
pub trait Input {
    type Verdict;

    /// The facts that the state must catch up with before the rules apply. See [`super::needs`].
    /// The rules ask for any others by reading them.
    fn needs(&self, view: View) -> Vec<Need>;

    fn apply(&self, state: &mut State, facts: &Facts, out: &mut Outbox) -> Decided<Self::Verdict>;

    /// How long it may wait for the lock, if that is less than usual.
    fn patience(&self) -> Option<Duration> {
        None
    }
}

#[derive(Debug)]
#[must_use]
pub struct Decision<Verdict> {
    pub outcome: Outcome<Verdict>,
    /// These two hold what catching up did, whatever the outcome.
    pub state: State,
    pub outbox: Outbox,
    pub on_save_failure: OnSaveFailure,
}

/// What happens if a decision cannot be written.
#[derive(Debug)]
pub enum OnSaveFailure {
    Fail,
    /// The input changed nothing itself, so its outcome stands, with only these messages.
    ReplyWith(Messages),
}

#[derive(Debug, PartialEq)]
pub enum Outcome<Verdict> {
    Verdict(Verdict),
    Refused(Error),
    /// The input is to be decided again once this is done.
    Awaits(Job),
}

impl<Verdict> Decision<Verdict> {
    /// Whether nothing need be written.
    pub fn is_idle(&self, stored: &State) -> bool {
        !self.outbox.has_writes() && self.state.is_stored_as(stored)
    }

    /// Whether it changes nothing but which files the session wrote. Losing that costs a backup.
    fn may_go_unsaved(&self, stored: &State) -> bool {
        let written = &self.state.sessions.current.notes.written;
        if *written == stored.sessions.current.notes.written {
            return self.is_idle(stored);
        }
        let mut with_written = stored.clone();
        with_written
            .sessions
            .current
            .notes
            .written
            .clone_from(written);
        self.is_idle(&with_written)
    }

    /// One that leaves the state as it is.
    fn without_effect(outcome: Outcome<Verdict>, state: State) -> Self {
        Self {
            outcome,
            state,
            outbox: Outbox::default(),
            on_save_failure: OnSaveFailure::ReplyWith(Messages::default()),
        }
    }
}

/// Brings the state up to date with the clock, the documents and git, and then applies the input.
/// The error lists the facts to fetch before calling this again.
pub fn decide<I: Input>(
    stored: &State,
    facts: &Facts,
    input: &I,
) -> Result<Decision<I::Verdict>, Vec<Need>> {
    let mut state = stored.clone();
    let deliveries = &mut state.sessions.current.notes.deliveries;
    if let Some(delivery) = &facts.delivery
        && deliveries.is_repeat(delivery, facts.now)
    {
        // Catching up is left to a hook whose reply is seen.
        let repeat = Outcome::Refused(ErrorKind::HandledByAnotherRegistration.into());
        return Ok(Decision::without_effect(repeat, state));
    }
    state.workflows.subject = match facts.choose_subject(&state.workflows) {
        Ok(subject) => subject,
        Err(Undecided::Needs(need)) => return Err(vec![need]),
        Err(Undecided::Refused(error)) => {
            return Ok(Decision::without_effect(Outcome::Refused(error), state));
        }
    };
    let mut needs = input.needs(View {
        state: &state,
        facts,
    });
    needs.retain(|need| !facts.has(need));
    if !needs.is_empty() {
        return Err(needs);
    }

    let mut decision = catch_up_and_apply(state, facts, input).map_err(|need| vec![need])?;
    // Claiming the event first keeps a second registration from running the checks as well.
    let runs_checks = matches!(
        decision.outcome,
        Outcome::Awaits(Job::RunChecks | Job::CheckEdits)
    );
    if let Some(delivery) = &facts.delivery
        && (runs_checks || !decision.is_idle(stored))
    {
        let deliveries = &mut decision.state.sessions.current.notes.deliveries;
        deliveries.claim(delivery, facts.now);
    }
    Ok(decision)
}

fn catch_up_and_apply<I: Input>(
    mut state: State,
    facts: &Facts,
    input: &I,
) -> Known<Decision<I::Verdict>> {
    let mut outbox = Outbox::default();
    catch_up::all(&mut state, facts, &mut outbox)?;
    finish(&mut state, facts, &mut outbox);

    let mut decision = match apply(state.clone(), facts, input) {
        Ok(mut applied) => {
            if applied.may_go_unsaved(&state) {
                applied.on_save_failure = OnSaveFailure::ReplyWith(applied.outbox.messages.clone());
            }
            applied
        }
        Err(Undecided::Refused(error)) => Decision::without_effect(Outcome::Refused(error), state),
        Err(Undecided::Needs(Need::Job(job))) => {
            Decision::without_effect(Outcome::Awaits(job), state)
        }
        Err(Undecided::Needs(need)) => return Err(need),
    };
    outbox.append(decision.outbox);
    decision.outbox = outbox;
    Ok(decision)
}

fn apply<I: Input>(mut state: State, facts: &Facts, input: &I) -> Decided<Decision<I::Verdict>> {
    let before = state.workflows.clone();
    let mut outbox = Outbox::default();
    // In the log, a run of the checks comes before what follows from it.
    if let Some(checks) = before
        .subject()
        .and_then(|workflow| facts.checks_on(workflow))
    {
        outbox.log(checks.event(&facts.prefs.verify.commands));
        state.workflows.require_mut()?.verification.note(checks);
    }
    let verdict = input.apply(&mut state, facts, &mut outbox)?;
    if state.workflows.subject() != before.subject()
        && let Some(workflow) = state.workflows.subject_mut()
    {
        workflow.updated_at = facts.now;
    }
    label_events(&mut outbox, state.workflows.subject().or(before.subject()));
    catch_up::end_work_on_base(&mut state, facts, &mut outbox);
    finish(&mut state, facts, &mut outbox);
    Ok(Decision {
        outcome: Outcome::Verdict(verdict),
        state,
        outbox,
        on_save_failure: OnSaveFailure::Fail,
    })
}

/// Events that name no workflow belong to the one that was acted on.
fn label_events(outbox: &mut Outbox, subject: Option<&Workflow>) {
    for logged in &mut outbox.events {
        if logged.workflow.is_none() {
            logged.workflow = subject.map(Workflow::label);
        }
    }
}

/// What follows every step, whichever rules it ran.
fn finish(state: &mut State, facts: &Facts, outbox: &mut Outbox) {
    label_events(outbox, state.workflows.subject());
    // The runner calls the person itself, and only if it cannot go on.
    if (View { state, facts }).is_runners_client() {
        outbox.messages.alerts.clear();
    }
    if facts.here.is_root() {
        state.workflows.choose_at_root(&facts.here);
    }
    if facts.actor.channel == Channel::Agent {
        state
            .sessions
            .current
            .notes
            .keep_unshown(&outbox.announcements);
    }
}
