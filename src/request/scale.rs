//! How much work a request sounds like, and which rows of the complexity table its words show.

use super::clause::Clause;
use super::lexicon::{CREATING_VERBS, DETAILS, REMAKING_VERBS, WHOLES};
use super::prompt::Prompt;
use super::word::Words;
use super::{Complexity, Size};
use crate::model::paths;

const SECURITY: &str = "auth authentication authorization oauth sso jwt password credential secret \
    encryption encrypt security csrf xss vulnerability permission 2fa mfa rbac";
const INFRASTRUCTURE: &str = "terraform kubernetes k8s helm infrastructure infra cloudformation \
    ansible nginx dns vpc cluster dockerfile docker deploy deployment";
const EVERYWHERE: &str = "across|throughout the|our|this? whole|entire? codebase|project|repo|app; \
    whole|entire codebase|project|repo|app; every file|module; all the? files|modules";
const BREAKING: &str = "breaking change|changes; backward|backwards incompatible; \
    break backward|backwards? compatibility; drop support";
const EXTERNAL_API: &str = "external|public|party|partner api|apis; api contract; \
    rename|remove|delete|change|drop .. endpoint|endpoints; \
    stripe|twilio|paypal|sendgrid api|integration|webhook";

/// The rows that the prompt shows, in the table's order.
pub fn complexity(prompt: &Prompt, is_ambiguous: bool) -> Vec<Complexity> {
    let has_change = prompt.changes().next().is_some();
    let files = prompt.files();
    let has_its_file = files.iter().any(|file| paths::is_infrastructure(file));
    let rows = [
        (Complexity::Steps, has_change && prompt.step_count() >= 3),
        (
            Complexity::Files,
            has_change && (files.len() >= 4 || affirms(prompt, EVERYWHERE)),
        ),
        (Complexity::Security, change_mentions(prompt, SECURITY)),
        (
            Complexity::Infrastructure,
            has_change && (has_its_file || change_mentions(prompt, INFRASTRUCTURE)),
        ),
        (Complexity::Ambiguity, is_ambiguous),
        (
            Complexity::BreakingChange,
            has_change && affirms(prompt, BREAKING),
        ),
        (
            Complexity::ExternalApi,
            has_change && affirms(prompt, EXTERNAL_API),
        ),
    ];
    rows.into_iter()
        .filter(|(_, applies)| *applies)
        .map(|(row, _)| row)
        .collect()
}

fn change_mentions(prompt: &Prompt, list: &str) -> bool {
    prompt
        .changes()
        .any(|change| change.words.until("without").contains_any(list))
}

/// Whether a clause matches the patterns without a negation before them: not "no breaking changes".
fn affirms(prompt: &Prompt, patterns: &str) -> bool {
    prompt
        .clauses
        .iter()
        .flat_map(|clause| clause.words.around(patterns))
        .any(|(before, _)| !before.contains_any("no not dont never without avoid"))
}

pub fn size(prompt: &Prompt, is_trivial: bool, complexity: &[Complexity]) -> Size {
    let changes: Vec<_> = prompt.changes().collect();
    let rows = complexity
        .iter()
        .filter(|&&row| row != Complexity::Ambiguity)
        .count();
    let is_one_detail = matches!(changes[..], [change] if change.object().ends_with_any(DETAILS));
    if rows >= 3 || changes.iter().any(|change| is_large_change(change)) {
        Size::Large
    } else if is_trivial || is_one_detail && rows == 0 {
        Size::Small
    } else {
        Size::Medium
    }
}

fn is_large_change(change: &Clause) -> bool {
    let object = change.object();
    let is_remake =
        change.verb_is(REMAKING_VERBS) || change.verb_is("rewrite rebuild migrate port");
    is_remake && object.ends_with_any(WHOLES)
        || change.verb_is(CREATING_VERBS)
            && (object.ends_with_any("platform marketplace saas")
                || change.rest.matches("from scratch") && !object.ends_with_any(DETAILS))
}
