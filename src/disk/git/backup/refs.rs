//! The refs that hold saved work. Each is named by its time and its content:
//! `refs/ccc/saved/20260102T030405Z-1a2b3c4d5e`.

use crate::disk::git::{Git, GitResult};
use crate::model::time::DAY;
use crate::model::{CommitId, Time, text};

const FOLDER: &str = "refs/ccc/saved/";
const KEPT_DAYS: u32 = 30;
/// The newest ones stay whatever their age.
const ALWAYS_KEPT: usize = 20;
const MAX_KEPT: usize = 500;

/// Gives the commit a ref, unless the same `content` has a recent one, and returns its name. Old
/// refs are dropped.
pub fn put(git: &Git, commit: &CommitId, content: &str, now: Time) -> GitResult<String> {
    let suffix = format!("-{}", text::short_digest(content, 10));
    let listing = git.line(&[
        "for-each-ref",
        "--sort=-refname",
        "--format=%(refname)",
        FOLDER,
    ])?;
    // An older ref is replaced, so that the backup lasts about as long as the person is told.
    let recent = name_at(now.minus(DAY * 7));
    if let Some(same) = listing
        .lines()
        .find(|name| name.ends_with(&suffix) && **name >= *recent)
    {
        return Ok(same.to_owned());
    }

    let name = format!("{}{suffix}", name_at(now));
    git.run(&["update-ref", &name, commit])?;
    let expired = name_at(now.minus(DAY * KEPT_DAYS));
    let mut deletions = String::new();
    for (newer, old) in (1..).zip(listing.lines()) {
        if old.ends_with(&suffix) || newer >= MAX_KEPT || (newer >= ALWAYS_KEPT && *old < *expired)
        {
            deletions.push_str(&format!("delete {old}\n"));
        }
    }
    if !deletions.is_empty() {
        // The work is safe by now, and the next save tries again.
        let _ = git.run_with_input(&["update-ref", "--stdin"], deletions.into());
    }
    Ok(name)
}

/// The start of the name of a ref that is made at that time. Names sort by it.
fn name_at(time: Time) -> String {
    format!("{FOLDER}{}", time.compact())
}
