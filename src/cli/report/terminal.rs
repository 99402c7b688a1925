//! The report on a terminal.

use anstyle::Style;

use super::outline::{Item, Outline, Tone};
use crate::cli::Console;
use crate::cli::styles::{BAD, FAINT, GOOD, NOTABLE, PLAIN, STRONG};
use crate::model::{Result, text};

fn style_and_mark(tone: Tone) -> (Style, &'static str) {
    match tone {
        Tone::Good => (GOOD, "✓"),
        Tone::Open => (FAINT, "○"),
        Tone::Notable => (NOTABLE, "!"),
        Tone::Bad => (BAD, "✗"),
        Tone::Plain => (PLAIN, "·"),
    }
}

pub fn write(outline: &Outline, console: &mut Console) -> Result<()> {
    let verdict = if outline.tone == Tone::Open {
        STRONG
    } else {
        style_and_mark(outline.tone).0.bold()
    };
    console.styled_line(STRONG, &outline.title)?;
    console.styled_line(verdict, &outline.verdict)?;
    if !outline.summary.is_empty() {
        console.line(&outline.summary)?;
    }
    for section in &outline.sections {
        console.line("")?;
        console.styled_line(STRONG, &section.heading)?;
        for item in &section.items {
            for line in item_lines(item, console) {
                writeln!(console.raw(), "{line}")?;
            }
        }
        if let Some(more) = &section.more {
            console.styled_line(FAINT, &format!("    {more}"))?;
        }
    }
    Ok(())
}

fn item_lines(item: &Item, console: &Console) -> Vec<String> {
    let words = match (&item.code, item.words.as_str()) {
        (Some(code), "") => code.clone(),
        (Some(code), words) => format!("{code}: {words}"),
        (None, words) => words.to_owned(),
    };
    let (style, mark) = style_and_mark(item.tone);
    let width = console
        .width
        .map_or(usize::MAX, |width| width.saturating_sub(4).max(20));
    let mut lines = Vec::new();
    for line in text::wrapped(&text::one_line(&words), width) {
        let margin = if lines.is_empty() {
            console.paint(style, mark)
        } else {
            " ".to_owned()
        };
        lines.push(format!("  {margin} {}", console.paint(PLAIN, &line)));
    }
    for note in item.note.iter().chain(&item.note_code) {
        for line in text::wrapped(note, width) {
            lines.push(format!("    {}", console.paint(FAINT, &line)));
        }
    }
    lines
}
