//! Turning git's patch between two commits into a [`Diff`]. What is hashed here is a stored format.

use std::io::{self, BufRead, BufReader};
use std::path::Path;
use std::process::Stdio;

use sha2::{Digest, Sha256};

use crate::model::{Diff, text};

/// The plumbing command reads few of the user's settings, and these override the rest.
const SETTINGS: [&str; 4] = [
    "-c",
    "diff.suppressBlankEmpty=false",
    "-c",
    "diff.ignoreSubmodules=none",
];
const OPTIONS: &str = "diff-tree -r -z --raw --patch --text --no-abbrev --no-renames --no-color --no-ext-diff \
    --no-textconv --unified=3 --inter-hunk-context=0 --diff-algorithm=myers --indent-heuristic \
    --ignore-submodules=none --submodule=short";

/// None if git cannot tell. The patch is read as it comes, so its size does not matter.
pub fn between(top: &Path, from: &str, to: &str) -> Option<Diff> {
    let mut git = super::command(top);
    git.args(SETTINGS)
        .args(OPTIONS.split_whitespace())
        .args([from, to, "--"])
        .stdout(Stdio::piped());
    let mut child = git.spawn().ok()?;
    let diff = child
        .stdout
        .take()
        .and_then(|patch| read(BufReader::new(patch)).ok());
    child
        .wait()
        .ok()
        .filter(|status| status.success())
        .and(diff)
}

/// The output lists the files, and then has their patches in the same order.
fn read(mut output: impl BufRead) -> io::Result<Diff> {
    let files = read_list(&mut output)?;
    let (mut diff, mut line) = (Diff::default(), Vec::new());
    output.read_until(b'\n', &mut line)?;
    for (path, modes) in files {
        let mut hash = Sha256::new_with_prefix(modes);
        // A file that becomes a link, or the like, has two patches under the same heading.
        let (heading, mut is_in_hunk) = (line.clone(), false);
        loop {
            line.clear();
            output.read_until(b'\n', &mut line)?;
            match line.first() {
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
fn read_list(output: &mut impl BufRead) -> io::Result<Vec<(String, String)>> {
    let mut field = || {
        let mut bytes = Vec::new();
        output.read_until(0, &mut bytes)?;
        bytes.pop();
        // Escaping keeps apart two names that are not UTF-8.
        io::Result::Ok(
            String::from_utf8(bytes)
                .unwrap_or_else(|error| error.as_bytes().escape_ascii().to_string()),
        )
    };
    let mut files = Vec::new();
    while let Some(entry) = field()?.strip_prefix(':') {
        let modes: Vec<_> = entry.split(' ').take(2).collect();
        files.push((field()?, modes.join(" ")));
    }
    Ok(files)
}
