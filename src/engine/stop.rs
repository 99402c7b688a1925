//! The Stop table: whether the agent may stop.

use super::notes::{Demand, Turn};
use super::{Facts, Input, State, View, autonomy, catch_up, everyday, needs};
use crate::engine::Session;
use crate::model::ours::Hook;
use crate::model::{
    Barrier, Decided, Event, Gate, Known, Message, Need, Outbox, Rule, redact, text,
};
use crate::say;
use crate::workflow::task_loop::{self, Background, Step, TurnEnd};
use crate::workflow::waivers::{self, Waiver};
use crate::workflow::{
    Dialogue, Owner, Standing, Workflow, WorkflowContext, binding, guidance, question, readiness,
    signal, trial, verification,
};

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
    pub bypasses_permissions: bool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
#[must_use]
pub enum StopVerdict {
    LetStop,
    /// Keep working, on this.
    Block(Message),
    /// Have the agent ask for the approval that is due.
    /// The question draws on the log, so it is built after this Stop is committed.
    BlockToAskApproval,
}

/// What the agent and the person have said to each other in this turn.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Conversation {
    /// The turn began with their question.
    pub answering: bool,
    /// The agent has asked them something.
    pub asked: bool,
    /// They have said something since the last Stop.
    pub person_spoke: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Row {
    InterviewOwed,
    Workflow(WorkflowRow),
    /// The runner reads the signal, and takes it from there.
    RunnersClient,
    NothingOwed,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum WorkflowRow {
    Unowned,
    Stale,
    Waived(Gate, Waiver),
    AtBarrier(Barrier),
    HasTask,
    TasksOwed,
}

impl Row {
    /// Whether it only clears the way for the row that meets the agent's signal.
    fn only_prepares(self) -> bool {
        matches!(
            self,
            Self::Workflow(WorkflowRow::Unowned | WorkflowRow::Waived(..))
        )
    }
}

/// The table. The first row that matches wins.
pub(super) fn row(view: View, conversation: Conversation) -> Row {
    let session = view.session();
    let interview_due = view.binding_interview().is_some();
    let may_demand_interview = view.facts.actor.attended
        && !conversation.asked
        && !conversation.answering
        && !session.interviews.is_paused();
    // With source closed to the agent, every attempt at a task would fail.
    let is_asking = view.interview_due().is_some() && conversation.asked;
    let cannot_work = interview_due || is_asking || session.confirmations.blocked_on.is_some();

    if interview_due && may_demand_interview {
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
    if workflow.owner.client(session_id).is_some() {
        return Row::RunnersClient;
    }
    if !workflow.owner.is(session_id) || workflow.hold.is_some() {
        return Row::NothingOwed;
    }

    if workflow.is_stale(view.facts.now) {
        return Row::Workflow(WorkflowRow::Stale);
    }
    if let Some((gate, waiver)) = waivers::in_the_way(workflow, view.context_of(workflow)) {
        return Row::Workflow(WorkflowRow::Waived(gate, waiver));
    }
    if let Some(barrier) = workflow.due() {
        return Row::Workflow(WorkflowRow::AtBarrier(barrier));
    }
    if workflow.progress.has_task() {
        return if cannot_work {
            Row::NothingOwed
        } else {
            Row::Workflow(WorkflowRow::HasTask)
        };
    }
    if workflow.owes_tasks() {
        return Row::Workflow(WorkflowRow::TasksOwed);
    }
    Row::NothingOwed
}

impl Input for Stop {
    type Verdict = StopVerdict;

    fn needs(&self, view: View) -> Vec<Need> {
        needs::changes(view)
    }

    fn apply(&self, state: &mut State, facts: &Facts, out: &mut Outbox) -> Decided<StopVerdict> {
        if state.sessions.current.is_reviewer {
            return Ok(StopVerdict::LetStop);
        }
        state
            .sessions
            .current
            .notes
            .tell_pending_notices(&facts.withheld, out);
        if self.bypasses_permissions && !state.has_hook(Hook::UserPrompt) {
            autonomy::offer(state, facts, out);
        }
        let conversation = self.end_turn(state, facts);

        match self.follow_table(state, facts, conversation, out)? {
            StopVerdict::BlockToAskApproval if facts.prefs.observes() => {
                out.log(Event::WouldBlock {
                    rule: Rule::Stop,
                    what: View { state, facts }.next_for_person()?,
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
    fn end_turn(&self, state: &mut State, facts: &Facts) -> Conversation {
        let session = &mut state.sessions.current;
        if session.interviews.binding(&facts.prefs).is_some() {
            session.notes.last_question = Some(redact::for_storage(
                text::tail(self.message.trim(), 500),
                500,
            ));
        }
        session.notes.awaits_reply = signal::ends_on_question(&self.message);
        let turn = &mut session.notes.turn;
        if !self.again {
            turn.blocked.clear();
        }
        Conversation {
            answering: std::mem::take(&mut turn.began_with_question),
            person_spoke: std::mem::take(&mut turn.was_prompted),
            asked: std::mem::take(&mut turn.asked) || session.notes.awaits_reply,
        }
    }

    /// If the agent gave a signal that the row does not act on, logs that and says why.
    fn note_unheeded_signal(&self, view: View, row: Row, out: &mut Outbox) -> Known<()> {
        let Some(workflow) = view.state.in_force() else {
            return Ok(());
        };
        let is_heeded = matches!(
            row,
            Row::RunnersClient | Row::Workflow(WorkflowRow::HasTask)
        );
        let signal = signal::read(&self.message, view.facts.prefs.replan.enabled);
        if is_heeded || signal.is_none() || !workflow.has_open_tasks() {
            return Ok(());
        }
        let cause = match (row, &workflow.hold) {
            (Row::Workflow(WorkflowRow::Stale), _) => say::loop_paused(say::untouched_for_a_day()),
            (Row::Workflow(WorkflowRow::AtBarrier(barrier)), _) => {
                say::barrier_comes_first(barrier)
            }
            (Row::Workflow(WorkflowRow::TasksOwed), _) => say::list_comes_first(),
            (_, Some(hold)) => hold.describe(),
            _ if !workflow.owner.is(&view.state.sessions.id) => say::not_the_owner(&workflow.title),
            _ => view.next_for_person()?,
        };
        out.tell_person(say::signal_ignored(&cause));
        out.log(Event::SignalIgnored { cause });
        Ok(())
    }

    /// An arm that does not return must change the workflow, or this loop never ends.
    fn follow_table(
        &self,
        state: &mut State,
        facts: &Facts,
        conversation: Conversation,
        out: &mut Outbox,
    ) -> Decided<StopVerdict> {
        // All rows share one context, so Gate 3 can use the last task's run of the checks.
        let context = state
            .workflows
            .subject
            .map(|id| facts.context_of(state, id));
        let mut is_signal_pending = true;
        loop {
            let view = View { state, facts };
            let row = row(view, conversation);
            if is_signal_pending && !row.only_prepares() {
                is_signal_pending = false;
                self.note_unheeded_signal(view, row, out)?;
            }
            let (row, context) = match (row, context) {
                (Row::Workflow(row), Some(context)) => (row, context),
                (Row::RunnersClient, _) => {
                    let owner = &mut state.workflows.require_mut()?.owner;
                    if let Some(client) = owner.client_mut(&state.sessions.id) {
                        client.background = self.background;
                    }
                    return Ok(StopVerdict::LetStop);
                }
                (Row::InterviewOwed, _) => {
                    let instructions = view.interview_instructions().unwrap_or_default();
                    let turn = &mut state.sessions.current.notes.turn;
                    return Ok(block_once(turn, Demand::Interview, instructions));
                }
                (Row::NothingOwed, _) if state.in_force().is_none() && self.has_finished() => {
                    if let Some(demand) = demand_assumptions(&mut state.sessions.current) {
                        return Ok(StopVerdict::Block(demand));
                    }
                    return Ok(everyday::at_stop(state, facts, out)?);
                }
                _ => return Ok(StopVerdict::LetStop),
            };
            let turn = &mut state.sessions.current.notes.turn;
            let workflow = state.workflows.require_mut()?;
            workflow.interruption = None;
            match row {
                WorkflowRow::Unowned => {
                    workflow.owner = Owner::session(&state.sessions.id);
                    catch_up::follow_owner(state, facts, out)?;
                }
                WorkflowRow::Stale => workflow.pause_as_stale(out),
                WorkflowRow::Waived(gate, waiver) => {
                    // Nobody will be asked, but the report must still be true.
                    if gate == Gate::Merge
                        && readiness::owed(workflow, context, Barrier::Gate(gate))?.is_none()
                    {
                        trial::ensure(workflow, context, out)?;
                    }
                    waivers::waive(workflow, context, gate, waiver, out)?
                }
                WorkflowRow::AtBarrier(barrier) => {
                    return Ok(at_barrier(
                        workflow,
                        context,
                        barrier,
                        conversation,
                        turn,
                        out,
                    )?);
                }
                WorkflowRow::HasTask => {
                    match task_loop::advance(workflow, context, self.turn_end(conversation), out)? {
                        Step::LetStop => return Ok(StopVerdict::LetStop),
                        Step::Work(prompt) => return Ok(StopVerdict::Block(prompt)),
                        Step::ReachedBarrier if workflow.progress.checkpoint.is_some() => {
                            out.alert(guidance::how_to_pass(
                                workflow,
                                context,
                                Barrier::Checkpoint,
                            )?);
                        }
                        Step::ReachedBarrier => {}
                    }
                }
                WorkflowRow::TasksOwed => {
                    let instructions = guidance::list_tasks(workflow, context)?;
                    return Ok(block_once(turn, Demand::Tasks, instructions));
                }
            }
        }
    }

    fn has_finished(&self) -> bool {
        !self.is_planning && self.background != Background::Agent
    }

    fn turn_end(&self, conversation: Conversation) -> TurnEnd<'_> {
        TurnEnd {
            message: &self.message,
            background: self.background,
            is_planning: self.is_planning,
            was_answering: conversation.answering,
            was_prompted: conversation.person_spoke,
        }
    }
}

/// Work on a vague request whose interview was skipped rests on guesses, which the person is to see.
fn demand_assumptions(session: &mut Session) -> Option<Message> {
    let has_none = session.interviews.lifted_mut()?.assumptions.is_empty();
    let notes = &mut session.notes;
    let has_built = notes.turn.has_skipped && notes.edits.is_some() && !notes.awaits_reply;
    (has_none && has_built && notes.turn.first_demand(Demand::Assumptions))
        .then(say::agent::note_assumptions)
}

/// Sends the agent back for each demand at most once a turn.
fn block_once(turn: &mut Turn, demand: Demand, reason: Message) -> StopVerdict {
    if turn.first_demand(demand) {
        StopVerdict::Block(reason)
    } else {
        StopVerdict::LetStop
    }
}

/// The agent is sent back to hear a rejection, then to supply what the gate lacks, then to ask the
/// person. After that it may stop.
fn at_barrier(
    workflow: &mut Workflow,
    context: WorkflowContext,
    barrier: Barrier,
    conversation: Conversation,
    turn: &mut Turn,
    out: &mut Outbox,
) -> Known<StopVerdict> {
    let fingerprint = binding::fingerprint(workflow, context, barrier)?;
    if let Some(reason) = pass_on_rejection(&mut workflow.dialogue, &fingerprint, conversation) {
        return Ok(StopVerdict::Block(say::agent::sent_back(reason)));
    }
    if let Barrier::Gate(gate) = barrier {
        match missing_or_failing(workflow, context, gate, &fingerprint)? {
            Some(_) if conversation.asked => return Ok(StopVerdict::LetStop),
            Some(missing) if turn.first_demand(Demand::Supply(barrier)) => {
                return Ok(StopVerdict::Block(guidance::supply(
                    workflow, context, gate, &missing,
                )?));
            }
            Some(missing) => {
                out.tell_person(say::gate_not_ready(gate, missing));
                return Ok(StopVerdict::LetStop);
            }
            None => {}
        }
        if gate == Gate::Merge {
            trial::ensure(workflow, context, out)?;
            if let Some(objection) = verification::objection_at_gate_3(workflow, context)? {
                return Ok(StopVerdict::Block(objection));
            }
        }
        if workflow.gates.standing(gate) == Standing::Ahead {
            workflow.gates.mark_awaited(gate);
            out.alert(guidance::how_to_pass(workflow, context, barrier)?);
        }
    }
    let is_unasked = workflow.dialogue.asked.as_ref() != Some(&fingerprint);
    if context.actor.attended && is_unasked && turn.first_demand(Demand::Question(barrier)) {
        workflow.dialogue.asked = Some(fingerprint);
        question::note_shown(workflow, context, barrier)?;
        return Ok(StopVerdict::BlockToAskApproval);
    }
    if !context.prefs.observes() {
        out.tell_person(guidance::how_to_pass(workflow, context, barrier)?);
    }
    Ok(StopVerdict::LetStop)
}

/// The person's reason for rejecting the work, if the agent has yet to be sent back with it.
fn pass_on_rejection(
    dialogue: &mut Dialogue,
    fingerprint: &str,
    conversation: Conversation,
) -> Option<String> {
    let rejection = dialogue.rejection.as_mut()?;
    let has_work_changed = rejection
        .heard_at
        .as_ref()
        .is_some_and(|rejected| rejected != fingerprint);
    if has_work_changed {
        dialogue.rejection = None;
        return None;
    }
    if rejection.is_passed_on {
        return None;
    }
    // An agent that has heard the reason, and has asked about it, awaits the answer.
    let awaits_answer = rejection.heard_at.is_some() && conversation.asked;
    rejection.is_passed_on = true;
    rejection.heard_at = Some(fingerprint.to_owned());
    if awaits_answer {
        return None;
    }
    Some(rejection.reason.clone())
}

/// What the agent owes. Gate 3's checks run once for each version of the work, not at every Stop.
fn missing_or_failing(
    workflow: &mut Workflow,
    context: WorkflowContext,
    gate: Gate,
    fingerprint: &str,
) -> Known<Option<Message>> {
    let missing = readiness::owed(workflow, context, Barrier::Gate(gate))?;
    let is_checked = workflow.dialogue.checked.as_deref() == Some(fingerprint);
    if missing.is_some() || gate != Gate::Merge || is_checked {
        return Ok(missing);
    }
    let failure = readiness::failed_checks(workflow, context)?;
    workflow.dialogue.checked = match failure {
        None => Some(fingerprint.to_owned()),
        Some(_) => None,
    };
    Ok(failure)
}
