//! A document's sections, and the text that its approval is bound to.

use pulldown_cmark::{Event, HeadingLevel, Options, Parser, Tag, TagEnd};

use super::marks;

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
            sections.push(Section {
                title: block,
                entries: Vec::new(),
            });
        }
    }
    sections
}

/// The plain text of each block, with its level if it is a heading.
fn blocks(markdown: &str) -> Vec<(Option<usize>, String)> {
    let (mut blocks, mut current, mut depth) = (Vec::new(), String::new(), 0_usize);
    for (event, range) in
        Parser::new_ext(markdown, Options::ENABLE_TABLES | Options::ENABLE_TASKLISTS)
            .into_offset_iter()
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
                finish(
                    markdown
                        .get(range)
                        .is_some_and(is_label)
                        .then_some(LABEL_LEVEL),
                );
            }
            Event::End(TagEnd::TableRow | TagEnd::CodeBlock) if depth == 0 => finish(None),
            Event::End(TagEnd::TableHead) if depth == 0 => current.clear(),
            Event::Text(words) => current.push_str(&words),
            Event::Code(code) => current.extend(["`", &code, "`"]),
            Event::SoftBreak
            | Event::HardBreak
            | Event::End(TagEnd::Paragraph | TagEnd::TableCell) => current.push('\n'),
            _ => {}
        }
    }
    blocks
}

fn is_label(paragraph: &str) -> bool {
    let line = paragraph.trim();
    let bold = line.starts_with("**")
        && line.trim_end_matches(':').ends_with("**")
        && line.matches("**").count() == 2;
    // `##Goals` is a heading to everyone but Markdown.
    !line.contains('\n')
        && line.chars().count() <= 60
        && (bold || line.ends_with([':', '：']) || line.starts_with("##"))
}

/// Whether the text says something, and is not just holding a place.
pub fn is_filled(text: &str) -> bool {
    let word = text
        .trim_matches(|c: char| !c.is_alphanumeric())
        .to_lowercase();
    !matches!(word.as_str(), "" | "todo" | "tbd" | "tba" | "未定")
}

/// Whether the line's box is ticked, and its text. Stored digests depend on which lines have one.
fn checkbox(line: &str) -> Option<(bool, &str)> {
    marks::leading_box(marks::bullet(line)?)
}

/// The text that an approval is bound to: line endings, trailing blanks and ticks make no difference.
pub fn normalised(markdown: &str) -> String {
    let mut clean = String::with_capacity(markdown.len());
    let mut lines: Vec<_> = markdown.lines().map(str::trim_end).collect();
    while lines.pop_if(|line| line.is_empty()).is_some() {}
    for line in lines {
        match line.split_once('[').filter(|_| checkbox(line).is_some()) {
            Some((marker, rest)) => clean.extend([
                marker,
                "[ ]",
                rest.split_once(']').map_or("", |(_, text)| text),
            ]),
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
            (
                "## Acceptance criteria\n\n- a\n  - detail\n- b\n\n## Other\n\n- c\n",
                2,
            ),
            ("ACCEPTANCE CRITERIA\n---\n1. a\n", 1),
            ("**Acceptance Criteria**\n\n- [ ] a\n", 1),
            ("Acceptance criteria:\n- a\n", 1),
            ("##Acceptance criteria\n- a\n", 1),
            (
                "## 3. 受け入れ基準\n\n| ID | 内容 |\n|--|--|\n| 1 | a |\n",
                1,
            ),
            (
                "## Acceptance criteria\n\nGiven an order, one row is printed.\n",
                1,
            ),
            (
                "## Acceptance criteria\n\n- TBD\n- [ ]\n<!-- fill in -->\n\n## Notes\n- a\n",
                0,
            ),
            ("```\n## Acceptance criteria\n- a\n```\n", 0),
            ("We need acceptance criteria.\n\n- a\n", 0),
        ] {
            assert_eq!(
                crate::documents::spec::criteria(spec, &[]).len(),
                count,
                "{spec}"
            );
        }
    }

    #[test]
    fn ticks_and_trailing_blanks_are_no_change() {
        assert_eq!(
            normalised("- [x] a  \n1. [X] b\n\n\n"),
            normalised("- [ ] a\n1. [ ] b")
        );
        assert_ne!(normalised("use a[x]"), normalised("use a[ ]"));
    }
}
