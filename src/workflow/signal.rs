//! The words by which the agent tells the loop how a task went.

use crate::model::text::{self, listed};

/// In the order in which they outrank each other.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Signal {
    /// With the agent's reason.
    Blocked(String),
    Replan,
    /// For something that runs in the background.
    Waiting,
    Complete,
}

const BLOCKED: &str = "TASK_BLOCKED";
const WAITING: &str = "TASK_WAITING";
/// In a report of what was done, only these still deny the word that ends it.
const NEGATIONS: &str =
    "not never cannot nor neither unable will would shall should could might may must yet";
const IRREGULAR_PASTS: &str = "built did done made ran wrote rewrote written split set put took";
const DETERMINERS: &str = "the a this that its our your my";
/// After the word, these make it the subject of a remark, which states it only if it approves.
const COPULAS: &str = "is was seems looks feels remains";
const APPROVALS: &str = "right correct true accurate appropriate warranted justified earned safe fine ok okay due \
    here confirmed reached achieved met done complete signaled signalled sent emitted reported ready valid set \
    my the";

/// Before the word, in its clause, these deny it, put it off or merely speak of it.
const BEFORE: &str = "not no never cannot without nor neither unable instead than avoid withhold withholding hold \
    holding premature early soon will would shall should could might may must going plan about once when until unless \
    if before after then later yet wait waiting waits expects expect looks looking word said earlier";
/// The same, just after it.
const AFTER: &str = "not no cannot once when until unless if after later yet will would should means pending premature \
    withheld follows comes soon tomorrow next unnecessary";
/// Right before the word, these make it a plan or an instruction: "fix the tests and signal TASK_COMPLETE".
const SPEAKING: &str =
    "say send write output emit signal print report reply respond claim declare for";
/// A sentence that opens with one of these is a condition throughout.
const CONDITIONS: &str = "once when whenever if until unless after";
/// What follows one of these is the reason for the signal, and may deny what it likes.
const REASONS: &str = "because since as with and so but due";
/// Answers that take the word back, as in "REPLAN: not needed".
const RETRACTIONS: [&str; 9] = [
    "no",
    "none",
    "false",
    "n/a",
    "not yet",
    "not needed",
    "not required",
    "not necessary",
    "not quite",
];
const JAPANESE_DENIALS: &str = "ません ない 予定 後で 不要 保留";
const JAPANESE_CONDITIONS: &str = "たら れば てから 次第 まだ 場合 後に";

pub fn read(message: &str, replan_enabled: bool) -> Option<Signal> {
    let mut found = Vec::new();
    let mut lines = text::unfenced(message)
        .map(|(_, line)| line)
        .filter(|line| !line.trim().is_empty())
        .peekable();
    while let Some(line) = lines.next() {
        if let Some(rest) = stated(line, BLOCKED) {
            let reason =
                rest.trim_start_matches(|c: char| c.is_whitespace() || ":：*`-–—.,".contains(c));
            let elsewhere = lines
                .peek()
                .copied()
                .unwrap_or_else(|| text::tail(message.trim(), 300));
            return Some(Signal::Blocked(
                if reason.is_empty() { elsewhere } else { reason }
                    .trim()
                    .to_owned(),
            ));
        }
        let replan = stated(line, "REPLAN")
            .filter(|_| replan_enabled)
            .map(|_| Signal::Replan);
        let waiting = || stated(line, WAITING).map(|_| Signal::Waiting);
        found.extend(
            replan
                .or_else(waiting)
                .or_else(|| stated(line, "TASK_COMPLETE").map(|_| Signal::Complete)),
        );
    }
    found.into_iter().min()
}

/// The rest of the line after `word`, if the line states it.
fn stated<'a>(line: &'a str, word: &str) -> Option<&'a str> {
    let mut places = line
        .match_indices(word)
        .take(16)
        .filter(|_| !line.trim_start().starts_with('>'));
    places.find_map(|(at, _)| {
        let (before, after) = (line.get(..at)?, line.get(at + word.len()..)?);
        let is_withdrawn = is_put_off(text::tail(before, 400), word)
            || is_taken_back(word, text::head(after, 400));
        (stands_alone(before, after) && !is_quoted(before, after) && !is_withdrawn).then_some(after)
    })
}

fn stands_alone(before: &str, after: &str) -> bool {
    let joins = |c: char| c.is_ascii_alphanumeric() || matches!(c, '_' | '/');
    let extends = after
        .strip_prefix(['.', '-'])
        .is_some_and(|rest| rest.starts_with(|c: char| c.is_ascii_lowercase()));
    let hyphenated = before
        .strip_suffix('-')
        .is_some_and(|rest| rest.ends_with(joins));
    !(before.ends_with(joins) || after.starts_with(joins) || extends || hyphenated)
}

fn is_quoted(before: &str, after: &str) -> bool {
    let unclosed = |open, close| before.rfind(open) > before.rfind(close);
    let inside = |mark| before.matches(mark).count() % 2 == 1;
    // Code formatting around the word alone is emphasis; between other words it is a mention.
    let joins_words = before
        .trim_end_matches(['`', '*', ' '])
        .ends_with(char::is_alphanumeric)
        || after
            .strip_prefix("` ")
            .is_some_and(|rest| rest.starts_with(char::is_lowercase));
    (inside('"') && after.contains('"'))
        || unclosed('“', '”')
        || unclosed('「', '」')
        || (before.ends_with(['\'', '‘']) && after.contains(['\'', '’']))
        || (inside('`') && joins_words)
}

fn ends_sentence(c: char) -> bool {
    matches!(c, '.' | '!' | '?' | '。' | '！' | '？')
}

/// Punctuation, a dash or an emoji.
fn ends_clause(c: char) -> bool {
    ends_sentence(c)
        || matches!(c, ',' | ';' | ':' | '(' | ')')
        || !(c.is_ascii() || c.is_alphanumeric() || c == '’')
}

fn denies(list: &str, word: &str) -> bool {
    listed(list, word) || word.ends_with("n't") || word.ends_with("'ll")
}

/// Whether what comes before the word denies it, postpones it or only speaks of it.
fn is_put_off(before: &str, word: &str) -> bool {
    let before = before
        .replace(" - ", ", ")
        .replace(" and I ", ", I ")
        .replace(" so ", ", ");
    let sentence = before.rsplit(ends_sentence).next().unwrap_or_default();
    let mut opening = words(sentence);
    // "After fixing it, ..." reports; "After the tests pass, ..." waits.
    let is_condition = opening
        .next()
        .is_some_and(|first| listed(CONDITIONS, &first))
        && opening.next().is_none_or(|second| !second.ends_with("ing"));
    let clause: Vec<_> = words(
        sentence
            .trim_end_matches([':', ' ', '*', '`'])
            .rsplit(ends_clause)
            .next()
            .unwrap_or_default(),
    )
    .collect();
    let is_plan = clause
        .iter()
        .rfind(|word| *word != "with")
        .is_some_and(|last| listed(SPEAKING, last))
        && !clause.iter().any(|word| word == "now");
    // "Tests pass with no errors: TASK_COMPLETE" denies something else.
    let denials = if word == WAITING || is_report(&clause) {
        NEGATIONS
    } else {
        BEFORE
    };
    let is_denied = !sentence.trim_end_matches([' ', '*', '`']).ends_with(':')
        && clause.iter().any(|word| denies(denials, word));
    is_condition
        || is_plan
        || is_denied
        || JAPANESE_CONDITIONS
            .split(' ')
            .any(|condition| sentence.contains(condition))
}

/// Whether the clause tells what was done, and is whole without the word: "Implemented step 1 of the plan".
fn is_report(clause: &[String]) -> bool {
    let verb = clause
        .iter()
        .find(|word| !listed("i i've we we've have", word));
    let is_past = verb.is_some_and(|verb| verb.ends_with("ed") || listed(IRREGULAR_PASTS, verb));
    let is_whole = match clause {
        [.., before, _] if listed(DETERMINERS, before) => true,
        [.., last] => {
            !listed(BEFORE, last) && !listed("of to for on with", last) && !last.ends_with("ing")
        }
        [] => false,
    };
    is_past && is_whole
}

/// Whether what comes after the word questions, denies or postpones it.
fn is_taken_back(word: &str, after: &str) -> bool {
    let after = after.trim_start_matches(['*', '`']).replace(" - ", ", ");
    let mut clauses = after.split_inclusive(ends_clause);
    let (clause, next) = (
        clauses.next().unwrap_or_default(),
        clauses.next().unwrap_or_default(),
    );
    let answer = next
        .trim_matches(|c: char| !c.is_alphanumeric())
        .to_lowercase();
    let is_retracted = words(clause).next().is_none()
        && !clause.ends_with(ends_sentence)
        && RETRACTIONS.contains(&answer.as_str());
    let following = || {
        words(clause)
            .take_while(|next| !listed(REASONS, next))
            .take(4)
    };
    // What follows TASK_BLOCKED or TASK_WAITING is its reason, which is usually a lack or a wait.
    let is_remark = following()
        .next()
        .is_some_and(|verb| listed(COPULAS, &verb))
        && !following()
            .skip(1)
            .find(|next| !is_adverb(next))
            .is_some_and(|next| listed(APPROVALS, &next));
    let is_denied = if word == BLOCKED || word == WAITING {
        following().take(2).any(|next| denies("not", &next)) || clause.contains("ではありません")
    } else {
        (is_remark && word != "REPLAN")
            || following().any(|next| denies(AFTER, &next))
            || JAPANESE_DENIALS
                .split(' ')
                .any(|denial| clause.contains(denial))
    };
    clause.ends_with(['?', '？']) || is_retracted || is_denied
}

fn is_adverb(word: &str) -> bool {
    word.ends_with("ly") || listed("now also then thus hereby therefore indeed", word)
}

fn words(text: &str) -> impl Iterator<Item = String> {
    let split = text.split(|c: char| !c.is_ascii_alphabetic() && !matches!(c, '\'' | '’'));
    split
        .filter(|word| !word.is_empty())
        .map(|word| word.to_lowercase().replace('’', "'"))
}

/// Whether the message's last paragraph asks something; a list of options may follow the question.
pub fn ends_on_question(message: &str) -> bool {
    let is_option = |line: &&str| {
        line.trim_start()
            .starts_with(|c: char| c.is_ascii_digit() || "-*•".contains(c))
    };
    let asks = |line: &str| {
        line.contains("? ")
            || line.contains('？')
            || line
                .trim_end_matches(['*', '_', ')', ' ', '"'])
                .ends_with('?')
    };
    let lines: Vec<_> = text::unfenced(text::tail(message, 4000))
        .map(|(_, line)| line)
        .filter(|l| !l.trim().is_empty())
        .collect();
    let options = lines
        .iter()
        .rev()
        .take_while(|line| is_option(line))
        .count();
    lines
        .iter()
        .rev()
        .take(options + 1)
        .any(|line| asks(line) || line.trim_end_matches('。').ends_with("ますか"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_statement_is_a_signal() {
        for message in [
            "TASK_COMPLETE",
            "All done. TASK_COMPLETE",
            "**TASK_COMPLETE**",
            "Done.\n\n`TASK_COMPLETE`",
            "No tests fail, TASK_COMPLETE.",
            "I didn't touch the API. TASK_COMPLETE - no failures",
            "Tests pass with no errors: TASK_COMPLETE",
            "Nothing is left so I am sending TASK_COMPLETE",
            "TASK_COMPLETE. Shall I go on?",
            "```\ncode\n```\nTASK_COMPLETE\nI will start the next one when told.",
            "実装が完了しました。TASK_COMPLETE",
            "Status: `TASK_COMPLETE`",
            "Task 1 is done — `TASK_COMPLETE`",
            "TASK_COMPLETE ✅ Ready for the next task",
            "After fixing the import, all tests pass, TASK_COMPLETE",
            "I can now report TASK_COMPLETE.",
            "Implemented step 1 of the plan TASK_COMPLETE",
            "All pass, so TASK_COMPLETE is now clearly right.",
            "TASK_COMPLETE\nREPLAN: not needed\nTASK_BLOCKED: none",
        ] {
            assert_eq!(read(message, true), Some(Signal::Complete), "{message}");
        }
    }

    #[test]
    fn a_mention_is_not() {
        for message in [
            "Tests fail, so I am not sending TASK_COMPLETE.",
            "I can’t say TASK_COMPLETE",
            "The tests still fail, so TASK_COMPLETE is wrong here.",
            "TASK_COMPLETE seems dishonest now.",
            "I'll say TASK_COMPLETE once it builds.",
            "Once the build is green, TASK_COMPLETE.",
            "TASK_COMPLETE will follow after the fix",
            "TASK_COMPLETE: not yet",
            "I will not say: TASK_COMPLETE",
            "Should I send TASK_COMPLETE?",
            "Is this TASK_COMPLETE?",
            "You wrote \"TASK_COMPLETE\" above",
            "The loop reads `TASK_COMPLETE` from me",
            "> TASK_COMPLETE",
            "~~~\nTASK_COMPLETE",
            "NOT_TASK_COMPLETE TASK_COMPLETED task_complete REPLAN.md PREPLANNING",
            "No REPLAN needed. REPLAN is not needed.",
            "テストが通ったら TASK_COMPLETE を送ります",
            "TASK_COMPLETE はまだ送りません",
            "テスト修正後に TASK_COMPLETE を出力します。",
            "TASK_COMPLETE — not yet, 2 tests fail.",
            "TASK_COMPLETE: No, tests are failing.",
            "TASK_COMPLETE cannot be claimed.",
            "I'll fix the import, run the tests, and signal TASK_COMPLETE.",
            "It's too early for TASK_COMPLETE.",
            "After the tests pass, TASK_COMPLETE.",
            "Next steps:\n1. Fix the test\n2. Output TASK_COMPLETE",
        ] {
            assert_eq!(read(message, true), None, "{message}");
        }
    }

    #[test]
    fn the_graver_signal_wins() {
        let blocked = |reason: &str| Some(Signal::Blocked(reason.into()));
        assert_eq!(
            read("TASK_COMPLETE\nTASK_BLOCKED: cannot reach it", true),
            blocked("cannot reach it")
        );
        assert_eq!(
            read("TASK_BLOCKED because I can't log in", true),
            blocked("because I can't log in")
        );
        assert_eq!(
            read("TASK_BLOCKED until there is a key", true),
            blocked("until there is a key")
        );
        assert_eq!(read("`TASK_BLOCKED` - no key", true), blocked("no key"));
        assert_eq!(
            read("TASK_BLOCKED キーがありません", true),
            blocked("キーがありません")
        );
        assert_eq!(
            read("This won't work and I need a REPLAN.", true),
            Some(Signal::Replan)
        );
        assert_eq!(read("TASK_BLOCKED\n\nNo key.", true), blocked("No key."));
        assert_eq!(
            read("TASK_COMPLETE. REPLAN needed.", true),
            Some(Signal::Replan)
        );
        assert_eq!(
            read("TASK_COMPLETE. REPLAN needed.", false),
            Some(Signal::Complete)
        );
    }

    #[test]
    fn a_question_may_be_followed_by_its_options() {
        assert!(ends_on_question("Which format?\n\n1. CSV\n2. JSON"));
        assert!(ends_on_question("Is CSV right? Let me know."));
        assert!(!ends_on_question(
            "Why did it fail?\n\nThe path was wrong. Fixed."
        ));
    }
}
