//! The state's last member: a checksum of all the text before it. It shows quickly that nobody has touched the file.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read};

use xxhash_rust::xxh3::Xxh3Default;

use crate::model::text;

pub const KEY: &str = "checksum";
pub const CLOSING: &str = "\n}";

fn ending(checksum: &str) -> String {
    format!(",\n  \"{KEY}\": \"{checksum}\"{CLOSING}\n")
}

fn ending_length() -> usize {
    ending(&text::checksum("")).len()
}

/// A pretty-printed object, with the checksum and a final line ending.
pub fn added(object: String) -> String {
    let body = object.strip_suffix(CLOSING).unwrap_or(&object);
    [body, &ending(&text::checksum(body))].concat()
}

pub fn holds(text: &str) -> bool {
    let parts = text
        .len()
        .checked_sub(ending_length())
        .and_then(|length| text.split_at_checked(length));
    parts.is_some_and(|(body, end)| end == ending(&text::checksum(body)))
}

/// Like [`holds`], without ever having the whole text in memory. Each line before the checksum is given to `take`.
pub fn holds_in(file: &File, mut take: impl FnMut(&str)) -> io::Result<bool> {
    let length = file
        .metadata()?
        .len()
        .saturating_sub(ending_length() as u64);
    let mut body = BufReader::with_capacity(16 * 1024, file.take(length));
    let (mut checksum, mut line) = (Xxh3Default::new(), String::new());
    while body.read_line(&mut line)? > 0 {
        checksum.update(line.as_bytes());
        take(&line);
        line.clear();
    }
    Ok(io::read_to_string(file)? == ending(&text::hex(&checksum.digest128().to_be_bytes())))
}
