//! Selecting records from the log. It is read a line at a time, and is never in memory whole.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::path::Path;

use clap::Args;
use memchr::memmem::Finder;
use serde::Deserialize;
use serde_json::value::RawValue;

use crate::disk::clock;
use crate::model::time::DAY;
use crate::model::{BypassReason, Message, Result, Time, Word};
use crate::say;
use crate::store::log;
use crate::store::record::{ASSUMPTION_RECORDED, BYPASS};

/// Only this many bypasses, the newest, have their assumptions shown.
const MAX_BYPASSES_WITH_ASSUMPTIONS: usize = 500;
const MAX_ASSUMPTIONS_PER_BYPASS: usize = 20;

/// The fields of a record that reports use, borrowed from its line.
#[derive(Debug, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct AuditRecord<'a> {
    pub seq: u64,
    pub timestamp: &'a str,
    pub event: &'a str,
    #[serde(borrow)]
    session_id: Option<BorrowedText<'a>>,
    pub reason: &'a str,
    #[serde(borrow)]
    request: Option<BorrowedText<'a>>,
    pub confidence: Option<f64>,
    pub channel: Option<&'a str>,
    pub warning_shown: Option<bool>,
    pub gate: Option<u8>,
    /// The request whose interview was skipped, where that came in an earlier prompt.
    #[serde(borrow)]
    pub interview_for: Option<BorrowedText<'a>>,
    #[serde(borrow)]
    bypass_timestamp: Option<&'a str>,
    pub assumptions: Vec<String>,
    /// What other records have in place of a request.
    #[serde(borrow, alias = "result", alias = "question", alias = "task")]
    cause: Option<&'a RawValue>,
}

/// Serde borrows a `Cow` only where it is the field's whole type.
#[derive(Debug, Deserialize)]
pub struct BorrowedText<'a>(#[serde(borrow)] pub Cow<'a, str>);

impl AuditRecord<'_> {
    pub fn session(&self) -> &str {
        self.session_id.as_ref().map_or("", |id| &id.0)
    }

    /// The request or, in a record without one, the cause if that is text.
    pub fn request(&self) -> Cow<'_, str> {
        match (&self.request, self.cause) {
            (Some(request), _) => Cow::Borrowed(&request.0),
            (None, Some(cause)) => {
                Cow::Owned(serde_json::from_str(cause.get()).unwrap_or_default())
            }
            (None, None) => Cow::Borrowed(""),
        }
    }
}

#[derive(Debug, Args)]
pub struct Filter {
    /// A span such as 2h or 7d, a date such as 2026-02-03, `today` or `yesterday`; all in UTC
    #[arg(long, value_name = "WHEN", value_parser = parse_time)]
    since: Option<Time>,
    /// A session's ID, or its first 8 characters
    #[arg(long, value_name = "ID")]
    session: Option<String>,
    /// Why the bypass happened
    #[arg(long, value_enum, value_name = "R", ignore_case = true)]
    reason: Option<BypassReason>,
}

fn parse_time(text: &str) -> Result<Time, &'static str> {
    let now = clock::now();
    let lowercase = text.trim().to_lowercase();
    if lowercase == "today" {
        return Ok(now.start_of_day());
    }
    if lowercase == "yesterday" {
        return Ok(now.start_of_day().minus(DAY));
    }
    if let Some(time) = Time::parse(text) {
        return Ok(time);
    }
    humantime::parse_duration(lowercase.trim_end_matches(" ago"))
        .map(|span| now.minus(span))
        .or(Err(
            "use a span such as 2h or 7d, or a date with the year first, such as 2026-02-03",
        ))
}

impl Filter {
    /// Visits each matching record with its line, and returns how many lines could not be read.
    /// Without `all`, only bypasses match.
    pub fn scan(
        &self,
        log: &Path,
        all: bool,
        mut visit: impl FnMut(AuditRecord, &[u8]) -> Result<()>,
    ) -> Result<u64> {
        let needle = match self.reason {
            Some(reason) => reason.word().to_owned(),
            None if all => String::new(),
            None => format!("\"{BYPASS}\""),
        };
        let finder = Finder::new(&needle);
        let mut unreadable = 0;
        log::each_line(log, |_, line| {
            // A complete line without the needle cannot match, which spares parsing most lines.
            if finder.find(line).is_none() && line.ends_with(b"}") {
                return Ok(());
            }
            let Ok(record) = serde_json::from_slice::<AuditRecord>(line) else {
                unreadable += 1;
                return Ok(());
            };
            if (all || record.event == BYPASS) && self.matches(&record) {
                visit(record, line)?;
            }
            Ok(())
        })?;
        Ok(unreadable)
    }

    fn matches(&self, record: &AuditRecord) -> bool {
        if self
            .reason
            .is_some_and(|reason| record.reason != reason.word())
        {
            return false;
        }
        if let Some(id) = &self.session {
            let is_prefix = id.len() >= 8 && record.session().starts_with(id);
            if record.session() != id && !is_prefix {
                return false;
            }
        }
        match self.since {
            Some(since) => Time::parse(record.timestamp).is_some_and(|time| time >= since),
            None => true,
        }
    }

    /// What to say when no record matches.
    pub fn nothing_found(&self, all: bool) -> Message {
        if self.since.is_some() || self.session.is_some() || self.reason.is_some() {
            say::no_record_matches()
        } else if all {
            say::log_empty()
        } else {
            say::no_bypasses()
        }
    }
}

/// The assumptions that were logged after a bypass, keyed by that bypass's timestamp.
pub fn assumptions_by_bypass(log: &Path) -> Result<BTreeMap<String, Vec<String>>> {
    let mut by_bypass: BTreeMap<String, Vec<String>> = BTreeMap::new();
    let finder = Finder::new(ASSUMPTION_RECORDED);
    log::each_line(log, |_, line| {
        if finder.find(line).is_some()
            && let Ok(record) = serde_json::from_slice::<AuditRecord>(line)
            && let Some(timestamp) = record.bypass_timestamp
        {
            let assumptions = by_bypass.entry(timestamp.to_owned()).or_default();
            assumptions.extend(record.assumptions);
            assumptions.truncate(MAX_ASSUMPTIONS_PER_BYPASS);
        }
        if by_bypass.len() > MAX_BYPASSES_WITH_ASSUMPTIONS {
            by_bypass.pop_first();
        }
        Ok(())
    })?;
    Ok(by_bypass)
}
