//! Having the test runners report on single tests, through their environment alone.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::SystemTime;
use std::{fs, io};

use tempfile::TempDir;

use super::Runner;
use crate::disk::{env, files, programs};
use crate::evidence::results::{self, OutputReader, Results};
use crate::model::{paths, text};
use crate::say;

/// The most that is read of one file of results.
const MAX_BYTES: u64 = 256 << 20;

/// Of a longer line of output, only the start is read.
const MAX_LINE: usize = 4096;

const PYTEST_FILE: &str = "pytest.xml";

/// A run whose verdict is not wanted, but only the results of its tests.
#[derive(Clone, Copy)]
pub struct Experiment<'a> {
    /// The names of the tests that matter, each with those of its groups. Empty if all do.
    pub only: &'a [Vec<String>],
}

/// The results of one command.
pub struct Recording<'a> {
    runner: &'a Runner<'a>,
    folder: TempDir,
    /// The files of `verify.results` as they were before it.
    stale: BTreeMap<PathBuf, Option<SystemTime>>,
    collected: usize,
}

impl<'a> Recording<'a> {
    pub fn begin(runner: &'a Runner) -> io::Result<Self> {
        let folder = tempfile::tempdir_in(runner.scratch)?;
        let path = folder.path();
        fs::create_dir(path.join("python"))?;
        fs::write(
            path.join("python/sitecustomize.py"),
            include_str!("sitecustomize.py"),
        )?;
        fs::write(path.join("preload.cjs"), include_str!("preload.cjs"))?;
        #[cfg(unix)]
        {
            use std::os::unix::fs::PermissionsExt;
            fs::create_dir(path.join("bin"))?;
            fs::write(path.join("bin/cargo"), include_str!("cargo.sh"))?;
            fs::set_permissions(path.join("bin/cargo"), fs::Permissions::from_mode(0o700))?;
        }
        Ok(Self {
            runner,
            stale: named_files(runner),
            folder,
            collected: 0,
        })
    }

    /// Each keeps what the user has set.
    pub fn variables(&self) -> Vec<(&'static str, OsString)> {
        let folder = self.folder.path();
        let quoted = |name: &str| format!("\"{}\"", written(&folder.join(name)));
        let mut pytest = format!("--junitxml={}", quoted(PYTEST_FILE));
        let mut go = self.go_flags() + " -v";
        let mut variables = vec![
            (
                "PYTHONPATH",
                self.first_in("PYTHONPATH", &folder.join("python")),
            ),
            (
                "NODE_OPTIONS",
                self.added_to(
                    "NODE_OPTIONS",
                    &format!("--require {}", quoted("preload.cjs")),
                ),
            ),
            ("NEXTEST_STATUS_LEVEL", "all".into()),
        ];
        if let Some(Experiment { only }) = self.runner.experiment {
            pytest += " --continue-on-collection-errors --maxfail=0";
            variables.push(("CCC_EXPERIMENT", "1".into()));
            if let Some(functions) = function_names(only, |names| names.last()) {
                pytest += &format!(" -k \"{}\"", functions.join(" or "));
            }
            if let Some(functions) = function_names(only, |names| names.first()) {
                go += &format!(" -run=^({})$", functions.join("|"));
            }
            let titles: Vec<_> = only.iter().filter_map(|names| names.last()).collect();
            variables.push((
                "CCC_ONLY_TESTS",
                serde_json::json!(titles).to_string().into(),
            ));
        }
        variables.push(("PYTEST_ADDOPTS", self.added_to("PYTEST_ADDOPTS", &pytest)));
        variables.push(("GOFLAGS", go.trim().into()));
        if self.runner.folder.join("Cargo.toml").exists()
            && let Some(cargo) = programs::on_path("cargo")
        {
            variables.push(("CCC_CARGO", cargo.into()));
            variables.push(("PATH", self.first_in("PATH", &folder.join("bin"))));
        }
        variables
    }

    fn variable(&self, name: &str) -> Option<OsString> {
        let set = self.runner.variables.iter().find(|(set, _)| set == name);
        set.map(|(_, value)| value.clone())
            .or_else(|| Some(env::path(name)?.into()))
    }

    fn added_to(&self, name: &str, options: &str) -> OsString {
        let mut value = self.variable(name).unwrap_or_default();
        value.push(" ");
        value.push(options);
        value
    }

    fn first_in(&self, name: &str, folder: &Path) -> OsString {
        let mut value = OsString::from(folder);
        if let Some(rest) = self.variable(name) {
            value.push(if cfg!(windows) { ";" } else { ":" });
            value.push(rest);
        }
        value
    }

    /// The variable replaces what `go env -w` has set, so Go itself is asked.
    fn go_flags(&self) -> String {
        let mut go = std::process::Command::new("go");
        // Outside the project, nothing that the agent wrote can choose the toolchain.
        match go
            .args(["env", "GOFLAGS"])
            .current_dir(self.folder.path())
            .output()
        {
            Ok(answer) if answer.status.success() => {
                text::decode_lossy(&answer.stdout).trim().to_owned()
            }
            _ => env::text("GOFLAGS").unwrap_or_default(),
        }
    }

    /// Sets pytest's file aside, since its next run in the same command would replace it.
    pub fn collect(&mut self) {
        let folder = self.folder.path();
        if fs::rename(
            folder.join(PYTEST_FILE),
            folder.join(format!("{}.xml", self.collected)),
        )
        .is_ok()
        {
            self.collected += 1;
        }
    }

    /// Whether a runner has complained of what we gave it.
    pub fn is_blamed_in(&self, output: &str) -> bool {
        let name = self
            .folder
            .path()
            .file_name()
            .unwrap_or_default()
            .to_string_lossy();
        output
            .lines()
            .any(|line| line.contains(&*name) && line.to_lowercase().contains("error"))
    }

    /// A runner that has been told where to write is believed over the files of `verify.results`,
    /// which may hold the same tests again.
    pub fn finish(self) -> Results {
        let folder = self.folder.path();
        let mut found = Results::default();
        for name in files::list(folder) {
            let parse = match name.rsplit('.').next() {
                Some("xml") => results::files::junit,
                Some("json") => results::files::jest,
                Some("jsonl") => results::files::unittest,
                _ => continue,
            };
            found.add(self.read(&folder.join(&name), &name, parse));
        }
        let known: std::collections::HashSet<_> =
            found.tests.iter().map(|test| test.id()).collect();
        for (path, modified) in named_files(self.runner) {
            if self.stale.get(&path) != Some(&modified) {
                let name = paths::below(self.runner.folder, &path).unwrap_or_else(|| path.clone());
                let mut more = self.read(&path, &paths::slashed(&name), results::files::junit);
                more.tests.retain(|test| !known.contains(&test.id()));
                found.add(more);
            }
        }
        found
    }

    fn read(&self, path: &Path, name: &str, parse: fn(&str) -> Result<Results, String>) -> Results {
        let bytes = files::read_bytes(path, MAX_BYTES).map_err(|error| error.to_string());
        let parsed = bytes.and_then(|bytes| parse(&text::decode_lossy(&bytes.unwrap_or_default())));
        match parsed {
            Ok(results) => results.without_folder(&written(self.runner.folder)),
            Err(cause) => Results {
                fault: Some(say::results_unreadable(name, text::clip(&cause, 120))),
                ..Results::default()
            },
        }
    }
}

/// An absolute path, as every runner takes it.
fn written(path: &Path) -> String {
    path.to_string_lossy()
        .replace(std::path::MAIN_SEPARATOR, "/")
}

/// One name of each test, if all of these are names of functions, and there are any.
fn function_names(
    tests: &[Vec<String>],
    pick: fn(&[String]) -> Option<&String>,
) -> Option<Vec<&str>> {
    let mut names = Vec::new();
    for test in tests {
        let name = results::without_parameters(pick(test)?);
        if !name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_') {
            return None;
        }
        names.push(name);
    }
    names.sort_unstable();
    names.dedup();
    if names.is_empty() { None } else { Some(names) }
}

/// The files that `verify.results` names, each with when it was last written.
fn named_files(runner: &Runner) -> BTreeMap<PathBuf, Option<SystemTime>> {
    let folder = glob::Pattern::escape(&written(runner.folder));
    let mut found = BTreeMap::new();
    for pattern in runner.result_files {
        for path in glob::glob(&format!("{folder}/{pattern}"))
            .into_iter()
            .flatten()
            .flatten()
        {
            let modified = fs::metadata(&path).and_then(|file| file.modified()).ok();
            found.insert(path, modified);
        }
    }
    found
}

/// The results in a command's output, which another thread reads as it comes.
#[derive(Default)]
pub struct Output(Arc<Mutex<OutputReader>>);

impl Output {
    pub fn reader(&self) -> impl FnMut(&[u8]) + Send + 'static {
        let shared = Arc::clone(&self.0);
        let mut line = Vec::new();
        move |chunk| {
            let mut reader = shared.lock().unwrap_or_else(PoisonError::into_inner);
            for &byte in chunk {
                if byte == b'\n' {
                    let plain =
                        anstream::adapter::strip_str(&String::from_utf8_lossy(&line)).to_string();
                    reader.read(plain.trim_end_matches('\r'));
                    line.clear();
                } else if line.len() < MAX_LINE {
                    line.push(byte);
                }
            }
        }
    }

    pub fn results(self, folder: &Path) -> Results {
        let mut reader = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        std::mem::take(&mut *reader)
            .finish()
            .without_folder(&written(folder))
    }
}
