//! How a call would move a branch. A [`BranchCommand`] is what its words say, and a [`RefUpdate`]
//! is what git makes of them.

use std::path::PathBuf;

use super::{Branch, CommitId};

/// What may move branches.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum BranchMoves {
    /// The commands of one call, in order.
    Commands(Vec<BranchCommand>),
    /// What git itself has reported.
    Updates(Vec<RefUpdate>),
}

/// Work that would reach one branch.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct RefUpdate {
    pub to: Destination,
    pub incoming: Incoming,
}

impl RefUpdate {
    /// An update of which nothing is known.
    pub fn unknown() -> Self {
        Self {
            to: Destination::Unknown,
            incoming: Incoming::Unknown,
        }
    }
}

/// A branch of the project's repository, as far as it can be told.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Destination {
    Local(Branch),
    /// `remote` is a configured remote's name, if that is known.
    Remote {
        remote: Option<String>,
        branch: Branch,
    },
    /// The base of the branch `of`, as with a pull request. None means the branch checked out.
    Base {
        of: Option<Branch>,
    },
    /// The base of a pull request that is named by number or URL, and of which `gh` told nothing.
    /// `from` is the branch checked out.
    UnknownPullRequest {
        from: Option<Branch>,
    },
    /// It cannot be told: the branch's name is computed, or the folder is.
    Unknown,
}

/// What a branch would take in.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Incoming {
    /// Commits with their history, as with a push, a merge or a reset.
    Commits(Vec<CommitId>),
    /// Git has set the branch from one commit to another, or is about to.
    Replacement { old: CommitId, new: CommitId },
    /// The changes of single commits, as with a cherry-pick. Ranges are expanded.
    Picks(Vec<CommitId>),
    /// A commit that is yet to be made on the branch checked out, by `commit`, `am` or `revert`.
    NewCommit,
    /// Anything else: a revision that does not resolve, a source that the same call moves first,
    /// a file sent to a forge.
    Unknown,
}

/// A command that may move a branch, whether or not that branch matters to anyone.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct BranchCommand {
    /// What the same call does to repositories before it, in order.
    pub earlier: Vec<Step>,
    pub step: Step,
    /// The keys and values that the command itself gives git, as with `-c`.
    pub settings: Vec<(String, String)>,
    /// What the call adds to the index for its earlier commits. None if that cannot be told.
    pub staged: Option<Vec<Staging>>,
}

/// One `git add`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Staging {
    pub folder: PathBuf,
    /// Empty for the whole checkout.
    pub paths: Vec<String>,
    pub only_tracked: bool,
}

impl BranchCommand {
    /// Whether the call commits before it, and neither brings other work into a branch nor checks any out.
    pub fn follows_only_commits(&self) -> bool {
        use Operation::{Commit, Detach, FinishFlow, Merge, Pick, Pull, Set, Switch};
        let mut earlier = self.earlier.iter().map(|step| &step.operation);
        earlier.clone().any(|operation| *operation == Commit)
            && !earlier.any(|operation| {
                matches!(
                    operation,
                    Merge(_)
                        | Pick(_)
                        | Pull { .. }
                        | Set { .. }
                        | FinishFlow { .. }
                        | Switch(_)
                        | Detach(_)
                )
            })
    }

    /// A command of which nothing is known.
    pub fn unknown() -> Self {
        let operation = Operation::Set {
            branch: Some(Word::Computed),
            to: Word::Computed,
        };
        Self {
            earlier: Vec::new(),
            step: Step {
                folder: None,
                operation,
            },
            settings: Vec::new(),
            staged: None,
        }
    }
}

/// Something done to a repository.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Step {
    /// The absolute, resolved folder that it runs in; none if that is computed.
    pub folder: Option<PathBuf>,
    pub operation: Operation,
}

/// A word of a command.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Word {
    Known(String),
    /// Only running the command would tell.
    Computed,
}

impl Word {
    pub fn known(&self) -> Option<&str> {
        match self {
            Self::Known(text) => Some(text),
            Self::Computed => None,
        }
    }
}

/// `from:to`, without a leading `+`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Refspec {
    pub from: Word,
    /// None if there is no colon.
    pub to: Option<Word>,
}

/// A repository on a forge, as a command names it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Forge {
    /// `owner/name`, alone or at the end of a URL; none if the folder implies it, or it is
    /// computed.
    pub repository: Option<String>,
    /// Whether `gh` can be asked about it.
    pub is_github: bool,
}

/// What a step does. Revisions and names are as they were written.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Operation {
    /// Makes a commit on the branch checked out.
    Commit,
    /// Merges the revisions into the branch checked out, or rebases it on them. With none, its
    /// upstream is meant.
    Merge(Vec<Word>),
    /// Copies these commits and ranges to the branch checked out.
    Pick(Vec<Word>),
    /// Merges a remote's branches into the branch checked out. With none, its upstream is meant.
    Pull {
        remote: Option<Word>,
        branches: Vec<Word>,
    },
    /// Points a local branch, or else the one checked out, at a revision.
    Set { branch: Option<Word>, to: Word },
    /// Fetches, into local branches where the refspecs say so.
    Fetch {
        remote: Option<Word>,
        refspecs: Vec<Refspec>,
    },
    /// Pushes. Where there is no remote or no refspec, git's settings choose.
    Push {
        remote: Option<Word>,
        refspecs: Vec<Refspec>,
    },
    /// Merges a pull request or a stack, now or once it is ready. `which` is a number, a URL or a
    /// branch; without it, the branch checked out is meant.
    MergeRequest { forge: Forge, which: Option<Word> },
    /// Has a forge move a branch, or else its default one, to take in a revision.
    ForgeWrite {
        forge: Forge,
        branch: Option<Word>,
        from: Word,
    },
    /// `git flow KIND finish NAME`. Without a name, the branch checked out is meant.
    FinishFlow { kind: String, name: Option<Word> },

    /// Checks out a branch or a revision. This and those below move no branch themselves.
    Switch(Word),
    /// Checks out a revision, and no branch.
    Detach(Word),
    /// Makes a branch, unless there is one of that name.
    Create { branch: String, start: Word },
    /// Makes a linked worktree in this folder.
    AddWorktree(PathBuf),
    /// Makes another repository in this folder. A clone has an origin.
    NewRepository { top: PathBuf, origin: Option<Word> },
    /// Changes one of git's settings.
    Configure { key: String, value: String },
    /// Gives a branch, or else the one checked out, an upstream such as `origin/main`.
    Track {
        branch: Option<Word>,
        upstream: String,
    },
}
