//! Moving a branch forward while a person works in its checkout.

use std::fs::File;

use super::{Git, Repository};
use crate::model::{Branch, CommitId, Message};
use crate::say;

/// Moves `branch` from `from` to `to`, and no other branch, whatever the person switches to
/// meanwhile. `checkout` is the one that has the branch, if any does. The error says what is in
/// the way, and then nothing has changed.
pub fn fast_forward(
    git: &Git,
    branch: &Branch,
    [from, to]: [&CommitId; 2],
    checkout: Option<&Repository>,
    lock: Option<&File>,
) -> Result<(), Message> {
    let name = branch.local_ref();
    let move_branch = || {
        git.write(
            &[
                "update-ref",
                "-m",
                "ccc-hook run: Fast-forward",
                &name,
                to,
                from,
            ],
            lock,
            None,
        )
    };
    let Some(checkout) = checkout else {
        return Ok(move_branch()?);
    };
    if let Some(command) = checkout.unfinished_command() {
        return Err(say::checkout_is_busy(command));
    }
    let theirs = Git::at(checkout.top());
    let added = git.run(&[
        "diff-tree",
        "-r",
        "-z",
        "--name-only",
        "--diff-filter=A",
        from,
        to,
    ])?;
    // Git takes an ignored file to be worthless, and would replace it.
    for path in added
        .split_terminator('\0')
        .filter(|path| checkout.top().join(path).is_file())
    {
        if theirs.ignores(path)? && !theirs.tracks(path)? {
            return Err(say::ignored_file_in_the_way(path));
        }
    }
    let switch = |old: &CommitId, new: &CommitId| {
        if checkout.branch().as_ref() != Some(branch) {
            return Err(say::checkout_is_busy("switch"));
        }
        Ok(theirs.write(&["read-tree", "-m", "-u", old, new], lock, None)?)
    };
    if switch(from, to).is_err() {
        // A file that was only touched is taken for edited until this. Its status says just whether any is.
        let _ = theirs.write(&["update-index", "-q", "--refresh"], lock, None);
        switch(from, to)?;
    }
    if let Err(error) = move_branch() {
        switch(to, from)?;
        return Err(error.into());
    }
    Ok(())
}
