//! Where a workflow's work is, and whose it is.

/// What stands for the branch of a checkout that has none.
pub const DETACHED: &str = "HEAD";

/// The project's folder in the main checkout or in a linked worktree.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Checkout {
    /// From the root, so empty for the root itself; in full if it lies elsewhere.
    pub folder: String,
    /// None without git.
    pub branch: Option<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Place {
    /// The branch of the work, and the folder that it was begun in.
    pub home: Checkout,
    /// None without git.
    pub base: Option<Base>,
    /// The branch's tip at the start, if it had one.
    pub began_at: Option<String>,
}

/// The branch that the work is to land on.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Base {
    pub branch: String,
    /// The remote whose copy of it counts, if that has one.
    pub remote: String,
}

impl Place {
    pub fn branch(&self) -> Option<&str> {
        self.home.branch.as_deref()
    }

    pub fn base_branch(&self) -> Option<&str> {
        self.base.as_ref().map(|base| base.branch.as_str())
    }

    pub fn is_on_base(&self) -> bool {
        self.base.is_some() && self.branch() == self.base_branch()
    }

    /// Whether the work has no branch of its own yet, and takes the first that its owner works on.
    pub fn is_provisional(&self) -> bool {
        self.is_on_base() || self.branch() == Some(DETACHED)
    }

    pub fn is_at(&self, checkout: &Checkout) -> bool {
        match (self.branch(), checkout.branch.as_deref()) {
            // Work that began before `git init` stays with its folder.
            (None, _) | (_, None) | (Some(DETACHED), Some(DETACHED)) => {
                self.home.folder == checkout.folder
            }
            (Some(ours), Some(theirs)) => ours == theirs,
        }
    }
}

/// The session whose Stop drives a workflow.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum Owner {
    /// It has had none yet.
    #[default]
    Awaited,
    Session(String),
    /// A client that the runner has started for one task.
    Client(String, Lease),
    /// A terminal has handed it to the next session that stops.
    Released(String),
    /// The session has ended. A person's "continue" hands it on.
    Ended(String, Heir),
}

/// What the runner asks of its client.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Lease {
    /// The index of its task; none if it is only to list them.
    pub task: Option<u32>,
    /// The runner commits what the task changes.
    pub commits: bool,
    /// The client has started, and runs our hooks.
    pub has_hooks: bool,
}

/// The session that follows an owner's `/clear`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Heir {
    None,
    /// The next that starts, cleared, in this folder.
    Expected(String),
    Session(String),
}

impl Lease {
    pub fn new(task: Option<u32>, commits: bool) -> Self {
        Self {
            task,
            commits,
            has_hooks: false,
        }
    }
}

impl Owner {
    pub fn is(&self, session: &str) -> bool {
        matches!(self, Self::Session(owner) | Self::Client(owner, _) if owner == session)
    }

    pub fn lease(&self) -> Option<Lease> {
        match self {
            Self::Client(_, lease) => Some(*lease),
            _ => None,
        }
    }

    /// The sessions that the workflow holds wherever they go.
    pub fn bound_sessions(&self) -> Vec<&str> {
        match self {
            Self::Awaited => Vec::new(),
            Self::Ended(owner, Heir::Session(heir)) => vec![owner, heir],
            Self::Session(owner)
            | Self::Client(owner, _)
            | Self::Released(owner)
            | Self::Ended(owner, _) => {
                vec![owner]
            }
        }
    }

    pub fn binds(&self, session: &str) -> bool {
        self.bound_sessions().contains(&session)
    }

    /// Whether the first session that works on it may have it.
    pub fn is_vacant(&self) -> bool {
        matches!(self, Self::Awaited | Self::Released(_))
    }

    pub fn has_ended(&self) -> bool {
        matches!(self, Self::Ended(..))
    }

    /// Hands it to the session or, from a terminal, to the next that stops.
    pub fn hand_to(&mut self, session: Option<&str>) {
        match (session, self.bound_sessions().last()) {
            (Some(session), _) => *self = Self::Session(session.to_owned()),
            (None, Some(last)) => *self = Self::Released((*last).to_owned()),
            (None, None) => {}
        }
    }
}
