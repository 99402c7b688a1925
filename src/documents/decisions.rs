//! `decide`: a person's decisions, in a line of shorthand, written into the review's table.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use super::review::{self, Decision, Row, rewrite};
use crate::model::{Error, Message, Result, text};
use crate::say;

#[derive(Debug, PartialEq, Eq)]
struct Clause {
    decision: Decision,
    targets: String,
    response: String,
}

fn misread(cause: Message) -> Error {
    let example = "agree C1-C3, override I2: too costly, defer I3 to ABC-12";
    Error::new(cause, say::decide_example(example))
}

/// Splits the shorthand where a verb follows a separator and names rows, so a response may hold commas and verbs.
fn clauses(shorthand: &str, ids: &Ids) -> Result<Vec<Clause>> {
    let spaced = shorthand
        .replace(['、', '，'], ", ")
        .replace('：', ": ")
        .replace('\n', " ; ");
    let mut words = spaced.split_inclusive([' ', ',', ';', '\t']).peekable();
    let mut found: Vec<(Decision, String)> = Vec::new();
    while let Some(word) = words.next() {
        let after_separator = found.last().is_none_or(|(_, text)| {
            let text = text.trim_end();
            text.ends_with([',', ';', '.']) || text.ends_with(" and") || !text.contains([':', ' '])
        });
        let next = words
            .peek()
            .map(|next| next.trim_end_matches([' ', ',', ';', ':']).to_lowercase())
            .unwrap_or_default();
        let first_id = next.split(['-', '–', '.']).next().unwrap_or_default();
        let is_id = [&next, first_id]
            .iter()
            .any(|id| ids.contains_key(id.to_uppercase().as_str()));
        let names_rows = is_id
            || next.contains(char::is_numeric)
            || matches!(next.as_str(), "all" | "rest" | "with" | "the");
        match (
            Decision::parse(word).filter(|_| found.is_empty() || (after_separator && names_rows)),
            found.last_mut(),
        ) {
            (Some(decision), _) => found.push((decision, String::new())),
            (None, Some((_, text))) => text.push_str(word),
            (None, None) if word.trim().is_empty() => {}
            (None, None) => {
                let word = text::clip(word.trim(), 40);
                let choices = say::choose_from(&word, &["agree", "override", "reject", "defer"]);
                return Err(misread(say::not_a_decision(word, choices)));
            }
        }
    }
    let clause = |(decision, text): (Decision, String)| {
        let text = text
            .trim()
            .trim_end_matches(" and")
            .trim_end_matches([',', ';', ' ']);
        let splits = [":", " to ", " because "]
            .into_iter()
            .filter_map(|mark| text.split_once(mark));
        let (targets, response) = splits
            .min_by_key(|(targets, _)| targets.len())
            .unwrap_or((text, ""));
        Clause {
            decision,
            targets: targets.to_owned(),
            response: text::one_line(response),
        }
    };
    Ok(found.into_iter().map(clause).collect())
}

/// The indexes of the rows that have each ID.
type Ids<'a> = HashMap<&'a str, Vec<usize>>;

fn ids(rows: &[Row]) -> Ids<'_> {
    let mut ids = Ids::new();
    for (index, row) in rows.iter().enumerate() {
        ids.entry(&row.id).or_default().push(index);
    }
    ids
}

/// The rows, by index, that `C2`, `C1-C3` or `C1-3` names.
fn named(word: &str, rows: &[Row], ids: &Ids) -> Result<Vec<usize>> {
    let find = |id: &str| ids.get(id)?.first().copied();
    let range = || {
        let (from, to) = word
            .split_once("..")
            .or_else(|| word.split_once(['-', '–']))?;
        let prefix = from.trim_end_matches(char::is_numeric);
        let (first, last) = (
            find(from)?,
            find(to).or_else(|| find(&format!("{prefix}{to}")))?,
        );
        let of_its_kind = |index: &usize| {
            rows.get(*index)
                .is_some_and(|row| row.id.starts_with(prefix))
        };
        (first <= last && of_its_kind(&last)).then(|| (first..=last).filter(of_its_kind).collect())
    };
    ids.get(word).cloned().or_else(range).ok_or_else(|| {
        let ids = text::clip(
            &rows
                .iter()
                .map(|row| row.id.as_str())
                .collect::<Vec<_>>()
                .join(", "),
            300,
        );
        let word = text::clip(word, 40);
        misread(say::no_such_row(word, ids))
    })
}

/// The clause for each row, by index. A row that is named beats `all` and `rest`, wherever they stand.
fn assign<'a>(
    clauses: &'a [Clause],
    rows: &[Row],
    require_consider: bool,
) -> Result<BTreeMap<usize, &'a Clause>> {
    let ids = ids(rows);
    let (mut sweeping, mut particular) = (BTreeMap::new(), BTreeMap::new());
    for clause in clauses {
        let (mut swept, mut excepting, mut any) = (BTreeSet::new(), false, false);
        for word in clause
            .targets
            .split([' ', ',', ';', '&', '\t'])
            .map(|word| word.trim_end_matches('.').to_uppercase())
        {
            match word.as_str() {
                "" | "AND" | "WITH" | "THE" | "FOR" => continue,
                "EXCEPT" | "BUT" => excepting = true,
                "ALL" | "REST" => {
                    let wanted = |row: &Row| {
                        row.is_needed(require_consider) && (word == "ALL" || row.lack().is_some())
                    };
                    swept = rows
                        .iter()
                        .enumerate()
                        .filter(|(_, row)| wanted(row))
                        .map(|(index, _)| index)
                        .collect();
                }
                _ if excepting => {
                    for index in named(&word, rows, &ids)? {
                        swept.remove(&index);
                    }
                }
                _ => {
                    for index in named(&word, rows, &ids)? {
                        if particular
                            .insert(index, clause)
                            .is_some_and(|earlier| earlier != clause)
                        {
                            return Err(misread(say::decided_twice(word)));
                        }
                    }
                }
            }
            any = true;
        }
        let lack = if any {
            clause.decision.lack(&clause.response)
        } else {
            Some(say::no_row_named())
        };
        if let Some(lack) = lack {
            return Err(misread(
                Message::from(format!(
                    "{} {}: ",
                    clause.decision.word(),
                    text::clip(&clause.targets, 60)
                ))
                .then(lack)
                .then("."),
            ));
        }
        sweeping.extend(swept.into_iter().map(|index| (index, clause)));
    }
    sweeping.append(&mut particular);
    Ok(sweeping)
}

/// The review with the decisions filled in, and the rows that were decided, as they now read.
/// Text is only added. What a decision replaces stays in its cell, struck out.
pub fn fill_in(
    review: &str,
    shorthand: &str,
    require_consider: bool,
) -> Result<(String, Vec<Row>)> {
    let rows = review::rows(review).unwrap_or_default();
    let clauses = clauses(shorthand, &ids(&rows))?;
    let assigned = assign(&clauses, &rows, require_consider)?;
    if assigned.is_empty() {
        return Err(misread(say::decides_no_row()));
    }
    let mut entries = Vec::new();
    for (index, clause) in &assigned {
        let Some(row) = rows.get(*index) else {
            continue;
        };
        if row.flaw().is_some() {
            return Err(misread(say::cells_unclear(&row.id, row.line + 1)));
        }
        entries.push(rewrite::Entry {
            row,
            decision: clause.decision,
            response: &clause.response,
        });
    }
    let filled = rewrite::with_decisions(review, &rows, &entries);
    let read_back = review::rows(&filled).unwrap_or_default();
    let mut decided = Vec::new();
    for (index, row) in rows.iter().enumerate() {
        let unclear = || misread(say::cells_unclear(&row.id, row.line + 1));
        let now = read_back
            .get(index)
            .filter(|now| now.line == row.line)
            .ok_or_else(unclear)?;
        if let Some(clause) = assigned.get(&index) {
            if now.decision() != Some(clause.decision) || now.lack().is_some() {
                return Err(unclear());
            }
            decided.push(now.clone());
        }
    }
    Ok((filled, decided))
}

#[cfg(test)]
mod tests {
    use super::*;

    const REVIEW: &str = "# R\n\n| ID | Severity | Decision | Response |\n|-|-|-|-|\n| C1 | Critical | | |\n\
        | C2 | Critical | | |\n| C3 | Critical |\n| I1 | Important | agreed | |\n| N1 | Consider | | |\n\nEnd\n";

    fn outcome(shorthand: &str) -> String {
        match fill_in(REVIEW, shorthand, false) {
            Ok((review, decided)) => {
                assert!(
                    decided
                        .iter()
                        .all(|row| review::rows(&review).unwrap().contains(row)),
                    "{review}"
                );
                let row = |row: &Row| format!("{}={}:{}", row.id, row.cells[2], row.response());
                decided.iter().map(row).collect::<Vec<_>>().join(" ")
            }
            Err(error) => say::in_english(&error.cause),
        }
    }

    #[test]
    fn the_shorthand_fills_in_the_table() {
        for (shorthand, decided) in [
            ("agree C1-C3", "C1=agreed: C2=agreed: C3=agreed:"),
            ("Agree c1-2,n1", "C1=agreed: C2=agreed: N1=agreed:"),
            ("agree all except C2 and C3", "C1=agreed: I1=agreed:"),
            (
                "reject C1: no, agree the rest",
                "C1=rejected:no C2=agreed: C3=agreed:",
            ),
            (
                "override C2: slow, reject it | later; defer C3 to #12",
                "C2=override:slow, reject it \\| later C3=deferred:#12",
            ),
            (
                "defer C1 to https://e.example/1 and agree C2",
                "C1=deferred:https://e.example/1 C2=agreed:",
            ),
        ] {
            assert_eq!(outcome(shorthand), decided);
        }
    }

    #[test]
    fn a_row_that_would_read_back_otherwise_is_left_alone() {
        let error = fill_in(
            "id|severity|decision|response\nC1|`a|b`|`\n",
            "agree all",
            false,
        )
        .unwrap_err();
        assert!(
            say::in_english(&error.cause).contains("C1 are unclear"),
            "{error:?}"
        );
    }

    #[test]
    fn a_mistake_is_named() {
        for (shorthand, cause) in [
            ("agre C1", "Did you mean `agree`"),
            ("agree C1-C9", "no `C1-C9`"),
            ("agree C3-C1", "no `C3-C1`"),
            ("override C1", "needs a response"),
            ("defer C1 to later", "needs an issue"),
            ("agree C1, reject C1: no", "twice"),
            ("agree", "no row"),
            ("", "no row"),
        ] {
            assert!(
                outcome(shorthand).contains(cause),
                "{shorthand}: {}",
                outcome(shorthand)
            );
        }
    }
}
