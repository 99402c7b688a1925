//! What the guard is given, and what it answers.

use std::path::{Path, PathBuf};

use super::Host;
use crate::model::risk::Risk;

/// The little that the rules need to know about the disk.
pub trait Disk {
    /// The absolute `path` with `..` and links resolved, whether or not it exists.
    fn resolve(&self, path: &Path) -> PathBuf;
    /// The names in a folder; none if it is not one.
    fn list(&self, folder: &Path) -> Vec<String>;
    /// A small text file's content.
    fn read(&self, file: &Path) -> Option<String>;
    /// The branch checked out in `folder`.
    fn branch(&self, folder: &Path) -> Option<String>;
    /// Whether `branch` is the project's default branch.
    fn is_default_branch(&self, branch: &str) -> bool;
}

/// Where a call is made. Paths are absolute and resolved.
pub struct Site<'a> {
    pub root: &'a Path,
    pub cwd: &'a Path,
    pub home: Option<&'a Path>,
    pub session: &'a str,
    pub disk: &'a dyn Disk,
    pub host: &'a dyn Host,
}

/// An attempt on the gates themselves.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Tamper {
    /// Changes one of our four files, named here.
    OurFile(&'static str),
    /// Changes our hook entries, skills or executables, or switches all hooks off.
    Hooks,
    /// Runs a command that is for people only, given here without the program's name.
    PeopleOnly(String),
    /// Starts a client without hooks, or on this session.
    NestedClient,
    /// Runs a `ccc-hook` command that does more for a person, without the environment that shows it to be the agent's.
    HiddenSession,
}

/// Work that would land on the default branch.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Merge {
    /// What the command names as what would land, without `+`, `refs/heads/` or a destination. Each is as written:
    /// a branch, `HEAD`, a range, a pull request's number. There are none if it is implied or cannot be worked out.
    pub revisions: Vec<String>,
    /// Whether the call's success shows that the merging command ran and succeeded, and did not only queue the merge.
    pub proven_by_success: bool,
}

/// One thing that a call would do. A call that only reads, builds or tests has none.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Effect {
    /// Creates, changes or removes this absolute, resolved path. Where a command does not name its
    /// files (a patch, an install, a formatter), this is the folder that it works in.
    Change(PathBuf),
    /// Makes an empty folder at this absolute, resolved path.
    MakeFolder(PathBuf),
    Risk(Risk),
    /// Merges a pull request, or pushes or merges to the default branch.
    Merge(Merge),
    /// Moves the tip of the current branch.
    Commit,
    /// Commits with a message that declares a breaking change. It comes beside a `Commit`.
    BreakingCommit,
    Tamper(Tamper),
    /// Has this text submitted as a prompt later.
    Schedule(String),
    /// Opens a database that is plainly production's.
    ProductionData,
    /// Is, as a whole, one `ccc-hook` command that only reports or keeps our books.
    Bookkeeping,
    /// Runs something that the rules cannot tell about.
    Unknown,
}

impl Effect {
    /// The path of a `Change` or a `MakeFolder`.
    pub fn changed_path(&self) -> Option<&Path> {
        match self {
            Self::Change(path) | Self::MakeFolder(path) => Some(path),
            _ => None,
        }
    }
}

/// An effect, and why we believe it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Finding {
    pub effect: Effect,
    /// The rule's name, such as `git-force-push`.
    pub rule: &'static str,
    /// The simple command that has the effect, without its wrappers; or the tool's name.
    /// It is only for showing and for the user's own patterns: what a rule needs to know is in the effect.
    pub part: String,
}

/// All that is known of a call.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Reading {
    /// In the order that they would happen.
    pub findings: Vec<Finding>,
    /// What the user's own patterns are matched against: a service's tool, and every simple command that would run.
    pub parts: Vec<String>,
}
