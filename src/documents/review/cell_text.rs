//! What a cell says, once its emphasis and its struck words are set aside.

/// The marks that open and close struck text.
const STRIKES: [(&str, &str); 4] = [
    ("~~", "~~"),
    ("<del>", "</del>"),
    ("<s>", "</s>"),
    ("<strike>", "</strike>"),
];

pub enum Piece<'a> {
    Kept(&'a str),
    /// With the marks around it.
    Struck(&'a str),
}

/// The cell in pieces, which together are the whole of it.
pub fn pieces(cell: &str) -> Vec<Piece<'_>> {
    let mut pieces = Vec::new();
    let mut done = 0;
    let mut strikes = STRIKES.to_vec();
    for (at, _) in cell.match_indices(['~', '<']) {
        if at < done {
            continue;
        }
        let rest = cell.get(at..).unwrap_or_default();
        let Some(&(open, close)) = strikes.iter().find(|(open, _)| rest.starts_with(open)) else {
            continue;
        };
        let Some(length) = rest.get(open.len()..).and_then(|inside| inside.find(close)) else {
            // Searching for this mark's end again would take quadratic time.
            strikes.retain(|(other, _)| *other != open);
            continue;
        };
        let end = at + open.len() + length + close.len();
        pieces.push(Piece::Kept(cell.get(done..at).unwrap_or_default()));
        pieces.push(Piece::Struck(cell.get(at..end).unwrap_or_default()));
        done = end;
    }
    pieces.push(Piece::Kept(cell.get(done..).unwrap_or_default()));
    pieces
}

pub fn unstruck(cell: &str) -> String {
    let mut kept = String::new();
    for piece in pieces(cell) {
        if let Piece::Kept(text) = piece {
            kept += text;
        }
    }
    kept.trim_ascii().to_owned()
}

/// The cell in lower case, without the emphasis and symbols around it.
pub fn plain(cell: &str) -> String {
    cell.trim_matches(|c: char| !c.is_alphanumeric() && c != '#')
        .to_lowercase()
}
