//! Separates the lines that a person wrote from what they pasted and what the host added.

use crate::model::InteractionMode;
use crate::model::text::listed;

/// How many bytes of a person's own text are kept from its start, and at least how many from its end.
const WINDOW: usize = 6 * 1024;
/// How much of a line tells whether it was pasted.
const GLANCE: usize = 160;
/// A longer line is never taken for one line of a log: an order may be at its end.
const LONGEST_LOG_LINE: usize = 2000;
/// How often the rest of a prompt is searched in vain for a closing tag.
const VAIN_SEARCHES: u8 = 8;
const MACHINE_TAGS: &str = "task-notification agent-message teammate-message";
/// How the host opens its summary of a conversation.
const COMPACTION: &str = "This session is being continued from a previous conversation";

/// A prompt without its fences, block quotations, comments, logs and host tags.
#[derive(Debug, Default)]
pub struct Prose {
    pub text: String,
    pub has_paste: bool,
    pub is_machine_text: bool,
    pub mode: Option<InteractionMode>,
}

impl Prose {
    pub fn of(prompt: &str) -> Self {
        if prompt.trim_start().starts_with(COMPACTION) {
            return Self {
                is_machine_text: true,
                ..Self::default()
            };
        }
        let mut scanner = Scanner {
            rest: prompt,
            is_one_line: !prompt.trim().contains('\n'),
            ..Scanner::default()
        };
        while !scanner.rest.is_empty() {
            scanner.line();
        }
        let text = scanner.kept.into_text();
        let is_machine_text = scanner.has_machine_tag && text.trim().is_empty();
        Self {
            text,
            has_paste: scanner.has_paste,
            is_machine_text,
            mode: scanner.mode,
        }
    }
}

#[derive(Default)]
struct Scanner<'a> {
    rest: &'a str,
    kept: Ends,
    is_one_line: bool,
    has_paste: bool,
    has_machine_tag: bool,
    mode: Option<InteractionMode>,
    vain_searches: u8,
}

impl<'a> Scanner<'a> {
    /// Consumes one line, and any block that opens on it.
    fn line(&mut self) {
        let (line, after) = self.rest.split_once('\n').unwrap_or((self.rest, ""));
        if let Some(fence) = opening_fence(line) {
            self.has_paste = true;
            self.rest = after_fence(after, fence);
        } else if let Some(mode) = mode_marker(line) {
            self.mode = Some(mode);
            self.rest = after;
        } else if is_pasted(line, self.is_one_line)
            && !(self.kept.is_empty() && is_indented_prose(line))
        {
            self.has_paste = true;
            self.kept.push("\n");
            self.rest = after;
        } else {
            self.own_line();
        }
    }

    fn own_line(&mut self) {
        let mut is_line_start = true;
        loop {
            let stop = self.rest.find(['\n', '<', '`']).unwrap_or(self.rest.len());
            let (own, rest) = self.rest.split_at(stop);
            self.kept.push(own);
            is_line_start &= own.trim().is_empty();
            if let Some(after) = self.after_block(rest, is_line_start) {
                self.kept.push("\n");
                self.rest = after;
                continue;
            }
            let (mark, after) = rest.split_at(rest.len().min(1));
            self.kept.push(mark);
            self.rest = after;
            if matches!(mark, "" | "\n") {
                return;
            }
            is_line_start = false;
        }
    }

    /// What follows the comment, host tag or mid-line fence that `text` starts with.
    fn after_block(&mut self, text: &'a str, is_line_start: bool) -> Option<&'a str> {
        for (open, close) in [("<!--", "-->"), ("```", "```")] {
            if let Some(body) = text.strip_prefix(open) {
                self.has_paste = true;
                return Some(body.split_once(close).map_or("", |(_, after)| after));
            }
        }
        let name = host_tag(text)?;
        let is_machine = listed(MACHINE_TAGS, name);
        if self.vain_searches == VAIN_SEARCHES && !is_machine {
            return None;
        }
        // A machine's text runs to the last closing tag, so it cannot end itself early.
        let close = format!("</{name}>");
        let parts = if is_machine {
            text.rsplit_once(&close)
        } else {
            text.split_once(&close)
        };
        if parts.is_none()
            && !(is_machine && (is_line_start || self.vain_searches == VAIN_SEARCHES))
        {
            self.vain_searches += 1;
            return None;
        }
        self.has_machine_tag |= is_machine;
        self.has_paste |= name != "system-reminder";
        Some(parts.map_or("", |(_, after)| after))
    }
}

/// The start and the end of a text of any length.
#[derive(Default)]
struct Ends {
    head: String,
    tail: String,
    has_gap: bool,
}

impl Ends {
    fn is_empty(&self) -> bool {
        self.head.is_empty()
    }

    fn push(&mut self, text: &str) {
        let latest = if self.tail.is_empty() {
            &self.head
        } else {
            &self.tail
        };
        if text == "\n" && latest.ends_with("\n\n") {
            return;
        }
        let room = if self.tail.is_empty() {
            WINDOW - self.head.len()
        } else {
            0
        };
        let (head, tail) = text.split_at(text.floor_char_boundary(room));
        self.head.push_str(head);
        self.tail.push_str(last_bytes(tail, 2 * WINDOW));
        if self.tail.len() > WINDOW + WINDOW / 2 {
            self.tail = last_bytes(&self.tail, WINDOW).to_owned();
            self.has_gap = true;
        }
    }

    /// The ellipsis keeps a sentence that lost its start from reading as an order.
    fn into_text(self) -> String {
        self.head + if self.has_gap { "\n\nit … " } else { "" } + &self.tail
    }
}

fn last_bytes(text: &str, count: usize) -> &str {
    text.split_at(text.ceil_char_boundary(text.len().saturating_sub(count)))
        .1
}

/// The name of the tag that `text` starts with, if it is shaped like the host's: `system-reminder`, `ide_selection`.
fn host_tag(text: &str) -> Option<&str> {
    let body = text.strip_prefix('<')?;
    let (name, after) =
        body.split_at(body.find(|c: char| !c.is_ascii_lowercase() && c != '-' && c != '_')?);
    let is_host = name.contains(['-', '_']) || listed("pre code blockquote log output", name);
    (is_host && name.len() <= 40 && after.starts_with(['>', ' ', '\n'])).then_some(name)
}

fn opening_fence(line: &str) -> Option<&str> {
    let line = line.trim_start();
    let mark = line.chars().next().filter(|c| matches!(c, '`' | '~'))?;
    let (fence, info) = line.split_at(line.len() - line.trim_start_matches(mark).len());
    (fence.len() >= 3 && !info.contains('`')).then_some(fence)
}

/// A fence closes at a run of its mark that is at least as long; words may follow after a space.
fn after_fence<'a>(mut text: &'a str, fence: &str) -> &'a str {
    loop {
        let (line, after) = text.split_once('\n').unwrap_or((text, ""));
        if let Some(extra) = line.trim_start().strip_prefix(fence) {
            let extra = extra.trim_start_matches(['`', '~']);
            if !extra.starts_with(|c: char| c.is_ascii_alphanumeric()) {
                return text.split_at(line.len() - extra.len()).1;
            }
        }
        if after.is_empty() {
            return after;
        }
        text = after;
    }
}

fn mode_marker(line: &str) -> Option<InteractionMode> {
    match line.trim().strip_prefix("## NEXUS_")? {
        "AUTORUN" => Some(InteractionMode::Autorun),
        "GUIDED" => Some(InteractionMode::Guided),
        "INTERACTIVE" => Some(InteractionMode::Interactive),
        "KICKOFF" => Some(InteractionMode::Kickoff),
        _ => None,
    }
}

fn is_indented_prose(line: &str) -> bool {
    line.starts_with([' ', '\t']) && !is_pasted(line.trim_start(), true)
}

/// Whether a line is a quotation, a comment, code or a program's output.
/// An error message that is the prompt's only line has the request on that line too.
fn is_pasted(line: &str, is_one_line: bool) -> bool {
    let text = line.trim();
    let glance = text.split_at(text.floor_char_boundary(GLANCE)).0;
    let Some(first) = glance.split_whitespace().next() else {
        return false;
    };
    if first.starts_with(['>', '＞']) || first.starts_with("//") {
        return true;
    }
    if text.len() > LONGEST_LOG_LINE || first.starts_with('<') {
        return false;
    }
    let is_item =
        matches!(first, "-" | "*" | "•") || first.ends_with(['.', ')']) && first.len() <= 3;
    let is_indented = (line.starts_with("    ") || line.starts_with('\t')) && !is_item;
    let is_code = matches!(
        first,
        "#" | "$" | "--" | "---" | "+++" | "@@" | "|" | "Traceback"
    ) || text.ends_with(['{', '}']) && !is_one_line
        || text.ends_with(';') && glance.contains(['(', '=']) && !is_one_line
        || glance.starts_with("File \"")
        || first == "at" && glance.contains(':') && glance.contains('(');
    is_indented || is_code || is_log(first, glance) || !is_one_line && is_diagnostic(first)
}

fn is_log(first: &str, glance: &str) -> bool {
    let stamp = first.trim_start_matches('[');
    let is_time = stamp.starts_with(|c: char| c.is_ascii_digit())
        && stamp
            .bytes()
            .filter(|b| matches!(b, b'-' | b':' | b'/'))
            .count()
            >= 2;
    let level = stamp.trim_end_matches([']', ':']);
    is_time
        || matches!(
            level,
            "TRACE" | "DEBUG" | "INFO" | "NOTICE" | "WARN" | "WARNING" | "ERROR" | "FATAL" | "FAIL"
        )
        || glance.starts_with("npm ERR!")
        || glance.starts_with("npm WARN")
}

fn is_diagnostic(first: &str) -> bool {
    let is_tagged =
        first.starts_with('[') && first.ends_with(']') && first.len() > 3 && first.is_ascii();
    is_tagged
        || first.starts_with("error[")
        || first.strip_suffix(':').is_some_and(|label| {
            ["Error", "Exception", "Warning"]
                .iter()
                .any(|kind| label.ends_with(kind))
                || matches!(
                    label,
                    "error" | "warning" | "fatal" | "panic" | "hint" | "help" | "remote"
                )
        })
}
