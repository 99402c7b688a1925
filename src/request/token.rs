//! Cuts prose into sentences of words. A quotation or inline code becomes one opaque word.

use super::classify::classify;
use super::word::{Kind, Word};

/// A line that ends in one of these was wrapped, not finished.
const UNFINISHED_LINE_ENDS: &str =
    "the a an to of not dont never and or should would said says if how";

/// A longer sentence is cut in two, which bounds the time that any rule spends on one.
const MAX_SENTENCE_WORDS: usize = 120;
/// How many parts of a word like "end-to-end" are kept.
const MAX_COMPOUND_PARTS: usize = 8;

#[derive(Debug, Default)]
pub struct Sentence {
    pub words: Vec<Word>,
    pub has_question_mark: bool,
    pub is_list_item: bool,
    pub opens_paragraph: bool,
}

impl Sentence {
    pub fn is_japanese(&self) -> bool {
        self.words.iter().any(|word| word.kind == Kind::Japanese)
    }
}

pub fn sentences(text: &str) -> Vec<Sentence> {
    let mut tokenizer = Tokenizer::default();
    let mut rest = text;
    while !rest.is_empty() {
        rest = tokenizer.step(rest);
        if tokenizer.current.words.len() >= MAX_SENTENCE_WORDS {
            tokenizer.end_sentence();
        }
    }
    tokenizer.end_sentence();
    tokenizer.done
}

#[derive(Default)]
struct Tokenizer {
    done: Vec<Sentence>,
    current: Sentence,
}

impl Tokenizer {
    /// Consumes at least one character and returns the rest.
    fn step<'a>(&mut self, text: &'a str) -> &'a str {
        let mut chars = text.chars();
        let Some(first) = chars.next() else {
            return text;
        };
        let rest = chars.as_str();
        if let Some((inside, after)) = quotation(first, rest) {
            self.current.words.push(quoted(inside, first == '`'));
            return after;
        }
        if let Some(after) = after_comment(text) {
            return after;
        }
        if is_japanese(first) {
            let (run, after) = text.split_at(text.find(|c| !is_japanese(c)).unwrap_or(text.len()));
            self.push(run, Kind::Japanese);
            return after;
        }
        if let Some((raw, after)) = leading_word(text) {
            return self.word(raw, after);
        }
        self.punctuation(first, rest);
        rest
    }

    fn word<'a>(&mut self, raw: &str, after: &'a str) -> &'a str {
        if let Some(subject) = raw.strip_suffix("'ll").or_else(|| raw.strip_suffix("’ll")) {
            // Without its apostrophe, "we'll" would be the filler "well".
            self.push(&subject.to_lowercase(), Kind::Plain);
            self.push("will", Kind::Plain);
            return after;
        }
        let word = classify(raw, after);
        if self.current.words.is_empty()
            && word.kind == Kind::Number
            && after.starts_with(['.', ')'])
        {
            self.current.is_list_item = true;
            return after.trim_start_matches(['.', ')']);
        }
        if word.kind == Kind::Plain {
            let parts = word.text.split(['-', '/']).filter(|part| !part.is_empty());
            for part in parts.take(MAX_COMPOUND_PARTS) {
                self.push(part, Kind::Plain);
            }
        } else {
            self.current.words.push(word);
        }
        if matches!(raw, "e.g" | "i.e" | "vs") {
            after.trim_start_matches('.')
        } else {
            after
        }
    }

    fn punctuation(&mut self, mark: char, rest: &str) {
        match mark {
            '?' | '？' => {
                self.current.has_question_mark = !self.current.words.is_empty();
                self.end_sentence();
            }
            '\n' if rest.trim_start_matches([' ', '\r']).starts_with('\n') => {
                self.end_sentence();
                self.current.opens_paragraph = true;
            }
            '\n' if self.is_wrapped_line() => {}
            '.' | '!' | '。' | '！' | '\n' => self.end_sentence(),
            '-' | '*' | '•' | '・' if self.current.words.is_empty() => {
                self.current.is_list_item |= !rest.starts_with('*')
            }
            '-' | '=' if rest.starts_with('>') => self.push("to", Kind::Plain),
            // A short flag, as in `rm -rf`, is no pause.
            '-' if rest.starts_with(|c: char| c.is_ascii_lowercase()) => {}
            '→' => self.push("to", Kind::Plain),
            '+' | '&' => self.push("and", Kind::Plain),
            ':' | '：' => self.push(":", Kind::Pause),
            ',' | '、' | '，' => self.push(",", Kind::Pause),
            ';' | '-' | '—' | '–' | '(' | ')' | '（' | '）' => self.push(";", Kind::Pause),
            _ => {}
        }
    }

    fn is_wrapped_line(&self) -> bool {
        self.current
            .words
            .last()
            .is_some_and(|last| last.is(UNFINISHED_LINE_ENDS) && last.text.len() > 1)
    }

    fn push(&mut self, text: &str, kind: Kind) {
        self.current.words.push(Word::new(text, kind));
    }

    fn end_sentence(&mut self) {
        if !self.current.words.is_empty() {
            self.done.push(std::mem::take(&mut self.current));
        }
    }
}

fn is_japanese(c: char) -> bool {
    matches!(c, '々' | 'ぁ'..='ゖ' | 'ァ'..='ヺ' | 'ー' | '一'..='鿿')
}

/// The inside of the quotation that `open` begins, and what follows it.
fn quotation(open: char, text: &str) -> Option<(&str, &str)> {
    let close = match open {
        '"' | '`' | '\'' => open,
        '“' => '”',
        '‘' => '’',
        '「' => '」',
        '『' => '』',
        '«' => '»',
        _ => return None,
    };
    let is_single = matches!(open, '\'' | '‘');
    let text = if open == '`' {
        text.trim_start_matches('`')
    } else {
        text
    };
    let max_bytes = if is_single { 200 } else { 2000 };
    let (searched, _) = text.split_at(text.floor_char_boundary(max_bytes));
    for (at, _) in searched.match_indices(close) {
        let (inside, after) = text.split_at(at);
        let after = after.trim_start_matches(close);
        let is_apostrophe = is_single && after.starts_with(|c: char| c.is_ascii_alphabetic());
        if !is_apostrophe {
            return Some((inside, after));
        }
    }
    None
}

/// One quoted word is a name, as in "drop the `users` table"; more are somebody else's words.
fn quoted(inside: &str, is_code: bool) -> Word {
    let kind = if is_code { Kind::Code } else { Kind::Quote };
    if inside.contains(char::is_whitespace) || !inside.is_ascii() {
        return Word::new("", kind);
    }
    let word = classify(inside, "");
    if word.kind == Kind::Plain {
        Word::new(word.text, kind)
    } else {
        word
    }
}

fn after_comment(text: &str) -> Option<&str> {
    if text.starts_with("// ") || text.starts_with(" # ") {
        return Some(text.trim_start_matches(|c| c != '\n'));
    }
    let body = text
        .strip_prefix("/*")
        .filter(|body| body.starts_with([' ', '*', '\n']))?;
    Some(body.split_once("*/").map_or("", |(_, after)| after))
}

/// The word, path or identifier that the text starts with, without the punctuation after it.
fn leading_word(text: &str) -> Option<(&str, &str)> {
    let body = ["../", "./", "~/", "--", "/", ".", "@", "#", "$"]
        .iter()
        .find_map(|prefix| text.strip_prefix(prefix))
        .unwrap_or(text);
    if !body.starts_with(is_word_char) {
        return None;
    }
    let end = text
        .char_indices()
        .map(|(at, _)| at)
        .find(|&at| !continues_word(text.split_at(at).1))
        .unwrap_or(text.len());
    let (with_punctuation, _) = text.split_at(end);
    let word = with_punctuation.trim_end_matches(|c| !is_word_char(c) && c != '/');
    Some(text.split_at(word.len()))
}

fn continues_word(rest: &str) -> bool {
    rest.starts_with(|c| is_word_char(c) || "./-:@#$~'’".contains(c)) && !rest.starts_with("...")
}

fn is_word_char(c: char) -> bool {
    c.is_alphanumeric() && !is_japanese(c) || c == '_'
}
