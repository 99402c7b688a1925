//! One named fix that has one solution and fits on a line.

use super::Grounds;
use super::clause::Clause;
use super::prompt::{Prompt, states_a_fix};
use super::word::{Kind, Word, Words};

const MARKS: &str = "comma colon semicolon bracket brace paren parenthesis quote newline import period";
/// Signs that the change reaches past one line.
const SPREAD: &str = "all every each everywhere across throughout callers usages uses references occurrences both \
    test tests typos imports lines files functions them these those also too wherever";
const LONGEST: usize = 40;

pub fn find(prompt: &Prompt) -> Option<Grounds> {
    if prompt.words().nth(LONGEST).is_some() {
        return None;
    }
    let mut orders = prompt.clauses.iter().filter(|clause| clause.is_order() && !clause.asks());
    let fix = orders.next().or_else(|| prompt.clauses.iter().find(|clause| states_a_fix(clause)))?;
    let words: Vec<_> = prompt.words().cloned().collect();
    let is_single = orders.next().is_none()
        && !words.iter().any(|word| word.kind == Kind::Plain && word.is(SPREAD))
        && !fix.rest.mention("and")
        && (fix.changes() || states_a_fix(fix));
    let is_listing = fix.verb == "add"
        && prompt.files().last().is_some()
        && fix.rest.last().is_some_and(|list| list.text.ends_with("ignore"));
    if !is_single || prompt.files().len() > 1 + usize::from(is_listing) {
        return None;
    }
    let rule = if is_listing { "one-entry" } else { rule(fix, &words)? };
    Some(fix.evidence(rule, 85))
}

fn rule(fix: &Clause, words: &[Word]) -> Option<&'static str> {
    let has_line = words
        .around("line")
        .any(|(before, after)| after.first().into_iter().chain(before.last()).any(|word| word.kind == Kind::Number));
    let has_place = has_line || words.have(Kind::File);
    let count = |kinds: &[Kind]| words.iter().filter(|word| kinds.contains(&word.kind)).count();
    let values = count(&[Kind::Quote, Kind::Number, Kind::Version]).saturating_sub(usize::from(has_line));
    let literals = values + count(&[Kind::Code]);
    if words.mention("typo spelling misspelled misspelling misspelt") {
        let is_named =
            literals > 0 || has_line || has_place && words.mention("to") || words.say("variable|function name");
        return is_named.then_some("named-typo");
    }
    let is_mark = fix.object().end_with(MARKS) || words.mention("missing") && words.mention(MARKS);
    if is_mark && fix.verb_is("add insert remove delete fix put") {
        return (has_place || literals > 0).then_some("one-token");
    }
    let is_swap = fix.verb_is("change update set bump replace correct") && fix.rest.mention("to with")
        || states_a_fix(fix) && words.mention("says reads");
    let is_local = has_line
        && literals > 0
        && (fix.verb == "rename" && words.mention("variable")
            || fix.verb == "make" && fix.rest.mention("mutable const")
            || is_swap);
    let ends_in_value = fix
        .rest
        .until("in on")
        .last()
        .into_iter()
        .chain(fix.rest.last())
        .any(|word| matches!(word.kind, Kind::Quote | Kind::Number | Kind::Version));
    (is_local || has_place && is_swap && ends_in_value && (values >= 2 || fix.verb != "replace" && literals >= 2))
        .then_some("one-value")
}
