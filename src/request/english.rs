//! Cuts an English sentence into clauses and finds the mood and the verb of each.

use super::clause::{Clause, Mood, is_verb};
use super::lexicon::{FILLERS, FUNCTION_WORDS, OBJECT_ENDS, QUESTION_WORDS};
use super::token::Sentence;
use super::word::{Kind, Word, Words};

/// Phrases that may come before an order without changing it.
const PREAMBLES: &str = "go ahead and?; feel free to; thank you; for now; right now; after that; \
    and then; as well; do me a favor|favour and?; while youre at it; try to|and; remember to; \
    be|make sure to; dont forget to; help me|us? to?; its? time to; let us; lets go and; \
    i think|guess|reckon|say; you can|should|may|could|must; we can; you need|have to; \
    your task|job is to; the? goal|task is to";
/// Polite openings of an order.
const REQUESTS: &str = "can|could|would|will|cud you|u|ya mind?; can|could we; do you mind; \
    how about; why dont you|we; i|we want|need you to; id|wed like|love you to; \
    i|we would like|love you to; any chance you could|can; would it be possible to; \
    are you able to";
const WISHES: &str = "i|we really|also|just|now|still? want|need|wanna|gotta|should|must; \
    id|wed really? like|love; i|we would really? like|love; i|we have to; we will also? need|want; \
    im|were|was thinking of|about; i have an idea for; its? time for; \
    we might|may|probably|could need|want; we could use; im|were trying|looking|hoping|ready to; \
    i|we am|are trying|looking|hoping|ready to; want|need|wanna; \
    it? would|itd be great|nice|cool|good|awesome|helpful; \
    the|this|our|my app|site|project|product|website|game needs";
/// A command typed as a prompt is an order to run it.
const TOOLS: &str =
    "git|npm|pnpm|yarn|cargo|terraform|kubectl|helm|twine|gem|poetry|fly|vercel|firebase";
const BANS: &str = "dont|never|avoid ever?; do not ever?; no need to; not; \
    you|we|i shouldnt|mustnt|cant|cannot; you|we should|must not|never; \
    i|we dont want|need you? to";
/// Openings of a yes-or-no question.
const AUXILIARIES: &str = "is|are|was|were|does|did|has|isnt|arent|doesnt|didnt|am|shall|any ~; \
    do|have|dont you|u|we|i|they; \
    should|can|could|would|will|wont|shouldnt|may|might i|we|it|this|that|there|the|a|you";
/// A verb before one of these is a noun: "deploy failed", "release is tomorrow".
const PREDICATES: &str = "is was are were has had isnt wasnt doesnt didnt wont keeps fails failed \
    broke breaks crashed crashes went looks seems works worked takes took succeeded finished \
    passed passes hangs gives throws shows should must does did skipped cancelled pending failure \
    success not";
/// They are followed by an object, and order nothing.
const NO_VERBS: &str = "got did made sent ran found saw took had forgot only even both half sorry \
    though although once until unless despite he she";
/// Nouns that open like an order.
const COMPOUNDS: &str = "grant type; release|deploy|publish \
    notes|logs|build|builds|script|workflow|job|process|button|step !<number>";
/// Ends of a remark that people run straight on from: "looks good ship it".
const REMARKS: &str = "good great fine green pass passes passed passing done works worked ready \
    finishes finished succeeds merged approved lgtm thanks perfect nice broken ugly slow mess \
    sucks terrible idk questions interview";
const REPORTING_VERBS: &str = "said says say saying wrote writes reads told typed asked asks \
    suggested suggests replied quote";
/// After one of these, a verb says what the program does: "a job to fetch and delete them".
const PROGRAM_NOUNS: &str = "script button command job function workflow endpoint action method \
    cron task pipeline tool way option ability able how guide doc step instruction test hook user \
    admin";

/// How a clause is attached to the one before it.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Link {
    None,
    Comma,
    And,
}

pub fn clauses(sentence: &Sentence) -> Vec<Clause> {
    let mut clauses: Vec<Clause> = Vec::new();
    let mut link = Link::None;
    for part in sentence
        .words
        .split_inclusive(|word| word.kind == Kind::Pause)
    {
        let (mut words, pause) = match part.split_last() {
            Some((last, words)) if last.kind == Kind::Pause => (words, last.text.as_str()),
            _ => (part, ""),
        };
        while !words.is_empty() {
            let (own, later) = words.split_at(clause_length(words));
            let mut clause = parse(own);
            if let Some(previous) = clauses.last_mut() {
                if own.starts_with_any("and or nor") {
                    link = Link::And;
                }
                clause.mood = mood_after(previous, link, &clause);
                // "Wipe and rebuild the database" has one object for both verbs.
                if link == Link::And && previous.rest.is_empty() && clause.changes() {
                    previous.rest.clone_from(&clause.rest);
                }
            }
            clauses.push(clause);
            words = later;
            link = Link::None;
        }
        link = if pause == "," {
            Link::Comma
        } else {
            Link::None
        };
    }
    // "So we freeze, and then release?" reads a plan back.
    let is_read_back = !sentence.words.matches(REQUESTS)
        && sentence.words.matches("^ so|then|and; right|correct $");
    let last = clauses.len().saturating_sub(1);
    for (at, clause) in clauses.iter_mut().enumerate() {
        let asks = is_read_back || (at == last && clause.mood == Mood::Statement);
        if asks && sentence.has_question_mark {
            clause.mood = Mood::Question;
        }
    }
    clauses
}

/// Whether what follows the clause is somebody else's words.
pub fn introduces_speech(clause: &Clause) -> bool {
    let words = clause.words.as_slice();
    let is_reporting = words.last().is_some_and(|last| last.is(REPORTING_VERBS))
        || words.matches("told|tells me|us $; to reproduce|repro $; repro|reproduction steps? $");
    is_reporting && !words.matches("i|you said|say|asked $; that said $") && !clause.is_order()
}

/// How many of the words belong to the first clause.
fn clause_length(words: &[Word]) -> usize {
    let fillers = words.len() - after_fillers(words).len();
    (fillers + 1..words.len())
        .find(|&at| starts_clause(words, fillers, at))
        .unwrap_or(words.len())
}

/// A clause starts at "but". After another conjunction or a remark, it needs a mood of its own.
fn starts_clause(words: &[Word], fillers: usize, at: usize) -> bool {
    let (before, after) = words.split_at(at);
    if before.ends_with_any("and then or please") {
        return false;
    }
    if after.starts_with_any("but") {
        return true;
    }
    let is_joined = after.starts_with_any("and then so or please pls plz lets");
    let is_new_request = after.after("can|could you|u; i want|need").is_some()
        && !before.contains_any(QUESTION_WORDS)
        && !before.ends_with_any("do");
    let follows_remark =
        ends_with_remark(before) && opening_mood(before.split_at(fillers).1).0 != Mood::Question;
    if !(is_joined || is_new_request || follows_remark) {
        return false;
    }
    match opening_mood(after_fillers(after)).0 {
        Mood::Statement => false,
        Mood::Question => after.starts_with_any("and or so"),
        _ => true,
    }
}

fn ends_with_remark(words: &[Word]) -> bool {
    words.ends_with_any(REMARKS) && !words.ends_with_any("question")
        || words.ends_with_any("questions")
}

fn after_fillers(mut words: &[Word]) -> &[Word] {
    loop {
        if let Some(rest) = words.after(PREAMBLES) {
            words = rest;
        } else if let [first, rest @ ..] = words
            && first.is(FILLERS)
            && words.after("no need").is_none()
        {
            words = rest;
        } else {
            return words;
        }
    }
}

fn parse(words: &[Word]) -> Clause {
    let (mood, body) = opening_mood(after_fillers(words));
    let (verb, rest) = match (mood, body.split_first()) {
        (Mood::Statement | Mood::Question, _) | (_, None) => ("", body),
        (_, Some((verb, rest))) if is_verb(verb) && !is_wished_thing(mood, words, body) => {
            (verb.text.as_str(), rest)
        }
        (Mood::Wish, _) => ("want", body),
        (_, Some((verb, rest))) => (verb.text.as_str(), rest),
    };
    let stem = match body.first() {
        Some(first) if mood == Mood::Order => gerund_stem(first),
        _ => None,
    };
    Clause {
        mood,
        verb: stem.unwrap_or_else(|| verb.to_owned()),
        rest: rest.after("and ~").unwrap_or(rest).to_vec(),
        words: words.to_vec(),
        ..Clause::default()
    }
}

/// The verb of "adding", "making" or "shipping".
pub fn gerund_stem(word: &Word) -> Option<String> {
    let stem = word.text.strip_suffix("ing")?;
    let undoubled = stem.strip_suffix(|_: char| true)?;
    let candidates = [stem.to_owned(), format!("{stem}e"), undoubled.to_owned()];
    candidates
        .into_iter()
        .find(|text| is_verb(&Word::new(text, Kind::Plain)))
}

/// "We need search" wishes for a thing, though "search" can be a verb.
fn is_wished_thing(mood: Mood, words: &[Word], body: &[Word]) -> bool {
    let (opening, _) = words.split_at(words.len() - body.len());
    mood == Mood::Wish && opening.ends_with_any("want need like love")
}

/// The mood that the opening words set, and the words from the verb on.
fn opening_mood(words: &[Word]) -> (Mood, &[Word]) {
    if let Some(rest) = words.after("can|could we|i have|get") {
        let is_known = rest.starts_with_any("the this that it rid")
            && !rest.contains_any("deployed shipped released");
        return (if is_known { Mood::Question } else { Mood::Wish }, rest);
    }
    if let Some(rest) = words.after(REQUESTS).map(after_fillers) {
        if let Some(rest) = rest.after("not") {
            return (Mood::Ban, rest);
        }
        let has_verb = rest
            .first()
            .is_some_and(|word| is_verb(word) || gerund_stem(word).is_some());
        return if has_verb {
            (Mood::Order, rest)
        } else {
            (Mood::Question, words)
        };
    }
    if let Some(rest) = words.after(TOOLS)
        && rest.first().is_some_and(is_verb)
        && !has_predicate(rest)
    {
        return (Mood::Order, rest);
    }
    if words.starts_with_any(QUESTION_WORDS) && !is_condition(words)
        || words.after(AUXILIARIES).is_some()
    {
        return (Mood::Question, words);
    }
    if let Some(rest) = words.after(BANS) {
        return (Mood::Ban, after_fillers(rest));
    }
    if let Some(rest) = words.after(WISHES) {
        let rest = rest
            .after("to have|get; if you could|can; if we had; to")
            .unwrap_or(rest);
        let mood = if rest.starts_with_any("not never") {
            Mood::Ban
        } else {
            Mood::Wish
        };
        return (mood, after_fillers(rest));
    }
    match words.split_first() {
        Some((verb, rest))
            if (is_verb(verb) || takes_object(verb, rest))
                && !has_predicate(rest)
                && words.after(COMPOUNDS).is_none() =>
        {
            (Mood::Order, words)
        }
        _ => (Mood::Statement, words),
    }
}

/// Whether an unlisted word stands where only a verb can: "drain the node".
fn takes_object(word: &Word, rest: &[Word]) -> bool {
    let is_grammar = word.is(FUNCTION_WORDS) || word.is(OBJECT_ENDS) || word.is(NO_VERBS);
    let is_inflected = ["ed", "ing", "ly", "s"]
        .iter()
        .any(|end| word.text.ends_with(end));
    word.kind == Kind::Plain
        && !is_grammar
        && !is_inflected
        && rest
            .after("out|over|off|up|down|away? the|our|all|every|everyone|everything")
            .is_some()
        && !rest.contains_any(PREDICATES)
}

/// Whether a finite verb comes before anything that could start an object or a subordinate clause.
fn has_predicate(rest: &[Word]) -> bool {
    const SUBJECT_ENDS: &str = "the a an all my our this that it me what which why how where who \
        if when so and whatever whichever";
    let subject = rest.until(SUBJECT_ENDS);
    subject.iter().take(4).any(|word| word.is(PREDICATES))
}

fn is_condition(words: &[Word]) -> bool {
    words.starts_with_any("if when whenever")
        && words
            .after("when is|are|was|were|do|does|did|will|should|can")
            .is_none()
}

/// An order takes on the mood of a clause that governs it: "how do I build and deploy", "don't tag
/// or release".
fn mood_after(previous: &Clause, link: Link, clause: &Clause) -> Mood {
    if previous.mood == Mood::Reported && !clause.words.starts_with_any("but so")
        || introduces_speech(previous)
    {
        return Mood::Reported;
    }
    let starts_with_verb = clause
        .words
        .until(&clause.verb)
        .iter()
        .all(|word| word.is("and or nor then just"));
    if clause.mood != Mood::Order || !starts_with_verb {
        return clause.mood;
    }
    let before = previous.words.as_slice();
    let is_go_ahead = before.contains_any(REMARKS) || before.contains_any("you youre ci ok");
    let is_own_plan = previous.mood == Mood::Statement
        && (before.matches("i|im|we|were will|going|gonna|about; let me")
            || !previous.verb.is_empty());
    match (previous.mood, link) {
        (_, Link::And | Link::Comma) if is_own_plan => Mood::Statement,
        (Mood::Ban, Link::And) if !previous.verb_is("ask bother wait worry interview") => Mood::Ban,
        (Mood::Question | Mood::Behaviour | Mood::Wish, Link::And) => previous.mood,
        (Mood::Statement, Link::And) if !is_go_ahead => Mood::Statement,
        (Mood::Order, Link::And) if describes_program(previous) => Mood::Behaviour,
        (Mood::Order, Link::And) if previous.asks() && before.matches("how|whether|if to|i|we") => {
            Mood::Question
        }
        (Mood::Statement, Link::Comma) if is_condition(after_fillers(before)) && !is_go_ahead => {
            Mood::Behaviour
        }
        _ => Mood::Order,
    }
}

/// Whether the order says what a program does: "add a job that fetches the rows".
fn describes_program(order: &Clause) -> bool {
    order
        .words
        .around("to|that|which|can|should|will|would|could|must")
        .any(|(before, after)| {
            let has_verb = after
                .first()
                .is_some_and(|word| is_verb(word) || word.text.ends_with('s'));
            has_verb && before.contains_any(PROGRAM_NOUNS)
        })
}
