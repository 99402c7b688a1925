//! What a list says of the order of its tasks: which need which, and which may run side by side.

use std::collections::{BTreeSet, HashMap};

use super::Listed;
use crate::documents::numbering::Numbering;

/// What introduces the tasks that one needs, in lower case.
const NEEDS: [&str; 9] = [
    "depends on",
    "depends_on",
    "depends:",
    "dependencies",
    "blocked by",
    "requires t",
    "(after",
    "after t",
    "依存",
];

/// What may stand between the tasks that are named there.
const FILLERS: [&str; 5] = ["and", "task", "tasks", "t", "on"];

/// What a list states of one task in fields of its own.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Stated {
    pub id: Option<String>,
    /// None if it says nothing, which is not the same as needing nothing.
    pub needs: Option<Vec<String>>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Order {
    /// The positions of the tasks that it needs.
    pub needs: Vec<usize>,
    /// Tasks of one group may run side by side, unless one needs another or they share a file.
    pub group: Option<usize>,
    /// The files that it names, if it is in a group.
    pub files: BTreeSet<String>,
}

/// One for each task. An ID that no task has is taken for work that is done elsewhere.
pub fn of(tasks: &[Listed]) -> Vec<Order> {
    let mut positions = HashMap::new();
    for (position, task) in tasks.iter().enumerate() {
        let written = || Some(id(&Numbering::of(&task.title)?.number));
        if let Some(own) = task.stated.id.clone().or_else(written) {
            positions.entry(own).or_insert(position);
        }
    }
    let needs: Vec<_> = tasks
        .iter()
        .map(|task| {
            task.stated
                .needs
                .clone()
                .or_else(|| written_needs(&task.text))
        })
        .collect();
    // Where every task but the first says what it needs, nothing else orders them.
    let is_complete = tasks.len() > 1 && needs.iter().skip(1).all(Option::is_some);

    let mut orders: Vec<Order> = Vec::new();
    for (position, (task, needs)) in tasks.iter().zip(needs).enumerate() {
        let earlier = position
            .checked_sub(1)
            .and_then(|at| Some((tasks.get(at)?, orders.get(at)?.group?)));
        let group = match earlier {
            _ if is_complete => Some(0),
            _ if !is_marked_parallel(task) => None,
            Some((earlier, group)) if earlier.section == task.section => Some(group),
            _ => Some(position),
        };
        let needed = needs
            .iter()
            .flatten()
            .filter_map(|needed| positions.get(needed).copied());
        orders.push(Order {
            needs: needed.filter(|needed| *needed != position).collect(),
            group,
            files: if group.is_some() {
                named_files(&task.text)
            } else {
                BTreeSet::new()
            },
        });
    }
    orders
}

/// `T007`, `#7` and `7` are one ID.
pub(super) fn id(written: &str) -> String {
    written
        .trim_start_matches(['t', 'T', '#'])
        .trim_start_matches('0')
        .to_lowercase()
}

fn is_marked_parallel(task: &Listed) -> bool {
    let heading = task
        .section
        .rsplit(" > ")
        .next()
        .unwrap_or_default()
        .to_lowercase();
    task.title.contains("[P]")
        || (heading.starts_with("wave ") && Numbering::of(&heading).is_some())
}

/// Reads "depends on T001, T003-T005" and "Dependencies: none".
fn written_needs(text: &str) -> Option<Vec<String>> {
    let text = text.to_lowercase();
    let mut found: Option<Vec<String>> = None;
    for marker in NEEDS {
        for (at, _) in text.match_indices(marker).take(8) {
            let rest = text
                .get(at + marker.trim_end_matches(" t").len()..)
                .unwrap_or_default();
            let clause = rest.split(['\n', ')']).next().unwrap_or_default();
            let words = clause.split(|c: char| !c.is_ascii_alphanumeric() && !".-".contains(c));
            let words = words.map(|word| word.trim_matches(['.', '-']));
            for word in words.filter(|word| !word.is_empty() && !FILLERS.contains(word)) {
                match ids_in(word) {
                    Some(ids) => found.get_or_insert_default().extend(ids),
                    None => break,
                }
            }
        }
    }
    found
}

/// None if the word names no task.
fn ids_in(word: &str) -> Option<Vec<String>> {
    const MAX_RANGE: u32 = 1000;
    if word == "none" {
        return Some(Vec::new());
    }
    if let Some((first, last)) = word.split_once('-') {
        let range = id(first).parse::<u32>().ok()?..=id(last).parse().ok()?;
        return Some(
            range
                .take(MAX_RANGE as usize)
                .map(|number| number.to_string())
                .collect(),
        );
    }
    let id = id(word);
    id.starts_with(|c: char| c.is_ascii_digit())
        .then(|| vec![id])
}

/// Each by its name alone, since one task may give a path where another does not.
fn named_files(text: &str) -> BTreeSet<String> {
    let words = text.split(|c: char| !c.is_alphanumeric() && !"._-".contains(c));
    let names = words.map(|word| word.trim_end_matches('.')).filter(|word| {
        word.rsplit_once('.').is_some_and(|(stem, extension)| {
            stem.len() != 1
                && extension.len() <= 6
                && extension.starts_with(|c: char| c.is_ascii_lowercase())
        })
    });
    names.map(str::to_owned).collect()
}

/// The positions, each after those that it needs, and otherwise as they are listed.
/// The error is a cycle.
pub fn sorted(orders: &[Order]) -> Result<Vec<usize>, Vec<usize>> {
    let mut sorted = Vec::new();
    let mut placed = BTreeSet::new();
    for start in 0..orders.len() {
        let mut path = vec![start];
        while let Some(&position) = path.last() {
            let needs = orders
                .get(position)
                .map(|order| order.needs.as_slice())
                .unwrap_or_default();
            match needs.iter().find(|needed| !placed.contains(*needed)) {
                Some(needed) => match path.iter().position(|earlier| earlier == needed) {
                    Some(first) => return Err(path.split_off(first)),
                    None => path.push(*needed),
                },
                None => {
                    if placed.insert(position) {
                        sorted.push(position);
                    }
                    path.pop();
                }
            }
        }
    }
    Ok(sorted)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn orders(list: &str) -> Vec<Order> {
        of(&crate::documents::tasks::read("tasks.md", list)
            .unwrap()
            .tasks)
    }

    fn groups(list: &str) -> Vec<Option<usize>> {
        orders(list).iter().map(|order| order.group).collect()
    }

    #[test]
    fn needs_are_read_as_people_write_them() {
        let start = "- [ ] T001 A\n- [ ] T002 B\n- [ ] T003 C\n- [ ] T004 D ";
        for (words, needs) in [
            ("(depends on T001, T003)", vec![0, 2]),
            ("after T001-T003 are done", vec![0, 1, 2]),
            ("\n  **Depends on:** Task 2 and Task 3", vec![1, 2]),
            ("\n  - Blocked by #1", vec![0]),
            ("that depends on the 3 settings", vec![]),
            ("installs dependencies in 2 steps", vec![]),
            ("(depends on T099)", vec![]),
        ] {
            assert_eq!(
                orders(&format!("{start}{words}\n"))[3].needs,
                needs,
                "{words}"
            );
        }
    }

    #[test]
    fn marks_waves_and_complete_needs_make_groups() {
        let marked = "- [ ] [P] A\n- [ ] [P] B\n- [ ] C\n- [ ] [P] D\n## Next\n- [ ] [P] E\n";
        assert_eq!(groups(marked), [Some(0), Some(0), None, Some(3), Some(4)]);
        assert_eq!(
            groups("## Wave 1\n- [ ] A\n- [ ] B\n## Wave 2\n- [ ] C\n"),
            [Some(0), Some(0), Some(2)]
        );
        assert_eq!(
            groups("- [ ] T01 A\n- [ ] T02 B. Depends on: none\n"),
            [Some(0), Some(0)]
        );
        assert_eq!(groups("- [ ] A\n- [ ] B\n"), [None, None]);
    }

    #[test]
    fn a_task_comes_after_what_it_needs_and_a_cycle_is_named() {
        assert_eq!(
            sorted(&orders(
                "- [ ] T01 A (depends on T03)\n- [ ] T02 B\n- [ ] T03 C\n"
            )),
            Ok(vec![2, 0, 1])
        );
        let cycle = "- [ ] T01 A\n- [ ] T02 B (depends on T03)\n- [ ] T03 C (depends on T02)\n";
        assert_eq!(sorted(&orders(cycle)), Err(vec![1, 2]));
    }
}
