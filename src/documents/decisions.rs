//! `decide`: a person's decisions, in a line of shorthand, written into the review's table.

use std::collections::HashMap;

use super::review::rewrite::{self, RowDecision};
use super::review::{self, Row};
use super::shorthand::{self, RowIndex, mistake};
use crate::model::{Error, Result};
use crate::say;

/// The review with the decisions filled in, and the rows that were decided, as they now read.
/// Text is only added. What a decision replaces stays in its cell, struck out.
pub fn fill_in(
    review: &str,
    shorthand: &str,
    require_consider: bool,
) -> Result<(String, Vec<Row>)> {
    let rows = review::rows(review).unwrap_or_default();
    let index = RowIndex::new(&rows);
    let clauses = shorthand::clauses(shorthand, &index)?;
    let assigned = shorthand::assign(&clauses, &index, require_consider)?;
    if assigned.is_empty() {
        return Err(mistake(say::decides_no_row()));
    }

    let mut decisions = Vec::new();
    for (position, row) in rows.iter().enumerate() {
        if let Some(clause) = assigned.get(&position) {
            if row.has_unclear_cells() {
                return Err(cells_unclear(row));
            }
            decisions.push(RowDecision {
                row,
                decision: clause.decision,
                response: &clause.response,
            });
        }
    }
    let filled = rewrite::with_decisions(review, &rows, &decisions);

    // Every row must read back, with the decision that it was given.
    let read_back = review::rows(&filled).unwrap_or_default();
    let by_line: HashMap<_, _> = read_back.iter().map(|row| (row.line, row)).collect();
    let by_finding: HashMap<_, _> = read_back.iter().map(|row| (row.finding(), row)).collect();
    let mut decided = Vec::new();
    for (position, row) in rows.iter().enumerate() {
        let now = if row.is_in_table {
            by_line.get(&row.line)
        } else {
            by_finding.get(row.finding())
        };
        let Some(&now) = now else {
            return Err(cells_unclear(row));
        };
        if let Some(clause) = assigned.get(&position) {
            if now.decision() != Some(clause.decision) || now.missing().is_some() {
                return Err(cells_unclear(row));
            }
            decided.push(now.clone());
        }
    }
    Ok((filled, decided))
}

fn cells_unclear(row: &Row) -> Error {
    mistake(say::cells_unclear(&row.id, row.line + 1))
}

#[cfg(test)]
mod tests {
    use super::*;

    const REVIEW: &str = "# R\n\n| ID | Severity | Decision | Response |\n|-|-|-|-|\n\
        | C1 | Critical | | |\n\
        | C2 | Critical | | |\n| C3 | Critical |\n| I1 | Important | agreed | |\n\
        | N1 | Consider | | |\n\nEnd\n";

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
