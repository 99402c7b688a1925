//! Orders that change production or publish a version.

use super::{Context, is_production, targets_production};
use crate::request::clause::Clause;
use crate::request::word::{Kind, Word, Words};

const REGISTRIES: &str = "npm pypi crates.io crates rubygems nuget maven registry dockerhub hub marketplace store \
    homebrew testflight";

pub fn deploys(order: &Clause, context: &Context) -> bool {
    const SHIPPING: &str = "deploy redeploy ship push promote roll rollback release launch publish hotfix";
    const CARRYING: &str = "put get send take apply merge upload sync move cut revert bring";
    const TO_EVERYONE: &str = "to all|every|real the|our? users|customers|regions; to everyone|customers";
    const A_DEPLOY: &str = "prod|production deploy|deployment|release|rollout|rollback|push $; \
        deploy|deployment|rollout to prod|production";
    let rest = order.rest.as_slice();
    let is_sent = rest.around("to|into|onto").any(|(_, place)| is_production(place));
    let is_bare = rest.iter().all(|word| word.is("it this that the fix now please again there"));
    let goes_live = rest.say("live $; live now|today|on|for|to|with|please|pls|asap|right|tonight");
    order.verb_is(SHIPPING) && (targets_production(rest) || is_production(order.object()) || goes_live)
        || order.verb_is("deploy ship roll release push") && rest.say(TO_EVERYONE)
        || order.verb_is("deploy promote") && is_bare && context.production
        || order.verb_is(CARRYING) && is_sent
        || order.verb == "want" && rest.after("it|this|that in|on").is_some_and(is_production)
        || order.verb_is("go put take make set get")
            && goes_live
            && !rest.mention("preview chart counter search update")
        || order.verb_is("do run start trigger kick") && rest.say(A_DEPLOY)
}

pub fn changes_production(order: &Clause) -> bool {
    const OPERATING: &str = "run execute apply migrate restart stop kill terminate scale upgrade rotate restore \
        switch point flip enable disable turn take tear shut reset revert overwrite update";
    let is_reading = order.rest.mention("select query read check test health smoke curl log");
    let is_rollout =
        order.rest.around("of|for").any(|(_, whom)| is_production(whom) && whom.mention("traffic user customer"));
    order.verb_is(OPERATING)
        && !is_reading
        && (is_rollout || targets_production(&order.rest) || is_production(order.object()))
}

pub fn releases(order: &Clause, context: &Context) -> bool {
    const ARTIFACTS: &str = "version package crate gem library lib sdk release wheel app extension plugin build beta \
        update patch hotfix cli module";
    const HELD: &str = "lock mutex memory connection handle resource buffer semaphore port key mouse pointer focus \
        guard thread slot socket stream";
    let object = order.object();
    let names_version = object.have(Kind::Version) || object.open_with("version");
    let is_artifact = object.is_empty() || object.end_with(ARTIFACTS) || object.mention("new latest next");
    let to_registry = order.rest.around("to|on").any(|(_, place)| {
        place.until("and with so").mention(REGISTRIES) && (!place.mention("store") || place.mention("app play web"))
    });
    match order.verb.as_str() {
        "release" => !object.mention(HELD) && !object.iter().any(Word::is_anchor),
        "launch" if object.end_with("site website product campaign beta feature") => true,
        "publish" | "unpublish" | "yank" => {
            names_version || to_registry || is_artifact && !object.mention("event message")
        }
        "get" => object.end_with("release version") && order.rest.mention("out published released shipped"),
        "ship" => names_version || to_registry || object.end_with("release version"),
        "push" | "upload" | "submit" | "deploy" => {
            to_registry || object.end_with("release") || context.version && object.mention("tag")
        }
        "tag" if names_version => true,

        "want" => object.open_with("a") && object.end_with("release"),
        "cut" | "tag" | "do" | "make" | "create" | "roll" | "put" | "launch" => {
            object.end_with("release")
                || names_version && (object.mention("release") || order.verb_is("cut launch roll"))
        }
        _ => false,
    }
}
