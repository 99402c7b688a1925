//! Turns what people type for Markdown into what CommonMark takes for it. Every line keeps its number.

use std::collections::BTreeSet;

use super::marks;

pub fn mended(text: &str) -> String {
    let inner_fences = inner_fences(text);
    let mut mended = String::with_capacity(text.len());
    let mut follows_label = false;
    for (index, line) in text.lines().enumerate() {
        let words = line.trim_start();
        let restarted = restarted(words).filter(|_| follows_label);
        follows_label = line.trim_end().ends_with([':', '：', '*']);
        let words = restarted.as_deref().unwrap_or(words);
        let margin = " ".repeat(marks::margin(line));
        mended += &margin;
        if inner_fences.contains(&index) {
            mended += "...";
        } else {
            // To the parser a lone carriage return would begin a line.
            mended += &mended_line(words).replace('\r', " ");
        }
        mended.push('\n');
    }
    mended
}

/// A numbered item as the first of its list. To the parser, no other number ends the paragraph above it.
fn restarted(line: &str) -> Option<String> {
    let rest = line
        .strip_prefix(|c: char| c.is_ascii_digit())?
        .trim_start_matches(|c: char| c.is_ascii_digit());
    (rest.starts_with(". ") || rest.starts_with(") ")).then(|| format!("1{rest}"))
}

fn mended_line(line: &str) -> String {
    if let Some(checkbox) = marks::checkbox(line) {
        // After a space that is written as an entity, `1.` or `#` is text and begins no block.
        return format!("- &#32;{}", checkbox.text);
    }
    if let Some(rest) = line.strip_prefix(['・', '•', '●', '◦']) {
        return format!("- {}", rest.trim_start());
    }
    let title = line.trim_start_matches('#');
    let level = line.len() - title.len();
    if level >= 2 || (level == 1 && title.starts_with(char::is_whitespace)) {
        return format!("{} {}", "#".repeat(level), title.trim_start());
    }
    // A tag such as `<details>` would hide the Markdown that follows it.
    if line.starts_with('<') && !line.starts_with("<!--") {
        return format!("\\{line}");
    }
    line.to_owned()
}

/// A fence's mark, its length, and whether it names a language.
pub fn fence(line: &str) -> Option<(char, usize, bool)> {
    let line = line.trim();
    let mark = line.chars().next().filter(|c| matches!(c, '`' | '~'))?;
    let language = line.trim_start_matches(mark);
    let length = line.len() - language.len();
    (length >= 3 && !language.contains(mark)).then_some((mark, length, !language.is_empty()))
}

/// The lines of fences that stand inside a fence of the same length, where the first to close would end both.
/// An inner fence is known by naming its language. If the fences don't pair up that way, none is inner.
fn inner_fences(text: &str) -> BTreeSet<usize> {
    let mut inner = BTreeSet::new();
    let mut outer = None;
    let mut depth = 0_usize;
    for (index, line) in text.lines().enumerate() {
        let Some((mark, length, has_language)) = fence(line) else {
            continue;
        };
        match outer {
            None => outer = Some((mark, length)),
            Some((opener, least)) if mark != opener || length < least => {}
            Some(_) if has_language => {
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
        BTreeSet::new()
    } else {
        inner
    }
}
