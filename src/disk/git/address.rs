//! Whether two remotes are the same, however each is spelt.

use std::path::Path;

use crate::disk::files;

/// A URL's host and path, or a local repository's resolved path. A relative one begins at `folder`.
pub fn address(url: &str, folder: &Path) -> String {
    let local = folder.join(url.trim_start_matches("file://"));
    if local.exists() {
        let path = files::resolve(&local);
        let repository = path.to_string_lossy();
        return repository
            .trim_end_matches(".git")
            .trim_end_matches(['/', '\\'])
            .to_owned();
    }
    let url = url.split_once("://").map_or(url, |(_scheme, rest)| rest);
    let url = url.split_once('@').map_or(url, |(_user, rest)| rest);
    url.trim_end_matches('/')
        .trim_end_matches(".git")
        .replace(':', "/")
        .to_lowercase()
}
