//! The lines and the texts of many files at once, in a number of processes that does not grow with them.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::path::Path;
use std::process::Stdio;
use std::thread;

use crate::disk::files::MAX_DOCUMENT;
use crate::model::text;

/// One file's difference between two commits.
pub struct Entry {
    pub path: String,
    /// The IDs of its two blobs, which are all zeros where there is none.
    pub blobs: [String; 2],
    pub added: u64,
    pub removed: u64,
}

impl Entry {
    pub fn is_deleted(&self) -> bool {
        self.blobs[1].bytes().all(|digit| digit == b'0')
    }
}

pub fn between(top: &Path, from: &str, to: &str) -> Option<Vec<Entry>> {
    let options = [
        "diff-tree",
        "-r",
        "-z",
        "--raw",
        "--numstat",
        "--no-abbrev",
        "--no-renames",
        "--diff-algorithm=myers",
    ];
    let listed = super::run(top, &[&options[..], &[from, to, "--"]].concat())?;
    let mut fields = listed.split('\0').peekable();
    let mut entries = Vec::new();
    while let Some(raw) = fields.next_if(|field| field.starts_with(':')) {
        let blob = |place| raw.split(' ').nth(place).map(str::to_owned);
        entries.push(Entry {
            path: fields.next()?.to_owned(),
            blobs: [blob(2)?, blob(3)?],
            added: 0,
            removed: 0,
        });
    }
    // The counts follow in the same order. A binary file has dashes.
    for (entry, counts) in entries.iter_mut().zip(fields) {
        let count = |place| {
            counts
                .split('\t')
                .nth(place)
                .and_then(|count| count.parse().ok())
                .unwrap_or(0)
        };
        entry.added = count(0);
        entry.removed = count(1);
    }
    Some(entries)
}

/// The text of each object, named by its ID or as `commit:path`. None for one that is absent, or very large.
pub fn texts(top: &Path, names: &[String]) -> Option<Vec<Option<String>>> {
    if names.is_empty() {
        return Some(Vec::new());
    }
    let mut git = super::command(top);
    let mut child = git
        .args(["cat-file", "--batch"])
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()
        .ok()?;
    let (mut input, mut output) = (child.stdin.take()?, BufReader::new(child.stdout.take()?));
    let request: String = names
        .iter()
        .map(|name| name.replace('\n', "?") + "\n")
        .collect();
    let texts = thread::scope(move |scope| {
        scope.spawn(move || input.write_all(request.as_bytes()));
        names
            .iter()
            .map(move |_| read_object(&mut output))
            .collect::<io::Result<Vec<_>>>()
    });
    child.wait().ok().and(texts.ok())
}

fn read_object(output: &mut impl BufRead) -> io::Result<Option<String>> {
    let mut heading = Vec::new();
    output.read_until(b'\n', &mut heading)?;
    let heading = String::from_utf8_lossy(&heading);
    let Some(size) = heading
        .trim_end()
        .rsplit(' ')
        .next()
        .and_then(|size| size.parse::<u64>().ok())
    else {
        return Ok(None);
    };
    let mut bytes = Vec::new();
    let is_wanted = heading.contains(" blob ") && size <= MAX_DOCUMENT;
    if is_wanted {
        output.take(size).read_to_end(&mut bytes)?;
    }
    io::copy(
        &mut output.take(size + 1 - bytes.len() as u64),
        &mut io::sink(),
    )?;
    Ok(is_wanted.then(|| text::decode_lossy(&bytes)))
}
