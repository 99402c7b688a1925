//! From pulldown-cmark's events to lines. No other module runs the parser.

use std::ops::Range;

use pulldown_cmark::{CodeBlockKind, Event, Options, Parser, Tag, TagEnd};

use super::marks::Fence;
use super::{Kind, Line, repair};

/// A document's lines with their kinds and words. An [`Outline`](super::Outline) adds labels and
/// sections to them.
pub struct Parsed<'a> {
    pub lines: Vec<Line<'a>>,
    /// The first line of a code fence or a comment that is never closed.
    pub unclosed: Option<usize>,
    /// See [`Outline::blocks`](super::Outline::blocks).
    pub blocks: Vec<Range<usize>>,
}

impl<'a> Parsed<'a> {
    pub fn new(text: &'a str) -> Self {
        parse(text, &repair::repaired(text))
    }

    /// Reads the text as if nothing in it were nested. A code block then ends at the next fence of
    /// its kind, however that is indented, so a slip in a margin hides nothing.
    pub fn flat(text: &'a str) -> Self {
        parse(text, &repair::repaired(&repair::flattened(text)))
    }
}

/// `commonmark` is the repaired `text`, and has the same number of lines.
fn parse<'a>(text: &'a str, commonmark: &str) -> Parsed<'a> {
    let lines = text.lines().enumerate().map(|(index, source)| Line {
        index,
        source,
        end: index + 1,
        ..Line::default()
    });
    let mut parsed = Parsed {
        lines: lines.collect(),
        unclosed: None,
        blocks: Vec::new(),
    };
    let line_ends: Vec<_> = commonmark.match_indices('\n').map(|(at, _)| at).collect();
    let line_at = |offset: usize| line_ends.partition_point(|end| *end < offset);
    let last_line = line_at(commonmark.trim_end().len());
    let mut is_struck = false;
    let options = Options::ENABLE_TABLES | Options::ENABLE_STRIKETHROUGH;
    for (event, range) in Parser::new_ext(commonmark, options).into_offset_iter() {
        let source = commonmark.get(range.clone()).unwrap_or_default().trim_end();
        let span = line_at(range.start)..line_at(range.start + source.len()) + 1;
        let is_in_block = parsed
            .blocks
            .last()
            .is_some_and(|last| span.start < last.end);
        if begins_block(&event) && !is_in_block {
            parsed.blocks.push(span.clone());
        }
        let reaches_the_end = span.end > last_line;
        match event {
            Event::Start(Tag::CodeBlock(CodeBlockKind::Indented)) => {
                set_kind(&mut parsed.lines, span, Kind::Indented);
            }
            Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(_))) => {
                if reaches_the_end && !has_closing_fence(source) {
                    parsed.unclosed = Some(span.start);
                }
                set_kind(&mut parsed.lines, span, Kind::Fenced);
            }
            Event::Start(Tag::HtmlBlock) if source.trim_start().starts_with("<!--") => {
                if reaches_the_end && !source.contains("-->") {
                    parsed.unclosed = Some(span.start);
                }
                set_kind(&mut parsed.lines, span, Kind::Comment);
            }
            // A single tilde usually means "about", so only `~~` strikes.
            Event::Start(Tag::Strikethrough) => is_struck = source.starts_with("~~"),
            Event::End(TagEnd::Strikethrough) => is_struck = false,
            Event::Text(_) | Event::Code(_) if is_struck => {}
            event => {
                if let Some(line) = parsed.lines.get_mut(span.start) {
                    add_event(line, event, span);
                }
            }
        }
    }
    for line in &mut parsed.lines {
        line.words = line.words.trim().trim_end_matches(" |").to_owned();
    }
    parsed
}

fn begins_block(event: &Event) -> bool {
    matches!(
        event,
        Event::Start(
            Tag::Heading { .. } | Tag::Paragraph | Tag::Item | Tag::TableRow | Tag::CodeBlock(_)
        )
    )
}

fn has_closing_fence(code_block: &str) -> bool {
    let mut lines = code_block.lines();
    let opening = lines.next().and_then(Fence::of);
    let closing = lines.last().and_then(Fence::of);
    opening
        .zip(closing)
        .is_some_and(|(opening, closing)| closing.can_close(opening))
}

/// Marks a block of code or a comment. An item that begins with one is still an item.
fn set_kind(lines: &mut [Line], span: Range<usize>, kind: Kind) {
    for line in lines.get_mut(span).unwrap_or_default() {
        if line.kind != Kind::Item {
            line.kind = kind;
        }
    }
}

/// Adds what an event says to the line on which it begins. The first event decides the line's kind.
fn add_event(line: &mut Line, event: Event, span: Range<usize>) {
    if matches!(line.kind, Kind::Fenced | Kind::Indented | Kind::Comment) {
        return;
    }
    let is_first = line.kind == Kind::Blank;
    match event {
        // Whoever writes several lines above `---` means a paragraph and a rule.
        Event::Start(Tag::Heading { level, .. }) if is_first && span.len() <= 2 => {
            line.kind = Kind::Heading(level as usize);
        }
        Event::Start(Tag::Paragraph | Tag::Heading { .. }) if is_first => {
            line.kind = Kind::Paragraph
        }
        Event::Start(Tag::Item) if is_first => {
            line.kind = Kind::Item;
            line.end = span.end;
        }
        Event::Start(Tag::TableHead) if is_first => line.kind = Kind::TableHead,
        Event::Start(Tag::TableRow) if is_first => line.kind = Kind::TableRow,
        Event::Rule if is_first => line.kind = Kind::Rule,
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
