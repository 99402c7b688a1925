//! The one reader of Markdown, which specs, task lists, reviews and the agent's messages share.
//!
//! `repair` turns what people type into CommonMark, and pulldown-cmark reads that. [`Parsed`] has
//! the result line by line, and [`Outline`] adds which section and item each line is in.

pub(super) mod cells;
pub(super) mod marks;
mod outline;
mod parse;
mod repair;
mod sections;
#[cfg(test)]
mod tests;

pub use self::outline::{Kind, Line, Outline};
pub use self::parse::Parsed;
pub use self::sections::{Section, sections};

/// Whether the text says something, and is not a placeholder such as `TBD`.
pub fn is_filled(text: &str) -> bool {
    let word = text
        .trim_matches(|c: char| !c.is_alphanumeric())
        .to_lowercase();
    !matches!(word.as_str(), "" | "todo" | "tbd" | "tba" | "未定")
}

/// The text that an approval is bound to. Line endings, trailing blanks and ticks make no
/// difference. Stored digests depend on every byte of it, so it must not depend on the parser.
pub fn normalised(markdown: &str) -> String {
    let mut clean = String::with_capacity(markdown.len());
    let is_json = markdown.trim_start().starts_with('{');
    for line in markdown.trim_end().lines().map(str::trim_end) {
        // That is how a story of ralph's is ticked.
        if is_json && line.contains("\"passes\":") {
            clean += &line.replace("\"passes\": true", "\"passes\": false");
        } else if is_json && is_only_notes(line) {
            clean += "\"notes\"";
        } else if marks::bullet(line).and_then(marks::leading_box).is_some()
            && let Some((bullet, rest)) = line.split_once('[')
            && let Some((_tick, text)) = rest.split_once(']')
        {
            clean.extend([bullet, "[ ]", text]);
        } else {
            clean.push_str(line);
        }
        clean.push('\n');
    }
    clean
}

/// A story of ralph's has `notes` for the agent's own use.
fn is_only_notes(line: &str) -> bool {
    line.trim_start()
        .strip_prefix("\"notes\":")
        .is_some_and(|value| serde_json::from_str::<String>(value.trim_end_matches(',')).is_ok())
}
