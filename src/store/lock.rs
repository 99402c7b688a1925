//! The one lock over the state and the log, and the one that shows a runner to be alive. The only module that uses fs2.

use std::fs::{self, File, OpenOptions};
use std::path::{Path, PathBuf};
use std::thread::sleep;
use std::time::{Duration, Instant};

use crate::disk::{files, process};
use crate::model::ours::{LOCK_FILE, STATE_FILE};
use crate::model::{Error, Result, WorkflowId};
use crate::say;

/// How long a writer waits for the lock while nobody else gets any writing done.
pub const PATIENCE: Duration = Duration::from_secs(2);
/// How many times as long it waits in a queue that moves.
const IN_A_QUEUE: u32 = 10;

/// Held until dropped, or until the process dies.
pub struct Lock {
    _file: File,
}

impl Lock {
    /// Whether a hook could take the lock now. It creates nothing.
    pub fn probe(root: &Path) -> Result<()> {
        if root.join(LOCK_FILE).exists() {
            Self::take(root, PATIENCE).map(drop)
        } else {
            tempfile::tempfile_in(root)
                .map(drop)
                .map_err(files::fault(root))
        }
    }

    pub fn take(root: &Path, patience: Duration) -> Result<Self> {
        let path = &root.join(LOCK_FILE);
        let file = OpenOptions::new()
            .write(true)
            .create(true)
            .truncate(false)
            .open(path)
            .map_err(files::fault(path))?;
        let started = Instant::now();
        let mut last_write = (None, started);
        let mut pause = Duration::from_micros(200);
        loop {
            match fs2::FileExt::try_lock_exclusive(&file) {
                Ok(()) => return Ok(Self { _file: file }),
                Err(error)
                    if error.raw_os_error() != fs2::lock_contended_error().raw_os_error() =>
                {
                    return Err(files::fault(path)(error));
                }
                Err(_) => {}
            }
            let written = fs::metadata(root.join(STATE_FILE))
                .and_then(|state| state.modified())
                .ok();
            if written != last_write.0 {
                last_write = (written, Instant::now());
            }
            if last_write.1.elapsed() >= patience || started.elapsed() >= patience * IN_A_QUEUE {
                return Err(Error::new(
                    say::lock_held(path.as_path()),
                    say::end_that_process(),
                ));
            }
            sleep(pause);
            pause = (pause * 2).min(Duration::from_millis(16));
        }
    }
}

/// Held by a workflow's runner and by what guards its client or its git, so it is free only once all are gone.
pub struct RunLock {
    file: File,
    path: PathBuf,
}

impl RunLock {
    /// How long a killed runner's client or git may take to go.
    const PATIENCE: Duration = Duration::from_secs(5);

    fn path(root: &Path, workflow: WorkflowId) -> PathBuf {
        root.join(format!("{STATE_FILE}.run-{workflow}"))
    }

    /// None if another runner has it.
    pub fn take(root: &Path, workflow: WorkflowId) -> Result<Option<Self>> {
        let path = Self::path(root, workflow);
        let attempt = || match OpenOptions::new()
            .write(true)
            .create(true)
            .truncate(false)
            .open(&path)
        {
            Ok(file) => (fs2::FileExt::try_lock_exclusive(&file).is_ok() && path.exists())
                .then_some(Ok(file)),
            Err(error) => Some(Err(error)),
        };
        let file = process::poll(Instant::now() + Self::PATIENCE, attempt)
            .transpose()
            .map_err(files::fault(&path))?;
        Ok(file.map(|file| Self { file, path }))
    }

    pub fn is_held(root: &Path, workflow: WorkflowId) -> bool {
        File::open(Self::path(root, workflow))
            .is_ok_and(|file| fs2::FileExt::try_lock_shared(&file).is_err())
    }

    /// A copy of this handle keeps the lock for as long as another process has it open.
    pub fn file(&self) -> &File {
        &self.file
    }
}

impl Drop for RunLock {
    fn drop(&mut self) {
        // One that stays behind is free, and is used again.
        let _ = fs::remove_file(&self.path);
    }
}
