//! Cuts prose into sentences of words. A quotation or inline code becomes one opaque word.

use super::word::{Kind, Word, Words, listed};

const EXTENSIONS: &str = "rs py js jsx ts tsx mjs cjs go rb java kt swift c h cc cpp hpp cs php sh bash ps1 sql html \
    css scss vue svelte astro md mdx txt rst json jsonl yaml yml toml ini cfg conf env lock xml csv tf proto ex exs \
    dart lua scala zig hs ipynb gradle prisma graphql log png jpg svg pdf mod erb tex";
const BARE_FILES: &str =
    "makefile dockerfile readme gemfile procfile justfile jenkinsfile changelog";
/// Names that are shaped like identifiers or files, yet point at nothing in the project.
const BRANDS: &str = "github gitlab javascript typescript postgresql mysql mongodb graphql openai chatgpt youtube \
    linkedin paypal wordpress macos saas pypi fastapi node.js next.js vue.js nuxt.js three.js d3.js whatsapp tiktok \
    hubspot quickbooks dynamodb bigquery testflight dockerhub rubygems nuget crates.io websocket websockets devops \
    e.g i.e 2fa";
/// A line that ends in one of these was wrapped, not finished.
const DANGLING: &str = "the a an to of not dont never and or should would said says if how";

/// In words. It bounds what any rule spends on one sentence.
const LONGEST_SENTENCE: usize = 120;

#[derive(Debug, Default)]
pub struct Sentence {
    pub words: Vec<Word>,
    pub has_question_mark: bool,
    pub is_list_item: bool,
    pub opens_paragraph: bool,
}

pub fn sentences(text: &str) -> Vec<Sentence> {
    let mut cutter = Cutter::default();
    let mut rest = text;
    while !rest.is_empty() {
        rest = cutter.step(rest);
        if cutter.open.words.len() >= LONGEST_SENTENCE {
            cutter.end_sentence();
        }
    }
    cutter.end_sentence();
    cutter.done
}

#[derive(Default)]
struct Cutter {
    done: Vec<Sentence>,
    open: Sentence,
}

impl Cutter {
    /// Consumes at least one character and returns the rest.
    fn step<'a>(&mut self, text: &'a str) -> &'a str {
        let mut chars = text.chars();
        let Some(first) = chars.next() else {
            return text;
        };
        let rest = chars.as_str();
        if let Some((inside, after)) = quotation(first, rest) {
            self.open.words.push(quoted(inside, first == '`'));
            return after;
        }
        if let Some(after) = after_comment(text) {
            return after;
        }
        if is_japanese(first) {
            let (run, after) = text.split_at(text.find(|c| !is_japanese(c)).unwrap_or(text.len()));
            self.open.words.push(Word::new(run, Kind::Japanese));
            return after;
        }
        if let Some((raw, after)) = leading_word(text) {
            return self.word(raw, after);
        }
        self.mark(first, rest);
        rest
    }

    fn word<'a>(&mut self, raw: &str, after: &'a str) -> &'a str {
        if let Some(subject) = raw.strip_suffix("'ll").or_else(|| raw.strip_suffix("’ll")) {
            // Without its apostrophe, "we'll" would be the filler "well".
            self.open
                .words
                .extend([&subject.to_lowercase(), "will"].map(|text| Word::new(text, Kind::Plain)));
            return after;
        }
        let word = classify(raw, after);
        if self.open.words.is_empty() && word.kind == Kind::Number && after.starts_with(['.', ')'])
        {
            self.open.is_list_item = true;
            return after.trim_start_matches(['.', ')']);
        }
        if word.kind == Kind::Plain {
            let parts = word
                .text
                .split(['-', '/'])
                .filter(|part| !part.is_empty())
                .take(8);
            self.open
                .words
                .extend(parts.map(|part| Word::new(part, Kind::Plain)));
        } else {
            self.open.words.push(word);
        }
        if matches!(raw, "e.g" | "i.e" | "vs") {
            after.trim_start_matches('.')
        } else {
            after
        }
    }

    fn mark(&mut self, mark: char, rest: &str) {
        match mark {
            '?' | '？' => {
                self.open.has_question_mark = !self.open.words.is_empty();
                self.end_sentence();
            }
            '\n' if rest.trim_start_matches([' ', '\r']).starts_with('\n') => {
                self.end_sentence();
                self.open.opens_paragraph = true;
            }
            '\n' if self
                .open
                .words
                .last()
                .is_some_and(|last| last.is(DANGLING) && last.text.len() > 1) => {}
            '.' | '!' | '。' | '！' | '\n' => self.end_sentence(),
            '-' | '*' | '•' | '・' if self.open.words.is_empty() => {
                self.open.is_list_item |= !rest.starts_with('*')
            }
            '-' | '=' if rest.starts_with('>') => {
                self.open.words.push(Word::new("to", Kind::Plain))
            }
            // A short flag, as in `rm -rf`, is no pause.
            '-' if rest.starts_with(|c: char| c.is_ascii_lowercase()) => {}
            '→' => self.open.words.push(Word::new("to", Kind::Plain)),
            '+' | '&' => self.open.words.push(Word::new("and", Kind::Plain)),
            ':' | '：' => self.open.words.push(Word::new(":", Kind::Pause)),
            ',' | '、' | '，' => self.open.words.push(Word::new(",", Kind::Pause)),
            ';' | '-' | '—' | '–' | '(' | ')' | '（' | '）' => {
                self.open.words.push(Word::new(";", Kind::Pause))
            }
            _ => {}
        }
    }

    fn end_sentence(&mut self) {
        if !self.open.words.is_empty() {
            self.done.push(std::mem::take(&mut self.open));
        }
    }
}

pub fn is_japanese(c: char) -> bool {
    matches!(c, '々' | 'ぁ'..='ゖ' | 'ァ'..='ヺ' | 'ー' | '一'..='鿿')
}

/// The inside of the quotation that `open` begins, and what follows it. An apostrophe closes nothing.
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
    let reach = text
        .split_at(text.floor_char_boundary(if is_single { 200 } else { 2000 }))
        .0;
    reach.match_indices(close).find_map(|(at, _)| {
        let (inside, after) = text.split_at(at);
        let after = after.trim_start_matches(close);
        let is_apostrophe = is_single && after.starts_with(|c: char| c.is_ascii_alphabetic());
        (!is_apostrophe).then_some((inside, after))
    })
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
    let is_letter = |c: char| c.is_alphanumeric() && !is_japanese(c) || c == '_';
    let body = ["../", "./", "~/", "--", "/", ".", "@", "#", "$"]
        .iter()
        .find_map(|mark| text.strip_prefix(mark));
    body.unwrap_or(text).starts_with(is_letter).then_some(())?;
    let ends_run = |&(at, c): &(usize, char)| {
        !is_letter(c) && (!"./-:@#$~'’".contains(c) || text.split_at(at).1.starts_with("..."))
    };
    let run = text
        .char_indices()
        .find(ends_run)
        .map_or(text, |(end, _)| text.split_at(end).0);
    Some(text.split_at(run.trim_end_matches(|c| !is_letter(c) && c != '/').len()))
}

fn classify(raw: &str, after: &str) -> Word {
    let lower = raw.to_lowercase().replace(['\'', '’'], "");
    let path = raw
        .trim_start_matches('@')
        .trim_start_matches("./")
        .split(':')
        .next()
        .unwrap_or_default();
    let digits = lower.trim_start_matches('v');
    let kind = if listed(BRANDS, &lower) {
        Kind::Plain
    } else if raw.contains("://") || is_issue(raw) || path.contains('@') {
        Kind::Reference
    } else if is_file(path) {
        return Word::new(path, Kind::File);
    } else if digits.starts_with(|c: char| c.is_ascii_digit()) {
        if digits.len() < lower.len() || digits.contains('.') {
            Kind::Version
        } else {
            Kind::Number
        }
    } else if is_identifier(raw) || after.starts_with('(') {
        Kind::Code
    } else {
        Kind::Plain
    };
    Word::new(lower, kind)
}

/// `#212` or `SHOP-7`.
fn is_issue(raw: &str) -> bool {
    let is_number = |text: &str| !text.is_empty() && text.bytes().all(|b| b.is_ascii_digit());
    raw.split_once('#')
        .is_some_and(|(_, number)| is_number(number))
        || raw
            .split_once('-')
            .is_some_and(|(key, n)| key.bytes().all(|b| b.is_ascii_uppercase()) && is_number(n))
}

fn is_file(path: &str) -> bool {
    let has_extension = path
        .rsplit_once('.')
        .is_some_and(|(stem, end)| stem.is_empty() || listed(EXTENSIONS, end));
    let is_folder = path.ends_with('/')
        || path.starts_with(['/', '~'])
        || path.matches('/').count() > 1
        || path
            .split_once('/')
            .is_some_and(|(top, _)| listed("src lib app tests test docs bin cmd pkg api", top));
    let is_bare = path == "LICENSE" || listed(BARE_FILES, &path.to_lowercase());
    (has_extension || is_folder || is_bare) && path.contains(char::is_alphabetic)
}

fn is_identifier(raw: &str) -> bool {
    let has_hump = raw
        .bytes()
        .zip(raw.bytes().skip(1))
        .skip(1)
        .any(|(a, b)| a.is_ascii_lowercase() && b.is_ascii_uppercase());
    has_hump || raw.contains(['_', '.', '$', '@']) || raw.contains("::") || raw.starts_with("--")
}

impl Sentence {
    pub fn is_japanese(&self) -> bool {
        self.words.have(Kind::Japanese)
    }
}
