//! Turning git's patch between two commits into a [`Diff`]. What is hashed here is a stored format.

use std::io::{self, BufRead};

use sha2::{Digest, Sha256};

use super::{Git, GitResult};
use crate::model::{Diff, text};

/// The plumbing command reads few of the user's settings, and these override the rest.
const SETTINGS: [&str; 2] = [
    "diff.suppressBlankEmpty=false",
    "diff.ignoreSubmodules=none",
];
const OPTIONS: &str = "diff-tree -r -z --raw --patch --text --no-abbrev --no-renames --no-color \
    --no-ext-diff --no-textconv --unified=3 --inter-hunk-context=0 --diff-algorithm=myers \
    --indent-heuristic --ignore-submodules=none --submodule=short";

/// The patch is read as it comes, so its size does not matter.
pub fn between(git: &Git, from: &str, to: &str) -> GitResult<Diff> {
    let mut arguments: Vec<_> = OPTIONS.split_whitespace().collect();
    arguments.extend([from, to, "--"]);
    git.clone()
        .with_settings(&SETTINGS)
        .stream(&arguments, Vec::new(), read)
}

/// The output lists the files, and then has their patches in the same order.
fn read(output: &mut dyn BufRead) -> io::Result<Diff> {
    let files = read_list(output)?;
    let mut diff = Diff::default();
    let mut line = Vec::new();
    output.read_until(b'\n', &mut line)?;
    for (path, modes) in files {
        let mut hash = Sha256::new_with_prefix(modes);
        // A file that becomes a link, or the like, has two patches under the same heading.
        let heading = line.clone();
        let mut is_in_hunk = false;
        loop {
            line.clear();
            output.read_until(b'\n', &mut line)?;
            match line.first() {
                // Lines that begin with `d` are headers: `diff --git` and `deleted file mode`.
                Some(b'd') if line == heading => is_in_hunk = false,
                Some(b'd') if !line.starts_with(b"diff --git ") => {}
                Some(b'd') | None => break,
                Some(b'@') => {
                    is_in_hunk = true;
                    hash.update(b"@@\n");
                }
                Some(_) if is_in_hunk => hash.update(&line),
                Some(_) => {}
            }
        }
        diff.0.insert(path, text::hex(&hash.finalize()));
    }
    Ok(diff)
}

/// Each file's path, with its modes before and after.
fn read_list(output: &mut dyn BufRead) -> io::Result<Vec<(String, String)>> {
    let mut files = Vec::new();
    while let Some(entry) = read_field(output)?.strip_prefix(':') {
        let modes: Vec<_> = entry.split(' ').take(2).collect();
        files.push((read_field(output)?, modes.join(" ")));
    }
    Ok(files)
}

fn read_field(output: &mut dyn BufRead) -> io::Result<String> {
    let mut bytes = Vec::new();
    output.read_until(0, &mut bytes)?;
    bytes.pop();
    // Escaping keeps apart two names that are not UTF-8.
    match String::from_utf8(bytes) {
        Ok(field) => Ok(field),
        Err(error) => Ok(error.as_bytes().escape_ascii().to_string()),
    }
}
