//! What we ask of git. Branches and tips are read from its files, so the usual path starts no process.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use super::files::{self, read_small};

/// The name that stands for the branch when none is checked out.
const DETACHED: &str = "HEAD";

pub struct Repository {
    folder: PathBuf,
    /// Holds this checkout's `HEAD`.
    own: PathBuf,
    /// Holds the refs, which worktrees share.
    common: PathBuf,
}

impl Repository {
    /// The repository that `folder` lies in.
    pub fn around(folder: &Path) -> Option<Self> {
        let (folder, dot_git) = folder.ancestors().map(|up| (up, up.join(".git"))).find(|(_, git)| git.exists())?;
        if dot_git.is_dir() {
            return Some(Self { folder: folder.to_owned(), own: dot_git.clone(), common: dot_git });
        }
        let own = folder.join(read_small(&dot_git)?.strip_prefix("gitdir:")?.trim());
        let common = read_small(&own.join("commondir")).map_or_else(|| own.clone(), |path| own.join(path.trim()));
        Some(Self { folder: folder.to_owned(), own, common: files::resolve(&common) })
    }

    /// Refs in the reftable format are binary, and only git reads them.
    fn ask_git(&self, arguments: &[&str]) -> Option<String> {
        let answer = self.common.join("reftable").is_dir().then(|| run(&self.folder, arguments))??;
        Some(answer.trim().to_owned())
    }

    pub fn branch(&self) -> Option<String> {
        match read_small(&self.own.join("HEAD"))?.trim().strip_prefix("ref: refs/heads/") {
            Some(".invalid") => self.ask_git(&["rev-parse", "--abbrev-ref", "HEAD"]),
            name => Some(name.unwrap_or(DETACHED).to_owned()),
        }
    }

    pub fn tip(&self, branch: &str) -> Option<String> {
        let is_commit = |text: &String| text.len() >= 40 && text.bytes().all(|byte| byte.is_ascii_hexdigit());
        let name = if branch == DETACHED { DETACHED.to_owned() } else { format!("refs/heads/{branch}") };
        let loose = if branch == DETACHED { &self.own } else { &self.common }.join(&name);
        let packed = || {
            let refs = files::read_text(&self.common.join("packed-refs"), u64::MAX).ok()??;
            refs.lines().find_map(|line| Some(line.strip_suffix(&name)?.strip_suffix(' ')?.to_owned()))
        };
        let stored = read_small(&loose).map(|text| text.trim().to_owned()).or_else(packed);
        stored.filter(is_commit).or_else(|| self.ask_git(&["rev-parse", "--verify", "--quiet", &name]))
    }

    /// `origin/HEAD`, else `main` or `master`.
    pub fn is_default_branch(&self, branch: &str) -> bool {
        let name = "refs/remotes/origin/HEAD";
        let target = read_small(&self.common.join(name)).or_else(|| self.ask_git(&["symbolic-ref", "--quiet", name]));
        match target.as_deref().and_then(|target| target.trim().split_once("refs/remotes/origin/")) {
            Some((_, default)) => branch == default,
            None => matches!(branch, "main" | "master"),
        }
    }

    /// The folders of the linked worktrees, if `root` is the top of this checkout.
    pub fn worktrees(&self, root: &Path) -> Vec<PathBuf> {
        let folder = self.common.join("worktrees");
        let names = if self.folder == root { files::list(&folder) } else { Vec::new() };
        let top = |name: String| {
            let entry = folder.join(name);
            Some(files::resolve(entry.join(read_small(&entry.join("gitdir"))?.trim()).parent()?))
        };
        names.into_iter().filter_map(top).collect()
    }
}

/// The checkout that the linked worktree `folder` belongs to.
pub fn main_checkout(folder: &Path) -> Option<PathBuf> {
    let repository = Repository::around(folder).filter(|repository| repository.own != repository.common)?;
    repository.common.parent().map(Path::to_owned)
}

/// What git printed, if it ran and succeeded.
fn run(folder: &Path, arguments: &[&str]) -> Option<String> {
    let mut git = Command::new("git");
    git.args(["--no-optional-locks", "-c", "core.fsmonitor=false"]).args(arguments).current_dir(folder);
    let done = git.stdin(Stdio::null()).output().ok().filter(|done| done.status.success())?;
    Some(String::from_utf8_lossy(&done.stdout).into_owned())
}

pub fn tracks(root: &Path, name: &str) -> bool {
    run(root, &["ls-files", "--error-unmatch", "--", name]).is_some()
}

pub fn ignores(root: &Path, name: &str) -> bool {
    run(root, &["check-ignore", "--quiet", "--no-index", "--", name]).is_some()
}

/// The files under `folder` that differ from the last commit or are new, and are not ignored.
pub fn dirty_files(folder: &Path) -> Option<Vec<PathBuf>> {
    let top = Repository::around(folder)?.folder;
    let status = run(folder, &["status", "--porcelain", "-z", "--no-renames", "--untracked-files=all", "--", "."])?;
    Some(status.split('\0').filter_map(|entry| entry.get(3..)).map(|path| top.join(path)).collect())
}
