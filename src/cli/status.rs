//! `status`.

use anstyle::Style;
use clap::Args;
use serde_json::{Value, json};

use super::styles::{BAD, FAINT, GOOD, NOTABLE, PLAIN, STRONG};
use super::{Console, overview};
use crate::engine::{Query, View, needs};
use crate::interview::standing;
use crate::model::{Channel, ErrorKind, Gate, Known, Message, Phase, Result, Word, text};
use crate::project::Project;
use crate::say;
use crate::workflow::report::{GateStatus, Report, gate_status};
use crate::workflow::{Place, Workflow, binding, waivers};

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

/// What `status` prints.
enum Page {
    Json(Value),
    Overview(Vec<overview::Row>),
    Text(Text),
}

struct Text {
    /// Or why there is none.
    workflow: Result<WorkflowText, Message>,
    asides: Vec<Message>,
    next_step: Message,
}

struct WorkflowText {
    title: String,
    phase: Phase,
    rows: Vec<Row>,
}

struct Row {
    label: Message,
    value: Message,
    style: Style,
    /// The document or the branch that it is about.
    subject: Option<String>,
}

impl Status {
    pub fn run(&self, project: &Project, console: &mut Console) -> Result<()> {
        let query = Query {
            needs: if self.all {
                needs::everything
            } else {
                needs::changes
            },
            read: &|view| Ok((self.page(view)?, self.awaits_person(view)?)),
        };
        let (page, awaits_person) = console.decide(project, &query)?;
        if console.invocation.is_behind {
            console.tell_person(say::state_unwritable());
        }
        match page {
            Page::Json(value) => console.json(&value)?,
            Page::Overview(rows) => overview::show(&rows, console)?,
            Page::Text(text) => show(&text, console)?,
        }
        if self.check && awaits_person {
            return Err(ErrorKind::AlreadyShown.into());
        }
        Ok(())
    }

    fn page(&self, view: View) -> Known<Page> {
        Ok(match (self.all, self.json) {
            (false, false) => Page::Text(as_text(view)?),
            (false, true) => Page::Json(as_json(view)?),
            (true, false) => Page::Overview(overview::each(view, overview::row)?),
            (true, true) => Page::Json(overview::each(view, as_json)?.into()),
        })
    }

    fn awaits_person(&self, view: View) -> Known<bool> {
        let mut waits = awaiting(view)?;
        if self.all {
            waits.extend(overview::each(view, awaiting)?.concat());
        }
        Ok(!waits.is_empty())
    }
}

fn awaiting(view: View) -> Known<Vec<Message>> {
    let mut waits = view.awaiting()?;
    waits.extend(view.stall());
    waits.extend(view.calls_waiting());
    waits.extend(view.facts.withheld.trust_notice());
    Ok(waits)
}

fn as_json(view: View) -> Known<Value> {
    let voice = view.voice();
    let workflow = view.workflow();
    let gates = workflow
        .map(|workflow| gates_as_json(view, workflow))
        .transpose()?;
    let hold = workflow.and_then(|w| w.hold.as_ref());
    let waits: Vec<_> = awaiting(view)?.iter().map(|wait| voice.say(wait)).collect();
    Ok(json!({
        "running": workflow.is_some(),
        "title": workflow.map(|w| &w.title),
        "branch": workflow.and_then(|w| w.place.branch()),
        "base": workflow.and_then(|w| w.place.base_branch()),
        "linearIssue": workflow.and_then(|w| w.issue.as_ref()),
        "phase": workflow.map(Workflow::phase),
        "executionMode": workflow.map(|w| w.effective_mode(&view.facts.prefs)),
        "taskIndex": workflow.map(|w| w.progress.done),
        "totalTasks": workflow.map(|w| w.progress.total),
        "gatesPassed": workflow.map(|w| w.gates.passed().collect::<Vec<_>>()),
        "awaitingGate": workflow.and_then(Workflow::awaited_gate),
        "gates": gates,
        "checkpoint": workflow.is_some_and(|w| w.progress.checkpoint.is_some()),
        "hold": hold.map(|hold| json!({"kind": hold.kind, "reason": voice.say(&hold.reason)})),
        "parked": workflow.is_some_and(|w| !w.is_in_force()),
        "interviewDue": view.interview_due().is_some(),
        "autonomy": view.autonomy_left().is_some(),
        "awaitsPerson": waits,
        "next": voice.say(&view.next_for_person()?),
    }))
}

fn gates_as_json(view: View, workflow: &Workflow) -> Known<Vec<Value>> {
    let mut gates = Vec::new();
    for gate in Gate::ALL {
        let status = gate_status(workflow, view.context_of(workflow), gate)?;
        gates.push(json!({"gate": gate, "status": status, "path": workflow.documents.of(gate)}));
    }
    Ok(gates)
}

fn as_text(view: View) -> Known<Text> {
    let workflow = match view.state.workflows.require() {
        Ok(workflow) => Ok(workflow_as_text(view, workflow)?),
        Err(absent) => Err(absent.cause),
    };
    Ok(Text {
        workflow,
        asides: asides(view)?,
        next_step: view.next_for_person()?,
    })
}

fn workflow_as_text(view: View, workflow: &Workflow) -> Known<WorkflowText> {
    let mut rows = Vec::new();
    for gate in Gate::ALL {
        rows.push(gate_row(view, workflow, gate)?);
    }
    if workflow.progress.total > 0 {
        rows.push(Row {
            label: say::tasks_label(),
            value: describe_tasks(view, workflow),
            style: PLAIN,
            subject: None,
        });
    }
    if let Some(reason) = &workflow.parked {
        rows.push(Row {
            label: say::parked_label(),
            value: reason.into(),
            style: NOTABLE,
            subject: None,
        });
    }
    let title = match &workflow.issue {
        Some(issue) => format!("{} ({issue})", workflow.title),
        None => workflow.title.clone(),
    };
    Ok(WorkflowText {
        title,
        phase: workflow.phase(),
        rows,
    })
}

fn gate_row(view: View, workflow: &Workflow, gate: Gate) -> Known<Row> {
    let context = view.context_of(workflow);
    let status = gate_status(workflow, context, gate)?;
    let (value, style) = match status {
        GateStatus::Approved => (status.describe(), GOOD),
        GateStatus::Forced | GateStatus::Reopened => (status.describe(), BAD),
        GateStatus::Waived | GateStatus::Adopted => (status.describe(), NOTABLE),
        GateStatus::Awaiting => (status.describe(), STRONG),
        GateStatus::Due => (status.describe(), PLAIN),
        GateStatus::Ahead if !workflow.is_in_force() => (say::status_lifted(), NOTABLE),
        GateStatus::Ahead if waivers::waiver(context, gate).is_some() => {
            (say::status_to_be_waived(), FAINT)
        }
        GateStatus::Ahead => (status.describe(), FAINT),
    };
    let subject = match gate {
        _ if status == GateStatus::Waived => None,
        Gate::Merge => workflow.place.home.branch.as_deref(),
        Gate::Spec | Gate::Review => workflow.documents.of(gate),
    };
    Ok(Row {
        label: gate.into(),
        value,
        style,
        subject: subject.map(str::to_owned),
    })
}

fn describe_tasks(view: View, workflow: &Workflow) -> Message {
    let progress = &workflow.progress;
    let budget = &workflow.budget;
    let prefs = &view.facts.prefs;
    let attempt = (progress.done < progress.total)
        .then(|| say::at_attempt(budget.attempt, budget.attempt_cap(prefs)));
    let put_off = (progress.put_off() > 0).then(|| say::of_which_put_off(progress.put_off()));
    say::tasks_done(
        progress.done,
        progress.total,
        put_off,
        workflow.effective_mode(prefs),
        attempt,
    )
}

/// What is worth knowing beside the workflow and the next step.
fn asides(view: View) -> Known<Vec<Message>> {
    let facts = view.facts;
    let mut asides = Vec::new();
    if let Some(workflow) = view.workflow() {
        let context = view.context_of(workflow);
        if workflow.is_at_or_past_gate_3() {
            asides.push(Message::lines(
                Report::of(workflow, context)?.summary_for_gate(),
            ));
        } else if facts.prefs.verify.commands.is_empty() && !facts.withheld.checks {
            asides.push(
                say::no_checks_set()
                    .then(" ")
                    .then(say::set_checks("COMMAND")),
            );
        }
        asides.extend(binding::unanswered_rejection(workflow, context)?.map(say::you_sent_it_back));
    }
    asides.extend(view.calls_waiting());
    if let Some(interview) = view.session().interviews.open() {
        asides.push(say::status_interview(
            &interview.topic,
            standing::summary(interview),
        ));
    }
    asides.extend(other_workflows(view));
    if view.autonomy_left().is_some() {
        asides.push(view.describe_autonomy());
    }
    if facts.prefs.observes() {
        asides.push(say::observing());
    }
    asides.extend(facts.withheld.trust_notice());
    if let Some(workflow) = view.workflow()
        && let Some(gate) = workflow.gates.next()
    {
        asides.extend(binding::changes(workflow, view.context_of(workflow), gate)?);
    }
    asides.extend(facts.withheld.problems.clone());
    // The first wait is the next step.
    asides.extend(view.awaiting()?.into_iter().skip(1));
    let is_anothers = view
        .workflow()
        .is_some_and(|workflow| workflow.owner.is_other_than(&view.state.sessions.id));
    if facts.actor.channel == Channel::Agent
        && !is_anothers
        && let Some(step) = view.next_for_agent()?
    {
        asides.push(Message::from("For the agent: ").then(step));
    }
    asides.retain(|aside| !aside.is_empty());
    Ok(asides)
}

fn other_workflows(view: View) -> Option<Message> {
    let workflows = &view.state.workflows;
    let others = workflows
        .lazy()
        .iter()
        .filter(|other| Some(other.id()) != workflows.subject);
    let branches: Vec<_> = others
        .map(|other| other.place())
        .filter_map(Place::branch)
        .cloned()
        .collect();
    if branches.is_empty() {
        return None;
    }
    Some(say::other_workflows(text::clip(&branches.join(", "), 200)))
}

fn show(text: &Text, console: &mut Console) -> Result<()> {
    match &text.workflow {
        Ok(workflow) => show_workflow(workflow, console)?,
        Err(why_none) => console.say(why_none)?,
    }
    for aside in &text.asides {
        console.line("")?;
        console.say(aside)?;
    }
    let label = console.paint(STRONG, &console.voice().say(&say::next_label()));
    write!(console.raw(), "\n{label} ")?;
    console.say(&text.next_step)
}

fn show_workflow(workflow: &WorkflowText, console: &mut Console) -> Result<()> {
    let voice = console.voice();
    let mut lines = vec![
        console.paint(STRONG, &workflow.title),
        phases(workflow.phase, console),
        String::new(),
    ];
    for row in &workflow.rows {
        let label = text::padded(&voice.say(&row.label), 19);
        let mut value = console.paint(row.style, &voice.say(&row.value));
        if let Some(subject) = &row.subject {
            value += &console.paint(FAINT, &format!("  ({subject})"));
        }
        lines.push(format!("  {label}  {value}").trim_end().to_owned());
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
