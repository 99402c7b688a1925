//! The number that begins a title: `Task 3:`, `T001`, `Step 2`, `1.2`.

use super::topic::Topic;
use crate::model::text;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Unit {
    Task,
    Step,
    /// Holds steps, or else is one.
    Phase,
    /// A number with no word before it.
    Bare,
}

impl Unit {
    /// The unit of the number that begins the title.
    pub fn of(title: &str) -> Option<Self> {
        Numbering::of(title).map(|numbering| numbering.unit)
    }
}

/// Whether the title begins with a word and a number, such as `Task 3` or `Phase 2`.
pub fn has_named_unit(title: &str) -> bool {
    Unit::of(title).is_some_and(|unit| unit != Unit::Bare)
}

const UNITS_BEFORE: &[(Unit, &str)] = &[
    (
        Unit::Task,
        "task タスク 任务 任務 작업 태스크 tarea tarefa tâche aufgabe задача t us story",
    ),
    (
        Unit::Step,
        "step change fix ステップ 手順 步骤 步驟 改动 단계 paso passo étape schritt шаг bước",
    ),
    (
        Unit::Phase,
        "phase stage part milestone session chunk track wave batch sprint slice commit pr \
         フェーズ 阶段 階段 fase etapa этап фаза component",
    ),
];

const NUMERALS: &str = "一二三四五六七八九十";

const UNITS_AFTER: &[(Unit, &str)] = &[
    (Unit::Step, "步"),
    (Unit::Step, "단계"),
    (Unit::Phase, "阶段"),
    (Unit::Phase, "階段"),
    (Unit::Phase, "段階"),
];

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Numbering {
    pub unit: Unit,
    pub number: String,
}

impl Numbering {
    pub fn of(title: &str) -> Option<Self> {
        let title = title
            .strip_prefix("[x]")
            .unwrap_or(title)
            .trim_start_matches(|c: char| !c.is_alphanumeric());
        let title = text::head(title, 80).to_lowercase();
        let (unit, number) = with_unit_before(&title)
            .or_else(|| with_unit_after(&title))
            .or_else(|| Some((Unit::Bare, bare_number(&title)?)))?;
        Some(Self {
            unit,
            number: number.to_owned(),
        })
    }

    /// Whether this is `2.1` to the other's `2`.
    pub fn is_part_of(&self, other: &Self) -> bool {
        self.number
            .strip_prefix(&other.number)
            .is_some_and(|rest| rest.starts_with('.'))
    }
}

/// The letters, digits and inner full stops that begin the text, and the rest.
fn token(text: &str) -> (&str, &str) {
    let token = text
        .split(|c: char| !c.is_ascii_alphanumeric() && c != '.' && !is_numeral(c))
        .next()
        .unwrap_or_default()
        .trim_end_matches('.');
    (token, text.strip_prefix(token).unwrap_or_default())
}

fn is_numeral(c: char) -> bool {
    c.is_numeric() || (!c.is_ascii() && NUMERALS.contains(c))
}

/// `task 3` and `任务一` have their unit before the number.
fn with_unit_before(title: &str) -> Option<(Unit, &str)> {
    let (word, rest) = title.split_at(title.find(|c: char| !c.is_alphabetic() || is_numeral(c))?);
    let (unit, _) = UNITS_BEFORE
        .iter()
        .find(|(_, words)| text::is_listed(words, word))?;
    Some((*unit, number_after(word, rest)?))
}

/// The number that begins `rest`, which follows the unit's `word`.
fn number_after<'a>(word: &str, rest: &'a str) -> Option<&'a str> {
    let (number, title) = token(rest.trim_start_matches([' ', '#', '-', '\u{3000}']));
    let is_set_off = title
        .trim_start()
        .starts_with([':', '：', '.', '-', '–', '—', '·', '(', '（'])
        || title.is_empty();
    let digits = number
        .chars()
        .filter(|c| c.is_numeric() || !c.is_ascii())
        .count();
    let letters = number.chars().filter(char::is_ascii_alphabetic).count();
    let is_number = match word {
        // `T001` and `T1:` are tasks, and `T5 model` is not.
        "t" => {
            !rest.starts_with(' ')
                && number.starts_with(char::is_numeric)
                && (digits >= 2 || is_set_off)
        }
        // `Tasks:` is not task S.
        _ if digits == 0 => letters == 1 && is_set_off && rest.starts_with(' '),
        // `Fix 404 pages` is not fix 404.
        "change" | "fix" => letters <= 1 && is_set_off,
        _ => {
            letters <= 2
                && (rest.starts_with(' ') || !number.starts_with(|c: char| c.is_ascii_alphabetic()))
        }
    };
    if !is_number {
        return None;
    }
    // `Phase 1 verification` is about the phase, and is not another one.
    let is_remark = !is_set_off
        && word != "t"
        && matches!(
            Topic::of(title),
            Topic::Verification | Topic::Criteria | Topic::Aside
        );
    if is_remark { None } else { Some(number) }
}

/// `第一步` and `1단계` have their unit after the number.
fn with_unit_after(title: &str) -> Option<(Unit, &str)> {
    let (number, rest) = token(title.trim_start_matches(['第', ' ']));
    let (unit, _) = UNITS_AFTER
        .iter()
        .find(|(_, word)| rest.trim_start().starts_with(word))?;
    let is_number = !number.is_empty() && !number.contains(|c: char| c.is_ascii_alphabetic());
    is_number.then_some((*unit, number))
}

/// `1.`, `2)`, `1.2`, `A1.` and `B.` are numbers. `3 retries` and `2026-01-05` have none.
fn bare_number(title: &str) -> Option<&str> {
    let (number, rest) = token(title);
    let letters = number.chars().filter(char::is_ascii_alphabetic).count();
    let is_set_off = rest.starts_with(['.', ')', ':', '、', '．', '）']) || rest.starts_with(" —");
    let is_dotted = number.contains('.') && number.contains(char::is_numeric);
    (!number.is_empty() && letters <= 1 && (is_set_off || is_dotted)).then_some(number)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_number_is_read_with_its_unit() {
        for (title, unit, number) in [
            ("✅ Task 12: Parse", Unit::Task, "12"),
            ("Task B3 Parse", Unit::Task, "b3"),
            ("T001 [P] Parse", Unit::Task, "001"),
            ("任务一：解析", Unit::Task, "一"),
            ("第二步：解析", Unit::Step, "二"),
            ("Step 2.1: Parse", Unit::Step, "2.1"),
            ("Phase A — Parse", Unit::Phase, "a"),
            ("* 1.2 Parse", Unit::Bare, "1.2"),
            ("3. Parse", Unit::Bare, "3"),
        ] {
            assert_eq!(
                Numbering::of(title),
                Some(Numbering {
                    unit,
                    number: number.into()
                }),
                "{title}"
            );
        }
    }

    #[test]
    fn look_alikes_have_none() {
        for title in [
            "Tasks:",
            "Task list",
            "Fix a typo",
            "Fix 404 pages",
            "3 retries",
            "Phase 1 verification",
            "T5 model",
        ] {
            assert_eq!(Numbering::of(title), None, "{title}");
        }
    }
}
