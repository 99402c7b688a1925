//! The one lock over the state and the log. The only module that uses fs2.

use std::fs::{File, OpenOptions};
use std::path::Path;
use std::thread::sleep;
use std::time::{Duration, Instant};

use crate::disk::files;
use crate::model::{Error, Result};
use crate::say;

/// How long a writer waits for the lock.
pub const PATIENCE: Duration = Duration::from_secs(2);

/// Held until dropped, or until the process dies.
pub struct Lock {
    _file: File,
}

impl Lock {
    pub fn take(path: &Path, patience: Duration) -> Result<Self> {
        let file =
            OpenOptions::new().write(true).create(true).truncate(false).open(path).map_err(files::fault(path))?;
        let started = Instant::now();
        let mut pause = Duration::from_micros(200);
        loop {
            match fs2::FileExt::try_lock_exclusive(&file) {
                Ok(()) => return Ok(Self { _file: file }),
                Err(error) if error.raw_os_error() != fs2::lock_contended_error().raw_os_error() => {
                    return Err(files::fault(path)(error));
                }
                Err(_) if started.elapsed() >= patience => {
                    return Err(Error::new(say::lock_held(path), say::end_that_process()));
                }
                Err(_) => sleep(pause),
            }
            pause = (pause * 2).min(Duration::from_millis(8));
        }
    }
}
