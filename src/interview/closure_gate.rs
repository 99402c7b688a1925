//! The Spec Closure Gate of the socratic method, run against the spec's real text.

use super::Spec;
use crate::documents::markdown::{self, Section};
use crate::model::{Error, Lane, Profile, Result, text};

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
const CRITERIA_FIELDS: [&str; 6] = [
    "Who validates success",
    "Success signal",
    "Failure signal",
    "Insufficient evidence",
    "Scope boundary",
    "Contract surface",
];
const CONVERSATION: &str = "as discussed|as we discussed|as mentioned|as you said|we talked about|our conversation|\
    this conversation|you mentioned|先ほど|さっき|前述の会話";
const UNMEASURABLE: &str =
    "fast quickly robust scalable intuitive user-friendly performant efficient seamless snappy";
const EXAMPLE_MARKS: [&str; 7] = ["->", "→", "=>", "e.g.", "example", "given ", "例"];

struct Draft {
    text: String,
    sections: Vec<Section>,
}

/// What is left of the template's `<prompts>` is no content.
fn is_filled(value: &str) -> bool {
    markdown::is_filled(value) && !(value.trim().starts_with('<') && value.trim().ends_with('>'))
}

impl Draft {
    fn new(draft: &str) -> Self {
        // Markdown would take the template's prompts for HTML and drop them.
        Self {
            text: draft.to_owned(),
            sections: markdown::sections(&draft.replace('<', "\\<")),
        }
    }

    /// The entries under the first heading that has these words.
    fn section(&self, name: &str) -> Option<&[String]> {
        let titled = |section: &&Section| {
            let title = section
                .title
                .to_lowercase()
                .replace("non goals", "non-goals");
            title.contains(name) && (name != "goals" || !title.contains("non-goals"))
        };
        let filled = self
            .sections
            .iter()
            .filter(titled)
            .find(|section| section.entries.iter().any(|entry| is_filled(entry)));
        filled.map(|section| section.entries.as_slice())
    }

    /// The items under "Acceptance criteria" that are not `Label: value`. One that is a heading has its section's text.
    fn criteria(&self) -> Vec<String> {
        let (mut criteria, mut entries) = (
            Vec::new(),
            self.section("acceptance criteria")
                .unwrap_or_default()
                .iter(),
        );
        while let Some(entry) = entries.next() {
            let own_section = self
                .sections
                .iter()
                .find(|section| section.title == *entry)
                .map(|section| section.entries.len());
            match (criterion_id(entry), own_section) {
                (Some(_), length) => criteria.push(
                    entries
                        .by_ref()
                        .take(length.unwrap_or(0))
                        .fold(entry.clone(), |text, more| text + "\n" + more),
                ),
                (None, None) if !criteria.is_empty() && !entry.contains([':', '：']) => {
                    criteria.push(entry.clone())
                }
                (None, _) => {}
            }
        }
        criteria
    }
}

/// The value, in lower case, after `label:` among the entries.
fn field(entries: &[String], label: &str) -> Option<String> {
    let value = |entry: &str| {
        let (name, value) = entry.split_once([':', '：'])?;
        (name.to_lowercase().contains(&label.to_lowercase()) && is_filled(value))
            .then(|| value.trim().to_lowercase())
    };
    entries
        .iter()
        .find_map(|entry| value(entry).or_else(|| entry.lines().find_map(value)))
}

/// The numbers that a list of IDs such as `AC-1, AC-3 to AC-5` covers.
fn listed_ids(list: &str) -> Vec<u32> {
    let spaced = ["–", "..", " through ", "〜"]
        .iter()
        .fold(list.replace("-ac", " to ac"), |list, range| {
            list.replace(range, " to ")
        });
    let (mut ids, mut previous) = (Vec::new(), "");
    for word in spaced
        .split([' ', ',', ';', '\n', '(', '/'])
        .filter(|word| !word.is_empty())
    {
        if let Some(id) = criterion_id(word) {
            let first = ids
                .last()
                .copied()
                .filter(|_| previous == "to")
                .unwrap_or(id);
            ids.extend((first..=id).take(1000));
        }
        previous = word;
    }
    ids
}

/// The number in `AC-1`, `AC1` or `AC-01`, at the start.
fn criterion_id(entry: &str) -> Option<u32> {
    let id = entry
        .trim_start_matches(['[', '`'])
        .split(|c: char| !c.is_ascii_alphanumeric() && c != '-')
        .next()?
        .to_lowercase();
    id.strip_prefix("ac")?.trim_start_matches('-').parse().ok()
}

/// The one-sentence goal that the person is asked to confirm.
pub fn goal(draft: &str) -> Option<String> {
    let spec = Draft::new(draft);
    let labelled = || {
        let line = draft
            .lines()
            .find(|line| line.to_lowercase().contains("goal restatement"))?;
        Some(line.split_once(':')?.1.trim_matches(['*', ' ']).to_owned())
            .filter(|goal| is_filled(goal))
    };
    spec.section("goal restatement")
        .and_then(|entries| entries.first().cloned())
        .or_else(labelled)
        .map(|goal| text::clip(&text::one_line(&goal), 300))
}

/// Returns whether the spec is sized for the `ralph` lane. The error names the first thing that fails.
pub fn check(handed_in: &Spec, profile: Profile) -> Result<bool> {
    let Some(draft) = &handed_in.draft else {
        let hint = "Write one from `ccc-hook interview template`, and pass it as `--spec PATH`.";
        return Err(Error::new("The Spec Closure Gate needs a spec.", hint));
    };
    let spec = Draft::new(draft);
    let run = || {
        criteria(&spec)?;
        direction_contract(&spec)?;
        let light = sizing(&spec)?;
        if let Some(absent) = SECTIONS.iter().find(|name| spec.section(name).is_none()) {
            return Err(format!(
                "the section \"{absent}\" is missing or empty (\"None\" will do, if the person agrees)"
            ));
        }
        goal(draft).ok_or("the one-sentence \"Goal restatement\" is missing")?;
        if profile != Profile::Quick || light || handed_in.handoff == Some(Lane::Ralph) {
            machine_consumable(&spec)?;
        }
        Ok(light)
    };
    run().map_err(|failure: String| {
        let hint = "Mend the draft, asking the person the one question that settles it if need be, and close again.";
        Error::new(format!("The Spec Closure Gate fails: {failure}."), hint)
    })
}

fn criteria(spec: &Draft) -> Result<(), String> {
    if let Some(unnamed) = spec
        .criteria()
        .iter()
        .find(|entry| criterion_id(entry).is_none())
    {
        return Err(format!(
            "the criterion \"{}\" has no ID",
            text::clip(&text::one_line(unnamed), 80)
        ));
    }
    let mut ids: Vec<_> = spec
        .criteria()
        .iter()
        .filter_map(|entry| criterion_id(entry))
        .collect();
    ids.sort();
    if ids.is_empty() {
        return Err(
            "no item under \"Acceptance criteria\" starts with a stable ID, such as `AC-1:`".into(),
        );
    }
    if let Some([twice, _]) = ids.array_windows().find(|[a, b]| a == b) {
        return Err(format!("two acceptance criteria are both AC-{twice}"));
    }
    let all: Vec<_> = spec
        .sections
        .iter()
        .filter(|s| s.title.to_lowercase().contains("acceptance"))
        .flat_map(|s| s.entries.clone())
        .collect();
    if let Some(absent) = CRITERIA_FIELDS
        .iter()
        .find(|label| field(&all, label).is_none())
    {
        return Err(format!("the acceptance criteria lack \"{absent}:\""));
    }
    match field(&all, "confirmation status") {
        Some(status) if status.starts_with("open") => {
            Err("the acceptance criteria's confirmation status is open".into())
        }
        _ => Ok(()),
    }
}

fn direction_contract(spec: &Draft) -> Result<(), String> {
    let contract = spec
        .section("direction contract")
        .ok_or("the \"Direction Contract\" is missing")?;
    if let Some(absent) = CONTRACT_FIELDS
        .iter()
        .find(|label| field(contract, label).is_none())
    {
        return Err(format!("the Direction Contract lacks \"{absent}\""));
    }
    let outcomes = field(contract, "Required outcomes").unwrap_or_default();
    let listed = listed_ids(&outcomes);
    if let Some(unlisted) = spec
        .criteria()
        .iter()
        .filter_map(|entry| criterion_id(entry))
        .find(|id| !listed.contains(id))
    {
        return Err(format!(
            "the Direction Contract's required outcomes do not list AC-{unlisted}"
        ));
    }
    match field(contract, "confirmation status") {
        Some(status) if status.starts_with("confirmed") && !status.contains('|') => Ok(()),
        _ => Err("the Direction Contract's confirmation status is not `confirmed`; what is inferred or open is the person's to settle".into()),
    }
}

fn sizing(spec: &Draft) -> Result<bool, String> {
    let hint = spec
        .section("sizing hint")
        .ok_or("the \"Execution sizing hint\" is missing")?;
    let first_word = |value: String| {
        value
            .split(|c: char| !c.is_alphabetic())
            .find(|word| !word.is_empty())
            .map(str::to_owned)
    };
    let word = |entries, label| {
        field(entries, label)
            .filter(|value| !value.contains('|'))
            .and_then(first_word)
    };
    let answer = |label| {
        word(hint, label)
            .and_then(|word| text::parse_bool(&word))
            .ok_or(format!("the sizing hint lacks \"{label}: yes\" or \"no\""))
    };
    let mode = word(hint, "mode")
        .filter(|mode| ["light", "standard", "thorough", "unknown"].contains(&mode.as_str()));
    let mode = mode.ok_or(
        "the sizing hint's provisional mode is none of LIGHT, STANDARD, THOROUGH, UNKNOWN",
    )?;
    let (direct, planning) = (
        answer("Direct Ralph allowed")?,
        answer("Planning required")?,
    );
    if let Some(absent) = ["Reason", "Escalation triggers"]
        .iter()
        .find(|label| field(hint, label).is_none())
    {
        return Err(format!("the sizing hint lacks \"{absent}:\""));
    }
    let context = spec
        .section("project context")
        .ok_or("the \"Project context\" is missing")?;
    if field(context, "stack status").is_none() {
        return Err("the project context lacks \"Technology stack status:\"".into());
    }
    let says = |label, value| word(context, label).is_some_and(|word| word == value);
    if direct && (mode != "light" || planning) {
        Err(
            "the sizing hint allows direct Ralph, which needs the mode LIGHT and no planning"
                .into(),
        )
    } else if says("Planning required", if planning { "no" } else { "yes" }) {
        Err("the project context and the sizing hint disagree on \"Planning required\"".into())
    } else if says("stack status", "open") && says("Recommendation requested", "yes") && !planning {
        Err("an open stack with a recommendation requested needs \"Planning required: yes\"".into())
    } else {
        Ok(direct)
    }
}

/// An entry without the `R1.` or `AC-2:` that names it, whose number measures nothing.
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

/// What the draft says of the stack's status, and of the need for planning.
pub fn project_context(draft: &str) -> [Option<String>; 2] {
    let spec = Draft::new(draft);
    let said = |section, label| field(spec.section(section)?, label);
    [
        said("project context", "stack status"),
        said("sizing hint", "planning required"),
    ]
}

/// Self-contained, measurable, and with an example for each criterion.
fn machine_consumable(spec: &Draft) -> Result<(), String> {
    let lowered = spec.text.to_lowercase();
    if let Some(phrase) = CONVERSATION
        .split('|')
        .find(|phrase| lowered.contains(phrase))
    {
        return Err(format!(
            "the spec is not self-contained: it says \"{phrase}\""
        ));
    }
    let criteria = spec.criteria();
    let requirements = spec
        .section("requirements")
        .unwrap_or_default()
        .iter()
        .map(String::as_str);
    for entry in requirements.chain(criteria.iter().map(String::as_str)) {
        let claim = without_label(entry)
            .to_lowercase()
            .replace("fail fast", "fail");
        let vague = claim
            .split([' ', ',', '.', ';', '\n'])
            .find(|word| UNMEASURABLE.split(' ').any(|bare| bare == *word));
        if let Some(word) = vague.filter(|_| !claim.contains(char::is_numeric)) {
            return Err(format!(
                "\"{word}\" is not measurable, in \"{}\"",
                text::clip(&text::one_line(entry), 80)
            ));
        }
    }
    let has_example = |entry: &&String| {
        EXAMPLE_MARKS
            .iter()
            .any(|mark| entry.to_lowercase().contains(mark))
    };
    match criteria
        .iter()
        .find(|entry| !has_example(entry))
        .and_then(|entry| criterion_id(entry))
    {
        Some(id) => Err(format!(
            "AC-{id} has no concrete example, such as `input -> output`"
        )),
        None => Ok(()),
    }
}
