//! A trivial bypass is checked against the real edit.

use std::collections::HashMap;

use serde::{Deserialize, Serialize};

pub const MAX_LINES: usize = 3;

/// What has been changed under the bypass so far.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Spent {
    file: Option<String>,
    lines: usize,
}

impl Spent {
    /// With this change added; none if that is no longer trivial.
    pub fn plus(&self, files: &[&str], lines: Option<usize>) -> Option<Self> {
        let (file, lines) = (*files.first()?, self.lines.saturating_add(lines?));
        let one_file = files.iter().copied().chain(self.file.as_deref()).all(|other| other == file);
        (one_file && !file.is_empty() && lines <= MAX_LINES).then(|| Self { file: Some(file.to_owned()), lines })
    }
}

/// The lines that differ, in linear time. A line that is rewritten counts once.
pub fn lines_between(old: &str, new: &str) -> usize {
    let mut balance: HashMap<&str, isize> = HashMap::new();
    old.lines().for_each(|line| *balance.entry(line).or_default() -= 1);
    new.lines().for_each(|line| *balance.entry(line).or_default() += 1);
    let total = |sign: isize| balance.values().map(|count| (count * sign).max(0).unsigned_abs()).sum::<usize>();
    match total(1).max(total(-1)) {
        // The same lines, in another order.
        0 => old.lines().zip(new.lines()).filter(|(old, new)| old != new).count(),
        lines => lines,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn context_around_a_change_is_not_counted() {
        assert_eq!(lines_between("a\nb\nc\nd\ne", "a\nB\nc\nd\ne"), 1);
        assert_eq!(lines_between("a", "x\nx\nx\nx\na"), 4);
        assert_eq!(lines_between("a\nb\nc\nd", "d\nc\nb\na"), 4);
    }
}
