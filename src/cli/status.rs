//! `status`.

use anstyle::Style;
use clap::Args;
use serde_json::{Value, json};

use super::styles::{BAD, FAINT, GOOD, NOTABLE, PLAIN, STRONG};
use super::{Console, overview};
use crate::engine::View;
use crate::interview::standing;
use crate::model::{Channel, Error, Gate, Message, Phase, Result, Word, text};
use crate::project::{Depth, Project};
use crate::say::{self, Voice};
use crate::workflow::report::{GateStatus, Report, gate_status};
use crate::workflow::{How, Workflow, binding, waivers};

#[derive(Debug, Args)]
pub struct Status {
    /// List the workflow of every branch
    #[arg(long)]
    all: bool,
    /// For programs
    #[arg(long)]
    json: bool,
    /// Exit 1 while anything awaits a person
    #[arg(long)]
    check: bool,
}

impl Status {
    pub fn run(&self, project: &mut Project, console: &mut Console) -> Result<()> {
        if self.all {
            project.depth = Depth::Everything;
        }
        // Repairs are made where they can be, and the position is shown even where they cannot.
        let moment = if !project.has_state() {
            project.peek()?
        } else if let Ok(moment) = project.refresh() {
            moment
        } else {
            project.tell_person(say::state_unwritable());
            project.peek()?
        };
        let states = if self.all {
            overview::each(&moment.state)
        } else {
            vec![moment.state.clone()]
        };
        let views: Vec<_> = states
            .iter()
            .map(|state| View {
                state,
                facts: &moment.facts,
            })
            .collect();
        match (self.all, self.json) {
            (false, false) => show(moment.view(), project.voice, console)?,
            (false, true) => console.json(&as_json(moment.view(), project.voice))?,
            (true, false) => overview::show(&views, project.voice, console)?,
            (true, true) => console.json(
                &views
                    .iter()
                    .map(|view| as_json(*view, project.voice))
                    .collect(),
            )?,
        }
        let awaits_person = views
            .into_iter()
            .chain([moment.view()])
            .any(|view| !awaiting(view).is_empty());
        if self.check && awaits_person {
            Err(Error::already_shown())
        } else {
            Ok(())
        }
    }
}

/// The gate's standing: a word for programs, words for people, and a style.
fn standing(view: View, workflow: &Workflow, gate: Gate) -> (&'static str, Message, Style) {
    let status = gate_status(workflow, view.situation(), gate);
    let (words, style) = match status {
        GateStatus::Approved => (status.describe(), GOOD),
        GateStatus::Forced | GateStatus::Reopened => (status.describe(), BAD),
        GateStatus::Waived | GateStatus::Adopted => (status.describe(), NOTABLE),
        GateStatus::Awaiting => (status.describe(), STRONG),
        GateStatus::Due => (status.describe(), PLAIN),
        GateStatus::Ahead if !workflow.is_in_force() => (say::status_lifted(), NOTABLE),
        GateStatus::Ahead if waivers::waiver(view.situation(), gate).is_some() => {
            (say::status_to_be_waived(), FAINT)
        }
        GateStatus::Ahead => (status.describe(), FAINT),
    };
    (status.word(), words, style)
}

fn awaiting(view: View) -> Vec<Message> {
    let others = [
        view.stall(),
        view.calls_waiting(),
        view.facts.withheld.trust_notice(),
    ];
    view.awaiting()
        .into_iter()
        .chain(others.into_iter().flatten())
        .collect()
}

fn as_json(view: View, voice: Voice) -> Value {
    let workflow = view.workflow();
    let gates = workflow.map(|w| {
        Gate::ALL.map(|gate| json!({"gate": gate, "status": standing(view, w, gate).0, "path": w.documents.of(gate)}))
    });
    let hold = workflow.and_then(|w| w.hold.as_ref());
    json!({
        "running": workflow.is_some(),
        "title": workflow.map(|w| &w.title),
        "branch": workflow.and_then(|w| w.place.branch()),
        "base": workflow.and_then(|w| w.place.base_branch()),
        "linearIssue": workflow.and_then(|w| w.issue.as_ref()),
        "phase": workflow.map(Workflow::phase),
        "executionMode": workflow.map(|w| w.effective_mode(&view.facts.prefs)),
        "taskIndex": workflow.map(|w| w.progress.done),
        "totalTasks": workflow.map(|w| w.progress.total),
        "gatesPassed": workflow.map(|w| Vec::from_iter(w.gates.passed())),
        "awaitingGate": workflow.and_then(Workflow::awaited_gate),
        "gates": gates,
        "checkpoint": workflow.is_some_and(|w| w.progress.checkpoint.is_some()),
        "hold": hold.map(|hold| json!({"kind": hold.kind, "reason": voice.say(&hold.reason)})),
        "parked": workflow.is_some_and(|w| !w.is_in_force()),
        "interviewDue": view.interview_due().is_some(),
        "autonomy": view.autonomy_left().is_some(),
        "awaitsPerson": Vec::from_iter(awaiting(view).iter().map(|wait| voice.say(wait))),
        "next": voice.say(&view.next_for_person()),
    })
}

fn show(view: View, voice: Voice, console: &mut Console) -> Result<()> {
    match view.workflow() {
        Some(workflow) => show_workflow(view, workflow, voice, console)?,
        None => console.line(&voice.say(&view.state.workflows.absent().cause))?,
    }
    for aside in asides(view) {
        console.line(&format!("\n{}", voice.say(&aside)))?;
    }
    let label = console.paint(STRONG, &voice.say(&say::next_label()));
    write!(console.raw(), "\n{label} ")?;
    console.line(&voice.say(&view.next_for_person()))
}

/// What is worth knowing beside the workflow and the next step.
fn asides(view: View) -> Vec<Message> {
    let mut asides = Vec::new();
    if let Some(workflow) = view.workflow() {
        match Report::of(workflow, view.situation()) {
            Some(report) => asides.push(Message::lines(report.digest_for_gate())),
            None if view.facts.prefs.verify.commands.is_empty() && !view.facts.withheld.checks => {
                asides.push(
                    say::no_checks_set()
                        .then(" ")
                        .then(say::set_checks("COMMAND")),
                );
            }
            None => {}
        }
        asides.extend(
            binding::unanswered_rejection(workflow, view.situation().evidence)
                .map(say::you_sent_it_back),
        );
    }
    asides.retain(|aside| !aside.is_empty());
    asides.extend(view.calls_waiting());
    if let Some(inquiry) = view.session().interview.open_inquiry() {
        asides.push(say::status_interview(
            &inquiry.topic,
            standing::summary(inquiry),
        ));
    }
    let others = view
        .state
        .workflows
        .all
        .iter()
        .filter(|other| Some(*other) != view.workflow());
    let branches: Vec<_> = others.filter_map(|other| other.place.branch()).collect();
    if !branches.is_empty() {
        asides.push(say::other_workflows(text::clip(&branches.join(", "), 200)));
    }
    if view.autonomy_left().is_some() {
        asides.push(view.describe_autonomy());
    }
    if view.facts.prefs.observes() {
        asides.push(say::observing());
    }
    asides.extend(view.facts.withheld.trust_notice());
    if let Some(workflow) = view.workflow() {
        asides.extend(
            workflow
                .gates
                .next()
                .and_then(|gate| binding::changes(workflow, view.situation().evidence, gate)),
        );
    }
    asides.extend(view.facts.withheld.problems.clone());
    // The first wait is the next step.
    asides.extend(view.awaiting().into_iter().skip(1));
    let is_anothers = view.workflow().is_some_and(|workflow| {
        !workflow.owner.is_vacant() && !workflow.owner.is(&view.state.sessions.id)
    });
    if view.facts.actor.channel == Channel::Agent && !is_anothers {
        asides.extend(
            view.next_for_agent()
                .map(|step| Message::from("For the agent: ").then(step)),
        );
    }
    asides
}

fn show_workflow(
    view: View,
    workflow: &Workflow,
    voice: Voice,
    console: &mut Console,
) -> Result<()> {
    let issue = workflow
        .issue
        .as_ref()
        .map(|issue| format!(" ({issue})"))
        .unwrap_or_default();
    let title = console.paint(STRONG, &format!("{}{issue}", workflow.title));
    let mut lines = vec![title, phases(workflow.phase(), console), String::new()];
    let mut row = |label: Message, value: String| {
        lines.push(
            format!("  {}  {value}", text::padded(&voice.say(&label), 19))
                .trim_end()
                .to_owned(),
        );
    };
    for gate in Gate::ALL {
        let (status, words, style) = standing(view, workflow, gate);
        let mut value = console.paint(style, &voice.say(&words));
        let subject = if gate == Gate::Merge {
            workflow.place.branch()
        } else {
            workflow.documents.of(gate)
        };
        if let Some(subject) = subject.filter(|_| status != How::Waived.word()) {
            value += &console.paint(FAINT, &format!("  ({subject})"));
        }
        row(gate.into(), value);
    }
    let (progress, prefs) = (&workflow.progress, &view.facts.prefs);
    if progress.total > 0 {
        let attempt = say::at_attempt(workflow.budget.attempt, workflow.budget.attempt_cap(prefs));
        let attempt = (progress.done < progress.total).then_some(attempt);
        let put_off = Some(progress.put_off())
            .filter(|count| *count > 0)
            .map(say::of_which_put_off);
        let done = say::tasks_done(
            progress.done,
            progress.total,
            put_off,
            workflow.effective_mode(prefs),
            attempt,
        );
        row(say::tasks_label(), voice.say(&done));
    }
    if let Some(reason) = &workflow.parked {
        row(say::parked_label(), console.paint(NOTABLE, reason));
    }
    Ok(writeln!(console.raw(), "{}", lines.join("\n"))?)
}

/// The phases in a line. The two that most workflows never have are shown only while they last.
fn phases(current: Phase, console: &Console) -> String {
    let mut shown = Vec::new();
    for &phase in Phase::ALL {
        if phase == current {
            shown.push(console.paint(STRONG, &format!("[{phase}]")));
        } else if !matches!(phase, Phase::Intake | Phase::Replan) {
            shown.push(console.paint(FAINT, phase.word()));
        }
    }
    shown.join(" > ")
}
