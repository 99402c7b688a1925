//! Turns what people type into the CommonMark that they mean. Every line keeps its number.

use std::collections::BTreeSet;

use super::marks::{self, Fence};
use crate::documents::topic::Topic;

pub fn repaired(text: &str) -> String {
    let inner_fences = inner_fences(text);
    let mut repaired = String::with_capacity(text.len());
    let mut follows_label = false;
    for (index, line) in text.lines().enumerate() {
        let words = &line
            .trim_start()
            .replace(|c: char| c.is_whitespace() && !c.is_ascii(), " ");
        let words = if inner_fences.contains(&index) {
            "...".to_owned()
        } else if follows_label && let Some(rest) = after_item_number(words) {
            // Only a list that starts at 1 may interrupt a paragraph.
            repaired_line(&format!("1{rest}"))
        } else {
            repaired_line(words)
        };
        repaired += &" ".repeat(marks::margin(line));
        // To the parser, a lone carriage return would begin a line.
        repaired += &words.replace('\r', " ");
        repaired.push('\n');
        follows_label = line.trim_end().ends_with([':', '：', '*']);
    }
    repaired
}

/// The text without margins and quotations, and without the language after any fence.
pub fn flattened(text: &str) -> String {
    let mut flat = String::with_capacity(text.len());
    for line in text.lines() {
        match Fence::of(line) {
            Some(fence) => flat.extend(std::iter::repeat_n(fence.mark, fence.length)),
            None if line.trim_start().starts_with('>') => flat.extend(["\\", line.trim()]),
            None => flat += line.trim(),
        }
        flat.push('\n');
    }
    flat
}

/// The `. Parse` of `7. Parse`.
fn after_item_number(line: &str) -> Option<&str> {
    let rest = line.trim_start_matches(|c: char| c.is_ascii_digit());
    let is_item = rest.len() < line.len() && (rest.starts_with(". ") || rest.starts_with(") "));
    is_item.then_some(rest)
}

fn repaired_line(line: &str) -> String {
    if let Some(checkbox) = marks::checkbox(line) {
        // After a space that is written as an entity, `1.` or `#` is text and begins no block.
        return format!("- &#32;{}", checkbox.text);
    }
    if let Some(rest) = line.strip_prefix(['・', '•', '●', '◦']) {
        return format!("- {}", rest.trim_start());
    }
    // `##Goals` is a heading, but `#12` is an issue.
    let (level, title) = marks::leading_hashes(line);
    if level >= 2 || (level == 1 && title.starts_with(char::is_whitespace)) {
        return format!("{} {}", "#".repeat(level), title.trim_start());
    }
    // Some kits write sections as elements, such as `<success_criteria>`.
    if let Some(name) = line
        .trim_end()
        .strip_prefix('<')
        .and_then(|tag| tag.strip_suffix('>'))
        && name
            .chars()
            .all(|c| c.is_ascii_lowercase() || "/_-".contains(c))
        && Topic::of(name).is_about_checking()
    {
        let title = if name.starts_with('/') { "" } else { name };
        return format!("## {}", title.replace('_', " "));
    }
    // A tag such as `<details>` would hide the Markdown that follows it.
    if line.starts_with('<') && !line.starts_with("<!--") {
        return format!("\\{line}");
    }
    line.to_owned()
}

/// The lines of fences inside another fence, where the first to close would end both. An inner
/// fence is one that names its language. If the fences don't pair up that way, none is inner.
fn inner_fences(text: &str) -> BTreeSet<usize> {
    let mut inner = BTreeSet::new();
    let mut outer = None;
    let mut depth = 0_usize;
    for (index, line) in text.lines().enumerate() {
        let Some(fence) = Fence::of(line) else {
            continue;
        };
        match outer {
            None => outer = Some(fence),
            Some(opening) if !fence.can_close(opening) => {}
            Some(_) if fence.has_language => {
                depth += 1;
                inner.insert(index);
            }
            Some(_) if depth > 0 => {
                depth -= 1;
                inner.insert(index);
            }
            Some(_) => outer = None,
        }
    }
    if outer.is_some() {
        inner.clear();
    }
    inner
}
