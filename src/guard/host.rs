//! What the guard must be told about the host: the program that runs the agent, and our hooks.

use std::path::PathBuf;

use serde_json::Value;

use super::args::Args;
use crate::model::action::Rewrite;
use crate::model::risk::Risk;

/// Where a host keeps what makes our hooks run, and how it can be made to skip them.
pub trait Host {
    fn names(&self) -> &'static HostNames;
    /// What a path is to us, given as its lower-case names from the project's root or the home
    /// folder.
    fn owned(&self, names: &[&str]) -> Option<OwnPath>;
    /// The user's own folder of the host, if a variable has moved it away from the home folder.
    fn moved_folder(&self) -> Option<PathBuf>;
    /// What one of the host's own services does. None if the tool is not the host's.
    fn own_tool(&self, tool: &str, input: &Value) -> Option<Vec<HostAction>>;
    /// Whether this change of a settings file's content switches off, drops, alters or misleads one
    /// of our hooks.
    fn weakens_hooks(&self, before: &str, after: &str) -> bool;
    /// The prompts that a schedule file with this content would submit.
    fn scheduled_prompts(&self, content: &str) -> Vec<String>;
    /// The change that a service's file tool is given. Services model their input on the host's own
    /// tools.
    fn rewrite_in(&self, input: &Value) -> Rewrite;
    /// Classifies a run of the host's own program. `content` reads a file that an argument names.
    fn judge_client(
        &self,
        launch: &ClientLaunch,
        content: &mut dyn FnMut(&str) -> Option<String>,
    ) -> ClientRun;
}

/// What a host calls things.
pub struct HostNames {
    /// Its own program.
    pub clients: &'static [&'static str],
    /// Its folder, in a project and at home.
    pub folder: &'static str,
    /// The settings files in that folder, the shared one first.
    pub settings: &'static [&'static str],
    /// The folder of skills in that folder.
    pub skills: &'static str,
    /// The variable that holds the project's root.
    pub root_variable: &'static str,
    /// The variable that moves the user's own folder.
    pub folder_variable: &'static str,
    /// The variable by which `ccc-hook` tells the agent's shell from a person's.
    pub session_variable: &'static str,
    /// Wildcards for a path that leads to our hooks, though its folder is not known.
    pub marks_in_paths: &'static [&'static str],
    /// Wildcards for a string that shows code to be aimed at our hooks, though not where it writes.
    pub marks_in_code: &'static [&'static str],
}

/// What a path is to us.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum OwnPath {
    /// One of our four files.
    File(&'static str),
    /// A settings file that may hold our entries.
    Settings,
    /// The prompts that the client will submit later.
    Schedule,
    /// A skill, a file of our plugin, or an installed executable.
    Installed,
    /// A folder with settings or skills in it.
    Holder,
}

/// One thing that a service of the host's own does.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum HostAction {
    /// Removes the worktree that the session is in, with its branch.
    RemovesWorktree,
    /// With the rule's name.
    Risk(Risk, &'static str),
    /// Has this prompt submitted later.
    Schedules(String),
    WritesInto(String),
}

/// A run of the host's own program from the agent's shell.
pub struct ClientLaunch<'a> {
    pub args: Args<'a>,
    pub input: &'a str,
    /// The session that starts it.
    pub session: &'a str,
    /// The variables that the command has set or unset.
    pub changed_variables: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ClientRun {
    /// It starts no session, and leaves our hooks alone.
    Harmless,
    RemovesHooks,
    /// It starts a session of its own, which our hooks hold.
    GatedSession,
    /// It starts a session without our hooks, or speaks as the person.
    UngatedSession,
}
