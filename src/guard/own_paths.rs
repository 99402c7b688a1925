//! Which paths are ours: the four files, the hook entries, the skills and the executables.
//!
//! Letter case never matters, since it does not on most macOS and Windows disks.

use std::path::{Component, Path, PathBuf};

use super::CallContext;
use super::host::OwnPath;
use super::words::UNKNOWN_MARK;
use crate::model::ours::{self, Hook};
use crate::model::paths;
use crate::model::patterns::wildcard;

/// What the absolute `path` is to us, if anything.
pub fn classify(path: &Path, site: &CallContext) -> Option<OwnPath> {
    if let Some(owned) = in_project(site.root, path, site) {
        return Some(owned);
    }
    if !paths::same(site.shared_root, site.root)
        && let Some(owned) = in_project(site.shared_root, path, site)
    {
        return Some(owned);
    }
    if let Some(owned) = in_users_folder(path, site) {
        return Some(owned);
    }
    is_installed_executable(path, site).then_some(OwnPath::Installed)
}

fn in_project(root: &Path, path: &Path, site: &CallContext) -> Option<OwnPath> {
    let names = below(root, path)?;
    if let [name] = names.as_slice()
        && let Some(file) = file_matching(name)
    {
        return Some(OwnPath::File(file));
    }
    ask_host(&names, site)
}

/// Looks in the host's folder at home, and in the one that a variable names instead.
fn in_users_folder(path: &Path, site: &CallContext) -> Option<OwnPath> {
    if let Some(home) = site.home
        && let Some(names) = below(home, path)
        && let Some(owned) = ask_host(&names, site)
    {
        return Some(owned);
    }
    let moved = site.disk.resolve(&site.host.moved_folder()?);
    let mut names = below(&moved, path)?;
    names.insert(0, site.host.names().folder.to_owned());
    ask_host(&names, site)
}

fn ask_host(names: &[String], site: &CallContext) -> Option<OwnPath> {
    let names: Vec<_> = names.iter().map(String::as_str).collect();
    site.host.owned(&names)
}

/// The names in a folder that are ours or lead to ours. A wildcard reaches them whether or not they
/// exist yet.
pub fn expected_in(folder: &Path, site: &CallContext) -> Vec<String> {
    let host = site.host.names();
    let in_lower_case = lower_case(folder);
    let names = if paths::same(folder, site.root) || paths::same(folder, site.shared_root) {
        [&ours::FILES[..], &[host.folder]].concat()
    } else if in_lower_case.ends_with(host.folder) {
        [host.settings, &[host.skills]].concat()
    } else if in_lower_case.ends_with(Path::new(host.folder).join(host.skills)) {
        vec![ours::COMMAND_SKILL]
    } else if in_lower_case.ends_with(".cargo/bin") {
        vec![ours::PROGRAM]
    } else {
        Vec::new()
    };
    names.into_iter().map(str::to_owned).collect()
}

/// The file of ours that a name in a shell word could mean. A wildcard does not match the leading
/// dot.
pub fn file_matching(name: &str) -> Option<&'static str> {
    let name = name.trim_end_matches([' ', '.']);
    ours::FILES
        .into_iter()
        .find(|file| match name.split_once(UNKNOWN_MARK) {
            Some((known, _)) => {
                name.ends_with(file) || (known.starts_with(".ccc") && file.starts_with(known))
            }
            None => name.starts_with('.') && wildcard(name, file),
        })
}

/// Whether an executable of this name is one of our six.
pub fn is_executable(name: &str) -> bool {
    let stem = name.strip_suffix(".exe").unwrap_or(name);
    stem == ours::PROGRAM || Hook::from_name(stem).is_some()
}

fn is_installed_executable(path: &Path, site: &CallContext) -> bool {
    let (Some(folder), Some(name)) = (path.parent(), path.file_name()) else {
        return false;
    };
    let name = name.to_string_lossy().to_ascii_lowercase();
    if !is_executable(&name)
        || !lower_case(folder).ends_with("bin")
        || paths::is_within(site.root, path)
    {
        return false;
    }
    // Other software may install a `stop`, so it is ours only beside the rest.
    !name.starts_with("stop")
        || lower_case(folder).ends_with(".cargo/bin")
        || site
            .disk
            .list(folder)
            .iter()
            .any(|name| name.starts_with(ours::PROGRAM))
}

fn lower_case(path: &Path) -> PathBuf {
    path.as_os_str().to_ascii_lowercase().into()
}

/// The lower-case names that lead from `base` down to `path`.
pub fn below(base: &Path, path: &Path) -> Option<Vec<String>> {
    let names = paths::below_in_any_case(base, path)?;
    Some(names.iter().map(|name| name.to_ascii_lowercase()).collect())
}

/// `path` without `.` and `..`, links left as they are.
pub fn normalize(path: &Path) -> PathBuf {
    let mut normalize = PathBuf::new();
    for component in path.components() {
        match component {
            Component::CurDir => {}
            Component::ParentDir => {
                normalize.pop();
            }
            _ => normalize.push(component),
        }
    }
    normalize
}

/// Whether a word, or a script, names the key that signs the person's approvals, or a folder that
/// holds it.
pub fn names_signing_key(text: &str) -> bool {
    let text = text.replace('\\', "/");
    let folder = text.trim_end_matches(['/', '*', '.']);
    text.contains(ours::KEY_FILE)
        || text.contains(&format!("{}/{}", ours::PROGRAM, ours::KEY_FOLDER))
        || folder.ends_with(&format!("state/{}", ours::PROGRAM))
}
