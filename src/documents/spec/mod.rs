//! A spec's acceptance criteria.

mod candidates;
mod places;
#[cfg(test)]
mod tests;
mod wording;

use std::collections::{HashMap, HashSet};

use self::candidates::Candidate;
use self::places::{Place, Source};
use super::markdown::Outline;
use super::topic;
use crate::documents::tasks::json;
use crate::model::text;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Criterion {
    /// Its own, such as `AC-2`, else its position from 1. Unique in the spec, and without spaces.
    pub id: String,
    /// On one line, without the ID.
    pub text: String,
}

/// Why a spec has no criteria. Lines count from 1.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum NoCriteria {
    NoHeading,
    /// There is nothing under the heading, or only placeholders.
    Unfilled {
        line: usize,
        heading: String,
    },
    /// A code fence or a comment opens here and hides the rest of the file.
    Unclosed {
        line: usize,
    },
}

/// The criteria in order, or none. `extra_headings` are a team's own names for them.
pub fn criteria(text: &str, extra_headings: &[String]) -> Vec<Criterion> {
    read(text, extra_headings).unwrap_or_default()
}

/// At least one criterion, or why there is none. The first kind of place that has any gives all.
pub fn read(text: &str, extra_headings: &[String]) -> Result<Vec<Criterion>, NoCriteria> {
    if let Some(listed) = json::criteria(text) {
        let candidates: Vec<_> = listed
            .into_iter()
            .map(|text| Candidate::new(candidates::Shape::Listed, text))
            .collect();
        return with_ids(&candidates).ok_or(NoCriteria::NoHeading);
    }
    let outline = Outline::new(text);
    let extra: Vec<_> = extra_headings
        .iter()
        .map(|name| topic::key(name))
        .filter(|key| !key.is_empty())
        .collect();

    let named = Source::Criteria.places(&outline, &extra);
    if let Some(first) = named.first() {
        // A template's standing advice on testing must not stand in for its unfilled criteria.
        return criteria_in(&named).ok_or_else(|| NoCriteria::unfilled(first));
    }
    if let Some(criteria) = with_ids(&places::unmistakable(&outline)) {
        return Ok(criteria);
    }
    let verification = Source::Verification.places(&outline, &extra);
    if let Some(criteria) = criteria_in(&verification) {
        return Ok(criteria);
    }
    if let Some(criteria) = criteria_in(&Source::Testing.places(&outline, &extra)) {
        return Ok(criteria);
    }
    Err(match (verification.first(), outline.unclosed) {
        (Some(place), _) => NoCriteria::unfilled(place),
        (None, Some(index)) => NoCriteria::Unclosed { line: index + 1 },
        (None, None) => NoCriteria::NoHeading,
    })
}

impl NoCriteria {
    fn unfilled(place: &Place) -> Self {
        Self::Unfilled {
            line: place.title.index + 1,
            heading: place.title.words.clone(),
        }
    }
}

fn criteria_in(places: &[Place]) -> Option<Vec<Criterion>> {
    with_ids(places.iter().flat_map(|place| &place.candidates))
}

/// The candidates that say something, each once, if there are any. A second `AC-1` is `AC-1_2`.
fn with_ids<'a>(candidates: impl IntoIterator<Item = &'a Candidate>) -> Option<Vec<Criterion>> {
    let mut criteria = Vec::new();
    let mut seen_texts = HashSet::new();
    let mut taken_ids = HashSet::new();
    let mut uses: HashMap<String, usize> = HashMap::new();
    for Candidate { text, .. } in candidates {
        let position = criteria.len() + 1;
        let (name, words) = wording::own_id(text).unwrap_or((position.to_string(), text));
        let is_placeholder = wording::is_placeholder(words) || wording::is_placeholder(text);
        if is_placeholder || !seen_texts.insert(text) {
            continue;
        }
        let mut id = name.clone();
        while !taken_ids.insert(id.clone()) {
            let count = uses.entry(name.clone()).or_insert(1);
            *count += 1;
            id = format!("{name}_{count}");
        }
        criteria.push(Criterion {
            id,
            text: text::one_line(words),
        });
    }
    if criteria.is_empty() {
        None
    } else {
        Some(criteria)
    }
}
