//! Whether git has a file as it is now, by a look at the index. It starts no process.

use std::fs::{self, Metadata};
use std::path::Path;
use std::time::{Duration, UNIX_EPOCH};

use memchr::memmem;

use super::Repository;
use crate::disk::files;
use crate::model::paths;

/// An entry has this many bytes before its path, in a repository that uses SHA-1.
const ENTRY_HEAD: usize = 62;

impl Repository {
    /// True if the index shows the file to be unchanged since it was staged. False if it does not,
    /// for any reason, and then only git can tell.
    pub fn has_staged(&self, file: &Path) -> bool {
        let index_file = self.index_file();
        let (Some(name), Ok(now), Ok(Some(index))) = (
            paths::below(self.top(), file),
            fs::symlink_metadata(file),
            files::read_bytes(&index_file, u64::MAX),
        ) else {
            return false;
        };
        // A file that is as new as the index may have been written again within the clock's tick.
        if modified(&now) >= fs::metadata(&index_file).ok().as_ref().and_then(modified) {
            return false;
        }
        let name = paths::slashed(&name);
        let mut heads = memmem::find_iter(&index, name.as_bytes())
            .filter_map(|at| index.get(at.checked_sub(ENTRY_HEAD)?..at));
        heads.any(|head| describes(head, &name, &now) == Some(true))
    }
}

fn modified(file: &Metadata) -> Option<Duration> {
    file.modified().ok()?.duration_since(UNIX_EPOCH).ok()
}

/// The fields are those of gitformat-index(5). A plain entry's flags are the length of its path.
fn describes(head: &[u8], name: &str, file: &Metadata) -> Option<bool> {
    let number = |at: usize| Some(u32::from_be_bytes(*head.get(at..)?.first_chunk()?));
    let flags = u16::from_be_bytes(*head.last_chunk()?);
    let staged_at = Duration::new(number(8)?.into(), number(12)?);
    let size = u64::from(number(36)?);
    Some(
        usize::from(flags) == name.len() && Some(staged_at) == modified(file) && size == file.len(),
    )
}
