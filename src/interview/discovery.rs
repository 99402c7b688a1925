//! Finding the brief that a finished interview left for a lane.

use serde::Deserialize;
use serde_json::{Map, Value};

use super::{Lane, Method, Stage};
use crate::model::error::{Error, Result};
use crate::model::text::{self, name_of};
use crate::model::time::Time;
use crate::snapshot::Snapshot;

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
    /// With what its path says of it.
    pub fn at(self, method: Method, slug: &str) -> Self {
        Self { method, slug: slug.to_owned(), ..self }
    }

    /// Whether a workflow has taken its spec, which a later interview must then not overwrite.
    pub fn is_consumed(&self) -> bool {
        self.consumed_by.as_ref().is_some_and(|consumers| !consumers.is_empty())
    }

    pub fn is_finished(&self) -> bool {
        self.current_phase == DISCOVERABLE
    }
}

/// The newest finished brief that recommends the lane, and that the lane has not taken.
pub fn pick(briefs: Vec<Brief>, lane: Lane) -> Option<Brief> {
    let lane = name_of(lane);
    let fresh = |brief: &Brief| !brief.consumed_by.iter().flatten().any(|consumer| *consumer == lane);
    let fits = |brief: &Brief| brief.is_finished() && brief.recommended_handoff.as_ref() == Some(&lane) && fresh(brief);
    briefs.into_iter().filter(fits).max_by_key(|brief| brief.created_at)
}

/// The brief's text with the lane among its consumers, if the lane may take it. Keys that we do not know stay.
pub fn consumed(brief: &Brief, text: &str, lane: Lane) -> Result<String> {
    if lane == Lane::RefineFurther {
        return Err(Error::usage(
            "refine-further starts no workflow.",
            "The choices: ralplan, ralph, team, ultrawork.",
        ));
    }
    if lane == Lane::Ralph && brief.method == Method::Socratic && !brief.direct_ralph_allowed {
        return Err(Error::new("ralph needs a spec that is sized LIGHT.", "Adopt it with ralplan instead."));
    }
    let mut fields: Map<String, Value> = serde_json::from_str(text)?;
    let others = brief.consumed_by.iter().flatten().filter(|consumer| **consumer != name_of(lane));
    fields.insert("consumed_by".into(), others.cloned().chain([name_of(lane)]).collect());
    Ok(format!("{:#}\n", Value::Object(fields)))
}

/// Refuses the agent the quick way when the person has chosen a lane with gates.
pub fn check_quick(snap: &Snapshot) -> Result<()> {
    let chosen = super::current(snap).filter(|inquiry| inquiry.stage == Stage::Done && inquiry.has_spec_to_hand_on());
    match chosen
        .and_then(|inquiry| inquiry.handoff)
        .filter(|lane| *lane != Lane::Ralph && !snap.actor.channel.carries_consent())
    {
        Some(lane) => Err(Error::new(
            format!("The person chose {}, which keeps Gates 1 and 2.", name_of(lane)),
            format!("Run `ccc-hook interview discover {} --adopt`.", name_of(lane)),
        )),
        None => Ok(()),
    }
}

/// Tells the session that held the interview that a workflow has taken its spec.
pub fn note_consumed(snap: &mut Snapshot, slug: &str, lane: Lane) {
    let inquiries = snap.state.ledger.sessions.values_mut().filter_map(|session| session.inquiry.as_mut());
    for inquiry in inquiries.filter(|inquiry| inquiry.slug == slug && inquiry.has_spec_to_hand_on()) {
        (inquiry.stage, inquiry.consumed_by) = (Stage::Done, vec![lane]);
        snap.out
            .documents
            .push((brief_path(inquiry.method, slug), format!("{:#}\n", super::artifacts::brief(inquiry))));
        inquiry.shed();
    }
}

/// The topic's slug, with 4 hex digits added if another topic has it. `holder` gives the topic that has a slug.
pub fn free_slug(topic: &str, holder: impl Fn(&str) -> Option<String>) -> String {
    let plain = super::artifacts::slug(topic);
    let suffixed =
        (0..64).map(|attempt| format!("{plain}-{}", text::head(&text::digest(format!("{attempt}{topic}")), 4)));
    let mut candidates = std::iter::once(plain.clone()).chain(suffixed);
    candidates.find(|slug| holder(slug).is_none_or(|other| other == topic)).unwrap_or(plain.clone())
}
