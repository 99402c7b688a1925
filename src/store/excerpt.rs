//! Reading only one session's part of a large state, so that other people's work does not slow its hooks.
//!
//! Where the state's checksum holds, the file is as we laid it out: each workflow, sighting and session has one line.
//! The lines of others are passed over unparsed. To keep too much is harmless, and nothing is written from an excerpt.

use std::collections::BTreeSet;
use std::fs::File;

use super::checksum;
use crate::model::text;

/// Below this, parsing it all takes no time worth saving.
pub const MIN_BYTES: u64 = 8 * 1024;

/// Whose part is wanted.
#[derive(Clone, Copy, Debug)]
pub struct Whose<'a> {
    pub session: &'a str,
    /// The branch that is checked out, under each name that it has had.
    pub branches: &'a [String],
}

/// The state without other sessions, and without the workflows that cannot hold this one where it is: it keeps all
/// that `Workflows::holding` could find. None unless the checksum holds.
pub fn of(file: &File, whose: Whose) -> Option<String> {
    let mut sieve = Sieve {
        session: quoted(whose.session),
        branches: whose
            .branches
            .iter()
            .map(|branch| format!("\"branch\":{}", quoted(branch)))
            .collect(),
        ..Sieve::default()
    };
    let is_as_written = checksum::holds_in(file, |line| sieve.take(line)).ok()?;
    is_as_written.then(|| sieve.kept + checksum::CLOSING)
}

fn quoted(words: &str) -> String {
    serde_json::Value::from(words).to_string()
}

/// The objects whose members have a line each.
#[derive(Clone, Copy)]
enum Section {
    Workflows,
    Sightings,
    Sessions,
}

impl Section {
    fn opened_by(line: &str) -> Option<Self> {
        match line {
            "  \"workflows\": {\n" => Some(Self::Workflows),
            "    \"sightings\": {\n" => Some(Self::Sightings),
            "  \"sessions\": {\n" => Some(Self::Sessions),
            _ => None,
        }
    }
}

/// Names are as JSON writes them.
#[derive(Default)]
struct Sieve {
    session: String,
    branches: Vec<String>,
    within: Option<Section>,
    dropped_workflows: BTreeSet<String>,
    kept: String,
}

impl Sieve {
    fn take(&mut self, line: &str) {
        let is_kept = match self.within.zip(member(line)) {
            Some((Section::Workflows, (id, fields))) => {
                let is_kept = self.may_be_held_by(fields);
                self.dropped_workflows
                    .extend((!is_kept).then(|| id.to_owned()));
                is_kept
            }
            Some((Section::Sightings, (id, _))) => !self.dropped_workflows.contains(id),
            Some((Section::Sessions, _)) => line.trim_ascii_start().starts_with(&self.session),
            None => {
                self.within = Section::opened_by(line);
                if line.trim_ascii_start().starts_with('}') && self.kept.ends_with(",\n") {
                    self.kept.truncate(self.kept.len() - 2);
                }
                true
            }
        };
        if is_kept {
            self.kept.push_str(line);
        }
    }

    fn may_be_held_by(&self, workflow: &str) -> bool {
        // Its owner and its branch come before any object within it, whose keys could be any words.
        let own_fields = workflow.split('{').next().unwrap_or_default();
        !own_fields.contains("\"owner\":")
            || !own_fields.contains("\"branch\":")
            || self.branches.iter().any(|branch| own_fields.contains(branch))
            // The search for a short text is many times faster.
            || workflow.contains(text::head(&self.session, 16))
    }
}

/// The name and the fields of an object that has the line to itself.
fn member(line: &str) -> Option<(&str, &str)> {
    let (name, rest) = line
        .trim_ascii()
        .trim_end_matches(',')
        .strip_suffix('}')?
        .split_once('{')?;
    Some((name, rest))
}

#[cfg(test)]
mod tests {
    use std::io::{Seek, Write};

    use serde_json::{Value, json};

    use super::*;

    const IDS: [&str; 8] = [
        "other",
        "here",
        "owned",
        "inherited",
        "vacant",
        "lookalike",
        "folder",
        "last",
    ];

    fn mine(text: &str) -> Option<Value> {
        let mut file = tempfile::tempfile().unwrap();
        file.write_all(text.as_bytes())
            .and_then(|()| file.rewind())
            .unwrap();
        of(
            &file,
            Whose {
                session: "me",
                branches: &["mine".into()],
            },
        )
        .map(|text| serde_json::from_str(&text).unwrap())
    }

    fn state() -> String {
        let workflows = [
            json!({"title": "\n    },", "owner": "them", "branch": "a", "passes": {"1": {"how": "approved"}}}),
            json!({"owner": "them", "branch": "mine"}),
            json!({"owner": "me", "branch": "b"}),
            json!({"owner": "them", "branch": "c", "ownerIs": {"followedBy": "me"}}),
            json!({"branch": "d"}),
            json!({"title": "\"owner\":", "branch": "e", "decided": {"owner": "x"}}),
            json!({"owner": "them", "base": {"branch": "main"}}),
            json!({"owner": "them", "branch": "mine-2"}),
        ];
        let workflows: Vec<_> = IDS
            .iter()
            .zip(workflows)
            .map(|(id, fields)| format!("    \"{id}\": {fields}"))
            .collect();
        checksum::added(format!(
            "{{\n  \"workflows\": {{\n{}\n  }},\n  \"inGit\": {{\n    \"sightings\": {{\n{}\n    }}\n  }},\n  \
             \"sessions\": {{\n    \"me\": {{}},\n    \"them\": {{\"about\":\"me\"}}\n  }}\n}}",
            workflows.join(",\n"),
            IDS.map(|id| format!("      \"{id}\": {{\"head\":\"0\"}}"))
                .join(",\n"),
        ))
    }

    #[test]
    fn every_workflow_that_could_hold_the_reader_is_kept() {
        let excerpt = mine(&state()).unwrap();
        let keys = |pointer| {
            Vec::from_iter(
                excerpt
                    .pointer(pointer)
                    .unwrap()
                    .as_object()
                    .unwrap()
                    .keys()
                    .cloned(),
            )
        };
        assert_eq!(
            keys("/workflows"),
            [
                "here",
                "owned",
                "inherited",
                "vacant",
                "lookalike",
                "folder"
            ]
        );
        assert_eq!(keys("/inGit/sightings"), keys("/workflows"));
        assert_eq!(keys("/sessions"), ["me"]);
    }

    #[test]
    fn a_state_that_is_laid_out_otherwise_is_kept_whole() {
        let mut whole: Value = serde_json::from_str(&state()).unwrap();
        whole.as_object_mut().unwrap().shift_remove(checksum::KEY);
        whole["sessions"]["me"] = json!({"notes": {}});
        assert_eq!(mine(&checksum::added(format!("{whole:#}"))), Some(whole));
    }

    #[test]
    fn a_text_that_was_touched_has_no_excerpt() {
        assert_eq!(mine(&state().replace("approved", "approvex")), None);
        assert_eq!(mine(&state().replace('\n', "\r\n")), None);
        assert_eq!(mine("{}"), None);
    }
}
