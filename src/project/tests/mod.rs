//! The project on disk, in temporary folders.

mod decide;
mod root;

use std::fs;
use std::path::PathBuf;

use tempfile::TempDir;

use crate::disk::files;

struct Scratch(TempDir);

impl Scratch {
    fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    /// A resolved path from the top of the folder.
    fn path(&self, name: &str) -> PathBuf {
        files::resolve(&self.0.path().join(name))
    }

    fn write(&self, name: &str, text: &str) {
        let path = self.path(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }
}
