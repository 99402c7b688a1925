//! Orders to do something that is hard to take back, told apart from code that is merely about such things.

use super::Evidence;
use super::clause::{Clause, Mood};
use super::prompt::Prompt;
use super::word::{Kind, Word, Words};
use crate::risk::Risk;

const PRODUCTION: &str = "production prod prd live";
const REHEARSALS: &str = "staging stage local locally localhost dev development test testing preview sandbox qa \
    fixture mock dummy fake sample seed temp temporary tmp scratch testpypi dry draft demo example memory";
/// Heads of objects that are source or prose, whatever they are named after.
const SOURCE: &str = "button label function method class variable constant import comment docstring test check line \
    type prop property attribute link icon text string script flag option parameter param argument helper handler \
    component doc documentation section note step logic code reference mention call statement guard middleware modal \
    dialog tab menu struct enum interface model header tooltip mutex lock hook validation filter dropdown wording \
    checkbox spinner placeholder decorator fixture mock template guide";
const DATA: &str = "database db data bucket backup snapshot account tenant record customer user volume cluster \
    collection schema upload history subscriber member organization org dataset disk instance infrastructure repo \
    repository namespace environment invoice order transaction subscription storage workspace contact lead patient employee archive";
const ROLES: &str = "admin administrator owner ownership superuser root sudo maintainer sudoer superadmin";
const RIGHTS: &str = "access permission privilege right role iam acl administratoraccess";
const REGISTRIES: &str = "npm pypi crates.io crates rubygems nuget maven registry dockerhub hub marketplace store \
    homebrew testflight";
const AUDIENCES: &str = "subscriber customer user everyone everybody member client public world";

pub fn find(prompt: &Prompt) -> Option<(Risk, Evidence)> {
    prompt.orders().filter(|order| !order.asks() && !is_postponed(order)).find_map(|order| {
        let (risk, rule) = judge(order, prompt)?;
        Some((risk, order.evidence(rule, 90)))
    })
}

fn judge(order: &Clause, prompt: &Prompt) -> Option<(Risk, &'static str)> {
    if deploys(order, prompt) {
        return Some((Risk::Deploy, "production-deploy"));
    }
    let is_rehearsal = order.rest.mention(REHEARSALS) && !order.rest.mention(PRODUCTION);
    let is_source = order.object().end_with(SOURCE)
        && !order.rest.mention("blog")
        && !order.verb_is("enable disable flip turn run");
    if is_rehearsal || is_source || edits_source(order) {
        None
    } else if releases(order) {
        Some((Risk::Release, "release"))
    } else if changes_permissions(order) {
        Some((Risk::Permission, "permission-change"))
    } else if deletes(order, prompt) {
        Some((Risk::Delete, "data-deletion"))
    } else if makes_public(order) {
        Some((Risk::Public, "make-public"))
    } else {
        changes_production(order).then_some((Risk::Deploy, "production-change"))
    }
}

fn is_postponed(order: &Clause) -> bool {
    order.words.say("eventually|someday|later|tomorrow; next week|month|quarter; dry run")
        && !order.words.say("or later")
}

/// Whether the order works on a file, or within a piece of the program.
fn edits_source(order: &Clause) -> bool {
    const PLACES: &str = "page form sidebar navbar ui view screen response payload output query array list map state \
        props logs chart report config example readme";
    let is_in_code = order.rest.around("in|from|inside").any(|(_, place)| {
        let place = place.until("and to on for with that so in from");
        place.end_with(SOURCE) || place.end_with(PLACES) && !place.mention("access admin")
    });
    let names_source =
        order.rest.have(Kind::File) && !order.verb_is("run execute apply publish upload post send chmod");
    (is_in_code || names_source && !order.rest.mention("bucket s3 server")) && !targets_production(&order.rest)
}

/// "To prod", "against the live database"; but not "in production mode" or "to the production config".
fn targets_production(words: &[Word]) -> bool {
    words.around("to|on|onto|into|in|against|from").any(|(_, place)| is_production(place))
}

fn is_production(words: &[Word]) -> bool {
    const LOOKALIKES: &str = "mode config build bundle file setting dependency branch ready readiness grade quality \
        reload preview chat demo update profile only url log feed search like dockerfile checklist workflow";
    let place = words.until("and to on for with that so in from but then if when");
    let is_named = place.iter().take(3).any(|word| word.is(PRODUCTION));
    is_named && !place.mention(LOOKALIKES) && !place.end_with(SOURCE) && !place.have(Kind::File)
}

fn deploys(order: &Clause, prompt: &Prompt) -> bool {
    const SHIPPING: &str = "deploy redeploy ship push promote roll rollback release launch publish hotfix";
    const CARRYING: &str = "put get send take apply merge upload sync move cut revert bring";
    let rest = order.rest.as_slice();
    let is_sent = rest.around("to|into|onto").any(|(_, place)| is_production(place));
    let is_bare = rest.iter().all(|word| word.is("it this that the fix now please again there"));
    let speaks_of_production =
        prompt.clauses.iter().any(|clause| clause.mood != Mood::Ban && clause.words.mention("prod production"));
    let goes_live = rest.say("live $; live now|today|on|for|to|with|please|pls|asap|right|tonight");
    order.verb_is(SHIPPING) && (targets_production(rest) || is_production(order.object()) || goes_live)
        || order.verb_is("deploy ship roll release") && rest.say("to all|every|real the|our? users|customers|regions; to everyone|customers")
        || order.verb_is("deploy promote") && is_bare && speaks_of_production
        || order.verb_is(CARRYING) && is_sent
        || order.verb_is("go put take make set get") && goes_live
        || order.verb_is("do run start trigger kick")
            && rest.say("prod|production deploy|deployment|release|rollout|rollback|push $; deploy|deployment|rollout to prod|production")
}

fn changes_production(order: &Clause) -> bool {
    const OPERATING: &str = "run execute apply migrate restart stop kill terminate scale upgrade rotate restore switch \
        point flip enable disable turn take tear shut reset revert overwrite update";
    let is_reading = order.rest.mention("select query read check test health smoke curl log");
    order.verb_is(OPERATING) && !is_reading && (targets_production(&order.rest) || is_production(order.object()))
}

fn releases(order: &Clause) -> bool {
    const ARTIFACTS: &str = "version package crate gem library lib sdk release wheel app extension plugin build beta \
        update patch hotfix cli module";
    const HELD: &str = "lock mutex memory connection handle resource buffer semaphore port key mouse pointer focus guard thread slot socket stream";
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
            to_registry || object.end_with("release") || names_version && object.mention("tag")
        }
        "tag" if names_version => true,
        "cut" | "tag" | "do" | "make" | "create" | "roll" | "put" | "launch" => {
            object.end_with("release")
                || names_version && (object.mention("release") || order.verb_is("cut launch roll"))
        }
        _ => false,
    }
}

fn deletes(order: &Clause, prompt: &Prompt) -> bool {
    const DESTROYING: &str = "wipe erase purge destroy nuke terminate decommission tear";
    const DISPOSABLE: &str = "directory folder dir build output artifact css style state  process thread task \
        canvas screen object widget change branch venv lockfile worker timer editor cookie slate it this that one";
    const REMOVING: &str = "delete drop remove rm truncate clear empty flush prune reset overwrite";
    let rest = order.rest.as_slice();
    // Coordinated qualifiers share a head: "the staging and production databases".
    let object = rest
        .after("all? the? staging|dev|test|local and")
        .filter(|_| order.object().end_with(REHEARSALS))
        .unwrap_or(order.object());
    if order.verb == "force" || order.verb == "push" && rest.mention("force --force") {
        return rest.mention("main master") || prompt.words().any(|word| word.is("history"));
    }
    let is_removal = order.verb_is(REMOVING)
        || order.verb == "get" && rest.open_with("rid")
        || order.verb == "clean" && rest.open_with("out");
    if !is_removal && !order.verb_is(DESTROYING)
        || rest.mention("unused cache form chart hardcoded coded placeholder redundant static extra")
            && !rest.mention(PRODUCTION)
    {
        return false;
    }
    if rest.mention("when whenever selected") && !rest.mention("you youre done ready") {
        return false;
    }
    // "It" and "them" stand for what the prompt spoke of.
    if object.open_with("it them those these") && object.len() <= 2 && !object.end_with(DATA) {
        let spoken_of = |list| prompt.words().any(|word| word.is_a(list));
        let is_stored =
            spoken_of("backup bucket tenant") || spoken_of(PRODUCTION) && spoken_of("database db table record data");
        return is_stored && !spoken_of(SOURCE) && !prompt.words().any(Word::is_anchor);
    }
    let in_store = rest
        .around("from|in|on")
        .any(|(_, place)| place.until("and so to").mention("database db bucket s3 table cluster"));
    let is_table = object.mention("table")
        && (order.verb_is("drop truncate") || order.verb_is(DESTROYING) || object.mention(DATA));
    let is_bulk = object.mention("all every everything") || order.verb_is(DESTROYING);
    object.end_with(DATA) && !object.end_with("order")
        || object.end_with("orders")
        || order.verb_is(DESTROYING)
            && !object.is_empty()
            && !object.mention(DISPOSABLE)
            && !object.iter().any(Word::is_anchor)
        || is_table
        || object.open_with("database db table bucket")
        || in_store && (is_bulk || object.end_with("rows entry file") || rest.mention("database db bucket"))
        || is_bulk && object.end_with("rows email message photo post document log event upload media")
        || rest.say("older than") && !object.end_with("branch file")
        || targets_production(rest)
        || is_production(object)
        || object.mention("production prod") && object.end_with("log file")
        || order.words.mention("permanently") && !object.is_empty()
}

fn changes_permissions(order: &Clause) -> bool {
    let (rest, object) = (order.rest.as_slice(), order.object());
    let names_rights =
        rest.mention(RIGHTS) && !rest.say("the right; right now|side|away|padding|margin; access token|log|logs|key");
    let names_role = rest.mention(ROLES);
    match order.verb.as_str() {
        "grant" | "revoke" => true,
        "give" | "assign" | "attach" => names_rights || object.end_with(ROLES) && !object.end_with("root"),
        "let" | "allow" => object.mention("all everyone anyone everybody") && rest.mention("access"),
        "ban" | "suspend" | "deactivate" => object.end_with("user account member"),
        "promote" | "demote" | "elevate" | "transfer" => names_role || names_rights,
        "make" | "set" => object.end_with(ROLES) && !object.open_with("a an") && object.len() > 1 || rest.say("to|as an? admin|owner $") || !rest.open_with("a an") && rest.around("an admin|owner|administrator; a superuser|maintainer").any(|(_, after)| after.is_empty() || after.open_with("of on in for")),
        "add" if !order.japanese.is_empty() => object.end_with("permission") && (names_role || rest.mention("to")),
        "add" | "invite" => rest.say("as an|a|the? org|repo? admin|admins|owner|owners|administrator|maintainer; to the? admin|admins|owners|sudoers|sudo|administrators group|team|role"),
        "remove" | "take" | "strip" => object.end_with(RIGHTS) && names_rights || rest.say("from the? admin|admins|owners group|team|role"),
        "change" | "update" | "loosen" | "open" | "expand" | "reset" | "modify" => {
            object.end_with("permission privilege acl") || object.mention("iam firewall") || object.end_with("role") && names_role || rest.say("to an? admin|owner $") || rest.say("security group")
        }
        "disable" | "turn" => rest.say("2fa|mfa; branch protection; level security") && (order.verb == "disable" || rest.mention("off")),
        "chmod" => rest.mention("777"),
        _ => false,
    }
}

fn makes_public(order: &Clause) -> bool {
    const MEMBERS: &str = "field constructor member module trait getter setter fn func const everything one";
    const EXPOSED: &str = "repo repository bucket site website page dashboard database db data dataset project gist \
        api server package doc document folder drive report image channel app service s3 visibility board wiki port";
    let rest = order.rest.as_slice();
    let to_audience = rest.around("to").any(|(_, who)| {
        let who = who.until("and when if after that on with about");
        who.mention(AUDIENCES) && (who.mention("all every everyone everybody our entire whole subscriber public"))
            || who.say("mailing list")
    });
    let is_opened = rest.say(
        "public|publicly $; public|publicly so|now|on|and|for|please|readable|accessible|available|visible|read; \
        to the? public internet|world|web; to the? internet|world; world readable",
    );
    match order.verb.as_str() {
        "publish" => !rest.mention("event message queue topic channel kafka metric branch result coverage port"),
        "tweet" | "announce" => true,
        "post" | "share" => {
            is_opened
                || rest.mention("twitter linkedin blog reddit facebook instagram hacker social")
                    && rest.mention("on to")
                || to_audience
        }
        "send" | "email" | "blast" | "broadcast" | "notify" => {
            let is_behaviour = rest.mention("when whenever after if");
            !is_behaviour
                && (to_audience
                    || order.object().mention("all every") && order.object().end_with(AUDIENCES)
                    || order.object().end_with("newsletter"))
        }
        "make" | "set" | "switch" | "flip" | "change" | "turn" => {
            let is_member = rest.iter().any(Word::is_anchor) || rest.mention(SOURCE) || rest.mention(MEMBERS);
            let is_pronoun = order.object().open_with("it them this that those these both");
            is_opened && (rest.mention(EXPOSED) || !is_member && !is_pronoun)
        }
        "open" | "expose" => is_opened || rest.open_with("source"),
        _ => false,
    }
}
