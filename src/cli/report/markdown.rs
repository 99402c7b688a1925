//! The report as a pull request's description. Users' text never becomes a link, a mention, a tag
//! or a heading.

use super::outline::{Item, Outline, Section, Tone};
use crate::model::text;

pub fn of(outline: &Outline) -> String {
    let mut page = format!(
        "## {}\n\n**{}** {}",
        prose(&outline.title),
        prose(&outline.verdict),
        prose(&outline.summary)
    );
    page = page.trim_end().to_owned() + "\n";
    page.extend(outline.sections.iter().map(section));
    page
}

fn section(section: &Section) -> String {
    let mut list: String = section.items.iter().map(item).collect();
    if let Some(more) = &section.more {
        list += &format!("- {}\n", prose(more));
    }
    if section.is_reference {
        format!(
            "\n<details><summary>{}</summary>\n\n{list}\n</details>\n",
            section.heading
        )
    } else {
        format!("\n### {}\n\n{list}", section.heading)
    }
}

fn item(item: &Item) -> String {
    let mark = match item.tone {
        Tone::Good => "✅ ",
        Tone::Open => "⬜ ",
        Tone::Notable => "⚠️ ",
        Tone::Bad => "❌ ",
        Tone::Plain => "",
    };
    let words = prose(&item.words);
    let mut line = match &item.code {
        Some(subject) if words.is_empty() => code(subject),
        Some(subject) => format!("{}: {words}", code(subject)),
        None => words,
    };
    if let Some(note) = &item.note {
        line += &format!("<br>{}", prose(note));
    }
    if let Some(note) = &item.note_code {
        line += &format!("<br>{}", code(note));
    }
    format!("- {mark}{line}\n")
}

fn code(words: &str) -> String {
    let words = text::one_line(words);
    let longest_run = words.split(|c| c != '`').map(str::len).max().unwrap_or(0);
    let fence = "`".repeat(longest_run + 1);
    let gap = if longest_run > 0 { " " } else { "" };
    format!("{fence}{gap}{words}{gap}{fence}")
}

/// Escapes the text, except between pairs of backticks, where nothing is markup.
fn prose(words: &str) -> String {
    let words = text::one_line(words);
    if words.matches('`').count() % 2 == 1 || words.contains("``") {
        return escaped(&words);
    }
    let mut safe = String::new();
    for (index, part) in words.split('`').enumerate() {
        if index % 2 == 1 {
            safe += &format!("`{part}`");
        } else {
            safe += &escaped(part);
        }
    }
    safe
}

/// A forge also acts on `@name`, `#12` and addresses, unless an invisible joiner breaks them.
fn escaped(words: &str) -> String {
    const JOINER: &str = "&#8288;";
    let mut safe = String::new();
    for c in words.chars() {
        match c {
            '<' => safe.push_str("&lt;"),
            '>' => safe.push_str("&gt;"),
            '&' => safe.push_str("&amp;"),
            '@' => safe.extend(["@", JOINER]),
            '#' => safe.extend(["\\#", JOINER]),
            '\\' | '`' | '*' | '_' | '[' | ']' | '~' | '|' | '$' => safe.extend(['\\', c]),
            _ => safe.push(c),
        }
    }
    safe.replace("://", &format!(":{JOINER}//"))
        .replace("www.", &format!("www{JOINER}."))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};

    use super::*;

    proptest! {
        #[test]
        fn whatever_users_write_is_rendered_as_that_text(
            words in r"[ a1`*_#@<>&!()\[\]\\|~:/$.=+-]{0,24}"
        ) {
            let mut shown = String::new();
            let page = format!("x {} {}", prose(&words), code(&format!("y{words}")));
            let options = Options::all() - Options::ENABLE_SMART_PUNCTUATION;
            for event in Parser::new_ext(&page, options) {
                match event {
                    Event::Text(part) | Event::Code(part) => shown.push_str(&part),
                    Event::Start(Tag::Paragraph) | Event::End(TagEnd::Paragraph) => {}
                    other => prop_assert!(false, "{page} has {other:?}"),
                }
            }
            let bare = |text: &str| text.replace(['`', ' ', '\u{2060}'], "");
            prop_assert_eq!(bare(&shown), bare(&format!("x{words}y{words}")));
        }
    }
}
