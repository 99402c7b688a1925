//! A document as plain text under its headings.

use super::{Kind, Line, Outline, marks};

/// A heading, or a label that stands in for one, and all that is under it.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Section {
    pub title: String,
    /// The paragraphs, table rows and outermost list items, with what is nested in them.
    pub entries: Vec<String>,
}

/// The sections in order. Each includes its subsections, which are also listed.
pub fn sections(markdown: &str) -> Vec<Section> {
    let outline = Outline::new(markdown);
    let mut sections: Vec<Section> = Vec::new();
    // The level and the position of each section that has not ended.
    let mut open: Vec<(usize, usize)> = Vec::new();
    for block in outline.blocks() {
        let text = match block {
            [row] if row.kind == Kind::TableRow => {
                row.words.trim_start_matches("| ").replace(" | ", "\n")
            }
            _ => Line::joined(block),
        };
        if text.is_empty() {
            continue;
        }
        let level = title_level(block);
        if let Some(level) = level {
            open.retain(|(outer, _)| *outer < level);
        }
        for (_, position) in &open {
            if let Some(section) = sections.get_mut(*position) {
                section.entries.push(text.clone());
            }
        }
        if let Some(level) = level {
            open.push((level, sections.len()));
            sections.push(Section {
                title: text,
                entries: Vec::new(),
            });
        }
    }
    sections
}

/// The level of a block that begins a section. A label must be a paragraph of its own.
fn title_level(block: &[Line]) -> Option<usize> {
    match block {
        [first, ..] if first.is_heading() => first.level(),
        [only] if only.is_label() && is_bare_title(only.source.trim()) => Some(marks::BOLD_LABEL),
        _ => None,
    }
}

/// A sentence in bold, or bold words with a remark after them, are content.
fn is_bare_title(label: &str) -> bool {
    marks::is_short(label) && (label.ends_with("**") || label.ends_with([':', '：']))
}
