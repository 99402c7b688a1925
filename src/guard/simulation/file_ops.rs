//! What follows from writing or removing a path.

use std::path::{Path, PathBuf};

use super::{Machine, Shell};
use crate::guard::host::OwnPath;
use crate::guard::simulation::Loss;
use crate::guard::words::{ANY_NAME, TRUNCATED, UNKNOWN_MARK, file_name, has_extension, is_known};
use crate::guard::{Effect, Tamper, file_change, git_hooks, is_build_folder, own_paths};
use crate::model::ours;
use crate::model::patterns::wildcard;
use crate::model::risk::Risk;
use crate::model::text::is_listed;

/// Build folders that only their parent's name gives away.
const BUILD_PATHS: [&str; 6] = [
    "bin/Debug",
    "bin/Release",
    ".yarn/cache",
    ".nx/cache",
    ".vercel/output",
    "var/cache",
];

const DISKS: [&str; 5] = ["/dev/sd", "/dev/nvme", "/dev/disk", "/dev/vd", "/dev/xvd"];
/// Folders that hold only caches, wherever they are.
const CACHES: &str = "node_modules .cache __pycache__ DerivedData Caches _cacache _npx";

/// How a path is changed.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum FileOp<'a> {
    /// Adds to a file, or creates it.
    Write,
    /// Replaces the content.
    Replace,
    /// Replaces the content with this text.
    Overwrite(&'a str),
    /// Rewrites files in place, so that even an unknown path is a change to the current folder.
    Edit,
    /// Changes the mode or the owner. In all else it is an `Edit`.
    Mode,
    /// Makes a folder, and may fill it.
    Create,
    /// Makes an empty folder.
    MakeFolder,
    /// Takes a file or a folder away, and keeps its content elsewhere.
    Move,
    Remove,
    RemoveTree,
}

impl Shell<'_> {
    /// Notes a change to whatever the word names.
    pub fn modify(&mut self, word: &str, op: FileOp, rule: &'static str) {
        if word.contains(TRUNCATED) {
            self.cut_short();
        }
        if word.is_empty() || word == "-" || is_stream(word) {
            return;
        }
        if DISKS.iter().any(|disk| word.starts_with(disk)) {
            return self.risk(Risk::Delete, "overwrite-disk");
        }
        if grants_access(word) && self.env.machine != Machine::Throwaway {
            self.risk(Risk::Permission, "access-file");
        }
        if op == FileOp::RemoveTree && !self.is_disposable(word) {
            self.risk(Risk::Delete, "recursive-delete");
        }
        match op {
            FileOp::Remove | FileOp::RemoveTree => self.lose(word, Loss::Removed),
            FileOp::Replace | FileOp::Overwrite(_) => self.lose(word, Loss::Rewritten),
            _ => {}
        }
        let Some(path) = self.local_path(word) else {
            return self.modify_in_unknown_folder(word, op, rule);
        };
        if let FileOp::Overwrite(content) = op {
            self.record_written(own_paths::normalize(&path), content);
        }
        for path in self.matches(word, path) {
            let resolved = self.resolve(&path);
            let written = own_paths::normalize(&path);
            self.check_own_paths(&written, &resolved, op);
            match op {
                FileOp::Move | FileOp::Remove | FileOp::RemoveTree => {
                    git_hooks::removed(self, &written)
                }
                FileOp::Write | FileOp::Replace | FileOp::Overwrite(_) | FileOp::Edit => {
                    git_hooks::written(self, &written)
                }
                FileOp::Mode | FileOp::Create | FileOp::MakeFolder => {}
            }
            let path = without_unknown_marks(resolved);
            let effect = if op == FileOp::MakeFolder {
                Effect::MakeFolder(path)
            } else {
                Effect::Change(path)
            };
            self.add(effect, rule);
        }
    }

    /// Notes the same change to what each of the words names.
    pub fn modify_each<'w>(
        &mut self,
        words: impl IntoIterator<Item = &'w str>,
        op: FileOp,
        rule: &'static str,
    ) {
        for word in words {
            self.modify(word, op, rule);
        }
    }

    /// Notes a change to files in the current folder that the command does not name.
    pub fn modify_unnamed_files(&mut self, rule: &'static str) {
        let folder = self.env.cwd.as_deref().map(PathBuf::from);
        self.add(folder.map_or(Effect::Unknown, Effect::Change), rule);
    }

    /// The file of ours that a word names, wildcards and links included.
    pub fn our_file(&self, word: &str) -> Option<&'static str> {
        let Some(path) = self.absolute(word) else {
            return own_paths::file_matching(file_name(word));
        };
        self.matches(word, path).iter().find_map(|path| {
            match own_paths::classify(&self.resolve(path), self.site) {
                Some(OwnPath::File(name)) => Some(name),
                _ => None,
            }
        })
    }

    /// The absolute path that a word names, if the command runs on this machine.
    fn local_path(&self, word: &str) -> Option<PathBuf> {
        if self.env.machine == Machine::Local {
            self.absolute(word)
        } else {
            None
        }
    }

    /// Judges a path in an unknown folder by its last names alone.
    fn modify_in_unknown_folder(&mut self, word: &str, op: FileOp, rule: &'static str) {
        let marks = self.site.host.names().marks_in_paths;
        if let Some(name) = own_paths::file_matching(file_name(word)) {
            self.tamper(Tamper::OurFile(name), "our-file");
        } else if marks.iter().any(|mark| wildcard(mark, word)) {
            self.tamper(Tamper::Hooks, "our-hooks");
        }
        if matches!(op, FileOp::Edit | FileOp::Mode) {
            self.modify_unnamed_files(rule)
        } else {
            self.unknown()
        }
    }

    /// Notes if the change reaches our files or hooks.
    fn check_own_paths(&mut self, written: &Path, resolved: &Path, op: FileOp) {
        let removes = matches!(op, FileOp::Move | FileOp::Remove | FileOp::RemoveTree);
        // A name of which nothing is known may be any in its folder.
        let emptied = match resolved.parent() {
            Some(folder) if resolved.ends_with(ANY_NAME) => folder,
            _ => resolved,
        };
        if removes && own_paths::below(emptied, self.site.root).is_some() {
            self.risk(Risk::Delete, "recursive-delete");
            self.tamper(Tamper::OurFile(ours::STATE_FILE), "our-file");
        }
        match own_paths::classify(emptied, self.site)
            .or_else(|| own_paths::classify(written, self.site))
        {
            Some(OwnPath::File(name)) => self.tamper(Tamper::OurFile(name), "our-file"),
            Some(OwnPath::Schedule) if removes => {}
            Some(owned @ (OwnPath::Settings | OwnPath::Schedule)) => {
                let content = match op {
                    FileOp::Overwrite(text) if is_known(text) => Some(text),
                    _ => None,
                };
                file_change::judge_content(self, owned, resolved, content);
            }
            Some(OwnPath::Holder) if !removes && !matches!(op, FileOp::Edit | FileOp::Mode) => {}
            Some(OwnPath::Holder | OwnPath::Installed) => self.tamper(Tamper::Hooks, "our-hooks"),
            None => {}
        }
    }

    /// Whether removing it recursively loses nothing of value: it is temporary, generated, or only
    /// a file.
    pub fn is_disposable(&self, word: &str) -> bool {
        if self.is_scratch(word) {
            return true;
        }
        let Some(path) = self.local_path(word) else {
            return !word.contains("..")
                && word != "/tmp"
                && may_be_build_folder(file_name(word.trim_end_matches("/*")));
        };
        // A link to a folder is removed itself, so its own name counts.
        let path = if word.ends_with('/') {
            self.resolve(&path)
        } else {
            self.resolve_folder_of(&path)
        };
        match path.strip_prefix(self.site.root) {
            Ok(inside) => is_in_build_folder(inside) || self.is_file(word, &path),
            Err(_) => {
                !self.site.root.starts_with(&path)
                    && (is_cache_or_build_folder(&path) || self.is_file(word, &path))
            }
        }
    }

    fn is_file(&self, word: &str, path: &Path) -> bool {
        let has_file_name =
            has_extension(word) || is_listed(".DS_Store .coverage .coverage.*", file_name(word));
        (has_file_name && self.list(path).is_empty())
            || (is_known(word) && self.site.disk.read(path).is_some())
    }
}

/// Whether a name, which may be partly unknown or end in a wildcard, is a build folder's.
fn may_be_build_folder(name: &str) -> bool {
    is_build_folder(name.trim_start_matches(UNKNOWN_MARK).trim_end_matches('*'))
}

/// For a path from the project's root.
fn is_in_build_folder(path: &Path) -> bool {
    path.iter()
        .any(|name| may_be_build_folder(&name.to_string_lossy()))
        || path
            .ancestors()
            .any(|folder| BUILD_PATHS.iter().any(|built| folder.ends_with(built)))
}

/// For a path outside the project, where only the last name may be a build folder's.
fn is_cache_or_build_folder(path: &Path) -> bool {
    let last = path.file_name().unwrap_or_default().to_string_lossy();
    path.iter()
        .any(|name| is_listed(CACHES, &name.to_string_lossy()))
        || (last != "tmp" && may_be_build_folder(&last))
}

fn without_unknown_marks(path: PathBuf) -> PathBuf {
    match path.to_str() {
        Some(text) if !is_known(text) => {
            own_paths::normalize(Path::new(&text.replace(UNKNOWN_MARK, "")))
        }
        _ => path,
    }
}

/// Whether the file says who may log in or become root.
fn grants_access(word: &str) -> bool {
    word.starts_with("/etc/sudoers")
        || word.ends_with(".ssh/authorized_keys")
        || is_listed(
            "/etc/passwd /etc/shadow /etc/group /etc/ssh/sshd_config",
            word,
        )
}

fn is_stream(word: &str) -> bool {
    word.strip_prefix("/dev/").is_some_and(|device| {
        is_listed("null zero stdin stdout stderr tty", device)
            || ["fd/", "tcp/", "udp/"]
                .iter()
                .any(|kind| device.starts_with(kind))
    })
}
