//! The commands that change something, whoever gives them and however.

use std::time::Duration;

use super::notes::Once;
use super::{
    Facts, Input, State, View, autonomy, catch_up, consulting, grants, interviews, needs, trust,
};
use crate::config::{self, Setting};
use crate::interaction::Level;
use crate::interview::closing::Closing;
use crate::interview::discovery;
use crate::interview::rounds::{Opening, RoundInput};
use crate::model::ours::Hook;
use crate::model::{
    Barrier, Channel, Consent, Decided, Error, Event, Gate, Lane, Message, Need, Outbox, Phase,
    Question, Result, SpecApproval, Trigger, redact, text,
};
use crate::say;
use crate::workflow::lifecycle::{self, Plan};
use crate::workflow::proofs::{self, Proof};
use crate::workflow::task_list::{self, List};
use crate::workflow::waivers::Waiver;
use crate::workflow::{Hold, Owner, Workflow, approval, signing, task_loop, verification};

#[derive(Clone, Debug)]
pub enum Command {
    /// Unless `spec_is_given`, the spec of the session's finished interview replaces the plan's.
    Start {
        plan: Plan,
        spec_is_given: bool,
    },
    /// Starts on the spec of the interview `slug`, and rewrites its brief: a path and a text.
    StartFromInterview {
        plan: Plan,
        slug: String,
        lane: Lane,
        brief: (String, String),
    },
    ListTasks(List),
    Approve {
        subject: Option<Subject>,
        force: Option<String>,
        lane: Option<Lane>,
        sign: bool,
    },
    Reject {
        subject: Option<Subject>,
        reason: String,
    },
    Decide {
        shorthand: String,
    },
    Park {
        reason: String,
    },
    Resume {
        answer: Option<String>,
    },
    Cancel,
    Pause,
    Defer {
        reason: String,
    },
    Prove(Vec<(String, Proof)>),

    Skip {
        reason: Option<String>,
    },
    Assume {
        assumption: String,
    },
    Allow {
        code: String,
    },
    AutonomyOn {
        span: Duration,
    },
    AutonomyOff,
    /// The agent is about to ask a trigger's question, in these words.
    Ask {
        trigger: Trigger,
        question: Question<String>,
    },
    Escalate {
        level: Level,
        unknown: String,
    },

    StartInterview(Opening),
    Round(RoundInput),
    CloseInterview(Closing),
    PauseInterview {
        until: Message,
    },
    ResumeInterview,

    /// `text` is the preferences with the settings made.
    SetPreferences {
        settings: Vec<Setting>,
        text: String,
    },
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

    fn needs(&self, view: View) -> Vec<Need> {
        needs::changes(view)
    }

    fn apply(&self, state: &mut State, facts: &Facts, out: &mut Outbox) -> Decided<()> {
        self.name_workflow_if_elsewhere(state, facts, out);
        match self {
            Self::Start {
                plan,
                spec_is_given,
            } => start(state, facts, plan.clone(), *spec_is_given, out)?,
            Self::StartFromInterview {
                plan,
                slug,
                lane,
                brief: (path, text),
            } => {
                let mut plan = plan.clone();
                plan.approval = approval_in_interview(state, slug);
                let spec = plan.documents.spec.clone();
                start(state, facts, plan, true, out)?;
                interviews::hand_on(&mut state.sessions, slug, *lane, out);
                out.tell_agent(say::agent::handed_on(spec, path));
                out.write(path, text);
            }
            Self::ListTasks(list) => list_tasks(state, facts, list, out)?,
            Self::Approve { subject, lane, .. }
                if lane.is_some() || is_about_interview(state, *subject) =>
            {
                let consent = facts.consent(state, "approve interview")?;
                interviews::approve(state, facts, consent, *lane, out)?;
            }
            Self::Approve {
                subject,
                force,
                sign,
                ..
            } => {
                let consent = facts.consent(state, "approve")?;
                let named = barrier(*subject);
                if renews_receipt(state, named, *sign) {
                    let (workflow, context) = facts.subject(state)?;
                    approval::renew(workflow, context, consent, out)?;
                } else if !repeats_interview(state, named) {
                    approve(state, facts, consent, named, force.as_deref(), out)?;
                }
                if *sign {
                    let (workflow, context) = facts.subject(state)?;
                    signing::sign(workflow, context, consent, out)?;
                }
            }
            Self::Reject { subject, reason } if is_about_interview(state, *subject) => {
                let consent = facts.consent(state, "reject interview")?;
                let reason = redact::for_storage(reason, 1000).into();
                interviews::reject(state, facts, consent, reason, out)?;
            }
            Self::Reject { subject, reason } => {
                let consent = facts.consent(state, "reject")?;
                let (workflow, context) = facts.subject_in_force(state)?;
                let named = barrier(*subject);
                let due = named
                    .or(workflow.due())
                    .unwrap_or(Barrier::Gate(Gate::Merge));
                if workflow.has_reached_gate_3() && due == Barrier::Gate(Gate::Merge) {
                    approval::reject_as_task(workflow, context, consent, reason, out)?;
                } else {
                    let reason = redact::for_storage(reason, 1000).into();
                    approval::reject(workflow, context, consent, named, reason, out)?;
                }
            }
            Self::Decide { shorthand } => {
                let consent = facts.consent(state, "decide")?;
                let (workflow, context) = facts.subject_in_force(state)?;
                approval::decide(workflow, context, consent, shorthand, out)?;
            }
            Self::Park { reason } => {
                let consent = facts.consent(state, "park")?;
                let (workflow, _) = facts.subject_in_force(state)?;
                lifecycle::park(workflow, consent, reason, out);
            }
            Self::Resume { answer } => {
                let consent = facts.consent(state, "resume")?;
                let (workflow, context) = facts.subject(state)?;
                if let Some(answer) = answer {
                    lifecycle::answer(workflow, context, consent, answer, out)?;
                }
                lifecycle::resume(workflow, context, consent, out);
                for (_, session) in state.sessions.iter_mut() {
                    session.confirmations.resolve();
                }
            }
            Self::Cancel => cancel(state, facts, facts.consent(state, "cancel")?, out)?,
            Self::Pause => {
                let (workflow, _) = facts.subject_in_force(state)?;
                if !workflow.pause_on_request(say::someone_paused_it(), out) {
                    let hold = workflow.hold.as_ref();
                    out.tell_person(hold.map_or_else(say::no_loop_to_pause, Hold::describe));
                }
            }
            Self::Defer { reason } => {
                let consent = facts.consent(state, "defer")?;
                let (workflow, context) = facts.subject_in_force(state)?;
                let reason = redact::for_storage(reason, 300);
                task_loop::defer(workflow, context, consent, &reason, out)?;
            }
            Self::Prove(claims) => {
                let (workflow, context) = facts.subject(state)?;
                proofs::prove(workflow, context, claims, out)?;
            }

            Self::Skip { reason } => {
                let consent = facts.consent(state, "skip")?;
                let owed = &mut state.sessions.current.interviews;
                interviews::skip(owed, consent, reason.as_deref(), facts.now, out)?;
            }
            Self::Assume { assumption } => {
                interviews::assume(&mut state.sessions.current.interviews, assumption, out)
            }
            Self::Allow { code } => {
                let consent = facts.consent(state, "allow")?;
                grants::give(&mut state.grants, consent, code, facts.now, out)?;
            }
            Self::AutonomyOn { span } => {
                let consent = facts.consent(state, "autonomy on")?;
                autonomy::turn_on(state, facts, consent, *span, out);
            }
            Self::AutonomyOff => autonomy::turn_off(state, facts, out),
            Self::Ask { trigger, question } => {
                let session = &mut state.sessions.current;
                session.notes.first_time(Once::Trigger(*trigger));
                session.confirmations.await_answer(*trigger, question);
            }
            Self::Escalate { level, unknown } => {
                consulting::escalate(state, *level, &redact::for_storage(unknown, 200), out)
            }

            Self::StartInterview(opening) => {
                interviews::start(&mut state.sessions, facts, opening.clone(), out)?
            }
            Self::Round(round) => interviews::round(state, facts, round, out)?,
            Self::CloseInterview(closing) => interviews::close(state, facts, closing, out)?,
            Self::PauseInterview { until } => interviews::pause(state, facts, until.clone(), out)?,
            Self::ResumeInterview => interviews::resume(state, facts, out)?,

            Self::SetPreferences { settings, text } => {
                let consent = facts.consent(state, "config set")?;
                trust::set_preferences(state, facts, consent, settings, text, out);
            }
            Self::Trust(file) => {
                trust::trust(state, facts, facts.consent(state, "trust")?, file, out)?
            }
            Self::Uninstalled => out.log(Event::Uninstalled),
        }
        Ok(())
    }
}

impl Command {
    /// A person's decision about a workflow that is not checked out here says which one it was.
    fn name_workflow_if_elsewhere(&self, state: &State, facts: &Facts, out: &mut Outbox) {
        let is_decision = matches!(
            self,
            Self::Approve { .. } | Self::Reject { .. } | Self::Decide { .. } | Self::Defer { .. }
        );
        if is_decision
            && let Some(workflow) = state.workflows.subject()
            && !workflow.place.is_at(&facts.here)
        {
            out.tell_person(say::acting_on(&workflow.title, workflow.place.branch()));
        }
    }
}

pub(super) fn list_tasks(
    state: &mut State,
    facts: &Facts,
    list: &List,
    out: &mut Outbox,
) -> Decided<()> {
    // For the agent, the hook after its call runs the checks.
    let is_left_to_hook = facts.actor.channel == Channel::Agent && state.has_hook(Hook::PostTool);
    let (workflow, context) = facts.subject_in_force(state)?;
    task_list::list(workflow, context, list, out)?;
    if !is_left_to_hook {
        verification::take_baseline(workflow, context, out)?;
    }
    Ok(catch_up::follow_owner(state, facts, out)?)
}

/// The approval that a person gave the spec of this interview, in any session.
fn approval_in_interview(state: &State, slug: &str) -> Option<SpecApproval> {
    state
        .sessions
        .iter()
        .filter_map(|(_, session)| session.interviews.latest.as_ref())
        .filter(|interview| interview.slug == slug)
        .find_map(|interview| interview.spec.approval.clone())
}

fn barrier(subject: Option<Subject>) -> Option<Barrier> {
    match subject? {
        Subject::Barrier(barrier) => Some(barrier),
        Subject::Interview => None,
    }
}

/// Whether Gate 3 is approved again, which makes a new receipt.
fn renews_receipt(state: &State, named: Option<Barrier>, signs: bool) -> bool {
    let is_gate_3 = named == Some(Barrier::Gate(Gate::Merge)) || (named.is_none() && signs);
    is_gate_3
        && state
            .in_force()
            .is_some_and(|workflow| workflow.phase() == Phase::Closure)
}

/// Whether it is for Gate 1 after an interview has passed that, which is no error.
fn repeats_interview(state: &State, named: Option<Barrier>) -> bool {
    let Some(workflow) = state.in_force() else {
        return false;
    };
    let spec = workflow.documents.spec.as_ref();
    named == Some(Barrier::Gate(Gate::Spec))
        && state.validated.iter().any(|done| Some(&done.spec) == spec)
        && workflow.gates.next() == Some(Gate::Review)
}

/// If no subject is named, a waiting interview comes before the workflow's gates.
fn is_about_interview(state: &State, subject: Option<Subject>) -> bool {
    match (subject, &state.sessions.current.interviews.latest) {
        (Some(subject), _) => subject == Subject::Interview,
        (None, Some(interview)) => {
            interview.awaits_person()
                && (interview.is_open() || state.workflows.subject().is_none())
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
) -> Decided<()> {
    let is_agent = facts.actor.consent().is_none();
    if plan.is_approved {
        facts.consent(state, "start --approved")?;
    }
    if let Some(interview) = &mut state.sessions.current.interviews.latest {
        if plan.waiver == Some(Waiver::Quick) && is_agent {
            discovery::check_quick(interview)?;
        }
        if !spec_is_given && interview.has_spec_to_hand_on() {
            plan.documents.spec = Some(interview.spec_path());
            plan.approval = interview.spec.approval.clone();
            discovery::hand_on(interview, interview.lane(), out);
        }
    }
    let previous = state.workflows.at(&plan.place.home);
    if let Some(running) = previous.filter(|workflow| workflow.phase() != Phase::Closure) {
        let cause = say::still_running(&running.title);
        return Err(Error::new(cause, say::finish_or_cancel()).into());
    }
    if is_agent && let Some(unfinished) = unfinished_work(state, facts) {
        let cause = say::own_work_unfinished(&unfinished.title, unfinished.place.branch());
        return Err(Error::new(cause, say::person_starts()).into());
    }
    while let Some(previous) = state.workflows.at(&plan.place.home) {
        state.workflows.end(previous.id);
    }
    state.sessions.current.plan = None;
    let context = facts.context_of(state, plan.id(facts.now));
    let workflow = lifecycle::start(plan, context, out)?;
    state.workflows.subject = Some(workflow.id);
    state.workflows.add(workflow);
    Ok(())
}

/// The session's workflow that has not reached Gate 3. The agent may not start another, since that
/// would escape this one's spec and limits.
fn unfinished_work<'a>(state: &'a State, facts: &'a Facts) -> Option<&'a Workflow> {
    View { state, facts }.governing().find(|workflow| {
        let belongs_to_session = match workflow.owner {
            Owner::Awaited => workflow.place.is_provisional(),
            _ => workflow.owner.binds(&state.sessions.id),
        };
        belongs_to_session && !workflow.has_reached_gate_3()
    })
}

/// Approving Gate 1 also settles the interview that the actor's or the owner's session owes.
pub(super) fn approve(
    state: &mut State,
    facts: &Facts,
    consent: Consent,
    named: Option<Barrier>,
    force: Option<&str>,
    out: &mut Outbox,
) -> Decided<()> {
    let (workflow, context) = facts.subject_in_force(state)?;
    let approved = approval::approve(workflow, context, consent, named, force, out)?;
    if approved != Barrier::Gate(Gate::Spec) {
        return Ok(());
    }
    let owner = workflow.owner.clone();
    for (id, session) in state.sessions.iter_mut() {
        if owner.binds(id) || facts.actor.session.as_ref() == Some(id) {
            interviews::answer_by_spec(&mut session.interviews, consent, facts.now, out);
        }
    }
    Ok(())
}

/// Ends the workflow, and the interviews that are due: the actor's own or, from a terminal, every
/// session's.
fn cancel(state: &mut State, facts: &Facts, _: Consent, out: &mut Outbox) -> Result<()> {
    for session in state.sessions.reached_by(&facts.actor) {
        session.confirmations.resolve();
        if let Some(owed) = session.interviews.cancel() {
            out.tell_person(say::interview_cancelled(text::one_line(&owed.request)));
            out.log(Event::InterviewCancelled {
                request: owed.request,
            });
        }
    }
    if let Some(workflow) = state.workflows.subject().cloned() {
        state.workflows.end(workflow.id);
        out.tell_person(say::cancelled(&workflow.title));
        out.log(Event::WorkflowCancelled {
            phase: workflow.phase(),
            title: workflow.title,
        });
    }
    if out.events.is_empty() {
        if !state.workflows.is_empty() {
            return Err(state.workflows.absent());
        }
        out.tell_person(say::nothing_to_cancel());
    }
    Ok(())
}
