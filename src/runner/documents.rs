//! The workflow's documents, the agent's notes and the host's settings, where no commit has them as
//! they are. A worktree borrows them from the person's checkout, and they are never a task's work.

use std::cell::RefCell;
use std::fs;
use std::path::PathBuf;

use crate::disk::files;
use crate::model::Result;

pub(super) struct Borrowed {
    theirs: PathBuf,
    ours: PathBuf,
    /// What the agent makes of it goes back to the person's checkout.
    is_returned: bool,
    /// As it was last copied, in either direction.
    text: RefCell<Option<String>>,
}

impl Borrowed {
    pub fn new(theirs: PathBuf, ours: PathBuf, is_returned: bool) -> Self {
        Self {
            theirs,
            ours,
            is_returned,
            text: RefCell::new(None),
        }
    }

    pub fn borrow(&self) -> Result<()> {
        let text = files::read_document(&self.theirs)?;
        if let Some(text) = &text {
            files::save(&self.ours, text)?;
        }
        self.text.replace(text);
        Ok(())
    }

    /// If the person has changed theirs meanwhile, that one stands.
    pub fn give_back(&self) -> Result<()> {
        if self.is_returned
            && let Some(ours) = files::read_document(&self.ours)?
            && self.text.borrow().as_ref() != Some(&ours)
            && files::read_document(&self.theirs)? == *self.text.borrow()
        {
            files::save(&self.theirs, &ours)?;
            self.text.replace(Some(ours));
        }
        Ok(())
    }

    /// Takes it out of git's way, until it is borrowed again.
    pub fn put_away(&self) {
        // One that is not there is in no way.
        let _ = fs::remove_file(&self.ours);
    }
}
