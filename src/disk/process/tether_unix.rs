//! The child joins the process group of a small shell, which ends that group when its pipe from us
//! closes.

use std::os::unix::process::CommandExt;

use rustix::process::{Pid, Signal, kill_process_group};

use super::{Child, Command, OnParentDeath, Stdio, io};

/// Waits for its input to close and then for the grace period `$1`, and ends its process group.
const WATCH: &str =
    "trap '' TERM HUP INT; read -r _; sleep $1; kill -TERM 0; sleep 1; kill -KILL 0";

pub struct Tether(Child);

pub fn spawn(command: &mut Command, on_death: OnParentDeath) -> io::Result<(Child, Tether)> {
    // The shell keeps the lock open as its standard output, to which it never writes.
    let lock = on_death
        .inherited_lock
        .map_or_else(Stdio::null, Stdio::from);
    let shell = Command::new("/bin/sh")
        .args(["-c", WATCH, "sh", &on_death.grace.as_secs().to_string()])
        .process_group(0)
        .stdin(Stdio::piped())
        .stdout(lock)
        .stderr(Stdio::null())
        .spawn()?;
    let group = Pid::from_child(&shell).as_raw_pid();
    let tether = Tether(shell);
    match command.process_group(group).spawn() {
        Ok(child) => Ok((child, tether)),
        Err(error) => {
            tether.release();
            Err(error)
        }
    }
}

impl Tether {
    pub fn ask_to_end(&self) {
        let _ = kill_process_group(Pid::from_child(&self.0), Signal::TERM);
    }

    pub fn end(self) {
        let _ = kill_process_group(Pid::from_child(&self.0), Signal::KILL);
        self.release();
    }

    pub fn release(mut self) {
        let _ = self.0.kill().and_then(|()| self.0.wait());
    }
}
