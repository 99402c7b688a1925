//! What a remote last said of a branch. Anyone can move the ref that tracks it, and the reflog shows
//! who did.

use super::Repository;
use crate::disk::files::{self, LinesBackward};
use crate::model::CommitId;

const MAX_LINE: usize = 4096;

impl Repository {
    /// The last commit that a fetch or a push gave the tracking ref `name`, which is now at `tip`.
    pub fn remotes_word(&self, name: &str, tip: CommitId) -> Option<CommitId> {
        let remote = name.strip_prefix("refs/remotes/")?.split('/').next()?;
        if let Some(log) =
            self.ask_of_reftable(&["log", "--walk-reflogs", "--format=%H %gs", name, "--"])
        {
            let mut entries = log.lines().filter_map(|line| line.split_once(' '));
            let (commit, _) = entries.find(|(_, note)| is_from(remote, note))?;
            return Some(CommitId::new(commit));
        }

        // A clone writes no log for these refs, and old entries expire.
        let mut before_the_log = Some(tip);
        let file = files::open(&self.common().join("logs").join(name)).ok()?;
        let lines = file
            .map(|file| LinesBackward::new(file, MAX_LINE))
            .transpose()
            .ok()?;
        for line in lines.into_iter().flatten() {
            let (_, line) = line.ok()?;
            let line = String::from_utf8_lossy(&line);
            let (change, note) = line.trim_end().split_once('\t').unwrap_or((&line, ""));
            let mut commits = change.split(' ');
            let (Some(old), Some(new)) = (commits.next(), commits.next()) else {
                continue;
            };
            if is_from(remote, note) {
                return Some(CommitId::new(new));
            }
            before_the_log = old
                .contains(|digit| digit != '0')
                .then(|| CommitId::new(old));
        }
        before_the_log
    }
}

/// Whether the reflog's note is that of a fetch from the remote, or of a push to it.
fn is_from(remote: &str, note: &str) -> bool {
    let (command, _outcome) = note.split_once(": ").unwrap_or((note, ""));
    let words: Vec<_> = command.split(' ').collect();
    match words.as_slice() {
        ["fetch" | "pull", arguments @ ..] => {
            let names_the_ref = arguments.iter().any(|word| word.contains("remotes/"));
            !names_the_ref || arguments.contains(&remote)
        }
        // `git push .` notes a bare "push". Other programs give their pushes an outcome.
        ["push"] => note != "push",
        _ => ["update by push", "clone", "remote", "export from jj"].contains(&command),
    }
}

#[cfg(test)]
mod tests {
    use super::is_from;

    #[test]
    fn only_a_fetch_from_the_remote_or_a_push_to_it_counts() {
        for note in [
            "update by push",
            "fetch: fast-forward",
            "fetch -q --prune origin: forced-update",
            "fetch origin +refs/heads/*:refs/remotes/origin/*: storing head",
            "pull --rebase origin main: fast-forward",
            "remote: renamed refs/remotes/old/main to refs/remotes/origin/main",
        ] {
            assert!(is_from("origin", note), "{note}");
        }
        for note in [
            "",
            "push",
            "fetch . feature:refs/remotes/origin/main: fast-forward",
            "fetch ../copy +main:remotes/origin/main: forced-update",
            "branch: Reset to feature",
        ] {
            assert!(!is_from("origin", note), "{note}");
        }
    }
}
