//! What words say about their subject, and text of which only a part is known.

use crate::model::ref_update::Word;
use crate::model::text::is_listed;

/// Stands in expanded text where a value could not be worked out, followed by how it was written.
pub const UNKNOWN_MARK: char = '\u{1}';
/// Text of which nothing is known.
pub const UNKNOWN: &str = "\u{1}";

/// Stands for text that was too long to keep. Where it would be run, a person is asked.
pub const TRUNCATED: &str = "\u{1}\u{2}";

/// A name that `find` prints, of which nothing is known.
pub const ANY_NAME: &str = "\u{1}*";

/// Whether all of `text` could be worked out.
pub fn is_known(text: &str) -> bool {
    !text.contains(UNKNOWN_MARK)
}

/// The text as a word of a `BranchCommand`. What is longer than any name or URL counts as computed.
pub fn word(text: &str) -> Word {
    if is_known(text) && text.len() <= 1024 {
        Word::Known(text.to_owned())
    } else {
        Word::Computed
    }
}

/// Whether one of the runs of letters in `text` is in the lower-case `list`.
pub fn mentions(list: &str, text: &str) -> bool {
    text.split(|c: char| !c.is_ascii_alphabetic())
        .any(|run| (2..16).contains(&run.len()) && is_listed(list, &run.to_ascii_lowercase()))
}

/// Whether `text` contains one of the space-separated `pieces`.
pub fn contains_any(text: &str, pieces: &str) -> bool {
    pieces.split(' ').any(|piece| text.contains(piece))
}

/// Whether `text` names production, as `shop-prod` does and `products`, `pre-prod` and
/// `live-reload` do not.
pub fn names_production(text: &str) -> bool {
    mentions("prod production prd live mainnet", text) && !mentions("pre non reload", text)
}

/// Whether a target's name says that it is local, or for development, tests or staging.
pub fn names_non_production(name: &str) -> bool {
    const NAMES: &str = "dev development local localhost localstack staging stage stg preview test \
        testing qa uat sandbox minikube kind desktop orbstack colima preprod nonprod demo scratch \
        testpypi";
    mentions(NAMES, name) || name.contains("127.0.0.1") || name.contains("pre-prod")
}

/// The last component of a path.
pub fn file_name(path: &str) -> &str {
    path.trim_end_matches(['/', '\\'])
        .rsplit(['/', '\\'])
        .next()
        .unwrap_or(path)
}

/// Whether the path ends in something like `.rs`.
pub fn has_extension(path: &str) -> bool {
    let Some((stem, extension)) = file_name(path).rsplit_once('.') else {
        return false;
    };
    !path.ends_with('/')
        && !stem.is_empty()
        && extension.len() <= 11
        && extension.starts_with(|c: char| c.is_ascii_alphabetic())
}

/// Whether `text` can name a shell variable.
pub fn is_identifier(text: &str) -> bool {
    text.starts_with(|c: char| !c.is_ascii_digit())
        && text.bytes().all(|b| b.is_ascii_alphanumeric() || b == b'_')
}

/// The two sides of `NAME=VALUE`.
pub fn assignment(word: &str) -> Option<(&str, &str)> {
    word.split_once('=')
        .filter(|(name, _)| is_identifier(name.trim_end_matches('+')))
}

/// Whether `text` holds a wildcard.
pub fn is_glob(text: &str) -> bool {
    text.contains(['*', '?', '['])
}

/// Whether a regular expression might find something in `text`: all its literal pieces are there.
pub fn might_find(expression: &str, text: &str) -> bool {
    let text = text.to_ascii_lowercase();
    expression.to_ascii_lowercase().split('|').any(|branch| {
        branch
            .split(|c: char| !c.is_ascii_alphanumeric())
            .all(|piece| piece.len() < 2 || text.contains(piece))
    })
}
