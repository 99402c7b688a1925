//! What has no place in a change: secrets, and the markers of a conflict.

use crate::model::redact;

/// Whether a line holds a key or a token of a well-known form, and not an example of one.
pub fn has_secret(line: &str) -> bool {
    let is_key_header = line
        .trim()
        .trim_matches(['"', '\'', '`', ','])
        .starts_with("-----BEGIN ");
    if line.contains("PRIVATE KEY-----") {
        return is_key_header || line.contains("KEY-----\\nM");
    }
    let mut words = line.split(|c: char| !c.is_ascii_alphanumeric() && !"_-.+/".contains(c));
    words.any(|word| redact::has_credential(word) && looks_issued(word))
}

/// A real one is random, and is no part of a path or of a longer run of base64.
fn looks_issued(word: &str) -> bool {
    let is_example = ["example", "xxxx", "0000", "your"]
        .iter()
        .any(|part| word.to_lowercase().contains(part));
    let is_plain_json = word.starts_with("eyJ") && word.matches('.').count() != 2;
    !is_example
        && !is_plain_json
        && !word.contains(['/', '+'])
        && word.contains(|c: char| c.is_ascii_digit())
}

/// Whether the file is where a developer keeps their own passwords.
pub fn is_local_settings(path: &str) -> bool {
    matches!(
        path.rsplit('/').next(),
        Some(".env" | ".env.local" | ".netrc")
    )
}

pub fn is_conflict_marker(line: &str) -> bool {
    line.starts_with("<<<<<<< ") || line.starts_with(">>>>>>> ")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_issued_token_is_a_secret_and_an_example_is_not() {
        let token = ["ghp", "_a1B2c3D4e5F6g7H8i9J0k1L2m3N4o5P6q7R8"].concat();
        assert!(has_secret(&format!("TOKEN = \"{token}\"")));
        assert!(has_secret(
            &["-----BEGIN RSA PRIVATE", " KEY-----"].concat()
        ));
        for line in [
            "key = AKIAIOSFODNN7EXAMPLE",
            "GITHUB_TOKEN=ghp_xxxxxxxxxxxxxxxxxxxx1",
            "process.env.npm_package_config_MAIN_FILE",
            "if text.contains(\"PRIVATE KEY-----\") {",
        ] {
            assert!(!has_secret(line), "{line}");
        }
    }
}
