//! The real path of a file, whether or not it exists yet.

use std::fs;
use std::path::{Component, Path, PathBuf};

use crate::model::paths;

/// Stops a cycle of links. Linux has the same limit.
const MAX_LINKS: u8 = 40;

/// The absolute `path` with `..` and links resolved, even if it or a link's target does not exist
/// yet. The part that exists is spelt as on the disk.
pub fn resolve(path: &Path) -> PathBuf {
    let path = paths::usual(path);
    let resolved = dunce::canonicalize(&path).unwrap_or_else(|_| {
        let mut links_left = MAX_LINKS;
        spelt_as_on_disk(follow_links(&path, &mut links_left))
    });
    paths::usual(&resolved).into_owned()
}

fn follow_links(path: &Path, links_left: &mut u8) -> PathBuf {
    let mut resolved = PathBuf::new();
    for part in path.components() {
        match part {
            Component::CurDir => {}
            Component::ParentDir => {
                resolved.pop();
            }
            _ => resolved.push(part),
        }
        if *links_left > 0
            && let Ok(target) = fs::read_link(&resolved)
        {
            *links_left -= 1;
            resolved.pop();
            resolved = follow_links(&resolved.join(target), links_left);
        }
    }
    resolved
}

/// Corrects the letter case, and short names such as `MYSHOP~1`, in the part of the path that
/// exists.
fn spelt_as_on_disk(path: PathBuf) -> PathBuf {
    if cfg!(target_os = "linux") {
        return path;
    }
    for folder in path.ancestors() {
        if let Ok(on_disk) = dunce::canonicalize(folder)
            && let Ok(rest) = path.strip_prefix(folder)
        {
            // Joining an empty path leaves a separator at the end, which this drops.
            return on_disk.join(rest).components().collect();
        }
    }
    path
}
