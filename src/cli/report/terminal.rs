//! The report on a terminal.

use anstyle::Style;

use super::outline::{Item, Outline, Tone};
use crate::cli::Console;
use crate::cli::styles::{BAD, FAINT, GOOD, NOTABLE, PLAIN, STRONG};
use crate::model::{Result, text};

fn look(tone: Tone) -> (Style, &'static str) {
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
        look(outline.tone).0.bold()
    };
    let mut lines = vec![
        console.paint(STRONG, &outline.title),
        console.paint(verdict, &outline.verdict),
    ];
    lines.extend((!outline.summary.is_empty()).then(|| console.paint(PLAIN, &outline.summary)));
    for section in &outline.sections {
        lines.extend([String::new(), console.paint(STRONG, &section.heading)]);
        for item in &section.items {
            lines.extend(item_lines(item, console));
        }
        lines.extend(
            section
                .more
                .as_ref()
                .map(|more| console.paint(FAINT, &format!("    {more}"))),
        );
    }
    Ok(writeln!(console.raw(), "{}", lines.join("\n"))?)
}

fn item_lines(item: &Item, console: &Console) -> Vec<String> {
    let words = match (&item.code, item.words.as_str()) {
        (Some(code), "") => code.clone(),
        (Some(code), words) => format!("{code}: {words}"),
        (None, words) => words.to_owned(),
    };
    let (style, mark) = look(item.tone);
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
        lines.extend(
            text::wrapped(note, width)
                .iter()
                .map(|line| format!("    {}", console.paint(FAINT, line))),
        );
    }
    lines
}
