//! What a client that is launched here would read. The checks of the settings judge this, and touch no file.

use std::path::{Path, PathBuf};

use super::finding::quoted;
use crate::cli::install::repository_wide;
use crate::disk::programs::{on_path, sibling};
use crate::disk::{env, files};
use crate::host::settings::{self, Scope, Settings};
use crate::host::{environment, loading, sandbox};
use crate::model::ours::{COMMAND_SKILL, PROGRAM};
use crate::model::{Error, Word, text};
use crate::project::Project;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Origin {
    Managed,
    /// The file that `init` writes for that scope.
    Scope(Scope),
    /// Another file of the launch folder's, or of the repository's.
    Other,
    Plugin,
}

/// One file of settings.
pub struct Source {
    pub origin: Origin,
    pub file: PathBuf,
    pub settings: Settings,
}

pub struct Launch {
    pub folder: PathBuf,
    /// The project's folder in this checkout.
    pub project_folder: PathBuf,
    /// The files that the client loads, the one that wins first.
    pub sources: Vec<Source>,
    /// Those that it would load, but that cannot be read.
    pub unreadable: Vec<(PathBuf, Error)>,
    /// Files with our hooks that it does not load from here.
    pub out_of_reach: Vec<Source>,
    /// The narrowest scope at which `init` reaches this folder.
    pub reaching_scope: Scope,
    /// A plugin of ours is enabled, and the client has no copy of it.
    pub lacks_plugin: bool,
    /// The variables of this shell that keep hooks from loading.
    pub skipping_variables: Vec<&'static str>,
    pub has_opted_in: bool,
    pub has_skill: bool,
    /// What a shell must be given to run this executable.
    pub program: String,
}

impl Launch {
    pub fn survey(project: &Project) -> Self {
        let folder = environment::launch_folder()
            .map_or_else(|| project.cwd.clone(), |path| files::resolve(&path));
        let (mut sources, mut unreadable) = (Vec::new(), Vec::new());
        let loaded = loaded_files(project, &folder);
        for (origin, file) in loaded.clone() {
            match Settings::read(&file) {
                Ok(settings) => sources.push(Source {
                    origin,
                    file,
                    settings,
                }),
                // The sandbox stands a device in the place of a settings file that does not exist.
                Err(_) if sandbox::is_inside() && !file.is_file() => {}
                Err(error) => unreadable.push((file, error)),
            }
        }
        let wants_plugin = is_enabled(&sources, PROGRAM);
        let plugin = loading::plugin_hooks()
            .filter(|_| wants_plugin)
            .and_then(|file| with_ours(Origin::Plugin, file));
        let is_loaded = |file: &PathBuf| loaded.iter().any(|(_, found)| found == file);
        let reaches = |scope: Scope| {
            loaded
                .iter()
                .any(|(origin, _)| *origin == Origin::Scope(scope))
        };
        // One worktree's own settings would leave the next one without.
        let is_worktree = project
            .tree
            .repository()
            .is_some_and(|repository| repository.is_linked_worktree());
        let preferred = if is_worktree {
            [Scope::Local, Scope::Project]
        } else {
            [Scope::Project, Scope::Local]
        };
        Self {
            folder,
            project_folder: project.folder.clone(),
            lacks_plugin: wants_plugin && plugin.is_none(),
            sources: sources.into_iter().chain(plugin).collect(),
            unreadable,
            out_of_reach: usual_files(project)
                .filter(|(_, file)| !is_loaded(file))
                .filter_map(|(scope, file)| with_ours(Origin::Scope(scope), file))
                .collect(),
            reaching_scope: preferred
                .into_iter()
                .find(|scope| reaches(*scope))
                .unwrap_or(Scope::User),
            skipping_variables: loading::SKIPPING_VARIABLES
                .into_iter()
                .filter(|name| {
                    env::text(name).is_some_and(|value| text::parse_bool(&value) == Some(true))
                })
                .collect(),
            has_opted_in: project.has_opted_in(),
            has_skill: has_skill(project),
            program: match sibling(PROGRAM) {
                Some(path) if on_path(PROGRAM).as_ref() != Some(&path) => quoted(&path),
                _ => PROGRAM.to_owned(),
            },
        }
    }

    pub fn is_enabled(&self, plugin: &str) -> bool {
        is_enabled(&self.sources, plugin)
    }

    /// The files that it loads and that register a hook of ours.
    pub fn registrations(&self) -> impl Iterator<Item = &Source> {
        self.sources
            .iter()
            .filter(|source| source.settings.has_ours())
    }

    /// The fix that is one of our commands.
    pub fn run(&self, arguments: &str) -> String {
        format!("Run {}.", self.command(arguments))
    }

    pub fn command(&self, arguments: &str) -> String {
        format!("`{} {arguments}`", self.program)
    }

    /// The arguments of an `init` that adds no second registration, where there is a first.
    pub fn init_again(&self) -> String {
        let in_use = self.registrations().find_map(|source| match source.origin {
            Origin::Scope(scope) => Some(scope),
            Origin::Plugin | Origin::Managed | Origin::Other => None,
        });
        init(in_use.unwrap_or(self.reaching_scope))
    }

    /// The fix for entries of ours that are stale or damaged.
    pub fn renew(&self, source: &Source) -> String {
        let file = source.file.display();
        match source.origin {
            Origin::Scope(scope) => self.run(&init(scope)),
            Origin::Plugin => {
                format!(
                    "Update the plugin in /plugin, or run {}.",
                    self.command(&init(self.reaching_scope))
                )
            }
            Origin::Managed => format!(
                "Ask your administrator to copy this release's hooks/hooks.json into {file}."
            ),
            Origin::Other => {
                format!(
                    "Remove our hooks from {file}, and run {}.",
                    self.command(&init(self.reaching_scope))
                )
            }
        }
    }
}

/// The arguments of `init` for that scope.
pub fn init(scope: Scope) -> String {
    if scope == Scope::default() {
        "init".to_owned()
    } else {
        format!("init --scope {scope}")
    }
}

/// A client reads the launch folder's two files, and of all the folders above it only the repository's local one.
fn loaded_files(project: &Project, folder: &Path) -> Vec<(Origin, PathBuf)> {
    let written_by_init = |file: &PathBuf| {
        let writes =
            |scope: &Scope| scope.file(project.settings_folder(*scope)).as_ref() == Some(file);
        [Scope::User, Scope::Local, Scope::Project]
            .into_iter()
            .find(writes)
    };
    let mut files: Vec<_> = loading::managed_files()
        .into_iter()
        .map(|file| (Origin::Managed, file))
        .collect();
    let wide = repository_wide(project).and_then(|top| Scope::Local.file(top));
    for file in [
        wide,
        Scope::Local.file(folder),
        Scope::Project.file(folder),
        Scope::User.file(folder),
    ] {
        if let Some(file) = file.filter(|file| files.iter().all(|(_, earlier)| earlier != file)) {
            files.push((
                written_by_init(&file).map_or(Origin::Other, Origin::Scope),
                file,
            ));
        }
    }
    files
}

/// Where `init` may have registered the hooks for this project.
fn usual_files(project: &Project) -> impl Iterator<Item = (Scope, PathBuf)> {
    let mut files = vec![
        (
            Scope::Local,
            Scope::Local.file(project.settings_folder(Scope::Local)),
        ),
        (Scope::Project, Scope::Project.file(&project.folder)),
        (Scope::Project, Scope::Project.file(project.root())),
        (Scope::User, loading::bypassed_user_file()),
    ];
    files.dedup();
    files
        .into_iter()
        .filter_map(|(scope, file)| Some((scope, file?)))
}

fn with_ours(origin: Origin, file: PathBuf) -> Option<Source> {
    let settings = Settings::read(&file).ok().filter(Settings::has_ours)?;
    Some(Source {
        origin,
        file,
        settings,
    })
}

/// The first file that has a say decides.
fn is_enabled(sources: &[Source], plugin: &str) -> bool {
    let mut says = sources.iter().flat_map(|source| source.settings.plugins());
    says.find(|(name, _)| *name == plugin)
        .is_some_and(|(_, is_on)| is_on)
}

fn has_skill(project: &Project) -> bool {
    let mut folders = Scope::ALL
        .iter()
        .filter_map(|scope| scope.skills(project.settings_folder(*scope)));
    folders.any(|skills| settings::skill_file(&skills, COMMAND_SKILL).exists())
}
