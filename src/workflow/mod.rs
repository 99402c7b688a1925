//! The workflow: its phases, its gates and the task loop. Every rule here is pure.

pub mod approval;
mod barrier;
pub mod binding;
pub mod decide;
pub mod gates;
pub mod guidance;
pub mod lifecycle;
mod model;
pub mod question;
pub mod signal;
pub mod stop;
mod task_loop;
pub mod tasks;

pub use barrier::{Barrier, Gate, How, Pass};
pub use model::{ExecutionMode, Hold, HoldKind, Phase, Rejection, Task, Workflow};

/// What the gates are judged on, as it is on disk now.
#[derive(Clone, Debug, Default)]
pub struct Evidence {
    pub spec: Option<String>,
    pub review: Option<String>,
    /// Why a document that exists could not be read.
    pub faults: Vec<String>,
    /// The tip of the work's branch.
    pub tip: Option<Tip>,
    /// The tip of the branch that the actor has checked out, unless that is the default branch.
    pub side_branch: Option<Tip>,
    /// Another branch than the work's is checked out, so its documents may be absent or older.
    pub off_branch: bool,
    /// Files that differ from the tip, when Gate 3 is to be answered.
    pub uncommitted: Vec<String>,
    pub has_agents_file: bool,
    /// The text that a reopened gate was approved on.
    pub approved_before: Option<String>,
    /// The spec of an interview that awaits consent.
    pub interview_spec: Option<String>,
    /// None until a rule has asked for `verify.commands` to be run.
    pub checks: Option<Checks>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Tip {
    pub branch: String,
    pub commit: String,
}

/// The outcome of `verify.commands`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Checks {
    Passed,
    Failed { command: String, output: String },
}
