//! Reading a change from git: its files' texts, and all that its lines show. It needs no state, so
//! CI works it out in just the same way.

use std::collections::{BTreeMap, HashSet};
use std::path::Path;

use crate::disk::git::contents::{self, ChangedFile};
use crate::disk::git::{Git, GitHistory, patch};
use crate::disk::{clock, stamps};
use crate::evidence::{self, FileChange, VerifyCommands, Weakening, strays};
use crate::guard::{is_build_folder, is_generated};
use crate::model::{CommitId, Result, text};
use crate::project::Project;
use crate::store;
use crate::workflow::{Change, ChangeSummary};

/// So many new files in a build folder, or in any other, were not written one by one.
const MANY_BUILT: usize = 20;
const MANY: usize = 300;

/// How many old files are held in memory at once.
const BATCH: usize = 100;

pub struct ChangeReader<'a> {
    history: &'a GitHistory<'a>,
    change: &'a Change,
    verification: VerifyCommands<'a>,
    files: Vec<ChangedFile>,
}

impl<'a> ChangeReader<'a> {
    pub fn new(
        history: &'a GitHistory,
        change: &'a Change,
        verification: VerifyCommands<'a>,
    ) -> Result<Self> {
        let mut files = history.changed_files(&change.span)?;
        files.retain(|file| change.diff.0.contains_key(&file.path));
        Ok(Self {
            history,
            change,
            verification,
            files,
        })
    }

    /// Every changed file. Only those that a rule reads have their texts.
    pub fn files(&self) -> Result<Vec<FileChange>> {
        let (read, unread): (Vec<_>, Vec<_>) = self
            .files
            .iter()
            .partition(|file| evidence::needs_text(&file.path, self.verification));
        let blobs: Vec<_> = read
            .iter()
            .flat_map(|file| [file.old_blob.clone(), file.new_blob.clone()])
            .collect();
        let mut texts = contents::texts(self.history.git(), &blobs)?.into_iter();
        let mut changes = Vec::new();
        for file in read {
            let mut before = texts.next().flatten();
            let after = texts.next().flatten();
            // One that has grown too large to read has lost nothing that we can tell.
            if after.is_none() && !file.is_deleted() {
                before = None;
            }
            changes.push(FileChange {
                path: file.path.clone(),
                before,
                after,
            });
        }
        changes.extend(unread.into_iter().map(|file| FileChange {
            path: file.path.clone(),
            ..FileChange::default()
        }));
        Ok(changes)
    }

    pub fn summary(&self) -> Result<ChangeSummary> {
        let span = &self.change.span;
        let Some(head) = &span.to else {
            return Ok(ChangeSummary::default());
        };
        let git = self.history.git();
        let base = self.history.tree_of(&span.from)?;
        let mut secrets = patch::ever_adding(git, span.from.as_deref(), head, strays::has_secret)?;
        secrets.extend(patch::adding(git, &base, head, strays::has_secret)?);
        let new_files = self.files.iter().filter(|file| file.is_new());
        secrets.extend(
            new_files
                .map(|file| file.path.clone())
                .filter(|path| strays::is_local_settings(path)),
        );
        let mut conflicts = patch::adding(git, &base, head, strays::is_conflict_marker)?;
        conflicts.retain(|path| self.change.diff.0.contains_key(path));
        Ok(ChangeSummary {
            added: self.files.iter().map(|file| file.added).sum(),
            removed: self.files.iter().map(|file| file.removed).sum(),
            weakenings: weakenings(self.files()?, git, head, self.verification)?,
            secrets,
            conflicts,
            bulk: self.bulk(),
            places: self.places(&base, head)?,
        })
    }

    /// A file that has only moved is not new.
    fn bulk(&self) -> BTreeMap<String, usize> {
        let gone: HashSet<_> = self
            .files
            .iter()
            .filter(|file| file.is_deleted())
            .map(|file| &file.old_blob)
            .collect();
        let mut counts = BTreeMap::new();
        for file in self
            .files
            .iter()
            .filter(|file| file.is_new() && !gone.contains(&file.new_blob))
        {
            let folders: Vec<_> = file
                .path
                .split_inclusive('/')
                .filter(|part| part.ends_with('/'))
                .collect();
            let built = folders
                .iter()
                .position(|folder| is_build_folder(folder.trim_end_matches('/')));
            let folder: String = folders
                .iter()
                .take(built.unwrap_or(0) + 1)
                .copied()
                .collect();
            let limit = match built {
                Some(_) if is_generated(&format!("any/{}", file.path), false) => 1,
                Some(_) if is_generated(&file.path, false) => MANY_BUILT,
                _ => MANY,
            };
            counts.entry(folder).or_insert((0, limit)).0 += 1;
        }
        let many = counts
            .into_iter()
            .filter(|(_, (count, limit))| count >= limit);
        many.map(|(folder, (count, _))| (folder, count)).collect()
    }

    /// A change's own digest has no line numbers, so that it survives a rebase. This one says which
    /// of several like passages each hunk edits. It is a stored format.
    fn places(&self, base: &str, head: &CommitId) -> Result<String> {
        let git = self.history.git();
        let hunks = patch::hunks(git, base, head)?;
        let edited: Vec<_> = self
            .files
            .iter()
            .filter(|file| !file.is_new() && !file.is_deleted())
            .collect();
        let mut places = String::new();
        for files in edited.chunks(BATCH) {
            let blobs: Vec<_> = files.iter().map(|file| file.old_blob.clone()).collect();
            for (file, old) in files.iter().zip(contents::texts(git, &blobs)?) {
                let lines: Vec<_> = old.iter().flat_map(|text| text.split('\n')).collect();
                let mut by_text: BTreeMap<&str, Vec<usize>> = BTreeMap::new();
                for (number, line) in lines.iter().enumerate() {
                    by_text.entry(line).or_default().push(number);
                }
                for (index, hunk) in hunks.get(&file.path).into_iter().flatten().enumerate() {
                    let earlier = like_passages_before(&lines, &by_text, hunk);
                    if earlier > 0 {
                        places += &format!("{}\0{index}\0{earlier}\0", file.path);
                    }
                }
            }
        }
        Ok(if places.is_empty() {
            places
        } else {
            text::digest(places)
        })
    }
}

/// How often the lines of the hunk occur before it. `by_text` has the numbers of all like lines.
fn like_passages_before(
    lines: &[&str],
    by_text: &BTreeMap<&str, Vec<usize>>,
    hunk: &std::ops::Range<usize>,
) -> usize {
    let passage = lines.get(hunk.clone()).unwrap_or_default();
    let occurrences = passage
        .iter()
        .enumerate()
        .filter_map(|(offset, line)| Some((offset, by_text.get(line)?)));
    let Some((offset, rarest)) = occurrences.min_by_key(|(_, numbers)| numbers.len()) else {
        return 0;
    };
    let starts = rarest
        .iter()
        .filter_map(|number| number.checked_sub(offset));
    starts
        .take_while(|start| *start < hunk.start)
        .filter(|start| lines.get(*start..start + passage.len()) == Some(passage))
        .count()
}

/// The files that the checks start from are read too, from `commit`, since they show what else is
/// run.
pub(super) fn weakenings(
    mut changes: Vec<FileChange>,
    git: &Git,
    commit: &CommitId,
    verification: VerifyCommands,
) -> Result<Vec<Weakening>> {
    let mut unchanged = evidence::check_entry_points(verification);
    for change in &changes {
        unchanged.remove(&change.path);
    }
    let unchanged: Vec<_> = unchanged.into_iter().collect();
    let texts = texts_at(git, commit, &unchanged)?;
    for (path, text) in unchanged.into_iter().zip(texts) {
        if text.is_some() {
            changes.push(FileChange {
                path,
                before: text.clone(),
                after: text,
            });
        }
    }
    Ok(evidence::weakenings(&changes, verification))
}

pub(super) fn texts_at(
    git: &Git,
    commit: &CommitId,
    paths: &[String],
) -> Result<Vec<Option<String>>> {
    let names: Vec<_> = paths
        .iter()
        .map(|path| format!("{commit}:{path}"))
        .collect();
    Ok(contents::texts(git, &names)?)
}

impl Project {
    /// The code that an agent has written, and that git ignores, in the checkout with this top.
    pub fn ignored_source(&self, top: &Path) -> Result<Vec<String>> {
        let written = store::read(&self.tree, self.actor(), clock::now())?.files_written();
        if written.is_empty() {
            return Ok(Vec::new());
        }
        let git = Git::at(top);
        let entries = git.status(&[], true)?.into_iter();
        let ignored =
            entries.filter(|entry| entry.is_ignored() && !is_generated(&entry.name(), false));
        let ignored: Vec<_> = ignored
            .map(|entry| format!(":(literal){}", entry.name()))
            .collect();
        let mut found = Vec::new();
        for some in ignored.chunks(BATCH) {
            found.extend(git.ignored_files(some)?);
        }
        found.retain(|path| {
            let file = stamps::version(&top.join(path));
            evidence::is_code(path)
                && file.is_some_and(|file| written.iter().any(|own| own.path == file.path))
        });
        Ok(found)
    }
}
