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
const SIGNATURE_FILE: &str = "signature";

/// Signs with git's `user.signingkey`: a key file, or a public key whose private half is in
/// ssh-agent. Returns the signature in base64.
pub fn sign(folder: &Path, line: &str) -> Result<String> {
    let key = Git::at(folder).ask(&["config", "--type=path", "--get", "user.signingkey"])?;
    let key = key.ok_or_else(|| Error::new(say::no_signing_key(), say::set_signing_key()))?;
    let done = run_signing(folder, line, &key).map_err(not_run)?;
    let armoured = String::from_utf8_lossy(&done.stdout);
    if done.status.success()
        && let Some((_, rest)) = armoured.split_once(BEGIN)
        && let Some((signature, _)) = rest.split_once(END)
    {
        return Ok(signature.split_whitespace().collect());
    }
    let cause = say::signing_failed(complaint(&done));
    Err(Error::new(cause, say::set_signing_key()))
}

fn run_signing(folder: &Path, line: &str, key: &str) -> io::Result<Output> {
    let scratch = tempfile::tempdir()?;
    let mut keygen = keygen(scratch.path(), line)?;
    keygen
        .args(["-Y", "sign", "-n", NAMESPACE])
        .current_dir(folder);
    if key.starts_with("key::") || key.starts_with("ssh-") {
        let file = scratch.path().join("key.pub");
        fs::write(&file, key.strip_prefix("key::").unwrap_or(key))?;
        keygen.args(["-U", "-f"]).arg(file);
    } else {
        keygen.args(["-f", key]);
    }
    keygen.output()
}

/// Returns who signed, as the allowed-signers file names them.
pub fn verify(signers: &Path, line: &str, signature: &str) -> Result<String> {
    files::require(signers)?;
    let scratch = tempfile::tempdir().map_err(not_run)?;
    let file = scratch.path().join(SIGNATURE_FILE);
    fs::write(file, format!("{BEGIN}\n{signature}\n{END}\n")).map_err(not_run)?;
    let found = run_check(scratch.path(), line, signers, &["-Y", "find-principals"])?;
    let mut refusal = say::signer_not_allowed(signers);
    if !found.status.success() {
        return Err(Error::new(refusal, say::sign_again()));
    }
    for signer in String::from_utf8_lossy(&found.stdout).lines() {
        let arguments = ["-Y", "verify", "-n", NAMESPACE, "-I", signer];
        let done = run_check(scratch.path(), line, signers, &arguments)?;
        if done.status.success() {
            return Ok(signer.to_owned());
        }
        refusal = say::signature_is_wrong(complaint(&done));
    }
    Err(Error::new(refusal, say::sign_again()))
}

/// Runs `ssh-keygen` on the signature that lies in `scratch`.
fn run_check(scratch: &Path, line: &str, signers: &Path, arguments: &[&str]) -> Result<Output> {
    let mut keygen = keygen(scratch, line).map_err(not_run)?;
    keygen.args(arguments).arg("-f").arg(signers);
    keygen.arg("-s").arg(scratch.join(SIGNATURE_FILE));
    keygen.output().map_err(not_run)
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
