//! What the guard is given, and what it answers.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::Host;
use crate::model::ref_update::BranchCommand;
use crate::model::risk::Risk;
use crate::model::{Discard, text};

/// What the rules need to know about the disk.
pub trait Disk {
    /// The absolute `path` with `..` and links resolved, whether or not it exists.
    fn resolve(&self, path: &Path) -> PathBuf;
    /// The names in a folder; none if it is not one.
    fn list(&self, folder: &Path) -> Vec<String>;
    /// A small text file's content.
    fn read(&self, file: &Path) -> Option<String>;
    /// The branch checked out in `folder`.
    fn branch(&self, folder: &Path) -> Option<String>;
    /// What the git alias `name` stands for in `folder`. It is asked only of subcommands that the
    /// guard does not know.
    fn git_alias(&self, folder: &Path, name: &str) -> Option<String>;
}

/// Where a call is made. Paths are absolute and resolved.
pub struct CallContext<'a> {
    /// The project's folder in the checkout that the call is made in.
    pub root: &'a Path,
    /// Where our files are, which is another folder if that checkout is a linked worktree.
    pub shared_root: &'a Path,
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
    /// Reads or uses the key that signs the person's approvals.
    SigningKey,
    /// Starts a client without hooks, or on this session.
    NestedClient,
    /// Runs a `ccc-hook` command that does more for a person, without the environment that shows it
    /// to be the agent's.
    HiddenSession,
}

/// Which of git's hooks a call gets round.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum GitHooks {
    /// Those that can refuse a commit, a merge or a rebase.
    OfCommits,
    OfPushes,
    All,
}

/// One thing that a call would do. A call that only reads, builds or tests has none.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Effect {
    /// Creates, changes or removes this absolute, resolved path. Where a command does not name its
    /// files (a patch, an install, a formatter), this is the folder that it works in.
    Change(PathBuf),
    /// Makes an empty folder at this absolute, resolved path.
    MakeFolder(PathBuf),
    /// Brings back work that was stashed in this folder.
    Unstash(PathBuf),
    /// Throws away work that no commit holds, or that only one branch does.
    Discard(Discard),
    /// Skips or removes git's hooks in the repository around this folder, if it has any.
    SkipsGitHooks(PathBuf, GitHooks),
    Risk(Risk),
    /// May move a branch, here or elsewhere. Only git can tell which, and by what.
    MoveBranch(BranchCommand),
    /// Has a forge merge whatever the branch holds once its checks pass, or ends that.
    AutoMerge {
        is_on: bool,
    },
    /// Stages these paths, from this folder, even if git ignores them.
    StagesByForce(PathBuf, Vec<String>),
    /// Moves the tip of the current branch.
    Commit,
    /// Commits with a message that declares a breaking change. It comes beside a `Commit`.
    BreakingCommit,
    Tamper(Tamper),
    /// Has this text submitted as a prompt later.
    Schedule(String),
    /// Opens or dumps a database whose host or name is plainly production's.
    ProductionData,
    /// Is, as a whole, one `ccc-hook` command that only reports or updates our own records.
    Bookkeeping,
    /// Runs something that the rules cannot tell about.
    Unknown,
}

impl Effect {
    /// The path of a `Change`, a `MakeFolder` or an `Unstash`.
    pub fn changed_path(&self) -> Option<&Path> {
        match self {
            Self::Change(path) | Self::MakeFolder(path) | Self::Unstash(path) => Some(path),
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
    /// The simple command that has the effect, without its wrappers; or the tool's name. It is only
    /// for showing and for the user's own patterns: what a rule needs to know is in the effect.
    pub part: String,
}

/// All that is known of a call.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct CallAnalysis {
    /// In the order that they would happen.
    pub findings: Vec<Finding>,
    /// What the user's own patterns are matched against: a service's tool, and every simple command
    /// that would run.
    pub parts: Vec<String>,
    /// What it would remove or overwrite, which is a loss only where nothing else has it.
    pub overwritten: Vec<Discard>,
    /// The folders that its unknown commands run in.
    pub unknown_in: BTreeSet<PathBuf>,
}

impl CallAnalysis {
    pub fn branch_commands(&self) -> impl Iterator<Item = &BranchCommand> {
        self.findings
            .iter()
            .filter_map(|finding| match &finding.effect {
                Effect::MoveBranch(command) => Some(command),
                _ => None,
            })
    }

    pub fn discards(&self) -> impl Iterator<Item = &Discard> {
        self.findings
            .iter()
            .filter_map(|finding| match &finding.effect {
                Effect::Discard(discard) => Some(discard),
                _ => None,
            })
            .chain(&self.overwritten)
    }

    pub fn has(&self, effect: &Effect) -> bool {
        self.findings
            .iter()
            .any(|finding| finding.effect == *effect)
    }

    pub fn may_move_a_branch(&self) -> bool {
        self.findings
            .iter()
            .any(|finding| matches!(finding.effect, Effect::MoveBranch(_) | Effect::Unknown))
    }

    /// The first command that does more than look: it writes, builds, tests or sends.
    pub fn first_step(&self) -> Option<&str> {
        let has_effect = self
            .findings
            .iter()
            .find(|found| found.effect != Effect::Bookkeeping);
        let does_work = |part: &&String| {
            let program = part.split(' ').next().unwrap_or_default();
            !super::rules::readers::only_reads(program)
                && !text::is_listed("cd git find sed awk sort uniq jq ccc-hook", program)
        };
        has_effect
            .map(|found| &found.part)
            .or(self.parts.iter().find(does_work))
            .map(String::as_str)
    }
}
