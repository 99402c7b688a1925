//! What a criterion's words say: its ID, its Given, When and Then, and whether it is a placeholder.

use crate::documents::{markdown, topic};
use crate::model::text;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Step {
    Given,
    When,
    Then,
    And,
}

const STEPS: &[(Step, &str)] = &[
    (
        Step::Given,
        "given dado dada dados étant soit angenommen gegeben dato дано допустим 假设 假設 假如 \
         假定 给定 給定 前提",
    ),
    (
        Step::When,
        "when cuando quando quand lorsque wenn когда 当 當 もし",
    ),
    (
        Step::Then,
        "then entonces então alors dann allora тогда 那么 那麼 则 則 ならば",
    ),
    (Step::And, "and but y e et und и 并且 而且 並且 かつ"),
];

const SCENARIO: &str = "scenario escenario cenário cenario scénario szenario сценарий シナリオ \
    场景 場景 情境 시나리오";

/// The words that a template has around its gaps.
const TEMPLATE_WORDS: &str = "if while where the a an system shall must should e g eg criterion \
    criteria acceptance outline todo tbd tba none n na xxx placeholder";

/// The labels of lines that stand among criteria and are none.
const REMARKS: &str = "note|notes|source|who validates success|success signal|failure signal|\
    confirmation status|insufficient evidence|scope boundary most*|contract surface most*|\
    user story|requirements|priority|status|why this priority|independent test|validates|feature|\
    background";

/// An ID with one of these prefixes needs no colon after it. So `UTF-8 is read` has no ID.
const ID_PREFIXES: &str = "AC SC AS CA FR NFR REQ TC";

fn first_word(words: &str) -> String {
    let words = text::head(words, 40).trim_start_matches(|c: char| !c.is_alphanumeric());
    words
        .split(|c: char| !c.is_alphabetic())
        .next()
        .unwrap_or_default()
        .to_lowercase()
}

impl Step {
    /// The step that the words begin with.
    pub fn of(words: &str) -> Option<Self> {
        let word = first_word(words);
        STEPS
            .iter()
            .find(|(_, names)| text::is_listed(names, &word))
            .map(|(step, _)| *step)
    }

    /// How far the words take a scenario. None if they begin with no step, or with And.
    pub fn reached_by(words: &str) -> Option<Self> {
        match Self::of(words)? {
            Self::And => None,
            _ if Self::Then.is_in(words) => Some(Self::Then),
            step => Some(step),
        }
    }

    pub fn is_in(self, words: &str) -> bool {
        words
            .split(|c: char| !c.is_alphabetic())
            .any(|word| Self::of(word) == Some(self))
    }
}

/// Whether the words begin with a criterion's ID or a scenario's name.
pub fn is_named(words: &str) -> bool {
    own_id(words).is_some() || names_a_scenario(words)
}

/// Whether the words begin as `Scenario: ...`, `Scenario 2 ...` or `Scenario Outline: ...` do.
pub fn names_a_scenario(words: &str) -> bool {
    let word = first_word(words);
    if !text::is_listed(SCENARIO, &word) {
        return false;
    }
    let lowered = text::head(words, 60).to_lowercase();
    let rest = lowered
        .split_once(&word)
        .map_or("", |(_, rest)| rest)
        .trim_start()
        .trim_start_matches("outline");
    rest.starts_with([':', '：'])
        || rest.chars().take(2).any(char::is_numeric)
        || rest.chars().nth(1) == Some(':')
}

/// The label and the value of `Label: value`.
pub fn labelled(words: &str) -> Option<(&str, &str)> {
    let (label, value) = words.split_once([':', '：'])?;
    (label.chars().count() <= 50).then(|| (label, value.trim()))
}

pub fn is_remark(words: &str) -> bool {
    labelled(words).is_some_and(|(label, _)| topic::is_among(&topic::key(label), REMARKS))
}

/// The ID that begins the words, such as `AC-2` or `US1-AC2`, and the rest. `AC 2` gives `AC-2`.
pub fn own_id(words: &str) -> Option<(String, &str)> {
    let words = words.trim_start_matches(|c: char| !c.is_alphanumeric() && c != '`');
    let (id_start, words) = match words
        .strip_prefix("AC ")
        .or_else(|| words.strip_prefix("AC#"))
    {
        Some(rest) => ("AC-", rest.trim_start_matches('#')),
        None => ("", words),
    };
    let token = words
        .split(|c: char| !c.is_ascii_alphanumeric() && !"-._".contains(c))
        .next()?;
    let token = token.trim_end_matches(['.', '-']);
    let rest = words.strip_prefix(token)?;
    let id = format!("{id_start}{token}");
    let prefix = id.split(|c: char| !c.is_ascii_uppercase()).next()?;
    let ends_in_number = id
        .strip_suffix(|c: char| c.is_ascii_lowercase())
        .unwrap_or(&id)
        .ends_with(char::is_numeric);
    let looks_like_id =
        !prefix.is_empty() && id.len() <= 24 && id.matches(char::is_lowercase).count() <= 1;
    let is_set_off = rest
        .trim_start()
        .starts_with([':', '：', '.', ')', ']', '|', '—', '–'])
        || rest.starts_with(" - ");
    let rest = rest.trim_start_matches([' ', ':', '：', '.', ')', ']', '|', '—', '–', '\n']);
    if !looks_like_id || !ends_in_number || !(is_set_off || text::is_listed(ID_PREFIXES, prefix)) {
        return None;
    }
    Some((id, rest.strip_prefix("- ").unwrap_or(rest)))
}

/// Whether the words are only a template's gaps and the words around them, or a `TODO`.
pub fn is_placeholder(words: &str) -> bool {
    let outside = without_gaps(words).to_lowercase();
    let remaining: Vec<_> = outside
        .split(|c: char| !c.is_alphabetic())
        .filter(|word| !word.is_empty())
        .collect();
    match remaining.as_slice() {
        // With no gap after it, `a` is a name and not an article.
        ["a"] if outside == words.to_lowercase() => false,
        ["todo" | "tbd", ..] | ["to", "be", "defined" | "determined" | "written"] => true,
        _ => remaining.into_iter().all(is_template_word),
    }
}

fn is_template_word(word: &str) -> bool {
    text::is_listed(TEMPLATE_WORDS, word)
        || text::is_listed(SCENARIO, word)
        || Step::of(word).is_some()
        || !markdown::is_filled(word)
}

/// The words without gaps such as `[action]`, `<name>` and `{{goal}}`.
fn without_gaps(words: &str) -> String {
    let mut outside = String::new();
    let mut depth = 0_usize;
    let mut in_code = false;
    for c in words.chars() {
        match c {
            '[' | '{' | '<' if !in_code => depth += 1,
            ']' | '}' | '>' if !in_code && depth > 0 => {
                depth -= 1;
                outside.push(' ');
            }
            _ if depth == 0 => outside.push(c),
            _ => {}
        }
        if c == '`' {
            in_code = !in_code;
        }
    }
    // A bracket that never closes is no gap, as in `< 2 s`.
    if depth > 0 { words.to_owned() } else { outside }
}
