//! The report for people, before it has a format: the verdict first, then flags, criteria, tasks
//! and the rest.

use crate::model::{Channel, Gate, Message, text};
use crate::project::branch::BranchReport;
use crate::say::{self, Voice};
use crate::workflow::evidence::{Claim, Evidence};
use crate::workflow::proofs::{Proof, ProofStatus};
use crate::workflow::receipt::ReceiptGate;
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
    let mut sections = writer.evidence(&report.evidence);
    sections.extend([
        writer.review(report),
        writer.tasks(report),
        writer.checks(&report.evidence),
        writer.gates(report),
        writer.bypasses(report),
        writer.files(&report.files),
    ]);
    sections.retain(|section| !section.items.is_empty());
    let [.., (_, merge_gate)] = report.gates;
    let tone = if report.evidence.needs_a_look() {
        Tone::Notable
    } else if merge_gate == GateStatus::Approved
        || (merge_gate == GateStatus::Awaiting && report.why_not_ready().is_none())
    {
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

pub fn of_branch(report: &BranchReport, voice: Voice) -> Outline {
    let writer = Writer { voice };
    let mut sections = writer.evidence(&report.evidence);
    sections.extend([writer.checks(&report.evidence), writer.files(&report.files)]);
    sections.retain(|section| !section.items.is_empty());
    let files = say::count_of_files(report.files.len());
    Outline {
        title: report.branch.as_deref().unwrap_or("HEAD").to_owned(),
        verdict: writer.say(&report.verdict()),
        tone: if report.fails() {
            Tone::Bad
        } else if report.evidence.needs_a_look() {
            Tone::Notable
        } else {
            Tone::Plain
        },
        summary: writer.say(&say::change_size(
            report.branch.as_ref(),
            report.measured_from.as_deref(),
            files,
            report.added,
            report.removed,
        )),
        sections,
    }
}

/// What `check` has found of a pull request.
pub struct Checked<'a> {
    pub verdict: Message,
    pub holds: bool,
    pub summary: Message,
    pub evidence: &'a Evidence,
    pub gates: &'a [ReceiptGate],
    pub files: &'a [String],
}

pub fn of_checked(checked: &Checked, voice: Voice) -> Outline {
    let writer = Writer { voice };
    let gates = checked.gates.iter().map(|entry| {
        let by = entry.by.as_ref().map(say::by_person);
        writer.item(
            gate_tone(entry.status),
            Message::from(entry.gate)
                .then(": ")
                .then(entry.status.describe())
                .then(by),
        )
    });
    let mut sections = writer.evidence(checked.evidence);
    sections.extend([
        writer.checks(checked.evidence),
        writer.section(say::heading_gates(), gates),
        writer.files(checked.files),
    ]);
    sections.retain(|section| !section.items.is_empty());
    Outline {
        title: writer.say(&say::heading_receipt()),
        verdict: writer.say(&checked.verdict),
        tone: match checked.holds {
            false => Tone::Bad,
            true if checked.evidence.needs_a_look() => Tone::Notable,
            true => Tone::Good,
        },
        summary: writer.say(&checked.summary),
        sections,
    }
}

fn gate_tone(status: GateStatus) -> Tone {
    match status {
        GateStatus::Approved => Tone::Good,
        GateStatus::Forced | GateStatus::Waived | GateStatus::Adopted => Tone::Notable,
        GateStatus::Reopened => Tone::Bad,
        GateStatus::Awaiting | GateStatus::Due | GateStatus::Ahead => Tone::Open,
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

    /// All that needs a look, and the proofs.
    fn evidence(&self, evidence: &Evidence) -> Vec<Section> {
        let flags = evidence.flags.iter().map(|flag| Item {
            code: flag.path.clone(),
            ..self.item(Tone::Notable, &flag.detail)
        });
        let changed = evidence.changed_tests.iter().map(|changed| Item {
            code: Some(changed.test.clone()),
            ..self.item(Tone::Notable, &changed.message)
        });
        let doubts = evidence
            .doubts
            .iter()
            .map(|doubt| self.item(Tone::Open, doubt));
        vec![
            self.section(say::heading_flags(), flags),
            self.section(say::heading_changed(), changed),
            self.section(say::heading_doubts(), doubts),
            self.claims(say::heading_criteria, &evidence.criteria),
            self.claims(say::heading_findings, &evidence.findings),
        ]
    }

    /// Only what is proven gets a tick.
    fn claims(&self, heading: fn(usize, usize) -> Message, claims: &[Claim]) -> Section {
        let proven = claims
            .iter()
            .filter(|claim| claim.status() == ProofStatus::Proven)
            .count();
        let mut claims: Vec<_> = claims.iter().collect();
        if claims.len() > MAX_ITEMS {
            claims.sort_by_key(|claim| claim.status() == ProofStatus::Proven);
        }
        let items = claims.iter().map(|claim| {
            let tone = match claim.status() {
                ProofStatus::Proven => Tone::Good,
                ProofStatus::PassesWithout | ProofStatus::Claimed => Tone::Notable,
                ProofStatus::NotRun => Tone::Bad,
                ProofStatus::Manual | ProofStatus::Unproven => Tone::Open,
            };
            let test = claim.proof.as_ref().filter(|proof| proof.path().is_some());
            Item {
                note: claim.proof.as_ref().map(|_| self.say(&claim.standing())),
                note_code: test.map(Proof::to_string),
                ..self.item(
                    tone,
                    format!("{}: {}", claim.id, text::clip(&claim.text, 240)),
                )
            }
        });
        self.section(heading(proven, claims.len()), items)
    }

    fn review(&self, report: &Report) -> Section {
        let lines = report.review_lines().into_iter();
        self.section(
            say::heading_review(),
            lines.map(|line| self.item(Tone::Plain, line)),
        )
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
            remarks.push(say::count_of_files(files.len()));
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

    fn checks(&self, evidence: &Evidence) -> Section {
        let items = evidence.checks.iter().map(|check| {
            let tone = match check.passed {
                Some(true) if check.tests.is_some_and(|tests| tests.failed > 0) => Tone::Bad,
                Some(true) => Tone::Good,
                Some(false) => Tone::Bad,
                None => Tone::Open,
            };
            Item {
                code: Some(check.command.clone()),
                ..self.item(tone, check.outcome())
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
        self.item(gate_tone(status), words)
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

    fn files(&self, files: &[String]) -> Section {
        let items = files.iter().map(|path| Item {
            code: Some((*path).to_owned()),
            ..self.item(Tone::Plain, "")
        });
        Section {
            is_reference: true,
            ..self.section(say::heading_files(), items)
        }
    }
}
