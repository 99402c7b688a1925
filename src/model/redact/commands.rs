//! Secrets that only their place in a command gives away: after a short option, in a pipe, or after their name.

use std::ops::Range;

use super::is_unwordly;
use super::labels::names_secret;
use crate::model::text::listed;

/// A program or a subcommand, and its short options that take a secret.
const OPTIONS: [(&str, &str); 7] = [
    (
        "sshpass login twine mongo mongosh mongodump mongorestore cqlsh cypher-shell rabbitmqadmin",
        "-p",
    ),
    ("redis-cli valkey-cli keydb-cli redis-benchmark", "-a"),
    (
        "sqlcmd bcp zip unzip mosquitto_pub mosquitto_sub ipmitool ssh-keygen",
        "-P",
    ),
    ("ssh-keygen", "-N"),
    (
        "ldapsearch ldapadd ldapmodify ldapdelete ldappasswd add-generic-password add-internet-password",
        "-w",
    ),
    ("openssl", "-k -K -pass -passin -passout"),
    (
        "keytool jarsigner",
        "-storepass -keypass -srcstorepass -deststorepass",
    ),
];
/// These take it joined to `-p`.
const JOINED: &str =
    "mysql mariadb mysqldump mysqladmin mariadb-dump mysqlimport 7z 7za rar unrar sshpass";
/// These take `user:secret`, `user%secret` or `user/secret`.
const LOGINS: &str = "-u -U -a --user --proxy-user --auth sqlplus";
/// A command with one of these words may be given a secret on its input.
const READERS: &str = "secret secrets passwd chpasswd htpasswd smbpasswd login kinit --password-stdin --with-token \
    --passphrase-fd --stdin-password";
/// A command with one of these words ends with a secret.
const ENDS_WITH_ONE: &str =
    "htpasswd wpa_passphrase requirepass masterauth add_user change_password";
/// A command with one of these words, and one that sets something, stores a secret.
const STORES: &str = "secret secrets SecureString";
/// The options that give such a command its value.
const VALUES: &str = "--body -b --value --secret-string --data --plaintext --text";

/// A word of a command, and where it is without its quotes.
struct Word<'a> {
    text: &'a str,
    range: Range<usize>,
}

/// The byte ranges of the secrets, in no order.
pub fn secrets(text: &str) -> Vec<Range<usize>> {
    let words = words(text);
    let mut found = Vec::new();
    let mut in_document = None;
    for pipeline in words.split(|word| matches!(word.text, "\n" | ";" | "&&" | "||")) {
        // The lines of a here-document that feeds a secret, up to its delimiter.
        if let Some(delimiter) = in_document {
            if pipeline.first().is_some_and(|word| word.text == delimiter) {
                in_document = None;
            } else {
                found.extend(pipeline.iter().map(|word| word.range.clone()));
            }
            continue;
        }
        let commands: Vec<_> = pipeline.split(|word| word.text == "|").collect();
        let last_reader = commands.iter().rposition(|command| reads_a_secret(command));
        for (at, command) in commands.iter().enumerate() {
            in_arguments(command, &mut found);
            if last_reader.is_some_and(|reader| at < reader) {
                found.extend(printed(command));
            }
        }
        if last_reader.is_some() {
            found.extend(after(pipeline, "<<<").map(|word| word.range.clone()));
            in_document = after(pipeline, "<<").map(|word| word.text.trim_start_matches('-'));
        }
    }
    found
}

fn after<'w, 'a>(words: &'w [Word<'a>], operator: &str) -> Option<&'w Word<'a>> {
    words.iter().skip_while(|word| word.text != operator).nth(1)
}

fn has(command: &[Word], list: &str) -> bool {
    command
        .iter()
        .any(|word| listed(list, word.text.rsplit('/').next().unwrap_or_default()))
}

/// Whether a command takes a secret on its input, as `sudo -S` and `vercel env add API_KEY` do.
fn reads_a_secret(command: &[Word]) -> bool {
    let is_named = |word: &Word| is_identifier(word.text) && names_secret(word.text);
    let only_filters = command
        .first()
        .is_some_and(|word| listed("grep rg egrep sed awk jq cat tee git", word.text));
    !only_filters
        && (has(command, READERS)
            || (has(command, "sudo") && has(command, "-S"))
            || command.iter().any(is_named))
}

/// Whether the word is spelt as a variable or a key is, and so is no word of a sentence.
fn is_identifier(word: &str) -> bool {
    word.len() <= 64
        && word.contains(['_', '.'])
        && word
            .bytes()
            .all(|byte| byte.is_ascii_alphanumeric() || b"_.-".contains(&byte))
}

/// What an `echo` or a `printf` prints.
fn printed(command: &[Word]) -> Vec<Range<usize>> {
    let arguments = command
        .iter()
        .skip_while(|word| !listed("echo printf yes", word.text))
        .skip(1);
    let is_data = |word: &&Word| !listed("-n -e -ne %s %s\\n y yes", word.text);
    arguments
        .filter(is_data)
        .map(|word| word.range.clone())
        .collect()
}

fn in_arguments(command: &[Word], found: &mut Vec<Range<usize>>) {
    let options: Vec<_> = OPTIONS
        .iter()
        .filter(|(programs, _)| has(command, programs))
        .map(|row| row.1)
        .collect();
    let has_user = has(command, "-u -U --user --username");
    let takes_joined = has(command, JOINED);
    let sets_one = has(command, "set put add create update put-parameter");
    let stores_one = sets_one && has(command, STORES);
    let is_web = has(command, "curl wget http https xh smbclient sqlplus");

    for pair in command.windows(2) {
        let [before, word] = pair else { continue };
        let (option, value) = (before.text, word.text);
        if let Some(joined) = value
            .strip_prefix("-p")
            .filter(|joined| takes_joined && !joined.is_empty())
        {
            found.push(word.range.end - joined.len()..word.range.end);
        }
        if value.starts_with('-') {
            continue;
        }
        let is_port = value
            .bytes()
            .all(|byte| byte.is_ascii_digit() || byte == b':')
            && value.len() <= 11;
        let is_secret = (options.iter().any(|options| listed(options, option)) && !is_port)
            || (has_user && listed("-p -P -w", option) && is_unwordly(value))
            || (is_web
                && listed(LOGINS, option)
                && value.contains([':', '%', '/'])
                && !value.contains("://"))
            || (stores_one && listed(VALUES, option) && !has_file_name(value))
            || (sets_one && is_identifier(option) && names_secret(option) && is_unwordly(value))
            || (option.len() == 2 && option.starts_with('-') && is_jumbled(value));
        if is_secret {
            found.push(word.range.clone());
        } else if stores_one
            && let Some((_, value)) = value
                .rsplit_once('=')
                .filter(|(_, value)| is_unwordly(value))
        {
            found.push(word.range.end - value.len()..word.range.end);
        }
    }
    let logs_in = (has(command, "redis-cli valkey-cli") && has(command, "AUTH auth"))
        || matches!(command, [program, verb, _] if program.text == "vault" && verb.text == "login");
    if logs_in || has(command, ENDS_WITH_ONE) {
        found.extend(
            command
                .last()
                .filter(|word| is_unwordly(word.text))
                .map(|word| word.range.clone()),
        );
    }
    if stores_one {
        let literals = command
            .iter()
            .filter(|word| word.text.starts_with("--from-literal="));
        let values =
            literals.filter_map(|word| Some((word.text.splitn(3, '=').nth(2)?, word.range.end)));
        found.extend(values.map(|(value, end)| end - value.len()..end));
    }
}

fn has_file_name(value: &str) -> bool {
    value.starts_with(['/', '.', '@']) || value.starts_with("file://")
}

/// Whether capitals, small letters and digits alternate as they do in no name.
fn is_jumbled(value: &str) -> bool {
    let class = |byte: &u8| (byte.is_ascii_uppercase(), byte.is_ascii_digit());
    let runs = value
        .as_bytes()
        .chunk_by(|one, next| class(one) == class(next))
        .count();
    let has_both_cases = value.contains(char::is_uppercase) && value.contains(char::is_lowercase);
    value.len() >= 8
        && is_unwordly(value)
        && !value.contains(['-', '_', '='])
        && has_both_cases
        && runs * 3 >= value.len() * 2
}

/// Splits as a shell would, but a quote holds only if it opens a word and closes on its line. A quoted word is
/// followed by the words inside it, since it may be a command for `ssh` or `sh -c`.
fn words(text: &str) -> Vec<Word<'_>> {
    let mut words = Vec::new();
    let mut quoted = Vec::new();
    split(text, 0, &mut words, &mut quoted);
    for range in quoted {
        words.push(Word {
            text: "\n",
            range: 0..0,
        });
        split(
            text.get(..range.end).unwrap_or_default(),
            range.start,
            &mut words,
            &mut Vec::new(),
        );
    }
    words
}

fn split<'a>(
    text: &'a str,
    mut at: usize,
    words: &mut Vec<Word<'a>>,
    quoted: &mut Vec<Range<usize>>,
) {
    const OPERATORS: [&str; 7] = ["<<<", "<<", "&&", "||", "|", ";", "\n"];
    const MAX_QUOTED_BYTES: usize = 4096;
    while let Some(rest) = text.get(at..).filter(|rest| !rest.is_empty()) {
        let closing = |quote: &u8| {
            let line = rest
                .bytes()
                .skip(1)
                .take(MAX_QUOTED_BYTES)
                .take_while(|byte| *byte != b'\n');
            line.into_iter().position(|byte| byte == *quote)
        };
        let (range, length) = if let Some(skipped) = [" ", "\t", "\\\n", "`"]
            .iter()
            .find(|gap| rest.starts_with(**gap))
        {
            at += skipped.len();
            continue;
        } else if let Some(operator) = OPERATORS
            .iter()
            .find(|operator| rest.starts_with(**operator))
        {
            (at..at + operator.len(), operator.len())
        } else if let Some(inside) = rest
            .as_bytes()
            .first()
            .filter(|byte| b"'\"".contains(byte))
            .and_then(closing)
        {
            quoted.push(at + 1..at + 1 + inside);
            (at + 1..at + 1 + inside, inside + 2)
        } else {
            let length = rest
                .find([' ', '\t', '\n', ';', '|', '`'])
                .unwrap_or(rest.len());
            (at..at + length, length)
        };
        words.push(Word {
            text: text.get(range.clone()).unwrap_or_default(),
            range,
        });
        at += length;
    }
}
