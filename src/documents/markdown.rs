//! Reading specs and task lists.

use pulldown_cmark::{Event, HeadingLevel, Options, Parser, Tag, TagEnd};

use crate::model::text;

/// A heading, or a line that stands in for one, and all that is under it.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Section {
    pub title: String,
    /// The paragraphs, table rows and outermost list items, with what is nested in them.
    pub entries: Vec<String>,
}

/// A label such as `**Goals**` or `Goals:` ranks below every heading.
const LABEL_LEVEL: usize = HeadingLevel::H6 as usize + 1;

/// The sections in order. Each includes its subsections, which are also listed.
pub fn sections(markdown: &str) -> Vec<Section> {
    let mut sections: Vec<Section> = Vec::new();
    let mut open: Vec<(usize, usize)> = Vec::new();
    for (level, block) in blocks(markdown) {
        if let Some(level) = level {
            open.retain(|(outer, _)| *outer < level);
        }
        for (_, index) in &open {
            if let Some(section) = sections.get_mut(*index) {
                section.entries.push(block.clone());
            }
        }
        if let Some(level) = level {
            open.push((level, sections.len()));
            sections.push(Section { title: block, entries: Vec::new() });
        }
    }
    sections
}

/// The plain text of each block, with its level if it is a heading.
fn blocks(markdown: &str) -> Vec<(Option<usize>, String)> {
    let (mut blocks, mut current, mut depth) = (Vec::new(), String::new(), 0_usize);
    for (event, range) in
        Parser::new_ext(markdown, Options::ENABLE_TABLES | Options::ENABLE_TASKLISTS).into_offset_iter()
    {
        let mut finish = |level| {
            let block = std::mem::take(&mut current).trim().to_owned();
            if !block.is_empty() {
                blocks.push((level, block));
            }
        };
        match event {
            Event::Start(Tag::Item) => {
                depth += 1;
                current.push('\n');
            }
            Event::End(TagEnd::Item) => {
                depth = depth.saturating_sub(1);
                if depth == 0 {
                    finish(None);
                }
            }
            Event::End(TagEnd::Heading(level)) if depth == 0 => finish(Some(level as usize)),
            Event::End(TagEnd::Paragraph) if depth == 0 => {
                finish(markdown.get(range).is_some_and(is_label).then_some(LABEL_LEVEL));
            }
            Event::End(TagEnd::TableRow | TagEnd::CodeBlock) if depth == 0 => finish(None),
            Event::End(TagEnd::TableHead) if depth == 0 => current.clear(),
            Event::Text(words) => current.push_str(&words),
            Event::Code(code) => current.extend(["`", &code, "`"]),
            Event::SoftBreak | Event::HardBreak | Event::End(TagEnd::Paragraph | TagEnd::TableCell) => {
                current.push('\n')
            }
            _ => {}
        }
    }
    blocks
}

fn is_label(paragraph: &str) -> bool {
    let line = paragraph.trim();
    let bold = line.starts_with("**") && line.trim_end_matches(':').ends_with("**") && line.matches("**").count() == 2;
    // `##Goals` is a heading to everyone but Markdown.
    !line.contains('\n')
        && line.chars().count() <= 60
        && (bold || line.ends_with([':', '：']) || line.starts_with("##"))
}

/// Whether the text says something, and is not just holding a place.
pub fn is_filled(text: &str) -> bool {
    let word = text.trim_matches(|c: char| !c.is_alphanumeric()).to_lowercase();
    !matches!(word.as_str(), "" | "todo" | "tbd" | "tba" | "未定")
}

/// The entries under every heading that says "acceptance criteria".
pub fn acceptance_criteria(spec: &str) -> Vec<String> {
    let says_so = |section: &Section| {
        let title = section.title.to_lowercase();
        let english = title.contains("acceptance") && (title.contains("criteri") || title.contains("test"));
        english
            || ["受け入れ基準", "受け入れ条件", "受入基準", "受入条件", "受入れ基準"]
                .iter()
                .any(|ja| title.contains(ja))
    };
    let mut criteria: Vec<String> = sections(spec).into_iter().filter(says_so).flat_map(|s| s.entries).collect();
    let mut seen = std::collections::BTreeSet::new();
    criteria.retain(|entry| is_filled(entry) && seen.insert(entry.clone()));
    criteria
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Checkbox {
    pub ticked: bool,
    /// The item's first line, with any lines that continue it.
    pub text: String,
}

/// The outermost items of the checklists. Boxes under one of them are its details.
pub fn checklist(markdown: &str) -> Vec<Checkbox> {
    let mut items: Vec<Checkbox> = Vec::new();
    let (mut outer_margin, mut continuing) = (None, false);
    for (_, line) in text::unfenced(markdown) {
        let margin = line.replace('\t', "    ").chars().take_while(|c| c.is_whitespace()).count();
        let nested = outer_margin.is_some_and(|outer| margin >= outer + 2);
        match (checkbox(line), items.last_mut()) {
            (Some((ticked, words)), _) if !nested && !words.is_empty() => {
                items.push(Checkbox { ticked, text: words.to_owned() });
                (outer_margin, continuing) = (Some(margin), true);
            }
            (None, Some(item)) if nested && continuing && bullet(line).is_none() && !line.trim().is_empty() => {
                item.text.extend([" ", line.trim()]);
            }
            // A mark among an item's details counts for the item.
            (_, Some(item)) if nested && line.to_lowercase().contains("[checkpoint]") => item.text += " [checkpoint]",
            _ if nested || line.trim().is_empty() => continuing = false,
            _ => (outer_margin, continuing) = (None, false),
        }
    }
    items
}

/// What follows a list item's marker.
fn bullet(line: &str) -> Option<&str> {
    let line = line.trim_start();
    let numbered = || {
        line.strip_prefix(|c: char| c.is_ascii_digit())?.trim_start_matches(char::is_numeric).strip_prefix(['.', ')'])
    };
    line.strip_prefix(['-', '*', '+', '•']).or_else(numbered).map(str::trim_start)
}

/// Whether the line's box is ticked, and its text. `-[ ]` and `- []` are boxes to people, though not to Markdown.
fn checkbox(line: &str) -> Option<(bool, &str)> {
    let (mark, rest) = bullet(line)?.strip_prefix('[')?.split_once(']')?;
    let ticked = matches!(mark.trim(), "x" | "X");
    ((ticked || matches!(mark.trim(), "" | "-" | "~" | "/")) && !rest.starts_with('(')).then(|| (ticked, rest.trim()))
}

/// The text that an approval is bound to: line endings, trailing blanks and ticks make no difference.
pub fn normalised(markdown: &str) -> String {
    let mut clean = String::with_capacity(markdown.len());
    for line in markdown.trim_end().lines().map(str::trim_end) {
        match line.split_once('[').filter(|_| checkbox(line).is_some()) {
            Some((marker, rest)) => clean.extend([marker, "[ ]", rest.split_once(']').map_or("", |(_, text)| text)]),
            None => clean.push_str(line),
        }
        clean.push('\n');
    }
    clean
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn criteria_are_found_under_any_heading_that_says_so() {
        for (spec, count) in [
            ("## Acceptance criteria\n\n- a\n  - detail\n- b\n\n## Other\n\n- c\n", 2),
            ("ACCEPTANCE CRITERIA\n---\n1. a\n", 1),
            ("**Acceptance Criteria**\n\n- [ ] a\n", 1),
            ("Acceptance criteria:\n- a\n", 1),
            ("##Acceptance criteria\n- a\n", 1),
            ("## 3. 受け入れ基準\n\n| ID | 内容 |\n|--|--|\n| 1 | a |\n", 1),
            ("## Acceptance criteria\n\nGiven an order, one row is printed.\n", 1),
            ("## Acceptance criteria\n\n- TBD\n- [ ]\n<!-- fill in -->\n\n## Notes\n- a\n", 0),
            ("```\n## Acceptance criteria\n- a\n```\n", 0),
            ("We need acceptance criteria.\n\n- a\n", 0),
        ] {
            assert_eq!(acceptance_criteria(spec).len(), count, "{spec}");
        }
    }

    #[test]
    fn a_checklist_is_read_as_people_type_it() {
        let list = "# Tasks\n\n* [X] One\n  wraps\n  - [ ] detail [checkpoint]\n\n-[ ] Two\n2) [~] Three\n- note\n  - [ ] Four\n\
                    - [x](link)\n```\n- [ ] fenced\n```\n";
        let found: Vec<_> = checklist(list).into_iter().map(|item| (item.ticked, item.text)).collect();
        let wanted = [(true, "One wraps [checkpoint]"), (false, "Two"), (false, "Three"), (false, "Four")];
        assert_eq!(found, wanted.map(|(ticked, text)| (ticked, text.to_owned())));
    }

    #[test]
    fn ticks_and_trailing_blanks_are_no_change() {
        assert_eq!(normalised("- [x] a  \n1. [X] b\n\n\n"), normalised("- [ ] a\n1. [ ] b"));
        assert_ne!(normalised("use a[x]"), normalised("use a[ ]"));
    }
}
