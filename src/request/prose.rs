//! Separates the lines that a person wrote from what they pasted and what the host added.

use super::pasted::{is_indented_prose, is_pasted};
use crate::model::text::is_listed;
use crate::model::{InteractionMode, Word};

/// Of a long text, this much is kept from the start, and at least this much from the end.
const KEPT_BYTES: usize = 6 * 1024;
/// How many unclosed tags are searched to the end of the prompt. This keeps the scan linear.
const MAX_FAILED_SEARCHES: u8 = 8;
/// The tags around text that the host, another agent or an outside service wrote.
const MACHINE_TAGS: &str =
    "task-notification agent-message teammate-message cross-session-message channel";
/// How the host opens its summary of a conversation.
const COMPACTION_PREFIX: &str = "This session is being continued from a previous conversation";

/// A prompt without its fences, block quotations, comments, logs and host tags.
#[derive(Debug, Default)]
pub struct Prose {
    pub text: String,
    pub has_paste: bool,
    /// A fence shows where a paste ends, so what follows it is the person's own.
    pub has_fence: bool,
    pub is_machine_text: bool,
    pub mode: Option<InteractionMode>,
}

impl Prose {
    pub fn of(prompt: &str) -> Self {
        if prompt.trim_start().starts_with(COMPACTION_PREFIX) {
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
            has_paste: scanner.has_paste || scanner.has_fence,
            has_fence: scanner.has_fence,
            is_machine_text,
            mode: scanner.mode,
        }
    }
}

#[derive(Default)]
struct Scanner<'a> {
    rest: &'a str,
    kept: HeadAndTail,
    is_one_line: bool,
    has_paste: bool,
    has_fence: bool,
    has_machine_tag: bool,
    mode: Option<InteractionMode>,
    failed_searches: u8,
}

impl<'a> Scanner<'a> {
    /// Consumes one line, and any block that opens on it.
    fn line(&mut self) {
        let (line, after) = self.rest.split_once('\n').unwrap_or((self.rest, ""));
        if let Some(fence) = opening_fence(line) {
            self.has_fence = true;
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

    /// Keeps one line of the person's own, without the comments, tags and fences within it.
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
        let is_machine = is_listed(MACHINE_TAGS, name);
        let is_out_of_searches = self.failed_searches == MAX_FAILED_SEARCHES;
        if is_out_of_searches && !is_machine {
            return None;
        }
        // A machine's text runs to the last closing tag, so it cannot end itself early.
        let close = format!("</{name}>");
        let parts = if is_machine {
            text.rsplit_once(&close)
        } else {
            text.split_once(&close)
        };
        // Without a closing tag, a machine's text that starts a line runs to the end of the prompt.
        let may_stay_open = is_machine && (is_line_start || is_out_of_searches);
        if parts.is_none() && !may_stay_open {
            self.failed_searches += 1;
            return None;
        }
        self.has_machine_tag |= is_machine;
        self.has_paste |= name != "system-reminder";
        Some(parts.map_or("", |(_, after)| after))
    }
}

/// The start and the end of a text of any length.
#[derive(Default)]
struct HeadAndTail {
    head: String,
    tail: String,
    has_gap: bool,
}

impl HeadAndTail {
    fn is_empty(&self) -> bool {
        self.head.is_empty()
    }

    fn push(&mut self, text: &str) {
        let (latest, room) = if self.tail.is_empty() {
            (&self.head, KEPT_BYTES - self.head.len())
        } else {
            (&self.tail, 0)
        };
        if text == "\n" && latest.ends_with("\n\n") {
            return;
        }
        let (head, tail) = text.split_at(text.floor_char_boundary(room));
        self.head.push_str(head);
        self.tail.push_str(last_bytes(tail, 2 * KEPT_BYTES));
        if self.tail.len() > KEPT_BYTES + KEPT_BYTES / 2 {
            self.tail = last_bytes(&self.tail, KEPT_BYTES).to_owned();
            self.has_gap = true;
        }
    }

    fn into_text(self) -> String {
        // "it" keeps a sentence that lost its start from reading as an order.
        let gap = if self.has_gap { "\n\nit … " } else { "" };
        self.head + gap + &self.tail
    }
}

fn last_bytes(text: &str, count: usize) -> &str {
    let start = text.ceil_char_boundary(text.len().saturating_sub(count));
    text.split_at(start).1
}

/// The name of the tag that `text` starts with, if it is shaped like the host's: `system-reminder`,
/// `ide_selection`.
fn host_tag(text: &str) -> Option<&str> {
    let body = text.strip_prefix('<')?;
    let length = body.find(|c: char| !c.is_ascii_lowercase() && c != '-' && c != '_')?;
    let (name, after) = body.split_at(length);
    let is_host =
        name.contains(['-', '_']) || is_listed("pre code blockquote log output channel", name);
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
    InteractionMode::from_word(&line.trim().strip_prefix("## NEXUS_")?.to_lowercase())
}
