//! The report for people, before it has a format: the verdict first, then flags, criteria, tasks
//! and the rest.

use crate::model::{Channel, Gate, Message, redact, text};
use crate::say::{self, Voice};
use crate::workflow::proofs::Proof;
use crate::workflow::report::{GateStatus, Report, TaskLine, TaskStatus};

/// A forge takes a description of some 65,000 characters. The JSON has everything.
const MAX_ITEMS: usize = 50;

pub struct Outline {
    pub title: String,
    pub verdict: String,
    pub tone: Tone,
    /// The size of the change, and what it cost.
    pub summary: String,
    pub sections: Vec<Section>,
}

pub struct Section {
    pub heading: String,
    pub items: Vec<Item>,
    /// The line that counts the items that are not shown.
    pub more: Option<String>,
    /// The section is for reference only, so a format may collapse it.
    pub is_reference: bool,
}

pub struct Item {
    pub tone: Tone,
    /// A path or a command, shown before the words.
    pub code: Option<String>,
    pub words: String,
    /// Shown beneath the words, followed by `note_code`, which is a path.
    pub note: Option<String>,
    pub note_code: Option<String>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Tone {
    Good,
    Open,
    Notable,
    Bad,
    Plain,
}

struct Writer {
    voice: Voice,
}

pub fn of(report: &Report, voice: Voice) -> Outline {
    let writer = Writer { voice };
    let workflow = &report.workflow;
    let title = match &workflow.issue {
        Some(issue) if *issue != workflow.title => format!("{} ({issue})", workflow.title),
        _ => workflow.title.clone(),
    };
    let cost = report
        .data
        .logged
        .cost
        .map(|dollars| say::it_cost(format!("{dollars:.2}")));
    let mut sections = vec![
        writer.flags(report),
        writer.criteria(report),
        writer.tasks(report),
        writer.checks(report),
        writer.gates(report),
        writer.bypasses(report),
        writer.files(report),
    ];
    sections.retain(|section| !section.items.is_empty());
    let [.., (_, merge_gate)] = report.gates;
    let tone = if !report.flags.is_empty() {
        Tone::Notable
    } else if matches!(merge_gate, GateStatus::Approved | GateStatus::Awaiting) {
        Tone::Good
    } else {
        Tone::Open
    };
    Outline {
        title,
        verdict: writer.say(&report.verdict()),
        tone,
        summary: writer.say(&Message::join(report.size().into_iter().chain(cost), " ")),
        sections,
    }
}

impl Writer {
    fn say(&self, message: &Message) -> String {
        text::one_line(&self.voice.say(message))
    }

    fn item(&self, tone: Tone, words: impl Into<Message>) -> Item {
        Item {
            tone,
            code: None,
            words: self.say(&words.into()),
            note: None,
            note_code: None,
        }
    }

    fn section(&self, heading: Message, mut items: impl Iterator<Item = Item>) -> Section {
        let shown = items.by_ref().take(MAX_ITEMS).collect();
        let more = match items.count() {
            0 => None,
            count => Some(self.say(&say::and_more(count))),
        };
        Section {
            heading: self.say(&heading),
            items: shown,
            more,
            is_reference: false,
        }
    }

    fn flags(&self, report: &Report) -> Section {
        let flags = report.flags.iter().map(|flag| Item {
            code: flag.path.clone(),
            ..self.item(Tone::Notable, &flag.detail)
        });
        self.section(say::heading_flags(), flags)
    }

    fn criteria(&self, report: &Report) -> Section {
        let proven = report
            .criteria
            .iter()
            .filter(|(_, proof)| proof.is_some())
            .count();
        let items = report.criteria.iter().map(|(criterion, proof)| {
            let words = format!(
                "{}: {}",
                criterion.id,
                redact::for_storage(&criterion.text, 240)
            );
            match proof {
                Some(Proof::Manual(how)) => Item {
                    note: Some(self.say(&say::by_hand(how))),
                    ..self.item(Tone::Good, words)
                },
                Some(test) => Item {
                    note_code: Some(test.to_string()),
                    ..self.item(Tone::Good, words)
                },
                None => self.item(Tone::Open, words),
            }
        });
        self.section(say::heading_criteria(proven, report.criteria.len()), items)
    }

    fn tasks(&self, report: &Report) -> Section {
        let done = report
            .tasks
            .iter()
            .filter(|task| task.status == TaskStatus::Done)
            .count();
        let mut tasks: Vec<_> = report.tasks.iter().collect();
        // In a list that is cut short, what is not done must still be seen.
        if tasks.len() > MAX_ITEMS {
            tasks.sort_by_key(|task| task.status == TaskStatus::Done);
        }
        self.section(
            say::heading_tasks(done, tasks.len()),
            tasks.into_iter().map(|task| self.task(task)),
        )
    }

    fn task(&self, task: &TaskLine) -> Item {
        let effort = &task.effort;
        let mut remarks = Vec::new();
        let tone = match task.status {
            TaskStatus::Done => Tone::Good,
            TaskStatus::Open => Tone::Open,
            TaskStatus::Deferred => {
                remarks.push(say::put_off());
                Tone::Notable
            }
            TaskStatus::Dropped => {
                remarks.push(say::was_dropped());
                Tone::Notable
            }
        };
        if task.status == TaskStatus::Done
            && let Some(files) = &effort.files
        {
            remarks.push(match files.len() {
                1 => say::one_file(),
                count => say::files(count),
            });
        }
        if effort.attempts > 1 {
            remarks.push(say::attempts(effort.attempts));
        }
        let mut words = Message::from(&task.title);
        if !remarks.is_empty() {
            words = words
                .then(" (")
                .then(Message::join(remarks, ", "))
                .then(")");
        }
        self.item(tone, words)
    }

    fn checks(&self, report: &Report) -> Section {
        let items = report.checks.iter().map(|(command, passed)| {
            let item = match passed {
                Some(true) => self.item(Tone::Good, say::check_passed()),
                Some(false) => self.item(Tone::Bad, say::check_failed()),
                None => self.item(Tone::Open, say::check_not_run()),
            };
            Item {
                code: Some(command.clone()),
                ..item
            }
        });
        self.section(say::heading_checks(), items)
    }

    fn gates(&self, report: &Report) -> Section {
        self.section(
            say::heading_gates(),
            report
                .gates
                .iter()
                .map(|(gate, status)| self.gate(report, *gate, *status)),
        )
    }

    fn gate(&self, report: &Report, gate: Gate, status: GateStatus) -> Item {
        let tone = match status {
            GateStatus::Approved => Tone::Good,
            GateStatus::Forced | GateStatus::Waived | GateStatus::Adopted => Tone::Notable,
            GateStatus::Reopened => Tone::Bad,
            GateStatus::Awaiting | GateStatus::Due | GateStatus::Ahead => Tone::Open,
        };
        let mut words = Message::from(gate).then(": ").then(status.describe());
        if let Some(pass) = report.workflow.gates.valid_pass(gate) {
            let channel = match pass.channel {
                _ if status == GateStatus::Waived => None,
                Some(Channel::Terminal) => Some(say::in_a_terminal()),
                Some(Channel::SlashCommand) => Some(say::with_slash_command()),
                Some(Channel::Click) => Some(say::in_a_dialog()),
                _ => None,
            };
            words = words
                .then(pass.by.as_ref().map(say::by_person))
                .then(channel)
                .then(format!(", {}", pass.at.to_the_minute()));
        }
        self.item(tone, words)
    }

    fn bypasses(&self, report: &Report) -> Section {
        let items = report.data.logged.bypasses.iter().map(|bypass| {
            let mut item = self.item(Tone::Notable, text::clip(&bypass.warning, 200));
            item.code = Some(bypass.reason.clone());
            let why = text::one_line(&bypass.request);
            if bypass.has_a_reason() && !why.is_empty() {
                item.note = Some(why);
            }
            item
        });
        self.section(say::heading_bypasses(), items)
    }

    fn files(&self, report: &Report) -> Section {
        let items = report.files.iter().map(|path| Item {
            code: Some((*path).to_owned()),
            ..self.item(Tone::Plain, "")
        });
        Section {
            is_reference: true,
            ..self.section(say::heading_files(), items)
        }
    }
}
