//! `pre-push`: what git's hook runs, to enforce Gate 3 on an agent's push. The hook's script is in
//! `install::git_hook`.

use std::io::{self, Read};
use std::path::Path;

use clap::Args;

use super::Console;
use crate::disk::files;
use crate::engine::landing::Push;
use crate::model::ref_update::{Destination, Incoming, RefUpdate};
use crate::model::{Branch, Channel, CommitId, Error, Result};
use crate::project::Project;

#[derive(Debug, Args)]
pub struct PrePush {
    /// The remote's name
    remote: Option<String>,
    /// Its address
    url: Option<String>,
}

impl PrePush {
    pub fn run(&self, project: &Project, console: &mut Console) -> Result<()> {
        if project.actor().channel != Channel::Agent || !project.has_state() {
            return Ok(());
        }
        let mut input = Vec::new();
        io::stdin()
            .read_to_end(&mut input)
            .map_err(files::fault(Path::new("stdin")))?;
        let refs: Vec<_> = String::from_utf8_lossy(&input)
            .lines()
            .filter_map(parse_ref)
            .collect();
        if refs.is_empty() {
            return Ok(());
        }
        let push = self.push_of(refs);
        let objection = match console.decide(project, &push) {
            Ok(objection) => objection,
            Err(error) => {
                // In the sandbox a refusal cannot be logged, but its reason can still be shown.
                if let Ok(preview) = project.preview(&push)
                    && preview.verdict.is_some()
                {
                    preview.verdict
                } else {
                    return Err(error);
                }
            }
        };
        match objection {
            Some(objection) => Err(Error::new(objection, "")),
            None => Ok(()),
        }
    }

    fn push_of(&self, refs: Vec<(Branch, Incoming)>) -> Push {
        // Git passes the URL as the name of a remote that has none, and a URL may hold a password.
        let remote = if self.remote == self.url {
            None
        } else {
            self.remote.clone()
        };
        let mut push = Push {
            summary: format!("git push {}", remote.as_deref().unwrap_or("URL")),
            updates: Vec::new(),
        };
        for (branch, incoming) in refs {
            push.summary += &format!(" {branch}");
            push.updates.push(RefUpdate {
                to: Destination::Remote {
                    remote: remote.clone(),
                    branch,
                },
                incoming,
            });
        }
        push
    }
}

/// The branch and what it would get, from a line of git's input. None for a tag or a deletion.
fn parse_ref(line: &str) -> Option<(Branch, Incoming)> {
    // The first field is the source as it was typed, and may have spaces.
    let mut from_end = line.rsplit(' ');
    let old = commit(from_end.next()?);
    let branch = Branch::new(from_end.next()?.strip_prefix("refs/heads/")?);
    let new = commit(from_end.next()?)?;
    Some(match old {
        Some(old) => (branch, Incoming::Replacement { old, new }),
        None => (branch, Incoming::Commits(vec![new])),
    })
}

/// None for the zeros that stand for no commit.
fn commit(id: &str) -> Option<CommitId> {
    id.contains(|digit| digit != '0').then(|| CommitId::new(id))
}
