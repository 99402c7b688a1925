//! From words to paths: the current folder, wildcards, and the files written earlier in the
//! command.

use std::path::{Component, Path, PathBuf};
use std::rc::Rc;

use super::{DISK_TIME, MAX_LOOKUPS, Machine, Shell};
use crate::guard::own_paths;
use crate::guard::words::{UNKNOWN_MARK, file_name, is_glob, is_known};
use crate::model::paths;
use crate::model::patterns::wildcard;

const MAX_PATH_BYTES: usize = 4096;
const MAX_MATCHES: usize = 1000;
const TEMPORARY_FOLDERS: [&str; 4] = ["/tmp/", "/var/tmp/", "/private/tmp/", "/var/folders/"];

impl Shell<'_> {
    /// The absolute path that a word names, unresolved; none if it begins with something unknown.
    pub fn absolute(&self, word: &str) -> Option<PathBuf> {
        if word.is_empty() || word.starts_with(UNKNOWN_MARK) {
            return None;
        }
        let base = if Path::new(word).has_root() {
            self.site.root
        } else {
            self.env.cwd.as_deref()?
        };
        let path = paths::join(base, word);
        (path.as_os_str().len() <= MAX_PATH_BYTES).then_some(path)
    }

    /// Counts one look at the disk. Past their quota or their time, the reading is cut short.
    fn may_look_at_disk(&self) -> bool {
        self.lookups.set(self.lookups.get() + 1);
        let is_allowed = self.lookups.get() <= MAX_LOOKUPS && self.began.elapsed() < DISK_TIME;
        if !is_allowed {
            self.cut_short();
        }
        is_allowed
    }

    /// Resolves `..`, and links too while the quota lasts.
    pub fn resolve(&self, path: &Path) -> PathBuf {
        if self.may_look_at_disk() {
            self.site.disk.resolve(path)
        } else {
            own_paths::normalize(path)
        }
    }

    /// The resolved path that a word names.
    pub fn locate(&self, word: &str) -> Option<PathBuf> {
        self.absolute(word).map(|path| self.resolve(&path))
    }

    /// The names in a folder, while the quota lasts.
    pub fn list(&self, folder: &Path) -> Vec<String> {
        if self.may_look_at_disk() {
            self.site.disk.list(folder)
        } else {
            Vec::new()
        }
    }

    /// Whether there is a file or folder of this name.
    pub fn exists(&self, word: &str) -> bool {
        let Some(path) = self.absolute(word) else {
            return false;
        };
        path.parent()
            .is_some_and(|folder| self.list(folder).iter().any(|name| name == file_name(word)))
    }

    /// Whether a word names a path in the project.
    pub fn is_in_project(&self, word: &str) -> bool {
        self.locate(word)
            .is_some_and(|path| paths::is_within(self.site.root, &path))
    }

    /// Whether the folder that a word names is the project's root, or above it.
    pub fn holds_root(&self, word: &str) -> bool {
        is_known(word)
            && self
                .locate(word)
                .is_some_and(|path| own_paths::below(&path, self.site.root).is_some())
    }

    /// Whether a word is written as a temporary path, and stays clear of the project and the home
    /// folder. In a throwaway container every path is one.
    pub fn is_scratch(&self, word: &str) -> bool {
        if self.env.machine == Machine::Throwaway {
            return true;
        }
        let is_temporary = TEMPORARY_FOLDERS
            .iter()
            .any(|folder| word.starts_with(folder));
        let is_relative = !word.starts_with(UNKNOWN_MARK) && !Path::new(word).has_root();
        let climbs = word.split('/').any(|name| name == "..");
        (is_temporary || (self.env.in_scratch && is_relative))
            && !climbs
            && self
                .locate(word)
                .is_none_or(|path| !self.overlaps_project_or_home(&path))
    }

    fn overlaps_project_or_home(&self, path: &Path) -> bool {
        // A home folder as short as `/tmp` would rule out every temporary path.
        let home = self.site.home.filter(|home| home.components().count() > 2);
        home.into_iter()
            .chain([self.site.root])
            .any(|folder| paths::is_within(folder, path) || paths::is_within(path, folder))
    }

    pub fn cd(&mut self, word: &str) {
        let previous = self.variable("PWD");
        self.env.in_scratch = word == "/tmp" || self.is_scratch(word);
        self.env.cwd = self.locate(word).map(Into::into);
        if let Some(previous) = previous {
            self.env.set("OLDPWD", &previous);
        }
    }

    /// The paths that a word's wildcards match, or else the word's own. Our files match even if
    /// they do not exist yet.
    pub(super) fn matches(&self, word: &str, path: PathBuf) -> Vec<PathBuf> {
        if !is_glob(word) || !is_known(word) {
            return vec![path];
        }
        let mut found = vec![PathBuf::new()];
        let mut is_full = false;
        for component in path.components() {
            match component {
                Component::Normal(name) if is_glob(&name.to_string_lossy()) => {
                    let pattern = name.to_string_lossy();
                    found = found
                        .iter()
                        .flat_map(|folder| self.matches_in(folder, &pattern))
                        .take(MAX_MATCHES)
                        .collect();
                    is_full |= found.len() == MAX_MATCHES;
                }
                _ => {
                    for folder in &mut found {
                        folder.push(component);
                    }
                }
            }
        }
        if is_full && !self.is_disposable(word) {
            self.cut_short();
        }
        if found.is_empty() { vec![path] } else { found }
    }

    fn matches_in(&self, folder: &Path, pattern: &str) -> Vec<PathBuf> {
        let resolved = self.resolve(folder);
        let mut names = own_paths::expected_in(&resolved, self.site);
        names.extend(self.list(&resolved));
        let matches_dot = pattern.starts_with('.') || self.env.dotglob;
        let matching = names.iter().filter(|name| {
            *name == pattern || ((matches_dot || !name.starts_with('.')) && wildcard(pattern, name))
        });
        let mut paths: Vec<_> = matching.map(|name| folder.join(name)).collect();
        // `**` also matches no folder at all.
        if pattern == "**" {
            paths.push(folder.to_owned());
        }
        paths
    }

    pub(super) fn record_written(&mut self, path: PathBuf, content: &str) {
        if self.spend(content.len()) {
            self.written.insert(path, content.into());
        }
    }

    /// What the command itself has put in the file that a word names.
    pub fn written_content(&mut self, word: &str) -> Option<String> {
        if self.written.is_empty() {
            return None;
        }
        let path = own_paths::normalize(&self.absolute(word)?);
        let content = Rc::clone(self.written.get(&path)?);
        self.spend(content.len()).then(|| content.to_string())
    }

    /// The content of the file that a word names, from the command or else from the disk.
    pub fn content(&mut self, word: &str) -> Option<String> {
        match self.written_content(word) {
            None if self.may_look_at_disk() => self.site.disk.read(&self.locate(word)?),
            recalled => recalled,
        }
    }
}
