//! Where an interview's files are, and which finished interview a lane takes up.
//!
//! A brief is the JSON file that an interview leaves beside its spec. A lane is a way of building
//! that spec, such as `ralplan`.

use serde::Deserialize;
use serde_json::{Map, Value};

use super::{Interview, Stage, artifacts};
use crate::model::{Error, Lane, Method, Outbox, Result, Time, Word, text};

/// The `current_phase` of a brief that a lane may take.
pub const DISCOVERABLE: &str = "deep-interview";

/// The folder of a method's briefs, and how their names start.
pub fn place(method: Method) -> (&'static str, &'static str) {
    match method {
        Method::Convergence => (".oh-my-pi/state", "deep-interview-"),
        Method::Socratic => (".oh-no/state", "interview-"),
    }
}

pub fn brief_path(method: Method, slug: &str) -> String {
    let (folder, prefix) = place(method);
    format!("{folder}/{prefix}{slug}.json")
}

pub fn spec_path(method: Method, slug: &str) -> String {
    match method {
        Method::Convergence => format!(".oh-my-pi/specs/deep-interview-{slug}.md"),
        Method::Socratic => format!(".oh-no/specs/interview-{slug}.md"),
    }
}

/// The words of a topic that are spelled as only code is: `OrderService`, `order_total`.
pub fn symbols(topic: &str) -> Vec<&str> {
    let words = topic.split(|c: char| !c.is_ascii_alphanumeric() && c != '_');
    words
        .filter(|word| word.trim_matches('_').contains('_') || is_camel_case(word))
        .take(8)
        .collect()
}

/// The names in a topic such as "the checkout service", in lower case.
pub fn components(topic: &str) -> Vec<String> {
    const KINDS: &str = "service component module package library api endpoint worker job page screen handler controller model";
    let topic = topic.to_lowercase();
    let words: Vec<_> = topic.split(|c: char| !c.is_alphanumeric()).collect();
    let named = words
        .array_windows()
        .filter(|[name, kind]| name.len() > 3 && text::is_listed(KINDS, kind));
    named.map(|[name, _]| (*name).to_owned()).collect()
}

/// Whether a folder or the file is named after one of the components.
pub fn is_part_of_any(path: &str, components: &[String]) -> bool {
    let mut words = path.split(|c: char| !c.is_alphanumeric());
    words.any(|word| {
        components
            .iter()
            .any(|name| word.eq_ignore_ascii_case(name))
    })
}

fn is_camel_case(word: &str) -> bool {
    word.chars()
        .zip(word.chars().skip(1))
        .any(|(a, b)| a.is_lowercase() && b.is_uppercase())
}

/// What discovery needs of a brief. Other tools write these too, so little is required.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
pub struct Brief {
    #[serde(skip)]
    pub slug: String,
    #[serde(skip)]
    pub method: Method,
    pub topic: Option<String>,
    created_at: Time,
    current_phase: String,
    recommended_handoff: Option<String>,
    consumed_by: Option<Vec<String>>,
    direct_ralph_allowed: bool,
}

impl Brief {
    /// Adds the method and the slug, which are in the file's path and not in its JSON.
    pub fn at(self, method: Method, slug: &str) -> Self {
        Self {
            method,
            slug: slug.to_owned(),
            ..self
        }
    }

    /// Whether a workflow has taken its spec, which a later interview must then not overwrite.
    pub fn is_consumed(&self) -> bool {
        !self.consumers().is_empty()
    }

    fn consumers(&self) -> &[String] {
        self.consumed_by.as_deref().unwrap_or_default()
    }

    fn is_waiting_for(&self, lane: Lane) -> bool {
        self.is_finished()
            && self.recommended_handoff.as_deref() == Some(lane.word())
            && !self
                .consumers()
                .iter()
                .any(|consumer| consumer == lane.word())
    }

    pub fn is_finished(&self) -> bool {
        self.current_phase == DISCOVERABLE
    }
}

/// The newest finished brief that recommends the lane, and that the lane has not taken.
pub fn pick(briefs: Vec<Brief>, lane: Lane) -> Option<Brief> {
    briefs
        .into_iter()
        .filter(|brief| brief.is_waiting_for(lane))
        .max_by_key(|brief| brief.created_at)
}

/// The brief's text with the lane among its consumers, if the lane may take it. Keys that we do not
/// know stay.
pub fn consumed(brief: &Brief, text: &str, lane: Lane) -> Result<String> {
    if lane == Lane::RefineFurther {
        return Err(Error::usage(
            "refine-further starts no workflow.",
            "The choices: ralplan, ralph, team, ultrawork.",
        ));
    }
    if lane == Lane::Ralph && brief.method == Method::Socratic && !brief.direct_ralph_allowed {
        return Err(Error::new(
            "ralph needs a spec that is sized LIGHT.",
            "Adopt it with ralplan instead.",
        ));
    }
    let mut fields: Map<String, Value> =
        serde_json::from_str(text).map_err(|error| Error::new(error.to_string(), "Try again."))?;
    let mut consumers = brief.consumers().to_vec();
    consumers.retain(|consumer| consumer != lane.word());
    consumers.push(lane.to_string());
    fields.insert("consumed_by".into(), consumers.into());
    Ok(format!("{:#}\n", Value::Object(fields)))
}

/// Refuses `start --quick` if the person has chosen a lane that has gates.
pub fn check_quick(interview: &Interview) -> Result<()> {
    let lane = interview.lane();
    if interview.stage != Stage::Chosen || lane == Lane::Ralph {
        return Ok(());
    }
    Err(Error::new(
        format!("The person chose {lane}, which keeps Gates 1 and 2."),
        format!("Run `ccc-hook interview discover {lane} --adopt`."),
    ))
}

/// Records that a workflow has taken the interview's spec. We never rewrite the spec after this.
pub fn hand_on(interview: &mut Interview, lane: Lane, out: &mut Outbox) {
    interview.stage = Stage::Taken(lane);
    interview.spec.approval = None;
    artifacts::write_brief(interview, out);
    interview.drop_long_texts();
}

/// The topic's slug, with 4 hex digits added if another topic uses it. `topic_of` returns the topic
/// that uses a slug.
pub fn free_slug(topic: &str, topic_of: impl Fn(&str) -> Option<String>) -> String {
    let plain = artifacts::slug(topic);
    let mut candidate = plain.clone();
    for attempt in 0..=64 {
        if topic_of(&candidate).is_none_or(|other| other == topic) {
            return candidate;
        }
        let suffix = text::short_digest(format!("{attempt}{topic}"), 4);
        candidate = format!("{plain}-{suffix}");
    }
    plain
}
