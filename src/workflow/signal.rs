//! The words by which the agent tells the loop how a task went.

use crate::documents::markdown::{Kind, Parsed};
use crate::model::text::{self, is_listed};

/// Of several signals in one message, the first in this order counts.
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
const COMPLETE: &str = "TASK_COMPLETE";
const REPLAN: &str = "REPLAN";

// In the lists below, "the word" is one of those four.

/// In a report of what was done, only these still deny the word that ends it.
const NEGATIONS: &str =
    "not never cannot nor neither unable will would shall should could might may must yet";
const IRREGULAR_PASTS: &str = "built did done made ran wrote rewrote written split set put took";
const DETERMINERS: &str = "the a this that its our your my";
/// After the word, these begin a remark on it: "TASK_COMPLETE is wrong here".
const COPULAS: &str = "is was seems looks feels remains";
/// Only a remark that goes on with one of these states the word.
const APPROVALS: &str = "right correct true accurate appropriate warranted justified earned safe \
    fine ok okay due here confirmed reached achieved met done complete signaled signalled sent \
    emitted reported ready valid set my the";

/// Before the word, in its clause, these deny it, put it off or merely speak of it.
const DENIALS_BEFORE: &str = "not no never cannot without nor neither unable instead than avoid \
    withhold withholding hold holding premature early soon will would shall should could might \
    may must going plan about once when until unless if before after then later yet wait waiting \
    waits expects expect looks looking word said earlier";
/// The same, just after it.
const DENIALS_AFTER: &str = "not no cannot once when until unless if after later yet will would \
    should means pending premature withheld follows comes soon tomorrow next unnecessary";
/// Right before the word, these make it a plan: "fix the tests and signal TASK_COMPLETE".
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

/// The signal that the message states. A mention of one, as in code or a question, is no signal.
pub fn read(message: &str, replan_enabled: bool) -> Option<Signal> {
    let mut found = Vec::new();
    let mut lines = prose_lines(message).into_iter();
    while let Some(line) = lines.next() {
        if let Some(rest) = after_stated(line, BLOCKED) {
            let mut reason =
                rest.trim_start_matches(|c: char| c.is_whitespace() || ":：*`-–—.,".contains(c));
            if reason.is_empty() {
                reason = lines.next().unwrap_or(text::tail(message.trim(), 300));
            }
            return Some(Signal::Blocked(reason.trim().to_owned()));
        }
        if replan_enabled && after_stated(line, REPLAN).is_some() {
            found.push(Signal::Replan);
        } else if after_stated(line, WAITING).is_some() {
            found.push(Signal::Waiting);
        } else if after_stated(line, COMPLETE).is_some() {
            found.push(Signal::Complete);
        }
    }
    found.into_iter().min()
}

/// The lines that are neither blank nor in a code fence.
fn prose_lines(message: &str) -> Vec<&str> {
    let lines = Parsed::flat(message).lines.into_iter();
    lines
        .filter(|line| line.kind != Kind::Fenced && !line.source.trim().is_empty())
        .map(|line| line.source)
        .collect()
}

/// The rest of the line after `word`, if the line states it.
fn after_stated<'a>(line: &'a str, word: &str) -> Option<&'a str> {
    // These limits keep the time linear in the line's length.
    const MAX_OCCURRENCES: usize = 16;
    const CONTEXT: usize = 400;
    if line.trim_start().starts_with('>') {
        return None;
    }
    for (at, _) in line.match_indices(word).take(MAX_OCCURRENCES) {
        let before = line.get(..at)?;
        let after = line.get(at + word.len()..)?;
        if stands_alone(before, after)
            && !is_quoted(before, after)
            && !is_put_off(text::tail(before, CONTEXT), word)
            && !is_taken_back(word, text::head(after, CONTEXT))
        {
            return Some(after);
        }
    }
    None
}

/// Whether the word is no part of a longer name, such as `REPLAN.md` or `NOT_TASK_COMPLETE`.
fn stands_alone(before: &str, after: &str) -> bool {
    let has_prefix = before
        .strip_suffix('-')
        .unwrap_or(before)
        .ends_with(is_name_char);
    let has_suffix = match after.strip_prefix(['.', '-']) {
        Some(rest) => rest.starts_with(|c: char| c.is_ascii_lowercase()),
        None => after.starts_with(is_name_char),
    };
    !has_prefix && !has_suffix
}

fn is_name_char(c: char) -> bool {
    c.is_ascii_alphanumeric() || matches!(c, '_' | '/')
}

fn is_quoted(before: &str, after: &str) -> bool {
    let is_in_code = before.matches('`').count() % 2 == 1;
    // Code formatting around the word alone is emphasis; between other words it is a mention.
    let is_between_words = before
        .trim_end_matches(['`', '*', ' '])
        .ends_with(char::is_alphanumeric)
        || after
            .strip_prefix("` ")
            .is_some_and(|rest| rest.starts_with(char::is_lowercase));
    (before.matches('"').count() % 2 == 1 && after.contains('"'))
        || before.rfind('“') > before.rfind('”')
        || before.rfind('「') > before.rfind('」')
        || (before.ends_with(['\'', '‘']) && after.contains(['\'', '’']))
        || (is_in_code && is_between_words)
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
    is_listed(list, word) || word.ends_with("n't") || word.ends_with("'ll")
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
        .is_some_and(|first| is_listed(CONDITIONS, &first))
        && opening.next().is_none_or(|second| !second.ends_with("ing"));
    let mut clauses = sentence
        .trim_end_matches([':', ' ', '*', '`'])
        .rsplit(ends_clause);
    let clause: Vec<_> = words(clauses.next().unwrap_or_default()).collect();
    let is_plan = clause
        .iter()
        .rfind(|word| *word != "with")
        .is_some_and(|last| is_listed(SPEAKING, last))
        && !clause.iter().any(|word| word == "now");
    let denials = if word == WAITING || is_report(&clause) {
        NEGATIONS
    } else {
        DENIALS_BEFORE
    };
    // Before a colon, a denial is of something else: "Tests pass with no errors: TASK_COMPLETE".
    let is_denied = !sentence.trim_end_matches([' ', '*', '`']).ends_with(':')
        && clause.iter().any(|word| denies(denials, word));
    is_condition || is_plan || is_denied || contains_any(sentence, JAPANESE_CONDITIONS)
}

fn contains_any(text: &str, list: &str) -> bool {
    list.split(' ').any(|part| text.contains(part))
}

/// Whether the clause tells what was done, and is whole without the word:
/// "Implemented step 1 of the plan".
fn is_report(clause: &[String]) -> bool {
    let verb = clause
        .iter()
        .find(|word| !is_listed("i i've we we've have", word));
    let is_past = verb.is_some_and(|verb| verb.ends_with("ed") || is_listed(IRREGULAR_PASTS, verb));
    let is_whole = match clause {
        [.., before, _] if is_listed(DETERMINERS, before) => true,
        [.., last] => {
            !is_listed(DENIALS_BEFORE, last)
                && !is_listed("of to for on with", last)
                && !last.ends_with("ing")
        }
        [] => false,
    };
    is_past && is_whole
}

/// Whether what comes after the word questions, denies or postpones it.
fn is_taken_back(word: &str, after: &str) -> bool {
    let after = after.trim_start_matches(['*', '`']).replace(" - ", ", ");
    let mut clauses = after.split_inclusive(ends_clause);
    let clause = clauses.next().unwrap_or_default();
    let next = clauses.next().unwrap_or_default();
    let answer = next
        .trim_matches(|c: char| !c.is_alphanumeric())
        .to_lowercase();
    let is_retracted = words(clause).next().is_none()
        && !clause.ends_with(ends_sentence)
        && RETRACTIONS.contains(&answer.as_str());
    let following: Vec<_> = words(clause)
        .take_while(|next| !is_listed(REASONS, next))
        .take(4)
        .collect();
    let is_denied = if word == BLOCKED || word == WAITING {
        // What follows these is their reason, which is usually a lack or a wait.
        following.iter().take(2).any(|next| denies("not", next))
            || clause.contains("ではありません")
    } else {
        (word != REPLAN && is_remark_without_approval(&following))
            || following.iter().any(|next| denies(DENIALS_AFTER, next))
            || contains_any(clause, JAPANESE_DENIALS)
    };
    clause.ends_with(['?', '？']) || is_retracted || is_denied
}

/// Whether the words are like "seems dishonest", and not like "is now clearly right".
fn is_remark_without_approval(words: &[String]) -> bool {
    let Some((verb, rest)) = words.split_first() else {
        return false;
    };
    let judgement = rest.iter().find(|word| !is_adverb(word));
    is_listed(COPULAS, verb) && !judgement.is_some_and(|word| is_listed(APPROVALS, word))
}

fn is_adverb(word: &str) -> bool {
    word.ends_with("ly") || is_listed("now also then thus hereby therefore indeed", word)
}

fn words(text: &str) -> impl Iterator<Item = String> {
    let split = text.split(|c: char| !c.is_ascii_alphabetic() && !matches!(c, '\'' | '’'));
    split
        .filter(|word| !word.is_empty())
        .map(|word| word.to_lowercase().replace('’', "'"))
}

/// Whether the message ends by asking something. A list of options may follow the question.
pub fn ends_on_question(message: &str) -> bool {
    for line in prose_lines(text::tail(message, 4000)).into_iter().rev() {
        if asks(line) {
            return true;
        }
        if !is_option(line) {
            break;
        }
    }
    false
}

fn asks(line: &str) -> bool {
    line.contains("? ")
        || line.contains('？')
        || line
            .trim_end_matches(['*', '_', ')', ' ', '"'])
            .ends_with('?')
        || line.trim_end_matches('。').ends_with("ますか")
}

fn is_option(line: &str) -> bool {
    line.trim_start()
        .starts_with(|c: char| c.is_ascii_digit() || "-*•".contains(c))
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
