//! Secrets and personal data become labelled placeholders before anything is stored.
//! The scan is linear and compiles no regex.

mod commands;
mod labels;
mod personal;
mod sql;
#[cfg(test)]
mod tests;
mod words;

use std::ops::Range;

use serde_json::Value;

use crate::model::text;

/// The most characters of one text in a record.
const MAX_TEXT: usize = 500;

const TOKEN_PREFIXES: &str = "ghp_ gho_ ghu_ ghs_ ghr_ github_pat_ glpat- sk- sk_live_ sk_test_ \
    rk_live_ pk_live_ whsec_ xoxb- xoxp- xoxa- xoxs- xapp- AKIA ASIA AIza ya29. npm_ pypi- hf_ \
    dop_v1_ shpat_ SG. eyJ";
const PLACEHOLDER: &str = "[REDACTED:";

/// Text fit to store: printable, redacted, and at most `limit` characters.
pub fn for_storage(text: &str, limit: usize) -> String {
    // The margin lets a secret that straddles the limit be seen whole.
    text::clip(
        &redact(&text::printable(text::head(text.trim(), limit + 4096))),
        limit,
    )
}

/// The start of a result of [`for_storage`], up to where redaction or clipping may have changed it.
pub fn unchanged_start(kept: &str) -> &str {
    kept.split(['[', '…']).next().unwrap_or_default()
}

/// [`for_storage`] for every text in a value.
pub fn value(value: Value) -> Value {
    match value {
        Value::String(text) => for_storage(&text, MAX_TEXT).into(),
        Value::Array(items) => items.into_iter().map(self::value).collect(),
        Value::Object(fields) => fields
            .into_iter()
            .map(|(name, field)| (name, self::value(field)))
            .collect(),
        other => other,
    }
}

/// The whole text, redacted.
pub fn redact(text: &str) -> String {
    scan(&without_command_secrets(text), |before, rest, word| {
        secret_at(before, rest, word).or_else(|| personal_data_at(before, rest, word))
    })
}

/// The whole text without its secrets. Addresses and numbers stay, since an agent may need those of
/// a failing test.
pub fn secrets(text: &str) -> String {
    scan(&without_command_secrets(text), secret_at)
}

fn without_command_secrets(text: &str) -> String {
    let text = replace_ranges(text, commands::secrets(text));
    replace_ranges(&text, sql::secrets(&text))
}

/// The text with a placeholder for each range.
fn replace_ranges(text: &str, mut secrets: Vec<Range<usize>>) -> String {
    secrets.sort_by_key(|secret| secret.start);
    let mut done = String::with_capacity(text.len());
    let mut copied = 0;
    for secret in secrets {
        let value = text.get(secret.clone()).unwrap_or_default();
        if secret.start >= copied
            && !value.is_empty()
            && !value.contains(PLACEHOLDER)
            && !is_variable(value)
        {
            done.extend([
                text.get(copied..secret.start).unwrap_or_default(),
                PLACEHOLDER,
                "secret]",
            ]);
            copied = secret.end;
        }
    }
    done + text.get(copied..).unwrap_or_default()
}

/// The length of something to replace, and its kind.
type Found = Option<(usize, &'static str)>;

/// Replaces what `find` finds, given the text before a place, the text from there on, and its first
/// word.
fn scan(text: &str, find: fn(&str, &str, &str) -> Found) -> String {
    let mut done = String::with_capacity(text.len());
    let mut rest = text;
    while !rest.is_empty() {
        let word = span(rest, is_word);
        let length = match find(&done, rest, word) {
            Some((length, label)) => {
                done.extend([PLACEHOLDER, label, "]"]);
                length
            }
            None => {
                let plain = if word.is_empty() {
                    text::head(rest, 1)
                } else {
                    word
                };
                done.push_str(plain);
                plain.len()
            }
        };
        rest = rest.get(length..).unwrap_or_default();
    }
    done
}

/// Whether the text holds a key or token of a well-known form.
pub fn has_credential(text: &str) -> bool {
    text.contains("PRIVATE KEY-----") || text.split(|c| !is_word(c)).any(is_known_token)
}

/// Whether a file holds secrets, by its name or by its text.
pub fn is_file_of_secrets(path: &str, text: &str) -> bool {
    const WORDS: &str = "env envrc secret secrets credentials netrc npmrc pypirc pem key p12 pfx jks keystore tfvars tfstate rsa ed25519";
    let name = path.rsplit('/').next().unwrap_or(path).to_ascii_lowercase();
    let has_word = |list| {
        name.split(['.', '_', '-'])
            .any(|word| text::is_listed(list, word))
    };
    has_credential(text) || (has_word(WORDS) && !has_word("example sample template pub"))
}

fn is_word(c: char) -> bool {
    c.is_ascii_alphanumeric() || matches!(c, '_' | '-' | '.' | '+' | '%')
}

/// The longest start of `text` whose characters are all `within`.
fn span(text: &str, within: impl Fn(char) -> bool) -> &str {
    text.split(|c| !within(c)).next().unwrap_or_default()
}

/// A secret that is known by its form, or by the name just before it.
fn secret_at(before: &str, rest: &str, word: &str) -> Found {
    if word.starts_with("-----BEGIN") && text::head(rest, 60).contains("PRIVATE KEY") {
        return Some((private_key_length(rest), "private-key"));
    }
    let bare = word.trim_end_matches('.');
    if is_known_token(bare) || is_random(bare) {
        return Some((bare.len(), "token"));
    }
    if before.ends_with("://")
        && let Some(secret) = in_url(rest)
    {
        return Some(secret);
    }
    let length = labels::cookies(before, rest).or_else(|| labels::secret(before, rest))?;
    Some((length, "secret"))
}

fn personal_data_at(before: &str, rest: &str, word: &str) -> Found {
    if let Some(length) = personal::email(before, rest, word) {
        return Some((length, "email"));
    }
    personal::number(before, rest)
}

/// Up to the end of its `-----END ...-----` line, or else of the text.
fn private_key_length(text: &str) -> usize {
    if let Some((_, last_line)) = text.split_once("-----END")
        && let Some((_, after)) = last_line.split_once("-----")
    {
        return text.len() - after.len();
    }
    text.len()
}

/// The length and kind of the secret that follows a URL's `://`.
fn in_url(rest: &str) -> Option<(usize, &'static str)> {
    let address = span(text::head(rest, 512), |c| {
        !c.is_whitespace() && !matches!(c, '"' | '\'')
    });
    if let Some((login, _)) = address.rsplit_once('@')
        && has_password(login)
    {
        return Some((login.len(), "credentials"));
    }
    if address.starts_with("hooks.slack.com/") || address.contains("/api/webhooks/") {
        return Some((address.len(), "webhook"));
    }
    None
}

/// Tells `user:password` from the `host:8080/path` before an `@` in a path.
fn has_password(login: &str) -> bool {
    let Some((user, after)) = login.split_once(':') else {
        return false;
    };
    let is_port = after
        .split_once('/')
        .is_some_and(|(port, _)| port.bytes().all(|byte| byte.is_ascii_digit()));
    !user.contains('/') && !is_port
}

/// `$TOKEN`, `${token}` or `$(cat token)` refers to a secret, and is not one itself.
fn is_variable(text: &str) -> bool {
    text.strip_prefix('$').is_some_and(|name| {
        name.starts_with(|c: char| c.is_ascii_uppercase() || matches!(c, '{' | '('))
    })
}

/// Whether the text mixes letters and digits, as `hunter22` does, and is no version, path or
/// address.
fn looks_like_password(text: &str) -> bool {
    text.len() >= 6
        && text.contains(|c: char| c.is_ascii_digit())
        && text.contains(|c: char| c.is_ascii_alphabetic())
        && !text.contains(['/', ':', '.', ' '])
}

fn is_known_token(word: &str) -> bool {
    let mut tails = TOKEN_PREFIXES
        .split(' ')
        .filter_map(|prefix| word.strip_prefix(prefix));
    word.len() >= 18
        && tails.any(|tail| {
            tail.len() >= 14
                && tail.contains(|c: char| c.is_ascii_digit() || c.is_ascii_uppercase())
        })
}

/// A long run of letters in both cases and digits, unlike any name or hexadecimal hash.
fn is_random(word: &str) -> bool {
    word.len() >= 32
        && word.bytes().filter(u8::is_ascii_digit).count() >= 4
        && word.bytes().filter(u8::is_ascii_uppercase).count() >= word.len() / 5
        && word.bytes().filter(u8::is_ascii_lowercase).count() >= word.len() / 5
}
