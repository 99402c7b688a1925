//! The verdict on a tool call. The strictest rule wins: first what is denied, then what is confirmed.

mod confirm;
mod deny;

use std::collections::BTreeSet;
use std::path::PathBuf;

use super::notes::Once;
use super::{Facts, Input, Scope, Source, State, View, breach, consulting, landing, rescue};
use crate::guard::{Effect, Finding, Reading};
use crate::model::action::Action;
use crate::model::ref_update::{Operation, Traffic};
use crate::model::{
    Barrier, Decided, Event, Message, Need, Objection, Outbox, Question, Rule, Undecided, redact,
    text,
};
use crate::workflow::{Checkout, Workflow, waivers};
use crate::{interview, say};

/// A rule that may object to a call. It changes nothing.
type Check = fn(&Case) -> Option<Objection>;

/// Denials that hold whatever the workflow's gates say.
const SESSION_DENIALS: [Check; 5] = [
    deny::tampering,
    deny::malformed_question,
    deny::interview_due,
    deny::risk_held,
    deny::escalation,
];
/// Denials that hold once the waived gates in the call's way are passed.
const WORKFLOW_DENIALS: [Check; 3] = [deny::closed_gate, deny::held_merge, deny::out_of_scope];
/// What a person is asked about, all in one question.
const CONFIRMATIONS: [Check; 7] = [
    confirm::high_risk,
    confirm::unsaved_work,
    confirm::skips_git_hooks,
    confirm::production_data,
    confirm::unknown_pull_request,
    confirm::by_mode,
    confirm::beyond_trivial,
];

/// The agent is about to use a tool.
#[derive(Clone, Debug, Default)]
pub struct Call {
    pub id: CallId,
    pub action: Action,
    /// Where it is made.
    pub folder: PathBuf,
    pub reading: Reading,
    pub changes: Vec<Change>,

    /// What it asks the person, if it is a dialog that can be read.
    pub questions: Option<Vec<Question<String>>>,

    pub scope: Scope,
    /// The part of it that would skip or remove a git hook that is there.
    pub skips_git_hook: Option<String>,
    /// Whether a request for confirmation would reach a person.
    pub can_ask: bool,
}

/// The same for the same call, before and after it has run.
#[derive(Clone, Debug, Default)]
pub struct CallId {
    pub digest: String,
    /// Its command, or its tool and file. It is not redacted, which most calls never need.
    pub words: String,
}

/// A change inside the project.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Change {
    /// From the top of its checkout; empty for a command that does not name its files.
    pub path: String,
    pub checkout: Checkout,
    /// It makes a folder and nothing else.
    pub makes_folder: bool,
    /// It brings back what was stashed.
    pub unstashes: bool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
#[must_use]
pub enum CallVerdict {
    Pass,
    /// Our own bookkeeping, which needs no permission prompt.
    Allow,
    Ask(Objection),
    Deny(Objection),
}

/// What a [`Check`] looks at.
struct Case<'a> {
    view: View<'a>,
    call: &'a Call,
    /// The call's changes to source.
    edits: &'a [&'a Change],
}

impl Case<'_> {
    /// The workflows whose gates hold for the change.
    fn holders_of<'b>(&'b self, change: &'b Change) -> impl Iterator<Item = &'b Workflow> {
        self.view
            .state
            .workflows
            .holding(self.view.facts.actor.session.as_deref(), &change.checkout)
    }

    fn first_objection(&self, checks: &[Check]) -> Option<Objection> {
        checks.iter().find_map(|check| check(self))
    }
}

impl Input for Call {
    type Verdict = CallVerdict;

    fn apply(&self, state: &mut State, facts: &Facts, out: &mut Outbox) -> Decided<CallVerdict> {
        let verdict = self.judge(state, facts, out)?;
        match verdict.clone() {
            CallVerdict::Ask(Objection { rule, .. })
            | CallVerdict::Deny(Objection { rule, .. })
                if facts.prefs.observes() =>
            {
                out.log(Event::WouldBlock {
                    rule,
                    what: self.id.summary().into(),
                });
                return Ok(CallVerdict::Pass);
            }
            CallVerdict::Ask(Objection { rule, .. }) => out.log(Event::ConfirmationAsked {
                rule,
                call: self.id.summary(),
            }),
            CallVerdict::Deny(Objection { rule, .. }) => out.log(Event::Denied {
                rule,
                call: self.id.summary(),
            }),
            CallVerdict::Pass | CallVerdict::Allow => {}
        }
        Ok(verdict)
    }
}

impl Call {
    fn judge(&self, state: &mut State, facts: &Facts, out: &mut Outbox) -> Decided<CallVerdict> {
        let source = Source::new(&facts.prefs, &state.workflows.all);
        let edits: Vec<_> = self
            .changes
            .iter()
            .filter(|change| source.is_changed_by(change))
            .collect();
        let objection = |state: &State, checks: &[Check]| {
            Case {
                view: View { state, facts },
                call: self,
                edits: &edits,
            }
            .first_objection(checks)
        };

        let denial = objection(state, &SESSION_DENIALS);
        if self.action == Action::Ask {
            let is_sent_back = denial
                .as_ref()
                .is_some_and(|denial| denial.rule == Rule::QuestionFormat);
            state.sessions.current.notes.question_denied = is_sent_back;
        }
        if let Some(denial) = denial {
            if denial.rule == Rule::InterviewDue && !facts.prefs.observes() {
                bite(state, facts, !edits.is_empty(), out);
            }
            return Ok(CallVerdict::Deny(denial));
        }
        self.pass_waived_gates(state, facts, &edits, out)?;
        if let Some(denial) = objection(state, &WORKFLOW_DENIALS) {
            return Ok(CallVerdict::Deny(denial));
        }
        self.warn_of_scope(state, facts, out);
        rescue::secure(self, facts, out)?;
        if let Some(file) = self.action.file_needed_before()
            && state.sessions.current.notes.turn.trivial.is_some()
            && facts.text_before.is_none()
        {
            return Err(Undecided::Needs(Need::TextBefore(self.folder.join(file))));
        }
        let case = Case {
            view: View { state, facts },
            call: self,
            edits: &edits,
        };
        let concerns: Vec<_> = CONFIRMATIONS
            .iter()
            .filter_map(|check| check(&case))
            .collect();
        if concerns.is_empty() {
            confirm::count_trivial(&mut state.sessions.current.notes, facts, self, &edits);
        } else if let Some(verdict) = confirm::ask(state, facts, self, concerns, out) {
            if matches!(verdict, CallVerdict::Ask(_)) {
                self.watch_for_breach(state, facts)?;
            }
            return Ok(verdict);
        }
        self.let_through(state, facts, &edits, out)
    }

    /// Also asks for what is still unknown of the workflows that stand in the call's way.
    fn pass_waived_gates(
        &self,
        state: &mut State,
        facts: &Facts,
        edits: &[&Change],
        out: &mut Outbox,
    ) -> Decided<()> {
        let session = facts.actor.session.as_deref();
        let holders = edits
            .iter()
            .flat_map(|edit| state.workflows.holding(session, &edit.checkout));
        let ids: BTreeSet<_> = holders.map(|workflow| workflow.id.clone()).collect();
        if ids.iter().any(|id| !facts.evidence.contains_key(id)) {
            return Err(Undecided::Needs(Need::Inspection(Vec::from_iter(ids))));
        }
        for id in ids {
            let situation = facts.situation_of(state, &id);
            if let Some(workflow) = state.workflows.get_mut(&id) {
                out.about(workflow.label(), |out| {
                    waivers::waive_due(workflow, situation, out)
                });
            }
        }
        let landings: Vec<_> = self.reading.branch_commands().cloned().collect();
        if !landings.is_empty() && !state.workflows.all.is_empty() {
            let shipments =
                landing::shipments(View { state, facts }, Traffic::Landings(landings))?.to_vec();
            landing::pass_waived_gates(state, facts, &shipments, out);
        }
        Ok(())
    }

    fn warn_of_scope(&self, state: &mut State, facts: &Facts, out: &mut Outbox) {
        let Some((change, fact)) = self.scope.stray(View { state, facts }, &self.changes) else {
            return;
        };
        if state
            .sessions
            .current
            .notes
            .first(Once::OutOfScope(&change.path))
        {
            out.log(Event::ScopeWarning {
                path: change.label(),
            });
            out.tell_agent(say::agent::only_if_needed(&fact));
            out.tell_person(fact);
        }
    }

    /// Notes what a call that goes ahead will do.
    fn let_through(
        &self,
        state: &mut State,
        facts: &Facts,
        edits: &[&Change],
        out: &mut Outbox,
    ) -> Decided<CallVerdict> {
        for finding in &self.reading.findings {
            if let Effect::Schedule(prompt) = &finding.effect {
                state.sessions.current.notes.note_scheduled(prompt);
            }
        }
        consulting::count_files(&mut state.sessions.current.notes, &facts.prefs, edits, out);

        if self.find(&Effect::Bookkeeping).is_some() {
            return Ok(CallVerdict::Allow);
        }
        self.watch_for_breach(state, facts)?;
        Ok(CallVerdict::Pass)
    }

    /// Where source is closed and we cannot tell what the call does, it is checked afterwards.
    fn watch_for_breach(&self, state: &mut State, facts: &Facts) -> Decided<()> {
        if self.find(&Effect::Unknown).is_some() && is_source_closed(View { state, facts }) {
            breach::watch(state, facts, &self.id)?;
        }
        Ok(())
    }

    fn find(&self, effect: &Effect) -> Option<&Finding> {
        self.reading
            .findings
            .iter()
            .find(|finding| finding.effect == *effect)
    }

    /// Whether it must be refused when we cannot tell where things stand. Reading never is.
    pub fn needs_the_state(&self, own_patterns: &[String]) -> bool {
        let matters = |finding: &Finding| match &finding.effect {
            Effect::MoveBranch(landing) => landing.step.operation != Operation::Commit,
            effect => matches!(
                effect,
                Effect::Risk(_) | Effect::Tamper(_) | Effect::Schedule(_) | Effect::Discard(_)
            ),
        };
        !self.changes.is_empty()
            || self.reading.findings.iter().any(matters)
            || self
                .reading
                .parts
                .iter()
                .any(|part| confirm::is_listed(own_patterns, part))
    }
}

/// The person learns of an interview when it first holds something up. If that is source, it stays from then on.
fn bite(state: &mut State, facts: &Facts, holds_source: bool, out: &mut Outbox) {
    let audience = facts.audience(state);
    let interview = &mut state.sessions.current.interview;
    if !holds_source {
        out.tell_person(say::risky_call_waits());
    } else if let Some(owed) = interview.bite() {
        out.tell_person(interview::guidance::notice(&owed, audience));
    }
}

fn is_source_closed(view: View) -> bool {
    let barrier = |workflow: &Workflow| {
        waivers::unwaived(workflow, view.facts.situation_of(view.state, &workflow.id))
    };
    view.holders()
        .filter_map(barrier)
        .any(Barrier::closes_source)
        || view.interview_due().is_some()
}

impl CallId {
    /// The call in a line that is fit to show and to store.
    pub fn summary(&self) -> String {
        redact::keep(&self.words, 300).replace('\n', " ⏎ ")
    }

    /// Enough of the digest to tell one session's calls apart.
    pub(super) fn key(&self) -> &str {
        text::head(&self.digest, 16)
    }
}

impl Change {
    pub(super) fn label(&self) -> Message {
        if self.path.is_empty() {
            say::project_files()
        } else {
            text::clip(&self.path, 200).into()
        }
    }
}
