//! Which content a command removes or overwrites, so that it can be backed up.

use std::path::{Path, PathBuf};

use super::{Machine, Shell};
use crate::guard::words::UNKNOWN_MARK;
use crate::model::{Discard, Files};

/// How content is lost.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Loss {
    Removed,
    /// The call writes the file anew.
    Rewritten,
}

impl Shell<'_> {
    /// Notes the loss of whatever the word names.
    pub fn lose(&mut self, word: &str, loss: Loss) {
        if self.env.machine != Machine::Local || self.is_scratch(word) {
            return;
        }
        if let Some((known, computed)) = word.split_once(UNKNOWN_MARK) {
            // A name that is computed for writing is nearly always a new one.
            if loss == Loss::Removed {
                self.lose_computed(known, computed);
            }
            return;
        }
        let Some(path) = self.absolute(word) else {
            return;
        };
        let moved = self
            .moves
            .iter()
            .filter(|(to, _)| to.starts_with(&path) || path.starts_with(to));
        for (_, from) in moved.cloned().collect::<Vec<_>>() {
            self.findings.add_overwritten(Discard::Path {
                path: self.resolve_folder_of(&from),
                is_rewritten: false,
            });
        }
        for path in self.matches(word, path) {
            // Writing follows a link, and removing does not.
            let follows_link = loss == Loss::Rewritten || word.ends_with('/');
            let path = if follows_link {
                self.resolve(&path)
            } else {
                self.resolve_folder_of(&path)
            };
            self.findings.add_overwritten(Discard::Path {
                path,
                is_rewritten: loss == Loss::Rewritten,
            });
        }
    }

    /// `computed` is a pattern that `find` was given, or else an expansion as it was written.
    fn lose_computed(&mut self, known: &str, computed: &str) {
        let start = known.rsplit_once('/').map_or(".", |(folder, _)| folder);
        let Some(folder) = self.locate(start) else {
            return;
        };
        let is_pattern =
            !computed.is_empty() && !computed.contains(['$', '`', '/', '~', UNKNOWN_MARK]);
        let discard = if is_pattern {
            Discard::Named {
                folder,
                pattern: computed.to_owned(),
            }
        } else {
            Discard::Uncommitted {
                folder,
                paths: vec![".".into()],
                files: Files::All,
            }
        };
        self.findings.add_overwritten(discard);
    }

    /// Notes a move, so that losing `to` later in the call counts as losing `from`.
    pub fn note_move(&mut self, from: &str, to: &str) {
        const MAX_MOVES: usize = 256;
        if self.moves.len() < MAX_MOVES
            && let (Some(from), Some(to)) = (self.absolute(from), self.absolute(to))
        {
            self.moves.push((to, from));
        }
    }

    /// The path with all its links resolved, but for its last name.
    pub(super) fn resolve_folder_of(&self, path: &Path) -> PathBuf {
        match (path.parent(), path.file_name()) {
            (Some(folder), Some(name)) => self.resolve(folder).join(name),
            _ => self.resolve(path),
        }
    }
}
