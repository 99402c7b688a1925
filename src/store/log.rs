//! The audit log's bytes: chaining, appending, and reading from either end.

use std::collections::BTreeMap;
use std::fs::{File, OpenOptions};
use std::io::{self, BufRead, BufReader, Read, Seek, SeekFrom, Write};
use std::path::Path;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::ledger::Object;
use super::{record, state_file};
use crate::disk::files::{self, LinesBackward};
use crate::model::ours::LOG_FILE;
use crate::model::{Result, text};

/// No record of ours comes near this. A longer line is damage, and is never held in memory whole.
pub const MAX_LINE: usize = 8 * 1024 * 1024;

/// The last record: its number, and the digest of its line.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Head {
    pub seq: u64,
    pub hash: String,
}

impl Default for Head {
    fn default() -> Self {
        Self {
            seq: 0,
            hash: "0".repeat(64),
        }
    }
}

/// How the log ends.
#[derive(Debug, Default, PartialEq, Eq)]
pub struct LogEnd {
    /// The last whole record.
    pub head: Head,
    /// That record's digest of the state file.
    pub digest: Option<String>,
    /// The offset from which the log is no longer records.
    pub torn_at: Option<u64>,
}

/// Reads no further back than the last whole record.
pub fn end(path: &Path) -> Result<LogEnd> {
    #[derive(Deserialize)]
    struct LastRecord {
        seq: u64,
        version: Option<u64>,
        digest: Option<String>,
    }
    let mut end = LogEnd::default();
    for line in backward(path)? {
        let (start, line) = line?;
        let line = content(&line);
        match serde_json::from_slice::<LastRecord>(line) {
            Ok(record) if record.seq < u64::MAX / 2 => {
                state_file::check_version(record.version, LOG_FILE)?;
                end.head = Head {
                    seq: record.seq,
                    hash: text::digest(line),
                };
                end.digest = record.digest;
                break;
            }
            _ if line.is_empty() => {}
            _ => end.torn_at = Some(start),
        }
    }
    Ok(end)
}

/// The lines that put `records` after `head`, and the head after them.
pub fn chain(head: &Head, records: impl Iterator<Item = Object>) -> (String, Head) {
    let mut lines = String::new();
    let mut head = head.clone();
    for record in records {
        let seq = head.seq + 1;
        let mut fields = Object::new();
        fields.insert("seq".into(), seq.into());
        fields.extend(record);
        fields.insert("prev".into(), head.hash.into());
        let line = Value::Object(fields).to_string();
        head = Head {
            seq,
            hash: text::digest(&line),
        };
        lines += &line;
        lines.push('\n');
    }
    (lines, head)
}

/// Appends all of `lines` or, on an error, none.
pub fn append(path: &Path, lines: &str, durable: bool) -> Result<()> {
    let attempt = || {
        let mut file = files::private()
            .read(true)
            .write(true)
            .create(true)
            .truncate(false)
            .open(path)?;
        let length = file.metadata()?.len();
        let mut last = [b'\n'];
        if length > 0 {
            file.seek(SeekFrom::End(-1))?;
            file.read_exact(&mut last)?;
        }
        // An editor may have dropped the last line's newline.
        let gap = if last == *b"\n" { "" } else { "\n" };
        file.write_all([gap, lines].concat().as_bytes())
            .and_then(|()| if durable { file.sync_data() } else { Ok(()) })
            .or_else(|error| file.set_len(length).and(Err(error)))?;
        if durable && length == 0 {
            files::sync_folder_of(path);
        }
        Ok(())
    };
    attempt().map_err(files::fault(path))
}

/// Moves everything from byte `start` on into a file of its own.
pub fn move_tail(path: &Path, start: u64, to: &Path) -> Result<()> {
    let mut log = OpenOptions::new()
        .read(true)
        .write(true)
        .open(path)
        .map_err(files::fault(path))?;
    log.seek(SeekFrom::Start(start))
        .map_err(files::fault(path))?;
    files::private()
        .write(true)
        .create(true)
        .truncate(true)
        .open(to)
        .and_then(|mut side| io::copy(&mut log, &mut side))
        .map_err(files::fault(to))?;
    log.set_len(start).map_err(files::fault(path))
}

/// Turns a log that an editor saved as UTF-16 back into the bytes that were hashed. Returns whether it was one.
pub fn undo_utf16(path: &Path) -> Result<bool> {
    let mut mark = [0; 2];
    let is_marked = File::open(path)
        .and_then(|mut log| log.read_exact(&mut mark))
        .is_ok()
        && matches!(mark, [0xff, 0xfe] | [0xfe, 0xff]);
    if is_marked {
        let text = files::read_text(path, u64::MAX)?.unwrap_or_default();
        files::stage(path, text.as_bytes())?.publish()?;
    }
    Ok(is_marked)
}

/// A line as it was hashed, whatever an editor has since put around it.
pub fn content(line: &[u8]) -> &[u8] {
    line.strip_prefix("\u{feff}".as_bytes())
        .unwrap_or(line)
        .trim_ascii_end()
}

/// The lines, newest first. A log that does not exist has none.
pub fn backward(path: &Path) -> Result<impl Iterator<Item = Result<(u64, Vec<u8>)>>> {
    let lines = files::open(path)?
        .map(|file| LinesBackward::new(file, MAX_LINE))
        .transpose();
    Ok(lines
        .map_err(files::fault(path))?
        .into_iter()
        .flatten()
        .map(|line| line.map_err(files::fault(path))))
}

/// Calls `visit` with the number and content of each line that is not blank, oldest first, in constant memory.
pub fn each_line(path: &Path, mut visit: impl FnMut(u64, &[u8]) -> Result<()>) -> Result<()> {
    let Some(file) = files::open(path)? else {
        return Ok(());
    };
    let mut reader = BufReader::with_capacity(128 * 1024, file);
    let mut line = Vec::new();
    for number in 1.. {
        line.clear();
        match reader
            .by_ref()
            .take(MAX_LINE as u64)
            .read_until(b'\n', &mut line)
            .map_err(files::fault(path))?
        {
            0 => break,
            MAX_LINE => drop(reader.skip_until(b'\n').map_err(files::fault(path))?),
            _ => {}
        }
        if !content(&line).is_empty() {
            visit(number, content(&line))?;
        }
    }
    Ok(())
}

/// The text that was kept when `version` was last approved.
pub fn approved_text(path: &Path, version: &str) -> Option<String> {
    #[derive(Deserialize)]
    #[serde(rename_all = "camelCase")]
    struct Approval {
        event: String,
        content: String,
        approved_text: String,
    }
    let lines = backward(path).ok()?.map_while(Result::ok);
    lines
        .filter(|(_, line)| memchr::memmem::find(line, version.as_bytes()).is_some())
        .filter_map(|(_, line)| serde_json::from_slice::<Approval>(content(&line)).ok())
        .find(|found| found.event == record::GATE_APPROVED && found.content == version)
        .map(|approval| approval.approved_text)
}

/// The command that was shown for each backup whose ref is a line of `refs`.
pub fn restore_commands(path: &Path, refs: &str) -> Result<BTreeMap<String, String>> {
    #[derive(Deserialize)]
    struct Saved {
        r#ref: String,
        restore: String,
    }

    let mut commands = BTreeMap::new();
    if refs.is_empty() {
        return Ok(commands);
    }
    each_line(path, |_, line| {
        if let Ok(saved) = serde_json::from_slice::<Saved>(line)
            && refs.contains(&saved.r#ref)
        {
            commands.insert(saved.r#ref, saved.restore);
        }
        Ok(())
    })?;
    Ok(commands)
}
