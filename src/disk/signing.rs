//! Signing a line, and checking its signature, through OpenSSH's `ssh-keygen -Y`.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};

use base64::Engine;
use base64::engine::general_purpose::STANDARD as BASE64;

use super::git::Git;
use super::{env, files};
use crate::disk::process;
use crate::model::{Error, Result, ours, redact, text};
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
    let mut keygen = Command::new(program.as_deref().unwrap_or(KEYGEN));
    keygen.current_dir(folder).stdin(Stdio::inherit());
    signature(&mut keygen, line, &key)?
        .map_err(|why| Error::new(say::signing_failed(why), say::set_signing_key()))
}

/// Where the key lies that signs this user's approvals.
pub fn kept_key_folder() -> Option<PathBuf> {
    Some(env::user_data_folder()?.join(ours::KEY_FOLDER))
}

/// The file of that key, which is made on first use.
fn kept_key() -> Result<PathBuf> {
    let folder = kept_key_folder().ok_or_else(|| Error::new(say::no_home_for_key(), ""))?;
    let key = folder.join(ours::KEY_FILE);
    if key.exists() {
        return Ok(key);
    }
    files::create_private_folder(&folder)?;
    let scratch = tempfile::tempdir_in(&folder).map_err(files::fault(&folder))?;
    let made = scratch.path().join(ours::KEY_FILE);
    let mut keygen = Command::new(KEYGEN);
    keygen
        .args(["-q", "-t", "ed25519", "-N", "", "-C", "", "-f"])
        .arg(&made);
    succeeded(keygen.stdin(Stdio::null()).output())?;
    // If two approvals make a key at once, the first to link it wins.
    match fs::hard_link(&made, &key) {
        Err(error) if !key.exists() => Err(files::fault(&key)(error)),
        _ => Ok(key),
    }
}

pub fn sign_with_kept_key(line: &str) -> Result<String> {
    let mut keygen = Command::new(KEYGEN);
    signature(
        keygen.stdin(Stdio::null()),
        line,
        &kept_key()?.to_string_lossy(),
    )?
    .map_err(|why| Error::new(say::keygen_failed(why), ""))
}

/// The public half of the kept key, as in `ssh-ed25519 AAAA...`.
pub fn kept_public_key() -> Result<String> {
    let mut keygen = Command::new(KEYGEN);
    let done = succeeded(
        keygen
            .arg("-yf")
            .arg(kept_key()?)
            .stdin(Stdio::null())
            .output(),
    )?;
    Ok(String::from_utf8_lossy(&done.stdout).trim().to_owned())
}

fn succeeded(run: io::Result<Output>) -> Result<Output> {
    let done = run.map_err(not_run)?;
    if !done.status.success() {
        return Err(Error::new(say::keygen_failed(complaint(&done)), ""));
    }
    Ok(done)
}

/// The inner error is what the program said.
fn signature(keygen: &mut Command, line: &str, key: &str) -> Result<Result<String, String>> {
    let scratch = tempfile::tempdir().map_err(not_run)?;
    let done = run_signing(keygen, scratch.path(), line, key).map_err(not_run)?;
    let armoured = files::read_small(&scratch.path().join(SIGNATURE_FILE)).unwrap_or_default();
    if done.status.success()
        && let Some((_, rest)) = armoured.split_once(BEGIN)
        && let Some((signature, _)) = rest.split_once(END)
    {
        return Ok(Ok(signature.split_whitespace().collect()));
    }
    Ok(Err(complaint(&done)))
}

/// The public key that a signature says it was made with. The layout is OpenSSH's PROTOCOL.sshsig.
pub fn key_in(signature: &str) -> Option<String> {
    fn field(bytes: &[u8]) -> Option<&[u8]> {
        let (length, rest) = bytes.split_first_chunk()?;
        rest.get(..u32::from_be_bytes(*length) as usize)
    }
    let bytes = BASE64.decode(signature).ok()?;
    let key = field(bytes.strip_prefix(b"SSHSIG")?.get(4..)?)?;
    let algorithm = text::one_line(std::str::from_utf8(field(key)?).ok()?);
    Some(format!("{algorithm} {}", BASE64.encode(key)))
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
    keygen.arg(input).output()
}

/// Who signed, as the text of an allowed-signers file names them. None if it lists nobody with that
/// key.
pub fn verify(signers: &str, line: &str, signature: &str) -> Result<Option<String>> {
    let scratch = tempfile::tempdir().map_err(not_run)?;
    let file = scratch.path().join(SIGNATURE_FILE);
    fs::write(file, format!("{BEGIN}\n{signature}\n{END}\n")).map_err(not_run)?;
    let list = scratch.path().join("signers");
    fs::write(&list, signers).map_err(not_run)?;
    let found = run_check(scratch.path(), line, &list, &["-Y", "find-principals"])?;
    let mut outcome = Ok(None);
    for signer in String::from_utf8_lossy(&found.stdout).lines() {
        let arguments = ["-Y", "verify", "-n", NAMESPACE, "-I", signer];
        let done = run_check(scratch.path(), line, &list, &arguments)?;
        if done.status.success() {
            return Ok(Some(signer.to_owned()));
        }
        outcome = Err(Error::new(
            say::signature_is_wrong(complaint(&done)),
            say::sign_again(),
        ));
    }
    outcome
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
