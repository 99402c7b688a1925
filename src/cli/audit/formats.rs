//! Printing records one at a time. No format lets users' text act as markup or a formula.

use serde_json::{Map, Value};

use super::select::AuditRecord;
use crate::cli::Console;
use crate::cli::styles::{BAD, FAINT, NOTABLE, PLAIN, STRONG};
use crate::model::{BypassReason, Message, Result, Word, text};
use crate::say::{self, Voice};
use crate::store::record::{BYPASS, GATE_BREACH, LOG_ALTERED};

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
    count: u64,
    console: &'a mut Console<'b>,
}

impl<'a, 'b> Printer<'a, 'b> {
    pub fn new(format: Format, all: bool, console: &'a mut Console<'b>) -> Self {
        Self {
            format,
            all,
            count: 0,
            console,
        }
    }

    /// `assumed` holds the assumptions that later records added to this bypass.
    pub fn print(&mut self, record: &AuditRecord, line: &[u8], assumed: &[String]) -> Result<()> {
        if self.count == 0 {
            self.heading()?;
        }
        self.count += 1;
        let assumptions = [&record.assumptions, assumed].concat();
        match self.format {
            Format::Jsonl => {
                self.console.raw().write_all(line)?;
                Ok(writeln!(self.console.raw())?)
            }
            Format::Json => self.json(line, assumed),
            Format::Csv => self.csv(record, &assumptions),
            Format::Table => {
                let session = text::head(record.session(), 8);
                let detail = detail(record, &assumptions, self.console.voice());
                self.row(
                    [&minute(record), reason_or_event(record), session, &detail],
                    false,
                )
            }
            Format::Markdown => {
                let cells = [
                    minute(record),
                    escaped(reason_or_event(record)),
                    escaped(record.channel.unwrap_or_default()),
                    escaped(&detail(record, &assumptions, self.console.voice())),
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
        .map(|label| self.console.voice().say(&label));
        match self.format {
            Format::Table => self.row([&when, &what, &session, &request], true),
            Format::Markdown => self.console.line(&format!(
                "| {when} | {what} | {channel} | {request} |\n|---|---|---|---|"
            )),
            Format::Csv => self.console.line(&CSV_COLUMNS.join(",")),
            Format::Json | Format::Jsonl => Ok(()),
        }
    }

    pub fn finish(mut self, nothing_found: &Message) -> Result<()> {
        match (self.format, self.count) {
            (Format::Table | Format::Markdown, 0) => self.console.say(nothing_found),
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
        let (margin_style, what_style, detail_style) = if is_heading {
            (STRONG, STRONG, STRONG)
        } else if is_serious(what) {
            (FAINT, BAD, PLAIN)
        } else {
            (FAINT, NOTABLE, PLAIN)
        };
        let mut columns = vec![(when, 16, margin_style), (what, what_width, what_style)];
        // A narrow terminal leaves out the session, to make room for the request.
        if width >= 72 {
            columns.push((session, 8, margin_style));
        }
        let mut room = width;
        let mut line = String::new();
        for (cell, wanted, style) in columns {
            let cell_width = wanted.min(room.saturating_sub(3)).max(1);
            let cell = text::fitted(&text::one_line(cell), cell_width);
            line += &self
                .console
                .paint(style, &text::padded(&cell, cell_width + 2));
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

    fn csv(&mut self, record: &AuditRecord, assumptions: &[String]) -> Result<()> {
        fn optional(value: Option<impl ToString>) -> String {
            value.map(|value| value.to_string()).unwrap_or_default()
        }
        let cells: [&str; CSV_COLUMNS.len()] = [
            &record.seq.to_string(),
            record.timestamp,
            record.event,
            record.session(),
            record.reason,
            &record.request(),
            &optional(record.confidence),
            &optional(record.warning_shown),
            record.channel.unwrap_or_default(),
            &optional(record.gate),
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

fn is_serious(what: &str) -> bool {
    matches!(what, GATE_BREACH | LOG_ALTERED)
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

fn minute(record: &AuditRecord) -> String {
    text::head(record.timestamp, 16).replace('T', " ")
}

fn reason_or_event<'a>(record: &AuditRecord<'a>) -> &'a str {
    if record.event == BYPASS {
        record.reason
    } else {
        record.event
    }
}

fn detail(record: &AuditRecord, assumptions: &[String], voice: Voice) -> String {
    let mut parts = Vec::new();
    if let Some(gate) = record.gate {
        parts.push(voice.say(&say::audit_gate(gate)));
    }
    let request = text::one_line(&record.request());
    if !request.is_empty() {
        parts.push(request.clone());
    }
    if let Some(earlier) = &record.interview_for {
        let earlier = text::one_line(&earlier.0);
        if request.is_empty() || earlier != request {
            parts.push(earlier);
        }
    }
    let detail = parts.join(": ");
    if assumptions.is_empty() {
        return detail;
    }
    text::one_line(&voice.say(&say::audit_assuming(detail, assumptions.join("; "))))
}

/// Keeps a Markdown cell's text from ending the cell, becoming markup, or mentioning someone.
fn escaped(cell: &str) -> String {
    // The underscores in a name such as `gate_waived` are not markup.
    if cell.chars().all(|c| c.is_ascii_lowercase() || c == '_') {
        return cell.to_owned();
    }
    let mut safe = String::new();
    for c in cell.chars() {
        match c {
            '<' => safe.push_str("&lt;"),
            '@' => safe.push_str("@\u{200b}"),
            '\\' | '|' | '`' | '*' | '_' | '[' | ']' | '~' | '&' => safe.extend(['\\', c]),
            _ => safe.push(c),
        }
    }
    safe
}
