//! Decoding, hashing, cutting and padding text.

use std::borrow::Cow;

use encoding_rs::UTF_8;
use sha2::{Digest, Sha256};
use strsim::normalized_damerau_levenshtein as similarity;
use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

/// The text of a file in UTF-8, or in UTF-16 with a byte order mark, with `\n` for its line ends.
/// None if the bytes are anything else.
pub fn decode(bytes: &[u8]) -> Option<String> {
    let (text, _, is_malformed) = UTF_8.decode(bytes);
    if is_malformed || text.contains('\0') {
        return None;
    }
    Some(with_unix_line_ends(text).into_owned())
}

/// Like [`decode`], with U+FFFD for what is not Unicode. It is for files that we only search, such
/// as source, and never show or write back.
pub fn decode_lossy(bytes: &[u8]) -> Cow<'_, str> {
    with_unix_line_ends(UTF_8.decode(bytes).0)
}

fn with_unix_line_ends(text: Cow<str>) -> Cow<str> {
    if text.contains('\r') {
        text.replace("\r\n", "\n").replace('\r', "\n").into()
    } else {
        text
    }
}

/// The hex SHA-256.
pub fn digest(bytes: impl AsRef<[u8]>) -> String {
    hex(&Sha256::digest(bytes))
}

pub fn hex(bytes: &[u8]) -> String {
    let nibbles = bytes.iter().flat_map(|byte| [byte >> 4, byte & 15]);
    nibbles
        .filter_map(|nibble| char::from_digit(nibble.into(), 16))
        .collect()
}

/// The first `limit` characters.
pub fn head(text: &str, limit: usize) -> &str {
    if text.len() <= limit {
        return text;
    }
    text.char_indices()
        .nth(limit)
        .and_then(|(end, _)| text.get(..end))
        .unwrap_or(text)
}

/// The last `limit` characters.
pub fn tail(text: &str, limit: usize) -> &str {
    text.char_indices()
        .rev()
        .take(limit)
        .last()
        .and_then(|(start, _)| text.get(start..))
        .unwrap_or_default()
}

/// At most `limit` characters, the last of them `…` if any were cut.
pub fn clip(text: &str, limit: usize) -> String {
    if head(text, limit).len() == text.len() {
        text.to_owned()
    } else {
        format!("{}…", head(text, limit.saturating_sub(1)))
    }
}

/// Without anything that a terminal would act on. Line breaks and tabs stay.
pub fn printable(text: &str) -> String {
    text.replace(acts_on_terminal, "")
}

fn acts_on_terminal(c: char) -> bool {
    let sets_direction = matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    sets_direction || (c.is_control() && !matches!(c, '\n' | '\t'))
}

/// Printable, with every run of white space as one space.
pub fn one_line(text: &str) -> String {
    printable(text)
        .split_whitespace()
        .collect::<Vec<_>>()
        .join(" ")
}

/// Filled with spaces to `width` columns of a terminal.
pub fn padded(text: &str, width: usize) -> String {
    format!("{text}{}", " ".repeat(width.saturating_sub(text.width())))
}

/// Cut to `width` columns of a terminal.
pub fn fitted(text: &str, width: usize) -> String {
    if text.width() <= width {
        return text.to_owned();
    }
    let mut fitted = String::new();
    let mut used = 0;
    for c in text.chars() {
        used += c.width().unwrap_or(0);
        if used >= width {
            break;
        }
        fitted.push(c);
    }
    fitted + "…"
}

/// Broken at spaces into lines of at most `width` columns. A longer word has a line of its own.
pub fn wrapped(text: &str, width: usize) -> Vec<String> {
    let mut lines: Vec<String> = Vec::new();
    for word in text.split(' ') {
        match lines.last_mut() {
            Some(line) if line.width() + 1 + word.width() <= width => line.extend([" ", word]),
            _ => lines.push(word.to_owned()),
        }
    }
    lines
}

/// The word, quoted for a shell if it needs to be.
pub fn shell_word(word: &str) -> String {
    let is_plain = !word.is_empty()
        && word
            .chars()
            .all(|c| c.is_alphanumeric() || "-_./+@=:,".contains(c));
    if is_plain {
        word.to_owned()
    } else {
        format!("'{}'", word.replace('\'', r"'\''"))
    }
}

/// A Markdown list of the items.
pub fn bullets<T: AsRef<str>>(items: impl IntoIterator<Item = T>) -> String {
    items
        .into_iter()
        .map(|item| format!("- {}", item.as_ref()))
        .collect::<Vec<_>>()
        .join("\n")
}

/// Whether `word` is in the space-separated `list`.
pub fn is_listed(list: &str, word: &str) -> bool {
    !word.is_empty()
        && list.contains(word)
        && list.split_ascii_whitespace().any(|entry| entry == word)
}

/// A yes or a no, in any usual spelling.
pub fn parse_bool(word: &str) -> Option<bool> {
    match word.trim().to_ascii_lowercase().as_str() {
        "true" | "yes" | "y" | "on" | "1" => Some(true),
        "false" | "no" | "n" | "off" | "0" => Some(false),
        _ => None,
    }
}

/// The choice that a mistyped `word` most likely meant.
pub fn nearest<'a>(word: &str, choices: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let word = head(word, 100).to_lowercase();
    choices
        .into_iter()
        .map(|choice| (similarity(&word, choice), choice))
        .filter(|(score, _)| *score >= 0.5)
        .max_by(|a, b| a.0.total_cmp(&b.0))
        .map(|(_, choice)| choice)
}

/// The first `length` hex digits of the SHA-256, as a short identifier.
pub fn short_digest(bytes: impl AsRef<[u8]>, length: usize) -> String {
    head(&digest(bytes), length).to_owned()
}

/// The first few names on one line, and how many more there are.
pub fn some_names(names: &[String]) -> String {
    const SHOWN: usize = 4;
    let mut shown: Vec<_> = names
        .iter()
        .take(SHOWN)
        .map(|name| clip(&one_line(name), 80))
        .collect();
    if names.len() > SHOWN {
        shown.push(format!("+{}", names.len() - SHOWN));
    }
    shown.join(", ")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn unicode_is_read_however_it_was_saved() {
        let units = || "\u{feff}a: 設定\r\nb\r\n".encode_utf16();
        let little: Vec<u8> = units().flat_map(u16::to_le_bytes).collect();
        let big: Vec<u8> = units().flat_map(u16::to_be_bytes).collect();
        for bytes in [little, big, "\u{feff}a: 設定\rb\r".into()] {
            assert_eq!(decode(&bytes).unwrap(), "a: 設定\nb\n");
        }
    }

    #[test]
    fn no_other_encoding_is_guessed_at() {
        let latin_1 = b"caf\xe9".as_slice();
        let shift_jis = b"\x95\x5c";
        let unmarked_utf_16 = b"a\0b\0";
        for bytes in [latin_1, shift_jis, unmarked_utf_16] {
            assert_eq!(decode(bytes), None);
        }
        assert_eq!(decode_lossy(latin_1), "caf\u{fffd}");
    }

    #[test]
    fn cutting_counts_characters() {
        assert_eq!(clip("日本語です", 3), "日本…");
        assert_eq!(clip("日本語", 3), "日本語");
        assert_eq!(tail("日本語", 2), "本語");
        assert_eq!(tail("日本語", 9), "日本語");
        assert_eq!(tail("日本語", 0), "");
    }
}
