//! The Spec Closure Gate of the socratic method, run against the spec's real text.

use super::Spec;
use super::draft::{Draft, choice, criterion_id, field};
use crate::model::{Error, Lane, Profile, Result, text};
use crate::request;
use crate::request::Complexity;

pub const TEMPLATE: &str = include_str!("template.md");

const SECTIONS: [&str; 9] = [
    "background",
    "problem",
    "goals",
    "non-goals",
    "users",
    "requirements",
    "constraints",
    "risks",
    "open questions",
];
const CONTRACT_FIELDS: [&str; 6] = [
    "Requirements source",
    "primary goal",
    "Required outcomes",
    "Non-goals",
    "Constraints",
    "Do-not-silently-change",
];
const VALIDATORS: [&str; 6] = [
    "user",
    "maintainer",
    "caller",
    "test",
    "operator",
    "customer",
];
const STACK_FIELDS: [&str; 3] = [
    "selected stack",
    "Recommendation requested",
    "Decision-shaping constraints",
];
const CRITERIA_FIELDS: [&str; 7] = [
    "Confirmation status",
    "Who validates success",
    "Success signal",
    "Failure signal",
    "Insufficient evidence",
    "Scope boundary",
    "Contract surface",
];
/// Phrases that point at the conversation, which the spec's reader will not have.
const CONVERSATION_PHRASES: [&str; 11] = [
    "as discussed",
    "as we discussed",
    "as mentioned",
    "as you said",
    "we talked about",
    "our conversation",
    "this conversation",
    "you mentioned",
    "先ほど",
    "さっき",
    "前述の会話",
];
const UNMEASURABLE: &str =
    "fast quickly robust scalable intuitive user-friendly performant efficient seamless snappy";
const EXAMPLE_MARKS: [&str; 7] = ["->", "→", "=>", "e.g.", "example", "given ", "例"];

/// The numbers that a list of IDs such as `AC-1, AC-3 to AC-5` covers.
fn listed_ids(list: &str) -> Vec<u32> {
    let mut list = list.replace("-ac", " to ac");
    for range_mark in ["–", "..", " through ", "〜"] {
        list = list.replace(range_mark, " to ");
    }
    let words = list.split([' ', ',', ';', '\n', '(', '/']);
    let mut ids = Vec::new();
    let mut previous = "";
    for word in words.filter(|word| !word.is_empty()) {
        if let Some(id) = criterion_id(word) {
            match ids.last() {
                Some(&first) if previous == "to" => ids.extend((first..=id).take(1000)),
                _ => ids.push(id),
            }
        }
        previous = word;
    }
    ids
}

/// Returns whether the spec is sized for the `ralph` lane. The error names the first thing that
/// fails.
pub fn check(handed_in: &Spec, profile: Profile) -> Result<bool> {
    let Some(draft) = &handed_in.draft else {
        let hint = "Write one from `ccc-hook interview template`, and pass it as `--spec PATH`.";
        return Err(Error::new("The Spec Closure Gate needs a spec.", hint));
    };
    let needs_precision = profile != Profile::Quick || handed_in.handoff == Some(Lane::Ralph);
    check_draft(&Draft::new(draft), needs_precision).map_err(|failure| {
        let hint = "Mend the draft, asking the person the one question that settles it if need \
            be, and close again.";
        Error::new(format!("The Spec Closure Gate fails: {failure}."), hint)
    })
}

fn check_draft(spec: &Draft, needs_precision: bool) -> Result<bool, String> {
    check_criteria(spec)?;
    check_direction_contract(spec)?;
    let allows_ralph = check_sizing(spec)?;
    if let Some(absent) = SECTIONS.iter().find(|name| spec.section(name).is_none()) {
        return Err(format!(
            "the section \"{absent}\" is missing or empty (\"None\" will do, if the person agrees)"
        ));
    }
    if spec.goal().is_none() {
        return Err("the one-sentence \"Goal restatement\" is missing".into());
    }
    if needs_precision || allows_ralph {
        check_precision(spec)?;
    }
    Ok(allows_ralph)
}

fn first_missing<'a>(entries: &[String], labels: &[&'a str]) -> Option<&'a str> {
    labels
        .iter()
        .copied()
        .find(|label| field(entries, label).is_none())
}

fn excerpt(entry: &str) -> String {
    text::clip(&text::one_line(entry), 80)
}

fn check_criteria(spec: &Draft) -> Result<(), String> {
    let criteria = spec.criteria();
    if let Some(unnamed) = criteria.iter().find(|entry| criterion_id(entry).is_none()) {
        return Err(format!("the criterion \"{}\" has no ID", excerpt(unnamed)));
    }
    let mut ids = spec.criterion_ids();
    ids.sort();
    if ids.is_empty() {
        return Err(
            "no item under \"Acceptance criteria\" starts with a stable ID, such as `AC-1:`".into(),
        );
    }
    if let Some([twice, _]) = ids.array_windows().find(|[a, b]| a == b) {
        return Err(format!("two acceptance criteria are both AC-{twice}"));
    }
    let entries = spec.entries_under("acceptance");
    if let Some(absent) = first_missing(&entries, &CRITERIA_FIELDS) {
        return Err(format!("the acceptance criteria lack \"{absent}:\""));
    }
    let validator = field(&entries, "who validates").unwrap_or_default();
    if !VALIDATORS.iter().any(|known| validator.contains(known)) {
        return Err("\"Who validates success\" is none of user, maintainer, caller, test suite, operator, customer".into());
    }
    if field(&entries, "confirmation status").is_some_and(|status| status.starts_with("open")) {
        return Err("the acceptance criteria's confirmation status is open".into());
    }
    Ok(())
}

fn check_direction_contract(spec: &Draft) -> Result<(), String> {
    let contract = spec
        .section("direction contract")
        .ok_or("the \"Direction Contract\" is missing")?;
    if let Some(absent) = first_missing(contract, &CONTRACT_FIELDS) {
        return Err(format!("the Direction Contract lacks \"{absent}\""));
    }
    let outcomes = field(contract, "Required outcomes").unwrap_or_default();
    let listed = listed_ids(&outcomes);
    if let Some(unlisted) = spec.criterion_ids().iter().find(|id| !listed.contains(id)) {
        return Err(format!(
            "the Direction Contract's required outcomes do not list AC-{unlisted}"
        ));
    }
    match field(contract, "confirmation status") {
        Some(status) if status.starts_with("confirmed") && !status.contains('|') => Ok(()),
        _ => Err(
            "the Direction Contract's confirmation status is not `confirmed`; what is inferred \
             or open is the person's to settle"
                .into(),
        ),
    }
}

/// Returns whether the sizing hint allows the `ralph` lane.
fn check_sizing(spec: &Draft) -> Result<bool, String> {
    let hint = spec
        .section("sizing hint")
        .ok_or("the \"Execution sizing hint\" is missing")?;
    let mode = choice(hint, "mode").unwrap_or_default();
    if !["light", "standard", "thorough", "unknown"].contains(&mode.as_str()) {
        return Err(
            "the sizing hint's provisional mode is none of LIGHT, STANDARD, THOROUGH, UNKNOWN"
                .into(),
        );
    }
    let allows_ralph = yes_or_no(hint, "Direct Ralph allowed")?;
    let needs_planning = yes_or_no(hint, "Planning required")?;
    if let Some(absent) = first_missing(hint, &["Reason", "Escalation triggers"]) {
        return Err(format!("the sizing hint lacks \"{absent}:\""));
    }
    let context = spec
        .section("project context")
        .ok_or("the \"Project context\" is missing")?;
    if field(context, "stack status").is_none() {
        return Err("the project context lacks \"Technology stack status:\"".into());
    }
    if choice(context, "stack status").as_deref() == Some("open")
        && let Some(absent) = first_missing(context, &STACK_FIELDS)
    {
        return Err(format!(
            "the stack is open, and the project context lacks \"{absent}:\""
        ));
    }
    if mode == "light"
        && let Some(risky) = risky_requirement(spec)
    {
        return Err(format!(
            "LIGHT does not fit \"{}\", which touches security, data or a public contract",
            excerpt(&risky)
        ));
    }
    if allows_ralph && (mode != "light" || needs_planning) {
        return Err(
            "the sizing hint allows direct Ralph, which needs the mode LIGHT and no planning"
                .into(),
        );
    }
    let opposite = if needs_planning { "no" } else { "yes" };
    if choice(context, "Planning required").as_deref() == Some(opposite) {
        return Err(
            "the project context and the sizing hint disagree on \"Planning required\"".into(),
        );
    }
    if choice(context, "stack status").as_deref() == Some("open")
        && choice(context, "Recommendation requested").as_deref() == Some("yes")
        && !needs_planning
    {
        return Err(
            "an open stack with a recommendation requested needs \"Planning required: yes\"".into(),
        );
    }
    Ok(allows_ralph)
}

fn risky_requirement(spec: &Draft) -> Option<String> {
    let mut entries = spec.entries_under("requirements");
    entries.extend(spec.criteria());
    entries.into_iter().find(|entry| {
        let request = request::read(without_label(entry));
        let is_weighty = |row: &Complexity| {
            matches!(
                row,
                Complexity::Security
                    | Complexity::Infrastructure
                    | Complexity::BreakingChange
                    | Complexity::ExternalApi
            )
        };
        request.high_risk.is_some() || request.complexity.iter().any(is_weighty)
    })
}

fn yes_or_no(hint: &[String], label: &str) -> Result<bool, String> {
    choice(hint, label)
        .and_then(|word| text::parse_bool(&word))
        .ok_or_else(|| format!("the sizing hint lacks \"{label}: yes\" or \"no\""))
}

/// An entry without its leading `R1.` or `AC-2:`, so that this number is not taken for a measure.
fn without_label(entry: &str) -> &str {
    let Some((first, rest)) = entry.split_once(' ') else {
        return entry;
    };
    let is_named = first
        .trim_start_matches(['[', '('])
        .starts_with(char::is_alphabetic)
        && first.contains(char::is_numeric);
    if is_named || first.ends_with([':', '.', ')']) {
        rest
    } else {
        entry
    }
}

/// The spec must be self-contained and measurable, with an example for each criterion.
fn check_precision(spec: &Draft) -> Result<(), String> {
    let lowered = spec.text.to_lowercase();
    if let Some(phrase) = CONVERSATION_PHRASES
        .iter()
        .find(|phrase| lowered.contains(*phrase))
    {
        return Err(format!(
            "the spec is not self-contained: it says \"{phrase}\""
        ));
    }
    let criteria = spec.criteria();
    let requirements = spec.section("requirements").unwrap_or_default();
    for entry in requirements.iter().chain(&criteria) {
        if let Some(word) = unmeasurable_word(entry) {
            return Err(format!(
                "\"{word}\" is not measurable, in \"{}\"",
                excerpt(entry)
            ));
        }
    }
    if let Some(entry) = criteria.iter().find(|entry| !has_example(entry))
        && let Some(id) = criterion_id(entry)
    {
        return Err(format!(
            "AC-{id} has no concrete example, such as `input -> output`"
        ));
    }
    Ok(())
}

/// A word such as "fast", in an entry that has no number to measure it by.
fn unmeasurable_word(entry: &str) -> Option<String> {
    let claim = without_label(entry)
        .to_lowercase()
        .replace("fail fast", "fail");
    if claim.contains(char::is_numeric) {
        return None;
    }
    claim
        .split([' ', ',', '.', ';', '\n'])
        .find(|word| text::is_listed(UNMEASURABLE, word))
        .map(str::to_owned)
}

fn has_example(entry: &str) -> bool {
    let entry = entry.to_lowercase();
    EXAMPLE_MARKS.iter().any(|mark| entry.contains(mark))
}
