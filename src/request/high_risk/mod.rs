//! Orders to do something that is hard to take back, told apart from code that is merely about such things.

mod deletion;
mod exposure;
mod shipping;

use super::Grounds;
use super::clause::{Clause, Mood};
use super::prompt::Prompt;
use super::word::{Kind, Word, Words};
use crate::model::risk::Risk;

const PRODUCTION: &str = "production prod prd live";
const REHEARSALS: &str = "staging stage local locally localhost dev development test testing preview sandbox qa \
    fixture mock dummy fake sample seed temp temporary tmp scratch testpypi dry draft demo example memory";
/// Heads of objects that are source or prose, whatever they are named after.
const SOURCE: &str = "command button label function method class variable constant import comment docstring test check \
    line type prop property attribute link icon text string script flag option parameter param argument helper handler \
    component doc documentation section note step logic code reference mention call statement guard middleware modal \
    dialog tab menu struct enum interface model header tooltip mutex lock hook validation filter dropdown wording \
    checkbox spinner placeholder decorator fixture mock template guide";

/// What the whole prompt speaks of, for orders that say only "it".
struct Context {
    production: bool,
    stored_data: bool,
    history: bool,
    version: bool,
}

impl Context {
    fn of(prompt: &Prompt) -> Self {
        let mut unbanned = prompt.clauses.iter().filter(|clause| clause.mood != Mood::Ban);
        Self {
            production: unbanned.any(|clause| clause.words.mention("prod production")),
            stored_data: deletion::speaks_of_stored_data(prompt),
            history: prompt.mentions("history"),
            version: prompt.words().any(|word| word.kind == Kind::Version),
        }
    }
}

pub fn find(prompt: &Prompt) -> Option<(Risk, Grounds)> {
    let context = Context::of(prompt);
    prompt.orders().filter(|order| !order.asks()).find_map(|order| {
        let (risk, rule) = judge(order, &context).filter(|_| !is_postponed(order))?;
        Some((risk, order.evidence(rule, 90)))
    })
}

fn judge(order: &Clause, context: &Context) -> Option<(Risk, &'static str)> {
    if shipping::deploys(order, context) {
        return Some((Risk::Deploy, "production-deploy"));
    }
    let is_rehearsal = order.rest.mention(REHEARSALS)
        && (!order.rest.mention(PRODUCTION)
            || order.rest.say("to|into my|the? local|staging|dev") && !targets_production(&order.rest));
    let is_source = order.object().end_with(SOURCE)
        && !order.rest.mention("blog")
        && !order.verb_is("enable disable flip turn run");
    if is_rehearsal || is_source || is_triggered(order) || edits_source(order) {
        None
    } else if shipping::releases(order, context) {
        Some((Risk::Release, "release"))
    } else if exposure::changes_permissions(order) {
        Some((Risk::Permission, "permission-change"))
    } else if deletion::deletes(order, context) {
        Some((Risk::Delete, "data-deletion"))
    } else if exposure::makes_public(order) {
        Some((Risk::Public, "make-public"))
    } else {
        shipping::changes_production(order).then_some((Risk::Deploy, "production-change"))
    }
}

fn is_postponed(order: &Clause) -> bool {
    order.words.say("eventually|someday|later|tomorrow; next week|month|quarter; after review|approval; dry run")
        && !order.words.say("or later")
}

/// "When the view closes", "on connect": the program is to do it, not the agent.
fn is_triggered(order: &Clause) -> bool {
    const TRIGGERS: &str = "when|whenever|selected; each|every time; \
        on|after load|click|submit|save|connect|disconnect|mount|unmount; \
        on|after close|exit|startup|login|logout|signup|download";
    order.rest.say(TRIGGERS) && !order.rest.mention("you youre done ready ci green pass possible")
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
    words.around("to|on|onto|into|in|against|from|over").any(|(_, place)| is_production(place))
}

fn is_production(words: &[Word]) -> bool {
    const LOOKALIKES: &str = "mode config build bundle file setting dependency branch ready readiness grade quality \
        reload preview chat demo update profile only url log feed search like dockerfile checklist workflow view \
        region stream editor";
    let place = words.until("and to on for with that so in from but then if when");
    let is_named = place.iter().take(3).any(|word| word.is(PRODUCTION));
    is_named && !place.mention(LOOKALIKES) && !place.end_with(SOURCE) && !place.have(Kind::File)
}
