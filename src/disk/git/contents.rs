//! The line counts and the texts of many files at once, in a fixed number of processes.

use std::io::{self, BufRead, Read};

use super::{Git, GitResult};
use crate::disk::files::MAX_DOCUMENT;
use crate::model::text;

/// One file's difference between two commits.
pub struct ChangedFile {
    pub path: String,
    /// The IDs of its blobs. Where there is none, the ID is all zeros.
    pub old_blob: String,
    pub new_blob: String,
    pub added: u64,
    pub removed: u64,
}

impl ChangedFile {
    pub fn is_new(&self) -> bool {
        self.old_blob.bytes().all(|digit| digit == b'0')
    }

    pub fn is_deleted(&self) -> bool {
        self.new_blob.bytes().all(|digit| digit == b'0')
    }
}

pub fn changed_files(git: &Git, from: &str, to: &str) -> GitResult<Vec<ChangedFile>> {
    let options = "diff-tree -r -z --raw --numstat --no-abbrev --no-renames --diff-algorithm=myers";
    let arguments: Vec<_> = options.split(' ').chain([from, to, "--"]).collect();
    let listing = git.run(&arguments)?;
    let mut fields = listing.split('\0').peekable();
    let mut files = Vec::new();
    while let Some(raw) = fields.next_if(|field| field.starts_with(':')) {
        let mut blobs = raw.split(' ').skip(2).map(str::to_owned);
        files.push(ChangedFile {
            path: fields.next().unwrap_or_default().to_owned(),
            old_blob: blobs.next().unwrap_or_default(),
            new_blob: blobs.next().unwrap_or_default(),
            added: 0,
            removed: 0,
        });
    }
    // The counts follow in the same order. A binary file has dashes.
    for (file, counts) in files.iter_mut().zip(fields) {
        let mut counts = counts.split('\t').map(|count| count.parse().unwrap_or(0));
        file.added = counts.next().unwrap_or(0);
        file.removed = counts.next().unwrap_or(0);
    }
    Ok(files)
}

/// The bytes of each blob, named by its ID or as `commit:path`. None for one that is absent or very
/// large.
pub fn blobs(git: &Git, names: &[String]) -> GitResult<Vec<Option<Vec<u8>>>> {
    let count = names.len();
    if count == 0 {
        return Ok(Vec::new());
    }
    let request: String = names
        .iter()
        .map(|name| name.replace('\n', "?") + "\n")
        .collect();
    git.stream(&["cat-file", "--batch"], request.into(), move |output| {
        (0..count).map(|_| read_blob(output)).collect()
    })
}

/// [`blobs`], as text to be searched.
pub fn texts(git: &Git, names: &[String]) -> GitResult<Vec<Option<String>>> {
    let blobs = blobs(git, names)?.into_iter();
    Ok(blobs
        .map(|blob| Some(text::decode_lossy(&blob?).into_owned()))
        .collect())
}

fn read_blob(output: &mut dyn BufRead) -> io::Result<Option<Vec<u8>>> {
    let mut heading = Vec::new();
    output.read_until(b'\n', &mut heading)?;
    let heading = String::from_utf8_lossy(&heading);
    let last_word = heading.trim_end().rsplit(' ').next().unwrap_or_default();
    // For an object that git lacks, the last word is `missing`.
    let Ok(size) = last_word.parse::<u64>() else {
        return Ok(None);
    };
    // A newline follows the content.
    if !heading.contains(" blob ") || size > MAX_DOCUMENT {
        io::copy(&mut output.take(size + 1), &mut io::sink())?;
        return Ok(None);
    }
    let mut bytes = Vec::new();
    output.take(size).read_to_end(&mut bytes)?;
    output.skip_until(b'\n')?;
    Ok(Some(bytes))
}
