//! Printing records one at a time. Users' text stays text in every format.

use serde_json::{Map, Value};

use super::Entry;
use crate::cli::Console;
use crate::cli::styles::{BAD, FAINT, NOTABLE, PLAIN, STRONG};
use crate::model::{BypassReason, Result, Word, text};
use crate::say::{self, Voice};
use crate::store::record;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum Format {
    /// For a terminal
    #[default]
    Table,
    /// One array of records
    Json,
    /// The log's own lines
    Jsonl,
    /// For a spreadsheet
    Csv,
    /// For a pull request
    Markdown,
}

const CSV_COLUMNS: [&str; 11] = [
    "seq",
    "timestamp",
    "event",
    "sessionId",
    "reason",
    "request",
    "confidence",
    "warningShown",
    "channel",
    "gate",
    "assumptions",
];

pub struct Printer<'a, 'b> {
    format: Format,
    all: bool,
    voice: Voice,
    count: u64,
    console: &'a mut Console<'b>,
}

impl<'a, 'b> Printer<'a, 'b> {
    pub fn new(format: Format, all: bool, voice: Voice, console: &'a mut Console<'b>) -> Self {
        Self {
            format,
            all,
            voice,
            count: 0,
            console,
        }
    }

    /// `assumed` was recorded later, and belongs to this bypass.
    pub fn print(&mut self, entry: &Entry, line: &[u8], assumed: &[String]) -> Result<()> {
        if self.count == 0 {
            self.heading()?;
        }
        self.count += 1;
        let assumptions = [&entry.assumptions, assumed].concat();
        match self.format {
            Format::Jsonl => Ok(self
                .console
                .raw()
                .write_all(line)
                .and_then(|()| self.console.raw().write_all(b"\n"))?),
            Format::Json => self.json(line, assumed),
            Format::Csv => self.csv(entry, &assumptions),
            Format::Table => self.row(
                [
                    &when(entry),
                    what(entry),
                    text::head(entry.session(), 8),
                    &detail(entry, &assumptions, self.voice),
                ],
                false,
            ),
            Format::Markdown => {
                let cells = [
                    when(entry),
                    escaped(what(entry)),
                    escaped(entry.channel.unwrap_or_default()),
                    escaped(&detail(entry, &assumptions, self.voice)),
                ];
                self.console.line(&format!("| {} |", cells.join(" | ")))
            }
        }
    }

    fn heading(&mut self) -> Result<()> {
        let what = if self.all {
            say::column_event()
        } else {
            say::column_reason()
        };
        let [when, what, session, channel, request] = [
            say::column_when(),
            what,
            say::column_session(),
            say::column_channel(),
            say::column_request(),
        ]
        .map(|label| self.voice.say(&label));
        match self.format {
            Format::Table => self.row([&when, &what, &session, &request], true),
            Format::Markdown => self.console.line(&format!(
                "| {when} | {what} | {channel} | {request} |\n|---|---|---|---|"
            )),
            Format::Csv => self.console.line(&CSV_COLUMNS.join(",")),
            Format::Json | Format::Jsonl => Ok(()),
        }
    }

    pub fn finish(mut self, nothing_found: &str) -> Result<()> {
        match (self.format, self.count) {
            (Format::Table | Format::Markdown, 0) => self.console.line(nothing_found),
            (Format::Csv, 0) => self.heading(),
            (Format::Json, 0) => self.console.line("[]"),
            (Format::Json, _) => self.console.line("\n]"),
            _ => Ok(self.console.raw().flush()?),
        }
    }

    /// The columns have fixed widths, so that rows can be printed as they are read.
    fn row(&mut self, [when, what, session, detail]: [&str; 4], is_heading: bool) -> Result<()> {
        let what_width = if self.all { 26 } else { 21 };
        let width = self.console.width.unwrap_or(usize::MAX);
        let (when_style, what_style, detail_style) = match what {
            _ if is_heading => (STRONG, STRONG, STRONG),
            _ if is_grave(what) => (FAINT, BAD, PLAIN),
            _ => (FAINT, NOTABLE, PLAIN),
        };
        let columns = [
            (when, 16, when_style),
            (what, what_width, what_style),
            (session, 8, when_style),
        ];
        // On a narrow terminal the session gives way to the request.
        let columns = columns.iter().take(if width < 72 { 2 } else { 3 });
        let mut room = width;
        let mut line = String::new();
        for (cell, wanted, style) in columns {
            let cell_width = (*wanted).min(room.saturating_sub(3)).max(1);
            line += &self.console.paint(
                *style,
                &text::padded(
                    &text::fitted(&text::one_line(cell), cell_width),
                    cell_width + 2,
                ),
            );
            room = room.saturating_sub(cell_width + 2);
        }
        line += &self
            .console
            .paint(detail_style, &text::fitted(detail, room));
        Ok(writeln!(self.console.raw(), "{}", line.trim_end())?)
    }

    fn json(&mut self, line: &[u8], assumed: &[String]) -> Result<()> {
        let out = self.console.raw();
        out.write_all(if self.count == 1 { b"[\n" } else { b",\n" })?;
        if assumed.is_empty() {
            return Ok(out.write_all(line)?);
        }
        let mut record: Map<String, Value> = serde_json::from_slice(line)?;
        record.insert("assumptions".into(), assumed.into());
        Ok(serde_json::to_writer(out, &record)?)
    }

    fn csv(&mut self, entry: &Entry, assumptions: &[String]) -> Result<()> {
        fn optional(value: Option<impl ToString>) -> String {
            value.map(|value| value.to_string()).unwrap_or_default()
        }
        let cells: [&str; CSV_COLUMNS.len()] = [
            &entry.seq.to_string(),
            entry.timestamp,
            entry.event,
            entry.session(),
            entry.reason,
            &entry.request(),
            &optional(entry.confidence),
            &optional(entry.warning_shown),
            entry.channel.unwrap_or_default(),
            &optional(entry.gate),
            &assumptions.join("; "),
        ];
        let mut writer = csv::WriterBuilder::new()
            .buffer_capacity(512)
            .from_writer(Vec::new());
        writer
            .write_record(cells.map(without_formula))
            .map_err(std::io::Error::from)?;
        let row = writer
            .into_inner()
            .map_err(csv::IntoInnerError::into_error)?;
        Ok(self.console.raw().write_all(&row)?)
    }
}

fn is_grave(what: &str) -> bool {
    matches!(what, record::GATE_BREACH | record::LOG_ALTERED)
        || matches!(
            BypassReason::from_word(what),
            Some(BypassReason::ForcedApproval | BypassReason::HighRiskOverride)
        )
}

/// A spreadsheet runs a cell that starts like a formula, unless a quote comes first.
fn without_formula(cell: &str) -> String {
    let cell = text::one_line(cell);
    if cell.starts_with(['=', '+', '-', '@']) {
        format!("'{cell}")
    } else {
        cell
    }
}

fn when(entry: &Entry) -> String {
    text::head(entry.timestamp, 16).replace('T', " ")
}

fn what<'a>(entry: &Entry<'a>) -> &'a str {
    if entry.event == record::BYPASS {
        entry.reason
    } else {
        entry.event
    }
}

fn detail(entry: &Entry, assumptions: &[String], voice: Voice) -> String {
    let gate = entry.gate.map(|gate| voice.say(&say::audit_gate(gate)));
    let request = Some(text::one_line(&entry.request())).filter(|request| !request.is_empty());
    let earlier = entry
        .interview_for
        .as_ref()
        .map(|earlier| text::one_line(&earlier.0))
        .filter(|earlier| request.as_ref() != Some(earlier));
    let detail = gate
        .into_iter()
        .chain(request)
        .chain(earlier)
        .collect::<Vec<_>>()
        .join(": ");
    if assumptions.is_empty() {
        return detail;
    }
    text::one_line(&voice.say(&say::audit_assuming(detail, assumptions.join("; "))))
}

/// Nothing in a cell may end it, become markup, or notify someone.
fn escaped(cell: &str) -> String {
    let escape = |c: char| match c {
        '<' => "&lt;".to_owned(),
        '@' => "@\u{200b}".to_owned(),
        '\\' | '|' | '`' | '*' | '_' | '[' | ']' | '~' | '&' => format!("\\{c}"),
        _ => c.to_string(),
    };
    if cell
        .bytes()
        .all(|byte| byte.is_ascii_lowercase() || byte == b'_')
    {
        cell.to_owned()
    } else {
        cell.chars().map(escape).collect()
    }
}
