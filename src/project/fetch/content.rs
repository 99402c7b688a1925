//! Telling whether the work is what it was, and finding the source that git does not see.

use std::collections::BTreeMap;
use std::path::Path;

use super::Fetcher;
use super::report::change_of;
use crate::disk::git::Git;
use crate::disk::{files, stamps};
use crate::evidence::{self, Split};
use crate::guard::is_in_cache;
use crate::model::{Result, text};
use crate::workflow::{Content, Workflow, WorkflowFacts};

impl Fetcher<'_> {
    /// It covers the base, the change, and the uncommitted source. A new file that is not code is
    /// left out until it is committed, since the checks themselves write such files.
    pub(super) fn content(&self, workflow: &Workflow, about: &WorkflowFacts) -> Result<Content> {
        let folder = about.checkout.if_loaded().cloned().unwrap_or_default();
        let prefix = self.project.tree.prefix();
        let mut versions = BTreeMap::new();
        let mut base = String::new();
        if let Some(history) = &self.history
            && let Some(change) = change_of(about)
        {
            base = change.span.from.as_deref().unwrap_or_default().to_owned();
            for file in history.changed_files(&change.span)? {
                if change.diff.0.contains_key(&file.path) {
                    let version = if file.is_deleted() {
                        "gone".into()
                    } else {
                        file.new_blob
                    };
                    versions.insert(file.path, version);
                }
            }
            if folder.is_checked_out && !self.has_ended(workflow) {
                versions.extend(self.uncommitted_versions(&folder.path, about)?);
            }
        } else if self.history.is_none() {
            versions = stamps::of_uncommitted(&folder.path, is_in_cache)?;
            versions.retain(|path, _| evidence::is_code(path));
        }
        let documents = workflow.documents.in_git(prefix);
        let mut whole = base.clone();
        let mut source = base;
        for (path, version) in versions {
            if documents.contains(&path) {
                continue;
            }
            whole += &format!("\0{path}\0{version}");
            if path.ends_with(".rs") && !evidence::is_test_file(&path) {
                let file = folder.path.join(path.strip_prefix(prefix).unwrap_or(&path));
                source.extend(
                    Split::of(&path, &files::read_small(&file).unwrap_or_default()).source_lines(),
                );
            } else if !evidence::is_test_file(&path) {
                source += &format!("\0{path}\0{version}");
            }
        }
        Ok(Content {
            whole: text::short_digest(whole, 16),
            source: text::short_digest(source, 16),
        })
    }

    /// The ID that git would give each file, by its path from the top.
    fn uncommitted_versions(
        &self,
        folder: &Path,
        about: &WorkflowFacts,
    ) -> Result<BTreeMap<String, String>> {
        let mut versions = BTreeMap::new();
        let Some(inspection) = about
            .inspection
            .if_loaded()
            .filter(|found| !found.uncommitted.is_empty())
        else {
            return Ok(versions);
        };
        let prefix = self.project.tree.prefix();
        let git = Git::at(folder);
        let mut regular = Vec::new();
        for entry in git.dirty_files()? {
            let path = entry.name();
            let inside = path.strip_prefix(prefix).unwrap_or(&path);
            if let Some(stamp) = inspection.uncommitted.get(inside)
                && (entry.is_tracked() || evidence::is_code(&path))
            {
                if stamps::version(&folder.join(inside)).is_some() && !path.contains(['\n', '"']) {
                    regular.push(path.clone());
                }
                versions.insert(path, stamp.clone());
            }
        }
        let ids =
            git.run_with_input(&["hash-object", "--stdin-paths"], regular.join("\n").into())?;
        versions.extend(
            regular
                .into_iter()
                .zip(String::from_utf8_lossy(&ids).lines().map(str::to_owned)),
        );
        Ok(versions)
    }

    /// The code that any session has written itself, and that git ignores.
    pub(super) fn ignored_source(&self, folder: &Path) -> Result<Vec<String>> {
        match self.project.tree.repository_at(folder) {
            Some(repository) => self.project.ignored_source(repository.top()),
            None => Ok(Vec::new()),
        }
    }

    /// Those of the noted files that are still there, and are still no part of the change.
    pub(super) fn still_ignored(&self, workflow: &Workflow, about: &WorkflowFacts) -> Vec<String> {
        let folder = about
            .checkout
            .if_loaded()
            .filter(|folder| folder.is_checked_out);
        let repository = folder.and_then(|folder| self.project.tree.repository_at(&folder.path));
        let mut paths = Vec::from_iter(workflow.verification.ignored_source.iter().cloned());
        paths.retain(|path| {
            let is_there = repository
                .as_ref()
                .is_none_or(|repository| repository.top().join(path).exists());
            is_there && !change_of(about).is_some_and(|change| change.diff.0.contains_key(path))
        });
        paths
    }
}
