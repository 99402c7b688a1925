//! Checking the whole chain.

use std::borrow::Cow;
use std::path::Path;

use serde::Deserialize;

use super::log::{self, Head};
use super::{record, state_file};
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
    let known = state_file::read(&root.join(STATE_FILE))?
        .and_then(|file| file.head)
        .unwrap_or_default();
    let (mut head, mut last_line) = (Head::default(), 0);
    log::each_line(&root.join(LOG_FILE), |number, line| {
        let Ok(link) = serde_json::from_slice::<Link>(line) else {
            return Err(broken(number, say::broken_record()));
        };
        if link.seq != head.seq + 1 {
            let (due, found) = (head.seq + 1, link.seq);
            return Err(broken(number, say::broken_sequence(due, found)));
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
        let (found, known) = (head.seq, known.seq);
        let why = say::broken_end(found, known);
        return Err(broken(last_line + 1, why));
    }
    Ok(head.seq)
}

fn broken(line: u64, why: Message) -> Error {
    Error::new(say::log_broken(line, why), say::restore_log())
}
