//! Git's settings, with the call's own on top. The call's are never handed to git, since a setting
//! can run a program.

use std::collections::BTreeSet;
use std::path::PathBuf;

use crate::disk::git::address;
use crate::disk::simulation::Path;

pub struct Settings {
    all: Vec<(String, String)>,
    /// Where a relative path of a remote begins.
    folder: PathBuf,
}

impl Settings {
    /// `listing` is what `git config --null --list` prints.
    pub fn new(listing: &str, given: &[(String, String)], folder: &Path) -> Self {
        let stored = listing
            .split_terminator('\0')
            .map(|entry| entry.split_once('\n').unwrap_or((entry, "true")));
        let given = given
            .iter()
            .map(|(key, value)| (key.as_str(), value.as_str()));
        let all = stored
            .chain(given)
            .map(|(key, value)| (canonical(key), value.to_owned()));
        Self {
            all: all.collect(),
            folder: folder.to_owned(),
        }
    }

    /// Every value of a key, in the order that git reads them.
    pub fn all(&self, key: &str) -> Vec<&str> {
        let key = canonical(key);
        self.all
            .iter()
            .filter(|(known, _)| *known == key)
            .map(|(_, value)| value.as_str())
            .collect()
    }

    pub fn get(&self, key: &str) -> Option<&str> {
        self.all(key).pop()
    }

    pub fn of_branch(&self, branch: &str, variable: &str) -> Option<&str> {
        self.get(&format!("branch.{branch}.{variable}"))
    }

    /// The remote that a branch is pushed to, if that is set apart from the one it is fetched from.
    pub fn push_remote(&self, branch: Option<&str>) -> Option<&str> {
        let own = branch.and_then(|branch| self.of_branch(branch, "pushRemote"));
        own.or(self.get("remote.pushDefault"))
    }

    /// Each remote's name, once for each of its URLs.
    pub fn remotes(&self) -> impl Iterator<Item = (&str, &str)> {
        self.all.iter().filter_map(|(key, url)| {
            let (name, variable) = key.strip_prefix("remote.")?.rsplit_once('.')?;
            matches!(variable, "url" | "pushurl").then_some((name, url.as_str()))
        })
    }

    /// The address of each remote, and of the repository itself.
    pub fn addresses(&self) -> BTreeSet<String> {
        let urls = self.remotes().map(|(_, url)| url).chain(["."]);
        urls.map(|url| address(url, &self.folder)).collect()
    }

    /// The name of the configured remote that has this name or this URL.
    pub fn remote(&self, name_or_url: &str) -> Option<&str> {
        let by_name = self.remotes().find(|(name, _)| *name == name_or_url);
        let found = by_name.or_else(|| {
            self.remotes()
                .find(|(_, url)| address(url, &self.folder) == address(name_or_url, &self.folder))
        });
        found.map(|(name, _)| name)
    }

    /// The name of the remote for a forge's repository, given as `owner/name` or a URL. Hosts have
    /// aliases, so only the owner and the name are compared.
    pub fn remote_for(&self, repository: &str) -> Option<&str> {
        let wanted = owner_and_name(repository, &self.folder);
        let (name, _) = self
            .remotes()
            .find(|(_, url)| owner_and_name(url, &self.folder) == wanted)?;
        Some(name)
    }

    /// The remote that git takes where nothing names one: the only one, or else `origin`.
    pub fn default_remote(&self) -> &str {
        match self.remotes().next() {
            Some((first, _)) if self.remotes().all(|(name, _)| name == first) => first,
            _ => "origin",
        }
    }
}

/// A key with its section and its variable in lower case. A subsection keeps its case.
fn canonical(key: &str) -> String {
    let (section, rest) = key.split_once('.').unwrap_or((key, ""));
    match rest.rsplit_once('.') {
        Some((subsection, variable)) => format!(
            "{}.{subsection}.{}",
            section.to_lowercase(),
            variable.to_lowercase()
        ),
        None => key.to_lowercase(),
    }
}

fn owner_and_name(url: &str, folder: &Path) -> Vec<String> {
    address(url, folder)
        .rsplit('/')
        .take(2)
        .map(str::to_lowercase)
        .collect()
}
