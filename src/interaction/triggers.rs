//! The four standard triggers: their questions, and the edits that raise them.

use crate::model::action::{Action, Rewrite};
use crate::model::{Choice, Question, Trigger, redact, text};
use crate::say;

pub(super) fn timing(trigger: Trigger) -> &'static str {
    match trigger {
        Trigger::BeforeProductionData => "BEFORE_START",
        Trigger::OnSecurityRisk | Trigger::OnBreakingChange => "ON_RISK",
        Trigger::OnMultipleApproaches => "ON_DECISION",
    }
}

/// The safest option comes first, and is the recommended one. Any `own` options replace the
/// standard ones.
pub fn question(trigger: Trigger, own: Vec<Choice>) -> Question {
    let (header, text) = match trigger {
        Trigger::BeforeProductionData => (say::data_header(), say::data_question()),
        Trigger::OnSecurityRisk => (say::security_header(), say::security_question()),
        Trigger::OnBreakingChange => (say::breaking_header(), say::breaking_question()),
        Trigger::OnMultipleApproaches => (say::approach_header(), say::approach_question()),
    };
    let mut options = if own.is_empty() {
        standard_options(trigger)
    } else {
        own
    };
    if let Some(first) = options.first_mut() {
        first.label = say::recommended(&first.label);
    }
    Question::new(header, text, options)
}

fn standard_options(trigger: Trigger) -> Vec<Choice> {
    match trigger {
        Trigger::BeforeProductionData => vec![
            Choice::new(say::data_mock(), say::data_mock_effect()),
            Choice::new(say::data_access(), say::data_access_effect()),
            Choice::new(say::data_skip(), say::data_skip_effect()),
        ],
        Trigger::OnSecurityRisk => vec![
            Choice::new(say::security_audit(), say::security_audit_effect()),
            Choice::new(say::security_proceed(), say::security_proceed_effect()),
            Choice::new(say::security_stop(), say::security_stop_effect()),
        ],
        Trigger::OnBreakingChange => vec![
            Choice::new(say::breaking_review(), say::breaking_review_effect()),
            Choice::new(say::breaking_execute(), say::breaking_execute_effect()),
            Choice::new(say::breaking_avoid(), say::breaking_avoid_effect()),
        ],
        Trigger::OnMultipleApproaches => vec![
            Choice::new(say::approach_simple(), say::approach_simple_effect()),
            Choice::new(say::approach_flexible(), say::approach_flexible_effect()),
            Choice::new(say::approach_compare(), say::approach_compare_effect()),
        ],
    }
}

const INSECURE_SWITCHES: [&str; 8] = [
    "verify=False",
    "rejectUnauthorized: false",
    "InsecureSkipVerify: true",
    "danger_accept_invalid_certs(true)",
    "NODE_TLS_REJECT_UNAUTHORIZED=0",
    "StrictHostKeyChecking=no",
    "ssl._create_unverified_context",
    "VERIFY_NONE",
];
/// A file or folder with one of these words in its name is not production code.
const NOT_SHIPPED: &str =
    "test tests testing testdata conftest spec specs fixture fixtures example examples md mdx env";
/// Calls that hand a text to a shell, an interpreter or a database.
const SINKS: [&str; 9] = [
    "os.system(",
    "os.popen(",
    "shell=True",
    "eval(",
    "exec(",
    "execSync(",
    "execute(",
    "query(",
    "innerHTML",
];
/// What comes from whoever calls a web service.
const OUTSIDE_INPUT: [&str; 9] = [
    "request.args",
    "request.form",
    "request.GET",
    "request.POST",
    "request.json",
    "req.query",
    "req.params",
    "req.body",
    "params[",
];

const ENTRY_FILES: [&str; 6] = [
    "__init__.py",
    "lib.rs",
    "index.ts",
    "index.js",
    "index.mjs",
    "index.d.ts",
];

/// All that [`of_call`] can find.
pub const RAISED_BY_CALLS: [Trigger; 2] = [Trigger::OnSecurityRisk, Trigger::OnBreakingChange];

/// The trigger for which a call is clear evidence, with that evidence.
pub fn of_call(action: &Action, declares_breaking: bool) -> Option<(Trigger, String)> {
    match action {
        _ if declares_breaking => Some((
            Trigger::OnBreakingChange,
            "a commit declares a breaking change".into(),
        )),
        Action::ChangeFile {
            path,
            rewrite: Rewrite::Whole(content),
        } => of_edit(path, "", content),
        Action::ChangeFile {
            path,
            rewrite: Rewrite::Replacements(edits),
        } => edits
            .iter()
            .find_map(|edit| of_edit(path, &edit.old, &edit.new)),
        _ => None,
    }
}

/// Whether the line builds a command or a query from outside input.
fn has_injection(line: &str) -> bool {
    let is_built = [" + ", "f\"", "f'", "${", "#{", " % ", ".format(", "(req"]
        .iter()
        .any(|mark| line.contains(mark));
    is_built
        && OUTSIDE_INPUT.iter().any(|input| line.contains(input))
        && SINKS.iter().any(|sink| line.contains(sink))
}

/// The trigger that replacing `old` by `new` in a file raises, and the reason.
fn of_edit(path: &str, old: &str, new: &str) -> Option<(Trigger, String)> {
    let mut parts = path.rsplit(['/', '\\']);
    let name = parts.next().unwrap_or_default();
    if is_not_shipped(name) || parts.take(2).any(is_not_shipped) {
        return None;
    }
    let name = name.to_lowercase();
    if let Some(switch) = INSECURE_SWITCHES
        .iter()
        .find(|switch| new.contains(*switch) && !old.contains(*switch))
    {
        return Some((
            Trigger::OnSecurityRisk,
            format!("{name} now has `{switch}`"),
        ));
    }
    if new.lines().any(has_injection) && !old.lines().any(has_injection) {
        return Some((
            Trigger::OnSecurityRisk,
            format!("{name} now runs text that is built from a request"),
        ));
    }
    if redact::has_credential(new) && !redact::has_credential(old) {
        return Some((
            Trigger::OnSecurityRisk,
            format!("{name} now holds a credential"),
        ));
    }
    if !ENTRY_FILES.contains(&name.as_str()) {
        return None;
    }
    let removed = old
        .lines()
        .flat_map(exported_items)
        .find(|item| !new.contains(item))?;
    Some((
        Trigger::OnBreakingChange,
        format!("{name} no longer exports `{removed}`"),
    ))
}

fn is_not_shipped(name: &str) -> bool {
    let mut words = name.split(|c: char| !c.is_ascii_alphabetic());
    words.any(|word| text::is_listed(NOT_SHIPPED, &word.to_ascii_lowercase()))
        || name.contains("Test")
}

/// What a package imports into its `__init__.py`, it exports.
fn exported_items(line: &str) -> Vec<&str> {
    match line
        .strip_prefix("from .")
        .and_then(|rest| rest.split_once(" import "))
    {
        Some((_, names)) => names
            .split(',')
            .filter_map(|name| name.trim_matches(['(', ')']).split_whitespace().last())
            .collect(),
        None => Vec::from_iter(declared_item(line)),
    }
}

fn declared_item(line: &str) -> Option<&str> {
    let declaration = line
        .strip_prefix("pub ")
        .or_else(|| line.strip_prefix("export "))?;
    if declaration.starts_with("use ") {
        return None;
    }
    declaration
        .split(['(', '<', '=', ':', '{', ';'])
        .next()?
        .split_whitespace()
        .skip(1)
        .last()
}
