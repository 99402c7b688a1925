//! Signing a line, and checking its signature, through OpenSSH's `ssh-keygen -Y`.

use std::fs::{self, File};
use std::io;
use std::path::Path;
use std::process::{Command, Output, Stdio};

use super::files;
use super::git::Git;
use crate::model::{Error, Result, text};
use crate::say;
use crate::workflow::receipt::NAMESPACE;

const BEGIN: &str = "-----BEGIN SSH SIGNATURE-----";
const END: &str = "-----END SSH SIGNATURE-----";

/// With git's `user.signingkey`: a key's file, or a public key whose private half is in the agent.
/// Returns the signature's base64.
pub fn sign(folder: &Path, line: &str) -> Result<String> {
    let key = Git::at(folder).ask(&["config", "--type=path", "--get", "user.signingkey"])?;
    let key = key.ok_or_else(|| Error::new(say::no_signing_key(), say::set_signing_key()))?;
    let attempt = || {
        let scratch = tempfile::tempdir()?;
        let mut keygen = keygen(scratch.path(), line)?;
        keygen
            .args(["-Y", "sign", "-n", NAMESPACE])
            .current_dir(folder);
        match key
            .strip_prefix("key::")
            .or(key.starts_with("ssh-").then_some(key.as_str()))
        {
            Some(public) => {
                fs::write(scratch.path().join("key.pub"), public)?;
                keygen
                    .arg("-U")
                    .arg("-f")
                    .arg(scratch.path().join("key.pub"))
            }
            None => keygen.args(["-f", &key]),
        };
        keygen.output()
    };
    let done = attempt().map_err(not_run)?;
    let armoured = String::from_utf8_lossy(&done.stdout);
    match armoured
        .split_once(BEGIN)
        .and_then(|(_, rest)| rest.split_once(END))
    {
        Some((signature, _)) if done.status.success() => Ok(signature.split_whitespace().collect()),
        _ => Err(Error::new(
            say::signing_failed(complaint(&done)),
            say::set_signing_key(),
        )),
    }
}

/// Returns who signed, as the allowed-signers file names them.
pub fn verify(signers: &Path, line: &str, signature: &str) -> Result<String> {
    files::require(signers)?;
    let scratch = tempfile::tempdir().map_err(not_run)?;
    let file = scratch.path().join("signature");
    fs::write(&file, format!("{BEGIN}\n{signature}\n{END}\n")).map_err(not_run)?;
    let ask = |arguments: &[&str]| {
        let mut keygen = keygen(scratch.path(), line).map_err(not_run)?;
        keygen
            .args(arguments)
            .arg("-f")
            .arg(signers)
            .arg("-s")
            .arg(&file)
            .output()
            .map_err(not_run)
    };
    let found = ask(&["-Y", "find-principals"])?;
    let mut refusal = say::signer_not_allowed(signers);
    for signer in String::from_utf8_lossy(&found.stdout)
        .lines()
        .filter(|_| found.status.success())
    {
        let done = ask(&["-Y", "verify", "-n", NAMESPACE, "-I", signer])?;
        if done.status.success() {
            return Ok(signer.to_owned());
        }
        refusal = say::signature_is_wrong(complaint(&done));
    }
    Err(Error::new(refusal, say::sign_again()))
}

/// It reads the line as its input, and asks for any passphrase on the terminal.
fn keygen(scratch: &Path, line: &str) -> io::Result<Command> {
    let input = scratch.join("line");
    fs::write(&input, line)?;
    let mut keygen = Command::new("ssh-keygen");
    keygen
        .stdin(File::open(input)?)
        .stdout(Stdio::piped())
        .stderr(Stdio::piped());
    Ok(keygen)
}

fn not_run(error: io::Error) -> Error {
    Error::new(
        say::keygen_not_run(error.to_string()),
        say::install_openssh(),
    )
}

fn complaint(done: &Output) -> String {
    text::clip(
        text::one_line(&String::from_utf8_lossy(&done.stderr)).trim_end_matches('.'),
        300,
    )
}
