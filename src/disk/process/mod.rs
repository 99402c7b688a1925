//! Other processes: waiting for them under a deadline, and seeing that none outlives us.

pub mod ancestors;
pub mod orphans;
mod shell;
#[cfg_attr(unix, path = "tether_unix.rs")]
#[cfg_attr(windows, path = "tether_windows.rs")]
mod tether;

use std::fs::File;
use std::io::{self, Read};
use std::process::{Child, Command, ExitStatus, Stdio};
use std::sync::{Arc, Mutex, PoisonError};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

pub use shell::shell;

use crate::model::{redact, text};

/// How much of the end of a command's output is kept, in bytes.
const OUTPUT_KEPT: usize = 3000;

/// Asks until there is an answer, or the deadline has passed.
pub fn poll<T>(deadline: Instant, mut ready: impl FnMut() -> Option<T>) -> Option<T> {
    let mut pause = Duration::from_micros(100);
    loop {
        match ready() {
            None if Instant::now() < deadline => thread::sleep(pause),
            outcome => return outcome,
        }
        pause = (pause * 3 / 2).min(Duration::from_millis(50));
    }
}

/// What becomes of a child if we are killed. On Windows it always ends at once.
#[derive(Default)]
#[cfg_attr(
    windows,
    expect(dead_code, reason = "a job object has no settings for these")
)]
pub struct OnParentDeath {
    /// Stays open until the child is gone.
    pub inherited_lock: Option<File>,
    /// How long the child has to finish by itself, in whole seconds.
    pub grace: Duration,
}

/// A child that is ended, with all that it started, when this is dropped or our own process dies in
/// any way.
pub struct Tethered {
    pub child: Child,
    /// None once the child's descendants are released.
    tether: Option<tether::Tether>,
}

impl Tethered {
    pub fn spawn(command: &mut Command, on_death: OnParentDeath) -> io::Result<Self> {
        let (child, tether) = tether::spawn(command, on_death)?;
        Ok(Self {
            child,
            tether: Some(tether),
        })
    }

    /// None if it still runs at the deadline.
    pub fn wait_until(&mut self, deadline: Instant) -> io::Result<Option<ExitStatus>> {
        poll(deadline, || self.child.try_wait().transpose()).transpose()
    }

    /// Lets what the child has left running go on, as a build tool's daemon should.
    fn release(mut self) {
        if let Some(tether) = self.tether.take() {
            tether.release();
        }
    }
}

impl Drop for Tethered {
    fn drop(&mut self) {
        let Some(tether) = self.tether.take() else {
            return;
        };
        tether.ask_to_end();
        // Whatever these fail at, there is nothing more to try.
        let _ = self.wait_until(Instant::now() + Duration::from_secs(2));
        tether.end();
        let _ = self.child.kill().and_then(|()| self.child.wait());
    }
}

/// The end of what a process writes, gathered in bounded memory.
pub struct Tail {
    kept: Arc<Mutex<Vec<u8>>>,
    reader: JoinHandle<()>,
}

impl Tail {
    pub fn of(output: impl Read + Send + 'static) -> Self {
        Self::watched(output, |_| {})
    }

    /// `observe` is given all of the output, piece by piece.
    fn watched(
        mut output: impl Read + Send + 'static,
        mut observe: impl FnMut(&[u8]) + Send + 'static,
    ) -> Self {
        let kept = Arc::new(Mutex::new(Vec::new()));
        let shared = Arc::clone(&kept);
        let reader = thread::spawn(move || {
            let mut chunk = [0; 8192];
            while let Ok(length @ 1..) = output.read(&mut chunk) {
                observe(chunk.get(..length).unwrap_or_default());
                let mut kept = shared.lock().unwrap_or_else(PoisonError::into_inner);
                kept.extend(chunk.iter().take(length));
                let excess = kept.len().saturating_sub(OUTPUT_KEPT);
                kept.drain(..excess);
            }
        });
        Self { kept, reader }
    }

    /// The output, redacted and without colours. It waits only briefly for the end, since something that the
    /// process left running may keep the pipe open.
    pub fn text(&self) -> String {
        poll(Instant::now() + Duration::from_millis(300), || {
            self.reader.is_finished().then_some(())
        });
        let kept = self.kept.lock().unwrap_or_else(PoisonError::into_inner);
        let plain = anstream::adapter::strip_str(&String::from_utf8_lossy(&kept)).to_string();
        // Where the start was cut off, the first word may be the end of a secret.
        let whole_words = if kept.len() == OUTPUT_KEPT {
            plain.trim_start_matches(|c: char| c.is_ascii_graphic())
        } else {
            &plain
        };
        redact::secrets(&text::printable(whole_words))
            .trim_end()
            .to_owned()
    }
}

/// How a command ended, and the end of its output.
pub struct Finished {
    /// None if its time ran out.
    pub status: Option<ExitStatus>,
    pub output: Tail,
}

impl Finished {
    pub fn is_success(&self) -> bool {
        self.status.is_some_and(|status| status.success())
    }
}

/// Runs the command with no input.
pub fn run(command: Command, deadline: Instant, on_death: OnParentDeath) -> io::Result<Finished> {
    watch(command, deadline, on_death, |_| {}, || {})
}

/// [`run`]. `observe` is given its output, and `meanwhile` is called often until it has ended.
pub fn watch(
    mut command: Command,
    deadline: Instant,
    on_death: OnParentDeath,
    observe: impl FnMut(&[u8]) + Send + 'static,
    mut meanwhile: impl FnMut(),
) -> io::Result<Finished> {
    let (reader, writer) = io::pipe()?;
    command
        .stdin(Stdio::null())
        .stdout(writer.try_clone()?)
        .stderr(writer);
    let mut process = Tethered::spawn(&mut command, on_death)?;
    // This closes our copies of the pipe's writing end, so that the reader sees the output end.
    drop(command);
    let output = Tail::watched(reader, observe);
    let status = poll(deadline, || {
        meanwhile();
        process.child.try_wait().transpose()
    })
    .transpose()?;
    if status.is_some() {
        process.release();
    }
    Ok(Finished { status, output })
}
