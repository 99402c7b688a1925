//! Requests that leave the agent to invent the requirements: an open-ended order with too little detail around it.

mod feature;
mod rework;

use feature::{FEATURES, PEOPLE};
use rework::{ASPECTS, QUALITIES};

use super::Grounds;
use super::clause::{Clause, Mood};
use super::lexicon::{DETAILS, WHOLES};
use super::prompt::Prompt;
use super::word::{Kind, Word, Words};

/// Words that say exactly what a program takes in and gives out.
const SPECIFYING: &str = "returns prints takes accepts exits reads writes outputs parses converts raises stdin stdout \
    json csv sorted defaults per";
/// Words that lean on something said, shown or written down before.
const BACK_REFERENCES: &str = "above|below|earlier|aforementioned|previous|attached|screenshot|mockup|figma; \
    the? same; as discussed|described|planned|agreed|specified|before|suggested; like before; the other one|ones|two; \
    you|we just|already? said|suggested|proposed|described|mentioned|found|listed|recommended|discussed; \
    you|we just|already? wrote|added|made|outlined|planned|agreed|did|talked|built|flagged|identified; \
    your plan|suggestion|proposal|idea|design|approach; \
    in|per|from|to|on|follow|see|read|implement|heres|is the|this|that|my plan|spec|ticket|issue|proposal|prd; \
    the following";

/// How open an order is, as the detail that it takes to settle it.
#[derive(Clone, Copy)]
pub enum Openness {
    Narrow = 2,
    Wide = 5,
}

pub fn find(prompt: &Prompt) -> Option<Grounds> {
    let detail = detail(prompt)?;
    let complains = rework::complains(prompt);
    let is_unsettled = |clause: &Clause, openness| detail + own_detail(prompt, clause) < openness as usize;
    let orders = prompt.orders().filter(|order| !order.asks());
    let mut open = orders.filter_map(|order| Some((order, judge(order, prompt, complains)?)));
    let unsettled = open.find(|&(order, (_, openness))| is_unsettled(order, openness));
    let evidence = match unsettled {
        Some((order, (rule, Openness::Wide))) => order.evidence(rule, 85),
        Some((order, (rule, Openness::Narrow))) => order.evidence(rule, 70),
        None => stated_need(prompt).filter(|need| is_unsettled(need, Openness::Narrow))?.evidence("open-need", 70),
    };
    (!prompt.forbids_changes() && prompt.saying(BACK_REFERENCES, "通りに とおりに").is_none()).then_some(evidence)
}

fn judge(order: &Clause, prompt: &Prompt, complains: bool) -> Option<(&'static str, Openness)> {
    if order.rest.say("instead|too|again|slightly|back; there|here $; a bit|little|touch; as well")
        && !order.rest.say("come|coming back; too slow|many|much; in here")
    {
        return None;
    }
    let quality = || rework::open_quality(order).map(|openness| ("open-quality", openness));
    let feature = || feature::new_feature(order).map(|openness| ("new-feature", openness));
    let rework = || rework::open_rework(order, complains).map(|openness| ("open-rework", openness));
    let fix = || rework::is_unnamed_fix(order, prompt, complains).then_some(("unnamed-fix", Openness::Narrow));
    feature().or_else(quality).or_else(rework).or_else(fix)
}

/// "Users should be able to collaborate", "the UI needs to be better".
fn stated_need(prompt: &Prompt) -> Option<&Clause> {
    let mut statements = prompt.clauses.iter().filter(|clause| clause.mood == Mood::Statement);
    let need = statements.find(|clause| {
        clause.words.say("users|customers|people|teams should|need|want be? able|a to|way")
            && !clause.words.mention(DETAILS)
            || clause.words.around("want|need better").any(|(who, what)| who.mention(PEOPLE) && what.end_with(FEATURES))
            || clause.words.after("but for").is_some() && prompt.words().take(4).any(|word| word.is("like"))
            || clause
                .words
                .around("keep|are|been asking for")
                .any(|(who, what)| who.mention(PEOPLE) && what.end_with(FEATURES) && prompt.orders().next().is_some())
            || clause.words.around("needs|need|should").any(|(subject, need)| {
                (subject.end_with(WHOLES) || subject.end_with(ASPECTS) || subject.end_with(FEATURES))
                    && (need.mention("redesign overhaul refresh makeover rewrite improvement revamp facelift love")
                        || need.mention(QUALITIES) && need.mention("more better faster"))
            })
    })?;
    (!prompt.clauses.iter().any(Clause::asks)).then_some(need)
}

/// How much the prompt pins down, or nothing as soon as that settles any order.
fn detail(prompt: &Prompt) -> Option<usize> {
    let points = |word: &Word| match word.kind {
        Kind::Reference => 5,
        Kind::File => 3,
        Kind::Code => 2,
        Kind::Number | Kind::Version | Kind::Quote => 1,
        _ if word.is(SPECIFYING) => 2,
        _ => usize::from(word.is_a(DETAILS)),
    };
    let paste = 2 * usize::from(prompt.has_paste);
    prompt.words().try_fold(paste, |sum, word| Some(sum + points(word)).filter(|&sum| sum < Openness::Wide as usize))
}

/// An order is settled by a place that its own sentence names, or by a paste that it points at.
fn own_detail(prompt: &Prompt, order: &Clause) -> usize {
    let is_placed =
        prompt.sentences(order.sentence, order.sentence).any(|clause| clause.words.iter().any(Word::is_anchor));
    if is_placed || prompt.has_paste && order.rest.mention("this these here") { Openness::Wide as usize } else { 0 }
}
