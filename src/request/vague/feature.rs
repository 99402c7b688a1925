//! Orders to build something new that name it without describing it.

use super::Openness;
use crate::request::clause::Clause;
use crate::request::lexicon::{CREATING_VERBS, DETAILS, WHOLES};
use crate::request::word::{Kind, Word, Words};

/// Things that take many decisions to build.
pub const FEATURES: &str = "feature system app application platform engine dashboard portal site website service tool \
    api cli game bot chatbot framework pipeline marketplace store shop blog forum functionality capability support \
    integration account authentication auth authorization login signup sso oauth 2fa payment billing subscription \
    checkout notification analytics reporting report search messaging chat onboarding workspace panel admin mode \
    localization internationalization i18n tenancy collaboration gamification personalization recommendation ai \
    monitoring observability caching security management tracking scheduling booking sharing profile permission role \
    backend frontend ui gui mvp saas crm cms clone extension plugin tracker something experience flow workflow \
    leaderboard moderation sync review rating community automation ci cd infrastructure solution way ability stuff \
    telemetry accessibility wishlist newsletter feed assistant agent scraper area layer commerce ecommerce invoicing \
    element like reaction favorite favourite achievement referral loyalty reward affiliate alerting insight calendar \
    inventory upload theme theming customization visualization editor builder generator manager wizard tutorial tour \
    network hub center portfolio tier aspect team organization trail realtime presence follower friend streak coupon \
    discount cart gallery survey poll quiz reminder digest webhook sdk architecture strategy";
/// Things that are quickly made, though naming one does not make a prompt concrete.
const ODDMENTS: &str = "logic build binary apk reproduction port array map object dict shadow gradient divider card \
    grid gap animation transition state venv environment gitignore config setting patch fix change number count total \
    date listener callback event package crate subcommand util utility getter setter constructor trait schema view \
    snapshot benchmark repro draft plan issue comparison one tag worktree stash backup symlink breakpoint default \
    limit fallback request release user image container decision choice guess attempt start liner factory instance \
    client logger timer counter form";
pub const PEOPLE: &str = "users people customers clients teams admins members students visitors partners players \
    managers management staff employees folks everyone";

pub fn is_small(object: &[Word]) -> bool {
    object.end_with(DETAILS) || object.end_with(ODDMENTS)
}

/// "Add user accounts", "I want an app that...".
pub fn new_feature(order: &Clause) -> Option<Openness> {
    // "Billing properly" is as open as "billing".
    let object = order.object().until("properly nicely well");
    if wants_an_ability(order) {
        Some(Openness::Narrow)
    } else if !creates(order, object) || is_routine(order, object) {
        None
    } else if names_a_feature(order, object) {
        (!is_added_to_a_detail(order)).then_some(Openness::Wide)
    } else {
        is_open_ended(order, object).then_some(Openness::Narrow)
    }
}

/// "Let users customise things", "I'd like the app to support teams".
fn wants_an_ability(order: &Clause) -> bool {
    let (rest, object) = (order.rest.as_slice(), order.object());
    let is_for_people = object.open_with(PEOPLE)
        && rest.len() <= 12
        && !rest.mention(DETAILS)
        && !rest.mention("press click tap hit type drag");
    match order.verb.as_str() {
        "let" | "allow" | "enable" => is_for_people,
        "give" => is_for_people && rest.mention("more way ability"),
        "want" if rest.open_with("if") || rest.say("be able to") => rest.mention(PEOPLE) && !rest.end_with(DETAILS),
        "want" => object.end_with(WHOLES) && rest.say("to support|handle|scale|have"),
        "integrate" => rest.open_with("with"),
        _ => false,
    }
}

/// Whether the object does not exist yet: "build an app" and "make an API", but not "build the app" or "make it red".
fn creates(order: &Clause, object: &[Word]) -> bool {
    let is_known = object.open_with("the this that these those it them my our your its another both everything");
    let is_only_named = order.verb_is("implement design build")
        && object.len() > 2
        && object.end_with("system feature engine integration side area");
    let is_fleshed_out = order.verb == "build" && order.rest.open_with("out");
    let is_causative = order.verb_is("make put start set throw spin come")
        && order.japanese.is_empty()
        && !order.rest.open_with("a an some me us up together something");
    order.verb_is(CREATING_VERBS)
        && !object.is_empty()
        && (!is_known || is_only_named || is_fleshed_out)
        && !is_causative
}

fn names_a_feature(order: &Clause, object: &[Word]) -> bool {
    let qualifiers = object.split_last().map_or(object, |(_, qualifiers)| qualifiers);
    let is_qualified =
        qualifiers.mention(FEATURES) || qualifiers.mention("landing marketing") || qualifiers.say("real time");
    let is_lone_feature = |other: &[Word]| other.len() <= 2 && other.end_with(FEATURES) && !other.end_with(DETAILS);
    object.end_with(FEATURES)
        || is_qualified && object.end_with("program scheme module section library process update page screen model")
        || object.say("admin|web|user|graphical interface $; some polish|flair|personality $")
        || order.rest.around("and").any(|(_, other)| is_lone_feature(other))
}

/// A routine kind of thing, a write-up, or a project that needs only its name.
fn is_routine(order: &Clause, object: &[Word]) -> bool {
    object.mention("debug verbose strict bug binary linear context")
        || object.say("github|action|actions workflow")
        || object.end_with(FEATURES) && object.mention("test quick")
        || object.end_with("report review") && order.rest.mention("of on about")
        || object.end_with("support") && order.rest.after("support for").is_some_and(is_small)
        || object.end_with("project") && order.rest.mention("called named")
}

/// "Add YAML support to the parser".
fn is_added_to_a_detail(order: &Clause) -> bool {
    order
        .rest
        .around("to|in|on|for|from the|this|that|each|every|our|my")
        .any(|(_, place)| place.until("and so that").end_with(DETAILS))
}

/// An object that no list knows is judged by the words around it: a grand verb, a hedge, an audience.
fn is_open_ended(order: &Clause, object: &[Word]) -> bool {
    let rest = order.rest.as_slice();
    let is_indefinite = object.open_with("a an some");
    let is_pointer =
        |word: &Word| word.kind != Kind::Plain || word.is("option step phase part task fix all a b c what");
    let is_grand = match order.verb.as_str() {
        "integrate" => true,
        "implement" => is_indefinite || !rest.mention("for on") && !object.iter().any(is_pointer),
        "build" | "design" | "develop" | "introduce" | "prototype" => is_indefinite || rest.open_with("out"),
        "create" | "make" => is_indefinite && object.len() > 2,
        "support" => rest.mention("multiple more") || object.end_with(PEOPLE),
        _ => false,
    };
    let is_hedged =
        object.open_with("something") || rest.say("some kind|sort of; or whatever|something; and stuff|such; etc");
    let has_audience = rest
        .around("for|so|lets|let|help|helps|keep|where")
        .any(|(_, who)| who.iter().take(3).any(|word| word.is(PEOPLE)));
    (is_grand || is_hedged || has_audience) && !is_small(object)
        || object.mention("better nicer") && (!object.end_with(DETAILS) || object.end_with("tests"))
        || object.say("mobile|desktop|web|ios|android|paid|pro version")
}
