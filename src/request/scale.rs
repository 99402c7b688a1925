//! How much work a request sounds like, and which rows of the complexity table its words show.

use super::clause::Clause;
use super::lexicon::{CREATING_VERBS, DETAILS, REMAKING_VERBS, WHOLES};
use super::prompt::Prompt;
use super::word::Words;
use super::{Complexity, Size};

const SECURITY: &str = "auth authentication authorization oauth sso jwt password credential secret encryption encrypt \
    security csrf xss vulnerability permission 2fa mfa rbac";
const INFRASTRUCTURE: &str = "terraform kubernetes k8s helm infrastructure infra cloudformation ansible nginx dns vpc \
    cluster dockerfile docker deploy deployment";
const EVERYWHERE: &str = "across|throughout the|our|this? whole|entire? codebase|project|repo|app; \
    whole|entire codebase|project|repo|app; every file|module; all the? files|modules";
const BREAKING: &str = "breaking change|changes; backward|backwards incompatible; \
    break backward|backwards? compatibility; drop support";
const EXTERNAL_API: &str = "external|public|party|partner api|apis; api contract; \
    stripe|twilio|paypal|sendgrid api|integration|webhook";

/// In the table's order. What the prompt rules out ("no breaking changes") does not count.
pub fn complexity(prompt: &Prompt, changes: &[&Clause], is_ambiguous: bool) -> Vec<Complexity> {
    let mention = |list| {
        changes
            .iter()
            .any(|change| change.words.until("without").mention(list))
    };
    let say = |patterns| {
        let affirms = |clause: &Clause| {
            clause
                .words
                .around(patterns)
                .any(|(before, _)| !before.mention("no not dont never without avoid"))
        };
        !changes.is_empty() && prompt.clauses.iter().any(affirms)
    };
    let steps = prompt
        .clauses
        .iter()
        .filter(|clause| clause.is_order() && !clause.asks())
        .count();
    let names_terraform = prompt.files().iter().any(|file| file.ends_with(".tf"));
    let rows = [
        (Complexity::Steps, !changes.is_empty() && steps >= 3),
        (
            Complexity::Files,
            !changes.is_empty() && prompt.files().len() >= 4 || say(EVERYWHERE),
        ),
        (Complexity::Security, mention(SECURITY)),
        (
            Complexity::Infrastructure,
            mention(INFRASTRUCTURE) || !changes.is_empty() && names_terraform,
        ),
        (Complexity::Ambiguity, is_ambiguous),
        (Complexity::BreakingChange, say(BREAKING)),
        (Complexity::ExternalApi, say(EXTERNAL_API)),
    ];
    rows.into_iter()
        .filter_map(|(row, holds)| holds.then_some(row))
        .collect()
}

pub fn size(changes: &[&Clause], is_trivial: bool, complexity: &[Complexity]) -> Size {
    let rows = complexity
        .iter()
        .filter(|&&row| row != Complexity::Ambiguity)
        .count();
    let is_one_detail = matches!(changes, [change] if change.object().end_with(DETAILS));
    if rows >= 3 || changes.iter().any(|change| is_sweeping(change)) {
        Size::Large
    } else if is_trivial || is_one_detail && rows == 0 {
        Size::Small
    } else {
        Size::Medium
    }
}

fn is_sweeping(change: &Clause) -> bool {
    let object = change.object();
    let is_remake =
        change.verb_is(REMAKING_VERBS) || change.verb_is("rewrite rebuild migrate port");
    is_remake && object.end_with(WHOLES)
        || change.verb_is(CREATING_VERBS)
            && (object.end_with("platform marketplace saas")
                || change.rest.say("from scratch") && !object.end_with(DETAILS))
}
