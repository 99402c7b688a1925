//! The marks that begin a line, as people type them: margins, hashes, fences, bullets and boxes.

/// The level of a line all in bold, such as `**Goals**`. It ranks below every heading.
pub const BOLD_LABEL: usize = 7;
/// The level of a short line that ends in a colon.
pub const PLAIN_LABEL: usize = 8;

/// The width of the white space that begins the line. A tab is four columns.
pub fn margin(line: &str) -> usize {
    line.chars()
        .take_while(|c| c.is_whitespace())
        .map(|c| if c == '\t' { 4 } else { 1 })
        .sum()
}

/// How many `#` begin the line, and what follows them.
pub fn leading_hashes(line: &str) -> (usize, &str) {
    let rest = line.trim_start_matches('#');
    (line.len() - rest.len(), rest)
}

/// The bold words that begin the text, and what follows them.
pub fn leading_bold(text: &str) -> Option<(&str, &str)> {
    text.strip_prefix("**")?.split_once("**")
}

/// Whether the text is all in bold, apart from a remark in brackets and a colon.
pub fn is_bold(text: &str) -> bool {
    let Some((_, rest)) = leading_bold(text.trim()) else {
        return false;
    };
    let rest = rest.trim_matches([' ', ':', '：', '*', '_']);
    rest.is_empty() || (rest.starts_with(['(', '（']) && rest.ends_with([')', '）']))
}

/// Whether the text is short enough for a label.
pub fn is_short(text: &str) -> bool {
    text.chars().count() <= 60
}

/// A line of backticks or tildes, which may open or close a code block.
#[derive(Clone, Copy)]
pub struct Fence {
    pub mark: char,
    pub length: usize,
    pub has_language: bool,
}

impl Fence {
    pub fn of(line: &str) -> Option<Self> {
        let line = line.trim();
        let mark = line.chars().next().filter(|c| matches!(c, '`' | '~'))?;
        let language = line.trim_start_matches(mark);
        let length = line.len() - language.len();
        let is_code_span = mark == '`' && language.contains(mark);
        if length < 3 || is_code_span {
            return None;
        }
        Some(Self {
            mark,
            length,
            has_language: !language.is_empty(),
        })
    }

    pub fn can_close(self, opening: Self) -> bool {
        self.mark == opening.mark && self.length >= opening.length
    }
}

/// What follows a list item's marker. Stored digests depend on which lines have one.
pub fn bullet(line: &str) -> Option<&str> {
    let line = line.trim_start();
    let rest = if line.starts_with(|c: char| c.is_ascii_digit()) {
        line.trim_start_matches(char::is_numeric)
            .strip_prefix(['.', ')'])
    } else {
        line.strip_prefix(['-', '*', '+', '•'])
    };
    rest.map(str::trim_start)
}

/// Whether the box that begins the text is ticked, and what follows it. `[x](url)` is a link.
/// Stored digests depend on what counts as a box here.
pub fn leading_box(text: &str) -> Option<(bool, &str)> {
    let (mark, rest) = text.strip_prefix('[')?.split_once(']')?;
    match mark.trim() {
        _ if rest.starts_with('(') => None,
        "x" | "X" => Some((true, rest.trim())),
        "" | "-" | "~" | "/" => Some((false, rest.trim())),
        _ => None,
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Checkbox {
    pub ticked: bool,
    /// The number that stands in place of a bullet, such as `1.2`, or nothing.
    pub number: String,
    /// What follows the box.
    pub text: String,
}

/// The line's box. Unlike in CommonMark, `-[ ]`, `- []`, `1.2. [ ]`, `- **[ ] a**` and `- [✓]`
/// have one.
pub fn checkbox(line: &str) -> Option<Checkbox> {
    let line = line.trim_start();
    let after_number = line.trim_start_matches(|c: char| c.is_ascii_digit() || c == '.');
    let number = line.strip_suffix(after_number)?.trim_end_matches('.');
    let item = if number.is_empty() {
        line.strip_prefix(['-', '*', '+', '•', '・'])?.trim_start()
    } else {
        after_number.trim_start_matches(')').trim_start()
    };
    let from_box = item.strip_prefix("**").unwrap_or(item);
    let (ticked, text) = leading_box(from_box).or_else(|| leading_symbol_box(from_box))?;
    let text = if item.starts_with("**") {
        text.replacen("**", "", 1).trim().to_owned()
    } else {
        text.to_owned()
    };
    Some(Checkbox {
        ticked,
        number: number.to_owned(),
        text,
    })
}

/// Like [`leading_box`], for a box that is or holds a symbol.
fn leading_symbol_box(text: &str) -> Option<(bool, &str)> {
    const TICKED: [&str; 7] = ["[✓]", "[✔]", "[✔️]", "[✅]", "[√]", "☑", "☒"];
    const OPEN: [&str; 5] = ["☐", "[>]", "[!]", "[?]", "[_]"];
    let mark = TICKED
        .iter()
        .chain(&OPEN)
        .find(|mark| text.starts_with(**mark))?;
    let rest = text.strip_prefix(mark)?;
    if rest.starts_with('(') {
        return None;
    }
    Some((
        TICKED.contains(mark),
        rest.trim_start_matches('\u{fe0f}').trim(),
    ))
}
