//! Backing up what a call would throw away. A backup lies in the user's own folder, where no push
//! or commit can send it. Nothing in the repository is touched.

mod commits;
mod search;
pub mod stored;

use std::path::Path;
use std::time::{Duration, Instant};

use search::Search;

use super::sandbox::Limits;
use crate::model::{Discard, FileVersion, Message, Time};

/// For finding what is in danger.
const TIME_LIMIT: Duration = Duration::from_secs(10);

pub struct Request<'a> {
    /// The project's root, by which its backups are listed.
    pub project: &'a Path,
    pub discards: &'a [Discard],
    /// What the session wrote itself, which it may remove or rewrite as it likes.
    pub own_files: &'a [FileVersion],
    /// A copy must not let the agent read what these keep from it.
    pub limits: &'a dyn Fn() -> Limits,
    pub now: Time,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Saved {
    pub id: String,
    /// The names of its files, branches and entries of the stash.
    pub contents: Vec<String>,
}

/// None if nothing would be lost. The error says why it could not be saved.
pub fn save(request: &Request) -> Result<Option<Saved>, Message> {
    let mut search = Search::new(request, Instant::now() + TIME_LIMIT);
    for discard in request.discards {
        search.add(discard)?;
    }
    let lost = search.finish()?;
    if lost.is_empty() {
        return Ok(None);
    }
    let limits = (request.limits)();
    if let Some(file) = lost.files.iter().find(|file| limits.forbids_reading(file)) {
        return Err(format!("the agent may not read {}", file.display()).into());
    }
    let store = stored::store().ok_or("there is no home folder")?;
    stored::write(&store, request.project, &lost, request.now).map(Some)
}
