//! Ctrl-C, and a request to terminate. A hang-up is left as we found it, so that `nohup` works.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread;
use std::time::Duration;

use signal_hook::consts::{SIGINT, SIGTERM};

use crate::disk::output;
use crate::say::{self, Voice};

/// How long the run has to end in good order. It cannot while it waits for the checks, or for a git hook.
const GRACE: Duration = Duration::from_secs(6);

pub struct Interrupt(Arc<AtomicBool>);

impl Interrupt {
    pub fn watch(voice: Voice) -> Self {
        let has_come = Arc::new(AtomicBool::new(false));
        for signal in [SIGINT, SIGTERM] {
            // Without this, the signal ends the run as a kill would, which loses nothing either.
            let _ = signal_hook::flag::register(signal, Arc::clone(&has_come));
        }
        let watched = Self(Arc::clone(&has_come));
        thread::spawn(move || {
            while !watched.has_come() {
                thread::sleep(Duration::from_millis(250));
            }
            thread::sleep(GRACE);
            output::complain(&voice.say(&say::run_interrupted()));
            std::process::exit(1);
        });
        Self(has_come)
    }

    pub fn has_come(&self) -> bool {
        self.0.load(Ordering::Relaxed)
    }
}
