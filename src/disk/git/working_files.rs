//! What git says of the files under its folder.

use std::collections::BTreeMap;

use super::{Git, GitResult};
use crate::model::CommitId;

impl Git {
    pub fn tracks(&self, name: &str) -> GitResult<bool> {
        Ok(self
            .ask(&["ls-files", "--error-unmatch", "--", name])?
            .is_some())
    }

    pub fn ignores(&self, name: &str) -> GitResult<bool> {
        Ok(self
            .ask(&["check-ignore", "--quiet", "--no-index", "--", name])?
            .is_some())
    }

    /// The files that differ from the last commit or are new, and are not ignored. Each is given by
    /// its path from the top, with whether git tracks it.
    pub fn dirty_files(&self) -> GitResult<BTreeMap<String, bool>> {
        let status = self.run(&[
            "status",
            "--porcelain",
            "-z",
            "--no-renames",
            "--untracked-files=all",
            "--",
            ".",
        ])?;
        let mut files = BTreeMap::new();
        for entry in status.split_terminator('\0') {
            // Only a repository inside this one, such as a worktree, is listed as a folder.
            if let Some((code, path)) = entry.split_at_checked(3)
                && !path.ends_with('/')
            {
                files.insert(path.to_owned(), code != "?? ");
            }
        }
        Ok(files)
    }

    /// The files, by their paths from the folder, in which `HEAD` differs from the commit.
    pub fn committed_since(&self, commit: &CommitId) -> GitResult<Vec<String>> {
        let names = self.run(&[
            "diff-tree",
            "-r",
            "-z",
            "--name-only",
            "--no-renames",
            "--relative",
            commit,
            "HEAD",
        ])?;
        Ok(names.split_terminator('\0').map(str::to_owned).collect())
    }

    /// The files, tracked or not, that have any of these words. Markdown and hidden files are left
    /// out.
    pub fn files_naming(&self, words: &[&str]) -> GitResult<Vec<String>> {
        if words.is_empty() {
            return Ok(Vec::new());
        }
        let mut arguments = vec![
            "grep",
            "--untracked",
            "--no-color",
            "--no-full-name",
            "-lzIwF",
        ];
        arguments.extend(words.iter().flat_map(|word| ["-e", word]));
        arguments.extend(["--", ".", ":!*.md", ":!.*"]);
        let names = self.ask(&arguments)?.unwrap_or_default();
        Ok(names.split_terminator('\0').map(str::to_owned).collect())
    }
}
