//! The commands that change something, whoever gives them and however.

use std::time::Duration;

use super::notes::Once;
use super::{Facts, Input, State, autonomy, consulting, grants, interviews, upkeep};
use crate::config::{self, Setting, Trust};
use crate::interaction::Level;
use crate::interview::closing::Closing;
use crate::interview::discovery;
use crate::interview::rounds::{self, Entry, Opening};
use crate::model::Channel;
use crate::model::ours::Hook;
use crate::model::ours::PREFERENCES_FILE;
use crate::model::{
    Barrier, Consent, Decided, Error, Event, Gate, Lane, Message, Outbox, Phase, Question, Result,
    Trigger, redact, text,
};
use crate::say;
use crate::workflow::lifecycle::{self, Plan};
use crate::workflow::proofs::{self, Proof};
use crate::workflow::task_list::{self, List};
use crate::workflow::{Checks, Hold, HoldKind, Owner, Workflow, approval, task_loop, verification};

#[derive(Clone, Debug)]
#[rustfmt::skip]
pub enum Command {
    /// Unless `spec_is_given`, the spec of the session's finished interview replaces the plan's.
    Start { plan: Plan, spec_is_given: bool },
    /// Starts on the spec of the interview `slug`, and rewrites its brief: a path and a text.
    Adopt { plan: Plan, slug: String, lane: Lane, brief: (String, String) },
    ListTasks(List),
    Approve { subject: Option<Subject>, force: Option<String>, lane: Option<Lane>, sign: bool },
    Reject { subject: Option<Subject>, reason: String },
    Decide { shorthand: String },
    Park { reason: String },
    Resume,
    Cancel,
    Pause,
    Defer { reason: String },
    Prove(Vec<(String, Proof)>),
    /// Someone has run `verify.commands` by hand.
    ChecksRan(Checks),

    Skip { reason: Option<String> },
    Assume { assumption: String },
    Allow { code: String },
    AutonomyOn { span: Duration },
    AutonomyOff,
    /// The agent is about to ask a trigger's question, in these words.
    Ask { trigger: Trigger, question: Question<String> },
    Escalate { level: Level, unknown: String },

    StartInterview(Opening),
    Round(Entry),
    CloseInterview(Closing),
    PauseInterview { until: Message },
    ResumeInterview,

    /// `text` is the preferences with the settings made.
    SetPreferences { settings: Vec<Setting>, text: String },
    Trust(config::File),
    Uninstalled,
}

/// What a person approves or rejects.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Subject {
    Barrier(Barrier),
    Interview,
}

impl Input for Command {
    type Verdict = ();

    fn apply(&self, state: &mut State, facts: &Facts, out: &mut Outbox) -> Decided<()> {
        let situation = facts.situation(state);
        if let Some(workflow) = state
            .workflows
            .subject()
            .filter(|workflow| !workflow.place.is_at(&facts.here))
            && matches!(
                self,
                Self::Approve { .. }
                    | Self::Reject { .. }
                    | Self::Decide { .. }
                    | Self::Defer { .. }
            )
        {
            out.tell_person(say::acting_on(&workflow.title, workflow.place.branch()));
        }
        match self {
            Self::Start {
                plan,
                spec_is_given,
            } => start(state, facts, plan.clone(), *spec_is_given, out)?,
            Self::Adopt {
                plan,
                slug,
                lane,
                brief: (path, text),
            } => {
                let approval = (state.sessions.iter())
                    .filter_map(|(_, session)| session.interview.inquiry.as_ref())
                    .filter(|inquiry| inquiry.slug == *slug)
                    .find_map(|inquiry| inquiry.spec.approval.clone());
                start(
                    state,
                    facts,
                    Plan {
                        approval,
                        ..plan.clone()
                    },
                    true,
                    out,
                )?;
                interviews::hand_on(&mut state.sessions, slug, *lane, out);
                out.write(path, text);
            }
            Self::ListTasks(list) => {
                // For the agent, the hook after its call runs the checks.
                let is_left_to_hook =
                    facts.actor.channel == Channel::Agent && state.has_hook(Hook::PostTool);
                let workflow = state.workflows.require_in_force()?;
                task_list::list(workflow, situation, list, out)?;
                if !is_left_to_hook {
                    verification::take_baseline(workflow, situation, out)?;
                }
                upkeep::follow_owner(state, facts, out);
            }
            Self::Approve { subject, lane, .. }
                if lane.is_some() || is_about_interview(state, *subject) =>
            {
                interviews::approve(
                    state,
                    facts,
                    facts.consent(state, "approve interview")?,
                    *lane,
                    out,
                )?;
            }
            Self::Approve {
                subject,
                force,
                sign,
                ..
            } => {
                let (consent, named) = (facts.consent(state, "approve")?, barrier(*subject));
                if !is_given_already(state, named, *sign) {
                    approve(state, facts, consent, named, force.as_deref(), out)?;
                }
                if *sign {
                    approval::sign(state.workflows.require()?, situation, consent, out)?;
                }
            }
            Self::Reject { subject, reason } if is_about_interview(state, *subject) => {
                let consent = facts.consent(state, "reject interview")?;
                interviews::reject(
                    state,
                    facts,
                    consent,
                    redact::keep(reason, 1000).into(),
                    out,
                )?;
            }
            Self::Reject { subject, reason } => {
                let consent = facts.consent(state, "reject")?;
                let reason = redact::keep(reason, 1000).into();
                approval::reject(
                    state.workflows.require_in_force()?,
                    situation,
                    consent,
                    barrier(*subject),
                    reason,
                    out,
                )?;
            }
            Self::Decide { shorthand } => {
                let consent = facts.consent(state, "decide")?;
                approval::decide(
                    state.workflows.require_in_force()?,
                    situation,
                    consent,
                    shorthand,
                    out,
                )?;
            }
            Self::Park { reason } => {
                let consent = facts.consent(state, "park")?;
                lifecycle::park(state.workflows.require_in_force()?, consent, reason, out);
            }
            Self::Resume => {
                let consent = facts.consent(state, "resume")?;
                lifecycle::resume(state.workflows.require()?, situation, consent, out);
                for (_, session) in state.sessions.iter_mut() {
                    session.confirmations.resolve();
                }
            }
            Self::Cancel => cancel(state, facts, facts.consent(state, "cancel")?, out)?,

            Self::Pause => {
                let workflow = state.workflows.require_in_force()?;
                if !workflow.pause_on_request(say::someone_paused_it(), out) {
                    out.tell_person(
                        workflow
                            .hold
                            .as_ref()
                            .map_or_else(say::no_loop_to_pause, Hold::describe),
                    );
                }
            }
            Self::Defer { reason } => {
                let consent = facts.consent(state, "defer")?;
                task_loop::defer(
                    state.workflows.require_in_force()?,
                    situation,
                    consent,
                    &redact::keep(reason, 300),
                    out,
                )?;
            }
            Self::Prove(claims) => {
                proofs::prove(state.workflows.require()?, situation, claims, out)?
            }
            Self::ChecksRan(checks) => out.log(checks.event(&facts.prefs.verify.commands)),
            Self::Skip { reason } => {
                let consent = facts.consent(state, "skip")?;
                interviews::skip(
                    &mut state.sessions.current.interview,
                    consent,
                    reason.as_deref(),
                    facts.now,
                    out,
                )?;
            }
            Self::Assume { assumption } => {
                interviews::assume(&mut state.sessions.current.interview, assumption, out)
            }
            Self::Allow { code } => {
                let consent = facts.consent(state, "allow")?;
                grants::give(&mut state.grants, consent, code, facts.now, out)?;
            }
            Self::AutonomyOn { span } => autonomy::turn_on(
                state,
                facts,
                facts.consent(state, "autonomy on")?,
                *span,
                out,
            ),
            Self::AutonomyOff => autonomy::turn_off(state, facts, out),
            Self::Ask { trigger, question } => {
                state.sessions.current.notes.first(Once::Trigger(*trigger));
                state
                    .sessions
                    .current
                    .confirmations
                    .await_answer(*trigger, question);
            }
            Self::Escalate { level, unknown } => {
                consulting::escalate(state, *level, &redact::keep(unknown, 200), out)
            }

            Self::StartInterview(opening) => {
                interviews::start(&mut state.sessions, facts, opening.clone(), out)?
            }
            Self::Round(entry) => interviews::conduct(state, facts, out, |inquiry, out| {
                rounds::round(inquiry, entry, out)
            })?,
            Self::CloseInterview(closing) => interviews::close(state, facts, closing, out)?,
            Self::PauseInterview { until } => {
                interviews::conduct(state, facts, out, |inquiry, out| {
                    rounds::pause(inquiry, until.clone(), out)
                })?;
            }
            Self::ResumeInterview => interviews::resume(state, facts, out)?,

            Self::SetPreferences { settings, text } => {
                set_preferences(
                    state,
                    facts,
                    facts.consent(state, "config set")?,
                    settings,
                    text,
                    out,
                );
            }
            Self::Trust(file) => trust(state, facts, facts.consent(state, "trust")?, file, out)?,
            Self::Uninstalled => out.log(Event::Uninstalled),
        }
        Ok(())
    }
}

fn barrier(subject: Option<Subject>) -> Option<Barrier> {
    match subject? {
        Subject::Barrier(barrier) => Some(barrier),
        Subject::Interview => None,
    }
}

/// Whether the approval is one that may be repeated: to sign it, or after an interview has passed Gate 1.
fn is_given_already(state: &State, named: Option<Barrier>, signs: bool) -> bool {
    let Some(workflow) = state.in_force() else {
        return false;
    };
    let is_interviews = state
        .validated
        .iter()
        .any(|done| Some(&done.spec) == workflow.documents.spec.as_ref());
    match named {
        Some(Barrier::Gate(Gate::Spec)) => {
            is_interviews && workflow.gates.next() == Some(Gate::Review)
        }
        Some(Barrier::Gate(Gate::Merge)) | None => signs && workflow.phase() == Phase::Closure,
        Some(_) => false,
    }
}

/// Unless told, a waiting interview comes before the workflow's gates.
fn is_about_interview(state: &State, subject: Option<Subject>) -> bool {
    match (subject, &state.sessions.current.interview.inquiry) {
        (Some(subject), _) => subject == Subject::Interview,
        (None, Some(inquiry)) => {
            inquiry.awaits_person() && (inquiry.is_open() || state.workflows.subject().is_none())
        }
        (None, None) => false,
    }
}

fn start(
    state: &mut State,
    facts: &Facts,
    mut plan: Plan,
    spec_is_given: bool,
    out: &mut Outbox,
) -> Result<()> {
    if plan.is_approved {
        facts.consent(state, "start --approved")?;
    }
    if let Some(inquiry) = &mut state.sessions.current.interview.inquiry {
        if plan.quick && facts.actor.consent().is_none() {
            discovery::check_quick(inquiry)?;
        }
        if !spec_is_given && inquiry.has_spec_to_hand_on() {
            plan.documents.spec = Some(inquiry.spec_path());
            plan.approval = inquiry.spec.approval.clone();
            discovery::hand_on(inquiry, inquiry.lane(), out);
        }
    }
    let on_this_branch = state.workflows.at(&plan.place.home);
    if let Some(running) = on_this_branch.filter(|workflow| workflow.phase() != Phase::Closure) {
        return Err(Error::new(
            say::still_running(&running.title),
            say::finish_or_cancel(),
        ));
    }
    if let Some(unfinished) =
        unfinished_work(state, facts).filter(|_| facts.actor.consent().is_none())
    {
        return Err(Error::new(
            say::own_work_unfinished(&unfinished.title, unfinished.place.branch()),
            say::person_starts(),
        ));
    }
    state
        .workflows
        .end(|workflow| workflow.place.is_at(&plan.place.home));
    // Nothing is known of the new workflow yet.
    let situation = facts.situation_of(state, "");
    let workflow = lifecycle::start(plan, situation, out)?;
    state.workflows.subject = Some(workflow.id.clone());
    state.workflows.all.push(workflow);
    Ok(())
}

/// Work of the session's that has not reached Gate 3. A new workflow would shed its spec, checkpoints and caps.
fn unfinished_work<'a>(state: &'a State, facts: &'a Facts) -> Option<&'a Workflow> {
    let is_its_work = |workflow: &Workflow| match workflow.owner {
        Owner::Awaited => workflow.place.is_provisional(),
        _ => workflow.owner.binds(&state.sessions.id),
    };
    let mut holders = state
        .workflows
        .holding(facts.actor.session.as_deref(), &facts.here);
    holders.find(|workflow| is_its_work(workflow) && !workflow.has_reached_gate_3())
}

pub(super) fn approve(
    state: &mut State,
    facts: &Facts,
    consent: Consent,
    named: Option<Barrier>,
    force: Option<&str>,
    out: &mut Outbox,
) -> Decided<()> {
    let situation = facts.situation(state);
    let workflow = state.workflows.require_in_force()?;
    if approval::approve(workflow, situation, consent, named, force, out)?
        != Barrier::Gate(Gate::Spec)
    {
        return Ok(());
    }
    for (id, session) in state.sessions.iter_mut() {
        if workflow.owner.binds(id) || facts.actor.session.as_ref() == Some(id) {
            interviews::answer_by_spec(&mut session.interview, consent, facts.now, out);
        }
    }
    Ok(())
}

/// Ends the workflow, and the interviews that are due: the actor's own or, from a terminal, every session's.
fn cancel(state: &mut State, facts: &Facts, _: Consent, out: &mut Outbox) -> Result<()> {
    for session in state.sessions.reached_by(&facts.actor) {
        session.confirmations.resolve();
        if let Some(owed) = session.interview.cancel() {
            out.tell_person(say::interview_cancelled(text::one_line(&owed.request)));
            out.log(Event::InterviewCancelled {
                request: owed.request,
            });
        }
    }
    if let Some(workflow) = state.workflows.subject().cloned() {
        state.workflows.end(|running| running.id == workflow.id);
        out.tell_person(say::cancelled(&workflow.title));
        out.log(Event::WorkflowCancelled {
            phase: workflow.phase(),
            title: workflow.title,
        });
    }
    if out.events.is_empty() {
        if !state.workflows.all.is_empty() {
            return Err(state.workflows.absent());
        }
        out.tell_person(say::nothing_to_cancel());
    }
    Ok(())
}

/// Trusts what it writes, and nothing else that is in the file.
fn set_preferences(
    state: &mut State,
    facts: &Facts,
    _: Consent,
    settings: &[Setting],
    text: &str,
    out: &mut Outbox,
) {
    for setting in settings {
        state
            .trust
            .grant(&facts.root, &setting.name, &setting.value);
        out.log(Event::PreferenceSet {
            setting: setting.to_string(),
        });
        out.tell_person(config::edit::line(&setting.name, &setting.value).into());
    }
    out.write(PREFERENCES_FILE, text);
    lift_hold(state, facts, &config::File::parse(text), out);
}

fn trust(
    state: &mut State,
    facts: &Facts,
    _: Consent,
    file: &config::File,
    out: &mut Outbox,
) -> Result<()> {
    if !file.problems.is_empty() && file.values.is_empty() {
        return Err(Error::new(
            Message::lines(&file.problems),
            say::nothing_trusted(),
        ));
    }
    let mut trust = Trust::default();
    let mut covered = Vec::new();
    for (name, value) in file.loosening() {
        trust.grant(&facts.root, name, value);
        covered.push(config::edit::line(name, value));
    }
    if state.trust != trust {
        state.trust = trust;
        out.log(Event::TrustGiven {
            values: covered.join("; "),
        });
    }
    out.messages.notices.extend(file.problems.clone());
    out.tell_person(if covered.is_empty() {
        say::nothing_needs_trust()
    } else {
        say::trusted(text::bullets(covered))
    });
    lift_hold(state, facts, file, out);
    Ok(())
}

/// The loops that were paused for untrusted checks go on once there are none.
fn lift_hold(state: &mut State, facts: &Facts, file: &config::File, out: &mut Outbox) {
    let (_, withheld) = state.trust.apply(file, &facts.root);
    for workflow in &mut state.workflows.all {
        if workflow
            .hold
            .take_if(|hold| hold.kind == HoldKind::Untrusted && !withheld.checks)
            .is_some()
        {
            out.tell_person(say::loop_unpaused());
        }
    }
}
