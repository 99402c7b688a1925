//! What is not certain in the reading of a review. Only a table is read with certainty.

use std::collections::HashSet;

use super::prose::Finding;
use super::{Row, behind_agents_list, has_agents_list, layout, tables};
use crate::documents::markdown::{Kind, Outline};

pub struct Doubts {
    /// Some findings were read from headings and lists.
    pub is_from_prose: bool,
    /// The headings of what may be findings, and is in none of the rows.
    pub passed_over: Vec<String>,
    /// If the agent has listed the findings, how many of those that we read its list replaces.
    pub replaced: Option<usize>,
}

impl Doubts {
    pub fn of(review: &str, rows: &[Row]) -> Self {
        let outline = Outline::new(review);
        let is_from_prose = rows.iter().any(|row| !row.is_in_table);
        let relies_on_prose = is_from_prose || tables::rows(review).is_none();
        Self {
            is_from_prose,
            passed_over: passed_over(&outline, rows, relies_on_prose),
            replaced: has_agents_list(&outline).then(|| {
                behind_agents_list(review)
                    .iter()
                    .filter(|row| !row.is_fixed())
                    .count()
            }),
        }
    }

    pub fn needs_agents_list(&self) -> bool {
        self.replaced.is_none() && (self.is_from_prose || !self.passed_over.is_empty())
    }
}

/// Beside a table, only what looks like a finding is named. Without one, any list may hold some.
fn passed_over(outline: &Outline, rows: &[Row], relies_on_prose: bool) -> Vec<String> {
    let ids: HashSet<_> = rows.iter().map(|row| row.id.as_str()).collect();
    let texts: HashSet<_> = rows.iter().map(Row::finding).collect();
    let mut taken: HashSet<_> = rows.iter().map(|row| row.line).collect();
    let mut titles = HashSet::new();
    for lines in layout::findings(outline) {
        let Some(found) = Finding::of(outline, lines) else {
            continue;
        };
        let has_id = found.id.as_deref().is_some_and(|id| ids.contains(id));
        if has_id || texts.contains(found.text.as_str()) {
            taken.extend(lines.iter().map(|line| line.index));
        }
        titles.extend(lines.first().map(|title| title.index));
    }

    let mut headings = Vec::new();
    for line in &outline.lines {
        let may_be_finding = match line.kind {
            _ if titles.contains(&line.index) => true,
            Kind::TableRow => {
                let id = line.words.split(" | ").next().unwrap_or_default();
                layout::is_among_faults(outline, line) && !ids.contains(id)
            }
            Kind::Item => relies_on_prose && !layout::is_praise(outline, line),
            Kind::Heading(3..) => {
                let holds_none = !outline
                    .under(line)
                    .iter()
                    .any(|inner| taken.contains(&inner.index));
                relies_on_prose && line.words.starts_with(char::is_numeric) && holds_none
            }
            _ => false,
        };
        if may_be_finding
            && !taken.contains(&line.index)
            && !layout::is_nothing(&line.words)
            && let Some(heading) = outline.headings(line).find(|other| other.is_heading())
        {
            headings.push(heading.words.clone());
        }
    }
    let mut seen = HashSet::new();
    headings.retain(|heading| seen.insert(heading.clone()));
    headings
}
