//! `audit`: choosing records from the log, which is streamed and never held.

mod formats;
mod stats;

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::path::Path;

use clap::{Args, Subcommand};
use memchr::memmem::Finder;
use serde::Deserialize;
use serde_json::value::RawValue;

use super::Console;
use crate::disk::clock;
use crate::model::ours::LOG_FILE;
use crate::model::time::DAY;
use crate::model::{BypassReason, Message, Result, Time, Word};
use crate::project::Project;
use crate::say::{self, Voice};
use crate::store::{log, record, verify};
use formats::Format;

/// How many bypasses, the newest, get their assumptions shown beside them.
const MAX_ASSUMED: usize = 500;

#[derive(Debug, Args)]
#[command(args_conflicts_with_subcommands = true)]
pub struct Audit {
    #[command(subcommand)]
    report: Option<Report>,
    /// Every record, and not only bypasses
    #[arg(long)]
    all: bool,
    #[command(flatten)]
    filter: Filter,
    /// How to print them
    #[arg(long, value_enum, ignore_case = true, default_value_t)]
    format: Format,
}

#[derive(Debug, Subcommand)]
enum Report {
    /// Check the hash chain; exits 1, naming the first bad line, if it is broken
    #[command(after_help = "Example:\n  ccc-hook audit verify")]
    Verify,
    /// Draw the bypasses by reason and by day
    #[command(after_help = "Example:\n  ccc-hook audit stats --since 30d")]
    Stats(Filter),
}

#[derive(Debug, Args)]
struct Filter {
    /// A span such as 2h or 7d, a date such as 2026-02-03, `today` or `yesterday`; all in UTC
    #[arg(long, value_name = "WHEN", value_parser = when)]
    since: Option<Time>,
    /// A session's ID, or its first 8 characters
    #[arg(long, value_name = "ID")]
    session: Option<String>,
    /// Why the bypass happened
    #[arg(long, value_enum, value_name = "R", ignore_case = true)]
    reason: Option<BypassReason>,
}

fn when(text: &str) -> Result<Time, String> {
    let now = clock::now();
    match text.trim().to_lowercase().as_str() {
        "today" => Ok(now.start_of_day()),
        "yesterday" => Ok(now.start_of_day().minus(DAY)),
        span => Time::parse(text)
            .or_else(|| {
                humantime::parse_duration(span.trim_end_matches(" ago"))
                    .ok()
                    .map(|span| now.minus(span))
            })
            .ok_or_else(|| {
                "use a span such as 2h or 7d, or a date with the year first, such as 2026-02-03"
                    .to_owned()
            }),
    }
}

/// The fields of a record that reports use, borrowed from its line.
#[derive(Debug, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Entry<'a> {
    seq: u64,
    timestamp: &'a str,
    event: &'a str,
    #[serde(borrow)]
    session_id: Option<Text<'a>>,
    reason: &'a str,
    #[serde(borrow)]
    request: Option<Text<'a>>,
    confidence: Option<f64>,
    channel: Option<&'a str>,
    warning_shown: Option<bool>,
    gate: Option<u8>,
    /// The request whose interview was skipped, where that came in an earlier prompt.
    #[serde(borrow)]
    interview_for: Option<Text<'a>>,
    #[serde(borrow)]
    bypass_timestamp: Option<&'a str>,
    assumptions: Vec<String>,
    /// What other records have in place of a request.
    #[serde(borrow, alias = "result", alias = "question", alias = "task")]
    cause: Option<&'a RawValue>,
}

/// Serde borrows a `Cow` only where it is the field's whole type.
#[derive(Debug, Deserialize)]
struct Text<'a>(#[serde(borrow)] Cow<'a, str>);

impl Entry<'_> {
    fn session(&self) -> &str {
        self.session_id.as_ref().map_or("", |id| &id.0)
    }

    fn request(&self) -> Cow<'_, str> {
        let cause = || {
            serde_json::from_str::<String>(self.cause?.get())
                .ok()
                .map(Cow::Owned)
        };
        self.request
            .as_ref()
            .map(|request| Cow::Borrowed(&*request.0))
            .or_else(cause)
            .unwrap_or_default()
    }
}

impl Filter {
    fn is_set(&self) -> bool {
        self.since.is_some() || self.session.is_some() || self.reason.is_some()
    }

    /// Visits the matching records with their lines, and returns how many lines could not be read.
    fn scan(
        &self,
        log: &Path,
        all: bool,
        mut visit: impl FnMut(Entry, &[u8]) -> Result<()>,
    ) -> Result<u64> {
        let reason = self.reason.map(Word::word);
        let quoted = format!("\"{}\"", record::BYPASS);
        // Most lines are told from a match without being parsed.
        let hint = Finder::new(reason.unwrap_or(if all { "" } else { &quoted }));
        let mut damaged = 0;
        log::each_line(log, |_, line| {
            if hint.find(line).is_none() && line.ends_with(b"}") {
                return Ok(());
            }
            let Ok(entry) = serde_json::from_slice::<Entry>(line) else {
                damaged += 1;
                return Ok(());
            };
            let in_session = |id: &String| {
                entry.session() == id || (id.len() >= 8 && entry.session().starts_with(id))
            };
            let matches = (all || entry.event == record::BYPASS)
                && reason.is_none_or(|reason| entry.reason == reason)
                && self.session.as_ref().is_none_or(in_session)
                && self.since.is_none_or(|since| {
                    Time::parse(entry.timestamp).is_some_and(|time| time >= since)
                });
            if matches { visit(entry, line) } else { Ok(()) }
        })?;
        Ok(damaged)
    }
}

/// Assumptions are logged after their bypass. These are by that bypass's timestamp.
fn assumptions(log: &Path) -> Result<BTreeMap<String, Vec<String>>> {
    let (mut found, hint) = (
        BTreeMap::<_, Vec<_>>::new(),
        Finder::new(record::ASSUMPTION_RECORDED),
    );
    log::each_line(log, |_, line| {
        let entry = hint
            .find(line)
            .and_then(|_| serde_json::from_slice::<Entry>(line).ok());
        if let Some(Entry {
            bypass_timestamp: Some(bypass),
            assumptions,
            ..
        }) = entry
        {
            let known = found.entry(bypass.to_owned()).or_default();
            known.extend(
                assumptions
                    .into_iter()
                    .take(20_usize.saturating_sub(known.len())),
            );
        }
        if found.len() > MAX_ASSUMED {
            found.pop_first();
        }
        Ok(())
    })?;
    Ok(found)
}

impl Audit {
    pub fn run(&self, project: &Project, console: &mut Console) -> Result<()> {
        let log = project.root().join(LOG_FILE);
        let damaged = match &self.report {
            Some(Report::Verify) => {
                let count = verify::chain(project.root())?;
                return console.line(&console.voice().say(&say::chain_intact(count)));
            }
            Some(Report::Stats(filter)) => stats::run(filter, &log, console.voice(), console)?,
            None => self.list(&log, console.voice(), console)?,
        };
        if damaged > 0 {
            console.tell_person(say::unreadable_lines(damaged));
        }
        Ok(())
    }

    fn list(&self, log: &Path, voice: Voice, console: &mut Console) -> Result<u64> {
        let assumed = if self.all || self.format == Format::Jsonl {
            BTreeMap::new()
        } else {
            assumptions(log)?
        };
        let mut printer = formats::Printer::new(self.format, self.all, voice, console);
        let damaged = self.filter.scan(log, self.all, |entry, line| {
            printer.print(
                &entry,
                line,
                assumed.get(entry.timestamp).map_or(&[], Vec::as_slice),
            )
        })?;
        printer.finish(&voice.say(&nothing_found(&self.filter, self.all)))?;
        Ok(damaged)
    }
}

fn nothing_found(filter: &Filter, all: bool) -> Message {
    match (filter.is_set(), all) {
        (true, _) => say::no_record_matches(),
        (false, true) => say::log_empty(),
        (false, false) => say::no_bypasses(),
    }
}
