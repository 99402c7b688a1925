//! The backups on disk. Each is a folder, named by a digest of its content, that holds
//! `backup.json`, the files under `files`, and a pack for each repository whose commits it has.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::Saved;
use super::commits::Recipe;
use super::search::Lost;
use crate::disk::git::Git;
use crate::disk::{env, files, stamps};
use crate::model::time::DAY;
use crate::model::{Error, Message, Result, Time, paths, text};
use crate::say;

const MANIFEST: &str = "backup.json";
const FILES: &str = "files";
const KEPT_DAYS: u32 = 30;
/// The newest ones of a project stay whatever their age.
const ALWAYS_KEPT: usize = 20;
const MAX_KEPT: usize = 500;

#[derive(Debug, Serialize, Deserialize)]
struct Manifest {
    project: PathBuf,
    at: Time,
    /// The folder that the files' paths begin from.
    base: PathBuf,
    commits: Vec<Recipe>,
}

pub struct Stored {
    pub id: String,
    folder: PathBuf,
    manifest: Manifest,
}

/// The folder that holds this user's backups.
pub fn store() -> Option<PathBuf> {
    Some(env::user_data_folder()?.join("backups"))
}

/// The same content is stored once.
pub(super) fn write(
    store: &Path,
    project: &Path,
    lost: &Lost,
    now: Time,
) -> Result<Saved, Message> {
    let id = identify(lost);
    let manifest = Manifest {
        project: project.to_owned(),
        at: now,
        base: common_folder(lost),
        commits: lost
            .commits
            .iter()
            .map(|commits| commits.recipe.clone())
            .collect(),
    };
    let stored = Stored {
        folder: store.join(&id),
        id,
        manifest,
    };
    stored
        .write(store, lost)
        .map_err(|error| Message::from(say::in_english(&error.cause).trim_end_matches('.')))?;
    drop_old(store, project, now);
    Ok(Saved {
        contents: stored.contents(),
        id: stored.id,
    })
}

fn identify(lost: &Lost) -> String {
    let mut content = Vec::new();
    for version in lost.files.iter().filter_map(|file| stamps::version(file)) {
        content.extend([version.path, version.stamp]);
    }
    content.extend(lost.staged.values().map(text::digest));
    for step in lost
        .commits
        .iter()
        .flat_map(|commits| &commits.recipe.steps)
    {
        content.extend([step.name.clone(), step.commit.to_string()]);
    }
    text::short_digest(content.join("\n"), 10)
}

fn common_folder(lost: &Lost) -> PathBuf {
    let mut all = lost.files.iter().chain(lost.staged.keys());
    let mut base = all
        .next()
        .and_then(|first| first.parent())
        .map(Path::to_owned)
        .unwrap_or_default();
    for path in all {
        while !path.starts_with(&base) && base.pop() {}
    }
    base
}

/// The project's backups, the newest first.
pub fn list(store: &Path, project: &Path) -> Vec<Stored> {
    let mut all: Vec<_> = files::list(store)
        .iter()
        .filter_map(|id| find(store, id))
        .collect();
    all.retain(|stored| stored.manifest.project == project);
    all.sort_by_key(|stored| std::cmp::Reverse(stored.at()));
    all
}

pub fn find(store: &Path, id: &str) -> Option<Stored> {
    if !id.bytes().all(|byte| byte.is_ascii_hexdigit()) {
        return None;
    }
    let folder = store.join(id);
    let manifest = serde_json::from_str(&files::read_small(&folder.join(MANIFEST))?).ok()?;
    Some(Stored {
        id: id.to_owned(),
        folder,
        manifest,
    })
}

fn drop_old(store: &Path, project: &Path, now: Time) {
    for (newer, stored) in list(store, project).iter().enumerate() {
        let has_expired = now.since(stored.at()) > DAY * KEPT_DAYS;
        if newer >= MAX_KEPT || (newer >= ALWAYS_KEPT && has_expired) {
            // The new backup is safe by now, and the next one tries again.
            let _ = fs::remove_dir_all(&stored.folder);
        }
    }
}

impl Stored {
    pub fn at(&self) -> Time {
        self.manifest.at
    }

    /// The names of its branches, entries of the stash and files.
    pub fn contents(&self) -> Vec<String> {
        let steps = self
            .manifest
            .commits
            .iter()
            .flat_map(|recipe| &recipe.steps);
        let mut names: Vec<_> = steps.map(|step| step.name.clone()).collect();
        for target in self.files().into_keys() {
            names.push(match paths::below(&self.manifest.project, &target) {
                Some(inside) => paths::slashed(&inside),
                None => target.display().to_string(),
            });
        }
        names
    }

    /// Each file's own path, and its copy.
    pub fn files(&self) -> BTreeMap<PathBuf, PathBuf> {
        let top = self.folder.join(FILES);
        let mut found = BTreeMap::new();
        let mut folders = vec![top.clone()];
        while let Some(folder) = folders.pop() {
            for copy in fs::read_dir(folder)
                .into_iter()
                .flatten()
                .flatten()
                .map(|entry| entry.path())
            {
                if copy.is_dir() {
                    folders.push(copy);
                } else if let Ok(inside) = copy.strip_prefix(&top) {
                    found.insert(self.manifest.base.join(inside), copy);
                }
            }
        }
        found
    }

    /// It gets its name only once it is whole.
    fn write(&self, store: &Path, lost: &Lost) -> Result<()> {
        files::create_private_folder(store)?;
        let manifest = serde_json::to_vec_pretty(&self.manifest)?;
        if self.folder.join(MANIFEST).exists() {
            return files::stage(&self.folder.join(MANIFEST), &manifest)?.publish();
        }
        let partial = tempfile::tempdir_in(store).map_err(files::fault(store))?;
        let copy_of = |file: &Path| {
            let inside = file
                .strip_prefix(&self.manifest.base)
                .map_err(|_| Error::new("The files are on several drives.", ""))?;
            let copy = partial.path().join(FILES).join(inside);
            files::create_private_folder(copy.parent().unwrap_or(store))?;
            Ok::<_, Error>(copy)
        };
        for file in &lost.files {
            fs::copy(file, copy_of(file)?).map_err(files::fault(file))?;
        }
        for (file, content) in &lost.staged {
            let name = if lost.files.contains(file) {
                file.with_added_extension("staged")
            } else {
                file.clone()
            };
            fs::write(copy_of(&name)?, content).map_err(files::fault(store))?;
        }
        for (number, commits) in lost.commits.iter().enumerate() {
            fs::write(partial.path().join(pack_name(number)), &commits.pack)
                .map_err(files::fault(store))?;
        }
        files::stage(&partial.path().join(MANIFEST), &manifest)?.publish()?;
        match fs::rename(partial.path(), &self.folder) {
            // Another hook has just saved the same.
            Err(_) if self.folder.join(MANIFEST).exists() => Ok(()),
            renamed => renamed.map_err(files::fault(&self.folder)),
        }
    }

    /// The files come back even if git refuses a step, as it does for a branch that is still there.
    pub fn restore(&self) -> Result<()> {
        let commits = self.restore_commits();
        for (file, copy) in self.files() {
            if let Some(folder) = file.parent() {
                fs::create_dir_all(folder).map_err(files::fault(folder))?;
            }
            fs::copy(copy, &file).map_err(files::fault(&file))?;
        }
        commits
    }

    fn restore_commits(&self) -> Result<()> {
        for (number, recipe) in self.manifest.commits.iter().enumerate() {
            let git = Git::at(&recipe.folder).that_may_fetch();
            let pack = self.folder.join(pack_name(number));
            git.run_with_input(
                &["unpack-objects", "-q"],
                fs::read(&pack).map_err(files::fault(&pack))?,
            )?;
            for step in &recipe.steps {
                let mut arguments: Vec<_> = step.arguments.iter().map(String::as_str).collect();
                arguments.push(&step.commit);
                git.run(&arguments)
                    .map_err(|error| Error::new(say::not_restored(&step.name, error), ""))?;
            }
        }
        Ok(())
    }
}

fn pack_name(number: usize) -> String {
    format!("commits-{number}.pack")
}
