//! Words about the conversation itself: skip the interview, go on, change course, you decide.

use super::clause::{Clause, Mood, is_verb};
use super::english::after_fillers;
use super::lexicon::FILLERS;
use super::prompt::Prompt;
use super::word::{Kind, Word, Words, ends_in, holds};
use super::{Evidence, doubt};

const SKIPS: &str = "\
    skip|bypass|forget|without all? the|this|any|an|your? clarifying? interview|interviews|questions|clarifications; \
    skip the? q and a; just fucking|freaking? do it; just get it done; just go ahead and do it; \
    dont|stop|without bother? ask|asking me? any? more|further? clarifying|follow? up? questions|anything; \
    do not ask me? any? more|further? clarifying? questions|anything; dont|not interview me; without asking me; \
    you dont need|have to ask|interview me? any? questions|anything?; zero questions; \
    no need to ask|interview|clarify me? any? clarifying? questions|anything?; \
    no need for an|the|any? interview|questions; i? dont need|want an|the|any interview|questions; \
    i already? know exactly|precisely? what i want; dont ask me? $; dont ask me? just; \
    no more|further? clarifying|follow? up? interview|questions|clarification needed|necessary|required|asked?; \
    enough with? the? questions; stop asking me? $";
/// Shorter orders that usually mean the same.
const WEAK_SKIPS: &str = "just build|implement|deploy it";
/// In Japanese a skip is one of these subjects, then particles, then one of the dismissals.
const SUBJECTS_JA: &str = "インタビュー ヒアリング 質問 確認 何も いいから とにかく つべこべ";
const DISMISSALS_JA: &str = "不要 無用 なし 無し 抜き 結構 いら いり 要ら 要り 必要な 必要あり スキップ 省略 省い \
    飛ば とば しないで しなくて せず 聞かず 聞かないで やって 言わず";
/// Before a skip phrase in its clause, these make it a denial, a report, a condition or a name.
const DISTANCING: &str = "not dont never cant cannot wont shouldnt didnt doesnt wouldnt couldnt if when whenever \
    whether said say says saying told tells typed type typing wrote asked phrase words called motto slogan usually \
    always sometimes they he she people let allow user should must";

pub fn skip(prompt: &Prompt) -> Option<Evidence> {
    if prompt.clauses.iter().any(doubt::invites_questions) {
        return None;
    }
    let mut clauses = prompt.clauses.iter().filter(|clause| !matches!(clause.mood, Mood::Question | Mood::Behaviour));
    clauses.find_map(|clause| {
        if says_skip(clause, SKIPS) || says_skip_in_japanese(clause) {
            Some(clause.evidence("skip-phrase", 95))
        } else {
            says_skip(clause, WEAK_SKIPS).then(|| clause.evidence("skip-phrase", 60))
        }
    })
}

fn says_skip(clause: &Clause, patterns: &str) -> bool {
    if !clause.japanese.is_empty() && clause.mood == Mood::Ban {
        return false;
    }
    clause.words.around(patterns).any(|(before, after)| {
        let is_own = !after_fillers(before).mention(DISTANCING)
            && !before.end_with("a an the have has had are is were with got i can could should will would")
            && (!before.end_with("to") || before.say("i|id want|like you? to $"))
            || before.end_with("can may") && after_fillers(before).is_empty();
        let is_whole = after.first().is_none_or(|next| {
            next.is(FILLERS) && !next.is("again instead manually")
                || next.is("already i im its we dont no use pick")
                || is_verb(next)
                || !next.text.is_ascii()
                || after.after("this time|once; for this|now; on|about this|it|that; step|part|phase $").is_some()
        });
        is_own && is_whole
    })
}

fn says_skip_in_japanese(clause: &Clause) -> bool {
    let text = clause.japanese.as_str();
    let is_dismissed = |subject: &str| {
        let (_, after) = text.split_once(subject)?;
        let after = after.trim_start_matches(['は', 'を', 'も', 'の']).trim_start_matches("一切");
        let after = DISMISSALS_JA.split_whitespace().find_map(|dismissal| after.strip_prefix(dismissal))?;
        let is_denied_or_told =
            holds(after, "しない せず やめ さない ではな じゃな たくな とは という と言 たら 場合 ました");
        let is_a_name = "機能 ボタン でき する の".split(' ').any(|noun| after.starts_with(noun));
        Some(!is_denied_or_told && !is_a_name)
    };
    SUBJECTS_JA.split(' ').any(|subject| is_dismissed(subject) == Some(true))
}

pub fn continuation(prompt: &Prompt) -> Option<Evidence> {
    const GO_ON: &str = "continue|resume|proceed; keep going|working; keep at it; carry|go|press on; \
        pick it? back? up; finish up";
    const GO_ON_JA: &str = "続けて 続き 続行 再開 つづけて つづき 継続 進めて";
    const NOTHING_NEW: &str = "with from where we you i left off were stopped was the this that it our your work \
        working task tasks on what doing plan implementation implementing previous last session yesterday can could \
        rest of there as planned before looks go ahead thank";
    const NOTHING_NEW_JA: &str = "続 続行 再開 継続 進 作業 前回 昨日 途中 引 implement earlier that make to from";
    let go_on = prompt.saying(GO_ON, GO_ON_JA).filter(|clause| !matches!(clause.mood, Mood::Ban | Mood::Question))?;
    let adds_nothing = |clause: &Clause| {
        let lead = after_fillers(&clause.words);
        let is_idle = |word: &Word| word.is(FILLERS) || word.is(NOTHING_NEW) || word.is(NOTHING_NEW_JA);
        lead.after("can|could you").map(after_fillers).unwrap_or(lead).after(GO_ON).unwrap_or(lead).iter().all(is_idle)
            && !ends_in(&clause.japanese, "ないで")
    };
    (!prompt.has_paste && prompt.clauses.iter().all(adds_nothing)).then(|| go_on.evidence("continue-phrase", 90))
}

pub fn changes_course(prompt: &Prompt) -> bool {
    const PATTERNS: &str = "but now; scratch|forget that; on second thought|thoughts; change of plan|plans; \
        changed my|our mind|minds; new scope|plan|requirement|requirements; scope|requirements has|have? changed; \
        start over; never mind; nevermind; different approach|direction; change|expand|widen the scope";
    let opens_with_actually = |clause: &Clause| {
        let at = clause.words.iter().position(|word| word.kind == Kind::Plain && word.text == "actually");
        let lead = || clause.words.len() - after_fillers(&clause.words).len();
        clause.mood != Mood::Question && at.is_some_and(|at| at < lead() + 2)
    };
    prompt.clauses.iter().any(opens_with_actually)
        || prompt.saying(PATTERNS, "やっぱり やはり 方針を変 方針変更 仕様変更 気が変わ 前言撤回").is_some()
}

pub fn delegates(prompt: &Prompt) -> bool {
    const PATTERNS: &str = "you decide|choose|pick; up to you; your call|choice; use your best? judgment|judgement; \
        whatever|whichever $; whatever|whichever|however|as _ you like|want|prefer|think; \
        whatever|whichever|however|as you like|want|prefer|think|see; whatever|whichever works|way|is|makes; \
        i dont care|mind; either is|way? fine|works; surprise me; sensible|reasonable defaults; no preference";
    let clause = prompt.saying(PATTERNS, "任せ まかせ なんでもいい 何でもいい どちらでも どっちでも よしなに 好きに");
    clause.is_some_and(|clause| !matches!(clause.mood, Mood::Ban | Mood::Question) && !clause.words.say("not up|your"))
}
