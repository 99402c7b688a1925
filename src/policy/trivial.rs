//! A trivial bypass is checked against the real edit.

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
