//! Whether the shell that runs a command is an agent's or a person's.

use super::root;
use crate::disk::process::ancestors;
use crate::disk::{Tree, env, output};
use crate::host::{environment, origin};
use crate::model::{Actor, Channel, SessionId};

/// The agent that started this process, and its project. None if a person did.
/// `nearest` is the project around the working directory.
pub fn agent(nearest: &Tree) -> Option<(Actor, Tree)> {
    if let Some(found) = environment::session().and_then(|session| known_session(nearest, session))
    {
        return Some(found);
    }

    // A script may have changed our own environment, but not that of the shell which ran it.
    let ancestors = ancestors::all();
    let mut sessions: Vec<_> = ancestors.iter().filter_map(origin::session_of).collect();
    sessions.dedup();
    if let Some(found) = sessions
        .into_iter()
        .find_map(|session| known_session(nearest, session))
    {
        return Some(found);
    }
    let is_started_here = ancestors
        .iter()
        .filter(|process| origin::runs_agents_code(process))
        .filter_map(|process| process.folder.as_ref())
        .any(|folder| nearest.folder_around(folder).is_some());
    if is_started_here {
        return Some((actor(SessionId::shared()), nearest.clone()));
    }

    // An editor's own terminal may have its agent's variables too.
    if output::has_terminal() {
        return None;
    }
    let other = origin::other_agent(|name| env::text(name).is_some())?;
    Some((actor(other), nearest.clone()))
}

/// Whether the session's own shell started this hook, so that its event is made up.
pub fn is_forged(session: &SessionId) -> bool {
    ancestors::all()
        .iter()
        .any(|process| origin::is_shell_of(process, session))
}

fn known_session(nearest: &Tree, session: SessionId) -> Option<(Actor, Tree)> {
    let agent = actor(session);
    let tree = root::of_agent(nearest, &agent, env::project_root().is_none())?;
    Some((agent, tree))
}

fn actor(session: SessionId) -> Actor {
    Actor {
        session: Some(session),
        channel: Channel::Agent,
        attended: environment::attended(),
    }
}
