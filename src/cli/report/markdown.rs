//! The report as a pull request's description. Whatever users wrote stays text: no link, mention, tag or heading.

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
    list.extend(
        section
            .more
            .as_ref()
            .map(|more| format!("- {}\n", prose(more))),
    );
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
    let words = Some(prose(&item.words)).filter(|words| !words.is_empty());
    let line = Vec::from_iter(item.code.as_deref().map(code).into_iter().chain(words)).join(": ");
    let notes = item
        .note
        .as_deref()
        .map(prose)
        .into_iter()
        .chain(item.note_code.as_deref().map(code));
    format!(
        "- {mark}{line}{}\n",
        notes.map(|note| format!("<br>{note}")).collect::<String>()
    )
}

fn code(words: &str) -> String {
    let words = text::one_line(words);
    let longest_run = words.split(|c| c != '`').map(str::len).max().unwrap_or(0);
    let (fence, gap) = (
        "`".repeat(longest_run + 1),
        if longest_run > 0 { " " } else { "" },
    );
    format!("{fence}{gap}{words}{gap}{fence}")
}

/// What stands between two backticks stays code, which is inert.
fn prose(words: &str) -> String {
    let words = text::one_line(words);
    if words.matches('`').count() % 2 == 1 || words.contains("``") {
        return escaped(&words);
    }
    let part = |(index, part): (usize, &str)| {
        if index % 2 == 1 {
            format!("`{part}`")
        } else {
            escaped(part)
        }
    };
    words.split('`').enumerate().map(part).collect()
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
        fn whatever_users_write_is_rendered_as_that_text(words in r"[ a1`*_#@<>&!()\[\]\\|~:/$.=+-]{0,24}") {
            let mut shown = String::new();
            let page = format!("x {} {}", prose(&words), code(&format!("y{words}")));
            for event in Parser::new_ext(&page, Options::all() - Options::ENABLE_SMART_PUNCTUATION) {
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
