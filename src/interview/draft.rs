//! Reads the sections, fields and acceptance criteria of a spec written from the socratic template.

use crate::documents::markdown::{self, Section};
use crate::model::text;

pub struct Draft<'a> {
    pub text: &'a str,
    sections: Vec<Section>,
}

impl<'a> Draft<'a> {
    pub fn new(text: &'a str) -> Self {
        // Markdown would take the template's `<prompts>` for HTML and drop them.
        let sections = markdown::sections(&text.replace('<', "\\<"));
        Self { text, sections }
    }

    /// The entries of the first section that has `name` in its title and is filled in.
    pub fn section(&self, name: &str) -> Option<&[String]> {
        self.sections
            .iter()
            .filter(|section| title_matches(&section.title, name))
            .map(|section| section.entries.as_slice())
            .find(|entries| entries.iter().any(|entry| is_filled(entry)))
    }

    /// The entries of all sections that have `word` in their title.
    pub fn entries_under(&self, word: &str) -> Vec<String> {
        self.sections
            .iter()
            .filter(|section| section.title.to_lowercase().contains(word))
            .flat_map(|section| section.entries.clone())
            .collect()
    }

    pub fn field_in(&self, section: &str, label: &str) -> Option<String> {
        field(self.section(section)?, label)
    }

    /// The items under "Acceptance criteria" that are not `Label: value`. A criterion that is a
    /// heading includes the text of its subsection.
    pub fn criteria(&self) -> Vec<String> {
        let mut criteria = Vec::new();
        let mut entries = self
            .section("acceptance criteria")
            .unwrap_or_default()
            .iter();
        while let Some(entry) = entries.next() {
            let subsection = self.sections.iter().find(|section| section.title == *entry);
            if criterion_id(entry).is_some() {
                let length = subsection.map_or(0, |section| section.entries.len());
                let mut criterion = entry.clone();
                for more in entries.by_ref().take(length) {
                    criterion.extend(["\n", more]);
                }
                criteria.push(criterion);
            } else if subsection.is_none() && !criteria.is_empty() && !entry.contains([':', '：'])
            {
                criteria.push(entry.clone());
            }
        }
        criteria
    }

    pub fn criterion_ids(&self) -> Vec<u32> {
        self.criteria()
            .iter()
            .filter_map(|entry| criterion_id(entry))
            .collect()
    }

    /// The one-sentence goal that the person is asked to confirm.
    pub fn goal(&self) -> Option<String> {
        let goal = match self.section("goal restatement") {
            Some([first, ..]) => first,
            _ => self.labelled_goal()?,
        };
        Some(text::clip(&text::one_line(goal), 300))
    }

    /// The goal, where it is written as a `Goal restatement: ...` line.
    fn labelled_goal(&self) -> Option<&str> {
        let line = self
            .text
            .lines()
            .find(|line| line.to_lowercase().contains("goal restatement"))?;
        let (_label, goal) = line.split_once(':')?;
        let goal = goal.trim_matches(['*', ' ']);
        is_filled(goal).then_some(goal)
    }
}

/// "Non-goals" is no match for `goals`.
fn title_matches(title: &str, name: &str) -> bool {
    let title = title.to_lowercase().replace("non goals", "non-goals");
    title.contains(name) && (name != "goals" || !title.contains("non-goals"))
}

/// A `<prompt>` that is left from the template does not count as content.
fn is_filled(value: &str) -> bool {
    let is_prompt = value.trim().starts_with('<') && value.trim().ends_with('>');
    markdown::is_filled(value) && !is_prompt
}

/// The value, in lower case, after `label:` among the entries.
pub fn field(entries: &[String], label: &str) -> Option<String> {
    entries
        .iter()
        .flat_map(|entry| std::iter::once(entry.as_str()).chain(entry.lines()))
        .find_map(|text| value_after(label, text))
}

fn value_after(label: &str, text: &str) -> Option<String> {
    let (name, value) = text.split_once([':', '：'])?;
    if !name.to_lowercase().contains(&label.to_lowercase()) || !is_filled(value) {
        return None;
    }
    Some(value.trim().to_lowercase())
}

/// The first word of a field. None while it still lists the template's choices, as in `yes | no`.
pub fn choice(entries: &[String], label: &str) -> Option<String> {
    let value = field(entries, label)?;
    if value.contains('|') {
        return None;
    }
    let mut words = value.split(|c: char| !c.is_alphabetic());
    words.find(|word| !word.is_empty()).map(str::to_owned)
}

/// The number in the `AC-1`, `AC1` or `AC-01` that the entry starts with.
pub fn criterion_id(entry: &str) -> Option<u32> {
    let id = entry
        .trim_start_matches(['[', '`'])
        .split(|c: char| !c.is_ascii_alphanumeric() && c != '-')
        .next()?
        .to_lowercase();
    id.strip_prefix("ac")?.trim_start_matches('-').parse().ok()
}
