//! Work that only this machine has, and that a call would throw away.

use std::path::PathBuf;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Discard {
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
    All,
}
