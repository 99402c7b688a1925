//! Secrets and personal data become labelled placeholders before anything is stored.
//! The scan is linear and compiles no regex.

use serde_json::Value;

use crate::model::text;

/// The most characters of one text in a record.
const MAX_TEXT: usize = 500;

const TOKEN_PREFIXES: &str = "ghp_ gho_ ghu_ ghs_ ghr_ github_pat_ glpat- sk- sk_live_ sk_test_ rk_live_ pk_live_ \
    whsec_ xoxb- xoxp- xoxa- xoxs- xapp- AKIA ASIA AIza ya29. npm_ pypi- hf_ dop_v1_ shpat_ SG. eyJ";
const SECRET_NAMES: &str = "password passwd passphrase pwd secret token apikey api_key api-key accesskey access_key \
    access-key privatekey private_key secretkey secret_key credential credentials _pass _key accountkey パスワード トークン";

/// Text fit to store: printable, redacted, and at most `limit` characters.
pub fn keep(text: &str, limit: usize) -> String {
    // The margin lets a secret that straddles the limit be seen whole.
    text::clip(&redact(&text::printable(text::head(text.trim(), limit + 4096))), limit)
}

/// [`keep`] for every text in a value.
pub fn value(value: Value) -> Value {
    match value {
        Value::String(text) => keep(&text, MAX_TEXT).into(),
        Value::Array(items) => items.into_iter().map(self::value).collect(),
        Value::Object(fields) => fields.into_iter().map(|(name, field)| (name, self::value(field))).collect(),
        other => other,
    }
}

/// The whole text, redacted.
pub fn redact(text: &str) -> String {
    let (mut done, mut rest) = (String::with_capacity(text.len()), text);
    while !rest.is_empty() {
        let word = span(rest, is_word);
        let (length, label) = match sensitive(&done, rest, word) {
            Some((length, label)) => (length, Some(label)),
            None if word.is_empty() => (text::head(rest, 1).len(), None),
            None => (word.len(), None),
        };
        let (taken, after) = rest.split_at_checked(length).unwrap_or((rest, ""));
        match label {
            Some(label) => done.extend(["[REDACTED:", label, "]"]),
            None => done.push_str(taken),
        }
        rest = after;
    }
    done
}

/// Whether the text holds a key or token of a well-known form.
pub fn has_credential(text: &str) -> bool {
    text.contains("PRIVATE KEY-----") || text.split(|c| !is_word(c)).any(is_known_token)
}

fn is_word(c: char) -> bool {
    c.is_ascii_alphanumeric() || matches!(c, '_' | '-' | '.' | '+' | '%')
}

fn span(text: &str, within: impl Fn(char) -> bool) -> &str {
    text.split(|c| !within(c)).next().unwrap_or_default()
}

/// The length and kind of the secret that `rest` starts with. `word` is its first word.
fn sensitive(before: &str, rest: &str, word: &str) -> Option<(usize, &'static str)> {
    if word.starts_with("-----BEGIN") && text::head(rest, 60).contains("PRIVATE KEY") {
        let end = rest.split_once("-----END").map(|(_, after)| after.split_once("-----").map_or("", |(_, rest)| rest));
        return Some((rest.len() - end.unwrap_or_default().len(), "private-key"));
    }
    let bare = word.trim_end_matches('.');
    if is_known_token(bare) || is_random(bare) {
        return Some((bare.len(), "token"));
    }
    if before.ends_with("://") {
        let address = span(text::head(rest, 512), |c| !c.is_whitespace() && !matches!(c, '"' | '\''));
        let is_port =
            |after: &str| span(after, |c| c != '/').bytes().all(|byte| byte.is_ascii_digit()) && after.contains('/');
        let has_password =
            |login: &str| login.split_once(':').is_some_and(|(user, after)| !user.contains('/') && !is_port(after));
        if let Some((login, _)) = address.rsplit_once('@').filter(|(login, _)| has_password(login)) {
            return Some((login.len(), "credentials"));
        }
        if address.starts_with("hooks.slack.com/") || address.contains("/api/webhooks/") {
            return Some((address.len(), "webhook"));
        }
    }
    if let Some(length) = login_flag(before, rest) {
        return Some((length, "secret"));
    }
    let labelled = || labelled_secret(before, rest).map(|length| (length, "secret"));
    email(before, rest, word).map(|length| (length, "email")).or_else(labelled).or_else(|| number(before, rest))
}

fn is_known_token(word: &str) -> bool {
    let mixed = |tail: &str| tail.len() >= 14 && tail.contains(|c: char| c.is_ascii_digit() || c.is_ascii_uppercase());
    word.len() >= 18 && TOKEN_PREFIXES.split(' ').any(|prefix| word.strip_prefix(prefix).is_some_and(mixed))
}

/// A long run of letters in both cases and digits, as no name or hash is.
fn is_random(word: &str) -> bool {
    let count = |class: fn(&u8) -> bool| word.bytes().filter(class).count();
    word.len() >= 32
        && count(u8::is_ascii_digit) >= 4
        && count(u8::is_ascii_uppercase) >= word.len() / 5
        && count(u8::is_ascii_lowercase) >= word.len() / 5
}

fn email(before: &str, rest: &str, word: &str) -> Option<usize> {
    let domain = span(rest.strip_prefix(word)?.strip_prefix('@')?, is_word).trim_end_matches('.');
    let (_, top) = domain.rsplit_once('.')?;
    let is_address = top.len() >= 2 && top.bytes().all(|byte| byte.is_ascii_alphabetic());
    (is_address && !matches!(word, "" | "git") && !before.ends_with(']')).then_some(word.len() + 1 + domain.len())
}

/// `$TOKEN`, `${token}` or `$(cat token)` says where a secret is, and is none.
fn is_variable(text: &str) -> bool {
    text.strip_prefix('$')
        .is_some_and(|name| name.starts_with(|c: char| c.is_ascii_uppercase() || matches!(c, '{' | '(')))
}

/// The value after a name such as `password=`, `"token": "`, `--api-key `, `Bearer ` or `password is `.
fn labelled_secret(before: &str, rest: &str) -> Option<usize> {
    let is_gap = |c: char| matches!(c, ' ' | '=' | ':' | '"' | '\'' | '`' | '*' | '>' | '：' | 'は' | '「');
    if !before.ends_with(is_gap)
        || rest.starts_with(is_gap)
        || rest.starts_with(['[', '<', '{', '\n'])
        || is_variable(rest)
    {
        return None;
    }
    let recent = text::tail(before, 48).to_lowercase();
    let named = recent.trim_end_matches(is_gap);
    let gap = recent.strip_prefix(named)?;
    let name = named.strip_suffix(" is").or_else(|| named.strip_suffix(" to")).unwrap_or(named);
    let is_scheme = name.ends_with("bearer") || name.ends_with("authorization: basic");
    if !is_scheme && !name.ends_with("api key") && !SECRET_NAMES.split(' ').any(|secret| name.ends_with(secret)) {
        return None;
    }
    let quote = gap.chars().last().filter(|c| matches!(c, '"' | '\'' | '`'));
    let value = match quote {
        Some(quote) => span(text::head(rest, 512), |c| c != quote && c != '\n'),
        None => span(text::head(rest, 512), |c| c.is_ascii_graphic() && !matches!(c, ',' | ';' | '"' | '\'' | '`')),
    };
    // In prose, only what looks unlike a word is a secret: "the token is expired" holds none.
    let is_flag = name.rsplit(' ').next().is_some_and(|word| word.starts_with("--"));
    let ends_there = rest.strip_prefix(value).is_some_and(|after| !after.starts_with(' '));
    let assigned = gap == "="
        || is_flag
        || (gap.contains(['=', ':']) && (quote.is_some() || (ends_there && name.contains("pass"))));
    let unwordly = value.len() >= 6 && value.contains(|c: char| c.is_ascii_digit());
    (!value.is_empty() && (assigned || unwordly)).then_some(value.len())
}

/// The flags by which common programs take a password: `mysql -pSECRET`, `sshpass -p SECRET`, `curl -u user:SECRET`.
fn login_flag(before: &str, rest: &str) -> Option<usize> {
    if !(rest.starts_with("-p") || before.ends_with(" -p ") || before.ends_with(" -u ") || before.ends_with(" --user "))
    {
        return None;
    }
    let (command, value) = (text::tail(before, 200), span(text::head(rest, 512), |c| !c.is_whitespace()));
    let is_secret = match value.strip_prefix("-p") {
        Some(attached) => {
            !attached.is_empty() && before.ends_with(' ') && (command.contains("mysql") || command.contains("mariadb"))
        }
        None if before.ends_with(" -p ") => command.contains("sshpass") || command.contains("login"),
        None => command.contains("curl") && value.contains(':'),
    };
    (is_secret && !value.is_empty() && !value.starts_with('[')).then_some(value.len())
}

/// A payment card, a phone number or a US social security number.
fn number(before: &str, rest: &str) -> Option<(usize, &'static str)> {
    if !rest.starts_with(|c: char| c.is_ascii_digit() || matches!(c, '+' | '(')) || before.ends_with(is_word) {
        return None;
    }
    let run = span(text::head(rest, 24), |c| c.is_ascii_digit() || matches!(c, '+' | '-' | ' ' | '(' | ')'));
    let ends = (1..=run.len()).rev().filter_map(|end| rest.split_at_checked(end));
    let whole = ends.filter(|(run, after)| {
        run.ends_with(|c: char| c.is_ascii_digit())
            && !after.starts_with(|c: char| c.is_ascii_alphanumeric() || c == '-')
    });
    whole.into_iter().find_map(|(run, _)| {
        let groups: Vec<_> = run.split(|c: char| !c.is_ascii_digit()).map(str::len).filter(|&n| n > 0).collect();
        let digits: usize = groups.iter().sum();
        let label = match groups.as_slice() {
            _ if run.starts_with('+') && (10..=15).contains(&digits) => "phone",
            [15 | 16] | [4, 4, 4, 4] | [4, 6, 5] if passes_luhn(run) => "card",
            [3, 2, 4] if run.contains('-') => "ssn",
            [3, 3, 4] if run.contains('-') => "phone",
            [2 | 3, 4, 4] | [11] if run.starts_with('0') => "phone",
            _ => return None,
        };
        Some((run.len(), label))
    })
}

fn passes_luhn(number: &str) -> bool {
    let digits = number.chars().rev().filter_map(|c| c.to_digit(10)).enumerate();
    digits.map(|(place, digit)| if place % 2 == 1 { digit * 2 % 10 + digit / 5 } else { digit }).sum::<u32>() % 10 == 0
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn secrets_and_personal_data_are_replaced() {
        let token = ["ghp", &"a1B2".repeat(9)].join("_");
        let key = ["-----BEGIN RSA PRIVATE", "KEY-----\nMIIE\n-----END RSA PRIVATE", "KEY-----"].join(" ");
        for (text, redacted) in [
            (format!("use {token}.").as_str(), "use [REDACTED:token]."),
            (&format!("トークン{token}で"), "トークン[REDACTED:token]で"),
            (&format!("a {key} b"), "a [REDACTED:private-key] b"),
            ("DB_PASSWORD=hunter make", "DB_PASSWORD=[REDACTED:secret] make"),
            (r#"{"api_key": "two words"}"#, r#"{"api_key": "[REDACTED:secret]"}"#),
            ("the password is hunter22, ok", "the password is [REDACTED:secret], ok"),
            ("login --token abc now", "login --token [REDACTED:secret] now"),
            ("Authorization: Bearer abc123def", "Authorization: Bearer [REDACTED:secret]"),
            ("postgres://app:p@ss@db.example.com/a", "postgres://[REDACTED:credentials]@db.example.com/a"),
            ("mail jo.b+x@example.co.jp.", "mail [REDACTED:email]."),
            ("card 4111 1111 1111 1111 12", "card [REDACTED:card] 12"),
            ("call +1 415 555 0100 or 090-1234-5678", "call [REDACTED:phone] or [REDACTED:phone]"),
            ("mysql -u root -pS3cret shop", "mysql -u root [REDACTED:secret] shop"),
            ("curl -u admin:hunter x", "curl -u [REDACTED:secret] x"),
            ("DB_PASS=hunter STRIPE_KEY=0a1b", "DB_PASS=[REDACTED:secret] STRIPE_KEY=[REDACTED:secret]"),
            ("'password' => '$uper'", "'password' => '[REDACTED:secret]'"),
            ("パスワードは「Hunter22」", "パスワードは「[REDACTED:secret]」"),
            ("postgres://u:ab/cd@host/db", "postgres://[REDACTED:credentials]@host/db"),
            ("ssn 078-05-1120", "ssn [REDACTED:ssn]"),
        ] {
            assert_eq!(redact(text), redacted);
            assert_eq!(redact(redacted), redacted);
        }
    }

    #[test]
    fn look_alikes_stay() {
        for text in [
            "mkdir -p src; docker run -u 1000:1000 a; open http://localhost:3000/@vite",
            "password: at least 12 characters; token = expires hourly",
            "add password reset; the token is expired",
            "git@github.com:a/b.git and react@18.2.0 and @src/app.py",
            "commit 3f786850e387550fdab836ed7e6dc881de23001b on 2026-02-03 at 1798173240000",
            "session b32f7d83-ef68-4b9e-b24e-2572fbe8fd5f, sk-learn-pipeline-for-text",
            "AbstractSingletonProxyFactoryBeanForHttp2 and TOKEN=$GITHUB_TOKEN",
        ] {
            assert_eq!(redact(text), text);
        }
    }

    #[test]
    fn a_secret_at_the_cut_is_not_half_kept() {
        assert_eq!(keep(&["ab ghp", &"a1B2".repeat(9)].join("_"), 12), "ab [REDACTE…");
    }
}
