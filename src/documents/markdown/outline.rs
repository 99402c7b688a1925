//! A document's structure, line by line.

use std::iter::successors;
use std::ops::Range;

use super::Parsed;
use super::marks::{self, BOLD_LABEL, Fence, PLAIN_LABEL};
use crate::documents::topic::Topic;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Kind {
    #[default]
    Blank,
    /// A heading or a label, with its level.
    Heading(usize),
    /// The first line of a list item.
    Item,
    /// The first line of a paragraph.
    Paragraph,
    /// A later line of an item or a paragraph.
    Continued,
    TableHead,
    TableRow,
    Fenced,
    Indented,
    Comment,
    Rule,
}

#[derive(Clone, Debug, Default)]
pub struct Line<'a> {
    /// From 0.
    pub index: usize,
    /// As it was written.
    pub source: &'a str,
    pub kind: Kind,
    /// The text without bullet, box, emphasis, comments and struck words. Code keeps its backticks.
    pub words: String,
    /// The index after the section or list item that begins here, or else after this line.
    pub end: usize,
    /// The nearest heading or label whose section holds the line.
    pub heading: Option<usize>,
    /// The nearest list item that holds the line.
    pub item: Option<usize>,
    /// What a heading says its section is about.
    pub topic: Topic,
}

impl Line<'_> {
    pub fn level(&self) -> Option<usize> {
        match self.kind {
            Kind::Heading(level) => Some(level),
            _ => None,
        }
    }

    pub fn is_heading(&self) -> bool {
        self.level().is_some_and(|level| level < BOLD_LABEL)
    }

    /// Whether it is a heading with just this title, in any case.
    pub fn is_titled(&self, title: &str) -> bool {
        self.level().is_some() && self.words.eq_ignore_ascii_case(title)
    }

    /// Whether it stands in for a heading, as `**Goals**` and `Goals:` do.
    pub fn is_label(&self) -> bool {
        self.level().is_some_and(|level| level >= BOLD_LABEL)
    }

    fn is_prose(&self) -> bool {
        matches!(self.kind, Kind::Paragraph | Kind::Continued)
    }

    /// Whether it is prose that begins with a title: `**Step 2.** Write`, not `**Step 2** is slow`.
    pub fn has_bold_title(&self) -> bool {
        const SEPARATORS: [char; 6] = [':', '：', '.', '-', '–', '—'];
        let Some((bold, rest)) = marks::leading_bold(self.source) else {
            return false;
        };
        self.is_prose() && (bold.contains(SEPARATORS) || rest.trim_start().starts_with(SEPARATORS))
    }

    pub fn is_quoted(&self) -> bool {
        self.source.trim_start().starts_with('>')
    }

    pub fn is_numbered_item(&self) -> bool {
        let source = self.source.trim_start();
        self.kind == Kind::Item && source.starts_with(|c: char| c.is_ascii_digit())
    }

    /// The words and the code of the lines, without blank lines and fences.
    pub fn joined(lines: &[Self]) -> String {
        let texts = lines.iter().map(|line| match line.kind {
            Kind::Fenced | Kind::Indented if Fence::of(line.source).is_none() => line.source.trim(),
            _ => &line.words,
        });
        let texts: Vec<_> = texts.filter(|text| !text.is_empty()).collect();
        texts.join("\n")
    }
}

pub struct Outline<'a> {
    pub lines: Vec<Line<'a>>,
    pub first_heading: Option<usize>,
    /// The first line of a code fence or a comment that is never closed.
    pub unclosed: Option<usize>,
    blocks: Vec<Range<usize>>,
}

impl<'a> Outline<'a> {
    pub fn new(text: &'a str) -> Self {
        let parsed = Parsed::new(text.trim_start_matches('\u{feff}'));
        let mut outline = Self {
            first_heading: parsed.lines.iter().position(Line::is_heading),
            lines: parsed.lines,
            unclosed: parsed.unclosed,
            blocks: parsed.blocks,
        };
        outline.find_labels();
        outline.link();
        outline
    }

    pub fn slice(&self, range: Range<usize>) -> &[Line<'a>] {
        self.lines.get(range).unwrap_or_default()
    }

    /// The lines of each outermost list item, and of each heading, paragraph, table row and code
    /// block that is in no item.
    pub fn blocks(&self) -> impl Iterator<Item = &[Line<'a>]> {
        self.blocks.iter().map(|span| self.slice(span.clone()))
    }

    /// The lines of a heading's section or of an item, without the first.
    pub fn under(&self, line: &Line) -> &[Line<'a>] {
        self.slice(line.index + 1..line.end)
    }

    /// The headings and labels around the line, the nearest first.
    pub fn headings(&self, line: &Line) -> impl Iterator<Item = &Line<'a>> {
        successors(self.get(line.heading), |inner| self.get(inner.heading))
    }

    /// The list items around the line, the nearest first.
    pub fn items(&self, line: &Line) -> impl Iterator<Item = &Line<'a>> {
        successors(self.get(line.item), |inner| self.get(inner.item))
    }

    fn get(&self, index: Option<usize>) -> Option<&Line<'a>> {
        self.lines.get(index?)
    }

    fn find_labels(&mut self) {
        for line in &mut self.lines {
            if !line.is_prose() || marks::margin(line.source) >= 2 {
                continue;
            }
            if marks::is_bold(line.source) {
                line.kind = Kind::Heading(BOLD_LABEL);
            } else if line.words.ends_with([':', '：']) && marks::is_short(&line.words) {
                line.kind = Kind::Heading(PLAIN_LABEL);
            }
        }
    }

    /// Gives each line its heading and its item, and each section its end.
    fn link(&mut self) {
        let total = self.lines.len();
        // The first line and the level of each open section.
        let mut sections: Vec<(usize, usize)> = Vec::new();
        // The lines of each open item.
        let mut items: Vec<Range<usize>> = Vec::new();
        // The first line and the end of each section or item that a later line has ended.
        let mut ended: Vec<(usize, usize)> = Vec::new();
        for line in &mut self.lines {
            let ended_level = match line.kind {
                Kind::Heading(level) => level,
                Kind::Rule => BOLD_LABEL,
                _ => usize::MAX,
            };
            while let Some((start, _)) = sections.pop_if(|(_, level)| *level >= ended_level) {
                ended.push((start, line.index));
            }
            while items.pop_if(|item| item.end <= line.index).is_some() {}
            // To the parser, a label right under an item is more of that item.
            if line.level().is_some() {
                ended.extend(items.drain(..).map(|item| (item.start, line.index)));
            }
            line.heading = sections.last().map(|(start, _)| *start);
            line.item = items.last().map(|item| item.start);
            if let Some(level) = line.level() {
                line.topic = Topic::of(&line.words);
                line.end = total;
                sections.push((line.index, level));
            } else if line.kind == Kind::Item {
                items.push(line.index..line.end);
            }
        }
        for (start, end) in ended {
            if let Some(line) = self.lines.get_mut(start) {
                line.end = end;
            }
        }
    }
}
