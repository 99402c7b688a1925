//! The preferences file as written: its valid values, and what is wrong with the rest.

use std::collections::BTreeMap;

use serde_json::Value;

use super::{FILE_NAME, edit, keys, yaml};
use crate::language;

pub const MAX_BYTES: u64 = 256 * 1024;
const MAX_PROBLEMS: usize = 10;

#[derive(Clone, Debug, Default)]
pub struct File {
    /// By key name, each in its proper spelling. Trust is not yet applied.
    pub values: BTreeMap<&'static str, Value>,
    /// Each names the file, the line and the cause.
    pub problems: Vec<String>,
    /// Whether a value was dropped, so that the file may ask for more than `values` shows.
    pub incomplete: bool,
}

impl File {
    /// Reads the text, and sets the language that it names. A bad value falls back to its default alone.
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
        let is_ja = |value: &Value| value.as_str().is_some_and(|code| code.eq_ignore_ascii_case("ja"));
        language::set_japanese(entries.iter().any(|(name, value)| name == "language" && is_ja(value)));

        let mut file = Self::default();
        for (name, value) in entries {
            if let Err(cause) = file.take(&name, &value) {
                file.incomplete = true;
                if file.problems.len() < MAX_PROBLEMS {
                    let line = edit::line_of(text, &name).map(|line| format!(":{line}")).unwrap_or_default();
                    file.problems.push(format!("{FILE_NAME}{line}: {cause}"));
                }
            }
        }
        file
    }

    /// A file of which nothing can be used, except that its owner reads Japanese.
    pub fn unreadable(text: &str, cause: &str) -> Self {
        language::set_japanese(text.lines().any(|line| line.starts_with("language: ja")));
        let problem = t!(
            "{FILE_NAME} cannot be read: {cause}. The defaults apply until you mend it.",
            "{FILE_NAME} を読み込めません: {cause}。修正するまで既定値を使います。"
        );
        Self { values: BTreeMap::new(), problems: vec![problem], incomplete: true }
    }

    fn take(&mut self, name: &str, value: &Value) -> Result<(), String> {
        let Some(key) = keys::find(name) else {
            let harmless = keys::all_names().any(|known| known == name) || (value.is_null() && is_section(name));
            return if harmless { Ok(()) } else { Err(keys::unknown(name)) };
        };
        if !value.is_null() && self.values.insert(key.name, key.check(value)?).is_some() {
            self.values.remove(key.name);
            return Err(t!("`{name}` is set twice. Keep one.", "`{name}` が重複しています。片方を削除してください。"));
        }
        Ok(())
    }
}

fn is_section(name: &str) -> bool {
    keys::all_names().any(|known| known.split_once('.').is_some_and(|(section, _)| section == name))
}

/// Lists `section.key` and value. Letter case, and `-` for `_`, make no difference.
fn flatten(section: &str, value: Value, entries: &mut Vec<(String, Value)>) {
    let Value::Object(map) = value else { return };
    for (name, value) in map {
        let name = format!("{section}{}", edit::canonical(&name));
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
        assert_eq!(file.problems, [""; 0]);
        assert_eq!(
            json!(file.values),
            json!({
                "execution.max_task_iterations": 7, "gates.pr_review": true, "gates.preset": "solo",
                "replan.enabled": false, "verify.commands": ["cargo test"],
            })
        );
    }

    #[test]
    fn a_problem_names_the_line_and_the_way_out() {
        for (text, line, cause) in [
            ("gates:\n  pr_reveiw: false\n", ":2", "`gates.pr_review`"),
            ("# a\ngates:\n  preset: sole\n", ":3", "Did you mean `solo`"),
            ("replan:\n  max_replans_per_session: 99\n", ":2", "from 1 to 10"),
            ("mode:\n  bypass: true\n", ":2", "gates.preset"),
            ("gates:\n  preset: full\ngates.preset: solo\n", ":2", "twice"),
            ("gates:\n  preset: [\n", "line 3", "defaults"),
            ("language: en\nlanguage: en\n", "line 1", "duplicate"),
            (&"[".repeat(100_000), "line 1", "brackets"),
        ] {
            let file = File::parse(text);
            let problem = file.problems.concat();
            assert!(problem.contains(line) && problem.contains(cause), "{problem}");
            assert!(file.values.is_empty(), "{problem}");
        }
    }
}
