//! Finding and changing one key in the preferences' text, so that the user's comments stay.

use serde_json::Value;

pub fn canonical(name: &str) -> String {
    let name = name.trim().trim_matches(['"', '\'']).to_lowercase();
    if name.contains('-') {
        name.replace('-', "_")
    } else {
        name
    }
}

fn indent(line: &str) -> usize {
    line.len() - line.trim_start().len()
}

fn is_content(line: &str) -> bool {
    !line.trim().is_empty() && !line.trim_start().starts_with('#')
}

/// Each line that starts a key, by index, with the key's dotted name.
fn keyed_lines(text: &str) -> impl Iterator<Item = (usize, String)> {
    let mut section = String::new();
    text.lines()
        .enumerate()
        .filter(|(_, line)| is_content(line))
        .filter_map(move |(index, line)| {
            let name = canonical(line.split_once(':')?.0);
            if indent(line) > 0 {
                return Some((index, format!("{section}.{name}")));
            }
            section.clone_from(&name);
            Some((index, name))
        })
}

fn index_of(text: &str, name: &str) -> Option<usize> {
    keyed_lines(text)
        .find(|(_, found)| found == name)
        .map(|(index, _)| index)
}

/// The line, from 1, that sets `name`, or else starts its section.
pub fn line_of(text: &str, name: &str) -> Option<usize> {
    index_of(text, name)
        .or_else(|| index_of(text, name.split_once('.')?.0))
        .map(|index| index + 1)
}

/// The comment that ends a line, with the blanks before it.
fn trailing_comment(line: &str) -> &str {
    // A quote inside a plain value, as in `echo it's`, opens nothing.
    let quotes = |code: &str| {
        [": \"", ": '", "- \"", "- '", "["]
            .iter()
            .any(|opening| code.contains(opening))
    };
    let is_closed = |code: &&str| {
        !quotes(code)
            || ['"', '\'']
                .iter()
                .all(|&quote| code.matches(quote).count() % 2 == 0)
    };
    let code = line
        .match_indices('#')
        .filter_map(|(at, _)| line.get(..at))
        .filter(|code| code.ends_with([' ', '\t']))
        .find(is_closed);
    code.and_then(|code| line.strip_prefix(code.trim_end()))
        .unwrap_or_default()
}

/// A value on one line of YAML.
pub fn spell(value: &Value) -> String {
    match value {
        Value::String(word)
            if word.starts_with(char::is_alphabetic) && word.chars().all(is_plain) =>
        {
            word.clone()
        }
        Value::Array(entries) => format!(
            "[{}]",
            entries
                .iter()
                .map(Value::to_string)
                .collect::<Vec<_>>()
                .join(", ")
        ),
        other => other.to_string(),
    }
}

/// `name: value`, as a person would write it.
pub fn line(name: &str, value: &Value) -> String {
    format!("{name}: {}", spell(value))
}

fn is_plain(c: char) -> bool {
    c.is_alphanumeric() || c == '-'
}

/// The text with `name` set to `value`. A layout that this cannot follow shows when the result is read back.
pub fn set(text: &str, name: &str, value: &Value) -> String {
    let mut lines: Vec<String> = text.lines().map(str::to_owned).collect();
    let value = spell(value);
    let (section, leaf) = name.split_once('.').unwrap_or(("", name));
    if let Some(index) = index_of(text, name) {
        let mut rest = lines.split_off(index).into_iter();
        let old = rest.next().unwrap_or_default();
        let label = old.split_once(':').map_or(leaf, |(label, _)| label);
        lines.push(format!("{label}: {value}{}", trailing_comment(&old)));
        let mut in_value = true;
        lines.extend(rest.filter_map(|line| {
            if !in_value || !is_content(&line) {
                return Some(line);
            }
            in_value = indent(&line) > indent(&old) || line.trim_start().starts_with(['-', ']']);
            let comment = trailing_comment(&line).trim_start();
            match (in_value, comment.is_empty()) {
                (false, _) => Some(line),
                (true, false) => Some(format!("{}{comment}", " ".repeat(indent(&line)))),
                (true, true) => None,
            }
        }));
    } else if let Some(index) = index_of(text, section) {
        let first_child = lines
            .iter()
            .skip(index + 1)
            .find(|line| is_content(line))
            .map(|line| indent(line));
        let margin = " ".repeat(first_child.filter(|&width| width > 0).unwrap_or(2));
        lines.insert(index + 1, format!("{margin}{leaf}: {value}"));
    } else {
        if lines.last().is_some_and(|line| !line.is_empty()) {
            lines.push(String::new());
        }
        lines.push(if section.is_empty() {
            format!("{leaf}: {value}")
        } else {
            format!("{section}:\n  {leaf}: {value}")
        });
    }
    lines.join("\n") + "\n"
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
            "# ours\nverify:\n    commands: [\"make test\"]  # slow\n    # why\n    # more\ngates:\n  preset: full\n"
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
