//! The marks that begin a line: margins, bullets and boxes.

/// The width of the white space that begins the line. A tab is four columns.
pub fn margin(line: &str) -> usize {
    line.chars()
        .take_while(|c| c.is_whitespace())
        .map(|c| if c == '\t' { 4 } else { 1 })
        .sum()
}

/// What follows a list item's marker.
pub fn bullet(line: &str) -> Option<&str> {
    let line = line.trim_start();
    let numbered = || {
        line.strip_prefix(|c: char| c.is_ascii_digit())?
            .trim_start_matches(char::is_numeric)
            .strip_prefix(['.', ')'])
    };
    line.strip_prefix(['-', '*', '+', '•'])
        .or_else(numbered)
        .map(str::trim_start)
}

/// Whether the box that begins the text is ticked, and what follows it. `[x](url)` is a link.
pub fn leading_box(text: &str) -> Option<(bool, &str)> {
    let (mark, rest) = text.strip_prefix('[')?.split_once(']')?;
    let ticked = matches!(mark.trim(), "x" | "X");
    ((ticked || matches!(mark.trim(), "" | "-" | "~" | "/")) && !rest.starts_with('('))
        .then(|| (ticked, rest.trim()))
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Checkbox {
    pub ticked: bool,
    /// The number that stands in place of a bullet, such as `1.2`, or nothing.
    pub number: String,
    /// What follows the box.
    pub text: String,
}

/// The line's box. `-[ ]`, `- []`, `1.2. [ ]`, `- **[ ] a**` and `- [✓]` are boxes to people, though not to Markdown.
pub fn checkbox(line: &str) -> Option<Checkbox> {
    let line = line.trim_start();
    let after_number = line.trim_start_matches(|c: char| c.is_ascii_digit() || c == '.');
    let number = line.strip_suffix(after_number)?.trim_end_matches('.');
    let item = if number.is_empty() {
        line.strip_prefix(['-', '*', '+', '•', '・'])?.trim_start()
    } else {
        after_number.trim_start_matches(')').trim_start()
    };
    let (bold, item) = item
        .strip_prefix("**")
        .map_or((false, item), |item| (true, item));
    let (ticked, text) = leading_box(item).or_else(|| drawn_box(item))?;
    let text = if bold {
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

fn drawn_box(item: &str) -> Option<(bool, &str)> {
    const TICKED: [&str; 7] = ["[✓]", "[✔]", "[✔️]", "[✅]", "[√]", "☑", "☒"];
    const OPEN: [&str; 5] = ["☐", "[>]", "[!]", "[?]", "[_]"];
    let after = |boxes: &[&str]| boxes.iter().find_map(|mark| item.strip_prefix(mark));
    let (ticked, rest) = after(&TICKED)
        .map(|rest| (true, rest))
        .or_else(|| Some((false, after(&OPEN)?)))?;
    (!rest.starts_with('(')).then(|| (ticked, rest.trim_start_matches('\u{fe0f}').trim()))
}
