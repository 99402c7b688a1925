//! Ends what a killed child leaves running outside its process group, such as Claude Code's shells.
//!
//! Only Linux hands such processes to us. Elsewhere this does nothing.

pub use system::Orphans;

#[cfg(target_os = "linux")]
mod system {
    use std::fs;
    use std::path::Path;
    use std::time::{Duration, Instant};

    use rustix::process::{
        Pid, Signal, WaitOptions, getpid, kill_process, set_child_subreaper, waitpid,
    };

    use crate::disk::{files, process};

    /// While this lives, a descendant whose parent dies becomes our child. Start only the child to
    /// be watched meanwhile.
    pub struct Orphans {
        /// Our children from before, which are left alone.
        earlier: Vec<Pid>,
    }

    impl Orphans {
        /// No other child may be waited for at this time, since those that have ended are reaped.
        pub fn adopt() -> Self {
            // A system that refuses leaves us no orphans to find.
            let _ = set_child_subreaper(Some(getpid()));
            Self {
                earlier: living_children(),
            }
        }

        /// Call it once the child has been waited for. Each orphan that ends hands us its own
        /// children.
        pub fn end(&self) {
            for signal in [Signal::TERM, Signal::KILL] {
                process::poll(Instant::now() + Duration::from_secs(1), || {
                    let mut orphans = living_children();
                    orphans.retain(|child| !self.earlier.contains(child));
                    for orphan in &orphans {
                        let _ = kill_process(*orphan, signal);
                    }
                    orphans.is_empty().then_some(())
                });
            }
        }
    }

    impl Drop for Orphans {
        fn drop(&mut self) {
            let _ = set_child_subreaper(None);
        }
    }

    /// An ID that this returns cannot pass to another process before we ask again.
    fn living_children() -> Vec<Pid> {
        let all = files::list(Path::new("/proc"))
            .into_iter()
            .filter_map(|name| Pid::from_raw(name.parse().ok()?));
        let children = all.filter(|process| parent_of(*process) == Some(getpid()));
        children
            .filter(|child| matches!(waitpid(Some(*child), WaitOptions::NOHANG), Ok(None)))
            .collect()
    }

    /// The line reads `ID (NAME) STATE PARENT ...`, and the name may hold anything.
    fn parent_of(process: Pid) -> Option<Pid> {
        let line = fs::read(format!("/proc/{}/stat", process.as_raw_pid())).ok()?;
        let line = String::from_utf8_lossy(&line);
        let (_, after_name) = line.rsplit_once(')')?;
        let parent = after_name.split_whitespace().nth(1)?;
        Pid::from_raw(parent.parse().ok()?)
    }
}

#[cfg(not(target_os = "linux"))]
mod system {
    pub struct Orphans;

    impl Orphans {
        pub fn adopt() -> Self {
            Self
        }

        pub fn end(&self) {}
    }
}
