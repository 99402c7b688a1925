//! The books of one interview, whichever its method.

use std::collections::BTreeMap;

use clap::ValueEnum;
use serde::{Deserialize, Serialize};

use super::socratic::Milestone;
use crate::model::redact;
use crate::model::text;
use crate::model::time::Time;
use crate::store::is_default;

/// The most entries in any one list of notes.
const MAX_NOTES: usize = 40;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, ValueEnum)]
#[serde(rename_all = "kebab-case")]
pub enum Method {
    /// Score clarity from 0 to 1, and close under a threshold
    #[default]
    Convergence,
    /// Keep a ledger of ambiguity from 0 to 5, and close on a checked spec and two approvals
    Socratic,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, ValueEnum)]
#[serde(rename_all = "kebab-case")]
pub enum Profile {
    Quick,
    #[default]
    Standard,
    Deep,
}

impl Profile {
    pub fn threshold(self) -> f64 {
        match self {
            Self::Quick => 0.35,
            Self::Standard => 0.2,
            Self::Deep => 0.1,
        }
    }

    pub fn max_rounds(self) -> usize {
        match self {
            Self::Quick => 4,
            Self::Standard => 8,
            Self::Deep => 15,
        }
    }
}

/// Where a round's answer came from.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, ValueEnum)]
#[serde(rename_all = "kebab-case")]
pub enum Route {
    #[default]
    UserJudgment,
    CodePlusJudgment,
    CodeFact,
    CodeConfirmation,
    ExternalResearch,
}

impl Route {
    pub fn is_fact_derived(self) -> bool {
        !matches!(self, Self::UserJudgment | Self::CodePlusJudgment)
    }
}

/// What takes the spec next.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, ValueEnum)]
#[serde(rename_all = "kebab-case")]
pub enum Lane {
    /// The full workflow, with all three gates
    #[default]
    Ralplan,
    /// Straight to the tasks, as `start --quick`
    Ralph,
    /// The full workflow in swarm mode
    Team,
    /// The full workflow, from planning to validation
    Ultrawork,
    /// More questions first
    RefineFurther,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Stage {
    #[default]
    Asking,
    /// The spec is written, and awaits consent.
    Review,
    /// The person is to choose the lane.
    Lane,
    Done,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "SCREAMING_SNAKE_CASE")]
pub enum Outcome {
    RoutedDirect,
    HandoffRalplan,
    HandoffRalph,
    HandoffUltrawork,
    ReturnUltrawork,
    Paused,
}

/// A question and its answer, as the hooks saw them.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Exchange {
    pub question: String,
    pub answer: String,
    /// Typed, and not picked from options.
    #[serde(skip_serializing_if = "is_default")]
    pub free_text: bool,
    /// Terse, or leaving it to the agent.
    #[serde(skip_serializing_if = "is_default")]
    pub weary: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Round {
    pub route: Route,
    pub exchanges: Vec<Exchange>,
    #[serde(skip_serializing_if = "is_default")]
    pub pressure: bool,
    /// The components that it scored.
    pub components: Vec<String>,
    /// The standing after it, in a line.
    pub result: String,
}

/// What the agent captures from the answers.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, clap::Args)]
#[serde(default, rename_all = "camelCase")]
pub struct Notes {
    /// Something that is out of scope
    #[arg(long = "non-goal", value_name = "TEXT")]
    pub non_goals: Vec<String>,
    /// What the agent may decide alone, or must ask about
    #[arg(long = "boundary", value_name = "TEXT")]
    pub boundaries: Vec<String>,
    /// Something material that the person decided
    #[arg(long = "decision", value_name = "TEXT")]
    pub decisions: Vec<String>,
    /// Why they decided so
    #[arg(long, value_name = "TEXT")]
    pub reasoning: Vec<String>,
    /// A limit that the work must keep
    #[arg(long = "constraint", value_name = "TEXT")]
    pub constraints: Vec<String>,
    /// What the code or research shows, with its path or source
    #[arg(long = "fact", value_name = "TEXT")]
    pub facts: Vec<String>,
    /// A question that is still open
    #[arg(long = "follow-up", value_name = "TEXT")]
    pub follow_ups: Vec<String>,
}

/// Adds the entries that are new, redacted. Returns whether there were any.
pub fn note(list: &mut Vec<String>, entries: &[String]) -> bool {
    let before = list.len();
    for entry in entries.iter().map(|entry| redact::keep(&text::one_line(entry), 400)) {
        if !entry.is_empty() && !list.contains(&entry) && list.len() < MAX_NOTES {
            list.push(entry);
        }
    }
    list.len() > before
}

impl Notes {
    /// Returns whether a new decision was among them.
    pub fn add(&mut self, more: &Self) -> bool {
        note(&mut self.non_goals, &more.non_goals);
        note(&mut self.boundaries, &more.boundaries);
        note(&mut self.reasoning, &more.reasoning);
        note(&mut self.constraints, &more.constraints);
        note(&mut self.facts, &more.facts);
        note(&mut self.follow_ups, &more.follow_ups);
        note(&mut self.decisions, &more.decisions)
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Inquiry {
    pub topic: String,
    pub slug: String,
    /// The session that began it, which names its snapshot's folder.
    pub run: String,
    pub method: Method,
    pub profile: Profile,
    pub brownfield: bool,
    pub from_ultrawork: bool,
    pub created_at: Time,
    pub updated_at: Time,
    /// What the preflight found in the project.
    pub survey: Vec<String>,
    pub stage: Stage,
    /// What would let it go on.
    pub paused: Option<String>,
    /// Answers that no round has used yet.
    pub heard: Vec<Exchange>,
    pub rounds: Vec<Round>,
    /// Rounds beyond the profile's cap that the person asked for.
    pub extra_rounds: usize,
    /// By component, then by dimension. Convergence has one component.
    pub scores: BTreeMap<String, BTreeMap<String, f64>>,
    pub notes: Notes,
    pub assumptions: Vec<String>,
    pub milestone: Milestone,
    pub ready_streak: u32,
    /// The last round crossed a milestone, so a persona check may follow.
    pub persona_check: bool,
    /// A decision was captured from free text, and the person has not answered since.
    pub unconfirmed: bool,
    /// The agent's spec, redacted.
    pub draft: Option<String>,
    /// It closes short of its method's conditions.
    pub residual: bool,
    pub handoff: Option<Lane>,
    pub outcome: Option<Outcome>,
    /// How often the person has asked for changes to the spec.
    pub revisions: u32,
    /// Whether the spec's sizing hint allows the `ralph` lane.
    pub light: bool,
    pub consumed_by: Vec<Lane>,
}

impl Inquiry {
    /// Whether it still closes source. Convergence is over before the lane is chosen; socratic, after.
    pub fn is_open(&self) -> bool {
        match self.stage {
            Stage::Asking | Stage::Review => true,
            Stage::Lane => self.method == Method::Socratic,
            Stage::Done => false,
        }
    }

    /// Whether consent is awaited for the spec as it is on disk.
    pub fn is_under_review(&self) -> bool {
        self.is_open() && self.stage != Stage::Asking
    }

    pub fn project_type(&self) -> &'static str {
        if self.brownfield { "brownfield" } else { "greenfield" }
    }

    pub fn spec_path(&self) -> String {
        super::discovery::spec_path(self.method, &self.slug)
    }

    /// Whether it is closed with a spec that no workflow has taken yet.
    pub fn has_spec_to_hand_on(&self) -> bool {
        !self.is_open() && self.consumed_by.is_empty() && self.outcome != Some(Outcome::RoutedDirect)
    }

    /// The rounds that put a question to the person, which are the ones that the cap counts.
    pub fn rounds_asked(&self) -> usize {
        self.rounds.iter().filter(|round| !round.route.is_fact_derived()).count()
    }

    pub fn max_rounds(&self) -> usize {
        self.profile.max_rounds() + self.extra_rounds
    }

    pub fn is_at_cap(&self) -> bool {
        self.rounds_asked() >= self.max_rounds()
    }

    pub fn pressure_passes(&self) -> usize {
        self.rounds.iter().filter(|round| round.pressure).count()
    }

    /// Drops the long texts, once the documents hold them for good.
    pub fn shed(&mut self) {
        self.rounds.iter_mut().for_each(|round| round.exchanges.clear());
        (self.draft, self.heard, self.survey) = (None, Vec::new(), Vec::new());
    }
}
