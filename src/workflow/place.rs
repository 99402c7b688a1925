//! Where a workflow's work is: its checkout, its branch and its base.

use serde::{Deserialize, Serialize};

use crate::model::{Branch, CommitId};
use crate::workflow::BTreeMap;

/// The project's folder in the main checkout or in a linked worktree.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Checkout {
    /// From the root, so empty for the root itself. In full if it lies elsewhere.
    pub folder: String,
    /// None without git.
    pub branch: Option<Branch>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Place {
    /// The branch of the work, and the folder that it was begun in.
    #[serde(flatten)]
    pub home: Checkout,
    /// None without git.
    pub base: Option<Base>,
    /// The branch's tip at the start, if it had one.
    pub began_at: Option<CommitId>,
}

/// The usual name of a fork's original.
pub const UPSTREAM: &str = "upstream";

/// The branch that the work is to land on.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Base {
    pub branch: Branch,
    /// The remote whose copy of it counts, if that has one.
    pub remote: String,
    /// A digest of the address that this remote, and `upstream`, had when the work began.
    /// None if it began before format version 3.
    #[serde(default)]
    pub addresses: Option<BTreeMap<String, String>>,
}

impl Base {
    pub fn label(&self, is_remote: bool) -> String {
        if is_remote {
            format!("{}/{}", self.remote, self.branch)
        } else {
            self.branch.to_string()
        }
    }

    /// Whether the remote was there when the work began. One that came later may be the agent's.
    pub fn began_with(&self, remote: &str) -> bool {
        self.addresses
            .as_ref()
            .is_none_or(|known| known.contains_key(remote))
    }
}

impl Checkout {
    pub fn is_root(&self) -> bool {
        self.folder.is_empty()
    }
}

impl Place {
    pub fn branch(&self) -> Option<&Branch> {
        self.home.branch.as_ref()
    }

    pub fn base_branch(&self) -> Option<&Branch> {
        self.base.as_ref().map(|base| &base.branch)
    }

    pub fn is_on_base(&self) -> bool {
        self.base.is_some() && self.branch() == self.base_branch()
    }

    /// Whether the work has no branch of its own yet, and takes the first that its owner works on.
    pub fn is_provisional(&self) -> bool {
        self.is_on_base() || self.branch().is_some_and(Branch::is_detached)
    }

    /// Work goes with its branch. Where there is none, it stays with its folder.
    pub fn is_at(&self, checkout: &Checkout) -> bool {
        match (self.branch(), &checkout.branch) {
            (Some(ours), Some(theirs)) if ours != theirs => false,
            (Some(ours), Some(_)) if !ours.is_detached() => true,
            _ => self.home.folder == checkout.folder,
        }
    }
}
