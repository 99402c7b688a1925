//! Requests for a change whose author has not made up their mind.

use super::Grounds;
use super::clause::{Clause, Mood};
use super::lexicon::FUNCTION_WORDS;
use super::prompt::Prompt;
use super::word::{Word, Words, holds};

const UNCERTAINTY: &str = "not really|totally|entirely|quite|too|so|even|100? sure|certain|convinced|decided; \
    unsure|uncertain|undecided|torn|idk|dunno|hesitant|conflicted|doubtful|debating; \
    wonder|wondering|wondered if|whether; unless you think|have|know|see|prefer; could go either way; \
    not confident|sold; no idea|clue; dont really|even? know; on the fence; in|of two minds; \
    cant|cannot|havent|couldnt really? decide|decided|choose|pick; i cant tell $; make up my mind; have my? doubts; \
    second thoughts; mixed feelings; going|go back and forth; cant say i know";
const UNCERTAINTY_JA: &str = "迷って 迷い 迷う 悩んで 悩み 悩む 自信がな 自信はな 自信な 自信があり 決めかね 決められ \
    決まってい 決めてい 決めてな 未定";
/// Not knowing these is a reason to investigate, not to interview.
const MYSTERIES: &str = "why happened happening wrong causing cause caused broke broken related relevant matter \
    matters helps going changed missed noticed saw mean means meant fails failing failed called name already did \
    was follow understand";
/// Doubt whether something is so concerns a fact, unless it has one of these.
const JUDGEMENTS: &str = "should would will can could need want best better right good bad idea worth wise sense \
    approach way belong or enough necessary correct fit scale safe possible overkill too really even how what which \
    like help";
const OPTIONS: &str = "what are my|our|the|some? options|alternatives|choices; \
    my|our|some|few|several|couple|two|three of? different? options|alternatives|approaches; me options|alternatives; \
    pros and cons; tradeoffs; trade offs; what|which do|would you think|recommend|suggest|prefer|pick|choose; wdyt; \
    whats the? best|better|right; which one|way|approach? is|would be? better|best; what is|would be? the? best; \
    or would|should|maybe; or is|are|do; open to suggestions|ideas; is that|this a good idea; \
    any suggestions|recommendations; any ideas $; thoughts $";
const OPTIONS_JA: &str = "どちらが どっちが どれがいい どれが良 べきか べきでしょ べきです 選択肢 どう思 おすすめ \
    案を ほうがいいか 方がいいか 方がいいで 方がいいの がいいのか がいいかな それとも";
const COMPARISONS: &str = "vs|versus; pros and cons; my|our|few|some options|alternatives; or would|should|maybe; \
    which would|is you|better";
const COMPARISONS_JA: &str = "どちらが どっちが 選択肢 それとも";
/// Pairs that cannot both hold.
const OPPOSITES: &str = "required/optional mandatory/optional public/private sync/async synchronous/async \
    synchronous/asynchronous stateless/stateful mutable/immutable bigger/smaller shorter/longer enabled/disabled \
    visible/hidden ascending/descending";

pub fn find(prompt: &Prompt) -> Option<Grounds> {
    if !prompt.clauses.iter().any(is_open_to_doubt) || prompt.forbids_changes() || follows_a_plan(prompt) {
        return None;
    }
    prompt.clauses.iter().find_map(|clause| {
        let rule = if is_unsure(clause) && !is_shrug(clause, prompt) {
            "unsure"
        } else if asks_for_options(clause) {
            "asks-for-options"
        } else if invites_questions(clause) {
            "invites-questions"
        } else if contradicts(clause, prompt) {
            "contradiction"
        } else {
            return None;
        };
        Some(clause.evidence(rule, 80))
    })
}

pub fn weighs_options(prompt: &Prompt) -> bool {
    let is_choice = |clause: &Clause| {
        clause.words.mention("or between") && (is_unsure(clause) || clause.words.say("should i|we; better|best"))
    };
    prompt.clauses.iter().any(is_choice) || prompt.saying(COMPARISONS, COMPARISONS_JA).is_some()
}

/// "Ask me first", "don't skip the interview".
pub fn invites_questions(clause: &Clause) -> bool {
    let words = clause.words.as_slice();
    match clause.mood {
        Mood::Ban => {
            words.say("skip the|this? interview|questions")
                || holds(&clause.japanese, "スキップしない スキップせず 省略しない")
        }
        Mood::Order | Mood::Wish => {
            words.say(
                "interview me; ask me first $; ask me some|any|a? few? clarifying? questions; talk it|this through",
            ) && !words.mention("if no without")
        }
        _ => false,
    }
}

/// Whoever hands over a plan has decided, whatever questions the plan records.
fn follows_a_plan(prompt: &Prompt) -> bool {
    prompt
        .clauses
        .first()
        .is_some_and(|first| first.is_order() && first.rest.after("the following plan; this plan $").is_some())
}

/// Going back, repairing, following on and taking notes need no decision, however unsure their author is.
fn is_open_to_doubt(clause: &Clause) -> bool {
    let is_follow_up =
        clause.rest.len() == 1 && clause.rest.open_with("it that") && clause.verb_is("change remove delete update")
            || clause.rest.after("the change|changes|edit $").is_some();
    let takes_notes = clause.verb_is("add update write") && is_note(clause.object());
    clause.changes()
        && !is_follow_up
        && !takes_notes
        && !clause.verb_is("revert undo restore fix debug do get let install log print finish")
}

/// "I dunno, it looks the same": an opening that leads to a remark, not to the order.
fn is_shrug(clause: &Clause, prompt: &Prompt) -> bool {
    clause.sentence == 0
        && clause.words.after("i? idk|dunno $").is_some()
        && !prompt.sentences(0, 0).any(Clause::changes)
        && prompt.sentences(0, 0).count() > 1
}

fn is_note(object: &[Word]) -> bool {
    (object.mention("test comment import doc docstring instruction") || object.say("some|more|debug logging"))
        && !object.mention("system feature framework")
}

fn is_unsure(clause: &Clause) -> bool {
    let is_about_a_choice = |(before, after): (&[Word], &[Word])| {
        !before.mention("if when you youre user they was")
            && before.after("we were").is_none()
            && after.after("what this|that|it is|does; what this|that|these|those _ is|are|does|do").is_none()
            && (!after.iter().any(|word| word.is(MYSTERIES)) || clause.words.mention("decide decided choose"))
            && (!after.open_with("if whether that the it its this my") || after.mention(JUDGEMENTS))
            && (!after.open_with("where") || after.mention("should to"))
    };
    let text = clause.japanese.as_str();
    let does_not_know =
        holds(text, "わから 分から わかりません 分かりません わかんな") && !holds(text, "原因 なぜ 理由 意味");
    clause.words.around(UNCERTAINTY).any(is_about_a_choice) || holds(text, UNCERTAINTY_JA) || does_not_know
}

fn asks_for_options(clause: &Clause) -> bool {
    let words = clause.words.as_slice();
    let asks_whether = words.around("should i|we|it|this|that|they").any(|(before, after)| {
        (clause.mood == Mood::Question || before.end_with("or"))
            && !after.mention("also too commit push run restart merge rebase worry worried test")
    });
    let is_asking = clause.asks() || words.open_with("or") || words.say("open to");
    let seeks_verdict = clause.mood == Mood::Question
        && (words.mention("overkill wiser preferable worth")
            || words.say("the way to go")
            || words.open_with("which") && words.mention("you should better best"));
    asks_whether
        || seeks_verdict
        || is_asking && words.say(OPTIONS) && !words.mention("already")
        || holds(&clause.japanese, OPTIONS_JA)
}

/// "Remove the sidebar but keep the sidebar", "make it required but optional".
fn contradicts(clause: &Clause, prompt: &Prompt) -> bool {
    if !clause.words.open_with("but and also yet") && clause.mood != Mood::Ban && clause.verb != "keep" {
        return false;
    }
    let near = prompt.sentences(clause.sentence.saturating_sub(1), clause.sentence + 1).take(12);
    near.filter(|other| other.changes()).any(|order| {
        let is_undone = clause.mood == Mood::Ban && clause.verb == order.verb
            || clause.is_order() && clause.verb == "keep" && order.verb_is("remove delete drop");
        let is_same_thing = subject(order).next().is_some() && subject(clause).eq(subject(order));
        let is_about_it =
            is_same_thing || clause.rest.open_with("it") || clause.words.open_with("but") && clause.words.len() <= 4;
        let is_opposite = || {
            OPPOSITES.split(' ').filter_map(|pair| pair.split_once('/')).any(|(one, other)| {
                order.rest.mention(one) && clause.words.mention(other)
                    || order.rest.mention(other) && clause.words.mention(one)
            })
        };
        is_undone && is_same_thing
            || is_about_it
                && clause.mood != Mood::Ban
                && !clause.words.mention("for when if on in not")
                && is_opposite()
    })
}

fn subject(clause: &Clause) -> impl Iterator<Item = &Word> {
    clause
        .rest
        .iter()
        .filter(|word| !word.is(FUNCTION_WORDS) && !word.is("working around there") && !word.text.is_empty())
}
