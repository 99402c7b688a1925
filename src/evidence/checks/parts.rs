//! The named parts of a file of settings, without comments and layout.

use std::collections::BTreeMap;

use serde_json::Value;

use crate::model::patterns::wildcard;
use crate::model::text::is_listed;

/// The text of each part. The empty name stands for the whole file.
pub type Parts = BTreeMap<String, String>;

/// Keys that choose versions or declare names, and do not say what to check.
const INERT_KEYS: &str =
    "deps basepython envlist env_list minversion min_version requires description markers";

/// Which parts of a file matter. Each list holds wildcards.
#[derive(Clone, Copy)]
pub enum Part {
    Whole,
    /// Of INI or TOML.
    Sections(&'static [&'static str]),
    /// At the top of a JSON object.
    Keys(&'static [&'static str]),
    /// Lines that fit one of these, with the lines that are indented under them.
    Blocks(&'static [&'static str]),
}

impl Part {
    pub fn read(self, text: &str) -> Parts {
        match self {
            Self::Whole => whole(text),
            Self::Sections(names) => sections(text, names),
            Self::Keys(names) => keys(text, names),
            Self::Blocks(patterns) => blocks(text, patterns),
        }
    }
}

/// In a script, the breaks between words and lines matter.
pub fn of_script(text: &str) -> Parts {
    let lines = code_lines(text).map(|line| line.split_whitespace().collect::<Vec<_>>().join(" "));
    Parts::from([(String::new(), Vec::from_iter(lines).join("\n"))])
}

fn whole(text: &str) -> Parts {
    let mut parts = Parts::new();
    for line in code_lines(text) {
        add(&mut parts, "", line);
    }
    parts
}

/// The order of a section's keys is layout.
fn sections(text: &str, names: &[&str]) -> Parts {
    let mut by_section: BTreeMap<&str, Parts> = BTreeMap::new();
    let mut section = None;
    let mut key = "";
    for line in code_lines(text).filter(|line| !line.starts_with(';')) {
        if let Some(header) = line
            .strip_prefix('[')
            .and_then(|line| line.strip_suffix(']'))
        {
            section =
                Some(header.trim_matches(['[', ']', ' '])).filter(|header| is_among(names, header));
            key = "";
            continue;
        }
        if indent(line) == 0
            && let Some((name, _)) = line.split_once('=')
        {
            key = name.trim();
        }
        if let Some(section) = section
            && !is_listed(INERT_KEYS, key)
        {
            add(by_section.entry(section).or_default(), key, line);
        }
    }
    by_section
        .into_iter()
        .map(|(section, keys)| (section.to_owned(), keys.into_values().collect()))
        .collect()
}

fn keys(text: &str, names: &[&str]) -> Parts {
    let Ok(Value::Object(mut object)) = serde_json::from_str(text) else {
        return Parts::new();
    };
    object.retain(|key, _| is_among(names, key));
    object.values_mut().for_each(Value::sort_all_objects);
    object
        .into_iter()
        .map(|(key, value)| (key, value.to_string()))
        .collect()
}

fn blocks(text: &str, patterns: &[&str]) -> Parts {
    let mut parts = Parts::new();
    let mut open: Option<(&str, usize)> = None;
    for line in code_lines(text) {
        open =
            open.filter(|(_, depth)| indent(line) > *depth || line.trim_start().starts_with(')'));
        if open.is_none() {
            let pattern = patterns
                .iter()
                .find(|pattern| wildcard(pattern, line.trim_start()));
            open = pattern.map(|pattern| (label(pattern), indent(line)));
        }
        if let Some((name, _)) = open {
            add(&mut parts, name, line);
        }
    }
    parts
}

/// The longest word of a pattern.
fn label(pattern: &str) -> &str {
    let words = pattern.split(|c: char| !c.is_alphanumeric() && !"_.".contains(c));
    words.max_by_key(|word| word.len()).unwrap_or(pattern)
}

fn is_among(patterns: &[&str], name: &str) -> bool {
    patterns.iter().any(|pattern| wildcard(pattern, name))
}

pub fn indent(line: &str) -> usize {
    line.len() - line.trim_start().len()
}

/// The lines that are neither blank nor comments, without a comment at their end.
pub fn code_lines(text: &str) -> impl Iterator<Item = &str> {
    text.lines()
        .filter(|line| !is_blank_or_comment(line.trim()))
        .map(|line| without_comment(line).trim_end())
}

fn is_blank_or_comment(line: &str) -> bool {
    const COMMENT_STARTS: [&str; 6] = ["//", "/* ", "/**", "*/", "* ", "<!--"];
    matches!(line, "" | "*")
        || COMMENT_STARTS.iter().any(|start| line.starts_with(start))
        || (line.starts_with('#') && !line.starts_with("#!"))
}

/// A comment sign after an odd number of quotes is taken to be in a string.
fn without_comment(line: &str) -> &str {
    match line.split_once(" # ").or_else(|| line.split_once(" // ")) {
        Some((code, _)) if code.matches(['"', '\'']).count() % 2 == 0 => code,
        _ => line,
    }
}

/// Spaces, commas and the kind of quote are layout.
fn add(parts: &mut Parts, name: &str, line: &str) {
    let letters = line
        .chars()
        .filter(|c| !c.is_whitespace() && !",;\"'".contains(*c));
    parts.entry(name.to_owned()).or_default().extend(letters);
}
