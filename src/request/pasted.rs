//! Whether a line was pasted: a quotation, a comment, code or a program's output.

use crate::model::text::is_listed;

/// How much of a line is searched for signs of code or of a log.
const LINE_START_BYTES: usize = 160;
/// A longer line is never taken for one line of a log: an order may be at its end.
const MAX_LOG_LINE_BYTES: usize = 2000;
const LOG_LEVELS: &str = "TRACE DEBUG INFO NOTICE WARN WARNING ERROR FATAL FAIL";

/// A prompt's only line must hold the request, so it is not dismissed for looking like an error
/// message or ending like code.
pub fn is_pasted(line: &str, is_only_line: bool) -> bool {
    let text = line.trim();
    let (start, _) = text.split_at(text.floor_char_boundary(LINE_START_BYTES));
    let Some(first) = start.split_whitespace().next() else {
        return false;
    };
    if first.starts_with(['>', '＞']) || first.starts_with("//") {
        return true;
    }
    if text.len() > MAX_LOG_LINE_BYTES || first.starts_with('<') {
        return false;
    }
    let is_indented = line.starts_with("    ") || line.starts_with('\t');
    let ends_like_code =
        text.ends_with(['{', '}']) || text.ends_with(';') && start.contains(['(', '=']);
    is_indented && !is_list_marker(first)
        || is_listed("# $ -- --- +++ @@ |", first)
        || is_stack_trace(first, start)
        || is_log(first, start)
        || !is_only_line && (ends_like_code || is_diagnostic(first))
}

/// Whether the line is indented, but shows no other sign of being pasted.
pub fn is_indented_prose(line: &str) -> bool {
    line.starts_with([' ', '\t']) && !is_pasted(line.trim_start(), true)
}

fn is_list_marker(word: &str) -> bool {
    matches!(word, "-" | "*" | "•") || word.ends_with(['.', ')']) && word.len() <= 3
}

fn is_stack_trace(first_word: &str, line: &str) -> bool {
    first_word == "Traceback"
        || line.starts_with("File \"")
        || first_word == "at" && line.contains(':') && line.contains('(')
}

fn is_log(first_word: &str, line: &str) -> bool {
    let word = first_word.trim_start_matches('[');
    let is_timestamp = word.starts_with(|c: char| c.is_ascii_digit())
        && word.matches(['-', ':', '/']).count() >= 2;
    is_timestamp
        || is_listed(LOG_LEVELS, word.trim_end_matches([']', ':']))
        || line.starts_with("npm ERR!")
        || line.starts_with("npm WARN")
}

/// `[vite]`, `error[E0308]`, `TypeError:` or `warning:`.
fn is_diagnostic(word: &str) -> bool {
    let is_tag = word.starts_with('[') && word.ends_with(']') && word.len() > 3 && word.is_ascii();
    if is_tag || word.starts_with("error[") {
        return true;
    }
    let Some(label) = word.strip_suffix(':') else {
        return false;
    };
    let is_exception = ["Error", "Exception", "Warning"]
        .iter()
        .any(|suffix| label.ends_with(suffix));
    is_exception || is_listed("error warning fatal panic hint help remote", label)
}
