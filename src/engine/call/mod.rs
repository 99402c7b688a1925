//! The verdict on a tool call.
//! The strictest rule wins: first what is denied, then what is confirmed.

mod confirm;
mod deny;

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::time::Duration;

use super::landing::{IncomingChange, verdict};
use super::notes::Once;
use super::{
    Facts, Input, PushInspected, Scope, Source, State, View, backup, breach, consulting, everyday,
    needs,
};
use crate::engine::auto_merge;
use crate::guard::{CallAnalysis, Effect, Finding};
use crate::model::action::Action;
use crate::model::ref_update::{BranchMoves, Operation};
use crate::model::{
    Barrier, Decided, Discard, Event, FileVersion, Gate, Job, Known, Message, Need, Objection,
    Outbox, Question, Rule, Undecided, WorkflowId, WorkflowNeed, redact, text,
};
use crate::workflow::{Checkout, Workflow, waivers};
use crate::{interview, say};

/// The agent is about to use a tool.
#[derive(Clone, Debug, Default)]
pub struct Call {
    pub id: CallId,
    pub action: Action,
    /// Where it is made.
    pub folder: PathBuf,
    pub analysis: CallAnalysis,
    pub changes: Vec<FileChange>,
    /// What it asks the person, if it is a dialog that can be read.
    pub questions: Option<Vec<Question<String>>>,
    pub scope: Scope,
    /// The part of it that would skip or remove a git hook that is there.
    pub skips_git_hook: Option<String>,
    /// An ignored file of secrets that it would stage.
    pub staged_secret: Option<String>,
    /// What it would throw away, less what git's index plainly has.
    pub discards: Vec<Discard>,
    /// The file that it edits in part, and whether git has that as it is.
    pub edited: Option<(FileVersion, bool)>,
    /// The checkouts in which it runs a command that the guard does not know.
    pub unknown_in: Vec<Checkout>,
    /// Whether a request for confirmation would reach a person.
    pub can_ask: bool,
    /// See [`Self::needs_checking`].
    pub must_be_checked: bool,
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
pub struct FileChange {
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
    NoObjection,
    /// Our own bookkeeping, which needs no permission prompt.
    AutoApprove,
    /// The dialog is to put this question, whatever the agent wrote.
    FillIn(Question<String>),
    Ask(Objection),
    Deny(Objection),
}

/// What a rule about calls looks at.
struct Case<'a> {
    view: View<'a>,
    call: &'a Call,
    /// The call's changes to source.
    edits: &'a [&'a FileChange],
}

impl<'a> Case<'a> {
    fn new(view: View<'a>, call: &'a Call, edits: &'a [&'a FileChange]) -> Self {
        Self { view, call, edits }
    }

    /// What the call would push to a protected branch. Where there is a workflow, Gate 3 has shown it.
    fn push(&self) -> Known<Option<&'a PushInspected>> {
        let mut pushes: Vec<_> = self.call.analysis.branch_commands().cloned().collect();
        pushes.retain(|command| matches!(command.step.operation, Operation::Push { .. }));
        if pushes.is_empty()
            || self.view.state.in_force().is_some()
            || confirm::is_allowed_for_good(self, &Rule::FaultyPush)
        {
            return Ok(None);
        }
        let has_edits = !self.edits.is_empty();
        let job = Job::InspectPush { pushes, has_edits };
        self.view.facts.jobs.push.get(job.into()).map(Some)
    }
}

impl Input for Call {
    type Verdict = CallVerdict;

    fn needs(&self, view: View) -> Vec<Need> {
        let mut needs = if self.analysis.may_move_a_branch() {
            needs::protected_tips(view)
        } else if self.analysis.findings.is_empty() && self.action != Action::Ask {
            needs::nothing(view)
        } else {
            needs::documents(view)
        };
        // The call may reach into checkouts other than the actor's.
        for id in governing(view, self.changes.iter()) {
            needs.push(Need::Workflow(id, WorkflowNeed::Checkout));
        }
        needs
    }

    fn apply(&self, state: &mut State, facts: &Facts, out: &mut Outbox) -> Decided<CallVerdict> {
        let verdict = self.judge(state, facts, out)?;
        let (CallVerdict::Ask(objection) | CallVerdict::Deny(objection)) = &verdict else {
            return Ok(verdict);
        };
        let rule = objection.rule.clone();
        let call = self.id.summary();
        if facts.prefs.observes() {
            out.log(Event::WouldBlock {
                rule,
                what: call.into(),
            });
            return Ok(CallVerdict::NoObjection);
        }
        out.log(match verdict {
            CallVerdict::Ask(_) => Event::ConfirmationAsked { rule, call },
            _ => Event::Denied { rule, call },
        });
        Ok(verdict)
    }

    /// Reading never waits long for a lock that another process is sitting on.
    fn patience(&self) -> Option<Duration> {
        let only_reads = self.analysis.findings.is_empty() && !self.must_be_checked;
        if only_reads {
            Some(Duration::from_millis(100))
        } else {
            None
        }
    }
}

impl Call {
    /// Our own question, if the call is a dialog with its header alone.
    fn question_meant(&self, view: View) -> Known<Option<Question<String>>> {
        let Some([asked]) = self.questions.as_deref() else {
            return Ok(None);
        };
        let is_meant = |header: &Message| {
            [view.voice().say(header), say::in_english(header)]
                .iter()
                .any(|ours| ours.eq_ignore_ascii_case(asked.header.trim()))
        };
        // Our question may take git, so it is not put together for the agent's own dialogs.
        let gates = Gate::ALL.map(|gate| say::gate_header(gate.number()));
        let others = [
            say::checkpoint_header(),
            say::spec_review_header(),
            say::lane_header(),
        ];
        if !gates.iter().chain(&others).any(is_meant) {
            return Ok(None);
        }
        let meant = match view.question() {
            Ok(question) => Some(question),
            Err(Undecided::Refused(_)) => None,
            Err(Undecided::Needs(need)) => return Err(need),
        };
        let meant = meant.filter(|question| is_meant(&question.header));
        Ok(meant
            .map(|question| view.voice().ask(&question))
            .filter(|question| question != asked))
    }

    fn judge(&self, state: &mut State, facts: &Facts, out: &mut Outbox) -> Known<CallVerdict> {
        if let Some(question) = self.question_meant(View { state, facts })? {
            return Ok(CallVerdict::FillIn(question));
        }
        let source = Source::new(&facts.prefs, &state.workflows);
        let edits: Vec<_> = self
            .changes
            .iter()
            .filter(|change| source.is_changed_by(change))
            .collect();

        if let Some(denial) = self.deny_for_session(state, facts, &edits, out) {
            return Ok(CallVerdict::Deny(denial));
        }
        pass_waived_gates(state, facts, &edits, out)?;
        let incoming = self.incoming_changes(state, facts, out)?;
        let case = Case::new(View { state, facts }, self, &edits);
        if let Some(denial) = deny::by_workflow(&case, incoming)? {
            return Ok(CallVerdict::Deny(denial));
        }

        if self.analysis.has(&Effect::AutoMerge { is_on: true }) {
            auto_merge::arm(state, incoming, out);
        }
        self.warn_of_scope(state, facts, out);
        confirm::note_repeated_skip(&mut state.sessions.current.notes, self);
        let backup = backup::make(
            self,
            Source::new(&facts.prefs, &state.workflows),
            facts,
            out,
        )?;
        let case = Case::new(View { state, facts }, self, &edits);
        let concerns = confirm::concerns(&case, incoming, backup)?;
        everyday::note_push(state, facts, out);
        let case = Case::new(View { state, facts }, self, &edits);
        if concerns.is_empty() {
            // A trivial fix grows by the calls that pass without a question.
            if let Some(total) = confirm::trivial_fix_with_call(&case)? {
                state.sessions.current.notes.turn.trivial = Some(total);
            }
        } else if let Some(verdict) = confirm::ask(state, facts, self, concerns, out) {
            if matches!(verdict, CallVerdict::Ask(_)) {
                self.watch_for_breach(state, facts)?;
                everyday::note_edits(state, facts, &edits)?;
            }
            return Ok(verdict);
        }
        self.let_through(state, facts, &edits, out)
    }

    /// The denials that apply whatever the workflows' gates say, and what follows from them.
    fn deny_for_session(
        &self,
        state: &mut State,
        facts: &Facts,
        edits: &[&FileChange],
        out: &mut Outbox,
    ) -> Option<Objection> {
        let denial = deny::by_session(&Case::new(View { state, facts }, self, edits));
        let rule = denial.as_ref().map(|denial| &denial.rule);
        if self.action == Action::Ask {
            state.sessions.current.notes.question_denied = rule == Some(&Rule::QuestionFormat);
        }
        if rule == Some(&Rule::InterviewDue) && !facts.prefs.observes() {
            // The person learns of an interview when it first stops a call.
            let audience = facts.audience(state);
            if edits.is_empty() {
                out.tell_person(say::risky_call_waits());
            } else if let Some(owed) = state.sessions.current.interviews.make_binding() {
                out.tell_person(interview::guidance::notice(&owed, audience));
            }
        }
        denial
    }

    /// What the call would bring to protected branches.
    fn incoming_changes<'a>(
        &self,
        state: &mut State,
        facts: &'a Facts,
        out: &mut Outbox,
    ) -> Known<&'a [IncomingChange]> {
        let commands: Vec<_> = self.analysis.branch_commands().cloned().collect();
        if commands.is_empty() || state.workflows.is_empty() {
            return Ok(&[]);
        }
        verdict::load_incoming(state, facts, BranchMoves::Commands(commands), out)
    }

    fn warn_of_scope(&self, state: &mut State, facts: &Facts, out: &mut Outbox) {
        let view = View { state, facts };
        let Some((change, warning)) = self.scope.first_outside(view, &self.changes) else {
            return;
        };
        if state
            .sessions
            .current
            .notes
            .first_time(Once::OutOfScope(&change.path))
        {
            out.log(Event::ScopeWarning {
                path: change.label(),
            });
            out.tell_agent(say::agent::only_if_needed(&warning));
            out.tell_person(warning);
        }
    }

    /// Notes what a call that goes ahead will do.
    fn let_through(
        &self,
        state: &mut State,
        facts: &Facts,
        edits: &[&FileChange],
        out: &mut Outbox,
    ) -> Known<CallVerdict> {
        let notes = &mut state.sessions.current.notes;
        for finding in &self.analysis.findings {
            if let Effect::Schedule(prompt) = &finding.effect {
                notes.note_scheduled(prompt);
            }
        }
        if let Some((file, is_in_git)) = &self.edited {
            notes.written.before_edit(file, *is_in_git);
        }
        consulting::count_files(notes, &facts.prefs, edits, out);
        everyday::note_edits(state, facts, edits)?;

        if self.analysis.has(&Effect::Bookkeeping) {
            return Ok(CallVerdict::AutoApprove);
        }
        self.watch_for_breach(state, facts)?;
        Ok(CallVerdict::NoObjection)
    }

    /// Where source is closed and we cannot tell what the call does, it is checked afterwards.
    fn watch_for_breach(&self, state: &mut State, facts: &Facts) -> Known<()> {
        if !self.analysis.has(&Effect::Unknown) {
            return Ok(());
        }
        let view = View { state, facts };
        let mut folders = BTreeSet::new();
        for checkout in self.unknown_in.iter().chain([&facts.here]) {
            if is_source_closed(view, checkout) {
                folders.insert(checkout.folder.clone());
            }
        }
        // The session's own work may be checked out elsewhere.
        for workflow in view
            .governing()
            .filter(|workflow| closes_source(view, workflow))
        {
            let context = view.context_of(workflow);
            if context.is_checked_out()? {
                folders.insert(context.checkout_name()?.to_owned());
            }
        }
        if folders.is_empty() {
            return Ok(());
        }
        breach::watch(state, facts, &self.id, folders.into_iter().collect())
    }

    fn find(&self, effect: &Effect) -> Option<&Finding> {
        self.analysis
            .findings
            .iter()
            .find(|finding| finding.effect == *effect)
    }

    /// Whether a call must be refused when we cannot tell where things stand. Reading never is.
    /// `own_patterns` are those of `guard.high_risk`.
    pub fn needs_checking(
        analysis: &CallAnalysis,
        changes: &[FileChange],
        own_patterns: &[String],
    ) -> bool {
        !changes.is_empty()
            || analysis
                .parts
                .iter()
                .any(|part| confirm::is_listed(own_patterns, part))
            || analysis
                .findings
                .iter()
                .any(|finding| match &finding.effect {
                    Effect::MoveBranch(command) => command.step.operation != Operation::Commit,
                    Effect::Risk(_)
                    | Effect::Tamper(_)
                    | Effect::Schedule(_)
                    | Effect::Discard(_) => true,
                    _ => false,
                })
    }
}

/// The workflows whose gates apply to any of the changes.
fn governing<'a>(
    view: View,
    changes: impl Iterator<Item = &'a FileChange>,
) -> BTreeSet<WorkflowId> {
    let session = view.facts.actor.session.as_ref();
    let mut ids = BTreeSet::new();
    for change in changes {
        let workflows = view.state.workflows.governing(session, &change.checkout);
        ids.extend(workflows.map(|workflow| workflow.id));
    }
    ids
}

/// Passes the waived gates that stand in the way of the edits.
fn pass_waived_gates(
    state: &mut State,
    facts: &Facts,
    edits: &[&FileChange],
    out: &mut Outbox,
) -> Known<()> {
    for id in governing(View { state, facts }, edits.iter().copied()) {
        let context = facts.context_of(state, id);
        if let Some(workflow) = state.workflows.get_mut(id) {
            out.about(workflow.label(), |out| {
                waivers::waive_due(workflow, context, out)
            })?;
        }
    }
    Ok(())
}

fn is_source_closed(view: View, checkout: &Checkout) -> bool {
    let session = view.facts.actor.session.as_ref();
    let mut governing = view.state.workflows.governing(session, checkout);
    view.interview_due().is_some() || governing.any(|workflow| closes_source(view, workflow))
}

fn closes_source(view: View, workflow: &Workflow) -> bool {
    waivers::unwaived(workflow, view.context_of(workflow)).is_some_and(Barrier::closes_source)
}

impl CallId {
    /// The call in a line that is fit to show and to store.
    pub fn summary(&self) -> String {
        redact::for_storage(&self.words, 300).replace('\n', " ⏎ ")
    }

    /// Enough of the digest to tell one session's calls apart.
    pub(super) fn key(&self) -> &str {
        text::head(&self.digest, 16)
    }
}

impl FileChange {
    pub(super) fn label(&self) -> Message {
        if self.path.is_empty() {
            say::project_files()
        } else {
            text::clip(&self.path, 200).into()
        }
    }
}
