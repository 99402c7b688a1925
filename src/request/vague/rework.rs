//! Orders to improve what exists that do not say how.

use super::Openness;
use super::feature::{FEATURES, is_small};
use crate::request::clause::{Clause, Mood};
use crate::request::lexicon::{DETAILS, REMAKING_VERBS, WHOLES};
use crate::request::prompt::Prompt;
use crate::request::word::{Word, Words};

/// Qualities of a product, which no single edit delivers.
pub const ASPECTS: &str = "performance security ux ui design code quality experience usability accessibility seo \
    handling reliability scalability maintainability structure look feel onboarding navigation flow coverage logging \
    testing conversion engagement retention speed debt layer management stuff mess homepage dashboard module logic \
    suite process page documentation doc interface";
pub const QUALITIES: &str = "better faster nicer prettier modern professional scalable scale secure robust reliable \
    usable intuitive friendly engaging fun beautiful polished maintainable performant efficient accessible offline \
    awesome pop appealing attractive smarter flexible useful enterprise compliant snappier fast pretty amazing good \
    great slick compelling exciting smoother sleeker fancier stabler safer delightful elegant premium resilient \
    easier extensible addictive multiplayer collaborative tenant";
const STANDARDS: &str = "production|launch ready; production grade; ready for production|launch; \
    less ugly|confusing|boring|clunky|slow|painful|annoying|cluttered|messy|bad; work on mobile|phones; \
    ui|design|look|site|app up to date";
const MEASURES: &str = "debt cost engagement retention conversion performance security coverage churn ux ui design \
    stack architecture quality";
const COMPLAINTS: &str = "ugly clunky confusing mess messy slow sucks terrible awful outdated dated boring bad \
    horrible sluggish spaghetti bland cluttered clumsy unusable amateur fragile brittle bloated hideous laggy disaster";
const IMPROVING_VERBS: &str = "improve optimize optimise enhance harden speed boost polish streamline spruce beautify \
    jazz spice freshen secure scale automate";
const TIDYING_VERBS: &str = "refactor rewrite rework redo rebuild restructure reorganize reorganise clean cleanup \
    tidy simplify restyle";

/// "Make the homepage better", "turn this into a real product".
pub fn open_quality(order: &Clause) -> Option<Openness> {
    let rest = order.rest.as_slice();
    let has_quality = rest.mention(QUALITIES)
        || rest.say(STANDARDS)
        || rest.mention(WHOLES)
            && (rest.mention("more responsive") || rest.iter().any(|word| word.text.ends_with("ier")));
    let is_asked = order.verb_is("make want get bring")
        && !rest.open_with("sure")
        && !rest.say("pretty print|printed; fail|fails fast; scale with|down|proportionally; look at; pop up|out")
        && !is_small(order.object().until(QUALITIES).until("look feel"))
        && has_quality
        && !rest.say("on hover|click|focus|scroll")
        && (!rest.mention(DETAILS) || rest.after("our|the tests").is_some() && rest.mention("better"));
    let is_transformed = order.verb_is("turn transform convert take")
        && rest
            .around("into|to")
            .any(|(_, goal)| goal.mention("product saas platform business startup microservice app application level"));
    let is_restyled = order.verb == "give"
        && rest.end_with("look makeover facelift refresh redesign overhaul love polish")
        && !rest.mention(DETAILS)
        && !rest.open_with("it this that");
    (is_asked || is_transformed || is_restyled).then(|| openness_of(rest))
}

/// "Improve error handling", "the settings page is ugly, redo it".
pub fn open_rework(order: &Clause, complains: bool) -> Option<Openness> {
    let object = order.object();
    let is_broad = object.end_with(WHOLES)
        || object.mention(ASPECTS)
        || object.end_with(FEATURES)
        || object.mention("everything whole entire")
        || object.after("how; the way").is_some();
    let is_pointed_at = object.open_with("this that these those") && !object.end_with(WHOLES);
    let is_pronoun = object.is_empty() || object.len() == 1 && object.open_with("it this that them");
    let is_aspect = object.last().is_some_and(|head| head.is("interface tests")) && order.verb_is(IMPROVING_VERBS);
    let is_open = if (object.end_with(DETAILS) || object.mention("image") && !object.end_with(FEATURES)) && !is_aspect {
        false
    } else if order.verb_is(REMAKING_VERBS) {
        true
    } else if order.verb_is(IMPROVING_VERBS) || order.verb_is(TIDYING_VERBS) {
        let has_method = order
            .rest
            .say("to use|return|take|call|accept|remove|avoid; by|using|into|with _; before committing|merging")
            && !order.rest.mention(QUALITIES);
        let is_unbounded = is_broad || order.verb_is("improve enhance optimize optimise") && !is_pronoun;
        let is_light = order.verb_is("clean cleanup tidy simplify")
            && object.len() <= 2
            && object.end_with("logic logging doc module");
        !has_method && !is_light && (is_unbounded && !is_pointed_at || is_pronoun && complains)
    } else if order.verb == "do" {
        object.end_with("cleanup refactor rewrite redesign overhaul")
            && (object.mention("big full major complete") || order.rest.end_with(WHOLES))
    } else if order.verb == "handle" {
        object.mention("more") && object.end_with("traffic load user")
    } else if order.verb_is("reduce increase lower cut upgrade raise push") {
        object.end_with(MEASURES)
    } else {
        order.verb_is("migrate port move convert")
            && (object.end_with(WHOLES)
                && !object.end_with("thing")
                && object.mention("whole entire app codebase backend frontend monolith")
                || order.rest.say("to the? microservices|cloud|mobile|ios|android $"))
    };
    is_open.then(|| if order.verb_is(REMAKING_VERBS) { Openness::Wide } else { openness_of(&order.rest) })
}

/// "Fix the bugs", "the app is a mess, do something".
pub fn is_unnamed_fix(order: &Clause, prompt: &Prompt, complains: bool) -> bool {
    const AREAS: &str = "ux ui performance security design architecture app site website codebase usability seo";
    let (rest, object) = (order.rest.as_slice(), order.object());
    let is_all_there_is = prompt.clauses.len() == 1 && (object.len() == rest.len() || rest.end_with(WHOLES));
    let is_unnamed = object.after("all|any|some? the? bugs|typo|everything $").is_some();
    let area = rest.after("something about").unwrap_or(object);
    let is_area = area.end_with(AREAS) || area.end_with("issue problem") && area.mention("performance ux usability");
    let is_complaint = (rest.is_empty() || rest.open_with("it this that them something")) && complains;
    let has_symptom = || {
        prompt
            .sentences(order.sentence, order.sentence)
            .any(|clause| clause.mood == Mood::Statement && !clause.words.mention(COMPLAINTS))
    };
    order.verb_is("fix solve address do sort")
        && !object.open_with("these those")
        && (is_unnamed && is_all_there_is || is_area && !has_symptom() || is_complaint)
}

fn openness_of(words: &[Word]) -> Openness {
    if words.mention(WHOLES) { Openness::Wide } else { Openness::Narrow }
}

/// Whether the prompt finds fault with a large part of the product in general terms.
pub fn complains(prompt: &Prompt) -> bool {
    prompt.clauses.iter().filter(|clause| clause.mood == Mood::Statement).any(|clause| {
        let words = clause.words.as_slice();
        words.mention(COMPLAINTS)
            && (words.mention(WHOLES) || words.mention(ASPECTS) || words.mention(FEATURES))
            && !words.mention("still now only")
            && !words.mention(DETAILS)
    })
}
