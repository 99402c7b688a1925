//! What a subshell inherits and cannot hand back: the folder and the variables.

use std::path::Path;
use std::rc::Rc;

use crate::guard::words::{UNKNOWN, mentions};
use crate::model::text::is_listed;
use crate::shell::substring::up_to;

const MAX_VARIABLES: usize = 128;

/// The machine or container that commands run in.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Machine {
    Local,
    /// In a container or a login that reaches our folders, by paths that we do not know.
    Mounted,
    /// In a new container that can write to nothing outside itself.
    Throwaway,
    Remote,
}

#[derive(Clone)]
pub struct Environment {
    /// The current folder, if it is known.
    pub cwd: Option<Rc<Path>>,
    /// Whether the current folder was reached by a path written as a temporary one.
    pub in_scratch: bool,
    /// Whether wildcards match a leading dot.
    pub dotglob: bool,
    pub machine: Machine,
    /// Whether a program started here would not learn which session it belongs to.
    pub hides_session: bool,
    /// The keys and values that git is given with `-c`, which it hands on to what it runs.
    pub git_settings: Vec<(String, String)>,
    /// Whether a variable was dropped because there were too many.
    pub has_forgotten: bool,
    /// The variable that would tell a program its session.
    session_variable: &'static str,
    variables: Vec<(Rc<str>, Rc<str>)>,
}

impl Environment {
    pub fn new(cwd: &Path, session_variable: &'static str) -> Self {
        Self {
            cwd: Some(cwd.into()),
            in_scratch: false,
            dotglob: false,
            machine: Machine::Local,
            hides_session: false,
            git_settings: Vec::new(),
            has_forgotten: false,
            session_variable,
            variables: Vec::new(),
        }
    }

    /// Moves to another machine or a container, which `host` names.
    pub fn move_to(&mut self, machine: Machine, host: &str) {
        self.machine = machine;
        self.cwd = None;
        self.in_scratch = false;
        self.set("HOST", host);
        self.set("HOME", UNKNOWN);
    }

    pub fn get(&self, name: &str) -> Option<Rc<str>> {
        self.variables
            .iter()
            .find(|(known, _)| **known == *name)
            .map(|(_, value)| Rc::clone(value))
    }

    /// Notes that programs no longer get the variable as it was inherited.
    pub fn withhold(&mut self, name: &str) {
        if name == self.session_variable {
            self.hides_session = true;
        }
    }

    /// Sets a variable, forgetting the oldest if there are too many.
    pub fn set(&mut self, name: &str, value: &str) {
        self.withhold(name);
        self.variables.retain(|(known, _)| **known != *name);
        if self.variables.len() == MAX_VARIABLES {
            self.variables.remove(0);
            self.has_forgotten = true;
        }
        self.variables.push((name.into(), value.into()));
    }

    /// The names of the variables that the command has set or unset.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.variables.iter().map(|(name, _)| &**name)
    }

    /// The variables that the command has set, with their values.
    pub fn variables(&self) -> impl Iterator<Item = (&str, &str)> {
        self.variables
            .iter()
            .map(|(name, value)| (&**name, &**value))
    }

    /// The values of the variables that choose what a tool acts on, such as `RAILS_ENV`.
    pub fn targets(&self) -> impl Iterator<Item = &str> {
        const NAMES: &str = "env environment profile stage context workspace project namespace \
            target url uri host kubeconfig pghost pgdatabase stack app";
        // These choose how to build, not where to deploy.
        const BUILD_SETTINGS: &str = "NODE_ENV VIRTUAL_ENV";
        self.variables()
            .filter(|(name, _)| mentions(NAMES, name) && !is_listed(BUILD_SETTINGS, name))
            .map(|(_, value)| up_to(value, 256))
    }
}
