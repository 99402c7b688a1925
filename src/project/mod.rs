//! The project on disk, as one caller meets it. [`Project::decide`] is the one way through it.

pub mod branch;
mod caller;
pub mod calls;
pub mod change;
mod decide;
pub mod experiments;
mod fetch;
pub mod lanes;
mod plan;
pub mod plan_mode;
mod root;
mod sandbox;
#[cfg(test)]
mod tests;

use std::path::{Path, PathBuf};

pub use decide::{Invocation, Preview};

use crate::config;
use crate::disk::{Tree, env, files};
use crate::engine::landing::{MovedRef, RefTips};
use crate::engine::{Caller, Target};
use crate::host::environment;
use crate::host::settings::Scope;
use crate::model::ours::PREFERENCES_FILE;
use crate::model::{Actor, Channel, Error, Result};
use crate::say::{self, Voice};

const MISNAMED: &str = ".ccc-preferences.yml";

/// It never changes. To act as someone else, or on something else, derive another.
#[derive(Clone)]
pub struct Project {
    pub tree: Tree,
    pub cwd: PathBuf,
    /// The project's folder in the checkout that the caller is in.
    pub folder: PathBuf,
    pub preferences: config::File,
    /// The root's, unless only the caller's checkout has one or could have one.
    pub preferences_file: PathBuf,
    pub caller: Caller,
    /// Refs that are to be seen at these commits, wherever they are now.
    rewound: RefTips,
}

impl Project {
    /// Finds the project from `cwd`, else from the working directory, and reads its preferences.
    pub fn find(cwd: Option<&Path>, caller: Caller) -> Result<Self> {
        let cwd = resolve_cwd(cwd)?;
        let tree = root::find(env::project_root(), environment::launch_folder(), &cwd)?;
        Ok(Self::new(tree, cwd, caller))
    }

    /// The project of the shell that runs us, which is an agent's or a person's.
    pub fn of_shell(target: Target, typed: String) -> Result<Self> {
        let cwd = resolve_cwd(None)?;
        let nearest = root::find(env::project_root(), environment::launch_folder(), &cwd)?;
        let (actor, tree) = caller::agent(&nearest).unwrap_or((Actor::TERMINAL, nearest));
        Ok(Self::new(
            tree,
            cwd,
            Caller {
                actor,
                target,
                typed: Some(typed),
            },
        ))
    }

    fn new(tree: Tree, cwd: PathBuf, caller: Caller) -> Self {
        let preferences_file = preferences_file(&tree);
        Self {
            folder: tree
                .folder_around(&cwd)
                .unwrap_or_else(|| tree.local.clone()),
            preferences: read_preferences(&preferences_file),
            preferences_file,
            tree,
            cwd,
            caller,
            rewound: RefTips::new(),
        }
    }

    pub fn as_actor(&self, actor: Actor) -> Self {
        let mut project = self.clone();
        project.caller.actor = actor;
        project
    }

    /// For the person at this session, whose word has reached a hook by that channel.
    pub fn through(&self, channel: Channel) -> Result<Self> {
        if self.actor().session.as_ref().is_some_and(caller::is_forged) {
            return Err(Error::new(say::event_is_forged(), say::use_terminal()));
        }
        Ok(self.as_actor(Actor {
            channel,
            ..self.actor().clone()
        }))
    }

    pub fn acting_on(&self, target: Target) -> Self {
        let mut project = self.clone();
        project.caller.target = target;
        project
    }

    /// As things stood before these refs moved.
    pub fn before(&self, moved: &[MovedRef]) -> Self {
        let rewound = moved
            .iter()
            .map(|moved| (moved.name.clone(), moved.from.clone()))
            .collect();
        Self {
            rewound,
            ..self.clone()
        }
    }

    pub fn actor(&self) -> &Actor {
        &self.caller.actor
    }

    /// Where the state and the log are.
    pub fn root(&self) -> &Path {
        &self.tree.root
    }

    /// How to word a message before the state has been read.
    pub fn voice(&self) -> Voice {
        Voice {
            language: self.preferences.language,
            has_slash_command: false,
            is_plugin: environment::in_plugin(),
        }
    }

    /// The folder whose settings of that scope a client reads here.
    /// A worktree has the main checkout's local ones.
    pub fn settings_folder(&self, scope: Scope) -> &Path {
        let repository = self.tree.repository();
        let has_main_checkout =
            repository.is_some_and(|repository| repository.main_checkout().is_some());
        if scope == Scope::Local && has_main_checkout {
            self.root()
        } else {
            &self.tree.local
        }
    }

    /// Whether the project has our preferences or state.
    pub fn has_opted_in(&self) -> bool {
        self.has_state() || self.preferences_file.exists() || !self.preferences.problems.is_empty()
    }

    pub fn has_state(&self) -> bool {
        Tree::has_store(self.root()) || Tree::has_store(&self.tree.local)
    }
}

fn resolve_cwd(given: Option<&Path>) -> Result<PathBuf> {
    match given {
        Some(cwd) if cwd.is_absolute() => Ok(files::resolve(cwd)),
        _ => {
            let cwd = std::env::current_dir().map_err(files::fault(Path::new(".")))?;
            Ok(files::resolve(&cwd))
        }
    }
}

fn preferences_file(tree: &Tree) -> PathBuf {
    let shared = tree.root.join(PREFERENCES_FILE);
    let local = tree.local.join(PREFERENCES_FILE);
    if shared == local || shared.exists() {
        return shared;
    }
    let is_bare = tree
        .repository()
        .is_some_and(|repository| repository.main_checkout().is_none());
    if is_bare || local.exists() {
        local
    } else {
        shared
    }
}

fn read_preferences(path: &Path) -> config::File {
    match files::read_text(path, config::MAX_BYTES) {
        Ok(Some(text)) => config::File::parse(&text),
        Ok(None) if path.with_file_name(MISNAMED).exists() => config::File::misnamed(MISNAMED),
        Ok(None) => config::File::absent(),
        Err(error) => {
            let cause = say::in_english(&error.cause);
            config::File::unreadable("", cause.trim_end_matches('.'))
        }
    }
}
