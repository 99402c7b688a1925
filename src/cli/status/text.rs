//! `status` for people.

use anstyle::Style;

use crate::cli::Console;
use crate::cli::styles::{BAD, FAINT, GOOD, NOTABLE, PLAIN, STRONG};
use crate::engine::View;
use crate::interview::standing;
use crate::model::{Channel, Gate, Known, Message, Phase, Result, Word, text};
use crate::say;
use crate::workflow::report::{GateStatus, Report, gate_status};
use crate::workflow::{Workflow, binding, waivers};

pub struct TextPage {
    /// The workflow, or why there is none.
    workflow: Result<WorkflowText, Message>,
    notes: Vec<Message>,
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

pub fn page(view: View) -> Known<TextPage> {
    let workflow = match view.state.workflows.require() {
        Ok(workflow) => Ok(workflow_as_text(view, workflow)?),
        Err(absent) => Err(absent.cause),
    };
    Ok(TextPage {
        workflow,
        notes: notes(view)?,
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
        Some(issue) if *issue != workflow.title => format!("{} ({issue})", workflow.title),
        _ => workflow.title.clone(),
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
    let attempt = if progress.done < progress.total {
        Some(say::at_attempt(budget.attempt, budget.attempt_cap(prefs)))
    } else {
        None
    };
    let put_off = match progress.deferred_count() {
        0 => None,
        count => Some(say::of_which_put_off(count)),
    };
    say::tasks_done(
        (progress.done as usize).saturating_sub(progress.deferred.len()),
        progress.total,
        put_off,
        workflow.effective_mode(prefs),
        attempt,
    )
}

/// What is worth knowing beside the workflow and the next step.
fn notes(view: View) -> Known<Vec<Message>> {
    let facts = view.facts;
    let mut notes = Vec::new();
    if let Some(workflow) = view.workflow() {
        let context = view.context_of(workflow);
        if workflow.is_at_or_past_gate_3() {
            notes.push(Message::lines(
                Report::of(workflow, context)?.summary_for_gate(),
            ));
        } else if facts.prefs.verify.commands.is_empty() && !facts.withheld.checks {
            notes.push(
                say::no_checks_set()
                    .then(" ")
                    .then(say::set_checks("COMMAND")),
            );
        }
        if let Some(reason) = binding::unanswered_rejection(workflow, context)? {
            notes.push(say::you_sent_it_back(reason));
        }
    }
    notes.extend(view.calls_waiting());
    if let Some(interview) = view.session().interviews.open() {
        notes.push(say::status_interview(
            &interview.topic,
            standing::summary(interview),
        ));
    }
    notes.push(Message::lines(view.waiting_elsewhere()?));
    notes.extend(other_workflows(view));
    if view.autonomy_left().is_some() {
        notes.push(view.describe_autonomy());
    }
    if facts.prefs.observes() {
        notes.push(say::observing());
    }
    notes.extend(facts.withheld.trust_notice());
    if let Some(workflow) = view.workflow()
        && let Some(gate) = workflow.gates.next()
    {
        notes.extend(binding::changes(workflow, view.context_of(workflow), gate)?);
    }
    notes.extend(facts.withheld.problems.clone());
    // The first of these is shown as the next step.
    notes.extend(view.awaiting()?.into_iter().skip(1));
    let is_other_sessions = view
        .workflow()
        .is_some_and(|workflow| workflow.owner.is_other_than(&view.state.sessions.id));
    if facts.actor.channel == Channel::Agent
        && !is_other_sessions
        && let Some(step) = view.next_for_agent()?
    {
        notes.push(Message::from("For the agent: ").then(step));
    }
    notes.retain(|note| !note.is_empty());
    Ok(notes)
}

fn other_workflows(view: View) -> Option<Message> {
    let workflows = &view.state.workflows;
    let mut branches = Vec::new();
    for other in workflows.lazy() {
        if Some(other.id()) != workflows.subject
            && let Some(branch) = other.place().branch()
        {
            branches.push(branch.clone());
        }
    }
    if branches.is_empty() {
        return None;
    }
    Some(say::other_workflows(text::clip(&branches.join(", "), 200)))
}

pub fn show(page: &TextPage, console: &mut Console) -> Result<()> {
    match &page.workflow {
        Ok(workflow) => show_workflow(workflow, console)?,
        Err(why_none) => console.say(why_none)?,
    }
    for note in &page.notes {
        console.line("")?;
        console.say(note)?;
    }
    let label = console.paint(STRONG, &console.voice().say(&say::next_label()));
    write!(console.raw(), "\n{label} ")?;
    console.say(&page.next_step)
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
