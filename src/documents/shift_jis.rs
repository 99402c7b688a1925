//! Shift-JIS text, which reaches us as one Latin-1 character for each byte.
//!
//! The second byte of a character can look like `|`, `\`, a backtick or white space.

use std::borrow::Cow;

fn is_first_byte(c: char) -> bool {
    matches!(c, '\u{81}'..='\u{84}' | '\u{87}'..='\u{9f}' | '\u{e0}'..='\u{fc}')
}

/// The line with a letter in place of each second byte, at the same offsets. Any other text is unchanged.
pub fn masked(line: &str) -> Cow<'_, str> {
    if line.is_ascii() {
        Cow::Borrowed(line)
    } else {
        mask(line).map_or(Cow::Borrowed(line), Cow::Owned)
    }
}

fn mask(line: &str) -> Option<String> {
    let mut masked = String::with_capacity(line.len());
    // Accented letters and Windows-1252's quotes can pass for first bytes, but not for kana or a whole kanji.
    let mut is_japanese = false;
    let mut chars = line.chars();
    while let Some(c) = chars.next() {
        masked.push(c);
        if is_first_byte(c) {
            let second = chars
                .next()
                .filter(|second| matches!(second, '\u{40}'..='\u{7e}' | '\u{80}'..='\u{fc}'))?;
            is_japanese |= c <= '\u{83}' || (c <= '\u{9f}' && !second.is_ascii());
            masked.push(if second.is_ascii() { 'x' } else { 'ÿ' });
        }
    }
    is_japanese.then_some(masked)
}

/// The line without trailing white space, and with the whole of its last character.
pub fn trim_end(line: &str) -> &str {
    line.get(..masked(line).trim_end().len()).unwrap_or(line)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn second_bytes_are_neither_pipes_nor_blanks() {
        assert_eq!(masked("| \u{83}| |"), "| \u{83}x |");
        assert_eq!(trim_end("\u{82}\u{a0} "), "\u{82}\u{a0}");
        assert_eq!(trim_end("\u{82}\u{85}"), "\u{82}\u{85}");
    }

    #[test]
    fn other_text_is_left_alone() {
        for line in ["|café|", "|\u{93}quoted\u{94}|", "|wait\u{85}|", "|ポート|"] {
            assert_eq!(masked(line), line);
        }
        assert_eq!(trim_end("café\u{a0}"), "café");
    }
}
