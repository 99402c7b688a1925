//! The records of one interview.

use serde::{Deserialize, Serialize};

use super::{Clarity, Ledger, discovery};
use crate::model::{Error, Lane, Method, Profile, Result, Route, SpecApproval, Time, redact, text};
use crate::request;

/// The most entries in any one list of what was captured.
const MAX_ENTRIES: usize = 40;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Interview {
    pub topic: String,
    pub slug: String,
    /// The session that began it, which names its folder.
    pub run: String,
    pub profile: Profile,
    pub brownfield: bool,
    /// What was found in the project at the start.
    pub survey: Vec<String>,
    pub created_at: Time,
    pub updated_at: Time,
    pub scores: Scores,
    pub stage: Stage,
    /// Why it is paused, in English.
    pub paused: Option<String>,
    /// Answers that no round has used yet.
    pub heard: Vec<Exchange>,
    pub rounds: Vec<Round>,
    /// Rounds beyond the profile's cap that the person asked for.
    pub extra_rounds: usize,
    /// The fewest rounds with which it may close. It is set when the person asks for more
    /// questions.
    #[serde(default)]
    pub least_rounds: usize,
    pub captured: Captured,
    pub spec: Spec,
}

/// The scores, as each method keeps them.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Scores {
    Convergence(Clarity),
    Socratic(Ledger),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Stage {
    Asking,
    /// The spec is written, and awaits consent.
    Review,
    /// The person is to choose the lane.
    Lane,
    /// The lane is chosen, and no workflow has the spec yet.
    Chosen,
    /// A workflow in this lane has the spec.
    Taken(Lane),
    /// The request was concrete, so nothing was asked.
    RoutedDirect,
}

/// What the interview passes to a workflow.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Spec {
    /// The agent's text, redacted.
    pub draft: Option<String>,
    pub assumptions: Vec<String>,
    /// It closes without meeting all the conditions of its method.
    pub residual: bool,
    pub handoff: Option<Lane>,
    /// How often the person has asked for changes.
    pub revisions: u32,
    /// Kept until a workflow takes it as the approval of Gate 1.
    pub approval: Option<SpecApproval>,
}

/// A question and its answer, as the hooks saw them.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Exchange {
    pub question: String,
    pub answer: String,
    /// Typed, and not picked from options.
    #[serde(default)]
    pub free_text: bool,
    /// The answer is very short, or leaves the decision to the agent.
    #[serde(default)]
    pub weary: bool,
}

impl Exchange {
    fn is_material(&self) -> bool {
        let answer = request::read(&self.answer);
        self.free_text
            && !self.weary
            && !answer.assents
            && !answer.is_question
            && answer.continuation.is_none()
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Round {
    pub route: Route,
    pub exchanges: Vec<Exchange>,
    #[serde(default)]
    pub pressure: bool,
    /// The components that it scored.
    pub components: Vec<String>,
    /// Where the interview stood after it, in a line of English.
    pub result: String,
}

/// What the agent takes from the answers.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Captured {
    pub non_goals: Vec<String>,
    pub boundaries: Vec<String>,
    pub decisions: Vec<String>,
    pub reasoning: Vec<String>,
    pub constraints: Vec<String>,
    pub facts: Vec<String>,
    pub follow_ups: Vec<String>,
    /// What the person typed, where the agent took nothing from it.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub verbatim: Vec<String>,
}

/// Whether a word of it is shaped like a file or a folder.
pub(super) fn names_path(fact: &str) -> bool {
    let words = fact.split(|c: char| c.is_whitespace() || "`'\"(),".contains(c));
    words
        .map(|word| word.trim_end_matches(['.', ':']))
        .any(|word| {
            let has_extension = word
                .rsplit_once('.')
                .is_some_and(|(stem, end)| stem.len() != 1 && end.starts_with(char::is_alphabetic));
            has_extension
                || word.contains('/')
                || word.ends_with("file") && word.starts_with(char::is_uppercase)
        })
}

/// Adds the entries that are new, redacted. Returns whether there were any.
pub(super) fn add_new(list: &mut Vec<String>, entries: &[String]) -> Result<bool> {
    let before = list.len();
    for entry in entries {
        let entry = redact::for_storage(&text::one_line(entry), 400);
        if entry.is_empty() || list.contains(&entry) {
            continue;
        }
        if list.len() >= MAX_ENTRIES {
            return Err(Error::new(
                format!(
                    "An interview keeps {MAX_ENTRIES} notes of a kind, so nothing was recorded."
                ),
                "Repeat the round with fewer notes, and put the rest in the spec's draft.",
            ));
        }
        list.push(entry);
    }
    Ok(list.len() > before)
}

impl Captured {
    /// Keeps the typed answers that may be material, so that the spec cannot close without them.
    pub(super) fn keep_typed(&mut self, exchanges: &[Exchange]) -> Result<()> {
        let typed = exchanges.iter().filter(|exchange| exchange.is_material());
        let answers: Vec<_> = typed.map(|exchange| exchange.answer.clone()).collect();
        add_new(&mut self.verbatim, &answers).map(drop)
    }

    /// Returns whether a new decision was among them.
    pub(super) fn add(&mut self, more: &Self) -> Result<bool> {
        add_new(&mut self.non_goals, &more.non_goals)?;
        add_new(&mut self.boundaries, &more.boundaries)?;
        add_new(&mut self.reasoning, &more.reasoning)?;
        add_new(&mut self.constraints, &more.constraints)?;
        add_new(&mut self.facts, &more.facts)?;
        add_new(&mut self.follow_ups, &more.follow_ups)?;
        add_new(&mut self.decisions, &more.decisions)
    }
}

impl Interview {
    pub fn method(&self) -> Method {
        match self.scores {
            Scores::Convergence(_) => Method::Convergence,
            Scores::Socratic(_) => Method::Socratic,
        }
    }

    /// Whether it still blocks source. Convergence closes before the lane is chosen, and socratic
    /// after.
    pub fn is_open(&self) -> bool {
        match self.stage {
            Stage::Asking | Stage::Review => true,
            Stage::Lane => self.method() == Method::Socratic,
            Stage::Chosen | Stage::Taken(_) | Stage::RoutedDirect => false,
        }
    }

    pub fn awaits_person(&self) -> bool {
        matches!(self.stage, Stage::Review | Stage::Lane)
    }

    /// Whether consent is awaited for the spec as it is on disk.
    pub fn is_under_review(&self) -> bool {
        self.is_open() && self.awaits_person()
    }

    /// Whether it is closed with a spec that no workflow has taken yet.
    pub fn has_spec_to_hand_on(&self) -> bool {
        !self.is_open() && matches!(self.stage, Stage::Lane | Stage::Chosen)
    }

    /// The lane that is recommended or chosen.
    pub fn lane(&self) -> Lane {
        self.spec.handoff.unwrap_or_default()
    }

    pub fn project_type(&self) -> &'static str {
        if self.brownfield {
            "brownfield"
        } else {
            "greenfield"
        }
    }

    pub fn spec_path(&self) -> String {
        discovery::spec_path(self.method(), &self.slug)
    }

    /// The rounds that put a question to the person, which are the ones that the cap counts.
    pub fn rounds_asked(&self) -> usize {
        self.rounds
            .iter()
            .filter(|round| !round.route.is_fact_derived())
            .count()
    }

    /// How many of the latest rounds, in a row, came from facts.
    pub fn fact_streak(&self) -> usize {
        self.rounds
            .iter()
            .rev()
            .take_while(|round| round.route.is_fact_derived())
            .count()
    }

    pub fn max_rounds(&self) -> usize {
        let cap = match self.profile {
            Profile::Quick => 4,
            Profile::Standard => 8,
            Profile::Deep => 15,
        };
        cap + self.extra_rounds
    }

    pub fn is_at_cap(&self) -> bool {
        self.rounds_asked() >= self.max_rounds()
    }

    /// Work on existing code needs at least one fact from that code, with its path.
    pub(super) fn lacks_fact(&self) -> bool {
        self.brownfield && !self.captured.facts.iter().any(|fact| names_path(fact))
    }

    pub fn pressure_passes(&self) -> usize {
        self.rounds.iter().filter(|round| round.pressure).count()
    }

    /// Keeps the state small, once the exported documents have these texts.
    pub(super) fn drop_long_texts(&mut self) {
        for round in &mut self.rounds {
            round.exchanges.clear();
        }
        self.spec.draft = None;
        self.heard.clear();
        self.survey.clear();
    }
}
