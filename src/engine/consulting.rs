//! How closely the person is consulted: the interaction modes, the standard triggers, and
//! escalation.

use super::notes::Once;
use super::{Facts, FileChange, Notes, State, autonomy, interviews};
use crate::config::Preferences;
use crate::interaction::{self, Level, SIMPLE_FILES, triggers};
use crate::model::{Event, InteractionMode, Message, Outbox, Trigger, paths, redact};
use crate::request::{Complexity, Request};
use crate::say;
use crate::workflow::{Hold, HoldKind};

pub fn mode(notes: &Notes, prefs: &Preferences) -> InteractionMode {
    notes.mode.unwrap_or(prefs.interaction.default_mode)
}

/// A mode that a prompt names lasts for the session, until another is named or AUTORUN meets
/// COMPLEX work.
pub fn on_prompt(state: &mut State, facts: &Facts, request: &Request, out: &mut Outbox) {
    let session = &mut state.sessions.current;
    let interview_due = session.interviews.due(&facts.prefs).is_some();
    if request.mode.is_some() {
        session.notes.mode = request.mode;
    }
    let complexity = match request.complexity.first() {
        Some(&indicator) => Some(indicator),
        None if interview_due => Some(Complexity::Ambiguity),
        None => None,
    };
    if mode(&session.notes, &facts.prefs) == InteractionMode::Autorun
        && !request.is_question
        && let Some(indicator) = complexity
    {
        fall_back_to_guided(&mut session.notes, interaction::describe(indicator), out);
    } else {
        match request.mode {
            Some(InteractionMode::Autorun) => out.tell_agent(say::agent::autorun()),
            Some(InteractionMode::Interactive) => out.tell_agent(say::agent::interactive()),
            Some(InteractionMode::Kickoff) => out.tell_agent(say::agent::kickoff()),
            Some(InteractionMode::Guided) | None => {}
        }
    }
    if request.weighs_options && interview_due && session.interviews.open().is_none() {
        raise(
            state,
            facts,
            Trigger::OnMultipleApproaches,
            "the request weighs several options",
            out,
        );
    }
}

fn fall_back_to_guided(notes: &mut Notes, cause: Message, out: &mut Outbox) {
    notes.mode = Some(InteractionMode::Guided);
    out.tell_person(say::falls_back(&cause));
    out.tell_agent(say::agent::now_guided());
    out.log(Event::ModeFellBack { cause });
}

/// Ends AUTORUN once a turn has changed infrastructure, or more files than simple work does.
pub fn count_files(
    notes: &mut Notes,
    prefs: &Preferences,
    edits: &[&FileChange],
    out: &mut Outbox,
) {
    if mode(notes, prefs) != InteractionMode::Autorun {
        return;
    }
    let named = edits
        .iter()
        .map(|edit| edit.path.clone())
        .filter(|path| !path.is_empty());
    notes.turn.touched.extend(named.take(SIMPLE_FILES + 1));
    if edits
        .iter()
        .any(|edit| paths::is_infrastructure(&edit.path))
    {
        fall_back_to_guided(
            notes,
            interaction::describe(Complexity::Infrastructure),
            out,
        );
    } else if notes.turn.touched.len() > SIMPLE_FILES {
        fall_back_to_guided(notes, interaction::describe(Complexity::Files), out);
    }
}

/// Makes the trigger's confirmation pending, once a session, and has the agent ask it if anyone
/// would answer.
pub fn raise(state: &mut State, facts: &Facts, trigger: Trigger, reason: &str, out: &mut Outbox) {
    let voice = facts.voice(state);
    let session = &mut state.sessions.current;
    let is_autorun = mode(&session.notes, &facts.prefs) == InteractionMode::Autorun;
    let is_a_choice = trigger == Trigger::OnMultipleApproaches;
    if facts.prefs.observes()
        || (is_autorun && is_a_choice)
        || !session.notes.first_time(Once::Trigger(trigger))
    {
        return;
    }
    if is_autorun {
        fall_back_to_guided(&mut session.notes, trigger.into(), out);
    }
    session.confirmations.await_answer(
        trigger,
        &voice.ask(&triggers::question(trigger, Vec::new())),
    );
    let reason = redact::for_storage(reason, 160);
    if facts.actor.attended && !autonomy::is_on(state, facts) {
        let options = if is_a_choice {
            " --option \"NAME: TRADE-OFF\" --option ..."
        } else {
            ""
        };
        out.tell_agent(say::agent::ask_trigger(trigger, &reason, options));
    }
    out.log(Event::TriggerRaised {
        trigger,
        evidence: reason,
    });
}

/// `unknown` must be redacted already.
pub fn escalate(state: &mut State, level: Level, unknown: &str, out: &mut Outbox) {
    let session = &mut state.sessions.current;
    let level = session.confirmations.escalate(level, unknown);
    out.log(Event::Escalated {
        level: level as u8,
        unknown: unknown.to_owned(),
    });
    match level {
        Level::GoOnSafely => {
            interviews::assume(&mut session.interviews, unknown, out);
            out.tell_agent(say::agent::take_safest());
        }
        Level::Ask => out.tell_agent(say::agent::put_options()),
        Level::Pause => {
            out.announce(say::paused_until_answer(unknown));
            out.tell_agent(say::agent::ask_and_wait());
        }
        Level::Abort => {
            if let Some(workflow) = state.workflows.subject_mut()
                && workflow.is_looping()
            {
                let hold = Hold::new(HoldKind::Halted, say::aborted(Hold::quote(unknown)));
                workflow.put_on_hold(hold, out);
            } else {
                out.announce(say::escalation_4(say::aborted(unknown)));
            }
            out.tell_agent(say::agent::abort());
        }
    }
}
