//! The shorthand that `decide` takes: `agree C1-C3, override I2: too costly`.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use super::review::{Decision, Row};
use crate::model::{Error, Message, Result, text};
use crate::say;

/// One verb and what follows it.
#[derive(Debug, PartialEq, Eq)]
pub struct Clause {
    pub decision: Decision,
    /// The words that name rows.
    targets: String,
    pub response: String,
}

/// A review's rows, to be found by their IDs. A row is known by its index.
pub struct RowIndex<'a> {
    rows: &'a [Row],
    by_id: HashMap<&'a str, Vec<usize>>,
}

/// An error whose hint is an example of the shorthand.
pub fn mistake(cause: Message) -> Error {
    let example = "agree C1-C3, override I2: too costly, defer I3 to ABC-12";
    Error::new(cause, say::decide_example(example))
}

/// Splits the shorthand only where a verb follows a separator and names rows, so a response may
/// hold commas and verbs.
pub fn clauses(shorthand: &str, index: &RowIndex) -> Result<Vec<Clause>> {
    let spaced = shorthand
        .replace(['、', '，'], ", ")
        .replace('：', ": ")
        .replace('\n', " ; ");
    let mut words = spaced.split_inclusive([' ', ',', ';', '\t']).peekable();
    let mut found: Vec<(Decision, String)> = Vec::new();
    while let Some(word) = words.next() {
        let next = words.peek().copied().unwrap_or_default();
        let may_begin_clause = found
            .last()
            .is_none_or(|(_, text)| may_end_clause(text) && index.may_be_target(next));
        if may_begin_clause && let Some(decision) = Decision::parse(word) {
            found.push((decision, String::new()));
        } else if let Some((_, text)) = found.last_mut() {
            text.push_str(word);
        } else if !word.trim().is_empty() {
            let word = text::clip(word.trim(), 40);
            let choices = say::choose_from(&word, &["agree", "override", "reject", "defer"]);
            return Err(mistake(say::not_a_decision(word, choices)));
        }
    }
    let clauses = found
        .iter()
        .map(|(decision, text)| Clause::new(*decision, text));
    Ok(clauses.collect())
}

fn may_end_clause(text: &str) -> bool {
    let text = text.trim_end();
    text.ends_with([',', ';', '.']) || text.ends_with(" and") || !text.contains([':', ' '])
}

/// The clause for each row. A row that is named beats `all` and `rest`, wherever they stand.
pub fn assign<'a>(
    clauses: &'a [Clause],
    index: &RowIndex,
    require_consider: bool,
) -> Result<BTreeMap<usize, &'a Clause>> {
    let mut assigned = BTreeMap::new();
    let mut named = BTreeMap::new();
    for clause in clauses {
        let mut all_or_rest = BTreeSet::new();
        let mut is_after_except = false;
        for word in clause.target_words() {
            match word.as_str() {
                "EXCEPT" | "BUT" => is_after_except = true,
                "ALL" => all_or_rest = index.matching(|row| row.needs_decision(require_consider)),
                "REST" => {
                    all_or_rest = index.matching(|row| {
                        row.needs_decision(require_consider) && row.missing().is_some()
                    });
                }
                _ if is_after_except => {
                    for row in index.named(&word)? {
                        all_or_rest.remove(&row);
                    }
                }
                _ => {
                    for row in index.named(&word)? {
                        let earlier = named.insert(row, clause);
                        if earlier.is_some_and(|earlier| earlier != clause) {
                            return Err(mistake(say::decided_twice(word)));
                        }
                    }
                }
            }
        }
        clause.check_complete()?;
        assigned.extend(all_or_rest.into_iter().map(|row| (row, clause)));
    }
    assigned.extend(named);
    Ok(assigned)
}

impl Clause {
    /// `text` is all that follows the verb.
    fn new(decision: Decision, text: &str) -> Self {
        let text = text
            .trim()
            .trim_end_matches(" and")
            .trim_end_matches([',', ';', ' ']);
        let (targets, response) = [":", " to ", " because "]
            .into_iter()
            .filter_map(|mark| text.split_once(mark))
            .min_by_key(|(targets, _)| targets.len())
            .unwrap_or((text, ""));
        Self {
            decision,
            targets: targets.to_owned(),
            response: text::one_line(response),
        }
    }

    /// The targets in upper case, without filler words.
    fn target_words(&self) -> impl Iterator<Item = String> {
        self.targets
            .split([' ', ',', ';', '&', '\t'])
            .map(|word| word.trim_end_matches('.').to_uppercase())
            .filter(|word| !matches!(word.as_str(), "" | "AND" | "WITH" | "THE" | "FOR"))
    }

    /// Fails if it names no row, or lacks the response that its decision needs.
    fn check_complete(&self) -> Result<()> {
        let lack = if self.target_words().next().is_none() {
            say::no_row_named()
        } else if let Some(lack) = self.decision.missing(&self.response) {
            lack
        } else {
            return Ok(());
        };
        let quoted = format!(
            "{} {}: ",
            self.decision.word(),
            text::clip(&self.targets, 60)
        );
        Err(mistake(Message::from(quoted).then(lack).then(".")))
    }
}

impl<'a> RowIndex<'a> {
    pub fn new(rows: &'a [Row]) -> Self {
        let mut by_id: HashMap<&str, Vec<usize>> = HashMap::new();
        for (index, row) in rows.iter().enumerate() {
            by_id.entry(&row.id).or_default().push(index);
        }
        Self { rows, by_id }
    }

    /// Whether the word after a verb looks like the start of its targets.
    fn may_be_target(&self, word: &str) -> bool {
        let word = word.trim_end_matches([' ', ',', ';', ':']).to_uppercase();
        let range_start = word.split(['-', '–', '.']).next().unwrap_or_default();
        self.by_id.contains_key(word.as_str())
            || self.by_id.contains_key(range_start)
            || word.contains(char::is_numeric)
            || matches!(word.as_str(), "ALL" | "REST" | "WITH" | "THE")
    }

    fn matching(&self, is_wanted: impl Fn(&Row) -> bool) -> BTreeSet<usize> {
        let rows = self.rows.iter().enumerate();
        rows.filter(|(_, row)| is_wanted(row))
            .map(|(index, _)| index)
            .collect()
    }

    /// The rows that `C2`, `C1-C3` or `C1-3` names.
    fn named(&self, word: &str) -> Result<Vec<usize>> {
        if let Some(rows) = self.by_id.get(word).cloned().or_else(|| self.range(word)) {
            return Ok(rows);
        }
        let ids: Vec<_> = self.rows.iter().map(|row| row.id.as_str()).collect();
        let ids = text::clip(&ids.join(", "), 300);
        Err(mistake(say::no_such_row(text::clip(word, 40), ids)))
    }

    /// The rows from one ID to another whose IDs have the same prefix as the first.
    fn range(&self, word: &str) -> Option<Vec<usize>> {
        let (from, to) = word
            .split_once("..")
            .or_else(|| word.split_once(['-', '–']))?;
        let prefix = from.trim_end_matches(char::is_numeric);
        let first = self.first_with_id(from)?;
        let last = self
            .first_with_id(to)
            .or_else(|| self.first_with_id(&format!("{prefix}{to}")))?;
        let rows: Vec<_> = (first..=last)
            .filter(|&index| {
                self.rows
                    .get(index)
                    .is_some_and(|row| row.id.starts_with(prefix))
            })
            .collect();
        rows.ends_with(&[last]).then_some(rows)
    }

    fn first_with_id(&self, id: &str) -> Option<usize> {
        self.by_id.get(id)?.first().copied()
    }
}
