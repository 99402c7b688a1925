//! A secret that follows its name: `password=`, `"token": "`, `--api-key `, `DB_PASSWORD_PROD=`,
//! `Bearer `.

use super::{is_variable, looks_like_password, span};
use crate::model::redact::PLACEHOLDER;
use crate::model::text::{self, is_listed};

/// A name that ends in one of these is a secret's, however it is spelt.
const ENDINGS: &str = "password passwd passphrase pwd secret token apikey api_key api-key \
    accesskey access_key access-key privatekey private_key secretkey secret_key credential \
    credentials _pass _key accountkey パスワード トークン";
/// A name with one of these words is a secret's.
const WORDS: &str =
    "password passwd passphrase pwd pw secret token apikey credential credentials creds";
/// These count too in the name of an upper-case variable or an option.
const SHORT_WORDS: &str = "pass key auth pat pin salt cookie psk otp";
/// A later word from this list makes it the name of something about a secret: `TOKEN_FILE`.
const METADATA_WORDS: &str = "file path dir url uri endpoint name id ids type length len min \
    max count limit size ttl expiry expires lifetime timeout policy required enabled stdin \
    prompt field header prefix format mode method provider reset env var ref arn usage budget \
    algorithm store scanning rate user username host domain";

/// Whether a variable, an option or a key of this name holds a secret.
pub fn names_secret(name: &str) -> bool {
    let lower = name.to_lowercase();
    if ENDINGS.split(' ').any(|ending| lower.ends_with(ending)) {
        return true;
    }
    let is_variable_or_option = name.starts_with('-') || !name.contains(char::is_lowercase);
    let words = words(name);

    let Some(at) = words.iter().rposition(|word| {
        is_listed(WORDS, word) || (is_variable_or_option && is_listed(SHORT_WORDS, word))
    }) else {
        return false;
    };
    let is_metadata = words
        .iter()
        .skip(at + 1)
        .any(|word| is_listed(METADATA_WORDS, word));
    !is_metadata
        && !words
            .iter()
            .any(|word| is_listed("public no skip max", word))
}

/// The lower-case words of `DB_PASSWORD_2` or `dbPasswordProd`.
fn words(name: &str) -> Vec<String> {
    let mut spaced = String::new();
    let mut after_lowercase = false;
    for c in name.chars() {
        if !c.is_ascii_alphabetic() || (c.is_ascii_uppercase() && after_lowercase) {
            spaced.push(' ');
        }
        if c.is_ascii_alphabetic() {
            spaced.push(c.to_ascii_lowercase());
        }
        after_lowercase = c.is_ascii_lowercase();
    }
    spaced.split_whitespace().map(str::to_owned).collect()
}

/// Whether the character may stand between a name and its value.
fn is_gap(c: char) -> bool {
    " =:\"'`*>：は「".contains(c)
}

/// The length of the value that `rest` starts with, if what comes `before` it names a secret.
pub fn secret(before: &str, rest: &str) -> Option<usize> {
    if !before.ends_with(is_gap)
        || rest.starts_with(is_gap)
        || rest.starts_with(['[', '<', '{', '\n'])
        || is_variable(rest)
    {
        return None;
    }
    let recent = text::tail(before, 64);
    let named = recent.trim_end_matches(is_gap);
    let gap = recent.strip_prefix(named)?;
    let phrase = named
        .strip_suffix(" is")
        .or_else(|| named.strip_suffix(" to"))
        .unwrap_or(named);
    let name = phrase
        .rsplit(|c: char| !c.is_alphanumeric() && !"_-.".contains(c))
        .next()
        .unwrap_or_default();
    let lower = phrase.to_lowercase();
    let is_sure_name = ENDINGS
        .split(' ')
        .chain(["bearer", "authorization: basic", "api key"])
        .any(|end| lower.ends_with(end));
    if !is_sure_name && !names_secret(name) && !lower.ends_with("authorization") {
        return None;
    }

    let quote = gap.chars().last().filter(|c| matches!(c, '"' | '\'' | '`'));
    let value = match quote {
        Some(quote) => span(text::head(rest, 512), |c| c != quote && c != '\n'),
        None => span(text::head(rest, 512), |c| {
            c.is_ascii_graphic() && !matches!(c, ',' | ';' | '"' | '\'' | '`')
        }),
    };
    let is_flag = name.starts_with("--");
    if value.is_empty() {
        return None;
    }
    let is_secret = if is_sure_name {
        // In prose, only what looks unlike a word is a secret: "the token is expired" holds none.
        let ends_there = rest
            .strip_prefix(value)
            .is_some_and(|after| !after.starts_with(' '));
        gap == "="
            || (is_flag && !value.starts_with(['-', '|', '&']) && !name.starts_with("--with-"))
            || (gap.contains(['=', ':'])
                && (quote.is_some() || (ends_there && lower.contains("pass"))))
            || (value.len() >= 6 && value.contains(|c: char| c.is_ascii_digit()))
    } else {
        // A less certain name must be assigned a value that is not a switch, a small number or a
        // path.
        let is_setting = text::parse_bool(value).is_some()
            || value.len() < 4
            || value.starts_with(['/', '.', '~', '-']);
        let is_assigned =
            gap.trim_end_matches(['"', '\'']) == "=" && !name.contains(char::is_lowercase);
        !is_setting
            && (is_assigned
                || (looks_like_password(value) && (is_flag || gap.contains(['=', ':']))))
    };
    is_secret.then_some(value.len())
}

/// The length of the cookies that `rest` starts with, if their header comes just `before`.
pub fn cookies(before: &str, rest: &str) -> Option<usize> {
    let header = text::tail(before, 16)
        .trim_end_matches([' ', '"', '\''])
        .to_ascii_lowercase();
    let names_cookies = ["cookie:", "cookie\":", "--cookie", " -b"]
        .iter()
        .any(|name| header.ends_with(name));
    if !names_cookies || !before.ends_with(is_gap) || rest.starts_with(is_gap) || is_variable(rest)
    {
        return None;
    }
    let mut length = 0;
    for pair in
        span(text::head(rest, 4096), |c| !matches!(c, '"' | '\'' | '\n')).split_inclusive(' ')
    {
        if !pair.contains('=') || pair.contains(PLACEHOLDER) {
            break;
        }
        length += pair.len();
    }
    Some(rest.get(..length)?.trim_end().len()).filter(|length| *length > 0)
}
