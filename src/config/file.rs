//! The preferences file as written: its valid values, and what is wrong with the rest.

use std::collections::BTreeMap;

use serde_json::Value;

use super::{edit, keys, yaml};
use crate::model::ours::PREFERENCES_FILE;
use crate::model::{Message, Word};
use crate::say::{self, Language};

pub const MAX_BYTES: u64 = 256 * 1024;
const MAX_PROBLEMS: usize = 10;

#[derive(Clone, Debug, Default)]
pub struct File {
    /// By key name, each in its proper spelling. Trust is not yet applied.
    pub values: BTreeMap<&'static str, Value>,
    /// Each names the file, the line and the cause.
    pub problems: Vec<Message>,
    /// Found even in a file that is not valid YAML, so that the problem is told in that language.
    pub language: Language,
    /// Whether a value was dropped, so that the file may ask for more than `values` shows.
    pub incomplete: bool,
}

impl File {
    /// A bad value falls back to its default alone.
    pub fn parse(text: &str) -> Self {
        // Text copied from a web page often has no-break spaces.
        let text = &text.replace('\u{a0}', " ");
        let document = match yaml::parse(text) {
            Ok(document @ (Value::Object(_) | Value::Null)) => document,
            Ok(_) => return Self::unreadable(text, "expected `key: value` at line 1"),
            Err(cause) => return Self::unreadable(text, &cause),
        };
        let mut file = Self::default();
        for (name, value) in dotted_keys(document) {
            if let Err(cause) = file.insert(&name, &value) {
                file.incomplete = true;
                if file.problems.len() < MAX_PROBLEMS {
                    file.problems.push(location(text, &name).then(cause));
                }
            }
        }
        file.language = language(file.values.get("language").and_then(Value::as_str));
        file
    }

    /// A missing file counts as incomplete: a stash or a checkout may have taken its checks away.
    pub fn absent() -> Self {
        Self {
            incomplete: true,
            ..Self::default()
        }
    }

    /// The file is missing, and `name`, which has another extension, was probably meant as it.
    pub fn misnamed(name: &str) -> Self {
        Self {
            problems: vec![say::preferences_misnamed(name)],
            ..Self::absent()
        }
    }

    /// A file of which nothing can be used but its language.
    pub fn unreadable(text: &str, cause: &str) -> Self {
        let code = text
            .lines()
            .find_map(|line| line.strip_prefix("language:")?.split_whitespace().next());
        let problems = vec![say::preferences_ignored(cause)];
        Self {
            values: BTreeMap::new(),
            problems,
            language: language(code),
            incomplete: true,
        }
    }

    /// `guard.high_risk`. It needs no trust, so it holds even if the state cannot be read.
    pub fn high_risk_patterns(&self) -> Vec<String> {
        let entries = self
            .values
            .get("guard.high_risk")
            .and_then(Value::as_array)
            .into_iter()
            .flatten();
        entries
            .filter_map(Value::as_str)
            .map(str::to_owned)
            .collect()
    }

    /// The values that loosen or run something.
    pub fn loosening(&self) -> impl Iterator<Item = (&'static str, &Value)> {
        let values = self.values.iter().map(|(name, value)| (*name, value));
        values.filter(|(name, value)| keys::find(name).is_some_and(|key| key.needs_trust(value)))
    }

    fn insert(&mut self, name: &str, value: &Value) -> Result<(), Message> {
        let Some(key) = keys::find(name) else {
            let is_empty_section = value.is_null() && is_section(name);
            if keys::is_known(name) || is_empty_section {
                return Ok(());
            }
            return Err(keys::unknown(name));
        };
        if value.is_null() {
            return Ok(());
        }
        let earlier = self.values.insert(key.name, key.check(value)?);
        if earlier.is_some() {
            self.values.remove(key.name);
            return Err(say::set_twice(name));
        }
        Ok(())
    }
}

/// The start of a problem's message: the file and, if it can be found, the key's line.
fn location(text: &str, name: &str) -> Message {
    match edit::line_of(text, name) {
        Some(line) => format!("{PREFERENCES_FILE}:{line}: ").into(),
        None => format!("{PREFERENCES_FILE}: ").into(),
    }
}

fn language(code: Option<&str>) -> Language {
    code.and_then(Language::from_word).unwrap_or_default()
}

fn is_section(name: &str) -> bool {
    keys::all_names().any(|known| {
        known
            .split_once('.')
            .is_some_and(|(section, _)| section == name)
    })
}

/// Each value of the document, with its name in the form `section.key`.
fn dotted_keys(document: Value) -> Vec<(String, Value)> {
    let Value::Object(top_level) = document else {
        return Vec::new();
    };
    let mut values = Vec::new();
    for (name, value) in top_level {
        let name = edit::canonical(&name);
        match value {
            Value::Object(section) if keys::find(&name).is_none() => {
                for (key, value) in section {
                    values.push((format!("{name}.{}", edit::canonical(&key)), value));
                }
            }
            value => values.push((name, value)),
        }
    }
    values
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn values_are_read_as_people_type_them() {
        let file = File::parse(
            "Gates:\n  Preset:\u{a0}SOLO\n  pr-review: Yes\nreplan.enabled: off\n\
             execution:\n  max_task_iterations: '7'\nverify:\n  commands: cargo test\nguard:\n",
        );
        assert_eq!(file.problems, []);
        assert_eq!(
            json!(file.values),
            json!({
                "execution.max_task_iterations": 7, "gates.pr_review": true, "gates.preset": "solo",
                "replan.enabled": false, "verify.commands": ["cargo test"],
            })
        );
    }

    #[test]
    fn a_list_may_be_typed_as_text() {
        let file = File::parse(
            "guard:\n  high_risk: make a, make b\n  allow: [“make c”]\n\
             verify:\n  commands: echo a, b\n",
        );
        let wanted = json!({
            "guard.allow": ["make c"],
            "guard.high_risk": ["make a", "make b"],
            "verify.commands": ["echo a, b"],
        });
        assert_eq!(json!(file.values), wanted);
    }

    #[test]
    fn a_problem_names_the_line_and_the_way_out() {
        for (text, line, cause) in [
            ("gates:\n  pr_reveiw: false\n", ":2", "`gates.pr_review`"),
            ("# a\ngates:\n  preset: sole\n", ":3", "Did you mean `solo`"),
            (
                "replan:\n  max_replans_per_session: 99\n",
                ":2",
                "from 1 to 10",
            ),
            ("mode:\n  bypass: true\n", ":2", "gates.preset"),
            (
                "gates:\n  preset: full\ngates.preset: solo\n",
                ":2",
                "twice",
            ),
            ("gates:\n  preset: [\n", "line 3", "defaults"),
            ("language: en\nlanguage: en\n", "line 1", "duplicate"),
            (&"[".repeat(100_000), "line 1", "brackets"),
        ] {
            let file = File::parse(text);
            let problem = say::in_english(&Message::lines(file.problems));
            assert!(
                problem.contains(line) && problem.contains(cause),
                "{problem}"
            );
            assert!(file.values.is_empty(), "{problem}");
        }
    }
}
