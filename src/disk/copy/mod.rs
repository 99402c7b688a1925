//! A copy of a checkout in which the checks can run: on the copy's own code, and with no effect on
//! the original.

pub mod environment;
pub mod ignored;
pub mod worktree;

use std::collections::HashSet;
use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::Instant;

use super::files;
use super::git::Git;
use crate::evidence::{Variant, Version};
use crate::model::{CommitId, Error, Result, paths};
use crate::say;

/// It is a repository of its own, which borrows the original's objects.
pub struct CheckoutCopy {
    original: PathBuf,
    top: PathBuf,
    git: Git,
    head: CommitId,
    /// The files that differ from `head` now.
    altered: Vec<String>,
}

impl CheckoutCopy {
    /// Copies the checkout whose top is `original` into `parent`, as it is in the commit `head`,
    /// and with the ignored files that a build needs.
    pub fn make(
        original: &Path,
        head: &CommitId,
        parent: &Path,
        deadline: Instant,
    ) -> Result<Self> {
        let top = parent.join(original.file_name().unwrap_or("project".as_ref()));
        let source = Git::at(original).with_deadline(deadline);
        let clone = [
            "clone",
            "--quiet",
            "--shared",
            "--no-checkout",
            "--template=",
            ".",
            &top.to_string_lossy(),
        ];
        source.clone().that_may_fetch().run(&clone)?;
        // The files are copied, and not checked out, so that filters and submodules need no set-up.
        let tracked = source.run(&["ls-files", "-z", "--recurse-submodules"])?;
        let added = differing(&source, head, "--diff-filter=A")?;
        let added: HashSet<_> = added.split_terminator('\0').collect();
        for name in tracked
            .split_terminator('\0')
            .filter(|name| !added.contains(name))
        {
            if fs::symlink_metadata(original.join(name)).is_ok_and(|found| !found.is_dir()) {
                ignored::copy_entry(original, &top, Path::new(name)).map_err(files::fault(&top))?;
            }
        }
        ignored::bring(original, &top, ignored::Purpose::Checks, deadline)?;
        let git = Git::at(&top)
            .with_deadline(deadline)
            .with_settings(&["core.hooksPath=/dev/null"])
            .that_may_fetch();
        git.run(&["update-ref", "--no-deref", "HEAD", head])?;
        git.run(&["read-tree", head])?;
        let uncommitted = differing(&source, head, "--diff-filter=a")?;
        let copy = Self {
            original: original.to_owned(),
            top,
            git,
            head: head.clone(),
            altered: Vec::new(),
        };
        copy.restore(head, uncommitted.split_terminator('\0'))?;
        Ok(copy)
    }

    pub fn original(&self) -> &Path {
        &self.original
    }

    pub fn top(&self) -> &Path {
        &self.top
    }

    /// What a command needs in order to use the copy's code. `prefix` leads to the project.
    pub fn variables(&self, prefix: &str) -> Vec<(OsString, OsString)> {
        let mut variables = environment::variables(&self.original, &self.top, prefix);
        variables
            .extend(environment::NO_INSTALLING.map(|(name, value)| (name.into(), value.into())));
        variables
    }

    /// Makes it this variant of the change from `base`, whichever it was before.
    pub fn switch_to(&mut self, variant: &Variant, base: &CommitId) -> Result<()> {
        self.restore(&self.head, self.altered.iter().map(String::as_str))?;
        self.altered = variant.keys().cloned().collect();
        let of_base = variant
            .iter()
            .filter(|(_, version)| **version == Version::OfBase);
        self.restore(base, of_base.map(|(path, _)| path.as_str()))?;
        for (name, version) in variant {
            if let Version::Text(text) = version {
                let path = files::resolve(&self.top.join(name));
                if !paths::is_within(&self.top, &path) {
                    return Err(Error::new(say::link_leads_out(name), ""));
                }
                fs::write(&path, text).map_err(files::fault(&path))?;
            }
        }
        Ok(())
    }

    /// A file that the commit lacks is removed.
    fn restore<'a>(&self, commit: &CommitId, paths: impl Iterator<Item = &'a str>) -> Result<()> {
        let listed: String = paths.flat_map(|path| [path, "\0"]).collect();
        if listed.is_empty() {
            return Ok(());
        }
        let restore = [
            "--literal-pathspecs",
            "restore",
            "--staged",
            "--worktree",
            "--source",
            commit,
            "--pathspec-from-file=-",
            "--pathspec-file-nul",
        ];
        self.git.run_with_input(&restore, listed.into())?;
        Ok(())
    }
}

/// The checkout's files that differ from the commit in the ways that `filter` names, each ended by NUL.
fn differing(checkout: &Git, commit: &CommitId, filter: &str) -> Result<String> {
    Ok(checkout.run(&[
        "diff",
        "--name-only",
        "-z",
        "--no-renames",
        filter,
        "--ignore-submodules",
        commit,
        "--",
    ])?)
}
