//! Checking the whole chain.

use std::borrow::Cow;
use std::path::Path;

use serde::Deserialize;

use super::log::{self, Head};
use super::record;
use super::snapshot::read_state_file;
use super::state_file::{self, Members};
use crate::model::ours::{LOG_FILE, STATE_FILE};
use crate::model::{Error, Message, Result, text};
use crate::say;

#[derive(Deserialize)]
struct Link<'a> {
    seq: u64,
    #[serde(borrow)]
    event: Cow<'a, str>,
    prev: &'a str,
}

/// The number of records, or an error that names the first bad line. Changes nothing.
pub fn chain(root: &Path) -> Result<u64> {
    // The state is read first: a writer in between only makes the log longer than the state knows.
    let known = head_known_to_state(root)?;
    let mut head = Head::default();
    let mut last_line = 0;
    log::each_line(&root.join(LOG_FILE), |number, line| {
        let Ok(link) = serde_json::from_slice::<Link>(line) else {
            return Err(broken(number, say::broken_record()));
        };
        if link.seq != head.seq + 1 {
            return Err(broken(number, say::broken_sequence(head.seq + 1, link.seq)));
        }
        if link.prev != head.hash {
            let why = say::broken_link(last_line);
            return Err(broken(number, why));
        }
        if link.event == record::LOG_ALTERED {
            let why = say::broken_earlier();
            return Err(broken(number, why));
        }
        head = Head {
            seq: link.seq,
            hash: text::digest(line),
        };
        last_line = number;
        if head.seq == known.seq && head != known {
            return Err(broken(number, say::broken_head()));
        }
        Ok(())
    })?;
    if head.seq < known.seq {
        let why = say::broken_end(head.seq, known.seq);
        return Err(broken(last_line + 1, why));
    }
    Ok(head.seq)
}

fn head_known_to_state(root: &Path) -> Result<Head> {
    let file = read_state_file(root)?.unwrap_or_default();
    let text = text::decode_lossy(&file);
    let members = Members::parse(&text).unwrap_or_default();
    state_file::check_version(members.version(), STATE_FILE)?;
    Ok(members.head().unwrap_or_default())
}

fn broken(line: u64, why: Message) -> Error {
    Error::new(say::log_broken(line, why), say::restore_log())
}
