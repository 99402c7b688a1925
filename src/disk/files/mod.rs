//! Reading files as people save them, and replacing them so that no reader sees half of one.

mod lines_backward;
mod resolve;

use std::fs::{self, File, OpenOptions};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::thread;
use std::time::Duration;

pub use lines_backward::LinesBackward;
pub use resolve::resolve;

use crate::model::{Error, ErrorKind, Result, text};
use crate::say;

/// The most that we read of a spec, a review, a task list or a settings file.
pub const MAX_DOCUMENT: u64 = 4 * 1024 * 1024;

/// For `map_err`: a failure to read or write `path`.
pub fn fault(path: &Path) -> impl Fn(io::Error) -> Error {
    move |error| {
        let hint = match error.kind() {
            io::ErrorKind::StorageFull
            | io::ErrorKind::QuotaExceeded
            | io::ErrorKind::FileTooLarge => say::free_space(),
            io::ErrorKind::NotFound | io::ErrorKind::InvalidData => say::check_path(),
            _ => say::check_permissions(),
        };
        Error::new(say::cannot_use(path, error.to_string()), hint)
    }
}

/// A bare I/O error is one of writing our own output; those of files go through [`fault`].
impl From<io::Error> for Error {
    fn from(error: io::Error) -> Self {
        let kind = if error.kind() == io::ErrorKind::BrokenPipe {
            ErrorKind::ClosedPipe
        } else {
            ErrorKind::Failed
        };
        Self {
            kind,
            ..Self::new(say::cannot_write_output(error.to_string()), "")
        }
    }
}

impl From<serde_json::Error> for Error {
    fn from(error: serde_json::Error) -> Self {
        io::Error::from(error).into()
    }
}

/// Whether Windows may be refusing only because a reader or a virus scanner has the file open.
fn is_in_use(error: &io::Error) -> bool {
    const ACCESS_DENIED: i32 = 5;
    const SHARING_VIOLATION: i32 = 32;
    cfg!(windows)
        && matches!(
            error.raw_os_error(),
            Some(ACCESS_DENIED | SHARING_VIOLATION)
        )
}

/// Retries a transient failure for about a second, which is less than others wait for the lock.
fn retry_while<T>(
    is_transient: fn(&io::Error) -> bool,
    mut attempt: impl FnMut() -> io::Result<T>,
) -> io::Result<T> {
    for pause in 1..=45 {
        match attempt() {
            Err(error) if is_transient(&error) => thread::sleep(Duration::from_millis(pause)),
            outcome => return outcome,
        }
    }
    attempt()
}

/// The file and its length, if it exists. Anything but a regular file is an error, since a pipe
/// would make us wait.
fn open_regular(path: &Path) -> io::Result<Option<(File, u64)>> {
    let found = match fs::metadata(path) {
        Ok(found) => found,
        Err(error) if is_absent(&error) => return Ok(None),
        Err(error) => return Err(error),
    };
    if !found.is_file() {
        return Err(io::Error::other("it is not a regular file"));
    }
    let file = retry_while(is_in_use, || File::open(path))?;
    Ok(Some((file, found.len())))
}

fn is_absent(error: &io::Error) -> bool {
    matches!(
        error.kind(),
        io::ErrorKind::NotFound | io::ErrorKind::NotADirectory
    )
}

pub fn open(path: &Path) -> Result<Option<File>> {
    Ok(open_regular(path)
        .map_err(fault(path))?
        .map(|(file, _)| file))
}

pub fn too_large(limit: u64) -> io::Error {
    io::Error::new(
        io::ErrorKind::InvalidData,
        format!("it is over {} KiB", limit / 1024),
    )
}

/// The bytes of a file, if it exists. One over the limit is an error.
pub fn read_bytes(path: &Path, limit: u64) -> io::Result<Option<Vec<u8>>> {
    let Some((file, length)) = open_regular(path)? else {
        return Ok(None);
    };
    if length > limit {
        return Err(too_large(limit));
    }
    let mut bytes = Vec::with_capacity(usize::try_from(length).unwrap_or_default() + 1);
    file.take(limit).read_to_end(&mut bytes)?;
    Ok(Some(bytes))
}

/// The text of a file, if it exists. One that is not Unicode is an error.
pub fn read_text(path: &Path, limit: u64) -> Result<Option<String>> {
    let bytes = read_bytes(path, limit).map_err(fault(path))?;
    bytes.map(|bytes| decode(path, &bytes)).transpose()
}

pub fn decode(path: &Path, bytes: &[u8]) -> Result<String> {
    text::decode(bytes).ok_or_else(|| Error::new(say::not_unicode(path), say::save_as_utf_8()))
}

pub fn read_document(path: &Path) -> Result<Option<String>> {
    read_text(path, MAX_DOCUMENT)
}

/// A document that must exist.
pub fn require(path: &Path) -> Result<String> {
    read_document(path)?
        .ok_or_else(|| fault(path)(io::Error::new(io::ErrorKind::NotFound, "no such file")))
}

/// The text of a file that we only search. None if it is absent, over the limit or unreadable.
pub fn read_to_search(path: &Path, limit: u64) -> Option<String> {
    let bytes = read_bytes(path, limit).ok()??;
    Some(text::decode_lossy(&bytes).into_owned())
}

/// [`read_to_search`], up to the size of a document.
pub fn read_small(path: &Path) -> Option<String> {
    read_to_search(path, MAX_DOCUMENT)
}

/// The names in a folder, sorted. Empty if it is absent or cannot be read.
pub fn list(folder: &Path) -> Vec<String> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    let mut names: Vec<_> = entries
        .map(|entry| entry.file_name().to_string_lossy().into_owned())
        .collect();
    names.sort();
    names
}

/// New content that is written, and not yet in place. Dropped, it is removed.
pub struct Staged {
    temporary: Option<PathBuf>,
    target: PathBuf,
}

/// Stages one of our own files, which only its owner may read.
pub fn stage(target: &Path, bytes: &[u8]) -> Result<Staged> {
    stage_with(private(), target, bytes)
}

/// The temporary file's name is fixed, so kills cannot pile them up.
fn stage_with(mut options: OpenOptions, target: &Path, bytes: &[u8]) -> Result<Staged> {
    options.write(true).create_new(true);
    let temporary = target.with_added_extension("tmp");
    let mut file =
        retry_while(is_in_use, || create_afresh(&options, &temporary)).map_err(fault(target))?;
    let staged = Staged {
        temporary: Some(temporary),
        target: target.to_owned(),
    };
    file.write_all(bytes).map_err(fault(target))?;
    Ok(staged)
}

/// Removes any file that is in the way, and so never writes through a link.
fn create_afresh(options: &OpenOptions, path: &Path) -> io::Result<File> {
    let created = options.open(path);
    if created.is_err() && fs::remove_file(path).is_ok() {
        return options.open(path);
    }
    created
}

impl Staged {
    pub fn publish(mut self) -> Result<()> {
        if let Some(temporary) = &self.temporary {
            retry_while(is_in_use, || fs::rename(temporary, &self.target))
                .map_err(fault(&self.target))?;
        }
        self.temporary = None;
        Ok(())
    }
}

impl Drop for Staged {
    fn drop(&mut self) {
        if let Some(temporary) = &self.temporary {
            // If this fails, the next write reuses the name.
            let _ = fs::remove_file(temporary);
        }
    }
}

/// Writes a user's file, keeping its links, permissions, encoding and line ends. The same text is
/// not rewritten.
pub fn save(path: &Path, text: &str) -> Result<()> {
    let path = &resolve(path);
    let old = read_bytes(path, u64::MAX).map_err(fault(path))?;
    if let Some(old) = &old
        && decode(path, old)? == text
    {
        return Ok(());
    }
    if let Some(folder) = path.parent() {
        fs::create_dir_all(folder).map_err(fault(path))?;
    }
    let staged = stage_with(
        OpenOptions::new(),
        path,
        &encode_like(&old.unwrap_or_default(), text),
    )?;
    if let Ok(old) = fs::metadata(path)
        && let Some(temporary) = &staged.temporary
    {
        fs::set_permissions(temporary, old.permissions()).map_err(fault(path))?;
    }
    staged.publish()
}

fn encode_like(old: &[u8], text: &str) -> Vec<u8> {
    let crlf = old.windows(2).any(|pair| pair == b"\r\n")
        || old.windows(3).any(|units| units == b"\r\0\n");
    let text = if crlf {
        text.replace('\n', "\r\n")
    } else {
        text.to_owned()
    };
    let marked = format!("\u{feff}{text}");
    match old {
        [0xff, 0xfe, ..] => marked.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        [0xfe, 0xff, ..] => marked.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        [0xef, 0xbb, 0xbf, ..] => marked.into_bytes(),
        _ => text.into_bytes(),
    }
}

/// Options under which a new file can be read by its owner only.
#[cfg(unix)]
pub fn private() -> OpenOptions {
    let mut options = OpenOptions::new();
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    options
}

/// On Windows a new file takes the permissions of its folder.
#[cfg(windows)]
pub fn private() -> OpenOptions {
    OpenOptions::new()
}

/// Makes a new file's name durable, where the system has a way to.
pub fn sync_folder_of(path: &Path) {
    if let Some(folder) = path.parent()
        && let Ok(folder) = File::open(folder)
    {
        let _ = folder.sync_all();
    }
}

/// Makes a folder, and any above it, that only its owner may enter.
pub fn create_private_folder(path: &Path) -> Result<()> {
    let mut builder = fs::DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    builder.recursive(true).create(path).map_err(fault(path))
}

/// Standard input, as a document.
pub fn read_stdin() -> Result<String> {
    let stdin = Path::new("stdin");
    let mut bytes = Vec::new();
    io::stdin()
        .take(MAX_DOCUMENT + 1)
        .read_to_end(&mut bytes)
        .map_err(fault(stdin))?;
    if bytes.len() as u64 > MAX_DOCUMENT {
        return Err(fault(stdin)(too_large(MAX_DOCUMENT)));
    }
    decode(stdin, &bytes)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_failure_that_may_pass_is_tried_again_and_not_for_ever() {
        let is_busy = |error: &io::Error| error.kind() == io::ErrorKind::ResourceBusy;
        let after_failing = |times, kind: io::ErrorKind| {
            let mut failures = std::iter::repeat_n(kind, times);
            retry_while(is_busy, || {
                failures.next().map_or(Ok(()), |kind| Err(kind.into()))
            })
        };
        assert!(after_failing(3, io::ErrorKind::ResourceBusy).is_ok());
        assert!(after_failing(1, io::ErrorKind::NotFound).is_err());
        assert!(after_failing(usize::MAX, io::ErrorKind::ResourceBusy).is_err());
    }

    #[test]
    #[cfg(windows)]
    fn a_file_that_is_held_open_for_a_moment_is_replaced() {
        use std::os::windows::fs::OpenOptionsExt;

        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("state");
        fs::write(&path, "old").unwrap();
        let scanner = OpenOptions::new()
            .read(true)
            .share_mode(0)
            .open(&path)
            .unwrap();
        let staged = stage(&path, b"new").unwrap();
        thread::spawn(move || {
            thread::sleep(Duration::from_millis(200));
            drop(scanner);
        });
        staged.publish().unwrap();
        assert_eq!(fs::read_to_string(path).unwrap(), "new");
    }

    #[test]
    fn saving_keeps_the_encoding_and_line_ends() {
        assert_eq!(
            encode_like(b"\xef\xbb\xbfa\r\n", "b\n"),
            b"\xef\xbb\xbfb\r\n"
        );
        assert_eq!(
            encode_like(b"\xff\xfea\0\r\0\n\0", "b\n"),
            b"\xff\xfeb\0\r\0\n\0"
        );

        assert_eq!(encode_like(b"", "b\n"), b"b\n");
    }
}
