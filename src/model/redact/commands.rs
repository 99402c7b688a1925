//! Secrets that only their place in a command gives away: after a short option, in a pipe, or after
//! their name.

use std::ops::Range;

use super::labels::names_secret;
use super::looks_like_password;
use super::words::{Word, words};
use crate::model::text::is_listed;

/// A program or a subcommand, and its short options that take a secret.
const SECRET_OPTIONS: [(&str, &str); 7] = [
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
        "ldapsearch ldapadd ldapmodify ldapdelete ldappasswd add-generic-password \
         add-internet-password",
        "-w",
    ),
    ("openssl", "-k -K -pass -passin -passout"),
    (
        "keytool jarsigner",
        "-storepass -keypass -srcstorepass -deststorepass",
    ),
];
/// These programs take a secret joined to `-p`, as in `-psecret`.
const TAKE_JOINED_SECRET: &str =
    "mysql mariadb mysqldump mysqladmin mariadb-dump mysqlimport 7z 7za rar unrar sshpass";
/// These take `user:secret`, `user%secret` or `user/secret`.
const LOGIN_OPTIONS: &str = "-u -U -a --user --proxy-user --auth sqlplus";
/// A command with one of these words may be given a secret on its input.
const READS_SECRET: &str = "secret secrets passwd chpasswd htpasswd smbpasswd login kinit \
    --password-stdin --with-token --passphrase-fd --stdin-password";
/// A command with one of these words ends with a secret.
const ENDS_WITH_SECRET: &str =
    "htpasswd wpa_passphrase requirepass masterauth add_user change_password";
/// A command with one of these words, and one that sets something, stores a secret.
const STORES_SECRET: &str = "secret secrets SecureString";
/// The options that give such a command its value.
const VALUE_OPTIONS: &str = "--body -b --value --secret-string --data --plaintext --text";

/// The byte ranges of the secrets, in no order.
pub fn secrets(text: &str) -> Vec<Range<usize>> {
    let words = words(text);
    let mut found = Vec::new();
    let mut heredoc_delimiter = None;
    for pipeline in words.split(|word| matches!(word.text, "\n" | ";" | "&&" | "||")) {
        // The lines of a here-document that feeds a secret, up to its delimiter.
        if let Some(delimiter) = heredoc_delimiter {
            if pipeline.first().is_some_and(|word| word.text == delimiter) {
                heredoc_delimiter = None;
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
            heredoc_delimiter = after(pipeline, "<<").map(|word| word.text.trim_start_matches('-'));
        }
    }
    found
}

fn after<'w, 'a>(words: &'w [Word<'a>], operator: &str) -> Option<&'w Word<'a>> {
    words.iter().skip_while(|word| word.text != operator).nth(1)
}

/// Whether a word of the command, without its folder, is in the space-separated `list`.
fn has(command: &[Word], list: &str) -> bool {
    command
        .iter()
        .any(|word| is_listed(list, word.text.rsplit('/').next().unwrap_or_default()))
}

/// Whether a command takes a secret on its input, as `sudo -S` and `vercel env add API_KEY` do.
fn reads_a_secret(command: &[Word]) -> bool {
    let only_filters = command
        .first()
        .is_some_and(|word| is_listed("grep rg egrep sed awk jq cat tee git", word.text));
    !only_filters
        && (has(command, READS_SECRET)
            || (has(command, "sudo") && has(command, "-S"))
            || command.iter().any(|word| is_secret_variable(word.text)))
}

fn is_secret_variable(word: &str) -> bool {
    is_identifier(word) && names_secret(word)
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
        .skip_while(|word| !is_listed("echo printf yes", word.text))
        .skip(1);

    arguments
        .filter(|word| !is_listed("-n -e -ne %s %s\\n y yes", word.text))
        .map(|word| word.range.clone())
        .collect()
}

fn in_arguments(command: &[Word], found: &mut Vec<Range<usize>>) {
    let options: Vec<_> = SECRET_OPTIONS
        .iter()
        .filter(|(programs, _)| has(command, programs))
        .map(|(_, options)| *options)
        .collect();
    let has_user = has(command, "-u -U --user --username");
    let takes_joined = has(command, TAKE_JOINED_SECRET);
    let sets_value = has(command, "set put add create update put-parameter");
    let stores_secret = sets_value && has(command, STORES_SECRET);
    let is_web = has(command, "curl wget http https xh smbclient sqlplus");

    for pair in command.windows(2) {
        let [before, word] = pair else { continue };
        let option = before.text;
        let value = word.text;
        if takes_joined
            && let Some(joined) = value.strip_prefix("-p")
            && !joined.is_empty()
        {
            found.push(word.last_bytes(joined.len()));
        }
        if value.starts_with('-') {
            continue;
        }
        let is_secret = (options.iter().any(|options| is_listed(options, option))
            && !is_port(value))
            || (has_user && is_listed("-p -P -w", option) && looks_like_password(value))
            || (is_web && is_listed(LOGIN_OPTIONS, option) && is_login(value))
            || (stores_secret && is_listed(VALUE_OPTIONS, option) && !has_file_name(value))
            || (sets_value && is_secret_variable(option) && looks_like_password(value))
            || (option.len() == 2 && option.starts_with('-') && looks_random(value));
        if is_secret {
            found.push(word.range.clone());
        } else if stores_secret
            && let Some((_, value)) = value.rsplit_once('=')
            && looks_like_password(value)
        {
            found.push(word.last_bytes(value.len()));
        }
    }
    let logs_in = (has(command, "redis-cli valkey-cli") && has(command, "AUTH auth"))
        || matches!(command, [program, verb, _] if program.text == "vault" && verb.text == "login");
    if (logs_in || has(command, ENDS_WITH_SECRET))
        && let Some(last) = command.last()
        && looks_like_password(last.text)
    {
        found.push(last.range.clone());
    }
    if stores_secret {
        for word in command {
            if let Some(literal) = word.text.strip_prefix("--from-literal=")
                && let Some((_name, value)) = literal.split_once('=')
            {
                found.push(word.last_bytes(value.len()));
            }
        }
    }
}

/// `8080`, or a mapping such as `8080:80`.
fn is_port(value: &str) -> bool {
    value.len() <= 11
        && value
            .bytes()
            .all(|byte| byte.is_ascii_digit() || byte == b':')
}

fn is_login(value: &str) -> bool {
    value.contains([':', '%', '/']) && !value.contains("://")
}

fn has_file_name(value: &str) -> bool {
    value.starts_with(['/', '.', '@']) || value.starts_with("file://")
}

/// Whether capitals, small letters and digits alternate more often than in a name.
fn looks_random(value: &str) -> bool {
    let runs = value
        .as_bytes()
        .chunk_by(|one, next| {
            one.is_ascii_uppercase() == next.is_ascii_uppercase()
                && one.is_ascii_digit() == next.is_ascii_digit()
        })
        .count();
    let has_both_cases = value.contains(char::is_uppercase) && value.contains(char::is_lowercase);
    value.len() >= 8
        && looks_like_password(value)
        && !value.contains(['-', '_', '='])
        && has_both_cases
        && runs * 3 >= value.len() * 2
}
