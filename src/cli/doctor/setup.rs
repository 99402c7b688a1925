//! The settings, plugins and variables that a client launched here would load. They are read once,
//! and the checks judge this value.

use std::path::{Path, PathBuf};

use super::finding::quoted;
use crate::cli::install::repository_settings_folder;
use crate::disk::programs::{on_path, sibling};
use crate::disk::{env, files};
use crate::engine::needs;
use crate::host::settings::{self, Scope, Settings};
use crate::host::{environment, loading, sandbox};
use crate::model::ours::{COMMAND_SKILL, PROGRAM};
use crate::model::{Error, Word};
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

pub struct SettingsFile {
    pub origin: Origin,
    pub path: PathBuf,
    pub settings: Settings,
}

pub struct Setup {
    pub launch_folder: PathBuf,
    /// The project's folder in this checkout.
    pub project_folder: PathBuf,
    /// The files that the client loads, highest precedence first.
    pub files: Vec<SettingsFile>,
    /// Those that it would load, but that cannot be read.
    pub unreadable: Vec<(PathBuf, Error)>,
    /// Files with our hooks that it does not load from here.
    pub not_loaded: Vec<SettingsFile>,
    /// The narrowest scope whose settings the client loads from the launch folder.
    pub scope_to_use: Scope,
    /// A plugin of ours is enabled, and the client has no copy of it.
    pub is_plugin_missing: bool,
    /// The variables of this shell that keep hooks from loading.
    pub disabling_variables: Vec<&'static str>,
    pub has_opted_in: bool,
    pub has_skill: bool,
    /// This executable as a shell word: its name if PATH finds it, and otherwise its path.
    pub program: String,
}

impl Setup {
    pub fn read(project: &Project) -> Self {
        let launch_folder = match environment::launch_folder() {
            Some(folder) => files::resolve(&folder),
            None => project.cwd.clone(),
        };
        let loaded = loaded_paths(project, &launch_folder);
        let mut files = Vec::new();
        let mut unreadable = Vec::new();
        for (origin, path) in loaded.clone() {
            match Settings::read(&path) {
                Ok(settings) => files.push(SettingsFile {
                    origin,
                    path,
                    settings,
                }),
                // The sandbox puts a device in place of a settings file that does not exist.
                Err(_) if sandbox::is_inside() && !path.is_file() => {}
                Err(error) => unreadable.push((path, error)),
            }
        }
        let mut is_plugin_missing = false;
        // Only a session can tell of a plugin that `--plugin-dir` has loaded.
        let of_session = project.read(needs::nothing, |view| {
            Ok(view.session().notes.plugin.clone())
        });
        if let Ok(Some(folder)) = of_session {
            files.extend(read_if_ours(
                Origin::Plugin,
                folder.join("hooks/hooks.json"),
            ));
        } else if is_enabled(&files, PROGRAM) {
            match loading::plugin_hooks().and_then(|path| read_if_ours(Origin::Plugin, path)) {
                Some(plugin) => files.push(plugin),
                None => is_plugin_missing = true,
            }
        }
        let mut not_loaded = Vec::new();
        for (scope, path) in usual_paths(project) {
            if !loaded.iter().any(|(_, loaded)| *loaded == path) {
                not_loaded.extend(read_if_ours(Origin::Scope(scope), path));
            }
        }
        Self {
            launch_folder,
            project_folder: project.folder.clone(),
            files,
            unreadable,
            not_loaded,
            scope_to_use: scope_to_use(project, &loaded),
            is_plugin_missing,
            disabling_variables: loading::disabling_variables(env::text),
            has_opted_in: project.has_opted_in(),
            has_skill: has_skill(project),
            program: match sibling(PROGRAM) {
                Some(path) if on_path(PROGRAM).as_ref() != Some(&path) => quoted(&path),
                _ => PROGRAM.to_owned(),
            },
        }
    }

    pub fn files_from(&self, origin: Origin) -> impl Iterator<Item = &SettingsFile> {
        self.files.iter().filter(move |file| file.origin == origin)
    }

    pub fn has_plugin(&self) -> bool {
        self.registrations()
            .any(|file| file.origin == Origin::Plugin)
    }

    pub fn is_enabled(&self, plugin: &str) -> bool {
        is_enabled(&self.files, plugin)
    }

    /// The loaded files that register a hook of ours.
    pub fn registrations(&self) -> impl Iterator<Item = &SettingsFile> {
        self.files.iter().filter(|file| file.settings.has_ours())
    }

    /// A fix that says to run one of our commands.
    pub fn fix_by_running(&self, arguments: &str) -> String {
        format!("Run {}.", self.command(arguments))
    }

    pub fn command(&self, arguments: &str) -> String {
        format!("`{} {arguments}`", self.program)
    }

    /// The arguments of `init` for the scope that already has our hooks, if one does, so that they
    /// are not registered twice.
    pub fn init_arguments_in_use(&self) -> String {
        let in_use = self.registrations().find_map(|file| match file.origin {
            Origin::Scope(scope) => Some(scope),
            Origin::Plugin | Origin::Managed | Origin::Other => None,
        });
        init_arguments(in_use.unwrap_or(self.scope_to_use))
    }

    /// The fix for entries of ours that are stale or damaged.
    pub fn fix_registration(&self, file: &SettingsFile) -> String {
        let path = file.path.display();
        let init = self.command(&init_arguments(self.scope_to_use));
        match file.origin {
            Origin::Scope(scope) => self.fix_by_running(&init_arguments(scope)),
            Origin::Plugin => format!("Update the plugin in /plugin, or run {init}."),
            Origin::Managed => format!(
                "Ask your administrator to copy this release's hooks/hooks.json into {path}."
            ),
            Origin::Other => format!("Remove our hooks from {path}, and run {init}."),
        }
    }
}

/// The arguments of `init` for that scope.
pub fn init_arguments(scope: Scope) -> String {
    if scope == Scope::default() {
        "init".to_owned()
    } else {
        format!("init --scope {scope}")
    }
}

fn scope_to_use(project: &Project, loaded: &[(Origin, PathBuf)]) -> Scope {
    // Local settings cover every worktree, whereas project settings would cover only this one.
    let preferred = match project.tree.repository() {
        Some(repository) if repository.is_linked_worktree() => [Scope::Local, Scope::Project],
        _ => [Scope::Project, Scope::Local],
    };
    for scope in preferred {
        if loaded
            .iter()
            .any(|(origin, _)| *origin == Origin::Scope(scope))
        {
            return scope;
        }
    }
    Scope::User
}

/// The files that a client loads, highest precedence first. From the folders above the launch
/// folder, it loads only the repository's local settings.
fn loaded_paths(project: &Project, launch_folder: &Path) -> Vec<(Origin, PathBuf)> {
    let mut paths = Vec::new();
    for path in loading::managed_files() {
        paths.push((Origin::Managed, path));
    }
    let candidates = [
        repository_settings_folder(project).and_then(|top| Scope::Local.file(top)),
        Scope::Local.file(launch_folder),
        Scope::Project.file(launch_folder),
        Scope::User.file(launch_folder),
    ];
    for path in candidates.into_iter().flatten() {
        if !paths.iter().any(|(_, earlier)| *earlier == path) {
            paths.push((origin_of(project, &path), path));
        }
    }
    paths
}

fn origin_of(project: &Project, path: &Path) -> Origin {
    for scope in [Scope::User, Scope::Local, Scope::Project] {
        if scope.file(project.settings_folder(scope)).as_deref() == Some(path) {
            return Origin::Scope(scope);
        }
    }
    Origin::Other
}

/// Where `init` may have registered the hooks for this project.
fn usual_paths(project: &Project) -> impl Iterator<Item = (Scope, PathBuf)> {
    let local_folder = project.settings_folder(Scope::Local);
    let mut paths = vec![
        (Scope::Local, Scope::Local.file(local_folder)),
        (Scope::Project, Scope::Project.file(&project.folder)),
        (Scope::Project, Scope::Project.file(project.root())),
        (Scope::User, loading::ignored_user_file()),
    ];
    paths.dedup();
    paths
        .into_iter()
        .filter_map(|(scope, path)| Some((scope, path?)))
}

/// None unless the file can be read and registers a hook of ours.
fn read_if_ours(origin: Origin, path: PathBuf) -> Option<SettingsFile> {
    let settings = Settings::read(&path).ok().filter(Settings::has_ours)?;
    Some(SettingsFile {
        origin,
        path,
        settings,
    })
}

/// The first file that names the plugin decides.
fn is_enabled(files: &[SettingsFile], plugin: &str) -> bool {
    let mut plugins = files.iter().flat_map(|file| file.settings.plugins());
    plugins
        .find(|(name, _)| *name == plugin)
        .is_some_and(|(_, is_on)| is_on)
}

fn has_skill(project: &Project) -> bool {
    let mut folders = Scope::ALL
        .iter()
        .filter_map(|scope| scope.skills(project.settings_folder(*scope)));
    folders.any(|skills| settings::skill_file(&skills, COMMAND_SKILL).exists())
}
