//! A checkout as it is now, as a commit that no ref names. Its index and its files stay as they are.

use std::fs;
use std::path::Path;

use super::{FileStatus, Git};
use crate::disk::files;
use crate::disk::scratch::Scratch;
use crate::evidence::strays;
use crate::guard::is_generated;
use crate::model::ref_update::Staging;
use crate::model::{CommitId, Result, ours};

const INDEX: &str = "index";

/// A larger file that git does not track is data.
const MAX_UNTRACKED_BYTES: u64 = 1 << 20;

/// `git` must be at the top of the checkout. None if that has no commit yet.
pub fn of_checkout(git: &Git) -> Result<Option<CommitId>> {
    let Some(head) = git.commit_of("HEAD")? else {
        return Ok(None);
    };
    let mut paths = Vec::new();
    for file in git.dirty_files()? {
        if file.is_tracked() || is_new_work(git, &file) {
            paths.extend(file.path.as_os_str().as_encoded_bytes());
            paths.push(0);
        }
    }
    if paths.is_empty() {
        return Ok(Some(head));
    }
    let scratch = Scratch::new()?;
    let git = with_own_index(git.clone(), &scratch);
    git.run(&["read-tree", &head])?;
    git.run_with_input(
        &[
            "update-index",
            "--add",
            "--remove",
            "--replace",
            "-z",
            "--stdin",
        ],
        paths,
    )?;
    commit_index(&git, &head).map(Some)
}

/// What a commit would hold after these additions to the index. None if there is no commit yet.
pub fn of_next_commit(git: &Git, staged: &[Staging]) -> Result<Option<CommitId>> {
    let Some(head) = git.commit_of("HEAD")? else {
        return Ok(None);
    };
    let scratch = Scratch::new()?;
    let index = git
        .folder()
        .join(git.line(&["rev-parse", "--git-path", "index"])?);
    // Git tells by the index's own time which of its entries may be out of date.
    let copy = |to: &Path| {
        fs::copy(&index, to)?;
        fs::File::options()
            .write(true)
            .open(to)?
            .set_modified(fs::metadata(&index)?.modified()?)
    };
    copy(&scratch.path().join(INDEX)).map_err(files::fault(&index))?;
    for staging in staged {
        let which = if staging.only_tracked {
            "--update"
        } else {
            "--all"
        };
        let mut add = vec!["add", which, "--"];
        add.extend(staging.paths.iter().map(String::as_str));
        with_own_index(Git::at(&staging.folder), &scratch).run(&add)?;
    }
    commit_index(&with_own_index(git.clone(), &scratch), &head).map(Some)
}

fn with_own_index(git: Git, scratch: &Scratch) -> Git {
    let index = ("GIT_INDEX_FILE".into(), scratch.path().join(INDEX).into());
    git.with_variables(vec![index]).with_settings(&[
        "user.name=ccc-hook",
        "user.email=ccc-hook@localhost",
        "core.hooksPath=/dev/null",
        "core.splitIndex=false",
    ])
}

fn commit_index(git: &Git, parent: &CommitId) -> Result<CommitId> {
    let tree = git.line(&["write-tree"])?;
    let commit = git.line(&[
        "commit-tree",
        "--no-gpg-sign",
        "-p",
        parent,
        "-m",
        "Uncommitted work",
        &tree,
    ])?;
    Ok(CommitId::new(commit))
}

/// The host's sandbox leaves empty files about.
fn is_new_work(git: &Git, file: &FileStatus) -> bool {
    let name = file.name();
    let has_fitting_size = fs::symlink_metadata(git.folder().join(&file.path))
        .is_ok_and(|found| !found.is_dir() && (1..=MAX_UNTRACKED_BYTES).contains(&found.len()));
    has_fitting_size
        && !is_generated(&name, false)
        && !strays::is_local_settings(&name)
        && !ours::is_working_path(&name)
}
