//! The report for people, before it has a format: the verdict first, then flags, criteria, tasks and the rest.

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
    /// It is for looking things up in, so a format may fold it away or leave it out.
    pub is_reference: bool,
}

pub struct Item {
    pub tone: Tone,
    /// A path or a command, which stands before the words.
    pub code: Option<String>,
    pub words: String,
    /// What stands beneath them: words, and then a path.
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

struct Writer(Voice);

pub fn of(report: &Report, voice: Voice) -> Outline {
    let writer = Writer(voice);
    let workflow = &report.workflow;
    let issue = workflow
        .issue
        .as_ref()
        .filter(|issue| **issue != workflow.title)
        .map(|issue| format!(" ({issue})"));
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
    let [.., (_, merge)] = report.gates;
    Outline {
        title: format!("{}{}", workflow.title, issue.unwrap_or_default()),
        verdict: writer.say(&report.verdict()),
        tone: match merge {
            _ if !report.flags.is_empty() => Tone::Notable,
            GateStatus::Approved | GateStatus::Awaiting => Tone::Good,
            _ => Tone::Open,
        },
        summary: writer.say(&Message::join(report.size().into_iter().chain(cost), " ")),
        sections,
    }
}

impl Writer {
    fn say(&self, message: &Message) -> String {
        text::one_line(&self.0.say(message))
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
        let more = Some(items.count())
            .filter(|more| *more > 0)
            .map(|more| self.say(&say::and_more(more)));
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
        let mut tasks = Vec::from_iter(&report.tasks);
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
        let files = effort
            .files
            .as_ref()
            .filter(|_| task.status == TaskStatus::Done);
        remarks.extend(files.map(|files| {
            if files.len() == 1 {
                say::one_file()
            } else {
                say::files(files.len())
            }
        }));
        remarks.extend((effort.attempts > 1).then(|| say::attempts(effort.attempts)));
        let remarks = (!remarks.is_empty()).then(|| {
            Message::from(" (")
                .then(Message::join(remarks, ", "))
                .then(")")
        });
        self.item(tone, Message::from(&task.title).then(remarks))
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
        let how = report.workflow.gates.valid_pass(gate).map(|pass| {
            let way = match pass.channel {
                _ if status == GateStatus::Waived => None,
                Some(Channel::Terminal) => Some(say::in_a_terminal()),
                Some(Channel::SlashCommand) => Some(say::with_slash_command()),
                Some(Channel::Click) => Some(say::in_a_dialog()),
                _ => None,
            };
            Message::from(pass.by.as_ref().map(say::by_person))
                .then(way)
                .then(format!(", {}", pass.at.to_the_minute()))
        });
        self.item(
            tone,
            Message::from(gate)
                .then(": ")
                .then(status.describe())
                .then(how),
        )
    }

    fn bypasses(&self, report: &Report) -> Section {
        let items = report.data.logged.bypasses.iter().map(|bypass| Item {
            code: Some(bypass.reason.clone()),
            note: Some(text::one_line(&bypass.request))
                .filter(|why| bypass.has_a_reason() && !why.is_empty()),
            ..self.item(Tone::Notable, text::clip(&bypass.warning, 200))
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
