//! Work that only this machine has, and that a call would throw away.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Discard {
    /// A file, or all that is in a folder.
    Path {
        path: PathBuf,
        /// The call puts content of its own there.
        is_rewritten: bool,
    },
    /// The files under `folder` whose names match a wildcard.
    Named { folder: PathBuf, pattern: String },
    /// The files that git does not track, and that checking out the revision would overwrite.
    InTheWay {
        folder: PathBuf,
        revision: String,
        paths: Vec<String>,
        /// Without force, git overwrites only those that it ignores.
        is_forced: bool,
    },
    /// What is not committed in the checkout around `folder`. The paths are git's patterns, from
    /// that folder; none stands for the whole checkout.
    Uncommitted {
        folder: PathBuf,
        paths: Vec<String>,
        files: Files,
    },
    /// One entry of the stash, or any of them.
    Stash {
        folder: PathBuf,
        entry: Option<String>,
    },
    /// One local branch, or any of them.
    Branch {
        folder: PathBuf,
        name: Option<String>,
    },
    /// The linked worktree that `path` lies in, from `folder`, or whose own path ends with it.
    Worktree {
        folder: PathBuf,
        path: PathBuf,
        with_branch: bool,
    },
    /// Work in a place that the call computes. It cannot be saved.
    Unknown,
}

/// Which files lose their changes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Files {
    Tracked,
    Untracked,
    /// Those of both kinds.
    All,
    Ignored,
    /// All that the submodules have not committed.
    InSubmodules,
}

/// One file at one moment. Both parts are digests.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct FileVersion {
    pub path: String,
    /// Any write changes it.
    pub stamp: String,
}
