//! A session's working notes. They change often and pass no gate, so they are not logged.
//!
//! They are not a stable format either: a release discards notes that it cannot read.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use super::breach::Watch;
use super::delivery::Deliveries;
use crate::config::Withheld;
use crate::engine::backup::WrittenFiles;
use crate::model::{Barrier, InteractionMode, Message, Outbox, Rule, Trigger, is_default, text};
use crate::say;

const MAX_UNSHOWN: usize = 16;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Notes {
    #[serde(skip_serializing_if = "is_default")]
    pub(super) turn: Turn,
    #[serde(skip_serializing_if = "is_default")]
    once: BTreeSet<String>,
    /// The mode that a prompt last named, or that we fell back to.
    #[serde(skip_serializing_if = "is_default")]
    pub(super) mode: Option<InteractionMode>,
    /// Notices from the agent's own commands, whose output the person may not see.
    #[serde(skip_serializing_if = "is_default")]
    unshown: Vec<Message>,
    /// The last tool failure's digest, and how many times in a row it came.
    #[serde(skip_serializing_if = "is_default")]
    pub(super) failure: Option<(String, u32)>,
    /// Digests of the prompts that the agent has scheduled, which are not a person's when they
    /// arrive.
    #[serde(skip_serializing_if = "is_default")]
    scheduled: Vec<String>,
    /// Calls that the person is being asked about, by digest, with the rules that asked.
    #[serde(skip_serializing_if = "is_default")]
    pub(super) asking_about: BTreeMap<String, Vec<Rule>>,
    /// The source as it was before each unknown command that is running.
    #[serde(skip_serializing_if = "is_default")]
    pub(super) watches: Vec<Watch>,
    #[serde(skip_serializing_if = "is_default")]
    pub(super) written: WrittenFiles,
    #[serde(skip_serializing_if = "is_default")]
    pub edits: Option<super::everyday::Edits>,
    /// How thorough the person has said that the coming interview is to be.
    #[serde(skip_serializing_if = "is_default")]
    pub(super) depth: Option<crate::model::Profile>,
    /// A plan has been put to the person in the host's dialog.
    #[serde(skip_serializing_if = "is_default")]
    pub(super) is_plan_presented: bool,
    /// The folder of our plugin, if that is how the session has the hooks.
    #[serde(skip_serializing_if = "is_default")]
    pub plugin: Option<std::path::PathBuf>,
    /// The agent's last message ended on a question.
    #[serde(skip_serializing_if = "is_default")]
    pub(super) awaits_reply: bool,
    /// As it was when the client began.
    #[serde(skip_serializing_if = "is_default")]
    pub(super) coverage: super::Coverage,
    /// The end of the agent's last message in an interview, which the next prompt answers.
    #[serde(skip_serializing_if = "is_default")]
    pub(super) last_question: Option<String>,
    /// The last question was denied for its format, so the next one is let through.
    #[serde(skip_serializing_if = "is_default")]
    pub(super) question_denied: bool,
    #[serde(skip_serializing_if = "is_default")]
    pub(super) deliveries: Deliveries,
}

/// Notes on one turn. The next prompt resets them.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct Turn {
    #[serde(skip_serializing_if = "is_default")]
    pub began_with_question: bool,
    /// The person has spoken to a running loop, and the agent has not stopped since.
    #[serde(skip_serializing_if = "is_default")]
    pub was_prompted: bool,
    /// The agent has asked the person something in a dialog.
    #[serde(skip_serializing_if = "is_default")]
    pub asked: bool,
    /// What Stop has demanded, as keys of [`Demand`].
    #[serde(skip_serializing_if = "is_default")]
    pub blocked: BTreeSet<String>,
    /// What has been changed under the bypass for a trivial fix, while that applies.
    #[serde(skip_serializing_if = "is_default")]
    pub trivial: Option<TrivialFix>,
    /// The person has skipped an interview.
    #[serde(skip_serializing_if = "is_default")]
    pub has_skipped: bool,
    /// The files changed under AUTORUN.
    #[serde(skip_serializing_if = "is_default")]
    pub touched: BTreeSet<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct TrivialFix {
    file: Option<String>,
    lines: usize,
}

/// Things that happen once a session.
#[derive(Clone, Copy, Debug)]
pub(super) enum Once<'a> {
    Request,
    ChangeRequest,
    AutonomyOffer,
    PlanOffer,
    Trigger(Trigger),
    /// The person has said yes to what this rule asks.
    Confirmed(&'a Rule),
    /// The person has chosen against what raised this trigger.
    Declined(Trigger),
    /// Telling of these faults in the preferences.
    Faults(&'a str),
    /// Warning of this path.
    OutOfScope(&'a str),
}

/// What Stop demands of the agent outside the loop, each at most once a turn.
#[derive(Clone, Copy, Debug)]
pub(super) enum Demand {
    Interview,
    Assumptions,
    Tasks,
    Mend,
    Supply(Barrier),
    Question(Barrier),
}

impl Once<'_> {
    fn key(self) -> String {
        match self {
            Self::Request => "request".into(),
            Self::ChangeRequest => "change request".into(),
            Self::AutonomyOffer => "autonomy offer".into(),
            Self::PlanOffer => "plan offer".into(),
            Self::Trigger(trigger) => trigger.to_string(),
            Self::Declined(trigger) => format!("declined {trigger}"),
            Self::Confirmed(rule) => format!("confirmed {rule}"),
            Self::Faults(faults) => format!("preferences {}", text::short_digest(faults, 8)),
            Self::OutOfScope(path) => format!("scope {}", text::short_digest(path, 8)),
        }
    }
}

impl Turn {
    /// Records the demand. Returns whether it is the first of its kind in this turn.
    pub fn first_demand(&mut self, demand: Demand) -> bool {
        self.blocked.insert(demand.key())
    }

    pub fn has_demanded(&self, demand: Demand) -> bool {
        self.blocked.contains(&demand.key())
    }
}

impl Demand {
    fn key(self) -> String {
        match self {
            Self::Interview => "interview".into(),
            Self::Assumptions => "assumptions".into(),
            Self::Tasks => "tasks".into(),
            Self::Mend => "mend".into(),
            Self::Supply(barrier) => format!("evidence {}", barrier.argument()),
            Self::Question(barrier) => format!("ask {}", barrier.argument()),
        }
    }
}

impl TrivialFix {
    pub const MAX_LINES: usize = 3;

    /// With this change added; none if that is no longer trivial.
    pub fn plus(&self, files: &[&str], lines: Option<usize>) -> Option<Self> {
        let file = *files.first()?;
        let lines = self.lines.saturating_add(lines?);
        let one_file = files
            .iter()
            .copied()
            .chain(self.file.as_deref())
            .all(|other| other == file);
        if !one_file || file.is_empty() || lines > Self::MAX_LINES {
            return None;
        }
        Some(Self {
            file: Some(file.to_owned()),
            lines,
        })
    }
}

impl Notes {
    pub(super) fn has_had(&self, what: Once) -> bool {
        self.once.contains(&what.key())
    }

    /// Records that it has happened. Returns whether this is the first time in the session.
    pub(super) fn first_time(&mut self, what: Once) -> bool {
        const MAX_WARNINGS: usize = 100;
        let is_too_many = matches!(what, Once::OutOfScope(_)) && self.once.len() >= MAX_WARNINGS;
        !is_too_many && self.once.insert(what.key())
    }

    pub(super) fn keep_unshown(&mut self, notices: &[Message]) {
        self.unshown.extend_from_slice(notices);
        self.unshown.truncate(MAX_UNSHOWN);
    }

    pub(super) fn tell_unshown(&mut self, out: &mut Outbox) {
        out.messages.notices.append(&mut self.unshown);
    }

    /// Shows what has not reached the person yet: notices from the agent's commands, and faults in
    /// the preferences.
    pub(super) fn tell_pending_notices(&mut self, withheld: &Withheld, out: &mut Outbox) {
        self.tell_unshown(out);
        let mut faults = withheld.problems.clone();
        faults.extend(withheld.trust_notice());
        if faults.is_empty() {
            return;
        }
        let wording = say::in_english(&Message::join(&faults, ""));
        if self.first_time(Once::Faults(&wording)) {
            out.messages.notices.append(&mut faults);
        }
    }

    pub(super) fn note_scheduled(&mut self, prompt: &str) {
        const MAX_SCHEDULED: usize = 16;
        let digest = text::short_digest(prompt.trim(), 12);
        self.scheduled.retain(|earlier| *earlier != digest);
        self.scheduled.insert(0, digest);
        self.scheduled.truncate(MAX_SCHEDULED);
    }

    pub(super) fn was_scheduled(&self, prompt: &str) -> bool {
        !self.scheduled.is_empty()
            && self
                .scheduled
                .contains(&text::short_digest(prompt.trim(), 12))
    }

    pub fn written(&self) -> &WrittenFiles {
        &self.written
    }

    pub fn watches(&self) -> &[Watch] {
        &self.watches
    }
}
