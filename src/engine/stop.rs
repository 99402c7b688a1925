//! The Stop table: whether the agent may stop.

use super::notes::{Demand, Turn};
use super::{Facts, Input, State, View, autonomy, upkeep};
use crate::model::ours::Hook;
use crate::model::{Barrier, Decided, Event, Gate, Message, Outbox, Phase, Rule, redact, text};
use crate::say;
use crate::workflow::task_loop::{self, Background, Ending, Step};
use crate::workflow::waivers::{self, Waiver};
use crate::workflow::{Owner, Situation, Standing, Workflow, binding, guidance, readiness, signal};

/// The agent has ended its turn.
#[derive(Clone, Debug, Default)]
pub struct Stop {
    pub message: String,
    /// A Stop hook has already blocked in this turn.
    pub again: bool,
    pub background: Background,
    /// The host lets the agent plan, and change nothing.
    pub is_planning: bool,
    /// The host's permission prompts are off.
    pub unprompted: bool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
#[must_use]
pub enum StopVerdict {
    LetStop,
    /// Keep working, on this.
    Block(Message),
    /// Put what is due to the person. The question is made once this Stop is on the record, since it shows the log.
    Ask,
}

/// How the turn stands with the person.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Talk {
    /// The turn began with their question.
    pub answering: bool,
    /// The agent has asked them something.
    pub asked: bool,
    /// They have said something since the last Stop.
    pub prompted: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Row {
    InterviewOwed,
    Workflow(WorkflowRow),
    /// The runner takes it from here.
    Served,
    NothingOwed,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum WorkflowRow {
    Unowned,
    Stale,
    Waived(Gate, Waiver),
    AtBarrier(Barrier),
    TaskInHand,
    TasksOwed,
}

/// The table. The first row that matches wins.
pub(super) fn row(view: View, talk: Talk) -> Row {
    let session = view.session();
    let interview_due = view.interview_pressing().is_some();
    let may_press = view.facts.actor.attended
        && !talk.asked
        && !talk.answering
        && !session.interview.is_paused();
    // With source closed to the agent, every attempt at a task would fail.
    let is_asking = view.interview_due().is_some() && talk.asked;
    let cannot_work = interview_due || is_asking || session.confirmations.blocked_on.is_some();

    if interview_due && may_press {
        return Row::InterviewOwed;
    }
    let Some(workflow) = view.state.in_force() else {
        return Row::NothingOwed;
    };
    // A session on some other branch does not take work that has a branch of its own.
    let is_for_here = workflow.place.is_at(&view.facts.here) || workflow.place.is_provisional();
    let session_id = &view.state.sessions.id;
    if workflow.owner.is_vacant() && (is_for_here || workflow.owner.binds(session_id)) {
        return Row::Workflow(WorkflowRow::Unowned);
    }
    if !workflow.owner.is(session_id) || workflow.hold.is_some() {
        return Row::NothingOwed;
    }
    if workflow
        .owner
        .lease()
        .is_some_and(|lease| workflow.has_served(lease))
    {
        return Row::Served;
    }
    if workflow.is_stale(view.facts.now) {
        return Row::Workflow(WorkflowRow::Stale);
    }
    if let Some((gate, waiver)) = waivers::in_the_way(workflow, view.situation()) {
        return Row::Workflow(WorkflowRow::Waived(gate, waiver));
    }
    if let Some(barrier) = workflow.due() {
        return Row::Workflow(WorkflowRow::AtBarrier(barrier));
    }
    if workflow.progress.has_task() {
        return if cannot_work {
            Row::NothingOwed
        } else {
            Row::Workflow(WorkflowRow::TaskInHand)
        };
    }
    if matches!(
        workflow.phase(),
        Phase::Decompose | Phase::Execution | Phase::Replan
    ) {
        return Row::Workflow(WorkflowRow::TasksOwed);
    }
    Row::NothingOwed
}

impl Input for Stop {
    type Verdict = StopVerdict;

    fn apply(&self, state: &mut State, facts: &Facts, out: &mut Outbox) -> Decided<StopVerdict> {
        state.sessions.current.notes.tell_news(&facts.withheld, out);
        if self.unprompted && !state.has_hook(Hook::UserPrompt) {
            autonomy::offer(state, facts, out);
        }
        let talk = self.end_turn(state, facts);
        self.note_unheeded_signal(state, facts, talk, out);
        match self.follow_table(state, facts, talk, out)? {
            StopVerdict::Ask if facts.prefs.observes() => {
                out.log(Event::WouldBlock {
                    rule: Rule::Stop,
                    what: View { state, facts }.next_for_person(),
                });
                Ok(StopVerdict::LetStop)
            }
            StopVerdict::Block(reason) if facts.prefs.observes() => {
                let what = say::in_english(&reason).lines().next().into();
                out.log(Event::WouldBlock {
                    rule: Rule::Stop,
                    what,
                });
                Ok(StopVerdict::LetStop)
            }
            verdict => Ok(verdict),
        }
    }
}

impl Stop {
    fn end_turn(&self, state: &mut State, facts: &Facts) -> Talk {
        let session = &mut state.sessions.current;
        if session.interview.pressing(&facts.prefs).is_some() {
            session.notes.last_question =
                Some(redact::keep(text::tail(self.message.trim(), 500), 500));
        }
        session.notes.awaits_reply = signal::ends_on_question(&self.message);
        let turn = &mut session.notes.turn;
        if !self.again {
            turn.blocked.clear();
        }
        Talk {
            answering: std::mem::take(&mut turn.began_with_question),
            prompted: std::mem::take(&mut turn.was_prompted),
            asked: std::mem::take(&mut turn.asked) || session.notes.awaits_reply,
        }
    }

    /// Nothing is passed over in silence.
    fn note_unheeded_signal(&self, state: &State, facts: &Facts, talk: Talk, out: &mut Outbox) {
        let view = View { state, facts };
        let Some(workflow) = state
            .in_force()
            .filter(|workflow| workflow.has_open_tasks())
        else {
            return;
        };
        let cause = match (row(view, talk), &workflow.hold) {
            (Row::Workflow(WorkflowRow::Stale), _) => say::loop_paused(say::untouched_for_a_day()),
            (Row::Workflow(WorkflowRow::AtBarrier(barrier)), _) => {
                say::barrier_comes_first(barrier)
            }
            (Row::Workflow(WorkflowRow::TasksOwed), _) => say::list_comes_first(),
            (Row::Workflow(_) | Row::Served, _) => return,
            (_, Some(hold)) => hold.describe(),
            _ if !workflow.owner.is(&state.sessions.id) => say::not_the_owner(&workflow.title),
            _ => view.next_for_person(),
        };
        if signal::read(&self.message, facts.prefs.replan.enabled).is_some() {
            out.tell_person(say::signal_ignored(&cause));
            out.log(Event::SignalIgnored { cause });
        }
    }

    /// A row without a verdict moves the workflow on, so that it does not match again.
    fn follow_table(
        &self,
        state: &mut State,
        facts: &Facts,
        talk: Talk,
        out: &mut Outbox,
    ) -> Decided<StopVerdict> {
        let situation = facts.situation(state);
        loop {
            let view = View { state, facts };
            let (row, instructions) = (row(view, talk), view.interview_instructions());
            let turn = &mut state.sessions.current.notes.turn;
            let (Row::Workflow(row), Some(workflow)) = (row, state.workflows.subject_mut()) else {
                return Ok(match (row, instructions) {
                    (Row::InterviewOwed, Some(instructions)) => {
                        once(turn, Demand::Interview, instructions)
                    }
                    _ => StopVerdict::LetStop,
                });
            };
            workflow.interruption = None;
            match row {
                WorkflowRow::Unowned => {
                    workflow.owner = Owner::Session(state.sessions.id.clone());
                    upkeep::follow_owner(state, facts, out);
                }
                WorkflowRow::Stale => workflow.pause_as_stale(out),
                WorkflowRow::Waived(gate, waiver) => {
                    waivers::waive(workflow, situation, gate, waiver, out)
                }
                WorkflowRow::AtBarrier(barrier) => {
                    return at_barrier(workflow, situation, barrier, talk, turn, out);
                }
                WorkflowRow::TaskInHand => {
                    match task_loop::advance(workflow, situation, self.ending(talk), out)? {
                        Step::Rest => return Ok(StopVerdict::LetStop),
                        Step::Work(prompt) => return Ok(StopVerdict::Block(prompt)),
                        Step::ReachedBarrier if workflow.progress.checkpoint.is_some() => {
                            out.alert(guidance::how_to_pass(
                                workflow,
                                situation,
                                Barrier::Checkpoint,
                            ));
                        }
                        Step::ReachedBarrier => {}
                    }
                }
                WorkflowRow::TasksOwed => {
                    return Ok(once(
                        turn,
                        Demand::Tasks,
                        guidance::list_tasks(workflow, situation),
                    ));
                }
            }
        }
    }

    fn ending(&self, talk: Talk) -> Ending<'_> {
        Ending {
            message: &self.message,
            background: self.background,
            is_planning: self.is_planning,
            was_answering: talk.answering,
            was_prompted: talk.prompted,
        }
    }
}

fn once(turn: &mut Turn, demand: Demand, reason: Message) -> StopVerdict {
    if turn.first_demand(demand) {
        StopVerdict::Block(reason)
    } else {
        StopVerdict::LetStop
    }
}

/// The agent passes on a rejection, then supplies what the gate lacks, then asks. After that it may stop.
fn at_barrier(
    workflow: &mut Workflow,
    situation: Situation,
    barrier: Barrier,
    talk: Talk,
    turn: &mut Turn,
    out: &mut Outbox,
) -> Decided<StopVerdict> {
    if barrier == Barrier::Gate(Gate::Merge) {
        situation.inspection(workflow)?;
    }
    let fingerprint = binding::fingerprint(workflow, situation.evidence, barrier);
    workflow.dialogue.rejection.take_if(|rejection| {
        rejection
            .heard_at
            .as_ref()
            .is_some_and(|at| *at != fingerprint)
    });
    if let Some(rejection) = workflow
        .dialogue
        .rejection
        .as_mut()
        .filter(|rejection| !rejection.is_passed_on)
    {
        let is_settled = rejection.heard_at.is_some() && talk.asked;
        rejection.is_passed_on = true;
        rejection.heard_at = Some(fingerprint.clone());
        if !is_settled {
            return Ok(StopVerdict::Block(say::agent::sent_back(&rejection.reason)));
        }
    }
    if let Barrier::Gate(gate) = barrier {
        match owed(workflow, situation, gate, &fingerprint)? {
            Some(_) if talk.asked => return Ok(StopVerdict::LetStop),
            Some(owed) if turn.first_demand(Demand::Evidence(barrier)) => {
                return Ok(StopVerdict::Block(guidance::supply(
                    workflow, situation, gate, &owed,
                )));
            }
            Some(owed) => {
                out.tell_person(say::gate_not_ready(gate, owed));
                return Ok(StopVerdict::LetStop);
            }
            None if *workflow.gates.standing(gate) == Standing::Ahead => {
                workflow.gates.put_to_person(gate);
                out.alert(guidance::how_to_pass(workflow, situation, barrier));
            }
            None => {}
        }
    }
    let is_unasked = workflow.dialogue.asked.as_ref() != Some(&fingerprint);
    if situation.actor.attended && is_unasked && turn.first_demand(Demand::Question(barrier)) {
        workflow.dialogue.asked = Some(fingerprint);
        return Ok(StopVerdict::Ask);
    }
    if !situation.prefs.observes() {
        out.tell_person(guidance::how_to_pass(workflow, situation, barrier));
    }
    Ok(StopVerdict::LetStop)
}

/// What the agent owes. Gate 3's checks are run once for each version of the work, and not at every Stop.
fn owed(
    workflow: &mut Workflow,
    situation: Situation,
    gate: Gate,
    fingerprint: &str,
) -> Decided<Option<Message>> {
    let owed = readiness::owed(workflow, situation, Barrier::Gate(gate));
    if owed.is_some()
        || gate != Gate::Merge
        || workflow.dialogue.checked.as_deref() == Some(fingerprint)
    {
        return Ok(owed);
    }
    let failure = readiness::failed_checks(workflow, situation)?;
    workflow.dialogue.checked = failure.is_none().then(|| fingerprint.to_owned());
    Ok(failure)
}
