//! Searching the lines of patches as they come, so that their size does not matter.

use std::collections::{BTreeMap, BTreeSet};
use std::io::{self, BufRead};
use std::ops::Range;

use super::{Git, GitResult};

const OPTIONS: &str = "--patch --no-renames --no-color --no-ext-diff --no-textconv --no-prefix \
    --inter-hunk-context=0 --diff-algorithm=myers --indent-heuristic";

enum Line<'a> {
    /// The lines of the old file that a hunk covers, counted from 0.
    Hunk(Range<usize>),
    Added(&'a str),
}

/// The files in which any commit of the range, or all of them together, adds such a line.
pub fn ever_adding(
    git: &Git,
    from: Option<&str>,
    to: &str,
    is_wanted: fn(&str) -> bool,
) -> GitResult<BTreeSet<String>> {
    let range = from.map_or(to.to_owned(), |from| format!("{from}..{to}"));
    files_adding(
        git,
        &[
            "log",
            "--format=",
            "--no-show-signature",
            "--no-relative",
            "--root",
            &range,
        ],
        is_wanted,
    )
}

/// The files that gain such a line between two trees.
pub fn adding(
    git: &Git,
    from: &str,
    to: &str,
    is_wanted: fn(&str) -> bool,
) -> GitResult<BTreeSet<String>> {
    files_adding(git, &["diff-tree", "-r", from, to], is_wanted)
}

fn files_adding(
    git: &Git,
    command: &[&str],
    is_wanted: fn(&str) -> bool,
) -> GitResult<BTreeSet<String>> {
    search(
        git,
        command,
        "--unified=0",
        move |found: &mut BTreeSet<_>, path, line| {
            if matches!(line, Line::Added(text) if is_wanted(text)) {
                found.insert(path.to_owned());
            }
        },
    )
}

/// For each file, the lines of its old version that each hunk covers, with their context.
pub fn hunks(git: &Git, from: &str, to: &str) -> GitResult<BTreeMap<String, Vec<Range<usize>>>> {
    search(
        git,
        &["diff-tree", "-r", from, to],
        "--unified=3",
        |found: &mut BTreeMap<_, Vec<_>>, path, line| {
            if let Line::Hunk(lines) = line {
                found.entry(path.to_owned()).or_default().push(lines);
            }
        },
    )
}

fn search<Found: Default + Send + 'static>(
    git: &Git,
    command: &[&str],
    context: &str,
    visit: impl Fn(&mut Found, &str, Line) + Send + 'static,
) -> GitResult<Found> {
    let mut arguments = command.to_vec();
    arguments.extend(OPTIONS.split_whitespace().chain([context, "--"]));
    let git = git.clone().with_settings(&["core.quotePath=false"]);
    git.stream(&arguments, Vec::new(), move |output| {
        let mut found = Found::default();
        read(output, |path, line| visit(&mut found, path, line))?;
        Ok(found)
    })
}

fn read(output: &mut dyn BufRead, mut visit: impl FnMut(&str, Line)) -> io::Result<()> {
    let mut path = String::new();
    let mut is_in_hunk = false;
    for line in output.split(b'\n') {
        let line = line?;
        let line = String::from_utf8_lossy(&line);
        if line.starts_with("diff ") {
            is_in_hunk = false;
        } else if let Some(header) = line.strip_prefix("@@ -") {
            is_in_hunk = true;
            if let Some(lines) = old_lines(header) {
                visit(&path, Line::Hunk(lines));
            }
        } else if !is_in_hunk && let Some(name) = line.strip_prefix("+++ ") {
            name.trim_end_matches('\t')
                .trim_matches('"')
                .clone_into(&mut path);
        } else if is_in_hunk && let Some(text) = line.strip_prefix('+') {
            visit(&path, Line::Added(text));
        }
    }
    Ok(())
}

/// Reads `12,7 +12,8 @@`.
fn old_lines(header: &str) -> Option<Range<usize>> {
    let old = header.split(' ').next()?;
    let (first, count) = old.split_once(',').unwrap_or((old, "1"));
    let start = first.parse::<usize>().ok()?.checked_sub(1)?;
    Some(start..start + count.parse::<usize>().ok()?)
}
