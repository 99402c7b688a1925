//! Finding and changing one key in the preferences' text, so that the user's comments stay.

use serde_json::Value;

/// A key's name as the table spells it. Quotes, letter case and `-` for `_` make no difference.
pub fn canonical(name: &str) -> String {
    let unquoted = name.trim().trim_matches(['"', '\'']);
    unquoted.to_lowercase().replace('-', "_")
}

fn indent(line: &str) -> usize {
    line.len() - line.trim_start().len()
}

fn is_content(line: &str) -> bool {
    !line.trim().is_empty() && !line.trim_start().starts_with('#')
}

/// The index of the line that has the key with this dotted name.
fn index_of(text: &str, name: &str) -> Option<usize> {
    let mut section = String::new();
    for (index, line) in text.lines().enumerate() {
        if is_content(line)
            && let Some((key, _)) = line.split_once(':')
        {
            let dotted = if indent(line) == 0 {
                section = canonical(key);
                section.clone()
            } else {
                format!("{section}.{}", canonical(key))
            };
            if dotted == name {
                return Some(index);
            }
        }
    }
    None
}

/// The line, from 1, that sets `name`, or else starts its section.
pub fn line_of(text: &str, name: &str) -> Option<usize> {
    index_of(text, name)
        .or_else(|| index_of(text, name.split_once('.')?.0))
        .map(|index| index + 1)
}

/// The comment that ends a line, with the blanks before it.
fn trailing_comment(line: &str) -> &str {
    line.match_indices('#')
        .filter_map(|(at, _)| line.get(..at))
        .find(|code| code.ends_with([' ', '\t']) && !ends_inside_quotes(code))
        .and_then(|code| line.strip_prefix(code.trim_end()))
        .unwrap_or_default()
}

fn ends_inside_quotes(code: &str) -> bool {
    // A quote inside a plain value, as in `echo it's`, opens nothing.
    const OPENINGS: [&str; 5] = [": \"", ": '", "- \"", "- '", "["];
    let has_odd_quote = ['"', '\'']
        .iter()
        .any(|&quote| code.matches(quote).count() % 2 == 1);
    has_odd_quote && OPENINGS.iter().any(|opening| code.contains(opening))
}

/// A value on one line of YAML.
pub fn to_yaml(value: &Value) -> String {
    match value {
        Value::String(word) if needs_no_quotes(word) => word.clone(),
        Value::Array(entries) => {
            let entries: Vec<_> = entries.iter().map(Value::to_string).collect();
            format!("[{}]", entries.join(", "))
        }
        other => other.to_string(),
    }
}

/// `name: value`, as a person would write it.
pub fn line(name: &str, value: &Value) -> String {
    format!("{name}: {}", to_yaml(value))
}

fn needs_no_quotes(word: &str) -> bool {
    word.starts_with(char::is_alphabetic) && word.chars().all(|c| c.is_alphanumeric() || c == '-')
}

/// The text with `name` set to `value`. An unusual layout can defeat this, so the caller must read
/// the result back.
pub fn set(text: &str, name: &str, value: &Value) -> String {
    let mut lines: Vec<String> = text.lines().map(str::to_owned).collect();
    let value = to_yaml(value);
    let (section, leaf) = name.split_once('.').unwrap_or(("", name));
    if let Some(index) = index_of(text, name) {
        let from_key = lines.split_off(index);
        lines.extend(with_first_value_replaced(&from_key, &value));
    } else if let Some(index) = index_of(text, section) {
        let width = match lines.iter().skip(index + 1).find(|line| is_content(line)) {
            Some(first_key) if indent(first_key) > 0 => indent(first_key),
            _ => 2,
        };
        lines.insert(index + 1, format!("{}{leaf}: {value}", " ".repeat(width)));
    } else {
        if lines.last().is_some_and(|line| !line.is_empty()) {
            lines.push(String::new());
        }
        if section.is_empty() {
            lines.push(format!("{leaf}: {value}"));
        } else {
            lines.push(format!("{section}:\n  {leaf}: {value}"));
        }
    }
    lines.join("\n") + "\n"
}

/// The lines with a new value for the key on the first. Of the old value only its comments stay.
fn with_first_value_replaced(lines: &[String], value: &str) -> Vec<String> {
    let Some((first, rest)) = lines.split_first() else {
        return Vec::new();
    };
    let key = first.split(':').next().unwrap_or_default();
    let mut kept = vec![format!("{key}: {value}{}", trailing_comment(first))];
    let mut is_in_value = true;
    for line in rest {
        if is_content(line) {
            is_in_value &=
                indent(line) > indent(first) || line.trim_start().starts_with(['-', ']']);
        }
        if !is_in_value || !is_content(line) {
            kept.push(line.clone());
            continue;
        }
        let comment = trailing_comment(line).trim_start();
        if !comment.is_empty() {
            kept.push(format!("{}{comment}", " ".repeat(indent(line))));
        }
    }
    kept
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn setting_a_key_keeps_every_comment() {
        let text = "# ours\nverify:\n    commands:  # slow\n    - 'a #1'  # why\n    # more\n    - b\ngates:\n  preset: full\n";
        assert_eq!(
            set(text, "verify.commands", &json!(["make test"])),
            "# ours\nverify:\n    commands: [\"make test\"]  # slow\n    # why\n    # more\n\
             gates:\n  preset: full\n"
        );
        assert!(
            set(text, "verify.timeout_seconds", &json!(9))
                .contains("verify:\n    timeout_seconds: 9\n    comm")
        );
        assert!(
            set(text, "replan.enabled", &json!(false))
                .ends_with("full\n\nreplan:\n  enabled: false\n")
        );
        assert_eq!(
            set("language: it's\t# why\n", "language", &json!("ja")),
            "language: ja\t# why\n"
        );
        assert_eq!(set("", "language", &json!("ja")), "language: ja\n");
    }
}
