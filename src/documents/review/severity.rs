//! How serious a finding is.

use super::cell_text;
use crate::documents::topic;

// Each list is in the notation of `topic::is_among`.
const LIGHT: &str = "consider*|minor*|nit*|low*|suggestion*|info|informational|note|optional|\
    trivial|cosmetic|nice|fyi|p3|p4|検討*|低|軽微|提案|参考|建议|轻微|낮음|baja|bajo|baixa|baixo|\
    menor|faible|mineur|mineure|niedrig|gering|низкая|низкий";
/// In place of a severity, these say that a point was looked at and found right.
const NO_FAULT: &str = "safe|ok|pass|passed|none|good";

/// Words that are severities in whatever column they stand.
const SERIOUS: &str = "critical|blocker|blockers|blocking|important|major|p0|p1";
/// Words that need a decision too, but may also rate effort or likelihood.
const GENERAL: &str = "high|medium|med|moderate|warning|warnings|p2|高|中|重大|重要|严重";
/// What a heading may say after the severity that it names.
const AFTER_SEVERITY: &str = "priority|severity|risk*|issue*|finding*|problem*|concern*|bug*|\
    gap*|item*|and|must|should|fix|fixed|to|have|before|merge|found|improvement*|recommendation*|observation*|comment*|问题|問題|指摘";

/// Whether the severity needs no decision. `Low to high` needs one, as does any unknown severity.
pub fn is_light(severity: &str) -> bool {
    let words = words(severity);
    let starts_light = words
        .first()
        .is_some_and(|first| topic::is_among(first, LIGHT) || topic::is_among(first, NO_FAULT));
    let has_heavier = words
        .iter()
        .any(|word| topic::is_among(word, SERIOUS) || topic::is_among(word, GENERAL));
    starts_light && !has_heavier
}

pub fn is_rated_serious(severity: &str) -> bool {
    !severity.is_empty() && !is_light(severity)
}

/// Whether the cell is one word, and that a severity.
pub fn is_known(cell: &str) -> bool {
    is_one_word_of(cell, &[LIGHT, SERIOUS, GENERAL])
}

/// Whether the cell is one word that can only be a severity, such as `Blocker`.
pub fn is_unmistakable(cell: &str) -> bool {
    is_one_word_of(cell, &[SERIOUS])
}

/// Whether a heading is like `Critical`, `2. Minor issues` or `High priority (P1)`.
/// `Low-level design` and `Note` are not.
pub fn is_named_by_heading(heading: &str) -> bool {
    let key = topic::key(heading);
    let words: Vec<_> = key.split(' ').collect();
    let [first, rest @ ..] = words.as_slice() else {
        return false;
    };
    let is_about_findings = |word: &&str| is_known(word) || topic::is_among(word, AFTER_SEVERITY);
    // What follows `Low severity /` or `P2 improvements:` only describes them.
    let is_described = heading.contains(['/', '&']) && rest.first().is_some_and(is_about_findings);
    is_known(first)
        && !words.contains(&"note")
        && (is_described || rest.iter().all(is_about_findings))
}

/// The severity that a title carries as a tag: `[High] …`, `Critical: …`, `H-1 (major) …` or
/// `… — LOW`. In `Low memory kills the job` the word is no tag.
pub fn tag_in(title: &str) -> Option<&str> {
    let parts: Vec<_> = title
        .split(['[', ']', '(', ')', '（', '）', ':', '：', '—', '–', '|'])
        .flat_map(|part| part.split(" - "))
        .collect();
    if parts.len() == 1 {
        return None;
    }
    let is_tag = |part: &str| {
        let mut words = words(part);
        words.retain(|word| !word.starts_with(char::is_numeric));
        words
            .first()
            .is_some_and(|first| is_known(first) && first != "note")
            && words
                .iter()
                .all(|word| is_known(word) || topic::is_among(word, AFTER_SEVERITY))
    };
    let ends = parts.iter().take(3).chain(parts.iter().rev().take(2));
    ends.map(|part| part.trim_start_matches(|c: char| !c.is_alphabetic()))
        .map(|part| part.trim_end_matches(|c: char| !c.is_alphanumeric()))
        .find(|part| is_tag(part))
}

fn is_one_word_of(cell: &str, lists: &[&str]) -> bool {
    match words(cell).as_slice() {
        [word] => lists.iter().any(|list| topic::is_among(word, list)),
        _ => false,
    }
}

fn words(cell: &str) -> Vec<String> {
    let cell = cell_text::unstruck(cell).to_lowercase();
    let is_emoji = |word: &&str| word.len() > 2 && word.starts_with(':') && word.ends_with(':');
    let words: Vec<_> = cell
        .split_whitespace()
        .filter(|word| !is_emoji(word))
        .collect();
    words
        .join(" ")
        .split(|c: char| !c.is_alphanumeric())
        .filter(|word| !word.is_empty())
        .map(str::to_owned)
        .collect()
}
