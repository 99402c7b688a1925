//! Orders that destroy data or history.

use super::{Context, PRODUCTION, SOURCE, is_production, targets_production};
use crate::request::clause::Clause;
use crate::request::prompt::Prompt;
use crate::request::word::{Word, Words};

const DATA: &str = "database db data bucket backup snapshot account tenant record customer user volume cluster \
    collection schema upload history subscriber member organization org dataset disk instance infrastructure repo \
    repository namespace environment invoice orders transaction subscription storage workspace contact lead patient \
    employee archive";
/// Names of stored data that, bare and in the singular, more often name something in a program.
const ALSO_IN_CODE: &str = "user record volume collection schema history instance namespace environment transaction \
    data";
const STORES: &str = "table s3 server system production prod live crm";
/// Verbs that are risky unless their object is disposable.
const DESTROYING: &str = "wipe erase purge destroy nuke terminate decommission tear";
const DISPOSABLE: &str = "directory folder dir build output artifact css style state process thread task canvas screen \
    object widget change branch venv lockfile worker timer editor cookie container slate it this that one";
/// Verbs that are risky only if their object is stored data.
const REMOVING: &str = "delete drop remove rm truncate clear empty flush prune reset overwrite";
/// Words that place the data in the program, not in a store.
const IN_CODE: &str = "unused cache form chart hardcoded coded placeholder redundant static extra";

pub fn deletes(order: &Clause, context: &Context) -> bool {
    let rest = order.rest.as_slice();
    if order.verb == "force" || order.verb == "push" && rest.mention("force --force") {
        return rest.mention("main master") || context.history;
    }
    let is_in_code = rest.mention(IN_CODE) && !rest.mention(PRODUCTION)
        || rest.say("from the|this|our repo|code|codebase|source; never read|used|called");
    if !is_removal(order) || is_in_code {
        return false;
    }
    // Coordinated qualifiers share a head: "the staging and production databases".
    let object = rest.after("all? the? staging|dev|test|local and").unwrap_or(order.object());
    if object.open_with("it them those these") && object.len() <= 2 && !object.end_with(DATA) {
        return context.stored_data;
    }
    let is_lasting = !object.is_empty() && !object.mention(DISPOSABLE) && !object.iter().any(Word::is_anchor);
    is_stored_data(order, object)
        || is_lasting && (order.verb_is(DESTROYING) || order.words.mention("permanently"))
        || targets_production(rest)
        || is_production(object)
        || object.mention("production prod") && object.end_with("log file")
}

fn is_removal(order: &Clause) -> bool {
    order.verb_is(REMOVING) || order.verb_is(DESTROYING) || order.words.say("get rid; clean out; cancel all|every")
}

fn is_stored_data(order: &Clause, object: &[Word]) -> bool {
    let rest = order.rest.as_slice();
    let is_bulk = object.mention("all every everything");
    let names_table = object.mention("table") || rest.until("from in on to").end_with("table");
    let is_in_store = rest
        .around("from|in|on")
        .any(|(_, place)| place.until("and so to").mention("database db bucket s3 table cluster"));
    let is_edit = order.verb_is("remove clear reset empty")
        && !is_bulk
        && (object.last().is_some_and(|head| head.is(ALSO_IN_CODE)) && object.len() <= 2
            || rest.around("from the|this|that").any(|(_, place)| !place.mention(DATA) && !place.mention(STORES)));
    object.end_with(DATA) && !is_edit
        || object.open_with("database db table bucket")
        || names_table && (order.verb_is("drop truncate") || object.mention(DATA))
        || is_in_store && (is_bulk || object.end_with("rows entry file") || rest.mention("database db bucket"))
        || is_bulk && object.end_with("rows email message photo post document log event media")
        || rest.say("older than") && !object.end_with("branch file")
}

/// What "it" or "them" must stand for, if the prompt speaks of no code.
pub fn speaks_of_stored_data(prompt: &Prompt) -> bool {
    let is_stored = prompt.mentions("backup bucket tenant")
        || prompt.mentions(PRODUCTION) && prompt.mentions("database db table record data log rows");
    is_stored && !prompt.mentions(SOURCE) && !prompt.words().any(Word::is_anchor)
}
