//! Words about the conversation itself: skip the interview, go on, change course, you decide.

use super::clause::{Clause, Mood, is_verb};
use super::english::after_fillers;
use super::lexicon::FILLERS;
use super::prompt::Prompt;
use super::word::{Kind, Word, Words, ends_in, holds};
use super::{Grounds, doubt};

/// An English skip is a dismissal, any number of bridges, then a way of consulting: "no / need to / ask me".
const DISMISSALS: &str = "skip|bypass|forget|without|no|zero|dont|stop|quit|enough|spare; do not";
const BRIDGES: &str = "the this a an any all your more further clarifying follow up me with of need want have to for \
    be bother ask asking";
const CONSULTING: &str = "interview|interviewing me?; interviews|interviewed|questions|clarification|clarifications; \
    ask|asking me anything?; ask|asking anything; check|checking in? with me; back and forth; q and a";
/// These consult the person only if nothing stands before the dismissal: "don't ask", but not "save without asking".
const BARE_CONSULTING: &str = "ask|asking|clarify; check|checking in";
const SKIP_IDIOMS: &str = "just fucking|freaking? do it; just get it done; just go ahead and do it; \
    just make it happen; just get on with it; i already? know exactly|precisely? what i want";
/// Shorter orders that usually mean the same.
const WEAK_SKIPS: &str = "just build|implement|deploy it";
/// In Japanese a skip is one of these subjects, then particles, then one of the dismissals.
const SUBJECTS_JA: &str = "インタビュー ヒアリング 質問 確認 何も いいから とにかく つべこべ";
const DISMISSALS_JA: &str = "不要 無用 なし 無し 抜き 結構 いら いり 要ら 要り 必要な 必要あり スキップ 省略 省い \
    飛ば とば しないで しなくて せず 聞かず やって 言わず";
/// Before a skip phrase in its clause, these make it a denial, a report, a condition or a name.
const DISTANCING: &str = "not dont never cant cannot wont shouldnt didnt doesnt wouldnt couldnt if when whenever \
    whether said say says saying told tells typed type typing wrote asked phrase words called motto slogan usually \
    always sometimes they he she people let allow user should must";

pub fn skip(prompt: &Prompt) -> Option<Grounds> {
    let mut clauses = prompt.clauses.iter().filter(|clause| !matches!(clause.mood, Mood::Question | Mood::Behaviour));
    let evidence = clauses.find_map(|clause| {
        let words = if clause.mood == Mood::Ban && !clause.japanese.is_empty() { &[] } else { clause.words.as_slice() };
        if dismissals(words).chain(words.around(SKIP_IDIOMS)).any(is_meant) || says_skip_in_japanese(clause) {
            Some(clause.evidence("skip-phrase", 95))
        } else {
            words.around(WEAK_SKIPS).any(is_meant).then(|| clause.evidence("skip-phrase", 60))
        }
    })?;
    (!prompt.clauses.iter().any(doubt::invites_questions)).then_some(evidence)
}

/// The words before and after each refusal to be consulted.
fn dismissals(words: &[Word]) -> impl Iterator<Item = (&[Word], &[Word])> {
    words.around(DISMISSALS).filter_map(|(before, rest)| {
        let bridges = rest.iter().take_while(|word| word.is(BRIDGES)).count();
        let after = |patterns| (0..=bridges).rev().find_map(|at| rest.split_at(at).1.after(patterns));
        let is_report =
            before.end_with("i") && !rest.open_with("need want") || after_fillers(before).open_with("it the");
        let stands_alone = || after_fillers(before).iter().all(|word| word.is("you do"));
        let after = after(CONSULTING).or_else(|| after(BARE_CONSULTING).filter(|_| stands_alone()))?;
        (!is_report).then_some((before, after))
    })
}

/// Whether the phrase between these words is the person's own, and complete.
fn is_meant((before, after): (&[Word], &[Word])) -> bool {
    let is_own = !after_fillers(before).mention(DISTANCING)
        && !before.end_with("a an the have has had are is were with got can could should will would than of")
        && (!before.end_with("to") || before.say("i|id want|like you? to $"))
        || before.end_with("can may") && after_fillers(before).is_empty();
    let is_whole = after.first().is_none_or(|next| {
        next.is(FILLERS) && !next.is("again instead manually")
            || next.is("already i im its we dont no use pick needed necessary required asked")
            || is_verb(next)
            || !next.text.is_ascii()
            || after.after("this time|once; for this|now; on|about this|it|that; step|part|phase $").is_some()
    });
    is_own && is_whole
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
    holds(text, "聞かなくていい 聞かなくて良 聞かないで")
        || SUBJECTS_JA.split(' ').any(|subject| is_dismissed(subject) == Some(true))
}

pub fn continuation(prompt: &Prompt) -> Option<Grounds> {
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

pub fn halts(prompt: &Prompt) -> bool {
    const HALTS: &str = "stop|wait|pause|halt|abort|cancel; hold on|up|off|it; hang on; one|a sec|second|moment|minute; \
        give me a|one sec|second|moment|minute; dont continue|proceed; do not continue|proceed; \
        dont do|change|touch anything; do not do|change|touch anything; let me think";
    const IDLE: &str = "stop wait it that this there here right a one sec second moment minute bit for me working \
        work everything what youre you are doing yet else the with on about";
    const HALTS_JA: &str = "止めて 止まって 待って まって やめて ストップ 中断して 中止して 一時停止して";
    let is_halt = |clause: &Clause| {
        let lead = after_fillers(&clause.words);
        let rest = lead.after("can|could you").map(after_fillers).unwrap_or(lead).after(HALTS);
        let is_whole = |rest: &[Word]| {
            rest.open_with("i im we until") || rest.iter().all(|word| word.is(IDLE) || word.is(FILLERS))
        };
        let has_object = holds(&clause.japanese, "を") && !holds(&clause.japanese, "作業を");
        rest.is_some_and(is_whole) || holds(&clause.japanese, HALTS_JA) && !has_object
    };
    let goes_on = |clause: &Clause| {
        clause.mood == Mood::Order && !clause.asks() && !clause.verb_is("stop wait hold let give") && !is_halt(clause)
    };
    prompt.clauses.iter().any(is_halt) && !prompt.clauses.iter().any(goes_on)
}

pub fn assents(prompt: &Prompt) -> bool {
    const YES: &str = "yes|y|yeah|yep|yup|ok|okay|k|sure|alright|agreed|approved|correct|lgtm|fine|perfect|proceed; \
        go ahead; go for it; do it|that|so; please do; sounds|looks good|great|right";
    const IDLE: &str = "please thanks thank you and lets that thats it is to me with just now great good then";
    const YES_JA: &str = "はい ええ うん お願いします おねがいします お願い どうぞ 了解 いいよ いいです それで 大丈夫 \
        オッケー 進めて やって ください です ok";
    let is_yes = |clause: &Clause| {
        if !clause.japanese.is_empty() {
            return YES_JA
                .split_whitespace()
                .fold(clause.japanese.clone(), |text, yes| text.replace(yes, ""))
                .is_empty();
        }
        let mut rest = clause.words.as_slice();
        while let Some((first, later)) = rest.split_first() {
            match rest.after(YES) {
                Some(after) => rest = after,
                None if first.is(IDLE) => rest = later,
                None => return false,
            }
        }
        clause.mood != Mood::Question
    };
    let says_yes = prompt.clauses.iter().any(|clause| clause.words.say(YES) || !clause.japanese.is_empty());
    says_yes && !prompt.has_paste && prompt.clauses.iter().all(is_yes)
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
