//! The project on disk, as one actor meets it. `deciding` has the one way through it; the rest gathers its facts.

mod branches;
mod calls;
mod deciding;
mod dossier;
mod evidence;
mod facts;
mod place;
mod root;
mod shipments;
mod tree;

use std::cell::RefCell;
use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::time::Duration;

use branches::{Branches, Rewound};
use root::Roots;
pub use tree::Tree;

use crate::config;
use crate::disk::{env, files};
use crate::engine::{Delivery, Facts, State, View};
use crate::host::environment;
use crate::host::settings::Scope;
use crate::model::ours::PREFERENCES_FILE;
use crate::model::{Actor, Channel, Consent, Message, Messages, Result};
use crate::say::{self, Voice};
use crate::store;
use crate::workflow::{Span, Survey};

const MISNAMED: &str = ".ccc-preferences.yml";

pub struct Project {
    pub tree: Tree,
    pub cwd: PathBuf,
    /// The project's folder in the checkout that the actor is in.
    pub folder: PathBuf,
    pub preferences: config::File,
    /// The root's, unless only the actor's checkout has one or could have one.
    pub preferences_file: PathBuf,
    /// A shell's channel is [`Channel::Agent`] until the state shows that its session is none of ours.
    pub actor: Actor,
    /// The branch that `--workflow` names.
    pub named_workflow: Option<String>,
    /// The ID of the workflow to act on, wherever that goes.
    pub pinned_workflow: Option<String>,
    /// The arguments of the command that is being run, as a shell must be given them.
    pub typed: Option<String>,
    pub depth: Depth,
    /// The input concerns only the workflows that hold the actor where it is, so an excerpt of the state may settle it.
    pub is_narrow: bool,
    /// How long to wait for the lock.
    pub patience: Duration,
    /// Whether a question or a report may be shown, which means searching the log.
    pub with_history: bool,
    /// The event that a hook is handling, until it has been claimed.
    pub delivery: Option<Delivery>,
    /// Another registration of the hook has acted on the event, so this one is to say nothing.
    pub is_repeat: bool,
    /// What committed decisions have had to say, and how to word it.
    pub messages: Messages,
    pub voice: Voice,
    rewound: Rewound,
    surveys: RefCell<HashMap<Span, Option<Survey>>>,
}

/// How much is looked at unasked. Whatever a rule asks for is fetched at any depth.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Depth {
    /// Nothing but the state.
    State,
    /// Also the documents of the workflows that concern the actor.
    Glance,
    /// Also the tips of the held branches. Up to here no process is started.
    HeldTips,
    /// Also whether those workflows have landed, which takes git if a base has moved.
    Tips,
    /// Also whether any other has, and the change of those that concern the actor and have reached Gate 3.
    Thorough,
    /// Also the change of every workflow that has.
    Everything,
}

/// Where things stood at one moment.
pub struct Moment {
    pub state: State,
    pub facts: Facts,
    /// There was something to tell in catching up. After [`Project::peek`], the files do not have that yet.
    pub is_unsaved: bool,
}

impl Moment {
    pub fn view(&self) -> View<'_> {
        View {
            state: &self.state,
            facts: &self.facts,
        }
    }

    /// For a command that is for people only, and that does its work outside the engine.
    pub fn consent(&self, command: &str) -> Result<Consent> {
        self.facts.consent(&self.state, command)
    }
}

impl Project {
    /// Finds the project from `cwd`, else from the working directory, and reads its preferences.
    pub fn find(cwd: Option<&Path>, actor: Actor) -> Result<Self> {
        let cwd = match cwd.filter(|cwd| cwd.is_absolute()) {
            Some(cwd) => files::resolve(cwd),
            None => files::resolve(&std::env::current_dir().map_err(files::fault(Path::new(".")))?),
        };
        let shell_session = actor
            .session
            .as_deref()
            .filter(|_| actor.channel == Channel::Agent);
        let roots = root::find(
            env::project_root(),
            environment::launch_folder(),
            &cwd,
            shell_session,
        )?;
        Ok(Self::at(roots, cwd, actor))
    }

    fn at(roots: Roots, cwd: PathBuf, actor: Actor) -> Self {
        let tree = Tree::new(roots);
        let (shared, local) = (
            tree.root.join(PREFERENCES_FILE),
            tree.local.join(PREFERENCES_FILE),
        );
        let is_bare = || {
            tree.repository()
                .is_some_and(|repository| repository.main_checkout().is_none())
        };
        let is_local = shared != local && !shared.exists() && (local.exists() || is_bare());
        let preferences_file = if is_local { local } else { shared };
        let preferences = match files::read_text(&preferences_file, config::MAX_BYTES) {
            Ok(Some(text)) => config::File::parse(&text),
            Ok(None) if preferences_file.with_file_name(MISNAMED).exists() => {
                config::File::misnamed(MISNAMED)
            }
            Ok(None) => config::File::absent(),
            Err(error) => config::File::unreadable("", &say::in_english(&error.into())),
        };
        Self {
            folder: tree
                .folder_around(&cwd)
                .unwrap_or_else(|| tree.local.clone()),
            tree,
            cwd,
            voice: Voice {
                language: preferences.language,
                has_slash_command: false,
            },
            preferences,
            preferences_file,
            actor,
            named_workflow: None,
            pinned_workflow: None,
            typed: None,
            surveys: RefCell::default(),
            depth: Depth::Thorough,
            is_narrow: false,
            patience: store::PATIENCE,
            with_history: false,
            delivery: None,
            is_repeat: false,
            messages: Messages::default(),
            rewound: Rewound::new(),
        }
    }

    /// Where the state and the log are.
    pub fn root(&self) -> &Path {
        &self.tree.root
    }

    /// The folder whose settings of that scope a client reads here. A worktree has the main checkout's local ones.
    pub fn settings_folder(&self, scope: Scope) -> &Path {
        let has_main_checkout = self
            .tree
            .repository()
            .is_some_and(|repository| repository.main_checkout().is_some());
        if scope == Scope::Local && has_main_checkout {
            self.root()
        } else {
            &self.tree.local
        }
    }

    fn branches(&self) -> Option<Branches<'_>> {
        Branches::new(&self.tree, &self.rewound)
    }

    /// Whether the project has our preferences or state.
    pub fn has_opted_in(&self) -> bool {
        self.has_state() || self.preferences_file.exists() || !self.preferences.problems.is_empty()
    }

    pub fn has_state(&self) -> bool {
        root::has_state(self.root())
    }

    /// Adds to what the person is told.
    pub fn tell_person(&mut self, notice: impl Into<Message>) {
        self.messages.notices.push(notice.into());
    }
}
