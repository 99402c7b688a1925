//! What git says of the files under its folder.

use std::path::PathBuf;

use super::{Git, GitResult};
use crate::model::{CommitId, paths};

/// One line of `git status`.
pub struct FileStatus {
    /// From the top of the repository.
    pub path: PathBuf,
    /// Git's letters for how the index differs from the last commit, and the file from the index.
    pub staged: u8,
    pub unstaged: u8,
}

impl FileStatus {
    fn parse(line: &[u8]) -> Option<Self> {
        let [staged, unstaged, b' ', path @ ..] = line else {
            return None;
        };
        #[cfg(unix)]
        let path = <std::ffi::OsStr as std::os::unix::ffi::OsStrExt>::from_bytes(path).into();
        #[cfg(not(unix))]
        let path = String::from_utf8_lossy(path).into_owned().into();
        Some(Self {
            path,
            staged: *staged,
            unstaged: *unstaged,
        })
    }

    /// Its path, written with `/`.
    pub fn name(&self) -> String {
        paths::slashed(&self.path)
    }

    pub fn is_ignored(&self) -> bool {
        self.staged == b'!'
    }

    pub fn is_tracked(&self) -> bool {
        !matches!(self.staged, b'?' | b'!')
    }
}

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

    /// How each file under the paths differs from the last commit. No path stands for all.
    /// A folder that is ignored as a whole, and a repository inside this one, is one entry.
    pub fn status(&self, paths: &[String], with_ignored: bool) -> GitResult<Vec<FileStatus>> {
        let ignored = if with_ignored {
            "--ignored=matching"
        } else {
            "--ignored=no"
        };
        let mut arguments = vec![
            "status",
            "--porcelain",
            "-z",
            "--no-renames",
            "--untracked-files=all",
            "--ignore-submodules=none",
            ignored,
            "--",
        ];
        arguments.extend(paths.iter().map(String::as_str));
        let output = self.run_with_input(&arguments, Vec::new())?;
        Ok(output
            .split(|byte| *byte == 0)
            .filter_map(FileStatus::parse)
            .collect())
    }

    /// The files under the folder that differ from the last commit or are new, and are not ignored.
    pub fn dirty_files(&self) -> GitResult<Vec<FileStatus>> {
        self.status(&[".".to_owned()], false)
    }

    /// The files under the paths that git ignores and does not track, by their paths from the folder.
    pub fn ignored_files(&self, paths: &[String]) -> GitResult<Vec<String>> {
        let mut arguments = vec![
            "ls-files",
            "-z",
            "--others",
            "--ignored",
            "--exclude-standard",
            "--",
        ];
        arguments.extend(paths.iter().map(String::as_str));
        Ok(self
            .run(&arguments)?
            .split_terminator('\0')
            .map(str::to_owned)
            .collect())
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
