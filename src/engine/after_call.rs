//! What follows from a call that has run.

use super::notes::Once;
use super::{CallId, Facts, Input, Notes, State, breach, consulting};
use crate::interaction::triggers;
use crate::model::action::{Action, Rewrite};
use crate::model::{Decided, Event, InteractionMode, Outbox, Rule, Trigger, redact, text};
use crate::say;
use crate::workflow::{Hold, HoldKind, verification};

#[derive(Clone, Debug)]
pub struct Ran {
    pub id: CallId,
    pub action: Action,
    /// It made a commit that declares a breaking change.
    pub declares_breaking: bool,
    pub failed: bool,
    /// What it failed with, unless a person interrupted it.
    pub error: Option<String>,
}

impl Input for Ran {
    type Verdict = ();

    fn apply(&self, state: &mut State, facts: &Facts, out: &mut Outbox) -> Decided<()> {
        let notes = &mut state.sessions.current.notes;
        notes.tell_unshown(out);
        self.note_confirmed(notes, out);
        if !self.failed {
            notes.failure = None;
            if let Some((trigger, evidence)) = self.trigger() {
                consulting::raise(state, facts, trigger, &evidence, out);
            }
        } else if let Some(error) = &self.error {
            self.count_failure(state, facts, error, out);
        }
        // The call that listed the tasks has just ended. Its own shell may have a short timeout, or a sandbox.
        let situation = facts.situation(state);
        let own = state
            .workflows
            .subject_mut()
            .filter(|workflow| workflow.owner.is(&state.sessions.id));
        if let (Some(workflow), Action::Run { .. }) = (own, &self.action) {
            verification::take_baseline(workflow, situation, out)?;
        }
        breach::compare(state, facts, &self.id, out)
    }
}

impl Ran {
    /// If the person was asked about the call, they said yes.
    fn note_confirmed(&self, notes: &mut Notes, out: &mut Outbox) {
        for rule in notes.asking_about.remove(self.id.key()).unwrap_or_default() {
            match rule {
                Rule::NotTrivial => notes.turn.trivial = None,
                Rule::KickoffMode => notes.mode = Some(InteractionMode::Guided),
                Rule::ProductionData => {
                    notes.first(Once::Trigger(Trigger::BeforeProductionData));
                }
                _ => {}
            }
            out.log(Event::ActionConfirmed {
                rule,
                call: self.id.summary(),
            });
        }
    }

    /// The trigger for which the call is clear evidence, with that evidence.
    fn trigger(&self) -> Option<(Trigger, String)> {
        match &self.action {
            _ if self.declares_breaking => Some((
                Trigger::OnBreakingChange,
                "a commit declares a breaking change".into(),
            )),
            Action::ChangeFile {
                path,
                rewrite: Rewrite::Whole(content),
            } => triggers::of_edit(path, "", content),
            Action::ChangeFile {
                path,
                rewrite: Rewrite::Replacements(edits),
            } => edits
                .iter()
                .find_map(|edit| triggers::of_edit(path, &edit.old, &edit.new)),
            _ => None,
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
        if !workflow.owner.is_vacant() && !workflow.owner.is(&state.sessions.id) {
            return;
        }
        let notes = &mut state.sessions.current.notes;
        let mark = text::mark(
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
            let error = redact::keep(&text::one_line(text::head(error, 1000)), 120);
            workflow.put_on_hold(
                Hold::for_task(
                    HoldKind::Paused,
                    say::keeps_failing(self.id.summary(), count, error),
                ),
                out,
            );
            out.tell_agent(say::agent::stop_repeating());
        }
    }
}

/// A test run that fails in 0.31s and then in 0.29s has failed in the same way.
fn without_timings(error: &str) -> String {
    let is_timing = |word: &&str| {
        let number = word
            .trim_matches(['(', ')', ',', '.'])
            .trim_end_matches(['m', 's']);
        number.len() < word.len() && word.contains('s') && number.parse::<f64>().is_ok()
    };
    error
        .split_whitespace()
        .filter(|word| !is_timing(word))
        .collect()
}
