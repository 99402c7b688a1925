//! What follows from a call that has run.

use std::path::Path;

use super::landing::MovedRef;
use super::notes::Once;
use super::{CallId, Facts, Input, Notes, State, View, breach, consulting, needs};
use crate::engine::auto_merge;
use crate::interaction::triggers;
use crate::model::action::{Action, Rewrite};
use crate::model::{
    Decided, Event, FileVersion, InteractionMode, Message, Need, Outbox, Rule, redact, text,
};
use crate::workflow::{Hold, HoldKind, verification};
use crate::{documents, say};

#[derive(Clone, Debug)]
pub struct AfterCall {
    pub id: CallId,
    pub action: Action,
    /// It made a commit that declares a breaking change.
    pub declares_breaking: bool,
    pub ends_auto_merge: bool,
    /// The files that it wrote anew, as they are now.
    pub rewritten: Vec<FileVersion>,
    /// The file that it edited in part, as it is now.
    pub edited: Option<FileVersion>,
    pub failed: bool,
    /// What it failed with, unless a person interrupted it.
    pub error: Option<String>,
    /// Any protected branch that it moved has been dealt with.
    pub are_moves_judged: bool,
}

impl Input for AfterCall {
    /// The protected branches that have moved. If there are any, nothing else is done: they are to
    /// be judged as [`super::landing::RefsMoved`], and then this is to be decided again.
    type Verdict = Vec<MovedRef>;

    fn needs(&self, view: View) -> Vec<Need> {
        match &self.action {
            // It may have merged any workflow, and not only the actor's.
            Action::Run { .. } if self.are_moves_judged => needs::changes(view),
            Action::Run { .. } => match view.facts.fetched.moved_refs.if_loaded() {
                Some(moved) if moved.is_empty() => needs::merges(view),
                _ => vec![Need::MovedRefs],
            },
            Action::ChangeFile { path, .. } if !documents::can_be_read(path) => {
                needs::nothing(view)
            }
            _ => needs::documents(view),
        }
    }

    fn apply(&self, state: &mut State, facts: &Facts, out: &mut Outbox) -> Decided<Vec<MovedRef>> {
        let is_command = matches!(self.action, Action::Run { .. });
        if is_command && !self.are_moves_judged {
            let moved = facts.fetched.moved_refs.get(Need::MovedRefs)?;
            if !moved.is_empty() {
                return Ok(moved.clone());
            }
        }
        let notes = &mut state.sessions.current.notes;
        notes.tell_unshown(out);
        self.note_confirmed(notes, out);
        for file in &self.rewritten {
            notes.written.add(file);
        }
        if let Some(file) = &self.edited {
            notes.written.after_edit(file);
        }
        if !self.failed {
            notes.failure = None;
            if self.ends_auto_merge {
                auto_merge::disarm(state, out);
            }
            if let Some((trigger, evidence)) =
                triggers::of_call(&self.action, self.declares_breaking)
            {
                consulting::raise(state, facts, trigger, &evidence, out);
            }
        } else if let Some(error) = &self.error {
            self.count_failure(state, facts, error, out);
        }
        if let Action::ChangeFile {
            path,
            rewrite: Rewrite::Whole(text),
        } = &self.action
            && !self.failed
            && documents::can_be_document(path)
        {
            super::written::document(state, facts, Path::new(path), text, out)?;
        }

        // The command that listed the tasks leaves the checks to this hook, since the agent's shell
        // may have a short timeout, or a sandbox.
        let is_owner = state.workflows.subject().is_some_and(|workflow| {
            workflow.owner.is(&state.sessions.id) && !workflow.owner.is_runner()
        });
        if is_command && is_owner {
            let (workflow, context) = facts.subject(state)?;
            verification::take_baseline(workflow, context, out)?;
        }
        breach::compare(state, facts, &self.id, out)?;
        Ok(Vec::new())
    }
}

impl AfterCall {
    /// If the person was asked about the call, they said yes.
    fn note_confirmed(&self, notes: &mut Notes, out: &mut Outbox) {
        for rule in notes.asking_about.remove(self.id.key()).unwrap_or_default() {
            match rule {
                Rule::NotTrivial => notes.turn.trivial = None,
                Rule::KickoffMode => notes.mode = Some(InteractionMode::Guided),
                Rule::ProductionData | Rule::SkipsGitHooks => {
                    notes.first_time(Once::Confirmed(&rule));
                }
                _ => {}
            }
            out.log(Event::ActionConfirmed {
                rule,
                call: self.id.summary(),
            });
        }
    }

    /// The circuit breaker: identical failures in a row pause a running loop.
    fn count_failure(&self, state: &mut State, facts: &Facts, error: &str, out: &mut Outbox) {
        let Some(workflow) = state
            .workflows
            .subject_mut()
            .filter(|workflow| workflow.is_looping())
        else {
            return;
        };
        if workflow.owner.is_other_than(&state.sessions.id) {
            return;
        }
        let notes = &mut state.sessions.current.notes;
        let mark = text::short_digest(
            format!("{}\n{}", self.id.digest, without_timings(error)),
            16,
        );
        let count = match notes.failure.take() {
            Some((last, count)) if last == mark => count + 1,
            _ => 1,
        };
        if count < facts.prefs.circuit_breaker.threshold {
            notes.failure = Some((mark, count));
        } else if facts.prefs.observes() {
            out.log(Event::WouldBlock {
                rule: Rule::CircuitBreaker,
                what: self.id.summary().into(),
            });
        } else {
            let error = redact::for_storage(&text::one_line(text::head(error, 1000)), 120);
            let task = workflow
                .owner
                .client(&state.sessions.id)
                .and_then(|client| client.task);
            let hold = Hold::for_task(
                HoldKind::Paused,
                say::keeps_failing(self.id.summary(), count, error),
            );
            workflow.put_on_hold(Hold { task, ..hold }, out);
            workflow.focus(task.unwrap_or_default());
            out.tell_agent(say::agent::stop_repeating());
        }
    }
}

/// A test run that fails in 0.31s and then in 0.29s has failed in the same way.
fn without_timings(error: &str) -> String {
    error
        .split_whitespace()
        .filter(|word| !is_timing(word))
        .collect()
}

fn is_timing(word: &str) -> bool {
    let number = word
        .trim_matches(['(', ')', ',', '.'])
        .trim_end_matches(['m', 's']);
    word.contains('s') && number.parse::<f64>().is_ok()
}

/// What a call has done could not be checked.
#[derive(Clone, Debug)]
pub struct CheckFailed {
    pub call: String,
    pub cause: Message,
}

impl Input for CheckFailed {
    type Verdict = ();

    fn needs(&self, view: View) -> Vec<Need> {
        needs::nothing(view)
    }

    fn apply(&self, _: &mut State, _: &Facts, out: &mut Outbox) -> Decided<()> {
        out.log(Event::HookFailed {
            call: self.call.clone(),
            cause: self.cause.clone(),
        });
        Ok(())
    }
}
