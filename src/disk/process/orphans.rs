//! Ends what a killed client leaves running outside its process group, such as Claude Code's shells.
//!
//! They are known by a variable that they have inherited. Only Linux shows us that.

/// Ends every process whose environment has this `NAME=value`.
#[cfg(target_os = "linux")]
pub fn end_all_with(variable: &str) {
    use std::path::Path;
    use std::time::{Duration, Instant};

    use rustix::process::{Pid, Signal, kill_process};

    use crate::disk::{files, process};

    let has_it = |process: &Pid| {
        let environment =
            std::fs::read(format!("/proc/{}/environ", process.as_raw_pid())).unwrap_or_default();
        environment
            .split(|byte| *byte == 0)
            .any(|entry| entry == variable.as_bytes())
    };
    for signal in [Signal::TERM, Signal::KILL] {
        process::poll(Instant::now() + Duration::from_secs(1), || {
            let all = files::list(Path::new("/proc"))
                .into_iter()
                .filter_map(|name| Pid::from_raw(name.parse().ok()?));
            let orphans: Vec<_> = all.filter(has_it).collect();
            for orphan in &orphans {
                let _ = kill_process(*orphan, signal);
            }
            orphans.is_empty().then_some(())
        });
    }
}

#[cfg(not(target_os = "linux"))]
pub fn end_all_with(_: &str) {}
