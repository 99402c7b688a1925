//! Signing a line, and checking its signature, through OpenSSH's `ssh-keygen -Y`.

use std::fs::{self, File};
use std::io;
use std::path::Path;
use std::process::{Command, Output, Stdio};

use super::files;
use super::git::Git;
use crate::disk::process;
use crate::model::{Error, Result, redact, text};
use crate::say;
use crate::workflow::receipt::NAMESPACE;

const BEGIN: &str = "-----BEGIN SSH SIGNATURE-----";
const END: &str = "-----END SSH SIGNATURE-----";
const LINE_FILE: &str = "line";
/// `ssh-keygen` adds the extension to the name of the file that it signs.
const SIGNATURE_FILE: &str = "line.sig";
const KEYGEN: &str = "ssh-keygen";

/// Signs as git would: with `user.signingkey` or the key of `gpg.ssh.defaultKeyCommand`, through
/// `gpg.ssh.program`. Returns the signature in base64.
pub fn sign(folder: &Path, line: &str) -> Result<String> {
    let git = Git::at(folder);
    let key = signing_key(&git)?;
    let program = path_setting(&git, "gpg.ssh.program")?;
    let scratch = tempfile::tempdir().map_err(not_run)?;
    let mut keygen = Command::new(program.as_deref().unwrap_or(KEYGEN));
    let done =
        run_signing(keygen.current_dir(folder), scratch.path(), line, &key).map_err(not_run)?;
    let armoured = files::read_small(&scratch.path().join(SIGNATURE_FILE)).unwrap_or_default();
    if done.status.success()
        && let Some((_, rest)) = armoured.split_once(BEGIN)
        && let Some((signature, _)) = rest.split_once(END)
    {
        return Ok(signature.split_whitespace().collect());
    }
    Err(Error::new(
        say::signing_failed(complaint(&done)),
        say::set_signing_key(),
    ))
}

fn path_setting(git: &Git, key: &str) -> Result<Option<String>> {
    Ok(git.ask(&["config", "--type=path", "--get", key])?)
}

/// A key file, or a public key whose private half is in ssh-agent.
fn signing_key(git: &Git) -> Result<String> {
    if let Some(key) = path_setting(git, "user.signingkey")? {
        return Ok(key);
    }
    if let Some(command) = git.ask(&["config", "--get", "gpg.ssh.defaultKeyCommand"])? {
        let listed = process::shell(&command, git.folder())
            .output()
            .map_err(not_run)?;
        if let Some(key) = String::from_utf8_lossy(&listed.stdout).lines().next() {
            return Ok(format!("key::{}", key.trim_start_matches("key::")));
        }
    }
    Err(Error::new(say::no_signing_key(), say::set_signing_key()))
}

/// The line goes in a file: on a desktop, a passphrase is asked in the terminal only if that is
/// still the input.
fn run_signing(keygen: &mut Command, scratch: &Path, line: &str, key: &str) -> io::Result<Output> {
    keygen.args(["-Y", "sign", "-n", NAMESPACE, "-f"]);
    if key.starts_with("key::") || key.starts_with("ssh-") {
        let file = scratch.join("key.pub");
        fs::write(&file, key.strip_prefix("key::").unwrap_or(key))?;
        keygen.arg(file).arg("-U");
    } else {
        keygen.arg(key);
    }
    let input = scratch.join(LINE_FILE);
    fs::write(&input, line)?;
    keygen.arg(input).stdin(Stdio::inherit()).output()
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
    let input = scratch.join(LINE_FILE);
    fs::write(&input, line).map_err(not_run)?;
    let mut keygen = Command::new(KEYGEN);
    keygen.stdin(File::open(input).map_err(not_run)?);
    keygen.args(arguments).arg("-f").arg(signers);
    keygen.arg("-s").arg(scratch.join(SIGNATURE_FILE));
    keygen.output().map_err(not_run)
}

fn not_run(error: io::Error) -> Error {
    Error::new(
        say::keygen_not_run(error.to_string()),
        say::install_openssh(),
    )
}

fn complaint(done: &Output) -> String {
    redact::for_storage(
        text::one_line(&String::from_utf8_lossy(&done.stderr)).trim_end_matches('.'),
        300,
    )
}
