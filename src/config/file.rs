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
    /// Known even of a file that cannot be read, so that its owner can read why.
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
        let mut entries = Vec::new();
        flatten("", document, &mut entries);
        let mut file = Self::default();
        for (name, value) in entries {
            if let Err(cause) = file.take(&name, &value) {
                file.incomplete = true;
                if file.problems.len() < MAX_PROBLEMS {
                    let line = edit::line_of(text, &name)
                        .map(|line| format!(":{line}"))
                        .unwrap_or_default();
                    file.problems
                        .push(Message::from(format!("{PREFERENCES_FILE}{line}: ")).then(cause));
                }
            }
        }
        file.language = language(file.values.get("language").and_then(Value::as_str));
        file
    }

    /// A file that is not there, as after a stash or a checkout, may have asked for checks.
    pub fn absent() -> Self {
        Self {
            incomplete: true,
            ..Self::default()
        }
    }

    /// There is only one with another ending.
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

    /// `guard.high_risk`, which only tightens, and so holds even where the state and its trust cannot be read.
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

    fn take(&mut self, name: &str, value: &Value) -> Result<(), Message> {
        let Some(key) = keys::find(name) else {
            let harmless = keys::all_names().any(|known| known == name)
                || (value.is_null() && is_section(name));
            return if harmless {
                Ok(())
            } else {
                Err(keys::unknown(name))
            };
        };
        if !value.is_null() && self.values.insert(key.name, key.check(value)?).is_some() {
            self.values.remove(key.name);
            return Err(say::set_twice(name));
        }
        Ok(())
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

/// Lists `section.key` and value. Letter case, and `-` for `_`, make no difference.
fn flatten(section: &str, value: Value, entries: &mut Vec<(String, Value)>) {
    let Value::Object(map) = value else { return };
    for (name, value) in map {
        let name = [section, &edit::canonical(&name)].concat();
        if section.is_empty() && value.is_object() && keys::find(&name).is_none() {
            flatten(&format!("{name}."), value, entries);
        } else {
            entries.push((name, value));
        }
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn values_are_read_as_people_type_them() {
        let file = File::parse(
            "Gates:\n  Preset:\u{a0}SOLO\n  pr-review: Yes\nreplan.enabled: off\nexecution:\n  max_task_iterations: '7'\n\
             verify:\n  commands: cargo test\nguard:\n",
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
            "guard:\n  high_risk: make a, make b\n  allow: [“make c”]\nverify:\n  commands: echo a, b\n",
        );
        let wanted = json!({"guard.allow": ["make c"], "guard.high_risk": ["make a", "make b"], "verify.commands": ["echo a, b"]});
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
