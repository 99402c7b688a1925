//! The child joins a job, which the system ends when its last handle closes.

use std::os::windows::io::AsRawHandle;

use win32job::{ExtendedLimitInfo, Job};

use super::{Child, Command, OnParentDeath, io};

pub struct Tether(Job);

pub fn spawn(command: &mut Command, _: OnParentDeath) -> io::Result<(Child, Tether)> {
    let job = Job::create_with_limit_info(ExtendedLimitInfo::new().limit_kill_on_job_close())?;
    let child = command.spawn()?;
    // It fails for a child that has ended already.
    let _ = job.assign_process(child.as_raw_handle() as isize);
    Ok((child, Tether(job)))
}

impl Tether {
    /// Windows has no way to ask.
    pub fn ask_to_end(&self) {}

    pub fn end(self) {}

    pub fn release(self) {
        let _ = self.0.set_extended_limit_info(&ExtendedLimitInfo::new());
    }
}
