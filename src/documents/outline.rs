//! A document's CommonMark structure, told line by line.

use std::ops::Range;

use pulldown_cmark::{CodeBlockKind, Event, Options, Parser, Tag, TagEnd};

use super::topic::Topic;
use super::{marks, mend};

/// A line all in bold, such as `**Goals**`, ranks below every heading.
pub const BOLD_LABEL: usize = 7;
/// A short line that ends in a colon ranks below that.
pub const PLAIN_LABEL: usize = 8;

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
    /// A later line of either.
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
    pub source: &'a str,
    pub kind: Kind,
    /// The text without its bullet, box, emphasis, comments and struck words. Code keeps its backticks.
    pub words: String,
    /// Where the section or list item that begins here ends; for any other line, the next one.
    pub end: usize,
    /// The nearest heading whose section holds the line.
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

    pub fn is_label(&self) -> bool {
        self.level().is_some_and(|level| level >= BOLD_LABEL)
    }

    /// Whether it is a line of prose that begins as `**Step 2.** Write it` does, and not as `**Step 2** is slow`.
    pub fn leads_in_bold(&self) -> bool {
        const SEPARATORS: [char; 6] = [':', '：', '.', '-', '–', '—'];
        let Some((bold, rest)) = self
            .source
            .strip_prefix("**")
            .and_then(|it| it.split_once("**"))
        else {
            return false;
        };
        let is_set_off = bold.contains(SEPARATORS) || rest.trim_start().starts_with(SEPARATORS);
        is_set_off && matches!(self.kind, Kind::Paragraph | Kind::Continued)
    }

    pub fn is_quoted(&self) -> bool {
        self.source.trim_start().starts_with('>')
    }

    pub fn is_numbered_item(&self) -> bool {
        self.kind == Kind::Item
            && self
                .source
                .trim_start()
                .starts_with(|c: char| c.is_ascii_digit())
    }
}

pub struct Outline<'a> {
    pub lines: Vec<Line<'a>>,
    pub first_heading: Option<usize>,
    /// The first line of a code fence or a comment that is never closed.
    pub unclosed: Option<usize>,
}

impl<'a> Outline<'a> {
    pub fn new(text: &'a str) -> Self {
        let text = text.trim_start_matches('\u{feff}');
        let line = |(index, source)| Line {
            index,
            source,
            end: index + 1,
            ..Line::default()
        };
        let mut outline = Self {
            lines: text.lines().enumerate().map(line).collect(),
            first_heading: None,
            unclosed: None,
        };
        outline.parse(&mend::mended(text));
        outline.find_labels();
        outline.link();
        outline.first_heading = outline.lines.iter().position(Line::is_heading);
        outline
    }

    pub fn slice(&self, range: Range<usize>) -> &[Line<'a>] {
        self.lines.get(range).unwrap_or_default()
    }

    /// The lines of a heading's section or of an item, without the first.
    pub fn under(&self, line: &Line) -> &[Line<'a>] {
        self.slice(line.index + 1..line.end)
    }

    /// The headings and labels around the line, the nearest first.
    pub fn headings(&self, line: &Line) -> impl Iterator<Item = &Line<'a>> {
        let at = |index: Option<usize>| self.lines.get(index?);
        std::iter::successors(at(line.heading), move |heading| at(heading.heading))
    }

    /// The list items around the line, the nearest first.
    pub fn items(&self, line: &Line) -> impl Iterator<Item = &Line<'a>> {
        let at = |index: Option<usize>| self.lines.get(index?);
        std::iter::successors(at(line.item), move |item| at(item.item))
    }

    fn parse(&mut self, markdown: &str) {
        let ends: Vec<_> = markdown.match_indices('\n').map(|(at, _)| at).collect();
        let line_at = |offset: usize| ends.partition_point(|end| *end < offset);
        let last = line_at(markdown.trim_end().len());
        let mut is_struck = false;
        let options = Options::ENABLE_TABLES | Options::ENABLE_STRIKETHROUGH;
        for (event, range) in Parser::new_ext(markdown, options).into_offset_iter() {
            let source = markdown.get(range.clone()).unwrap_or_default();
            let first = line_at(range.start);
            let span = first..line_at(range.start + source.trim_end().len()) + 1;
            let is_last = span.end > last;
            match event {
                Event::Start(Tag::CodeBlock(CodeBlockKind::Indented)) => {
                    self.fill(span, Kind::Indented)
                }
                Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(_))) => {
                    if is_last
                        && source
                            .trim_end()
                            .lines()
                            .skip(1)
                            .last()
                            .and_then(mend::fence)
                            .is_none()
                    {
                        self.unclosed = Some(first);
                    }
                    self.fill(span, Kind::Fenced);
                }
                Event::Start(Tag::HtmlBlock) if source.trim_start().starts_with("<!--") => {
                    if is_last && !source.contains("-->") {
                        self.unclosed = Some(first);
                    }
                    self.fill(span, Kind::Comment);
                }
                // The same tilde also means "about", so only a pair of them strikes.
                Event::Start(Tag::Strikethrough) => is_struck = source.starts_with("~~"),
                Event::End(TagEnd::Strikethrough) => is_struck = false,
                Event::Text(_) | Event::Code(_) if is_struck => {}
                event => {
                    if let Some(line) = self.lines.get_mut(first) {
                        note(line, event, span);
                    }
                }
            }
        }
    }

    /// Marks a block of code or a comment. An item that begins with one is still an item.
    fn fill(&mut self, span: Range<usize>, kind: Kind) {
        for line in self.lines.get_mut(span).unwrap_or_default() {
            if line.kind != Kind::Item {
                line.kind = kind;
            }
        }
    }

    fn find_labels(&mut self) {
        for line in &mut self.lines {
            line.words = line.words.trim().trim_end_matches(" |").to_owned();
            if matches!(line.kind, Kind::Paragraph | Kind::Continued)
                && marks::margin(line.source) < 2
            {
                if is_bold(line.source) {
                    line.kind = Kind::Heading(BOLD_LABEL);
                } else if line.words.ends_with([':', '：']) && line.words.chars().count() <= 60 {
                    line.kind = Kind::Heading(PLAIN_LABEL);
                }
            }
        }
    }

    /// Gives each line its heading and its item, and each section its end.
    fn link(&mut self) {
        let total = self.lines.len();
        let mut sections: Vec<(usize, usize)> = Vec::new();
        let mut items: Vec<usize> = Vec::new();
        for index in 0..total {
            let Some(kind) = self.lines.get(index).map(|line| line.kind) else {
                break;
            };
            let ended_level = match kind {
                Kind::Heading(level) => level,
                Kind::Rule => BOLD_LABEL,
                _ => usize::MAX,
            };
            while let Some((start, _)) = sections.pop_if(|(_, level)| *level >= ended_level) {
                self.end_at(start, index);
            }
            let has_ended = |item: usize| self.lines.get(item).is_none_or(|item| item.end <= index);
            while items.pop_if(|item| has_ended(*item)).is_some() {}
            // To the parser, a label that follows an item without a blank line is more of that item.
            if matches!(kind, Kind::Heading(_)) {
                for item in items.drain(..) {
                    self.end_at(item, index);
                }
            }
            let Some(line) = self.lines.get_mut(index) else {
                break;
            };
            line.heading = sections.last().map(|(start, _)| *start);
            line.item = items.last().copied();
            if let Kind::Heading(level) = kind {
                line.topic = Topic::of(&line.words);
                line.end = total;
                sections.push((index, level));
            } else if kind == Kind::Item {
                items.push(index);
            }
        }
    }

    fn end_at(&mut self, start: usize, end: usize) {
        if let Some(line) = self.lines.get_mut(start) {
            line.end = end;
        }
    }
}

/// Adds what an event says to the line on which it begins.
fn note(line: &mut Line, event: Event, span: Range<usize>) {
    let is_new = line.kind == Kind::Blank;
    match event {
        _ if matches!(line.kind, Kind::Fenced | Kind::Indented | Kind::Comment) => {}
        // Several lines above `---` are a paragraph and a rule to their author.
        Event::Start(Tag::Heading { level, .. }) if is_new && span.len() <= 2 => {
            line.kind = Kind::Heading(level as usize);
        }
        Event::Start(Tag::Paragraph | Tag::Heading { .. }) if is_new => line.kind = Kind::Paragraph,
        Event::Start(Tag::Item) if is_new => {
            line.kind = Kind::Item;
            line.end = span.end;
        }
        Event::Start(Tag::TableHead) if is_new => line.kind = Kind::TableHead,
        Event::Start(Tag::TableRow) if is_new => line.kind = Kind::TableRow,
        Event::Rule if is_new => line.kind = Kind::Rule,
        Event::End(TagEnd::TableCell) => line.words += " | ",
        Event::InlineHtml(tag) if tag.starts_with("<!--") => {}
        Event::InlineHtml(tag) if tag.starts_with("<br") => line.words.push(' '),
        Event::Text(words) | Event::InlineHtml(words) => line.words += &words,
        Event::Code(code) => line.words.extend(["`", &code, "`"]),
        _ => {}
    }
    if line.kind == Kind::Blank && !line.words.is_empty() {
        line.kind = Kind::Continued;
    }
}

/// Whether the text is all in bold, apart from a remark in brackets and a colon.
pub fn is_bold(text: &str) -> bool {
    let Some((_, rest)) = text
        .trim()
        .strip_prefix("**")
        .and_then(|text| text.split_once("**"))
    else {
        return false;
    };
    let rest = rest.trim_matches([' ', ':', '：', '*', '_']);
    rest.is_empty() || (rest.starts_with(['(', '（']) && rest.ends_with([')', '）']))
}
