//! Giving a workflow its branch and its base.

use super::branches::Branches;
use super::{Project, Tree};
use crate::disk::files;
use crate::disk::git::{self, local_ref, remote_ref};
use crate::engine::Workflows;
use crate::model::{Error, Gate, Result, text};
use crate::say;
use crate::workflow::{Base, Bound, Checkout, DETACHED, Pass, Place, Sighting, Standing, Workflow};

impl Project {
    /// The place of work that begins here and now.
    pub fn place(&self, base: Option<&str>) -> Result<Place> {
        let home = self.tree.checkout(&self.folder);
        match (self.branches(), base) {
            (None, None) => Ok(Place {
                home,
                ..Place::default()
            }),
            (None, Some(_)) => Err(Error::new(say::base_needs_git(), say::leave_out_base())),
            (Some(branches), None) => Ok(place_on(&branches, usual_base(&branches, &home), home)),
            (Some(branches), Some(name)) => match named_base(&branches, name) {
                Some(base) => Ok(place_on(&branches, base, home)),
                None => Err(Error::new(say::no_such_base(name), say::name_a_base())),
            },
        }
    }

    /// Whether the work was given its own branch for a base, because no default branch could be found.
    pub fn has_guessed_base(&self, place: &Place) -> bool {
        let has_no_default = self
            .branches()
            .is_some_and(|branches| branches.default_branch().is_none());
        has_no_default && place.is_on_base() && place.began_at.is_some()
    }

    /// Places the workflows that have no base: CCC's, version 1's, and any that began before `git init`.
    pub(super) fn place_newcomers(&self, workflows: &mut Workflows) {
        let has_git = self.tree.git().is_some();
        for workflow in &mut workflows.all {
            if workflow.id.is_empty() || (workflow.place.base.is_none() && has_git) {
                self.settle(workflow);
                if workflow.place.home.folder.is_empty() {
                    workflows.at_root = Some(workflow.id.clone());
                }
            }
        }
    }

    fn settle(&self, workflow: &mut Workflow) {
        if workflow.id.is_empty() {
            workflow.id = text::mark(format!("{:?} {}", workflow.created_at, workflow.title), 8);
            workflow.place.home.folder = self
                .tree
                .checkout(&rename_documents(&self.tree, workflow))
                .folder;
        }
        let Some(branches) = self.branches() else {
            return;
        };
        let mut home = self
            .tree
            .checkout(&self.tree.folder_of(&workflow.place.home));
        // Version 1 followed the agent from branch to branch, so a default branch was only the last that it saw.
        let is_own = |branch: &String| {
            branches.tip(&local_ref(branch)).is_some()
                && Some(branch) != branches.default_branch().as_ref()
        };
        home.branch = workflow
            .place
            .home
            .branch
            .clone()
            .filter(is_own)
            .or(home.branch)
            .or_else(|| branches.default_branch());
        workflow.place = place_on(&branches, usual_base(&branches, &home), home);
        // Where it began is not known, so all that is not on the base yet counts as its work.
        let sighting = branches.sight(&workflow.place).unwrap_or_default();
        if let (Some(head), Some(base)) = (&sighting.head, &sighting.base) {
            workflow.place.began_at = branches.history.merge_base(head, base);
        }
        bind_to_change(&branches, workflow, sighting);
    }
}

/// Version 1 named documents from the root, or in full. Returns the project folder that they lie in.
fn rename_documents(tree: &Tree, workflow: &mut Workflow) -> std::path::PathBuf {
    let documents = &mut workflow.documents;
    let mut home = None;
    for path in [
        &mut documents.spec,
        &mut documents.review,
        &mut documents.tasks,
    ]
    .into_iter()
    .flatten()
    {
        if let Some((folder, name)) = tree.locate(&files::resolve(&tree.root.join(&*path)))
            && *home.get_or_insert_with(|| folder.clone()) == folder
            && folder != tree.root
        {
            *path = name;
        }
    }
    home.unwrap_or_else(|| tree.root.clone())
}

/// Version 1 approved Gate 3 for a commit. The approval now holds for the change that this commit made.
fn bind_to_change(branches: &Branches, workflow: &mut Workflow, sighting: Sighting) {
    let Some(pass) = workflow.gates.pass(Gate::Merge).cloned() else {
        return;
    };
    let Some(commit) = pass.version() else { return };
    let Ok(change) = branches.change(
        workflow,
        &Sighting {
            head: Some(commit.to_owned()),
            ..sighting
        },
    ) else {
        return;
    };
    let pass = Pass {
        bound: Bound::To(change.diff.digest()),
        ..pass
    };
    let standing = if workflow.gates.is_passed(Gate::Merge) {
        Standing::Passed(pass)
    } else {
        Standing::Reopened(pass)
    };
    workflow.gates.set(Gate::Merge, standing);
    workflow.dialogue.approved_span = Some(change.span);
}

fn place_on(branches: &Branches, base: Base, home: Checkout) -> Place {
    let place = Place {
        home,
        base: Some(base),
        began_at: None,
    };
    Place {
        began_at: branches.head(&place),
        ..place
    }
}

fn setting(branches: &Branches, branch: &str, key: &str) -> Option<String> {
    git::ask(
        branches.repository.top(),
        &["config", "--get", &format!("branch.{branch}.{key}")],
    )
}

/// The branch's upstream if that has another name, else the default branch, else the branch itself.
fn usual_base(branches: &Branches, home: &Checkout) -> Base {
    let own = home.branch.as_deref().unwrap_or(DETACHED);
    let upstream = setting(branches, own, "merge")
        .and_then(|name| Some(name.strip_prefix("refs/heads/")?.to_owned()));
    match upstream.filter(|upstream| upstream != own) {
        Some(branch) => match setting(branches, own, "remote").filter(|remote| remote != ".") {
            Some(remote) => Base { branch, remote },
            None => with_remote(branches, branch),
        },
        None => with_remote(
            branches,
            branches.default_branch().unwrap_or_else(|| own.to_owned()),
        ),
    }
}

fn with_remote(branches: &Branches, branch: String) -> Base {
    let remote = setting(branches, &branch, "remote").filter(|remote| remote != ".");
    Base {
        branch,
        remote: remote.unwrap_or_else(|| "origin".to_owned()),
    }
}

/// `develop`, or `upstream/develop`.
fn named_base(branches: &Branches, name: &str) -> Option<Base> {
    let is_remote = |base: &Base| {
        branches
            .tip(&remote_ref(&base.remote, &base.branch))
            .is_some()
    };
    let is_there =
        |base: &Base| branches.tip(&local_ref(&base.branch)).is_some() || is_remote(base);
    let on_remote = name.split_once('/').map(|(remote, branch)| Base {
        branch: branch.to_owned(),
        remote: remote.to_owned(),
    });
    Some(with_remote(branches, name.to_owned()))
        .filter(is_there)
        .or(on_remote.filter(is_remote))
}
