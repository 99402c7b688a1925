//! Checking the whole chain.

use std::borrow::Cow;
use std::path::Path;

use serde::Deserialize;

use super::log::{self, Head};
use super::{LOG_FILE, STATE_FILE, state_file};
use crate::model::error::{Error, Result};
use crate::model::text;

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
    let known = state_file::read(&root.join(STATE_FILE))?.and_then(|file| file.head).unwrap_or_default();
    let (mut head, mut last_line) = (Head::default(), 0);
    log::each_line(&root.join(LOG_FILE), |number, line| {
        let Ok(link) = serde_json::from_slice::<Link>(line) else {
            return Err(broken(number, t!("it is not a whole record", "完全なレコードではありません")));
        };
        if link.seq != head.seq + 1 {
            let (due, found) = (head.seq + 1, link.seq);
            return Err(broken(number, t!("record {due} is due, not {found}", "レコード {due} のはずが {found} です")));
        }
        if link.prev != head.hash {
            let why = t!(
                "its `prev` does not match line {last_line}, so one of the two was changed",
                "`prev` が {last_line} 行目と一致しないため、どちらかが変更されています"
            );
            return Err(broken(number, why));
        }
        if link.event == "log_altered" {
            let why = t!("records before it were lost or changed", "これより前のレコードが失われたか変更されました");
            return Err(broken(number, why));
        }
        (head, last_line) = (Head { seq: link.seq, hash: text::digest(line) }, number);
        if head.seq == known.seq && head != known {
            return Err(broken(
                number,
                t!("it is not the record that the state knows", "状態ファイルの記録と異なります"),
            ));
        }
        Ok(())
    })?;
    if head.seq < known.seq {
        let (found, known) = (head.seq, known.seq);
        let why = t!(
            "the log ends after {found} records, and the state knows of {known}",
            "ログは {found} 件で終わっていますが、状態ファイルは {known} 件を記録しています"
        );
        return Err(broken(last_line + 1, why));
    }
    Ok(head.seq)
}

fn broken(line: u64, why: String) -> Error {
    Error::new(
        t!("{LOG_FILE} is broken at line {line}: {why}.", "{LOG_FILE} は {line} 行目で壊れています: {why}。"),
        t!(
            "Restore it from a backup, or move it and {STATE_FILE} away to begin a new log.",
            "バックアップから復元するか、{STATE_FILE} と一緒に別の場所へ移して新しいログを始めてください。"
        ),
    )
}
